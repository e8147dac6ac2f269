"""Conditions on a symbol that the text states and that were not read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from symbounds.formulas import Formula, Relation
from symbounds.referee.manuscripts.language.notation import Notation
from symbounds.referee.manuscripts.language.quantities import is_aggregate, leaves, sides, stem, symbols
from symbounds.referee.manuscripts.language.showing import shown
from symbounds.referee.manuscripts.problems import Problem

# In `Limit.beside`, it stands for any sum, expectation, norm or sequence.
AGGREGATES = "∑"
# A simplex, a ball or a sphere.
_WELL_KNOWN = re.compile(r"Delta|[BS](?:_cal)?$")


class Lifted(StrEnum):
    """By what kind of given the author is taken to have said the same."""

    NEVER = "never"
    BY_EQUATION = "equation"
    BY_HYPOTHESIS = "hypothesis"


@dataclass(frozen=True)
class Limit:
    """With `beside`, it matters only to a link that has one of those symbols too."""

    name: str
    words: str
    lifted: Lifted = Lifted.NEVER
    beside: frozenset[str] = frozenset()

    def applies(self, problem: Problem) -> bool:
        firm: list[Relation] = [each.relation for each in problem.hypotheses if not each.soft]
        found = (x for side in sides([problem.goal, *firm]) for x in leaves(side))
        if not (own := [each for each in found if each.op != "call" and stem(each) == self.name]):
            return False
        if self.lifted == Lifted.BY_HYPOTHESIS and any(map(problem.typing.is_vector, own)):
            return False
        kept = {Lifted.NEVER: [], Lifted.BY_EQUATION: [x for x in firm if x.op == "="]}.get(self.lifted, firm)
        if self.name in symbols(*sides(kept)):
            return False
        parts = (part for side in sides([problem.goal]) for part in side.walk())
        hidden = any(is_aggregate(each) or each.op in ("mean", "norm", "inner", "entry") for each in parts)
        present = symbols(*sides([problem.goal])) | ({AGGREGATES} if hidden else set())
        return not self.beside or bool(self.beside & present)


def of_members(members: Iterable[tuple[Formula, Formula]], notation: Notation) -> Iterator[Limit]:
    """A set of which nothing is said may hold anything."""
    for member, domain in members:
        name = stem(named := domain.args[0])
        if name in notation.specified or (_WELL_KNOWN.match(name) and (named.args or name == "Delta")):
            words = f"{shown(member)} in {shown(named)}"
            yield from (Limit(stem(each), words, Lifted.BY_EQUATION) for each in leaves(member))
