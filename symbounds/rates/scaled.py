"""Enclosures of a formula in one positive variable over a stretch that may reach 0 or infinity.

With t for the variable or its reciprocal, each part is t^a (log t)^b (log log t)^c times an interval. Plain
intervals would lose that log(n)/n vanishes.
"""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from symbounds.enclosures import intervals
from symbounds.enclosures.balls import Imprecise, Number, fraction, is_exact
from symbounds.enclosures.intervals import EVERYTHING, INF, ZERO, Interval, hull, monotone, multiply
from symbounds.enclosures.points import value_at
from symbounds.enclosures.tails import kl_inverse
from symbounds.formulas import Formula, apply
from symbounds.formulas.definitions import arguments, definition
from symbounds.formulas.tree import combined

# From here on log log t is above 1.
LARGE = 16
# Exponents are whole multiples of 1/UNIT.
UNIT, STEEPEST, MAX_CHOSEN = 5040, 50, 50
_ENCLOSED = ("variable", "add", "mul", "div", "neg", "sqrt", "log", "exp", "max", "min", "floor", "klinv")
Scale = tuple[int, int, int]
FLAT, LOG, LOG_LOG = (0, 0, 0), (0, UNIT, 0), (0, 0, UNIT)
_ONE = hull(arb(1))


class Scaled(NamedTuple):
    scale: Scale
    factor: Interval


class Step(NamedTuple):
    """An operation on the results of earlier steps. A constant has its `value`, and a power its exponent."""

    op: str
    args: tuple[int, ...] = ()
    value: Number = None


def steps_of(formula: Formula) -> list[Step]:
    """Equal parts are one step, and the last step is the formula."""
    places: dict[Step, int] = {}
    constants: dict[Formula, int] = {}
    steps: list[Step] = []

    def placed(step: Step) -> int:
        steps.append(step)
        return len(steps) - 1

    def visit(part: Formula) -> int:
        op, args = part.op, part.args
        if not part.variables:
            if part not in constants:
                constants[part] = placed(Step("constant", (), hull(arb(value_at(part, {})))))
            return constants[part]
        if body := definition(op):
            return visit(body.substitute(arguments(part)))
        if op == "binomial" and args[1].op == "number" and args[1].value in range(1, MAX_CHOSEN):
            return visit(combined("mul", [(args[0] - i) / (i + 1) for i in range(int(args[1].value))]))
        exponent = Fraction(1, 2) if op == "sqrt" else None
        if op == "pow":
            if args[1].variables or not is_exact(value := value_at(args[1], {})):
                return visit(apply("exp", args[1] * apply("log", args[0])))
            exponent = fraction(value)
        elif op not in _ENCLOSED:
            raise Imprecise
        step = (
            Step(op, tuple(map(visit, args)))
            if exponent is None
            else Step("pow", (visit(args[0]),), exponent)
        )
        if step not in places:
            places[step] = placed(step)
        return places[step]

    visit(formula)
    return steps


def _require(condition: bool) -> None:
    if not condition:
        raise Imprecise


def _log(a: Interval) -> Interval:
    return monotone(arb.log, a, EVERYTHING, ZERO)


def _exp(a: Interval) -> Interval:
    return monotone(arb.exp, a, (ZERO, INF))


def _negated(a: Interval) -> Interval:
    return -a[1], -a[0]


def _whole(count: int) -> Interval:
    return hull(arb(count) / UNIT)


class Stretch:
    """The variable runs over `ends`, where 0 and infinity are not attained.

    `Imprecise` is raised unless every part is seen to have a value throughout. An exponential is compared
    with a power above it, or with one below it if it grows and is taken `from_below`.
    """

    def __init__(self, ends: Interval, from_below: bool = False) -> None:
        self._from_below = from_below
        self._ranges: dict[Scale, Interval] = {FLAT: _ONE}
        turn = 1 if ends[0] >= LARGE else -1 if ends[1] * LARGE <= 1 else 0
        self._variable = Scaled((turn * UNIT, 0, 0), _ONE if turn else ends)
        self._is_endless = bool(turn and (ends[0].is_zero() or not ends[1].is_finite()))
        if turn:
            log = _log(ends) if turn > 0 else _negated(_log(ends))
            # The logarithms of t, log t and log log t.
            self._logs = log, _log(log), _log(_log(log))

    def _range(self, scale: Scale) -> Interval:
        if scale not in self._ranges:
            weights, (u, v, _) = list(map(_whole, scale)), self._logs
            exponent = reduce(intervals.add, map(multiply, weights, self._logs))
            # With u = log t, this is u times the slope in u of the scale's logarithm.
            slope = reduce(intervals.add, map(multiply, weights, (u, _ONE, intervals.power(v, -1))))
            if slope[0] >= 0 or slope[1] <= 0:
                ends = (
                    sum(
                        arb(k) / UNIT * log for k, log in zip(scale, (x, x.log(), x.log().log()), strict=True)
                    )
                    if x.is_finite()
                    else (INF if scale > FLAT else -INF)
                    for x in u
                )
                exponent = hull(*ends)
            self._ranges[scale] = _exp(exponent)
        return self._ranges[scale]

    def _factor(self, part: Scaled, scale: Scale = FLAT) -> Interval:
        """Encloses the part over the scale."""
        (a, b, c), (p, q, r) = part.scale, scale
        return (
            part.factor if part.scale == scale else multiply(part.factor, self._range((a - p, b - q, c - r)))
        )

    def _sum(self, parts: list[Scaled]) -> Scaled:
        scale = max(each.scale for each in parts)
        return Scaled(scale, reduce(intervals.add, (self._factor(each, scale) for each in parts)))

    def _product(self, x: Scaled, y: Scaled) -> Scaled:
        (a, b, c), (p, q, r) = x.scale, y.scale
        return Scaled((a + p, b + q, c + r), multiply(x.factor, y.factor))

    def _power(self, base: Scaled, e: Fraction | int) -> Scaled:
        low, high = base.factor
        _require((e.denominator == 1 or low >= 0) and (e > 0 or low > 0 or high < 0))
        if any(k * e.numerator % e.denominator for k in base.scale):
            base = Scaled(FLAT, self._factor(base))
        a, b, c = (k * e.numerator // e.denominator for k in base.scale)
        return Scaled((a, b, c), intervals.power(base.factor, e) if e else _ONE)

    def _logarithm(self, part: Scaled) -> Scaled:
        _require(part.factor[0] > 0)
        a, b, c = part.scale
        parts = [Scaled(FLAT, _log(part.factor))]
        parts += [Scaled(scale, _whole(k)) for scale, k in ((LOG, a), (LOG_LOG, b)) if k]
        return self._sum(parts + [Scaled(FLAT, multiply(_whole(c), self._logs[2])) for _ in range(bool(c))])

    def _exponential(self, part: Scaled) -> Scaled:
        if not self._is_endless or part.scale <= FLAT:
            return Scaled(FLAT, _exp(self._factor(part)))
        # exp(q log t) = t^r exp((q - r) log t), for any r.
        q = self._factor(part, LOG)
        near = (
            q[1] * UNIT + 1 if q[1].is_finite() and not (self._from_below and q[0] > 0) else q[0] * UNIT - 1
        )
        r = round(min(max(float(near), -STEEPEST * UNIT), STEEPEST * UNIT))
        return Scaled((r, 0, 0), _exp(multiply(intervals.add(q, _whole(-r)), self._logs[0])))

    def _klinv(self, a: Interval, b: Interval) -> Interval:
        _require(a[0] >= 0 and a[1] <= 1 and b[0] >= 0 and b[1].is_finite())
        return hull(*(arb(kl_inverse(*ends)) for ends in zip(a, b, strict=True)))

    def _result(self, step: Step, args: list[Scaled]) -> Scaled:
        match step.op, args:
            case "constant", _:
                return Scaled(FLAT, step.value)
            case "variable", _:
                return self._variable
            case "add", _:
                return self._sum(args)
            case "mul", _:
                return reduce(self._product, args)
            case "div", [a, b]:
                return self._product(a, self._power(b, -1))
            case "neg", [a]:
                return Scaled(a.scale, _negated(a.factor))
            case "pow", [a]:
                return self._power(a, step.value)
            case "log", [a]:
                return self._logarithm(a)
            case "exp", [a]:
                return self._exponential(a)
            case "floor", [a] if self._is_endless and a.scale > FLAT:
                return self._sum([a, Scaled(FLAT, (arb(-1), ZERO))])
            case "floor", [a]:
                return Scaled(FLAT, monotone(arb.floor, self._factor(a), EVERYTHING))
            case "klinv", [a, b]:
                return Scaled(FLAT, self._klinv(self._factor(a), self._factor(b)))
        # Any scale would be sound. This one suits parts that are positive.
        best = max if step.op == "max" else min
        scale = best(each.scale for each in args)
        lows, highs = zip(*(self._factor(each, scale) for each in args), strict=True)
        return Scaled(scale, (best(lows), best(highs)))

    def is_nonnegative(self, steps: list[Step]) -> bool:
        """True only if the formula has a value that is not negative all along."""
        results: list[Scaled] = []
        try:
            for step in steps:
                results.append(self._result(step, [results[place] for place in step.args]))
        except Imprecise:
            return False
        return bool(results[-1].factor[0] >= 0)
