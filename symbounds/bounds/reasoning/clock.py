"""The time for one request, and what the prover has answered during it."""

from __future__ import annotations

import time
from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any, TypeVar

from symbounds.bounds.reasoning.slopes import SPECIAL
from symbounds.errors import checked_seconds
from symbounds.formulas import Claim
from symbounds.prover.conditions import holds_where_defined
from symbounds.prover.core.claims import domain_facts
from symbounds.prover.core.facts import Facts
from symbounds.prover.core.terms import Atom, Invalid
from symbounds.prover.proving import prove_here
from symbounds.prover.search.domains import Domain
from symbounds.verdicts import Verdict
from symbounds.workers import Stopped, run_with_deadline

T = TypeVar("T")
# The part of a side condition's share of the time that its first try gets. Few need more and still succeed.
BRIEF = 0.09


class Clock:
    """The time for one request, or for a part of it. One side condition gets a share of the whole."""

    def __init__(self, seconds: float) -> None:
        self.end, self.whole = time.monotonic() + seconds, seconds
        self.domains: dict[tuple[Facts, tuple[Atom, ...]], Domain] = {}
        self.facts_of = cache(domain_facts)
        self._verdicts: dict[Claim, Verdict] = {}
        self._conditions: dict[Claim, bool | None] = {}

    @property
    def left(self) -> float:
        return self.end - time.monotonic()

    def part(self, share: float) -> Clock:
        part = copy(self)
        part.end = time.monotonic() + self.left * share
        return part

    def without_prover(self) -> Clock:
        part = copy(self)
        part.end, part.whole = max(self.end, time.monotonic() + 1), 0
        return part

    def at_most(self, seconds: float) -> Clock:
        part = copy(self)
        part.whole = min(self.left, seconds)
        part.end = time.monotonic() + part.whole
        return part

    def check(self) -> None:
        if self.left <= 0:
            raise Invalid("the time ran out")

    def verdict(self, claim: Claim, share: float = 0.1) -> Verdict:
        if claim not in self._verdicts:
            if (seconds := min(self.left, self.whole * share)) <= 0:
                return Verdict.UNKNOWN
            self._verdicts[claim] = prove_here(claim, seconds).verdict
        return self._verdicts[claim]

    def holds(self, condition: Claim, share: float) -> bool | None:
        """After a brief try. None if that leaves the side condition open."""
        if condition not in self._conditions:
            if (seconds := min(self.left, self.whole * share)) <= 0:
                return None
            # Where some conditions have been too hard, more are likely to be.
            missed = min(sum(each is None for each in self._conditions.values()), 3)
            effort = BRIEF * share * self.whole / 2**missed
            self._conditions[condition] = holds_where_defined(condition, seconds, effort)
        return self._conditions[condition]

    def settles_more(self, longest: int) -> bool:
        """Give a long try to each short side condition that is open; a long one seldom yields to time."""
        short = [
            each for each, holds in self._conditions.items() if holds is None and _is_short(each, longest)
        ]
        for each in short:
            seconds = min(self.left / 2, self.whole / 10)
            self._conditions[each] = seconds > 0 and bool(holds_where_defined(each, seconds, seconds))
        return any(self._conditions[each] for each in short)

    def with_patience(self, work: Callable[[], T], is_settled: Callable[[T], bool], longest: int = 40) -> T:
        found = work()
        while not is_settled(found) and self.settles_more(longest):
            found = work()
        return found


def _is_short(condition: Claim, longest: int) -> bool:
    """The prover knows little of inverse functions and tails, however short."""
    gaps = [each.left - each.right for each in condition.relations + condition.given]
    special = any(node.op in SPECIAL or node.op == "klinv" for gap in gaps for node in gap.walk())
    return gaps[0].extent < longest and not special


def in_worker(work: Callable[..., T], *arguments: Any, timeout: float, otherwise: T) -> T:
    """`work` takes the arguments and then its seconds, which leave it room to report what it has."""
    seconds = checked_seconds(timeout)
    try:
        return run_with_deadline(work, *arguments, 0.85 * seconds, seconds=seconds)
    except Stopped:
        return otherwise
