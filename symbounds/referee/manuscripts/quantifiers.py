"""What the condition of a link does to the hypotheses that are in scope."""

from dataclasses import replace

from symbounds.formulas import Formula, Relation, variable
from symbounds.referee.manuscripts.language.quantities import leaves, sides, symbols
from symbounds.referee.manuscripts.language.statements import Hypothesis, Statement
from symbounds.referee.manuscripts.scopes import Setting


def _ends(relation: Relation, name: str) -> set[str]:
    """The sides from which it bounds the variable by a number."""
    left, right, own = relation.ascending.left, relation.ascending.right, variable(name)
    if own not in (left, right) or symbols(left, right) != {name} or relation.op == "!=":
        return set()
    return {"below", "above"} if relation.op == "=" else {"above" if left == own else "below"}


def stated_ends(clause: Statement, name: str) -> set[str]:
    found = (_ends(each.relation, name) for each in clause.hypotheses if not each.soft)
    return {"below", "above"} if name in clause.ranged else set().union(*found)


def _is_about(hypothesis: Hypothesis, name: str) -> bool:
    """That a_t > 0 is given is about every t; that it is assumed is about the t of its display."""
    relation = hypothesis.relation
    if name in hypothesis.every or name not in relation.variables:
        return False
    found: list[Formula] = [x for side in sides([relation]) for x in leaves(side)]
    indexed = any(x.op == "entry" and name in x.variables for x in found)
    return hypothesis.assumed or (variable(name) in found and not indexed)


def rebound(scope: Setting, clause: Statement, universal: set[str]) -> Setting:
    """ "For all x > -1" starts afresh with x, and "for x > -1" with its lower end.

    What is set aside may still be meant, so a counterexample must meet it, unless "for all" replaces it.
    """
    kept = []
    for each in scope.hypotheses:
        names = set() if each.soft else {name for name in clause.subjects if _is_about(each, name)}
        replaced = {name for name in names if _ends(each.relation, name) & stated_ends(clause, name)}
        if not replaced & universal:
            kept.append(replace(each, soft=True, yields=True) if replaced or names & universal else each)
    members = [(x, domain) for x, domain in scope.members if universal.isdisjoint(x.variables)]
    return replace(scope, hypotheses=kept, members=members)
