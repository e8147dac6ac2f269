"""Floats on a known side of a number."""

import math
import sys
from fractions import Fraction

from flint import arb

from symbounds.enclosures.balls import Number, fraction, precision

_BITS = 256
_SMALLEST = math.ulp(0.0)


def float_above(x: Number) -> float:
    """A float that is at or above every point of x, as is its shortest decimal; infinite if x is unknown."""
    with precision(_BITS):
        upper = arb(x).upper()
    if not upper <= sys.float_info.max:
        return math.inf
    if upper < -sys.float_info.max:
        return -sys.float_info.max
    if abs(upper) < _SMALLEST:
        return _SMALLEST if upper > 0 else 0.0
    nearest = float(upper)
    while math.isfinite(nearest) and min(Fraction(nearest), Fraction(repr(nearest))) < fraction(upper):
        nearest = math.nextafter(nearest, math.inf)
    return nearest


def float_below(x: Number) -> float:
    with precision(_BITS):
        return 0.0 - float_above(-x)
