import json
import math
import pickle
from decimal import Decimal
from pathlib import Path

import mpmath
import pytest
import sympy

from symbounds import InputError, verify
from symbounds.prover.proving import prove_here
from symbounds.rates import Trend, compare, compare_here, crossover, existence, leading_term, read_regime
from tests.rates.generated import known_comparison

DATA = Path(__file__).parents[1] / "data"
PROBLEMS = [
    json.loads(line)
    for name in ("asymptotics.jsonl", "asymptotics-literature.jsonl")
    for line in (DATA / name).read_text().splitlines()
]
TIME = {"timeout": 120, "crossover": False}


def value(formula, point):
    """By sympy and mpmath alone."""
    names = sorted(point)
    return sympy.lambdify(sympy.symbols(names), formula.expr, "mpmath")(*(point[name] for name in names))


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["id"])
def test_rates_from_the_literature(problem):
    found = compare(problem["f"], problem["g"], problem["limit"], problem["fixed"], problem["given"], **TIME)
    assert (found.verdict, found.verified) == (problem["truth"], True)
    assert len(found.paths) >= 1 + (found.verdict in ("O", "Omega", "incomparable"))


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 6, 7, 8, 9, 11, 12, 13, 14])
def test_generated_comparisons(seed):
    problem = known_comparison(seed)
    assert compare(problem["f"], problem["g"], problem["limit"], **TIME).verdict == problem["truth"]


@pytest.mark.parametrize(
    ("f", "g", "limits", "given", "verdict"),
    [
        ("log(binomial(n, k))", "k*log(e*n/k)", "n, k -> oo", "k <= n/2", "theta"),
        ("1 - (1 - p)**n", "min(1, n*p)", "n -> oo, p -> 0", (), "theta"),
        ("sqrt(n + d) - sqrt(n)", "d/sqrt(n)", "n, d -> oo", "d <= n", "theta"),
        ("(sqrt(p) - sqrt(q))**2", "(p - q)**2/(p + q)", "p, q -> 0", (), "theta"),
        ("kl(1/2 + a, 1/2 + b)", "(a - b)**2", "a, b -> 0", (), "theta"),
        ("(1 + u)*log(1 + u) - u", "u**2/(1 + u/3)", (), (), "Omega"),
        ("n*(2 + sin(n))", "n", "n -> oo", (), "theta"),
        ("n**(1 + sin(n))", "n", "n -> oo", (), "incomparable"),
        ("n - floor(n)", "1", "n -> oo", (), "O"),
        ("erfc(sqrt(n)*eps)", "exp(-n*eps**2)", "n -> oo, eps -> 0", (), "O"),
        ("lambertw(n)", "log(n)", "n -> oo", (), "theta"),
        ("1/(1 + (n - d**3)**2)", "1/n", "n, d -> oo", (), "incomparable"),
        ("exp(1/x)", "1", "x -> 0", (), "omega"),
        ("exp(1/x)", "1", "x -> 0-", (), "o"),
        ("exp(1/x)", "1", "x -> 0", "-1 < x < 1", "incomparable"),
        ("exp(x)", "1/x", "x -> -oo", (), "o"),
        ("sqrt(d/n)", "1/sqrt(n)", "n -> oo", "d >= 1", "Omega"),
        ("log(n/d)", "1", "n, d -> oo", "n >= 2*d", "Omega"),
        ("log(n/d)", "1", "n, d -> oo", "n >= d", "incomparable"),
        ("d*log(d)", "n", "n, d -> oo", "d = sqrt(n)", "o"),
        ("sum(sqrt(d/k), k, 1, T)", "sqrt(d*T)", "d, T -> oo", (), "theta"),
        ("sum(1/k, k, 1, n)", "log(n)", "n -> oo", (), "theta"),
        ("sum(1/k**2, k, 1, n)", "1", "n -> oo", (), "theta"),
        ("0", "1/n", "n -> oo", (), "o"),
    ],
)
def test_kinds_of_formula_and_regime(f, g, limits, given, verdict):
    assert compare(f, g, limits, given=given, **TIME).verdict == verdict


def test_integers_change_the_answer():
    problem = ("d*log(n/d)", "1", "n, d -> oo")
    assert compare(*problem, given="n > d", **TIME).verdict == "incomparable"
    assert compare(*problem, given="n > d", integers="n, d", **TIME).verdict == "Omega"


def cases(found):
    return {str(case): case.comparison.verdict for case in found.cases}


@pytest.mark.parametrize(
    ("f", "g", "limits", "given", "expected"),
    [
        ("eps**(-p)", "eps**(-2)", "eps -> 0", (), {"p < 2": "o", "p = 2": "theta", "p > 2": "omega"}),
        ("n**p*log(n)", "n", "n -> oo", (), {"p < 1": "o", "p >= 1": "omega"}),
        ("(d/n)**p", "d/n", "n, d -> oo", "d <= n", {"p < 1": "Omega", "p = 1": "theta", "p > 1": "O"}),
        (
            "sum(k**(-p), k, 1, n)",
            "log(n)",
            "n -> oo",
            (),
            {"p < 1": "omega", "p = 1": "theta", "p > 1": "o"},
        ),
        (
            "sum(k*2**(k*(p/2 - 1)), k, 1, N)",
            "N*2**(N*(p/2 - 1))",
            "N -> oo",
            (),
            {"p <= 2": "omega", "p > 2": "theta"},
        ),
        ("eps**(-max(2, p))", "eps**(-2) + eps**(-p)", "eps -> 0", (), {}),
    ],
)
def test_exponents_split_into_cases(f, g, limits, given, expected):
    assert cases(compare(f, g, limits, "p", given, **TIME)) == expected


def test_a_limit_that_depends_on_an_exponent_is_not_taken_for_one_value():
    """sympy's limit of this quotient is 1/2 for every a > 0."""
    ratio = "(n + n**a)/(2*n + n**a)"
    assert cases(compare(f"{ratio} - 1/2", "1", "n -> oo", "a", **TIME)) == {"a < 1": "o", "a >= 1": "theta"}
    limits = [
        str(leading_term(ratio, "n -> oo", "a", each, timeout=60)) for each in ("0 < a < 1", "a = 1", "a > 1")
    ]
    assert limits == ["1/2", "2/3", "1"]


def test_a_second_variable_is_not_dropped_from_a_logarithm():
    """sympy's O(log(n + V)) is O(log(n))."""
    assert compare("log(n + V)", "log(n)", "n, V -> oo", **TIME).big_o is False
    assert compare("log(n + V)", "log(n)", "n -> oo", "V", **TIME).verdict == "theta"
    assert compare("log(n + V)", "log(n)", "n -> oo, V -> 0", **TIME).verdict == "theta"


@pytest.mark.parametrize(
    "name", ["sauer-forms", "privacy-cost", "kl-small-means-above", "explore-then-commit"]
)
def test_paths_meet_the_hypotheses_and_have_their_ratio(name):
    (problem,) = (each for each in PROBLEMS if each["id"] == name)
    found = compare(problem["f"], problem["g"], problem["limit"], given=problem["given"], **TIME)
    with mpmath.workdps(400):
        for path in found.paths:
            at = {path.parameter: mpmath.mpf(10) ** 60}
            point = {name: value(each, at) for name, each in path.values.items()}
            assert all(value(each, point) for each in found.regime.given)
            ratio = value(found.f, point) / value(found.g, point)
            assert abs(ratio / value(path.ratio, at) - 1) < 0.05
            assert path.trend == (
                Trend.VANISHES if ratio < 0.02 else Trend.GROWS if ratio > 50 else Trend.STAYS
            )


@pytest.mark.parametrize(
    ("formula", "limits", "point"),
    [
        ("binomial(2*n, n)/4**n", "n -> oo", {"n": "1e30"}),
        ("(log(1/eps) + 3)**3/(eps + eps**2)", "eps -> 0", {"eps": "1e-3000"}),
        ("log(eps)**3*sqrt(eps*log(1/eps)) + eps", "eps -> 0", {"eps": "1e-3000"}),
        ("1/log(1/x)", "x -> 1-", {"x": "0.999999"}),
        ("exp(sqrt(log(n)))*(n + 1)**(1/3) - 5", "n -> oo", {"n": "1e30"}),
        ("x**3 + x", "x -> -oo", {"x": "-1e9"}),
        ("(d*log(8*n + 4) + 7)/n + 1/n", "n, d -> oo", {"n": "1e3000", "d": "1e5"}),
        ("(sqrt(1/n + d/n) + sqrt(d/n))**2 + min(1/n, d)", "n, d -> oo", {"n": "1e9", "d": "1e20"}),
    ],
)
def test_a_leading_term_is_shorter_and_equivalent(formula, limits, point):
    whole, found = compare(formula, "1", limits, **TIME).f, leading_term(formula, limits, timeout=60)
    assert found != whole and "+" not in str(found)
    with mpmath.workdps(100):
        at = {name: mpmath.mpf(each) for name, each in point.items()}
        assert abs(value(found, at) / value(whole, at) - 1) < 0.01


def test_nothing_is_dropped_that_matters():
    assert str(leading_term("exp(n + d/n + 1)", "n, d -> oo", timeout=60)) == "exp(n + d/n + 1)"
    assert str(leading_term("d/n + sqrt(d/n)", "n, d -> oo", timeout=60)) == "d/n + sqrt(d/n)"


def test_the_crossover_of_an_integer_is_exact():
    found = compare("100*log(n)/n", "1/sqrt(n)", "n -> oo", integers="n", timeout=120).crossover
    n = int(found.value)
    assert (found.smaller, found.holds, found.lower) == ("f", ">=", n)
    assert 100 * mpmath.log(n) <= mpmath.sqrt(n) and 100 * mpmath.log(n - 1) > mpmath.sqrt(n - 1)


def test_the_crossover_is_the_one_nearest_the_limit():
    # The sides cross at 1/100 and at 1/2.
    towards_zero = crossover("x**2 + 1/200", "51*x/100", "x -> 0", timeout=120)
    assert (towards_zero.smaller, towards_zero.holds) == ("g", "<=")
    assert (
        Decimal("0.00999") < towards_zero.lower <= Decimal("0.01") <= towards_zero.upper < Decimal("0.01001")
    )
    outwards = crossover("x**2 + 1/200", "51*x/100", "x -> oo", timeout=120)
    assert Decimal("0.499") < outwards.lower <= Decimal("0.5") <= outwards.upper < Decimal("0.501")


def test_a_crossover_from_intervals_has_a_certificate():
    proof = crossover("100*log(n)/n", "1/sqrt(n)", "n -> oo", integers="n", timeout=120).proof
    assert verify(proof.certificate).verdict == "proved"
    assert "n >= 2122265" in map(str, proof.claim.given)


def test_compare_asks_the_prover_where_intervals_find_no_crossover():
    n = int(compare("factorial(n)", "100**n", "n -> oo", integers="n", timeout=120).crossover.value)
    assert math.factorial(n) >= 100**n and math.factorial(n - 1) < 100 ** (n - 1)


def test_sides_that_never_cross():
    assert str(crossover("log(n)", "n", "n -> oo", timeout=120)) == "f <= g throughout"


def test_a_crossover_covers_the_whole_range_of_the_hypotheses():
    found = crossover("1", "x + 3", "x -> oo", given="x >= -10", timeout=120)
    assert found.lower <= -2 <= found.upper < Decimal("-1.999")
    assert crossover("1", "n**2", "n -> oo", given="n >= 0", integers="n", timeout=120).value == 1


def test_two_sides_that_are_zero_show_no_growth():
    for problem in (("n*sin(pi*n)", "sin(pi*n)"), ("0", "0*n")):
        found = compare(*problem, "n -> oo", integers="n", **TIME)
        assert (found.verdict, found.verified) == ("theta", True)
    assert cases(compare("n*d*c", "c", "n, d -> oo", "c", "c >= 0", **TIME)) == {
        "c = 0": "theta",
        "c > 0": "omega",
    }
    hidden = compare("n*(sin(n)**2 + cos(n)**2 - 1)", "sin(n)**2 + cos(n)**2 - 1", "n -> oo", timeout=2)
    assert (hidden.verdict, hidden.big_o, hidden.big_omega) in (
        ("unknown", None, True),
        ("unknown", None, None),
    )


@pytest.mark.parametrize(
    "series", ["sum(1/(k - 3), k, 1, n)", "sum(1/(k - 1000), k, 1, n)", "n*product(log(k - 1), k, 1, n)"]
)
def test_a_sum_that_passes_a_pole_is_refused(series):
    with pytest.raises(InputError, match="no point meets"):
        compare(series, "log(n)", "n -> oo", **TIME)


def test_a_pole_is_found_wherever_the_sum_stands():
    series = "sum(1/(k - 3), k, 1, n)"
    for question in (
        lambda: compare("1/n", "1", "n -> oo", given=f"{series} >= 1", **TIME),
        lambda: compare("sum(1/(k - a), k, 1, n)", "log(n)", "n -> oo", "a", "a = 3", **TIME),
        lambda: leading_term(series, "n -> oo", timeout=120),
        lambda: crossover(series, "n", "n -> oo", timeout=120),
    ):
        with pytest.raises(InputError, match="no point meets"):
            question()


def test_a_negative_number_is_a_factor_like_any_other():
    """These are compared by their logarithms, factor by factor."""
    assert compare("-2*exp(-floor(n)**2)", "exp(-n)", "n -> oo", **TIME).verdict == "o"
    assert cases(compare("sum((k - 2)*n**k, k, 1, d)", "n**d", "n -> oo", "d", "2 <= d <= 3", **TIME)) == {
        "d = 2": "o",
        "d > 2": "theta",
    }


def test_the_search_for_values_of_the_fixed_variables_keeps_to_the_time(monkeypatch):
    allowed = []

    def recorded(claim, seconds):
        allowed.append(seconds)
        return prove_here(claim, seconds)

    monkeypatch.setattr(existence, "prove_here", recorded)
    sides, regime = read_regime(["p*n", "n"], "n -> oo", "p", "1234 < p < 1235")
    compare_here(*sides, regime, 1)
    assert 0 < max(allowed) < 1


@pytest.mark.parametrize(
    ("series", "fixed", "verified"),
    [
        ("sum(1/(k - 3), k, 4, n)", (), True),
        ("sum(1/(2*k - 5), k, 1, n)", (), True),
        ("sum(1/(k + a), k, 1, n/2)", "a", True),
        ("sum(1/(k - a), k, 1, n)", "a", False),
    ],
)
def test_a_sum_is_verified_only_if_its_summands_have_values(series, fixed, verified):
    found = compare(series, "log(n)", "n -> oo", fixed, **TIME)
    assert (found.verdict, found.verified) == ("theta", verified)


def test_an_opaque_term_is_never_used_against_a_claim():
    found = compare(r"R(h) + \frac{1}{n}", r"\frac{1}{n}", r"n \to \infty", given=r"R(h) \ge 0", **TIME)
    assert (found.verdict, found.big_o, found.big_omega) == ("unknown", None, True)
    bounded = compare(
        r"R(h) + \frac1n", r"\frac1n", r"n \to \infty", given=r"0 \le R(h) \le \frac{1}{n}", **TIME
    )
    assert bounded.verdict == "theta"


def test_the_assumptions_of_sympy_symbols_count():
    n, p = sympy.Symbol("n", positive=True), sympy.Symbol("p", negative=True)
    assert compare(n**p, 1, {n: sympy.oo}, p, **TIME).verdict == "o"


@pytest.mark.parametrize(
    "limits",
    ["n->oo,eps->0", "n → ∞; ε → 0+", r"$n \to \infty, \varepsilon \downarrow 0$", ["n -> inf", "eps -> 0^+"],
     {"n": float("inf"), "eps": 0}, "n -> +oo and eps -> 0.0"],
)  # fmt: skip
def test_limits_as_people_write_them(limits):
    assert str(compare("eps", "n", limits, **TIME).regime) == "as n -> oo, eps -> 0+"


@pytest.mark.parametrize(
    ("limits", "options", "message"),
    [
        ("n", {}, "expected a limit"),
        ("n ->", {}, "expected limits"),
        ("n -> oo, d", {}, "expected limits"),
        (5, {}, "expected a limit"),
        ("m -> oo", {}, "unknown variable 'm'"),
        ("n -> oo", {"fixed": "n"}, "two roles"),
        ("n -> oo, n -> 0", {}, "two roles"),
        ("n -> d", {}, "not fixed"),
        ("n -> oo", {"given": "n <= 5"}, "no point meets"),
        ("n, d -> oo", {"given": "n*d <= 1"}, "no point meets"),
        ("n -> oo", {"fixed": "d", "given": ["d > 2", "d < 1"]}, "no point meets"),
        ("n -> -oo", {}, "no point meets"),
    ],
)
def test_bad_regimes_are_refused(limits, options, message):
    with pytest.raises(InputError, match=message):
        compare("log(n)", "d", limits, **options, **TIME)


def test_a_result_is_plain_data_without_a_truth_value():
    found = compare("n**p", "n", "n -> oo", "p", **TIME)
    assert pickle.loads(pickle.dumps(found)) == found
    assert r"\text{if } p < 1" in found.latex
    with pytest.raises(TypeError):
        bool(found)


def test_running_out_of_time_is_unknown():
    assert (
        compare("log(binomial(n, k))", "k", "n, k -> oo", given="k <= n/2", timeout=1e-6).verdict == "unknown"
    )
