"""`assert_probability`: a claim about chance, with a stated rate of false alarms."""

import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from symbounds.errors import InputError, require_kind
from symbounds.formulas import Readable
from symbounds.sampling import DEFAULT_ERROR, Simulation, experiment
from symbounds.verdicts import Verdict


def _happened(result: Any) -> Any:
    if np.asarray(result).dtype != bool:
        raise InputError("an event is a boolean for each trial; for a mean, build an experiment")
    return result


def _nearly_settled(found: Simulation, tolerance: float) -> bool:
    """Whether any violation is within the tolerance. Trials can show no more of a claim that is tight."""
    bound, measured = found.bound.value, found.probability
    allowed = abs(bound) * Decimal(tolerance)
    above = found.sense != ">=" and measured.upper > bound + allowed
    below = found.sense != "<=" and measured.lower < bound - allowed
    return not (above or below or found.vacuous or found.approximate)


def assert_probability(
    event: Any,
    bound: Readable = None,
    values: Mapping[str, Readable] | None = None,
    *,
    sense: str | None = None,
    false_alarm: float = DEFAULT_ERROR,
    tolerance: float = 0.05,
    trials: int | None = None,
    seed: int = 0,
) -> Simulation:
    """Assert that an event has probability at most `bound` (or, with `sense`, at least or equal to it).

    `event(rng, trials, ...)` gives a boolean for each trial, and takes `values` by name. An experiment, or
    the name of one, may stand for it. A true claim raises `AssertionError` with probability at most
    `false_alarm`. A run that could miss a violation by more than the share `tolerance` of the bound passes
    nothing: it raises `InputError`, which says how many trials it would take.

    >>> print(assert_probability(lambda rng, trials: rng.random(trials) < 0.1, "1/5").verdict)
    supported
    """
    __tracebackhide__ = True
    from symbounds.montecarlo import simulate

    require_kind(numbers.Real, "a number", tolerance=tolerance)
    if not 0 <= tolerance < 1:
        raise InputError("the tolerance must be in [0, 1)")
    if callable(event):
        if bound is None:
            raise InputError("missing the bound on the event's probability")
        event, bound = experiment(event, _happened, bound, sense=sense, name="event"), None
    elif sense is not None:
        raise InputError("an experiment has its own sense")
    found = simulate(event, values, bound=bound, error=false_alarm, trials=trials, seed=seed)
    if found.verdict == Verdict.REFUTED:
        raise AssertionError(str(found))
    if found.verdict.undecided and not _nearly_settled(found, tolerance):
        raise InputError(f"the test is powerless: {found.explanation}")
    return found
