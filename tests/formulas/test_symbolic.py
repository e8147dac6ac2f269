"""To sympy and back, and the places where sympy by itself goes wrong."""

import pickle

import pytest
import sympy

from symbounds.enclosures import enclose
from symbounds.enclosures.decimals import decide_at
from symbounds.errors import InputError
from symbounds.formulas import read_claim, read_formula, read_relations

x, n, k = sympy.symbols("x n k")


@pytest.mark.parametrize(
    "expr",
    [
        sympy.sqrt(sympy.log(1 / x) / (2 * n)),
        -x / 3 + sympy.exp(-n * x**2 / 4),
        sympy.Min(x, 1) * sympy.Max(n, x) + sympy.Abs(x - 1),
        sympy.ceiling(x) + sympy.binomial(n, k) / sympy.factorial(k),
        sympy.Sum(sympy.IndexedBase("w")[k] ** 2, (k, 1, n)),
        sympy.LambertW(-x, -1) + sympy.LambertW(x),
        sympy.Function("G")(2 * n) ** sympy.Rational(-3, 2),
        sympy.pi * sympy.E,
    ],
    ids=str,
)
def test_an_expression_survives_the_tree(expr):
    assert read_formula(expr).expr == expr


@pytest.mark.parametrize(
    "text",
    [
        "kl(1/4, 1/2) + entropy(1/3)",
        "log(7, 2) + tanh(1/2) - asin(1/3) + acosh(2)",
        "sum(1/k, k, 1, 5)*product(1 + 1/k, k, 1, 4)",
        "erf(1/2) + lambertw_lower(-1/10) + factorial(5/2)",
    ],
)
def test_sympy_and_arb_agree_on_the_meaning(text):
    formula = read_formula(text)
    assert float(formula.expr.doit()) == pytest.approx(float(enclose(formula)), rel=1e-13)


@pytest.mark.parametrize("text", ["klinv(x, n)", "inf(x + 1/x, x, 0, 1)", r'"\mathbb{P}(x \le n)"'])
def test_what_sympy_lacks_passes_through_it(text):
    assert read_formula(read_formula(text).expr) == read_formula(text)


def test_assumptions_become_hypotheses():
    m, p = sympy.Symbol("m", integer=True, positive=True), sympy.Symbol("p", nonnegative=True)
    assert str(read_claim(sympy.Le(p, m))) == "p <= m  for m > 0, p >= 0, integer m"


@pytest.mark.parametrize(
    ("expr", "message"),
    [
        (sympy.Le(sympy.Symbol("eps"), sympy.Symbol("epsilon")), "one name"),
        (sympy.Le(sympy.Symbol("p", prime=True), x), "beyond its sign"),
        (sympy.Le(sympy.Integral(x, x), 1), "not part of the formula language"),
        (sympy.Le(1, 2), "already replaced"),
    ],
)
def test_what_would_change_its_meaning_is_refused(expr, message):
    with pytest.raises(InputError, match=message):
        read_claim(expr)


@pytest.mark.parametrize("text", ["x/x", "sqrt(x)**2", "exp(log(x))", "0*log(x)"])
def test_domains_are_kept_also_through_pickling(text):
    formula = pickle.loads(pickle.dumps(read_formula(text)))
    assert str(formula) == text
    with pytest.raises(InputError, match="has no value"):
        enclose(formula, {"x": read_formula(0 if text == "x/x" else -1)})


def test_a_relation_is_not_decided_while_it_is_built():
    (relation,) = read_relations("20 + log(1 + 10**-10) > 20")
    assert relation.expr.is_Relational
    assert decide_at(relation, {}) is True


def test_names_that_sympify_takes_for_its_own():
    assert read_formula("gamma*lambda + beta*N/S + I").expr.free_symbols == set(
        sympy.symbols("gamma lambda beta N S I")
    )


@pytest.mark.parametrize("text", ["9**9**9", "factorial(10**12)", "binomial(10**12, 10**6)"])
def test_huge_numbers_stay_unevaluated(text):
    assert not read_formula(text).expr.is_Integer


@pytest.mark.parametrize(
    ("declared", "op"),
    [({"negative": False}, ">="), ({"extended_positive": True}, ">"), ({"zero": False}, "!=")],
)
def test_assumptions_are_those_of_a_real_symbol(declared, op):
    claim = read_claim(sympy.Gt(sympy.Symbol("x", **declared) ** 3, -1, evaluate=False))
    assert list(map(str, claim.given)) == [f"x {op} 0"]


def test_a_rational_symbol_is_not_taken_for_any_real():
    with pytest.raises(InputError, match="go beyond"):
        read_claim(sympy.Ne(sympy.Symbol("x", rational=True) ** 2, 2, evaluate=False))


def test_sums_are_read_only_where_sympy_means_the_same():
    k, n = sympy.symbols("k n", integer=True)
    assert list(map(str, read_claim(sympy.Ge(sympy.Sum(1, (k, 1, n)), 0, evaluate=False)).given)) == [
        "n >= 0"
    ]
    assert read_formula("sum(k, k, 5, 1)").expr.doit() == 0
    with pytest.raises(InputError, match="reversed"):
        read_formula(sympy.Sum(k, (k, 5, 1)))
