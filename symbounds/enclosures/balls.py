"""Numbers that are exact rationals while they can be, and Arb balls after that."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

# An fmpq or an arb.
Number = Any

# A rational with more bits than this is carried on as a ball.
EXACT_BITS = 50_000

_ABOVE, _BELOW = frozenset({1}), frozenset({-1})
# By whether the number is certainly at least 0, and certainly at most 0.
_WITH_ZERO = {
    (True, True): frozenset({0}),
    (True, False): frozenset({0, 1}),
    (False, True): frozenset({-1, 0}),
    (False, False): frozenset({-1, 0, 1}),
}
_precision_lock = threading.RLock()


class Imprecise(Exception):
    """The working precision does not decide a comparison on which the value depends."""


class NoValue(Exception):
    """An operation was certainly applied outside its domain."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is shared by all threads, so they take turns."""
    with _precision_lock, ctx.workprec(bits):
        yield


def is_exact(x: Number) -> bool:
    return isinstance(x, fmpq)


def is_whole(x: Number) -> bool:
    return is_exact(x) and bool(x.q == 1)


def rational(value: Fraction | int) -> Number:
    return fmpq(value.numerator, value.denominator)


def fraction(x: Number) -> Fraction:
    """A rational, or the midpoint of a ball."""
    # FLINT ends the process on a number that it cannot write out.
    if not is_exact(x) and abs(x.mid().man_exp()[1]) > 200 * EXACT_BITS:
        raise OverflowError("the number has too many digits")
    x = x if is_exact(x) else x.mid().fmpq()
    return Fraction(int(x.p), int(x.q))


def possible_signs(x: Number) -> frozenset[int]:
    """An undecided comparison of balls is False both ways, so only True answers exclude a sign."""
    return _ABOVE if x > 0 else _BELOW if x < 0 else _WITH_ZERO[x >= 0, x <= 0]


def has_sign(x: Number, signs: frozenset[int] | set[int]) -> bool:
    possible = possible_signs(x)
    if possible <= signs or not possible & signs:
        return possible <= signs
    raise Imprecise


def settled(x: Number) -> Number:
    """The result of an operation, in the form that is carried on."""
    if is_exact(x):
        return x if x.height_bits() <= EXACT_BITS else arb(x)
    if not x.is_finite():
        raise Imprecise
    return x.fmpq() if x.is_exact() and (x.is_zero() or abs(x.man_exp()[1]) < 1000) else x
