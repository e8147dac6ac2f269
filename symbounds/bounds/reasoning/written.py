"""Whether a formula has a value, and which sign, from the way it is written. Trusted."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import copy
from functools import reduce

from symbounds.bounds.reasoning.context import GIVING_UP, Context
from symbounds.bounds.reasoning.slopes import PROBABILITIES
from symbounds.bounds.reasoning.tape import Tape
from symbounds.enclosures import intervals
from symbounds.errors import InputError
from symbounds.formulas import Formula
from symbounds.prover.core.facts import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Signs, product_signs, sum_signs
from symbounds.prover.core.goals import Statement, definedness, necessary, operations
from symbounds.prover.core.terms import Invalid, Term, symbol

# A larger formula is not multiplied out for a glance at its sign.
MAX_GLANCED = 40


def proves_written(context: Context, formula: Formula | Term, signs: Signs) -> bool:
    """`proves`, after a look at the formula as written, which shows signs that multiplying out hides."""
    if isinstance(formula, Term):
        return context.proves(formula, signs)
    return _written_sign(context, formula) <= signs or context.proves(context.term(formula), signs)


def _written_sign(context: Context, formula: Formula) -> Signs:
    if formula not in context.written:
        signs = ANY
        if formula.op in ("add", "mul", "div"):
            join = sum_signs if formula.op == "add" else product_signs
            signs = reduce(join, (_written_sign(context, arg) for arg in formula.args))
        elif formula.op in PROBABILITIES:
            signs = POSITIVE if _is_positive_tail(context, formula) else NONNEGATIVE
        elif formula.op == "sqrt":
            signs = _written_sign(context, formula.args[0]) & NONNEGATIVE
        elif formula.op == "pow" and (base := _written_sign(context, formula.args[0])) <= NONNEGATIVE:
            signs = base | POSITIVE
        if signs not in (POSITIVE, NEGATIVE) and formula.extent < MAX_GLANCED:
            term = context.term(formula)
            signs &= context.sign(term) if formula.op == "log" else context.facts.sign(term)
        if signs not in (POSITIVE, NEGATIVE):
            box = tuple(context.facts.range(symbol(name).term) for name in formula.variables)
            with suppress(InputError, *GIVING_UP):
                if reading := Tape(formula, formula.variables, context.integers).over(box):
                    signs &= intervals.signs(reading.range)
        context.written[formula] = signs
    return context.written[formula]


def _is_positive_tail(context: Context, formula: Formula) -> bool:
    """P(Bin(n, p) <= k) is at least (1 - p)**n if k >= 0."""
    if formula.op != "binomial_cdf":
        return False
    k, _, p = formula.args
    return _written_sign(context, k) <= NONNEGATIVE and _written_sign(context, 1 - p) == POSITIVE


def with_sign(context: Context, formula: Formula, signs: Signs) -> Context:
    """Note a consequence of the hypotheses."""
    known = copy(context)
    known.written = {**context.written, formula: signs}
    return known


def needed_for_a_value(context: Context, formula: Formula) -> Iterator[Statement]:
    """Conditions that hold wherever it has one. They may not be enough: see `has_a_value`."""
    yield from necessary(formula)
    for part in operations(formula):
        if part.op == "xlogy" and proves_written(context, part.args[0], POSITIVE):
            yield part.args[1], POSITIVE


def has_a_value(context: Context, formula: Formula, moving: Collection[str] | None = None) -> bool:
    """Where `needed_for_a_value` is met. With `moving`, what concerns only other names is asked for."""
    plain = ("pow", "xlogy", "binomial", "sum", "product")
    for part in dict.fromkeys(each for each in operations(formula) if each.op in plain):
        if part.op == "pow" and (not part.args[1].variables and context.term(part.args[1]).is_rational):
            continue
        inner = set(definedness(context.facts, *(part.args if part.op in plain[:3] else ())))
        for goal in definedness(context.facts, part):
            if goal in inner or goal.evident:
                continue
            there = context
            for each in goal.facts.hypotheses:
                there = there.assuming(*each) if each not in context.facts.hypotheses else there
            if not there.proves(goal.term, goal.signs):
                askable = moving is not None and goal.term.variables <= set(context.names) - set(moving)
                if not (askable and context.decide(goal.term, goal.signs)):
                    return False
    return True


def require_a_value(context: Context, formula: Formula, moving: Collection[str] | None = None) -> None:
    if not has_a_value(context, formula, moving):
        raise Invalid("it is not seen to have a value on the whole range")


def decide_defined(context: Context, formula: Formula) -> bool:
    """Whether a formula in the parameters has a value. If that varies, it is asked for."""
    return all(
        proves_written(context, part, signs)
        or context.decide(part if isinstance(part, Term) else context.term(part), signs)
        for part, signs in needed_for_a_value(context, formula)
    ) and has_a_value(context, formula, ())
