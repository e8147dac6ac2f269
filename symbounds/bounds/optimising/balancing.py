"""Without a closed form: minimise the leading terms, and find the order of the minimum.

Leaving out non-negative terms gives a lower bound, whose minimum has a closed form. The order is established
when every term, at that minimiser, is of no larger order than that bound.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

from flint import arb

from symbounds.bounds.optimising.stationary import Minimum, at_point, on_the_boundary, unconstrained
from symbounds.bounds.reasoning.context import GIVING_UP, Context, Needs, is_zero
from symbounds.bounds.simplifying.pieces import pieces
from symbounds.formulas import Formula
from symbounds.formulas.tree import combined
from symbounds.prover.core.expansions import Expander
from symbounds.prover.core.facts import POSITIVE, ZERO
from symbounds.prover.core.normal import exp, log, power
from symbounds.prover.core.terms import (
    Atom,
    Invalid,
    Monomial,
    Term,
    collected,
    constant,
    grouped,
    product,
    symbol,
    total,
)
from symbounds.prover.search.domains import Sample

MAX_SUBSETS = 40


class Growth(NamedTuple):
    """The parameter that tends to infinity, and those that a rate shows."""

    large: str
    shown: frozenset[str]


class Balance(NamedTuple):
    """`minimum.value` is a lower bound. `proved` is about the rate."""

    minimum: Minimum
    rate: Term | None
    proved: bool


def _terms(formula: Formula, context: Context) -> list[Term]:
    return list(dict.fromkeys(context.term(piece) for _, piece in pieces(formula, context)))


def _beside_constants(formula: Formula, moving: Sequence[str], context: Context) -> list[Term]:
    """The terms of the formula less its constant summands. A constant under a root or in a maximum stays."""
    summands = [piece for _, piece in pieces(formula, context, exact=True)]
    varying = [each for each in summands if context.term(each).variables.intersection(moving)]
    return list(dict.fromkeys(term for each in varying for term in _terms(each, context) if term.parts))


def _typical(context: Context, large: str | None) -> Sample:
    """A point with everyday parameters and a huge sample size."""
    fixed = {symbol(large): arb(2) ** 300} if large else {}
    for coordinates in ([0.3] * len(context.domain.axes), *(each.coordinates for each in context.samples)):
        if sample := context.domain.inside(coordinates, fixed):
            return sample
    raise Invalid("no closed form was found")


def _subsets(
    terms: Sequence[Term], names: Sequence[str], context: Context
) -> Iterator[tuple[tuple[Term, ...], Minimum]]:
    varying = [term for term in terms if term.variables.intersection(names)]
    for subset in islice(combinations(varying, len(names) + 1), MAX_SUBSETS):
        with suppress(*GIVING_UP):
            yield subset, unconstrained(total(subset), names, context)


def _leading_part(formula: Formula, kept: Sequence[Term], context: Context) -> Formula:
    """Without each summand that the kept terms do not need. Only sums that `pieces` opens are touched."""

    def summands(node: Formula) -> Iterator[Formula]:
        if len(pieces(node, context)) > 1:
            yield from node.args if node.op == "add" else ()
            for arg in node.args[: 1 if node.op in ("div", "pow") else None]:
                yield from summands(arg)

    def dropping(node: Formula, summand: Formula) -> Formula:
        if len(pieces(node, context)) == 1:
            return node
        opened = 1 if node.op in ("div", "pow") else len(node.args)
        args = [*(dropping(arg, summand) for arg in node.args[:opened]), *node.args[opened:]]
        rest = [arg for arg in args if arg != summand]
        return combined("add", rest) if node.op == "add" and rest else node.with_args(*args)

    def uses(each: Formula) -> int:
        return sum(context.term(piece) in kept for _, piece in pieces(each, context))

    for summand in list(dict.fromkeys(summands(formula))):
        shorter = dropping(formula, summand)
        formula = shorter if uses(shorter) == uses(formula) else formula
    return formula


def _by_ratio(kept: Sequence[Term], names: Sequence[str], context: Context) -> Term | None:
    """The variable as a function of the ratio of two power terms, which turns their exponents into 1."""
    logarithm = Atom("log", symbol(names[0]).term)
    parts = grouped(
        log(kept[0], context.facts) - log(kept[1], context.facts), lambda atom: names[0] in atom.variables
    )
    slope = parts.get(((logarithm, 1),))
    if names[1:] or slope is None or len(parts.keys() - {()}) > 1 or not (sign := context.direction(slope)):
        return None
    return exp((logarithm.term * sign - parts.get((), constant(0))) * power(slope, -1, context.facts))


def balanced(formula: Formula, names: Sequence[str], growth: Growth | None, context: Context) -> Balance:
    if context.integers.intersection(names):
        # The sign of a derivative at the integers says nothing of the values there.
        context = Context(context.given, context.integers.difference(names), context.clock, context.names)
    reduced = on_the_boundary(context.term(formula), names, context)
    formula = formula.substitute({name: x.formula for name, x in reduced.fixed.items()})
    context, names = reduced.context, reduced.names
    terms, sample = _terms(formula, context), _typical(context, growth.large if growth else None)

    def height(option: tuple[tuple[Term, ...], Minimum]) -> float:
        value = sample.value(option[1].value) if isinstance(option[1].value, Term) else None
        return float(value.log()) if value is not None and value > 0 else float("-inf")

    if not (options := list(_subsets(terms, names, context))):
        raise Invalid("no closed form was found, even for the leading terms")
    kept, best = max(options, key=height)
    assert isinstance(best.value, Term)
    # Each term is at most the formula, and so is their mean.
    best = best._replace(value=best.value * Fraction(1, len(kept)))
    with suppress(Needs, *GIVING_UP):
        quick = Context(context.given, context.integers, context.clock.part(0.3), context.names)
        part = context.term(_leading_part(formula, kept, context))
        best = unconstrained(
            part, names, quick, None if part == total(kept) else _by_ratio(kept, names, context)
        )
    rate, proved = None, False
    if growth:
        with suppress(*GIVING_UP):
            rate, proved = order(
                best, _beside_constants(formula, [*names, growth.large], context), growth, context
            )
    return Balance(reduced.completed(best), rate, proved)


def order(best: Minimum, terms: Sequence[Term], growth: Growth, context: Context) -> tuple[Term, bool]:
    """The order of a lower bound, and whether each term at its minimiser is of that order or less.

    A constant summand of the bound is no part of a rate.
    """
    large, shown = growth
    expander = Expander(large, context.facts, 2)

    def leading(term: Term) -> tuple[Term, Monomial]:
        return expander.leading(expander.expand(term))

    def versus(a: Monomial, b: Monomial) -> int | None:
        return expander.growth(collected([*a, *((atom, -e) for atom, e in b)]))

    # The answer may rest on a hypothesis such as n <= d, or n <= x <= d, which leaves n no room to grow.
    at_best = [
        (at_point(gap, best.at, context) if gap.variables.intersection(best.at) else gap, signs)
        for gap, signs in context.facts.hypotheses
    ]
    ranges = [(gap, signs) for gap, signs in at_best if large in gap.variables and not is_zero(gap)]
    for gap, signs in dict.fromkeys((*best.conditions, *ranges)):
        if not context.proves(leading(gap)[0], signs - ZERO):
            raise Invalid("the constraints are left as the parameter grows")
    assert isinstance(best.value, Term)
    coefficient, scale = leading(
        best.value - grouped(best.value, lambda atom: large in atom.variables).get((), 0)
    )
    if not scale:
        # The constant that was left out may cancel this one, as in log(2 + 1/n) - log(2).
        coefficient, scale = leading(best.value)
    for term in terms:
        if not term.variables.intersection(best.at) and versus(leading(term)[1], scale) == 1:
            if large not in term.variables:
                # sqrt(1 + x) nears 1 as x does, and not as its term sqrt(x) does.
                raise Invalid("a constant outweighs the leading terms")
            coefficient, scale = leading(term)
    upper = all(versus(leading(at_point(term, best.at, context))[1], scale) in (0, -1) for term in terms)
    sound = all(context.decide(*each) for each in (*expander.conditions, (coefficient, POSITIVE)))
    return _without_constants(coefficient, shown, context) * product(1, scale), upper and sound


def _without_constants(coefficient: Term, shown: frozenset[str], context: Context) -> Term:
    """Only the powers of the parameters that are shown."""
    parts: Mapping[Monomial, Term] = grouped(log(coefficient, context.facts), lambda atom: atom.kind == "log")
    wanted = [
        (key, c)
        for key, c in parts.items()
        if key and all(a.variables and a.variables <= shown for a, _ in key)
    ]
    return exp(total(c * product(1, key) for key, c in wanted))
