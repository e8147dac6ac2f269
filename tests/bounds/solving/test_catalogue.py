"""Catalogue entries solved for n, against their values on each side of the threshold."""

from decimal import Decimal

import pytest

from benchmarks.catalogue import numbers, without
from symbounds import evaluate, solve
from symbounds.enclosures import decide_at
from symbounds.formulas import read_formula

SLOW = {"timeout": 200}


def is_threshold(name, values, n, level):
    below, at = (evaluate(name, values | {"n": each}, digits=30) for each in (n - 1, n))
    return at.lower <= Decimal(level) < below.upper


@pytest.mark.parametrize(
    "name",
    [
        "biggs2022.margin",
        "clopper1934.holdout",
        "hoeffding1963.tail",
        "jaeger2005.theorem3.repaired",
        "jaeger2005.theorem3.repaired_dyadic",
        "jaeger2005.theorem5.repaired",
        "sharper.s2_any_weights",
    ],
)
def test_a_least_sample_size_is_verified(name):
    values = numbers(name)
    level = evaluate(name, values, digits=3).upper
    found = solve(name, "n", values=without(values, "n"), at_most=level, **SLOW)
    assert found.verified and found.upper is None
    assert is_threshold(name, values, int(str(found.lower)), level)


def test_a_tie_on_a_plateau_is_decided_and_the_rest_is_not_claimed():
    name, values = "leboeuf2021.hypergeometric", {"k": 1, "V": 1, "t": 3, "ghost": 10**4}
    found = solve(name, "n", values=values, given="n <= 10**5", at_most="0.0025", **SLOW)
    assert found.verified and is_threshold(name, values, int(str(found.lower)), "0.0025")
    assert not solve(name, "n", values=values, at_most="0.0025", **SLOW).verified


@pytest.mark.parametrize(
    ("name", "laws", "point"),
    [
        ("maurer2004.pac_bayes_kl", {}, {"error": "1/9", "KL": 7, "t": 3}),
        ("sharper.s1", {"q": "1/9 + 0*N*j", "K": "7 + 0*N"}, {"N": 9, "j": 6, "r": 2, "w": "1/2", "t": 3}),
    ],
)
def test_a_closed_form_through_letters_agrees_with_the_values(name, laws, point):
    found = solve(name, "n", values=laws, at_most="level", **SLOW)
    at = {key: read_formula(value) for key, value in (point | {"level": "0.15"}).items()}
    assert found.verified and all(decide_at(each, at) for each in found.conditions)
    assert is_threshold(name, laws | point, int(evaluate(found.lower.substitute(at)).value), "0.15")


def test_the_case_that_is_solved_is_one_with_solutions():
    found = solve("a + b + c + log(n)/n <= level", "n", given="n >= 3", **SLOW)
    assert found.intervals and found.upper is None


def test_the_ends_of_a_divergence_are_left_out():
    found = solve("kl(q, p) >= c", "p", given="0 < q < 1", **SLOW)
    first, last = found.intervals
    assert (str(first.lower), first.lower_closed, str(last.upper), last.upper_closed) == (
        "0",
        False,
        "1",
        False,
    )


@pytest.mark.parametrize("claim", ["x + 0*x**a <= b", "x + 0*xlogy(a - 1, x) <= b"])
def test_no_closed_form_takes_in_points_without_a_value(claim):
    assert not solve(claim, "x", given="x >= -1, a >= 1", **SLOW).verified
