"""A claim in one variable, solved by covering its whole range with intervals on which it is decided."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from flint import arb

from symbounds.bounds.reasoning.context import MAX_PROVED, Context
from symbounds.bounds.reasoning.slopes import FLAT
from symbounds.bounds.reasoning.stand_ins import mapped
from symbounds.bounds.reasoning.tape import Tape, by_cases, exactly, middle, side_of
from symbounds.bounds.reasoning.untangling import untangled
from symbounds.bounds.solving.marks import End, Mark, from_marks
from symbounds.bounds.solving.solution import Solution
from symbounds.bounds.solving.tails import START, Tail
from symbounds.bounds.solving.traces import Trace
from symbounds.enclosures import Undefined, decide_at, intervals
from symbounds.enclosures.balls import Number, fraction
from symbounds.enclosures.intervals import INF, ZERO, Interval, meet
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.terms import symbol
from symbounds.prover.search.spans import simplest_between

# Beyond these sizes a cell is left to the prover.
FAR, NEAR = arb(2) ** 256, arb(2) ** -256
NARROW = arb(2) ** -60
REMOTE = arb(2) ** 40
# A longer integer that only borders on an undecided stretch is rounded.
LONG = 10**15
MAX_CELLS, MAX_IN_VAIN = 20_000, 150


class Cell(NamedTuple):
    low: Number
    high: Number
    holds: bool | None


class Sweep:
    def __init__(self, claim: Claim, name: str, context: Context) -> None:
        self.claim, self.name, self.context = claim, name, context
        self.whole, self.x = name in claim.integers, variable(name)
        # A hypothesis such as x > 0 is the edge of the range, and needs no cells.
        self.edges = [each.ascending for each in claim.given if self._is_edge(each)]
        low, high = context.facts.range(symbol(name).term)
        low = max([low, *(_value(each.left)[0] for each in self.edges if each.right == self.x)])
        high = min([high, *(_value(each.right)[1] for each in self.edges if each.left == self.x)])
        self.range = side_of((low, high), self.whole)
        self.relations = [
            *(mapped(each, partial(untangled, context=context)) for each in claim.relations),
            *(each for each in claim.given if self.whole or not self._is_edge(each)),
        ]
        self.tapes = [Tape(each.left - each.right, [name], claim.integers) for each in self.relations]
        self._traces = {tape: Trace(tape) for tape in self.tapes}

    def _is_edge(self, relation: Relation) -> bool:
        x, end = sorted((relation.left, relation.right), key=lambda side: side != self.x)
        if x != self.x or end.variables or relation.op in ("=", "!="):
            return False
        with suppress(InputError):
            return _near(end, _value(end)[0])
        return False

    def _holds(self, tape: Tape, relation: Relation, cell: Interval) -> bool | None:
        wanted, trace = SIGNS[relation.op], self._traces[tape]
        if ends := trace.monotone_ends(cell):
            if _settles(between := (ends[0][0], ends[1][1]), wanted):
                return intervals.signs(between) <= wanted
            if ends[0][1] < 0 < ends[1][0] and cell[1] != INF:
                return None
        reading = tape.over((cell,))
        if reading and reading.jump and not (reading.total and _settles(reading.range, wanted)):
            reading = by_cases(tape, (cell,), {})
        if reading and reading.total and cell[0] != cell[1] and not _settles(reading.range, wanted):
            reading = trace.tightened(cell, middle(cell, self.whole))
        if (
            reading
            and reading.total
            and cell[0] >= START
            and cell[1] == INF
            and not _settles(reading.range, wanted)
        ):
            far = Tail(self.name, cell[0]).range(relation.left - relation.right)
            reading = reading._replace(range=meet(reading.range, far))
        if reading is None or not intervals.signs(reading.range) & wanted:
            return False
        if reading.total and intervals.signs(reading.range) <= wanted:
            return True
        # Rounding hides a tie, which on a plateau holds throughout if it holds at one point.
        level = reading.total and tuple(reading.slopes) == (FLAT,) and cell[0].is_finite()
        return self._at(relation, exactly(cell[0])) if cell[0] == cell[1] or level else None

    def _at(self, relation: Relation, x: Formula) -> bool | None:
        try:
            answer = decide_at(relation, {self.name: x})
        except InputError as error:
            return False if isinstance(error, Undefined) else None
        return self._by_prover([relation], [Relation(self.x, "=", x)]) if answer is None else answer

    def _all(self, answers: Iterator[bool | None]) -> bool | None:
        found: bool | None = True
        for answer in answers:
            if answer is False:
                return False
            found = found and answer
        return found

    def _on(self, cell: Interval) -> bool | None:
        return self._all(self._holds(*pair, cell) for pair in zip(self.tapes, self.relations, strict=True))

    def _is_final(self, low: Number, high: Number) -> bool:
        if low >= FAR or high <= -FAR or (low >= -NEAR and high <= NEAR):
            return True
        return bool(low == high if self.whole else high - low < abs(low) * NARROW)

    def _is_out_of_reach(self, cell: Interval) -> bool:
        """Dividing does not help where a function cannot be enclosed even at points, as beyond its limits."""
        if not cell[0] >= START:
            return False
        # Where its reach ends need not be known to the digit.
        ends = cell[1:] if cell[1] < cell[0] * 1.001 else (cell[0], middle(cell, self.whole))
        return all(map(self._is_unknown_at, ends))

    def _is_unknown_at(self, x: Number) -> bool:
        reading = self._traces[self.tapes[0]].reading_at(x)
        return reading is not None and not (reading.range[1] - reading.range[0]).is_finite()

    def _is_first_tail(self, low: Number, high: Number) -> bool:
        """The prover does best with ends of modest size, so it is asked once before the far end."""
        start = low if high == INF else -high if low == -INF else ZERO
        return bool(2**24 < start <= 2**48)

    def cells(self) -> list[Cell]:
        waiting = deque([self.range] if self.range[0] <= self.range[1] else [])
        done: list[Cell] = []
        clock, given_up, in_vain = self.context.clock.part(0.6), False, 0
        while waiting:
            low, high = cell = waiting.popleft()
            holds = None
            # Once an end of the range is given up, the answer is unverified whatever is found near it.
            remote = low >= REMOTE or high <= -REMOTE or (low >= -1 / REMOTE and high <= 1 / REMOTE)
            in_vain += bool(remote and given_up)
            spare = len(done) + len(waiting) < MAX_CELLS and clock.left > 0
            if spare := spare and not (remote and in_vain > MAX_IN_VAIN):
                holds = self._on(cell)
            if holds is None and spare and self._is_first_tail(low, high) and self._on(_beyond(cell)) is None:
                holds = self._remote(Cell(low, high, None))
            if holds is not None or not spare or self._is_final(low, high) or self._is_out_of_reach(cell):
                if (
                    holds is None
                    and spare
                    and remote
                    and not given_up
                    and not _is_narrow(Cell(low, high, None))
                ):
                    given_up = self._is_too_large(self.relations)
                done.append(Cell(low, high, holds))
            else:
                cut = middle(cell, self.whole)
                cut = cut - 1 if self.whole and cut == high else cut
                waiting += [(low, cut), ((cut + 1).mid() if self.whole else cut, high)]
        return _merged(sorted(done, key=lambda each: (each.low, each.high)))

    def _is_too_large(self, relations: Sequence[Relation]) -> bool:
        return any((each.left - each.right).extent > MAX_PROVED for each in relations)

    def _by_prover(self, relations: Sequence[Relation], where: Sequence[Relation]) -> bool | None:
        if self._is_too_large(relations):
            return None
        context = Context((*self.edges, *where), (), self.context.clock)
        if all(context.shows(each, 0.2) for each in relations):
            return True
        opposites = (
            replace(each, op=op)
            for each in relations
            for op in ("<>" if each.op == "=" else [each.negated().op])
        )
        return False if any(context.shows(each, 0.2) for each in opposites) else None

    def _within(self, low: Number, high: Number) -> list[Relation]:
        ends = ((low, ">="), (high, "<="))
        return [Relation(self.x, op, exactly(end)) for end, op in ends if end.is_finite()]

    def _remote(self, cell: Cell) -> bool | None:
        """The prover is told no more of a part that is bounded on the cell than its range."""
        where = self._within(cell.low, cell.high)

        @cache
        def bounded(node: Formula) -> Formula:
            if node.op in ("add", "sum") and node.variables == (self.name,) and node.extent > 200:
                reading = Tape(node, [self.name]).over((cell[:2],))
                if reading and reading.total and all(abs(end) < FAR for end in reading.range):
                    stand_in = variable(fresh_name(f"s{len(where)}", [self.name]))
                    low, high = (1024 * reading.range[0]).floor(), (1024 * reading.range[1]).ceil()
                    ends = ((">=", low.lower()), ("<=", high.upper()))
                    where.extend(Relation(stand_in, op, exactly(end) / 1024) for op, end in ends)
                    return stand_in
            return node

        relations = [
            Relation(r.left.transform(bounded), r.op, r.right.transform(bounded)) for r in self.relations
        ]
        return self._by_prover(relations, where)

    def _by_slopes(self, cell: Interval, point: Formula, side: int) -> bool | None:
        """On one side of the point: a gap that is 0 there and strictly monotone has the sign of its slope."""

        def beside(tape: Tape, relation: Relation) -> bool | None:
            if (holds := self._holds(tape, relation, cell)) is not None:
                return holds
            signs = intervals.signs(tape.slopes((cell,))[0])
            if signs in (SIGNS["<"], SIGNS[">"]) and self._at(replace(relation, op="="), point):
                return side * min(signs) in SIGNS[relation.op]
            return None

        return self._all(map(beside, self.tapes, self.relations))

    def _around_a_point(self, cell: Cell, before: bool | None, after: bool | None) -> list[Mark] | None:
        """A tiny cell around a plain number: decided there, and by the prover on each side of it."""
        if not (_is_narrow(cell) or (cell.low > -2 * NEAR and cell.high < 2 * NEAR)) or self.whole:
            return None
        exact = simplest_between(fraction(cell.low), fraction(cell.high))
        if exact.denominator > 10**6 or abs(exact) > 10**12:
            return None
        point = number(exact)
        there = self._all(self._at(each, point) for each in [*self.relations, *self.edges])
        sides: list[bool | None] = []
        outer = [self._range_end(side).exact for side in (0, 1)]
        on_limit = [end is not None and bool(decide_at(Relation(end, "=", point), {})) for end in outer]
        for op, end, last, neighbour in zip("<>", cell[:2], on_limit, (before, after), strict=True):
            if last:
                sides.append(False)
            elif exact == fraction(end):
                sides.append(neighbour)
            elif (answer := self._by_slopes(cell[:2], point, 1 if op == ">" else -1)) is not None:
                sides.append(answer)
            else:
                sides.append(
                    self._by_prover(self.relations, [*self._within(*cell[:2]), Relation(self.x, op, point)])
                )
        # A neighbour shares its end with the cell, so a side that is decided agrees with it.
        if there is None or sides != [before, after]:
            return None
        # An end of the range needs no mention, unless the hypotheses and the claim differ on it.
        allowed = self._all(self._at(each, point) for each in self.edges)
        quiet = before != after and there == allowed and any(on_limit)
        return [(there, End(point, stated=not quiet)), (bool(after), End(point, False, stated=not quiet))]

    def _has_root(self, cell: Cell) -> bool:
        """All hold but one, which admits 0, and is continuous and changes sign."""
        # The range is rounded outward, so a root may lie in it and yet beyond an edge.
        if not all(self._at(edge, exactly(x)) for edge in self.edges for x in cell[:2]):
            return False
        pairs = zip(self.tapes, self.relations, strict=True)
        open_ = [pair for pair in pairs if not self._holds(*pair, cell[:2])]
        if len(open_) != 1 or 0 not in SIGNS[open_[0][1].op]:
            return False
        tape = open_[0][0]
        reading, ends = tape.over((cell[:2],), with_slopes=True), [tape.at([x]) for x in cell[:2]]
        continuous = reading is not None and all(end.is_finite() for end in reading.slopes[0])
        return continuous and {intervals.signs(end) for end in ends if end} == {SIGNS["<"], SIGNS[">"]}

    def _range_end(self, side: int) -> End:
        end = self.range[side]
        if self.whole or not end.is_finite():
            return End(exactly(end) if end.is_finite() else None, stated=False, within=(end, end))
        edges = [
            (each.right if side else each.left, each.op)
            for each in self.edges
            if (each.left if side else each.right) == self.x
        ]
        edges = [each for each in edges if _near(each[0], end)]
        if not edges:
            return _rounded(end)
        return End(edges[0][0], all(op == "<=" for _, op in edges), stated=False)

    def solution(self) -> Solution:
        cells, doubts = self.cells(), []
        marks: list[Mark] = []
        holds = [False, *(cell.holds for cell in cells), False]
        for index, cell in enumerate(cells):
            before, after = holds[index], holds[index + 2]
            first, last = index == 0, index == len(cells) - 1
            if cell.holds is not None:
                opening = self._range_end(0) if first else End(exactly(cell.low)) if self.whole else None
                marks += [(cell.holds, opening)] if opening else []
                continue
            start = self._range_end(0) if first else End(exactly(cell.low), within=cell[:2])
            if around := self._around_a_point(cell, before, after):
                marks += around
                continue
            narrow = not self.whole and _is_narrow(cell)
            rounded = End(None, within=cell[:2])
            if narrow and not first and not last and before != after:
                marks.append((bool(after), rounded))
            elif narrow and not before and not after and self._has_root(cell):
                marks += [(True, rounded), (False, rounded)]
            else:
                if (answer := self._remote(cell)) is None:
                    doubts.append(cell[:2])
                    if not (first or (self.whole and abs(cell.low) < LONG)):
                        start = _rounded((cell.low - 1).lower() if self.whole else cell.low)
                marks.append((bool(answer), start))
                if not last and not self.whole:
                    marks.append((bool(after), _rounded(cell.high)))
        return from_marks(self.claim, self.name, marks, self._range_end(1), doubts)


def _rounded(x: Number) -> End:
    return End(None, within=(x, x))


def _beyond(tail: Interval) -> Interval:
    return (FAR, INF) if tail[1] == INF else (-INF, -FAR)


def _is_narrow(cell: Cell) -> bool:
    return bool(cell.high - cell.low < abs(cell.low) * 1e-14)


def _settles(values: Interval, wanted: frozenset[int]) -> bool:
    return intervals.signs(values) <= wanted or not intervals.signs(values) & wanted


def _value(formula: Formula) -> Interval:
    return Tape(formula, ()).at(()) or intervals.EVERYTHING


def _near(formula: Formula, end: Number) -> bool:
    """The end is the formula's value, but for rounding."""
    return end.is_finite() and all(abs(x - end) <= abs(end) * arb(2) ** -100 for x in _value(formula))


def _merged(cells: Sequence[Cell]) -> list[Cell]:
    runs = (list(run) for _, run in groupby(cells, key=lambda cell: cell.holds))
    return [Cell(run[0].low, run[-1].high, run[0].holds) for run in runs]
