"""S0, S1, S1g and S2 on a vote: floats pick a point of a fixed grid, and Arb evaluates the entry there."""

import math
from fractions import Fraction

import numpy as np
from flint import arb, fmpq
from scipy.special import bdtr

from symbounds.catalog import lookup
from symbounds.enclosures.balls import Number, precision
from symbounds.enclosures.floats import float_above
from symbounds.enclosures.tails import binomial_cdf
from symbounds.voting.classes import Kind
from symbounds.voting.data import failure_of
from symbounds.voting.divergence import (
    any_divergence_above,
    divergence_above,
    rough_any_divergences,
    rough_divergences,
)
from symbounds.voting.entries import BITS, enclosed_above, estimate, level
from symbounds.voting.losses import mean_loss_above, summary
from symbounds.voting.results import RiskBound, largest
from symbounds.voting.vote import ROUNDING, Vote, checked_vote

# The grid does not depend on the sample, and each of its points has the same weight.
GHOST = 32
DRAWS = np.unique(2 * (1.25 ** np.arange(63) // 2).astype(np.int64) + 1)
_DEVIATIONS = np.array([-0.5, 0, 0.3, 0.6, 0.9, 1.2, 1.5, 1.9, 2.3, 2.8, 3.5])
THRESHOLDS = np.clip(
    DRAWS[:, None] / 2 + _DEVIATIONS * np.sqrt(DRAWS[:, None]) / 2, 0, DRAWS[:, None] - 1
).astype(np.int64)
_MASSES = [2.0**power for power in range(-2, 13)]
# A as a multiple of M: the first makes all multisets equally likely, and the second all sequences, nearly.
_MULTIPLES = [1, 2**24]
WEIGHT = Fraction(1, THRESHOLDS.size * (len(_MASSES) + len(_MULTIPLES)))


def _loss(j: int, N: int, margin: Number) -> Number:
    return arb(binomial_cdf(fmpq(j), fmpq(N), (1 + arb(margin)) / 2))


def least_sharper(vote: Vote, failure: Fraction, *, to_beat: float = math.inf) -> RiskBound:
    """If the search ends far above `to_beat`, its figure is returned without being enclosed."""
    base, n = vote.base, len(vote)
    if base is None:
        return RiskBound("sharper", None, reason=vote.obstacle)
    entry, M = lookup(base.kind.value), base.count((1 + GHOST) * n if base.kind != Kind.INDEXED else n)
    log_M = float(M.log())
    with precision(BITS * 2):
        masses = [*map(arb, _MASSES), *(M * each for each in _MULTIPLES)]
    if base.hull:
        masses, divergences = [M], rough_any_divergences(DRAWS, log_M)[:, None]
    else:
        log_A = np.array([float(each.log()) for each in masses])
        divergences = rough_divergences(vote.weights, vote.merged, DRAWS, log_A, log_M)
    # Each draw names at most one sample point, and so does each voter.
    named = DRAWS if base.hull else np.minimum(DRAWS, len(vote.weights))
    if base.kind == Kind.INDEXED and named[0] >= n:
        return RiskBound(entry.name, None, reason="it needs two rows")

    fixed = {"n": n, "t": level(failure * base.share), "r": GHOST}
    margins, lengths = summary(vote.sure_margins)
    q = np.clip(bdtr(THRESHOLDS[..., None], DRAWS[:, None, None], (1 + margins) / 2) @ lengths / n, 0, 1)
    grid = {"N": DRAWS[:, None], "j": THRESHOLDS, "k": named[:, None], "K": divergences.min(axis=1)[:, None]}
    rough = estimate(entry, {**fixed, **grid, "q": q, "w": float(WEIGHT)})
    if base.kind == Kind.INDEXED:
        rough[named >= n] = np.inf
    row, column = np.unravel_index(np.argmin(rough), rough.shape)

    N, j, A = int(DRAWS[row]), int(THRESHOLDS[row, column]), masses[divergences[row].argmin()]
    if rough[row, column] > 1.1 * to_beat:
        return RiskBound(entry.name, float(rough[row, column]), {"N": N, "j": j}, enclosed=False)
    K = any_divergence_above(N, M) if base.hull else divergence_above(vote.weights, vote.merged, N, A, M)
    inflection = Fraction(2 * j, max(N - 1, 1)) - 1
    mean_loss = mean_loss_above(vote.sure_margins, lambda m: _loss(j, N, m), inflection, N**-0.5)
    with precision(BITS):
        # The model may err wherever the exact margin is at most ROUNDING.
        beta = -float_above(-_loss(j, N, ROUNDING))
    point = {"N": N, "j": j, "K": K, "q": mean_loss}
    bound = enclosed_above(entry, {**fixed, **point, "k": int(named[row]), "w": WEIGHT, "beta": beta})
    return RiskBound(entry.name, bound, point)


def sharper_bound(vote: Vote, *, confidence: float = 0.95) -> RiskBound:
    """The one of S0, S1, S1g and S2 that covers the vote's base class, with its grid paid for.

    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> print(sharper_bound(vote).figure)
    0.1059
    """
    return largest(least_sharper(each, failure_of(confidence)) for each in checked_vote(vote).readings())
