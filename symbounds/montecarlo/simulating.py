"""The experiments by name, and the functions that run one."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Readable, named_values
from symbounds.montecarlo import approximations, deviations, lemma6, links, pajor, traces
from symbounds.sampling import DEFAULT_ERROR, Experiment, Options, Simulation, Sweep
from symbounds.sampling.batches import Progress
from symbounds.sampling.engine import run, run_sweep

EXPERIMENTS = {
    each.name: each
    for each in (
        lemma6.LEMMA6,
        deviations.THEOREM1,
        deviations.SYMMETRISATION,
        deviations.GHOST,
        traces.LEMMA7,
        approximations.HOEFFDING,
        approximations.BERNSTEIN,
        approximations.VARIANCE_ABOVE,
        approximations.VARIANCE_BELOW,
        approximations.DISTINCT,
        approximations.DIMENSION,
        pajor.PAJOR,
        *links.LINKS,
    )
}


def find_experiment(what: Experiment | str, bound: Readable = None) -> Experiment:
    if isinstance(what, str):
        if what not in EXPERIMENTS:
            raise unknown_name("experiment", what, EXPERIMENTS)
        what = EXPERIMENTS[what]
    if not isinstance(what, Experiment):
        raise InputError(f"expected an experiment or its name, but found {what!r:.60}")
    return what if bound is None else what.with_bound(bound)


def _count(trials: float | None) -> Any:
    """1e7 is a count too. What is no whole number is left for `Options` to refuse."""
    return int(trials) if isinstance(trials, float) and trials.is_integer() else trials


def simulate(
    experiment: Experiment | str,
    /,
    values: Mapping[str, Readable] | None = None,
    *,
    bound: Readable = None,
    constant: Readable = None,
    seed: int = 0,
    trials: float | None = None,
    error: float = DEFAULT_ERROR,
    method: str | None = None,
    stop_early: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **more: Readable,
) -> Simulation:
    """Test a claimed bound by the strongest method available: exact, importance or plain.

    Parameters go in `values` or as keywords (`class_` for class). `bound` replaces the claimed bound, and
    `constant` names a constant in it whose best value is wanted. A true claim is refuted with probability at
    most `error`. `trials` is the most to run. They run on `workers` threads, or on any `executor` with that
    many workers, and the result is the same on all. `progress(done, total)` is called after each batch.

    >>> print(simulate("lemma6", n=100, bound="1/2").verdict)
    refuted
    """
    options = Options(seed, _count(trials), error, method, stop_early, workers, executor, progress)
    return run(find_experiment(experiment, bound), named_values(values, **more), options, constant=constant)


def sweep(
    experiment: Experiment | str,
    /,
    values: Mapping[str, Readable] | None = None,
    *,
    bound: Readable = None,
    constant: Readable = None,
    seed: int = 0,
    trials: float | None = None,
    error: float = DEFAULT_ERROR,
    method: str | None = None,
    stop_early: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **more: Readable,
) -> Sweep:
    """`simulate` at every combination of values given as lists, or as "first:last:count".

    `error` is for the whole sweep, and `trials` for each point.

    >>> [str(point.verdict) for point in sweep("lemma6", n=[10, 20]).points]
    ['supported', 'supported']
    """
    options = Options(seed, _count(trials), error, method, stop_early, workers, executor, progress)
    return run_sweep(
        find_experiment(experiment, bound), named_values(values, **more), options, constant=constant
    )
