"""What is reported: one theorem's bound, and a certificate."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, Context, Decimal
from functools import cached_property
from typing import Any

from symbounds.enclosures import decimal_string


def rounded_up(bound: float) -> str:
    return decimal_string(Context(4, ROUND_CEILING).plus(Decimal(repr(bound))))


@dataclass(frozen=True)
class RiskBound:
    """What a catalogue entry gives at the parameters `at`; or no `bound`, and the `reason` for none.

    Unless `enclosed`, the number was computed in floats and is not rounded outward.
    """

    theorem: str
    bound: float | None
    at: Mapping[str, float] = field(default_factory=dict)
    reason: str = ""
    enclosed: bool = True

    @property
    def figure(self) -> str:
        return "-" if self.bound is None else "~" * (not self.enclosed) + rounded_up(self.bound)

    @property
    def detail(self) -> str:
        if self.bound is None:
            return f"does not apply: {self.reason}"
        at = ", ".join(
            f"{name} = {value:{'d' if isinstance(value, int) else '.4g'}}" for name, value in self.at.items()
        )
        return "vacuous" if self.bound >= 1 else at

    def record(self) -> dict[str, Any]:
        return {**vars(self), "at": dict(self.at)}

    def __str__(self) -> str:
        return f"{self.theorem}: {self.figure} ({self.detail})"


def largest(bounds: Iterable[RiskBound]) -> RiskBound:
    """The one that holds if any of them does."""
    rows = list(bounds)
    worst = max(rows, key=lambda row: math.inf if row.bound is None else row.bound)
    return replace(worst, enclosed=all(row.enclosed for row in rows))


@dataclass(frozen=True, repr=False)
class Certificate:
    """Under the `assumptions`, the model's risk is at most `bound` with probability at least `confidence`.

    `compared` has the bounds among which the confidence was split. Each of the `others` holds at the
    confidence on its own, so their least is no certificate; they are computed on first use.

    >>> from symbounds.voting import fixed_class
    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> print(certify(vote).headline)
    risk <= 0.1059 with confidence 0.95, by sharper.s0
    """

    bound: float
    theorem: str
    confidence: float
    compared: tuple[RiskBound, ...]
    assumptions: tuple[str, ...]
    notes: tuple[str, ...]
    training_error: float | None
    _others: Callable[[], tuple[RiskBound, ...]] = field(compare=False)

    @cached_property
    def others(self) -> tuple[RiskBound, ...]:
        return self._others()

    @property
    def vacuous(self) -> bool:
        return self.bound >= 1

    @property
    def headline(self) -> str:
        risk = rounded_up(self.bound) + " (vacuous)" * self.vacuous
        return f"risk <= {risk} with confidence {self.confidence}, by {self.theorem}"

    def record(self) -> dict[str, Any]:
        keys = ("bound", "theorem", "confidence", "vacuous", "training_error", "assumptions", "notes")
        tables = {key: [row.record() for row in getattr(self, key)] for key in ("compared", "others")}
        return {**{key: getattr(self, key) for key in keys}, **tables}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "others": self.others, "_others": tuple}

    def __float__(self) -> float:
        return self.bound

    def __repr__(self) -> str:
        return f"Certificate({self.headline!r})"

    def __str__(self) -> str:
        width = max(len(row.theorem) for row in (*self.compared, *self.others))

        def table(rows: tuple[RiskBound, ...]) -> list[str]:
            return [f"{row.theorem:<{width}}  {row.figure:<9} {row.detail}" for row in rows]

        sections = {
            "Assumptions": self.assumptions,
            "Notes": self.notes,
            "The confidence was split among": table(self.compared),
            "Other bounds, each on its own (the least of them is no certificate)": table(self.others),
        }
        lines = [self.headline]
        if self.training_error is not None:
            lines.append(f"training error {self.training_error:.4g}")
        for title, body in sections.items():
            lines += ["", f"{title}:", *(f"  {line}" for line in body)] if body else []
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
