"""A claim solved in closed form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import permutations

from flint import arb

from symbounds.bounds.reasoning.context import GIVING_UP, Context, Needs, is_zero, under_conditions
from symbounds.bounds.simplifying.writing import Writer, size
from symbounds.bounds.solving.divergences import known_of_inverses
from symbounds.bounds.solving.edges import Edge, Piece, Region, both
from symbounds.bounds.solving.lambert import enlarged
from symbounds.bounds.solving.regions import Pruner, allowed_region, claim_region, side_of
from symbounds.bounds.solving.rules import Isolator
from symbounds.bounds.solving.solution import Solution, Stretch
from symbounds.enclosures import Undefined
from symbounds.enclosures.balls import Imprecise
from symbounds.enclosures.points import holds_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, apply, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import Signs
from symbounds.prover.core.goals import definedness
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Term, symbol
from symbounds.prover.search.domains import Sample, placed_values
from symbounds.prover.search.shapes import OPS


def plainly(term: Term, signs: Signs, context: Context, *sources: Formula) -> list[Relation]:
    """A condition, solved for one of its variables where that is shorter: log(G) > 0 is G > 1."""
    writer = Writer(context.facts, sources)
    options = [[writer.relation(term, signs)]]
    glance = Context(
        context.given, context.integers, context.clock.without_prover(), context.names, context.facts
    )
    glance.samples = []
    for name in sorted(term.variables) if len(term.parts) < 5 else ():
        with suppress(Needs, *GIVING_UP):
            if len(region := Isolator(name, glance).region(term, signs)) == 1 and region[0]:
                options.append(
                    [Relation(variable(name), OPS[e.signs], writer.write(e.at)) for e in region[0]]
                )
    return min(reversed(options), key=lambda option: sum(map(_awkwardness, option)))


def _awkwardness(relation: Relation) -> float:
    """T >= 8 log(N) reads better than N <= exp(T/8)."""
    return (
        size(relation.left)
        + size(relation.right)
        + 6 * any(node.op == "exp" for node in relation.right.walk())
    )


def stated_conditions(
    assumed: Sequence[Relation], needs: Sequence[Needs], before: Context, *sources: Formula
) -> tuple[Relation, ...]:
    """Each is written with no more than was known when it was asked for. One that the others imply goes."""
    stated = list(assumed)
    for each in needs:
        stated += plainly(each.term, each.signs, before, *sources)
        before = before.assuming(each.term, each.signs)
    stated = list(dict.fromkeys(stated))
    for condition in sorted(stated, key=_awkwardness, reverse=True):
        others = [each for each in stated if each != condition and each.variables == condition.variables]
        with suppress(*GIVING_UP):
            known, gap = Context(others, (), before.clock), condition.left - condition.right
            # A condition also says that it has a value: log(a) != 0 is more than a < 1 gives.
            if (
                len(condition.variables) == 1
                and known.facts.sign(known.term(gap)) <= SIGNS[condition.op]
                and all(goal.evident for goal in definedness(known.facts, gap))
            ):
                stated.remove(condition)
    return tuple(stated)


def _stretch(piece: Piece, allowed: Piece, name: str, whole: bool, writer: Writer) -> Stretch:
    @cache
    def end(edge: Edge) -> Formula:
        if not whole:
            return writer.write(edge.at)
        rounding = "ceiling" if (edge.side > 0) != edge.strict else "floor"
        rounded = apply(rounding, writer.write(edge.at))
        rounded = rounded + 1 if edge.strict and edge.side > 0 else rounded - 1 if edge.strict else rounded
        term = normal(rounded, writer.facts)
        return rounded if any(atom.kind == "floor" for atom, _ in term.factors) else writer.write(term)

    sides = [side_of(piece, side) for side in (1, -1)]
    lower, upper = (
        combined(op, list(map(end, edges))) if edges else None
        for op, edges in zip(("max", "min"), sides, strict=True)
    )
    own = [edge for edges in sides for edge in edges if edge not in allowed]
    relations = [
        Relation(variable(name), OPS[e._replace(strict=e.strict and not whole).signs], end(e)) for e in own
    ]
    if len(piece) >= 2 and all(sides) and lower == upper and lower is not None:
        relations = [Relation(variable(name), "=", lower)]
    elif len(own) == 2 and own[0].side != own[1].side and is_zero(own[0].at - own[1].at) and not whole:
        relations = [Relation(variable(name), "=", end(own[0]))]
    kinds = [{whole or not edge.strict for edge in edges} for edges in sides]
    closed = [None if len(kind) > 1 else all(kind) for kind in kinds]
    return Stretch(lower, upper, tuple(relations), *closed)


def _agrees(claim: Claim, name: str, region: Region, context: Context) -> bool:
    """A guard against a faulty rule: enclosures must not contradict the region, even just beside its ends."""
    x = symbol(name)
    for sample in context.samples[:12]:
        ends = [sample.value(edge.at) for edge in {edge for piece in region for edge in piece}]
        beside = [(end * arb(step)).mid() for end in ends if end is not None for step in (0.999, 1.001)]
        for value in (sample.values[x], *beside):
            there = Sample((), placed_values(sample.values) | {x: value})
            inside = any(all(there.signs(x.term - e.at) <= e.signs for e in piece) for piece in region)
            outside = all(any(not there.signs(x.term - e.at) & e.signs for e in piece) for piece in region)
            if there.satisfies(context.facts.hypotheses):
                try:
                    holds = all(holds_at(each, there.point) for each in claim.relations)
                except Undefined:
                    holds = False
                except (Imprecise, InputError):
                    continue
                if outside if holds else inside:
                    return False
    return True


def _solution_set(claim: Claim, name: str, context: Context) -> tuple[Region, Pruner]:
    region, (allowed, unsolved) = claim_region(claim.relations, name, context), allowed_region(name, context)
    allowed = Pruner(name, context).pruned(allowed)
    # The region says nothing of a point that breaks a hypothesis, as an allowed one may if some are unsolved.
    satisfied = [(context.term(r.left - r.right), SIGNS[r.op]) for r in claim.relations if not unsolved]
    pruner = Pruner(
        name, known_of_inverses(region, context), allowed[0] if len(allowed) == 1 else (), satisfied
    )
    return pruner.pruned(both(allowed, region)), pruner


def closed_form(claim: Claim, name: str, start: Context, assumed: Sequence[Relation] = ()) -> Solution:
    """The context has the variable as a real one; if it is an integer, the ends are rounded inward."""
    # Of the cases that the signs of the parameters open, one with solutions says the most.
    start = start.favouring(claim.relations)
    (region, pruner), context, conditions = under_conditions(start, partial(_solution_set, claim, name))
    common = pruner.allowed
    if not _agrees(claim, name, region, context):
        raise Invalid("a closed form was found, but failed its check")

    sources = [side for each in claim.relations for side in (each.left, each.right)]
    inverted = [(a.args[0], b) for a, b in permutations(sources, 2) if a.op == "klinv"]
    sources += [apply("kl", *pair) for pair in inverted]
    writer, whole = Writer(context.facts, sources), name in claim.integers
    stretches = tuple(_stretch(piece, common, name, whole, writer) for piece in region)
    solution = Solution(
        claim,
        name,
        "exact",
        stretches,
        stated_conditions(assumed, conditions, start, *sources),
        verified=True,
    )
    outer = (*side_of(region[0], 1), *side_of(region[-1], -1)) if region[1:] else ()
    solution = replace(solution, ordered=all(pruner.covers(outer, piece) for piece in region))
    own = [edge for piece in region[-1:] for edge in piece if edge not in common]
    edges = side_of(tuple(own), -1) or own
    with suppress(*GIVING_UP):
        if (
            len(edges) == 1
            and (solution.ordered or edges[0].side > 0)
            and all(each.op != "=" for each in claim.relations)
            and (larger := enlarged(edges[0].at, context))
        ):
            relation = Relation(variable(name), OPS[edges[0].signs], writer.write(larger))
            solution = replace(solution, elementary=relation)
    return solution
