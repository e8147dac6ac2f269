"""Hypothesis strategies. They give exact rationals, construct what they give, and filter nothing."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from symbounds.errors import InputError, require_flags, require_whole
from symbounds.formulas import Readable, read_claim
from symbounds.prover.search.domains import STRETCH
from symbounds.testing.regions import REACH, Point, Region, Spot

Vector = tuple[Fraction, ...]
MAX_SIZE = 1000
_STEPS = 64


def _spots(region: Region) -> st.SearchStrategy[list[Spot]]:
    """They shrink to the middle of each range."""
    scales = st.sampled_from([min(scale, region.reach) for scale in (2.0, 2.0, 8.0, 40.0, REACH)])

    def spot(stretch: int, scale: float, step: int) -> Spot:
        return Spot(stretch * STRETCH + scale * step / _STEPS, scale / _STEPS)

    edges = st.sampled_from([Spot(-math.inf), Spot(math.inf)])
    axes = []
    for axis in region.domain.axes:
        stretches = st.integers(0, len(axis.edges) if axis.directions is None else 0)
        inner = st.builds(spot, stretches, scales, st.integers(-_STEPS, _STEPS))
        axes.append(st.integers(0, 5).flatmap(lambda k, inner=inner: edges if k == 5 else inner))  # type: ignore[misc]
    return st.tuples(*axes).map(list)


def points_in(region: Region) -> st.SearchStrategy[Point]:
    return _spots(region).map(lambda spots: region.land(spots)[1])


def points(
    claim: Readable, given: Readable = (), integers: Readable = ()
) -> st.SearchStrategy[dict[str, Any]]:
    """Points at which the hypotheses of a claim hold: on and near edges, and at scales from 1e-100 to 1e100.

    Integers come as `int` and other values as `Fraction`. Only a value that an equation forces to be
    irrational comes as a `Formula`.

    >>> from hypothesis import find
    >>> find(points("log(n) >= 0", given="n >= 2", integers="n"), lambda point: point["n"] == 2)
    {'n': 2}
    """
    region = Region(read_claim(claim, given, integers))
    region.land(region.anchor)
    whole = region.claim.integers
    return points_in(region).map(lambda point: {k: int(v) if k in whole else v for k, v in point.items()})


def _sizes(least: int, most: int, name: str = "size") -> st.SearchStrategy[int]:
    require_whole(f"min_{name}", least, 1, MAX_SIZE)
    require_whole(f"max_{name}", most, least, MAX_SIZE)
    return st.integers(least, most)


def _normalised(shares: list[Fraction]) -> Vector:
    total = sum(shares)
    return tuple(share / total if total else Fraction(1, len(shares)) for share in shares)


def weight_vectors(
    min_size: int = 1, max_size: int = 20, *, positive: bool = False
) -> st.SearchStrategy[Vector]:
    """Weights that add to exactly 1: equal, sparse, lopsided, or decaying as a power or geometrically.

    >>> from hypothesis import find
    >>> sum(find(weight_vectors(), lambda weights: len(weights) == 3))
    Fraction(1, 1)
    """
    require_flags(positive=positive)
    small = st.integers(1 if positive else 0, 12).map(Fraction)
    share = small | st.integers(1, 30).map(lambda k: Fraction(1, 10**k))

    def of_size(size: int) -> st.SearchStrategy[list[Fraction]]:
        ranks = range(1, size + 1)
        return st.one_of(
            st.lists(small, min_size=size, max_size=size),
            st.lists(share, min_size=size, max_size=size),
            st.integers(0, 4).map(lambda power: [Fraction(1, rank**power) for rank in ranks]),
            st.integers(2, 10).map(lambda base: [Fraction(1, base**rank) for rank in ranks]),
        )

    return _sizes(min_size, max_size).flatmap(of_size).map(_normalised)


def _grid(levels: int) -> st.SearchStrategy[Fraction]:
    return st.integers(-levels, levels).map(lambda k: Fraction(k, levels))


def margins(min_size: int = 1, max_size: int = 50) -> st.SearchStrategy[Vector]:
    """Values of y f(x) in [-1, 1], with ties, with 0 and the ends, and with values barely off 0.

    >>> from hypothesis import find
    >>> print(*find(margins(), lambda values: min(values) == -1))
    -1
    """
    _sizes(min_size, max_size)
    tiny = st.builds(lambda sign, k: Fraction(sign, 10**k), st.sampled_from([1, -1]), st.integers(1, 30))
    return st.lists(_grid(1) | _grid(4) | _grid(1000) | tiny, min_size=min_size, max_size=max_size).map(tuple)


def finite_classes(
    min_functions: int = 1,
    max_functions: int = 8,
    min_points: int = 1,
    max_points: int = 6,
    *,
    values: Readable = None,
) -> st.SearchStrategy[tuple[Vector, ...]]:
    """Distinct functions on a finite set, a row each, with the given `values` or with quarters in [-1, 1].

    >>> from hypothesis import find
    >>> len(find(finite_classes(values=[-1, 1]), lambda rows: len(rows) > 2))
    3
    """
    _sizes(min_functions, max_functions, "functions")
    _sizes(min_points, max_points, "points")
    quarters = sorted((Fraction(k, 4) for k in range(-4, 5)), key=lambda x: (x.denominator, abs(x), -x))
    try:
        levels = quarters if values is None else list(dict.fromkeys(Fraction(str(x)) for x in values))
    except (TypeError, ValueError):
        raise InputError("values must be a list of rational numbers, such as [-1, 1]") from None
    base = len(levels)
    widths = [n for n in range(min_points, max_points + 1) if base**n >= min_functions]
    if not widths:
        raise InputError(f"there are no {min_functions} functions with {base} values on {max_points} points")

    @st.composite
    def classes(draw: st.DrawFn) -> tuple[Vector, ...]:
        width = draw(st.sampled_from(widths))
        codes: list[int] = []
        for _ in range(draw(st.integers(min_functions, min(max_functions, base**width)))):
            # A row is the digits of its code, and a code that is taken gives way to the next.
            digits = draw(st.lists(st.integers(0, base - 1), min_size=width, max_size=width))
            code = sum(digit * base**place for place, digit in enumerate(digits))
            while code in codes:
                code = (code + 1) % base**width
            codes.append(code)
        return tuple(tuple(levels[code // base**place % base] for place in range(width)) for code in codes)

    return classes()
