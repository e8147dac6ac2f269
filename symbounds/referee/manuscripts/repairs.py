"""Small changes after which a refuted link is proved. Each is a guess until the prover has confirmed it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symbounds.bounds.argument import Piece
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, read_formula, variable
from symbounds.prover import constant
from symbounds.referee.deciding import Decider
from symbounds.referee.manuscripts.instances import Instances
from symbounds.referee.manuscripts.language.quantities import (
    ZERO,
    is_aggregate,
    is_closed,
    leaves,
    outermost,
    sides,
    stem,
)
from symbounds.referee.manuscripts.language.showing import shown_relation
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.problems import Problem
from symbounds.referee.manuscripts.refuting import Failure, failures
from symbounds.referee.manuscripts.rules.asking import STEP_SHARE
from symbounds.referee.manuscripts.rules.deducing import Deducer
from symbounds.referee.manuscripts.rules.proving import prove_directly, prove_inside
from symbounds.verdicts import Verdict

_OTHER_SIGNS = {
    "<=": (">=",),
    ">=": ("<=",),
    "<": ("<=", ">", ">="),
    ">": (">=", "<", "<="),
    "=": ("<=", ">="),
}
_MAX_TRIES, _MAX_GUESSES = 3, 10
_ROUND_CONDITIONS: list[tuple[str, Fraction]] = [
    *((">=", Fraction(value)) for value in (0, 1, 2, 100, 10**6)),
    *(("<=", Fraction(value)) for value in ("1", "1/2", "1/100")),
]
_CONSTANT = variable("constant_")


def _holds(problem: Problem, decider: Decider) -> bool:
    deducer = Deducer(problem, decider, patient=False)
    if prove_directly(deducer):
        return True
    return (
        not _is_scalar(problem.goal)
        and not any(islice(failures(problem, decider), 2))
        and bool(prove_inside(deducer))
    )


def _is_scalar(relation: Relation) -> bool:
    parts = outermost(sides([relation]), lambda x: is_aggregate(x) or x.op in ("mean", "norm", "inner"))
    return all(is_aggregate(each) and is_closed(each) for each in parts)


def _literals(formula: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Each number other than an exponent or an index, with the formula that has an unknown in its place."""
    if formula.op == "number" and formula.value:
        yield formula, _CONSTANT
    for place, arg in enumerate(formula.args if formula.op not in ("entry", "call", "range", "set") else ()):
        if not (formula.op == "pow" and place and arg.op == "number"):
            for literal, changed in _literals(arg):
                yield literal, formula.with_args(*formula.args[:place], changed, *formula.args[place + 1 :])


def _with_unknowns(relation: Relation) -> Iterator[tuple[Fraction | None, str, Relation]]:
    """The places for a constant, the likeliest first, each with the number that stands there."""
    right = [(literal, replace(relation, right=changed)) for literal, changed in _literals(relation.right)]
    left = [(literal, replace(relation, left=changed)) for literal, changed in _literals(relation.left)]
    common = {literal for literal, _ in right} & {literal for literal, _ in left}
    ranked = [
        (x, changed, side) for side, found in (("right", right), ("left", left)) for x, changed in found
    ]
    ranked.sort(key=lambda each: (each[0].value == 1, each[0] in common))
    places = [(x.value, f"in place of {x} on the {side}", changed) for x, changed, side in ranked]
    first = sum(x.value != 1 for x, _, _ in ranked[: _MAX_TRIES - 1])
    factor = (None, "as a factor of the right side", replace(relation, right=_CONSTANT * relation.right))
    yield from [*places[:first], factor, *places[first:]][:_MAX_TRIES]


def _threshold(claim: Claim, name: str, decider: Decider) -> tuple[Relation, bool] | None:
    """A condition on the name under which the claim is proved, and whether it is nearly the weakest."""

    def search() -> str:
        with suppress(InputError):
            best = constant(claim, name, digits=4, timeout=decider.timeout / 10)
            if best.holds and best.proof is not None:
                return (
                    f"{best.holds} {best.upper if best.holds == '>=' else best.lower:f} {int(best.decided)}"
                )
        return ""

    guess = decider.guess(f"threshold of {name} in {claim}", search).split()
    if len(guess) != 3:
        return None
    condition = Relation(variable(name), guess[0], read_formula(guess[1]))
    return (condition, guess[2] == "1") if _suffices(claim, condition, decider) else None


def _suffices(claim: Claim, condition: Relation, decider: Decider) -> bool:
    """A condition that leaves only an end of the domain is no repair."""
    strictly = (*claim.given, replace(condition, op=condition.op[0]))
    needs = (
        Claim((Relation(ZERO, "<=", ZERO),), strictly, claim.integers),
        replace(claim, given=(*claim.given, condition)),
    )
    return all(decider.prove(Piece(each), STEP_SHARE).verdict == Verdict.PROVED for each in needs)


def _condition(claim: Claim, names: list[str], decider: Decider) -> Relation | None:
    """Round conditions show which variable matters; its threshold is then sought."""
    for name in names:
        ladder = (Relation(variable(name), op, number(value)) for op, value in _ROUND_CONDITIONS)
        if rough := next((each for each in ladder if _suffices(claim, each, decider)), None):
            return (_threshold(claim, name, decider) or [rough])[0]
    return None


def _scalar_repairs(problem: Problem, decider: Decider, refuted: bool) -> Iterator[str]:
    plain = [each for each in problem.hypotheses if not each.soft and _is_scalar(each.relation)]
    if not (instance := next(iter(Instances(replace(problem, hypotheses=tuple(plain)))), None)):
        return
    claim = instance.claim
    (relation,) = claim.relations
    names = sorted(
        (x for x in relation.variables if x not in instance.opaque), key=lambda x: x not in claim.integers
    )
    if condition := _condition(claim, names[: _MAX_TRIES + 1], decider):
        yield f"holds for {condition}"
    for _, place, changed in _with_unknowns(relation) if refuted and relation.op[0] in "<>" else ():
        found = _threshold(replace(claim, relations=(changed,)), _CONSTANT.name, decider)
        if found and found[0].right.op == "number" and found[0].right.value:
            yield f"holds with {found[0].right} {place}" + ", the best constant to 4 digits" * found[1]
            return


def _changed_constants(problem: Problem) -> Iterator[tuple[str, Problem]]:
    counters = sorted(name for name in problem.goal.variables if name in problem.integers)[:1]
    for old, place, changed in _with_unknowns(problem.goal):
        values = (
            [number(x) for x in (2 * old, old / 2, old + 1, 4 * old)]
            if old
            else [number(2), *map(variable, counters)]
        )
        for value in dict.fromkeys(values):
            yield (
                f"holds with {value} {place}",
                replace(problem, goal=changed.substitute({_CONSTANT.name: value})),
            )


def _signed(problem: Problem) -> Iterator[tuple[str, Problem]]:
    typing = problem.typing
    found = (
        x
        for side in sides([problem.goal])
        for x in leaves(side)
        if x.op != "call" and not typing.is_vector(x)
    )
    unstated = {
        stem(each): each
        for each in found
        if not problem.stated(stem(each)) and stem(each) not in problem.integers
    }
    groups = [[each] for each in unstated.values()][:2] + [list(unstated.values())] * (len(unstated) > 1)
    for group in groups:
        for op in (">=", ">"):
            added = [
                Hypothesis(Relation(each, op, ZERO), frozenset(each.variables if each.op == "entry" else ()))
                for each in group
            ]
            words = ", ".join(str(shown_relation(each.relation)) for each in added)
            yield f"holds for {words}", replace(problem, hypotheses=(*problem.hypotheses, *added))


def repair(problem: Problem, failure: Failure, decider: Decider) -> str | None:
    goal, refuted = problem.goal, failure.decision.verdict == Verdict.REFUTED
    signs = (op for op in _OTHER_SIGNS.get(goal.op, ()) if refuted)
    sign = next((op for op in signs if _holds(replace(problem, goal=replace(goal, op=op)), decider)), None)
    found = [f"holds with {sign} in place of {goal.op}"] * bool(sign)
    if sign == f"{goal.op}=":
        return found[0]
    scalar = list(_scalar_repairs(problem, decider, refuted)) if _is_scalar(goal) else []
    guesses = [] if scalar else [*_signed(problem), *(_changed_constants(problem) if refuted else ())]
    guessed = islice((words for words, each in guesses[:_MAX_GUESSES] if _holds(each, decider)), 1)
    return "; or it ".join([*found, *scalar, *guessed]) or None
