"""Each operation on intervals: its range, and the range of its difference quotients in each argument.

As in `enclosures.intervals`, a range covers the points at which there is a value. An operation raises
`NoValue` if there is none, and says `total` only if there is one throughout. Quotients count only then. They
need no derivative, so that a jump or a corner costs an infinite end and nothing more.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import arb

from symbounds.enclosures.balls import Imprecise, NoValue, Number
from symbounds.enclosures.functions import ENCLOSURES
from symbounds.enclosures.intervals import (
    EVERYTHING,
    INF,
    ZERO,
    Interval,
    add,
    as_ball,
    hull,
    meet,
    monotone,
    multiply,
    power,
)
from symbounds.errors import InputError
from symbounds.formulas.functions import FUNCTIONS

FLAT: Interval = (ZERO, ZERO)
UNIT: Interval = (arb(1), arb(1))
_NONNEGATIVE, _PROBABILITY = (ZERO, INF), (ZERO, arb(1))
_HUGE, _TINY = arb(2**60), arb(-(2**60))
PROBABILITIES = ("klinv", "binomial_cdf", "binomial_inverse")
_QUOTIENTS = {1: (ZERO, INF), -1: (-INF, ZERO)}


class Image(NamedTuple):
    range: Interval
    quotients: Callable[[], Sequence[Interval]]
    total: bool = True


def negated(a: Interval) -> Interval:
    return -a[1], -a[0]


def _over(a: Interval, b: Interval) -> Interval:
    return multiply(a, power(b, -1))


def _unknown(*args: Interval) -> Image:
    return Image(EVERYTHING, lambda: [EVERYTHING] * len(args), total=False)


def _ln(a: Interval) -> Interval:
    return monotone(arb.log, a, EVERYTHING, ZERO)


def _log(a: Interval) -> Image:
    if a[1] <= 0:
        raise NoValue
    return Image(_ln(a), lambda: [power(a, -1)], a[0] > 0)


def _exp(a: Interval) -> Image:
    # Arb gives up on the exponential of a huge number; beyond that size these ends still enclose it.
    low = ZERO if a[0] < _TINY else min(a[0], _HUGE).exp().lower()
    value = (low, INF if a[1] > _HUGE else max(a[1], _TINY).exp().upper())
    return Image(value, lambda: [value])


def _sum(*terms: Interval) -> Image:
    low, high = (sum(ends, ZERO) for ends in zip(*terms, strict=True))
    value = (-INF if low.is_nan() else low.lower(), INF if high.is_nan() else high.upper())
    return Image(value, lambda: [UNIT] * len(terms))


def scaled(factor: Interval, a: Interval) -> Interval:
    """`multiply`, without its search through four products where both have a sign."""
    if factor[1] <= 0:
        return negated(scaled(negated(factor), a)) if factor[0] < 0 else FLAT
    return negated(multiply(factor, negated(a))) if a[1] <= 0 else multiply(factor, a)


def rational_power(exponent: Fraction, a: Interval) -> Image:
    whole = exponent.denominator == 1
    if (not whole and a[1] < 0) or (exponent < 0 and a[1] == 0 and (a[0] == 0 or not whole)):
        raise NoValue
    total = a[0] > 0 or (exponent > 0 and (whole or a[0] == 0)) or (whole and a[1] < 0)
    factor = hull(arb(exponent.numerator) / exponent.denominator)
    lowered = exponent - 1
    return Image(
        power(a, exponent), lambda: [multiply(factor, power(a, lowered) if lowered else UNIT)], total
    )


def _power(a: Interval, b: Interval) -> Image:
    if a[0] < 0:
        return _unknown(a, b)
    if a[1] == 0:
        return Image(FLAT, lambda: [EVERYTHING, FLAT]) if b[0] > 0 else _unknown(a, b)
    logarithm = _ln(a)
    value = _exp(multiply(b, logarithm)).range
    return Image(
        value, lambda: [_over(multiply(b, value), a), multiply(value, logarithm)], a[0] > 0 or b[0] > 0
    )


def _maximum(a: Interval, b: Interval) -> Image:
    either = (ZERO, UNIT[1])
    quotients = [UNIT, FLAT] if a[0] >= b[1] else [FLAT, UNIT] if b[0] >= a[1] else [either, either]
    return Image((max(a[0], b[0]), max(a[1], b[1])), lambda: quotients)


def _floor(a: Interval) -> Image:
    value = monotone(arb.floor, a, EVERYTHING)
    return Image(value, lambda: [FLAT if value[0] == value[1] else _QUOTIENTS[1]])


def _wave(name: str, a: Interval) -> Image:
    def within(function: str) -> Interval:
        return meet(hull(getattr(as_ball(a), function)()), (arb(-1), arb(1)))

    return Image(within(name), lambda: [within("cos") if name == "sin" else negated(within("sin"))])


def _atan(a: Interval) -> Image:
    value = monotone(arb.atan, a, (-arb.pi() / 2, arb.pi() / 2))
    return Image(value, lambda: [power(add(UNIT, power(a, 2)), -1)])


def _erfc(a: Interval) -> Image:
    return Image(
        monotone(arb.erfc, a, (arb(2), ZERO)),
        lambda: [multiply(hull(-2 / arb.pi().sqrt()), _exp(negated(power(a, 2))).range)],
    )


def _xlogx(a: Interval) -> Image:
    if a[1] < 0:
        raise NoValue
    turn = arb(-1).exp()
    low, high = hull(*(ZERO if x <= 0 else x if x == INF else x * x.log() for x in a))
    value = (low if a[0] > turn or a[1] < turn else (-turn).lower(), high)
    return Image(value, lambda: [add(_ln(a), UNIT)], a[0] >= 0)


def _xlogy(a: Interval, b: Interval) -> Image:
    if a[1] < 0 or b[1] < 0 or (a[0] > 0 and b[1] == 0):
        raise NoValue
    total = a[0] >= 0 and (b[0] > 0 or (a[1] == 0 and b[0] == 0))
    return Image(multiply(a, _ln(b)), lambda: [_ln(b), _over(a, b)], total)


def _at(name: str, ends: Sequence[Number]) -> Number:
    """An enclosure at exact arguments; not a number if there is none."""
    if not all(end.is_finite() for end in ends):
        return arb("nan")
    try:
        args = [x.fmpq() if x.is_integer() and abs(x) < 2**200 else x for x in ends]
        return arb(ENCLOSURES[name](*args))
    except (Imprecise, NoValue, InputError):
        return arb("nan")


def _digamma(a: Interval) -> Interval:
    return monotone(arb.digamma, add(a, UNIT), EVERYTHING, ZERO)


def _log_factorial(a: Interval) -> Interval:
    """The gamma function is above 7/8 on the positive axis, convex, and increases from 3/2 on."""
    low, high = hull(*(INF if x == INF else (x + 1).lgamma() for x in a))
    return low if a[0] >= 0.5 else arb(-0.125), high


def _factorial(a: Interval) -> Image:
    if not a[0] > -1:
        return _unknown(a)
    value = hull(_at("factorial", a[:1])) if a[0] == a[1] else _exp(_log_factorial(a)).range
    return Image(value, lambda: [multiply(value, _digamma(a))])


def _binomial(n: Interval, k: Interval) -> Image:
    if not 0 <= k[0] <= k[1] <= n[0]:
        return _unknown(n, k)
    rest = meet(add(n, negated(k)), _NONNEGATIVE)
    if k[0] == k[1]:
        value = monotone(lambda x: _at("binomial", [x, k[0]]), n, (ZERO, INF))
        # digamma(n + 1) - digamma(n - k + 1) falls as n grows.
        growth = monotone(lambda x: (x + 1).digamma() - (x - k[0] + 1).digamma(), n, (INF, ZERO))
    else:
        value = _exp(add(_log_factorial(n), negated(add(_log_factorial(k), _log_factorial(rest))))).range
        growth = add(_digamma(n), negated(_digamma(rest)))
    return Image(
        value, lambda: [multiply(value, growth), multiply(value, add(_digamma(rest), negated(_digamma(k))))]
    )


def _monotone(name: str, *args: Interval) -> Image:
    """The two extreme corners must lie in the function's domain."""
    directions = FUNCTIONS[name].monotone
    corners = [[arg[(way * side) > 0] for arg, way in zip(args, directions, strict=True)] for side in (-1, 1)]
    low = hull(_at(name, corners[0]))
    high = low if corners[0] == corners[1] else hull(_at(name, corners[1]))
    value = meet((low[0], high[1]), _PROBABILITY if name in PROBABILITIES else EVERYTHING)
    return Image(value, lambda: [_QUOTIENTS[way] for way in directions])


def _binomial_tail(k: Interval, n: Interval, p: Interval) -> Image:
    """For whole k < n, its derivative in p is -n C(n - 1, k) p**k (1 - p)**(n - 1 - k)."""
    n, p = meet(n, _NONNEGATIVE), meet(p, _PROBABILITY)
    image = _monotone("binomial_cdf", k, n, p)
    if not (
        k[0] == k[1] and n[0] == n[1] and k[0].is_integer() and 0 <= k[0] < n[0] and 0 < p[0] <= p[1] < 1
    ):
        return image

    def density(x: Number) -> Number:
        ways = (n[0] + 1).lgamma() - (k[0] + 1).lgamma() - (n[0] - k[0]).lgamma()
        return (ways + k[0] * x.log() + (n[0] - 1 - k[0]) * (-x).log1p()).exp()

    def quotients() -> list[Interval]:
        """The density rises up to its mode, and falls after it."""
        mode = k[0] / (n[0] - 1)
        places = p if mode < p[0] or mode > p[1] else (*p, mode)
        return [*image.quotients()[:2], meet(negated(hull(*map(density, places))), _QUOTIENTS[-1])]

    return Image(image.range, quotients)


def _binomial_inverse(k: Interval, n: Interval, level: Interval) -> Image:
    """At a corner with k > n the enclosure gives 1, the largest value there is."""
    return _monotone("binomial_inverse", meet(k, _NONNEGATIVE), n, meet(level, _PROBABILITY))


def _hypergeometric(seen: Interval, drawn: Interval, level: Interval, population: Interval) -> Image:
    """More draws, or fewer items, meet more marked ones, so that fewer need be marked.

    A corner with more draws than items is moved to where all are drawn, which gives the least value there is.
    One with more seen than drawn is moved to where all are seen, which gives the largest.
    """
    seen, drawn, population = ((max(a.ceil(), ZERO), b.floor()) for a, b in (seen, drawn, population))
    level = meet(level, _PROBABILITY)
    least = _at("hypergeometric_inverse", [seen[0], drawn[1], level[1], max(population[0], drawn[1])])
    most = _at("hypergeometric_inverse", [min(seen[1], drawn[0]), drawn[0], level[0], population[1]])
    value = meet((hull(least)[0], hull(most)[1]), _NONNEGATIVE)
    return Image(value, lambda: [FLAT if value[0] == value[1] else _QUOTIENTS[way] for way in (1, -1, -1, 1)])


def _kl_inverse(q: Interval, c: Interval) -> Image:
    total = q[0] >= 0 and q[1] <= 1 and c[0] >= 0
    q, c = meet(q, _PROBABILITY), meet(c, _NONNEGATIVE)
    if q[0] > q[1] or c[0] > c[1]:
        raise NoValue
    u = meet(_monotone("klinv", q, c).range, (q[0], INF))

    def quotients() -> list[Interval]:
        """By differentiating kl(q, u) = c."""
        rest = add(UNIT, negated(u))
        by_c = _over(multiply(u, rest), meet(add(u, negated(q)), _NONNEGATIVE))
        odds = _over(multiply(u, add(UNIT, negated(q))), multiply(q, rest))
        return [meet(multiply(by_c, _ln(odds)), _QUOTIENTS[1]), by_c] if u[1] < 1 else [_QUOTIENTS[1]] * 2

    return Image(u, quotients, total)


# These test their own domains.
ELEMENTARY: dict[str, Callable[..., Image]] = {
    "add": _sum,
    "mul": lambda a, b: Image(scaled(a, b), lambda: [b, a]),
    "neg": lambda a: Image(negated(a), lambda: [negated(UNIT)]),
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "max": _maximum,
    "floor": _floor,
    "sin": partial(_wave, "sin"),
    "cos": partial(_wave, "cos"),
    "atan": _atan,
    "erfc": _erfc,
    "xlogx": _xlogx,
    "xlogy": _xlogy,
    "factorial": _factorial,
    "binomial": _binomial,
    "klinv": _kl_inverse,
}
# These are called only on arguments that are seen to lie in their domains. A polynomial is multiplied out
# for that, so the interval of an argument such as x + 0.5*(1 - x) may still reach outside.
SPECIAL: dict[str, Callable[..., Image]] = {
    name: partial(_monotone, name)
    for name, function in FUNCTIONS.items()
    if name in ENCLOSURES and name not in ELEMENTARY and function.monotone and all(function.monotone)
} | {
    "binomial_cdf": _binomial_tail,
    "binomial_inverse": _binomial_inverse,
    "hypergeometric_inverse": _hypergeometric,
}
