"""Looking for a counterexample among the small instances of a link."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbounds.bounds.argument import Piece
from symbounds.enclosures import Undefined, enclose
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, number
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


def failures(problem: Problem, decider: Decider) -> Iterator[Failure | None]:
    """One for each instance; None if it is not seen to fail."""
    seen = set()
    for instance in Instances(problem):
        if instance.claim not in seen:
            seen.add(instance.claim)
            decision = decider.prove(Piece(instance.claim), STEP_SHARE if instance.words else LINK_SHARE)
            failed = decision.verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
            yield _judged(instance, decision, decider) if failed else None
