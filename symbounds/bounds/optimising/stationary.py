"""Minima in closed form. A minimum is global because the sign of the derivative is known everywhere."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbounds.bounds.optimising.posynomials import by_means
from symbounds.bounds.reasoning.context import GIVING_UP, Context, Needs
from symbounds.bounds.solving.edges import Piece, Region, both
from symbounds.bounds.solving.regions import Pruner, allowed_region, side_of
from symbounds.bounds.solving.rules import Isolator
from symbounds.formulas import INFINITY, Formula, Relation, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.tree import combined
from symbounds.prover.core.calculus import derivative, smoothness
from symbounds.prover.core.expansions import Expander
from symbounds.prover.core.facts import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Hypothesis
from symbounds.prover.core.goals import definedness, fresh_name
from symbounds.prover.core.normal import log
from symbounds.prover.core.terms import Invalid, Term, symbol
from symbounds.prover.search.shapes import OPS, replaced


class Minimum(NamedTuple):
    """Where the conditions hold. An infinite place or value is a formula. `side` is that of an end."""

    at: Mapping[str, Term | Formula]
    value: Term | Formula
    conditions: tuple[Hypothesis, ...] = ()
    attained: bool = True
    side: int = 0


def at_point(term: Term, at: Mapping[str, Term | Formula], context: Context) -> Term:
    return context.term(term.formula.substitute({name: as_formula(x) for name, x in at.items()}))


def as_formula(x: Term | Formula) -> Formula:
    return x.formula if isinstance(x, Term) else x


def _for_a_value(formulas: Sequence[Formula], context: Context) -> list[Hypothesis]:
    goals = (goal for goal in definedness(context.facts, *formulas) if not goal.evident)
    return [(goal.term, goal.signs) for goal in goals if not context.proves(goal.term, goal.signs)]


def unmet(hypothesis: Relation, at: Mapping[str, Term | Formula], context: Context) -> list[Hypothesis]:
    """What is left to show of it at a point. A term has its sign only where it has a value."""
    there = (hypothesis.left - hypothesis.right).substitute({name: as_formula(x) for name, x in at.items()})
    gap, signs = context.term(there), SIGNS[hypothesis.op]
    return _for_a_value([there], context) if context.facts.sign(gap) <= signs else [(gap, signs)]


def _others(name: str, context: Context) -> Context:
    given = [each for each in context.given if name not in each.variables]
    return Context(given, context.integers, context.clock, [each for each in context.names if each != name])


def interval_of(name: str, context: Context) -> Piece:
    allowed, unsolved = allowed_region(name, context)
    if unsolved:
        raise Invalid(f"{unsolved[0]} is not solved for {name}")
    # The ends replace the hypotheses on the variable, so none may be dropped on the strength of those.
    allowed = Pruner(name, _others(name, context)).pruned(allowed)
    if len(allowed) != 1:
        raise Invalid(f"the range of {name} is not an interval")
    return allowed[0]


def without(name: str, ends: Piece, context: Context) -> Context:
    """The hypotheses on the others: that the variable has room is one of them."""
    rest = _others(name, context)
    for condition in _room(ends):
        rest = rest.assuming(*condition)
    return rest


def _room(ends: Piece) -> Iterator[Hypothesis]:
    for low in side_of(ends, 1):
        for high in side_of(ends, -1):
            yield high.at - low.at, POSITIVE if low.strict or high.strict else NONNEGATIVE


def room_for(names: Sequence[str], narrowed: Context, wide: Context) -> Iterator[Hypothesis]:
    """What the parameters must meet for the variables to keep a point once their range is narrowed."""
    for name in names if narrowed.given != wide.given else ():
        with suppress(Needs, *GIVING_UP):
            for gap, signs in _room(interval_of(name, narrowed)):
                if gap.variables and gap.variables.isdisjoint(names) and not wide.proves(gap, signs):
                    yield gap, signs


def _interior(name: str, ends: Piece, context: Context) -> Context:
    for edge in ends:
        context = context.assuming((symbol(name).term - edge.at) * edge.side, POSITIVE)
    return context


def _rising(term: Term, name: str, context: Context) -> Region:
    """Where the term does not fall. It is continuous, and smooth but for the corners of a maximum."""
    isolator = Isolator(name, context)
    if corner := next((a for a, _ in term.factors if a.kind == "max" and name in a.variables), None):
        region: Region = []
        for larger, smaller in (corner.args, corner.args[::-1]):
            branch = replaced(term, corner, larger, context.facts)
            region += both(isolator.region(larger - smaller, NONNEGATIVE), _rising(branch, name, context))
        return region
    if not all(context.proves(*condition) for condition in smoothness(term, name)):
        raise Invalid(f"it is not seen to be smooth in {name}")
    # A positive product rises with its logarithm, whose derivative has no high powers.
    product = len(term.parts) == 1 and context.facts.sign(term) == POSITIVE
    slope = derivative(log(term, context.facts) if product else term, name)
    return isolator.region(
        slope, POSITIVE if slope.parts and context.facts.sign(slope) <= NONPOSITIVE else NONNEGATIVE
    )


def _at_end(term: Term, name: str, ends: Piece, side: int, context: Context) -> Minimum:
    edges = side_of(ends, side)
    place = (
        context.term(combined("max" if side > 0 else "min", [e.at.formula for e in edges])) if edges else None
    )
    if place is not None and not any(edge.strict for edge in edges):
        return Minimum({name: place}, at_point(term, {name: place}, context), side=side)
    t = variable(fresh_name("t", context.names, term.variables))
    rest = without(name, ends, context)
    rest = rest.assuming(rest.term(t) - 3, POSITIVE)
    approach = -side * t if place is None else place.formula + side / t
    expander = Expander(t.name, rest.facts, 3)
    limit, unbounded = expander.limit(at_point(term, {name: approach}, rest))
    if not all(context.decide(*condition) for condition in expander.conditions):
        raise Invalid("the limit is not found")
    if unbounded and not context.direction(limit):
        raise Invalid("the limit is not found")
    value = limit if not unbounded else INFINITY if context.direction(limit) > 0 else -INFINITY
    return Minimum(
        {name: (INFINITY if side < 0 else -INFINITY) if place is None else place}, value, attained=False
    )


def along(term: Term, name: str, context: Context) -> list[Minimum]:
    """The cases of the minimum in one variable: the stationary point first, if there is one."""
    ends = interval_of(name, context)
    inside = _interior(name, ends, context)
    region = Pruner(name, context).pruned(both([ends], _rising(term, name, inside)))
    own = [[edge for edge in piece if edge[:2] not in {each[:2] for each in ends}] for piece in region]
    if own in ([], [[]]):
        return [_at_end(term, name, ends, 1 if own else -1, context)]
    rest = without(name, ends, context)
    if len(own) == 1 and len(own[0]) == 1 and own[0][0].side > 0:
        # It falls up to this point, and rises after it.
        turn = own[0][0].at
        room = [((turn - edge.at) * edge.side, edge) for edge in ends]
        room = [
            (gap, edge)
            for gap, edge in room
            if not rest.proves(gap, POSITIVE if edge.strict else NONNEGATIVE)
        ]
        if beyond := next((edge for gap, edge in room if rest.proves(gap, NONPOSITIVE)), None):
            return [_at_end(term, name, ends, beyond.side, context)]
        conditions = tuple((gap, POSITIVE if edge.strict else NONNEGATIVE) for gap, edge in room)
        within = rest
        for condition in conditions:
            within = within.assuming(*condition)
        cases = [Minimum({name: turn}, at_point(term, {name: turn}, within), conditions)]
        for (gap, edge), (_, signs) in zip(room, conditions, strict=True):
            cases.append(
                _at_end(term, name, ends, edge.side, context)._replace(conditions=((gap, ANY - signs),))
            )
        return cases
    # A minimum is at an end, or where a rise begins.
    candidates = [_at_end(term, name, ends, side, context) for side in (1, -1)]
    for turn in dict.fromkeys(edge.at for piece in own for edge in piece if edge.side > 0):
        if all(rest.decide((turn - edge.at) * edge.side, POSITIVE) for edge in ends):
            candidates.insert(0, Minimum({name: turn}, at_point(term, {name: turn}, rest)))
    best = candidates[0]
    for other in candidates[1:]:
        if isinstance(best.value, Term) and isinstance(other.value, Term):
            best = best if rest.decide(other.value - best.value, NONNEGATIVE) else other
        elif best.value == INFINITY or other.value == -INFINITY:
            best = other
    return [best]


class Reduced(NamedTuple):
    """A problem in fewer variables; `fixed` gives the best values of the others by those that are left."""

    fixed: Mapping[str, Term]
    names: tuple[str, ...]
    context: Context

    def fixing(self, name: str, place: Term, ends: Piece) -> "Reduced":
        context = without(name, ends, self.context)
        fixed = {each: at_point(x, {name: place}, context) for each, x in self.fixed.items()}
        return Reduced({**fixed, name: place}, tuple(each for each in self.names if each != name), context)

    def completed(self, minimum: Minimum) -> Minimum:
        earlier = {name: at_point(x, minimum.at, self.context) for name, x in self.fixed.items()}
        # An open end is no point of the context, so what follows the variable there may have no value.
        if not minimum.attained and _for_a_value([x.formula for x in earlier.values()], self.context):
            raise Invalid("the limit is not found")
        return minimum._replace(at={**earlier, **minimum.at})


def on_the_boundary(term: Term, names: Sequence[str], context: Context) -> Reduced:
    """Each variable in which the term is monotone goes to the end of its range, while another is left."""
    reduced = Reduced({}, tuple(names), context)
    for name in names[::-1]:
        with suppress(*GIVING_UP):
            context = reduced.context
            now, ends = at_point(term, reduced.fixed, context), interval_of(name, context)
            smooth = reduced.names[1:] and all(context.proves(*each) for each in smoothness(now, name))
            for side, signs in ((1, NONNEGATIVE), (-1, NONPOSITIVE)) if smooth else ():
                edges = side_of(ends, side)
                if len(edges) == 1 and not edges[0].strict and context.proves(derivative(now, name), signs):
                    reduced = reduced.fixing(name, edges[0].at, ends)
                    break
    return reduced


def unconstrained(term: Term, names: Sequence[str], context: Context, through: Term | None = None) -> Minimum:
    """The minimum with no more than the signs of the variables kept. Its conditions are the constraints.

    `through` maps the positive axis onto itself, and is put for the one variable.
    """
    given = [each for each in context.given if not set(names).intersection(each.variables)]
    for name in names:
        if (signs := context.facts.sign(symbol(name).term)) in (POSITIVE, NEGATIVE, NONNEGATIVE, NONPOSITIVE):
            given.append(Relation(variable(name), OPS[signs], number(0)))
    free = Context(given, context.integers, context.clock, context.names)
    reduced = Reduced({}, tuple(names), free)
    if through is not None:
        reduced, term = reduced._replace(fixed={"": through}), at_point(term, {names[0]: through}, free)
    if means := by_means(term, names, free):
        fixed = {name: at_point(x, means[0], free) for name, x in reduced.fixed.items()}
        reduced, term = Reduced(fixed | means[0], (), free), means[1]
    while reduced.names:
        for name in reduced.names:
            try:
                best, *others = along(term, name, reduced.context)
            except GIVING_UP:
                continue
            except Needs as needed:
                if needed.term.variables.intersection(names):
                    continue
                raise
            if best.attained and not (others and reduced.names[1:]) and isinstance(best.value, Term):
                place, term = best.at[name], best.value
                assert isinstance(place, Term)
                reduced = reduced.fixing(name, place, interval_of(name, reduced.context))
                break
        else:
            raise Invalid("no closed form was found")
    if through is not None:
        reduced = reduced._replace(fixed={names[0]: reduced.fixed[""]})
    constraints = [each for each in context.given if set(names).intersection(each.variables)]
    needed_here = [need for each in constraints for need in unmet(each, reduced.fixed, reduced.context)]
    return Minimum(reduced.fixed, term, tuple(needed_here))


def minima(term: Term, names: Sequence[str], context: Context) -> list[Minimum]:
    """In one variable the cases are exhaustive. In several, only the interior one may be found."""
    reduced = on_the_boundary(term, names, context)
    term = at_point(term, reduced.fixed, reduced.context)
    if len(reduced.names) == 1:
        return list(map(reduced.completed, along(term, reduced.names[0], reduced.context)))
    best = unconstrained(term, reduced.names, reduced.context)
    if not any(sample.satisfies(best.conditions) for sample in context.samples):
        raise Invalid(
            "the stationary point breaks a constraint, and no closed form was found on the boundary"
        )
    return [reduced.completed(best)]
