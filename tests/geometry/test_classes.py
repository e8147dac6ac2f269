"""Exact values, exact ties, and honest answers when time runs out."""

from fractions import Fraction

import numpy as np
import pytest

from symbounds import InputError, geometry
from symbounds.geometry import FiniteClass, families, pajor
from tests.geometry import brute


@pytest.mark.parametrize(
    "matrix",
    [
        [["1/10", "0.3"], [True, "-2"]],
        [[0.1, 0.3], [1, -2]],
        np.array([[0.1, 0.3], [1, -2]]),
        np.array([[0.1, 0.3], [1, -2]], dtype=np.float32),
        np.asfortranarray([["0.1", "3/10"], ["1", "-2"]]),
    ],
)
def test_a_float_is_its_shortest_decimal(matrix):
    assert FiniteClass(matrix).fractions().tolist() == [[Fraction(1, 10), Fraction(3, 10)], [1, -2]]


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64, np.longdouble])
def test_a_float_of_any_width_is_the_decimal_that_prints_it_whatever_its_neighbours(kind):
    rng = np.random.default_rng(0)
    scattered = rng.standard_normal(300) * 10.0 ** rng.integers(-20, 4, 300)
    rows = [scattered, 2.0 ** np.arange(-24, 15), ["0.1", "0.6", "0.3333"], ["1", "1.000000000000000001"]]
    for row in (np.array(each).astype(kind) for each in rows):
        assert FiniteClass(row).fractions().tolist() == [[Fraction(str(x)) for x in row]]


def test_a_long_single_elsewhere_does_not_break_a_tie():
    pair = np.array([[0.1, 1 / 3], [0.4, 1 / 3]], dtype=np.float32)
    assert geometry.packing(pair, 0.3, "inf").value == 1


def test_a_point_where_every_value_is_tiny():
    matrix = [[1, 0, 1e-40], [0, 1, 2e-40], [1, 1, 0], [0, 0, 0]]
    assert geometry.rav(matrix, "1/2").value == geometry.rav([row[:2] for row in matrix], "1/2").value
    assert geometry.pajor_subset_of_any_rows(matrix, "1/4").value == 2


@pytest.mark.parametrize(("eps", "fat", "balls"), [("1e-30", 1, 3), ("1e30", 0, 1)])
def test_the_scales_at_the_limits_are_taken(eps, fat, balls):
    matrix = [[0, 0], [1, 2], [2, 0]]
    assert geometry.measure(matrix, eps)["fat"].value == fat
    assert geometry.covering(matrix, eps, centres="free").value == balls
    assert geometry.pajor_subset_of_any_rows(matrix, eps).value == fat


def test_an_exact_average_may_have_thousands_of_digits():
    found = geometry.rademacher(np.ones((1, 15_001)))
    assert len(found.formula) > 9000 and found.upper == pytest.approx((2 / np.pi) ** 0.5, rel=1e-4)


def test_the_callers_array_is_left_alone():
    for matrix in (np.arange(4).reshape(2, 2), np.array([[1 / 3]]), np.array([[Fraction(1, 3**40)]])):
        FiniteClass(matrix)
        assert matrix.flags.writeable


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([], "not empty"),
        ([[1, 2], [3]], "one length"),
        (np.zeros((2, 2, 2)), "matrix"),
        ([[0.5, float("nan")]], "row 1, column 2"),
        ([[1, 2], [3, "x"]], "row 2, column 2"),
        ([[1, None]], "row 1, column 2"),
        (np.array([[1j]]), "real numbers"),
        (np.ma.array([[1.0, 5.0]], mask=[[False, True]]), "masked"),
        ([[1e200]], "rescale"),
        ([[10**400]], "rescale"),
    ],
)
def test_a_bad_matrix_is_named(matrix, message):
    with pytest.raises(InputError, match=message):
        FiniteClass(matrix)


@pytest.mark.parametrize(
    ("pair", "eps", "p"),
    [
        ([[0.1, 0.7, 0.2], [0.4, 0.4, 0.5]], "0.3", 2),
        ([[0.1, 0.7, 0.2], [0.4, 0.4, 0.5]], "0.3", 1.37),
        ([[0.1, 0.7, 0.2], [0.4, 0.4, 0.5]], "0.3", 100),
        ([[0] * 9, [4, 1, *[0] * 7]], "1", 1.5),
        ([[0] * 8, [1, *[0] * 7]], "1/4", 1.5),
    ],
)
def test_a_tie_is_told_from_a_near_miss(pair, eps, p):
    tiny = Fraction(1, 10**25)
    sizes = [
        geometry.packing(pair, Fraction(eps) + shift, p, strict=strict).value
        for shift in (-tiny, 0, tiny)
        for strict in (True, False)
    ]
    assert sizes == [2, 2, 1, 2, 1, 1]


@pytest.mark.parametrize("p", [1, 1.5, 2, 2.7, 3, np.inf])
def test_distances_over_many_blocks_agree_with_floats(p):
    matrix = np.random.default_rng(0).random((270, 70))
    lengths = np.linalg.norm(matrix[:, None] - matrix, p, axis=2) / 70 ** (1 / p)
    eps = Fraction(f"{np.median(lengths):.9f}")
    order = geometry.distances.compare_distances(
        FiniteClass(matrix), eps, geometry.scalars.read_exponent(p), geometry.kernels.Deadline(600)
    )
    assert np.array_equal(order, 2 * (lengths > float(eps)))


def test_with_no_time_each_answer_is_a_bracket_with_a_true_witness():
    matrix = np.random.default_rng(0).integers(9, size=(150, 5)) / 8
    rows, eps = brute.exactly(matrix.tolist()), Fraction(1, 2)
    for quantity, scale in (
        (geometry.fat_shattering, eps / 8),
        (geometry.packing, eps),
        (geometry.covering, eps),
    ):
        hurried = quantity(matrix, scale, timeout=0)
        assert hurried.lower <= quantity(matrix, scale).value <= hurried.upper
        with pytest.raises(InputError, match="only known to lie in"):
            _ = hurried.value
    assert brute.is_packing(
        [rows[i] for i in geometry.packing(matrix, eps, timeout=0).witness["rows"]], eps, 2
    )
    assert brute.is_cover(
        [rows[i] for i in geometry.covering(matrix, eps, timeout=0).witness["rows"]], rows, eps, 2
    )


@pytest.mark.parametrize("method", pajor.METHODS)
def test_pajor_subsets_when_the_pairs_are_not_all_listed(monkeypatch, method):
    matrix = np.unique(np.random.default_rng(3).integers(2, size=(30, 14)), axis=0)
    smallest = geometry.pajor_subset(matrix, "0.01").value
    monkeypatch.setattr(pajor, "_CELLS", 1)
    found = geometry.pajor_subset(matrix, "0.01", method=method)
    assert len(np.unique(matrix[:, found.witness["points"]], axis=0)) == len(matrix)
    assert found.lower <= smallest <= found.upper and (found.exact or method != "smallest")


def test_counting_alone_settles_the_singletons():
    assert geometry.pajor_subset(families.singletons(300), "0.01", rows=range(300), timeout=0).value == 299


def test_rows_that_are_no_packing_are_refused():
    with pytest.raises(InputError, match="no packing"):
        geometry.pajor_subset([[0, 0], [0.1, 0], [1, 1]], 1, rows=[0, 1, 2])


def test_loss_classes_are_exact():
    functions = FiniteClass([["1/3", "0.1"], [1, 0]])
    assert functions.loss([0, "1/2"], 3).fractions().tolist() == [
        [Fraction(1, 27), Fraction(8, 125)],
        [1, Fraction(1, 8)],
    ]
    assert functions.loss(1, 40).fractions()[0, 1] == Fraction(9, 10) ** 40
    assert functions.loss(0, 1.5).values[0, 0] == pytest.approx(3**-1.5)
    assert geometry.rademacher_sum(functions.symmetric(), absolute=False) == geometry.rademacher_sum(
        functions
    )
    with pytest.raises(InputError, match="each of 2 points"):
        functions.loss([1, 2, 3])


def test_large_random_classes_are_settled_with_true_witnesses():
    rng = np.random.default_rng(0)
    for matrix, eps in (
        (rng.integers(2, size=(256, 24)), Fraction(1, 2)),
        (rng.random((100, 20)), Fraction(1, 10)),
    ):
        found = geometry.fat_shattering(matrix, eps, timeout=600)
        assert found.value >= 5 and brute.is_shattered(brute.exactly(matrix.tolist()), found.witness, eps)
    with pytest.raises(InputError, match="two values"):
        geometry.vc_dimension(families.monotone(2, 2))
