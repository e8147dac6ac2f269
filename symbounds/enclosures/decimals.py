"""Enclosures as decimals, rounded outward."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from flint import arb

from symbounds.deadlines import time_limit
from symbounds.enclosures.balls import Imprecise, Number, is_exact
from symbounds.enclosures.points import MAX_BITS, holds_at, point_of, value_at, with_enough_precision
from symbounds.errors import InputError, require_whole
from symbounds.formulas import Formula, Relation

MAX_DIGITS = 1000


@dataclass(frozen=True)
class Enclosure:
    """lower <= the true value <= upper; from `enclose`, `value` is within a unit of its last digit."""

    value: Decimal
    lower: Decimal
    upper: Decimal

    def __str__(self) -> str:
        # Zeros that only pad a rounded number would pass for digits.
        padded = self.lower != self.upper and self.value.adjusted() >= len(self.value.as_tuple().digits)
        return f"{self.value:e}" if padded else decimal_string(self.value)

    def __float__(self) -> float:
        return float(self.value)


def decimal_string(value: Decimal) -> str:
    return f"{value:f}" if -7 < value.adjusted() < 21 else f"{value:e}"


def to_enclosure(x: Number, digits: int = 15) -> Enclosure:
    contexts = [
        Context(digits, rounding, MIN_EMIN, MAX_EMAX)
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING)
    ]
    if is_exact(x):
        return Enclosure(*(context.divide(int(x.p), int(x.q)) for context in contexts))
    middle, radius, exponent = map(int, x.mid_rad_10exp(digits + 5))
    if abs(exponent) > MAX_EMAX // 2:
        raise InputError("the value is too large or too small to write out; take its logarithm")
    ends = (middle, middle - radius, middle + radius)
    return Enclosure(*(context.scaleb(end, exponent) for context, end in zip(contexts, ends, strict=True)))


def enclose(formula: Formula, values: Mapping[str, Formula] | None = None, digits: int = 15) -> Enclosure:
    """The value to `digits` digits, or as many as a precision of `MAX_BITS` gives."""
    require_whole("digits", digits, 1, MAX_DIGITS)
    wanted, found = 4 * digits + 16, []

    def attempt() -> None:
        found.append(value_at(formula, point_of(values or {})))
        if not is_exact(found[-1]) and arb(found[-1]).rel_accuracy_bits() < wanted:
            raise Imprecise

    try:
        with time_limit():
            with_enough_precision(attempt, wanted + 48, MAX_BITS)
    except Imprecise:
        if not found:
            raise InputError(
                f"cannot enclose {formula}: it is too large, or on the edge of its domain"
            ) from None
    return _with_supported_digits(found[-1], digits)


def _with_supported_digits(x: Number, digits: int) -> Enclosure:
    """A number that cannot be told from zero, to `digits` places after the point, is shown as 0."""
    whole = to_enclosure(x, digits)
    if is_exact(x):
        return whole
    if x.contains(0) and abs(x) * 10**digits < 1:
        return replace(whole, value=Decimal(0))
    # The radius is then at most half a unit of the last digit.
    supported = min(digits, int((x.rel_accuracy_bits() - 1) * math.log10(2)))
    if supported < 1:
        rough = to_enclosure(x, 3)
        raise InputError(f"no digit of the value is certain: it lies between {rough.lower} and {rough.upper}")
    return replace(whole, value=to_enclosure(x, supported).value)


def decide_at(relation: Relation, values: Mapping[str, Formula]) -> bool | None:
    """Whether the relation holds at the point; None when no precision tells, as for log(4) = 2*log(2)."""
    try:
        return with_enough_precision(lambda: holds_at(relation, point_of(values)))
    except Imprecise:
        return None
