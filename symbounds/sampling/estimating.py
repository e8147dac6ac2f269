"""From trials to an interval, with the error controlled under early stopping."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from statistics import NormalDist

from flint import arb

from symbounds.enclosures.balls import Number, precision, rational
from symbounds.errors import InputError, require_flags, require_kind, require_whole, unknown_name
from symbounds.sampling.batches import Progress, Totals, running_totals
from symbounds.sampling.intervals import mean_lower, proportion_lower, proportion_upper
from symbounds.sampling.methods import METHODS, Estimate, Exact, Method, Trials
from symbounds.workers import cores

BITS = 192
MAX_TRIALS = 10**11
MAX_WORKERS = 10_000
DEFAULT_ERROR = 1e-6
# Below this effective sample size the normal approximation says nothing.
_LEAST_EFFECTIVE = 100


@dataclass(frozen=True)
class Options:
    """How to run. `error` is the probability that an interval misses; `trials` is the most to run."""

    seed: int = 0
    trials: int | None = None
    error: float = DEFAULT_ERROR
    method: str | None = None
    stop_early: bool = True
    workers: int | None = None
    executor: Executor | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        require_whole("the seed", self.seed, 0, 2**64 - 1)
        if self.trials is not None:
            require_whole("trials", self.trials, 1, MAX_TRIALS)
        if self.workers is not None:
            require_whole("workers", self.workers, 1, MAX_WORKERS)
        if not (isinstance(self.error, float) and 1e-100 <= self.error <= 0.5):
            raise InputError("the error probability must be between 1e-100 and 0.5")
        require_flags(stop_early=self.stop_early)
        require_kind(Callable | None, "a function", progress=self.progress)
        if self.method is not None and str(self.method) not in METHODS:
            raise unknown_name("method", str(self.method), METHODS)
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise InputError("executor must be a concurrent.futures executor")


def estimate(
    method: Method, options: Options, *, stream: int = 0, enough: Callable[[Estimate], bool] | None = None
) -> Estimate:
    """Measure by one method, stopping at the first look whose estimate is `enough`.

    Looks come at sample sizes fixed beforehand. The last may spend half the error and the others share the
    rest, so that the interval is valid wherever the run stops.
    """
    if isinstance(method, Exact):
        with precision(BITS):
            found = method.compute()
            lower, upper = found if isinstance(found, tuple) else (found, found)
            return Estimate((lower + upper) / 2, lower, upper, method.kind, method.how)
    trials = int(options.trials or method.default_trials)
    looks = _early_looks(trials, method.batch) if enough and options.stop_early else []
    totals = Totals()
    workers = int(options.workers or cores())
    with closing(running_totals(method, trials, int(options.seed), stream, workers, options.executor)) as run:
        for totals in run:
            if options.progress:
                options.progress(totals.trials, trials)
            if enough and totals.trials in looks:
                early = _interval(method, totals, options.error / (2 * len(looks)))
                if enough(early):
                    return early
    return _interval(method, totals, options.error / 2 if looks else options.error)


def _early_looks(trials: int, batch: int) -> list[int]:
    return [size for j in range(40) if 1000 <= (size := batch * 2**j) <= trials // 2]


def _interval(method: Trials, totals: Totals, error: float) -> Estimate:
    with precision(BITS):
        if method.between is None:
            hits, name, valid = int(totals.total), "Clopper-Pearson", (True, True)
            ends = [limit(hits, totals.trials, error / 2) for limit in (proportion_lower, proportion_upper)]
        else:
            low, high = method.between
            name, valid = "betting", (math.isfinite(low), math.isfinite(high))
            # Weights or other draws of one sign may have their whole mean in a few large values.
            counted = totals.total**2 / (totals.squares or 1) if any(valid) else totals.trials
            known = totals.squares > 0 and counted >= _LEAST_EFFECTIVE
            ends = [
                _mean_end(totals, edge, side, error / 2) if known or math.isfinite(edge) else arb(edge)
                for edge, side in ((low, 1), (high, -1))
            ]
        if not any(valid):
            name = "approximate (normal)"
        elif not all(valid):
            name += f", with an approximate (normal) {'upper' if valid[0] else 'lower'} end"
        mean = arb(rational(totals.total / totals.trials))
        value, lower, upper = (method.then(x * method.scale) if x.is_finite() else x for x in (mean, *ends))
    return Estimate(value, lower, upper, method.kind, name, totals.trials, *valid)


def _mean_end(totals: Totals, edge: float, side: int, error: float) -> Number:
    """The lower end for side 1 and the upper for side -1; no draw is beyond `edge` on that side."""
    count = totals.trials
    # A float sum of at most 2^14 terms is off by less than 2^-38 of the sum of their sizes, which is at
    # most sqrt(count * squares). A square that underflowed is below 1e-300.
    squares = arb(rational(totals.squares)) * arb(1, 2.0**-38) + arb(0, count * 1e-300)
    total = arb(rational(totals.total)) + arb(0, 2.0**-38) * (count * squares.upper()).sqrt()
    if math.isfinite(edge):
        shift = arb(edge)
        distances = side * (total - count * shift)
        return shift + side * mean_lower(
            count, distances, squares - shift * (2 * total - count * shift), error
        )
    spread = (squares - total * total / count).upper()
    return (total + side * NormalDist().inv_cdf(error) * spread.sqrt()).mid() / count
