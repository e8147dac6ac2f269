"""Side conditions: a short search for a proof alone, with no counterexample and no point of the domain."""

import time
from contextlib import suppress

from symbounds.enclosures.balls import precision
from symbounds.formulas import Claim
from symbounds.prover.core import claims
from symbounds.prover.core.checker import BITS, check_steps
from symbounds.prover.core.terms import Invalid
from symbounds.prover.search.engine import OutOfTime, Search, records
from symbounds.prover.search.strategy import strategy


def holds_where_defined(claim: Claim, seconds: float, effort: float) -> bool | None:
    """Whether the claim's one relation is true wherever it has a value and the hypotheses hold.

    True has been replayed by the core. False only means that the claim seems to fail. The search ends with
    None after `seconds`, or after `effort` seconds of CPU, so that a busy machine gives the same answers.
    """
    search, end = Search(strategy, time.monotonic() + seconds), time.thread_time() + effort

    def interlude() -> None:
        if time.thread_time() > end:
            raise OutOfTime

    search.interlude = interlude
    # The search is untrusted, so a fault in it costs the answer and nothing else.
    faults = (ArithmeticError, LookupError, TypeError, ValueError, RecursionError, MemoryError)
    with precision(BITS), suppress(OutOfTime, Invalid, *faults):
        goal = claims.truth_goals(claim)[-1]
        for _ in search.rounds():
            if proof := search.solve(goal):
                check_steps(claim, [goal], records({0: proof}))
                return True
            if search.counterexample(goal):
                return False
    return None
