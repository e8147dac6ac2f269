"""LaTeX nodes to trees, by recursive descent. A form with two readings is refused with both.

expression = term {("+" | "-") term}        term   = factor {["\\cdot" | "/"] factor}
factor     = primary ["^" script] ["!"]     primary = number | symbol | bracket | function | binder | opaque
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbounds.errors import InputError
from symbounds.formulas.functions import FUNCTIONS
from symbounds.formulas.latex import scopes
from symbounds.formulas.latex import vocabulary as words
from symbounds.formulas.latex.applications import OPERATORS, named_function, with_words
from symbounds.formulas.latex.brackets import Role, Usage, doubtful_role, is_arithmetic, surely_function
from symbounds.formulas.latex.cursor import (
    Cursor,
    ambiguous,
    is_expectation,
    refuse_doubtful_product,
    refuse_unprinted_braces,
    signed_terms,
    unexpected,
)
from symbounds.formulas.latex.names import is_starred, is_symbol, symbol_name
from symbounds.formulas.latex.nodes import Node, Nodes, excerpt, show, split
from symbounds.formulas.latex.terms import mentioned, opaque
from symbounds.formulas.names import is_variable_name
from symbounds.formulas.text_reader import read_number
from symbounds.formulas.tree import (
    INFINITY,
    PI,
    QUOTED,
    E,
    Formula,
    apply,
    bracketed,
    combined,
    number,
    variable,
)

_CONSTANTS = {"e": E, r"\pi": PI, r"\infty": INFINITY}
_FENCES = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceiling"}
_BOLD = (r"\mathbb", r"\mathbf")
_BRACKETS = ("(", "[", r"\{")


class Reader:
    def __init__(self, usage: Usage, plain_epsilon: bool = False) -> None:
        self.usage = usage
        self.plain_epsilon = plain_epsilon
        # The bound variables, and for each whether it counts from 1, as the entries of a vector do.
        self.bound: dict[str, bool] = {}
        self.in_call = False

    def opaque(self, nodes: Sequence[Node]) -> Formula:
        return opaque(nodes)

    def expression(self, nodes: Nodes) -> Formula:
        if not nodes:
            raise InputError("an operand is missing")
        for sign, op in ((r"\over", "div"), (r"\choose", "binomial"), (r"\vee", "max"), (r"\wedge", "min")):
            if any(node.text == sign for node in nodes):
                return self.infix(nodes, sign, op)
        terms = signed_terms(with_words(nodes))
        if scopes.is_binder(nodes[0]) and scopes.reaches_on(terms):
            return self.binder(nodes[0], nodes[1:], whole=True)
        if len(terms) > 1 and not scopes.is_binder(nodes[0]):
            scopes.reaches_on(terms)
        for signs, term in terms:
            if any(sign.text == "-" for sign in signs):
                refuse_unprinted_braces(term)
        return combined("add", [self.signed(signs, self.term(term)) for signs, term in terms])

    def signed(self, signs: Sequence[Node], formula: Formula) -> Formula:
        return -formula if sum(sign.text == "-" for sign in signs) % 2 else formula

    def infix(self, nodes: Nodes, sign: str, op: str) -> Formula:
        parts = split(nodes, [sign])[0]
        if op in ("div", "binomial") and len(parts) != 2:
            raise InputError(f"{excerpt(nodes)} has a second {sign}; add braces")
        if op in ("min", "max") and any(
            node.text in ("+", "-", r"\wedge") for part in parts for node in part[1:]
        ):
            raise InputError(
                f"in {excerpt(nodes)}, {sign} may bind before or after its neighbours; add brackets"
            )
        return apply(op, *map(self.expression, parts))

    def term(self, nodes: Nodes) -> Formula:
        cursor = Cursor(nodes)
        factors, dividing = [self.factor(cursor)], False
        while cursor.next:
            if cursor.next.text in words.TIMES or cursor.next.text == "/":
                dividing = cursor.take_sign().text == "/"
                signs = [cursor.take_sign()] if cursor.at(["-"]) else []
                operand = self.signed(signs, self.factor(cursor))
            else:
                refuse_doubtful_product(cursor, dividing)
                operand = self.factor(cursor)
            if dividing:
                factors, operand = [], Formula("div", (combined("mul", factors), operand), notation="/")
            factors.append(operand)
        return combined("mul", factors)

    def factor(self, cursor: Cursor) -> Formula:
        result = self.primary(cursor)
        if cursor.at(["!"]):
            mark = cursor.take()
            result = self.raised(apply("factorial", result), mark)
        return result

    def raised(self, base: Formula, node: Node) -> Formula:
        """The scripts of a node that is not a symbol: an exponent, or the + of a positive part."""
        if (
            node.closing
            and not node.primes
            and "+" in (show(node.sub), show(node.sup))
            and show(node.sub) in ("", "+")
        ):
            base = apply("max", base, 0)
            node = replace(node, sub=(), sup=node.sup if node.sub else ())
        if node.sub or node.primes:
            raise InputError(f"the subscript or prime of {excerpt([node])} has no meaning here")
        return base ** self.expression(node.sup) if node.sup else base

    def primary(self, cursor: Cursor) -> Formula:
        node = cursor.take()
        if scopes.is_binder(node):
            return self.binder(node, cursor.take_rest())
        named = named_function(node)
        if named and (node.kind != "word" or not is_variable_name(node.text) or cursor.at(_BRACKETS)):
            return self.function(*named, cursor)
        if node.text == r"\#" and cursor.next and (is_symbol(cursor.next) or cursor.at([r"\{"])):
            return self.opaque([node, cursor.take()])
        if node.text == r"\int":
            return self.opaque([node, *cursor.take_integrand()])
        if _is_opaque_operator(node, cursor.next):
            return self.operator(node, cursor.take_operand(node))
        if is_symbol(node):
            return self.symbol(node, cursor)
        if node.closing:
            return self.bracket(node)
        if node.kind == "number":
            return self.raised(read_number(node.text), node)
        if node.text in _CONSTANTS:
            return self.raised(_CONSTANTS[node.text], node)
        # An indicator, or a wide accent over a formula.
        if node.text in words.ACCENTS.values() or (
            node.sub and node.text in _BOLD and show(node.inside) == "1"
        ):
            return self.opaque([node])
        if node.text not in (r"\frac", r"\binom", r"\sqrt"):
            raise unexpected(node)
        if node.text == r"\frac" and _is_derivative(node):
            raise InputError(
                f"{excerpt([node])} may be a derivative or a quotient; a quotient needs \\cdot after d"
            )
        first, *rest = map(self.expression, node.args)
        if node.text == r"\sqrt":
            return self.raised(first ** (1 / rest[0]) if rest else apply("sqrt", first), node)
        return self.raised(
            Formula("div" if node.text == r"\frac" else "binomial", (first, *rest), notation="frac"), node
        )

    def operator(self, head: Node, operand: Nodes) -> Formula:
        r"""Authors write \mathbb{E}(X - a)^2 for the mean of the square, so that power stays in the term."""
        last = operand[-1]
        if len(operand) > 1 or last.text not in _BRACKETS or is_expectation(head):
            return self.opaque([head, *operand])
        return self.raised(self.opaque([head, replace(last, sup=())]), Node("sign", "", sup=last.sup))

    def bracket(self, node: Node) -> Formula:
        is_set = node.text == r"\lvert" and any(
            each.text in words.SET_SIGNS or (each.text == r"\{" and not named_function(before))
            for before, each in pairwise([node, *node.inside])
        )
        if node.text in (r"\lVert", r"\langle") or is_set:
            inner = self.opaque([replace(node, sup=())])
            return self.raised(inner, replace(node, sub=(), primes=0))
        if node.text + node.closing in ("(]", "[)"):
            raise InputError(f"the brackets of {excerpt([node])} do not match")
        if node.text == "[" and any(each.text == "," for each in node.inside):
            return self.raised(Formula("vector", self.listed(node)), node)
        inner = self.expression(node.inside)
        return self.raised(
            apply(_FENCES[node.text], inner) if node.text in _FENCES else bracketed(inner), node
        )

    def listed(self, bracket: Node, separators: Sequence[str] = ",") -> tuple[Formula, ...]:
        parts = split(bracket.inside, separators)[0]
        if any(part and part[0].text.startswith("00") for part in parts[1:]):
            raise InputError(
                f"a comma in {excerpt([bracket])} may separate thousands or arguments; remove it"
            )
        return tuple(map(self.expression, parts))

    def symbol(self, node: Node, cursor: Cursor) -> Formula:
        after, name = cursor.next, symbol_name(node)
        if after and after.text in _BRACKETS and self.is_call(node, after):
            if name in words.LANDAU and name not in self.usage.functions and is_arithmetic(after):
                raise InputError(
                    f"{excerpt([node, after])} is a rate, not a number; use compare, or name the constant"
                )
            return self.raised(
                self.call(node, replace(cursor.take(), sup=())), replace(after, sub=(), primes=0, closing="")
            )
        if node.text in _CONSTANTS and not (node.sub or node.primes or is_starred(node)):
            return self.raised(_CONSTANTS[node.text], node)
        if has_index_above(node):
            return self.opaque([node])
        symbol = node if is_starred(node) else replace(node, sup=())
        entry = self.entry(symbol)
        if entry and len(node.sup) == 1 and symbol_name(node.sup[0]) in self.bound:
            return self.opaque([node])
        base = entry or (self.variable(name, symbol) if name else self.opaque([symbol]))
        return base if symbol is node or not node.sup else base ** self.expression(node.sup)

    def variable(self, name: str, node: Node) -> Formula:
        if not self.in_call:
            self.usage.plain.add(name)
        return Formula("variable", label=name, notation=self.spelling(node))

    def spelling(self, node: Node) -> str:
        text = show([node])
        return text.replace(r"\varepsilon", r"\epsilon") if self.plain_epsilon else text

    def entry(self, node: Node) -> Formula | None:
        """a_i, where i is bound: an entry of the vector a, or else an opaque term that varies with i."""
        stem = symbol_name(replace(node, sub=()))
        varies = any(name in self.bound for name in mentioned([node]) if name != symbol_name(node))
        if not varies and not (node.sub and stem in self.usage.indexed):
            return None
        self.usage.needs_second_reading = True
        in_range = (
            self.bound.get(symbol_name(node.sub[0]) or "")
            if varies and node.sub
            else re.fullmatch("[A-Za-z]|[1-9][0-9]*", show(node.sub))
        )
        if stem is None or stem in self.usage.plain or not in_range or len(node.sub) > 1 or node.sub[0].sup:
            return self.opaque([node])
        self.usage.indexed.add(stem)
        return apply("item", variable(stem), self.expression(node.sub))

    def is_call(self, head: Node, bracket: Node) -> bool:
        name = symbol_name(head)
        constant = head.text in _CONSTANTS and not head.sub and bool(head.sup)
        if not constant and surely_function(head, bracket, self.usage):
            self.usage.called.update([name] if name else [])
            return True
        self.usage.needs_second_reading = True
        role = (
            Role.FUNCTION
            if name in words.LANDAU - self.usage.plain
            else doubtful_role(head, bracket, self.usage)
        )
        if role is Role.EITHER and self.usage.complete:
            written = show([head, bracket])
            raise ambiguous(
                written,
                f"{show([head])} \\cdot {show([bracket])}",
                f"the function \\operatorname{{{name}}}{show([bracket])}",
            )
        return role is not Role.FACTOR

    def call(self, head: Node, bracket: Node) -> Formula:
        """A function of real arguments where it plainly is one, and otherwise an opaque term."""
        name = symbol_name(head)
        declared = name in self.usage.functions
        simple = (
            not any(mentioned(head.sub))
            and head.text != r"\mathbb"
            and bracket.text + bracket.closing == "()"
        )
        if name and not bracket.scripted and (not head.sup or is_starred(head)) and (declared or simple):
            outer, self.in_call = self.in_call, True
            try:
                return Formula("call", self.listed(bracket), name, None if declared else QUOTED)
            except InputError:
                if declared:
                    raise
            finally:
                self.in_call = outer
        return self.opaque([head, bracket])

    def function(self, name: str, head: Node, cursor: Cursor) -> Formula:
        power, after = show(head.sup), cursor.next
        if power == "-1" or power == "*" or (head.sup and head.sup[0].text == "(" and len(head.sup) == 1):
            raise ambiguous(show([head]), "a power", "an inverse or an iterate")
        if head.primes or (head.sub and name != "log"):
            raise InputError(f"the subscript or prime of {excerpt([head])} has no meaning here")
        if after and after.text in (*_BRACKETS, "{"):
            cursor.take()
            follows = cursor.at(["!"])
            if name in OPERATORS and (after.sup or follows):
                call, mark = show([head, after.bare]), "!" if follows else f"^{{{show(after.sup)}}}"
                raise ambiguous(call + mark, f"({call}){mark}", f"{show([head])}({show([after.bare])}{mark})")
            if after.text + after.closing in ("(]", "[)"):
                raise InputError(f"the brackets of {excerpt([after])} do not match")
            if name in ("min", "max") and any(each.text in (r"\dots", ":", r"\mid") for each in after.inside):
                return self.raised(self.opaque([head, after.bare]), after)
            args = self.listed(after, [",", r"\parallel", r"\mid"] if name == "kl" else ",")
        elif name in OPERATORS or name in ("exp", "atan", "asin", "acos"):
            args, after = (self.bare_argument(head, cursor),), None
        else:
            raise InputError(f"expected a bracket after {show([head])}")
        if len(args) != (arity := FUNCTIONS[name].arity if name in FUNCTIONS else 1) and arity:
            raise InputError(f"{show([head])} takes {arity} argument{'s' * (arity > 1)}, not {len(args)}")
        result = apply("logb", *args, self.expression(head.sub)) if head.sub else Formula(name, args)
        result = result ** self.expression(head.sup) if head.sup else result
        return self.raised(result, after) if after else result

    def bare_argument(self, head: Node, cursor: Cursor) -> Formula:
        r"""One factor, or a run such as 2n; anything more than that may or may not be under the \ln."""
        start = cursor.position
        factors = [self.factor(cursor)]
        while cursor.continues_run(start):
            factors.append(self.factor(cursor))
        # Nobody divides ln 1, which is 0.
        if factors == [number(1)] and head.text in (r"\ln", r"\log") and cursor.at(["/"]):
            cursor.take_sign()
            factors = [Formula("div", (number(1), self.factor(cursor)), notation="/")]
        cursor.refuse_longer_argument(head, start)
        return combined("mul", factors)

    def binder(self, head: Node, body: Nodes, whole: bool = False) -> Formula:
        if not body:
            raise InputError(f"{show([head])} has nothing to act on")
        found = scopes.ranges(head)
        if head.text != r"\sum" and not whole:
            scopes.refuse_trailing_factors(head, body)
        if not found:
            return self.opaque([head, *body])
        outer, ends = self.bound, []
        for index, low, high in found:
            ends.append((self.expression(low), self.expression(high)))
            self.bound = self.bound | {index: head.text in (r"\sum", r"\prod") and ends[-1][0] == number(1)}
        result = self.expression(body)
        self.bound = outer
        for each, (start, end) in zip(reversed(found), reversed(ends), strict=True):
            result = Formula(words.BINDERS[head.text], (result, start, end), each.name)
        return result


def _is_opaque_operator(node: Node, after: Node | None) -> bool:
    if node.text in words.OPAQUE_OPERATORS:
        return True
    if after is None or after.is_infix or after.text == "!":
        return False
    # A plain E is an expectation before a bracket or a capital.
    if node.text == "E":
        return bool(after.closing) or after.text.isupper()
    if node.text in (r"\mathbb", r"\mathbf", r"\mathsf") and show(node.inside) in ("E", "P", "V", "I", "1"):
        return show(node.inside) in "EP" or after.text in _BRACKETS
    named = node.kind == "operator" or (
        node.kind == "word" and node.text in words.OPERATOR_WORDS - {"VC", "vc"}
    )
    return named and after.text not in _BRACKETS


def has_index_above(node: Node) -> bool:
    """x^{(k)} and x^{(t+1)} are terms of a sequence, and x^+ and h^{j,1} are other symbols."""
    if len(node.sup) == 1 and node.sup[0].text == "(" and not node.sup[0].scripted:
        inside = node.sup[0].inside
        return (len(inside) == 1 and not inside[0].args) or (
            len(inside) == 3 and is_symbol(inside[0]) and inside[1].text in "+-" and inside[2].text == "1"
        )
    return show(node.sup) in ("+", "-") or any(each.text == "," for each in node.sup)


def _is_derivative(fraction: Node) -> bool:
    top, bottom = fraction.args
    return (
        bottom[0].text == "d"
        and len(bottom) == 2
        and is_symbol(bottom[1])
        and not bottom[0].scripted
        and all(term[0].text == "d" for _, term in signed_terms(top))
    )
