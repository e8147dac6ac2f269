import pytest

from symbounds import read_claim
from symbounds.prover import conditions
from symbounds.prover.conditions import holds_where_defined
from symbounds.prover.search.tactics.algebra import BY_Z3


def holds(claim, given=()):
    return holds_where_defined(read_claim(claim, given), 100, 100)


@pytest.mark.parametrize("claim", ["log(x) <= x - 1", "sqrt(x) <= (x + 1)/2"])
def test_a_condition_need_not_have_a_value_everywhere(claim):
    assert holds(claim) is True


def test_a_false_condition_is_seen_to_fail():
    assert holds("log(x) <= x - 2", "x > 0") is False


def test_the_core_rejects_a_planted_fault_of_the_search(monkeypatch):
    monkeypatch.setattr(conditions.Search, "solve", lambda *_: BY_Z3)
    assert not holds("x**2 >= x")


def test_without_effort_a_condition_stays_open():
    assert holds_where_defined(read_claim("log(x) <= x - 1"), 100, -1) is None
