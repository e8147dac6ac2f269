import pytest

from symbounds import InputError, evaluate, latex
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


def test_the_limit_covers_the_hypotheses_on_a_value():
    with time_limit(0.05), pytest.raises(InputError, match="not computed"):
        latex("jaeger2005.theorem1", {"t": NESTED})
