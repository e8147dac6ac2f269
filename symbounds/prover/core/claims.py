"""The goals that settle a claim, for each verdict."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from symbounds.enclosures import Undefined, decide_at, enclose
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, apply, number, variable
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core.facts import ANY, POSITIVE, Facts
from symbounds.prover.core.goals import (
    Goal,
    Statement,
    assuming,
    definedness,
    goal_of,
    necessary,
    series_behaviour,
    stated,
    supposing,
)
from symbounds.prover.core.terms import Invalid, constant

# Values for the variables, and for calls of functions that have no definition.
Point = Mapping[Formula, Formula]


def _with_new(facts: Facts, statements: Iterable[Statement]) -> Facts:
    for statement in statements:
        if not goal_of(facts, statement).evident:
            facts = assuming(facts, statement)
    return facts


def domain_facts(claim: Claim) -> Facts:
    facts = supposing(map(stated, claim.given), claim.integers)
    return _with_new(facts, (each for given in claim.given for each in necessary(given.left - given.right)))


def _every_part(claim: Claim) -> list[Formula]:
    return [part for each in claim.relations + claim.given for part in (each.left - each.right).walk()]


def function_names(relations: Iterable[Relation]) -> list[str]:
    """Of the functions that have no definition."""
    return sorted({part.name for part in _every_part(Claim(tuple(relations))) if part.op == "call"})


def _refuse_extremes_of_lists(claim: Claim) -> None:
    """The normal form takes a variable for one number, which would make max(w, 0) + min(w, 0) equal to w."""
    parts = _every_part(claim)
    lists = {part.args[0] for part in parts if part.op in ("item", "len")}
    for part in parts:
        if part.op in ("min", "max") and lists.intersection(part.args):
            raise Invalid(f"{part} reads a list, and is outside the prover's language")


def truth_goals(claim: Claim, lemmas: Iterable[Relation] = ()) -> list[Goal]:
    """The lemmas and then the claim have a value and are true. Each may use the lemmas before it."""
    _refuse_extremes_of_lists(claim)
    facts = domain_facts(claim)
    goals: list[Goal] = []
    for relation, is_lemma in [
        *((each, True) for each in lemmas),
        *((each, False) for each in claim.relations),
    ]:
        difference = relation.left - relation.right
        goals += definedness(facts, difference)
        goals.append(goal_of(_with_new(facts, necessary(difference)), stated(relation)))
        facts = assuming(facts, stated(relation)) if is_lemma else facts
    return goals


def emptiness_goals(claim: Claim) -> list[Goal]:
    _refuse_extremes_of_lists(claim)
    return [Goal(domain_facts(claim), constant(0), POSITIVE)]


def at_point(formula: Formula, point: Point) -> Formula:
    values = {key.name: value for key, value in point.items() if key.op == "variable"}
    calls = {key.substitute(values): value for key, value in point.items() if key.op == "call"}

    def assigned(part: Formula) -> Formula:
        return calls.get(part) or part.with_args(*map(assigned, part.args))

    return assigned(formula.substitute(values))


def holding_goals(relation: Relation, point: Point) -> list[Goal]:
    """Enclosures settle a relation at a point, unless it is a tie or holds a series."""
    relation = Relation(at_point(relation.left, point), relation.op, at_point(relation.right, point))
    try:
        answer = decide_at(relation, {})
    except InputError as error:
        answer = False if isinstance(error, Undefined) else None
    if answer is False:
        raise Invalid(f"{relation} fails")
    if answer:
        return []
    return [*definedness(Facts(), relation.left, relation.right), goal_of(Facts(), stated(relation))]


def membership_goals(claim: Claim, point: Point) -> list[Goal]:
    """The point is in the claim's domain."""
    calls = [key for key in point if key.op == "call"]
    if any(variable(name) not in point for name in set(claim.variables).union(*(c.variables for c in calls))):
        raise Invalid("a variable has no value")
    if any(value.variables or any(part.op == "call" for part in value.walk()) for value in point.values()):
        raise Invalid("a value is not a number")
    # The arguments of a call must have values, since `at_point` drops them.
    numbers = [*point.values(), *(arg for call in calls for arg in call.args)]
    conditions = [Relation(each, "=", each) for each in numbers] + list(claim.given)
    conditions += [Relation(variable(n), "=", apply("floor", variable(n))) for n in sorted(claim.integers)]
    for a, b in combinations(calls, 2):
        if (a.name, len(a.args)) == (b.name, len(b.args)) and point[a] != point[b]:
            # One function has two values only at two places.
            gaps = (apply("abs", x - y) for x, y in zip(a.args, b.args, strict=True))
            conditions.append(Relation(apply("max", 0, *gaps), ">", number(0)))
    return [goal for each in conditions for goal in holding_goals(each, point)]


def has_calls(claim: Claim) -> bool:
    return any(part.op == "call" for part in _every_part(claim))


def violation_goals(claim: Claim, point: Point, link: int) -> list[Goal]:
    if not 0 <= link < len(claim.relations):
        raise Invalid("there is no such link")
    return holding_goals(claim.relations[link].negated(), point)


def no_value_goals(claim: Claim, point: Point, part: Formula) -> list[Goal]:
    """A part of the claim, outside any summand, has no value at the point."""
    if not any(part in outer_parts(side) for each in claim.relations for side in (each.left, each.right)):
        raise Invalid(f"{part} is not part of the claim")
    closed = at_point(part, point)
    try:
        enclose(closed, digits=1)
    except Undefined:
        return []
    except InputError:
        if closed.op == "sum" and closed.args[2].op == "oo":
            return series_behaviour(Facts(), closed, converges=False)
    for formula, signs in necessary(closed):
        if (broken := goal_of(Facts(), (formula, ANY - signs))).evident:
            return [broken]
    raise Invalid(f"{part} is not seen to lack a value")


def outer_parts(formula: Formula) -> list[Formula]:
    """Inner ones first."""
    inside = formula.args[formula.op in BINDERS :]
    return [*(part for arg in inside if arg.op != "oo" for part in outer_parts(arg)), formula]
