"""The equivalence that isolates a variable through Lambert's W. It is trusted, as those of `rules.py` are."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.bounds.reasoning.context import flipped, is_zero
from symbounds.bounds.solving.edges import EVERYWHERE, Region
from symbounds.prover.core.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Signs,
)
from symbounds.prover.core.normal import ONE, exp, log
from symbounds.prover.core.terms import (
    Atom,
    Invalid,
    Term,
    constant,
    product,
    total,
)
from symbounds.prover.search.shapes import quotient

if TYPE_CHECKING:
    from symbounds.bounds.solving.rules import Groups, Isolator


def through_lambert(isolator: Isolator, term: Term, groups: Groups, signs: Signs) -> Region | None:
    """Y + g M, with log(M) = k Y + m, has the sign of (z - y exp(y))/k for y = -k Y, z = k g exp(m)."""
    facts = isolator.context.facts
    positive = [tuple(each for each in key if facts.power_sign(each[0], 1) == POSITIVE) for key in groups]
    positive += [tuple(each for each in key if each[0].kind != "log") for key in positive]
    for divisor in dict.fromkeys([(), *positive]) if len(groups) <= 3 else ():
        inverse = [(atom, -e) for atom, e in divisor]
        scaled = isolator.groups(term * product(1, inverse))
        for key, g in scaled.items():
            if key and all(facts.power_sign(atom, 1) == POSITIVE for atom, _ in key):
                monomial, linear = (
                    product(1, key),
                    total(c * product(1, k) for k, c in scaled.items() if k != key),
                )
                logarithm = log(monomial, facts)
                slopes, pivot = isolator.groups(logarithm), next((k for k in scaled if k and k != key), None)
                if pivot in slopes:
                    k = quotient(slopes[pivot], scaled[pivot])
                    rest = isolator.groups(logarithm - k * linear)
                    # k has a value only where its divisor is not 0.
                    fits = all(is_zero(c) for each, c in rest.items() if each)
                    if fits and isolator.context.direction(scaled[pivot]):
                        m = rest.get((), constant(0))
                        has_log = any(atom.kind == "log" for atom, _ in pivot)
                        return _branches(isolator, linear, monomial if has_log else None, k, g, m, signs)
    return None


def _branches(
    isolator: Isolator, linear: Term, monomial: Term | None, k: Term, g: Term, m: Term, signs: Signs
) -> Region:
    context = isolator.context
    if not (way := context.direction(k)):
        raise Invalid("no closed form was found")
    # From here on, the signs are those of y exp(y) - z.
    signs, y, z = flipped(signs, -way), -k * linear, k * g * exp(m)
    known = context.sign(k * g)
    # y exp(y) falls from 0 to -1/e up to y = -1, and rises from there.
    rising = context.proves(y + 1, NONNEGATIVE)
    if not rising and known not in (POSITIVE, NEGATIVE):
        known = frozenset({context.direction(k * g)})
    if known == ZERO:
        return isolator.region(y, signs)
    if known == NEGATIVE:
        # z >= -1/e, in logarithms.
        if not context.decide(-log(-k * g, context.facts) - m - 1, NONNEGATIVE):
            return EVERYWHERE * (1 in signs)
    elif not known <= NONNEGATIVE and not context.decide(z + exp(-ONE), NONNEGATIVE):
        return EVERYWHERE * (1 in signs)
    upper, lower = Atom("lambertw", z).term, Atom("lambertw_lower", z).term
    if is_zero(z + exp(-ONE)):
        # The branches meet here, where no enclosure can tell that they have a value.
        upper = lower = -ONE
    context = context.knowing(upper + 1, NONNEGATIVE)
    context = context.knowing(upper, known) if known != ANY else context
    roots = [upper] if rising or known == POSITIVE else [lower, upper]
    context = context.knowing(lower + 1, NONPOSITIVE) if roots[1:] else context
    if monomial is not None and known in (POSITIVE, NEGATIVE):
        # M falls as y rises, and is y/(k g) at a root.
        y, roots = -monomial, [quotient(-root, k * g) for root in roots]
    inner = isolator.within(context)
    return inner.between(y, roots[0], roots[1], signs) if roots[1:] else inner.region(y - roots[0], signs)
