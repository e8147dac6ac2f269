"""`compare`, `leading_term` and `crossover`: the order in which the methods are tried."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from symbounds.enclosures.balls import precision
from symbounds.errors import InputError, checked_seconds
from symbounds.formulas import Formula, Readable, Relation, variable
from symbounds.prover.core.checker import BITS
from symbounds.prover.core.terms import Term
from symbounds.rates.cases import Branches, condition, joined
from symbounds.rates.comparison import Comparison
from symbounds.rates.crossings import Crossover, crossover_here, is_explicit
from symbounds.rates.estimates import Estimator
from symbounds.rates.existence import before_poles, has_parameters, proved_signs
from symbounds.rates.germs import BEYOND, Trend
from symbounds.rates.regime import Regime, read_regime
from symbounds.rates.sieve import Unreachable
from symbounds.workers import Stopped, run_with_deadline

# The rest of the time is for the leading terms, and for a step that overruns.
SEARCH_SHARE = 0.7
CROSSOVER_SECONDS, LEADING_SECONDS = 4.0, 3.0
# The prover is slow on formulas with more parts, and `compare` does not wait for their crossover.
MAX_SMOOTH_PARTS, MAX_STEPPED_PARTS = 100, 40
MAX_CASE_DEPTH = 5
FEW_PATHS, NEXT_PATHS, MORE_PATHS, MAX_PATHS = 5, 11, 40, 4_000


def _unreachable(regime: Regime) -> InputError:
    return InputError(
        f"near the limit, no point meets the hypotheses and gives the formulas a value: {regime}"
    )


def _halfway(end: float) -> float:
    return (time.monotonic() + end) / 2


def _branches(f: Formula, g: Formula, estimator: Estimator, pivot: Term, depth: int, end: float) -> Branches:
    branches = {}
    signs = sorted(proved_signs(pivot, estimator.parameters.sign(pivot), estimator.parameters.facts))
    for place, sign in enumerate(signs):
        root = None if sign else estimator.parameters.root(pivot)
        regime = estimator.regime.assuming(
            Relation(variable(root[0]), "=", root[1]) if root else condition(pivot, {sign})
        )
        with suppress(Unreachable):
            now = time.monotonic()
            branches[sign] = _decide(f, g, regime, depth - 1, now + (end - now) / min(2, len(signs) - place))
    if not branches:
        raise Unreachable
    return branches


def _by_cases(whole: Comparison, estimator: Estimator, depth: int, end: float) -> Comparison | None:
    """None if no sign is open."""
    if not (depth and time.monotonic() < end and (pivots := estimator.pivots())):
        return None
    found = joined(whole, pivots[0], _branches(whole.f, whole.g, estimator, pivots[0], depth, end))
    possible = (found.possible & estimator.possible) or found.possible
    return replace(found, possible=possible, verified=found.verified and found.verdict != "unknown")


def _by_orders(estimator: Estimator, depth: int, end: float) -> None:
    pivots = estimator.pivots()
    start = time.monotonic()
    estimator.explore(1, _halfway(end))
    for _ in estimator.by_logarithms(_halfway(end)):
        estimator.explore(0 if pivots else FEW_PATHS, _halfway(end))
        if estimator.settled:
            return
    if not estimator.settled:
        estimator.rule_out(False, _halfway(end))
    if not estimator.settled and not pivots:
        estimator.explore(NEXT_PATHS, _halfway(end))
        # The thorough laws take about twice as long as the plain ones, so paths get a share of that.
        estimator.explore(MORE_PATHS, min(_halfway(end), _halfway(2 * time.monotonic() - start)))
    if not estimator.settled:
        estimator.rule_out(True, _halfway(end))
    if not estimator.settled and not (pivots and depth):
        estimator.refine(_halfway(end))


def _decide(f: Formula, g: Formula, regime: Regime, depth: int, end: float) -> Comparison:
    undecided, start = Comparison(f, g, regime), time.monotonic()
    try:
        estimator = Estimator([f, g], regime)
    except BEYOND:
        return undecided
    if not has_parameters(regime, end):
        return undecided
    method = "expansion"
    if not estimator.expand():
        if (found := _by_cases(undecided, estimator, depth, end)) is not None:
            return found
        if estimator.is_too_long:
            return replace(undecided, possible=estimator.possible, method=method)
        method = "orders"
        _by_orders(estimator, depth, end)
        if not estimator.settled and (found := _by_cases(undecided, estimator, depth, end)) is not None:
            return found
    estimator.explore(MAX_PATHS, end)
    if not estimator.verified:
        # The sides may both be zero, and then each is O of the other.
        estimator.possible |= {Trend.STAYS} if estimator.entered else set()
        if (found := _by_cases(undecided, estimator, depth, end)) is not None:
            return found
    paths = tuple(path for _, path in sorted(estimator.paths.items()))
    found = Comparison(f, g, regime, estimator.possible or frozenset({Trend.STAYS}), paths, method)
    spare = min(end + (end - start) / 10, time.monotonic() + LEADING_SECONDS)
    leading = regime.restored(estimator.leading(0, spare)), regime.restored(estimator.leading(1, spare))
    return replace(found, leading=leading, verified=estimator.verified and found.verdict != "unknown")


def compare_here(f: Formula, g: Formula, regime: Regime, seconds: float = 10.0) -> Comparison:
    """Compare in this process, where a step may overrun the time. The crossover is left out."""
    start = time.monotonic()
    try:
        with precision(BITS):
            regime = before_poles([f, g], regime)
            found = _decide(f, g, regime, MAX_CASE_DEPTH, start + seconds * SEARCH_SHARE)
    except Unreachable:
        raise _unreachable(regime) from None
    except BEYOND:
        found = Comparison(f, g, regime)
    return replace(found, f=regime.restored(f), g=regime.restored(g), seconds=time.monotonic() - start)


def leading_term_here(formula: Formula, regime: Regime) -> Formula:
    try:
        with precision(BITS):
            regime = before_poles([formula], regime)
            return regime.restored(Estimator([formula], regime).leading(0))
    except Unreachable:
        raise _unreachable(regime) from None
    except BEYOND:
        return regime.restored(formula)


def _crossover(f: Formula, g: Formula, regime: Regime, seconds: float, longest: float) -> Crossover | None:
    try:
        return run_with_deadline(crossover_here, f, g, regime, seconds, longest, seconds=seconds)
    except Unreachable:
        raise _unreachable(regime) from None
    except (Stopped, *BEYOND):
        return None


def compare(
    f: Readable,
    g: Readable,
    limits: Readable,
    fixed: Readable = (),
    given: Readable = (),
    integers: Readable = (),
    *,
    timeout: float = 10.0,
    crossover: bool = True,
) -> Comparison:
    """Compare the rates of two formulas as all of `limits` are approached at once.

    >>> compare("d*log(e*n/d)", "d*log(n)", "n, d -> oo", given="d <= n").verdict
    'O'
    """
    (left, right), regime = read_regime([f, g], limits, fixed, given, integers)
    seconds = checked_seconds(timeout)
    try:
        found = run_with_deadline(compare_here, left, right, regime, seconds, seconds=seconds)
    except Stopped:
        return Comparison(regime.restored(left), regime.restored(right), regime, seconds=seconds)
    if crossover and is_explicit(regime) and (spare := seconds - found.seconds) > 0:
        start = time.monotonic()
        allowed = min(spare, CROSSOVER_SECONDS * max(1, seconds / 10))
        has_steps = any(part.op in ("floor", "ceiling") and part.variables for part in (left - right).walk())
        longest = MAX_STEPPED_PARTS if has_steps else MAX_SMOOTH_PARTS
        crossing = _crossover(left, right, regime, allowed, longest)
        found = replace(found, crossover=crossing, seconds=found.seconds + time.monotonic() - start)
    return found


def leading_term(
    f: Readable, limits: Readable, fixed: Readable = (), given: Readable = (), *, timeout: float = 10.0
) -> Formula:
    """A formula whose quotient by f tends to 1: f itself where nothing is shown to be negligible.

    >>> print(leading_term("binomial(2*n, n)/4**n", "n -> oo"))
    1/(sqrt(pi)*sqrt(n))
    """
    (formula,), regime = read_regime([f], limits, fixed, given)
    try:
        return run_with_deadline(leading_term_here, formula, regime, seconds=checked_seconds(timeout))
    except Stopped:
        return regime.restored(formula)


def crossover(
    f: Readable,
    g: Readable,
    limit: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    timeout: float = 10.0,
) -> Crossover | None:
    """The crossing of two formulas in one variable that is nearest to the limit; None if none is proved.

    >>> print(crossover("100*log(n)/n", "1/sqrt(n)", "n -> oo", integers="n"))
    f <= g for n >= 2122265, and no further
    """
    (left, right), regime = read_regime([f, g], limit, (), given, integers)
    if not regime.limits:
        raise InputError("say what tends to a limit, as in 'n -> oo'")
    if len(regime.names) > 1:
        raise InputError(f"a crossover needs explicit constants; give a value to {regime.names[1]}")
    if not is_explicit(regime):
        raise InputError(f"say from which side, as in '{regime.limits[0]}+'")
    return _crossover(left, right, regime, checked_seconds(timeout), math.inf)
