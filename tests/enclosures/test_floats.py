import math
import sys
from fractions import Fraction

import pytest
from flint import arb

from symbounds.enclosures.balls import rational
from symbounds.enclosures.floats import float_above, float_below


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("exponent", [-400, -323, -308, -1, 0, 22, 308, 400])
@pytest.mark.parametrize("digits", ["1", "1/3", "1.7976931348623157", "1.797693134862315708", "2"])
def test_floats_and_their_decimals_lie_on_their_side(sign, exponent, digits):
    x = sign * Fraction(digits) * Fraction(10) ** exponent
    below, above = float_below(rational(x)), float_above(rational(x))
    assert below == -math.inf or max(Fraction(below), Fraction(repr(below))) <= x
    assert above == math.inf or min(Fraction(above), Fraction(repr(above))) >= x
    assert math.isinf(above - below) or above - below <= 3 * math.ulp(above)


@pytest.mark.parametrize(
    ("x", "below", "above"),
    [
        (arb("nan"), -math.inf, math.inf),
        (arb(0, "inf"), -math.inf, math.inf),
        (arb(10**9).exp(), sys.float_info.max, math.inf),
        (arb(-(10**9)).exp(), 0, 5e-324),
        (arb(0), 0, 0),
    ],
)
def test_beyond_the_floats(x, below, above):
    assert (float_below(x), float_above(x)) == (below, above)
