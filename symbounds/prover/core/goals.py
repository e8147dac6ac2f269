"""Goals, and the goals that show a formula to have a value."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from symbounds.formulas import Formula, Relation, apply, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import arguments, definition, domain
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core.expansions import Expander
from symbounds.prover.core.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Facts,
    Hypothesis,
    Signs,
    product_signs,
)
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Term, constant

Statement = tuple[Formula | Term, Signs]


def stated(relation: Relation) -> Statement:
    return relation.left - relation.right, SIGNS[relation.op]


def _read(statement: Statement, facts: Facts) -> Hypothesis:
    """In normal form, and turned so that it says >, >=, = or != of the term."""
    source, signs = statement
    if isinstance(source, Formula):
        term = normal(source, facts)
    else:
        plain = all(atom.kind == "variable" for atom, _ in source.factors)
        term = source if plain else normal(source.formula, facts)
    return (-term, product_signs(signs, NEGATIVE)) if -1 in signs and 1 not in signs else (term, signs)


def _rounded(term: Term, signs: Signs, facts: Facts) -> Hypothesis:
    """An integer above 1/2 is at least 1."""
    whole = term * math.lcm(*(int(c.q) for monomial, c in term.items if monomial))
    shift = whole.constant
    if 1 not in signs or -1 in signs or term.is_rational or not facts.is_integer(whole - shift):
        return term, signs
    return whole - shift + (shift.floor() if 0 in signs else shift.ceil() - 1), NONNEGATIVE


@lru_cache(maxsize=2_000)
def _facts(hypotheses: tuple[Hypothesis, ...], integers: frozenset[str]) -> Facts:
    return Facts(hypotheses, integers)


def supposing(statements: Iterable[Statement], integers: frozenset[str]) -> Facts:
    """The facts of these statements. What the plainer ones show serves to normalise the others."""
    statements, facts = list(statements), _facts((), integers)
    for _ in range(3):
        merged: dict[Term, Signs] = {}
        for source, signs in statements:
            term = source
            if not isinstance(term, Term) or facts.hypotheses:
                term, signs = _read((source, signs), facts)
            term, signs = _rounded(term, signs, facts)
            if not (term.is_rational and facts.sign(term) <= signs):
                merged[term] = merged.get(term, ANY) & signs
        before, facts = facts, _facts(tuple(merged.items()), integers)
        if facts is before:
            break
    return facts


def assuming(facts: Facts, *statements: Statement, integers: Iterable[str] = ()) -> Facts:
    new = [_read(statement, facts) for statement in statements]
    return supposing([*facts.hypotheses, *new], facts.integers.union(integers))


@dataclass(frozen=True)
class Goal:
    """The term has one of the signs at every point where it has a value and the facts hold."""

    facts: Facts
    term: Term
    signs: Signs

    @property
    def variables(self) -> frozenset[str]:
        return self.facts.variables | self.term.variables

    @property
    def evident(self) -> bool:
        return self.facts.sign(self.term) <= self.signs or self.facts.absurd

    def under(self, facts: Facts) -> Goal:
        return goal_of(facts, (self.term, self.signs))


def goal_of(facts: Facts, statement: Statement) -> Goal:
    return Goal(facts, *_read(statement, facts))


def fresh_name(stem: str, *taken: Iterable[str]) -> str:
    used = set().union(*taken)
    return next(name for i in count() if (name := f"{stem}{i or ''}") not in used)


def _parts(formula: Formula, seen: dict[int, Formula]) -> Iterator[Formula]:
    """The operations that evaluating the formula carries out, inner ones first, outside any binder's body."""
    if id(formula) not in seen:
        seen[id(formula)] = formula
        binds = formula.op in BINDERS
        for arg in formula.args[binds : 2 if binds and formula.args[2].op == "oo" else None]:
            yield from _parts(arg, seen)
        if body := definition(formula.op):
            yield from _parts(body.substitute(arguments(formula)), seen)
        else:
            yield formula


def operations(formula: Formula) -> Iterator[Formula]:
    return _parts(formula, {})


def necessary(formula: Formula) -> Iterator[Statement]:
    """What holds wherever the formula has a value."""
    facts = Facts()
    for part in operations(formula):
        yield from _plain_conditions(part, facts)


def _plain_conditions(part: Formula, facts: Facts) -> Iterator[Statement]:
    for relation in domain(part.op):
        yield stated(relation.substitute(arguments(part)))
    if part.op == "div":
        yield part.args[1], NONZERO
    if part.op == "pow" and (e := normal(part.args[1], facts)).is_rational:
        signs = (ANY if e.constant.q == 1 else NONNEGATIVE) & (NONZERO if e.constant < 0 else ANY)
        if signs != ANY:
            yield part.args[0], signs


def definedness(facts: Facts, *formulas: Formula) -> list[Goal]:
    """Goals that together show the formulas to have a value wherever the facts hold."""
    goals: list[Goal] = []
    seen: dict[int, Formula] = {}
    for part in (part for formula in formulas for part in _parts(formula, seen)):
        goals += [goal_of(facts, statement) for statement in _plain_conditions(part, facts)]
        match part.op, part.args:
            case "pow", (a, b) if (
                not normal(b, facts).is_rational and facts.sign(normal(a, facts)) != POSITIVE
            ):
                if not facts.is_integer(normal(b, facts)):
                    goals.append(goal_of(facts, (a, NONNEGATIVE)))
                goals.append(goal_of(assuming(facts, (-b, POSITIVE)), (a, NONZERO)))
            case "xlogy", (a, b):
                goals.append(goal_of(assuming(facts, (a, POSITIVE)), (b, POSITIVE)))
            case "binomial", (n, k) if not facts.is_integer(normal(k, facts)):
                goals.append(goal_of(facts, (n + 1, POSITIVE)))
            case "oo" | "inf" | "sup" | "vector" | "item" | "len", _:
                raise Invalid(f"{part} is outside the prover's language")
            case "sum" | "product", _:
                goals += _iterated_definedness(facts, part)
    return list(dict.fromkeys(goals))


def over_index(facts: Facts, iterated: Formula, *others: Iterable[str]) -> tuple[str, Formula, Facts]:
    """A new name for the index of a sum, the summand in that name, and the facts with its range."""
    body, first, last = iterated.args
    name = fresh_name(iterated.name, facts.variables, iterated.variables, *others)
    index = variable(name)
    ends = [index - first] + [last - index] * (last.op != "oo")
    inside = assuming(facts, *((end, NONNEGATIVE) for end in ends), integers=[name])
    return name, body.substitute({iterated.name: index}), inside


def series_behaviour(facts: Facts, series: Formula, converges: bool) -> list[Goal]:
    """Terms that are O(1/(k log^2 k)) converge; terms of one sign that match or pass 1/(k log k) diverge."""
    name, body, inside = over_index(facts, series)
    index = variable(name)
    large = assuming(inside, (index - 2, POSITIVE))
    expander = Expander(name, large, 3)
    with suppress(Invalid):
        term = normal(body * index * apply("log", index) ** number(1 + converges), large)
        if not converges:
            return [
                goal_of(facts, each) for each in ((expander.limit(term)[0], NONZERO), *expander.conditions)
            ]
        parts, errors = expander.expand(term)
        if series.op == "sum" and all(expander.growth(scale) in (0, -1) for scale in (*parts, *errors)):
            return [goal_of(facts, each) for each in expander.conditions]
    return [Goal(facts, constant(0), POSITIVE)]


def _iterated_definedness(facts: Facts, iterated: Formula) -> list[Goal]:
    _, body, inside = over_index(facts, iterated)
    ends = iterated.args[1:2] if iterated.args[2].op == "oo" else iterated.args[1:]
    goals = [goal_of(facts, (end - apply("floor", end), ZERO)) for end in ends] + definedness(inside, body)
    return goals + (series_behaviour(facts, iterated, converges=True) if len(ends) == 1 else [])
