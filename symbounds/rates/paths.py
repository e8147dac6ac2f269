"""Paths to the limit. Leading terms show that one stays in the regime, and what f/g does along it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from symbounds.formulas import INFINITY, Formula, Relation, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core.facts import NONZERO, POSITIVE, Facts, Signs
from symbounds.prover.core.normal import PI, normal
from symbounds.prover.core.terms import Term, product
from symbounds.rates.germs import Trend
from symbounds.rates.nodes import Node
from symbounds.rates.regime import Limit, Regime
from symbounds.rates.summing import Summing

_MINUS_ONE = number(-1)
_WORDS = {Trend.VANISHES: "vanishes", Trend.STAYS: "stays between two constants", Trend.GROWS: "is unbounded"}


@dataclass(frozen=True)
class Path:
    """The variables as functions of an integer `parameter` that tends to infinity.

    Along them f/g is equivalent to `ratio`, if a leading term is found. The fixed variables
    have any values that meet the hypotheses and `given`.
    """

    values: Mapping[str, Formula]
    parameter: str
    trend: Trend
    ratio: Formula | None
    given: tuple[Relation, ...] = ()

    def __str__(self) -> str:
        where = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        where += f", if {', '.join(map(str, self.given))}" * bool(self.given)
        if self.ratio is None:
            return f"along {where}: f/g {_WORDS[self.trend]}"
        if not self.ratio.variables or self.trend == Trend.STAYS:
            return f"along {where}: f/g -> {self.ratio}"
        return f"along {where}: f/g ~ {self.ratio}, which {_WORDS[self.trend]}"

    def record(self) -> dict[str, Any]:
        return {
            "values": {name: str(value) for name, value in self.values.items()},
            "parameter": self.parameter,
            "given": list(map(str, self.given)),
            "ratio": None if self.ratio is None else str(self.ratio),
            "trend": self.trend.name.lower(),
        }


class Course:
    """The variables as formulas in the variable of `leads`."""

    def __init__(self, values: Mapping[str, Formula], leads: Summing) -> None:
        self.values, self.leads = values, leads
        self._nodes = {name: leads.of(value, {}) for name, value in values.items()}
        self._known: dict[Formula, Node] = {}

    def node(self, formula: Formula) -> Node:
        if formula not in self._known:
            if any(map(is_periodic, formula.walk())):
                node = self.leads.of(without_periods(formula.substitute(self.values), self.leads.facts), {})
            else:
                node = self.leads.of(formula, self._nodes)
            self._known[formula] = node
        return self._known[formula]

    def signs(self, relation: Relation) -> Signs:
        """Of left - right."""
        gap = self.leads.minus(self.node(relation.left), self.node(relation.right))
        return gap.signs if gap.signs <= SIGNS[relation.op] else self.leads.sign(gap)

    def _reaches(self, limit: Limit) -> bool:
        offset = self.node(limit.offset(limit.sides[0]))
        wanted = Trend.GROWS if limit.point == INFINITY else Trend.VANISHES
        return self.leads.trend(offset, self.leads.one) == wanted and self.leads.shows(
            offset, POSITIVE if limit.side else NONZERO
        )

    def stays_in(self, regime: Regime) -> bool:
        """Hypotheses on the fixed variables alone are taken for granted."""
        whole = (self.leads.is_integer(self.node(variable(name))) for name in regime.integers - regime.fixed)
        moving = (each for each in regime.given if not regime.fixed.issuperset(each.variables))
        return (
            all(map(self._reaches, regime.limits))
            and all(whole)
            and all(self.signs(each) <= SIGNS[each.op] for each in moving)
        )


def without_periods(formula: Formula, facts: Facts) -> Formula:
    """sin and cos have the period 2 pi, and the powers of -1 the period 2. sin(k pi) is 0."""

    def reduced(node: Formula) -> Formula:
        if not is_periodic(node):
            return node
        angle = normal(node.args[-1], facts)
        turns = angle if node.op == "pow" else angle * product(1, [(PI, -1)])
        whole = Term({m: c for m, c in turns.items if facts.is_integer(Term({m: c / 2}))})
        # The product with 0 has a value only where the angle has one.
        nought = 0 * node.args[-1]
        if node.op == "sin" and facts.is_integer(turns):
            return nought
        rest = angle - (whole if node.op == "pow" else whole * PI.term)
        return node.with_args(*node.args[:-1], rest.formula + nought) if whole.parts else node

    return _outside_summands(formula, reduced)


def _outside_summands(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    if formula.op in BINDERS:
        return formula
    return change(formula.with_args(*(_outside_summands(arg, change) for arg in formula.args)))


def is_periodic(node: Formula) -> bool:
    return node.op in ("sin", "cos") or (node.op == "pow" and node.args[0] == _MINUS_ONE)
