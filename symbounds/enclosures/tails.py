"""Tails of distributions, and their inverses."""

from collections.abc import Callable

from flint import arb, ctx, fmpq, fmpz

from symbounds.deadlines import check_time
from symbounds.enclosures.balls import Imprecise, Number, is_exact, is_whole


def _counts(k: Number, n: Number) -> tuple[int, int]:
    whole = k.floor() if is_exact(k) else k.floor().unique_fmpz()
    if whole is None or not is_whole(n):
        raise Imprecise
    return int(whole), int(n.p)


def binomial_cdf(k: Number, n: Number, p: Number) -> Number:
    """P(Bin(n, p) <= k)."""
    k, n = _counts(k, n)
    if k < 0 or k >= n:
        return fmpq(int(k >= 0))
    if is_exact(p) and n * p.height_bits() <= 4000:
        return sum(fmpz.bin_uiui(n, i) * p**i * (1 - p) ** (n - i) for i in range(k + 1))
    if k > n * arb(p).mid():
        return 1 - binomial_cdf(fmpq(n - k - 1), fmpq(n), 1 - p)
    p = arb(p)
    term = arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma()) * p**k * (1 - p) ** (n - k)
    total, odds, negligible = term, (1 - p) / p, term * arb(2) ** -ctx.prec
    for i in range(k, 0, -1):
        check_time()
        ratio = odds * i / (n - i + 1)
        # The ratios fall with i, so the i terms that are left are each at most this one.
        if ratio < 1 and term * i < negligible:
            return total + arb(0).union(term * i)
        term *= ratio
        total += term
    return total


def _closed_in(
    excess: Callable[[Number], Number], guess: Number, low: Number, high: Number
) -> tuple[Number, Number]:
    """The bracket of a rising function's root, narrowed to where the sign is certain beside the guess."""
    for bits in range(ctx.prec - 12, 0, -10):
        step = guess * arb(2) ** -bits
        below, above = (guess - step).lower(), (guess + step).upper()
        if low < below < high and excess(below) <= 0:
            low = below
        if low < above < high and excess(above) > 0:
            high = above
        if low >= below and high <= above:
            break
    return low, high


def _newton(correction: Callable[[Number], Number], start: Number) -> Number:
    """Only a guess: nothing rests on it."""
    for _ in range(60):
        step = correction(start)
        if not step.is_finite():
            break
        start = (start - step.mid()).mid()
        if not abs(step) > abs(start) * arb(2) ** (8 - ctx.prec):
            break
    return start


def binomial_inverse(k: Number, n: Number, level: Number) -> Number:
    """The largest p with P(Bin(n, p) <= k) >= level. The tail falls strictly with p unless k >= n."""
    if k >= n:
        return fmpq(1)
    seen = arb(hits := _counts(k, n)[0])
    if level > fmpq(99, 100):
        # The tail is too flat here for Newton's method, so the misses are counted instead.
        return 1 - binomial_inverse(n - hits - 1, n, 1 - level)

    def correction(p: Number) -> Number:
        """The logarithm of the tail is concave in p, so the steps approach the root from above."""
        tail = binomial_cdf(k, n, p)
        density = arb(n + 1).lgamma() - (seen + 1).lgamma() - (n - seen).lgamma()
        density += seen * p.log() + (n - seen - 1) * (-p).log1p()
        return (arb(level) / tail).log() * tail / density.exp()

    # Chernoff's bound on the tail puts the root below this.
    start = kl_inverse(seen / n, -arb(level).log() / n).upper()
    guess = _newton(correction, min(start, (1 - arb(2) ** (4 - ctx.prec)).mid()))
    low, high = _closed_in(lambda p: level - binomial_cdf(k, n, p), guess, arb(0), arb(1))
    return low.union(high)


def kl_inverse(q: Number, c: Number) -> Number:
    """The largest u in [q, 1] with kl(q, u) <= c. It never decreases in q or c."""
    if is_exact(c) and c == 0:
        return q
    q, c = arb(q), arb(c)
    # The ends are rounded to the working precision, so those of an exact number may differ too.
    least, most = (q.lower(), c.lower()), (q.upper(), c.upper())
    low, high = _kl_bracket(*least)
    return low.union(high if least == most else _kl_bracket(*most)[1])


def _kl_bracket(q: Number, c: Number) -> tuple[Number, Number]:
    if q >= 1:
        return arb(1), arb(1)
    if q <= 0:
        root = -(-c).expm1()
        return root.lower(), root.upper()
    if not c > 0:
        return q, q if c <= 0 else arb(1)

    def excess(u: Number) -> Number:
        near = (q / u).log() if u > 2 * q else ((q - u) / u).log1p()
        return q * near + (1 - q) * ((u - q) / (1 - u)).log1p() - c

    # kl(q, u) is at least (u - q)**2/(2 u), and at least q log(q) + (1 - q) log((1 - q)/(1 - u)).
    ends = (q + c + (c * c + 2 * c * q).sqrt(), 1 - (1 - q) * ((q * q.log() - c) / (1 - q)).exp())
    high = min([arb(1), *(end.upper() for end in ends if end.is_finite())])
    # It is convex in u, so the steps approach the root from above.
    guess = _newton(lambda u: excess(u) * u * (1 - u) / (u - q), high)
    return _closed_in(excess, guess, q, high)
