r"""A bound stated with \lesssim, rewritten with a name for the constant that the sign hides."""

from itertools import chain, count

from symbounds.formulas import limits
from symbounds.formulas.latex.nodes import group, show, split
from symbounds.formulas.latex.scopes import free_names
from symbounds.formulas.latex.statements import CONDITIONS, SEPARATORS
from symbounds.formulas.latex.tokens import tokenise
from symbounds.formulas.latex.vocabulary import ASYMPTOTIC_RELATIONS, RELATIONS

_EXPLICIT = {r"\lesssim": r"\le", r"\preceq": r"\le", r"\gtrsim": r"\ge", r"\succeq": r"\ge"}
_LOOSER = ("+", "-", r"\vee", r"\wedge", r"\over", r"\choose")


@limits.within_depth
def named_constant(text: str) -> tuple[str, str] | None:
    """The statement and its new constant, if it is one relation and that hides a constant."""
    nodes = group(tokenise(text)[0])
    head = split(nodes, ["where", *CONDITIONS, *SEPARATORS])[0][0]
    sides, signs = split(head, [*RELATIONS, *ASYMPTOTIC_RELATIONS])
    if len(signs) != 1 or signs[0].text not in _EXPLICIT or signs[0].scripted or not all(sides):
        return None
    taken = free_names(nodes)
    name = next(each for each in chain("CK", (f"C_{i}" for i in count())) if each not in taken)
    left, right = map(show, sides)
    right = f"({right})" if any(node.text in _LOOSER for node in sides[1]) else right
    return rf"{left} {_EXPLICIT[signs[0].text]} {name} \cdot {right} {show(nodes[len(head) :])}", name
