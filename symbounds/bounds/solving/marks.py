"""From the places at which a claim starts and stops holding to the intervals of a `Solution`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from symbounds.bounds.reasoning.tape import in_decimals
from symbounds.bounds.solving.solution import Solution, Stretch
from symbounds.enclosures.balls import Number, fraction
from symbounds.enclosures.intervals import INF, ZERO, Interval
from symbounds.enclosures.points import value_at
from symbounds.formulas import Claim, Formula, Relation, number, read_formula, variable


class End(NamedTuple):
    """An exact end, or else an enclosure of it."""

    exact: Formula | None
    closed: bool = True
    within: Interval = (ZERO, ZERO)
    stated: bool = True


# Whether the claim is shown to hold from an end on.
Mark = tuple[bool, End]


def from_marks(
    claim: Claim, name: str, marks: Sequence[Mark], last: End, doubts: Sequence[Interval]
) -> Solution:
    """`last` is the end of the range, and `doubts` are the stretches that were left undecided."""
    runs = groupby([(False, End(None)), *marks], key=lambda mark: mark[0])
    ends = [next(run)[1] for _, run in runs][1:]
    for index in range(1, len(ends), 2):
        if (end := ends[index]).exact is not None and name in claim.integers:
            ends[index] = End(number(fraction(value_at(end.exact, {})) - 1))
        elif end.exact is not None:
            ends[index] = end._replace(closed=not end.closed)
    ends += [last] * (len(ends) % 2)
    stretches = tuple(_stretch(name, *pair, bool(doubts)) for pair in zip(ends[::2], ends[1::2], strict=True))
    rounded = any(end.exact is None and end.within[0].is_finite() for end in ends)
    solution = Solution(claim, name, "rounded" if rounded else "exact", stretches, verified=not doubts)
    if not doubts:
        return solution
    note = f"undecided for {name} {', '.join(map(_place, doubts[:3]))}" + ", and elsewhere" * bool(doubts[3:])
    open_ended = doubts[-1][1] == INF and [holds for holds, _ in marks[-2:]] == [True, False]
    return replace(solution, note=note, kind="sufficient" if stretches else "unknown", open_ended=open_ended)


def _place(doubt: Interval) -> str:
    low, high = (f"{float(end.mid()):.6g}" for end in doubt)
    return f"near {low}" if low == high else f"between {low} and {high}"


def _stretch(name: str, start: End, stop: End, partial: bool) -> Stretch:
    """Outward; but inward for a threshold from which on the claim holds, and for a `partial` answer."""
    unbounded = stop.exact is None and stop.within[1] == INF
    inward = unbounded or (partial and start != stop)
    lower = start.exact or _decimal(start.within[inward], up=inward)
    upper = stop.exact or _decimal(stop.within[not inward], up=not inward)
    relations = [
        Relation(variable(name), op + "=" * end.closed, at)
        for op, end, at in ((">", start, lower), ("<", stop, upper))
        if at is not None and end.stated
    ]
    if lower is not None and lower == upper:
        relations = [Relation(variable(name), "=", lower)]
    return Stretch(lower, upper, tuple(relations), start.closed, stop.closed)


def _decimal(x: Number, up: bool) -> Formula | None:
    if not x.is_finite():
        return None
    enclosure = in_decimals(x)
    return read_formula(enclosure.upper if up else enclosure.lower)
