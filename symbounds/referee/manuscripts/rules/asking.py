"""Scalar claims put to the prover, within a budget; and those among them that are about indices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symbounds.bounds.argument import Piece
from symbounds.formulas import Claim, Formula, Relation, apply, variable
from symbounds.prover import Decision
from symbounds.referee.deciding import Decider
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    SetKind,
    aggregates,
    base_of,
    body_at,
    is_aggregate,
    mapped,
    outermost,
    sides,
    stem,
)
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.rules.contexts import Context, Proof, joined
from symbounds.referee.manuscripts.rules.polynomials import expand, value_of
from symbounds.referee.manuscripts.scalars import Naming, connected
from symbounds.verdicts import Verdict

# The shares of the timeout for a link that is a scalar claim, and for any other claim.
LINK_SHARE, STEP_SHARE = 1 / 6, 1 / 30


class Exhausted(Exception):
    """The search has asked the prover as often as it may."""


class Asker:
    def __init__(self, problem: Problem, decider: Decider, *, patient: bool = True) -> None:
        self.problem, self.decider, self.patient = problem, decider, patient
        self.most_claims, self.most_undecided = (120, 2) if patient else (25, 1)
        self.asked: dict[Claim, Decision] = {}

    def fresh(self, whole: Formula, context: Context) -> tuple[Formula, Context]:
        point = variable(f"{whole.name.split('·')[0]}·p{len(context.points)}")
        return point, context.inside(point, whole.args[1])

    def _decide(self, claim: Claim, naming: Naming, share: float) -> Decision:
        if claim not in self.asked:
            undecided = sum(each.verdict == Verdict.UNKNOWN for each in self.asked.values())
            if len(self.asked) >= self.most_claims or undecided >= self.most_undecided:
                raise Exhausted
            decision = self.decider.prove(Piece(claim), share if self.patient else STEP_SHARE)
            legend = naming.legend(claim) if decision.verdict == Verdict.PROVED else ()
            self.asked[claim] = replace(decision, steps=(*legend, *decision.steps))
        return self.asked[claim]

    def ask(self, goal: Relation, given: Sequence[Relation], context: Context, share: float) -> Decision:
        """First with the hypotheses that bring in no further quantity, since the others slow the prover."""
        naming = Naming([goal, *given], self.problem.integers | context.integers)
        claim = naming.claim(goal, given)
        hidden = {name for quantity, name in naming.names.items() if quantity.op != "variable"}
        foreign = hidden - set(claim.relations[0].variables)
        if foreign.intersection(claim.variables):
            near = [each for each in given if foreign.isdisjoint(mapped(each, naming).variables)]
            if (
                decision := self._decide(naming.claim(goal, near), naming, STEP_SHARE)
            ).verdict == Verdict.PROVED:
                return decision
        return self._decide(claim, naming, share)

    @cached_property
    def _plain(self) -> list[Relation]:
        """The hypotheses about plain numbers."""
        relations = (each.relation for each in self.problem.hypotheses if not (each.soft or each.guards))
        hidden = ("entry", "call", "norm", "inner", "mean", "sum", "product", "sup")
        return [
            each
            for each in relations
            if not any(x.op in hidden for side in sides([each]) for x in side.walk())
        ]

    def plainly(self, goal: Relation, context: Context) -> Proof | None:
        """For a question about indices."""
        own = (each for each in context.conditions if not aggregates(each))
        points = context.names
        known = connected(points & set(goal.variables), [(x, points.intersection(x.variables)) for x in own])
        if goal.op == "<=":
            gap = goal.right - goal.left
            if (value := value_of(gap)) is not None:
                return Proof() if value >= 0 else None
            slacks = (
                x.right - x.left for x in (y.ascending for y in (*self._plain, *known)) if x.op[0] == "<"
            )
            if any((value := value_of(gap - slack)) is not None and value >= 0 for slack in slacks):
                return Proof()
        decision = self.ask(goal, [*self._plain, *known], context, STEP_SHARE)
        return Proof((), (decision,)) if decision.verdict == Verdict.PROVED else None

    def has_ranges(self, relation: Relation, context: Context) -> bool:
        return all(self.counts(whole, context) for whole in aggregates(relation))

    def is_whole(self, formula: Formula, context: Context) -> bool:
        integers = self.problem.integers | context.integers

        def whole(base: Formula) -> bool:
            return base.op in ("floor", "ceiling") or (
                base_of(base).op in LEAVES[:2] and stem(base) in integers
            )

        terms = expand(formula).items()
        return all(
            c.denominator == 1 and all(whole(x) and k > 0 for x, k in monomial) for monomial, c in terms
        )

    def counts(self, whole: Formula, context: Context) -> Proof | None:
        """The ends of each range are integers, and it has no fewer than 0 points: 1, for a supremum."""
        point, inside = self.fresh(whole, context)
        proofs = [self.counts(each, inside) for each in outermost([body_at(whole, point)], is_aggregate)]
        if (domain := whole.args[1]).op == "range":
            first, last = domain.args
            ends = (end for end in domain.args if not self.is_whole(end, context))
            proofs += [self.plainly(Relation(end, "=", apply("floor", end)), context) for end in ends]
            proofs.append(
                self.plainly(Relation(first if whole.op == "sup" else first - 1, "<=", last), context)
            )
        return joined(proofs)

    def has_points(self, domain: Formula, context: Context) -> Proof | None:
        if domain.op == "range":
            return self.plainly(Relation(domain.args[0], "<=", domain.args[1]), context)
        return None if domain.label in (SetKind.DESCRIBED, SetKind.REAL) else Proof()
