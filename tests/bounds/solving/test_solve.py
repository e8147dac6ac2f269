import json
import math
import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb
from scipy import optimize, stats

from benchmarks.working_fuzz import check_solution, random_claim
from symbounds import Bound, InputError, evaluate, prove, solve
from symbounds.bounds.solving import lambert, rules, solve_here
from symbounds.bounds.solving.tails import START, Tail
from symbounds.enclosures import decide_at
from symbounds.enclosures.balls import precision
from symbounds.formulas import Relation, read_claim, read_formula

SLOW = {"timeout": 200}


def number(formula, **values):
    return float(evaluate(formula, {name: values[name] for name in formula.variables}))


def test_the_relative_deviation_has_the_end_of_the_paper():
    found = solve("(a-b)^2/a <= 4*U", "a", given="a > 0, b > 0, U > 0", **SLOW)
    assert found.verified and not found.conditions
    assert found.upper.expr == read_formula("(sqrt(U) + sqrt(U + b))**2").expr
    assert found.lower.expr == read_formula("(sqrt(U + b) - sqrt(U))**2").expr


def test_both_lambert_branches_are_kept():
    roots = [number(each.lower) for each in solve("x = 10*log(2*x)", "x", **SLOW).intervals]
    assert roots == pytest.approx([-10 * float(mpmath.lambertw(-0.05, k).real) for k in (0, -1)])
    found = solve("x >= 10*log(2*x)", "x", **SLOW)
    assert (number(found.lower), found.upper) == (pytest.approx(44.99755288523), None)


def test_the_stationary_point_that_has_no_closed_form():
    found = solve("3*d**2 - 2*A/d**3 - 1/(n*d) = 0", "d", given="0 < d <= 1", values={"A": 0.01, "n": 1000})
    assert found.verified and len(found.intervals) == 1
    assert number(found.lower) == pytest.approx(0.3676, abs=1e-4)
    assert 0 < number(found.upper) - number(found.lower) < 1e-14


def test_zero_is_in_the_range_of_x_times_its_exponential():
    assert not solve("x*exp(-x) > 0", "x", given="x >= 0", **SLOW).intervals[0].lower_closed


CLOSED_FORMS = [
    ("2*exp(-2*n*eps**2) <= delta", "n", "eps > 0, 0 < delta < 1", "lower", "log(2/delta)/(2*eps**2)"),
    (
        "sqrt(log(2/delta)/(2*n)) <= eps",
        "delta",
        "0 < delta < 1, n > 0, eps > 0",
        "lower",
        "2*exp(-2*n*eps**2)",
    ),
    (
        "H*(1 - eps)**n <= delta",
        "eps",
        "H >= 1, 0 < eps < 1, 0 < delta < 1, n > 0",
        "lower",
        "1 - (delta/H)**(1/n)",
    ),
    ("kl(q, p) <= c", "p", "0 < q < 1, 0 < p < 1, c > 0", "upper", "klinv(q, c)"),
    ("klinv(q, K/n) <= r", "n", "0 < q < r < 1, n > 0, K > 0", "lower", "K/kl(q, r)"),
    ("n*log(n) >= c", "n", "n >= 1, c > 0", "lower", "c/lambertw(c)"),
    ("max(a/n, sqrt(b/n)) <= eps", "n", "n > 0, a > 0, b > 0, eps > 0", "lower", "max(a/eps, b/eps**2)"),
]


@pytest.mark.parametrize(("claim", "name", "given", "end", "expected"), CLOSED_FORMS)
def test_closed_forms_read_as_on_paper(claim, name, given, end, expected):
    found = solve(claim, name, given=given, **SLOW)
    assert found.verified and str(getattr(found, end)) == expected


@pytest.mark.parametrize(("d", "eps", "delta"), [(1, 0.9, 0.5), (10, 0.1, 0.05), (500, 0.01, 1e-9)])
def test_the_vc_sample_size_has_a_lambert_end_and_a_larger_elementary_one(d, eps, delta):
    given = "n >= d, d >= 1, 0 < eps < 1, 0 < delta < 1"
    found = solve("sqrt(8*(d*log(2*e*n/d) + log(4/delta))/n) <= eps", "n", given=given, **SLOW)
    root = optimize.brentq(
        lambda n: 8 * (d * math.log(2 * math.e * n / d) + math.log(4 / delta)) / n - eps**2, d, 1e12
    )
    assert number(found.lower, d=d, eps=eps, delta=delta) == pytest.approx(root)
    assert root <= number(found.elementary.right, d=d, eps=eps, delta=delta) <= 1.6 * root


@pytest.mark.parametrize(
    "text",
    [
        "log(x)**2/x - 1/9",
        "x/(x + 1)",
        "log(log(8*x + 4))/sqrt(x)",
        "(x - 9*log(x))**3/x**3",
        "log(1/x)*(1 - x)/x**2",
        "ceiling(log(x))*floor(sqrt(x))/x",
        "2**ceiling(log(x + 1, 2))/(2*x)",
        "max(x, 2*x - 9)/min(3*x, 2*x + 5)",
        "klinv(min(1, 1/9 + 1/x), log(x)/x)",
        "exp(-x/log(x)**2) + log(x)**(-2) + abs(1 - x)/(2*x)",
    ],
)
def test_the_range_at_infinity_is_finite_and_holds_every_value(text):
    with precision(128):
        low, high = (float(end) for end in Tail("x", arb(START)).range(read_formula(text)))
    assert -1 < low <= high < 2
    assert all(
        low - 1e-14 <= float(evaluate(text, x=f"{START}*3**{k}")) <= high + 1e-14 for k in (0, 1, 9, 999)
    )


@pytest.mark.parametrize("key", lambert.BOUNDS, ids=str)
def test_the_elementary_bounds_on_w_are_theorems(key):
    """With z = w exp(w), each is a claim without W."""
    branch = "w <= -1" if key[0] == "lambertw_lower" else "w > 0" if 1 in key[1] else "-1 <= w < 0"
    low, high = (
        read_formula(end).substitute({"z": read_formula("w*exp(w)")}) for end in lambert.BOUNDS[key][1:]
    )
    assert prove(f"{low} <= w <= {high}", given=branch, **SLOW).verdict == "proved"


def test_the_least_sample_size_is_least():
    found = solve("binomial_cdf(3, n, 0.05) <= 0.01", "n", given="n >= 1", integers="n", **SLOW)
    n = int(str(found.lower))
    assert found.verified and stats.binom.cdf(3, n, 0.05) <= 0.01 < stats.binom.cdf(3, n - 1, 0.05)


@pytest.mark.parametrize(
    ("name", "more"), [("jaeger2005.theorem2", {}), ("jaeger2005.theorem3", {"weights": "equal"})]
)
def test_a_catalogue_entry_is_solved_for_n(name, more):
    values = {"t": 3, "G": "160*n", "margin_error": 0, "delta": 0.2, **more}
    found = solve(f"{name} <= 0.1", "n", values=values, **SLOW)
    n = int(str(found.lower))
    assert found.verified and found.upper is None
    assert float(evaluate(name, values, n=n)) <= 0.1 < float(evaluate(name, values, n=n - 1))


def test_a_count_given_as_a_number_holds_n_fixed():
    with pytest.raises(InputError, match="n cannot vary"):
        solve("jaeger2005.theorem1 <= 0.05", "n", values={"G": 100, "t": 0.1})


def test_a_threshold_on_an_integer_is_not_missed_by_rounding():
    assert str(solve("2**(-n) <= 1/8", "n", integers="n", **SLOW).lower) == "3"
    assert str(solve("2**(-n) < 1/8", "n", integers="n", **SLOW).lower) == "4"


def test_a_narrow_gap_far_out_is_found():
    found = solve("1/n + 2*exp(-(n - 10**9)**2) <= 0.4", "n", given="n >= 1", integers="n", **SLOW)
    assert [str(each.lower) for each in found.intervals] == ["3", "1000000002"]


def test_a_plain_end_inside_an_unbounded_range_is_stated():
    assert str(solve("x**2 <= 1", "x", given="x > 0", **SLOW)).startswith("x <= 1\n")
    end = solve("x**2 <= 1 + 1e-30", "x", given="x > 0", **SLOW).upper
    assert decide_at(Relation(end, ">", read_formula(1)), {})


def test_pieces_whose_order_varies_are_all_below_the_upper_end():
    found = solve("(x - a)*(x*log(x) - c) <= 0", "x", given="x > 0, a > 1, 0 < c < 1/100", **SLOW)
    assert found.elementary is None and number(found.upper, a=5, c=0.005) == 5


def test_what_is_assumed_is_said():
    found = solve("2*exp(-2*n*eps**2) <= delta", "eps", given="eps > 0", **SLOW)
    assert set(map(str, found.conditions)) == {"n > 0", "delta > 0", "delta <= 2"}


def test_without_a_closed_form_a_sufficient_one_is_given():
    claim, given = "sqrt(d*log(n)/n) + sqrt(t/n) <= eps", "d >= 1, t > 0, n >= 3, 0 < eps < 1/2"
    found = solve(claim, "n", given=given, **SLOW)
    assert found.kind == "sufficient"
    for d, t, eps in [(1, 100, 0.4), (50, 0.1, 0.01)]:
        n = number(found.lower, d=d, t=t, eps=eps)
        assert eps / 3 < math.sqrt(d * math.log(n) / n) + math.sqrt(t / n) <= eps


def test_an_opaque_risk_is_solved_for():
    found = solve(r"L(h) \le \hat{L}(h) + \sqrt{c L(h)}", "L(h)", given="c > 0", **SLOW)
    values = {r"\hat{L}(h)": 2, "c": 1}
    assert float(evaluate(found.upper, values)) == pytest.approx(4)


def test_sympy_symbols_and_bounds_are_taken():
    n, t = sympy.symbols("n t", positive=True)
    assert str(solve(sympy.sqrt(t / n) <= 1, n).lower) == "t"
    assert str(solve(Bound.define("risk <= 3/n", given="n > 0"), "n", at_most="1/10").lower) == "30"


@pytest.mark.parametrize("seed", range(40))
def test_random_claims_agree_with_their_values_at_points(seed):
    rng = random.Random(seed)
    claim = random_claim(rng)
    assert check_solution(claim, solve_here(claim, "x", 5), rng) is None


def test_a_faulty_rule_is_caught(monkeypatch):
    monkeypatch.setattr(rules, "HALF", Fraction(1, 3))
    claim = read_claim("x**2 - a*x <= b", "a > 0, b > 0")
    assert not solve_here(claim, "x", 100).verified


def test_an_undecided_stretch_is_marked():
    found = solve_here(read_claim("sin(x**2) + log(x)/10**6 >= 0", "x >= 1"), "x", 1)
    assert not found.verified and "undecided" in found.note


def test_the_command(cli):
    outcome = cli(
        "solve",
        "a/n <= eps",
        "--for",
        "n",
        "a=3",
        "eps=0.007",
        "--integer",
        "n",
        "--given",
        "n > 0",
        "--json",
    )
    record = json.loads(outcome.out)
    assert (outcome.status, record["lower"], record["upper"]) == (0, "429", None)
    assert decide_at(Relation(read_formula(record["lower_value"]), "=", read_formula(429)), {})
    assert cli("solve", "x**2 < 0", "--for", "x").status == 1
    assert cli("solve", "x**5 + a*x + sin(x) <= b", "--for", "x", "--timeout", 5).status == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x <= 1", "--for", "y"], "unknown variable"),
        (["x <= 1", "--for", "x", "x=2"], "cannot be given a value"),
        (["x <= a", "--for", "x", "b=2"], "unknown parameter"),
        (["x <= 1", "--for", "x", "--given", "x > 2, x < 1"], "contradict"),
        (["x <= a", "--for", "x", "--given", "a > 0", "a=-1"], "contradict"),
        (["jaeger2005.theorem2", "--for", "n"], "should reach"),
        ([r"G(n) \le n", "--for", "n"], "depends on it"),
    ],
)
def test_bad_input(cli, arguments, message):
    outcome = cli("solve", *arguments)
    assert outcome.status == 2 and message in outcome.err
