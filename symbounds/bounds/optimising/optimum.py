"""The least value of a formula, and where it is taken."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symbounds.formulas import Formula, Relation, number, variable

_LONG = 160


def _place(at: Mapping[str, Formula], attained: bool) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in at.items())
    return f"{'at' if attained else 'approached towards'} {point}"


def _sign(decimal: Formula | None) -> int:
    return 0 if decimal in (None, number(0)) else -1 if decimal and decimal.op == "neg" else 1


def _texts(at: Mapping[str, Formula]) -> dict[str, str]:
    return {name: str(value) for name, value in at.items()}


@dataclass(frozen=True)
class Case:
    """The optimum in closed form, where the conditions hold. Unless `attained`, it is a limit at `at`."""

    at: Mapping[str, Formula]
    value: Formula
    conditions: tuple[Relation, ...] = ()
    attained: bool = True

    def __str__(self) -> str:
        when = f"if {' and '.join(map(str, self.conditions))}" if self.conditions else "in closed form"
        return f"{when}: {self.value} {_place(self.at, self.attained)}"

    def record(self) -> dict[str, Any]:
        return {
            "at": _texts(self.at),
            "value": str(self.value),
            "attained": self.attained,
            "conditions": list(map(str, self.conditions)),
        }


@dataclass(frozen=True)
class Optimum:
    """Where the hypotheses and `conditions` hold, `value` is the value at `at`, and none is beyond `limit`.

    | kind | meaning |
    |---|---|
    | `exact` | `value` is the optimum; `cases` tells stationary points from boundary ones |
    | `numeric` | the optimum lies between the decimals `limit` and `value` |
    | `balanced` | `at` is optimal for the leading terms; `rate` is the optimum's order as `large` grows |
    | `unknown` | only the derivative was found |

    A variable in `conditions` stands for its value in `at`. An optimum that is not `attained` is
    approached towards `at`; or, if `matched`, `at` is a feasible point whose value agrees with it in digits.

    >>> best = optimize("x + 4/x", "x", given="x > 0")
    >>> print(best.kind, best.value, best.at["x"])
    numeric 4 2
    """

    formula: Formula
    over: tuple[str, ...]
    kind: str = "unknown"
    value: Formula | None = None
    at: Mapping[str, Formula] = field(default_factory=dict)
    limit: Formula | None = None
    derivative: Mapping[str, Formula] = field(default_factory=dict)
    cases: tuple[Case, ...] = ()
    conditions: tuple[Relation, ...] = ()
    rate: Formula | None = None
    large: str | None = None
    attained: bool = True
    maximize: bool = False
    verified: bool = False
    note: str = ""
    matched: bool = False

    def __str__(self) -> str:
        best, beyond = ("maximum", "more") if self.maximize else ("minimum", "less")
        best = best if self.attained else "supremum" if self.maximize else "infimum"
        best = best if self.verified else "best found:"
        place = _place(self.at, self.attained or self.matched)
        place = f"matched in these digits {place}" if self.matched and self.verified else place
        if self.kind == "unknown":
            lines = [f"unknown: {self.note}"]
        elif self.kind == "balanced":
            lines = [f"the leading terms are least {place}"]
            lines += [f"value there: {self.value}"] * (len(str(self.value)) < _LONG)
        elif self.verified and self.kind == "numeric" and _sign(self.limit) != _sign(self.value):
            # Ends on two sides of 0 share no digit, so neither is the optimum: only the bracket is certified.
            low, high = (self.value, self.limit) if self.maximize else (self.limit, self.value)
            place = _place(self.at, self.attained or self.matched)
            lines = [f"{best} between {low} and {high}, {place}"]
        else:
            lines = [f"{best} {self.value} {place}" if len(self.cases) < 2 else f"{best} {place}"]
        if self.rate is not None:
            lines.insert(1, f"rate as {self.large} -> oo: {self.rate}")
        if self.limit is not None and self.limit != self.value:
            lines.append(f"no choice gives {beyond} than {self.limit}")
        lines += [str(case) for case in self.cases if self.cases[1:] or case.at != self.at]
        if self.conditions:
            lines.append(f"provided that {' and '.join(map(str, self.conditions))}")
        lines += [
            f"derivative in {name}: {slope}"
            if len(str(slope)) < _LONG
            else f"derivative in {name}: see --json"
            for name, slope in self.derivative.items()
        ]
        if self.kind != "unknown":
            lines.append(("verified" if self.verified else "UNVERIFIED") + f": {self.note}" * bool(self.note))
        return "\n  ".join(lines)

    @property
    def latex(self) -> str:
        return r", \quad ".join(Relation(variable(name), "=", at).latex for name, at in self.at.items())

    def _repr_markdown_(self) -> str:
        return "\n\n".join(
            [f"$${self.latex}$$"] * bool(self.at) + [f"`{line}`" for line in str(self).split("\n  ")]
        )

    def record(self) -> dict[str, Any]:
        """`derivative` is a formula for one variable, and maps names to formulas for several."""
        slopes = _texts(self.derivative)
        value, limit, rate = (
            None if each is None else str(each) for each in (self.value, self.limit, self.rate)
        )
        return {
            "value": value,
            "at": _texts(self.at),
            "derivative": slopes.get(self.over[0]) if len(self.over) == 1 else slopes,
            "limit": limit,
            "rate": rate,
            "kind": self.kind,
            "verified": self.verified,
            "attained": self.attained,
            "matched": self.matched,
            "cases": [case.record() for case in self.cases],
            "conditions": list(map(str, self.conditions)),
            "latex": self.latex,
            "note": self.note,
        }
