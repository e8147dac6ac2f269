import pytest

from symbounds import Bound, InputError, evaluate, latex, optimize, prove

SVM_RATE = r"\mathbb{P}(yf(x) \le 0) \preceq \frac{\min(T, 8\delta^{-2}\ln n)}{n} \ln \frac{n}{\delta},"


def test_the_svm_rate_is_read_with_a_named_constant():
    bound = Bound.define(SVM_RATE)
    assert (bound.op, [str(each) for each in bound.given]) == ("<=", ["C > 0"])
    values = {"T": 7, "delta": 0.5, "n": 100}
    expected = evaluate("3*min(T, 8*log(n)/delta**2)/n*log(n/delta)", values)
    assert evaluate(bound, values, C=3).value == expected.value


@pytest.mark.parametrize(
    ("statement", "explicit"),
    [
        (r"r \lesssim a + b", r"r \le C(a + b)"),
        (r"r \gtrsim C/n", r"r \ge K \cdot C/n"),
        (r"r \lesssim a \vee b", r"r \le C \cdot (a \vee b)"),
        (r"r ≲ U + 1 \text{ where } U = C K/n", r"r \le C_0 \cdot (C K/n + 1)"),
        (r"r \lesssim \frac1n \text{ for } n \ge 2", r"r \le C \cdot \frac1n \text{ for } n \ge 2"),
    ],
)
def test_the_constant_is_new_and_multiplies_the_whole_side(statement, explicit):
    assert latex(statement) == latex(explicit)


def test_such_a_bound_is_optimised():
    assert str(optimize(r"r \lesssim x + 1/x", "x", given="x > 0").value) == "2*C"


@pytest.mark.parametrize("statement", [r"r \lesssim_d 1/n", r"r \le a \lesssim b", r"r \asymp 1/n"])
def test_other_asymptotic_statements_are_refused(statement):
    with pytest.raises(InputError, match="hides a constant"):
        Bound.define(statement)


def test_a_claim_is_not_read_so():
    with pytest.raises(InputError, match="hides a constant"):
        prove(r"2n \lesssim n", given="n > 0")
