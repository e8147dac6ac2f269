"""What each sign of a display is: a definition, a hypothesis, or a link to be checked."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symbounds.errors import InputError
from symbounds.formulas import Formula, Relation
from symbounds.formulas.limits import refuse_deep
from symbounds.formulas.names import refuse_mixed_epsilons
from symbounds.referee.manuscripts.doubts import other_reading
from symbounds.referee.manuscripts.language.definitions import is_definable
from symbounds.referee.manuscripts.language.quantities import has_rate, sides, stem, symbols
from symbounds.referee.manuscripts.language.reader import ManuscriptReader, nodes_of
from symbounds.referee.manuscripts.language.statements import (
    Hypothesis,
    Statement,
    quantified,
    read_conditions,
)
from symbounds.referee.manuscripts.limits import Limit
from symbounds.referee.manuscripts.links import Link
from symbounds.referee.manuscripts.problems import index_letters
from symbounds.referee.manuscripts.quantifiers import rebound, stated_ends
from symbounds.referee.manuscripts.scopes import Setting, defining, stating, total
from symbounds.referee.manuscripts.tex.chains import Chain, Sign
from symbounds.referee.manuscripts.tex.rows import CHECKED

# A side as it was read, or the reason why it was not.
Side = Formula | str


@dataclass
class ReadChain:
    """`local` has its own conditions, and `universal` the variables that they take "for all"."""

    chain: Chain
    sides: list[Side]
    clause: Statement = field(default_factory=Statement)
    local: Setting = field(default_factory=Setting)
    universal: set[str] = field(default_factory=set)

    def relation(self, place: int) -> Relation | None:
        left, right, op = (
            self.sides[place],
            self.sides[place + 1],
            CHECKED.get(self.chain.signs[place].text, "\\"),
        )
        if isinstance(left, str) or isinstance(right, str) or op[0] == "\\" or has_rate(left, right):
            return None
        return Relation(left, op.strip(":"), right)


def _side(reader: ManuscriptReader, text: str) -> Side:
    if not text:
        return "a side of the relation is missing"
    try:
        return refuse_deep(reader.expression(nodes_of(text)))
    except InputError as error:
        return str(error)
    except RecursionError:
        return "the formula is nested too deeply"


def _conditions(reader: ManuscriptReader, chain: Chain, read: ReadChain) -> None:
    for text, universal in (each for each in chain.conditions if each.text):
        try:
            clause = read_conditions(reader, text)
        except InputError:
            read.local.doubts.append(f"its condition {' '.join(text.split())!r:.60} was not read")
            continue
        read.clause.hypotheses += clause.hypotheses
        read.clause.subjects |= clause.subjects
        read.clause.members += clause.members
        read.clause.ranged |= clause.ranged
        read.universal |= clause.subjects if universal else set()
        # "If a_t < 1" is about that t for a proof, and about every t for a counterexample.
        entries = [each for each in clause.hypotheses if index_letters(sides([each.relation]))]
        own = [replace(each, assumed=each in entries) for each in clause.hypotheses]
        own += [replace(each, soft=True) for each in entries]
        read.local.add(Setting(own, [], clause.members, clause.dimensions, clause.integers))


def read_chain(chain: Chain, scope: Setting, called: set[str]) -> ReadChain:
    """`called` gathers the names that the manuscript has used as functions."""

    def read(reader: ManuscriptReader) -> ReadChain:
        result = ReadChain(chain, [_side(reader, text) for text in chain.sides])
        _conditions(reader, chain, result)
        return result

    result, usage = scope.read(read, called)
    called |= usage.called
    try:
        refuse_mixed_epsilons(
            word for word in ("epsilon", "varepsilon") if f"\\{word}" in "".join(chain.sides)
        )
    except InputError as error:
        result.sides = [str(error)] * len(chain.sides)
    return result


def _is_known(head: Formula, scope: Setting) -> bool:
    stated = symbols(*sides(each.relation for each in scope.hypotheses if not each.soft))
    return stem(head) in stated or _is_defined(head, scope)


def _is_defined(head: Formula, scope: Setting) -> bool:
    return any(each.applied(head) is not None for each in scope.definitions)


def definition_at(read: ReadChain, place: int, scope: Setting) -> Setting | None:
    """What the sign defines, if it does."""
    sign, alone = read.chain.signs[place].text, len(read.chain.signs) == 1
    head, value = read.sides[place : place + 2][:: -1 if sign == "=:" else 1]
    marked = sign in (":=", "=:")
    if marked and not _can_name(head) and _can_name(value):
        head, value = value, head
    if not marked and (sign != "=" or place or read.chain.joint):
        return None
    if isinstance(head, str) or not is_definable(head):
        return _equation(read, place) if marked else None
    if not marked and (
        _is_known(head, scope) if not alone else head.op == "call" and _is_defined(head, scope)
    ):
        return None
    if isinstance(value, str) or read.local.doubts or read.chain.doubt:
        return Setting(meaningful={stem(head)})
    if has_rate(value):
        return Setting(meaningful={stem(head)}) if marked else None
    if read.clause.hypotheses or (read.clause.members and head.op == "entry"):
        # It holds where its condition does, and says nothing of the rest.
        return Setting([quantified(Relation(head, "=", value), read.clause)], meaningful={stem(head)})
    with suppress(InputError):
        return defining(head, value, displayed=True)
    return Setting(meaningful={stem(head)}) if marked or (alone and head.op == "call") else None


def _can_name(side: Side) -> bool:
    return not isinstance(side, str) and is_definable(side)


def _equation(read: ReadChain, place: int) -> Setting:
    relation = read.relation(place)
    return Setting([Hypothesis(relation, assumed=True)] if relation else [])


def assumption_at(read: ReadChain, place: int, scope: Setting, soft: bool = False) -> Setting:
    chain, sign = read.chain, read.chain.signs[place]
    if (relation := read.relation(place)) and not read.local.doubts:
        return Setting([replace(quantified(relation, read.clause, assumed=True), soft=soft)])
    if sign.text == r"\in" and not soft:
        with suppress(InputError):
            return stating(rf"{chain.sides[place]} \in {chain.sides[place + 1]}", scope)
    return Setting(doubts=[f"the hypothesis of line {sign.place.line} was not read"] * (not soft))


def bound_at(read: ReadChain, place: int, source: str) -> Setting:
    """A link that was not read may yet bound the symbol that is one side of it."""
    alone = (
        x for x in read.sides[place : place + 2] if not isinstance(x, str) and x.op in ("variable", "entry")
    )
    return Setting(unread=[Limit(stem(each), source[:60]) for each in alone])


def link_at(read: ReadChain, place: int, scope: Setting, doubt: str) -> Link | str:
    """The link, or the reason why there is none."""
    sign: Sign = read.chain.signs[place]
    left, right = read.sides[place : place + 2]
    if not sign.checked:
        return f"the sign {sign.text} is not one that is checked"
    if ":" in sign.text:
        return "a definition under a premise is not read"
    if isinstance(left, str) or isinstance(right, str):
        return left if isinstance(left, str) else str(right)
    # In "for all u > 0", u need not be the u of an earlier display.
    anew = scope.displayed & read.clause.subjects & symbols(left, right)
    doubt = doubt or f"its condition is on {', '.join(sorted(anew))}, which a display has defined" * bool(
        anew
    )
    local = total([rebound(scope, read.clause, read.universal), Setting(meaningful=anew), read.local])
    ranged = frozenset(name for name in read.clause.subjects if "below" in stated_ends(read.clause, name))
    link = Link(left, CHECKED[sign.text], right, local, ranged=ranged)
    own = " ".join(read.chain.sides[place : place + 2])
    return replace(link, doubt=read.chain.doubt or doubt or other_reading(link, own, len(read.chain.signs)))


def premises(chains: list[ReadChain], place: int) -> Iterator[ReadChain]:
    """The chain from which this one is said to follow."""
    if place and chains[place].chain.joint in ("implies", "iff"):
        yield chains[place - 1]
    if (
        place + 1 < len(chains)
        and chains[place + 1].chain.joint in ("follows", "iff")
        and not chains[place].chain.joint
    ):
        yield chains[place + 1]
