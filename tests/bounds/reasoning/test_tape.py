"""Ranges and slopes over boxes, against values at points."""

from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds.bounds.reasoning.tape import Tape, across_steps, by_cases
from symbounds.enclosures import Undefined
from symbounds.enclosures.balls import precision, rational
from symbounds.enclosures.points import value_at
from symbounds.formulas import read_formula

FORMULAS = [
    "sqrt(x*y)/(1 + x) - log(y/x)",
    "x**y + 2**(-x) - (x - y)**3 + y**(-2/3)",
    "abs(x - 1)*min(x, y, 1) - floor(3*y)*x",
    "sin(3*x)*cos(y) + atan(x/y) + erfc(x - y)",
    "kl(x/4, y/4) + entropy(x/4)",
    "klinv(x/3, y)",
    "factorial(x*y) + binomial(x + 4, y) + binomial(x + 4, 3)",
    "lambertw(x - 1) + lambertw_lower(-y/9)",
    "binomial_cdf(2, 7, x/4)*y",
    "sum((1 - 1/k)**(x*y), k, 1, 3)",
    "sum((-y)**k/k + x, k, 1, floor(2*x))",
    "sum(y/(k + x), k, 0, ceiling(20*x))",
    "binomial(x + 3, x) + (x/(y - 1))**2",
    "binomial_cdf(0, 1, x/4) + binomial_cdf(6, 7, y/4) - binomial_cdf(0, 9, y/5)",
    "hypergeometric_inverse(1, floor(4*x) + 1, y/5, floor(4*x) + floor(8*y))",
    "binomial_cdf(0, 2, 0.25*x + 0.75*(1 - 0.25*x)) + binomial_inverse(1, 4, y - 0.875*y + 0.25)",
    "hypergeometric_inverse(floor(x), floor(x) + 1, y/5, 12) + binomial(-2, x - x + 1)",
]
coordinates = st.integers(-4, 32).map(lambda k: Fraction(k, 8))


def value(formula, point):
    try:
        return arb(value_at(formula, dict(zip("xy", map(rational, point), strict=True))))
    except Undefined:
        return None


@pytest.mark.parametrize("text", FORMULAS)
@settings(max_examples=60)
@given(xs=st.lists(coordinates, min_size=4, max_size=4), ys=st.lists(coordinates, min_size=4, max_size=4))
def test_a_reading_holds_every_value_and_every_difference_quotient(text, xs, ys):
    formula, xs, ys = read_formula(text), sorted(xs), sorted(ys)
    with precision(128):
        box = tuple((arb(rational(side[0])), arb(rational(side[3]))) for side in (xs, ys))
        reading = Tape(formula, "xy").over(box, with_slopes=True)
        for i, j in ((0, 0), (1, 1), (2, 0), (3, 3), (0, 2)):
            here = value(formula, (xs[i], ys[j]))
            if here is None:
                assert reading is None or not reading.total
                continue
            assert not (here < reading.range[0] or here > reading.range[1])
            for axis, moved in enumerate([(xs[2], ys[j]), (xs[i], ys[3])]):
                if reading.total and (step := moved[axis] - (xs[i], ys[j])[axis]):
                    quotient = (value(formula, moved) - here) / rational(step)
                    assert not (quotient < reading.slopes[axis][0] or quotient > reading.slopes[axis][1])


@pytest.mark.parametrize("text", ["floor(9*x) - floor(9*x + y)", "log(ceiling(50/(x + 1)))*y + x**2"])
@settings(max_examples=60)
@given(xs=st.lists(coordinates, min_size=4, max_size=4), ys=st.lists(coordinates, min_size=4, max_size=4))
def test_the_mean_value_form_across_steps_holds_every_value(text, xs, ys):
    formula, xs, ys = read_formula(text), sorted(xs), sorted(ys)
    with precision(128):
        tape = Tape(formula, "xy")
        box = tuple((arb(rational(side[0])), arb(rational(side[3]))) for side in (xs, ys))
        centre = [arb(rational(side[1])) for side in (xs, ys)]
        low, high = across_steps(tape, tape.at(centre), centre, box)
        assert (high - low).is_finite()
        assert not any(value(formula, (x, y)) < low or value(formula, (x, y)) > high for x in xs for y in ys)


@pytest.mark.parametrize(
    "text",
    ["(floor(x) - 1)*(2 - floor(x))*y", "1/(floor(x) - floor(y)) + floor(floor(x)*y)", "log(ceiling(x))"],
)
@settings(max_examples=80)
@given(x=coordinates, y=coordinates)
def test_the_cases_of_a_floor_hold_every_value(text, x, y):
    formula, steps = read_formula(text), [Fraction(k, 8) for k in range(5)]
    with precision(128):
        box = tuple((arb(rational(low)), arb(rational(low + steps[-1]))) for low in (x, y))
        reading = by_cases(Tape(formula, "xy"), box, {})
        for here in (value(formula, (x + dx, y + dy)) for dx in steps for dy in steps):
            if here is None:
                assert reading is None or not reading.total
            else:
                assert not (here < reading.range[0] or here > reading.range[1])


def test_a_floor_has_one_value_in_all_its_places():
    tape = Tape(read_formula("(floor(x) - 1)*(2 - floor(x))"), "x")
    assert by_cases(tape, ((arb(1.5), arb(2.5)),), {}).range == (0, 0)
