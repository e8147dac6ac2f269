"""Each search alone, and all together, against HiGHS or plain enumeration on problems of middle size."""

from itertools import combinations, islice, product

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from symbounds.geometry import fat_shattering
from symbounds.geometry.kernels import Deadline
from symbounds.geometry.search import covers, independent, largest_independent, smallest_cover
from symbounds.geometry.search.races import Lists, Race
from symbounds.geometry.search.relaxation import branch_on_items
from symbounds.geometry.search.swapping import swap_sets


def fewest(held_by):
    ones = np.ones(held_by.shape[1])
    return round(
        milp(ones, constraints=LinearConstraint(held_by, lb=1), integrality=1, bounds=Bounds(0, 1)).fun
    )


def graph(seed, m):
    rng = np.random.default_rng(seed)
    points = rng.random((m, 3))
    lengths = np.linalg.norm(points[:, None] - points, axis=2) if seed % 2 else rng.random((m, m))
    near = np.triu(lengths < np.quantile(lengths, rng.uniform(0.05, 0.3)))
    return near | near.T | np.eye(m, dtype=bool)


def edges(near):
    first, second = np.nonzero(np.triu(near, 1))
    return np.eye(len(near), dtype=bool)[first] | np.eye(len(near), dtype=bool)[second]


def from_scratch(size):
    return Race.start(np.arange(size), np.ones(size, dtype=bool), 1)


def finish(race, search):
    while race.open:
        next(search)
    return race.ends.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_independent_sets(seed):
    near = graph(seed, 30 + 3 * seed)
    table, m = edges(near), len(near)
    left_out = fewest(table)
    found, upper = largest_independent(near, Deadline(600))
    assert len(found) == upper == m - left_out == near[np.ix_(found, found)].sum()
    for search in (independent._branch_on_vertices, independent._relax):
        race = from_scratch(m)
        assert finish(race, search(race, near)) == [left_out, left_out]
        assert race.chosen.sum() == left_out and table[:, race.chosen].any(axis=1).all()
    hurried, upper = largest_independent(near, Deadline(0))
    assert near[np.ix_(hurried, hurried)].sum() == len(hurried) <= len(found) <= upper


@pytest.mark.parametrize("seed", range(10))
def test_covers(seed):
    held_by = graph(seed, 40 + 3 * seed)
    size, rows = fewest(held_by), Lists.of_matrix(held_by)
    found, lower = smallest_cover(held_by, Deadline(600))
    assert len(found) == lower == size and held_by[:, found].any(axis=1).all()
    race = from_scratch(len(held_by))
    assert finish(race, branch_on_items(race, rows, np.ones(len(rows)))) == [size, size]
    race = from_scratch(len(held_by))
    list(islice(swap_sets(race, rows, rows), 20))
    assert race.ends[1] == race.chosen.sum() == size and held_by[:, race.chosen].any(axis=1).all()
    hurried, lower = smallest_cover(held_by, Deadline(0))
    assert lower <= size <= len(hurried) <= len(covers.greedy_cover(held_by)) + 2
    assert held_by[:, hurried].any(axis=1).all()


@pytest.mark.parametrize("steps", [150, 10**9])
def test_plain_branching_settles_a_cover_or_leaves_its_lower_end_alone(steps, monkeypatch):
    monkeypatch.setattr(covers, "_PLAIN_STEPS", steps)
    settled = []
    for rng in map(np.random.default_rng, range(25)):
        held_by = rng.random((rng.integers(5, 70), rng.integers(3, 20))) < rng.uniform(0.1, 0.5)
        held_by = held_by[held_by.any(axis=1)]
        race = from_scratch(held_by.shape[1])
        covers._branch_plainly(race, held_by)
        assert race.ends[0] <= fewest(held_by) <= race.ends[1] == race.chosen.sum()
        assert held_by[:, race.chosen].any(axis=1).all()
        settled.append(not race.open)
    assert all(settled) == (steps > 150)


def shatters_some(matrix, size, gap):
    sides = [
        [np.where(x >= low + gap, 1, np.where(x <= low, 0, -999)) for low in range(matrix.max() - gap + 1)]
        for x in matrix.T
    ]
    choices = (levels for points in combinations(sides, size) for levels in product(*points))
    codes = (2 ** np.arange(size) @ np.array(levels) for levels in choices)
    return any(len(np.unique(code[code >= 0])) == 2**size for code in codes)


@pytest.mark.parametrize("seed", range(24))
def test_shattering(seed):
    rng = np.random.default_rng(seed)
    values, gap, points = [(2, 1, 11), (4, 1, 6), (6, 2, 5), (2, 1, 36)][seed % 4]
    matrix = rng.integers(
        values, size=(rng.integers(8, 13) if points > 32 else rng.integers(20, 150), points)
    )
    size = fat_shattering(matrix, gap / 2, timeout=600).value
    assert shatters_some(matrix, size, gap)
    assert 2 ** (size + 1) > len(matrix) or not shatters_some(matrix, size + 1, gap)
