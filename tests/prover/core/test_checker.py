"""Certificates for false statements, each beside a like one that is true."""

import pytest

from symbounds import simplify
from symbounds.prover.core.checker import FORMAT, VERSION, check
from symbounds.prover.core.terms import Invalid


def certificate(claim, given=(), point=None, **fields):
    return {
        "format": FORMAT,
        "version": VERSION,
        "functions": ["f"],
        "claim": [claim],
        "given": list(given),
        "integers": [],
        "verdict": "proved",
        "lemmas": [],
        "point": point or {},
        "point_proof": {},
        "proof": {},
    } | fields


def test_a_point_may_give_values_to_calls():
    given = ["f(1/x) > f(2)", "f(f(2)) = 7", "sum(f(x)*k, k, 1, 2) = 9"]
    point = {"x": "1", "f(1/x)": "3", "f(2)": "0", "f(f(2))": "7", "f(x)": "3"}
    assert check(certificate("1 > 0", given, point))[1] == "proved"


@pytest.mark.parametrize(
    ("given", "point"),
    [
        (["x = 0", "f(1/x) > 0"], {"x": "0", "f(1/x)": "1"}),
        (["f(1) > f(2 - 1)"], {"f(1)": "f(1) + 1"}),
        (["f(1) > f(2 - 1)"], {"f(1)": "1", "f(2 - 1)": "0"}),
        (["sum(f(k), k, 2, 2) = 5", "sum(f(k + 1), k, 1, 1) = 7"], {"f(k)": "5", "f(k + 1)": "7"}),
        (["x > 0", "x < 0"], {"x": "1/0"}),
    ],
)
def test_hypotheses_that_hold_nowhere_have_no_point(given, point):
    with pytest.raises(Invalid):
        check(certificate("1 > 0", given, point))


@pytest.mark.parametrize(
    ("claim", "function"),
    [
        ("log(x) = log(x)", "log"),
        ("sum(log(k), k, 1, x) = sum(ln(k), k, 1, x)", "log"),
        ("0*ln(x) = 0", "ln"),
        ("log2(x)**2 >= 0", "log2"),
    ],
)
def test_an_unknown_function_cannot_pose_as_a_known_one(claim, function):
    given = ["x >= 0", "x = floor(x)"]
    with pytest.raises(Invalid):
        check(certificate(claim, given, {"x": "1"}, functions=[function]))


@pytest.mark.parametrize(
    "claim",
    [
        "x/x = 1",
        "0*log(x) = 0",
        "x**(-1)*x = 1",
        "0**x = 0",
        "sqrt(x - 1)**2 = x - 1",
        "sqrt((x - 1)**2) = x - 1",
        "(x - 1)**x = (x - 1)**x",
        "0*xlogy(1, x) = 0",
        "0*sum(k, k, 1, x) = 0",
        "0*sum(1/k, k, 1, oo) = 0",
        "0*sum(1/(k - 3)**2, k, 1, oo) = 0",
        "floor(x) = x",
        "x > 0",
    ],
)
def test_a_claim_that_fails_at_a_corner_is_not_evident(claim):
    with pytest.raises(Invalid):
        check(certificate(claim, ["x >= 0"], {"x": "2"}))


@pytest.mark.parametrize(
    ("claim", "x", "evidence", "accepted"),
    [
        ("x > 0", "0", {"verdict": "refuted", "link": 0}, True),
        ("x >= 0", "0", {"verdict": "refuted", "link": 0}, False),
        ("x >= 0", "-1", {"verdict": "refuted", "link": 0}, False),
        ("x < 1", "3/2", {"verdict": "refuted", "link": 0, "integers": ["x"]}, False),
        ("1/x < 0", "0", {"verdict": "refuted", "link": 0}, False),
        ("log(x**2) = 2*log(x)", "3", {"verdict": "refuted", "link": 0}, False),
        ("1/x > 0", "0", {"verdict": "undefined", "part": "1/x"}, True),
        ("x**x > 0", "0", {"verdict": "undefined", "part": "x**x"}, False),
        ("x >= 0", "0", {"verdict": "undefined", "part": "1/x"}, False),
        ("sum(1/x, x, 1, 2) > x", "0", {"verdict": "undefined", "part": "1/x"}, False),
        ("x < 0", "0", {"verdict": "contradictory"}, False),
    ],
)
def test_other_verdicts_need_their_evidence(claim, x, evidence, accepted):
    stored = certificate(claim, ["x >= 0"], {"x": x}, **evidence)
    if accepted:
        assert check(stored)[1] == evidence["verdict"]
    else:
        with pytest.raises(Invalid):
            check(stored)


def test_the_bound_variable_of_an_infimum_is_not_the_free_one():
    given = ["x < 0", "sum(1/2**k, k, inf(0*log(x), x, 1, 2), oo) > 0"]
    with pytest.raises(Invalid):
        check(certificate("x > 1", given, verdict="contradictory"))


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("max(w) <= min(w)", [], "proved"),
        ("1 > 0", ["max(w) > min(w)"], "contradictory"),
        ("1 > 0", ["max(w, w) > min(w, w)", "sum(w[k], k, 1, n) = 0"], "contradictory"),
    ],
)
def test_a_list_is_not_taken_for_one_number(claim, given, verdict):
    with pytest.raises(Invalid, match="reads a list"):
        check(certificate(claim, given, {"w": "1"}, verdict=verdict))


def test_the_extremes_of_a_list_do_not_cancel():
    assert "max(w) - min(w)" in str(simplify("max(w) - min(w) + x", timeout=120))
