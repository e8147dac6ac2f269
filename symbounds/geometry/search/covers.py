"""The fewest sets that cover every element."""

import math

import numpy as np

from symbounds.geometry.kernels import Array, Deadline, as_integers, members, words
from symbounds.geometry.search.dominance import drop_nested
from symbounds.geometry.search.races import Lists, Race, components, part, run
from symbounds.geometry.search.relaxation import MAX_ENTRIES, branch_on_items
from symbounds.geometry.search.swapping import swap_sets

# Up to this many sets and elements, plain branching gets this many looks at a set.
_FEW_SETS, _FEW_ELEMENTS, _PLAIN_STEPS = 64, 2000, 100_000


def greedy_cover(held_by: Array) -> list[int]:
    """Each set in turn covers the most that is left. Rows are elements, and each is in some set."""
    gains, bare, taken = held_by.sum(axis=0), np.ones(len(held_by), dtype=bool), []
    while gains.any():
        taken.append(int(gains.argmax()))
        covered = np.flatnonzero(bare & held_by[:, taken[-1]])
        bare[covered] = False
        gains -= held_by[covered].sum(axis=0)
    return taken


def _quick_bound(held_by: Array, holds: Array) -> int:
    """The better of two bounds: elements no two of which share a set, and shares of the largest sets."""
    sizes, used = holds.sum(axis=1), np.zeros(len(holds), dtype=bool)
    lonely = 0
    for element in np.argsort(held_by.sum(axis=1), kind="stable"):
        if not (used & held_by[element]).any():
            used |= held_by[element]
            lonely += 1
    order = np.argsort(-sizes)
    largest = sizes[order[held_by.take(order, axis=1).argmax(axis=1)]]
    return max(lonely, math.ceil((1 / largest).sum() * (1 - 1e-9)))


def _branch_plainly(race: Race, held_by: Array) -> None:
    """Try in turn each set that holds the rarest bare element, and bar it from the later tries.

    Most small covers are settled so in less time than it takes to start the compiler for the other searches.
    """
    rarest_first = held_by[np.argsort(held_by.sum(axis=1), kind="stable")]
    sets = dict(enumerate(as_integers(rarest_first.T)))
    waiting: list[tuple[int, dict[int, int], list[int]]] = [(2 ** len(held_by) - 1, sets, [])]
    steps = _PLAIN_STEPS
    while waiting and race.open and steps > 0:
        bare, allowed, taken = waiting.pop()
        steps -= len(allowed) + 10
        if not bare and len(taken) < race.ends[1]:
            race.chosen[:], race.ends[1] = np.isin(range(len(sets)), taken), len(taken)
        gains = {j: (held & bare).bit_count() for j, held in allowed.items()}
        room = max(0, race.ends[1] - 1 - len(taken))
        if bare and sum(sorted(gains.values(), reverse=True)[:room]) >= bare.bit_count():
            holders = [j for j, held in allowed.items() if held & bare & -bare]
            rest = {j: held for j, held in allowed.items() if gains[j] and j not in holders}
            for j in sorted(holders, key=gains.__getitem__):
                waiting.append((bare & ~sets[j], rest, [*taken, j]))
                rest = rest | {j: sets[j]}
    if not waiting:
        race.ends[0] = race.ends[1]


def _race(items: Array, held_by: Array, holds: Array, deadline: Deadline) -> Race:
    chosen = np.zeros(len(items), dtype=bool)
    chosen[greedy_cover(held_by)] = True
    race = Race.start(items, chosen, _quick_bound(held_by, holds))
    if race.open and len(holds) <= _FEW_SETS and len(held_by) <= _FEW_ELEMENTS and not deadline.passed:
        _branch_plainly(race, held_by)
    if race.open and (entries := np.count_nonzero(held_by)) <= 3 * MAX_ENTRIES:
        rows = Lists.of_matrix(held_by)
        race.searches.append(swap_sets(race, rows, Lists.of_matrix(holds)))
        if entries <= MAX_ENTRIES:
            race.searches.append(branch_on_items(race, rows, np.ones(len(rows))))
    return race


def smallest_cover(
    held_by: Array, deadline: Deadline, *, at_least: int = 0, symmetric: bool = False
) -> tuple[list[int], int]:
    """The columns of the best cover found for the rows, and a proved lower bound on the size of any.

    `at_least` is such a bound that the caller knows. A `symmetric` matrix need not be transposed.
    """
    holds = held_by if symmetric else np.ascontiguousarray(held_by.T)
    rows, columns = words(held_by), words(holds)
    live_elements, live_sets = (words(np.ones(size, dtype=bool)) for size in held_by.shape)
    reducing = deadline.share(0.5)
    while (
        drop_nested(rows, columns, live_elements, live_sets, keep_larger=False)
        | drop_nested(columns, rows, live_sets, live_elements, keep_larger=True)
    ) and not reducing.passed:
        pass
    elements, sets = members(live_elements), members(live_sets)
    held_by, holds = part(held_by, elements, sets), part(holds, sets, elements)
    forced = np.unique(held_by.argmax(axis=1)[held_by.sum(axis=1) == 1])
    taken = sets[forced].tolist()
    elements, everything = np.flatnonzero(~holds[forced].any(axis=0)), np.arange(len(sets))
    held_by, holds = part(held_by, elements, everything), part(holds, everything, elements)
    races = [
        _race(sets[among], part(held_by, some, among), part(holds, among, some), deadline)
        for some, among in components(held_by, holds)
    ]
    if len(races) == 1:
        races[0].ends[0] = max(races[0].ends[0], at_least - len(taken))
    run(races, deadline)
    lower = max(at_least, len(taken) + sum(int(race.ends[0]) for race in races))
    return sorted(taken + [item for race in races for item in race.items[race.chosen].tolist()]), lower
