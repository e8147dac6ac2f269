"""The trends of f/g that a regime allows. Expansions and orders of magnitude rule the others out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, product

from symbounds.formulas import INFINITY, Formula, apply, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import arguments, domain
from symbounds.formulas.functions import FUNCTIONS
from symbounds.formulas.tree import combined
from symbounds.prover.core.claims import outer_parts
from symbounds.prover.core.facts import NEGATIVE, POSITIVE, ZERO, Facts
from symbounds.prover.core.goals import Statement, assuming, fresh_name, necessary, stated, supposing
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Term
from symbounds.rates.cancelling import refinements
from symbounds.rates.germs import BEYOND, WIDE, Eventually, Trend, nearness
from symbounds.rates.magnitudes import both, denied
from symbounds.rates.nodes import Node
from symbounds.rates.orders import MAX_PAIRED, Orders
from symbounds.rates.parameters import Parameters, Setting
from symbounds.rates.paths import Course, without_periods
from symbounds.rates.regime import Limit, Regime
from symbounds.rates.summing import Summing

EVERY_TREND = frozenset(Trend)
MAX_SPLITS, MAX_LOGGED = 3, 40


class Unreachable(Exception):
    """Near the limit, no point meets the hypotheses and gives the formulas a value."""


def definitions(regime: Regime) -> dict[str, Formula]:
    """The variables that hypotheses such as d = sqrt(n) give in terms of others."""
    found: dict[str, Formula] = {}
    for relation in (each for each in regime.given if each.op == "="):
        for name, value in ((relation.left, relation.right), (relation.right, relation.left)):
            value = value.substitute(found)
            new = name.op == "variable" and name.name not in (*found, *value.variables)
            if new and (name.name not in regime.fixed or regime.fixed.issuperset(value.variables)):
                found = {key: each.substitute({name.name: value}) for key, each in found.items()}
                found[name.name] = value
                break
    return found


def _whole_parts(formula: Formula) -> Iterator[Formula]:
    """Those that must be integers for the formula to have a value, such as the ends of a sum."""
    for part in outer_parts(formula):
        if part.op in ("sum", "product"):
            yield from (end for end in part.args[1:] if end != INFINITY)
        for each in domain(part.op):
            if each.op == "=" and each.right == apply("floor", each.left):
                yield each.left.substitute(arguments(part))


def _fixed_needs(formula: Formula, fixed: frozenset[str], seen: set[Formula]) -> Iterator[Statement]:
    """What the fixed variables must satisfy for the formula to have a value."""
    if fixed.isdisjoint(formula.variables) or formula in seen:
        return
    seen.add(formula)
    iterated = formula.op in ("sum", "product")
    for arg in formula.args[iterated:]:
        yield from _fixed_needs(arg, fixed, seen)
        if iterated and arg != INFINITY and fixed.issuperset(arg.variables):
            yield arg - apply("floor", arg), ZERO
    if formula.op in ("div", "pow") or formula.op in FUNCTIONS:
        # Each argument is a new name, so that the conditions on its own parts are not found again.
        names = {f"argument {place}": arg for place, arg in enumerate(formula.args) if arg.variables}
        bare = (variable(f"argument {i}") if arg.variables else arg for i, arg in enumerate(formula.args))
        for source, signs in necessary(formula.with_args(*bare)):
            assert isinstance(source, Formula)
            if fixed.issuperset((whole := source.substitute(names)).variables):
                yield whole, signs


def _has_exponent(formula: Formula) -> bool:
    """Whether a factor is a power whose exponent is no number."""
    if formula.op in ("exp", "pow") and formula.args[-1].variables:
        return True
    return formula.op in ("mul", "div", "sqrt", "pow") and any(map(_has_exponent, formula.args))


def _with_needs(facts: Facts, needs: Iterable[Statement]) -> Facts:
    terms = ((_term(source, facts), signs) for source, signs in dict.fromkeys(needs))
    new = [(term, signs) for term, signs in terms if not facts.sign(term) <= signs]
    facts = assuming(facts, *new) if new else facts
    if facts.absurd:
        raise Unreachable
    return facts


class Sieve:
    """`possible` only shrinks, and holds for every value of the fixed variables."""

    is_defined: Callable[[Formula, Facts], bool] | None = None

    def __init__(self, sides: Sequence[Formula], regime: Regime) -> None:
        known = definitions(regime)
        whole = regime.integers | {
            part.name for side in sides for part in _whole_parts(side) if part.op == "variable"
        }
        self.regime = regime = replace(regime, integers=whole)
        plain = Facts((), whole)
        self.sides = [without_periods(side.substitute(known), plain) for side in sides]
        self._hypotheses = [
            *dict.fromkeys([*regime.given, *(each.substitute(known) for each in regime.given)])
        ]
        self._formulas = [*self.sides, *(each.left - each.right for each in self._hypotheses)]
        own = [stated(each) for each in self._hypotheses if regime.fixed.issuperset(each.variables)]
        seen: set[Formula] = set()
        needs = (need for each in self._formulas for need in _fixed_needs(each, regime.fixed, seen))
        self.parameters = Parameters(regime.fixed, _with_needs(supposing(own, whole & regime.fixed), needs))
        self.possible = EVERY_TREND
        self.witnessed: Collection[Trend] = ()
        self.entered = False
        self.regions: list[Orders] = []

    @property
    def settled(self) -> bool:
        shown = set(self.witnessed)
        return len(self.possible) <= 1 or self.possible <= shown or {Trend.VANISHES, Trend.GROWS} <= shown

    @cached_property
    def facts(self) -> Facts:
        """All that holds near the limit where the formulas have a value."""
        near = (statement for each in self.regime.limits for statement in nearness(each))
        facts = supposing([*map(stated, self._hypotheses), *near], self.regime.integers)
        return _with_needs(facts, (need for each in self._formulas for need in necessary(each)))

    def _leads(self, whole: bool, width: int) -> Summing:
        """For formulas in a new variable that tends to infinity."""
        names = self.regime.names
        name = fresh_name(next((stem for stem in "tsuk" if stem not in names), "t"), names)
        return Summing(Eventually(self.parameters, name, whole, width), self.is_defined)

    @cached_property
    def _only_limit(self) -> Limit | None:
        """The one variable of the sides that is not fixed, if it moves."""
        names = {name for side in self.sides for name in side.variables} - self.regime.fixed
        return (
            None if len(names) > 1 else self.regime.moving.get(min(names or self.regime.moving, default=""))
        )

    @cached_property
    def _approaches(self) -> list[tuple[int, Course, list[Node]]]:
        """In one variable: each side from which the limit may be approached, and the formulas there."""
        if not (limit := self._only_limit):
            return []
        found = []
        own = [each for each in self.regime.given if set(each.variables) - self.regime.fixed == {limit.name}]
        with suppress(*BEYOND):
            for side in limit.sides:
                leads = self._leads(limit.point == INFINITY and limit.name in self.regime.integers, WIDE)
                course = Course({limit.name: limit.position(variable(leads.facts.name), side)}, leads)
                if all(course.signs(each) & SIGNS[each.op] for each in own):
                    found.append((side, course, [course.node(each) for each in self.sides]))
            if not found:
                raise Unreachable
            return found
        return []

    def expand(self) -> bool:
        """Settle a comparison in one variable by the leading terms of the two sides."""
        with suppress(*BEYOND):
            if trends := [course.leads.trends(*nodes) for _, course, nodes in self._approaches]:
                self.possible = frozenset().union(*trends)
                return all(len(each) == 1 for each in trends)
        return False

    def eventually_smaller(self) -> str | None:
        for _, course, (f, g) in self._approaches:
            return {NEGATIVE: "f", POSITIVE: "g"}.get(course.leads.sign(course.leads.minus(f, g)))
        return None

    def _split(self, facts: Facts, depth: int) -> Iterator[Setting]:
        """Regions in which the base of each symbolic power has one sign."""
        setting = Setting(self.parameters, facts.hypotheses, facts.integers)
        atoms = (atom for side in self.sides for atom, _ in normal(side, setting).factors)
        bases = (atom.args[0] for atom in atoms if atom.kind in ("pow", "xlogy"))
        base = next((each for each in bases if len(setting.sign(each)) > 1), None)
        if base is None or not depth:
            yield setting
            return
        for sign in setting.sign(base):
            yield from self._split(
                Facts([*facts.hypotheses, (base, frozenset({sign}))], facts.integers), depth - 1
            )

    def survey(self, thorough: bool, deadline: float) -> None:
        """Give every part of the sides a magnitude."""
        with suppress(*BEYOND):
            regions, settings = [], list(self._split(self.facts, MAX_SPLITS))
            for facts in settings:
                orders = Orders(self.regime, facts, thorough, deadline)
                for side in self.sides:
                    orders.node(side)
                # With a path into the only region, there is no need to ask whether it is empty.
                regions += [orders] * ((self.entered and len(settings) == 1) or orders.laws.allows("true"))
            if not regions:
                raise Unreachable
            self.regions = regions

    def rule_out(self, thorough: bool, deadline: float) -> None:
        self.survey(thorough, deadline)
        with suppress(*BEYOND):
            self._narrow()

    def _logarithm(self, formula: Formula) -> Formula:
        """Factor by factor, for a product of powers of positive parts."""
        match formula.op, formula.args:
            case "exp", [a]:
                return a
            case "mul", args:
                return combined("add", list(map(self._logarithm, args)))
            case "div", [a, b]:
                return self._logarithm(a) - self._logarithm(b)
            case "sqrt", [a]:
                return self._logarithm(a) / 2
            case "pow", [a, b]:
                return b * self._logarithm(a)
        if self.facts.sign(normal(formula, self.facts)) != POSITIVE:
            raise Invalid("a factor is not seen to be positive")
        return apply("log", formula)

    def by_logarithms(self, deadline: float) -> Iterator[None]:
        """Rule trends out by log f - log g, the simpler where exponents vary. Yield when more is known."""
        parts = [part.op for side in self.sides for part in side.walk()]
        is_smooth = len(parts) <= MAX_LOGGED and {"floor", "ceiling", "min", "max"}.isdisjoint(parts)
        if not (is_smooth and any(map(_has_exponent, self.sides))):
            return
        with suppress(*BEYOND):
            gap = self._logarithm(self.sides[0] / self.sides[1])
            facts = Setting(self.parameters, self.facts.hypotheses, self.facts.integers)
            orders = Orders(self.regime, facts, False, deadline)
            h = orders.of(orders.term(gap))
            events = {
                Trend.VANISHES: both(h.negative, h.unbounded),
                Trend.STAYS: denied(h.unbounded),
                Trend.GROWS: both(h.positive, h.unbounded),
            }
            if not (self.entered or orders.laws.allows("true")):
                raise Unreachable
            for _ in chain([None], refinements(orders)):
                self.possible = frozenset(self._remaining(orders, events))
                yield

    def _remaining(self, orders: Orders, events: Mapping[Trend, str]) -> Iterator[Trend]:
        return (each for each in self.possible if each in self.witnessed or orders.laws.allows(events[each]))

    def _narrow(self) -> None:
        if self.regions:
            self.possible &= {trend for orders in self.regions for trend in self._allowed(orders)}

    def _allowed(self, orders: Orders) -> Iterator[Trend]:
        if orders.thorough:
            pairs = list(product(*(orders.term(side).parts for side in self.sides)))
            for a, b in pairs if len(pairs) <= MAX_PAIRED else ():
                orders.weigh(a, b)
        f, g = map(orders.node, self.sides)
        events = {
            Trend.VANISHES: g.outgrows(f),
            Trend.STAYS: both(f.nonzero, g.nonzero, f"(= {f.order} {g.order})"),
            Trend.GROWS: f.outgrows(g),
        }
        return self._remaining(orders, events)


def _term(source: Formula | Term, facts: Facts) -> Term:
    return normal(source, facts) if isinstance(source, Formula) else source
