"""The answers that a check can have."""

from enum import StrEnum


class Verdict(StrEnum):
    """The answer of a check. It equals its name as text, such as "proved".

    >>> prove("x**2 >= 0").verdict == Verdict.PROVED == "proved"
    True
    """

    PROVED = "proved"
    SUPPORTED = "supported"
    CITED = "cited"
    ARGUED = "argued"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    CONTRADICTORY = "contradictory"
    POWERLESS = "powerless"
    UNKNOWN = "unknown"

    @property
    def failed(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.UNDEFINED, Verdict.CONTRADICTORY)

    @property
    def undecided(self) -> bool:
        return self in (Verdict.POWERLESS, Verdict.UNKNOWN)

    @property
    def exit_status(self) -> int:
        return 1 if self.failed else 3 if self.undecided else 0
