"""The search for a point at which a check fails, and for the simplest such point."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from itertools import cycle, islice
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument, NoSuchExample, Unsatisfiable

from symbounds.enclosures.balls import Imprecise
from symbounds.enclosures.points import Undefined, with_enough_precision
from symbounds.errors import InputError, require_kind, require_whole, unknown_name
from symbounds.formulas import Claim, Relation, apply, read_name, variable
from symbounds.testing.reals import TooLong
from symbounds.testing.regions import BITS, REACH, Point, Region, Spot, lowest, satisfies
from symbounds.testing.strategies import points_in

Strategies = Mapping[str, st.SearchStrategy[Any]]

_POINTS_PER_DESCENT = 35
_GRAINS = (2.0, 1.0, 0.5, 0.2, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12)


class Counterexample(AssertionError):
    """An assertion fails at `witness`, which maps each name to its exact value.

    >>> assert_holds("1/x != 0")
    Traceback (most recent call last):
    symbounds.testing.hunting.Counterexample: at x = 0: 1/x has no value: division by zero
    """

    def __init__(self, message: str, witness: Point | None = None) -> None:
        super().__init__(message)
        self.witness = dict(witness or {})


@dataclass(frozen=True)
class Outcome:
    """`failure` says what is wrong at a point. `room` has measures of how far it is from failing."""

    failure: str | None = None
    room: tuple[float, ...] = ()


# It runs at the working precision, and raises `Imprecise` to ask for more. None: the point tells nothing.
Check = Callable[[Point], Outcome | None]


def written(value: Any) -> str:
    """A rational as a fraction or a decimal, whichever is shorter; both read back exactly."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    if not isinstance(value, Fraction):
        return str(value)
    decimal = Context(2000).divide(value.numerator, value.denominator).normalize(Context(2000))
    forms = [f"{decimal:f}", f"{decimal:e}".replace("+", "")] if decimal == value else []
    return min([str(value), *forms], key=len)


def failure_at(point: Point, failure: str) -> Counterexample:
    where = ", ".join(f"{name} = {written(value)}" for name, value in point.items())
    return Counterexample(f"at {where}: {failure}" if where else failure, point)


def about(names: Iterable[str]) -> tuple[Relation, ...]:
    """Relations that say nothing, for a claim that only has to carry these variables."""
    return tuple(Relation(variable(name), "=", variable(name)) for name in names)


def _complexity(point: Point) -> tuple[int, int]:
    sizes = (abs(x.numerator) + x.denominator for x in point.values() if isinstance(x, Fraction))
    return sum(len(written(value)) for value in point.values()), sum(sizes)


def _is_finite(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_finite, value))
    return not isinstance(value, float | Decimal) or Decimal(value).is_finite()


class _Found(Exception):
    def __init__(self, spots: Sequence[Spot]) -> None:
        self.spots = list(spots)


class _Hunt:
    def __init__(self, check: Check, region: Region) -> None:
        self.check, self.region = check, region
        self.tested = 0

    def outcome(self, point: Point | None) -> Outcome:
        """Only what is certain fails, so rounding raises no alarm."""
        if point is None:
            return Outcome()
        try:
            found = with_enough_precision(lambda: self.check(point), *BITS)
        except (Imprecise, TooLong):
            return Outcome()
        except Undefined as error:
            found = Outcome(str(error))
        self.tested += found is not None
        return found or Outcome()

    def with_strategies(
        self, drawn: Strategies, joint: Sequence[Relation], examples: int, seed: int
    ) -> Point | None:
        """Hypothesis draws and shrinks. `joint` are the hypotheses on what it draws."""
        strategy = st.builds(
            lambda a, b: {**a, **b}, st.fixed_dictionaries(dict(drawn)), points_in(self.region)
        )

        def fails(point: Point) -> bool:
            # Unless told otherwise, `floats` and `decimals` also give NaN and infinities, which are no reals.
            if not all(map(_is_finite, point.values())):
                return False
            return all(satisfies(point, each) for each in joint) and bool(self.outcome(point).failure)

        settings = hypothesis.settings(
            max_examples=examples,
            deadline=None,
            database=None,
            derandomize=False,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        )
        try:
            return hypothesis.find(strategy, fails, settings=settings, random=random.Random(seed))
        except (NoSuchExample, Unsatisfiable):
            return None
        except InvalidArgument as error:
            raise InputError(f"a strategy cannot be used: {error}") from None

    def alone(self, examples: int, seed: int) -> Point | None:
        """Draw points, and then descend from those that come closest to failing."""
        rng, region = random.Random(seed), self.region
        seen: list[tuple[list[Spot], tuple[float, ...]]] = []
        try:
            for index in range(examples if region.size else 1):
                spots, point = region.land(region.random_spots(rng) if index else region.anchor)
                if room := self._room(spots, point):
                    seen.append((spots, room))
            for measure, spots in islice(_starts(seen), examples // _POINTS_PER_DESCENT):
                self._descend(spots, measure)
        except _Found as found:
            return self._shrunk(found.spots)
        return None

    def _room(self, spots: Sequence[Spot], point: Point | None) -> tuple[float, ...]:
        if (outcome := self.outcome(point)).failure:
            raise _Found(spots)
        return outcome.room

    def _descend(self, start: Sequence[Spot], measure: int) -> None:
        def room(spots: Sequence[Spot]) -> float:
            found = self._room(spots, self.region.point(spots))
            return found[measure] if found else math.inf

        best = lowest(room, start)
        # A strict inequality may fail at one round number alone.
        for grain in (0.1, 1e-3, 1e-6):
            room([Spot(spot.at, grain) for spot in best])

    def _shrunk(self, spots: list[Spot]) -> Point:
        best = self.region.point(spots)
        assert best is not None
        while True:
            for candidate in _simpler(spots):
                point = self.region.point(candidate)
                if point and _complexity(point) < _complexity(best) and self.outcome(point).failure:
                    spots, best = candidate, point
                    break
            else:
                return best


def _starts(seen: list[tuple[list[Spot], tuple[float, ...]]]) -> Iterator[tuple[int, list[Spot]]]:
    """The least room is often in a limit where both sides vanish, so most starts are of moderate size."""
    distances = [
        max((abs(s.at - s.origin) for s in spots if not math.isinf(s.at)), default=math.nan)
        for spots, _ in seen
    ]
    turns = []
    for limit in (1.5, 4.0, 12.0, math.inf):
        near = [index for index, distance in enumerate(distances) if distance <= limit]
        turns += [
            (measure, iter(sorted(near, key=lambda index: seen[index][1][measure]))) for measure in (0, 1)
        ]
    used: set[int] = set()
    for measure, queue in islice(cycle(turns), len(seen)):
        if (start := next((index for index in queue if index not in used), None)) is not None:
            used.add(start)
            yield measure, seen[start][0]


def _simpler(spots: list[Spot]) -> Iterator[list[Spot]]:
    """Nearer the middle, on an edge, or with fewer digits: all axes together, and then each alone."""

    def moves(spot: Spot) -> list[Spot]:
        away = min(max(spot.at - spot.origin, -REACH), REACH)
        nearer = [
            Spot(spot.origin + away * share, grain)
            for share in (0, 0.25, 0.5, 0.8)
            for grain in _GRAINS[1:5:3]
        ]
        small = [Spot(spot.origin + at, 0.2) for at in (0.7, -0.7, 1.1, -1.1, 1.4, 2.3, -2.3)]
        rounder = [Spot(spot.at + side * grain, grain) for grain in _GRAINS for side in (0, -1, 1)]
        return [*nearer, Spot(-math.inf), Spot(math.inf), *small, *rounder]

    options = [moves(spot) for spot in spots]
    yield from map(list, zip(*options, strict=True))
    for index, each in enumerate(options):
        yield from ([*spots[:index], move, *spots[index + 1 :]] for move in each)


def read_strategies(strategies: Strategies | None, claim: Claim) -> Strategies:
    require_kind(Mapping | None, "a dictionary of names and strategies", strategies=strategies)
    drawn = {read_name(name): strategy for name, strategy in (strategies or {}).items()}
    for name, strategy in drawn.items():
        if name not in claim.variables:
            raise unknown_name("variable", name, claim.variables)
        if not isinstance(strategy, st.SearchStrategy):
            raise InputError(f"the strategy for {name} is not a hypothesis strategy")
    return drawn


def hunt(
    check: Check, claim: Claim, drawn: Strategies, examples: int, seed: int, reach: float = REACH
) -> None:
    """Raise a `Counterexample` if the check fails somewhere in the domain of the claim."""
    __tracebackhide__ = True
    require_whole("examples", examples, 1, 10**7)
    require_whole("the seed", seed, 0, 2**64 - 1)
    joint = [each for each in claim.given if drawn.keys() & set(each.variables)]
    free = [name for name in claim.variables if name not in drawn]
    rest = Claim(
        about(free), tuple(each for each in claim.given if each not in joint), claim.integers - set(drawn)
    )
    search = _Hunt(check, Region(rest, reach))
    if drawn:
        whole = [variable(name) for name in sorted(claim.integers & set(drawn))]
        joint += [Relation(each, "=", apply("floor", each)) for each in whole]
        witness = search.with_strategies(drawn, joint, examples, seed)
    else:
        witness = search.alone(examples, seed)
    if witness is not None:
        raise failure_at(witness, search.outcome(witness).failure or "it failed, but not on a second call")
    if not search.tested:
        raise InputError("nothing was tested: no point drawn met the hypotheses and had a value within reach")
