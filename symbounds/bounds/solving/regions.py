"""A claim as a region of one variable, with the pieces and edges that provably add nothing removed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

from symbounds.bounds.reasoning.context import GIVING_UP, Context, Needs, is_zero
from symbounds.bounds.reasoning.written import (
    needed_for_a_value,
    proves_written,
    require_a_value,
)
from symbounds.bounds.solving.divergences import through_divergence
from symbounds.bounds.solving.edges import EVERYWHERE, Edge, Piece, Region, both
from symbounds.bounds.solving.rules import Isolator
from symbounds.formulas import Formula, Relation
from symbounds.formulas.claim import SIGNS
from symbounds.prover.core.facts import ANY, NONNEGATIVE, POSITIVE, Hypothesis
from symbounds.prover.core.terms import Term, symbol
from symbounds.prover.search.shapes import replaced


def side_of(piece: Piece, side: int) -> Piece:
    return tuple(edge for edge in piece if edge.side == side)


def allowed_region(name: str, context: Context) -> tuple[Region, list[Relation]]:
    """What the hypotheses say of the variable, and those that were not solved for it."""
    about = sorted(
        (each for each in context.given if name in each.variables), key=lambda each: len(str(each))
    )
    known, region = [each for each in context.given if each not in about], EVERYWHERE
    unsolved = []
    for each in about:
        earlier = Context(known, context.integers - {name}, context.clock, context.names)
        try:
            region = both(region, claim_region([each], name, earlier))
        except (Needs, *GIVING_UP):
            unsolved.append(each)
        known.append(each)
    return region, unsolved


def _without_divergence(formula: Formula, name: str) -> Formula:
    """With the arguments alone in the place of the one that holds the variable."""
    return formula.transform(
        lambda node: Formula("add", node.args) if node.op == "kl" and name in node.args[1].variables else node
    )


def claim_region(relations: Iterable[Relation], name: str, context: Context) -> Region:
    """Where, among the points of the context, the relations have a value and are true."""
    region = EVERYWHERE
    for relation in relations:
        difference = relation.left - relation.right
        for formula, signs in needed_for_a_value(context, difference):
            term = formula if isinstance(formula, Term) else context.term(formula)
            if proves_written(context, formula, signs):
                context = context if context.facts.sign(term) <= signs else context.knowing(term, signs)
                continue
            region = both(region, Isolator(name, context).region(term, signs))
            if not region:
                return []
            context = context.assuming(term, signs)
        found = through_divergence(relation, name, context)
        # A divergence that was inverted is finite on the region that came of it.
        require_a_value(
            context, difference if found is None else _without_divergence(difference, name), [name]
        )
        if found is None:
            found = Isolator(name, context).region(context.term(difference), SIGNS[relation.op])
        region = both(region, found)
    return region


@dataclass
class Pruner:
    """Every point of the region in `allowed` is known to satisfy `satisfied`."""

    name: str
    context: Context
    allowed: Piece = ()
    satisfied: Sequence[Hypothesis] = ()

    def _above(self, a: Term, b: Term, strictly: bool) -> bool:
        if is_zero(a - b):
            return not strictly
        return self.context.proves(a - b, POSITIVE if strictly else NONNEGATIVE)

    def implies(self, first: Edge, second: Edge) -> bool:
        side = first.side
        return side == second.side and self._above(
            first.at * side, second.at * side, second.strict > first.strict
        )

    def covers(self, outer: Piece, inner: Piece) -> bool:
        return all(edge in inner or any(self.implies(each, edge) for each in inner) for edge in outer)

    def _is_excluded(self, edge: Edge) -> bool:
        """The end of the hypotheses' range is no solution, so it is not the end of a piece."""
        if self.allowed == (edge,) and not edge.strict:
            for term, signs in self.satisfied:
                with suppress(*GIVING_UP):
                    there = replaced(term, symbol(self.name), edge.at, self.context.facts)
                    if self.context.proves(there, ANY - signs):
                        return True
        return False

    def _trimmed(self, piece: Piece) -> Piece | None:
        edges = list(piece)
        for edge in piece:
            if any(self.implies(other, edge) for other in edges if other != edge):
                edges.remove(edge)
        lows, highs = side_of(tuple(edges), 1), side_of(tuple(edges), -1)
        if any(self._above(a.at, b.at, not (a.strict or b.strict)) for a in lows for b in highs):
            return None
        if len(edges) > 1 and len(lows) == 1 and self._is_excluded(lows[0]):
            return None
        if len(lows) == 2 and not highs and self._is_excluded(lows[0]):
            return lows[1:]
        return tuple(edges)

    def _joined(self, left: Piece, right: Piece) -> Piece | None:
        if self.covers(left, right):
            return left
        lows, highs = side_of(left, 1), side_of(right, -1)
        touching = (
            self._above(a.at, b.at, a.strict and b.strict)
            for a in side_of(left, -1)
            for b in side_of(right, 1)
        )
        return (
            lows + highs if all(touching) and self.covers(lows, right) and self.covers(highs, left) else None
        )

    def _position(self, piece: Piece) -> tuple[bool, bool, float]:
        ends = [sample.value(edge.at) for sample in self.context.samples[:1] for edge in side_of(piece, 1)]
        start = max((float(end.mid()) for end in ends if end is not None), default=0.0)
        return bool(side_of(piece, 1)), not side_of(piece, -1), start

    def pruned(self, region: Region) -> Region:
        trimmed = map(self._trimmed, dict.fromkeys(region))
        pieces = list(dict.fromkeys(piece for piece in trimmed if piece is not None))
        while True:
            for left, right in permutations(pieces, 2):
                if (joined := self._joined(left, right)) is not None:
                    pieces = [*(each for each in pieces if each not in (left, right, joined)), joined]
                    break
            else:
                return sorted(pieces, key=self._position)
