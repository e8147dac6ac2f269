"""A vote on a sample, and its complexities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from symbounds.catalog import lookup
from symbounds.errors import InputError, require_flags
from symbounds.voting.classes import BaseClass, fixed_class
from symbounds.voting.data import NotAVote, blocks, count_rows, dense, fingerprints, read_labels
from symbounds.voting.entries import Array, estimate

# The allowance for floating point in a vote, ours or the model's: a sum of T terms errs by about T 2^-53.
ROUNDING = 2.0**-32
MAX_VOTERS = 2**17
_WEIGHT_UNITS = 2**52


def normalised(weights: Array) -> Array:
    """Multiples of 2^-52 that add up to exactly 1, so that every sum of them is exact."""
    if len(weights) > MAX_VOTERS:
        raise NotAVote(f"a vote may have {MAX_VOTERS:,} voters, but this one has {len(weights):,}")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise InputError(
            "the weights must be finite, not negative and not all 0; for a negative one, list -h"
        )
    scaled = weights.astype(float) / weights.max()
    units = np.rint(scaled / scaled.sum() * _WEIGHT_UNITS).astype(np.int64)
    units[units.argmax()] += _WEIGHT_UNITS - units.sum()
    return units / _WEIGHT_UNITS


@dataclass(frozen=True, eq=False)
class Geometry:
    """A vote as a hyperplane in the space of a fixed kernel.

    `margins` are y f(x)/(|w| |phi(x)|) to within `rounding`, and `share` pays for what the kernel took
    from the sample.
    """

    margins: Array
    rounding: float
    share: Fraction = Fraction(1)


@dataclass(frozen=True, eq=False, repr=False)
class Vote:
    """f = sum of weights[k] h_k, on a sample with labels -1 and 1. Use `from_arrays` or `from_model`.

    `outputs(rows)` has a column for each voter. Voters that may be one member of `base` share a number in
    `groups`; by default, those that agree on the sample. Without a `base`, `obstacle` says why there is none.
    `unused` counts the voters that were listed, but left out for having no weight. If some rows may be
    copies, `originals` lists the others.

    >>> from symbounds.voting import fixed_class
    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> print(vote.margins[:3].round(2))
    [1.   1.   0.33]
    """

    outputs: Callable[[slice], Array]
    weights: Array
    labels: Array
    base: BaseClass | None
    groups: Array | None = None
    obstacle: str = "no base class was given"
    geometry: Geometry | None = None
    notes: tuple[str, ...] = ()
    unused: int = 0
    originals: Array | None = None

    @classmethod
    def from_arrays(cls, outputs: Any, weights: Any, y: Any, base: BaseClass | None = None) -> Vote:
        """`outputs[i, k]` is voter k at row i, in [-1, 1]; 1 stands for the label that sorts last.

        The weights are scaled to add up to 1. Bounds need `base`, the class that the voters came from.
        """
        rows = count_rows(outputs, "outputs")
        table, given = dense(outputs, "outputs"), dense(weights, "weights")
        if table.ndim != 2 or given.shape != table.shape[1:] or not given.size:
            raise InputError(
                f"outputs needs a column for each weight, but the shapes are {table.shape} and {given.shape}"
            )
        if table.min() < -1 or table.max() > 1:
            raise InputError("the outputs of the voters must lie in [-1, 1]")
        if not isinstance(base, BaseClass | None):
            raise InputError(f"base must be a class such as fixed_class(100), not {base!r:.40}")
        if base and base.signs and not np.all(abs(table) == 1):
            raise InputError(f"the outputs must be -1 or 1 for {base.description}")
        shares = normalised(given)
        used = table[:, shares > 0]
        vote = cls(
            used.__getitem__, shares[shares > 0], read_labels(y, rows), base, unused=int(np.sum(shares == 0))
        )
        if base and base.count(rows) < len(vote.merged):
            raise InputError(f"{len(vote.merged)} different voters cannot come from {base.description}")
        return vote

    @classmethod
    def from_model(cls, model: Any, X: Any, y: Any, *, schema: Any = None, independent: bool = False) -> Vote:
        """The vote of a fitted model on its training rows, checked against the model's own decisions."""
        from symbounds.voting.models import read_model

        require_flags(independent=independent)
        return read_model(model, X, y, schema, independent=independent)

    def as_fixed(self) -> Vote:
        """The same vote, for a sample that its voters never saw: they are then the whole base class.

        The weights of arrays may have seen it, so voters with no weight count too. A model must not have.
        """
        size = len(self.weights)
        return self.but(base=fixed_class(size + self.unused), groups=np.arange(size), notes=())

    def paying(self, share: Fraction, note: str) -> Vote:
        """The same vote, as one of several that share the failure probability."""
        geometry = self.geometry and replace(self.geometry, share=self.geometry.share * share)
        return self.but(
            base=self.base and self.base.paying(share), geometry=geometry, notes=(*self.notes, note)
        )

    def but(self, **changes: Any) -> Vote:
        """With changes that leave the margins as they are, so that they are not computed again."""
        changed = replace(self, **changes)
        vars(changed)["margins"] = self.margins
        return changed

    def readings(self) -> list[Vote]:
        """This vote and, if rows may be copies, the one without them. A bound must hold for each."""
        if (rows := self.originals) is None:
            return [self]
        geometry = self.geometry and replace(self.geometry, margins=self.geometry.margins[rows])
        outputs, labels = (lambda part: self.outputs(rows[part])), self.labels[rows]
        without = replace(self, outputs=outputs, labels=labels, geometry=geometry, originals=None)
        vars(without)["margins"] = self.margins[rows]
        return [self, without]

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"Vote({len(self.weights)} voters, {len(self)} rows)"

    def runs(self) -> Iterator[Array]:
        """The outputs, some rows at a time."""
        return (self.outputs(rows).astype(float, copy=False) for rows in blocks(len(self), len(self.weights)))

    @cached_property
    def margins(self) -> Array:
        """y f(x) for each row."""
        votes = np.concatenate([run @ self.weights for run in self.runs()])
        return np.clip(self.labels * votes, -1, 1)

    @cached_property
    def sure_margins(self) -> Array:
        """The margins in order, each lowered by the allowance for rounding."""
        return np.maximum(np.sort(self.margins) - ROUNDING, -1)

    @cached_property
    def merged(self) -> Array:
        """The weight of each group. Merging too much is safe, so a collision of hashes does no harm."""
        groups = self.groups
        if groups is None:
            groups = np.sum([fingerprints(run, i) for i, run in enumerate(self.runs())], axis=0)
        return np.bincount(np.unique(groups, return_inverse=True)[1], self.weights)

    def margin_error(self, margin: Any) -> Any:
        """P_n(y f(x) <= margin), for a number or an array."""
        if np.isnan(levels := dense(margin, "the margin")).any():
            raise InputError("the margin must be a number")
        return np.searchsorted(np.sort(self.margins), levels, side="right") / len(self)

    def dimension(self, delta: Any) -> Any:
        """The dimension function e_n(f, delta) of (3.7), for a number or an array."""
        return dimension(self.weights, len(self), delta)

    def variances(self, clusters: Array | None = None) -> Array:
        """For each row, the pointwise variance (3.9); or (3.11), given each voter's cluster as an integer."""
        if clusters is None:
            clusters = np.zeros(len(self.weights), dtype=int)
        if np.shape(clusters) != self.weights.shape:
            raise InputError(f"clusters must have an entry for each of the {len(self.weights)} voters")
        index = np.unique(clusters, return_inverse=True)[1]
        members = self.weights[:, None] * (index[:, None] == np.arange(index.max() + 1))
        # alpha^2 sigma^2 = alpha sum(lambda h^2) - (sum(lambda h))^2, with the sums over the cluster.
        squares = members @ members.sum(axis=0)
        found = [(run * run) @ squares - np.square(run @ members).sum(axis=1) for run in self.runs()]
        return np.maximum(np.concatenate(found), 0)


def checked_vote(vote: object) -> Vote:
    if not isinstance(vote, Vote):
        raise InputError(f"expected a Vote, from Vote.from_model or Vote.from_arrays, but found {vote!r:.40}")
    return vote


def dimension(weights: Array, n: int, delta: Any) -> Any:
    deltas = dense(delta, "delta")
    if not np.all((deltas > 0) & (deltas <= 1)):
        raise InputError("delta must be above 0 and at most 1")
    return estimate(lookup("jaeger2005.dimension"), {"weights": weights, "n": n, "delta": deltas})
