"""The answer to a comparison of rates, with its evidence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symbounds.formulas import Formula, Relation
from symbounds.formulas.tree import Typeset
from symbounds.rates.crossings import Crossover
from symbounds.rates.germs import Trend
from symbounds.rates.paths import Path
from symbounds.rates.regime import Limit, Regime

VANISHES, STAYS, GROWS = Trend
_VERDICTS = {
    frozenset({VANISHES}): "o",
    frozenset({STAYS}): "theta",
    frozenset({GROWS}): "omega",
    frozenset({VANISHES, STAYS}): "O",
    frozenset({STAYS, GROWS}): "Omega",
}
_STATEMENTS = {
    "o": "f = o(g)",
    "theta": "f = Theta(g)",
    "omega": "f = omega(g)",
    "O": "f = O(g), but neither o(g) nor Theta(g)",
    "Omega": "f = Omega(g), but neither omega(g) nor Theta(g)",
    "incomparable": "neither f = O(g) nor g = O(f)",
    "cases": "it depends on the fixed variables",
}
_LIMITS = {
    "o": "f/g tends to 0",
    "theta": "|f/g| stays between two positive constants",
    "omega": "|f/g| tends to infinity",
    "O": "f/g is bounded",
    "Omega": "g/f is bounded",
}
_SYMBOLS = {"o": "o", "theta": r"\Theta", "omega": r"\omega", "O": "O", "Omega": r"\Omega"}


@dataclass(frozen=True)
class Case:
    conditions: tuple[Relation, ...]
    comparison: Comparison

    def __str__(self) -> str:
        return ", ".join(map(str, self.conditions))


@dataclass(frozen=True, repr=False)
class Comparison(Typeset):
    """How |f| compares with |g| in a regime.

    `possible` has the trends of f/g that are not ruled out, and `paths` a witness for some of them. `method`
    is what ruled the others out: "expansion" or "orders". `leading` has a formula equivalent to each side.

    >>> found = compare("log(n)/n", "1/sqrt(n)", "n -> oo")
    >>> found.verdict, found.big_o
    ('o', True)
    """

    f: Formula
    g: Formula
    regime: Regime
    possible: frozenset[Trend] = frozenset(Trend)
    paths: tuple[Path, ...] = ()
    method: str = ""
    verified: bool = False
    leading: tuple[Formula, Formula] | None = None
    cases: tuple[Case, ...] = ()
    crossover: Crossover | None = None
    seconds: float = 0.0

    @property
    def shown(self) -> frozenset[Trend]:
        """The trends that occur, for some value of the fixed variables."""
        trends = {path.trend for path in self.paths}.union(*(case.comparison.shown for case in self.cases))
        return frozenset(trends | (self.possible if len(self.possible) == 1 else set()))

    @property
    def verdict(self) -> str:
        """o, theta, omega, O, Omega, incomparable, cases or unknown."""
        verdicts = {case.comparison.verdict for case in self.cases}
        if "unknown" in verdicts:
            return "cases" if len(verdicts) > 2 else "unknown"
        if self.shown >= {VANISHES, GROWS}:
            return "cases" if self.cases else "incomparable"
        return _VERDICTS.get(self.possible, "unknown") if self.possible <= self.shown else "unknown"

    def _never(self, *trends: Trend) -> bool | None:
        return True if self.possible.isdisjoint(trends) else None if self.shown.isdisjoint(trends) else False

    @property
    def big_o(self) -> bool | None:
        """Whether f = O(g) for every value of the fixed variables; None if that is not known."""
        return self._never(GROWS)

    @property
    def little_o(self) -> bool | None:
        return self._never(STAYS, GROWS)

    @property
    def big_omega(self) -> bool | None:
        return self._never(VANISHES)

    @property
    def statement(self) -> str:
        if self.verdict != "unknown":
            return _STATEMENTS[self.verdict]
        known = [(self.big_o, "f = O(g)", "f is not O(g)"), (self.big_omega, "g = O(f)", "g is not O(f)")]
        parts = [yes if holds else no for holds, yes, no in known if holds is not None]
        return " and ".join(parts) + "; the rest is not decided" if parts else "it is not decided"

    @property
    def reason(self) -> str:
        if self.cases:
            return "the signs of terms in the fixed variables split it into cases"
        if self.verdict == "incomparable":
            return "f/g vanishes along one path and is unbounded along another"
        if not (limit := _LIMITS.get(_VERDICTS.get(self.possible, ""))):
            return "no bound on f/g or g/f was found"
        if self.method == "expansion":
            return f"{limit}, by the leading terms of the two expansions"
        return f"{limit}: any other order of magnitude contradicts the limits and the hypotheses"

    def _evidence(self) -> list[str]:
        lines = (
            [f"f ~ {self.leading[0]},  g ~ {self.leading[1]}"]
            if self.leading and self.leading != (self.f, self.g)
            else []
        )
        return lines + [str(path) for path in self.paths if len(self.possible) > 1]

    def __str__(self) -> str:
        mark = "" if self.verified or self.verdict == "unknown" else " (unverified)"
        lines = [
            f"{self.verdict}{mark}: {self.statement}",
            f"f = {self.f}",
            f"g = {self.g}",
            str(self.regime),
        ]
        lines += [self.reason] * (not self.cases) + self._evidence()
        for case in self.cases:
            lines.append(f"if {case}: {case.comparison.verdict}")
            lines += [f"  {line}" for line in case.comparison._evidence()]
        return "\n  ".join(lines + [str(self.crossover)] * bool(self.crossover))

    def __repr__(self) -> str:
        return f"Comparison({str(self.f)!r}, {str(self.g)!r}, {self.verdict!r})"

    def __bool__(self) -> bool:
        raise TypeError("a comparison is not true or false: look at its .verdict or .big_o")

    @property
    def latex(self) -> str:
        def relation(verdict: str) -> str:
            if verdict in _SYMBOLS:
                return rf"= {_SYMBOLS[verdict]}\left({self.g.latex}\right)"
            words = "incomparable" if verdict == "incomparable" else "not compared"
            return rf"\text{{ is {words} with }} {self.g.latex}"

        def listed(items: Iterable[Relation | Limit]) -> str:
            return ", ".join(each.latex for each in items)

        rows = [
            rf"{relation(case.comparison.verdict)} & \text{{if }} {listed(case.conditions)}"
            for case in self.cases
        ]
        body = r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}" if rows else relation(self.verdict)
        limits = rf" \quad \text{{as }} {listed(self.regime.limits)}" * bool(self.regime.limits)
        return f"{self.f.latex} {body}{limits}"

    def _findings(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "verified": self.verified,
            "big_o": self.big_o,
            "little_o": self.little_o,
            "big_omega": self.big_omega,
            "leading": self.leading and {"f": str(self.leading[0]), "g": str(self.leading[1])},
            "reason": self.reason,
            "paths": [path.record() for path in self.paths],
        }

    def record(self) -> dict[str, Any]:
        return {
            **self._findings(),
            "cases": [
                {"given": list(map(str, case.conditions)), **case.comparison._findings()}
                for case in self.cases
            ],
            "crossover": self.crossover and self.crossover.record(),
            "f": str(self.f),
            "g": str(self.g),
            "regime": str(self.regime),
            "seconds": round(self.seconds, 4),
        }
