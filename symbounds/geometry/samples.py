"""rav: the largest sample on which the mean of max |sum of sign_i f(x_i)| can reach eps times its size.

Samples may repeat points. The best mean over the size never grows with the size, so the answer is exact once
no sample of the next size reaches eps.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations_with_replacement
from typing import Any

import numpy as np

from symbounds.formulas import Readable
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.kernels import Deadline
from symbounds.geometry.results import Count
from symbounds.geometry.scalars import read_scale
from symbounds.geometry.signs import mean_of_largest, merged_columns, states

# The work of the largest sample that is evaluated, and its size.
_MOST_SUMS, _MOST_SIZE = 30_000_000, 20_000
_MOST_CANDIDATES = 64

# How often each point is taken.
Sample = Counter[int]


class _Search:
    def __init__(self, functions: FiniteClass, eps: Fraction, deadline: Deadline) -> None:
        self.functions, self.eps, self.deadline = functions, eps, deadline
        points = merged_columns(functions.keys)[0]
        self.points: list[int] = points[
            np.argsort(-np.abs(functions.keys[:, points]).max(axis=0), kind="stable")
        ].tolist()
        self.best: Sample = Counter()
        self._integers: dict[int, tuple[Any, int]] = {}

    def mean(self, sample: Sample) -> Fraction | None:
        """None if the sample is too large to evaluate."""
        counts, size, functions = list(sample.values()), sample.total(), self.functions
        slow = 1 if functions.on_grid else 50
        if (
            size > _MOST_SIZE
            or states(counts) * (slow * functions.functions + size * (size > 36)) > _MOST_SUMS + size**2
        ):
            return None
        if functions.on_grid:
            columns, denominator = functions.keys[:, list(sample)], functions.denominator
        else:
            for point in sample.keys() - self._integers.keys():
                self._integers[point] = functions.integers([point])
            parts = [self._integers[point] for point in sample]
            denominator = math.lcm(*(below for _, below in parts))
            columns = np.hstack([column.astype(object) * (denominator // below) for column, below in parts])
        if len(sample) == 1:
            columns = np.abs(columns).max(axis=0, keepdims=True)
        found = mean_of_largest(columns, counts)
        return None if found is None else found / denominator

    def reaches(self, sample: Sample) -> bool | None:
        """Whether it does, if that can be told. The largest sample that does is kept."""
        if (mean := self.mean(sample)) is None:
            return None
        if (reached := mean >= self.eps * sample.total()) and sample.total() > self.best.total():
            self.best = sample
        return reached

    def spread_over(self, points: Sequence[int]) -> None:
        """The largest even sample on these points, by doubling the step and then halving it."""
        step, growing = 1, True
        while step and (len(points) == 1 or not self.deadline.passed):
            each, more = divmod(self.best.total() + step, len(points))
            reached = self.reaches(+Counter({point: each + (k < more) for k, point in enumerate(points)}))
            growing = growing and bool(reached)
            step = 2 * step if growing else step // 2

    def choose_greedily(self) -> None:
        """Add the point that raises the mean most, and try even samples on the points so far."""
        chosen, others = self.points[:1], self.points[1:_MOST_CANDIDATES]
        self.spread_over(chosen)
        while others and not self.deadline.passed:
            means = {j: self.mean(Counter([*chosen, j])) or 0 for j in others if not self.deadline.passed}
            if not any(means.values()):
                return
            chosen.append(max(means, key=means.__getitem__))
            others.remove(chosen[-1])
            self.spread_over(chosen)
            if len(chosen) > self.best.total():
                return

    def is_largest(self) -> bool:
        """Grow the sample while one of the next size reaches eps; say whether none of that size does."""
        while True:
            size = self.best.total() + 1
            nearby = (self.best + Counter([point]) for point in self.points)
            for sample in chain(nearby, map(Counter, combinations_with_replacement(self.points, size))):
                if self.deadline.passed or (reached := self.reaches(sample)) is None:
                    return False
                if reached:
                    break
            else:
                return True


def rav_ceiling(functions: FiniteClass, eps: Fraction) -> int:
    """With values up to M, the mean on k points is at most M sqrt(k) times the root of the number of
    functions or of distinct points (both by Cauchy-Schwarz), or of 2 log(2m) (Massart's lemma).
    """
    massart = Fraction(2 * math.log(2 * functions.functions) * (1 + 1e-12))
    factor = min(Fraction(min(functions.functions, len(merged_columns(functions.keys)[0]))), massart)
    return math.floor(factor * (functions.radius / eps) ** 2) if functions.radius >= eps else 0


def rav(functions: Any, eps: Readable, *, timeout: float = 30) -> Count:
    """The largest k with R_k >= eps sqrt(k), or 0. The witness lists points, and how often each is taken."""
    distinct, scale, deadline = as_class(functions).distinct, read_scale(eps), Deadline(timeout)
    if distinct.radius < scale:
        return Count(0, 0, {"points": (), "times": ()})
    search = _Search(distinct, scale, deadline)
    upper = rav_ceiling(distinct, scale)
    search.choose_greedily()
    if search.best.total() == upper or search.is_largest():
        upper = search.best.total()
    points = tuple(sorted(search.best))
    return Count(
        search.best.total(), upper, {"points": points, "times": tuple(search.best[j] for j in points)}
    )
