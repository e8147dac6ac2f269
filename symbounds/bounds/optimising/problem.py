"""Choosing the method: branch and bound with numbers; otherwise a closed form, or the leading terms."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.bounds.bound import Bound
from symbounds.bounds.lists import is_list_sum, reads_entries
from symbounds.bounds.optimising.balancing import Growth, balanced, order
from symbounds.bounds.optimising.numeric import numeric_minimum
from symbounds.bounds.optimising.optimum import Case, Optimum
from symbounds.bounds.optimising.stationary import Minimum, minima, room_for, unmet
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import (
    GIVING_UP,
    Context,
    Needs,
    taken_positive,
    under_conditions,
)
from symbounds.bounds.reasoning.letters import Letters
from symbounds.bounds.reasoning.scalars import holds_termwise, scalar
from symbounds.bounds.reasoning.slopes import PROBABILITIES
from symbounds.bounds.reasoning.stand_ins import mapped
from symbounds.bounds.reasoning.written import (
    needed_for_a_value,
    proves_written,
    require_a_value,
)
from symbounds.bounds.simplifying.pieces import pieces
from symbounds.bounds.simplifying.writing import Writer, size
from symbounds.bounds.solving.symbolic import plainly, stated_conditions
from symbounds.enclosures import enclose
from symbounds.errors import InputError
from symbounds.formulas import (
    Claim,
    Formula,
    Relation,
    apply,
    number,
    opaque_terms,
    read_formula,
    read_relations,
    variable,
)
from symbounds.prover.core.calculus import derivative
from symbounds.prover.core.expansions import Expander
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.terms import Invalid, Term, factorise
from symbounds.prover.search.shapes import atoms, relation

# The names that a sample size or a horizon goes by.
SAMPLE_SIZES = ("n", "T", "m", "N")
MAX_DIFFERENTIATED, MAX_UNABRIDGED, DERIVATIVE_EFFORT = 1_000, 150, 60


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


class Problem:
    def __init__(
        self, bound: Bound, over: tuple[str, ...], maximize: bool, large: str | None, clock: Clock
    ) -> None:
        self.over, self.sign, self.clock = over, -1 if maximize else 1, clock
        self.bound, self.plain = bound, scalar(bound, clock.without_prover())
        self.numeric = set(self.plain.formula.variables) <= set(over) and not opaque_terms(self.plain.formula)
        given = self.plain.given
        self.numeric &= all(
            set(each.variables) <= set(over) or not set(each.variables) & set(over) for each in given
        )
        if self.numeric:
            given = tuple(each for each in given if set(each.variables) & set(over))
        else:
            self.plain = scalar(bound, clock, write_out=False)
            given = self.plain.given
        self.formula = self.plain.formula
        self.lengths = {
            fresh_name(f"len_{name}", bound.names): apply("len", variable(name))
            for name in dict.fromkeys(
                node.args[0].name
                for body in self.plain.named.values()
                for node in body.walk()
                if node.op == "len"
            )
        }
        self.hidden = [name for name, body in self.plain.named.items() if set(body.variables) & set(over)]
        self._require_every_constraint()
        if self.hidden:
            self.formula = self.formula.substitute(
                {name: self._for_small_values(name) for name in self.hidden}
            )
            given = tuple(each for each in given if not set(each.variables) & set(self.hidden))
            given += read_relations([f"{name} >= 1" for name in self.lengths])
        names = Claim((Relation(self.formula, "=", number(0)),), given).variables
        self.assumed = taken_positive(
            [name for name in names if name not in (*over, *self.plain.named)], given
        )
        self.given, self.names = given + self.assumed, names
        large = large or next(
            (name for name in SAMPLE_SIZES if name in self.formula.variables and name not in over), None
        )
        # Exponents and the constants of a law, such as c in margin_error = c*delta**k, are no part of a rate.
        exponents = {
            name for node in self.formula.walk() if node.op == "pow" for name in node.args[1].variables
        }
        own = (
            {*(symbol.name for symbol in bound.symbols), *self.plain.named, *self.lengths}
            if bound.symbols
            else set(names)
        )
        self.letters = {} if self.numeric or self.hidden else self._abridge([*over, *filter(None, [large])])
        self.growth = Growth(large, frozenset(own - exponents).union(self.letters)) if large else None

    def _require_every_constraint(self) -> None:
        """Without a hypothesis on a variable, the best point may be one that breaks it."""
        on_parts = [r for r in self.bound.hypotheses if self.hidden and reads_entries([r.left, r.right])]
        for each in (*self.plain.left_out, *on_parts):
            if name := next((name for name in self.over if name in each.variables), None):
                raise Invalid(f"{each} ties {name} to a list; give each parameter a value")

    def _abridge(self, moving: Sequence[str]) -> Mapping[str, Formula]:
        """A long formula gets letters for its bulky parts, if these are seen to have values."""
        if self.formula.extent > MAX_UNABRIDGED:
            with suppress(Needs, *GIVING_UP):
                letters = Letters(self._context(self.clock), moving, most_summands=math.inf)
                formula, signs = letters.abridged(self.formula), letters.signs
                self.formula, self.given, self.names = (
                    formula,
                    self.given + signs,
                    (*self.names, *letters.parts),
                )
                return letters.parts
        return {}

    def _for_small_values(self, part: str) -> Formula:
        """A part that sums over a list, in the limit as the variable tends to 0, for entries in (0, 1)."""
        body = self.plain.named[part]
        lengths = {apply("len", variable(name[4:])): variable(name) for name in self.lengths}

        def limit(node: Formula) -> Formula:
            if not is_list_sum(node):
                return lengths.get(node, node)
            entry, t = (variable(fresh_name(stem, body.variables)) for stem in "wt")
            summand = node.args[0].transform(lambda each: entry if each.op == "item" else each)
            summand = summand.substitute(dict.fromkeys(self.over, 1 / t))
            given = [each for each in self.plain.given if not set(each.variables) & set(self.over)]
            context = Context([*given, *read_relations(f"0 < {entry} < 1, {t} > 1")], (), self.clock)
            value, unbounded = Expander(t.name, context.facts, 2).limit(context.term(summand))
            if unbounded or entry.name in value.variables:
                raise Invalid(f"{part} has no simple limit; give every parameter a number")
            return value.formula * node.args[2]

        return Context((), (), self.clock).term(body.transform(limit)).formula

    def _context(self, clock: Clock, more: Sequence[Relation] = ()) -> Context:
        return Context((*self.given, *more), self.plain.integers.intersection(self.names), clock, self.names)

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

    def _restored(self, formula: Formula) -> Formula:
        return formula.substitute({**self.plain.named, **self.lengths})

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

    def _defined(self, clock: Clock, more: Sequence[Relation]) -> tuple[Context, tuple[Relation, ...]]:
        """With what it takes for the formula to have a value."""
        context, added = self._context(clock, more), []
        for formula, signs in needed_for_a_value(context, self.formula):
            if not proves_written(context, formula, signs):
                term = formula if isinstance(formula, Term) else context.term(formula)
                added += (
                    plainly(term, signs, context, self.formula) if not term.variables & set(self.over) else []
                )
                context = Context(
                    (*context.given, relation(term, signs)), context.integers, clock, context.names
                )
        if context.facts.absurd:
            raise InputError("the formula has no value at any point that meets the hypotheses")
        return context, (*self.assumed, *more, *added)

    def _with_a_value(self, context: Context) -> Formula:
        require_a_value(context, self.formula, self.over)
        return self.formula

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

    def _is_of_its_order(self, part: str, context: Context) -> bool:
        """The part lies between 1 and its limit, and is a factor wherever it occurs: it changes no rate."""
        limit = self._for_small_values(part)
        if limit.op != "variable" or Relation(variable(part), ">=", number(1)) not in self.plain.given:
            return False
        if not holds_termwise(
            Relation(self.plain.named[part], "<=", self._restored(limit)), self.bound, self.clock
        ):
            return False
        factors = (factorise(context.term(piece))[1] for _, piece in pieces(self.formula, context))
        return all(
            atom.kind == "variable" for each in factors for atom, _ in each if limit.name in atom.variables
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
