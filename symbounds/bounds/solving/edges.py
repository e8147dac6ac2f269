"""A set of values of one variable, told by its edges."""

from typing import NamedTuple

from symbounds.prover.core.facts import Signs
from symbounds.prover.core.terms import Invalid, Term

MAX_PIECES = 48


class Edge(NamedTuple):
    """The variable is above (side 1) or below (side -1) a term in the parameters."""

    at: Term
    side: int
    strict: bool

    @property
    def signs(self) -> Signs:
        return frozenset({self.side} if self.strict else {self.side, 0})


# A union of intersections.
Piece = tuple[Edge, ...]
Region = list[Piece]
EVERYWHERE: Region = [()]


def both(first: Region, second: Region) -> Region:
    if len(first) * len(second) > MAX_PIECES:
        raise Invalid("the solution set has too many pieces")
    return [tuple(dict.fromkeys(a + b)) for a in first for b in second]
