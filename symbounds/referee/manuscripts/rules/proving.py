"""The rules that take a goal inside its aggregates, and the order in which everything is tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.formulas import Formula, Relation, apply
from symbounds.formulas.tree import combined
from symbounds.referee.manuscripts.language.quantities import (
    ONE,
    ZERO,
    aggregate,
    aggregates,
    body_at,
    is_aggregate,
    is_closed,
    mapped,
    mass,
    outermost,
    replaced,
    sides,
)
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.rules import inequalities
from symbounds.referee.manuscripts.rules.asking import LINK_SHARE, Exhausted
from symbounds.referee.manuscripts.rules.contexts import Context, Fact, Proof, joined
from symbounds.referee.manuscripts.rules.deducing import Deducer
from symbounds.referee.manuscripts.rules.lemmas import inner_goals
from symbounds.referee.manuscripts.rules.linearity import linear
from symbounds.referee.manuscripts.rules.polynomials import TooLarge, expand, factors_written, normal, written

_MAX_DEPTH = 5
Tries = Iterator[Proof | None]


def _combination(formula: Formula, op: str, domain: Formula) -> tuple[list[tuple[Formula, Formula]], Formula]:
    """The aggregates over the domain that the formula is linear in, with their coefficients; and the rest."""
    terms, rest = [], {}
    for monomial, coefficient in expand(formula).items():
        found = [
            x
            for x, k in monomial
            if k >= 1 and is_aggregate(x) and x.op == op and linear(x.args[1]) == domain
        ]
        if found:
            whole = max(found, key=lambda each: sum(1 for _ in each.walk()))
            others = ((x, k - (x == whole)) for x, k in monomial)
            terms.append((factors_written((each for each in others if each[1]), coefficient), whole))
        else:
            rest[monomial] = coefficient
    return terms, written(rest)


def _domains(goal: Relation, op: str) -> dict[Formula, Formula]:
    return {linear(each.args[1]): each for each in aggregates(goal) if each.op == op}


def _with(goal: Relation, old: Formula, new: Formula) -> Relation:
    return mapped(goal, lambda side: replaced(side, old, new))


def _root(formula: Formula, domain: Formula, point: Formula) -> Formula | None:
    """A term whose product over the domain is the formula."""
    op, args = formula.op, formula.args
    if op == "product" and is_aggregate(formula):
        return body_at(formula, point) if linear(args[1]) == domain else None
    if op == "exp" or (op == "pow" and args[0].op == "e"):
        terms, rest = _combination(args[-1], "sum", domain)
        shares = [c * body_at(whole, point) for c, whole in terms] + [rest / mass(domain)] * (rest != ZERO)
        return apply("exp", combined("add", shares or [ZERO]))
    if op == "pow" and not expand(args[1] - mass(domain)):
        return args[0]
    if op in ("mul", "div"):
        roots = [root for arg in args if (root := _root(arg, domain, point)) is not None]
        return formula.with_args(*roots) if len(roots) == len(args) else None
    return ONE if formula == ONE else None


class Prover:
    """A goal is `a <= b`, `a < b` or `a = b`, and is known to have a value."""

    def __init__(self, deducer: Deducer) -> None:
        self.deducer = deducer
        # For each goal, the depth to which it was searched and what was found.
        self.known: dict[tuple[Relation, Context], tuple[int, Proof | None]] = {}

    def holds(self, goal: Relation, context: Context, depth: int) -> Proof | None:
        key = (goal := goal.ascending), context
        searched, proof = self.known.get(key, (-1, None))
        if proof is None and searched < depth:
            self.known[key] = depth, None
            with suppress(TooLarge):
                self.known[key] = depth, next(filter(None, self._tries(goal, context, depth)), None)
        return self.known[key][1]

    def _tries(self, goal: Relation, context: Context, depth: int) -> Tries:
        deducer = self.deducer
        yield deducer.leaf(goal, context)
        if (
            depth <= 0
            or goal.op == "!="
            or not (aggregates(goal) or aggregates(*deducer.hypotheses([goal], context)))
        ):
            return
        families = [inequalities.splitting]
        if goal.op != "=":
            families += [inequalities.triangle, inequalities.cauchy_schwarz, inequalities.jensen]
        for family in families:
            yield from (deducer.leaf(goal, context, facts) for facts in family(deducer, goal, context))
        for rule in (self._supremum, self._termwise, self._factorwise, self._through_lemma):
            yield from rule(goal, context, depth - 1)
        yield from (
            deducer.leaf(goal, context, x) for x in inequalities.summed_hypotheses(deducer, goal, context)
        )
        yield from self._on_common_range(goal, context, depth - 1)
        yield from self._through_bounds(goal, context, depth - 1)
        if aggregates(exchanged := mapped(goal, linear)) and any(
            aggregates(Relation(x.args[0], "=", ZERO)) for x in aggregates(goal)
        ):
            yield from self._termwise(exchanged, context, depth - 1)
        if goal.op == "=" and any(each.op == "sup" for each in aggregates(goal)):
            both = (Relation(goal.left, op, goal.right) for op in ("<=", ">="))
            yield joined(self.holds(each, context, depth) for each in both)

    def _termwise(self, goal: Relation, context: Context, depth: int) -> Tries:
        """sum(s) + r >= 0 follows from W s + r w >= 0 at each point, where W = sum(w) > 0."""
        deducer, rule = self.deducer, "comparing term by term"
        for domain, sample in _domains(goal, "sum").items():
            terms, rest = _combination(goal.right - goal.left, "sum", domain)
            if not terms:
                continue
            point, inside = deducer.fresh(sample, context)
            term = combined("add", [c * body_at(whole, point) for c, whole in terms])
            weak = "<=" if goal.op == "<" else goal.op
            if rest == ZERO:
                points = deducer.has_points(domain, context) if goal.op == "<" else Proof()
                yield points and joined(
                    [points, self.holds(Relation(ZERO, goal.op, term), inside, depth)], rule
                )
                if goal.op != "<":
                    continue
            weights = [
                x
                for x in aggregates(*deducer.hypotheses([goal], context))
                if x.op == "sum" and linear(x.args[1]) == domain
            ]
            for weight in [None, *(x for x in weights[:2] if x.args[0].op in ("entry", "call"))]:
                total, share = (weight, body_at(weight, point)) if weight else (mass(domain), ONE)
                positive = (
                    deducer.leaf(Relation(ZERO, "<", total), context)
                    if weight
                    else deducer.has_points(domain, context)
                )
                needs = [Relation(ZERO, goal.op, spread := total * term + rest * share)]
                if goal.op == "<" and weight and all((share, 1) in each for each in expand(spread)):
                    # Some weight is positive, though not each.
                    needs = [Relation(ZERO, "<=", share), Relation(ZERO, "<", normal(spread / share))]
                yield positive and joined(
                    [positive, joined(self.holds(x, inside, depth) for x in needs)], rule
                )
            apart = [(Relation(ZERO, goal.op, rest), context), (Relation(ZERO, weak, term), inside)]
            yield joined((self.holds(*each, depth) for each in apart), rule)

    def _supremum(self, goal: Relation, context: Context, depth: int) -> Tries:
        """If c b + r >= 0 at every point, then c sup(b) + r >= 0. A finite maximum is attained."""
        difference = goal.right - goal.left
        tops = [each for each in aggregates(goal) if each.op == "sup" and goal.op != "="]
        terms = expand(difference)
        # Those on the smaller side come first.
        for whole in sorted(tops, key=lambda x: min((c for m, c in terms.items() if (x, 1) in m), default=0)):
            point, inside = self.deducer.fresh(whole, context)
            term = body_at(whole, point)
            direct = all((x == whole and k == 1) or whole not in x.walk() for m in terms for x, k in m)
            if whole.args[1].op in ("range", "coordinates") or (direct and goal.op == "<="):
                there = _with(goal, whole, term)
                yield joined([self.holds(there, inside, depth)], "bounding a supremum at each point")
        for whole in tops:
            for facts in inequalities.stationary(self.deducer, whole, context):
                yield self.deducer.leaf(goal, context, facts)

    def _factorwise(self, goal: Relation, context: Context, depth: int) -> Tries:
        """Products of 0 <= a <= b are in the same order, and products of equal factors are equal."""
        for domain, sample in _domains(goal, "product").items():
            point, inside = self.deducer.fresh(sample, context)
            left, right = (_root(side, domain, point) for side in (goal.left, goal.right))
            if left is not None and right is not None and goal.op != "<":
                needs = [Relation(ZERO, "<=", left)] * (goal.op != "=") + [Relation(left, goal.op, right)]
                points = self.deducer.has_points(domain, context)
                defined = points and self.deducer.defined([left, right], inside)
                proofs = (self.holds(each, inside, depth) for each in needs)
                yield defined and joined([points, defined, joined(proofs)], "comparing factor by factor")

    def lemma(self, lemma: Relation, context: Context, depth: int) -> Fact | None:
        defined = self.deducer.defined(sides([lemma]), context)
        proof = defined and joined([defined, self.holds(lemma, context, depth)])
        return Fact(lemma, proof) if proof else None

    def with_domains(self, goal: Relation) -> Context:
        """With the signs that the logarithms, roots and quotients of the goal need, where provable."""
        context = Context()
        for part in (part for side in sides([goal]) for part in side.walk()):
            needed = {"log": "<", "div": "<", "sqrt": "<="}.get(part.op)
            if (
                needed
                and set(part.variables) <= set(goal.variables)
                and outermost(part.args[-1:], is_aggregate)
            ):
                fact = self.lemma(Relation(ZERO, needed, part.args[-1]), context, 2)
                context = Context((), (*context.facts, fact)) if fact else context
        return context

    def _through_lemma(self, goal: Relation, context: Context, depth: int) -> Tries:
        for lemmas in inner_goals(goal):
            facts = [fact for each in lemmas if (fact := self.lemma(each, context, depth))]
            yield self.deducer.leaf(goal, context, facts, LINK_SHARE) if facts else None

    def _through_bounds(self, goal: Relation, context: Context, depth: int) -> Tries:
        facts: list[Fact] = []
        for whole in aggregates(goal) if goal.op != "=" else ():
            point, inside = self.deducer.fresh(whole, context)
            for body in inequalities.bounds_at(self.deducer, body_at(whole, point), inside):
                bound = aggregate(
                    whole.op,
                    "b·",
                    body.substitute({point.name: Formula("variable", label="b·")}),
                    whole.args[1],
                )
                found = (
                    self.lemma(Relation(whole, op, bound), context, min(depth, 1)) for op in ("<=", ">=")
                )
                facts += [fact] if (fact := next(filter(None, found), None)) else []
        yield self.deducer.leaf(goal, context, facts, LINK_SHARE) if facts else None

    def _on_common_range(self, goal: Relation, context: Context, depth: int) -> Tries:
        ranged = [each for each in aggregates(goal) if each.op != "sup" and each.args[1].op == "range"]
        several = len({linear(each.args[1]) for each in ranged}) > 1
        if several and (common := inequalities.common_range(self.deducer, ranged, context)):
            for whole in ranged:
                goal = _with(goal, whole, inequalities.cut(whole, *common[:2]))
            yield from (joined([common[2], each]) for each in self._termwise(goal, context, depth))


def prove_directly(deducer: Deducer, lemmas: Sequence[Fact] = ()) -> Proof | None:
    """By one scalar claim, after linearity."""
    goal, context = deducer.problem.typing.lowered(deducer.problem.goal), Context()
    scalar = all(map(is_closed, aggregates(goal)))
    with suppress(Exhausted, TooLarge):
        proof = deducer.leaf(goal, context, lemmas, *[LINK_SHARE] * scalar)
        return (
            proof
            if scalar and not lemmas
            else proof and joined([deducer.defined(sides([goal]), context), proof])
        )
    return None


def prove_inside(deducer: Deducer, deepest: int = _MAX_DEPTH) -> Proof | None:
    goal, context = deducer.problem.typing.lowered(deducer.problem.goal), Context()
    with suppress(Exhausted, TooLarge):
        if not aggregates(goal, *deducer.hypotheses([goal], context)):
            return None
        prover = Prover(deducer)
        if not (defined := deducer.defined(sides([goal]), context)):
            context = prover.with_domains(goal)
            defined = deducer.defined(sides([goal]), context)
        proofs = (prover.holds(goal, context, depth) for depth in range(1, deepest + 1))
        return defined and joined([defined, next(filter(None, proofs), None)])
    return None


def without_optima(deducer: Deducer) -> Problem:
    """The problem, with each supremum over real numbers replaced by its value where that can be proved."""
    problem, context, prover = deducer.problem, Context(), Prover(deducer)
    goal = problem.goal
    for whole in aggregates(goal) if goal == problem.typing.lowered(goal) else ():
        with suppress(Exhausted, TooLarge):
            attained = (fact.relation.left for (fact,) in inequalities.stationary(deducer, whole, context))
            for value in attained if whole.op == "sup" else ():
                if prover.lemma(Relation(whole, "<=", value), context, 1):
                    goal = _with(goal, whole, value)
                    break
    return replace(problem, goal=goal)
