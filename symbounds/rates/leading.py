"""The leading part of a formula in several variables: what is left when all that is negligible is dropped."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from symbounds.formulas import Formula, number
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import Facts
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid
from symbounds.rates.germs import BEYOND, Trend
from symbounds.rates.magnitudes import both, denied
from symbounds.rates.nodes import Top
from symbounds.rates.orders import Orders
from symbounds.rates.paths import Course
from symbounds.rates.writing import written


class _Pruner:
    """A part is dropped only by the laws of `regions`. A path on which it matters spares that question."""

    def __init__(
        self,
        fixed: frozenset[str],
        regions: Callable[[], Sequence[Orders]],
        samples: Callable[[], Iterable[Course]],
        deadline: float,
    ) -> None:
        self.fixed, self._regions, self.samples, self.deadline = fixed, regions, samples, deadline

    @cached_property
    def regions(self) -> Sequence[Orders]:
        if not (regions := self._regions()):
            raise Invalid("the parts have no magnitudes")
        return regions

    def _quotients(self, a: Formula, b: Formula) -> Iterator[Top]:
        """The leading terms of a/b along paths."""
        for course in self.samples():
            with suppress(*BEYOND):
                leads, below = course.leads, course.node(b)
                with leads.hasty():
                    top = leads.apply("div", course.node(a), below).top if 0 not in below.signs else None
                if top and 0 not in top.coefficient.signs:
                    yield top

    def _equivalent(self, a: Formula, b: Formula) -> bool:
        return a == b or (
            not any(scale or c.value not in (1, None) for c, scale in self._quotients(a, b))
            and self._has_value(b)
            and not any(each.laws.allows(denied(each.node(a).matches(each.node(b)))) for each in self.regions)
        )

    def _negligible(self, part: Formula, whole: Formula) -> bool:
        if time.monotonic() > self.deadline:
            return False
        return all(scale for _, scale in self._quotients(part, whole)) and not any(
            each.laws.allows(
                both(each.node(part).nonzero, denied(each.node(whole).outgrows(each.node(part))))
            )
            for each in self.regions
        )

    def _has_value(self, formula: Formula) -> bool:
        """Its arguments have one; a logarithm is the only function whose argument is changed at will."""
        return formula.op != "log" or not any(
            each.laws.allows(denied(each.node(formula.args[0]).positive)) for each in self.regions
        )

    def _shorter(self, formula: Formula) -> Iterator[Formula]:
        op, args = formula.op, formula.args
        if op in ("min", "max"):
            yield from (
                combined(op, args[:i] + args[i + 1 :]) for i in reversed(range(len(args))) if len(args) > 1
            )
        elif op in ("floor", "ceiling", "sin", "atan", "tanh", "sinh"):
            yield args[0]
        elif op == "log":
            yield formula.with_args(self._without_constants(self.pruned(args[0])))
            yield formula.with_args(self.pruned(args[0]))
            if args[0].op == "add" and number(1) in args[0].args:
                place = args[0].args.index(number(1))
                yield combined("add", args[0].args[:place] + args[0].args[place + 1 :])

    def _without_constants(self, formula: Formula) -> Formula:
        if self.fixed.issuperset(formula.variables):
            return number(1)
        if formula.op not in ("mul", "div"):
            return formula
        args = [self._without_constants(arg) for arg in formula.args]
        if formula.op == "div":
            return args[0] if args[1] == number(1) else formula.with_args(*args)
        return combined("mul", [arg for arg in args if arg != number(1)])

    def pruned(self, formula: Formula) -> Formula:
        op, args = formula.op, formula.args
        if self.fixed.issuperset(formula.variables) or time.monotonic() > self.deadline:
            return formula
        # Equivalence is kept by products, quotients and fixed powers.
        if op in ("mul", "div", "neg", "sqrt"):
            return formula.with_args(*map(self.pruned, args))
        if op == "pow" and self.fixed.issuperset(args[1].variables):
            return self.pruned(args[0]) ** args[1]
        if op == "add":
            kept = [arg for arg in args if not self._negligible(arg, formula)]
            if 0 < len(kept) < len(args):
                return self.pruned(combined("add", kept))
        for shorter in self._shorter(formula):
            if shorter != formula and self._equivalent(formula, shorter):
                return self.pruned(shorter)
        if op in ("add", "min", "max"):
            inner = formula.with_args(*map(self.pruned, args))
            may_cancel = inner != formula and any(
                each.laws.allows(each.node(arg).negative) for each in self.regions for arg in args
            )
            return formula if may_cancel and not self._equivalent(formula, inner) else inner
        return formula


def dominant_part(formula: Formula, course: Course) -> Formula:
    """The same in one variable, for a formula without an explicit leading term."""
    op, args = formula.op, formula.args
    if op in ("mul", "div", "neg", "sqrt"):
        return formula.with_args(*(dominant_part(arg, course) for arg in args))
    if op == "pow" and not course.node(args[1]).moves:
        return dominant_part(args[0], course) ** args[1]
    if op == "add" and (whole := course.node(formula)).moves:
        kept = [arg for arg in args if course.leads.trend(course.node(arg), whole) != Trend.VANISHES]
        return dominant_part(kept[0], course) if len(kept) == 1 else combined("add", kept)
    return formula


def leading_part(
    formula: Formula,
    fixed: frozenset[str],
    facts: Facts,
    regions: Callable[[], Sequence[Orders]],
    samples: Callable[[], Iterable[Course]],
    deadline: float,
) -> Formula:
    """A formula whose quotient by the given one tends to 1."""
    with suppress(*BEYOND):
        formula = _Pruner(fixed, regions, samples, deadline).pruned(formula)
        tidy = written(normal(formula, facts), facts)
        return tidy if len(str(tidy)) < 0.8 * len(str(formula)) else formula
    return formula
