"""That the certified bounds hold: over many trainings, and in the audit of their proofs."""

import numpy as np

from benchmarks import voting_coverage
from proofs_checks.sharper import coverage
from symbounds import Vote, audit
from symbounds.voting import fixed_class, sharper_bound


def test_a_slice_of_the_coverage_sweep():
    bounds, kinds = voting_coverage.sweep(2, seed=1, others=False)
    assert all(voting_coverage.summary(pairs)[2] >= 0.001 for pairs in bounds.values())
    assert voting_coverage.summary(bounds["certified"])[3] > 0.5
    assert all(risk == 0.5 <= bound for risk, bound in kinds["noise: narrow SVM"])


def test_the_sweep_would_catch_a_class_that_is_counted_too_small():
    def cheat(x, y):
        return *voting_coverage.memoriser(x, y)[:2], fixed_class(64)

    rng = np.random.default_rng(0)
    done = [coverage.training(cheat, rng, 300, voting_coverage.COIN) for _ in range(6)]
    pairs = [
        (risk, sharper_bound(Vote(v.outputs, v.weights, v.labels, v.base).as_fixed()).bound)
        for risk, v in done
    ]
    assert voting_coverage.summary(pairs)[2] < 0.001


def test_the_audit_of_the_proofs():
    verdicts = {outcome.check.id: outcome.verdict.value for outcome in audit("sharper", timeout=120).outcomes}
    assert set(verdicts.values()) == {"proved", "supported", "cited", "argued"}
    assert all(verdicts[f"{name}.coverage"] == "supported" for name in ("s0", "s1", "s1g", "s2"))
