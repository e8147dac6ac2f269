"""The leaves of a proof: scalar claims, under the hypotheses and the facts that are at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from symbounds.formulas import Formula, Relation
from symbounds.referee.deciding import Decider
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    ONE,
    ZERO,
    SetKind,
    aggregates,
    base_of,
    body_at,
    conditions,
    is_aggregate,
    is_closed,
    mapped,
    mass,
    outermost,
    sides,
    stem,
    symbols,
)
from symbounds.referee.manuscripts.problems import Problem, index_values
from symbounds.referee.manuscripts.rules.asking import LINK_SHARE, STEP_SHARE, Asker
from symbounds.referee.manuscripts.rules.contexts import Context, Fact, Proof, joined
from symbounds.referee.manuscripts.rules.forms import (
    is_polynomial,
    is_probability,
    is_total,
    plainly_nonnegative,
)
from symbounds.referee.manuscripts.rules.hypotheses import Hypotheses
from symbounds.referee.manuscripts.rules.linearity import linear
from symbounds.referee.manuscripts.rules.polynomials import expand, written
from symbounds.verdicts import Verdict


def _steady_parts(formula: Formula, name: str) -> Iterator[Formula]:
    if name not in formula.variables:
        yield formula
    elif formula.op not in LEAVES and not is_aggregate(formula):
        yield from (part for arg in formula.args for part in _steady_parts(arg, name))


class Deducer(Asker):
    def __init__(self, problem: Problem, decider: Decider, *, patient: bool = True) -> None:
        super().__init__(problem, decider, patient=patient)
        self.hypotheses = Hypotheses(self).bearing_on
        self._signs: dict[tuple[Formula, Context], list[Fact]] = {}

    def defined(self, formulas: Iterable[Formula], context: Context) -> Proof | None:
        formulas = list(formulas)

        def obligations() -> Iterator[Proof | None]:
            for whole in outermost(formulas, is_aggregate):
                point, inside = self.fresh(whole, context)
                yield self.counts(whole, context)
                yield self.defined([body_at(whole, point)], inside)
                # A factor without the index is taken out of the sum, also of an empty one.
                yield self.defined(_steady_parts(whole.args[0], whole.name), context)
            for formula in formulas:
                if not is_total(formula):
                    yield self.leaf(Relation(formula, "=", formula), context)

        return joined(obligations())

    def signs(self, whole: Formula, context: Context) -> list[Fact]:
        """An aggregate has the sign that all its terms have."""
        if (whole, context) not in self._signs:
            self._signs[whole, context] = []
            self._signs[whole, context] = list(self._sign(whole, context))
        return self._signs[whole, context]

    def _sign(self, whole: Formula, context: Context) -> Iterator[Fact]:
        point, inside = self.fresh(whole, context)
        body, domain = body_at(whole, point), whole.args[1]
        negated = body.op == "neg" and whole.op == "sup"
        subject = body.args[0] if negated else body
        plain = plainly_nonnegative(subject)
        squares = plain and (subject.op == "abs" or (subject.op == "pow" and subject.args[0].op != "e"))
        if not negated and not squares:
            positive = self.leaf(Relation(ZERO, "<", subject), inside)
            if proof := positive and joined([positive, self.has_points(domain, context)]):
                yield Fact(Relation(ZERO, "<", whole), proof)
                return
        if proof := Proof() if plain else self.leaf(Relation(ZERO, "<=", subject), inside):
            yield Fact(Relation(ZERO, "<=", -whole if negated else whole), proof)

    def members(
        self, whole: Formula, context: Context, near: Sequence[Formula]
    ) -> Iterator[tuple[Formula, Proof]]:
        """Points that are known to be in the domain. `near` has the other quantities of the claim."""
        domain = whole.args[1]
        known = (*context.points, *self.problem.members)
        yield from ((point, Proof()) for point, own in known if linear(own) == linear(domain))
        if domain.op == "range":
            own = symbols(whole.args[0])
            indices = index_values(each for each in near if each.op != "variable" and stem(each) in own)
            others = [point for point, each in context.points if each.op == "range" and each != domain]
            candidates = [each for each in (*others, *indices) if self.is_whole(each, context)]
        else:
            candidates = [
                point for point, each in context.points if each.label == SetKind.REAL == domain.label
            ]
        for point in dict.fromkeys(candidates):
            if proof := joined(self.plainly(each, context) for each in conditions(domain, point)):
                yield point, proof

    def _facts(self, whole: Formula, context: Context, near: Sequence[Formula]) -> Iterator[Fact]:
        signs = self.signs(whole, context)
        yield from signs
        if whole.op == "sup" or (whole.op == "sum" and whole.args[1].op != "law" and signs):
            for point, proof in self.members(whole, context, near):
                rule = "a supremum bounds its terms" if whole.op == "sup" else "dropping terms"
                used = joined([proof, *(each.proof for each in signs)], rule)
                yield Fact(Relation(body_at(whole, point), "<=", whole), used or proof)

    def facts(self, relations: Sequence[Relation], context: Context, rounds: int = 2) -> list[Fact]:
        """What is known of the aggregates and the probabilities in the relations."""
        near = outermost(sides(relations), lambda part: part.op in LEAVES)
        facts = [fact for whole in aggregates(*relations) for fact in self._facts(whole, context, near)]
        for leaf in near:
            if is_probability(base_of(leaf)):
                facts += [Fact(Relation(ZERO, "<=", leaf)), Fact(Relation(leaf, "<=", ONE))]
        for domain in {
            each.args[1] for each in aggregates(*relations) if each.args[1].op in ("set", "coordinates")
        }:
            least = ONE if self.has_points(domain, context) else ZERO
            facts.append(Fact(Relation(least, "<=", mass(domain))))
        new = [
            Relation(x, "=", x)
            for x in aggregates(*(each.relation for each in facts))
            if x not in aggregates(*relations)
        ]
        return facts + (self.facts(new, context, rounds - 1) if new and rounds > 1 else [])

    def leaf(
        self, goal: Relation, context: Context, extra: Sequence[Fact] = (), share: float = STEP_SHARE
    ) -> Proof | None:
        stated = [goal, *(each.relation for each in extra)]
        scalar = not extra and all(map(is_closed, aggregates(goal)))
        whole_link = scalar and share == LINK_SHARE
        # Signs are of no use to an identity between polynomials.
        identity = goal.op == "=" and all(map(is_polynomial, sides([goal])))
        own = [] if aggregates(goal) and (whole_link or identity) else self.facts(stated, context)
        hypotheses = (
            self.hypotheses([*stated, *(each.relation for each in own)], context) + context.conditions
        )

        facts = [*extra, *own, *context.facts, *self._of_hypotheses(hypotheses, stated, context)]
        given = [mapped(each, linear) for each in (*hypotheses, *(fact.relation for fact in facts))]
        claimed = _entries_spelt(goal) if whole_link else mapped(goal, linear)
        if not scalar and goal.left != goal.right:
            claimed = _cancelled(claimed)
        decision = self.ask(claimed, given, context, share)
        if decision.verdict != Verdict.PROVED:
            return None
        rules = ["linearity"] * (not scalar and any(each.op == "sum" for each in aggregates(goal)))
        return joined([*(each.proof for each in facts), Proof(tuple(rules), (decision,))])

    def _of_hypotheses(
        self, hypotheses: list[Relation], stated: list[Relation], context: Context
    ) -> list[Fact]:
        near = outermost(sides(stated), lambda part: part.op in LEAVES)
        facts: list[Fact] = []
        for whole in aggregates(*hypotheses):
            if plainly_nonnegative(whole):
                facts.append(Fact(Relation(ZERO, "<=", whole)))
            if whole.op == "sup" or (
                whole.op == "sum" and whole.args[1].op != "law" and plainly_nonnegative(whole)
            ):
                members = self.members(whole, context, near)
                facts += [
                    Fact(Relation(body_at(whole, point), "<=", whole), proof) for point, proof in members
                ]
        return facts


def _cancelled(relation: Relation) -> Relation:
    """Without the terms that both sides have, if that removes an aggregate."""
    left, right = expand(relation.left), expand(relation.right)
    rest = (written({m: c for m, c in a.items() if b.get(m) != c}) for a, b in ((left, right), (right, left)))
    shorter = Relation(next(rest), relation.op, next(rest))
    return shorter if len(aggregates(shorter)) < len(aggregates(relation)) else relation


def _entries_spelt(relation: Relation) -> Relation:
    return mapped(
        relation, lambda side: side.transform(lambda x: linear(x) if x.op in ("entry", "call") else x)
    )
