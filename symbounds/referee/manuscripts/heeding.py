"""A counterexample that respects the text, however the text is meant.

Which of its conditions hold at a link is not known. So the link must fail under all of them together; where
they clash, as cases do, under each set that does not; and also where one that may be set aside is false.
"""

from collections.abc import Iterator
from dataclasses import replace

from symbounds.bounds.argument import Piece
from symbounds.formulas import Claim, Relation
from symbounds.referee.deciding import Decider
from symbounds.referee.manuscripts.language.quantities import ONE, ZERO, mapped, sides, symbols
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.refuting import Failure, failures
from symbounds.referee.manuscripts.rules.asking import STEP_SHARE
from symbounds.referee.manuscripts.scalars import Naming, connected
from symbounds.verdicts import Verdict

_MAX_CONDITIONS, _MAX_READINGS, _MAX_QUESTIONS = 60, 24, 200
Hypotheses = tuple[Hypothesis, ...]


class TooManyReadings(Exception):
    pass


class _Readings:
    def __init__(self, problem: Problem, decider: Decider) -> None:
        self.problem, self.decider = problem, decider
        self.seen: set[frozenset[Hypothesis]] = set()
        self.questions = 0

    def _clashes(self, hypotheses: list[Hypothesis]) -> bool:
        self.questions += 1
        if self.questions > _MAX_QUESTIONS:
            raise TooManyReadings
        relations = [each.relation for each in hypotheses]
        naming = Naming(relations, self.problem.integers)
        given = tuple(dict.fromkeys(mapped(each, naming) for each in relations))
        claim = Claim((Relation(ZERO, "<=", ONE),), given, frozenset(naming.integers))
        return bool(given) and self.decider.prove(Piece(claim), STEP_SHARE).verdict == Verdict.CONTRADICTORY

    def _clash(self, hypotheses: Hypotheses) -> list[Hypothesis]:
        """Some that nothing meets, none of which can be spared; or none."""
        hidden = ("norm", "inner", "mean", "sum", "product", "sup")
        plain = [
            each
            for each in hypotheses
            if not each.guards
            and not any(x.op in hidden for side in sides([each.relation]) for x in side.walk())
        ]
        listed = [(each, symbols(*sides([each.relation]))) for each in plain]
        groups = dict.fromkeys(tuple(connected(names, listed)) for each, names in listed if each.soft)
        core = next((list(each) for each in groups if self._clashes(list(each))), [])
        for each in list(core):
            if self._clashes(rest := [other for other in core if other != each]):
                core = rest
        return core

    def consistent(self, hypotheses: Hypotheses, denied: Hypotheses = ()) -> Iterator[Hypotheses]:
        """Each with all of `denied`. A given yields too, since the text may have moved on to other values."""
        if (key := frozenset((*hypotheses, *denied))) in self.seen:
            return
        self.seen.add(key)
        if len(self.seen) > _MAX_READINGS:
            raise TooManyReadings
        core = self._clash((*hypotheses, *denied))
        if not core or (len(core) == 1 and not core[0].yields):
            yield (*hypotheses, *denied)
            return
        givens_stay = any(each.yields for each in core)
        for dropped in sorted(core, key=lambda each: not each.soft):
            if dropped not in denied and (dropped.soft or not givens_stay):
                yield from self.consistent(tuple(each for each in hypotheses if each != dropped), denied)


def _readings(problem: Problem, decider: Decider) -> Iterator[Problem]:
    """The first keeps every given."""
    found, hypotheses = _Readings(problem, decider), tuple(dict.fromkeys(problem.hypotheses))
    firm = {each.relation.ascending for each in hypotheses if not each.soft}
    own = symbols(*sides([problem.goal]))
    asides = [
        each
        for each in hypotheses
        if each.aside and each.relation.ascending not in firm and symbols(*sides([each.relation])) <= own
    ]
    for chosen in [[], *([each] for each in asides), *[asides] * (len(asides) > 1)]:
        denied = tuple(replace(each, relation=each.relation.negated()) for each in chosen)
        for each in found.consistent(tuple(x for x in hypotheses if x not in chosen), denied):
            yield replace(problem, hypotheses=each)


def failure_despite(problem: Problem, known: Failure, decider: Decider) -> Failure | None:
    """The failure under the first reading, if there is one under each. `known` ignores the text."""
    if sum(each.soft for each in problem.hypotheses) > _MAX_CONDITIONS:
        return None
    first = None
    try:
        for reading in _readings(problem, decider):
            if not (
                found := next(
                    (each for each in failures(reading, decider, known.witness) if each and each.real), None
                )
            ):
                return None
            first = first or found
    except TooManyReadings:
        return None
    return first
