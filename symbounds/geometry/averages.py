"""Rademacher and Gaussian averages: n^(-1/2) E max over f of |sum of xi_i f(x_i)|."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from symbounds.enclosures.balls import Number, precision, rational
from symbounds.enclosures.floats import float_above, float_below
from symbounds.errors import InputError
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.kernels import Array, Deadline, Kernel, popcount, words
from symbounds.geometry.results import Size
from symbounds.geometry.signs import integer_kind, mean_of_largest, merged_columns, states
from symbounds.sampling import DEFAULT_ERROR, Options, Trials, estimate
from symbounds.sampling.estimating import BITS

# Enumeration is tried if it adds up at most this many bytes for each second that it is given.
_BYTES_A_SECOND, _MOST_SECONDS = 4 * 10**9, 10**4
# Larger sums are Python's integers, which cost this many bytes' time each; or else they are rounded.
_SUM_BITS, _SLOW_BYTES, _SLOW_SUMS = 44, 500, 300_000


def _enumerated(
    functions: FiniteClass, absolute: bool, deadline: Deadline, seconds: float
) -> tuple[Fraction, Fraction] | None:
    """E max of the sums, and a bound on its error, which is 0 unless the values had to be rounded."""
    points, counts = merged_columns(functions.keys)
    if not counts:
        return Fraction(0), Fraction(0)
    if len(counts) > 60 or sum(counts) > 20_000:
        return None
    some = functions.select(points=points)
    sums, largest = states(counts) * some.functions, functions.points * some.radius
    small = some.on_grid and largest * some.denominator < 2**_SUM_BITS
    width = np.dtype(integer_kind(math.ceil(largest * some.denominator))).itemsize if small else 8
    work = sums * width + states(counts) * (_SLOW_BYTES + sum(counts)) * (sum(counts) > 36)
    if work > max(_BYTES_A_SECOND * min(seconds, _MOST_SECONDS), 10**6):
        return None
    if small or sums <= _SLOW_SUMS:
        (columns, denominator), error = some.integers(), Fraction(0)
        unit = Fraction(1, denominator)
    else:
        unit = Fraction(2) ** (math.ceil(math.log2(largest)) - _SUM_BITS)
        columns, error = np.rint(some.values / float(unit)).astype(np.int64), functions.points * unit
    mean = mean_of_largest(columns, counts, absolute=absolute, deadline=deadline)
    return None if mean is None else (mean * unit, error)


def rademacher_sum(functions: Any, *, absolute: bool = True, timeout: float = 30) -> Fraction:
    """Exactly E max |sum of sign_i f(x_i)|, with no factor n^(-1/2), and if asked with no absolute value."""
    found = _enumerated(as_class(functions).distinct, absolute, Deadline(timeout), timeout)
    if found is None or found[1]:
        raise InputError("the class is too large for an exact sum over all signs; use rademacher")
    return found[0]


@Kernel
def _largest_sums(rows: Array, signs: Array, n: int, middle: float, half: float, found: Array) -> None:
    """rows[w, i] is word w of function i, and signs[t] the words of trial t.

    With values middle +- half, a sum is middle * (the sum of the signs) + half * (n - 2 disagreements), so
    the largest in size has the fewest disagreements or the most.
    """
    width, m = rows.shape
    counts = np.zeros(m, dtype=np.int32)
    for t in range(len(signs)):
        ones = 0
        for w in range(0, width, 2):
            a, b = signs[t, w], signs[t, w + 1]
            ones += popcount(a) + popcount(b)
            for i in range(m):
                counts[i] += popcount(rows[w, i] ^ a) + popcount(rows[w + 1, i] ^ b)
        least, most = counts[0], counts[0]
        for i in range(m):
            least, most, counts[i] = min(least, counts[i]), max(most, counts[i]), 0
        drift = middle * (2 * ones - n)
        found[t] = max(found[t], abs(drift + half * (n - 2 * least)), abs(drift + half * (n - 2 * most)))


def _draw_bits(
    groups: list[Array], n: int, middle: float, half: float, cap: float, rng: np.random.Generator, size: int
) -> Array:
    width, found = len(groups[0]), np.zeros(size)
    signs = rng.bit_generator.random_raw((size, width)).view(np.int64)
    signs[:, n // 64] &= (1 << n % 64) - 1
    signs[:, n // 64 + 1 :] = 0
    for rows in groups:
        _largest_sums(size * rows.size * len(groups), rows, signs, n, middle, half, found)
    return found.clip(max=cap)


def _draw_products(
    rows: Array, gaussian: bool, absolute: bool, cap: float, rng: np.random.Generator, size: int
) -> Array:
    shape = (rows.shape[1], size)
    noise = rng.standard_normal(shape) if gaussian else 2 * rng.integers(2, size=shape, dtype=np.int8) - 1
    sums = rows @ noise.astype(rows.dtype)
    largest = np.maximum(sums.max(axis=0), -sums.min(axis=0) if absolute else 0)
    return np.asarray(largest.astype(float).clip(max=cap))


def average_trials(functions: FiniteClass, *, gaussian: bool, absolute: bool = True) -> Trials:
    """Draws of the maximum, in units of the largest norm, for a class that is not zero.

    Unless `absolute`, the maximum is that of the sums and 0.

    In those units each sum is sub-Gaussian, so cutting the maximum at `cap` costs the mean less than
    2m exp(-cap^2/2) = exp(-30). Rounding moves the mean by at most (n + 8) sqrt(n) roundoffs, by
    Cauchy-Schwarz. The mean is at least 1/3 (Khintchine), which makes both errors relative.
    """
    m, n = functions.functions, functions.points
    unit, cap = functions.norm * math.sqrt(n), math.sqrt(2 * math.log(2 * m) + 60)
    single = n <= 1024 and m * n > 2000
    error = 3 * (n + 8) * math.sqrt(n) * 2.0 ** (-24 if single else -52) + 1e-12
    if functions.two_valued and absolute and not gaussian and m * n > 2000:
        low, high = functions.range
        bits = words(functions.highest)
        # An even number of words, with a bit to spare; and groups of functions that stay in the cache.
        rows = np.pad(bits, ((0, 0), (0, 2 * (n // 128 + 1) - bits.shape[1])))
        groups = [np.ascontiguousarray(group.T) for group in np.array_split(rows, -(-m // 1024))]
        draw = partial(_draw_bits, groups, n, float(high + low) / 2 / unit, float(high - low) / 2 / unit, cap)
        # The values are up to sqrt(n) in these units, and a sum takes a few operations on n times that.
        width, cost, error = (
            max(rows.shape[1], rows.size // 64),
            rows.size // 20 + 10,
            8 * n**1.5 * 2.0**-52 + 1e-12,
        )
    else:
        draw = partial(
            _draw_products,
            (functions.values / unit).astype(np.float32 if single else float),
            gaussian,
            absolute,
            cap,
        )
        width, cost = (m + n) // 8 + 1, m * n // 200 + m // 10 + n + 2
    scale = arb(functions.norm, functions.norm * error)
    return Trials(draw, width=width, cost=cost, between=(0, cap), scale=scale)


def _sampled(functions: FiniteClass, gaussian: bool, options: Options) -> Size:
    if not functions.radius:
        return Size(0.0, 0.0, "the class is zero", formula="0")
    method = average_trials(functions, gaussian=gaussian)
    # Cheap trials are many, and dear ones fewer but given longer. The number does not depend on the clock.
    trials = options.trials or min(10**6, max(4000, 1000 * round(1000 / math.sqrt(method.cost))))
    # BLAS has threads of its own.
    found = estimate(method, Options(options.seed, trials, options.error, workers=1))
    how = f"{found.trials:,} trials, seed {options.seed}"
    return Size(max(0.0, float_below(found.lower)), float_above(found.upper), how, options.error)


def enumerated_average(functions: FiniteClass, timeout: float) -> tuple[Number, str | None] | None:
    """The Rademacher average as a ball, with its formula if it has no error; None if there is no time."""
    if (found := _enumerated(functions, True, Deadline(timeout), timeout)) is None:
        return None
    (mean, error), n = found, functions.points
    root = math.isqrt(n)
    # FLINT writes numbers of any length, and Python does not.
    formula = str(rational(mean / root)) if root * root == n or not mean else f"{rational(mean)}/sqrt({n})"
    with precision(BITS):
        return (rational(mean) + arb(0, rational(error))) / arb(n).sqrt(), None if error else formula


def rademacher(
    functions: Any,
    *,
    timeout: float = 5,
    seed: int = 0,
    trials: int | None = None,
    error: float = DEFAULT_ERROR,
) -> Size:
    """By all choices of signs if `timeout` allows and no `trials` are asked for, or else by sampling."""
    distinct, options = as_class(functions).distinct, Options(seed, trials, error)
    if trials is not None or (found := enumerated_average(distinct, timeout)) is None:
        return _sampled(distinct, False, options)
    return Size(max(0.0, float_below(found[0])), float_above(found[0]), "all signs", formula=found[1])


def gaussian(
    functions: Any, *, seed: int = 0, trials: int | None = None, error: float = DEFAULT_ERROR
) -> Size:
    """The l-norm of the class, in an interval that misses it with probability at most `error`."""
    return _sampled(as_class(functions).distinct, True, Options(seed, trials, error))
