"""Relations between formulas, and claims made under hypotheses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbounds.errors import InputError
from symbounds.formulas.tree import Formula, Typeset

# The signs of left - right for which each relation holds.
SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
# The notation of the right side of n = floor(n), where that was written as membership of the integers.
MEMBERSHIP = "in"
_NEGATIONS = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}


@dataclass(frozen=True)
class Relation(Typeset):
    left: Formula
    op: str
    right: Formula

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.left.variables + self.right.variables))

    def substitute(self, values: Mapping[str, Formula]) -> Relation:
        return Relation(self.left.substitute(values), self.op, self.right.substitute(values))

    def negated(self) -> Relation:
        return Relation(self.left, _NEGATIONS[self.op], self.right)

    @property
    def ascending(self) -> Relation:
        """The same relation, with the smaller side on the left."""
        return Relation(self.right, self.op.replace(">", "<"), self.left) if ">" in self.op else self

    @property
    def expr(self) -> Any:
        """The sympy relation, left undecided."""
        import sympy

        op = "==" if self.op == "=" else self.op
        return sympy.Rel(self.left.expr, self.right.expr, op, evaluate=False)

    def __str__(self) -> str:
        return f"{self.left} {self.op} {self.right}"


def refuse_shared_range(before: Sequence[Relation], after: Sequence[Relation]) -> None:
    """0 < a, b < 1 is two relations to Python, and two variables in one range to a mathematician."""
    if len(before) != 1 or len(after) != 1:
        return
    (first,), (second,) = before, after
    ordered = first.op[0] == second.op[0] and first.op[0] in "<>" and not first.left.variables
    if ordered and first.right.op == second.left.op == "variable" and first.right != second.left:
        raise InputError(
            f"'{first}, {second}' may bound both {first.right} and {second.left} on both sides, or each on"
            " one; write a chain for each, or put 'and' for the comma"
        )


@dataclass(frozen=True)
class Claim(Typeset):
    """Every relation holds at every point of the domain.

    The domain is the set of points, with the named variables integer and the others real, at which every
    hypothesis has a value and is true.

    >>> print(*read_claim("0 <= x**2 <= x", given="0 <= x <= 1").relations, sep="; ")
    0 <= x**2; x**2 <= x
    """

    relations: tuple[Relation, ...]
    given: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.relations + self.given for name in each.variables))

    def __str__(self) -> str:
        conditions = [*map(str, self.given), *(f"integer {name}" for name in sorted(self.integers))]
        statement = ", ".join(map(str, self.relations))
        return f"{statement}  for {', '.join(conditions)}" if conditions else statement
