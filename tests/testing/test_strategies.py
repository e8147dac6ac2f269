from fractions import Fraction

import mpmath
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from symbounds import InputError
from symbounds.testing import finite_classes, margins, points, weight_vectors
from symbounds.testing.regions import roundest

COUPLED = points("x >= a*log(x)", "a >= 1, 0 < q < p < 1, x >= 4*a*log(2*a), 1 <= k <= n", "k, n")


def reaches(strategy, wanted):
    return wanted(find(strategy, wanted, settings=settings(max_examples=300, phases=[Phase.generate])))


@given(COUPLED)
def test_points_meet_coupled_hypotheses(point):
    assert 0 < point["q"] < point["p"] < 1 and 1 <= point["k"] <= point["n"] and type(point["n"]) is int
    with mpmath.workdps(400):
        a, x = (mpmath.mpf(point[name].numerator) / point[name].denominator for name in "ax")
        assert a >= 1 and x >= 4 * a * mpmath.log(2 * a)


@pytest.mark.parametrize(
    "wanted",
    [
        lambda point: point["a"] == 1,
        lambda point: point["k"] == point["n"] > 1,
        lambda point: point["n"] > 10**30,
        lambda point: point["q"] < 1e-30,
        lambda point: 1 - point["q"] / point["p"] < 1e-12,
    ],
)
def test_points_reach_edges_and_extreme_scales(wanted):
    assert reaches(COUPLED, wanted)


def test_an_empty_domain_is_refused():
    with pytest.raises(InputError, match="found no point"):
        points("x > 0", "x^2 < 0")


@given(st.fractions(), st.fractions(min_value=0))
def test_the_roundest_number_is_in_range_and_whole_if_it_can_be(low, width):
    found = roundest(low, low + width)
    assert low <= found <= low + width and (width < 1 or found.denominator == 1)


@given(weight_vectors(2, 9), weight_vectors(positive=True))
def test_weights_add_to_one_exactly(weights, positive):
    assert sum(weights) == sum(positive) == 1 and 2 <= len(weights) <= 9
    assert min(weights) >= 0 and min(positive) > 0


def test_weights_and_margins_reach_their_corners():
    assert reaches(weight_vectors(), lambda w: 0 in w)
    assert reaches(weight_vectors(), lambda w: 0 < min(w) < 1e-20)
    assert reaches(margins(), lambda m: any(-1e-9 < x < 0 for x in m))


@given(margins(3, 5))
def test_margins_are_in_range(values):
    assert 3 <= len(values) <= 5 and all(isinstance(x, Fraction) and abs(x) <= 1 for x in values)


@given(finite_classes(4, 9, max_points=3, values=[-1, 1]))
def test_a_finite_class_has_distinct_rows(rows):
    assert 4 <= len(set(rows)) == len(rows) <= 8 and len(set(map(len, rows))) == 1
    assert {x for row in rows for x in row} <= {-1, 1}


@pytest.mark.parametrize(
    "build",
    [
        lambda: weight_vectors(0),
        lambda: margins(5, 2),
        lambda: finite_classes(5, max_points=2, values=[0, 1]),
        lambda: finite_classes(values=["x"]),
    ],
)
def test_an_impossible_request_is_refused(build):
    with pytest.raises(InputError):
        build()
