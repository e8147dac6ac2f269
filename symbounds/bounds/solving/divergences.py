"""Inverting the binary relative entropy, where it holds every occurrence of the variable. Trusted."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.bounds.reasoning.context import Context
from symbounds.bounds.reasoning.written import (
    decide_defined,
    with_sign,
)
from symbounds.bounds.simplifying.writing import Writer
from symbounds.bounds.solving.edges import EVERYWHERE, Edge, Region, both
from symbounds.bounds.solving.rules import Isolator
from symbounds.enclosures import decide_at
from symbounds.formulas import Claim, Formula, Relation, apply, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.prover.core.facts import NONNEGATIVE, NONPOSITIVE, POSITIVE
from symbounds.prover.core.goals import fresh_name, necessary
from symbounds.prover.core.terms import Invalid
from symbounds.prover.search.shapes import OPS


def _outer(
    relation: Relation, name: str, context: Context, kinds: Sequence[str]
) -> tuple[Formula, Formula, Region] | None:
    """The function that holds the variable; the relation's gap with a letter for it; where that is true."""
    difference = relation.left - relation.right
    for node in difference.walk():
        if node.op in kinds and name in node.args[1].variables and name not in node.args[0].variables:
            stand_in = variable(fresh_name("w", context.names, difference.variables, context.facts.variables))
            outer = difference.transform(lambda each: stand_in if each == node else each)  # noqa: B023
            if name in outer.variables:
                return None
            given = (*context.given, Relation(stand_in, ">=", number(0)))
            inner = Context(given, context.integers, context.clock, context.names)
            return node, outer, Isolator(stand_in.name, inner).region(inner.term(outer), SIGNS[relation.op])
    return None


def through_divergence(relation: Relation, name: str, context: Context) -> Region | None:
    if not (outer := _outer(relation, name, context, ("kl", "klinv"))):
        return None
    node, _, values = outer
    found: Region = []
    for piece in values:
        bounded = node.op != "kl" or any(edge.side < 0 for edge in piece)
        part = EVERYWHERE if bounded else _finite(node, name, context)
        for edge in piece:
            part = both(part, (_divergence if node.op == "kl" else _inverse)(node, edge, name, context))
        found += part
    return found


def opened(
    relations: Sequence[Relation], name: str, context: Context
) -> tuple[tuple[Relation, ...], Context]:
    """For 0 <= q < r < 1, klinv(q, c) <= r is 0 <= c <= kl(q, r). The context comes to know kl(q, r) > 0."""
    if len(relations) == 1 and (found := _outer(relations[0], name, context, ["klinv"])):
        node, outer, values = found
        known = {*context.names, *context.facts.variables}
        plain = all(known.issuperset(part.variables) for part, _ in necessary(outer))
        if plain and [[edge.side for edge in piece] for piece in values] == [[-1]]:
            (q, c), edge = node.args, values[0][0]
            r = Writer(context.facts, [outer]).write(edge.at)
            divergence = apply("kl", q, r)
            if (
                decide_defined(context, outer)
                and decide_defined(context, q)
                and context.decide(context.term(q), NONNEGATIVE)
                and all(context.decide(context.term(gap), POSITIVE) for gap in (r - q, 1 - r))
            ):
                links = (Relation(number(0), "<=", c), Relation(c, OPS[edge.signs], divergence))
                return links, with_sign(context, divergence, POSITIVE)
    return tuple(relations), context


def _finite(node: Formula, name: str, context: Context) -> Region:
    """kl(q, p) is infinite at p = 0 unless q = 0, and at p = 1 unless q = 1."""
    (q, p), region = node.args, EVERYWHERE
    for weight, room in ((q, p), (1 - q, 1 - p)):
        if context.decide(context.term(weight), POSITIVE):
            region = both(region, Isolator(name, context).region(context.term(room), POSITIVE))
    return region


def _divergence(node: Formula, edge: Edge, name: str, context: Context) -> Region:
    """kl(q, p) falls to 0 at p = q and rises after it; it is infinite at both ends if 0 < q < 1."""
    (q, p), level = node.args, edge.at.formula
    if not context.decide(edge.at, NONNEGATIVE):
        return EVERYWHERE * (edge.side > 0)
    if edge.signs != NONPOSITIVE and not context.decide(context.term(q * (1 - q)), POSITIVE):
        raise Invalid("no closed form was found")
    low, high = context.term(1 - apply("klinv", 1 - q, level)), context.term(apply("klinv", q, level))
    return Isolator(name, context).between(context.term(p), low, high, edge.signs)


def _inverse(node: Formula, edge: Edge, name: str, context: Context) -> Region:
    """For q < 1, klinv(q, c) rises strictly from q towards 1."""
    (q, c), level = node.args, edge.at.formula
    if not context.decide(context.term(1 - q), POSITIVE):
        raise Invalid("no closed form was found")
    if not context.decide(context.term(level - q), NONNEGATIVE):
        return EVERYWHERE * (edge.side > 0)
    if not context.decide(context.term(1 - level), POSITIVE):
        return EVERYWHERE * (edge.side < 0)
    return Isolator(name, context).region(context.term(c - apply("kl", q, level)), edge.signs)


def known_of_inverses(region: Region, context: Context) -> Context:
    """q <= klinv(q, c) <= 1, and it is below 1 if q is."""
    atoms = {
        atom for piece in region for edge in piece for atom, _ in edge.at.factors if atom.kind == "klinv"
    }
    for atom in sorted(atoms, key=lambda each: each.key):
        below_one = POSITIVE if context.facts.sign(-atom.args[0] + 1) == POSITIVE else NONNEGATIVE
        context = context.knowing(atom.term - atom.args[0], NONNEGATIVE).knowing(-atom.term + 1, below_one)
    return context


def without_inverse(claim: Claim) -> Claim:
    """For numbers 0 <= q < r < 1, klinv(q, c) compares with r as c >= 0 does with kl(q, r)."""
    relations: list[Relation] = []
    for each in claim.relations:
        inverse, level = sorted((each.left, each.right), key=lambda side: side.op != "klinv")
        if inverse.op == "klinv" and not (inverse.args[0].variables or level.variables):
            q, c = inverse.args
            order = (Relation(number(0), "<=", q), Relation(q, "<", level), Relation(level, "<", number(1)))
            if all(decide_at(link, {}) for link in order):
                sides = (c, apply("kl", q, level))[:: 1 if each.left is inverse else -1]
                relations += [Relation(sides[0], each.op, sides[1]), Relation(c, ">=", number(0))]
                continue
        relations.append(each)
    return replace(claim, relations=tuple(relations))
