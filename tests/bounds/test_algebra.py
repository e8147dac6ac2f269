import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbounds import InputError, evaluate, lookup
from symbounds.bounds.algebra import collect, isolate
from symbounds.bounds.partwise import with_sums_named
from symbounds.formulas import apply, number, read_formula, variable

POINT = {"x": "7/5", "y": "11/3"}
POSITIVE = st.recursive(
    st.sampled_from([variable("x"), variable("y"), number(2), number(3)]),
    lambda inner: (
        st.builds(apply, st.sampled_from(["add", "mul", "div"]), inner, inner)
        | st.builds(lambda a, k: a**k, inner, st.sampled_from([number(-1), number(2), variable("x")]))
        | st.builds(lambda a, b: apply("log", (1 + a) * (1 + b)), inner, inner)
        | st.builds(apply, st.just("sqrt"), inner)
    ),
    max_leaves=8,
)


def value(formula):
    return float(evaluate(formula.substitute({name: read_formula(each) for name, each in POINT.items()})))


@given(POSITIVE)
def test_collecting_keeps_the_value(formula):
    assert value(collect(formula)) == pytest.approx(value(formula), rel=1e-12)


def test_collecting_keeps_the_order():
    assert str(collect(read_formula("t + log(4*(2*n + 1)*G**N)"))) == "t + N*log(G) + log(8*n + 4)"


@pytest.mark.parametrize(
    "text", ["3*exp(-x*z**2/4)*y", "z**2/(2*x + z/3)", "x*log(z) + 1", "sqrt(z + 1)", "2**z"]
)
def test_isolating_inverts(text):
    formula = read_formula(text)
    root = isolate(formula, "z", variable("y"))
    assert value(formula.substitute({"z": root})) == pytest.approx(11 / 3)


def test_what_cannot_be_isolated_is_refused():
    with pytest.raises(InputError, match="cannot isolate z"):
        isolate(read_formula("z + log(z)"), "z", variable("y"))


def test_a_sum_that_varies_with_an_outer_index_is_not_named_apart():
    bound = with_sums_named(lookup("sharper.divergence"))
    assert {name for _, body in bound.parts for name in body.variables} <= set(bound.names)
    assert "h" not in bound.names
