"""The fat-shattering and VC dimensions, by depth-first search over points and levels.

k shattered points split the functions into 2^k cells. To reach d points, each cell needs 2^(d-k-1) functions
on each side of the next level. The levels of a point that pass this test form an interval, which only shrinks
as the search goes deeper; a point whose interval is empty is dropped.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.formulas import Readable
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.kernels import Array, Deadline, Kernel, helper, slices
from symbounds.geometry.results import Count
from symbounds.geometry.scalars import read_scale

_RUNNING, _FOUND, _EXHAUSTED = range(3)
# Among very many points, a search of a few finds a shattered set sooner.
_FEW_POINTS = 32


@helper
def _least_level(
    sides: Array, point: int, rows: Array, depth: int, start: int, end: int, need: int, least: int, most: int
) -> int:
    """The least level from `least` that has `need` of the cell's functions on its side, or most + 1."""
    level, beyond = least, most + 1
    first = True
    while least < beyond:
        count = 0
        # With unsigned indices, numba does not test for negative ones.
        for i in range(np.uint64(start), np.uint64(end)):
            count += sides[point, rows[depth, i]] <= level
            if count >= need:
                break
        if count >= need:
            beyond = level
        else:
            least = level + 1
        # Most often the interval stays as it is, or vanishes: its ends are tried before its middle.
        level = most if first else (least + beyond) // 2
        first = False
    return least


@helper
def _split(low: Array, high: Array, point: int, level: int, rows: Array, edges: Array, depth: int) -> int:
    """Halve each cell, and return the smallest half."""
    filled, smallest, fewest = 0, 0, rows.shape[1]
    for half in range(2 << depth):
        before = filled
        sides, limit = (high, -level) if half & 1 else (low, level)
        for i in range(edges[depth, half >> 1], edges[depth, (half >> 1) + 1]):
            rows[depth + 1, filled] = rows[depth, i]
            filled += sides[point, rows[depth, i]] <= limit
        edges[depth + 1, half + 1] = filled
        if filled - before < fewest:
            smallest, fewest = half, filled - before
    return smallest


@Kernel
def _descend(
    steps: int, low: Array, high: Array, rows: Array, edges: Array, options: Array, path: Array, at: Array
) -> int:
    """options[depth] lists (point, least level, greatest level); path[depth] is (the number of options, the
    one being tried, how many of its levels were tried, the last of them).
    """
    target, depth = len(path), at[0]
    while steps > 0:
        count, option, tried = path[depth, 0], path[depth, 1], path[depth, 2]
        steps -= 5
        if count - option < target - depth:
            if depth == 0:
                return _EXHAUSTED
            depth -= 1
            continue
        point, least, most = options[depth, option, 0], options[depth, option, 1], options[depth, option, 2]
        if tried > most - least:
            path[depth, 1], path[depth, 2] = option + 1, 0
            continue
        level = (least + most) // 2 + ((tried + 1) // 2 if tried & 1 else -(tried // 2))
        path[depth, 2], path[depth, 3] = tried + 1, level
        if depth == target - 1:
            return _FOUND
        cell = _split(low, high, point, level, rows, edges, depth)
        steps -= 2 * edges[depth, 1 << depth]
        cells, need, kept = 2 << depth, 1 << (target - depth - 2), 0
        for other in range(option + 1, count):
            if kept + count - other < target - depth - 1:
                break
            point, least, most = options[depth, other, 0], options[depth, other, 1], options[depth, other, 2]
            for _ in range(cells):
                start, end = edges[depth + 1, cell], edges[depth + 1, cell + 1]
                steps -= 3 * (end - start)
                least = _least_level(low, point, rows, depth + 1, start, end, need, least, most)
                most = -_least_level(high, point, rows, depth + 1, start, end, need, -most, -least)
                if least > most:
                    # The next point starts at the cell that stopped this one.
                    break
                cell = (cell + 1) & (cells - 1)
            if least <= most:
                options[depth + 1, kept, 0] = point
                options[depth + 1, kept, 1], options[depth + 1, kept, 2] = least, most
                kept += 1
        depth += 1
        path[depth, 0], path[depth, 1], path[depth, 2] = kept, 0, 0
    at[0] = depth
    return _RUNNING


def most_shattered(functions: FiniteClass) -> int:
    """Shattering d points takes 2^d functions."""
    return min(functions.points, functions.functions.bit_length() - 1)


class _Search:
    """Function i is low at level l of point j if low[j, i] <= l, and high if high[j, i] <= -l."""

    def __init__(self, functions: FiniteClass, scale: Fraction) -> None:
        self.functions, self.scale = functions, scale
        self.low, self.high = np.empty((2, functions.points, functions.functions), dtype=np.int32)
        for point in range(functions.points):
            keys, ranks, reach = functions.ladder(point, 2 * scale, strict=False)
            # A level sits `scale` above a value. Of those with the same high side, the highest is best.
            tops = np.flatnonzero(reach < np.append(reach[1:], len(keys)))
            self.low[point] = np.searchsorted(tops, np.arange(len(keys)))[ranks]
            self.high[point] = 1 - np.searchsorted(reach[tops], np.arange(len(keys)), side="right")[ranks]
        self._sorted = np.sort(self.low), np.sort(self.high)
        self.points: list[int] = []
        self.levels: list[int] = []
        self.upper = most_shattered(functions)
        while self.upper and len(self._options(self.upper)) < self.upper:
            self.upper -= 1

    def _options(self, target: int) -> Array:
        least, most = (each[:, 2 ** (target - 1) - 1] for each in self._sorted)
        options: Array = np.column_stack([np.arange(len(least)), least, -most])[least <= -most]
        return options

    def seek(self, target: int, most_points: int | None = None) -> Iterator[None]:
        """Look for `target` shattered points, a slice at a time, while the answer is open."""
        first = self._options(target)
        if most_points and len(first) <= most_points:
            return
        first = first[:most_points]
        m = self.functions.functions
        rows, edges = np.zeros((target, m + 1), dtype=np.uint32), np.zeros((target, m + 1), dtype=np.int64)
        options, path = (
            np.zeros((target, len(first), 3), dtype=np.int64),
            np.zeros((target, 4), dtype=np.int64),
        )
        rows[0, :m], edges[0, 1], options[0], path[0, 0] = np.arange(m), m, first, len(first)
        at = np.zeros(1, dtype=np.int64)
        for steps in slices():
            if not len(self.points) < target <= self.upper:
                return
            cost = max(steps, m * len(first))
            status = _descend(cost, steps, self.low, self.high, rows, edges, options, path, at)
            if status == _FOUND:
                self.points, self.levels = options[range(target), path[:, 1], 0].tolist(), path[:, 3].tolist()
            elif status == _EXHAUSTED:
                self.upper = self.upper if most_points else target - 1
                return
            yield

    def climb(self, most_points: int | None = None) -> Iterator[None]:
        target = 0
        while (target := max(target, len(self.points)) + 1) <= self.upper:
            yield from self.seek(target, most_points)
            if len(self.points) < target:
                return

    def lower_the_ceiling(self) -> Iterator[None]:
        while self.upper > len(self.points) + 1:
            for _ in self.seek(self.upper):
                yield
                if self.upper <= len(self.points) + 1:
                    return

    def witness(self, rows: Array) -> dict[str, tuple[Any, ...]]:
        """The points, their levels, and a row for each pattern: bit k of its place says high at point k."""
        levels, patterns = [], np.zeros(self.functions.functions, dtype=np.int64)
        for k, (point, level) in enumerate(zip(self.points, self.levels, strict=True)):
            low, high = self.low[point] <= level, self.high[point] <= -level
            levels.append(self.functions.exact(self.functions.keys[low, point].max()) + self.scale)
            patterns |= np.where(low | high, high.astype(np.int64) << k, -1)
        found, first = np.unique(patterns, return_index=True)
        shattering = tuple(rows[first[found >= 0]].tolist())
        return {"points": tuple(self.points), "levels": tuple(levels), "rows": shattering}


def fat_shattering(functions: Any, eps: Readable, *, timeout: float = 30) -> Count:
    """The most points with levels s at which the class has every pattern of f >= s + eps or f <= s - eps."""
    return shattered_at(as_class(functions), read_scale(eps), timeout)


def shattered_at(whole: FiniteClass, scale: Fraction, timeout: float) -> Count:
    deadline = Deadline(timeout)
    search = _Search(whole.distinct, scale)
    # Sorting a huge class may take all the time, and the first few points come quickly.
    deadline = Deadline(max(deadline.left, timeout / 4))
    turns = [search.climb(), search.climb(_FEW_POINTS), search.lower_the_ceiling()]
    while len(search.points) < search.upper:
        for turn in turns:
            next(turn, None)
        if deadline.passed:
            break
    return Count(len(search.points), search.upper, search.witness(whole.distinct_rows))


def vc_dimension(functions: Any, *, timeout: float = 30) -> Count:
    """The VC dimension of a class with at most two values, whichever they are."""
    whole = as_class(functions)
    if not whole.two_valued:
        raise InputError("the VC dimension needs a class with two values; use fat_shattering")
    found = fat_shattering(whole.highest, Fraction(1, 2), timeout=timeout)
    return Count(found.lower, found.upper, {name: found.witness[name] for name in ("points", "rows")})
