"""The test of a link: prove it, or find that it fails, or say what it rests on."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from textwrap import shorten

from symbounds.bounds.argument import Piece
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation
from symbounds.referee.checks import Severity
from symbounds.referee.deciding import Decider
from symbounds.referee.evidence import Evidence
from symbounds.referee.manuscripts.asymptotics import judge_rate
from symbounds.referee.manuscripts.heeding import failure_despite
from symbounds.referee.manuscripts.language.definitions import Expansion
from symbounds.referee.manuscripts.language.notation import Hidden
from symbounds.referee.manuscripts.language.quantities import ONE, ZERO, base_of, sides, symbols
from symbounds.referee.manuscripts.language.showing import shown, shown_relation
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.limits import Limit
from symbounds.referee.manuscripts.links import Link, Posed
from symbounds.referee.manuscripts.meanings import Meanings
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.refuting import Failure, failures
from symbounds.referee.manuscripts.repairs import repair
from symbounds.referee.manuscripts.rules.asking import STEP_SHARE
from symbounds.referee.manuscripts.rules.contexts import Fact, Proof
from symbounds.referee.manuscripts.rules.deducing import Deducer
from symbounds.referee.manuscripts.rules.polynomials import TooLarge
from symbounds.referee.manuscripts.rules.proving import prove_directly, prove_inside, without_optima
from symbounds.verdicts import Verdict

NOT_IMPLIED = "it does not follow from the stated hypotheses"
_MAX_LEMMAS, _LONGEST_NAMES = 6, 160


@dataclass(frozen=True)
class Unread:
    """A link or a display that could not be read."""

    reason: str

    def run(self, decider: Decider) -> Evidence:
        return Evidence(Verdict.UNKNOWN, f"not read: {self.reason}")


def _proved(proof: Proof, problem: Problem, lines: list[int]) -> Evidence:
    last = proof.decisions[-1].explanation if proof.decisions else ""
    grounds = [*proof.rules, *(f"the link of line {line}" for line in lines)]
    summary = f"by {', '.join(grounds)}" if grounds else last or "by the prover"
    constants = problem.typing.constants
    return Evidence(
        Verdict.PROVED,
        summary + f"; with {', '.join(constants)} taken not to be random" * bool(constants),
        decisions=proof.decisions,
    )


def _named(term: Formula) -> str:
    is_norm = any(part.op == "call" and part.name.startswith("ball") for part in term.walk())
    return "a norm" if is_norm else str(shown(base_of(term)))


def _may_need(careful: Problem, unread: list[Limit]) -> Evidence:
    own = symbols(*sides([careful.goal]))
    soft = [each.relation for each in reversed(careful.hypotheses) if each.soft]
    nearest = sorted(soft, key=lambda each: not symbols(*sides([each])) <= own)
    named = dict.fromkeys(
        [*(repr(each.words) for each in unread), *(str(shown_relation(each)) for each in nearest)]
    )
    needs = ", ".join(islice(named, 3)) or "a symbol to be an integer"
    return Evidence(
        Verdict.UNKNOWN, f"{NOT_IMPLIED}; it may need {needs}, which no given, let or assume states"
    )


@dataclass(eq=False)
class LinkTest:
    """`earlier` has the links before it that are still in scope."""

    link: Link
    line: int
    earlier: tuple[LinkTest, ...] = ()
    _answer: tuple[Decider, Evidence] | None = field(default=None, repr=False)
    _posed: Posed | None = field(default=None, repr=False)
    # How much of `_subjects` the answer has drawn on.
    _reach: int = field(default=0, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def run(self, decider: Decider) -> Evidence:
        """A later link may ask for the answer too."""
        with self._lock:
            if self._answer is None or self._answer[0] is not decider:
                self._answer = decider, self._guarded(decider)
            return self._answer[1]

    def _guarded(self, decider: Decider) -> Evidence:
        try:
            posed = self._posed = self.link.pose()
            evidence = self._remembered(posed, decider)
        except InputError as error:
            evidence = Evidence(Verdict.UNKNOWN, f"not checked: {error}")
        except (TooLarge, RecursionError):
            evidence = Evidence(Verdict.UNKNOWN, "not checked: it is too large")
        if self._posed and not self.link.scope.given and not evidence.summary.startswith("not checked"):
            evidence = replace(
                evidence, summary=f"with no given, tried for positive variables: {evidence.summary}"
            )
        return replace(evidence, claim=self._posed.claim if self._posed else None)

    def _subjects(self) -> Iterator[object]:
        """All that the answer may depend on: the link; the earlier links too; and their lines too."""
        yield self.link
        reached, waiting = dict.fromkeys([self]), [self]
        while waiting:
            waiting += (new := [each for each in waiting.pop().earlier if each not in reached])
            reached |= dict.fromkeys(new)
        yield (history := [(each.link, len(each.earlier)) for each in reached])
        yield history, [each.line for each in self.earlier]

    def _remembered(self, posed: Posed, decider: Decider) -> Evidence:
        if not (store := decider.store):
            return self._judged(posed, decider)
        for subject in self._subjects():
            if known := store.recall(subject, decider.timeout):
                return known
        evidence = self._judged(posed, decider)
        store.keep(next(islice(self._subjects(), self._reach, None)), decider.timeout, evidence)
        return evidence

    @property
    def _doubt(self) -> str:
        """Why a failure would not be the author's."""
        scope = self.link.scope
        if not scope.given:
            return "nothing is given"
        matrix = self._posed and self.link.notation.has_matrix(self._posed.problem.goal)
        return (
            self.link.doubt or next(iter(scope.doubts), "") or "its symbols may be no numbers" * bool(matrix)
        )

    def _judged(self, posed: Posed, decider: Decider) -> Evidence:
        problem = posed.problem
        if clash := self._clash(decider):
            return clash
        if self.link.is_rate:
            return self._rate(problem, decider)
        deducers = [
            Deducer(each, decider, patient=not Meanings(each).is_lopsided)
            for each in (problem, *posed.updated)
        ]
        if proof := next(filter(None, map(prove_directly, deducers)), None):
            return _proved(proof, problem, [])
        # Most true links need one rule, which costs less than to see that an instance holds.
        if deducers[0].patient and (proof := prove_inside(Deducer(problem, decider, patient=False), 1)):
            return _proved(proof, problem, [])
        closed = without_optima(deducers[0])
        tries = failures(closed, decider)
        first = list(islice(tries, 2))
        # An instance with a quantity left opaque may fail though the link can be proved.
        if not any(each and (each.real or not each.instance.hides_structure) for each in first):
            if proof := next(filter(None, map(prove_inside, deducers)), None):
                return _proved(proof, problem, [])
            if not any(first) and (by_lemmas := self._by_earlier(problem, decider)):
                return by_lemmas
        found = None
        for failure in filter(None, chain(first, tries if not self._doubt else ())):
            if (found := failure).real:
                break
        if found is None:
            return Evidence(Verdict.UNKNOWN, "neither a proof nor a counterexample was found")
        if not found.real:
            terms = dict.fromkeys(map(_named, found.instance.opaque.values()))
            names = shorten(", ".join(terms), _LONGEST_NAMES, placeholder=" ...")
            return Evidence(Verdict.UNKNOWN, f"{NOT_IMPLIED}; it may rest on the meaning of {names}")
        if self._doubt:
            why = "" if not self.link.scope.given else f", and {self._doubt}"
            return Evidence(Verdict.UNKNOWN, f"{NOT_IMPLIED}{why}; {found.summary}")
        return self._finding(closed, found, decider)

    def _rate(self, problem: Problem, decider: Decider) -> Evidence:
        evidence = judge_rate(self.link, problem, decider)
        if not evidence.verdict.failed:
            return evidence
        careful, unread = self.link.with_text(problem, [])
        if self._doubt or Hidden.LOGARITHMS in self.link.notation.hidden:
            return Evidence(Verdict.UNKNOWN, f"{NOT_IMPLIED}: {evidence.summary}")
        if any(x.is_total for x in unread) or (
            careful != problem and not judge_rate(self.link, careful, decider).verdict.failed
        ):
            return _may_need(careful, unread)
        return evidence

    def _clash(self, decider: Decider) -> Evidence | None:
        """Under hypotheses that nothing meets, every link would be true."""
        scope = self.link.scope
        expansion = Expansion(scope.definitions)
        firm = [each.written_out(expansion) for each in scope.hypotheses if not each.soft and not each.guards]
        hidden = ("call", "entry", "norm", "inner", "mean", "sum", "product", "sup", "rate")
        plain = [
            x.relation
            for x in firm
            if not any(y.op in hidden for side in sides([x.relation]) for y in side.walk())
        ]
        if not plain:
            return None
        claim = Claim((Relation(ZERO, "<=", ONE),), tuple(dict.fromkeys(plain)))
        decision = decider.prove(
            Piece(replace(claim, integers=frozenset(scope.integer) & set(claim.variables))), STEP_SHARE
        )
        if decision.verdict != Verdict.CONTRADICTORY:
            return None
        # Displays may be cases, or a proof by contradiction.
        displayed = any(each.displayed for each in expansion.used) or any(each.assumed for each in firm)
        verdict = Verdict.UNKNOWN if displayed or not scope.given else Verdict.CONTRADICTORY
        return Evidence(
            verdict, f"nothing meets the hypotheses {', '.join(map(str, claim.given))}", decisions=(decision,)
        )

    def _neighbours(self, problem: Problem, decider: Decider) -> Iterator[tuple[LinkTest, Problem, Evidence]]:
        self._reach = max(self._reach, 1)
        own = symbols(*sides([problem.goal])) | symbols(self.link.left, self.link.right)
        near = [x for x in self.earlier if not x.link.is_rate and own & symbols(x.link.left, x.link.right)]
        for each in near[-4 * _MAX_LEMMAS :]:
            evidence = each.run(decider)
            if each._posed:
                yield each, each._posed.problem, evidence

    def _by_earlier(self, problem: Problem, decider: Decider) -> Evidence | None:
        """A link that was proved under no other hypotheses than these is a lemma."""
        lemmas = [
            (test.line, Fact(problem.typing.lowered(other.goal), Proof((), evidence.decisions)))
            for test, other, evidence in self._neighbours(problem, decider)
            if evidence.verdict == Verdict.PROVED and other.follows_from(problem)
        ][-_MAX_LEMMAS:]
        for chosen in [lemmas, *([each] for each in lemmas[::-1][:2] if len(lemmas) > 1)] if lemmas else []:
            if proof := prove_directly(Deducer(problem, decider), [fact for _, fact in chosen]):
                self._reach = 2
                return _proved(proof, problem, sorted({line for line, _ in chosen}))
        return None

    def _finding(self, problem: Problem, found: Failure, decider: Decider) -> Evidence:
        """A counterexample must also agree with the text, and with earlier steps that rest on meaning."""
        taken = [
            Hypothesis(problem.typing.of_numbers(other.goal), soft=True)
            for _, other, evidence in self._neighbours(problem, decider)
            if "may rest on the meaning" in evidence.summary
        ]
        careful, unread = self.link.with_text(problem, taken)
        qualified = self.earlier[len(self.earlier) - self.link.qualifies :] if self.link.qualifies else ()
        if any(each.run(decider).verdict != Verdict.PROVED for each in qualified):
            return Evidence(Verdict.UNKNOWN, f"{NOT_IMPLIED}; it may be a condition of the link beside it")
        if any(each.is_total for each in unread):
            return _may_need(careful, unread)
        if careful != problem:
            if (again := failure_despite(careful, found, decider)) is None:
                return _may_need(careful, unread)
            found = again
        mended = repair(problem, found, decider)
        corner = (
            found.decision.verdict == Verdict.UNDEFINED
            or mended == f"holds with {problem.goal.op}= in place of {problem.goal.op}"
        )
        return Evidence(
            found.decision.verdict,
            found.summary,
            witness=found.witness,
            decisions=(found.decision, *found.further),
            repair=mended and f"it {mended}",
            severity=Severity.CORNER if corner else Severity.ERROR,
        )
