"""What f/g can do in a regime, narrowed from two sides: trends are ruled out, and paths show the rest."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from symbounds.formulas import INFINITY, Formula, apply, number, variable
from symbounds.prover.core.facts import NONZERO, Facts
from symbounds.prover.core.goals import supposing
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Term, product
from symbounds.rates.cancelling import refinements
from symbounds.rates.existence import is_defined
from symbounds.rates.germs import BEYOND, NARROW, Trend, nearness
from symbounds.rates.leading import dominant_part, leading_part
from symbounds.rates.leads import is_explicit
from symbounds.rates.nodes import Node, Top
from symbounds.rates.orders import Orders
from symbounds.rates.paths import Course, Path, is_periodic
from symbounds.rates.regime import Limit, Regime
from symbounds.rates.routes import Routes
from symbounds.rates.sieve import Sieve, Unreachable
from symbounds.rates.summing import Summing
from symbounds.rates.writing import as_product, written

MAX_ENTRIES, MAX_SAMPLES = 40, 12
MAX_REPEATS, MAX_PRUNED, MAX_ORDERED = 150, 60, 80


class Estimator(Sieve):
    """`paths` only grows, and each serves for every value of the fixed variables."""

    is_defined = staticmethod(is_defined)

    def __init__(self, sides: Sequence[Formula], regime: Regime) -> None:
        super().__init__(sides, regime)
        self.paths: dict[Trend, Path] = {}
        self.witnessed = self.paths
        # Whether a path was found on which the sides have a value; and one on which they are not both zero.
        self.entered = self.reached = False
        self._drawn = 0
        self._courses: list[Course] = []
        self._tried: set[tuple[Term, ...]] = set()
        self._inside: list[dict[str, Formula]] = []

    def expand(self) -> bool:
        settled = super().expand()
        if len(self.regime.moving) + len(self.regime.uniform) == 1 and not (self.pivots() and not settled):
            for _, course, _ in self._approaches:
                with suppress(*BEYOND):
                    self._follow(course)
        return settled

    @property
    def verified(self) -> bool:
        """Where both sides are zero, f/g neither vanishes nor grows."""
        return self.reached or (self.entered and self.possible <= {Trend.STAYS})

    @property
    def is_too_long(self) -> bool:
        """In one variable, orders of magnitude add little to leading terms, and are slow on long formulas."""
        return bool(self._only_limit) and sum(side.extent for side in self.sides) > MAX_ORDERED

    def refine(self, deadline: float) -> None:
        """Look into cancellations, one at a time."""
        for orders in self.regions:
            orders.laws.deadline = deadline
        with suppress(*BEYOND):
            for _ in (step for orders in self.regions for step in refinements(orders)):
                self._narrow()
                if self.settled or time.monotonic() > deadline:
                    return

    @cached_property
    def _along(self) -> Summing:
        return self._leads(True, NARROW)

    @cached_property
    def _routes(self) -> Iterator[dict[str, Formula]]:
        return Routes(self.sides, self.regime, self.facts, self._along.facts.name).candidates(self._inside)

    @cached_property
    def _can_witness(self) -> bool:
        """An opaque term need not be able to take the values of a path."""
        return set(dict(self.regime.opaque)).isdisjoint(self.regime.uniform)

    def explore(self, attempts: int, deadline: float) -> None:
        """Follow candidate paths until nothing is left to show, or no new ones come."""
        last_new, known = 0, len(self._tried)
        if self._only_limit and not self._oscillates and not self.regime.uniform:
            # A smooth function of one variable does the same along every path.
            attempts = min(attempts, 0 if self.entered else MAX_ENTRIES)
        for attempt in range(attempts):
            nothing_to_show = self.settled or not self._can_witness
            if (
                (self.verified and nothing_to_show)
                or attempt > last_new + MAX_REPEATS
                or time.monotonic() > deadline
            ):
                return
            values, self._drawn = next(self._routes), self._drawn + 1
            with suppress(Unreachable, *BEYOND):
                if course := self._course(values):
                    self._follow(course)
            if len(self._tried) > known:
                last_new, known = attempt, len(self._tried)

    def _course(self, values: dict[str, Formula]) -> Course | None:
        """None for a path that has been tried."""
        facts, terms = self._along.facts, {}
        for name, value in values.items():
            terms[name] = normal(value, facts)
            if name in self.regime.integers and not facts.is_integer(terms[name]):
                terms[name] = normal(apply("floor", value), facts)
        if (key := tuple(terms.values())) in self._tried:
            return None
        self._tried.add(key)
        return Course({name: written(term, facts) for name, term in terms.items()}, self._along)

    def _follow(self, course: Course) -> None:
        if not course.stays_in(self.regime):
            return
        self._inside.append(dict(course.values))
        self._courses.append(course)
        leads = course.leads
        above, below = map(course.node, self.sides)
        self.entered = True
        self.reached = self.reached or 0 not in above.signs & below.signs
        self.reached = self.reached or leads.shows(below, NONZERO) or leads.shows(above, NONZERO)
        if not self._can_witness:
            return
        trend = leads.trend(above, below)
        if trend is not None and trend not in self.paths:
            self.paths[trend] = Path(course.values, leads.facts.name, trend, _ratio(above, below, leads))

    @cached_property
    def _oscillates(self) -> bool:
        parts = (part for side in self.sides for part in side.walk())
        return any(part.op in ("floor", "ceiling") or is_periodic(part) for part in parts)

    def pivots(self) -> list[Term]:
        """The open signs on which to split, those that are likely to matter first."""
        exponents = {
            name
            for side in (*self.sides, *(each.left - each.right for each in self.regime.given))
            for node in side.walk()
            if node.op in ("pow", "exp")
            for name in node.args[-1].variables
        }
        sign = self.parameters.sign
        return sorted(
            self.parameters.pivots(),
            key=lambda each: (
                exponents.isdisjoint(each.variables),
                len(each.variables),
                NONZERO - sign(each) != set(),
            ),
        )

    def leading(self, place: int, deadline: float = math.inf) -> Formula:
        """The leading term of one of the sides."""
        if (limit := self._only_limit) and len(self._approaches) == 1:
            side, course, nodes = self._approaches[0]
            with suppress(*BEYOND):
                if (top := _explicit_top(nodes[place], course.leads)) is not None:
                    return _in_variable(top, course.leads, limit, side)
            return dominant_part(self.sides[place], course)

        def regions() -> list[Orders]:
            if not self.regions or self.regions[0].thorough:
                self.survey(False, deadline)
            for orders in self.regions:
                orders.laws.deadline = deadline
            return self.regions

        return leading_part(
            self.sides[place], self.regime.fixed, self.facts, regions, self._samples, deadline
        )

    def _samples(self) -> Iterator[Course]:
        """Paths in the regime: those that are known, and then a few more."""
        for place in range(MAX_SAMPLES):
            while place >= len(self._courses) and self._drawn < MAX_SAMPLES:
                self._drawn += 1
                with suppress(Unreachable, *BEYOND):
                    if (course := self._course(next(self._routes))) and course.stays_in(self.regime):
                        self._courses.append(course)
            yield from self._courses[place : place + 1]


def _explicit_top(node: Node, leads: Summing) -> Top | None:
    sharp = node.top and leads.is_sharp(node) and is_explicit(node.top.coefficient.formula)
    return node.top if sharp else None


def _times(coefficient: Node, scale: Term, leads: Summing, facts: Facts) -> Formula:
    if coefficient.size <= MAX_PRUNED:
        return as_product(leads.term(coefficient), scale, facts)
    return coefficient.formula * written(scale, facts) if scale.variables else coefficient.formula


def _ratio(above: Node, below: Node, leads: Summing) -> Formula | None:
    if above is leads.zero:
        return number(0)
    if not (_explicit_top(above, leads) and _explicit_top(below, leads)):
        return None
    top = leads.apply("div", above, below).top
    return top and _times(top.coefficient, product(1, top.scale), leads, leads.facts)


def _in_variable(top: Top, leads: Summing, limit: Limit, side: int) -> Formula:
    """A leading term in the size, written in the variable itself."""
    name, scale, facts = leads.facts.name, product(1, top.scale), Facts()
    if limit.point != INFINITY:
        facts = supposing(nearness(Limit(name, number(0), 1)), frozenset())
        scale = normal(scale.formula.substitute({name: 1 / variable(name)}), facts)
    return _times(top.coefficient, scale, leads, facts).substitute({name: limit.offset(side)})
