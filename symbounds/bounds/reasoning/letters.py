"""A letter for each bulky part in the parameters, which would swell every step of a closed form.

What holds for every value of a letter with the part's sign holds for the part.
"""

from collections.abc import Collection

from symbounds.bounds.reasoning.context import Context
from symbounds.bounds.reasoning.slopes import PROBABILITIES
from symbounds.bounds.reasoning.written import (
    decide_defined,
    proves_written,
)
from symbounds.formulas import Formula, Relation, number, variable
from symbounds.formulas.tree import BINDERS, combined
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, POSITIVE
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.search.shapes import OPS

# A part is bulky beyond this many nodes, or this many summands once it is multiplied out.
MAX_EXTENT, MAX_SUMMANDS = 30, 4


class Letters:
    """What a part needs in order to have a value is asked of the context."""

    def __init__(
        self, context: Context, moving: Collection[str], most_summands: float = MAX_SUMMANDS
    ) -> None:
        self.context, self.moving, self.most_summands = context, frozenset(moving), most_summands
        self.parts: dict[str, Formula] = {}

    def _is_bulky(self, part: Formula) -> bool:
        if part.extent > MAX_EXTENT or any(node.op in (*PROBABILITIES, "kl") for node in part.walk()):
            return True
        return len(self.context.term(part).parts) > self.most_summands

    def _letter(self, part: Formula) -> Formula | None:
        if not (self._is_bulky(part) and decide_defined(self.context, part)):
            return None
        known = (name for name, other in self.parts.items() if other == part)
        name = next(known, None) or fresh_name("part", self.context.names, self.parts)
        self.parts[name] = part
        return variable(name)

    def abridged(self, node: Formula) -> Formula:
        if self.moving.isdisjoint(node.variables):
            return self._letter(node) or node
        if node.op in BINDERS:
            return node
        free = [arg for arg in node.args if self.moving.isdisjoint(arg.variables)]
        if node.op in ("add", "mul") and free[1:] and (letter := self._letter(combined(node.op, free))):
            return combined(node.op, [letter, *(self.abridged(arg) for arg in node.args if arg not in free)])
        return node.with_args(*map(self.abridged, node.args))

    def _sign(self, name: str) -> Relation | None:
        options = (POSITIVE, NEGATIVE, NONNEGATIVE)
        signs = next((each for each in options if proves_written(self.context, self.parts[name], each)), None)
        return Relation(variable(name), OPS[signs], number(0)) if signs else None

    @property
    def signs(self) -> tuple[Relation, ...]:
        return tuple(filter(None, map(self._sign, self.parts)))
