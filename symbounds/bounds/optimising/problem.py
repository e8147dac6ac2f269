"""Choosing the method: branch and bound with numbers; otherwise a closed form, or the leading terms."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.bounds.optimising.balancing import balanced, order
from symbounds.bounds.optimising.numeric import numeric_minimum
from symbounds.bounds.optimising.optimum import Case, Optimum
from symbounds.bounds.optimising.posing import Posed
from symbounds.bounds.optimising.stationary import Minimum, minima, room_for, unmet
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import (
    GIVING_UP,
    Context,
    Needs,
    taken_positive,
    under_conditions,
)
from symbounds.bounds.reasoning.slopes import PROBABILITIES
from symbounds.bounds.reasoning.stand_ins import mapped
from symbounds.bounds.simplifying.pieces import pieces
from symbounds.bounds.simplifying.writing import Writer, size
from symbounds.bounds.solving.symbolic import plainly, stated_conditions
from symbounds.enclosures import enclose
from symbounds.formulas import (
    Formula,
    Relation,
    apply,
    number,
    read_formula,
)
from symbounds.prover.core.calculus import derivative
from symbounds.prover.core.terms import Invalid, Term, factorise
from symbounds.prover.search.shapes import atoms

MAX_DIFFERENTIATED, DERIVATIVE_EFFORT = 1_000, 60


def _opposite(formula: Formula | None) -> Formula | None:
    return formula and (
        formula.args[0] if formula.op == "neg" else formula if formula == number(0) else -formula
    )


def _is_rough(node: Formula, over: Sequence[str]) -> bool:
    moving = (
        node.args[1:]
        if node.op == "sum"
        else node.args
        if node.op in ("floor", "ceiling", *PROBABILITIES)
        else ()
    )
    return any(name in arg.variables for arg in moving for name in over)


class Problem(Posed):
    def optimum(self) -> Optimum:
        context = self._context(self.clock)
        context.require_a_point()
        found = self._with_numbers(context) if self.numeric else self._with_parameters()
        found = replace(found, derivative=self._derivatives(context))
        return mapped(found, lambda formula: formula.substitute(self.letters))

    def _derivatives(self, context: Context) -> dict[str, Formula]:
        with suppress(*GIVING_UP):
            if not self.hidden and self.formula.extent < MAX_DIFFERENTIATED:
                slopes = {name: derivative(context.term(self.formula), name) for name in self.over}
                writer = Writer(context.facts, [self.formula], DERIVATIVE_EFFORT)
                return {
                    name: self._restored(writer.write(slope) if len(slope.parts) < 12 else slope.formula)
                    for name, slope in slopes.items()
                }
        return {}

    def _with_numbers(self, context: Context) -> Optimum:
        exact, given, short = None, context.given, self.formula.extent < 80
        with suppress(*GIVING_UP):
            given = self._defined(self.clock.without_prover(), ())[0].given if short else given
            # With more functions than this there is no closed form, and the search for one is slow.
            if short and len(atoms(context.term(self.formula))) <= 2 + len(self.over):
                exact = self._exact(self.clock.at_most(min(self.clock.left / 3, 3.0)))
        if exact and not exact.attained:
            return exact
        clock = self.clock.part(0.05) if exact and not exact.conditions else self.clock
        domain = Context(given, context.integers, clock, self.names)
        found = numeric_minimum(self.formula if self.sign > 0 else -self.formula, self.over, domain)
        if self.sign < 0:
            found = replace(found, value=_opposite(found.value), limit=_opposite(found.limit))
        if exact and not exact.conditions and found.matched:
            found = replace(found, attained=True, matched=False)
        if exact is None or found.verified:
            return replace(found, cases=exact.cases if exact else ())
        assert exact.value is not None
        digits = enclose(exact.value, digits=12)
        limit, value = map(read_formula, (digits.lower, digits.upper)[:: self.sign])
        return replace(exact, kind="numeric", value=value, limit=limit, cases=())

    def _with_parameters(self) -> Optimum:
        """A variable that no hypothesis mentions is positive if that is what it takes."""
        positive, reason = taken_positive(self.over, self.given), ""
        for more in dict.fromkeys([(), positive]) if not self.hidden else ():
            try:
                exact = self._exact(self.clock.part(0.3), more)
                if more or not positive or exact.attained:
                    return exact
            except GIVING_UP as error:
                reason = str(error)
        if self.sign > 0:
            with suppress(*GIVING_UP):
                return self._balanced(positive)
        note = f"{reason or 'no closed form was found'}; give each parameter a number for a numerical answer"
        return Optimum(self.formula, self.over, note=note)

    def _case(self, minimum: Minimum, context: Context, is_value: bool) -> Case:
        writer = Writer(context.facts, [self.formula])

        def written(x: Term | Formula) -> Formula:
            return self._restored(writer.write(x) if isinstance(x, Term) else x)

        value = (
            minimum.value
            if self.sign > 0
            else -minimum.value
            if isinstance(minimum.value, Term)
            else _opposite(minimum.value)
        )
        assert value is not None
        conditions = [
            each for condition in minimum.conditions for each in plainly(*condition, context, self.formula)
        ]
        restored = tuple(each.substitute({**self.plain.named, **self.lengths}) for each in conditions)
        at = {name: written(minimum.at[name]) for name in self.over}
        values = [self._restored(self.formula).substitute(at)] * is_value
        # A long sum takes long to tidy, and comes out no shorter than the formula at the point.
        values += [] if values and isinstance(value, Term) and len(value.parts) > 8 else [written(value)]
        return Case(at, min(reversed(values), key=size), restored, minimum.attained)

    def _exact(self, clock: Clock, more: Sequence[Relation] = ()) -> Optimum:
        if self.plain.integers.intersection(self.over):
            raise Invalid("there is no closed form over the integers")
        if any(_is_rough(node, self.over) for node in self.formula.walk()):
            raise Invalid("there is no closed form through a step, a tail or a sum of varying length")
        start, assumed = self._defined(clock, more)
        found, context, needs = under_conditions(
            start, lambda each: minima(each.term(self._with_a_value(each)) * self.sign, self.over, each)
        )
        found = (
            found
            if len(self.over) == 1 or not found[1:]
            else [found[0], *{each.side: each for each in found[:0:-1]}.values()]
        )
        cases = [self._case(each, context, each.attained) for each in found]
        wide = self._context(clock, [each for each in assumed if each not in self.given])
        room = [c for each in room_for(self.over, context, wide) for c in plainly(*each, wide, self.formula)]
        conditions = stated_conditions((*assumed, *room), needs, start, self.formula)
        first = cases[0]
        at, value = first.at, first.value
        if cases[1:] and all(each.attained for each in found) and len(self.over) == 1:
            at = _clamped(found, cases, self.over[0])
            value = self._restored(self.formula).substitute(at)
        else:
            conditions += self._constraints(found[0], context)
        exact = Optimum(self.formula, self.over, "exact", value, at, value, {}, tuple(cases), conditions)
        exact = replace(exact, attained=found[0].attained, verified=True)
        # One product is its own rate.
        if (
            self.growth
            and self.sign > 0
            and isinstance(least := found[0].value, Term)
            and found[0].attained
            and any(
                atom.kind == "base" and self.growth.large in atom.variables for atom, _ in factorise(least)[1]
            )
        ):
            with suppress(Needs, *GIVING_UP):
                rate, proved = order(found[0], (), self.growth, context)
                if proved:
                    exact = replace(
                        exact,
                        rate=self._restored(Writer(context.facts, [self.formula]).write(rate)),
                        large=self.growth.large,
                    )
        return exact

    def _constraints(self, minimum: Minimum, context: Context) -> tuple[Relation, ...]:
        """The hypotheses that the point is not seen to meet."""
        about = (
            [each for each in context.given if set(each.variables).intersection(self.over)]
            if minimum.conditions
            else []
        )
        return tuple(
            each.substitute({**self.plain.named, **self.lengths})
            for each in about
            if unmet(each, minimum.at, context)
        )

    def _balanced(self, more: Sequence[Relation]) -> Optimum:
        moving = [
            piece
            for _, piece in pieces(self.formula, self._context(self.clock, more))
            if set(piece.variables) & set(self.over)
        ]
        if (
            sum(not any(_is_rough(node, self.over) for node in piece.walk()) for piece in moving) < 2
            and self.formula.extent > 40
        ):
            raise Invalid("there are no leading terms to balance")
        start, assumed = self._defined(self.clock, more)
        found, context, needs = under_conditions(
            start, lambda each: balanced(self._with_a_value(each), self.over, self.growth, each)
        )
        case = self._case(found.minimum._replace(conditions=()), context, False)
        rate = (
            None
            if found.rate is None
            else self._restored(Writer(context.facts, [self.formula]).write(found.rate))
        )
        verified = (found.proved or rate is None) and all(
            self._is_of_its_order(name, context) for name in self.hidden
        )
        notes = ["there is no closed form for the exact minimum"]
        notes += [f"{name} is taken at its limit for small {self.over[0]}" for name in self.hidden]
        notes += ["the rate was not proved"] * (rate is not None and not found.proved)
        notes += ["the variables are taken as real"] * bool(self.plain.integers.intersection(self.over))
        return Optimum(
            self.formula,
            self.over,
            "balanced",
            self._restored(self.plain.formula).substitute(case.at),
            case.at,
            None if self.hidden else case.value,
            conditions=(
                *stated_conditions(assumed, needs, start, self.formula),
                *self._constraints(found.minimum, context),
            ),
            rate=rate,
            large=self.growth.large if rate and self.growth else None,
            verified=verified and not self.plain.integers.intersection(self.over),
            note="; ".join(notes),
        )


def _clamped(found: Sequence[Minimum], cases: Sequence[Case], name: str) -> Mapping[str, Formula]:
    """The stationary point, held between the ends."""
    place = cases[0].at[name]
    ends = {each.side: case.at[name] for each, case in zip(found[1:], cases[1:], strict=True)}
    for side, end in ends.items():
        op = "max" if side > 0 else "min"
        place = apply(op, *(end.args if end.op == op else [end]), place)
    return {name: place}
