"""A shorter formula with the same value wherever the original has one."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from symbounds.bounds.bound import Bound
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import GIVING_UP, Context, is_zero
from symbounds.bounds.reasoning.scalars import lists_in
from symbounds.bounds.simplifying.writing import Writer, size
from symbounds.formulas import Formula, Relation
from symbounds.formulas.tree import BINDERS
from symbounds.prover.core.goals import definedness, necessary
from symbounds.prover.core.normal import power
from symbounds.prover.core.terms import Term


def shorter(formula: Formula, given: Iterable[Relation], integers: Iterable[str], clock: Clock) -> Formula:
    """Each subformula is replaced, inner ones first, if its normal form can be written shorter."""
    context = Context((), (), clock)
    with suppress(*GIVING_UP):
        context = Context([each for each in given if not lists_in(each.left - each.right)], integers, clock)
    with suppress(*GIVING_UP):
        for part, signs in necessary(formula):
            with suppress(*GIVING_UP):
                term = part if isinstance(part, Term) else context.term(part)
                # 1/x has the sign of x.
                inverse = len(term.parts) == 1 and all(e < 0 for _, e in term.items[0][0])
                context = context.assuming(power(term, -1, context.facts) if inverse else term, signs)
    writer = Writer(context.facts, [formula])

    def shortened(node: Formula) -> Formula:
        # The hypotheses say nothing of a bound variable, which may share its name with a free one.
        if not node.args or node.op in (*BINDERS, "vector"):
            return node
        best = node.with_args(*map(shortened, node.args))
        with suppress(*GIVING_UP):
            clock.check()
            term = context.term(node)
            new = writer.write(term)
            if size(new) < size(best) - 0.5 and is_zero(context.term(new) - term):
                goals = set(definedness(context.facts, new)) - set(definedness(context.facts, node))
                if all(goal.evident or context.proves(goal.term, goal.signs) for goal in goals):
                    return new
        return best

    return shortened(formula)


def shorter_bound(bound: Bound, clock: Clock) -> Bound:
    def short(formula: Formula) -> Formula:
        return shorter(formula, bound.given, bound.integers, clock)

    parts = tuple((name, short(body)) for name, body in bound.parts)
    return replace(bound, right=short(bound.right), parts=parts)
