"""Comparing two bounds part by part."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from symbounds.bounds.algebra import Terms, from_terms, terms
from symbounds.bounds.argument import Argument, Lemma, have
from symbounds.bounds.bound import Bound, written_out
from symbounds.bounds.lists import fresh, is_list_sum, reads_entries
from symbounds.enclosures import decide_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.formulas.tree import BINDERS


def with_sums_named(bound: Bound) -> Bound:
    """The same bound, with each sum over a list in its right side as a part: S, S', and so on."""
    names: dict[Formula, str] = {}

    def named(node: Formula) -> Formula:
        if not is_list_sum(node):
            # A sum under a binder may vary with its variable, which a part cannot.
            return node if node.op in BINDERS else node.with_args(*map(named, node.args))
        taken = {*bound.names, *bound.definitions, *names.values()}
        return variable(names.setdefault(node, fresh("S", taken)))

    right = named(bound.right)
    return replace(bound, right=right, parts=(*bound.parts, *((name, node) for node, name in names.items())))


def _under_roots(bound: Bound) -> set[str]:
    return {name for node in bound.right.walk() if node.op == "sqrt" for name in node.variables}


def partwise(
    old: Bound,
    op: str,
    new: Bound,
    given: Iterable[Relation],
    integers: Iterable[str],
    using: Iterable[Relation] = (),
) -> Argument:
    """That `old`'s right side stands in `op` ("<=" or "=") to `new`'s.

    A part under a root, or a sum over a list, is shown to be non-negative and is compared with its namesake.
    After that it is a plain variable, which keeps each claim small. `using` helps the comparisons of parts
    or, if there are none, that of the right sides. A part of `new` gets a prime if `old` uses its name.
    """
    old, new = with_sums_named(old), with_sums_named(new)
    if clash := set(old.definitions).intersection(new.names):
        raise InputError(f"{min(clash)} is a part of one bound and a parameter of the other; rename one")
    given = tuple(given)
    taken = {*old.names, *new.names, *old.definitions, *new.definitions}
    taken.update(name for each in given for name in each.variables)
    twins = {}
    for name, body in new.definitions.items():
        in_use = name in old.names or old.definitions.get(name, body) != body
        twins[name] = fresh(name, taken) if in_use else name
        taken.add(twins[name])
    renaming = {name: variable(twin) for name, twin in twins.items()}
    where = {twins[name]: body.substitute(renaming) for name, body in new.parts} | dict(old.parts)

    sums = {name for name, body in where.items() if reads_entries([body])}
    shared = (_under_roots(old) | _under_roots(new) | sums) & set(old.definitions) & set(twins)
    plain = sums | shared | {twins[name] for name in shared}
    unfolded = written_out({name: body for name, body in where.items() if name not in plain})
    facts: dict[str, list[Relation]] = {}

    def line(relation: Relation, *more: Relation) -> Lemma:
        """Names in the relation itself are unfolded one level; the plain names inside them are not."""
        inside = relation.substitute({name: where[name] for name in relation.variables if name in where})
        return have(relation, since=[*known_of(inside), *more])

    def known_of(relation: Relation) -> list[Relation]:
        return [fact for name in relation.substitute(unfolded).variables for fact in facts.get(name, ())]

    lemmas = []
    for name in filter(plain.__contains__, written_out(where)):
        lemmas.append(line(sign := Relation(variable(name), ">=", number(0))))
        facts[name] = [sign]
    using = tuple(using)
    compared = [
        name for name in old.definitions if twins.get(name, name) != name and {name, twins[name]} <= plain
    ]
    for name in compared:
        lemmas.append(line(link := Relation(variable(name), op, variable(twins[name])), *using))
        facts[name].append(link)
    goal = Relation(old.right, op, new.right.substitute(renaming))
    lemmas.append(have(goal, since=[*known_of(goal), *(() if compared else using)]))
    return Argument(Claim((goal,), given, frozenset(integers)), tuple(where.items()), tuple(lemmas))


def _differing(first: Terms, second: Terms) -> list[tuple[Formula, Formula]]:
    """The terms of each that the other lacks, paired where only the coefficient differs."""
    pairs: list[tuple[Terms, Terms]] = []
    only_first: Terms = []
    only_second = [term for term in second if term not in first]
    for term in first:
        if term in second:
            continue
        if partner := next((other for other in only_second if other[1] == term[1]), None):
            only_second.remove(partner)
            pairs.append(([term], [partner]))
        else:
            only_first.append(term)
    if only_first or only_second:
        pairs.append((only_first, only_second))
    return [(from_terms(a), from_terms(b)) for a, b in pairs]


def differences(first: Bound, second: Bound, point: Mapping[str, Formula]) -> list[tuple[Formula, Formula]]:
    """Terms that two bounds write differently, and that differ at the point. This only explains."""
    first, second = with_sums_named(first), with_sums_named(second)
    ours, theirs = dict(first.parts), dict(second.parts)
    pairs = [(first.right, second.right), *((ours[name], theirs[name]) for name in ours if name in theirs)]
    # With one meaning for each part, a difference shows in the part itself and not wherever it is used.
    definitions = second.definitions | first.definitions

    def differ(a: Formula, b: Formula) -> bool:
        with suppress(InputError):
            return decide_at(Relation(a, "=", b).substitute(definitions), point) is False
        return False

    found = (pair for a, b in pairs if differ(a, b) for pair in _differing(terms(a), terms(b)))
    return [pair for pair in found if differ(*pair)]
