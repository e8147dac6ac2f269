"""No hypothesis is lost on the way to an optimum, and no rate says more than was shown."""

import pytest

from symbounds import InputError, evaluate, optimize

SLOW = {"timeout": 200}


@pytest.mark.parametrize(("a", "least"), [(4, 4), (0.25, 1.25)])
def test_eliminating_a_variable_keeps_its_bounds(a, least):
    best = optimize("a*x + 1/y", "x, y", "x = y, x <= 1, y > 0, a > 0", **SLOW)
    case = best.cases[a < 1]
    assert str(case.conditions[0]) == ("a < 1" if a < 1 else "a >= 1")
    assert float(evaluate(case.value, a=a)) == pytest.approx(least)


def test_a_minimum_on_the_simplex_is_not_placed_outside_it():
    # On the line x + y = 1 the least value is at x = (a + 1 - b)/2, which may be negative.
    best = optimize("(x - a)**2 + (y - b)**2", "y, x", "x >= 0, y >= 0, x + y = 1, a <= 0, b >= 0", **SLOW)
    assert not best.verified or "x >= 0" in map(str, best.conditions)


def test_a_limit_is_not_placed_at_a_division_by_zero():
    best = optimize("a*x + b/y", "x, y", "x > 0, y > 0, x*y <= c, a > 0, b > 0, c > 0", **SLOW)
    assert "c/0" not in str(best)


def test_a_hypothesis_that_reads_a_list_is_not_passed_over():
    given = "x > 0, x <= sum(w[k], k, 1, len(w))"
    assert optimize("x + 1/x", "x", given, **SLOW).kind == "unknown"
    best = optimize("x + 1/x", "x", given, values={"w": [0.25, 0.25]}, **SLOW)
    assert best.verified and float(evaluate(best.value)) == pytest.approx(2.5)


def test_an_opaque_term_of_a_hypothesis_is_not_taken_for_a_constant():
    with pytest.raises(InputError, match="x cannot vary"):
        optimize("1/x", "x", 'x > 0, x <= "G"(x)')


def test_there_is_no_rate_in_a_parameter_that_cannot_grow():
    formula = "max(n, d)*x + x**3 + 1/(x*n**3)"
    assert optimize(formula, "x", "x > 0, 1 <= n <= d", **SLOW).rate is None
    assert str(optimize(formula, "x", "x > 0, 1 <= d <= n", **SLOW).rate) == "1/n"


def test_a_case_at_an_open_end_is_not_said_to_be_attained():
    best = optimize("(x - a)**2", "x", "0 < x <= 1, a > -5", **SLOW)
    assert "if a <= 0: a**2 approached towards x = 0" in str(best)
    assert [case["attained"] for case in best.record()["cases"]] == [True, False, True]


@pytest.mark.parametrize("formula", ["log(1 + x) + 1/(n*x)", "(x - 1)**2 + sqrt(1 + 1/n) - 1"])
def test_a_constant_that_cancels_is_no_rate(formula):
    best = optimize(formula, "x", "x > 0, n >= 3", **SLOW)
    near, far = (float(evaluate(best.value / best.rate, n=n)) for n in (10**6, 10**12))
    assert near == pytest.approx(far, rel=0.01)


@pytest.mark.parametrize("given", ["n <= x <= d", "1 <= x <= d/n"])
def test_there_is_no_rate_if_the_range_closes_as_the_parameter_grows(given):
    best = optimize("x + sqrt(1/n + 1/n**2)", "x", f"{given}, n >= 1", **SLOW)
    assert best.verified and best.rate is None


@pytest.mark.parametrize(
    "formula", ["sqrt(1 + x) + 1/(n*x) + x**3", "max(a, x + x**3 + 1/(n*x))", "sqrt(a + x + x**7 + 1/(n*x))"]
)
def test_a_constant_that_is_no_summand_is_not_left_out_of_a_rate(formula):
    best = optimize(formula, "x", "x > 0, n >= 1", **SLOW)
    assert (best.kind, best.rate) == ("balanced", None)


@pytest.mark.parametrize(
    ("formula", "constant"),
    [
        ("2*(1 + x + x**7 + 1/(n*x))", 2),
        ("sqrt(2 + pi) + x + x**7 + 1/(n*x)", "sqrt(2 + pi)"),
        ("sqrt(1 + n*x) + n/x + x**(1/3)", 0),
    ],
)
def test_a_rate_is_the_order_of_the_excess_over_the_constant(formula, constant):
    rate = optimize(formula, "x", "x > 0, n >= 1", **SLOW).rate
    near, far = (
        float(
            optimize(f"({formula} - {constant})/({rate})", "x", "x > 0", values={"n": n}, **SLOW).value.expr
        )
        for n in (10**8, 10**12)
    )
    assert near == pytest.approx(far, rel=0.05)


@pytest.mark.parametrize(
    ("formula", "given", "at"),
    [
        ("3/x + 1/y", "x >= 1, y >= 1", ["oo", "oo"]),
        ("1 + exp(x) + (y - 2)**2", "y >= 1", ["-oo", "2"]),
        ("1 + x + y", "x > 0, y > 0", ["0", "0"]),
    ],
)
def test_an_infimum_in_several_variables_is_not_called_a_minimum(formula, given, at):
    best = optimize(formula, "x, y", given, **SLOW)
    assert best.verified and not best.attained and list(map(str, best.at.values())) == at
    assert str(best).startswith("infimum") and "approached towards" in str(best)


@pytest.mark.parametrize(
    ("formula", "over", "given"),
    [
        ("2 + floor(x) - x + (x - 3)**2/100", "x", "0 <= x <= 5"),
        ("1 + x*log(x)**2*(2 + sin(x)) + (y - 1)**2", "x, y", "0 < x < 1/2"),
        ("1 + 1/(x*y)", "x, y", "x >= y, y >= 1"),
    ],
)
def test_a_point_that_only_comes_near_the_infimum_does_not_attain_it(formula, over, given):
    best = optimize(formula, over, given, **SLOW)
    assert best.verified and not best.attained and str(best).startswith("infimum")
    assert not best.matched or float(evaluate(formula, best.at)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("x + 2*y", "x**2 + y**2 <= 1"),
        ("x + y + 1/(x*y) + sin(x)/9", "0 < x < 2*y"),
        ("x + y**2", "x >= 1/3"),
    ],
)
def test_a_minimum_on_a_compact_part_is_attained(formula, given):
    best = optimize(formula, "x, y", given, **SLOW)
    assert best.verified and best.attained and str(best).startswith("minimum")


@pytest.mark.parametrize(
    ("formula", "constraint"),
    [
        ("(x - y)**2 + a*x*y", "y <= 1/x"),
        ("(x - a)**2 + (y - b)**2", "sqrt(x - y) + y >= b"),
        ("(x - a)**2 + (y - a)**2", "y/(x - y) <= 5"),
        ("x + b/y", "sqrt(a - x) >= 0, 0 < y <= x"),
    ],
)
def test_a_hypothesis_is_not_met_where_it_has_no_value(formula, constraint):
    best = optimize(formula, "x, y", f"{constraint}, a > 0, b > 0", **SLOW)
    assert not best.verified or constraint.split(",")[0] in map(str, best.conditions)


def test_a_margin_law_with_a_floor_of_errors_gets_no_rate_of_the_law_without_it():
    # The minimum nears 1/10 as (log(n)/n)**(1/3) does, and the leading terms give sqrt(log(n)/n).
    best = optimize("jaeger2005.theorem2", "delta", values={"margin_error": "1/10 + delta**2"}, **SLOW)
    assert (best.kind, best.rate) == ("balanced", None)
