"""Verdicts, witnesses and repairs."""

import json
from collections import Counter

import pytest

from symbounds.prover import verify
from symbounds.referee import Referee
from symbounds.referee.manuscripts import read_manuscript
from tests.referee.manuscripts.scoring import MANUSCRIPTS, agrees, cases, mark_of, passages

GIVEN = "% symbounds: given n \\ge 1, x > 0\n% symbounds: integer n\n"


@pytest.mark.parametrize(("expected", "text"), list(cases()))
def test_single_links(outcomes, without_repairs, expected, text):
    (outcome,) = outcomes(text)
    assert agrees(expected, outcome.verdict), outcome.evidence.summary
    assert not outcome.evidence.summary.startswith("not read")


@pytest.mark.parametrize(("expected", "text"), list(passages()))
def test_links_in_their_text(write, without_repairs, expected, text):
    # A wrong verdict comes at once, while a search for what is not there takes all the time it has.
    referee = Referee(timeout=120 if {"proved", "refuted"} & {*expected} else 6)
    found = [referee.examine(each) for each in read_manuscript(write(text)).checks.values()]
    assert len(found) == len(expected)
    assert all(map(agrees, expected, (x.verdict for x in found))), [x.evidence.summary for x in found]


def test_the_manuscripts(without_repairs):
    found = Referee(timeout=60).audit(map(read_manuscript, MANUSCRIPTS)).outcomes
    count = Counter((mark_of(each), str(each.verdict)) for each in found)
    marks = Counter(map(mark_of, found))
    assert marks["true"] >= 60 and marks["slip"] >= 30
    assert count["true", "proved"] >= 0.9 * marks["true"]
    assert count["slip", "refuted"] >= 0.9 * marks["slip"]
    assert not count["slip", "proved"]
    assert not [each.check for each in found if each.verdict.failed and mark_of(each) != "slip"]


@pytest.mark.parametrize(
    ("display", "repair"),
    [
        (r"n^2 \le 2^n", "it holds for n >= 4"),
        (r"\ln(1+x) \le 0.7\sqrt{x}", "0.8048 in place of 0.7 on the right, the best constant"),
        (r"\ln x < x - 1", "it holds with <= in place of <"),
        (r"\sum_{i=1}^n |a_i| \le \left|\sum_{i=1}^n a_i\right|", "it holds with >= in place of <="),
        (r"\sum_{i=1}^n a_i \le \sum_{i=1}^{n+1} a_i", "it holds for a_i >= 0"),
        (r"\|u + v\|^2 \le \|u\|^2 + \|v\|^2", "it holds with 2 as a factor of the right side"),
    ],
)
def test_repairs(write, display, repair):
    (outcome,) = Referee(timeout=150).audit([read_manuscript(write(f"{GIVEN}\\[ {display} \\]"))]).outcomes
    assert outcome.verdict == "refuted"
    assert repair in outcome.repair


@pytest.mark.parametrize(
    "text",
    [
        r"Taking $\lambda = 1/x$, \[ \lambda x + \lambda^2 \le 1 + 1/x^2 \]",
        r"\[ \lambda x + \lambda^2 \le 1 + 1/x^2 \] where $\lambda = 1/x$.",
        r"Suppose that \[ x \le 1 \] Then \[ x^2 \le x \]",
        r"\[ R \le x \] so that \[ R + R \le x + R \]",
        r"\[ U = \operatorname{argmin}_{u} \foo \] \[ U^2 \le U \]",
        r"\begin{definition} \[ U = 1/n \] \end{definition} \[ U^2 \le U \]",
        "% symbounds: assume\n\\[ \\foo(x) \\le 1 \\] \\[ x^2 \\le x \\]",
        r"\[ \implies x^2 \le x \]",
        r"If $x \le 1$, then \[ x^2 \le x \]",
        r"Let $k$ be the index of the largest. \[ \sum_{i=1}^n a_i \le n a_k \]",
        "% symbounds: given X \\ge 0, Y \\ge 0\n"
        r"As $Y$ is a copy of $X$, \[ \mathbb{E}[X + Y] = 2\mathbb{E}[X] \]",
        r"\[ u = 1 \] Now let $u = 2x$. \[ u^2 \le 1 \]",
        r"\[ u = 3 \] For every $u \in [0,1]$, \[ u^2 \le u \]",
        r"\[ x^2 \le x \] whenever $x \le 1$.",
        r"\[ n^2 \le 2^n \] for $n$ large enough.",
        r"Optimizing over $x$ gives \[ 1/x + nx \le 2\sqrt{n} \]",
        r"\[ \sum_{i=1}^n \sum_{j=1}^n \delta_{ij} a_i a_j = \sum_{i=1}^n a_i^2 \]",
        r"\[ u = 1 \] \[ u^2 \le u \quad \text{for all } u > 0 \]",
        r"For $n$ large enough, \[ n^2 \le 2^n \]",
        r"Choose $n$ so that \[ 1/n \le x \]",
        r"Assume that the sample size satisfies \[ n \ge 1/x \]",
        r"Setting the derivative to zero gives \[ 2nx - 1 = 0 \]",
        "% symbounds: given 0 \\le X_i \\le 1\n"
        r"With probability $1 - e^{-2nx^2}$, \[ \frac1n \sum_{i=1}^n X_i \le \frac12 + x \]",
    ],
)
def test_no_wolf_is_cried(outcomes, text):
    found = outcomes(GIVEN + text)
    assert found and {each.verdict for each in found} == {"unknown"}


@pytest.mark.parametrize(
    "prose", [r"If $x \le 2$, then", "With probability $1/2$,", "Suppose $n$ is even. We have"]
)
def test_prose_that_does_not_save_a_link_is_no_excuse(outcomes, without_repairs, prose):
    (outcome,) = outcomes(GIVEN + prose + r" \[ x^2 \le x \]")
    assert outcome.verdict == "refuted"


def test_a_proved_link_serves_a_later_one(outcomes):
    text = r"""% symbounds: given n \ge 1, 0 \le a_i \le 1
    \[ \sum_{i=1}^n a_i^3 \le \sum_{i=1}^n a_i \]
    \[ \operatorname{erf}\left(\sum_{i=1}^n a_i^3\right) + \sum_{i=1}^n a_i^3
       \le \operatorname{erf}\left(\sum_{i=1}^n a_i\right) + n \]"""
    assert [each.verdict for each in outcomes(text)] == ["proved", "proved"]


def test_the_obligations_of_a_proof_replay(outcomes):
    (outcome,) = outcomes(GIVEN + r"\[ \sum_{i=1}^n \ln(1 + a_i^2) \le \sum_{i=1}^n a_i^2 \]")
    assert "linearity" in outcome.evidence.summary and outcome.evidence.decisions
    assert {verify(each.certificate, each.claim).verdict for each in outcome.evidence.decisions} == {"proved"}


def test_the_command(cli, write, without_repairs):
    path = write(GIVEN + "\\begin{lemma}[Growth]\n\\[ n \\le n^2\n \\le 2^n \\]\\end{lemma}")
    status, out, _ = cli("audit", path, "--json")
    good, bad = json.loads(out)["checks"]
    assert (status, good["verdict"], good["line"]) == (1, "proved", 4)
    assert {key: bad[key] for key in ("id", "paper", "where", "verdict", "severity", "line")} == {
        "id": "line5",
        "paper": "paper",
        "where": "Lemma (Growth), line 5",
        "verdict": "refuted",
        "severity": "error",
        "line": 5,
    }
    assert bad["witness"] == {"n": "3"}
    assert cli("audit", write("No display.", "empty.tex")).status == 0
    status, _, err = cli("audit", path.with_name("absent.tex"))
    assert status == 2 and "absent.tex" in err
