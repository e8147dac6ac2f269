"""Conditions on a symbol that the text states and that were not read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from symbounds.formulas import Formula, Relation
from symbounds.referee.manuscripts.language.notation import Notation
from symbounds.referee.manuscripts.language.quantities import is_aggregate, leaves, sides, stem, symbols
from symbounds.referee.manuscripts.language.showing import shown
from symbounds.referee.manuscripts.problems import Problem, index_letters

# In `Limit.beside`, it stands for any sum, expectation, norm or sequence.
AGGREGATES = "∑"
# A simplex, a ball or a sphere.
_WELL_KNOWN = re.compile(r"Delta|[BS](?:_cal)?$")


class Lifted(StrEnum):
    """By what kind of given the author is taken to have said the same."""

    NEVER = "never"
    BY_EQUATION = "equation"
    # One that has two symbols, or an equation.
    BY_TIE = "tie"
    BY_HYPOTHESIS = "hypothesis"


@dataclass(frozen=True)
class Limit:
    """With `beside`, it matters only to a link that has one of those symbols too.
    Likewise `of_vectors` and `indices` tell which uses of the name it is about.

    With no name, it is about the whole link. If it `varies`, the symbol may not keep its value within a link.
    """

    name: str
    words: str
    lifted: Lifted = Lifted.NEVER
    beside: frozenset[str] = frozenset()
    varies: bool = False
    of_vectors: bool = True
    indices: int | None = None

    @property
    def is_total(self) -> bool:
        """Whether no counterexample can respect it."""
        return self.varies or not self.name

    def _lifts(self, given: Relation) -> bool:
        names = symbols(*sides([given]))
        kinds = {Lifted.BY_HYPOTHESIS: True, Lifted.BY_EQUATION: given.op == "="}
        kinds[Lifted.BY_TIE] = given.op == "=" or len(names - index_letters(sides([given]))) > 1
        return kinds.get(self.lifted, False) and (not self.name or self.name in names)

    def applies(self, problem: Problem, has_definitions: bool) -> bool:
        firm = [each.relation for each in problem.hypotheses if not each.soft]
        if any(map(self._lifts, firm)):
            return False
        if not self.name:
            return not has_definitions
        goal = list(sides([problem.goal]))
        found = (x for side in (*goal, *sides(firm)) for x in leaves(side) if x.op != "call")
        own = [
            x for x in found if stem(x) == self.name and (self.of_vectors or not problem.typing.is_vector(x))
        ]
        own = [x for x in own if self.indices in (None, len(x.args))]
        if not own or (self.varies and not all(self.name in symbols(side) for side in goal)):
            return False
        parts = (part for side in goal for part in side.walk())
        hidden = any(is_aggregate(each) or each.op in ("mean", "norm", "inner", "entry") for each in parts)
        return not self.beside or bool(self.beside & (symbols(*goal) | ({AGGREGATES} if hidden else set())))


def of_members(members: Iterable[tuple[Formula, Formula]], notation: Notation) -> Iterator[Limit]:
    """A set of which nothing is said may hold anything."""
    for member, domain in members:
        name = stem(named := domain.args[0])
        if name in notation.specified or (_WELL_KNOWN.match(name) and (named.args or name == "Delta")):
            words = f"{shown(member)} in {shown(named)}"
            yield from (Limit(stem(each), words, Lifted.BY_EQUATION) for each in leaves(member))
