"""Bounds along one parameter: their values, their minima, and where they cross."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise

from flint import arb

from symbounds.bounds.bound import Bound
from symbounds.bounds.optimising.numeric import numeric_minimum
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import GIVING_UP, Context
from symbounds.bounds.reasoning.scalars import Scalar, scalar
from symbounds.bounds.reasoning.tape import BITS, Tape
from symbounds.enclosures import enclose, intervals
from symbounds.enclosures.balls import precision
from symbounds.errors import InputError
from symbounds.formulas import Relation, read_formula, variable
from symbounds.formulas.claim import SIGNS

Point = tuple[float, float]
# Fewer points are taken when each needs an optimisation, to this relative gap.
POINTS, POINTS_WHEN_OPTIMISED, ROUGH = 200, 24, 1e-3


@dataclass(frozen=True)
class Curves:
    """A value is not a number where a bound's hypotheses fail."""

    xs: tuple[float, ...]
    ys: tuple[tuple[float, ...], ...]
    minima: tuple[Point | None, ...]
    crossings: tuple[Point, ...]
    logarithmic: bool


def _height(plain: Scalar, name: str, best: Sequence[str], clock: Clock) -> Callable[[float], float]:
    own = [each for each in best if each in plain.formula.variables]
    given = [each for each in plain.given if set(each.variables) <= {name, *own}]
    tape, tests = (
        Tape(plain.formula, [name], plain.integers),
        [(Tape(h.left - h.right, [name]), SIGNS[h.op]) for h in given if h.variables == (name,)],
    )

    def height(x: float) -> float:
        # The shortest decimal of 0.1 meets x <= 0.1, which the float does not.
        near = Tape(read_formula(x), ()).at(()) or intervals.EVERYTHING
        if not all(
            (gap := test.over((near,))) and intervals.signs(gap.range) & signs for test, signs in tests
        ):
            return math.nan
        if not own:
            return float(value[1]) if (value := tape.at([arb(x)])) and value[1].is_finite() else math.nan
        at = {name: read_formula(x)}
        with suppress(*GIVING_UP, InputError):
            context = Context(
                [each.substitute(at) for each in given if set(each.variables) - {name}],
                plain.integers - {name},
                clock.part(0.1),
                own,
            )
            if (
                found := numeric_minimum(plain.formula.substitute(at), own, context, ROUGH).value
            ) is not None:
                return float(enclose(found))
        return math.nan

    return height


def _minimum(
    plain: Scalar, name: str, best: Sequence[str], ends: Point, ys: Sequence[float], clock: Clock
) -> Point | None:
    """The minimum, if the curve turns inside the range."""
    finite = [y for y in ys if math.isfinite(y)]
    if not finite or min(finite) in (finite[0], finite[-1]):
        return None
    names = [name, *(each for each in best if each in plain.formula.variables)]
    given = [each for each in plain.given if set(each.variables) <= set(names)]
    given += [
        Relation(variable(name), op, read_formula(end)) for op, end in zip((">=", "<="), ends, strict=True)
    ]
    with suppress(*GIVING_UP):
        found = numeric_minimum(
            plain.formula, names, Context(given, plain.integers & set(names), clock.part(0.2), names)
        )
        if found.value is not None and (found.attained or found.matched):
            return float(enclose(found.at[name])), float(enclose(found.value))
    return None


def curves_here(
    bounds: Sequence[Bound], name: str, ends: Point, best: Sequence[str], seconds: float
) -> Curves:
    clock, (low, high) = Clock(seconds), ends
    logarithmic, whole = low > 0 and high >= 50 * low, any(name in bound.integers for bound in bounds)

    def between(a: float, b: float, share: float) -> float:
        x = a * (b / a) ** share if logarithmic else a + (b - a) * share
        return (
            min(max(float(round(x)), math.ceil(low)), math.floor(high)) if whole else min(max(x, low), high)
        )

    count = POINTS_WHEN_OPTIMISED if best else POINTS
    xs = tuple(dict.fromkeys(between(low, high, i / count) for i in range(count + 1)))
    with precision(BITS):
        plains = [scalar(bound, clock.without_prover()) for bound in bounds]
        heights = [_height(plain, name, best, clock) for plain in plains]
        ys = tuple(tuple(map(height, xs)) for height in heights)
        minima = tuple(
            _minimum(plain, name, best, ends, row, clock) for plain, row in zip(plains, ys, strict=True)
        )
        crossings = []
        for i, j in combinations(range(len(bounds)), 2):
            gaps = [
                (x, a - b)
                for x, a, b in zip(xs, ys[i], ys[j], strict=True)
                if not math.isclose(a, b, rel_tol=1e-12)
            ]
            for (a, before), (b, after) in pairwise(gaps):
                if before * after < 0:
                    for _ in range(8 if best else 40):
                        x = between(a, b, 0.5)
                        a, b = (x, b) if (heights[i](x) - heights[j](x)) * before > 0 else (a, x)
                    crossings.append((b, heights[i](b)))
    return Curves(xs, ys, minima, tuple(crossings), logarithmic)
