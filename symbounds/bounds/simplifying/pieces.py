"""The terms that decide the size of a formula."""

import math
from fractions import Fraction
from itertools import product as choices

from symbounds.bounds.reasoning.context import Context
from symbounds.bounds.reasoning.written import (
    proves_written,
)
from symbounds.enclosures.balls import fraction
from symbounds.formulas import Formula, apply, number
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import NONNEGATIVE

MAX_PIECES = 64


def exponent_of(formula: Formula, context: Context) -> Fraction | None:
    """For a root, or a power with a rational exponent."""
    if formula.op == "pow" and (exponent := context.term(formula.args[1])).is_rational:
        return fraction(exponent.constant)
    return Fraction(1, 2) if formula.op == "sqrt" else None


def pieces(formula: Formula, context: Context, exact: bool = False) -> list[tuple[Fraction, Formula]]:
    """Pairs (c, p) with max p <= formula <= sum of c p. Of several, each p is proved non-negative.

    If `exact`, no power or maximum is opened, and so the formula is the sum of the p.
    """
    op, args = formula.op, formula.args
    if exact and op not in ("add", "mul", "div"):
        return [(Fraction(1), formula)]
    exponent = exponent_of(formula, context)
    inner = args if op in ("add", "mul", "max") else args[:1] if op == "div" or (exponent or 0) > 0 else ()
    groups = [pieces(arg, context, exact) for arg in inner]
    count = sum(map(len, groups)) if op in ("add", "max") else math.prod(map(len, groups))
    factors = [*(p for group in groups for _, p in group), *(args[1:] if op == "div" else ())]
    if not 1 < count <= MAX_PIECES or not all(proves_written(context, p, NONNEGATIVE) for p in factors):
        return [(Fraction(1), formula)]
    if op in ("add", "max"):
        return [each for group in groups for each in group]
    if op == "mul":
        return [
            (math.prod((c for c, _ in picks), start=Fraction(1)), combined("mul", [p for _, p in picks]))
            for picks in choices(*groups)
        ]
    if op == "div":
        return [(c, p / args[1]) for c, p in groups[0]]
    assert exponent is not None
    # The power e of a sum of m terms is at most m**max(e - 1, 0) times the sum of their powers.
    whole = math.ceil(exponent)
    return [
        (c**whole * count ** (whole - 1), apply("sqrt", p) if op == "sqrt" else p ** number(exponent))
        for c, p in groups[0]
    ]
