"""What the form of a quantity shows, with no help from the prover."""

from __future__ import annotations

import re
from contextlib import suppress

from symbounds.errors import InputError
from symbounds.formulas import Formula
from symbounds.formulas.latex.nodes import show
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    is_aggregate,
    outermost,
    stem,
)
from symbounds.referee.manuscripts.language.reader import nodes_of
from symbounds.referee.manuscripts.language.types import letter_of
from symbounds.referee.manuscripts.rules.polynomials import expand, value_of

_PROBABILITIES = (
    r"\mathbb{P}",
    r"\mathbf{P}",
    r"\Pr",
    r"\mathrm{Pr}",
    r"\operatorname{Pr}",
    r"\mathbb{1}",
    r"\mathbf{1}",
)
_EVENT = re.compile(r"[<>=]|\\(?:le|ge|ne|in|notin|exists|forall|(?:big)?c[au]p|neg)")
_FUNCTIONS = ("f", "g", "h", "m", "ell", "phi", "psi")
_TOTAL = ("add", "neg", "mul", "abs", "exp", "max", "min", "number", "e", "pi", "floor", "ceiling", *LEAVES)


def is_total(formula: Formula) -> bool:
    """Whether it plainly has a value, given that the aggregates in it have."""
    if formula.op in LEAVES or is_aggregate(formula):
        return True
    if formula.op == "pow":
        whole = formula.args[1].op == "number" and formula.args[1].value.denominator == 1
        return (whole or formula.args[0].op == "e") and all(map(is_total, formula.args))
    if formula.op == "div":
        return bool(value_of(formula.args[1])) and not formula.args[1].variables and is_total(formula.args[0])
    return formula.op in _TOTAL and all(map(is_total, formula.args))


def is_probability(term: Formula) -> bool:
    """Or an indicator. In P_n f, P(f - g) and P(Z^2), a measure integrates a function."""
    if term.op != "call" or not term.name.startswith(_PROBABILITIES):
        return False
    with suppress(InputError):
        head, *rest = nodes_of(term.name.replace("@", " x "))
        if head.sup or len(rest) > 1 or any(not each.closing or each.scripted for each in rest):
            return False
        if show(head.args[0] if head.args else ()) == "1":
            return True
        inside = rest[0].inside if rest else ()
        if any(_EVENT.fullmatch(each.text) or each.kind == "prose" for each in inside):
            return True
        integrand = any(letter_of(stem(each)) in _FUNCTIONS for each in term.args if each.op in LEAVES)
        named = len(inside) == 1 and show(inside[0].sup) in ("", "x", r"\mathsf{x}")
        return named and not integrand
    return False


def is_polynomial(formula: Formula) -> bool:
    """In its sums."""
    parts = (base for monomial in expand(formula) for base, k in monomial if k < 0 or base.op != "sum")
    return not outermost(parts, is_aggregate)


def plainly_nonnegative(formula: Formula) -> bool:
    op, args = formula.op, formula.args
    if op == "pow":
        return plainly_nonnegative(args[0]) or (args[1].op == "number" and args[1].value % 2 == 0)
    if op in ("add", "mul", "div") or is_aggregate(formula):
        return all(map(plainly_nonnegative, args[:1] if is_aggregate(formula) else args))
    return op in ("abs", "sqrt", "exp", "number", "e", "pi")
