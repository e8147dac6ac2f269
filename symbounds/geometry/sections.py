"""Sections of the symmetric convex hull: Gelfand numbers and sufficient statistics, in L_2.

Two members of the hull on which some functionals agree are at most the diameter of their section apart.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz_mat

from symbounds.enclosures.balls import fraction, precision, rational
from symbounds.enclosures.floats import float_above, float_below
from symbounds.errors import InputError, require_whole
from symbounds.formulas import Readable
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.kernels import Array, Deadline
from symbounds.geometry.results import Count, Size
from symbounds.geometry.scalars import read_scale
from symbounds.geometry.signs import merged_columns
from symbounds.sampling.batches import generator

_MOST_SUPPORTS, _MOST_EXACT_CELLS = 30_000, 20_000
_REWEIGHTINGS, _RANDOM_SECTIONS = 30, 2
# Functionals are rounded to integers of this size, so that a witness is exact.
_SCALE = 2**30


def _exact_square(functions: FiniteClass, functionals: Array, deadline: Deadline) -> Fraction | None:
    """The squared diameter of the section, or None if it has too many vertices to visit.

    The section is the image of {a : |a|_1 <= 1, G a = 0}, where G holds the functionals' values on the
    functions. Each vertex of that polytope spans the kernel of rank(G) + 1 of the columns.
    """
    if functions.keys.size > _MOST_EXACT_CELLS:
        return None
    integers, denominator = functions.integers()
    rows = integers[merged_columns(integers.T)[0]].astype(object)
    images = (rows @ functionals.astype(object).T).tolist()
    if (rank := fmpz_mat(images).rank() if images else 0) == len(rows) or rank == fmpz_mat(
        rows.tolist()
    ).rank():
        return Fraction(0)
    if math.comb(len(rows), rank + 1) * (1 + rank**2 / 50) > _MOST_SUPPORTS:
        return None
    best = Fraction(0)
    for support in combinations(range(len(rows)), rank + 1):
        kernel, dimension = fmpz_mat([images[i] for i in support]).transpose().nullspace()
        if dimension == 1:
            a = np.array([int(kernel[i, 0]) for i in range(rank + 1)], dtype=object)
            best = max(best, Fraction(((a @ rows[list(support)]) ** 2).sum(), np.abs(a).sum() ** 2))
        if deadline.passed:
            return None
    return 4 * best / (denominator**2 * functions.points)


def _residual_bound(functions: FiniteClass, functionals: Array) -> float:
    """For x = sum a_i f_i in the section and any g_i in the span, |x|^2 = <x, sum a_i (f_i - g_i)>."""
    values, span = functions.values, functionals.astype(float)
    weights = values @ np.linalg.pinv(span)
    rounding = (len(span) + 4) * 2.0**-52 * (np.abs(weights) @ np.abs(span) + np.abs(values))
    residuals = np.abs(values - weights @ span) + rounding
    largest = math.sqrt(np.einsum("ij,ij->i", residuals, residuals).max() / functions.points)
    return 2 * min(largest * (1 + (functions.points + 8) * 2.0**-52), functions.norm)


def _section(functions: FiniteClass, functionals: Array, deadline: Deadline) -> Size:
    witness = {"functionals": tuple(map(tuple, functionals.tolist()))}
    if (square := _exact_square(functions, functionals, deadline)) is None:
        return Size(0.0, _residual_bound(functions, functionals), "residuals", witness=witness)
    with precision(128):
        root = arb(rational(square)).sqrt()
    return Size(
        float_below(root), float_above(root), "all vertices", 0.0, f"sqrt({rational(square)})", witness
    )


def section_diameter(functions: Any, functionals: Any, *, timeout: float = 30) -> Size:
    """The diameter of the part of the hull where the functionals, rows of weights on the points, vanish."""
    distinct, given = as_class(functions).distinct, as_class(functionals)
    if given.points != distinct.points:
        raise InputError(
            f"a functional has a weight for each of {distinct.points} points, not {given.points}"
        )
    return _section(distinct, given.integers()[0], Deadline(timeout))


def _inscribed(values: Array, weights: Array, k: int) -> tuple[float, Array]:
    """A lower bound on the radius of every section, and the k main axes.

    The hull holds the ellipsoid {sum sqrt(w_i) a_i f_i : |a|_2 <= 1}, and a subspace of codimension k meets
    the span of its k + 1 longest axes.
    """
    scaled = values * np.sqrt(weights / weights.sum())[:, None]
    tall = len(scaled) >= scaled.shape[1]
    squares, axes = np.linalg.eigh(scaled.T @ scaled if tall else scaled @ scaled.T)
    axes = axes[:, ::-1][:, :k].T
    rounding = sum(values.shape) * 2.0**-46 * squares.sum()
    return math.sqrt(max(squares[-1 - k] - rounding, 0)), axes if tall else np.linalg.qr((axes @ scaled).T)[
        0
    ].T


def _spread_rows(values: Array, count: int) -> Array:
    """Rows that are each farthest from the span of those before."""
    left, basis, rows = np.einsum("ij,ij->i", values, values), np.zeros((count, values.shape[1])), []
    for j in range(count):
        rows.append(left.argmax())
        direction = values[rows[-1]] - (basis @ values[rows[-1]]) @ basis
        basis[j] = direction / (np.linalg.norm(direction) or 1)
        left -= (values @ basis[j]) ** 2
    return values[rows]


def gelfand_number(functions: Any, k: int, *, timeout: float = 30) -> Size:
    """The least diameter of a section of codimension k of the symmetric convex hull.

    The witness has the functionals, in whole numbers, of a section that attains the upper end.
    """
    distinct, deadline = as_class(functions).distinct, Deadline(timeout)
    require_whole("k", k, 0, 10**9)
    (m, n), values = distinct.values.shape, distinct.values
    if k >= min(m, n) or not distinct.radius:
        spanning = np.eye(n, dtype=int) if k >= n else distinct.integers()[0][:k]
        return Size(
            0.0, 0.0, "a spanning set", 0.0, "0", {"functionals": tuple(map(tuple, spanning.tolist()))}
        )
    # Weighing more the functions that the axes fit worst moves toward the subspace that fits all best.
    radius, least, weights, stalled = 0.0, math.inf, np.ones(m), 0
    searching = deadline.share(0.5)
    for _ in range(_REWEIGHTINGS):
        inner, axes = _inscribed(values, weights, k)
        misses = np.linalg.norm(values - (values @ axes.T) @ axes, axis=1)
        stalled = 0 if misses.max() < 0.999 * least or inner > 1.001 * radius else stalled + 1
        radius = max(radius, inner)
        if misses.max() < least:
            least, best = misses.max(), axes
        if misses.max() <= 1e-12 * distinct.norm or stalled == 3 or searching.passed:
            break
        weights = weights / weights.max() * (misses / misses.max()) ** 2 + 1e-12
    if k * values.size <= 10**9:
        radius = max(radius, _inscribed(_spread_rows(values, k + 1), np.ones(k + 1), k)[0])
    found = _section(distinct, np.rint(best * _SCALE).astype(np.int64), deadline)
    for stream in range(_RANDOM_SECTIONS if found.exact and found.upper and k else 0):
        drawn = np.rint(generator(0, stream).standard_normal((k, n)) * 1000).astype(np.int64)
        found = min(found, _section(distinct, drawn, deadline), key=lambda section: section.upper)
    formula = found.formula if not k or not found.upper else None
    lower = min(2 * radius / math.sqrt(n), found.upper) if formula is None else found.lower
    return Size(lower, found.upper, found.method, 0.0, formula, found.witness)


def sufficient_statistics(functions: Any, eps: Readable, *, timeout: float = 30) -> Count:
    """The fewest linear functionals such that members of the hull that agree on them have |f - g|^2 < eps."""
    distinct, scale, deadline = as_class(functions).distinct, read_scale(eps), Deadline(timeout)
    most = min(distinct.functions, distinct.points)
    known: dict[int, Size] = {}

    def size(k: int) -> Size:
        if k not in known:
            known[k] = gelfand_number(distinct, k, timeout=deadline.left / (most.bit_length() + 1))
        return known[k]

    def square(k: int, end: float) -> Fraction:
        formula = size(k).formula
        return Fraction(end) ** 2 if formula is None else fraction(fmpq(formula.strip("sqrt()")))

    upper = _first(lambda k: square(k, size(k).upper) < scale, most, deadline)[1]
    lower = _first(lambda k: square(k, size(k).lower) < scale, upper, deadline)[0]
    return Count(lower, upper, size(upper).witness)


def _first(passes: Callable[[int], bool], most: int, deadline: Deadline) -> tuple[int, int]:
    """By bisection: a number just past one that fails (or 0), and a number that passes (or `most`)."""
    low, high = 0, most
    while low < high and not deadline.passed:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle + 1, high)
    return low, high
