"""Packing and covering numbers, in L_p of the uniform measure on the points or in the supremum norm."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.errors import unknown_name
from symbounds.formulas import Readable
from symbounds.geometry.classes import FiniteClass, as_class
from symbounds.geometry.distances import FARTHER, NEARER, TIED, UNDECIDED, compare_distances
from symbounds.geometry.kernels import Array, Deadline, as_integers
from symbounds.geometry.results import Count
from symbounds.geometry.scalars import Exponent, read_exponent, read_scale
from symbounds.geometry.search import largest_independent, smallest_cover

# Up to this many functions, the packing reported is the first of the largest ones in the order of the rows.
FIRST_PACKING = 32
_MAX_CLIQUE_CELLS = 4_000_000
# The distances may take this share of the time.
COMPARING = 0.85


def _first_largest(near: Array, best: list[int], deadline: Deadline) -> list[int]:
    """Take each vertex in turn if some largest independent set has it with those taken before."""
    free = np.ones(len(near), dtype=bool)
    for place in range(len(best)):
        for vertex in np.flatnonzero(free[: best[place]]).tolist():
            free[vertex] = False
            rest = np.flatnonzero(free & ~near[vertex])
            if len(rest) >= (wanted := len(best) - place - 1):
                found = largest_independent(near[np.ix_(rest, rest)], deadline)[0] if wanted else []
                if len(found) == wanted:
                    best = [*best[:place], vertex, *rest[found].tolist()]
                    break
        free &= ~near[best[place]]
    return best


def largest_packing(whole: FiniteClass, order: Array, deadline: Deadline, *, strict: bool = True) -> Count:
    """`order` compares the distances between the distinct functions with eps."""
    near = order < (FARTHER if strict else TIED)
    if order.max() < UNDECIDED:
        rows, upper = largest_independent(near, deadline)
        if len(near) <= FIRST_PACKING and len(rows) == upper:
            rows = _first_largest(near, rows, deadline)
    else:
        upper = largest_independent(near, deadline.share(0.5))[1]
        rows = largest_independent(near | (order == UNDECIDED), deadline)[0]
    return Count(len(rows), upper, {"rows": tuple(whole.distinct_rows[rows].tolist())})


def _packing(whole: FiniteClass, eps: Fraction, p: Exponent, deadline: Deadline, *, strict: bool) -> Count:
    order = compare_distances(whole.distinct, eps, p, deadline.share(COMPARING))
    return largest_packing(whole, order, deadline, strict=strict)


def packing(
    functions: Any, eps: Readable, p: Readable = 2, *, strict: bool = True, timeout: float = 30
) -> Count:
    """The most functions whose distances all exceed eps; or, if not `strict`, are at least eps."""
    whole, deadline = as_class(functions), Deadline(timeout)
    return _packing(whole, read_scale(eps), read_exponent(p), deadline, strict=strict)


def smallest_covering(whole: FiniteClass, order: Array, deadline: Deadline, *, closed: bool = False) -> Count:
    inside = order <= (TIED if closed else NEARER)
    if order.max() < UNDECIDED:
        rows, lower = smallest_cover(inside, deadline, symmetric=True)
    else:
        lower = smallest_cover(inside | (order == UNDECIDED), deadline.share(0.5), symmetric=True)[1]
        rows = smallest_cover(inside, deadline, symmetric=True)[0]
    return Count(lower, len(rows), {"rows": tuple(whole.distinct_rows[rows].tolist())})


def _maximal_cliques(near: list[int]) -> Iterator[int]:
    """Bron and Kerbosch, with a pivot; a set of vertices is an integer's bits."""
    stack = [(0, 2 ** len(near) - 1, 0)]
    while stack:
        clique, open_, closed = stack.pop()
        if not open_ | closed:
            yield clique
            continue
        branches = open_ & ~near[(open_ | closed).bit_length() - 1]
        while branches:
            vertex = branches.bit_length() - 1
            stack.append((clique | 1 << vertex, open_ & near[vertex], closed & near[vertex]))
            branches, open_, closed = branches ^ 1 << vertex, open_ ^ 1 << vertex, closed | 1 << vertex


def _supremum_balls(functions: FiniteClass, eps: Fraction, closed: bool, deadline: Deadline) -> Array | None:
    """The largest sets that fit in one ball, as columns: by Helly's theorem, those whose pairs do."""
    order, m = compare_distances(functions, 2 * eps, None, deadline), functions.functions
    if order.max() == UNDECIDED:
        return None
    near = (order <= (TIED if closed else NEARER)) & ~np.eye(m, dtype=bool)
    balls = []
    for clique in _maximal_cliques(as_integers(near)):
        balls.append(np.frombuffer(clique.to_bytes(-(-m // 8), "little"), dtype=np.uint8))
        if len(balls) * m > _MAX_CLIQUE_CELLS or deadline.passed:
            return None
    return np.ascontiguousarray(
        np.unpackbits(np.array(balls), axis=1, count=m, bitorder="little").view(bool).T
    )


def _with_free_centres(
    whole: FiniteClass, eps: Fraction, p: Exponent, closed: bool, deadline: Deadline
) -> Count:
    if p is None and (balls := _supremum_balls(whole.distinct, eps, closed, deadline.share(0.4))) is not None:
        chosen, lower = smallest_cover(balls, deadline)
        held = [whole.distinct.keys[balls[:, ball]] for ball in chosen]
        middle = np.frompyfunc(
            lambda low, high: (whole.distinct.exact(low) + whole.distinct.exact(high)) / 2, 2, 1
        )
        return Count(lower, len(chosen), {"centres": tuple(tuple(middle(x.min(0), x.max(0))) for x in held)})
    # A ball holds at most one function of a packing at twice its radius.
    lower = _packing(whole, 2 * eps, p, deadline.share(0.5), strict=closed).lower
    inside = covering(whole, eps, p, closed=closed, timeout=deadline.left)
    return Count(lower, inside.upper, inside.witness)


def covering(
    functions: Any,
    eps: Readable,
    p: Readable = 2,
    *,
    closed: bool = False,
    centres: str = "class",
    timeout: float = 30,
) -> Count:
    """The fewest open (or `closed`) balls of radius eps that cover the class, with centres in the class.

    With centres="free" they may lie anywhere; the answer is then a bracket unless p is inf.
    """
    whole, scale, exponent, deadline = (
        as_class(functions),
        read_scale(eps),
        read_exponent(p),
        Deadline(timeout),
    )
    if centres == "free":
        return _with_free_centres(whole, scale, exponent, closed, deadline)
    if centres != "class":
        raise unknown_name("choice of centres", str(centres), ("class", "free"))
    order = compare_distances(whole.distinct, scale, exponent, deadline.share(COMPARING))
    return smallest_covering(whole, order, deadline, closed=closed)
