"""SVMs, RBF networks and two-level hierarchies of SVMs, as votes (Problems 1 and 2).

Each is a bias plus, for each component, a sum of kernel values at some centres. The voter of a centre c is
K(c, x)/(|phi(c)| reach(x)), and that of the bias 1/reach(x), where reach(x) is the largest of 1 and the
components' |phi(x)|. For Gaussian kernels all these norms are 1; for others they make the voters bounded.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from symbounds.errors import InputError
from symbounds.voting.classes import indexed_class
from symbounds.voting.data import NotAVote, blocks, dense
from symbounds.voting.entries import Array
from symbounds.voting.models.fitted import kind_of
from symbounds.voting.models.preprocessing import Fitted, preprocess, share_for, steps_of
from symbounds.voting.networks import RBFNetwork
from symbounds.voting.vote import ROUNDING, Geometry, Vote, normalised

MACHINES = ("SVC", "NuSVC")
LINEAR = ("LinearSVC", "LogisticRegression", "Perceptron", "RidgeClassifier", "SGDClassifier")
# The bias is the weight of a constant feature of this size.
_CONSTANT = 0.5
_LEARNED = "the centres are not sample points, so their class does not grow with the sample"


@dataclass(frozen=True, eq=False)
class _Component:
    """The sum of coefficients[i] K(centres[i], x) on the rows `points`. A `degree` makes K polynomial.

    `fitted` counts the doubles in K that were taken from the sample, positive and signed.
    """

    points: Array
    centres: Array
    coefficients: Array
    gamma: float
    degree: int | None = None
    offset: float = 0.0
    fitted: tuple[int, int] = (0, 0)

    @cached_property
    def _expanded(self) -> tuple[Array, Array] | None:
        """An origin, and the centres as columns that give -gamma |x - c|^2 by one product of matrices.

        None where that expansion would cancel by more than a small part of the allowance for rounding.
        """
        origin = self.points.mean(axis=0)
        centres = self.centres - origin
        squares = np.square(centres).sum(axis=1)
        farthest = max(squares.max(initial=0), np.square(self.points - origin).sum(axis=1).max())
        if self.gamma * farthest * (len(origin) + 4) > 2**16:
            return None
        return origin, self.gamma * np.vstack([2 * centres.T, -squares, -np.ones(len(squares))])

    def kernel(self, points: Array) -> Array:
        if self.degree is not None:
            return (self.gamma * points @ self.centres.T + self.offset) ** self.degree
        if self._expanded is None:
            found = -self.gamma * cdist(points, self.centres, "sqeuclidean")
        else:
            moved = points - self._expanded[0]
            found = (
                np.column_stack([moved, np.ones(len(moved)), np.square(moved).sum(axis=1)])
                @ self._expanded[1]
            )
        np.exp(found, out=found)
        return found

    def norms(self, points: Array) -> Array:
        if self.degree is None:
            return np.ones(len(points))
        return np.sqrt((self.gamma * np.square(points).sum(axis=1) + self.offset) ** self.degree)

    def squared_length(self) -> float:
        runs = blocks(len(self.centres), len(self.centres))
        return float(
            sum(self.coefficients[run] @ self.kernel(self.centres[run]) @ self.coefficients for run in runs)
        )

    def rows(self, labels: Array | None = None) -> list[int | None]:
        """For each centre, the first row that equals it; given labels, one labelled with its sign too."""
        signs = np.zeros(len(self.points)) if labels is None else labels
        wanted = np.zeros(len(self.centres)) if labels is None else np.sign(self.coefficients)
        near = np.flatnonzero(np.isin(self.points[:, 0], self.centres[:, 0]))[::-1]
        first = {((self.points[i] + 0.0).tobytes(), int(signs[i])): int(i) for i in near}
        return [first.get(((c + 0.0).tobytes(), int(s))) for c, s in zip(self.centres, wanted, strict=True)]


def _component(
    features: Any, fitted: Fitted, centres: Any, coefficients: Any, fitted_gamma: bool, **kernel: Any
) -> _Component:
    """A component, with the count of what its kernel took from the sample."""
    given = dense(features, "X")
    points = given.astype(float)
    # A Gaussian kernel ignores shifts, up to a rounding that is negligible in doubles only.
    ignores_shifts = kernel.get("degree") is None and given.dtype == np.float64
    paid = (fitted.scales + fitted_gamma, fitted.buried + fitted.shifts * (not ignores_shifts))
    row = dense(coefficients, "the coefficients").astype(float).ravel()
    return _Component(points, dense(centres, "the centres").astype(float), row, fitted=paid, **kernel)


def _gamma(model: Any) -> float:
    if model.gamma != "scale":
        return float(1 / model.n_features_in_ if model.gamma == "auto" else model.gamma)
    # No public attribute has this value. A wrong one would not reproduce the model's decisions.
    if not hasattr(model, "_gamma"):
        raise NotAVote("this scikit-learn does not tell what gamma='scale' came to (give gamma as a number)")
    return float(model._gamma)


def _machine(model: Any, features: Any, fitted: Fitted) -> _Component:
    kernels: dict[str, dict[str, Any]] = {
        "rbf": {"gamma": _gamma(model)},
        "linear": {"gamma": 1.0, "degree": 1},
        "poly": {"gamma": _gamma(model), "degree": model.degree, "offset": model.coef0},
    }
    if callable(model.kernel) or model.kernel not in kernels or (model.kernel == "poly" and model.coef0 < 0):
        raise NotAVote(f"the kernel {model.kernel!r:.40} is not known to be fixed and positive definite")
    fitted_gamma = model.gamma == "scale" and model.kernel != "linear"
    return _component(
        features, fitted, model.support_vectors_, model.dual_coef_, fitted_gamma, **kernels[model.kernel]
    )


def _hyperplane(model: Any) -> tuple[Array, float]:
    if kind_of(model) not in LINEAR and not (kind_of(model) in MACHINES and model.kernel == "linear"):
        raise NotAVote(f"the second level, a {type(model).__name__}, is not linear")
    return dense(model.coef_, "the coefficients").ravel(), float(np.ravel(model.intercept_)[0])


def _hierarchy(model: Any, features: Any, fitted: Fitted) -> tuple[list[_Component], float, str]:
    if model.passthrough or set(model.stack_method_) != {"decision_function"}:
        raise NotAVote("a hierarchy needs stack_method='decision_function' and no passthrough")
    (weights, bias), components, obstacle = _hyperplane(model.final_estimator_), [], fitted.obstacle
    for member, weight in zip(model.estimators_, weights, strict=True):
        steps, machine = steps_of(member)
        if kind_of(machine) not in MACHINES:
            raise NotAVote(f"the first level has a {type(machine).__name__}, which is not an SVM")
        inputs, inner = preprocess(steps, features, Fitted())
        component = _machine(machine, inputs, inner)
        components.append(replace(component, coefficients=weight * component.coefficients))
        bias, obstacle = bias + weight * float(machine.intercept_[0]), obstacle or inner.obstacle
    positive, signed = components[0].fitted
    components[0] = replace(components[0], fitted=(positive, signed + fitted.then_mixed().buried))
    return components, bias, obstacle


def _read(model: Any, basis: Any, features: Any, fitted: Fitted) -> tuple[list[_Component], float, str]:
    """The components, the bias, and what stands in the way of every bound."""
    if isinstance(model, RBFNetwork):
        components = [
            # What the pipeline fitted is shared, and so paid for once.
            _component(features, fitted, model.centres, row, not model.fixed_widths, gamma=width**-2)
            for width, row in zip(model.widths, model.coefficients, strict=True)
        ]
        components[1:] = [replace(each, fitted=(int(not model.fixed_widths), 0)) for each in components[1:]]
        return components, model.bias, fitted.obstacle
    if basis is not None:
        if basis.kernel != "rbf" or basis.kernel_params:
            raise NotAVote("the Nystroem step needs kernel='rbf' and no kernel_params")
        (weights, bias), gamma = _hyperplane(model), basis.gamma or 1 / basis.n_features_in_
        component = _component(
            features, fitted, basis.components_, weights @ basis.normalization_, False, gamma=gamma
        )
        return [component], bias, fitted.obstacle
    if kind_of(model) in MACHINES:
        return [_machine(model, features, fitted)], float(model.intercept_[0]), fitted.obstacle
    return _hierarchy(model, features, fitted)


def kernel_vote(
    model: Any, basis: Any, features: Any, labels: Array, fitted: Fitted, *, training: bool
) -> tuple[Vote, Array]:
    """The vote, and for each row the factor that turns it into the model's decision function.

    `basis` is the Nystroem step before a linear model. `training` says that it was fitted on these rows.
    """
    components, bias, obstacle = _read(model, basis, features, fitted)
    # Zero coefficients and centres at the origin add nothing.
    used = [each.coefficients * each.norms(each.centres) != 0 for each in components]
    components = [
        replace(each, centres=each.centres[kept], coefficients=each.coefficients[kept])
        for each, kept in zip(components, used, strict=True)
    ]
    norms = np.array([each.norms(each.points) for each in components])
    reach = np.maximum(norms.max(axis=0), 1)
    centre_norms = np.concatenate([*(each.norms(each.centres) for each in components), [1]])
    signed = np.concatenate([*(each.coefficients for each in components), [bias]]) * centre_norms
    if not signed.any():
        raise NotAVote("the model's decision function is 0 everywhere")
    shares, total = normalised(abs(signed)), float(abs(signed).sum())
    kept, factors = np.flatnonzero(shares), np.sign(signed) / centre_norms

    def outputs(rows: slice) -> Array:
        found = np.hstack(
            [*(each.kernel(each.points[rows]) for each in components), np.ones((len(reach[rows]), 1))]
        )
        found *= factors
        found /= reach[rows, None]
        return found if len(kept) == len(shares) else found[:, kept]

    # An SVM's coefficient has the sign of its row's label, so the row alone gives the voter.
    single = basis is None and kind_of(model) in MACHINES
    slots = _slots(components, labels if single else None)
    # The rows as collected are fewer than their copies, on which the SVM may have been fitted.
    if single and training and (model.shape_fit_[0] < len(labels) or (slots is None and not obstacle)):
        raise InputError("X and y are not the rows that the SVM was fitted on; pass new rows as holdout=")
    vote = Vote(outputs, shares[kept], labels, None, obstacle=obstacle or _LEARNED)
    if obstacle:
        return vote, total * reach

    positive, other = (sum(each.fitted[i] for each in components) for i in (0, 1))
    share = share_for(positive, other)
    lengths = np.hypot(np.linalg.norm(norms, axis=0), _CONSTANT)
    geometry = _geometry(components, bias, total, vote.margins * reach / lengths, share)
    vote = vote.but(geometry=geometry, notes=_payment(positive, other))
    if slots is not None:
        base = indexed_class(1 if single else 2 * len(components), 2).paying(share)
        vote = vote.but(base=base, groups=slots[kept])
    return vote, total * reach


def _slots(components: list[_Component], labels: Array | None) -> Array | None:
    """A number for each voter's component, row and sign, the bias last. None if a centre is not a row."""
    slots = [
        (j, row, sign)
        for j, each in enumerate(components)
        for row, sign in zip(each.rows(labels), np.sign(each.coefficients), strict=True)
    ]
    if any(row is None for _, row, _ in slots):
        return None
    return np.unique(np.array([*slots, (-1, 0, 0)]), axis=0, return_inverse=True)[1].ravel()


def _payment(positive: int, signed: int) -> tuple[str, ...]:
    if not (count := positive + signed):
        return ()
    nats = math.log(share_for(positive, signed).denominator)
    return (
        f"The kernel has {count} number{'s' * (count > 1)} fitted to these rows (gamma, widths or scales),"
        f" paid for with {nats:.0f} nats. Fix them beforehand to pay nothing",
    )


def _geometry(
    components: list[_Component], bias: float, total: float, margins: Array, share: Fraction
) -> Geometry:
    """`margins` are y f(x)/(total |phi(x)|). The last term of the length covers its rounding."""
    terms = sum(len(each.centres) + each.points.shape[1] for each in components)
    squared = sum(each.squared_length() for each in components) + (bias / _CONSTANT) ** 2
    length = math.sqrt(max(squared, 0) * (1 + ROUNDING) + (ROUNDING / 4 + terms * 2.0**-50) * total**2)
    # reach(x) is at most |phi(x)|/_CONSTANT.
    return Geometry(margins * (total / length), ROUNDING * total / length / _CONSTANT, share)
