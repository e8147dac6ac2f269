"""What a search finds out about a regime: whether hypotheses can be met, and where sums have a value."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice

from symbounds.enclosures.balls import Imprecise, Number, rational
from symbounds.enclosures.points import holds_at
from symbounds.errors import InputError
from symbounds.formulas import INFINITY, Claim, Formula, Relation
from symbounds.prover.conditions import holds_where_defined
from symbounds.prover.core.claims import outer_parts
from symbounds.prover.core.facts import NEGATIVE, POSITIVE, Facts, Signs
from symbounds.prover.core.goals import goal_of, necessary, over_index
from symbounds.prover.core.terms import Term
from symbounds.prover.proving import prove_here
from symbounds.prover.search.shapes import OPS, relation
from symbounds.rates.germs import BEYOND
from symbounds.rates.regime import ZERO, Regime
from symbounds.rates.sieve import Unreachable, definitions
from symbounds.verdicts import Verdict

SECONDS, LEAST_SECONDS, EFFORT = 2.0, 0.05, 0.3
MAX_GUESSES = 300
_USUAL = tuple(map(Fraction, ("1", "2", "1/2", "0", "3", "1/4", "3/2", "5/2", "-1", "10", "1/100")))


def _groups(given: Sequence[Relation]) -> list[tuple[Relation, ...]]:
    """Those that share no variable."""
    groups: list[tuple[Relation, ...]] = []
    for each in given:
        tied = [group for group in groups if any({*each.variables} & {*other.variables} for other in group)]
        groups = [group for group in groups if group not in tied] + [(*chain(*tied), each)]
    return groups


def _guesses(given: Sequence[Relation], whole: frozenset[str], point: dict[str, Number]) -> Iterator[bool]:
    """For each assignment of usual values that is tried, whether it is complete and meets the hypotheses."""
    waiting = [each for each in given if not point.keys() >= set(each.variables)]
    try:
        met = all(holds_at(each, point) for each in given if each not in waiting)
    except (Imprecise, InputError):
        met = False
    yield met and not waiting
    if met and waiting:
        name = next(name for name in waiting[0].variables if name not in point)
        for value in _USUAL:
            if name not in whole or value.denominator == 1:
                yield from _guesses(waiting, whole, point | {name: rational(value)})


@lru_cache(maxsize=1_000)
def _can_be_met(given: tuple[Relation, ...], whole: frozenset[str], seconds: float) -> Verdict:
    if any(islice(_guesses(given, whole, {}), MAX_GUESSES)):
        return Verdict.PROVED
    return prove_here(Claim((Relation(ZERO, "=", ZERO),), given, whole), seconds).verdict


def has_parameters(regime: Regime, deadline: float) -> bool:
    """Whether the fixed variables are shown to have values that meet their hypotheses."""
    own = [each for each in dict.fromkeys(regime.given) if regime.fixed.issuperset(each.variables)]
    seconds = min(SECONDS, max((deadline - time.monotonic()) / 2, LEAST_SECONDS))
    verdicts = {
        _can_be_met(group, regime.integers & {name for each in group for name in each.variables}, seconds)
        for group in _groups(own)
    }
    if Verdict.CONTRADICTORY in verdicts:
        raise Unreachable
    return verdicts <= {Verdict.PROVED}


def _claim(statement: Relation, facts: Facts) -> Claim:
    return Claim((statement,), tuple(relation(*each) for each in facts.hypotheses), facts.integers)


def proved_signs(pivot: Term, signs: Signs, facts: Facts) -> Signs:
    """Z3 knows no more of a logarithm than its range. The prover knows more."""
    if len(pivot.parts) > 1 and any(
        atom.kind in ("log", "exp") and atom.variables for atom, _ in pivot.factors
    ):
        for sign in (POSITIVE, NEGATIVE):
            if sign <= signs and holds_where_defined(_claim(relation(pivot, sign), facts), SECONDS, EFFORT):
                return sign
    return signs


def is_defined(summand: Formula, facts: Facts) -> bool:
    """Whether the summand is proved to have a value wherever the facts hold."""
    return prove_here(_claim(Relation(0 * summand, "=", ZERO), facts), SECONDS).verdict == Verdict.PROVED


def before_poles(sides: Sequence[Formula], regime: Regime) -> Regime:
    """A sum has a value only if it ends before an index at which its summand has none."""
    known, ends = definitions(regime), []
    formulas = (*sides, *(side for each in regime.given for side in (each.left, each.right)))
    parts = (part for each in formulas for part in outer_parts(each) if part.op in ("sum", "product"))
    for series in dict.fromkeys(part.substitute(known) for part in parts):
        body, first, last = series.args
        if not first.variables:
            with suppress(*BEYOND):
                for pole in _poles(series.with_args(body, first, INFINITY)):
                    ends.append(Relation(pole if last == INFINITY else last, "<", pole))
    return regime.assuming(*ends)


def _poles(series: Formula) -> Iterator[Formula]:
    """Indices at which a condition on the index alone fails."""
    name, body, inside = over_index(Facts(), series)
    for source, signs in necessary(body):
        assert isinstance(source, Formula)
        if source.variables == (name,) and not goal_of(inside, (source, signs)).evident:
            found = prove_here(_claim(Relation(source, OPS[signs], ZERO), inside), SECONDS)
            if found.verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
                yield found.witness[name]
                return
