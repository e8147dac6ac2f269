"""How far an operator without brackets reaches, and over what a sum or an infimum runs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbounds.formulas.latex.cursor import ambiguous
from symbounds.formulas.latex.names import is_starred, symbol_name
from symbounds.formulas.latex.nodes import Node, Nodes, show, split
from symbounds.formulas.latex.terms import mentioned
from symbounds.formulas.latex.vocabulary import BINDERS, LETTERS, RELATIONS

_ONE, _INFINITY = (Node("number", "1"),), (Node("sign", r"\infty"),)


class Range(NamedTuple):
    name: str
    low: Nodes
    high: Nodes


def is_binder(node: Node) -> bool:
    r"""A \min without a subscript is a function of a list."""
    return node.text in BINDERS and (bool(node.sub) or node.text not in (r"\min", r"\max"))


def _index(nodes: Nodes) -> str | None:
    return symbol_name(nodes[0]) if len(nodes) == 1 and not nodes[0].sup else None


def indices(binder: Node) -> set[str]:
    """The names that the binder may bind."""
    sides, signs = split(binder.sub, [*RELATIONS, r"\in", ":"])
    starts_with_bound = len(signs) > 1 and signs[0].text in ("<", r"\le") and signs[1].text in ("<", r"\le")
    bound = sides[1:-1] if starts_with_bound else sides[:1]
    return {name for side in bound for name in mentioned(side)}


def free_names(nodes: Sequence[Node]) -> set[str]:
    """The names mentioned, except those under a binder of their own."""
    names: set[str] = set()
    for node in reversed(nodes):
        if is_binder(node):
            names = (names | set(mentioned([node]))) - indices(node)
        elif node.args and not symbol_name(node):
            names = names.union(*map(free_names, (*node.args, node.sub, node.sup)))
        else:
            names.update(
                mentioned([node if is_starred(node) else replace(node, sup=())]), free_names(node.sup)
            )
    return names


def ranges(binder: Node) -> list[Range]:
    """The ranges, outermost first; none when the set is not one that the formula language has."""
    sides, signs = split(binder.sub, [*RELATIONS, r"\in"])
    ops = [sign.text for sign in signs]
    if not all(sides) or any(node.text in (",", ":", r"\ne") for node in binder.sub):
        return []
    counting = binder.text in (r"\sum", r"\prod")
    found = _counting(binder, sides, ops) if counting else _continuous(binder, sides, ops)
    named = [Range(name, low, high) for index, low, high in found if (name := _index(index))]
    return named if len(named) == len(found) else []


def _counting(binder: Node, sides: list[Nodes], ops: list[str]) -> list[tuple[Nodes, Nodes, Nodes]]:
    if binder.sup:
        return [(sides[0], sides[1], binder.sup)] if ops == ["="] else []
    if ops == [r"\le", r"\le"] and _is_whole(sides[0]) and len(sides[2]) == 1 and not sides[2][0].args:
        return [(sides[1], sides[0], sides[2])]
    if ops == [r"\ge"] and _is_whole(sides[1]):
        return [(sides[0], sides[1], _INFINITY)]
    if ops == [r"\in"] and len(sides[1]) == 1 and (only := sides[1][0]).text == "[" and only.closing == "]":
        return [(sides[0], _ONE, only.inside)] if len(only.inside) == 1 and not only.scripted else []
    return []


def _is_whole(nodes: Nodes) -> bool:
    return len(nodes) == 1 and nodes[0].text.isdigit() and not nodes[0].scripted


def _continuous(binder: Node, sides: list[Nodes], ops: list[str]) -> list[tuple[Nodes, Nodes, Nodes]]:
    found: list[tuple[Nodes, Nodes, Nodes]] = []
    if ops == [">"]:
        found = [(sides[0], sides[1], _INFINITY)]
    elif len(ops) > 1 and ops[0] == "<" and set(ops[1:]) == {r"\le"}:
        found = [(sides[i], sides[0], sides[i + 1]) for i in range(len(ops) - 1, 0, -1)]
    elif ops == [r"\in"] and len(sides[1]) == 1 and not sides[1][0].scripted and sides[1][0].text == "(":
        ends = split(sides[1][0].inside, ",")[0]
        if len(ends) == 2 and (sides[1][0].closing == "]" or [end.text for end in ends[1]] == [r"\infty"]):
            found = [(sides[0], ends[0], ends[1])]
    # A minimum over a Latin letter may well be over the integers.
    real = binder.text in (r"\inf", r"\sup") or all(index[0].text in LETTERS for index, _, _ in found)
    return found if real and not binder.sup else []


def reaches_on(terms: list[tuple[Nodes, Nodes]]) -> bool:
    """Whether a leading inf or sup takes in later terms, as it must if they mention its variable."""
    if len(terms) == 1 or not any(is_binder(node) for _, term in terms for node in term):
        return False
    first = terms[0][1][0]
    leading = is_binder(first) and first.text not in (r"\sum", r"\prod") and not terms[0][0]
    if leading and any(indices(first) & free_names(term) for _, term in terms[1:]):
        return True
    later: set[str] = set()
    for _, term in reversed(terms):
        for node in filter(is_binder, term):
            if indices(node) & later:
                head = show([node])
                raise ambiguous(f"{head} a + b", f"{head} (a + b)", f"({head} a) + b")
        later |= free_names(term)
    return False


def refuse_trailing_factors(head: Node, body: Nodes) -> None:
    """A factor without the index has another effect inside a product than outside it."""
    bound = indices(head)
    last = max((i for i, node in enumerate(body) if bound & free_names([node])), default=len(body))
    rest = [node for node in body[last + 1 :] if node.text != "!"]
    if head.text == r"\prod" and (rest or any(map(is_binder, body[1:]))) and ranges(head):
        text = show([head])
        raise ambiguous(f"{text} a b", f"{text} (a b)", f"({text} a) b")
