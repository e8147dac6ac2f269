"""What the steps of a pipeline took from the sample.

A step that stores only some floats is one of 2^64 fixed maps for each, so it can be paid for in confidence.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.voting.data import dense
from symbounds.voting.entries import Array
from symbounds.voting.models.fitted import kind_of, refusing_misfits

# Each maps every column by its own increasing affine function: the attributes for its scales and its shifts.
_SCALERS = {
    "StandardScaler": ("scale_", "mean_"),
    "MinMaxScaler": ("scale_", "min_"),
    "MaxAbsScaler": ("scale_", ""),
    "RobustScaler": ("scale_", "center_"),
}
_CLOSE = 1e-5
_STATELESS = ("Binarizer", "Normalizer", "PolynomialFeatures")


@dataclass(frozen=True, eq=False)
class Fitted:
    """Floats fitted to the sample: the `scales` and `shifts` of the last steps, and those `buried` earlier.

    `binary` marks the columns known to take two values. A step that cannot be paid for is the `obstacle`.
    `partial` says that a step, such as a logarithm, may give NaN.
    """

    binary: Array | None = None
    scales: int = 0
    shifts: int = 0
    buried: int = 0
    obstacle: str = ""
    partial: bool = False

    def then_mixed(self) -> "Fitted":
        return Fitted(None, 0, 0, self.buried + self.scales + self.shifts, self.obstacle, self.partial)


def as_given(X: Any, binary: Array | None) -> Fitted:
    """Columns that were evidently scaled on these very rows count as if a scaler stood in the pipeline.

    They have mean 0 and variance 1, or run from 0 to a single 1. A false alarm only costs confidence.
    """
    try:
        table = dense(X, "X")
    except InputError:
        return Fitted(binary)
    if table.ndim != 2:
        return Fitted(binary)
    n, centred = len(table), table[:, abs(table.mean(axis=0, dtype=float)) < _CLOSE]
    variance = centred.var(axis=0, dtype=float)
    standardised = np.minimum(abs(variance - 1), abs(variance * n / max(n - 1, 1) - 1)) < _CLOSE
    tight = 1e-12 if table.dtype == np.float64 else 1e-6
    unit = table[:, (abs(table.min(axis=0)) < tight) & (abs(table.max(axis=0) - 1) < tight)]
    stretched = ((unit > 1 - tight).sum(axis=0) == 1) & ((unit > tight).sum(axis=0) > 1)
    count = int(standardised.sum() + stretched.sum())
    return Fitted(binary, count, count)


def share_for(positive: int = 0, signed: int = 0) -> Fraction:
    """One over the number of ways to fill that many doubles."""
    return Fraction(1, 2 ** (63 * int(positive) + 64 * int(signed)))


def _is_identity(step: Any) -> bool:
    return step is None or step == "passthrough" or (kind_of(step) == "FunctionTransformer" and not step.func)


def _is_declared_one_hot(step: Any) -> bool:
    if kind_of(step) != "OneHotEncoder":
        return False
    return not isinstance(step.categories, str) and step.min_frequency is None and step.max_categories is None


def _after(step: Any, before: Fitted) -> Fitted:
    kind = kind_of(step)
    if _is_identity(step):
        return before
    if kind == "Pipeline":
        for _, inner in step.steps:
            before = _after(inner, before)
        return before
    if kind in _SCALERS:
        scales, shifts = (
            step.n_features_in_ * (getattr(step, name, None) is not None) for name in _SCALERS[kind]
        )
        scaled = replace(before, scales=before.scales + scales, shifts=before.shifts + shifts)
        return scaled.then_mixed() if getattr(step, "clip", False) else scaled
    mixed = before.then_mixed()
    if _is_declared_one_hot(step):
        return replace(mixed, binary=np.ones(len(step.get_feature_names_out()), dtype=bool))
    if kind in _STATELESS:
        return mixed
    if kind == "FunctionTransformer" and isinstance(step.func, np.ufunc):
        return replace(mixed, partial=True)
    if kind == "ColumnTransformer" and all(_is_fixed_choice(columns) for *_, columns in step.transformers):
        return _side_by_side(step, mixed)
    obstacle = f"the {type(step).__name__} step may have been fitted to these rows"
    remedy = (
        "declare its categories"
        if kind == "OneHotEncoder"
        else "fit it on other rows and apply it to X first"
    )
    return replace(mixed, obstacle=before.obstacle or f"{obstacle} ({remedy})")


def _is_fixed_choice(columns: Any) -> bool:
    return not callable(columns) or kind_of(columns) == "make_column_selector"


def _side_by_side(step: Any, total: Fitted) -> Fitted:
    binary = np.zeros(max(place.stop for place in step.output_indices_.values()), dtype=bool)
    for name, inner, _ in step.transformers_:
        place = step.output_indices_[name]
        if place.stop > place.start:
            part = _after(inner, Fitted())
            binary[place] = False if part.binary is None else part.binary
            counts = {key: getattr(total, key) + getattr(part, key) for key in ("scales", "shifts", "buried")}
            obstacle, partial = total.obstacle or part.obstacle, total.partial or part.partial
            total = replace(total, obstacle=obstacle, partial=partial, **counts)
    return replace(total, binary=binary)


def steps_of(model: Any) -> tuple[list[Any], Any]:
    """The transformers of a pipeline, and its classifier."""
    steps: list[Any] = []
    while kind_of(model) == "Pipeline":
        *earlier, model = (step for _, step in model.steps)
        steps += [step for step in earlier if not _is_identity(step)]
    return steps, model


def preprocess(steps: list[Any], X: Any, fitted: Fitted) -> tuple[Any, Fitted]:
    for step in steps:
        with refusing_misfits("X"):
            X = step.transform(X)
        fitted = _after(step, fitted)
    return X, fitted
