"""RBF networks, which scikit-learn has no class for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from symbounds.errors import InputError, require_flags
from symbounds.voting.data import blocks, dense, refuse_missing
from symbounds.voting.entries import Array


@dataclass(frozen=True, init=False, eq=False)
class RBFNetwork:
    """f(x) = bias + the sum of coefficients[j, i] exp(-|x - centres[i]|^2/widths[j]^2), as in Problem 2.

    It predicts classes[1] where f > 0. The widths are paid for as if fitted, unless `fixed_widths` says that
    they were chosen before the sample was seen.
    """

    centres: Array
    widths: Array
    coefficients: Array
    bias: float
    classes_: Array
    fixed_widths: bool

    def __init__(
        self,
        centres: Any,
        widths: Any,
        coefficients: Any,
        bias: float = 0.0,
        *,
        classes: Any = (-1, 1),
        fixed_widths: bool = False,
    ) -> None:
        arrays = {
            "centres": np.atleast_2d(dense(centres, "centres")),
            "widths": np.atleast_1d(dense(widths, "widths")),
            "coefficients": np.atleast_2d(dense(coefficients, "coefficients")),
        }
        for name, array in {**arrays, "bias": np.atleast_1d(dense(bias, "bias"))}.items():
            refuse_missing(array, name)
        if arrays["coefficients"].shape != (arrays["widths"].size, len(arrays["centres"])):
            raise InputError("coefficients needs a row for each width and a column for each centre")
        require_flags(fixed_widths=fixed_widths)
        if np.size(bias) != 1 or np.shape(classes) != (2,):
            raise InputError("the bias must be one number, and the classes two labels")
        if not np.all(arrays["widths"] > 0):
            raise InputError("the widths must be positive")
        rest = {
            "bias": dense(bias, "bias").item(),
            "classes_": np.asarray(classes),
            "fixed_widths": fixed_widths,
        }
        vars(self).update({name: array.astype(float) for name, array in arrays.items()}, **rest)

    def decision_function(self, X: Any) -> Array:
        points, found = dense(X, "X"), []
        for rows in blocks(len(points), len(self.centres)):
            distances = cdist(points[rows], self.centres, "sqeuclidean")
            terms = zip(self.widths, self.coefficients, strict=True)
            found.append(self.bias + sum(np.exp(-distances / width**2) @ row for width, row in terms))
        return np.concatenate(found)

    def predict(self, X: Any) -> Array:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]
