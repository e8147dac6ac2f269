"""Intervals take each occurrence of a variable for another one. These equal forms have fewer that cancel."""

from contextlib import suppress

from symbounds.bounds.reasoning.context import GIVING_UP, Context
from symbounds.formulas import Formula
from symbounds.formulas.tree import BINDERS, combined
from symbounds.prover.core.goals import definedness
from symbounds.prover.core.normal import proper_fractions


def untangled(formula: Formula, context: Context) -> Formula:
    """The same function on the context."""
    if formula.op in BINDERS or not formula.variables:
        return formula
    formula = formula.with_args(*(untangled(arg, context) for arg in formula.args))
    with suppress(*GIVING_UP):
        if formula.op == "add":
            return _with_logarithms_cancelled(formula, context)
        short = sum(bool(node.variables) for node in formula.walk()) < 15
        if formula.op == "div" and formula.args[0].variables and formula.args[1].op == "add" and short:
            return _divided(formula, context)
    return formula


def _has_a_value(formula: Formula, context: Context) -> bool:
    return all(goal.evident for goal in definedness(context.facts, formula))


def _with_logarithms_cancelled(formula: Formula, context: Context) -> Formula:
    """log(N**2 + N) - log(N) becomes log(N + 1)."""
    logarithms = [arg for arg in formula.args if (arg.args[0] if arg.op == "neg" else arg).op == "log"]
    if any(arg.op == "neg" for arg in logarithms):
        term = context.term(together := combined("add", logarithms))
        added = all(c > 0 for monomial, c in term.items if any(atom.variables for atom, _ in monomial))
        if added and _has_a_value(together, context):
            return combined("add", [*(arg for arg in formula.args if arg not in logarithms), term.formula])
    return formula


def _divided(formula: Formula, context: Context) -> Formula:
    """n/(n - k) becomes 1 + k/(n - k)."""
    proper = proper_fractions(context.term(formula)).formula
    before, after = (sum(node.op == "variable" for node in each.walk()) for each in (formula, proper))
    return proper if after < before and _has_a_value(formula, context) else formula
