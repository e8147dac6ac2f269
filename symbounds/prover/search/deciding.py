"""Deciding a claim: proof and refutation take turns, and whichever succeeds writes a certificate."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from symbounds.enclosures import enclose
from symbounds.enclosures.balls import Number
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.prover.core import claims
from symbounds.prover.core.checker import FORMAT, VERSION
from symbounds.prover.core.goals import Goal
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Term, symbol
from symbounds.prover.hints import Hint
from symbounds.prover.search.domains import Domain, unknowns
from symbounds.prover.search.engine import EVIDENT, OutOfTime, Proof, Search, records
from symbounds.prover.search.refuting import Refuter
from symbounds.prover.search.shapes import relation
from symbounds.prover.search.strategy import strategy
from symbounds.prover.search.tactics.hinted import hinted
from symbounds.prover.search.witnesses import ExactPoint
from symbounds.verdicts import Verdict

Certificate = dict[str, Any]
Lead = Mapping[str, Number]
Tries = Iterator[ExactPoint | None]
# Seconds for which the proof search runs before refutation has a turn, and the share that this then gets.
FIRST_TURN, REFUTING_SHARE = 0.12, 0.35


class Undecided(Exception):
    """The message says what is left."""


class FalseHint(Undecided):
    """A lemma given as a hint has a counterexample."""


class _Found(Exception):
    """Refutation has succeeded in its turn, and ends the proof search."""


class Decider:
    def __init__(self, claim: Claim, hints: Sequence[Hint], seconds: float) -> None:
        self.claim, self.search = claim, Search(strategy, time.monotonic() + seconds)
        self.lemmas = [hint for hint in hints if isinstance(hint, Relation)]
        self.steps = [hint for hint in hints if not isinstance(hint, Relation)]
        self.opaque = claims.has_calls(claim)
        (self.empty,) = claims.emptiness_goals(claim)
        self.goals = claims.truth_goals(claim, self.lemmas)
        self.proofs: dict[int, Proof] = {i: EVIDENT for i, goal in enumerate(self.goals) if goal.evident}
        self.inhabitant: Certificate | None = None

    def _refuter(self, goal: Goal) -> Refuter:
        named = [symbol(name).term for name in self.claim.variables]
        # The hypotheses may hold calls that normalising has cancelled.
        calls = [normal(call, self.empty.facts) for call in self._calls()]
        sides: list[Term] = []
        for link in self.claim.relations:
            with suppress(Invalid):
                left, right = normal(link.left, goal.facts), normal(link.right, goal.facts)
                sides = [left, right] if goal.term in (left - right, right - left) else sides
        return Refuter(goal, Domain(goal.facts, unknowns(goal.facts, goal.term, *named, *calls)), sides)

    def _calls(self) -> list[Formula]:
        sides = [side for each in self.claim.given for side in (each.left, each.right)]
        return list(
            dict.fromkeys(part for side in sides for part in claims.outer_parts(side) if part.op == "call")
        )

    def _point(self, exact: ExactPoint) -> dict[Formula, Formula]:
        point = {variable(name): exact.get(symbol(name), number(1)) for name in self.claim.variables}
        for call in self._calls():
            point[call] = exact.get(normal(call, self.empty.facts).factors[-1][0], number(1))
        return point

    def _closed(self, goals: list[Goal]) -> dict[str, Any]:
        """Goals about a single point are given a short search of their own."""
        search = Search(strategy, min(self.search.deadline, time.monotonic() + 2))
        with suppress(OutOfTime):
            for _ in islice(search.rounds(), 2):
                if (proofs := search.solve_all(goals)) is not None:
                    return records(proofs)
        raise Invalid("a goal at the point is left")

    def _membership(self, point: claims.Point) -> Certificate:
        proof = self._closed(claims.membership_goals(self.claim, point))
        return {"point": {str(key): str(value) for key, value in point.items()}, "point_proof": proof}

    def _failure(self, exact: ExactPoint) -> Certificate | None:
        """The certificate that the claim has no value, or is false, at the point."""
        point = self._point(exact)
        try:
            membership = self._membership(point)
        except Invalid:
            return None
        for part in self._doubtful_parts(point):
            with suppress(Invalid):
                proof = self._closed(claims.no_value_goals(self.claim, point, part))
                return self._certificate(Verdict.UNDEFINED, proof, **membership, part=str(part))
        for link in range(len(self.claim.relations)):
            with suppress(Invalid):
                proof = self._closed(claims.violation_goals(self.claim, point, link))
                return self._certificate(Verdict.REFUTED, proof, **membership, link=link)
        for lemma in self.lemmas:
            with suppress(Invalid):
                self._closed(claims.holding_goals(lemma.negated(), point))
                place = ", ".join(f"{key} = {value}" for key, value in point.items())
                raise FalseHint(f"the hint {lemma} fails at {place}")
        return None

    def _doubtful_parts(self, point: claims.Point) -> Iterator[Formula]:
        for side in (side for each in self.claim.relations for side in (each.left, each.right)):
            try:
                enclose(claims.at_point(side, point), digits=1)
            except InputError:
                yield from (part for part in claims.outer_parts(side) if part.args)

    def _certificate(self, verdict: Verdict, proof: dict[str, Any], **evidence: Any) -> Certificate:
        claim = self.claim
        return {
            "format": FORMAT,
            "version": VERSION,
            "functions": claims.function_names((*claim.relations, *claim.given, *self.lemmas)),
            "claim": list(map(str, claim.relations)),
            "given": list(map(str, claim.given)),
            "integers": sorted(claim.integers),
            "verdict": str(verdict),
            "point": {},
            **evidence,
            "proof": proof,
        }

    def _refute(self, tries: Tries, goal: Goal, until: float) -> Certificate | None:
        for exact in tries:
            if exact is not None:
                if goal is self.empty:
                    with suppress(Invalid):
                        self.inhabitant = self._membership(self._point(exact))
                        return None
                elif self.opaque:
                    raise Undecided("it does not follow from the stated hypotheses")
                elif certificate := self._failure(exact):
                    return certificate
            if time.monotonic() > until:
                break
        return None

    def _suspects(self, refuter: Refuter) -> Tries:
        """Points at which a step of the proof search failed, completed where they lack a variable."""
        suspects, self.search.suspects = self.search.suspects, []
        for values in suspects[-20:]:
            for sample in refuter.domain.samples(3):
                yield refuter.exact(refuter.domain.inside(sample.coordinates, values))

    def _settle(self, position: int, goal: Goal, refuter: Refuter) -> Certificate | None:
        """Work on one goal until it is proved, or a point is found at which it fails."""
        search, deep = self.search, refuter.in_depth()
        start = time.monotonic()
        next_turn = start + FIRST_TURN

        def turn(seconds: float) -> None:
            until = min(search.deadline, time.monotonic() + seconds)
            certificate = self._refute(chain(self._suspects(refuter), deep), goal, until)
            if certificate or (goal is self.empty and self.inhabitant):
                raise _Found(certificate)

        def interlude() -> None:
            nonlocal next_turn
            if (now := time.monotonic()) > next_turn:
                length = max(FIRST_TURN, (now - start) / 3)
                turn(length * REFUTING_SHARE)
                next_turn = time.monotonic() + length

        search.interlude = interlude
        try:
            for _ in search.rounds():
                if proof := hinted(search, goal, self.steps):
                    self.proofs[position] = proof
                    return None
                turn(FIRST_TURN * REFUTING_SHARE)
            turn(math.inf)
        except _Found as found:
            certificate: Certificate | None = found.args[0]
            return certificate
        except OutOfTime:
            pass
        raise Undecided(self._left(goal))

    def _left(self, goal: Goal) -> str:
        if goal is self.empty:
            return "no point was found that meets the hypotheses, and no proof that there is none"
        return (
            f"neither a proof nor a counterexample was found for {str(relation(goal.term, goal.signs))[:300]}"
        )

    def decide(self, leads: Sequence[Lead] = ()) -> Certificate:
        end = self.search.deadline
        open_goals = [
            (i, goal, self._refuter(goal)) for i, goal in enumerate(self.goals) if i not in self.proofs
        ]
        for _, goal, refuter in open_goals:
            self.search.suspects = [{symbol(name): x for name, x in lead.items()} for lead in leads]
            if certificate := self._refute(chain(self._suspects(refuter), refuter.at_a_glance()), goal, end):
                return certificate
        finder = self._refuter(self.empty)
        self._refute(finder.at_a_glance(), self.empty, end)
        if self.inhabitant is None:
            self._settle(-1, self.empty, finder)
        if self.inhabitant is None:
            return self._certificate(Verdict.CONTRADICTORY, records({0: self.proofs[-1]}))
        for position, goal, refuter in open_goals:
            if certificate := self._settle(position, goal, refuter):
                return certificate
        lemmas = list(map(str, self.lemmas))
        return self._certificate(Verdict.PROVED, records(self.proofs), **self.inhabitant, lemmas=lemmas)
