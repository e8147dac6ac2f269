"""Formulas in one variable near infinity, taken as written: that each part has a value, and its sign.

Nothing is multiplied out unless a sign depends on it, so the work grows with the length of the formula.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from symbounds.enclosures.balls import fraction
from symbounds.formulas import Formula, Relation, number, variable
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import definition, domain
from symbounds.formulas.functions import PARAMETERS
from symbounds.prover.core.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
    product_signs,
    sum_signs,
)
from symbounds.prover.core.goals import definedness
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import Invalid, Monomial, Term
from symbounds.rates.germs import BEYOND, Eventually
from symbounds.rates.sandwiches import OFFSETS, SANDWICHED, sandwiches

# Longer formulas are not multiplied out.
MAX_NORMALISED, MAX_PLAIN = 150, 12
# The labels of two kinds of call, neither negative: a function minus its offset in `sandwiches`, and x minus
# floor(x).
EXCESS, FRACTION = "excess_of_", "fractional_part"
_PRODUCTS = ("mul", "div", "neg", "sqrt")


class Top(NamedTuple):
    """The formula over the scale tends to the coefficient, which may be zero."""

    coefficient: "Node"
    scale: Monomial


class Node:
    """A formula that has a value, with one of `signs`, for all large values of the variable."""

    __slots__ = ("args", "formula", "moves", "op", "signs", "size", "top", "value")

    def __init__(self, formula: Formula, args: Sequence["Node"], signs: Signs, moves: bool = False) -> None:
        self.formula, self.op, self.args, self.signs = formula, formula.op, args, signs
        self.moves: bool = moves or any(arg.moves for arg in args)
        self.size: int = 1 + sum(arg.size for arg in args)
        self.top = None if self.moves else Top(self, ())
        self.value: Fraction | None = None


Values = Mapping[str, Node]


def of_one_sign(nodes: Sequence[Node]) -> bool:
    return all(each.signs <= NONNEGATIVE for each in nodes) or all(
        each.signs <= NONPOSITIVE for each in nodes
    )


class Nodes:
    """Equal formulas are one node. `Invalid` is raised for a formula that is not seen to have a value."""

    def __init__(self, facts: Eventually) -> None:
        self.facts = facts
        self._known: dict[object, Node] = {}
        self.is_hasty = False
        self.zero, self.one = self.number(0), self.number(1)

    @contextmanager
    def hasty(self) -> Iterator[None]:
        """For a part of which the leading term is enough, even if it cancels."""
        before, self.is_hasty = self.is_hasty, True
        try:
            yield
        finally:
            self.is_hasty = before

    def of(self, formula: Formula, values: Values) -> Node:
        match formula.op:
            case "number":
                return self.number(formula.value)
            case "variable":
                return values.get(formula.name) or self._variable(formula.name)
            case "sum" | "product":
                return self._iterated(formula, values)
            case "oo" | "inf" | "sup" | "vector" | "item" | "len":
                raise Invalid(f"{formula} is outside the prover's language")
        args = [self.of(arg, values) for arg in formula.args]
        return self.call(formula.name, *args) if formula.op == "call" else self.apply(formula.op, *args)

    def at(self, template: Formula, args: Sequence[Node]) -> Node:
        return self.of(template, dict(zip(PARAMETERS, args, strict=False)))

    def _granted(self, template: Formula, args: Sequence[Node]) -> Node:
        """A template that is known to have a value."""
        if not template.args:
            return self.at(template, args)
        parts = [self._granted(each, args) for each in template.args]
        parts[-1].signs &= {"sqrt": NONNEGATIVE, "div": NONZERO}.get(template.op, ANY)
        return self.apply(template.op, *parts)

    def number(self, value: Fraction | int) -> Node:
        if (node := self._known.get(key := (value.numerator, value.denominator))) is None:
            node = self._known[key] = Node(number(value), (), frozenset({(key[0] > 0) - (key[0] < 0)}))
            # The formula of -1/2 is a negated quotient, but the node has no parts.
            node.op, node.value = "number", Fraction(value)
        return node

    def _variable(self, name: str) -> Node:
        if name not in self._known:
            moves = name == self.facts.name
            self._known[name] = self._finished(Node(variable(name), (), POSITIVE if moves else ANY, moves))
        return self._known[name]

    def call(self, label: str, *args: Node) -> Node:
        if label != FRACTION and label.removeprefix(EXCESS) not in OFFSETS:
            raise Invalid(f"nothing is known of {label}")
        if (key := (label, *args)) not in self._known:
            node = Node(Formula("call", tuple(arg.formula for arg in args), label), args, NONNEGATIVE)
            self._known[key] = self._finished(node)
        return self._known[key]

    def apply(self, op: str, *args: Node) -> Node:
        if (node := self._known.get(key := (op, *args))) is None:
            node = self._known[key] = self._applied(op, args)
        return node

    def minus(self, a: Node, b: Node) -> Node:
        return self.zero if a is b else self.apply("add", a, self.apply("neg", b))

    def term(self, node: Node) -> Term:
        if node.size > MAX_NORMALISED:
            raise Invalid("the formula is too long to multiply out")
        return normal(node.formula, self.facts)

    def is_integer(self, node: Node) -> bool:
        if node.value is not None:
            return node.value.denominator == 1
        if node.op == "floor" or (node.op in ("add", "mul", "neg") and all(map(self.is_integer, node.args))):
            return True
        return node.size <= MAX_NORMALISED and self.facts.is_integer(self.term(node))

    def _applied(self, op: str, args: Sequence[Node]) -> Node:
        if body := definition(op):
            node = self.at(body, args)
            if op == "kl":
                # Gibbs' inequality.
                node.signs &= frozenset(map(abs, self.minus(*args).signs))
            return node
        formula = Formula(op, tuple(arg.formula for arg in args))
        if not self._has_value(formula, args):
            raise Invalid("a part of the formula is not seen to have a value")
        if op in OFFSETS and any(arg.moves for arg in args):
            return self.apply("add", self.at(OFFSETS[op], args), self.call(EXCESS + op, *args))
        return self._simpler(op, args) or self._finished(Node(formula, args, self._by_parts(op, args)))

    def difference(self, relation: Relation, args: Sequence[Node]) -> Node:
        return self.minus(self.at(relation.left, args), self.at(relation.right, args))

    def _has_value(self, formula: Formula, args: Sequence[Node]) -> bool:
        match formula.op, args:
            case "div", [_, b]:
                return self.shows(b, NONZERO)
            case "pow", [a, b] if b.value is not None:
                allowed = ANY if b.value.denominator == 1 else NONNEGATIVE
                return self.shows(a, allowed & NONZERO if b.value < 0 else allowed)
            case "pow", [a, b]:
                signs = a.signs if b.signs == POSITIVE and a.signs <= NONNEGATIVE else self.sign(a)
                return (signs <= NONNEGATIVE or self.is_integer(b)) and (
                    0 not in signs or self.shows(b, NONNEGATIVE)
                )
            case "xlogy", [a, b] if a is not b and a is not self.zero and not self.shows(b, POSITIVE):
                return all(goal.evident for goal in definedness(self.facts, formula))
            case "binomial", [a, b]:
                return self.is_integer(b) or self.shows(self.apply("add", a, self.one), POSITIVE)
        return all(self.shows(self.difference(each, args), SIGNS[each.op]) for each in domain(formula.op))

    def _simpler(self, op: str, args: Sequence[Node]) -> Node | None:
        """Another node with the same value."""
        values = [arg.value for arg in args if arg.value is not None]
        if op in ("add", "mul"):
            if len(args) == 1:
                return args[0]
            neutral = self.zero if op == "add" else self.one
            if len(values) > 1 or neutral in args:
                folded = self.number(sum(values) if op == "add" else math.prod(values))
                kept = [folded] * (folded is not neutral) + [arg for arg in args if arg.value is None]
                return self.apply(op, *kept) if kept else neutral
        match op, args:
            case "neg", [a]:
                return self.number(-values[0]) if values else a.args[0] if a.op == "neg" else None
            case "div", [a, b]:
                return a if b is self.one else self.number(values[0] / values[1]) if values[1:] else None
            case "sqrt" | "pow", [self.one, *_]:
                return self.one
            case "pow", [a, b] if b.value in (0, 1):
                return a if b.value else self.one
            case "exp", [self.zero]:
                return self.one
            case "xlogy", [a, b] if a is self.zero or b.signs == POSITIVE:
                return a if a is self.zero else self.apply("mul", a, self.apply("log", b))
            case "floor", [a] if self.is_integer(a):
                return a
            case "min", _:
                return self.apply("neg", self.apply("max", *(self.apply("neg", arg) for arg in args)))
            case "max", [a, b]:
                with self.hasty():
                    signs = self.minus(a, b).signs
                return a if signs <= NONNEGATIVE else b if signs <= NONPOSITIVE else None
            case "max", _:
                return reduce(lambda a, b: self.apply("max", a, b), args)
        return None

    def _by_parts(self, op: str, args: Sequence[Node]) -> Signs:
        signs = [arg.signs for arg in args]
        match op:
            case "add" if len(args) == 2 and args[0].value is not None and args[1].op == "max":
                with self.hasty():
                    return self._by_parts("max", [self.apply("add", args[0], each) for each in args[1].args])
            case "add":
                return reduce(sum_signs, signs)
            case "mul" | "div":
                return reduce(product_signs, signs)
            case "neg":
                return product_signs(signs[0], NEGATIVE)
            case "sqrt" | "atan" | "lambertw":
                return signs[0]
            case "e" | "pi" | "exp" | "erfc" | "factorial":
                return POSITIVE
            case "max":
                return frozenset(max(x, y) for x in signs[0] for y in signs[1])
            case "floor":
                return signs[0] | ZERO if 1 in signs[0] else signs[0]
            case "pow" if (e := args[1].value) is not None:
                return signs[0] if e.numerator % 2 else frozenset(map(abs, signs[0]))
            case "pow":
                return signs[0] | (signs[0] if signs[1] == POSITIVE and -1 not in signs[0] else POSITIVE)
        return ANY

    def _finished(self, node: Node) -> Node:
        """What a glance adds to the signs of a new node."""
        if len(node.signs) > 1 and not node.moves and node.op not in _PRODUCTS:
            self.bounds(node, ask=False)
            with suppress(*BEYOND):
                if len(node.signs) > 1 and node.size <= MAX_NORMALISED:
                    known = self.facts.parameters.facts
                    if (term := normal(node.formula, known)).is_rational:
                        return self.number(fraction(term.constant))
                    node.signs &= known.sign(term)
        return self.zero if node.signs == ZERO else node

    def bounds(self, node: Node, ask: bool) -> list[tuple[Node, Node]]:
        """Pairs of nodes between which this one lies, by which its signs are narrowed too.

        With `ask`, open conditions are looked into.
        """
        function = node.formula.name.removeprefix(EXCESS) if node.op == "call" else node.op
        found = []
        for given, *ends in sandwiches(function) if function in SANDWICHED else ():
            with suppress(*BEYOND), self.hasty():
                gaps = ((self.difference(each, node.args), SIGNS[each.op]) for each in given)
                if all(self.shows(gap, signs) if ask else gap.signs <= signs for gap, signs in gaps):
                    lower, upper = (self._granted(end, node.args) for end in ends)
                    if node.op in OFFSETS:
                        offset = self.at(OFFSETS[node.op], node.args)
                        lower, upper = self.apply("add", offset, lower), self.apply("add", offset, upper)
                    found.append((lower, upper))
        for lower, upper in found:
            node.signs &= POSITIVE if lower.signs == POSITIVE else ZERO if upper is self.zero else NONNEGATIVE
        return found

    def shows(self, node: Node, signs: Signs) -> bool:
        return node.signs <= signs or (bool(node.signs & signs) and self.sign(node) <= signs)

    def sign(self, node: Node) -> Signs:
        """As far as it can be found. What it depends on among the fixed variables becomes a doubt."""
        if len(node.signs) > 1:
            with suppress(*BEYOND):
                self._sharpen(node)
        return node.signs

    def _sharpen(self, node: Node) -> None:
        if node.moves and node.top and 0 not in (signs := self.sign(node.top.coefficient)):
            node.signs &= signs
        elif node.op in SANDWICHED or node.op == "call":
            self.bounds(node, ask=True)
        elif node.op in (*_PRODUCTS, "pow", "max"):
            self._by_arguments(node)
        elif not (node.op == "add" and self._by_summands(node)) and not (node.moves and self.is_hasty):
            node.signs &= self.facts.sign(self.term(node))

    def _by_arguments(self, node: Node) -> None:
        for arg in node.args[: 1 if node.op == "pow" else None]:
            self.sign(arg)
        node.signs &= self._by_parts(node.op, node.args)

    def _by_summands(self, node: Node) -> bool:
        """Whether they have one sign. A short polynomial is better taken whole, and so is a difference."""
        short = not node.moves and node.size <= MAX_PLAIN
        if short and all(atom.kind == "variable" for atom, _ in self.term(node).factors):
            return False
        doubts = self.facts.parameters.doubts
        mark = len(doubts)
        self._by_arguments(node)
        if not of_one_sign(node.args) or len(node.signs) == 1:
            del doubts[mark:]
        return of_one_sign(node.args) or len(node.signs) == 1

    def _iterated(self, formula: Formula, values: Values) -> Node:
        raise Invalid("a sum is not seen to have a value")
