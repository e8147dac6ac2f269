"""Closed forms where a parameter is at the end of its range, or a hypothesis is not solved."""

import math

from symbounds import evaluate, solve

SLOW = {"timeout": 200}


def test_no_elementary_form_is_given_across_a_pole():
    # W(3) is above 1, and its lower bound 0.7 ln 4 is below.
    found = solve("(1 + 1/x)*exp(1 + 1/x) <= a", "x", "x > 0, a >= 3", **SLOW)
    x = float(evaluate(found.lower, a=3))
    assert found.elementary is None and math.isclose((1 + 1 / x) * math.exp(1 + 1 / x), 3)


def test_a_lambert_end_is_not_claimed_where_it_divides_by_zero():
    found = solve("n >= a*log(n) + b", "n", "n > 0, a >= 0, b >= 2", **SLOW)
    assert list(map(str, found.conditions)) == ["a > 0"]


def test_the_conditions_keep_what_gives_the_claim_a_value():
    found = solve("log(x)/log(a) <= b", "x", "x >= 2, a >= 0, b >= 2", **SLOW)
    assert set(map(str, found.conditions)) == {"a > 0", "a < 1"}


def test_an_end_that_breaks_an_unsolved_hypothesis_excludes_nothing():
    gap = "x + log(x) + exp(x) - a"
    found = solve(f"({gap})*(b - x) > 0", "x", f"x >= 1, {gap} > 0, a >= 4, b > 1", **SLOW)
    assert found.verified and str(found).splitlines()[0] == "x < b"


def test_a_root_on_an_open_irrational_edge_is_no_solution():
    # The left side rises, and is 5 sqrt(2) at sqrt(2).
    assert solve("x**5 + x = 5*sqrt(2)", "x", "x > sqrt(2)", **SLOW).empty
