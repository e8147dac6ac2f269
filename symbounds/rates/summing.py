"""Sums and products over an index, in formulas of one variable near infinity."""

from collections.abc import Callable
from contextlib import suppress

from symbounds.formulas import INFINITY, Formula
from symbounds.prover.core.facts import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Facts, Signs
from symbounds.prover.core.goals import definedness, over_index
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid
from symbounds.rates.germs import BEYOND, Eventually
from symbounds.rates.leads import Leads
from symbounds.rates.nodes import MAX_NORMALISED, Node, Top, Values
from symbounds.rates.parameters import Parameters
from symbounds.rates.series import partial_sum

MAX_WRITTEN_OUT = 12


class Summing(Leads):
    """`is_defined` may show a summand to have a value under facts, where a glance does not."""

    def __init__(self, facts: Eventually, is_defined: Callable[[Formula, Facts], bool] | None = None) -> None:
        super().__init__(facts)
        self.is_defined = is_defined

    def _iterated(self, formula: Formula, values: Values) -> Node:
        if formula.args[2] == INFINITY:
            return self._infinite(formula.substitute({name: each.formula for name, each in values.items()}))
        first, last = (self.of(end, values) for end in formula.args[1:])
        for end in (first, last):
            if not self.shows(self.minus(end, self.apply("floor", end)), ZERO):
                raise Invalid("an end of a sum is not seen to be an integer")
        free = {name: values[name] for name in formula.args[0].variables if name in values}
        if (key := (formula, first, last, *free.items())) not in self._known:
            self._known[key] = self._finite(formula, first, last, free)
        return self._known[key]

    def _require_summands(self, formula: Formula) -> tuple[Formula, Facts]:
        _, body, inside = over_index(self.facts, formula, self.facts.parameters.names)
        if not all(goal.evident for goal in definedness(inside, body)) and not (
            self.is_defined and self.is_defined(body, inside)
        ):
            raise Invalid("a summand is not seen to have a value")
        return body, inside

    def _infinite(self, formula: Formula) -> Node:
        if not all(goal.evident for goal in definedness(self.facts, formula)):
            raise Invalid("a series is not seen to have a value")
        body, inside = self._require_summands(formula)
        signs = _total_signs(formula.op, inside.sign(normal(body, inside)), POSITIVE)
        return Node(formula, (), signs, self.facts.name in formula.variables)

    def _finite(self, formula: Formula, first: Node, last: Node, free: Values) -> Node:
        length = self.apply("add", self.minus(last, first), self.one)
        if length.signs <= NONPOSITIVE:
            return self.zero if formula.op == "sum" else self.one
        if length.value is not None and length.value <= MAX_WRITTEN_OUT:
            indices = (self.apply("add", first, self.number(k)) for k in range(int(length.value)))
            terms = (self.of(formula.args[0], {**free, formula.name: index}) for index in indices)
            return self.apply("add" if formula.op == "sum" else "mul", *terms)
        whole = formula.substitute({name: each.formula for name, each in free.items()})
        whole = whole.with_args(whole.args[0], first.formula, last.formula)
        node = Node(whole, (first, last), ANY, self.facts.name in whole.variables)
        # The core would write out a sum of known length.
        node.size += MAX_NORMALISED if length.value is not None else whole.args[0].extent
        if first.moves or last.moves:
            body, inside = self._require_summands(whole)
            node.signs = _total_signs(whole.op, inside.sign(normal(body, inside)), length.signs)
            with suppress(*BEYOND):
                node.top = self._growing(whole, first, last)
        else:
            self._of_fixed_length(node, first, last, length)
        return self._finished(node)

    def _growing(self, series: Formula, first: Node, last: Node) -> Top | None:
        if series.op != "sum" or first.moves or self._unbounded(last) != POSITIVE:
            return None
        tops = []
        for coefficient, equivalent in partial_sum(series, self.facts):
            factor = self.unknown("exp") if equivalent is None else self.of(equivalent, {})
            tops.append(self._top(self.apply("mul", self.of_term(coefficient), factor)))
        return self.sum_of(tops) if tops else None

    def _with_index(self, series: Formula) -> tuple["Summing", Formula]:
        """The summand, with its index as one more fixed variable."""
        known = self.facts.parameters
        name, body, inside = over_index(known.facts, series, known.names, [self.facts.name])
        whole = self.facts.name in self.facts.integers
        facts = Eventually(Parameters(known.names | {name}, inside), self.facts.name, whole, self.facts.width)
        return Summing(facts, self.is_defined), body

    def _of_fixed_length(self, node: Node, first: Node, last: Node, length: Node) -> None:
        """Such a sum is equivalent to its first or last summand, if each of the others is negligible."""
        series = node.formula
        leads, body = self._with_index(series)
        try:
            summand = leads.of(body, {})
        except Invalid:
            self._require_summands(series)
            return
        node.signs = _total_signs(series.op, leads.sign(summand), self.sign(length))
        if not node.moves or series.op != "sum" or length.signs != POSITIVE:
            return
        with suppress(*BEYOND):
            c, scale = leads._top(summand)
            if all(atom.variables <= self.facts.parameters.names | {self.facts.name} for atom, _ in scale):
                if len(signs := leads.sign(c)) == 1:
                    node.top = Top(self.apply("mul", self.number(min(signs)), self.unknown("exp")), scale)
                return
            ends = first.formula, last.formula
            for end, others in ((last, (ends[0], ends[1] - 1)), (first, (ends[0] + 1, ends[1]))):
                top = self._top(self.of(series.args[0], {series.name: end}))
                leads, body = self._with_index(series.with_args(series.args[0], *others))
                if leads.versus(leads._top(leads.of(body, {})).scale, top.scale) == -1:
                    node.top = top
                    return


def _total_signs(op: str, summand: Signs, length: Signs) -> Signs:
    if op == "product":
        return POSITIVE if summand == POSITIVE and length == POSITIVE else ANY
    if not (summand <= NONNEGATIVE or summand <= NONPOSITIVE):
        return ANY
    return summand if length == POSITIVE else summand | ZERO
