"""Inverting the lower tail of the hypergeometric distribution in the number of marked items."""

from bisect import bisect_left
from functools import partial

from flint import arb, fmpq, fmpz

from symbounds.deadlines import check_time
from symbounds.enclosures.balls import Imprecise, NoValue, Number, is_exact, is_whole
from symbounds.enclosures.tails import kl_inverse
from symbounds.errors import InputError

MAX_POPULATION = 10**15
MAX_TERMS = 30_000
# Up to this population, a tie with a rational level is settled by counting.
_EXACT_POPULATION = 5_000


def hypergeometric_inverse(seen: Number, drawn: Number, level: Number, population: Number) -> Number:
    """The least K for which at most `seen` of K marked items are drawn with probability at most `level`.

    When every draw may be marked there is no such K, and the value is one more than the population.
    """
    if not all(map(is_whole, (seen, drawn, population))):
        raise Imprecise
    k, m, size = (int(each.p) for each in (seen, drawn, population))
    if not 0 <= k <= m <= size:
        raise NoValue("the counts are not in order")
    if size > MAX_POPULATION:
        raise InputError(f"a hypergeometric population may have at most {MAX_POPULATION:.0e} items")
    # The tail never grows with K. It is 1 up to K = k, and 0 once fewer than m - k items are unmarked.
    last = size - m + k + 1
    if k == m:
        return fmpq(last)
    is_rare = partial(_is_rare, k, m, size=size, level=level)
    # Hoeffding's bound on the tail suggests where to stop, which is then checked.
    enough = (size * kl_inverse(fmpq(k, m), -arb(level).log() / m)).upper() if level > 0 else arb(last)
    if enough + 2 < last and is_rare(stop := max(int(enough.ceil().unique_fmpz()), k) + 1):
        last = stop
    return fmpq(bisect_left(range(last), True, k + 1, key=is_rare))


def _log_binomial(n: int, k: int) -> Number:
    return arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()


def _mass(j: int, m: int, marked: int, size: int) -> Number:
    return (_log_binomial(marked, j) + _log_binomial(size - marked, m - j) - _log_binomial(size, m)).exp()


def _is_rare(k: int, m: int, marked: int, size: int, level: Number) -> bool:
    """Whether P(X <= k) <= level. Terms are added, from k downward, only until that is certain."""
    check_time()
    mode = (m + 1) * (marked + 1) // (size + 2)
    # The median is within 1 of the mean.
    if (level < fmpq(1, 2) and (k - 1) * size >= m * marked) or _mass(min(k, mode), m, marked, size) > level:
        return False
    fewest = max(0, m - (size - marked))
    total = term = _mass(k, m, marked, size)
    for j in range(k, fewest - 1, -1):
        if total > level:
            return False
        # The mass at j - 1 over that at j. It falls with j, so a geometric series bounds what is left.
        ratio = fmpq(j * (size - marked - m + j), (marked - j + 1) * (m - j + 1))
        term *= ratio
        if ratio < 1 and total + term / (1 - ratio) <= level:
            return True
        total += term
        if k - j > MAX_TERMS:
            raise InputError(f"the hypergeometric tail needs more than {MAX_TERMS:,} terms")
    if not is_exact(level) or size > _EXACT_POPULATION:
        raise Imprecise
    ways = sum(fmpz.bin_uiui(marked, j) * fmpz.bin_uiui(size - marked, m - j) for j in range(fewest, k + 1))
    return bool(ways <= level * fmpz.bin_uiui(size, m))
