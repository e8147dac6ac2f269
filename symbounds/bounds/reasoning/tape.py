"""Formulas as a list of interval operations, to be enclosed over many boxes.

Unlike the prover's terms, a tape keeps the author's brackets, so that a sum over a long list costs one pass.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from symbounds.bounds.reasoning.slopes import (
    ELEMENTARY,
    FLAT,
    SPECIAL,
    UNIT,
    Image,
    negated,
    rational_power,
    scaled,
)
from symbounds.enclosures import Enclosure, Undefined, intervals
from symbounds.enclosures.balls import EXACT_BITS, Imprecise, NoValue, Number, fraction, is_exact, is_whole
from symbounds.enclosures.decimals import to_enclosure
from symbounds.enclosures.intervals import EVERYTHING, INF, ZERO, Interval, add, hull, meet, multiply
from symbounds.enclosures.points import value_at
from symbounds.errors import InputError
from symbounds.formulas import Formula, Relation, apply, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import arguments, definition, domain
from symbounds.prover.core.facts import Facts, Signs
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid

Box = tuple[Interval, ...]
BITS = 128
_POLYNOMIAL = ("number", "variable", "add", "neg", "mul")
MAX_UNROLLED = 20_000
# The terms of a sum of varying length that are enclosed one by one over a box, and at a point.
MAX_HEAD, MAX_ADDED = 48, 5_000


class Reading(NamedTuple):
    """A formula over a box. If it is `total`, `slopes` holds its difference quotients along each axis.

    `jump` has the place and the values of the first floor that takes just two.
    """

    range: Interval
    slopes: Sequence[Interval]
    total: bool
    jump: tuple[int, Interval] | None = None


class _Step(NamedTuple):
    operation: Callable[..., Image]
    inputs: tuple[int, ...]
    guards: tuple[tuple[int, Signs], ...] = ()


class Tape:
    def __init__(self, formula: Formula, names: Sequence[str], integers: Collection[str] = ()) -> None:
        self.names, self.integers = tuple(names), frozenset(integers)
        self._facts = Facts((), self.integers)
        self._cells: list[Interval | _Step | None] = [None] * len(names)
        self._places: dict[Any, int] = {}
        self._result = self._compile(formula, {})
        self.has_steps = any(getattr(cell, "operation", None) is ELEMENTARY["floor"] for cell in self._cells)

    def _place(self, key: Any, cell: Interval | _Step) -> int:
        if key not in self._places:
            self._places[key] = len(self._cells)
            self._cells.append(cell)
        return self._places[key]

    def _step(self, op: str, *inputs: int) -> int:
        return self._place((op, inputs), _Step(ELEMENTARY[op], inputs))

    def _raised(self, base: int, exponent: Fraction) -> int:
        return self._place((exponent, base), _Step(partial(rational_power, exponent), (base,)))

    def _constant(self, formula: Formula, indices: Mapping[str, Number]) -> Number | None:
        try:
            return value_at(formula, indices) if indices.keys() >= set(formula.variables) else None
        except Imprecise:
            return None

    def _compile(self, formula: Formula, indices: Mapping[str, Number]) -> int:
        if (value := self._constant(formula, indices)) is not None:
            return self._place(value if is_exact(value) else (formula, *indices.items()), hull(arb(value)))
        op, args = formula.op, formula.args
        if op == "variable" and formula.name in self.names:
            return self.names.index(formula.name)
        if op in ("sum", "product"):
            first, last = (None if end.op == "oo" else self._constant(end, indices) for end in args[1:])
            if is_whole(first) and is_whole(last) and last < first:  # type: ignore[operator]
                return self._compile(number(int(op == "product")), indices)
            if is_whole(first) and is_whole(last) and 0 <= last - first < MAX_UNROLLED:  # type: ignore[operator]
                steps = range(int(fraction(first)), int(fraction(last)) + 1)
                terms = [self._compile(args[0], {**indices, formula.name: fmpq(k)}) for k in steps]
                return self._step("add", *terms) if op == "sum" else reduce(partial(self._step, "mul"), terms)
            if op == "sum" and is_whole(first) and self._is_integer(args[2]) and args[2].variables:
                inner = formula.substitute({name: exactly(x) for name, x in indices.items()})
                ends = (self._compile(args[2], indices), *range(len(self.names)))
                return self._place(inner, _Step(_VaryingSum(inner, int(fraction(first)), self), ends))
        moving = op == "binomial" and all(set(arg.variables) - indices.keys() for arg in args)
        if moving and not (rest := self._gap(*args)).variables:
            # Binomials are enclosed only for 0 <= k <= n, where n - k may stand for k.
            return self._compile(apply(op, args[0], rest), indices)
        if op == "pow" and args[0].op == "div" and args[1] == number(2):
            # The square of a denominator has a sign, even where the denominator has none.
            return self._compile(args[0].args[0] ** 2 / args[0].args[1] ** 2, indices)
        if body := definition(op):
            return self._compile(body.substitute(arguments(formula)), indices)
        if op not in (*ELEMENTARY, *SPECIAL, "div", "sqrt", "min") or any(arg.op == "vector" for arg in args):
            pointwise = partial(self.pointwise, formula, dict(indices))
            return self._place(pointwise, _Step(pointwise, tuple(range(len(self.names)))))
        inputs = [self._compile(arg, indices) for arg in args]
        if op == "pow" and is_exact(exponent := self._constant(args[1], indices)) and exponent:
            return self._raised(inputs[0], fraction(exponent))
        if op == "pow" and (base := self._constant(args[0], indices)) is not None and base > 0:
            return self._step(
                "exp", self._step("mul", self._compile(apply("log", args[0]), indices), inputs[1])
            )
        match op:
            case "mul" | "max":
                return reduce(partial(self._step, op), inputs)
            case "min":
                opposites = [self._step("neg", each) for each in inputs]
                return self._step("neg", reduce(partial(self._step, "max"), opposites))
            case "div":
                return self._step("mul", inputs[0], self._raised(inputs[1], Fraction(-1)))
            case "sqrt":
                return self._raised(inputs[0], Fraction(1, 2))
            case "xlogy" if inputs[0] == inputs[1]:
                return self._step("xlogx", inputs[0])
        if op in ELEMENTARY:
            return self._step(op, *inputs)
        conditions = [each.substitute(arguments(formula)) for each in domain(op)]
        guards = tuple(
            (self._compile(self._gap(each.left, each.right), indices), SIGNS[each.op])
            for each in conditions
            if not self._is_whole(each)
        )
        return self._place((op, *inputs), _Step(SPECIAL[op], tuple(inputs), guards))

    def _is_whole(self, condition: Relation) -> bool:
        return condition.right == apply("floor", condition.left) and self._is_integer(condition.left)

    def _gap(self, a: Formula, b: Formula) -> Formula:
        """a - b, multiplied out if it is a polynomial, so that n + m - n is seen to be m."""
        with suppress(Invalid):
            if all(node.op in _POLYNOMIAL for node in (a - b).walk()):
                return normal(a - b, self._facts).formula
        return a - b

    def _is_integer(self, formula: Formula) -> bool:
        with suppress(Invalid):
            return self._facts.is_integer(normal(formula, self._facts))
        return False

    def pointwise(self, formula: Formula, indices: Mapping[str, Number], *box: Interval) -> Image:
        """What has no operation on intervals, such as a product of varying length, is known at points."""
        used = {name: side for name, side in zip(self.names, box, strict=True) if name in formula.variables}
        slopes = [EVERYTHING if name in used else FLAT for name in self.names]
        if all(low == high and low.is_finite() for low, high in used.values()):
            point = {**indices, **{name: side[0].fmpq() for name, side in used.items()}}
            try:
                return Image(hull(arb(value_at(formula, point))), lambda: slopes)
            except Undefined:
                raise NoValue from None
            except (Imprecise, InputError):
                pass
        return Image(EVERYTHING, lambda: slopes, total=False)

    def over(
        self,
        box: Box,
        with_slopes: bool = False,
        smoothed: bool = False,
        pins: Mapping[int, Number] | None = None,
    ) -> Reading | None:
        """None if the formula has a value nowhere in the box.

        `smoothed` takes a difference of floors for that of their arguments, give or take 1. The slopes then
        end in what this can add to a difference of values, and say nothing of monotonicity.
        `pins` leaves out the points at which the floors in those places have other values.
        """
        ranges: list[Interval] = list(box)
        slopes: list[dict[int, Interval]] = [{axis: UNIT} for axis in range(len(box))]
        total, jump = True, None
        for cell in self._cells[len(box) :]:
            moved: dict[int, Interval] = {}
            if isinstance(cell, _Step):
                try:
                    image = _guarded(cell, ranges)
                except NoValue:
                    return None
                total = total and image.total
                if with_slopes and total:
                    inner = [slopes[i] for i in cell.inputs]
                    if (
                        smoothed
                        and cell.operation is ELEMENTARY["floor"]
                        and image.range[0] != image.range[1]
                    ):
                        moved = inner[0] | {len(box): add(inner[0].get(len(box), FLAT), (arb(-1), arb(1)))}
                    else:
                        moved = _chained(image, inner)
                is_floor, cell = cell.operation is ELEMENTARY["floor"], image.range
                if is_floor and pins and len(ranges) in pins:
                    cell = pins[len(ranges)], pins[len(ranges)]
                elif is_floor and not jump and cell[1] - cell[0] == 1 and cell[0].is_integer():
                    jump = len(ranges), cell
            assert cell is not None
            ranges.append(cell)
            slopes.append(moved)
        known = with_slopes and total
        axes = range(len(box) + smoothed)
        along = [slopes[self._result].get(axis, FLAT) if known else EVERYTHING for axis in axes]
        return Reading(ranges[self._result], along, total, jump)

    def slopes(self, box: Box) -> Sequence[Interval]:
        reading = self.over(box, with_slopes=True)
        return reading.slopes if reading else [EVERYTHING] * len(box)

    def at(self, point: Sequence[Number]) -> Interval | None:
        """None unless the formula is seen to have a value at the point."""
        reading = self.over(tuple((x, x) for x in point))
        return reading.range if reading and reading.total else None


class _VaryingSum:
    """The terms that every point of the box has; for the others, their number times their range."""

    def __init__(self, formula: Formula, first: int, outer: Tape) -> None:
        self.formula, self.first, self.outer = formula, first, outer
        index = fresh_name(formula.name, outer.names, formula.variables)
        summand = formula.args[0].substitute({formula.name: variable(index)})
        self.summand = Tape(summand, [*outer.names, index], {*outer.integers, index})
        self._heads: dict[int, Tape] = {}

    def _head(self, count: int) -> Tape:
        if count not in self._heads:
            head = self.formula.with_args(*self.formula.args[:2], number(self.first + count - 1))
            try:
                self._heads[count] = Tape(head, self.outer.names, self.outer.integers)
            except Undefined:
                raise NoValue from None
        return self._heads[count]

    def __call__(self, last: Interval, *box: Interval) -> Image:
        fewest, most = (max(end, ZERO) for end in side_of(add(last, hull(arb(1 - self.first))), whole=True))
        if MAX_HEAD < fewest < MAX_ADDED and all(low == high for low, high in box):
            value = self.outer.pointwise(self.formula, {}, *box)
            return value._replace(quotients=lambda: [FLAT, *value.quotients()])
        count = int(min(fewest, arb(MAX_HEAD)).unique_fmpz())
        if (head := self._head(count).over(box)) is None:
            raise NoValue
        if most <= count:
            return Image(head.range, lambda: [FLAT, *self._head(count).slopes(box)], head.total)
        rest = self.summand.over((*box, (arb(self.first + count), last[1])))
        if rest is None:
            return Image(head.range, list, total=False)
        others = multiply(add((fewest, most), hull(arb(-count))), rest.range)
        slopes = [
            FLAT,
            *(EVERYTHING if name in self.formula.variables else FLAT for name in self.outer.names),
        ]
        return Image(add(head.range, others), lambda: slopes, head.total and rest.total)


def _guarded(step: _Step, ranges: Sequence[Interval]) -> Image:
    for place, allowed in step.guards:
        if not (signs := intervals.signs(ranges[place])) & allowed:
            raise NoValue
        if not signs <= allowed:
            return Image(EVERYTHING, list, total=False)
    return step.operation(*(ranges[i] for i in step.inputs))


def _chained(image: Image, inner: Sequence[Mapping[int, Interval]]) -> dict[int, Interval]:
    slopes: dict[int, Interval] = {}
    for outer, of_input in zip(image.quotients(), inner, strict=True):
        for axis, slope in of_input.items():
            part = slope if outer is UNIT else outer if slope is UNIT else scaled(outer, slope)
            slopes[axis] = add(slopes[axis], part) if axis in slopes else part
    return slopes


def from_centre(value: Interval, centre: Sequence[Number], slopes: Sequence[Interval], box: Box) -> Interval:
    """The mean-value form: a total function over the box, from its value at one point of it."""
    for x, slope, side in zip(centre, slopes, box, strict=True):
        value = add(value, multiply(slope, add(side, negated((x, x)))))
    return value


def across_steps(tape: Tape, value: Interval, centre: Sequence[Number], box: Box) -> Interval:
    """The mean-value form for a total function whose many small steps leave it no finite slope."""
    if not (tape.has_steps and (reading := tape.over(box, with_slopes=True, smoothed=True))):
        return EVERYTHING
    *slopes, jitter = reading.slopes
    return add(from_centre(value, centre, slopes, box), jitter)


def by_cases(tape: Tape, box: Box, pins: Mapping[int, Number], depth: int = 3) -> Reading | None:
    """A floor that takes just two values on the box has one of them at each point, wherever it stands."""
    reading = tape.over(box, pins=pins)
    if not (reading and reading.jump and depth):
        return reading
    place, values = reading.jump
    cases = [by_cases(tape, box, {**pins, place: value}, depth - 1) for value in values]
    if not (found := [each for each in cases if each]):
        return None
    ends = min(each.range[0] for each in found), max(each.range[1] for each in found)
    return Reading(meet(reading.range, ends), reading.slopes, all(each and each.total for each in cases))


def middle(side: Interval, whole: bool = False) -> Number:
    """Where to cut: halfway in magnitude, and ever faster towards 0 and infinity."""
    low, high = side
    if low == high:
        return low
    if low < 0 < high:
        return ZERO
    if high <= 0:
        cut = -middle(negated(side))
    elif high == INF:
        cut = max(low * low, low * 16, arb(1), key=lambda x: x.mid())
    elif low == 0:
        cut = arb(1) if high > 16 else min(high * high, high / 4, key=lambda x: x.mid())
    else:
        cut = (low * high).sqrt() if high > 4 * low else (low + high) / 2
    return cut.mid().floor() if whole else cut.mid()


def side_of(ends: Interval, whole: bool) -> Interval:
    """The integers' hull, for an integer variable."""
    low, high = ends
    return (
        low.ceil() if whole and low.is_finite() else low,
        high.floor() if whole and high.is_finite() else high,
    )


def _as_rational(x: Number) -> Number:
    # FLINT ends the process when a rational does not fit in memory.
    if not is_exact(x) and abs(x.mid().man_exp()[1]) > EXACT_BITS:
        raise Invalid("a value is too large or too small to write out")
    return x if is_exact(x) else x.mid().fmpq()


def exactly(x: Number) -> Formula:
    return number(fraction(_as_rational(x)))


def in_decimals(x: Number, digits: int = 15) -> Enclosure:
    """Of the end of an interval."""
    return to_enclosure(_as_rational(x), digits)
