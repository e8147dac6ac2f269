"""Enclosures of the functions that have no definition in terms of others. Arguments lie in their domains."""

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq, fmpz

from symbounds.enclosures.balls import (
    EXACT_BITS,
    Imprecise,
    NoValue,
    Number,
    has_sign,
    is_exact,
    is_whole,
    settled,
)
from symbounds.enclosures.hypergeometric import hypergeometric_inverse
from symbounds.enclosures.tails import binomial_cdf, binomial_inverse, kl_inverse


def power(base: Number, exponent: Number) -> Number:
    """0**0 is 1, and a negative base needs an integer exponent."""
    if is_whole(exponent):
        if exponent < 0 and has_sign(base, {0}):
            raise NoValue("division by zero")
        if is_exact(base) and (base in (0, 1, -1) or abs(exponent) * base.height_bits() <= EXACT_BITS):
            return base ** int(exponent.p if abs(exponent) <= EXACT_BITS else 2 + exponent.p % 2)
        if exponent > 0 and not (base > 0 or base < 0):
            return arb(0, (abs(base).upper() ** exponent.p).upper())
        return arb(base) ** exponent.p
    if has_sign(base, {-1}):
        if not is_exact(exponent) and exponent.contains_integer():
            raise Imprecise
        raise NoValue("a negative number has no fractional power")
    if has_sign(base, {0}):
        return power(fmpq(0), fmpq(next(sign for sign in (1, -1, 0) if has_sign(exponent, {sign}))))
    if is_exact(base) and is_exact(exponent) and exponent.q < 1000:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    return arb(base) ** arb(exponent)


def floor(x: Number) -> Number:
    return fmpq(x.floor()) if is_exact(x) else x.floor()


def maximum(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def factorial(x: Number) -> Number:
    return fmpq(fmpz.fac_ui(int(x.p))) if is_whole(x) and x <= 4000 else arb(x + 1).gamma()


def binomial(n: Number, k: Number) -> Number:
    """A polynomial in n for an integer k, and otherwise a quotient of factorials."""
    if is_whole(k):
        if k < 0 or (is_whole(n) and 0 <= n < k):
            return fmpq(0)
        if is_whole(n) and k <= n <= EXACT_BITS:
            return fmpq(fmpz.bin_uiui(int(n.p), int(k.p)))
        if k <= 1000:
            return reduce(lambda product, i: settled(product * (n - i) / (i + 1)), range(int(k.p)), fmpq(1))
        if n <= -1:
            return (-1) ** int(k.p % 2) * binomial(k - n - 1, k)
    if not n > -1:
        raise Imprecise
    return arb(n + 1).gamma() * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()


def xlogy(a: Number, b: Number) -> Number:
    if has_sign(a, {0}):
        return fmpq(0)
    if has_sign(b, {0}):
        raise NoValue("it is infinite")
    return a * arb(b).log()


def _on_balls(method: str) -> Callable[[Number], Number]:
    return lambda x: getattr(arb(x), method)()


ENCLOSURES: dict[str, Callable[..., Number]] = {
    **{name: _on_balls(name) for name in ("exp", "log", "sin", "cos", "atan", "erfc", "lambertw")},
    "pow": power,
    "sqrt": lambda x: power(x, fmpq(1, 2)),
    "max": lambda *xs: reduce(maximum, xs),
    "min": lambda *xs: -reduce(maximum, (-x for x in xs)),
    "floor": floor,
    "factorial": factorial,
    "binomial": binomial,
    "xlogy": xlogy,
    "klinv": kl_inverse,
    "binomial_cdf": binomial_cdf,
    "binomial_inverse": binomial_inverse,
    "hypergeometric_inverse": hypergeometric_inverse,
    "lambertw_lower": lambda x: arb(x).lambertw(-1),
}
