"""Branch and bound: a number below every value on a box, and a point whose value is near that number."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from flint import arb, arb_mat

from symbounds.bounds.optimising.charts import Chart
from symbounds.bounds.reasoning.context import MAX_PROVED, Context
from symbounds.bounds.reasoning.slopes import FLAT
from symbounds.bounds.reasoning.tape import (
    Box,
    Reading,
    Tape,
    across_steps,
    exactly,
    from_centre,
    in_decimals,
    middle,
)
from symbounds.enclosures import intervals
from symbounds.enclosures.balls import Number
from symbounds.enclosures.intervals import INF, ZERO, add, multiply
from symbounds.formulas import Formula, Relation, read_formula, variable
from symbounds.formulas.claim import SIGNS

Point = tuple[Number, ...]
# A side that has gone beyond these sizes is left to the prover, and then given up.
REMOTE, LOST = arb(2) ** 40, arb(2) ** 400
# The gap between the two bounds, relative to their size, that is aimed at, and that counts as closed. Among
# steps, each of which may hold the minimum, the second is settled for after this many boxes.
AIM, CLOSED, PATIENCE = 1e-8, 1e-6, 100
# Tail bounds are tiny, so gaps are relative; only values below this count as 0.
FLOOR = arb(2) ** -20_000
# Beside a zero, a step of this relative size raises the best value found by more than this factor.
NUDGE, STEEP = arb(2) ** -50, 2**20


def _centre(slope: intervals.Interval) -> Number:
    return ((slope[0] + slope[1]) / 2).mid()


class Search:
    def __init__(self, formula: Formula, chart: Chart, context: Context, tolerance: float) -> None:
        self.formula, self.chart, self.context, self.tolerance = formula, chart, context, tolerance
        self.tape = Tape(formula, chart.names, context.integers)
        self.whole = [name in context.integers for name in chart.names]
        # Each is at most 0, or is 0, on the closure of the feasible set.
        limits = [each.ascending for each in chart.constraints if each.op != "!="]
        self.limits = [
            (Tape(each.left - each.right, chart.names, context.integers), SIGNS[each.op]) for each in limits
        ]
        self.best: Number = INF
        self.point: Point | None = None
        self.finished = False
        # The boxes that the search ended with, each with a number below its values.
        self.leaves: list[tuple[Number, Box]] = []
        self._strips: dict[tuple[int, bool, bool], Number] = {}

    @property
    def goal(self) -> Number:
        """A box with no value below this is not worth a look."""
        return (self.best - abs(self.best) * self.tolerance - FLOOR).lower() if self.best.is_finite() else INF

    def _try(self, point: Point) -> intervals.Interval | None:
        value = self.tape.at(point)
        if value and value[1] < self.best:
            gaps = ((tape.at(point), signs) for tape, signs in self.limits)
            if all(gap and intervals.signs(gap) <= signs for gap, signs in gaps):
                self.best, self.point = value[1], point
        return value

    def _bounded(self, box: Box) -> tuple[Number, Box, Reading] | None:
        """A lower bound, and the face of the box that holds its least value; None if nothing is feasible."""
        active = []
        for tape, signs in self.limits:
            reading = tape.over(box, with_slopes=True)
            if reading is None or not intervals.signs(reading.range) & signs:
                return None
            if not (reading.total and intervals.signs(reading.range) <= signs):
                active.append((tape, signs, reading))
        if (reading := self.tape.over(box, with_slopes=True)) is None:
            return None
        if reading.total and not active:
            ends = [
                side[0] if slope[0] >= 0 else side[1] if slope[1] <= 0 else INF
                for side, slope in zip(box, reading.slopes, strict=True)
            ]
            face = tuple((end, end) if end.is_finite() else side for end, side in zip(ends, box, strict=True))
            if face != box:
                return self._bounded(face)
        low = reading.range[0]
        if low < self.goal:
            centre = tuple(middle(*each) for each in zip(box, self.whole, strict=True))
            if (value := self._try(centre)) and reading.total:
                low = max(low, from_centre(value, centre, reading.slopes, box)[0])
                if low < self.goal and not all(end.is_finite() for slope in reading.slopes for end in slope):
                    low = max(low, across_steps(self.tape, value, centre, box)[0])
                low = max([low, *self._with_multipliers(value, centre, reading, active, box)])
        return low, box, reading

    def _with_multipliers(
        self,
        value: intervals.Interval,
        centre: Point,
        reading: Reading,
        active: Sequence[tuple[Tape, frozenset[int], Reading]],
        box: Box,
    ) -> Iterator[Number]:
        """f >= f + m g wherever g <= 0, for any m >= 0; the m that best cancels the slopes is taken."""
        for tape, signs, limit in active:
            pairs = [
                (_centre(a), _centre(b))
                for a, b, side in zip(reading.slopes, limit.slopes, box, strict=True)
                if side[0] != side[1]
            ]
            m = (-sum((a * b for a, b in pairs), ZERO) / sum((b * b for _, b in pairs), ZERO)).mid()
            if limit.total and m.is_finite() and (m > 0 or -1 not in signs) and (gap := tape.at(centre)):
                slopes = [
                    add(a, multiply((m, m), b)) for a, b in zip(reading.slopes, limit.slopes, strict=True)
                ]
                yield from_centre(add(value, multiply((m, m), gap)), centre, slopes, box)[0]

    def _axis(self, box: Box, reading: Reading) -> int | None:
        """The side along which the value may change most; among unbounded changes, the least divided."""

        def weight(axis: int) -> tuple[Number, Number]:
            (low, high), slope = box[axis], reading.slopes[axis]
            change = multiply(
                (ZERO, (high - low).upper()), (ZERO, max(abs(slope[0]), abs(slope[1])).upper())
            )[1]
            near, far = sorted((abs(low).mid(), abs(high).mid()))
            if low < 0 < high or (near == 0 and far == INF):
                return change, INF
            spread = (
                8 / (1 + abs((near if far == INF else far).log()))
                if near == 0 or far == INF
                else (far / near).log()
            )
            return change, spread.mid()

        open_ = [i for i, (low, high) in enumerate(box) if low != high and not self._is_spent(box[i], LOST)]
        return max(open_, key=weight, default=None)

    def _is_spent(self, side: intervals.Interval, size: Number) -> bool:
        near, far = sorted((abs(side[0]).mid(), abs(side[1]).mid()))
        if side[0] < 0 < side[1] or side[0] == side[1]:
            return False
        return bool(near >= size or far <= 1 / size or (size is LOST and far - near < near * 1e-25))

    def _proved_level(self, strip: Context) -> Number:
        """The best value comes first: it also shows that no infimum lies out there."""
        for level in (self.best, self.goal):
            if strip.shows(Relation(self.formula, ">=", read_formula(in_decimals(level, 13).upper))):
                return level
        return -INF

    def _by_prover(self, box: Box) -> Number:
        """A lower bound on the whole strip, near 0 or infinity, that holds the box."""
        for axis, side in enumerate(box):
            if self._is_spent(side, REMOTE) and (ZERO in side or not (side[1] - side[0]).is_finite()):
                key = (axis, bool(side[0] >= 0), ZERO in side)
                if key not in self._strips and self.best.is_finite() and self.formula.extent < MAX_PROVED:
                    x = variable(self.chart.names[axis]) * (1 if key[1] else -1)
                    strip = [Relation(x, "<=", exactly(1 / REMOTE)), Relation(x, ">=", exactly(ZERO))]
                    given = (*self.chart.given, *(strip if key[2] else [Relation(x, ">=", exactly(REMOTE))]))
                    self._strips[key] = self._proved_level(Context(given, (), self.context.clock))
                if self._strips.get(key, -INF) >= self.goal:
                    return self._strips[key]
        return -INF

    def lower_bound(self) -> Number:
        settled, order = INF, count()
        waiting: list[tuple[bool, Number, int, Box, Reading]] = []

        def push(box: Box) -> None:
            if found := self._bounded(box):
                # Remote boxes may never get a bound, so they wait until the best point is known.
                remote = any(self._is_spent(side, REMOTE) for side in found[1])
                heapq.heappush(waiting, (remote, found[0], next(order), *found[1:]))

        if all(low <= high for low, high in self.chart.box):
            push(self.chart.box)
        clock, improved, previous = self.context.clock.part(0.8), 0, INF
        for opened in count():
            if not (waiting and clock.left > 0 and self.best > -(LOST**4)):
                break
            if opened == PATIENCE and self.tape.has_steps:
                self.tolerance = max(self.tolerance, CLOSED / 2)
            # Once a box has been given up below the goal, only a better point is left to gain.
            improved = opened if self.best < previous else improved
            previous = self.best
            if waiting[0][0] and settled < self.goal and opened > improved + PATIENCE // 5:
                break
            _, low, _, box, reading = heapq.heappop(waiting)
            low = max(low, self._by_prover(box)) if low < self.goal else low
            if low >= self.goal or (axis := self._axis(box, reading)) is None:
                settled = min(settled, low)
                self.leaves.append((low, box))
                continue
            (start, stop), whole = box[axis], self.whole[axis]
            cut = middle(box[axis], whole)
            cut = cut - 1 if whole and cut == stop else cut
            for half in ((start, cut), ((cut + 1).lower() if whole else cut, stop)):
                push((*box[:axis], half, *box[axis + 1 :]))
        self.finished = clock.left > 0
        self.leaves += [(low, box) for _, low, _, box, _ in waiting]
        return min((low for low, _ in self.leaves), default=INF)

    def vanishes(self) -> bool:
        """Whether the best value is that of a zero closed in on, and not merely a small one.

        Then it cannot be told from 0, or is far below the value just beside it, or further in from a far end.
        """
        if (point := self.point) is None or not (self.finished and 0 <= self.best < REMOTE**-2):
            return False
        if (here := self.tape.at(point)) and here[0] <= 0:
            return True
        for axis, x in enumerate(point):
            far = abs(x) >= LOST or 0 < abs(x) <= 1 / LOST
            for moved in [x / abs(x).sqrt()] if far else [x * (1 + NUDGE), x * (1 - NUDGE)]:
                place = moved.mid().floor() if self.whole[axis] else moved.mid()
                there = self.tape.at((*point[:axis], place, *point[axis + 1 :]))
                if there and there[0] > self.best * STEEP and (far or not self.whole[axis]):
                    return True
        return False

    def polish(self) -> None:
        """Newton's method: a value good to d digits fixes its place only to d/2."""

        def gradient(point: Point, axes: Sequence[int]) -> list[Number]:
            reading = self.tape.over(tuple((x, x) for x in point), with_slopes=True)
            return [_centre(reading.slopes[i] if reading else FLAT) for i in axes]

        for _ in range(3):
            if (point := self.point) is None:
                return
            axes = [
                i
                for i, side in enumerate(self.chart.box)
                if side[0] < point[i] < side[1] and not self.whole[i]
            ]
            here, rows = gradient(point, axes), []
            for i in axes:
                step = ((abs(point[i]) or arb(1)) * arb(2) ** -40).mid()
                there = gradient((*point[:i], (point[i] + step).mid(), *point[i + 1 :]), axes)
                rows.append([(b - a) / step for a, b in zip(here, there, strict=True)])
            with suppress(ZeroDivisionError, ValueError):
                moves = dict(
                    zip(axes, arb_mat(rows).solve(arb_mat([[g] for g in here])).entries(), strict=True)
                )
                moved = tuple((x - moves.get(i, 0)).mid() for i, x in enumerate(point))
                if all(low <= x <= high for x, (low, high) in zip(moved, self.chart.box, strict=True)):
                    self._try(moved)
