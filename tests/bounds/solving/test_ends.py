"""Where a solution set ends: at an edge of a domain, at a plain number, or at what is undecided."""

import math

import pytest

from symbounds import evaluate, solve
from symbounds.bounds.solving import solve_here
from symbounds.bounds.solving.numeric import Sweep
from symbounds.formulas import read_claim

SLOW = {"timeout": 200}


def test_a_probability_whose_interval_passes_1_is_not_taken_there():
    found = solve("binomial_cdf(0, 2, x + 0.5*(1 - x)) >= 0.1", "x", "0 <= x <= 1", **SLOW)
    assert found.verified and float(evaluate(found.upper)) == pytest.approx(1 - 2 * math.sqrt(0.1))


def test_a_hypothesis_whose_end_is_a_long_sum_is_kept():
    assert solve("x*exp(x) + sin(x) <= 5", "x", "x >= 2*sum(1/k**3, k, 1, 3000)", **SLOW).empty


def test_a_sum_has_no_value_once_it_reaches_a_term_without_one():
    found = solve("sum(1/(k - 3), k, 1, n) <= 0", "n", "n >= 0", integers="n", **SLOW)
    assert found.verified and (str(found.lower), str(found.upper)) == ("0", "2")


def test_points_where_a_divergence_is_infinite_are_no_solutions():
    found = solve("kl(q, p) >= 0", "p", "0 <= q <= 1", **SLOW)
    (stretch,) = found.intervals
    assert stretch.record() == {"lower": "0", "upper": "1", "lower_closed": False, "upper_closed": False}
    assert set(map(str, found.conditions)) == {"q > 0", "q < 1"}


@pytest.mark.parametrize(("op", "stated"), [(">=", "x <= 1"), (">", "x < 1"), ("<", "x > 1"), ("=", "x = 1")])
def test_an_end_that_is_a_plain_number_is_exact(op, stated):
    level = f"{sum(math.comb(10, k) for k in range(4))}/1024"
    found = solve(f"binomial_cdf(3, 10, x/2) {op} {level}", "x", "0 <= x <= 2", **SLOW)
    assert (found.kind, found.verified, str(found).splitlines()[0]) == ("exact", True, stated)


def test_an_undecided_tail_is_not_taken_for_solutions(monkeypatch):
    decided = Sweep._on
    monkeypatch.setattr(Sweep, "_on", lambda sweep, cell: decided(sweep, cell) if cell[1] < 20 else None)
    monkeypatch.setattr(Sweep, "_remote", lambda sweep, cell: None)
    monkeypatch.setattr(Sweep, "_is_out_of_reach", lambda sweep, cell: cell[0] >= 20)
    claim = read_claim("binomial_cdf(2, n, 1/2)*n**2 <= 7.5", "n >= 1", ["n"])
    holding = [n for n in range(1, 20) if sum(math.comb(n, k) for k in range(3)) * n**2 <= 7.5 * 2**n]
    found = solve_here(claim, "n", 100)
    assert (found.verified, found.kind) == (False, "sufficient") and str(found).startswith("partly decided")
    spans = [range(int(str(each.lower)), int(str(each.upper)) + 1) for each in found.intervals]
    assert [n for span in spans for n in span] == holding
    assert len(spans) == 2 and found.lower == found.intervals[-1].lower


def test_the_end_where_the_branches_of_w_meet_is_a_number():
    assert str(solve("a*(x - log(x)) <= a", "x", **SLOW)).startswith("x = 1\n")


def test_an_end_that_cannot_be_written_out_is_printed():
    found = solve("log(log(log(x))) <= 99", "x", **SLOW)
    assert "exp(exp(exp(99)))" in str(found) and found.record()["upper_value"] is None
