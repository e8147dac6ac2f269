import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from symbounds import geometry
from symbounds.geometry import families, sections
from tests.geometry import brute


def reach(matrix, functionals, direction):
    """How far the section goes in a direction, by a linear program over the weights of the hull."""
    both = np.vstack([matrix, -matrix])
    found = linprog(
        -both @ direction, np.ones((1, len(both))), [1], functionals @ both.T, np.zeros(len(functionals))
    )
    return found.x @ both


@pytest.mark.parametrize("seed", range(4))
def test_the_diameter_of_a_section_is_its_farthest_vertex(seed):
    rng = np.random.default_rng(seed)
    matrix, functionals = rng.integers(-2, 3, (7, 4)), rng.integers(-1, 2, (2, 4))
    farthest = max(np.linalg.norm(reach(matrix, functionals, each)) for each in rng.standard_normal((60, 4)))
    found = geometry.section_diameter(matrix, functionals)
    assert found.exact and found.upper == pytest.approx(2 * farthest / math.sqrt(4))


@settings(max_examples=40)
@given(brute.matrices(6, 4), st.integers(0, 4))
def test_the_bracket_holds_the_diameter_of_its_witness(matrix, k):
    found = geometry.gelfand_number(matrix, k)
    functionals = found.witness["functionals"] or [[0] * len(matrix[0])]
    assert len(found.witness["functionals"]) <= k
    assert found.lower <= found.upper == pytest.approx(geometry.section_diameter(matrix, functionals).upper)
    functions = geometry.FiniteClass(matrix)
    assert sections._residual_bound(functions, np.array(functionals, dtype=float)) >= found.upper * (
        1 - 1e-12
    )


def test_an_ellipsoid_has_its_axes_as_gelfand_numbers():
    sphere = np.random.default_rng(0).standard_normal((3000, 3))
    matrix = sphere / np.linalg.norm(sphere, axis=1, keepdims=True) * [3, 2, 1]
    for k, axis in enumerate([3, 2, 1]):
        found, truth = geometry.gelfand_number(matrix, k), 2 * axis / math.sqrt(3)
        assert truth / 2 <= found.lower <= truth and found.upper == pytest.approx(truth, rel=0.02)


def test_sufficient_statistics_at_a_tie_and_for_a_flat_class():
    # The hull of one function has squared diameter 4, and the inequality is strict.
    assert [geometry.sufficient_statistics([[1, 1]], eps).value for eps in (4, "4.001")] == [1, 0]
    rng = np.random.default_rng(0)
    flat = rng.integers(-3, 4, (300, 4)) @ rng.integers(-3, 4, (4, 90))
    assert geometry.sufficient_statistics(flat, "0.001").value == 4
    # One functional with weights 1 and -1 leaves the diagonal of the cross-polytope, and none is better.
    assert geometry.gelfand_number(families.singletons(2), 1).lower == pytest.approx(1)


def test_a_section_too_thin_to_square_in_floats_is_enclosed():
    found = geometry.section_diameter([[1, 0], [0, 1e-200]], [[1, 0]])
    assert found.lower == pytest.approx(2**0.5 * 1e-200, rel=1e-12, abs=0)
    assert Fraction(found.lower) ** 2 <= Fraction(2, 10**400) <= Fraction(found.upper) ** 2


def test_statistics_of_values_with_thousands_of_digits():
    matrix = [[Fraction(1, 10**500 + 3 * i + j) + i * j for j in range(3)] for i in range(4)] + [[1, 0, 0]]
    assert geometry.sufficient_statistics(matrix, "1/100").value == 2
