"""Candidates for paths. The behaviour of a formula changes where two of its parts balance, so that is where
they go. Nothing here is trusted."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, count
from typing import NamedTuple

from symbounds.formulas import Formula, apply, number, read_formula, variable
from symbounds.prover.core.facts import POSITIVE, Facts
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import symbol, write
from symbounds.prover.search.roots import roots
from symbounds.rates.germs import BEYOND, LARGE
from symbounds.rates.regime import ZERO, Regime

ONE = number(1)
MAX_ROOT = 160
SIZES: tuple[str, ...] = (
    "t",
    "t**2",
    "exp(t)",
    "log(t)",
    "t**4",
    "t**12",
    "2*t",
    "sqrt(t)",
    "log(log(t))",
    "exp(t**2)",
)
SIZES += ("t", "t**3", "t**40", "exp(exp(t))", "t*log(t)", "t + 1")
PLAIN_SIZES = ("t", "t**2", "exp(t)", "log(t)", "log(log(t))", "t**4", "exp(exp(t))")
ABOVE_ONE = ("1", "2", "t", "1 + 1/t", "log(t)", "1", "10", "1 + exp(-t)", "log(log(t))", "1000")
STEPS = ("t", "t + 1/2", "t + 9/10", "t + 1 - 1/t", "t + 1/10", "t + 1/t", "t + 99/100", "1/2", "1", "3/2")
ANGLES = ("2*pi*t", "2*pi*t + pi/2", "2*pi*t + pi", "2*pi*t + 3*pi/2", "2*pi*t + 1/t", "2*pi*t + 1")


class Balance(NamedTuple):
    """left = c right for each c of `factors`. One that is `exact` has its sides taken whole."""

    left: Formula
    right: Formula
    factors: tuple[str, ...]
    exact: bool = False


Equation = tuple[Formula, Formula]
_EITHER_WAY = (*ABOVE_ONE, *(f"1/({each})" for each in ABOVE_ONE))
_read = cache(read_formula)


def _inner_balances(formula: Formula) -> Iterator[Balance]:
    for node in formula.walk():
        if node.op in ("add", "min", "max", "kl"):
            yield from (Balance(*pair, _EITHER_WAY) for pair in combinations(node.args, 2))
        elif node.op in ("log", "exp", "logb", "erfc", "erf", "tanh"):
            yield Balance(node.args[0], ONE, _EITHER_WAY)
        elif node.op in ("floor", "ceiling"):
            yield Balance(node.args[0], ONE, STEPS, exact=True)
        elif node.op in ("sum", "product"):
            yield Balance(node.args[2], ONE, ("t", "t**2"), exact=True)
        elif node.op in ("sin", "cos", "tan"):
            yield Balance(node.args[0], ONE, ANGLES, exact=True)
        elif node.op == "pow" and node.args[1].variables:
            base, exponent = node.args
            if base.op == "neg":
                yield Balance(exponent, ONE, ("2*t", "2*t + 1"), exact=True)
            else:
                yield Balance(exponent * (base - 1), ONE, _EITHER_WAY, exact=True)
                yield Balance(exponent * apply("log", base), ONE, _EITHER_WAY, exact=True)


class Routes:
    def __init__(self, sides: Sequence[Formula], regime: Regime, facts: Facts, parameter: str) -> None:
        self.regime, self.t, self.random = regime, variable(parameter), random.Random(0)
        self.names = [*regime.moving, *regime.uniform]
        self.signs = {name: facts.sign(symbol(name).term) for name in self.names}
        self.ranges = {name: facts.range(symbol(name).term) for name in regime.uniform}
        signs = [(symbol(name).term, POSITIVE) for name in self.names if self.signs[name] <= {0, 1}]
        fixed = [each for each in facts.hypotheses if each[0].variables <= regime.fixed]
        self.facts = Facts([*signs, *fixed, (symbol(parameter).term - LARGE, POSITIVE)])
        coupled = [each.ascending for each in regime.given if self._moves(each.left - each.right) > 1]
        coupled += [
            each for each in regime.given if each.op == "=" and self._moves(each.left - each.right) == 1
        ]
        self.equations = [(each.left, each.right) for each in coupled if each.op == "="]
        self.edges = [
            Balance(each.right, each.left, ABOVE_ONE if each.op == "<=" else ABOVE_ONE[1:5], exact=True)
            for each in coupled
            if "<" in each.op
        ]
        inner = (each for side in sides for each in _inner_balances(side))
        self.balances = [each for each in dict.fromkeys(inner) if self._is_telling(each)]
        self.overall = [Balance(sides[0], sides[1], _EITHER_WAY)] if len(sides) == 2 else []

    def _moves(self, formula: Formula) -> int:
        return len(set(formula.variables) - self.regime.fixed)

    def _is_telling(self, balance: Balance) -> bool:
        """A smooth function of one moving variable does the same along every path."""
        names = set((balance.left + balance.right).variables) - self.regime.fixed
        return (
            len(names) > 1
            or bool(names.intersection(self.regime.uniform))
            or (bool(names) and balance.factors != _EITHER_WAY)
        )

    def _scale(self, text: str) -> Formula:
        return _read(text).substitute({"t": self.t})

    def _places(self, name: str, size: Formula) -> list[Formula]:
        """Values of a variable for a size: for a uniform one, inside its range and towards each end."""
        if limit := self.regime.moving.get(name):
            return [limit.position(size, side) for side in limit.sides]
        low, high = (
            Fraction(float(end)).limit_denominator(10**6) if abs(end) < 10**30 else None
            for end in self.ranges[name]
        )
        inside = (
            (low + high) / 2
            if low is not None and high is not None
            else low + 1
            if low is not None
            else (high or Fraction(0)) - 1
        )
        places = [number(inside), size if high is None else number(high) - 1 / size]
        places.append(-size if low is None else number(low) + 1 / size if low else 1 / size)
        places += [number(end) for end in (low, high) if end is not None]
        return (
            places
            + [1 / size, ONE, number(0)] * (low is None or low < 0)
            + [ONE, size, 1 / size] * (low == 0)
        )

    def _part(self, formula: Formula) -> Formula:
        """The formula where one summand of each sum dominates."""
        if formula.op in ("add", "min", "max", "neg", "abs", "floor", "ceiling"):
            return self._part(self.random.choice(formula.args))
        if formula.op == "log" and formula.args[0].op == "add" and self.random.random() < 0.3:
            return self._part(formula.args[0])
        return (
            formula.with_args(*map(self._part, formula.args[:1]), *formula.args[1:])
            if formula.op == "pow"
            else formula.with_args(*map(self._part, formula.args))
        )

    def _equation(self, balance: Balance, factor: str) -> Equation:
        left, right = balance[:2] if balance.exact else map(self._part, balance[:2])
        if balance.exact and right == ZERO:
            return left, self._scale(factor) - 1
        return left, self._scale(factor) * right

    def _root(self, equation: Equation, name: str) -> Formula | None:
        """Without a closed form, the logarithms of the variable are taken at a first estimate of it."""
        term = normal(equation[0] - equation[1], self.facts)
        if found := roots(term, name, self.facts):
            return next((each for each in found if 1 in self.facts.sign(each)), found[0]).formula
        logs = [atom for atom, _ in term.factors if atom.kind == "log" and name in atom.variables]
        frozen = {atom: number(-1 if self._is_small(name) else 1) for atom in logs}
        for _ in range(2 * bool(logs)):
            found = roots(normal(write(term, frozen), self.facts), name, self.facts)
            if not (positive := [each for each in found if 1 in self.facts.sign(each)]):
                return None
            frozen = {atom: atom.formula.substitute({name: positive[0].formula}) for atom in logs}
        return positive[0].formula if logs else None

    def _is_small(self, name: str) -> bool:
        return name in self.regime.moving and self.regime.moving[name].point == ZERO

    def _solved(self, equations: Sequence[Equation], order: Sequence[str]) -> dict[str, Formula]:
        """Each equation is solved for the first variable in `order` for which it can be."""
        solved: dict[str, Formula] = {}
        for left, right in equations:
            equation = left.substitute(solved), right.substitute(solved)
            for name in (name for name in order if name in (equation[0] - equation[1]).variables):
                with suppress(*BEYOND):
                    if (root := self._root(equation, name)) is not None and len(str(root)) <= MAX_ROOT:
                        solved = {key: value.substitute({name: root}) for key, value in solved.items()}
                        solved[name] = root
                        break
        return solved

    def _route(
        self, free: dict[str, Formula], equations: Sequence[Equation], order: Sequence[str]
    ) -> dict[str, Formula]:
        solved = self._solved([*self.equations, *equations], order)
        return {name: solved[name].substitute(free) if name in solved else free[name] for name in self.names}

    def _plain(self) -> Iterator[dict[str, Formula]]:
        """The paths that are easiest to read: the diagonal, one variable apart from it, one edge."""
        diagonal = {name: self._places(name, self.t)[0] for name in self.names}
        yield self._route(diagonal, [], self.names[::-1])
        # A share such as the empirical error hides the other terms unless it vanishes.
        if closed := [
            name for name, (_, high) in self.ranges.items() if self.signs[name] == {0, 1} and high.is_finite()
        ]:
            diagonal |= dict.fromkeys(closed, ZERO)
            yield self._route(diagonal, [], self.names[::-1])
        for size in map(self._scale, PLAIN_SIZES):
            for name in self.names:
                for place in self._places(name, size)[:5]:
                    yield self._route(diagonal | {name: place}, [], sorted(self.names, key=name.__eq__))
        for factor in range(3):
            for balance in (*self.edges, *self.overall, *self.balances[:4]):
                for order in (self.names, self.names[::-1]):
                    equation = self._equation(balance, balance.factors[factor % len(balance.factors)])
                    yield self._route(diagonal, [equation], order)

    def _drawn(self, reach: int) -> dict[str, Formula]:
        draw = self.random
        pool = [*self.balances, *self.overall * (1 + len(self.balances) // 3)]
        chosen = draw.sample(pool, min(len(pool), draw.choice((0, 1, 1, 1, 2, 2, 3))))
        chosen += [edge for edge in self.edges if draw.random() < 0.5]
        draw.shuffle(chosen)
        equations = [
            self._equation(each, draw.choice(each.factors[: draw.choice((1, 3, 99, 99))])) for each in chosen
        ]
        free = {name: self._place(name, reach) for name in self.names}
        return self._route(free, equations, draw.sample(self.names, len(self.names)))

    def _varied(self, route: dict[str, Formula], reach: int) -> dict[str, Formula]:
        """A route that is known to be in the regime, with some variables moved."""
        moved = self.random.sample(self.names, self.random.randint(1, (len(self.names) + 1) // 2))
        return self._route(route | {name: self._place(name, reach) for name in moved}, [], self.names)

    def _place(self, name: str, reach: int) -> Formula:
        return self.random.choice(self._places(name, self._scale(self.random.choice(SIZES[:reach]))))

    def candidates(self, inside: Sequence[dict[str, Formula]]) -> Iterator[dict[str, Formula]]:
        """Without end. `inside` is kept up to date with the routes that stay in the regime."""
        yield from self._plain()
        for attempt in count():
            reach = 3 + attempt // 8
            if inside and len(self.names) > 2 and attempt % 2:
                yield self._varied(self.random.choice(inside[-8:]), reach)
            else:
                yield self._drawn(reach)
