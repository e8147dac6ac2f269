"""Pajor subsets: points on which the functions of an eps-packing stay more than eps/2 apart.

Finding one is covering pairs of functions by points. Where the pairs are too many to list, a cover of some is
tested on all, and the pairs that it misses are added.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, combinations
from operator import mul
from typing import Any

import numpy as np

from symbounds.catalog import resolve
from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Formula, Readable, number
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.distances import FARTHER, NEARER, Separation, blocks
from symbounds.geometry.entropy import largest_packing, packing
from symbounds.geometry.kernels import Array, Deadline, as_integers
from symbounds.geometry.results import Count
from symbounds.geometry.scalars import read_scale
from symbounds.geometry.search import smallest_cover
from symbounds.geometry.search.covers import greedy_cover
from symbounds.sampling import Options
from symbounds.sampling.batches import generator
from symbounds.sampling.experiments import number_at

METHODS = ("smallest", "greedy", "random")
# Pairs are taken this many (pair, point) cells at a time.
_CELLS = 4_000_000


def proof_size(
    values: Mapping[str, Readable], failure: Readable = "mendelson2001.lemma1.failure", most: int = 10**18
) -> int:
    """The least t at which the proof's bound on the chance of failure is below 1, or most + 1.

    `values` holds eps, p and the packing number D.
    """
    formula: Formula = resolve(failure, values).formula
    low, high = 0, 1
    while high <= most and not number_at(formula, {"t": number(high)}) < 1:
        low, high = high, 2 * high
    high = min(high, most + 1)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if number_at(formula, {"t": number(middle)}) < 1 else (middle, high)
    return high


def random_covers(apart: Array, rng: np.random.Generator, runs: int) -> list[list[int]]:
    """For each run, points drawn with replacement until every pair is apart on one of them."""
    pairs, n = apart.shape
    columns = as_integers(apart.T)
    covers: list[list[int]] = []
    for _ in range(runs):
        left, drawn = 2**pairs - 1, []
        while left:
            for point in rng.integers(n, size=64).tolist():
                drawn += [point] * bool(left)
                left &= ~columns[point]
        covers.append(drawn)
    return covers


def _counting_bound(separation: Separation, size: int) -> int:
    """The fewest points that could keep `size` of the functions apart.

    A point sorts the functions into groups inside which it separates none. Over the chosen points, the
    numbers of groups multiply to `size` at least; and only one function can be in the largest group of each.
    """
    groups, outside = [], []
    for ranks, reach in zip(separation.ranks.T, separation.reach.T, strict=True):
        below = np.append(0, np.bincount(ranks).cumsum())
        outside.append(len(ranks) - int((below[reach] - below[ranks]).max()))
        steps = np.zeros(len(below) - 1, dtype=int)
        steps[ranks] = reach
        rank = count = 0
        while rank < len(steps):
            rank, count = steps[rank], count + 1
        groups.append(count)
    products = accumulate(sorted(groups, reverse=True), mul, initial=1)
    sums = accumulate(sorted(outside, reverse=True), initial=1)
    return next(
        (k for k, ends in enumerate(zip(products, sums, strict=True)) if min(ends) >= size), len(groups)
    )


class _Pairs:
    """`apart` has a row for each pair met so far, and says which points separate it."""

    def __init__(self, separation: Separation) -> None:
        self.separation, self.rng = separation, generator(0)
        m, n = separation.ranks.shape
        self.most = max(_CELLS // n, 2 * m)
        self.all_known = m * (m - 1) // 2 <= self.most
        first, second = np.triu_indices(m, 1) if self.all_known else (np.arange(m - 1), np.arange(1, m))
        self.apart = self._table(first, second)

    def _table(self, first: Array, second: Array) -> Array:
        apart = self.separation.at_points(first, second)
        if not apart.any(axis=1).all():
            raise InputError("two of the rows are within eps/2 at every point, so they are no packing")
        return apart

    def _missed(self, points: list[int]) -> Array:
        """The table of some pairs that the points do not separate."""
        block, m = self.separation.anywhere(np.unique(points)), len(self.separation.ranks)
        found = []
        for start, end in blocks(m):
            close = np.flatnonzero(np.tril(~block(start, end), start - 1))
            if len(close) > (quota := 1 + self.most * (end - start) // m):
                close = self.rng.choice(close, quota, replace=False)
            found.append((start + close // end, close % end))
        return self._table(*map(np.concatenate, zip(*found, strict=True)))

    def completed(self, points: list[int], cover: Callable[[Array], list[int]]) -> list[int]:
        """Add to points that separate the pairs met so far, until they separate all."""
        while not self.all_known and len(missed := self._missed(points)):
            self.apart = np.vstack([self.apart, missed])[-4 * self.most :]
            points = points + cover(missed)
        return points


def _smallest(pairs: _Pairs, best: list[int], lower: int, deadline: Deadline) -> tuple[list[int], int]:
    while lower < len(best) and not deadline.passed:
        points, lower = smallest_cover(
            pairs.apart, deadline.share(1 if pairs.all_known else 0.5), at_least=lower
        )
        if len(points) < len(best):
            best = min(best, pairs.completed(points, greedy_cover), key=len)
        if deadline.left < 0.2:
            break
    return best, lower


def pajor_subset(
    functions: Any,
    eps: Readable,
    p: Readable = 2,
    *,
    rows: Sequence[int] | None = None,
    method: str = "smallest",
    seed: int = 0,
    timeout: float = 30,
) -> Count:
    """The fewest points that keep `rows`, by default the packing at eps in L_p, more than eps/2 apart.

    The methods "greedy" and "random" give one such set, as the upper end. A random one lists every draw.
    """
    whole, scale, deadline = as_class(functions), read_scale(eps), Deadline(timeout)
    if method not in METHODS:
        raise unknown_name("method", str(method), METHODS)
    rng = generator(int(Options(seed).seed))
    rows = tuple(
        packing(whole, scale, p, timeout=deadline.left / 2).witness["rows"] if rows is None else rows
    )
    if len(rows) < 2:
        return Count(0, 0, {"rows": rows, "points": ()})
    separation = Separation(whole.select(rows), scale / 2, strict=True)
    pairs, lower = _Pairs(separation), _counting_bound(separation, len(rows))
    cover = partial(_drawn, rng) if method == "random" else greedy_cover
    points = pairs.completed(cover(pairs.apart), cover)
    if method == "smallest":
        points, lower = _smallest(pairs, points, lower, deadline)
        points.sort()
    return Count(lower, len(points), {"rows": rows, "points": tuple(points)})


def _drawn(rng: np.random.Generator, apart: Array) -> list[int]:
    return random_covers(apart, rng, 1)[0]


def pajor_subset_of_any_rows(functions: Any, eps: Readable, p: Readable = 2, *, timeout: float = 30) -> Count:
    """The fewest points I with D(eps/2, L_inf(I)) >= D(eps, L_p): Lemma 1 as it is stated."""
    whole: FiniteClass = as_class(functions)
    scale, deadline = read_scale(eps), Deadline(timeout)
    packed = packing(whole, scale, p, timeout=deadline.left / 3)
    known = pajor_subset(whole, scale, rows=packed.witness["rows"], timeout=deadline.left / 2)
    separation, m = Separation(whole.distinct, scale / 2, strict=True), whole.distinct.functions
    least = _counting_bound(separation, packed.lower)
    if not packed.exact:
        return Count(least, whole.points)
    for size in range(least, known.upper):
        refuted = True
        for points in combinations(range(whole.points), size):
            if deadline.passed:
                return Count(least, known.upper, known.witness)
            apart = separation.anywhere(np.array(points))(0, m)
            found = largest_packing(whole, np.where(apart | apart.T, np.int8(FARTHER), NEARER), deadline)
            if found.lower >= packed.lower:
                return Count(least, size, {"rows": found.witness["rows"], "points": points})
            refuted &= found.upper < packed.lower
        least += refuted
    return Count(least, known.upper, known.witness)
