"""Links that authors write with another meaning than the one that is checked. These are never refuted."""

import re

from symbounds.formulas import Formula, variable
from symbounds.formulas.latex.vocabulary import OPERATOR_WORDS
from symbounds.referee.manuscripts.language.quantities import leaves, sides, stem, symbols
from symbounds.referee.manuscripts.links import Link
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


def _is_constraint(link: Link) -> bool:
    """It sets a symbol against others, to which no hypothesis or definition ties it."""
    firm = [each.relation for each in link.scope.hypotheses if not each.soft]
    defined = {stem(each.head) for each in link.scope.definitions}
    listed = [
        (each, symbols(*sides([each]))) for each in (*firm, *(x.relation for x in link.scope.definitions))
    ]
    for side, other in ((link.left, link.right), (link.right, link.left)):
        if side.op in ("variable", "entry") and stem(side) not in defined:
            tied = {stem(side)} | symbols(*sides(connected([stem(side)], listed)))
            if tied.isdisjoint(symbols(other)) and (side is link.left or not symbols(other)):
                return symbols(other) != set() or len(tied) == 1
    return False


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
    ranged = signs == 1 or (signs == 2 and not symbols(link.left) and link.right.op in ("variable", "entry"))
    ranged |= signs == 2 and not symbols(link.right) and link.left.op in ("variable", "entry")
    return CONSTRAINT if ranged and _is_constraint(link) else ""
