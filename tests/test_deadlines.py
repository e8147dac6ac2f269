import pytest

from symbounds import InputError, evaluate, latex, plot, simulate
from symbounds.deadlines import time_limit

NESTED = "sum(sum(1/(i + j), (i, 1, 10^6)), (j, 1, 10^6))"


@pytest.mark.parametrize(
    "formula",
    [
        NESTED,
        "sum(sum(i, (i, 1, 10^6)), (j, 1, 10^6))",
        "binomial_cdf(5*10^17, 10^18, 1/2)",
        "binomial_inverse(10^14, 10^15, 0.05)",
    ],
)
def test_an_endless_evaluation_ends(formula):
    with pytest.raises(InputError, match=r"not computed in 0\.05 s"):
        evaluate(formula, timeout=0.05)
    assert str(evaluate("sum(k, (k, 1, 100))")) == "5050"


def test_the_command_takes_a_timeout(cli):
    found = cli("eval", "jaeger2005.theorem1", f"n={NESTED}", "t=1", "G=2", "--timeout", "0.05")
    assert found.status == 2 and "not computed in 0.05 s" in found.err


@pytest.mark.parametrize(
    "call",
    [
        lambda: latex("jaeger2005.theorem1", {"t": NESTED}),
        lambda: simulate("theorem1", t=NESTED),
        lambda: simulate("lemma6", n=10, bound=NESTED),
        lambda: plot("x", "x", (1, NESTED)),
    ],
)
def test_a_value_given_elsewhere_has_the_default_limit(call, monkeypatch):
    monkeypatch.setattr(time_limit.__wrapped__, "__defaults__", (0.1,))
    with pytest.raises(InputError, match="not computed"):
        call()
