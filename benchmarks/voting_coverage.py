"""How often each bound is below the true risk, over trainings on finite populations where that is known.

    python benchmarks/voting_coverage.py [ROUNDS]

A round has one training of each kind. A bound fails the test if so many failures have a chance below 0.001.
"""

import sys
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np
from scipy.stats import binom
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from proofs_checks.sharper import coverage
from symbounds import certify
from symbounds.voting import fixed_class, indexed_class

CONFIDENCE = 0.95
PLANE = np.array(list(product(np.linspace(-1, 1, 48), repeat=2)))
CUBE = np.array(list(product([0.0, 1.0], repeat=10)))
# The chance of the label 1 at each point.
SLOPE = np.where(PLANE @ [1, 0.4] > 0, 0.97, 0.03)
MAJORITY = np.where(CUBE[:, :3].sum(axis=1) > 1, 0.95, 0.05)
NOISE = np.full(len(PLANE), 0.5)


def fitted(make, points, eta, n, rng, *, held=0, schema=None):
    rows = rng.integers(len(points), size=n + held)
    X, y = points[rows], (rng.random(n + held) < eta[rows]).astype(int)
    model = make()
    seeds = {key: int(rng.integers(2**31)) for key in model.get_params() if key.endswith("random_state")}
    model.set_params(**seeds).fit(X[:n], y[:n])
    risk = np.mean(np.where(model.predict(points) == 1, 1 - eta, eta))
    holdout = (X[n:], y[n:]) if held else None
    return risk, certify(model, X[:n], y[:n], CONFIDENCE, holdout=holdout, schema=schema, independent=True)


def from_arrays(learner, eta, n, rng):
    risk, vote = coverage.training(learner, rng, n, eta)
    return risk, certify(vote, confidence=CONFIDENCE)


def memoriser(x, y):
    """One voter that repeats the sample's labels, listed 64 times, from the class of all sign patterns."""
    voter = -np.ones(len(coverage.POINTS))
    voter[x] = y
    return np.tile(voter[:, None], 64), np.ones(64), fixed_class(2 ** len(voter))


def spikes(x, y):
    """Each sample point votes for its label at itself, and nowhere else."""
    return (coverage.POINTS[:, None] == x) * y, np.ones(len(x)), indexed_class(1)


boost = partial(AdaBoostClassifier, n_estimators=15)
COIN = np.full(len(coverage.POINTS), 0.5)
KINDS = {
    "AdaBoost": partial(fitted, boost, PLANE, SLOPE, 1000),
    "AdaBoost, binary schema": partial(fitted, boost, CUBE, MAJORITY, 500, schema="binary"),
    "one stump": partial(fitted, partial(DecisionTreeClassifier, max_depth=1), PLANE, SLOPE, 3000),
    "small tree": partial(fitted, partial(DecisionTreeClassifier, max_leaf_nodes=4), PLANE, SLOPE, 1000),
    "scaler and SVM": partial(fitted, lambda: make_pipeline(StandardScaler(), SVC()), PLANE, SLOPE, 3000),
    "RBF network": partial(
        fitted,
        lambda: make_pipeline(Nystroem(gamma=1, n_components=10), RidgeClassifier()),
        PLANE,
        SLOPE,
        1000,
    ),
    "forest, hold-out": partial(fitted, partial(RandomForestClassifier, 8), PLANE, SLOPE, 200, held=150),
    **{
        f"boosting for {name}": partial(from_arrays, each, coverage.STEP, 1500)
        for name, each in coverage.LEARNERS.items()
    },
    "noise: AdaBoost": partial(fitted, boost, PLANE, NOISE, 100),
    "noise: full tree": partial(fitted, DecisionTreeClassifier, PLANE, NOISE, 100),
    "noise: narrow SVM": partial(fitted, partial(SVC, gamma=1e4, C=100), PLANE, NOISE, 100),
    "noise: nearest neighbour, hold-out": partial(
        fitted, partial(KNeighborsClassifier, 1), PLANE, NOISE, 100, held=100
    ),
    "noise: repeated memorising voter": partial(from_arrays, memoriser, COIN, 100),
    "noise: memorising spikes": partial(from_arrays, spikes, COIN, 100),
}


def sweep(rounds, seed=0, *, others=True):
    """For each bound, and for the certificates of each kind, the pairs of true risk and bound."""
    bounds, kinds = defaultdict(list), defaultdict(list)
    for number, (k, (kind, run)) in product(range(rounds), enumerate(KINDS.items())):
        risk, certificate = run(np.random.default_rng([seed, number, k]))
        kinds[kind].append((risk, certificate.bound))
        bounds["certified"].append((risk, certificate.bound))
        for row in certificate.compared + (certificate.others if others else ()):
            if row.bound is not None:
                bounds[row.theorem].append((risk, row.bound))
    return bounds, kinds


def summary(pairs):
    risks, bounds = np.transpose(pairs)
    failures = int(np.sum(risks > bounds))
    chance = binom.sf(failures - 1, len(pairs), 1 - CONFIDENCE)
    return len(pairs), failures, chance, np.mean(bounds < 0.5), np.median(bounds - risks)


def main():
    worst = 1
    for title, table in zip(
        ("bound", "training"), sweep(int(sys.argv[1]) if sys.argv[1:] else 60), strict=True
    ):
        print(f"\n| {title} | trainings | failures | p-value | below 1/2 | median slack |\n|---|{'--:|' * 5}")
        for name, pairs in table.items():
            count, failures, chance, useful, slack = summary(pairs)
            print(f"| {name} | {count} | {failures} | {chance:.2g} | {useful:.0%} | {slack:.3f} |")
            worst = min(worst, chance)
    return int(worst < 0.001)


if __name__ == "__main__":
    sys.exit(main())
