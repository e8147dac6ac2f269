"""Random classes of sets whose true probabilities are known, for Problems 1 to 4.

Each gives the ways to measure P(some set A has (P(A) - P_n(A))/sqrt(P(A)) >= t), and G: the number of its
sets on 2n points, which is at least the number of their traces.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from flint import arb, fmpq
from numpy.lib.stride_tricks import sliding_window_view

from symbounds.enclosures.balls import Number
from symbounds.errors import InputError
from symbounds.formulas import Formula, number, read_formula
from symbounds.montecarlo.order_statistics import (
    Envelope,
    both_sides,
    crossing_probability,
    relative_barrier,
)
from symbounds.sampling import Exact, Plan, Point, Trials
from symbounds.sampling.methods import IMPORTANCE, Array, Method, weight_scale

MAX_POINTS = 10**6
MAX_KERNEL_POINTS = 3000
MAX_DIMENSION = 10_000
# Past this the recursion takes seconds, and importance sampling comes first.
RECURSION_FIRST, MAX_RECURSION = 10_000, 50_000


def any_of(copies: int, chance: Number) -> Number:
    """1 - (1 - chance)^copies: one of several independent events happens."""
    if not chance < 1:
        return arb(chance).min(arb(1))
    return chance if copies == 1 else -(copies * (-arb(chance)).log1p()).expm1()


def _shape(point: Point, **defaults: str) -> dict[str, Formula]:
    """The values of the parameters that this class has, refusing those that it has not."""
    for name in ("d", "mass"):
        if name in point.values and name not in defaults:
            raise InputError(f"class={point.choices['class']} has no parameter {name}")
    return {name: point.values.get(name) or read_formula(value) for name, value in defaults.items()}


def _with_shape(point: Point, **defaults: str) -> tuple[Point, dict[str, Formula]]:
    shape = _shape(point, **defaults)
    return Point({**point.values, **shape}, point.choices, point.rng), shape


def _draw_half_lines(above: Array, below: Array, d: int, rng: np.random.Generator, size: int) -> Array:
    from symbounds.montecarlo.bisection import count_crossings, knots_for

    unconditioned = np.zeros(size, np.int64), np.zeros(size)
    hit: Array = count_crossings(rng, above, below, knots_for(above, below), *unconditioned, d, 1) > 0
    return hit


def _weigh_half_lines(
    above: Array, below: Array, envelope: Envelope, rng: np.random.Generator, size: int
) -> Array:
    from symbounds.montecarlo.bisection import count_crossings

    index, value, share = envelope.draw(rng, size)
    weights: Array = share / count_crossings(rng, above, below, index[:0], index, value, 1, len(above))
    return weights


def _half_lines(point: Point, d: int, two_sided: bool) -> Plan:
    """{x <= U_k} has probability U_k and frequency k/n. Coordinates are independent."""
    n, t = point.integer("n", MAX_POINTS), point.real("t")
    barrier = relative_barrier(n, t)
    sides, draws = both_sides(barrier, two_sided), int(min(n, 4 / max(t, 1e-9))) + 2

    def recursion() -> tuple[Number, Number]:
        lower, upper = crossing_probability(barrier, two_sided)
        return any_of(d, lower), any_of(d, upper)

    exact = Exact(recursion, "a first-passage recursion, with rounding error bounded")
    methods: list[Method] = [exact] if n <= RECURSION_FIRST else []
    # By symmetry, the events of the far side are copies of those of the near side.
    envelope = Envelope.over(n, barrier, np.full(n, 1 + two_sided))
    if envelope and envelope.log_area < 0:
        draw = partial(_weigh_half_lines, *sides, envelope)
        scale, then = weight_scale(envelope.log_area), partial(any_of, d)
        methods.append(Trials(draw, IMPORTANCE, 4 * draws, 30 * draws, (0, 1), scale, then))
    methods.append(Trials(partial(_draw_half_lines, *sides, d), width=d * draws, cost=4 * d * draws))
    if RECURSION_FIRST < n <= MAX_RECURSION:
        methods.append(exact)
    return Plan(tuple(methods), {"G": number(2 * n * d * (1 + two_sided))})


def _plan(plan: Plan, shape: dict[str, Formula], sets: str) -> Plan:
    return Plan(plan.methods, {**shape, **plan.derived}, (f"the sets are {sets}",))


def thresholds(point: Point) -> Plan:
    return _plan(_half_lines(point, 1, False), _shape(point), "{x <= X_j}, on uniform [0,1]")


def stumps(point: Point) -> Plan:
    point, shape = _with_shape(point, d="5")
    plan = _half_lines(point, point.integer("d", MAX_DIMENSION), True)
    return _plan(plan, shape, "{x_i <= X_j^i} and {x_i >= X_j^i}, on uniform [0,1]^d")


def count_long_intervals(spacings: Array, barrier: Array, *, first_only: bool = False) -> Array:
    """In each row, how many intervals between points l apart are at least barrier[l - 1] long.

    Lags go down. The longest interval only shrinks with the lag, so those with a higher barrier are skipped.
    """
    points = spacings[:, :-1].cumsum(axis=1)
    size, n = points.shape
    shifted = sliding_window_view(np.pad(points, ((0, 0), (0, n))), n, axis=1)
    counts = np.zeros(size, dtype=np.int64)
    rows, lags = np.arange(size), np.full(size, np.searchsorted(barrier, 1))
    while (going := lags > 0).any():
        rows, lags = rows[going], lags[going]
        lengths = shifted[rows, lags] - points[rows]
        longest, needed = lengths.max(axis=1), barrier[lags - 1]
        hit = longest >= needed
        counts[rows[hit]] += (lengths[hit] >= needed[hit, None]).sum(axis=1)
        lags = np.minimum(lags - 1, np.searchsorted(barrier, longest, side="right")) * ~(hit & first_only)
    return counts


def _draw_intervals(barrier: Array, rng: np.random.Generator, size: int) -> Array:
    spacings = rng.standard_exponential((size, len(barrier) + 2))
    return count_long_intervals(spacings / spacings.sum(axis=1, keepdims=True), barrier, first_only=True) > 0


def _weigh_intervals(barrier: Array, envelope: Envelope, rng: np.random.Generator, size: int) -> Array:
    """Given an interval's length, the spacings inside it and those outside are independent and uniform."""
    n = envelope.n
    lag, length, share = envelope.draw(rng, size)
    start, position = rng.integers(1, n - lag + 1)[:, None], np.arange(n + 1)
    spacings = rng.standard_exponential((size, n + 1))
    inside = spacings * ((start <= position) & (position < start + lag[:, None]))
    outside = spacings - inside
    spacings = (
        inside * (length / inside.sum(axis=1))[:, None]
        + outside * ((1 - length) / outside.sum(axis=1))[:, None]
    )
    weights: Array = share / np.maximum(count_long_intervals(spacings, barrier), 1)
    return weights


def intervals(point: Point) -> Plan:
    """[U_i, U_(i+l)] holds l + 1 points, and its length has the law of U_l."""
    n = point.integer("n", MAX_POINTS // 10)
    barrier = relative_barrier(n, point.real("t"))[1:]
    methods: list[Method] = [Trials(partial(_draw_intervals, barrier), width=4 * n, cost=15 * n)]
    envelope = Envelope.over(n, barrier, np.arange(n - 1, 0, -1))
    if envelope and envelope.log_area < 0:
        draw = partial(_weigh_intervals, barrier, envelope)
        methods.insert(0, Trials(draw, IMPORTANCE, 4 * n, 30 * n, (0, 1), weight_scale(envelope.log_area)))
    plan = Plan(tuple(methods), {"G": number(n * (2 * n + 1))})
    return _plan(plan, _shape(point), "[X_i, X_j], on uniform [0,1]")


def _cap_height(dimension: int, mass: Array | float) -> Array:
    """h such that {x_1 >= h} has that share of the unit sphere."""
    from scipy.special import betaincinv

    height: Array = 1 - 2 * betaincinv((dimension - 1) / 2, (dimension - 1) / 2, mass)
    return height


def _directions(rng: np.random.Generator, *shape: int) -> Array:
    points = rng.standard_normal(shape)
    unit: Array = points / np.linalg.norm(points, axis=-1, keepdims=True)
    return unit


def _count_sparse_caps(points: Array, mass: float, most: int) -> Array:
    inside = points @ points.transpose(0, 2, 1).copy() >= _cap_height(points.shape[-1], mass)
    counts: Array = (inside.sum(axis=2, dtype=np.int16) <= most).sum(axis=1)
    return counts


def _draw_caps(n: int, dimension: int, mass: float, most: int, rng: np.random.Generator, size: int) -> Array:
    return _count_sparse_caps(_directions(rng, size, n, dimension), mass, most) > 0


def _weigh_caps(n: int, dimension: int, mass: float, most: int, rng: np.random.Generator, size: int) -> Array:
    """Given that the cap of the first point, put at the pole, holds at most `most` points."""
    others = np.arange(1, most)
    logs = np.concatenate([[0.0], np.log((n - others) / others * mass / (1 - mass)).cumsum()])
    chances = np.exp(logs - logs.max())
    inside = np.arange(n) <= rng.choice(most, size, p=chances / chances.sum())[:, None]
    shares = rng.random((size, n))
    height = _cap_height(dimension, np.where(inside, mass * shares, mass + (1 - mass) * shares))[..., None]
    height[:, 0] = 1
    points = np.concatenate(
        [height, np.sqrt(1 - height**2) * _directions(rng, size, n, dimension - 1)], axis=2
    )
    weights: Array = 1 / np.maximum(_count_sparse_caps(points, mass, most), 1)
    return weights


def _caps(point: Point, dimension: int, copies: int) -> Plan:
    """On a sphere, a level set of a Gaussian kernel is a cap, with the same probability about any centre."""
    n, mass = point.integer("n", MAX_KERNEL_POINTS), point.real("mass")
    most = point.integer("max(floor(n*(mass - t*sqrt(mass))), 0)")
    count = {"G": number(2 * n * copies)}
    if most == 0:
        return Plan(
            (Exact(lambda: fmpq(0), "a set holds its own centre, so none can deviate that far"),), count
        )
    then, width, cost = partial(any_of, copies), n * (n + dimension), n * (n + 20 * dimension + 400) // 4
    methods = [Trials(partial(_draw_caps, n, dimension, mass, most), width=width, cost=cost, then=then)]
    union = n * arb(point.number(f"binomial_cdf({most - 1}, n - 1, mass)"))
    if union < 1:
        draw = partial(_weigh_caps, n, dimension, mass, most)
        methods.insert(0, Trials(draw, IMPORTANCE, width, cost, (0, 1), union * weight_scale(0), then))
    return Plan(tuple(methods), count)


def kernels(point: Point) -> Plan:
    point, shape = _with_shape(point, d="3", mass="1/4")
    if (dimension := point.integer("d", MAX_DIMENSION // 10)) < 2:
        raise InputError("class=kernels needs d >= 2, but d = 1")
    sets = (
        "{K(X_j, x) >= level}, each of probability mass, for a Gaussian kernel on the uniform sphere of R^d"
    )
    return _plan(_caps(point, dimension, 1), shape, sets)


def components(point: Point) -> Plan:
    point, shape = _with_shape(point, d="5", mass="1/4")
    sets = "{K(X_j^i, x_i) >= level}, of probability mass, for a Gaussian kernel on each of d circles"
    return _plan(_caps(point, 2, point.integer("d", MAX_DIMENSION)), shape, sets)


CLASSES: dict[str, Callable[[Point], Plan]] = {
    each.__name__: each for each in (stumps, thresholds, intervals, kernels, components)
}
