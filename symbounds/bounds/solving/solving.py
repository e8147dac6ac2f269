"""Choosing the method: enclosures when there are only numbers, and closed forms wherever they exist."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbounds.bounds.reasoning.clock import Clock, in_worker
from symbounds.bounds.reasoning.context import GIVING_UP, Context, taken_positive
from symbounds.bounds.reasoning.stand_ins import StandIns
from symbounds.bounds.reasoning.tape import BITS, exactly, side_of
from symbounds.bounds.simplifying.writing import size
from symbounds.bounds.solving.abridging import Method, abridging
from symbounds.bounds.solving.divergences import without_inverse
from symbounds.bounds.solving.numeric import FAR, Sweep
from symbounds.bounds.solving.solution import Solution
from symbounds.bounds.solving.sufficient import by_parts
from symbounds.bounds.solving.symbolic import closed_form
from symbounds.deadlines import time_limit
from symbounds.enclosures.balls import precision
from symbounds.enclosures.points import value_at
from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Claim, Formula, Relation, opaque_terms, variable
from symbounds.prover.core.terms import symbol
from symbounds.prover.search.shapes import atoms


def solve_claim(claim: Claim, name: str, *, timeout: float = 20.0) -> Solution:
    """The values of `name` at which the claim has a value and is true, under its hypotheses."""
    terms = {
        key: term
        for each in claim.relations + claim.given
        for key, term in opaque_terms(each.left - each.right).items()
    }
    if name not in (known := [*Claim(claim.relations).variables, *terms]):
        raise unknown_name("variable", name, known)
    for key, term in terms.items():
        if name in term.variables or (key != name and name in opaque_terms(term)):
            raise InputError(f"cannot solve for {name}: {key} depends on it and has no formula")
    late = Solution(claim, name, note=f"it was not solved in {timeout} s")
    return in_worker(solve_here, claim, name, timeout=timeout, otherwise=late)


def solve_here(claim: Claim, name: str, seconds: float = 20.0) -> Solution:
    stand_ins = StandIns(claim)
    plain = stand_ins.hidden(claim)
    with precision(2 * BITS), time_limit(seconds):
        try:
            clock = Clock(seconds)
            work = partial(_solve, plain, stand_ins.names.get(name, name), clock)
            found = clock.with_patience(work, lambda each: each.kind != "unknown")
        except GIVING_UP as reason:
            return Solution(claim, name, note=str(reason) or "the claim is too large")
    return replace(stand_ins.restored(found), claim=claim, name=name)


def _context(claim: Claim, name: str, clock: Clock) -> Context:
    """The variable is real in it, but keeps the least value that it has as an integer."""
    given = claim.given
    if name in claim.integers:
        low = side_of(Context(given, claim.integers, clock).facts.range(symbol(name).term), whole=True)[0]
        given += (Relation(variable(name), ">=", exactly(low)),) if low.is_finite() else ()
    context = Context(given, claim.integers - {name}, clock, claim.variables)
    context.require_a_point()
    return context


def _pinned(claim: Claim, name: str) -> Claim:
    """A hypothesis such as eps = 0.1 gives a value."""
    for each in claim.given:
        for left, right in ((each.left, each.right), (each.right, each.left)):
            if (
                each.op == "="
                and left.op == "variable"
                and left.name != name
                and left.name not in right.variables
            ):
                value = {left.name: right}
                relations, given = (
                    tuple(r.substitute(value) for r in group if r is not each)
                    for group in (claim.relations, claim.given)
                )
                return _pinned(Claim(relations, given, claim.integers - {left.name}), name)
    return claim


def _solve(claim: Claim, name: str, clock: Clock) -> Solution:
    _context(claim, name, clock)
    claim = _pinned(claim, name)
    needed = set(Claim(claim.relations).variables)
    for _ in claim.given:
        needed.update(*(each.variables for each in claim.given if needed.intersection(each.variables)))
    given = tuple(each for each in claim.given if needed.intersection(each.variables))
    claim = Claim(claim.relations, given, claim.integers & needed)
    calls = any(opaque_terms(each.left - each.right) for each in claim.relations + claim.given)
    if needed == {name} and not calls:
        return _with_numbers(claim, name, clock)
    reason: Exception | None = None
    for method, assumed in _attempts(claim, name):
        narrowed = replace(claim, given=claim.given + assumed)
        try:
            return abridging(method)(narrowed, name, _context(narrowed, name, clock.part(0.6)), assumed)
        except GIVING_UP as error:
            reason = reason or error
    return Solution(claim, name, note=f"{reason}; give each parameter a number for a numerical answer")


def _attempts(claim: Claim, name: str) -> Iterator[tuple[Method, tuple[Relation, ...]]]:
    assumed = taken_positive((each for each in claim.variables if each != name), claim.given)
    yield closed_form, assumed
    if own := taken_positive([name], claim.given):
        yield closed_form, own + assumed
    yield by_parts, own + assumed


def _has_far_constant(formula: Formula) -> bool:
    if formula.variables:
        return any(map(_has_far_constant, formula.args))
    with suppress(InputError, *GIVING_UP):
        return bool(abs(value_at(formula, {})) > FAR)
    return False


def _short_closed_form(claim: Claim, name: str, clock: Clock) -> Solution | None:
    if sum((each.left - each.right).extent for each in claim.relations) < 120:
        with suppress(*GIVING_UP):
            context = _context(claim, name, clock.at_most(3.0))
            # With more functions than this there is no closed form, and the search for one is slow.
            if len(atoms(*(context.term(each.left - each.right) for each in claim.relations))) <= 4:
                return closed_form(claim, name, context)
    return None


def _ends(solution: Solution) -> list[Formula]:
    return [end for each in solution.intervals for end in (each.lower, each.upper) if end]


def _with_numbers(claim: Claim, name: str, clock: Clock) -> Solution:
    # The cells stop short of a number like 9**9**9, and would leave a long search to the prover.
    if any(_has_far_constant(each.left - each.right) for each in claim.relations):
        exact = _short_closed_form(claim, name, clock)
        if exact and exact.verified and any(map(_has_far_constant, _ends(exact))):
            return exact
    swept = Sweep(
        without_inverse(claim), name, Context(claim.given, claim.integers, clock, [name])
    ).solution()
    bulky = sum((each.left - each.right).extent for each in claim.relations) > 60
    if (swept.verified and (bulky or swept.kind == "exact")) or not (
        exact := _short_closed_form(claim, name, clock)
    ):
        return swept
    # Digits say more than a long formula does.
    return swept if swept.verified and any(size(end) > 20 for end in _ends(exact)) else exact
