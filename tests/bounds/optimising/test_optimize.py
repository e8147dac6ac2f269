import json
import math
import random

import numpy as np
import pytest
import sympy
from scipy import optimize as scipy_optimize

from benchmarks.working_fuzz import check_optimum, optimum_of, random_bound
from symbounds import InputError, evaluate, optimize
from symbounds.formulas import read_formula

SLOW = {"timeout": 200}
LAW = {"margin_error": "c*delta**k"}
NO_VARIANCE = {**LAW, "variance_mass": "0*gamma"}


def number(formula, **values):
    return float(evaluate(formula, {name: values[name] for name in formula.variables}))


@pytest.mark.parametrize(
    ("formula", "name", "given", "at", "value"),
    [
        ("D**2/(2*h) + h*G**2*T/2", "h", "h > 0", "D/(G*sqrt(T))", "D*G*sqrt(T)"),
        ("exp(-l*t + l**2*s**2/2)", "l", "l > 0", "t/s**2", "exp(-t**2/(2*s**2))"),
        ("b*x**2/2 - a*x", "x", "0 <= x <= a/b, a > 0, b > 0", "a/b", "-a**2/(2*b)"),
        ("max(a/x, b*x)", "x", "x > 0", "sqrt(a/b)", "sqrt(a*b)"),
        ("a*x + b/x", "x", "0 < x <= 1, b >= a, a > 0", "1", "a + b"),
    ],
)
def test_closed_forms_read_as_on_paper(formula, name, given, at, value):
    best = optimize(formula, name, given=given, **SLOW)
    assert best.verified and (str(best.at[name]), str(best.value)) == (at, value)


def test_the_chernoff_exponent_is_the_relative_entropy():
    best = optimize("l*q - log(1 - p + p*exp(l))", "l", given="l >= 0, 0 < p < q < 1", maximize=True, **SLOW)
    assert number(best.value, p=0.2, q=0.7) == pytest.approx(float(evaluate("kl(0.7, 0.2)")))


def test_a_boundary_case_is_part_of_the_answer():
    best = optimize("log(N)/eta + eta*T/8", "eta", given="0 < eta <= 1, N >= 2, T >= 1", **SLOW)
    assert [str(case.conditions[0]) for case in best.cases] == ["T >= 8*log(N)", "T < 8*log(N)"]
    assert number(best.value, N=100, T=2) == pytest.approx(math.log(100) + 2 / 8)
    assert number(best.value, N=100, T=200) == pytest.approx(math.sqrt(100 * math.log(100)))


def test_power_products_in_two_variables():
    best = optimize("a*x**k + y + 1/(x*y**2)", "x, y", given="x > 0, y > 0", **SLOW)
    found = scipy_optimize.minimize(
        lambda u: 3 * np.exp(2.5 * u[0]) + np.exp(u[1]) + np.exp(-u[0] - 2 * u[1]), [0, 0]
    )
    assert best.kind == "exact" and number(best.value, a=3, k=2.5) == pytest.approx(found.fun)
    assert [number(best.at[name], a=3, k=2.5) for name in "xy"] == pytest.approx(np.exp(found.x), rel=1e-4)


def test_the_stationary_point_that_has_no_closed_form():
    best = optimize(
        "c*d**3 + A/d**2 + log(4/d)/n", "d", given="0 < d <= 1", values={"c": 1, "A": 0.01, "n": 1000}
    )
    assert best.verified and number(best.at["d"]) == pytest.approx(0.36759247448, abs=1e-9)
    assert number(best.derivative["d"], d=0.5) == pytest.approx(3 / 4 - 0.16 - 0.002)


def test_a_narrow_well_is_not_missed():
    best = optimize("(x - 1)**2/100 - exp(-10**8*(x - 7.3)**2)", "x", **SLOW)
    assert best.verified and number(best.at["x"]) == pytest.approx(7.3)


def test_a_tiny_tail_bound_is_minimised_to_its_own_digits():
    best = optimize("exp(-900*t)*(1/2 + exp(t)/2)**1000", "t", given="t > 0", timeout=60)
    assert best.verified and number(best.at["t"]) == pytest.approx(math.log(9))
    assert math.log(number(best.limit)) == pytest.approx(1000 * math.log(5) - 900 * math.log(9))


def test_a_far_minimum_is_not_taken_for_an_infimum():
    best = optimize("1/x + x/1e52", "x", given="x > 0", **SLOW)
    assert best.attained and number(best.at["x"]) == pytest.approx(1e26)


def test_a_minimum_of_zero():
    best = optimize("(x - 1/3)**2 + (sin(y) - y)**2 + y**2", "x, y", **SLOW)
    assert best.verified and number(best.value) < 1e-15


def test_a_curved_constraint():
    best = optimize("x + 2*y", "x, y", given="x**2 + y**2 <= 1", **SLOW)
    assert best.verified and number(best.limit) <= -math.sqrt(5) <= number(best.value)


def test_an_integer_parameter():
    best = optimize("k/1000 + 1/k**2", "k", given="k >= 1", integers="k", **SLOW)
    assert str(best.at["k"]) == str(min(range(1, 99), key=lambda k: k / 1000 + 1 / k**2))


def test_an_infimum_is_not_called_a_minimum():
    best = optimize("1/x", "x", given="x > 0", **SLOW)
    assert (best.attained, str(best.value), str(best.at["x"])) == (False, "0", "oo")
    assert not optimize("floor(x) - 3*x", "x", timeout=5).verified


def test_theorem_2_has_the_rate_of_its_margin_law():
    best = optimize("jaeger2005.theorem2", "delta", values=LAW, **SLOW)
    assert best.verified and str(best.rate) == "(log(n)*log(G)/n)**(k/(k + 2))"
    point = {"n": 10**20, "G": 10**6, "t": 3, "c": 2, "k": 3}
    exact = optimize("jaeger2005.theorem2", "delta", values={**point, **LAW}, **SLOW)
    assert number(best.at["delta"], **point) == pytest.approx(number(exact.at["delta"]), rel=1e-6)
    assert number(best.limit, **point) <= number(exact.value) <= number(best.limit, **point) * (1 + 1e-6)


@pytest.mark.parametrize(
    ("theorem", "over", "values", "rate"),
    [
        (3, "delta", LAW, "len(weights)*log(n)/n"),
        (4, "delta, gamma", NO_VARIANCE, "(log(n)*log(G)/n)**(k/(k + 1))"),
        (4, "delta", LAW, "(gamma*log(n)*log(G)/n)**(k/(k + 2))"),
        (5, "delta, gamma", NO_VARIANCE, "(len(alpha)*log(n)*log(G)/n)**(k/(k + 1))"),
    ],
)
def test_the_other_theorems_have_rates(theorem, over, values, rate):
    best = optimize(f"jaeger2005.theorem{theorem}", over, values=values, **SLOW)
    assert best.verified and str(best.rate) == rate


@pytest.mark.parametrize(("theorem", "more"), [(4, {}), (5, {"alpha": [0.5, 0.5], "m": 2})])
def test_the_best_gamma_in_symbols_is_the_best_in_numbers(theorem, more):
    name, law = f"jaeger2005.theorem{theorem}", {"variance_mass": "b/gamma**j"}
    point = {"n": 10**9, "G": 1000, "t": 3, "delta": 0.05, "margin_error": 0, "b": 0.0001, "j": 2, **more}
    symbolic = optimize(name, "gamma", values=law, **SLOW)
    numeric = optimize(name, "gamma", values={**point, **law}, **SLOW)
    assert number(symbolic.at["gamma"], **point) == pytest.approx(number(numeric.at["gamma"]), rel=1e-4)


@pytest.mark.parametrize(
    ("n", "margins", "variances"),
    [
        (10**7, "delta**2", "exp(-20*gamma)/10"),
        (10**9, "delta**3/2", "(1 - gamma)**8/10"),
        (10**5, "delta", "0*gamma"),
        (10**8, "min(1, 40*delta**4)", "max(0, 1/5 - gamma)"),
    ],
)
def test_theorem_4_is_never_above_a_dense_grid(n, margins, variances):
    values = {"n": n, "t": 3, "G": "160*n", "margin_error": margins, "variance_mass": variances}
    best = optimize("jaeger2005.theorem4", "delta, gamma", values=values, **SLOW)
    delta, gamma = np.meshgrid(*[np.geomspace(1e-3, 1, 1000)] * 2)
    m, v = (
        sympy.lambdify(sympy.symbols("delta gamma"), read_formula(law).expr, "numpy")(delta, gamma)
        for law in (margins, variances)
    )
    inside = (
        56 * gamma / delta**2 * np.log(n) * np.log(160 * n)
        + np.log(8 * n + 4)
        + 3
        + np.log(2 * gamma / delta)
    )
    grid = (2 * m + 4 * v + 8 / n * inside + 6 / n)[delta <= gamma].min()
    assert best.verified and grid * 0.99 <= number(best.limit) <= number(best.value) <= grid * (1 + 1e-11)
    assert float(evaluate("jaeger2005.theorem4", {**values, **best.at})) == pytest.approx(number(best.value))


@pytest.mark.parametrize("values", [{"margin_error": 0}, {"margin_error": "c"}, {}])
def test_a_bare_margin_error_holds_delta_fixed(values):
    with pytest.raises(InputError, match="delta cannot vary"):
        optimize("jaeger2005.theorem2", "delta", values={"n": 1000, "t": 3, "G": 10, **values})


@pytest.mark.parametrize("seed", range(25))
def test_random_formulas_have_no_value_below_their_limit(seed):
    rng = random.Random(seed)
    bound = random_bound(rng)
    assert check_optimum(bound, optimum_of(bound, 2), rng) is None


def test_the_command(cli):
    outcome = cli("optimize", "a/x + x", "--over", "x", "--given", "x > 0", "a=4", "--json")
    record = json.loads(outcome.out)
    assert (outcome.status, float(record["value"]), record["at"]) == (0, pytest.approx(4), {"x": "2"})
    assert read_formula(record["derivative"]).expr == read_formula("1 - 4/x**2").expr
    assert "no value" in cli("optimize", "x**2 + log(x - x)", "--over", "x").err
    assert cli("optimize", "x", "--over", "y").status == 2
    assert cli("optimize", "x", "--over", "x", "x=1").status == 2


@pytest.mark.parametrize(
    ("formula", "given"), [("a - x + xlogy(1/2, x)", "-2 < x < 3"), ("x + 0*x**a", "x >= -1")]
)
def test_no_minimum_lies_where_the_formula_has_no_value(formula, given):
    best = optimize(formula, "x", given, **SLOW)
    assert not (best.verified and best.attained)


def test_a_minimum_among_a_million_steps_is_closed_in_on():
    best = optimize("x**2 + log(ceiling(20/x**2))/10**5", "x", "0 < x <= 1", **SLOW)
    x = np.sqrt(20 / np.arange(10**6, 4 * 10**6)) * (1 + 1e-15)
    least = (x**2 + np.log(np.ceil(20 / x**2)) / 1e5).min()
    assert best.verified and number(best.limit) <= least <= number(best.value) * (1 + 1e-12)


def test_values_too_small_to_tell_apart_are_not_called_a_minimum():
    best = optimize("exp(-10**6*kl(1/20 + x, 1/20))", "x", "0 < x <= 9/10", **SLOW)
    assert not best.verified and "logarithm" in best.note


def test_a_closed_form_through_letters_is_a_minimum():
    name, values = "mendelson2001.theorem13.p_below_2.explicit", {"p": 1, "gamma": 2}
    best = optimize(name, "eps", **SLOW)
    grid = [float(evaluate(name, values, eps=eps)) for eps in (0.01, 0.1, 0.5, 0.9, 1)]
    assert best.verified and number(best.value, **values) == pytest.approx(min(grid))


def test_a_minimum_of_a_tail_at_a_mixed_probability():
    best = optimize("binomial_cdf(0, 2, x + 0.75*(1 - x)) + x/100", "x", "0 <= x <= 1", **SLOW)
    least = min((1 - x) ** 2 / 16 + x / 100 for x in np.linspace(0, 1, 101))
    assert best.verified and least * (1 - 1e-6) <= number(best.limit) <= least


def test_a_small_value_does_not_pass_for_a_zero():
    formula = "exp(-100 + sin(log(x)) + log(x)**2/10**6 - log(x)/300)"
    best = optimize(formula, "x", "x >= 1", timeout=5)
    far = math.exp(-100 - 1 + 1663.5**2 / 10**6 - 1663.5 / 300)
    assert not best.verified or number(best.value) < far * 1.01


@pytest.mark.parametrize("formula", ["abs(cos(x) - x)", "(x**2 - 2)**2*(2 + sin(x))", "(2 + sin(x))/x"])
def test_a_zero_is_closed_in_on(formula):
    best = optimize(formula, "x", "x >= 1/2", **SLOW)
    assert best.verified and number(best.limit) <= 0 <= number(best.value) < 1e-9


def test_a_minimum_says_for_which_parameters_the_formula_has_a_value_in_the_range():
    best = optimize("x + sqrt(x - b)", "x", "0 <= x <= 1, b > 0", **SLOW)
    assert best.verified and list(map(str, best.conditions)) == ["b <= 1"]


def test_a_limit_over_the_integers_is_below_every_value():
    best = optimize("(x - 2)**2 + (x + a)**3", "x", "0 <= x <= 4, a > 0", integers="x", **SLOW)
    assert number(best.limit, a=0.1) <= min((x - 2) ** 2 + (x + 0.1) ** 3 for x in range(5))


@pytest.mark.parametrize(("formula", "best"), [("(x**2 - 2)**2", 0), ("abs(x**2 - 2) + 10**-60", 1e-60)])
@pytest.mark.parametrize("sign", [1, -1])
def test_an_optimum_near_zero_is_printed_as_a_bracket(formula, best, sign):
    found = optimize(f"{sign}*({formula})", "x", given="0 <= x <= 3", maximize=sign < 0)
    _, between, low, _, high = str(found).split(",")[0].split()
    assert found.verified and between == "between"
    assert float(low) <= sign * best <= float(high)
