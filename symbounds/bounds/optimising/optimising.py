"""Optimising a bound, in a worker that can be stopped."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.bounds.bound import Bound
from symbounds.bounds.optimising.optimum import Optimum
from symbounds.bounds.optimising.problem import Problem
from symbounds.bounds.reasoning.clock import Clock, in_worker
from symbounds.bounds.reasoning.context import (
    GIVING_UP,
)
from symbounds.bounds.reasoning.scalars import portable
from symbounds.bounds.reasoning.stand_ins import StandIns
from symbounds.bounds.reasoning.tape import BITS
from symbounds.enclosures.balls import precision
from symbounds.errors import InputError, unknown_name
from symbounds.formulas import (
    opaque_terms,
)


def optimize_bound(
    bound: Bound,
    over: Sequence[str],
    *,
    maximize: bool = False,
    large: str | None = None,
    timeout: float = 20.0,
) -> Optimum:
    """The best right side over the named parameters, under the bound's hypotheses."""
    if not over:
        raise InputError("name a parameter to optimize over")
    formulas = (bound.formula, *(each.left - each.right for each in bound.hypotheses))
    terms = {key: term for each in formulas for key, term in opaque_terms(each).items()}
    for name in over:
        bound.require_free(name)
        for key, term in terms.items():
            if name in term.variables:
                raise InputError(f"{name} cannot vary: {key} depends on it; give it as a formula in {name}")
    for name in (*over, *filter(None, [large])):
        if name not in bound.formula.variables:
            raise unknown_name("parameter", name, bound.formula.variables)
    late = Optimum(bound.formula, tuple(over), note=f"it was not found in {timeout} s")
    return in_worker(
        optimize_here, portable(bound), tuple(over), maximize, large, timeout=timeout, otherwise=late
    )


def optimize_here(
    bound: Bound,
    over: tuple[str, ...],
    maximize: bool = False,
    large: str | None = None,
    seconds: float = 20.0,
) -> Optimum:
    with precision(BITS):
        try:
            stand_ins, clock = StandIns(bound), Clock(seconds)
            problem = Problem(stand_ins.hidden(bound), over, maximize, large, clock)
            found = stand_ins.restored(
                clock.with_patience(problem.optimum, lambda each: each.kind != "unknown")
            )
        except GIVING_UP as reason:
            found = Optimum(bound.formula, over, note=str(reason) or "the formula is too large")
    if maximize:
        found = replace(found, note=found.note.replace("smaller", "larger"))
    return replace(found, formula=bound.formula, maximize=maximize)
