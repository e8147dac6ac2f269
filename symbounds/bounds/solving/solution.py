"""The values of one variable at which a claim holds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from symbounds.enclosures import enclose
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation
from symbounds.formulas.tree import combined


@dataclass(frozen=True)
class Stretch:
    """An interval; None is an infinite end. `relations` describe it among the points of the hypotheses.

    Whether an end belongs to it is None where that depends on the parameters.
    """

    lower: Formula | None
    upper: Formula | None
    relations: tuple[Relation, ...]
    lower_closed: bool | None = True
    upper_closed: bool | None = True

    def record(self) -> dict[str, Any]:
        return {
            "lower": _text(self.lower),
            "upper": _text(self.upper),
            "lower_closed": self.lower is not None and self.lower_closed,
            "upper_closed": self.upper is not None and self.upper_closed,
        }


def _text(item: Formula | Relation | None) -> str | None:
    return None if item is None else str(item)


def _digits(end: Formula | None) -> str | None:
    """None also for a number that cannot be written out."""
    with suppress(InputError):
        return None if end is None or end.variables else str(enclose(end))
    return None


def _is_decimal(end: Formula) -> bool:
    return (end.args[0] if end.op == "neg" else end).op == "number"


def _listed(relations: Sequence[Relation]) -> str:
    return " and ".join(map(str, relations))


@dataclass(frozen=True)
class Solution:
    """Where the hypotheses and `conditions` hold, the claim is true exactly on the `intervals`.

    | kind | meaning |
    |---|---|
    | `exact` | the ends are exact |
    | `rounded` | some end is a decimal, within a unit of its last digit |
    | `sufficient` | the claim holds on the intervals, and perhaps elsewhere |
    | `necessary` | the claim fails outside the intervals, and perhaps inside |
    | `unknown` | nothing was found |

    `elementary` restates a Lambert end without W: as a lower end it suffices, as an upper end it follows.

    >>> found = solve("x**2 <= 4", "x")
    >>> print(found.lower, found.upper)
    -2 2
    """

    claim: Claim
    name: str
    kind: str = "unknown"
    intervals: tuple[Stretch, ...] = ()
    conditions: tuple[Relation, ...] = ()
    elementary: Relation | None = None
    verified: bool = False
    note: str = ""
    # Whether the first and the last interval are known to be the outermost for all values of the parameters.
    ordered: bool = True
    # Whether the last interval stops only because all that lies beyond it is undecided.
    open_ended: bool = False

    @property
    def lower(self) -> Formula | None:
        """The least end; but where the last interval is unbounded, its start: "from here on"."""
        if not self.intervals:
            return None
        if self.intervals[-1].upper is None or self.open_ended:
            return self.intervals[-1].lower
        return self._outermost("min", [each.lower for each in self.intervals])

    @property
    def upper(self) -> Formula | None:
        return self._outermost("max", [each.upper for each in reversed(self.intervals)])

    def _outermost(self, op: str, ends: Sequence[Formula | None]) -> Formula | None:
        finite = [end for end in ends if end is not None]
        if not ends or len(finite) < len(ends):
            return None
        return finite[0] if self.ordered else combined(op, list(dict.fromkeys(finite)))

    @property
    def empty(self) -> bool:
        return self.kind != "unknown" and not self.intervals

    def _headline(self) -> str:
        if not self.intervals:
            return f"no {self.name} satisfies it" if self.empty else f"unknown: {self.note}"
        every = f"every {self.name} that meets the hypotheses"
        shown = "\nor ".join(_listed(each.relations) or every for each in self.intervals)
        return shown if self.verified else f"partly decided: it holds for {shown}"

    def __str__(self) -> str:
        lines = [self._headline()]
        ends = dict.fromkeys(each.right for stretch in self.intervals for each in stretch.relations)
        if any(numbers := [_digits(end) for end in ends if not end.variables and not _is_decimal(end)]):
            lines.append(f"in numbers: {', '.join(each or '?' for each in numbers)}")
        if self.conditions:
            lines.append(f"provided that {_listed(self.conditions)}")
        if self.elementary:
            words = "it is enough that" if ">" in self.elementary.op else "it follows that"
            lines.append(f"without W, {words} {self.elementary}")
        standing = {"sufficient": "suffices for", "necessary": "follows from"}.get(self.kind, "solves")
        if self.kind != "unknown":
            claim = shorten(str(self.claim), 300, placeholder=" ...")
            lines.append(f"{'verified' if self.verified else 'UNVERIFIED'}: this {standing} {claim}")
            lines += [self.note] * bool(self.note)
        return "\n  ".join(lines)

    @property
    def latex(self) -> str:
        stretches = [Claim(each.relations).latex for each in self.intervals if each.relations]
        return r" \quad\text{or}\quad ".join(stretches)

    def _repr_markdown_(self) -> str:
        rest = str(self).split("\n  ")
        return "\n\n".join(
            [f"$${self.latex}$$" if self.latex else f"`{rest[0]}`", *(f"`{x}`" for x in rest[1:])]
        )

    def record(self) -> dict[str, Any]:
        return {
            "lower": _text(self.lower),
            "upper": _text(self.upper),
            "lower_value": _digits(self.lower),
            "upper_value": _digits(self.upper),
            "kind": self.kind,
            "verified": self.verified,
            "empty": self.empty,
            "intervals": [each.record() for each in self.intervals],
            "conditions": list(map(str, self.conditions)),
            "elementary": _text(self.elementary),
            "latex": self.latex,
            "claim": str(self.claim),
            "note": self.note,
        }
