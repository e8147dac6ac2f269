"""A seeded slice of `benchmarks/working_fuzz.py`, for what the tests of each operation do not draw."""

import pytest

from benchmarks.working_fuzz import trial


@pytest.mark.parametrize(
    "operation",
    [
        "solve, tails and sums",
        "optimize, tails and sums",
        "simplify",
        "simplify, weaker",
        "simplify, in a form",
    ],
)
def test_random_answers_agree_with_values_at_points(operation):
    results = list(filter(None, (trial(operation, f"11 {index}") for index in range(10))))
    assert [(str(problem), point) for problem, _, _, point in results if point] == []
    assert any(answered for _, _, answered, _ in results)
