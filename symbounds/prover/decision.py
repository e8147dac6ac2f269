"""The answer to a claim, with its evidence."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symbounds.errors import InputError
from symbounds.files import require_replaceable, write_file
from symbounds.formulas import Claim, Formula, Relation
from symbounds.verdicts import Verdict

OUTLINE_LINES, OUTLINE_WIDTH = 14, 300


@dataclass(frozen=True)
class Step:
    """A line of a proof: the prover's own words with formulas between them."""

    depth: int
    words: tuple[str | Formula | Relation, ...]

    def __str__(self) -> str:
        return "  " * self.depth + "".join(map(str, self.words))

    @property
    def latex(self) -> str:
        return "".join(word if isinstance(word, str) else f"${word.latex}$" for word in self.words)


@dataclass(frozen=True)
class Decision:
    """`witness` is the point of a `refuted` or `undefined` verdict; only `unknown` has no certificate.

    >>> decision = prove("x**2 >= x", given="x >= 0")
    >>> print(decision.verdict, *decision.witness)
    refuted x
    """

    claim: Claim
    verdict: Verdict
    explanation: str
    witness: Mapping[str, Formula] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    seconds: float = 0.0

    def __bool__(self) -> bool:
        raise TypeError("a decision is not true or false: compare its .verdict with 'proved'")

    @property
    def outline(self) -> list[str]:
        """The steps down to the depth at which they still fit a screen."""
        depths = sorted(step.depth for step in self.steps)
        limit = max(1, depths[OUTLINE_LINES]) if len(depths) > OUTLINE_LINES else len(depths)
        lines = [str(step) for step in self.steps if step.depth < limit]
        lines = [
            line
            if len(line) <= OUTLINE_WIDTH
            else f"{line[: OUTLINE_WIDTH // 2]} ... {line[-OUTLINE_WIDTH // 2 :]}"
            for line in lines
        ]
        hidden = len(depths) - len(lines)
        return lines + [f"({hidden} further step{'s' * (hidden > 1)} below these)"] * bool(hidden)

    def __str__(self) -> str:
        lines = [self.explanation] * bool(self.explanation) + self.outline
        return "\n  ".join([f"{self.verdict}: {self.claim}", *lines])

    @property
    def latex(self) -> str:
        """The steps as the body of a proof environment."""
        return "\n".join(
            rf"\par\noindent\hspace*{{{min(step.depth, 8)}em}}{step.latex}" for step in self.steps
        )

    def _repr_markdown_(self) -> str:
        lines = [
            f"**{self.verdict}**: ${self.claim.latex}$",
            "",
            f"`{self.explanation}`" * bool(self.explanation),
            "",
        ]
        return "\n".join(lines + ["  " * step.depth + "- " + step.latex for step in self.steps])

    def record(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "witness": {name: str(value) for name, value in self.witness.items()} if self.witness else None,
            "seconds": round(self.seconds, 4),
            "claim": str(self.claim),
            "explanation": self.explanation,
            "steps": list(map(str, self.steps)),
        }

    def save(self, path: str | Path) -> None:
        if self.certificate is None:
            raise InputError("an undecided claim has no certificate to save")
        require_replaceable(path, "certificate", self.certificate["format"])
        write_file(path, json.dumps(self.certificate, indent=1) + "\n")
