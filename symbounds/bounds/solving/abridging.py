"""Solving a claim with letters for its bulky parts, and with an inverse of kl opened first. Trusted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symbounds.bounds.reasoning.context import Context, meets, under_conditions
from symbounds.bounds.reasoning.letters import Letters
from symbounds.bounds.reasoning.stand_ins import mapped
from symbounds.bounds.solving.divergences import opened
from symbounds.bounds.solving.solution import Solution
from symbounds.bounds.solving.symbolic import stated_conditions
from symbounds.formulas import Claim, Relation
from symbounds.prover.core.terms import Invalid

MAX_UNABRIDGED = 60
Relations = tuple[Relation, ...]
Method = Callable[[Claim, str, Context, Relations], Solution]


def _abridged(
    method: Method, opening: bool, claim: Claim, name: str, start: Context, assumed: Relations
) -> Solution:
    def shorten(context: Context) -> tuple[Relations, Letters]:
        relations, context = opened(claim.relations, name, context) if opening else (claim.relations, context)
        letters = Letters(context, [name])
        return tuple(
            Relation(letters.abridged(r.left), r.op, letters.abridged(r.right)) for r in relations
        ), letters

    (relations, letters), context, needs = under_conditions(start.favouring(claim.relations), shorten)
    if relations == claim.relations:
        return method(claim, name, start, assumed)
    given, names = context.given + letters.signs, (*context.names, *letters.parts)
    short = replace(claim, relations=relations, given=given)
    found = method(short, name, Context(given, context.integers, context.clock, names), ())
    found = mapped(found, lambda formula: formula.substitute(letters.parts))
    # The conditions were chosen for letters that vary freely, as the parts may not.
    if not any(meets(sample, found.conditions) for sample in context.domain.samples(300)):
        if sum((each.left - each.right).extent for each in claim.relations) > MAX_UNABRIDGED:
            raise Invalid("no closed form was found under conditions that can be met")
        return method(claim, name, start, assumed)
    sources = [side for each in claim.relations for side in (each.left, each.right)]
    earlier = stated_conditions(assumed, needs, start, *sources)
    return replace(found, claim=claim, conditions=tuple(dict.fromkeys(earlier + found.conditions)))


def abridging(method: Method) -> Method:
    """Opening an inverse makes a new bulky part, and is quicker once the old ones are letters."""
    return partial(_abridged, partial(_abridged, method, True), False)
