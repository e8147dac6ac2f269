"""Where an inequality in one positive variable first fails, on a walk inwards from 0 or from infinity."""

import math
import time
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from flint import arb

from symbounds.enclosures.balls import Imprecise, Number, fraction, rational
from symbounds.enclosures.intervals import INF, ZERO, Interval, hull
from symbounds.enclosures.points import holds_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, number
from symbounds.formulas.tree import combined
from symbounds.rates.scaled import LARGE, Stretch, steps_of

MAX_STRETCHES = 300
# Sizes from which on the inequality may be seen at once, as powers of two.
_STARTS = (4, 8, 16, 32, 64, 128, 256, 512, 1000)


def _summands(formula: Formula) -> list[Formula]:
    return [each for arg in formula.args for each in _summands(arg)] if formula.op == "add" else [formula]


def _gap(smaller: Formula, larger: Formula) -> Formula:
    """Without the constants that the two share, which would hide what tends to 0."""
    below, above = _summands(smaller), _summands(larger)
    for each in [each for each in below if not each.variables]:
        if each in above:
            below.remove(each)
            above.remove(each)
    return combined("add", above or [number(0)]) - combined("add", below or [number(0)])


class Walk:
    """The claim is one relation `<=`, and `span` holds every value of the variable that its hypotheses allow.

    A size is the variable if the walk starts at infinity, and its reciprocal if it starts at 0. `Imprecise`
    is raised where the walk is stuck.
    """

    def __init__(self, claim: Claim, span: Interval, outwards: bool, digits: int, deadline: float) -> None:
        self.claim, self.outwards, self.digits, self.deadline = claim, outwards, digits, deadline
        (self.relation,) = claim.relations
        self.name, self.whole = claim.variables[0], bool(claim.integers)
        self.steps = steps_of(_gap(self.relation.left, self.relation.right))
        near = span[0] if outwards else (1 / span[1]).lower()
        self.least = Fraction(0) if near <= 0 else fraction(near)
        self.least = Fraction(math.ceil(self.least)) if self.whole else self.least

    def _point(self, size: Fraction) -> dict[str, Number]:
        return {self.name: rational(size if self.outwards else 1 / size)}

    def _holds_between(self, low: Fraction, high: Fraction | None) -> bool:
        if self.outwards:
            ends = hull(arb(rational(low)), INF if high is None else arb(rational(high)))
        else:
            ends = hull(
                arb(rational(1 / low)) if low else INF, ZERO if high is None else arb(rational(1 / high))
            )
        ways = (False, True) if high is None or not low else (False,)
        return any(Stretch(ends, from_below).is_nonnegative(self.steps) for from_below in ways)

    def _fails(self, size: Fraction) -> bool:
        point = self._point(size)
        try:
            return all(holds_at(each, point) for each in self.claim.given) and not holds_at(
                self.relation, point
            )
        except InputError:
            raise Imprecise from None

    def _rounded(self, size: Fraction, up: bool) -> Fraction:
        """A size at which the variable has few digits."""
        if self.whole and size < 10**self.digits:
            return Fraction(math.ceil(size) if up else math.floor(size))
        x = size if self.outwards else 1 / size
        context = Context(self.digits, ROUND_CEILING if up == self.outwards else ROUND_FLOOR)
        x = Fraction(context.divide(x.numerator, x.denominator))
        return x if self.outwards else 1 / x

    def _crossing(self, bad: Fraction, good: Fraction) -> tuple[Fraction, Fraction]:
        """Neighbours among the rounded sizes, of which the lower one fails."""
        while True:
            middle = fraction(arb(rational(bad * good)).sqrt()) if good > 2 * bad else (bad + good) / 2
            inner = (each for up in (True, False) if bad < (each := self._rounded(middle, up)) < good)
            if (size := next(inner, None)) is None:
                return bad, good
            bad, good = (size, good) if self._fails(size) else (bad, size)

    def edge(self) -> tuple[Decimal, Decimal] | None:
        """A value at which the claim fails, and one beyond which it holds; None if it holds throughout."""
        start = next((k for k in _STARTS if self._holds_between(max(self.least, Fraction(2**k)), None)), None)
        if start is None:
            raise Imprecise
        # The claim holds from `size` on, and is still to be shown down to `goal`.
        size, goal, bad, stride = max(self.least, Fraction(2**start)), self.least, None, start / 4
        for _ in range(MAX_STRETCHES):
            if size <= goal or (not goal and size * LARGE <= 1 and self._holds_between(goal, size)):
                return None if bad is None else (self._value(bad), self._value(goal))
            if time.monotonic() > self.deadline:
                break
            low = max(goal, size * Fraction(2**-stride) if stride > 1e-6 else size * (1 - Fraction(stride)))
            low = fraction(arb(rational(low)).lower()) if low > goal else low
            if self.whole and size - low <= 2 and size < 10**self.digits:
                low = Fraction(math.ceil(size) - 1)
                is_safe = not self._fails(low)
            else:
                is_safe = self._holds_between(low, size)
            if is_safe:
                size, stride = low, min(1.5 * stride, 200)
            elif (tried := self._rounded(low, up=False)) >= goal and tried and self._fails(tried):
                bad, goal = self._crossing(tried, self._rounded(size, up=True))
                if not self.whole and holds_at(replace(self.relation, op="="), self._point(goal)):
                    # No interval shows an inequality up to a point of equality.
                    break
            else:
                stride /= 3
        raise Imprecise

    def _value(self, size: Fraction) -> Decimal:
        x = size if self.outwards else 1 / size
        return Context(self.digits).divide(x.numerator, x.denominator)
