"""Signs that rows are not independent draws: copies, and classes that were filled up.

No test can settle it, as a bootstrap is an independent sample from a small population. So rows that may be
copies get the larger of two bounds, with the repeats and without, which holds in either case. A class that
was filled up may have lost rows too, and then no bound is known to hold.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from symbounds.errors import InputError
from symbounds.voting.data import blocks, dense, fingerprints
from symbounds.voting.entries import Array

OVERRIDE = "if they are independent draws, say so with independent=True or --independent"
# A hold-out is refused if chance would put so many training rows in it less often than this.
_BY_CHANCE = 1e-4
# Fewer distinct rows than this are the values of a discrete variable, and not a sample that was copied.
_FEW = 20
_PROBES = 16
_COMMON_ROWS = 5000
_NEIGHBOURS = 32
_FOLDED_WIDTH = 32


@dataclass(frozen=True, eq=False)
class Signs:
    """Why the rows look `rebalanced`; or the `originals`, if the other rows may be copies."""

    rebalanced: str = ""
    originals: Array | None = None

    def notes(self, rows: int, kind: str) -> tuple[str, ...]:
        if self.originals is None:
            return ()
        return (
            f"{rows - len(self.originals)} of the {rows} {kind} rows may be copies, so a bound on them is"
            f" the larger of those with and without the repeats; {OVERRIDE}",
        )


def _as_numbers(*tables: Any) -> Array:
    """The tables, one above the other. Equal rows stay equal, and rows of numbers stay on their lines."""
    if any(map(sparse.issparse, tables)):
        rows = sparse.vstack([sparse.csr_array(each) for each in tables], format="csr").sorted_indices()
        j = np.arange(rows.shape[1])
        return (rows @ sparse.csr_array((2 + np.sin(j), (j, j % _FOLDED_WIDTH)))).toarray()
    try:
        found = [dense(each, "X") for each in tables]
    except InputError:
        code = np.vectorize(lambda cell: hash(cell if isinstance(cell, int | float) else str(cell)), [float])
        found = [code(np.asarray(each, dtype=object)) for each in tables]
    found = [each.reshape(len(each), -1) for each in found]
    if len({each.shape[1] for each in found}) > 1:
        raise InputError("the hold-out and the training rows differ in their number of columns")
    return found[0] if len(found) == 1 else np.concatenate(found)


def _hashes(table: Array) -> Array:
    return np.concatenate([fingerprints(table[run].T) for run in blocks(*table.shape)])


def _some(rows: Array, count: int) -> Array:
    return np.random.default_rng(0).choice(rows, min(count, len(rows)), replace=False)


def _expected_repeats(table: Array, distinct: Array, probe: int, common: Array) -> float:
    """How often chance would repeat a row, judged by the rows that differ from it in one feature alone.

    Each of those could have had the row's value there, at the odds that the value has in the `common` rows.
    """
    own, lowest = table[probe], common.min(axis=0)
    near, distance = distinct[distinct != probe], np.zeros(len(distinct) - 1)
    for j in range(len(own)):
        # A change of category moves two one-hot columns, each from or to its lowest value.
        others = table[near, j]
        distance += (others != own[j]) * np.where(np.minimum(others, own[j]) == lowest[j], 0.5, 1)
        near, distance = near[distance <= 1], distance[distance <= 1]
    matches = (common == own).sum(axis=0)
    odds = np.maximum(matches - 1, 0) / np.maximum(len(common) - matches, 1)
    differs = table[near] != own
    return float(np.where(differs.any(axis=1), (differs * odds).max(axis=1), 1).sum())


def _beyond_chance(table: Array, distinct: Array, repeated: Array) -> bool:
    if table.shape[1] == 1:
        # The least gap between m values of a continuous variable is about 1/m^2 of their range.
        values = np.unique(table[distinct]).astype(float)
        return bool(np.diff(values).min() * len(values) ** 1.5 < np.ptp(values))
    common = table[_some(distinct, _COMMON_ROWS)]
    expected = [_expected_repeats(table, distinct, probe, common) for probe in _some(repeated, 2 * _PROBES)]
    return bool(np.median(expected) < 0.05)


def _on_a_line(steps: Array) -> bool:
    """Whether two of the steps from a row to its neighbours are parallel, and not as steps on a grid are."""
    spread = abs(steps).max(axis=0)
    steps = steps / np.where(spread > 0, spread, 1)
    # Steps along an axis are parallel for other reasons.
    steps = steps[(abs(steps) > 0.05 * abs(steps).max(axis=1, keepdims=True)).sum(axis=1) > 1]
    lengths = np.linalg.norm(steps, axis=1)
    first, second = np.nonzero(np.triu(abs(steps @ steps.T) > np.outer(lengths, lengths) * (1 - 2e-10), 1))
    multiples = np.outer(lengths[first] / (lengths[first] + lengths[second]), np.arange(1, 25))
    return bool(np.any(abs(multiples - multiples.round()).min(axis=1) > 1e-3))


def _share_interpolated(table: Array, members: Array, suspects: Array) -> float:
    """SMOTE and its relatives put new rows on the segments between neighbours of one class."""
    if len(members) < _FEW or len(suspects) < _PROBES:
        return 0
    points = table[members].astype(float, copy=False)
    points -= points.mean(axis=0)
    points /= abs(points).max() or 1
    squares, found = np.einsum("ij,ij->i", points, points), list[bool]()
    probes: Array = np.searchsorted(members, _some(suspects, 4 * _PROBES))
    count = min(_NEIGHBOURS, len(members) - 1)
    for start in range(0, len(probes), _PROBES):
        batch = probes[start : start + _PROBES]
        for probe, products in zip(batch, points[batch] @ points.T, strict=True):
            nearest = np.argpartition(squares - 2 * products, count)[: count + 1]
            found.append(_on_a_line(points[nearest] - points[probe]))
        if not any(found):
            break
    return float(np.mean(found)) if sum(found) >= 8 else 0


@dataclass(frozen=True)
class _Class:
    """One class's rows. The `new` ones repeat no earlier row; `repeated` counts the rows that recur."""

    rows: Array
    new: Array
    repeated: int
    copied: bool
    interpolated: float

    @property
    def repeats(self) -> float:
        return 1 - len(self.new) / len(self.rows) if len(self.rows) else 0


def _filling(classes: list[_Class], balanced: bool) -> str:
    """Real data often repeat more in one class. Oversampling does so markedly, and in the rarer class."""
    least, most = sorted(each.interpolated for each in classes)
    if most > 4 * least:
        return "many rows of one class lie on segments between others, as after SMOTE"
    rare, common = sorted(classes, key=lambda each: len(each.new))
    # A few rows that are frequent, such as a row of zeros, do not fill a class up.
    if rare.repeated < 5 or len(rare.rows) - len(rare.new) < 10:
        return ""
    copied = rare.copied and rare.repeats > max(0.2, 4 * common.repeats)
    if copied or (balanced and 1 - common.repeats > 1.5 * (1 - rare.repeats)):
        shares = f"{rare.repeats:.0%} of one class and {common.repeats:.0%} of the other"
        return f"{shares} are repeats, as after oversampling"
    return ""


def _examine(table: Array, hashes: Array, labels: Array, start: int) -> Signs:
    """The rows from `start` on, which may also repeat, or be made from, the rows before them."""
    _, first, kinds, counts = np.unique(
        hashes + (labels > 0), return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) < _FEW:
        return Signs()
    present, classes = np.bincount(kinds[start:], minlength=len(first)) > 0, []
    for label in (-1, 1):
        alike = labels[first] == label
        mine = alike & present
        repeated, new = first[mine & (counts > 1)], first[mine & (first >= start)]
        tiled = mine.sum() >= _FEW and np.gcd.reduce(counts[mine]) > 1
        copied = tiled or (repeated.size > 0 and _beyond_chance(table, first, repeated))
        interpolated = _share_interpolated(table, np.sort(first[alike]), new)
        classes.append(
            _Class(start + np.flatnonzero(labels[start:] == label), new, len(repeated), copied, interpolated)
        )
    if reason := _filling(classes, balanced=labels.sum() == 0):
        return Signs(reason)
    if not any(each.copied for each in classes):
        return Signs()
    return Signs(
        originals=np.sort(np.concatenate([each.new if each.copied else each.rows for each in classes]))
        - start
    )


def examine(X: Any, labels: Array) -> Signs:
    table = _as_numbers(X)
    return _examine(table, _hashes(table), labels, 0)


def _refuse_reuse(training: Array, holdout: Array) -> None:
    """Rows repeat by chance in discrete data, but then they repeat within the training rows too."""
    n, counts = len(training), np.unique(training, return_counts=True)[1]
    # A new row is a training row about as often as a training row is another. This is generous to that.
    chance = min(1.0, 2 * float(counts[counts > 1].sum()) / n + min(0.1, 30 / n))
    shared = int(np.isin(holdout, training).sum())
    if np.array_equal(training, holdout) or special.bdtrc(shared - 1, len(holdout), chance) < _BY_CHANCE:
        raise InputError(
            f"{shared} of the {len(holdout)} hold-out rows are training rows; a hold-out must be new"
        )


def examine_holdout(parts: list[tuple[Any, Array]], *, independent: bool) -> Signs:
    """`parts` has the training rows and labels, if they are known, and then those of the hold-out."""
    table, labels = _as_numbers(*(X for X, _ in parts)), np.concatenate([y for _, y in parts])
    hashes, start = _hashes(table), len(labels) - len(parts[-1][1])
    if start:
        _refuse_reuse(hashes[:start], hashes[start:])
    signs = Signs() if independent else _examine(table, hashes, labels, start)
    if signs.rebalanced:
        raise InputError(
            f"the hold-out is not of independent draws: {signs.rebalanced}. Set it aside before the classes"
            f" are balanced; {OVERRIDE}"
        )
    return signs
