"""Whether an infimum found in numbers is a minimum, and if not, where it is approached. Trusted."""

from collections.abc import Iterator, Sequence

from symbounds.bounds.optimising.branching import Search
from symbounds.bounds.reasoning.tape import Box, Reading, Tape
from symbounds.enclosures import intervals
from symbounds.formulas import INFINITY, Formula, Relation, variable
from symbounds.formulas.claim import SIGNS
from symbounds.prover.core.facts import Signs

Gap = tuple[Tape, Signs]


def _gaps(search: Search, given: Sequence[Relation]) -> list[Gap]:
    chart, integers = search.chart, search.context.integers
    return [
        (Tape((each.left - each.right).substitute(chart.places), chart.names, integers), SIGNS[each.op])
        for each in given
    ]


def _holds(reading: Reading | None, signs: Signs) -> bool:
    return reading is not None and reading.total and intervals.signs(reading.range) <= signs


def _is_continuous(tape: Tape, box: Box) -> bool:
    """A step inside the box makes a slope infinite."""
    if (reading := tape.over(box, with_slopes=True)) is None or not reading.total:
        return False
    slopes = (slope for slope, (low, high) in zip(reading.slopes, box, strict=True) if low != high)
    return all(end.is_finite() for slope in slopes for end in slope)


def is_attained(search: Search) -> bool:
    """A continuous function has a least value on a compact set, and no value elsewhere is below the best."""
    gaps = _gaps(search, search.context.given)

    def has_a_least_value(box: Box) -> bool:
        if not all(end.is_finite() for side in box for end in side):
            return False
        return all(search.whole) or (
            _is_continuous(search.tape, box)
            and all(
                _holds(tape.over(box), signs) or (0 in signs and _is_continuous(tape, box))
                for tape, signs in gaps
            )
        )

    # The search covers the closure of the feasible set, so its best point may lie on an open end.
    assert search.point is not None
    rivals = [box for low, box in search.leaves if low < search.best]
    return all(map(has_a_least_value, [tuple((x, x) for x in search.point), *rivals]))


def escapes(search: Search) -> Iterator[tuple[str, Formula]]:
    """Variables that go to infinity together from the best point, feasibly and with values that fall."""
    assert search.point is not None
    chart, box = search.chart, tuple((x, x) for x in search.point)
    for axis, (name, x, (low, high)) in enumerate(zip(chart.names, search.point, chart.box, strict=True)):
        if [place for place in chart.places.values() if name in place.variables] != [variable(name)]:
            continue
        coupled = [each for each in chart.constraints if name in each.variables]
        for ray, place, falling in (((low, x), -INFINITY, 1), ((x, high), INFINITY, -1)):
            wider = (*box[:axis], ray, *box[axis + 1 :])
            if (
                not (ray[1] - ray[0]).is_finite()
                and (reading := search.tape.over(wider, with_slopes=True))
                and reading.total
                and intervals.signs(reading.slopes[axis]) - {0} == {falling}
                and all(_holds(tape.over(wider), signs) for tape, signs in _gaps(search, coupled))
            ):
                box = wider
                yield name, place
                break
