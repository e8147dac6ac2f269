"""Numerical estimates of how large a ratio gets under the hypotheses. They only propose constants."""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from symbounds.bounds.reasoning.context import Context
from symbounds.prover.core.terms import Term
from symbounds.prover.search.descent import descend
from symbounds.prover.search.domains import Coordinates, Sample

Height = Callable[[Sample], float]
# Coordinates are logarithms of distances to an edge; an infinite one is the edge itself.
FAR, FARTHER = 60.0, 1500.0
_RUNGS = (-math.inf, -FAR, -8.0, -3.0, -1.0, 0.0, 1.0, 3.0, 8.0, FAR, math.inf)
_PATTERNS = 120


def _level(sample: Sample, term: Term) -> float | None:
    """The logarithm of the term's value, which is -inf unless that is positive."""
    if (value := sample.value(term)) is None:
        return None
    return float(value.log()) if value > 0 else -math.inf


def _height(top: float | None, bottom: float | None) -> float:
    """Where the logarithms are so large that floats lose their difference, it is not seen."""
    if top is None or bottom is None or top == -math.inf:
        return -math.inf
    lost = abs(top) > 1e12 and math.isclose(top, bottom, rel_tol=1e-12)
    return -math.inf if lost else top - bottom


def ratio(above: Term, below: Term) -> Height:
    def height(sample: Sample) -> float:
        top, bottom = sample.value(above), sample.value(below)
        if top is None or bottom is None or not top > 0:
            return -math.inf
        return float((top / bottom).log()) if bottom > 0 else math.inf

    return height


class Landscape:
    """Heights are logarithms."""

    def __init__(self, context: Context) -> None:
        self.context, self.domain = context, context.domain
        self._known: dict[Term, list[list[float | None]]] = {}

    @cached_property
    def _corners(self) -> list[list[Sample]]:
        """The same corners at two distances."""
        rng = random.Random(0)
        patterns = {
            tuple(rng.choice((-math.inf, -1, 0, 1, math.inf)) for _ in self.domain.axes): 0
            for _ in range(_PATTERNS)
        }

        is_open = cache(self._is_open)

        def placed(pattern: Sequence[float], reach: float) -> Sample | None:
            near = [math.copysign(reach, w) if w else 0.0 for w in pattern]
            coordinates = [near[axis] if is_open(axis, w) else w * reach for axis, w in enumerate(pattern)]
            return self.domain.inside(coordinates) or self.domain.inside(near)

        return [[sample for each in patterns if (sample := placed(each, reach))] for reach in (FAR, FARTHER)]

    def _is_open(self, axis: int, end: float) -> bool:
        """An open end cannot be stood on."""
        coordinates = [end if each == axis else 0.0 for each in range(len(self.domain.axes))]
        return math.isinf(end) and self.domain.inside(coordinates) is None

    def _levels(self, term: Term) -> list[list[float | None]]:
        if term not in self._known:
            groups = (*self._corners, self.context.samples)
            self._known[term] = [[_level(sample, term) for sample in samples] for samples in groups]
        return self._known[term]

    def is_bounded(self, above: Term, below: Term) -> bool:
        pairs = zip(self._levels(above), self._levels(below), strict=True)
        near, far, moderate = (max(map(_height, *pair), default=-math.inf) for pair in pairs)
        return max(near, moderate) < math.inf and far <= max(near, moderate) + 0.2

    def seen_top(self, height: Height, also: Coordinates) -> float:
        return max(
            map(height, filter(None, [*self._corners[0], *self.context.samples, self.domain.inside(also)]))
        )

    def highest(self, height: Height, start: Coordinates | None = None) -> tuple[float, Coordinates]:
        def at(coordinates: Coordinates) -> float:
            sample = self.domain.inside(coordinates)
            return height(sample) if sample else -math.inf

        best = list(start or max([*self._corners[0], *self.context.samples], key=height).coordinates)
        top = at(best)
        for _ in range(2):
            before = top
            for axis in range(len(best)):
                for rung in _RUNGS:
                    if (value := at(trial := [*best[:axis], rung, *best[axis + 1 :]])) > top + 1e-12:
                        top, best = value, trial
            if top < before + 1e-3:
                break

        def matters(axis: int) -> bool:
            return (
                abs(best[axis]) < FAR
                and abs(at([w + 0.3 * (i == axis) for i, w in enumerate(best)]) - top) > 1e-6
            )

        if free := list(filter(matters, range(len(best)))):
            *_, last = descend(lambda point: -at(point), best, free)
            if last and at(last) > top:
                top, best = at(last), last
        return top, best
