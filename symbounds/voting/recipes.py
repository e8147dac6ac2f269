"""The models that the command line fits, each in a way that leaves a valid certificate."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from symbounds.errors import InputError, unknown_name
from symbounds.voting.certifying import certify
from symbounds.voting.datasets import Dataset
from symbounds.voting.entries import Array
from symbounds.voting.models.fitted import require_sklearn
from symbounds.voting.results import Certificate
from symbounds.voting.vote import Vote

_MOST_SCALING_ROWS = 300


@dataclass(frozen=True)
class _Recipe:
    """A class of scikit-learn, the share of rows held out by default, and whether it needs scaled columns."""

    estimator: str
    settings: Mapping[str, Any]
    holdout: float = 0.0
    scaled: bool = False


RECIPES = {
    "adaboost": _Recipe("ensemble.AdaBoostClassifier", {"n_estimators": 200}),
    "tree": _Recipe("tree.DecisionTreeClassifier", {"max_leaf_nodes": 8}),
    "svm": _Recipe("svm.SVC", {"gamma": "auto"}, scaled=True),
    "forest": _Recipe("ensemble.RandomForestClassifier", {}, 0.25),
    "boosting": _Recipe("ensemble.HistGradientBoostingClassifier", {}, 0.25),
    "logistic": _Recipe("linear_model.LogisticRegression", {"max_iter": 1000}, 0.25, scaled=True),
}
_SPELLINGS = {"svc": "svm", "random-forest": "forest", "rf": "forest", "stumps": "adaboost"}


@dataclass(frozen=True, eq=False)
class Training:
    """A fitted model with its rows. `set_aside` rows served only to scale the columns."""

    model: Any
    X: Array
    y: Array
    holdout: tuple[Array, Array] | None
    binary: Array
    set_aside: int
    independent: bool = False

    def certify(self, confidence: float = 0.95) -> Certificate:
        return certify(
            self.model,
            self.X,
            self.y,
            confidence,
            holdout=self.holdout,
            schema=self.binary,
            independent=self.independent,
        )

    def vote(self) -> Vote:
        return Vote.from_model(self.model, self.X, self.y, schema=self.binary, independent=self.independent)

    def __str__(self) -> str:
        parts = [f"{' '.join(repr(self.model).split())}, fitted on {len(self.y)} rows"]
        if self.set_aside:
            parts.append(f"columns standardised on {self.set_aside} others")
        if self.holdout:
            parts.append(f"{len(self.holdout[1])} held out")
        return "; ".join(parts)


def _setting(text: str) -> Any:
    try:
        return json.loads({"None": "null", "True": "true", "False": "false"}.get(text, text))
    except ValueError:
        return text


def _estimator(recipe: _Recipe, settings: Mapping[str, str], seed: int) -> Any:
    module, _, name = recipe.estimator.partition(".")
    model = getattr(import_module(f"sklearn.{module}"), name)(**recipe.settings, random_state=seed)
    for key in settings:
        if key not in model.get_params():
            raise unknown_name("setting", key, model.get_params())
    return model.set_params(**{key: _setting(text) for key, text in settings.items()})


def find_recipe(name: str) -> _Recipe:
    spelt = name.strip().lower().replace("_", "-")
    if (key := _SPELLINGS.get(spelt, spelt)) not in RECIPES:
        raise unknown_name("model", name, RECIPES)
    require_sklearn("fitting a model")
    return RECIPES[key]


def train(
    name: str,
    data: Dataset,
    *,
    holdout: float | None = None,
    seed: int = 0,
    settings: Mapping[str, str] | None = None,
    independent: bool = False,
) -> Training:
    """Fit a model of `RECIPES`. Rows are set aside at random, with no look at their values or labels."""
    recipe = find_recipe(name)
    share = recipe.holdout if holdout is None else holdout
    if not 0 <= share < 1:
        raise InputError("the share held out must be at least 0 and below 1, such as 0.25")
    if not 0 <= seed < 2**32:
        raise InputError("the seed must be between 0 and 2^32 - 1")
    model, n = _estimator(recipe, settings or {}, seed), len(data.y)
    scaling = min(max(n // 10, 2), _MOST_SCALING_ROWS) if recipe.scaled and not data.binary.all() else 0
    order = np.random.default_rng(seed).permutation(n)
    aside, held, rows = map(np.sort, np.split(order, [scaling, scaling + int(np.ceil(share * n))]))
    if len(np.unique(data.y[rows])) < 2:
        raise InputError(f"the {len(rows)} rows that are left for training do not have both classes")
    X = data.X
    if scaling:
        spread = X[aside].std(axis=0)
        X = (X - X[aside].mean(axis=0)) / np.where(data.binary | (spread == 0), 1, spread)
    try:
        model.fit(X[rows], data.y[rows])
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"cannot fit {name}: {' '.join(str(error).split())[:200]}") from None
    return Training(
        model,
        X[rows],
        data.y[rows],
        (X[held], data.y[held]) if held.size else None,
        data.binary,
        scaling,
        independent,
    )


def example() -> Dataset:
    """The Wisconsin breast cancer data, which come with scikit-learn."""
    require_sklearn("the example data set")
    X, y = import_module("sklearn.datasets").load_breast_cancer(return_X_y=True)
    return Dataset(X, y, np.zeros(X.shape[1], dtype=bool))
