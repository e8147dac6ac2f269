"""Intervals with exact endpoints, possibly infinite. A wide Arb ball loses its sign; a pair of ends does not.

A function of an interval encloses its values at those points of the interval where it has one.
"""

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from symbounds.enclosures.balls import Number, rational

Interval = tuple[Number, Number]

INF, ZERO = arb.pos_inf(), arb(0)
EVERYTHING: Interval = (-INF, INF)


def hull(*values: Number) -> Interval:
    if any(map(arb.is_nan, values)):
        return EVERYTHING
    return min(map(arb.lower, values)), max(map(arb.upper, values))


def meet(a: Interval, b: Interval) -> Interval:
    return max(a[0], b[0]), min(a[1], b[1])


def add(a: Interval, b: Interval) -> Interval:
    low, high = a[0] + b[0], a[1] + b[1]
    return -INF if low.is_nan() else low.lower(), INF if high.is_nan() else high.upper()


def _times(x: Number, y: Number) -> Number:
    # An infinite end is never attained, so zero times it is zero.
    return ZERO if x.is_zero() or y.is_zero() else x * y


def multiply(a: Interval, b: Interval) -> Interval:
    if a[0] >= ZERO and b[0] >= ZERO:
        return _times(a[0], b[0]).lower(), _times(a[1], b[1]).upper()
    return hull(*(_times(x, y) for x in a for y in b))


def monotone(
    function: Callable[[Number], Number], a: Interval, limits: Interval, start: Number = -INF
) -> Interval:
    """A function that is monotone above `start`, with these limits at `start` and at infinity."""
    ends = (limits[0] if x <= start else limits[1] if x == INF else function(x) for x in a)
    return meet(hull(*ends), hull(*limits))


def power(a: Interval, exponent: int | Fraction) -> Interval:
    if exponent == 1:
        return a
    raised = exponent.numerator if exponent.denominator == 1 else arb(rational(exponent))
    if ZERO < a[0] <= a[1] < INF:
        return meet(hull(a[0] ** raised, a[1] ** raised), (ZERO, INF))
    limits = (ZERO, INF) if exponent > 0 else (INF, ZERO)
    halves = [monotone(lambda x: x**raised, a, limits, ZERO)] if a[1] > 0 or a[0] >= 0 else []
    if a[0] < 0 and exponent.denominator == 1:
        low, high = monotone(lambda x: x**raised, (-a[1], -a[0]), limits, ZERO)
        halves.append((-high, -low) if exponent.numerator % 2 else (low, high))
    return hull(*(end for half in halves for end in half)) if halves else (ZERO, INF)


def as_ball(a: Interval) -> Number:
    return a[0].union(a[1])


def signs(a: Interval) -> frozenset[int]:
    """Empty for an empty interval. Only a certain comparison excludes a sign, so nan excludes none."""
    excluded = {-1: a[0] >= 0, 0: a[0] > 0 or a[1] < 0, 1: a[1] <= 0}
    return frozenset(sign for sign, certainly in excluded.items() if not (certainly or a[0] > a[1]))
