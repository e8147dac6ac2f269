"""Where a part of a proof stands: inside which sums, and with what known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from symbounds.formulas import Claim, Formula, Relation
from symbounds.prover import Decision
from symbounds.referee.manuscripts.language.quantities import conditions


@dataclass(frozen=True)
class Proof:
    """The structural rules that were used, and the prover's answers to what they left."""

    rules: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()


def joined(proofs: Iterable[Proof | None], *rules: str) -> Proof | None:
    """None as soon as one is missing."""
    used = list(rules)
    decisions: dict[Claim, Decision] = {}
    for proof in proofs:
        if proof is None:
            return None
        used += proof.rules
        decisions |= {each.claim: each for each in proof.decisions}
    return Proof(tuple(dict.fromkeys(used)), tuple(decisions.values()))


@dataclass(frozen=True)
class Fact:
    relation: Relation
    proof: Proof = field(default=Proof(), compare=False)


@dataclass(frozen=True)
class Context:
    """Each of `points` is a variable that is any point of its domain."""

    points: tuple[tuple[Formula, Formula], ...] = ()
    facts: tuple[Fact, ...] = ()

    def inside(self, point: Formula, domain: Formula) -> Context:
        return replace(self, points=(*self.points, (point, domain)))

    @property
    def outcomes(self) -> dict[str, Formula]:
        return {domain.name: point for point, domain in self.points if domain.op == "law"}

    @property
    def conditions(self) -> list[Relation]:
        return [each for point, domain in self.points for each in conditions(domain, point)]

    @property
    def names(self) -> set[str]:
        return {point.name for point, _ in self.points}

    @property
    def integers(self) -> set[str]:
        return {point.name for point, domain in self.points if domain.op == "range"}
