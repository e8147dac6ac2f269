import json
import math
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import strategies as st

from symbounds import InputError, Verdict
from symbounds.testing import Counterexample, assert_holds, finite_classes, margins, weight_vectors

LINES = (Path(__file__).parents[1] / "data" / "inequalities.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


def witness(claim, *arguments, **options):
    with pytest.raises(Counterexample) as raised:
        assert_holds(claim, *arguments, **{"prove": False} | options)
    return raised.value.witness


def by_mpmath(text, point):
    relation = sympy.sympify(text, {name: sympy.Symbol(name) for name in point}, rational=True)
    gap = sympy.lambdify(list(point), relation.gts - relation.lts, "mpmath")
    with mpmath.workdps(300):
        value = gap(*(mpmath.mpf(x.numerator) / x.denominator for x in point.values()))
        return value > 0 or (abs(value) < mpmath.mpf(10) ** -280 and "=" in text)


@pytest.mark.parametrize("case", [case for case in CASES if case["truth"]], ids=lambda case: case["id"])
def test_a_true_inequality_raises_no_alarm(case):
    found = assert_holds(case["claim"], case["given"], case["integers"], prove=False, examples=60)
    assert found == Verdict.SUPPORTED


def test_false_inequalities_are_found_and_mpmath_confirms_each_witness():
    found = 0
    for case in (case for case in CASES if not case["truth"]):
        try:
            assert_holds(case["claim"], case["given"], case["integers"], prove=False)
        except Counterexample as error:
            found += 1
            assert not by_mpmath(case["claim"], error.witness)
            assert all(by_mpmath(each, error.witness) for each in case["given"])
            assert all(error.witness[name].denominator == 1 for name in case["integers"])
    assert found >= 27


@pytest.mark.parametrize(
    ("claim", "given", "integers", "expected"),
    [
        ("2^n >= n^2", "n >= 1", "n", {"n": 3}),
        ("x > 1/3", "x >= 1/3", (), {"x": Fraction(1, 3)}),
        ("(x - 37.25)^2 > 0", (), (), {"x": Fraction(149, 4)}),
        ("x >= 2", "x^2 >= 4", (), {"x": -2}),
        ("x/x <= 1", (), (), {"x": 0}),
        (r"\ln(1 + x) < x", "x > -1", (), {"x": 0}),
        ("p*q*r < 1/27", "p >= 0, q >= 0, r >= 0, p + q + r = 1", (), dict.fromkeys("pqr", Fraction(1, 3))),
        ("pi < 3.14", (), (), {}),
    ],
)
def test_the_witness_is_simple(claim, given, integers, expected):
    assert witness(claim, given, integers) == expected


def test_an_equation_with_irrational_solutions_is_met_exactly():
    found = witness("a + b <= 1.414", "a^2 + b^2 = 1")
    a, b = (sympy.sympify(found[name]) for name in "ab")
    assert sympy.simplify(a**2 + b**2) == 1 and a + b > 1.414


def test_a_thin_domain_with_no_closed_edge_is_reached():
    x = witness("x <= 0.8527", "2 <= x*exp(x) <= 2.001")["x"]
    assert 2 <= x * math.exp(x) <= 2.001


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("log(a*b) = log(a) + log(b)", "a > 0, b > 0", ()),
        ("sum(1/k, k, 1, n) <= 1 + log(n)", "n >= 1", "n"),
        ("binomial_cdf(k, n, p) <= exp(-n*kl(k/n, p))", "0 <= k <= n*p, n >= 1, 0 < p < 1", "n, k"),
    ],
)
def test_ties_and_long_sums_do_no_harm(claim, given, integers):
    assert assert_holds(claim, given, integers, prove=False, examples=40) == Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("function", "given", "integers"),
    [
        (lambda x: np.log(1 + x) <= x, "x > -1", ()),
        (lambda x: np.sqrt(x + 1) - np.sqrt(x) >= 1 / (2 * np.sqrt(x + 1)), "x >= 10^16", ()),
        (lambda p: -p * np.log(p) - (1 - p) * np.log1p(-p) <= np.log(2), "0 < p < 1", ()),
        (lambda n: (1 + 1 / n) ** n <= math.e, "n >= 1", "n"),
        (lambda x: (x**3) ** (1 / 3) >= x, "x > 0", ()),
        (lambda n: sum(range(n + 1)) == n * (n + 1) // 2, "n >= 0", "n"),
        (lambda p, q: p.kl(q) >= 2 * abs(p - q) ** 2, "0 < p < 1, 0 < q < 1", ()),
        (lambda x, c=2: max(x, 0) <= math.ceil(abs(x)) * np.float64(c), (), ()),
    ],
)
def test_a_function_raises_no_alarm_where_floats_would(function, given, integers):
    assert assert_holds(function, given, integers, examples=60) == Verdict.SUPPORTED


def test_a_false_function_is_caught_even_by_a_hair():
    found = witness(lambda x: np.log(x) <= 0.367879441171 * x, "x > 0")
    assert abs(found["x"] - math.e) < 1e-5
    assert witness(lambda lambda_: 1 / lambda_ > 0, "lambda >= 0") == {"lambda": 0}


def test_strategies_give_lists_to_claims_and_functions():
    lists = {"w": weight_vectors()}
    distinct = "sum(1 - (1 - w[k])^N, k, 1, len(w))"
    assert_holds(f"{distinct} <= min(N, len(w))", "1 <= N <= 1000", "N", strategies=lists, examples=40)
    found = witness(f"{distinct} <= 1", "1 <= N <= 1000", "N", strategies=lists)
    assert found["w"] == (Fraction(1, 2),) * 2 and found["N"] > 1
    assert_holds(lambda w: (w**2).sum() >= 1 / Fraction(len(w)), strategies=lists, examples=40)
    assert (
        len(witness(lambda m: np.exp(-m).mean() <= np.exp(-m.mean()), strategies={"m": margins()})["m"]) == 2
    )
    table = witness(lambda F: F.max(axis=0).sum() <= F.sum(axis=1).max(), strategies={"F": finite_classes()})
    assert np.size(table["F"]) <= 6


def test_hypotheses_bind_what_a_strategy_draws():
    assert_holds("k^2 >= 9", "k >= 3", strategies={"k": st.integers(0, 9)})
    assert witness("k^2 >= 10", "k >= 3", strategies={"k": st.integers(0, 9)}) == {"k": 3}


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x <= 1", {"given": "x > 1, x < 0"}, "found no point"),
        ("k > 0", {"given": "k > 20", "strategies": {"k": st.integers(0, 9)}}, "nothing was tested"),
        ("x <= 1", {"strategies": {"y": st.integers()}}, "unknown variable"),
        ("x <= 1", {"strategies": {"x": [1, 2]}}, "not a hypothesis strategy"),
        (r"\mathbb{P}(A) \le 2", {"given": r"\mathbb{P}(A) \le 1"}, "no definition"),
        ("x <= x + 1", {"examples": 0}, "examples"),
        (lambda x: math.log(x) <= x, {"given": "x > 0"}, "np.log"),
        (lambda x: x + 1, {}, "True or False"),
        (lambda: True, {}, "no argument"),
        (lambda n: len(range(n)) >= 0, {}, "integers="),
    ],
)
def test_a_test_that_could_not_fail_is_refused(claim, options, message):
    with pytest.raises(InputError, match=message):
        assert_holds(claim, prove=False, **options)


def test_the_prover_has_the_last_word():
    assert assert_holds("log(1 + x) <= x", "x > -1", timeout=60, examples=10) == Verdict.PROVED
    assert assert_holds("sum(2^-k, k, 1, oo) <= 1", timeout=60) == Verdict.PROVED
    assert witness("(x - 1234567/7654321)^2 > 0", prove=True, timeout=60, examples=10) == {
        "x": Fraction(1234567, 7654321)
    }
    with pytest.raises(InputError, match="hold nowhere"):
        assert_holds("x <= 1", "x > 1, x < 0", timeout=60)


@pytest.mark.parametrize("strategy", [st.floats(), st.decimals(places=3)])
def test_nan_and_infinities_are_not_points(strategy):
    assert assert_holds("x*x >= 0", strategies={"x": strategy}, examples=50) == "supported"


@pytest.mark.parametrize(
    ("strategy", "says"), [(st.nothing(), "nothing was tested"), (st.integers(3, 1), "cannot")]
)
def test_a_strategy_that_gives_nothing(strategy, says):
    with pytest.raises(InputError, match=says):
        assert_holds("x >= 0", strategies={"x": strategy})
