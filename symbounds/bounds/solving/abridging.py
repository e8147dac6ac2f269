"""A claim with a letter for each bulky part in the parameters, which would swell every step of a solution.

What holds for every value of a letter with the part's sign holds for the part. Trusted.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symbounds.bounds.reasoning.context import Context, meets, under_conditions
from symbounds.bounds.reasoning.stand_ins import mapped
from symbounds.bounds.solving.divergences import opened
from symbounds.bounds.solving.solution import Solution
from symbounds.bounds.solving.symbolic import stated_conditions
from symbounds.formulas import Claim, Formula, Relation, number, variable
from symbounds.formulas.tree import BINDERS, combined
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, POSITIVE
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.search.shapes import OPS

Method = Callable[[Claim, str, Context, tuple[Relation, ...]], Solution]
# A part is bulky beyond this many nodes, or this many summands once it is multiplied out.
MAX_EXTENT, MAX_SUMMANDS = 30, 4


class _Letters:
    def __init__(self, claim: Claim, name: str, context: Context) -> None:
        self.name = name
        relations, self.context = opened(claim.relations, name, context)
        self.parts: dict[str, Formula] = {}
        self.relations = tuple(Relation(self._hidden(r.left), r.op, self._hidden(r.right)) for r in relations)
        self.signs = tuple(filter(None, map(self._sign, self.parts)))

    def _letter(self, part: Formula) -> Formula | None:
        bulky = part.extent > MAX_EXTENT or len(self.context.term(part).parts) > MAX_SUMMANDS
        if not (bulky and self.context.decide_defined(part)):
            return None
        known = (name for name, other in self.parts.items() if other == part)
        name = next(known, None) or fresh_name("part", self.context.names, self.parts)
        self.parts[name] = part
        return variable(name)

    def _hidden(self, node: Formula) -> Formula:
        if self.name not in node.variables:
            return self._letter(node) or node
        if node.op in BINDERS:
            return node
        free = [arg for arg in node.args if self.name not in arg.variables]
        if node.op in ("add", "mul") and free[1:] and (letter := self._letter(combined(node.op, free))):
            return combined(node.op, [letter, *(self._hidden(arg) for arg in node.args if arg not in free)])
        return node.with_args(*map(self._hidden, node.args))

    def _sign(self, name: str) -> Relation | None:
        options = (POSITIVE, NEGATIVE, NONNEGATIVE)
        signs = next((each for each in options if self.context.proves_written(self.parts[name], each)), None)
        return Relation(variable(name), OPS[signs], number(0)) if signs else None


def abridged(
    method: Method, claim: Claim, name: str, start: Context, assumed: tuple[Relation, ...]
) -> Solution:
    letters, context, needs = under_conditions(start, partial(_Letters, claim, name))
    if letters.relations == claim.relations:
        return method(claim, name, start, assumed)
    given, names = context.given + letters.signs, (*context.names, *letters.parts)
    short = replace(claim, relations=letters.relations, given=given)
    found = method(short, name, Context(given, context.integers, context.clock, names), ())
    found = mapped(found, lambda formula: formula.substitute(letters.parts))
    # The conditions were chosen for letters that vary freely, as the parts may not.
    if not any(meets(sample, found.conditions) for sample in context.samples):
        return method(claim, name, start, assumed)
    sources = [side for each in claim.relations for side in (each.left, each.right)]
    earlier = stated_conditions(assumed, needs, start, *sources)
    return replace(found, claim=claim, conditions=tuple(dict.fromkeys(earlier + found.conditions)))
