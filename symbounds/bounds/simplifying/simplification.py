"""A bound in a simpler form."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from symbounds.bounds.bound import Bound
from symbounds.bounds.typesetting import bound_latex
from symbounds.enclosures import decimal_string
from symbounds.formulas import Formula, Relation


@dataclass(frozen=True)
class Constant:
    """The factor of `term`. With the rest of the form as it is, every factor below `at_least` fails."""

    term: Formula
    value: Decimal
    at_least: Decimal | None

    def __str__(self) -> str:
        best = f"; the best is at least {decimal_string(self.at_least)}" if self.at_least is not None else ""
        return f"the constant of {self.term} is {decimal_string(self.value)}{best}"

    def record(self) -> dict[str, Any]:
        least = None if self.at_least is None else decimal_string(self.at_least)
        return {"term": str(self.term), "value": decimal_string(self.value), "at_least": least}


@dataclass(frozen=True)
class Simplification:
    """`bound` equals the original, or is `weaker`, wherever that has a value under the hypotheses.

    What could not be verified is not returned: `bound` is then the original, and `note` says why.
    `conditions` are hypotheses that had to be added.

    >>> print(simplify("sqrt(t/n) + 2*sqrt(t/n)").formula)
    3*sqrt(t/n)
    """

    bound: Bound
    weaker: bool = False
    constants: tuple[Constant, ...] = ()
    conditions: tuple[Relation, ...] = ()
    note: str = ""

    @property
    def formula(self) -> Formula:
        return self.bound.formula

    @property
    def latex(self) -> str:
        return bound_latex(self.bound)

    def __str__(self) -> str:
        lines = [str(self.bound), *map(str, self.constants)]
        if self.weaker:
            lines.append(
                f"proved for {', '.join(map(str, self.bound.given))}" if self.bound.given else "proved"
            )
        return "\n  ".join(lines + [self.note] * bool(self.note))

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"

    def record(self) -> dict[str, Any]:
        return {
            "formula": str(self.formula),
            "latex": self.latex,
            "weaker": self.weaker,
            "constants": [each.record() for each in self.constants],
            "given": list(map(str, self.bound.given)),
            "conditions": list(map(str, self.conditions)),
            "note": self.note,
        }
