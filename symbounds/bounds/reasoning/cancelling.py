"""Cancelling logarithms, whose difference intervals cannot bound near 0 or infinity."""

from contextlib import suppress

from symbounds.bounds.reasoning.context import GIVING_UP, Context
from symbounds.formulas import Formula
from symbounds.formulas.tree import BINDERS, combined
from symbounds.prover.core.goals import definedness


def with_logarithms_cancelled(formula: Formula, context: Context) -> Formula:
    """The same function on the context: log(N**2 + N) - log(N) becomes log(N + 1)."""
    if formula.op in BINDERS or not formula.variables:
        return formula
    formula = formula.with_args(*(with_logarithms_cancelled(arg, context) for arg in formula.args))
    if formula.op != "add" or not any(arg.op == "neg" and arg.args[0].op == "log" for arg in formula.args):
        return formula
    logarithms = [arg for arg in formula.args if (arg.args[0] if arg.op == "neg" else arg).op == "log"]
    with suppress(*GIVING_UP):
        together = combined("add", logarithms)
        term = context.term(together)
        added = all(c > 0 for monomial, c in term.items if any(atom.variables for atom, _ in monomial))
        if added and all(goal.evident for goal in definedness(context.facts, together)):
            return combined("add", [*(arg for arg in formula.args if arg not in logarithms), term.formula])
    return formula
