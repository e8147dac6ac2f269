"""Coordinates for the set where some hypotheses hold: every real vector names a point, mostly inside it."""

import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice, pairwise
from typing import Any

from flint import arb

from symbounds.enclosures.balls import Imprecise, Number, possible_signs, settled
from symbounds.enclosures.intervals import EVERYTHING, INF
from symbounds.prover.core.facts import ANY, NONZERO, ZERO, Facts, Hypothesis, Signs
from symbounds.prover.core.ranges import SMOOTH, ball
from symbounds.prover.core.terms import Atom, Term, grouped, symbol
from symbounds.prover.search.roots import roots
from symbounds.prover.search.series import iterated_value
from symbounds.prover.search.shapes import quotient

Coordinates = Sequence[float]
# Spreads of the logarithm of the distance to an edge, from everyday sizes to beyond floats.
SPREADS = (1.0, 1.0, 2.5, 2.5, 6.0, 6.0, 20.0, 90.0)
# Where an axis has several stretches, their coordinates lie this far apart.
STRETCH = 100_000.0
# Other functions are sums that take long for large arguments.
_QUICK, SLOW_FROM = (
    SMOOTH | {"max", "floor", "factorial", "pow", "xlogy", "lambertw", "lambertw_lower"},
    10**4,
)


@dataclass
class Sample:
    """A point, with the values computed there. `edges` has the formula of a variable that lies on an edge.

    At a `simple` point, one of small rationals, a value that cannot be told from zero is taken for zero.
    """

    coordinates: Coordinates
    values: dict[Any, Any] = field(default_factory=dict)
    edges: dict[Atom, Term] = field(default_factory=dict)
    simple: bool = False

    @property
    def point(self) -> dict[str, Number]:
        placed = placed_values(self.values).items()
        return {atom.formula.name: settled(x) for atom, x in placed if atom.kind == "variable"}

    def value(self, term: Term) -> Number | None:
        try:
            for atom, _ in term.factors:
                if atom.kind not in _QUICK and any(
                    not abs(ball(arg, self.values)) < SLOW_FROM for arg in atom.args
                ):
                    return None
                if atom.kind in ("sum", "product") and atom not in self.values:
                    self.values[atom] = iterated_value(atom.formula, self.values)
            value = ball(term, self.values)
        except Imprecise:
            return None
        return value if value.is_finite() else None

    def signs(self, term: Term) -> Signs:
        value = self.value(term)
        if self.simple and value is not None and value.contains(0) and value.rad() < 1e-65:
            return ZERO
        return ANY if value is None else possible_signs(value)

    def slack(self, term: Term) -> float | None:
        """The value as a share of the sizes of its summands."""
        if (value := self.value(term)) is None:
            return None
        size = sum((abs(ball(Term({m: c}), self.values)) for m, c in term.items), arb(0))
        return float(value.mid() / size.mid()) if size > 0 else 0.0

    def satisfies(self, hypotheses: Iterable[Hypothesis]) -> bool:
        """A tie counts for a weak hypothesis: the point may have been put on its edge."""
        for term, signs in hypotheses:
            value = self.value(term)
            if value is None:
                return False
            tie = 0 in signs and value.contains(0) and (value.rad() < 1e-45 or is_estimated(term))
            if not (possible_signs(value) <= signs or tie):
                return False
        return True


@dataclass
class _Axis:
    atom: Atom
    hypotheses: list[Hypothesis]
    edges: list[Term]
    # For each edge of a hypothesis that is linear with a known direction: 1 for a lower, -1 for an upper one.
    directions: list[int] | None


def is_estimated(term: Term) -> bool:
    """A series is only estimated, and slowly."""
    return any(atom.kind == "sum" and atom.formula.args[2].op == "oo" for atom, _ in term.factors)


def unknowns(facts: Facts, *terms: Term) -> tuple[Atom, ...]:
    """The variables, and the calls of functions without a definition."""
    terms += tuple(term for term, _ in facts.hypotheses)
    calls = dict.fromkeys(atom for term in terms for atom, _ in term.factors if atom.kind == "call")
    return (*map(symbol, sorted(frozenset().union(*(term.variables for term in terms)))), *calls)


def _mentions(term: Term, atom: Atom) -> bool:
    return any(
        a is atom or (a.kind in ("sum", "product") and atom.variables & a.variables) for a, _ in term.factors
    )


class Domain:
    """The unknowns are placed one after another, each between the edges that the earlier ones leave it."""

    def __init__(
        self, facts: Facts, placed: Iterable[Atom], *, integral: bool = True, first: Atom | None = None
    ) -> None:
        self.facts = facts
        self.integers = facts.integers if integral else frozenset()
        self.axes: list[_Axis] = []
        waiting, hypotheses = list(placed), list(facts.hypotheses)
        while waiting:
            free = [atom for atom in waiting if atom is not first] or waiting
            options = [self._axis(atom, [h for h in hypotheses if _mentions(h[0], atom)]) for atom in free]
            axis, _ = min(reversed(options), key=lambda option: option[1])
            self.axes.insert(0, axis)
            waiting.remove(axis.atom)
            hypotheses = [each for each in hypotheses if each not in axis.hypotheses]
        self._samples: list[Sample] = []
        self._supply = self._ties_and_draws()
        self._attempts = 0

    def _axis(self, atom: Atom, hypotheses: list[Hypothesis]) -> tuple[_Axis, float]:
        """The axis of an unknown that is placed last among those in these hypotheses, and a penalty."""
        axis, penalty = _Axis(atom, hypotheses, [], []), 0.0
        for term, signs in hypotheses:
            coupled = len(unknowns(Facts(), term)) > 1
            groups = grouped(term, lambda a: a is atom or _mentions(a.term, atom))
            slope = groups.get(((atom, 1),))
            if slope and groups.keys() <= {(), ((atom, 1),)} and len(slope.parts) == 1:
                found: Sequence[Term] = [quotient(-groups.get((), Term({})), slope)]
                direction = self.facts.sign(slope)
                plain = direction in ({1}, {-1}) and signs not in (ZERO, NONZERO)
            else:
                found = roots(term, atom.formula.name, self.facts) if atom.kind == "variable" else ()
                direction, plain = ANY, False
            axis.edges += found
            if plain and axis.directions is not None:
                axis.directions.append(min(direction))
            else:
                axis.directions = None
            if coupled:
                penalty += (-1 if plain else -0.5) if found else 10
                penalty += (signs == ZERO and bool(found)) * -3 + (
                    atom.variables <= self.integers and len(hypotheses) > 1
                ) * 1.5
        return axis, penalty

    def _cells(self, axis: _Axis, sample: Sample) -> list[tuple[tuple[Number, Term | None], ...]]:
        """The stretches of the axis, as pairs of ends, on which its hypotheses hold."""
        low, high = self.facts.box.get(axis.atom, EVERYTHING)
        first: tuple[Number, Term | None] = (low, None)
        last: tuple[Number, Term | None] = (high, None)
        places = [(sample.value(edge), edge) for edge in axis.edges]
        if axis.directions is not None:
            for (place, edge), direction in zip(places, axis.directions, strict=True):
                if place is None:
                    return []
                first = (place, edge) if direction > 0 and not place < first[0] else first
                last = (place, edge) if direction < 0 and not place > last[0] else last
            return [] if first[0] > last[0] else [(first, last)]
        inner = sorted(
            ((p, edge) for p, edge in places if p is not None and not (p < low or p > high)),
            key=lambda end: end[0].mid(),
        )

        def allowed(value: Number) -> bool:
            return Sample((), placed_values(sample.values) | {axis.atom: value}).satisfies(axis.hypotheses)

        stretches: list[tuple[tuple[Number, Term | None], ...]] = [
            (a, b) for a, b in pairwise([first, *inner, last]) if a[0] < b[0]
        ]
        if not inner and not any(signs == ZERO for _, signs in axis.hypotheses):
            return stretches
        good = [
            (a, b)
            for a, b in stretches
            if any(allowed(place_between(a[0], b[0], w)) for w in (0.1, 7.0, -7.0))
        ]
        return [*good] or [(end, end) for end in inner if allowed(end[0])]

    def place(self, coordinates: Coordinates, fixed: Mapping[Atom, Number] | None = None) -> Sample | None:
        """An infinite coordinate names an edge. The point is not checked against the hypotheses."""
        sample = Sample(coordinates)
        for axis, w in zip(self.axes, coordinates, strict=True):
            if fixed and axis.atom in fixed:
                sample.values[axis.atom] = fixed[axis.atom]
                continue
            if not (cells := self._cells(axis, sample)):
                return None
            if len(cells) > 1:
                index = round(w / STRETCH) % len(cells) if math.isfinite(w) else 0
                cells = [cells[index]]
            (low, low_edge), (high, high_edge) = cells[0]
            whole = axis.atom.kind == "variable" and axis.atom.variables <= self.integers
            if math.isinf(w) or low is high:
                value, edge = (high, high_edge) if w > 0 and high.is_finite() else (low, low_edge)
                value, edge = (
                    (value, edge)
                    if value.is_finite()
                    else (high, high_edge)
                    if high.is_finite()
                    else (arb(0), None)
                )
            else:
                value, edge = place_between(low, high, w), None
            if whole:
                value = (value + 0.5).mid().floor()
                value += 1 if value < low else -1 if value > high else 0
            elif edge is not None:
                sample.edges[axis.atom] = edge
            sample.values[axis.atom] = value
        return sample

    def inside(self, coordinates: Coordinates, fixed: Mapping[Atom, Number] | None = None) -> Sample | None:
        sample = self.place(coordinates, fixed)
        return sample if sample and sample.satisfies(self.facts.hypotheses) else None

    def random_coordinates(self, rng: random.Random, spread: float) -> list[float]:
        def one(axis: _Axis) -> float:
            if rng.random() < 0.06:
                return rng.choice((-math.inf, math.inf))
            stretch = rng.randrange(len(axis.edges) + 1) if axis.directions is None else 0
            return rng.gauss(0, spread if rng.random() < 0.7 else 1.5) + stretch * STRETCH

        return [one(axis) for axis in self.axes]

    def draws(self, rng: random.Random, spreads: Sequence[float] = SPREADS) -> Iterator[Sample | None]:
        """Random points, with None for each that misses the domain."""
        for index in count():
            yield self.inside(self.random_coordinates(rng, spreads[index % len(spreads)]))

    def _ties_and_draws(self) -> Iterator[Sample | None]:
        """Inequalities are often tight where their variables are equal, or at 0 or 1."""
        draws = self.draws(random.Random(0))
        yield from islice(draws, 4)
        atoms = [axis.atom for axis in self.axes]
        points = [dict.fromkeys(atoms, arb(x)) for x in (1, 0.5, 0, 2)]
        points += [
            dict.fromkeys(atoms, arb(0.5)) | {atom: arb(x)}
            for atom in atoms[: 3 * (len(atoms) > 1)]
            for x in (0, 1)
        ]
        for point in points:
            whole = all(point[atom].is_integer() for atom in atoms if atom.variables <= self.integers)
            if whole and (sample := self.inside([0.0] * len(atoms), point)):
                sample.simple = True
                yield sample
        yield from draws

    def samples(self, wanted: int = 32) -> Iterator[Sample]:
        """The same points at each call."""
        wanted = wanted if self.axes else 1
        for index in range(wanted):
            while index >= len(self._samples) and self._attempts < 3 * wanted + 6 * len(self._samples):
                self._attempts += 1
                if sample := next(self._supply):
                    self._samples.append(sample)
            if index >= len(self._samples):
                return
            yield self._samples[index]

    def remember(self, values: Mapping[Atom, Number]) -> Sample | None:
        """Keep a point that was found to matter, if it is in the domain."""
        with suppress(KeyError):
            if sample := self.inside(
                [0.0] * len(self.axes), {axis.atom: values[axis.atom] for axis in self.axes}
            ):
                self._samples.insert(0, sample)
                return sample
        return None


def placed_values(values: Mapping[Any, Any]) -> dict[Any, Any]:
    return {
        key: value
        for key, value in values.items()
        if isinstance(key, Atom) and key.kind in ("variable", "call")
    }


def place_between(low: Number, high: Number, w: float) -> Number:
    w -= round(w / STRETCH) * STRETCH
    grown = arb(w).exp().mid()
    if low == -INF and high == INF:
        return grown - (1 / grown).mid()
    if low == -INF or high == INF:
        return low + grown if high == INF else high - (1 / grown).mid()
    share = (1 / (1 + grown)).mid() if w > 0 else (grown / (1 + grown)).mid()
    return high - (high - low) * share if w > 0 else low + (high - low) * share
