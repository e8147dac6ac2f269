"""Functions of one variable near infinity: leading terms and signs, by the core's expansions."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from symbounds.formulas import INFINITY
from symbounds.prover.core.expansions import Expander, Expansion
from symbounds.prover.core.facts import NONNEGATIVE, NONZERO, POSITIVE, Signs
from symbounds.prover.core.goals import Statement
from symbounds.prover.core.terms import (
    Atom,
    Exponent,
    Invalid,
    Monomial,
    Term,
    collected,
    factorise,
    symbol,
)
from symbounds.rates.parameters import Parameters, Setting
from symbounds.rates.regime import Limit

# What a step of the core may raise on a formula that has no value, or is too large.
BEYOND = (Invalid, ArithmeticError, RecursionError)
ORDERS = (1, 2, 4, 8, 14)
LARGE = 100
NARROW, WIDE = 40, 900
_EXPANDED = frozenset({"variable", "base", "exp", "log", "floor", "sin", "cos", "atan", "erfc", "factorial"})


class Trend(IntEnum):
    """What |f/g| does along a sequence of points."""

    VANISHES = -1
    STAYS = 0
    GROWS = 1


class Germ(NamedTuple):
    """Equivalent to a coefficient, which is not zero and is free of the variable, times a scale."""

    coefficient: Term
    scale: Monomial


def nearness(limit: Limit) -> Iterator[Statement]:
    """What holds of a variable once it is near its limit."""
    for side in limit.sides:
        offset = limit.offset(side)
        yield (offset - LARGE if limit.point == INFINITY else 1 - LARGE * offset), NONNEGATIVE
    yield limit.offset(limit.sides[0]), POSITIVE if limit.side else NONZERO


class _Bounded(Expander):
    """Gives up on a product with more pairs of terms than `width`."""

    width = 0

    def _multiply(self, a: Expansion, b: Expansion) -> Expansion:
        if (len(a.parts) + len(a.errors)) * (len(b.parts) + len(b.errors)) > self.width:
            raise Invalid("the expansion is too long")
        return super()._multiply(a, b)

    logarithm = Expander._logarithm


class Eventually(Setting):
    """What holds for all large values of one variable. How large may depend on the fixed parameters."""

    def __init__(self, parameters: Parameters, name: str, whole: bool = False, width: int = WIDE) -> None:
        known = parameters.facts
        large = (symbol(name).term - LARGE, NONNEGATIVE)
        super().__init__(
            parameters, [*known.hypotheses, large], known.integers | ({name} if whole else set())
        )
        self.name, self.width = name, width
        self._expanders = [self._expander(order) for order in ORDERS if order**2 <= width]
        self._germs: dict[Term, Germ | None] = {}

    def _expander(self, order: int) -> _Bounded:
        expander = _Bounded(self.name, self, order)
        expander.width = self.width
        return expander

    def germ(self, term: Term) -> Germ | None:
        if term not in self._germs:
            self._germs[term] = None
            self._germs[term] = self._expanded(term)
        return self._germs[term]

    def _expanded(self, term: Term) -> Germ | None:
        if any(atom.kind not in _EXPANDED and self.name in atom.variables for atom, _ in term.factors):
            return None
        for place, expander in enumerate(self._expanders):
            try:
                found: Germ | None = Germ(*expander.leading(expander.expand(term)))
            except BEYOND:
                found = None
            if not all(self.sign(each) <= signs for each, signs in expander.conditions):
                # The expander has kept results that rest on the condition.
                self._expanders[place] = self._expander(expander.order)
                return None
            expander.conditions.clear()
            if found:
                return found if self.sign(found.coefficient) <= NONZERO else None
        return None

    def growth(self, scale: Monomial) -> int | None:
        return self._expanders[0].growth(scale)

    def logarithm(self, scale: Monomial) -> Term:
        return self._expanders[0].logarithm(scale)

    def sign(self, term: Term) -> Signs:
        if self.name not in term.variables:
            return super().sign(term)
        return self.sign(germ.coefficient) if (germ := self.germ(term)) else super().sign(term)

    def power_sign(self, atom: Atom, e: Exponent, depth: int = 2) -> Signs:
        signs = super().power_sign(atom, e, depth)
        if len(signs) > 1 and self.name in atom.variables and (germ := self.germ(atom.term)):
            inner = self.sign(germ.coefficient)
            return signs & (inner if e.denominator == 1 and e.numerator % 2 else {1})
        return signs

    def trend(self, above: Term, below: Term) -> Trend | None:
        """Of the quotient; None if it is not found, or if both terms vanish."""
        top, bottom = self.germ(above), self.germ(below)
        if top and bottom:
            growth = self.growth(collected([*top.scale, *((atom, -e) for atom, e in bottom.scale)]))
            return None if growth is None else Trend(growth)
        if not factorise(above)[0] and self.sign(below) <= NONZERO:
            return Trend.VANISHES
        return Trend.GROWS if not factorise(below)[0] and self.sign(above) <= NONZERO else None
