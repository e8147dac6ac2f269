"""What every fitted classifier is asked for, whether or not it is a vote."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from importlib.util import find_spec
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.voting.data import count_rows, read_labels
from symbounds.voting.entries import Array


def require_sklearn(purpose: str) -> None:
    if find_spec("sklearn") is None:
        raise InputError(f"{purpose} needs scikit-learn: pip install 'symbounds[sklearn]'")


def kind_of(model: Any) -> str:
    """The name of a class of scikit-learn's own, and otherwise nothing: a subclass may decide otherwise."""
    return type(model).__name__ if type(model).__module__.startswith("sklearn.") else ""


def is_search(model: Any) -> bool:
    return kind_of(model).endswith("SearchCV")


@contextmanager
def refusing_misfits(name: str) -> Iterator[None]:
    """A model's complaint about the data, as one line."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X (does not have valid|has) feature names")
            yield
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, IndexError) as error:
        raise InputError(f"{name} does not fit the model: {' '.join(str(error).split())[:200]}") from None


def classes_of(model: Any) -> Array:
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise InputError(f"expected a fitted classifier, but found {model!r:.60}")
    if not hasattr(model, "classes_"):
        regressor = kind_of(model) and sys.modules["sklearn.base"].is_regressor(model)
        raise InputError(
            f"the {type(model).__name__} is {'a regressor' if regressor else 'not a fitted classifier'}"
        )
    classes = model.classes_
    if isinstance(classes, list) and np.ndim(classes[0]):
        raise InputError("the model has several outputs; only binary classifiers can be certified")
    if len(classes) != 2:
        raise InputError(f"the model has {len(classes)} classes; only binary classifiers can be certified")
    return np.asarray(classes)


def labels_for(model: Any, X: Any, y: Any, names: tuple[str, str] = ("X", "y")) -> Array:
    classes = classes_of(model)
    return read_labels(y, count_rows(X, names[0]), classes, names[1])


def works_in_place(model: Any) -> bool:
    settings = model.get_params() if kind_of(model) else {}
    return any(key.endswith("__copy") and not value for key, value in settings.items())


def decisions(model: Any, X: Any, name: str = "X") -> Array:
    """The model's own predictions, as -1 and 1."""
    with refusing_misfits(name):
        predicted = model.predict(deepcopy(X) if works_in_place(model) else X)
    return read_labels(predicted, np.shape(X)[0], classes_of(model), "the prediction")


def take_rows(X: Any, rows: Any) -> Any:
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    return X.tocsr()[rows] if hasattr(X, "tocsr") else X[rows] if hasattr(X, "shape") else np.asarray(X)[rows]
