"""Claims for the prover, in which each quantity that it cannot see into is a variable."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

from symbounds.formulas import Claim, Formula, Relation, variable
from symbounds.formulas.names import is_variable_name
from symbounds.prover import Step
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    base_of,
    is_aggregate,
    is_closed,
    mapped,
    sides,
    stem,
)
from symbounds.referee.manuscripts.language.showing import entry_name, shown

T = TypeVar("T")
_WISHES = {"call": "term", "sum": "total", "product": "prod", "sup": "top"}


def connected(start: Iterable[str], items: Sequence[tuple[T, Collection[str]]]) -> list[T]:
    """The items that share a name with the start, directly or through others; and those with no name."""
    reached = set(start)
    size = -1
    while size != len(reached):
        size = len(reached)
        reached.update(name for _, names in items if not reached.isdisjoint(names) for name in names)
    return [item for item, names in items if reached.issuperset(names)]


class Naming:
    """Equal trees get one variable, and different trees different ones."""

    def __init__(self, relations: Iterable[Relation], integers: Collection[str]) -> None:
        self.whole = integers
        self.names: dict[Formula, str] = {}
        self.integers: set[str] = set()
        parts = (part for side in sides(relations) for part in side.walk())
        self.taken = {part.name for part in parts if part.op == "variable"}

    def _wish(self, quantity: Formula) -> str:
        if quantity.op == "at":
            point = quantity.args[1]
            return self._wish(quantity.args[0]) + (
                f"_{point}" if point.op == "number" or quantity.name == "value" else ""
            )
        if quantity.op == "entry":
            spelt = quantity.transform(lambda x: variable(x.name.split("·")[0]) if x.op == "variable" else x)
            return entry_name(spelt) or stem(quantity)
        return _WISHES.get(quantity.op) or str(quantity.label).split("·")[0]

    def name(self, quantity: Formula) -> str:
        if quantity.op == "variable" and is_variable_name(quantity.name):
            self.names.setdefault(quantity, quantity.name)
        if quantity not in self.names:
            wish = re.sub(r"[^\w']", "", self._wish(quantity))
            wish = wish if is_variable_name(wish) else "u"
            numbered = (wish if k == 1 else f"{wish.rstrip(chr(39))}_{k}" for k in count(1))
            self.names[quantity] = next(each for each in numbered if each not in self.taken)
            self.taken.add(self.names[quantity])
        if base_of(quantity).op in ("variable", "entry") and stem(quantity) in self.whole:
            self.integers.add(self.names[quantity])
        return self.names[quantity]

    def __call__(self, formula: Formula) -> Formula:
        if is_aggregate(formula) and is_closed(formula):
            formula = Formula(formula.op, (formula.args[0], *formula.args[1].args), formula.name)
        if formula.op in LEAVES or is_aggregate(formula):
            return variable(self.name(formula))
        inner = formula.with_args(*map(self, formula.args))
        return (
            Formula(inner.op, inner.args, self.name(variable(formula.name))) if inner.op in _WISHES else inner
        )

    def claim(self, goal: Relation, hypotheses: Iterable[Relation]) -> Claim:
        """With the hypotheses that bear on the goal."""
        relation = mapped(goal, self)
        given = dict.fromkeys(mapped(each, self) for each in hypotheses)
        kept = connected(
            relation.variables, [(each, each.variables) for each in given if each.left != each.right]
        )
        claim = Claim((relation,), tuple(kept))
        return Claim(claim.relations, claim.given, frozenset(self.integers.intersection(claim.variables)))

    def legend(self, claim: Claim) -> Iterator[Step]:
        for quantity, name in self.names.items():
            if name in claim.variables and quantity.op not in ("variable", "entry"):
                yield Step(0, ("Here ", variable(name), " stands for ", shown(quantity), "."))
