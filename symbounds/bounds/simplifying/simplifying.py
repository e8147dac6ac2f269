"""Simplifying a bound, in a worker that can be stopped."""

from dataclasses import replace
from functools import partial

from symbounds.bounds.bound import Bound
from symbounds.bounds.reasoning.clock import Clock, in_worker
from symbounds.bounds.reasoning.context import GIVING_UP
from symbounds.bounds.reasoning.scalars import portable
from symbounds.bounds.reasoning.stand_ins import StandIns
from symbounds.bounds.reasoning.tape import BITS
from symbounds.bounds.simplifying.shortening import shorter_bound
from symbounds.bounds.simplifying.simplification import Simplification
from symbounds.bounds.simplifying.weakening import weaker_bound
from symbounds.enclosures.balls import precision
from symbounds.errors import InputError
from symbounds.formulas import Formula

# The parts of a condition that gets a second try. A constant's share against a term is longer than a sign.
LONGEST_SHARE = 70


def simplify_bound(
    bound: Bound, *, weaker: bool = False, form: Formula | None = None, timeout: float = 20.0
) -> Simplification:
    """A shorter equal right side; or with `weaker` or a `form`, a larger one with explicit constants."""
    weaker = weaker or form is not None
    if weaker and ">" in bound.op:
        raise InputError("only an upper bound can be weakened")
    late = Simplification(bound, note=f"it was not simplified in {timeout} s")
    found = in_worker(simplify_here, portable(bound), weaker, form, timeout=timeout, otherwise=late)
    return replace(found, bound=replace(found.bound, symbols=bound.symbols))


def simplify_here(
    bound: Bound, weaker: bool = False, form: Formula | None = None, seconds: float = 20.0
) -> Simplification:
    with precision(2 * BITS):
        try:
            if not weaker:
                return Simplification(shorter_bound(bound, Clock(seconds)))
            stand_ins = StandIns((bound, form))
            clock = Clock(seconds)
            work = partial(weaker_bound, *stand_ins.hidden((bound, form)), clock)
            return stand_ins.restored(
                clock.with_patience(work, lambda found: bool(found.constants), LONGEST_SHARE)
            )
        except GIVING_UP as reason:
            return Simplification(bound, note=str(reason) or "the formula is too large")
