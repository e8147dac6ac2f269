import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from symbounds import InputError, Vote, certify
from symbounds.voting import jaeger_bound, sharper_bound
from symbounds.voting.independence import examine

FEATURES = {
    "one real": lambda rng, n: rng.normal(size=(n, 1)),
    "reals": lambda rng, n: rng.normal(size=(n, 5)),
    "floats": lambda rng, n: (10 + rng.normal(size=(n, 2))).astype(np.float32),
    "heavy tails": lambda rng, n: np.exp(3 * rng.normal(size=(n, 2))),
    "four bits": lambda rng, n: rng.integers(2, size=(n, 4)),
    "ten bits": lambda rng, n: rng.integers(2, size=(n, 10)),
    "one-hot": lambda rng, n: np.eye(8)[rng.integers(8, size=(n, 3))].reshape(n, -1),
    "counts": lambda rng, n: rng.poisson(0.5, size=(n, 8)),
    "grid": lambda rng, n: rng.normal(size=(n, 2)).round(1),
}


def draws(kind="reals", n=1000, seed=0, noise=0.5):
    rng = np.random.default_rng(seed)
    X = FEATURES[kind](rng, n)
    score = (X[:, 0] - X[:, 0].mean()) / X[:, 0].std() + noise * rng.normal(size=n)
    return X, np.where(score > np.quantile(score, 0.8), 1, -1)


def oversampled(X, y):
    extra = np.random.default_rng(1).choice(np.flatnonzero(y > 0), -y.sum())
    return np.vstack([X, X[extra]]), np.r_[y, y[extra]]


def smote(X, y):
    rng, rare, count = np.random.default_rng(1), X[y > 0], -y.sum() // 2
    start = rng.integers(len(rare), size=count)
    end = NearestNeighbors().fit(rare).kneighbors()[1][start, rng.integers(5, size=count)]
    made = rare[start] + rng.random((count, 1)) * (rare[end] - rare[start])
    return np.vstack([X, made.astype(X.dtype)]), np.r_[y, np.ones(count, int)]


def tree(X, y):
    return DecisionTreeClassifier(max_leaf_nodes=4, random_state=0).fit(X, y)


@pytest.mark.parametrize("kind", FEATURES)
def test_independent_draws_show_no_sign(kind):
    for seed in range(3):
        signs = examine(*draws(kind, seed=seed))
        assert not signs.rebalanced and signs.originals is None


@pytest.mark.parametrize("kind", [kind for kind in FEATURES if kind != "four bits"])
def test_oversampling_is_seen(kind):
    assert "oversampling" in examine(*oversampled(*draws(kind))).rebalanced


@pytest.mark.parametrize("kind", ["reals", "floats", "heavy tails"])
def test_smote_is_seen(kind):
    assert "SMOTE" in examine(*smote(*draws(kind))).rebalanced


@pytest.mark.parametrize("form", [sparse.csr_array, lambda X: pd.DataFrame(X).assign(word="a")])
def test_other_kinds_of_table(form):
    X, y = draws("one-hot")
    assert examine(form(X), y).originals is None
    X, y = oversampled(*draws())
    assert examine(form(X), y).rebalanced


def test_copies_do_not_lower_a_bound():
    X, y = draws(n=30, noise=100)
    many = np.tile(X, (50, 1)), np.tile(y, 50)
    model = DecisionTreeClassifier(random_state=0).fit(*many)
    assert certify(model, *many, independent=True).bound < 0.2 < 1 - model.score(*draws(seed=1, noise=100))
    found, honest = certify(model, *many), certify(model, X, y)
    assert found.bound == honest.bound > 0.5
    assert found.others == honest.others
    assert "1470 of the 1500" in found.notes[0]
    vote, original = Vote.from_model(model, *many), Vote.from_model(model, X, y)
    assert sharper_bound(vote) == sharper_bound(original)
    assert jaeger_bound(vote, "theorem2") == jaeger_bound(original, "theorem2")


@pytest.mark.parametrize("fit", [tree, SVC(gamma=0.2).fit])
def test_an_oversampled_model_is_certified_on_the_collected_rows_or_a_holdout(fit):
    collected, new = draws(), draws(seed=1)
    filled = oversampled(*collected)
    model = fit(*filled)
    with pytest.raises(InputError, match=r"oversampling.*as they were collected"):
        certify(model, *filled)
    assert 1 - model.score(*new) < certify(model, *collected).bound < 1
    assert certify(model, *filled, holdout=new).theorem == "clopper1934.holdout"


def split(X, y):
    order = np.random.default_rng(2).permutation(len(y))
    held, kept = np.array_split(order, [len(y) // 4])
    model = RandomForestClassifier(10, random_state=0).fit(X[kept], y[kept])
    return model, X[kept], y[kept], (X[held], y[held])


@pytest.mark.parametrize("fill", [oversampled, smote])
def test_a_holdout_that_was_split_off_too_late_is_refused(fill):
    *training, holdout = split(*fill(*draws()))
    with pytest.raises(InputError, match="hold-out is not of independent draws"):
        certify(*training, holdout=holdout)


@pytest.mark.parametrize("times", [3, 30])
def test_copies_that_leak_into_a_holdout_do_not_lower_its_bound(times):
    X, y = draws(n=500, noise=100)
    rows = np.random.default_rng(3).integers(500, size=500 * times)
    *training, holdout = split(X[rows], y[rows])
    risk = 1 - training[0].score(*draws(seed=1, noise=100))
    vouched = certify(*training, holdout=holdout, independent=True)
    assert vouched.bound < risk < certify(*training, holdout=holdout).bound


def test_the_command(cli, tmp_path):
    np.savetxt(path := tmp_path / "filled.csv", np.column_stack(oversampled(*draws())), delimiter=",")
    arguments = ("certify", path, "--label", "6", "--model", "tree")
    refused = cli(*arguments)
    assert refused.status == 2 and "--independent" in refused.err
    assert cli(*arguments, "--independent").status == 0
