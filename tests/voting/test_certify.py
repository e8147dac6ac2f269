import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import beta
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    PolynomialFeatures,
    StandardScaler,
)
from sklearn.svm import SVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

from symbounds import InputError, Vote, certify
from symbounds.voting import RBFNetwork


def sample(n, seed=0, d=4):
    rng = np.random.default_rng(seed)
    y = rng.choice([-1, 1], n)
    return rng.normal(size=(n, d)) + y[:, None] * 2 / math.sqrt(d), y


X, y = sample(600)
NEW = sample(300, 1)


def boost(n=12, **more):
    return AdaBoostClassifier(n_estimators=n, random_state=0, **more)


def hierarchy():
    def part(columns):
        return make_pipeline(make_column_transformer(("passthrough", columns)), SVC(gamma=0.5))

    return StackingClassifier([("left", part([0, 1])), ("right", part([2, 3]))], SVC(kernel="linear"), cv=2)


@pytest.fixture(scope="module")
def stumps():
    return boost().fit(X, y)


@pytest.mark.parametrize(
    ("model", "theorem"),
    [
        (boost(), "sharper.s1g"),
        (boost(estimator=DecisionTreeClassifier(max_depth=2)), "sharper.s1g"),
        (DecisionTreeClassifier(max_leaf_nodes=3), "sharper.s1g"),
        (RandomForestClassifier(5, max_depth=2, random_state=0), "sharper.s1g"),
        (ExtraTreesClassifier(5, random_state=0), "sharper.s1g"),
        (SVC(gamma=0.1), "langford2002.margin"),
        (NuSVC(nu=0.2), "langford2002.margin"),
        (SVC(kernel="linear"), "langford2002.margin"),
        (SVC(kernel="poly", degree=2, coef0=1), "langford2002.margin"),
        (make_pipeline(Nystroem(n_components=30, random_state=0), RidgeClassifier()), "langford2002.margin"),
        (hierarchy(), "langford2002.margin"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_the_vote_is_the_model_and_the_bound_is_above_its_test_error(model, theorem):
    vote = Vote.from_model(model.fit(X, y), X, y)
    assert (np.sign(vote.margins * y) == model.predict(X))[abs(vote.margins) > 1e-9].all()
    assert abs(vote.outputs(slice(None))).max() <= 1 + 1e-12
    certificate = certify(model, X, y)
    assert certificate.theorem == theorem
    assert 1 - model.score(*NEW) < certificate.bound <= 1
    assert certificate.bound == min(1, *(row.bound for row in certificate.compared))


def test_adaboost_margins_are_half_its_decision_function_and_repeats_are_merged():
    model = boost(60).fit(X[:, :1].round(), y)
    vote = Vote.from_model(model, X[:, :1].round(), y)
    assert vote.margins == pytest.approx(y * model.decision_function(X[:, :1].round()) / 2)
    assert len(vote.weights) == len(vote.merged) < 15


def test_an_early_stop_leaves_one_voter():
    model = boost().fit(X, X[:, 0] > 0)
    assert len(Vote.from_model(model, X, X[:, 0] > 0).weights) == 1
    assert certify(model, X, X[:, 0] > 0).bound < 0.08


def test_a_forest_averages_probabilities():
    model = RandomForestClassifier(5, max_depth=3, random_state=0).fit(X, y)
    assert Vote.from_model(model, X, y).margins == pytest.approx(y * (2 * model.predict_proba(X)[:, 1] - 1))
    reasons = {row.theorem: row.reason for row in certify(model, X, y).others}
    assert not reasons["jaeger2005.theorem2"] and "mixtures" in reasons["jaeger2005.theorem3"]


def test_an_svm_keeps_its_bias_and_its_geometry():
    model = SVC(gamma=0.3, class_weight={1: 5}).fit(X, y)
    vote, c, b = Vote.from_model(model, X, y), model.dual_coef_[0], model.intercept_[0]
    assert vote.margins == pytest.approx(y * model.decision_function(X) / (abs(c).sum() + abs(b)))
    length = math.sqrt(c @ rbf_kernel(model.support_vectors_, gamma=0.3) @ c + 4 * b * b)
    assert vote.geometry.margins == pytest.approx(y * model.decision_function(X) / length / math.sqrt(1.25))
    far = SVC(gamma=0.3).fit(X * [1, 1, 1, 1e4] + 1e8, y)
    assert certify(far, X * [1, 1, 1, 1e4] + 1e8, y).bound > 0.5


def test_an_adapter_that_disagrees_with_the_model_gives_no_number(stumps, monkeypatch):
    machine = SVC().fit(X, y)
    monkeypatch.setattr(machine, "intercept_", machine.intercept_ + 0.01)
    monkeypatch.setattr(stumps, "predict", lambda X: np.ones(len(X)), raising=False)
    for model in (machine, stumps):
        with pytest.raises(InputError, match="does not reproduce"):
            certify(model, X, y)


def test_labels_frames_lists_and_sparse_rows_change_nothing(stumps):
    expected = certify(stumps, X, y).bound
    frame, words = pd.DataFrame(X, columns=list("abcd")), pd.Series(np.where(y > 0, "yes", "no"))
    for rows, labels in [
        (frame, words),
        (frame, words.astype("category")),
        (X.tolist(), (y > 0).tolist()),
        (sparse.csr_array(X), y),
    ]:
        assert certify(boost().fit(rows, labels), rows, labels).bound == pytest.approx(expected)
    assert certify(make_pipeline(StandardScaler(), boost()).fit(X, y), X, y).bound == pytest.approx(expected)
    assert certify(stumps, X, y, confidence=0.999).bound > expected
    assert certify(stumps, X, y, candidates=50).bound == pytest.approx(certify(stumps, X, y, 0.999).bound)


def test_what_a_kernel_took_from_the_sample_is_paid_for():
    def bits(model, rows=X):
        vote = Vote.from_model(model.fit(rows, y), rows, y)
        assert vote.base.share == vote.geometry.share
        return math.log2(vote.base.share.denominator)

    assert bits(SVC(gamma=0.25)) == bits(SVC(gamma="auto")) == 0
    assert bits(SVC()) == 63
    assert bits(make_pipeline(StandardScaler(), SVC())) == 5 * 63
    assert bits(SVC(), StandardScaler().fit_transform(X)) == 5 * 63
    assert bits(SVC(), MinMaxScaler().fit_transform(X)) == 5 * 63
    assert bits(make_pipeline(StandardScaler(), SVC(kernel="linear"))) == 4 * 63 + 4 * 64
    assert bits(make_pipeline(StandardScaler(), PolynomialFeatures(), SVC(gamma=0.1))) == 8 * 64
    assert bits(GridSearchCV(SVC(), {"gamma": [0.1, 1], "C": [1, 2]}, cv=2)) == 2
    scaled = SVC().fit(X, y)
    assert certify(scaled, X, y).bound > certify(SVC(gamma=scaled._gamma).fit(X, y), X, y).bound + 0.02


def test_the_size_of_the_trees_is_paid_for():
    model = DecisionTreeClassifier(max_leaf_nodes=6, random_state=0).fit(X, y)
    assert Vote.from_model(model, X, y).base.share == Fraction(1, 5 * 6)


def test_learned_centres_lose_s2_and_keep_the_hyperplane_bound():
    def network(centres, **more):
        fit = RidgeClassifier().fit(rbf_kernel(X, centres, gamma=1 / 9), y)
        return certify(RBFNetwork(centres, 3, fit.coef_, fit.intercept_[0], **more), X, y)

    learned = network(KMeans(4, random_state=0).fit(X).cluster_centers_)
    assert "not sample points" in learned.compared[0].reason and learned.theorem == "langford2002.margin"
    assert all(row.bound is None for row in learned.others)
    assert network(X[:4], fixed_widths=True).compared[0].bound < network(X[:4]).compared[0].bound < 0.6


@pytest.mark.parametrize(
    ("model", "says"),
    [
        (make_pipeline(PCA(2), boost()), "PCA step.*other rows"),
        (make_pipeline(PCA(2), SVC()), "PCA step"),
        (make_pipeline(KMeans(3, random_state=0), LogisticRegression()), "not a vote"),
        (boost(estimator=LogisticRegression()), "not trees"),
        (SVC(kernel="sigmoid"), "positive definite"),
        (type("Mine", (SVC,), {})(), "Mine is not a vote"),
    ],
)
def test_a_failed_hypothesis_gives_no_number_but_a_holdout_does(model, says):
    with pytest.raises(InputError, match=f"{says}.*hold-out"):
        certify(model.fit(X, y), X, y)
    assert certify(model, X, y, holdout=NEW).theorem == "clopper1934.holdout"


def test_a_holdout_shares_the_confidence_only_with_a_bound_that_could_win(stumps):
    def limit(model, failure):
        errors = np.sum(model.predict(NEW[0]) != NEW[1])
        return pytest.approx(beta.ppf(1 - failure, errors + 1, 300 - errors))

    other = LogisticRegression().fit(X, y)
    assert certify(other, X, y, holdout=NEW).bound == limit(other, 0.05)
    assert certify(stumps, holdout=NEW).bound == limit(stumps, 0.05)
    both = certify(stumps, X, y, holdout=NEW)
    assert both.bound == limit(stumps, 0.045)
    assert both.compared[0].bound == pytest.approx(certify(stumps, X, y, 0.995).bound)
    assert "sharper.s0 (hold-out)" in str(both)
    assert any("hold-out would" in note for note in certify(stumps, X, y).notes)


def test_voters_that_the_weights_left_out_still_count():
    rng = np.random.default_rng(0)
    outputs, coins = rng.choice([-1, 1], (200, 5000)), rng.choice([-1, 1], 200)
    scores = coins @ outputs
    vote = Vote.from_arrays(outputs, scores >= np.sort(scores)[-200], coins).as_fixed()
    assert vote.base.count(200) == 5000
    assert certify(vote).bound >= 0.5


def test_a_large_holdout_that_includes_the_training_rows_is_refused():
    rows, labels = sample(20000)
    model = DecisionTreeClassifier().fit(rows[:1800], labels[:1800])
    with pytest.raises(InputError, match="1800 of the 20000"):
        certify(model, rows[:1800], labels[:1800], holdout=(rows, labels))


def test_vast_sparse_training_rows_are_no_holdout():
    wide = sparse.hstack([sparse.csr_matrix(X), sparse.csr_matrix((600, 10**6))], format="csr")
    with pytest.raises(InputError, match="100 of the 100"):
        certify(SVC().fit(wide, y), wide, y, holdout=(wide[:100].tocsc(), y[:100]))


@pytest.mark.parametrize("values", [2, 300, 30000, 10**6])
def test_rows_that_repeat_by_chance_are_a_holdout(values):
    rng = np.random.default_rng(values)
    rows, labels = rng.integers(values, size=(6000, 1)), rng.integers(2, size=6000)
    model = LogisticRegression().fit(rows[:1000], labels[:1000])
    assert certify(model, rows[:1000], labels[:1000], holdout=(rows[1000:], labels[1000:])).bound > 0.49


def test_a_step_that_may_give_nan_doubles_the_cuts():
    model = make_pipeline(FunctionTransformer(np.log), DecisionTreeClassifier(max_depth=1))
    with np.errstate(invalid="ignore"):
        assert Vote.from_model(model.fit(X, y), X, y).base.count(9) == 2 * (2 * 4 * 10) + 2


def test_negative_sample_weights_can_leave_no_vote():
    weights = np.where((X[:, 0] > 0) & (y < 0), -1.0, 1.0)
    model = ExtraTreesClassifier(5, max_depth=4, max_features=None, random_state=0).fit(
        X, y, sample_weight=weights
    )
    assert model.predict_proba(X).max() > 1
    with pytest.raises(InputError, match="outside"):
        certify(model, X, y)


def test_trees_that_split_on_categories_are_not_counted_as_thresholds():
    model = DecisionTreeClassifier(max_depth=1).fit(X, y)
    model.categorical_features = [0]
    with pytest.raises(InputError, match="sets of categories"):
        certify(model, X, y)


def test_a_step_that_works_in_place_overwrites_nothing():
    rows, new = X.copy(), NEW[0].copy()
    model = make_pipeline(StandardScaler(copy=False), boost()).fit(X.copy(), y)
    certificate = certify(model, rows, y, holdout=(new, NEW[1]))
    assert "copy=False" in certificate.compared[0].reason
    assert np.array_equal(rows, X) and np.array_equal(new, NEW[0])


def test_a_gamma_that_was_set_after_fitting_is_not_taken_as_fixed():
    with pytest.raises(InputError, match="does not reproduce"):
        certify(SVC().fit(X, y).set_params(gamma=0.7), X, y)


def test_the_number_of_fitted_widths_is_paid_for():
    vote = Vote.from_model(RBFNetwork(X[:3], [1, 2, 3], np.eye(3)), X, y)
    assert vote.base.share == vote.geometry.share == Fraction(1, 3 * 4 * 2 ** (3 * 63))


def test_a_schema_is_declared_and_never_inferred():
    bits = pd.DataFrame(X > 0, columns=list("abcd"))
    model = boost().fit(bits, y)
    plain, partly = certify(model, bits, y), certify(model, bits, y, schema=["a", "b", "c"])
    forms = ["binary", list("abcd"), range(4), [True] * 4, np.ones(4, bool), dict.fromkeys("abcd", "binary")]
    (declared,) = {(each.theorem, each.bound) for each in (certify(model, bits, y, schema=s) for s in forms)}
    assert (plain.theorem, declared[0]) == ("sharper.s1g", "sharper.s0")
    assert declared[1] < partly.bound < plain.bound


def test_declared_categories_are_a_schema_and_found_ones_are_not():
    frame = pd.DataFrame({"colour": np.where(X[:, 0] > 0, "red", "blue"), "size": X[:, 1]})

    def model(categories, rest):
        encoder = make_column_transformer((OneHotEncoder(categories=categories), ["colour"]), remainder=rest)
        return make_pipeline(encoder, boost()).fit(frame, y)

    assert certify(model([["blue", "red"]], "drop"), frame, y).theorem == "sharper.s0"
    assert certify(model([["blue", "red"]], StandardScaler()), frame, y).theorem == "sharper.s1g"
    with pytest.raises(InputError, match="declare its categories"):
        certify(model("auto", "drop"), frame, y)


HOLED = np.where(np.arange(600)[:, None] == 7, np.nan, X)


@pytest.mark.parametrize(
    ("arguments", "more", "says"),
    [
        ((HOLED, y), {}, "NaN.*row 7"),
        ((pd.DataFrame(HOLED).astype("Float64"), y), {}, "NaN.*row 7"),
        ((X, HOLED[:, 0]), {}, "y has NaN"),
        ((X[:, :3], y), {}, "does not fit the model.*3 features"),
        ((X[:, 0], y), {}, "does not fit the model"),
        ((X[:0], y[:0]), {}, "no rows"),
        ((X, y[1:]), {}, "one label for each"),
        ((X, y + 1), {}, "has the label"),
        ((X, y.astype(str)), {}, "has the label"),
        ((X,), {}, "give the training rows"),
        ((X, y, 1), {}, "between 0 and 1"),
        ((X, y, float("nan")), {}, "between 0 and 1"),
        ((X, y), {"schema": "binary"}, "more than two values"),
        ((X, y), {"schema": ["e"]}, "unknown column"),
        ((X, y), {"schema": [True]}, "has 1 entries"),
        ((X, y), {"schema": [1, 0, 0, 1]}, "twice"),
        ((X, y), {"candidates": 0}, "positive integer"),
        ((X, y), {"holdout": NEW[0]}, "a pair"),
        ((X, y), {"holdout": (X[::3], y[::3])}, "200 of the 200 hold-out rows are training rows"),
        ((X, y), {"holdout": (HOLED, y)}, "hold-out X has NaN"),
    ],
)
def test_bad_data(stumps, arguments, more, says):
    with pytest.raises(InputError, match=says) as caught:
        certify(stumps, *arguments, **more)
    assert "\n" not in str(caught.value)


def test_bad_models():
    iris = load_iris(return_X_y=True)
    for model, rows, says in [
        (boost().fit(*iris), iris, "3 classes"),
        (boost(), (X, y), "not a fitted"),
        (make_pipeline(StandardScaler(), SVC()), (X, y), "not a fitted"),
        (LinearRegression().fit(X, y), (X, y), "regressor"),
        (DecisionTreeClassifier().fit(X, np.c_[y, y]), (X, y), "several outputs"),
        ("adaboost", (X, y), "expected a fitted"),
        (SVC().fit(X, y), NEW, "not the rows"),
        (SVC().fit(X, y), (X, -y), "not the rows"),
    ]:
        with pytest.raises(InputError, match=says):
            certify(model, *rows)


def test_rows_in_another_order_are_the_same_sample():
    model = SVC(gamma=0.2).fit(X, y)
    assert certify(model, X[::-1], y[::-1]).bound == pytest.approx(certify(model, X, y).bound)


def test_a_certificate_does_not_follow_later_changes_and_can_be_pickled():
    rows = X.copy()
    model = SVC(gamma=0.2).fit(rows, y)
    expected, certificate = certify(model, rows, y).others, certify(model, rows, y)
    rows[:] = 0
    assert pickle.loads(pickle.dumps(certificate)).others == expected


def test_text_and_vast_sparse_rows_get_the_holdout_bound():
    texts = [f"w{i} {'good' if label > 0 else 'bad'}" for i, label in enumerate(y)]
    model = make_pipeline(TfidfVectorizer(), SVC()).fit(texts[:100], y[:100])
    assert certify(model, texts[:100], y[:100], holdout=(texts[100:], y[100:])).bound < 0.01
    wide = sparse.hstack([sparse.csr_matrix(X), sparse.csr_matrix((600, 10**6))], format="csr")
    model = SVC().fit(wide[:300], y[:300])
    certificate = certify(model, wide[:300], y[:300], holdout=(wide[300:], y[300:]))
    assert certificate.theorem == "clopper1934.holdout" and "sparse" in certificate.compared[0].reason


def test_breast_cancer():
    rows, labels = load_breast_cancer(return_X_y=True)
    certificate = certify(boost(5).fit(rows, labels), rows, labels)
    assert certificate.bound < 0.5 < min(row.bound for row in certificate.others if row.bound)
