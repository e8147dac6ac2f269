"""Leading terms, crossovers and elementary bounds against mpmath, which must also notice planted faults."""

import pytest

from symbounds import compare
from symbounds.catalog import names
from symbounds.rates.leads import Leads
from symbounds.rates.nodes import Top
from symbounds.rates.sandwiches import sandwiches
from symbounds.rates.scaled import Stretch
from symbounds.rates.walking import Walk
from tests.rates import oracle
from tests.rates.generated import catalogue_question

SEEDS = {"leading terms": range(300), "crossovers": range(50), "elementary bounds": range(150)}


def is_caught(check):
    return any(map(oracle.CHECKS[check], SEEDS[check]))


@pytest.mark.parametrize("check", SEEDS)
def test_numbers_agree(check):
    found = list(map(oracle.CHECKS[check], SEEDS[check]))
    assert not list(filter(None, found))
    assert found.count("") > len(found) / 2


@pytest.mark.parametrize(
    ("check", "owner", "method", "careless"),
    [
        pytest.param("leading terms", Leads, "sum_of", lambda _, tops: tops[0], id="first summand"),
        pytest.param("leading terms", Leads, "_maximum", lambda _, a, b: a, id="first of a maximum"),
        pytest.param("leading terms", Leads, "_floor", lambda _, node, limit: limit, id="continuous floor"),
        pytest.param(
            "leading terms", Leads, "_exponential", lambda self, a: Top(self.one, ()), id="flat exp"
        ),
        pytest.param("crossovers", Stretch, "_sum", lambda _, parts: max(parts), id="dropped summands"),
        pytest.param("crossovers", Walk, "_crossing", lambda _, bad, good: (good, good), id="no failure"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, check, owner, method, careless):
    monkeypatch.setattr(owner, method, careless)
    assert is_caught(check)


def test_a_bound_without_its_condition_is_caught(monkeypatch):
    def careless(function):
        return [each._replace(given=()) for each in sandwiches(function)[:1]]

    monkeypatch.setattr(oracle, "sandwiches", careless)
    assert is_caught("elementary bounds")


@pytest.mark.parametrize("entry", names()[::12])
def test_numbers_for_an_entrys_names_give_a_trend_that_symbols_allow(entry):
    general, special = (
        compare(**catalogue_question(entry, numbers), timeout=120, crossover=False)
        for numbers in (False, True)
    )
    assert special.verified and special.shown <= general.possible
