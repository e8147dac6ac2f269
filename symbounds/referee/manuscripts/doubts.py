"""Links that authors write with another meaning than the one that is checked. These are never refuted."""

import re

from symbounds.formulas import Formula, Relation, variable
from symbounds.formulas.latex.vocabulary import OPERATOR_WORDS
from symbounds.referee.manuscripts.language.quantities import leaves, sides, stem, symbols
from symbounds.referee.manuscripts.links import Link
from symbounds.referee.manuscripts.problems import is_recurrence
from symbounds.referee.manuscripts.scalars import connected

CONSTRAINT = "it looks like a constraint; mark it with assume"
_WORDS = {*OPERATOR_WORDS, "OPT", "ALG", "Reg", "Opt", "log", "exp", "max", "min", "sup", "inf", "det", "dim"}
_ITERATES = (*"wxWZVQ", "theta", "Phi")


def _word(source: str) -> str | None:
    """Letters side by side that are no product."""
    bare = re.sub(r"\\(?:math|text|operator)\w*\s*\{[^{}]*\}|\\[A-Za-z]+|_\s*(?:\{[^{}]*\}|\w)", " ", source)
    for run, bracket in re.findall(r"([A-Za-z]{2,})(\s*[(\[])?", bare):
        if (run in _WORDS and (len(run) > 2 or bracket)) or (
            len(run) > 3 and re.search("[aeiou][a-z]", run[1:])
        ):
            return str(run)
    return None


def _is_iterate(part: Formula) -> bool:
    """As w^{t+1} and p_i^t are."""
    if part.op != "pow" or part.args[0].op not in ("variable", "entry"):
        return False
    base, exponent = part.args
    shifted = exponent.op == "add" and exponent.variables in (("t",), ("k",))
    if base.op == "entry":
        return shifted or exponent == variable("t")
    return base.name in _ITERATES and (shifted or exponent == variable("t"))


def _is_imaginary(part: Formula, link: Link) -> bool:
    exponential = part.op == "exp" or (part.op == "pow" and part.args[0].op == "e")
    stated = any("i" in each.relation.variables for each in link.scope.hypotheses)
    free = "i" in link.relation.variables
    return exponential and free and not stated and variable("i") in leaves(part.args[-1])


def _is_constraint(link: Link, signs: int) -> bool:
    """No hypothesis or definition ties one side to the other, or it sets one symbol against a number."""
    scope = link.scope
    known = [each.names for each in scope.hypotheses if not each.soft]
    known += [frozenset(symbols(each.head, each.value)) for each in scope.definitions]
    left, right = symbols(link.left), symbols(link.right)
    tied = (left or right).union(*connected(left or right, [(each, each) for each in known]))
    if left and right:
        return tied.isdisjoint(right)
    side = link.left if left else link.right
    defined = {stem(each.head) for each in scope.definitions}
    return signs <= 2 and side.op in ("variable", "entry") and tied == symbols(side) and not tied & defined


def _rests_on_recurrence(link: Link) -> bool:
    """It has w_{t+1} on one side only, beside w_t, and nothing says how one comes from the other."""
    free, scope = set(link.relation.variables), link.scope
    left, right = ({x for x in leaves(side) if x.op == "entry"} for side in sides([link.relation]))
    shifted = {
        stem(entry)
        for own, others in ((left, right), (right, left))
        for entry in own - others
        if is_recurrence(Relation(entry, "=", entry))
        and free.issuperset(entry.variables)
        and any(stem(other) == stem(entry) and other.variables == entry.variables for other in others)
    }
    stated = (
        each.names for each in scope.hypotheses if each.names & shifted and is_recurrence(each.relation)
    )
    return bool(shifted and shifted.difference(*stated, (stem(each.head) for each in scope.definitions)))


def other_reading(link: Link, source: str, signs: int) -> str:
    """Why it may not mean what it says, or nothing. `signs` is the number of links in its chain."""
    parts = list((link.left - link.right).walk())
    if link.sign == "!=":
        return "it may mean that the sides differ in general"
    if word := _word(source):
        return f"{word} may be one word"
    if any(map(_is_iterate, parts)):
        return "an exponent may be an index"
    if any(_is_imaginary(each, link) for each in parts):
        return "i may be the imaginary unit"
    if link.is_rate:
        return ""
    if signs == 1 and link.sign == "=" and link.left.op == "variable" and link.left in leaves(link.right):
        return "it may be an assignment, or an equation to be solved"
    if link.sign == "=" and re.search(r"\d\.\d\d", source):
        return "a decimal may be rounded"
    if _rests_on_recurrence(link):
        return "nothing says how its sequence goes on"
    return CONSTRAINT if _is_constraint(link, signs) else ""
