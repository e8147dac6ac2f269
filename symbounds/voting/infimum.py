"""The infimum of Jaeger's Theorems 2 to 5 over delta and gamma.

Between two margins the margin error is constant and the rest falls with delta, so the infimum is a left
limit at a margin, or at delta = 1. Likewise gamma is just above three times a variance, or equal to delta.
The repaired Theorems 4 and 5 depend on delta and gamma only through the shares and the integers N_1, N_2 and
L, so there each is the least that gives one of them its value. Branch and bound runs over these candidates.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from symbounds.bounds import Bound
from symbounds.catalog import lookup
from symbounds.errors import InputError, unknown_name
from symbounds.voting.classes import fixed_class
from symbounds.voting.clusters import Clusters, refinements
from symbounds.voting.data import dense, failure_of
from symbounds.voting.entries import Array, enclosed_above, estimate, level
from symbounds.voting.results import RiskBound, largest
from symbounds.voting.vote import ROUNDING, Vote, checked_vote, normalised

TABULATED = tuple(f"jaeger2005.theorem{k}{form}" for k in (2, 3, 4, 5) for form in ("", ".repaired"))
THEOREMS = (*TABULATED, "jaeger2005.theorem3.repaired_dyadic", "jaeger2005.theorem5_simplified")
CLUSTERS_TRIED = 6
# Moves a candidate off a jump by more than floats can err in finding the jump.
_NUDGE = 2.0**-48
_LARGEST = 2**44


def _entry(theorem: str) -> Bound:
    name = "jaeger2005." + str(theorem).removeprefix("jaeger2005.")
    if name not in THEOREMS:
        raise unknown_name("theorem", theorem, THEOREMS)
    return lookup(name)


def _split(low: Array, high: Array, pieces: int) -> tuple[Array, Array]:
    """Cut each box of integers, a column of `low` and `high`, into pieces along every axis."""
    steps = np.arange(pieces + 1)
    for axis in range(len(low)):
        start, stop = low[axis, :, None], high[axis, :, None] + 1
        cuts = start + (stop - start) * steps // pieces
        # A range over many orders of magnitude is cut at equal ratios.
        if (vast := stop[:, 0] > 2**24 + 16 * start[:, 0]).any():
            ratios = (stop[vast] / np.maximum(start[vast], 1)) ** (steps[1:-1] / pieces)
            cuts[vast, 1:-1] = np.maximum(start[vast], 1) * ratios
        filled = (cuts[:, :-1] < cuts[:, 1:]).ravel()
        low, high = low.repeat(pieces, axis=1), high.repeat(pieces, axis=1)
        low[axis], high[axis] = cuts[:, :-1].ravel(), cuts[:, 1:].ravel() - 1
        if not filled.all():
            low, high = low.compress(filled, axis=1), high.compress(filled, axis=1)
    return low, high


def _least(floor: Callable[[Array, Array], Array], box: Array, best: float) -> tuple[float, Array | None]:
    """The least value below `best`, and where. `floor` is below the values in a box, and exact on a point."""
    low, high, where, floors = box[:, :1], box[:, 1:], None, np.zeros(1)
    while low.size:
        # The middles of the most promising boxes go along as boxes of one point.
        promising = np.argpartition(floors, min(63, len(floors) - 1))[:64]
        middles = (low[:, promising] + high[:, promising]) // 2
        pieces = int(np.clip((512 / len(floors)) ** (1 / len(low)), 2, 256))
        low, high = (np.hstack([end, middles]) for end in _split(low, high, pieces))
        floors, single = floor(low, high), (low == high).all(axis=0)
        least = np.where(single, floors, np.inf).argmin()
        if single[least] and floors[least] < best:
            best, where = float(floors[least]), low[:, least]
        kept = (floors < best) & ~single
        low, high, floors = low.compress(kept, axis=1), high.compress(kept, axis=1), floors[kept]
    return best, where


@dataclass(frozen=True)
class _Problem:
    """An entry, the values that stay fixed, and the sorted margins and variances."""

    entry: Bound
    values: Mapping[str, Any]
    margins: Array
    variances: Array

    def margin_error(self, delta: Any) -> Any:
        return np.searchsorted(self.margins, 2 * delta, side="right")

    def variance_mass(self, gamma: Any) -> Any:
        """The count at or above gamma/3, which is rounded down."""
        return len(self.margins) - np.searchsorted(self.variances, np.nextafter(gamma / 3, 0))

    def _unrounded(self, part: str, gamma: float = 1.0) -> float:
        """An integer part of the entry at delta = 1, before it is rounded up."""
        body = dict(self.entry.parts)[part].args[0]
        return float(estimate(self.entry, {**self.values, "delta": 1.0, "gamma": gamma}, body))

    @cached_property
    def _scales(self) -> dict[str, float]:
        """N_2 is a multiple of 1/gamma, L of 1/delta, and N_1 is a gamma/delta^2 + b/delta."""
        parts = dict(self.entry.parts)
        if "N_1" not in parts:
            return {}
        b = self._unrounded("N_1", 0.0)
        rest: dict[str, float] = {name: self._unrounded(name) for name in ("N_2", "L") if name in parts}
        return {"a": self._unrounded("N_1") - b, "b": b, **rest}

    def _gammas(self, family: str, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """The least and the most gamma of a range of candidates, and the least variance mass."""
        if family == "variances":
            least, most = (np.clip(self.variances[end] * (3 + 12 * _NUDGE), _NUDGE, 1) for end in (low, high))
            return least, most, len(self.margins) - 1 - high
        least, most = (np.minimum(self._scales["N_2"] / end * (1 + _NUDGE), 1) for end in (high, low))
        return least, most, self.variance_mass(most)

    def _printed_corner(self, family: str, low: Array, high: Array) -> dict[str, Array]:
        """delta is just below half of the margin with its index; past the last, it is 1."""
        n = len(self.margins)
        delta = np.where(high[0] < n, self.margins.take(high[0], mode="clip") * (0.5 - _NUDGE), 1.0)
        corner = {"delta": delta, "margin_error": low[0] / n}
        if family == "diagonal":
            corner |= {"gamma": delta, "variance_mass": self.variance_mass(delta) / n}
        elif family:
            least, _, mass = self._gammas(family, low[1], high[1])
            # max(gamma, delta)/delta^2 falls with delta, so this is still the least corner.
            corner |= {"gamma": np.maximum(least, delta), "variance_mass": mass / n}
        return corner

    def _repaired_corner(self, step: str, family: str, low: Array, high: Array) -> dict[str, Array]:
        """The first index is the value of `step`, which is N_1 or L."""
        n, scales = len(self.margins), self._scales
        least, most, mass = self._gammas(family, low[1], high[1])
        corner = {"gamma": least, "variance_mass": mass / n, "N_2": np.ceil(scales["N_2"] / most)}
        if step == "L":
            small, large = (np.minimum(scales["L"] / end * (1 + _NUDGE), 1) for end in (high[0], low[0]))
        else:
            a, b = scales["a"], scales["b"]
            small, large = (
                (b + np.sqrt(b * b + 4 * a * gamma * N)) / (2 * N) * (1 + _NUDGE)
                for N, gamma in ((high[0], least), (low[0], most))
            )
            # No delta up to 1 gives so few voters.
            corner["N_1"] = np.where(small <= 1, low[0], 1e100)
        return {**corner, "delta": np.minimum(large, 1), "margin_error": self.margin_error(small) / n}

    def _families(self) -> list[tuple[Callable[[Array, Array], dict[str, Array]], list[tuple[int, int]]]]:
        """For each family of candidates, the corner of a box where every term is least, and the whole box."""
        margins = (int(np.searchsorted(self.margins, 1e-150)), len(self.margins))
        if "gamma" not in self.entry.infimum_over:
            return [(partial(self._printed_corner, ""), [margins])]
        usable = int(np.searchsorted(self.variances, 1 / (3 + 12 * _NUDGE)))
        gammas = {"variances": (0, usable - 1)} if usable else {}
        if not self._scales:
            diagonal = (partial(self._printed_corner, "diagonal"), [margins])
            return [
                diagonal,
                *((partial(self._printed_corner, each), [margins, gammas[each]]) for each in gammas),
            ]
        gammas["N_2"] = (int(self._scales["N_2"]), _LARGEST)
        steps = ["N_1", "L"] if "L" in self._scales else ["N_1"]
        return [
            (partial(self._repaired_corner, step, family), [(1, _LARGEST), indices])
            for step in steps
            for family, indices in gammas.items()
        ]

    def _floor(self, corner: Callable[[Array, Array], dict[str, Array]], low: Array, high: Array) -> Array:
        return estimate(self.entry, {**self.values, **corner(low, high)})

    def solve(self) -> RiskBound:
        n, best, at = len(self.margins), np.inf, {}
        for corner, box in self._families():
            best, where = _least(partial(self._floor, corner), np.array(box), best)
            if where is not None:
                found = corner(where[:, None], where[:, None])
                at = {name: float(found[name][0]) for name in self.entry.infimum_over}
        counts = {"margin_error": Fraction(int(self.margin_error(at["delta"])), n)}
        if "gamma" in at:
            counts["variance_mass"] = Fraction(int(self.variance_mass(at["gamma"])), n)
        return RiskBound(self.entry.name, enclosed_above(self.entry, {**self.values, **counts, **at}), at)


def _sorted(values: Any, name: str, least: float, most: float) -> Array:
    found = dense(values, name)
    if found.ndim != 1 or len(found) < 2:
        raise InputError(f"{name} must be a list of at least two numbers")
    found = np.sort(found.astype(float, copy=False))
    if not (found[0] >= least and found[-1] <= most):
        raise InputError(f"{name} must lie in [{least}, {most}]")
    return found


def infimum(
    theorem: str,
    margins: Any,
    *,
    G: Any,
    confidence: float = 0.95,
    weights: Any = None,
    variances: Any = None,
    alpha: Any = None,
) -> RiskBound:
    """One of Theorems 2 to 5, such as "theorem2.repaired", at its best delta and gamma. It is not clipped.

    G is the count on 2n points. Theorem 3 needs `weights`, Theorem 4 the pointwise `variances`, and Theorem 5
    the cluster `variances` and the cluster weights `alpha`.

    >>> print(infimum("theorem2", [0.5] * 100_000, G=1000).figure)
    0.4080
    """
    entry, ordered = _entry(theorem), _sorted(margins, "the margins", -1, 1)
    n = len(ordered)
    values = {"n": n, "t": level(failure_of(confidence)), "G": fixed_class(G).count(2 * n), "m": 2}
    for name, given in {"weights": weights, "alpha": alpha}.items():
        if name in entry.names:
            if given is None or np.ndim(given) != 1 or not len(given):
                raise InputError(f"{entry.name} needs a list for {name}")
            values[name] = normalised(dense(given, name))
    spread = np.zeros(0)
    if "gamma" in entry.names:
        if np.shape(variances) != (n,):
            raise InputError(f"{entry.name} needs a variance for each margin")
        spread = _sorted(variances, "the variances", 0, 1 + ROUNDING)
    return _Problem(entry, values, ordered, spread).solve()


class JaegerBounds:
    """Theorems 2 to 5 on one vote. Theorem 5 takes the best of the clusters that the search finds."""

    def __init__(self, vote: Vote, failure: Fraction) -> None:
        self.vote, self.failure = vote, failure
        self._search, self._found = refinements(vote), list[Clusters]()

    def obstacle(self, entry: Bound) -> str:
        if self.vote.base is None:
            return self.vote.obstacle
        if len(self.vote) < 2:
            return "it needs two rows"
        if self.vote.base.hull and {"weights", "gamma"}.intersection(entry.names):
            return "the voters are mixtures of base functions"
        return ""

    def _problems(self, entry: Bound) -> list[_Problem]:
        vote, base = self.vote, self.vote.base
        assert base is not None
        n, t = len(vote), level(self.failure * base.share)
        values = {"n": n, "t": t, "G": base.count(2 * n), "m": 2}
        if "gamma" not in entry.names:
            sparsity = {"weights": vote.weights} if "weights" in entry.names else {}
            return [_Problem(entry, values | sparsity, vote.sure_margins, np.zeros(0))]
        count = CLUSTERS_TRIED if "alpha" in entry.names else 1
        self._found += islice(self._search, max(0, count - len(self._found)))
        return [
            _Problem(
                entry, {**values, "alpha": each.alpha}, vote.sure_margins, np.sort(each.variances) + ROUNDING
            )
            for each in self._found[:count]
        ]

    def least(self, theorem: str) -> RiskBound:
        entry = _entry(theorem)
        if reason := self.obstacle(entry):
            return RiskBound(entry.name, None, reason=reason)
        solved = [(problem.solve(), problem) for problem in self._problems(entry)]
        best, problem = min(solved, key=lambda pair: pair[0].bound or 0)
        clusters = {"p": len(problem.values["alpha"])} if "alpha" in entry.names else {}
        return RiskBound(entry.name, best.bound, {**best.at, **clusters})

    def curve(self, theorem: str, deltas: Array) -> Array:
        """The bound at each delta, in floats, with the best gamma of a grid."""
        entry = _entry(theorem)
        if reason := self.obstacle(entry):
            raise InputError(f"{entry.name} does not apply: {reason}")
        n, curves = len(self.vote), []
        for problem in self._problems(entry):
            at = {"delta": deltas, "margin_error": problem.margin_error(deltas) / n}
            if "gamma" in entry.names:
                gammas = np.geomspace(1e-4, 1, 200)[:, None]
                at["gamma"] = gammas if "N_2" in dict(entry.parts) else np.maximum(gammas, deltas)
                at["variance_mass"] = problem.variance_mass(at["gamma"]) / n
            curves.append(np.atleast_2d(estimate(entry, {**problem.values, **at})).min(axis=0))
        return np.min(curves, axis=0)


def jaeger_bound(vote: Vote, theorem: str, *, confidence: float = 0.95) -> RiskBound:
    """One of Theorems 2 to 5 on a vote, such as "theorem3" or "theorem3.repaired", at its infimum.

    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> print(jaeger_bound(vote, "theorem2").figure)
    6.213
    """
    failure = failure_of(confidence)
    return largest(JaegerBounds(each, failure).least(theorem) for each in checked_vote(vote).readings())
