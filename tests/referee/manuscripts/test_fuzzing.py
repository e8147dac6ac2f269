import random
from functools import reduce

import pytest

from symbounds.prover import Decision
from symbounds.prover.proving import SEARCH_FAULT
from symbounds.referee.manuscripts.tex.lexing import Place, Stream, Token, source_of
from symbounds.verdicts import Verdict
from tests.referee.manuscripts import fuzzing


@pytest.mark.parametrize(("check", "count"), [(fuzzing.check_reading, 250), (fuzzing.check_audit, 6)])
def test_a_seeded_slice(tmp_path, check, count):
    read = [check(fuzzing.generate(random.Random(seed)), tmp_path) for seed in range(count)]
    assert sum(read) >= count / 3


@pytest.mark.parametrize(
    "text",
    [
        "% symbounds: given \\mathbb{E}[2] \\le 1\n\\[ x \\le 1 \\]",
        "% symbounds: given \\Theta(n^2) \\le n\n\\[ \\sum_{i=1}^n a_i \\le 1 \\]",
        "% symbounds: let U = O(n)\n\\[ U \\le 1 \\]",
        "% symbounds: given 1 \\in \\mathbb{R}^d\n",
        r"\[ \langle cn, x \rangle \le 1 \]",
        r"\[ g := \Omega(\sqrt n) \]",
        r"\[ x \le 1 \iff n := n \]",
        r"\[ \|w_{t+1} - w_t - t\| \le \|w_t\| \]",
    ],
)
def test_inputs_that_once_failed(tmp_path, text):
    fuzzing.check_reading({"paper.tex": text.encode()}, tmp_path)


def test_a_fault_that_is_passed_off_as_unknown_is_caught(tmp_path, monkeypatch):
    def faulty(claim, **_):
        return Decision(claim, Verdict.UNKNOWN, SEARCH_FAULT)

    monkeypatch.setattr("symbounds.referee.store.prove", faulty)
    with pytest.raises(AssertionError, match=SEARCH_FAULT):
        fuzzing.check_audit({"paper.tex": rb"\[ 2x \le 3x \]"}, tmp_path)


def test_a_macro_that_piles_up_spaces_is_refused(tmp_path):
    assert not fuzzing.check_reading({"paper.tex": rb"\newcommand{\again}[1]{\again }{\again}"}, tmp_path)


def test_spaces_that_are_looked_past_keep_their_paragraph_break():
    stream = Stream(Token("text", text, Place("", 1)) for text in (" ", "\n", " ", "\n", "\n", "x"))
    assert stream.peek().text == "x"
    assert source_of(reversed(stream.left)) == "\n\nx"


@pytest.mark.parametrize("level", [r"\mathbb{E}[X @]", r"\langle x, @ y \rangle", r"\prod_{i=1}^n (a_i + @)"])
def test_deep_nesting_is_not_checked(outcomes, level):
    deep = reduce(lambda inner, _: level.replace("@", inner), range(30), "b")
    found = outcomes(rf"""% symbounds: given b > 0
        \[ 2b \le {deep} \] As $b \le {deep}$, \[ b^2 \le b \]""")
    assert ["nested more than 8 deep" in each.evidence.summary for each in found] == [True, True]


def test_a_sum_of_expectations_is_not_put_to_the_prover_whole(tmp_path):
    text = b"%% symbounds: given H > 0\n\\[ %s \\]" % rb"\sum_{t=1}^{\sqrt{H}} \mathbb{E}[X_t] \le 1"
    assert fuzzing.check_audit({"paper.tex": text}, tmp_path)
