"""Hypotheses, and the signs that follow from them. Sample points only choose what to ask the prover."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import product as product_of
from typing import TypeVar

from symbounds.bounds.reasoning.clock import Clock
from symbounds.enclosures.balls import Imprecise
from symbounds.enclosures.points import holds_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.prover.core.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Facts,
    Hypothesis,
    Signs,
)
from symbounds.prover.core.goals import assuming
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Term, factorise, product, symbol
from symbounds.prover.search.domains import Domain, Sample, unknowns
from symbounds.prover.search.shapes import relation
from symbounds.verdicts import Verdict

T = TypeVar("T")
MAX_CONDITIONS = 8
LOOSE_SAMPLES = 80
# The characters of the longest term, and the parts of the largest formula, that are put to the prover.
MAX_ASKED, MAX_PROVED = 4_000, 600
# What ends one method and leaves the next to be tried.
GIVING_UP = (Invalid, RecursionError, OverflowError, ZeroDivisionError)
_INVERSES = ("lambertw", "lambertw_lower", "klinv")


class Needs(Exception):
    """The answer depends on the sign of a term in the parameters."""

    def __init__(self, term: Term, signs: Signs) -> None:
        self.term, self.signs = term, signs


def flipped(signs: Signs, sign: int = -1) -> Signs:
    return frozenset(sign * each for each in signs)


def is_zero(term: Term) -> bool:
    return not factorise(term)[0]


def taken_positive(names: Iterable[str], given: Iterable[Relation]) -> tuple[Relation, ...]:
    """name > 0, for each name that no hypothesis bounds; unless that leaves no point."""
    given = tuple(given)
    bounded = {side.name for each in given for side in (each.left, each.right) if side.op == "variable"}
    bounded.update(each.variables[0] for each in given if len(each.variables) == 1)
    signs = tuple(Relation(variable(name), ">", number(0)) for name in names if name not in bounded)
    coupled = any(each.left.name in other.variables for each in signs for other in given)
    return () if coupled and not Context(given + signs, (), Clock(0)).samples else signs


def meets(sample: Sample, relations: Iterable[Relation]) -> bool:
    with suppress(InputError, Imprecise):
        return all(holds_at(each, sample.point) for each in relations)
    return False


def _certain_signs(term: Term, samples: Iterable[Sample]) -> Counter[int]:
    return Counter(min(signs) for sample in samples if len(signs := sample.signs(term)) == 1)


class Context:
    def __init__(
        self,
        given: Iterable[Relation],
        integers: Iterable[str],
        clock: Clock,
        names: Iterable[str] = (),
        facts: Facts | None = None,
        favoured: tuple[Relation, ...] = (),
    ) -> None:
        self.given, self.integers, self.clock = tuple(given), frozenset(integers), clock
        self.names, self.favoured = tuple(names), favoured
        self.written: dict[Formula, Signs] = {}
        self.facts = facts or clock.facts_of(Claim((), self.given, self.integers))

    def term(self, formula: Formula) -> Term:
        return normal(formula, self.facts)

    def assuming(self, term: Term, signs: Signs) -> Context:
        if self.facts.sign(term) <= signs:
            return self
        given, facts = (*self.given, relation(term, signs)), assuming(self.facts, (term, signs))
        return Context(given, self.integers, self.clock, self.names, facts, self.favoured)

    def favouring(self, relations: Iterable[Relation]) -> Context:
        """Where a sign is asked for, it is one that the term has at points that meet these relations."""
        other = copy(self)
        other.favoured = tuple(relations)
        return other

    def knowing(self, term: Term, signs: Signs) -> Context:
        """Note a consequence of the hypotheses, without burdening the prover with it."""
        turned = -1 if -1 in signs and 1 not in signs else 1
        facts = Facts([*self.facts.hypotheses, (term * turned, flipped(signs, turned))], self.facts.integers)
        known = Context(self.given, self.integers, self.clock, self.names, facts, self.favoured)
        known.samples = self.samples
        return known

    @cached_property
    def domain(self) -> Domain:
        key = (self.facts, unknowns(self.facts, *(symbol(name).term for name in self.names)))
        if key not in self.clock.domains:
            self.clock.domains[key] = Domain(*key)
        return self.clock.domains[key]

    @cached_property
    def samples(self) -> list[Sample]:
        return list(self.domain.samples(32))

    def require_a_point(self) -> None:
        nothing = Claim((Relation(number(0), "<=", number(0)),), self.given, self.integers)
        if not self.samples and self.clock.verdict(nothing) == Verdict.CONTRADICTORY:
            raise InputError("the hypotheses contradict each other")

    def seen(self, term: Term) -> Counter[int]:
        """How often each sign is certain at the sample points."""
        return _certain_signs(term, self.samples)

    def shows(self, claim: Relation, share: float = 0.1) -> bool:
        """The hypotheses on the claim's own variables are tried first: the prover is quicker with fewer."""
        own = tuple(each for each in self.given if set(each.variables) <= set(claim.variables))
        for given in dict.fromkeys([own, self.given]):
            integers = self.integers.intersection(Claim((claim,), given).variables)
            verdict = self.clock.verdict(Claim((claim,), given, integers), share)
            if verdict not in (Verdict.REFUTED, Verdict.UNDEFINED):
                break
        return verdict in (Verdict.PROVED, Verdict.CONTRADICTORY)

    def proves(self, term: Term, signs: Signs, share: float = 0.1) -> bool:
        """The term has one of the signs wherever it has a value."""
        if self.facts.sign(term) <= signs:
            return True
        # The prover rarely settles the sign of an inverse function, and takes its whole time to fail.
        inverse = any(atom.kind in _INVERSES and atom.variables for atom, _ in term.factors)
        if inverse or (0 not in signs and self._may_vanish(term)):
            return False
        if not self.clock.whole or len(term.key) > MAX_ASKED or not self.seen(term).keys() <= signs:
            return False
        if 0 not in signs and self._vanishes_on_an_edge(term):
            return False
        # Without its positive factors, the term often has fewer variables.
        c, factors = factorise(term)
        core = product(
            1 if c > 0 else -1, [each for each in factors if self.facts.power_sign(*each) != POSITIVE]
        )
        term = core if c and core.variables < term.variables else term
        for given in dict.fromkeys([self._needed(term, signs), self.given]):
            claim = Claim((relation(term, signs),), given)
            holds = self.clock.holds(
                replace(claim, integers=self.integers.intersection(claim.variables)), share
            )
            if holds is not False:
                break
        return bool(holds)

    @cached_property
    def _gaps(self) -> dict[Relation, Hypothesis]:
        """The hypotheses that say something, shortest first."""
        gaps = {each: (self.term(each.left - each.right), SIGNS[each.op]) for each in self.given}
        return {each: gaps[each] for each in sorted(gaps, key=lambda each: len(gaps[each][0].key))}

    def _needed(self, term: Term, signs: Signs) -> tuple[Relation, ...]:
        """The prover is far quicker with few hypotheses. A coupling one stays if the sign needs it."""
        single = [
            each
            for each, (gap, _) in self._gaps.items()
            if len(gap.variables) == 1 and gap.formula.extent < 12
        ]
        names = sorted(self.facts.variables | term.variables)
        loose = Context(single, self.integers, self.clock, names).domain.samples(LOOSE_SAMPLES)
        failing = [each for each in loose if each.value(term) is None or not each.signs(term) & signs]
        coupling = []
        for each, gap in self._gaps.items():
            left = [x for x in failing if x.satisfies([gap])]
            plain = gap[0].variables <= term.variables and all(
                a.kind == "variable" for a, _ in gap[0].factors
            )
            if each not in single and (len(left) < len(failing) or (plain and len(gap[0].parts) <= 2)):
                coupling.append(each)
                failing = left
        used = term.variables.union(*(self._gaps[each][0].variables for each in coupling))
        return (*(each for each in single if self._gaps[each][0].variables <= used), *coupling)

    @cached_property
    def _on_edges(self) -> list[Sample]:
        """Points at which one variable is at an end of its range."""
        start = [0.3] * len(self.domain.axes)
        ends = product_of(range(len(start)), (-math.inf, math.inf))
        return list(filter(None, (self.domain.inside([*start[:i], w, *start[i + 1 :]]) for i, w in ends)))

    def _vanishes_on_an_edge(self, term: Term) -> bool:
        values = (sample.value(term) for sample in self._on_edges)
        return any(value is not None and value.contains(0) and value.rad() < 1e-30 for value in values)

    def _may_vanish(self, term: Term) -> bool:
        """A root that a hypothesis lets be 0: no sample shows that, and the prover is slow to."""
        roots = [atom.args[0] for atom, e in factorise(term)[1] if atom.kind == "base" and 0 < e < 1]
        inside = {atom for root in roots for atom, _ in factorise(root)[1] if 0 in self.facts.sign(atom.term)}
        weak = (each for each, signs in self.facts.hypotheses if 0 in signs and inside)
        return any(atom in inside for each in weak for atom, _ in factorise(each)[1])

    def sign(self, term: Term) -> Signs:
        if len(signs := self.facts.sign(term)) == 1:
            return signs
        if is_zero(term):
            return ZERO
        for strict, weak in ((POSITIVE, NONNEGATIVE), (NEGATIVE, NONPOSITIVE)):
            if self.seen(term).keys() <= weak and strict <= signs:
                if self.proves(term, strict):
                    return strict
                if self.proves(term, weak):
                    return weak & signs
        return signs

    def decide(self, term: Term, wanted: Signs) -> bool:
        """Whether a term in the parameters has a wanted sign. If that varies, it is asked for."""
        if self.proves(term, wanted):
            return True
        if self.proves(term, ANY - wanted):
            return False
        if not term.variables:
            raise Invalid(f"the sign of {term} is not decided")
        seen = self.seen(term)
        raise Needs(term, wanted if not seen or seen.keys() & wanted else ANY - wanted)

    def direction(self, term: Term) -> int:
        """The sign of a term in the parameters. If that varies, the commoner one is asked for."""
        if len(signs := self.sign(term)) == 1:
            return min(signs)
        if not term.variables:
            raise Invalid(f"the sign of {term} is not decided")
        good = [each for each in self.samples if meets(each, self.favoured)]
        seen = _certain_signs(term, good) or self.seen(term)
        raise Needs(term, POSITIVE if 1 in signs and seen[1] >= seen[-1] else NEGATIVE)


def under_conditions(context: Context, work: Callable[[Context], T]) -> tuple[T, Context, list[Needs]]:
    """Start the work again with each condition that it asks for."""
    conditions: list[Needs] = []
    while True:
        try:
            return work(context), context, conditions
        except Needs as needed:
            conditions.append(needed)
            context = context.assuming(needed.term, needed.signs)
            if len(conditions) > MAX_CONDITIONS or not context.samples:
                raise Invalid("it splits into too many cases; give the signs of the parameters") from None
