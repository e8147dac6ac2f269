"""The range of a formula for all large x, where plain intervals meet infinity times zero. Trusted.

Each part is enclosed as x**p times an interval. A logarithm counts as a small power.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from flint import arb

from symbounds.bounds.reasoning.slopes import UNIT, negated
from symbounds.bounds.reasoning.tape import Tape
from symbounds.enclosures.balls import Imprecise, Number, fraction, is_exact, rational
from symbounds.enclosures.intervals import (
    EVERYTHING,
    INF,
    ZERO,
    Interval,
    add,
    hull,
    meet,
    monotone,
    multiply,
    power,
)
from symbounds.enclosures.points import value_at
from symbounds.formulas import Formula, number, variable
from symbounds.formulas.definitions import arguments, definition
from symbounds.formulas.tree import BINDERS

Scaled = tuple[Fraction, Interval]
# log(x)/x**SMALL falls from x = exp(1/SMALL) on, and START is beyond that.
SMALL, START = Fraction(1, 16), 2**24


class Tail:
    """For a formula that has a value at every x >= start >= START."""

    def __init__(self, name: str, start: Number) -> None:
        self.name, self.start = name, start
        self._parts: dict[Formula, Scaled] = {}

    def range(self, formula: Formula) -> Interval:
        try:
            return self._plain(self._scaled(formula))
        except Imprecise:
            return EVERYTHING

    def _plain(self, part: Scaled) -> Interval:
        return self._rescaled(part, Fraction(0))

    def _rescaled(self, part: Scaled, p: Fraction) -> Interval:
        return part[1] if part[0] == p else multiply(part[1], power((self.start, INF), part[0] - p))

    def _common(self, parts: Sequence[Scaled]) -> tuple[Fraction, list[Interval]]:
        p = max(part[0] for part in parts)
        return p, [self._rescaled(part, p) for part in parts]

    def _total(self, parts: Sequence[Scaled]) -> Scaled:
        p, values = self._common(parts)
        return p, reduce(add, values)

    def _applied(self, node: Formula, ranges: Sequence[Interval]) -> Interval:
        """The node's operation on intervals. Constant arguments stay, for they may be exact."""
        names = [f"x{i}" for i in range(len(ranges))]
        args = (variable(name) if arg.variables else arg for name, arg in zip(names, node.args, strict=True))
        reading = Tape(node.with_args(*args), names).over(tuple(ranges))
        return reading.range if reading else EVERYTHING

    def _scaled(self, node: Formula) -> Scaled:
        if node not in self._parts:
            low, high = direct = self._direct(node)
            of_lists = node.op in ("item", "len") or any(arg.op == "vector" for arg in node.args)
            whole = not node.variables or node.op in BINDERS or of_lists
            part = (Fraction(0), direct) if whole else self._by_operation(node)
            if 0 < low <= high < INF or -INF < low <= high < 0:
                part = Fraction(0), self._plain(part)
            self._parts[node] = part[0], meet(part[1], self._rescaled((Fraction(0), direct), part[0]))
        return self._parts[node]

    def _by_operation(self, node: Formula) -> Scaled:
        if node.op == "variable":
            return Fraction(1), UNIT
        if node.op == "pow" and (inner := _rounded_to_a_power(node)):
            base = self._direct(node.args[0])
            p, values = self._scaled(inner)
            return p, multiply(values, hull(*base, *power(base, -1))) if base[0] > 0 else EVERYTHING
        parts = list(map(self._scaled, node.args))
        p, values = parts[0]
        match node.op:
            case "add":
                return self._total(parts)
            case "neg":
                return p, negated(values)
            case "mul" | "div":
                if node.op == "div":
                    # A logarithm is a small power from above only; from below it is a constant.
                    below = parts[1]
                    below = (
                        (Fraction(0), self._direct(node.args[1]))
                        if below[1][0] <= 0 <= below[1][1]
                        else below
                    )
                    parts[1] = -below[0], power(below[1], -1)
                return sum((p for p, _ in parts), Fraction(0)), reduce(multiply, (each for _, each in parts))
            case "sqrt":
                return p / 2, power(values, Fraction(1, 2))
            case "pow" if not node.args[1].variables and is_exact(e := value_at(node.args[1], {})) and e > 0:
                return p * fraction(e), power(values, fraction(e))
            case "pow" if not node.args[1].variables and is_exact(e := value_at(node.args[1], {})) and e:
                return self._scaled(1 / node.args[0] ** number(-fraction(e)))
            case "floor" | "ceiling" if p > 0:
                return self._total([parts[0], (Fraction(0), (arb(-1), arb(1)))])
            case "max" | "min" | "abs":
                p, common = self._common(parts)
                return p, self._applied(node.with_args(*[variable(self.name)] * len(parts)), common)
            case "log" if p and values[1] > 0:
                logarithm = (ZERO, (self.start.log() / self.start ** arb(rational(SMALL))).upper())
                rest = (Fraction(0), monotone(arb.log, values, EVERYTHING, ZERO))
                return self._total([(SMALL, multiply(hull(arb(rational(p))), logarithm)), rest])
        if body := definition(node.op):
            return self._scaled(body.substitute(arguments(node)))
        return Fraction(0), self._applied(node, list(map(self._plain, parts)))

    def _direct(self, node: Formula) -> Interval:
        reading = Tape(node, [self.name]).over(((self.start, INF),))
        return reading.range if reading else EVERYTHING


def _rounded_to_a_power(node: Formula) -> Formula | None:
    """The y of b**ceiling(log(y, b)), or of the same with floor: that is within a factor b of y."""
    base, exponent = node.args
    rounded = exponent.args[0] if exponent.op in ("floor", "ceiling") else None
    return rounded.args[0] if rounded and rounded.op == "logb" and rounded.args[1] == base else None
