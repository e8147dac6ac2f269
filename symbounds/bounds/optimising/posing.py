"""A bound as a plain formula to optimise: its hypotheses, and letters for its lists and bulky parts."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbounds.bounds.bound import Bound
from symbounds.bounds.lists import is_list_sum, reads_entries
from symbounds.bounds.optimising.balancing import Growth
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import (
    GIVING_UP,
    Context,
    Needs,
    taken_positive,
)
from symbounds.bounds.reasoning.letters import Letters
from symbounds.bounds.reasoning.scalars import holds_termwise, scalar
from symbounds.bounds.reasoning.written import (
    needed_for_a_value,
    proves_written,
    require_a_value,
)
from symbounds.bounds.simplifying.pieces import pieces
from symbounds.bounds.solving.symbolic import plainly
from symbounds.errors import InputError
from symbounds.formulas import (
    Claim,
    Formula,
    Relation,
    apply,
    number,
    opaque_terms,
    read_relations,
    variable,
)
from symbounds.prover.core.expansions import Expander
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.terms import Invalid, Term, factorise
from symbounds.prover.search.shapes import relation

# The names that a sample size or a horizon goes by.
SAMPLE_SIZES = ("n", "T", "m", "N")
MAX_UNABRIDGED = 150


class Posed:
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

    def _restored(self, formula: Formula) -> Formula:
        return formula.substitute({**self.plain.named, **self.lengths})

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
