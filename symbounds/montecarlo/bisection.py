"""Drawing only those order statistics that could cross a barrier. Importing this module loads numba.

Between known U_i and U_j, the one at m is U_i + (U_j - U_i) Beta(m - i, j - m). A stretch is split only while
some point in it could still cross, so a sample costs about 4/t draws, whatever n is. A crossing is
U_k >= above[k] or U_k <= below[k], and both arrays increase from k = 1 to n.
"""

import numpy as np
from numba import njit

from symbounds.sampling.methods import Array

# Each split halves a stretch, so no more than this many wait at once.
_DEPTH = 66


def knots_for(above: Array, below: Array) -> Array:
    """Indices from n + 1 down, so close that a usual sample cannot cross between two of them.

    Any would do. Where a crossing is likely, splitting in halves finds it sooner, so there are none.
    """
    n, knots = len(above) - 2, [0]
    while n * above[1] >= 3 and (k := knots[-1]) < n:
        room = min(above[k + 1] * n - k, k + 1 - below[k + 1] * n)
        knots.append(k + max(1, int(0.65 * min(room, 2 * n))))
    return np.array([n + 1, *(k for k in knots[:0:-1] if k <= n)])


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def count_crossings(
    rng: np.random.Generator,
    above: Array,
    below: Array,
    knots: Array,
    index: Array,
    value: Array,
    copies: int,
    enough: int,
) -> Array:
    """For each trial, the crossings of `copies` independent samples, counted up to `enough`.

    The first sample has U_index = value, unless the index is 0.
    """
    n = len(above) - 2
    counts = np.zeros(len(index), np.int64)
    ends, heights = np.empty(_DEPTH + len(knots), np.int64), np.empty(_DEPTH + len(knots))
    for trial in range(len(index)):
        count = 0
        for copy in range(copies):
            # The stretch in hand runs from `left` to the top of the stack.
            left, low, top = 0, 0.0, 0
            if count >= enough:
                break
            if copy == 0 and index[trial] > 0:
                top, ends[1], heights[1] = 1, index[trial], value[trial]
            elif len(knots) > 1:
                # The gaps are gamma variables over their sum: one draw each, where a split takes two.
                top, total, last = len(knots) - 1, 0.0, 0
                for j in range(top, -1, -1):
                    total += rng.standard_gamma(knots[j] - last)
                    ends[j], heights[j], last = knots[j], total, knots[j]
                for j in range(1, top + 1):
                    heights[j] /= total
            ends[0], heights[0] = n + 1, 1.0
            for j in range(1, top + 1):
                count += heights[j] >= above[ends[j]] or heights[j] <= below[ends[j]]
            while top >= 0 and count < enough:
                right, high = ends[top], heights[top]
                if right - left < 2 or (high <= above[left + 1] and low >= below[right - 1]):
                    left, low, top = right, high, top - 1
                    continue
                middle = (left + right) >> 1
                before, after = rng.standard_gamma(middle - left), rng.standard_gamma(right - middle)
                height = low + (high - low) * before / (before + after)
                count += height >= above[middle] or height <= below[middle]
                top += 1
                ends[top], heights[top] = middle, height
        counts[trial] = min(count, enough)
    return counts
