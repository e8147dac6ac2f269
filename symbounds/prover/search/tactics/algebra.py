"""Z3, on goals that are algebraic or that need only the ranges of their other atoms."""

import math
import random
from fractions import Fraction

from flint import arb

from symbounds.enclosures.balls import rational
from symbounds.prover.core import rules
from symbounds.prover.core.goals import Goal
from symbounds.prover.core.smt import Problem
from symbounds.prover.core.terms import Atom, Invalid
from symbounds.prover.search.domains import Sample, place_between, unknowns
from symbounds.prover.search.engine import Proof, Search
from symbounds.prover.search.shapes import ALGEBRAIC, goal_atoms

BY_Z3 = Proof("algebra", {}, {})
EFFORT = 150_000


def _would_overrun(goal: Goal) -> bool:
    """Z3 heeds none of its limits while it isolates the roots of a polynomial with huge coefficients."""
    huge = any(c.height_bits() > 4000 for c in goal.term.parts.values())
    return huge and any(abs(e.numerator) > 4 for _, e in goal.term.factors)


def ask_z3(search: Search, goal: Goal, share: float = 1.0) -> tuple[str, dict[Atom, Fraction]]:
    """`share` scales the effort, which also grows with each round of the search."""
    effort = int(EFFORT * share * 4**search.level)
    answer, spent = search.memory.get((Problem, goal), (("unknown", {}), 0))
    if answer[0] == "unknown" and spent < effort and not _would_overrun(goal):
        search.tick()
        try:
            answer = Problem(goal).solve(
                effort, milliseconds=min(effort // 400 + 100, search.milliseconds_left)
            )
        except Invalid:
            answer = ("unknown", {})
        search.memory[Problem, goal] = (answer, effort)
    return answer[0], answer[1]


def _ranges_may_do(search: Search, goal: Goal, free: list[Atom]) -> bool:
    """False if the goal fails when its other atoms take values of their own within their ranges."""
    rng = random.Random(0)
    placed = unknowns(goal.facts, goal.term)
    for sample in search.samples(goal):
        values = {atom: sample.values[atom] for atom in placed}
        for atom in free:
            if (value := sample.value(atom.term)) is not None and rng.random() < 0.7:
                low, high = goal.facts.range(atom.term)
                moved = place_between(low, high, rng.gauss(0, 4))
                values[atom] = moved if moved * value > 0 else value * arb(rng.gauss(0, 2)).exp()
                values[atom] = values[atom] if low <= values[atom] <= high else value
        relaxed = Sample((), values)
        if not relaxed.signs(goal.term) & goal.signs and relaxed.satisfies(goal.facts.hypotheses):
            return False
    return True


def algebra(search: Search, goal: Goal) -> Proof | None:
    free = [atom for atom in goal_atoms(goal) if atom.kind not in ALGEBRAIC and atom.kind != "call"]
    if free and not _ranges_may_do(search, goal, free):
        return None
    answer, model = ask_z3(search, goal, 0.3 if free else 1.0)
    if answer != "sat":
        return BY_Z3 if answer == "unsat" else None
    fractional = [
        atom for atom, value in model.items() if goal.facts.is_integer(atom.term) and value.denominator > 1
    ]
    if fractional and not free:
        atom = fractional[0]
        gap = atom.formula - (math.floor(model[atom]) + Fraction(1, 2))
        with search.guess(search.nesting % 6 == 5):
            return search.step(goal, rules.cases, on=gap, relations=["<=", ">"])
    if not fractional and search.suspect(goal, {atom: arb(rational(value)) for atom, value in model.items()}):
        return search.committed(None)
    return None
