"""A bound as a formula in numbers alone: lists are written out, or what reads them stays a name."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from symbounds.bounds.bound import Bound, written_out
from symbounds.bounds.lists import (
    NotTermwise,
    is_list_sum,
    list_names,
    reads_entries,
    with_length,
    without_lists,
)
from symbounds.bounds.partwise import with_sums_named
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import Context
from symbounds.formulas import Claim, Formula, Relation, number, read_relations, variable


@dataclass(frozen=True)
class Scalar:
    """`named` holds the parts that stayed names, written out; `given` has what is known of them.

    `left_out` has the hypotheses that still read a list.
    """

    formula: Formula
    given: tuple[Relation, ...]
    integers: frozenset[str]
    named: Mapping[str, Formula]
    left_out: tuple[Relation, ...]


def lists_in(formula: Formula) -> tuple[str, ...]:
    return list_names(Claim((Relation(formula, "=", number(0)),)))


def unrolled(formula: Formula, lists: Mapping[str, Formula]) -> Formula:
    """With the entries of the lists written out, if they are all known."""
    used = lists_in(formula)
    lengths = {len(lists[name].args) for name in used if name in lists}
    if len(lengths) == 1 and set(used) <= set(lists):
        with suppress(NotTermwise):
            claim, entries = with_length(Claim((Relation(formula, "=", number(0)),)), lengths.pop())
            pairs = (zip(entries[name].args, lists[name].args, strict=True) for name in used)
            return claim.relations[0].left.substitute({a.name: b for each in pairs for a, b in each})
    return formula.substitute(lists)


def scalar(bound: Bound, clock: Clock, *, write_out: bool = True) -> Scalar:
    """Without `write_out`, even a known list is left inside its part, unless the part is a constant."""
    bound = with_sums_named(bound)
    definitions, lists = bound.scalar_definitions, bound.lists
    parts, named = {}, {}
    for name, body in bound.parts:
        if name in definitions:
            known = unrolled(definitions[name], lists) if lists_in(body) else body
            if lists_in(body) and (lists_in(known) or (known.variables and not write_out)):
                named[name] = definitions[name]
            else:
                parts[name] = known
    parts = written_out(parts)
    names = {body: variable(name) for name, body in named.items()}

    def plain(formula: Formula) -> Formula:
        return unrolled(formula.transform(lambda node: names.get(node, node)).substitute(parts), lists)

    # What bounds the greatest entry from above bounds the least one.
    above = [each.ascending for each in bound.given if each.op not in ("=", "!=")]
    least = [
        replace(r, left=Formula("min", r.left.args)) for r in above if r.left.op == "max" and lists_in(r.left)
    ]
    given = [Relation(plain(each.left), each.op, plain(each.right)) for each in (*bound.given, *least)]
    left_out = tuple(each for each in given if lists_in(each.left - each.right))
    given = [each for each in given if each not in left_out]
    integers = set(bound.integers)
    for name, body in named.items():
        if body.op == "len":
            given.append(Relation(variable(name), ">=", number(1)))
            integers.add(name)
        elif reads_entries([body]) and (floor := _least(body, bound, clock)) is not None:
            given.append(Relation(variable(name), ">=", floor))
    return Scalar(plain(bound.right), tuple(given), frozenset(integers), named, left_out)


def _list_hypotheses(bound: Bound) -> list[Relation]:
    """A list that was given has been checked against its symbol's range."""
    checked = read_relations([text for name in bound.lists if (text := bound.symbol(name).given)])
    return [*(each.substitute(bound.scalar_definitions) for each in bound.given), *checked]


def holds_termwise(relation: Relation, bound: Bound, clock: Clock) -> bool:
    with suppress(NotTermwise):
        claim = without_lists(Claim((relation,), tuple(_list_hypotheses(bound)), bound.integers))
        return Context(claim.given, claim.integers, clock).shows(claim.relations[0], 0.2)
    return False


def _least(body: Formula, bound: Bound, clock: Clock) -> Formula | None:
    """A number below a part that reads entries: a total that the hypotheses fix, or else 0."""
    equations = [each for each in _list_hypotheses(bound) if each.op == "=" and not each.right.variables]
    totals = [(each.left, each.right) for each in equations if is_list_sum(each.left)]
    options = (*totals, (number(0), number(0)))
    return next(
        (least for below, least in options if holds_termwise(Relation(body, ">=", below), bound, clock)), None
    )


def portable(bound: Bound) -> Bound:
    """For a worker: the presets of a symbol are functions, which need not pickle."""
    return replace(bound, symbols=tuple(replace(symbol, presets={}) for symbol in bound.symbols))
