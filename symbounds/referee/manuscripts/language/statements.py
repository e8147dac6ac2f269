"""Hypotheses: relations, memberships and the words 'for all'."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from symbounds.errors import InputError
from symbounds.formulas import Formula, Relation, variable
from symbounds.formulas.claim import refuse_shared_range
from symbounds.formulas.latex.nodes import Nodes, excerpt, show, split
from symbounds.formulas.latex.statements import CONDITIONS, SEPARATORS
from symbounds.formulas.latex.vocabulary import RELATIONS
from symbounds.formulas.limits import refuse_deep, within_depth
from symbounds.referee.manuscripts.language.definitions import Expansion, is_definable
from symbounds.referee.manuscripts.language.domains import integer_range, interval, name_in, named_set
from symbounds.referee.manuscripts.language.quantities import (
    ONE,
    ZERO,
    conditions,
    has_rate,
    mapped,
    sides,
    stem,
    symbols,
)
from symbounds.referee.manuscripts.language.reader import ManuscriptReader, nodes_of

# For each set of numbers: whether they are integers, and how they compare with 0. Where a set may or may
# not hold 0, a proof must cover 0 and a counterexample must avoid it.
_NUMBERS = {
    rf"\mathbb{{{letter}}}{mark}": (letter != "R", sign or ("?" if letter == "N" else ""))
    for letter in "RZN"
    for mark, sign in {
        "": "",
        r"_{\ge0}": ">=",
        "_0": ">=",
        "_{>0}": ">",
        "_+": "?",
        "^+": "?",
        "^*": "?",
    }.items()
    if letter == "N" or mark not in ("^*", "_0")
}


@dataclass(frozen=True)
class Hypothesis:
    """It holds for all values of the letters `every` that meet the `guards` and are `within` their sets.

    One that is `assumed` comes from a display. One that is `soft` may not have been meant: it is kept out of
    proofs, but a counterexample must meet it. An `update` gives a vector, and proofs use it as a definition.
    A soft one that `yields` does so to a given that it clashes with. If it is also an `aside`, it may be the
    very case that is excluded.
    """

    relation: Relation
    every: frozenset[str] = frozenset()
    guards: tuple[Relation, ...] = ()
    assumed: bool = False
    soft: bool = False
    update: bool = False
    yields: bool = False
    aside: bool = False
    within: tuple[tuple[Formula, Formula], ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(symbols(*sides([self.relation])))

    def written_out(self, expansion: Expansion) -> "Hypothesis":
        guards = tuple(mapped(each, expansion) for each in self.guards)
        return replace(self, relation=mapped(self.relation, expansion), guards=guards)


@dataclass
class Statement:
    """`dimensions` has the d of each x in R^d, and `members` each point with the set it is in.

    `ranged` has the subjects whose whole range it gives.
    """

    hypotheses: list[Hypothesis] = field(default_factory=list)
    integers: set[str] = field(default_factory=set)
    dimensions: dict[str, Formula] = field(default_factory=dict)
    members: list[tuple[Formula, Formula]] = field(default_factory=list)
    subjects: set[str] = field(default_factory=set)
    ranged: set[str] = field(default_factory=set)

    def state(self, relations: list[Relation], soft: bool = False) -> None:
        if has_rate(*sides(relations)):
            raise InputError("a rate cannot be a hypothesis; name its constant")
        self.hypotheses += [Hypothesis(each, soft=soft) for each in relations]


def _membership(reader: ManuscriptReader, member: Formula, nodes: Nodes, into: Statement) -> None:
    whole, sign = _NUMBERS.get(show(nodes).replace(" ", ""), (False, None))
    items = split(nodes[0].inside, ",")[0] if len(nodes) == 1 and nodes[0].text == r"\{" else []
    if sign is not None:
        into.state([Relation(member, sign.replace("?", ">="), ZERO)] * bool(sign))
        into.state([Relation(member, ">", ZERO)] * (sign == "?"), soft=True)
    elif domain := integer_range(reader, nodes):
        whole = True
        into.state(conditions(domain, member))
    elif (known := interval(reader, member, nodes)) is not None:
        into.state(known)
    elif len(nodes) == 1 and show([nodes[0].bare]) == r"\mathbb{R}" and name_in(nodes[0].sup):
        if not is_definable(member):
            raise InputError("only a symbol can be given a dimension")
        if nodes[0].sub:
            into.state([Relation(Formula("entry", (variable("i"),), stem(member)), ">", ZERO)], soft=True)
        into.dimensions[stem(member)] = reader.expression(nodes[0].sup)
    elif [show(each) for each in items] == [r"\pm1"] and not nodes[0].scripted:
        into.state([Relation(member**2, "=", ONE)])
    elif len(items) == 2 and not nodes[0].scripted:
        first, second = map(reader.expression, items)
        into.state([Relation((member - first) * (member - second), "=", ZERO)])
    elif domain := named_set(reader, nodes):
        into.members.append((member, domain))
        return
    else:
        raise InputError(f"the set {excerpt(nodes)} is not read")
    if whole and member.op not in ("variable", "entry"):
        raise InputError("only a symbol can be an integer")
    into.ranged |= {member.name} if member.op == "variable" else set()
    into.integers |= {stem(member)} if whole else set()


def _parts(nodes: Nodes) -> list[tuple[Nodes, bool]]:
    """Each with whether a comma stands before it. The commas of t = 1, ..., T separate nothing."""
    parts, separators = split(nodes, SEPARATORS)
    joined: list[tuple[Nodes, bool]] = []
    for place, (part, before) in enumerate(zip(parts, [None, *separators], strict=True)):
        near = [show(each) for each in parts[max(place - 1, 0) : place + 2]]
        if joined and before and r"\dots" in near and not split(part, [*RELATIONS, r"\in"])[1]:
            joined[-1] = ((*joined[-1][0], before, *part), joined[-1][1])
        elif part:
            joined.append((part, before is not None and before.text == ","))
    return joined


def _read(reader: ManuscriptReader, nodes: Nodes, into: Statement, bare: bool) -> None:
    """In `a, b > 0` the relation holds for each name. With `bare`, a name may stand alone."""
    waiting: list[Nodes] = []
    previous: list[Relation] = []
    for part, after_comma in _parts(nodes):
        (first, *rest), signs = split(part, [*RELATIONS, r"\in"])
        if not signs:
            waiting.append(part)
            continue
        if waiting and (len(signs) > 1 or (previous and previous[-1].right.op in ("variable", "entry"))):
            raise InputError(f"{excerpt(waiting[0])} may belong to the relation before it or after it")
        start = len(into.hypotheses)
        for subject in (*waiting, first):
            into.subjects.add((len(signs) < 2 and name_in(subject)) or name_in(rest[0]) or "")
            left = refuse_deep(reader.expression(subject))
            if [sign.text for sign in signs] == [r"\in"] or any(node.text == r"\dots" for node in rest[0]):
                _membership(reader, left, rest[0], into)
            elif any(sign.text == r"\in" for sign in signs):
                raise InputError(f"{excerpt(part)} mixes a membership with other relations")
            else:
                pairs = zip(
                    signs, pairwise([left, *(refuse_deep(reader.expression(x)) for x in rest)]), strict=True
                )
                into.state([Relation(a, RELATIONS[sign.text], b) for sign, (a, b) in pairs])
        chain = [each.relation for each in into.hypotheses[start:]]
        if after_comma:
            refuse_shared_range(previous, chain)
        waiting, previous = [], chain
    for part in waiting:
        if not bare or not (name := name_in(part)):
            raise InputError(f"expected a relation such as \\le in {excerpt(part)}")
        into.subjects.add(name)


@within_depth
def read_conditions(reader: ManuscriptReader, text: str, *, bare: bool = True) -> Statement:
    statement = Statement()
    for part in split(nodes_of(text), CONDITIONS)[0]:
        _read(reader, part, statement, bare)
    return statement


def quantified(relation: Relation, clause: Statement, assumed: bool = False) -> Hypothesis:
    """The relation, for all that the clause speaks of."""
    guards = tuple(each.relation for each in clause.hypotheses if not each.soft)
    every = frozenset(clause.subjects) & set(relation.variables)
    return Hypothesis(relation, every, guards, assumed, within=tuple(clause.members))


@within_depth
def read_hypotheses(reader: ManuscriptReader, text: str) -> Statement:
    statement, clause = Statement(), Statement()
    main, *rest = split(nodes_of(text), CONDITIONS)[0]
    _read(reader, main, statement, False)
    for part in rest:
        _read(reader, part, clause, True)
    if rest:
        statement.hypotheses = [
            each if each.soft else quantified(each.relation, clause) for each in statement.hypotheses
        ]
    return statement
