"""What a paper claims. Nothing here is a verdict."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from symbounds.bounds import Bound
from symbounds.errors import require_kind, unknown_name
from symbounds.referee.evidence import Evidence

if TYPE_CHECKING:
    from symbounds.referee.deciding import Decider


class Severity(StrEnum):
    TYPO = "typo"
    CORNER = "corner"
    GAP = "gap"
    ERROR = "error"


@dataclass(frozen=True, init=False)
class Erratum:
    """A failure that is already known: how much it matters, and what mends it. It changes no verdict.

    >>> known = Erratum("corner", "Take x != 0.")
    >>> check = Paper("note").section("lemma1").check("square", "line 2", "x**2 > 0", erratum=known)
    >>> print(check.erratum.severity)
    corner
    """

    severity: Severity
    repair: str

    def __init__(self, severity: str, repair: str) -> None:
        require_kind(str, "text", severity=severity, repair=repair)
        if severity not in list(Severity):
            raise unknown_name("severity", str(severity), Severity)
        object.__setattr__(self, "severity", Severity(severity))
        object.__setattr__(self, "repair", repair)


class Test(Protocol):
    """A way to examine a claim. `run` is called on a thread, beside other tests."""

    def run(self, decider: Decider) -> Evidence: ...


@dataclass(frozen=True)
class Check:
    """One claim of a paper. `needs` has the ids of earlier checks that it builds on.

    A step of a derivation has the `bound` that it arrives at. `file` and `line` say where it is written.

    >>> Paper("note").section("lemma1", "Lemma 1").check("square", "the last line", "x**2 >= 0").where
    'Lemma 1, the last line'
    """

    paper: str
    id: str
    section: str
    says: str
    test: Test
    needs: tuple[str, ...] = ()
    erratum: Erratum | None = None
    bound: Bound | None = None
    file: str | None = None
    line: int | None = None

    @property
    def where(self) -> str:
        """Its place in the paper, such as "Lemma 6, Berry-Esseen step"."""
        return f"{self.section}, {self.says}"


@dataclass(frozen=True)
class Theorem:
    """A statement, and the ids of the checks that bear on it.

    `proof` ends the paper's own proof, and `repaired` another one, which `repair` describes. `tests` are
    consequences of the statement: only their failure makes it false.
    """

    paper: str
    id: str
    title: str
    statement: Bound | None = None
    proof: tuple[str, ...] = ()
    repaired: tuple[str, ...] = ()
    repair: str = ""
    tests: tuple[str, ...] = ()
