"""What is known of a formula in one variable, kept while its range is divided again and again. Trusted."""

from symbounds.bounds.reasoning.tape import Reading, Tape, from_centre
from symbounds.enclosures.balls import Number
from symbounds.enclosures.intervals import EVERYTHING, Interval, meet

_REMEMBERED = 30


class Trace:
    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self._values: dict[tuple[int, int], Reading | None] = {}
        # Stretches on which it has a value throughout, and rises (1) or falls (-1).
        self._monotone: list[tuple[Interval, int]] = []

    def reading_at(self, x: Number) -> Reading | None:
        if (key := x.man_exp()) not in self._values:
            self._values[key] = self.tape.over(((x, x),))
        return self._values[key]

    def _at(self, x: Number) -> Interval:
        reading = self.reading_at(x) if x.is_finite() else None
        return reading.range if reading and reading.total else EVERYTHING

    def monotone_ends(self, cell: Interval) -> list[Interval]:
        """Its least and its largest value on the cell; nothing unless it is known to be monotone there."""
        for (low, high), way in self._monotone[: -_REMEMBERED - 1 : -1]:
            if low <= cell[0] and cell[1] <= high:
                return list(map(self._at, cell))[::way]
        return []

    def tightened(self, cell: Interval, centre: Number) -> Reading | None:
        """By its ends if it is monotone, and else by the mean-value form."""
        reading = self.tape.over((cell,), with_slopes=True)
        if not (reading and reading.total):
            return reading
        (slope,), values = reading.slopes, reading.range
        if slope[0] >= 0 or slope[1] <= 0:
            self._monotone.append((cell, 1 if slope[0] >= 0 else -1))
            least, most = self.monotone_ends(cell)
            values = meet(values, (least[0], most[1]))
        if all(end.is_finite() for end in slope):
            values = meet(values, from_centre(self._at(centre), [centre], reading.slopes, (cell,)))
        return reading._replace(range=values)
