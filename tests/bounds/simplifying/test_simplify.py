import json
import random

import pytest

from benchmarks.working_fuzz import random_formula, random_point, truth
from symbounds import Bound, InputError, evaluate, lookup, simplify
from symbounds.bounds.simplifying import simplify_here, weakening
from symbounds.catalog._working import prepared
from symbounds.formulas import Relation, apply, read_formula, read_relations

SLOW = {"timeout": 200}


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("sqrt(2)*sqrt(log(1/delta))/(2*sqrt(n))", "sqrt(log(1/delta)/(2*n))"),
        ("log(2) + log(n) - log(delta)", "log(2*n/delta)"),
        ("2*U + b + 2*sqrt(U)*sqrt(U + b)", "(sqrt(U) + sqrt(U + b))**2"),
        ("(x**2 - 1)/(x - 1)", "x + 1"),
        ("exp(-2*n*sqrt(log(1/delta)/(2*n))**2)", "delta"),
        ("kl(p, q) + kl(p, q)", "2*kl(p, q)"),
        ("sqrt(x**2)", "sqrt(x**2)"),
        ("log(x*y)/2", "log(x*y)/2"),
    ],
)
def test_shorter_forms(long, short):
    assert str(simplify(long, **SLOW).formula) == short


def test_hypotheses_are_used():
    assert str(simplify("sqrt(x**2)", given="x < 0", **SLOW).formula) == "-x"


@pytest.mark.parametrize("seed", range(60))
def test_a_shorter_form_has_the_value_wherever_the_original_has_one(seed):
    rng = random.Random(seed)
    old = read_formula(f"{random_formula(rng, 3, True)} + {random_formula(rng, 2, True)}")
    new = simplify_here(Bound(old), seconds=3).formula
    for point in (random_point(rng, False) for _ in range(15)):
        if truth(Relation(old, "=", old), point):
            assert (
                truth(
                    Relation(apply("abs", old - new), "<=", apply("abs", old) / 10**9 + read_formula("1e-9")),
                    point,
                )
                is not False
            )


def test_theorem_4_keeps_its_logarithms_as_factors():
    assert "**" not in str(simplify("jaeger2005.theorem4", **SLOW).formula).replace("delta**2", "")


@pytest.mark.parametrize("theorem", [2, 3, 4, 5])
def test_each_theorem_has_a_weaker_form_with_constants_near_the_best(theorem):
    original = lookup(f"jaeger2005.theorem{theorem}")
    found = simplify(original, given="n >= 1000, G >= 2", weaker=True, **SLOW)
    assert found.weaker and found.constants and not found.conditions
    assert all(each.at_least <= each.value <= each.at_least * 11 / 10 for each in found.constants)
    rng = random.Random(theorem)
    for _ in range(20):
        delta = rng.choice([1, 0.5, 0.01])
        point = {
            "n": rng.choice([1000, 10**9]),
            "G": rng.choice([2, 1e9]),
            "t": rng.choice([1e-6, 50]),
            "delta": delta,
        }
        point |= {
            "gamma": rng.choice([delta, 1]),
            "margin_error": rng.choice([0, 0.3]),
            "variance_mass": 0,
            "m": 2,
        }
        point |= {"weights": rng.choice([[1], [0.5, 0.5]]), "alpha": rng.choice([[1], [0.75, 0.25]])}
        old, new = (
            float(evaluate(each, {name: point[name] for name in each.names}))
            for each in (original, found.bound)
        )
        assert old <= new <= 6 * old


def test_a_form_of_ones_own():
    values = {"G": "160*n", "t": 3, "margin_error": 0}
    found = simplify("jaeger2005.theorem2", "n >= 1000", values=values, form="log(n)**2/(n*delta**2)", **SLOW)
    (constant,) = found.constants
    at_the_corner = float(evaluate("jaeger2005.theorem2", values, n=1000, delta=1)) / float(
        evaluate("log(1000)**2/1000")
    )
    assert at_the_corner <= constant.value <= at_the_corner * 1.01
    found = simplify("m + 1/n + log(n)/n", "n >= 3", form="m + C*log(n)/n", **SLOW)
    assert str(found.formula) == "m + 1.92*log(n)/n"


def test_a_form_that_is_too_small_has_no_constant():
    found = simplify("log(n)/n", "n >= 10", form="1/n", **SLOW)
    assert not found.weaker and "unbounded" in found.note


def test_an_estimate_that_is_too_low_is_not_returned(monkeypatch):
    monkeypatch.setattr(weakening.Landscape, "highest", lambda self, height, start=None: (0.0, [0.0]))
    bound = Bound(read_formula("5/n + log(n)/n"), given=read_relations("n >= 3"))
    assert not simplify_here(bound, True, read_formula("log(n)/n"), 100).weaker


def test_bad_requests():
    with pytest.raises(InputError, match="upper bound"):
        simplify("jaeger2005.lemma6", weaker=True)
    with pytest.raises(InputError, match="not in the bound"):
        simplify("1/n", form="1/m")
    with pytest.raises(InputError, match="factor of one term"):
        simplify("1/n", form="C**2/n")


def test_the_commands(cli):
    assert cli("latex", "sqrt(2)*sqrt(t)/(2*sqrt(n))", "--simplify").out == "\\sqrt{\\frac{t}{2n}}\n"
    assert cli("latex", "x + x <= 1/n + 2/n", "--simplify").out == "2x \\le \\frac{3}{n}\n"
    outcome = cli("simplify", "1/n + 1/n**2", "--weaker", "--given", "n >= 10", "--json")
    assert (outcome.status, json.loads(outcome.out)["formula"]) == (0, "1.1/n")


def test_a_constant_is_not_rounded_up_on_a_form_that_is_negative():
    found = simplify("min(1.0001*x, 1.0095*x)", "-1 <= x <= 1", form="x", **SLOW)
    assert float(evaluate(found.formula, x=-1)) >= -1.0095


def test_a_numerator_is_not_enlarged_over_an_equal_negative_denominator():
    found = simplify("(sqrt(n + 1) - 10)/(sqrt(n + 1) - 10)", "1 <= n <= 50", weaker=True, **SLOW)
    assert float(evaluate(found.formula, n=50)) >= 1


def test_a_weaker_bound_keeps_the_parts_of_its_left_side_and_its_failure():
    where = {"U": "t/n", "p": "exp(-t)"}
    bound = Bound.define("risk - U <= 1/n + 1/n**2", where=where, given="n >= 1", failure="p")
    found = simplify(bound, weaker=True, timeout=200)
    assert str(found.formula) == "2/n" and found.bound.parts == bound.parts


def test_a_constant_is_found_where_every_brief_search_misses(monkeypatch):
    monkeypatch.setattr("symbounds.bounds.reasoning.clock.BRIEF", 0.0002)
    found = simplify_here(prepared("jaeger2005.theorem5", None, "n >= 1000, G >= 2"), True, None, 400)
    assert found.constants
    assert all(each.value <= each.at_least * 11 / 10 for each in found.constants)
