"""Looking for a counterexample among the small instances of a link."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from symbounds.bounds.argument import Piece
from symbounds.enclosures import Undefined, enclose
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.prover import Decision
from symbounds.referee.deciding import Decider
from symbounds.referee.manuscripts.instances import Instance, Instances
from symbounds.referee.manuscripts.language.quantities import sides
from symbounds.referee.manuscripts.language.showing import shown
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.rules.asking import LINK_SHARE, STEP_SHARE
from symbounds.verdicts import Verdict


@dataclass(frozen=True)
class Failure:
    """An instance that fails at a point. That is `real` if it does so whatever the opaque terms are."""

    instance: Instance
    decision: Decision
    real: bool
    further: tuple[Decision, ...] = ()

    @property
    def witness(self) -> dict[str, Formula]:
        sizes = {name: number(value) for name, value in self.instance.case.values.items()}
        return sizes | {k: v for k, v in self.decision.witness.items() if k not in self.instance.opaque}

    @property
    def summary(self) -> str:
        words, text = self.instance.words, self.decision.explanation
        terms = {name: str(shown(each)) for name, each in self.instance.opaque.items()}
        text = re.sub(r"[\w']+", lambda word: terms.get(word[0], word[0]), text)
        rest = "; it fails whatever the value of " + ", ".join(terms.values())
        return f"with {words}: " * bool(words) + text + rest * bool(self.further)


def _plainly_undefined(instance: Instance, decision: Decision) -> bool:
    for part in (part for side in sides(instance.claim.relations) for part in side.walk()):
        if part.args and instance.opaque.keys().isdisjoint(part.variables):
            with suppress(InputError):
                try:
                    enclose(
                        part,
                        {name: decision.witness[name] for name in part.variables if name in decision.witness},
                        1,
                    )
                except Undefined:
                    return True
    return False


def _judged(instance: Instance, decision: Decision, decider: Decider) -> Failure:
    if not instance.opaque:
        return Failure(instance, decision, True)
    if decision.verdict == Verdict.UNDEFINED:
        return Failure(instance, decision, _plainly_undefined(instance, decision))
    claim = instance.claim
    point = {name: value for name, value in decision.witness.items() if name not in instance.opaque}
    given = tuple(
        each.substitute(point)
        for each in claim.given
        if not instance.opaque.keys().isdisjoint(each.variables)
    )
    always = Claim(
        (claim.relations[0].negated().substitute(point),), given, claim.integers & set(instance.opaque)
    )
    proof = decider.prove(Piece(always), STEP_SHARE)
    real = proof.verdict == Verdict.PROVED
    return Failure(instance, decision, real, (proof,) * real)


def _attempts(claim: Claim, lead: Mapping[str, Formula]) -> Iterator[Claim]:
    known = [Relation(variable(name), "=", value) for name, value in lead.items() if name in claim.variables]
    yield from [replace(claim, given=(*claim.given, *known))] * bool(known)
    yield claim


def failures(
    problem: Problem, decider: Decider, lead: Mapping[str, Formula] | None = None
) -> Iterator[Failure | None]:
    """One for each instance; None if it is not seen to fail. The values of `lead` are tried first."""
    seen = set()
    for instance in Instances(problem):
        if instance.claim not in seen:
            seen.add(instance.claim)
            share = STEP_SHARE if instance.words else LINK_SHARE
            decisions = (decider.prove(Piece(each), share) for each in _attempts(instance.claim, lead or {}))
            failed = next((x for x in decisions if x.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)), None)
            yield None if failed is None else _judged(instance, failed, decider)
