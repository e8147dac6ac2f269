"""The LaTeX reader, extended to look inside what the formula language leaves opaque."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from symbounds.errors import InputError
from symbounds.formulas import Formula, variable
from symbounds.formulas.latex import scopes
from symbounds.formulas.latex import vocabulary as words
from symbounds.formulas.latex.brackets import Usage, is_arithmetic
from symbounds.formulas.latex.cursor import Cursor, signed_terms
from symbounds.formulas.latex.names import is_starred, is_symbol, symbol_name
from symbounds.formulas.latex.nodes import Node, Nodes, group, show, split, walk
from symbounds.formulas.latex.reader import Reader, has_index_above
from symbounds.formulas.latex.scopes import refuse_trailing_factors
from symbounds.formulas.latex.tokens import tokenise
from symbounds.formulas.tree import combined
from symbounds.referee.manuscripts.language.domains import bindings
from symbounds.referee.manuscripts.language.dots import dotted_sum
from symbounds.referee.manuscripts.language.quantities import aggregate

_BRACKETS = ("(", "[", r"\{")
_SLOT = Node("sign", "@")
_BOLD_OPERATORS = ("E", "P", "1", "I")
_CONSTANTS = ("e", r"\pi")


@lru_cache(maxsize=256)
def nodes_of(text: str) -> Nodes:
    tokens = tokenise(text)[0]
    nodes = group(tokens)
    return _unbolded(nodes) if any(each.text in words.VECTOR_MARKS for each in tokens) else nodes


def _unbolded(nodes: Nodes) -> Nodes:
    """A bold letter is a symbol of its own."""
    result = []
    for node in nodes:
        node = replace(
            node, args=tuple(map(_unbolded, node.args)), sub=_unbolded(node.sub), sup=_unbolded(node.sup)
        )
        if node.text in words.VECTOR_MARKS and len(node.inside) == 1 and not node.inside[0].scripted:
            name = symbol_name(node.inside[0])
            if name and show(node.inside) not in _BOLD_OPERATORS:
                node = replace(node, kind="bold", text=f"{name}_bf", args=())
        result.append(node)
    return tuple(result)


def _operator_name(node: Node) -> str:
    return show(node.inside) if node.text in (r"\mathbb", r"\mathbf", r"\mathsf") else node.text


def _is_transposed(node: Node) -> bool:
    return show(node.sup) in (r"\top", r"\mathsf{T}")


class ManuscriptReader(Reader):
    """`called` has the names that the manuscript uses as functions elsewhere."""

    def __init__(self, usage: Usage, called: Collection[str] = ()) -> None:
        super().__init__(usage)
        self.called = called

    def is_call(self, head: Node, bracket: Node) -> bool:
        """Where H is not seen as a number, H(p + q) may be a call; to take it so gives no wrong verdict."""
        name, letter = symbol_name(head), symbol_name(head.bare) or ""
        capital = letter[:1].isupper() and letter not in ("C", "K") and letter not in words.LANDAU
        inside = list(walk(bracket.inside))
        # As in T(T + 1) and L(1 + x).
        factor = capital and any(symbol_name(each.bare) == letter for each in inside)
        factor |= bool(inside) and inside[0].kind == "number" and letter not in self.called
        suspected = (capital or letter in self.called) and bracket.text == "(" and not (head.sup or factor)
        if suspected and name not in self.usage.plain:
            self.usage.needs_second_reading = True
            return True
        return super().is_call(head, bracket)

    def expression(self, nodes: Nodes) -> Formula:
        if not any(each.text == r"\dots" for each in nodes):
            return super().expression(nodes)
        terms = signed_terms(nodes)
        places = [k for k, (_, term) in enumerate(terms) if show(term) == r"\dots"]
        loose = any(
            scopes.is_binder(x) or x.text in (r"\over", r"\choose", r"\vee", r"\wedge") for x in nodes
        )
        if len(places) != 1 or not 0 < places[0] < len(terms) - 1 or loose:
            return super().expression(nodes)
        read = [self.signed(signs, self.expression(term)) for signs, term in terms if show(term) != r"\dots"]
        if any(sign.text == "-" for signs, _ in terms[: places[0] + 2] for sign in signs):
            raise InputError(r"the signs that \dots stands for are not plain; write a \sum")
        return combined("add", [dotted_sum(read[: places[0]], read[places[0]]), *read[places[0] + 1 :]])

    def opaque(self, nodes: Sequence[Node]) -> Formula:
        """It is a function of every symbol in it."""
        args: list[Formula] = []
        label = show(self._template(tuple(nodes), args))
        return Formula("call", tuple(args), label)

    def _template(self, nodes: Nodes, args: list[Formula]) -> Nodes:
        result = []
        for node in nodes:
            named = node.kind not in ("word", "operator") and node.text != r"\mathbb"
            if named and is_symbol(node) and (found := self._indexed(node)):
                args.append(found[0])
                result.append(replace(_SLOT, sup=self._template(found[1], args)))
                continue
            if named and is_symbol(node) and (name := symbol_name(node.bare)):
                args.append(variable(name))
                node = replace(node, kind="sign", text="@", args=())
            inside = tuple(
                part if node.text == r"\mathbb" else self._template(part, args) for part in node.args
            )
            sub = self._template(node.sub, args)
            result.append(replace(node, args=inside, sub=sub, sup=self._template(node.sup, args)))
        return tuple(result)

    def _indices(self, nodes: Nodes) -> tuple[Formula, ...] | None:
        """x_{ij} has two indices, and x_{opt} none."""
        if len(nodes) > 1 and all(is_symbol(each) and not each.scripted for each in nodes):
            parts: list[Nodes] = [(each,) for each in nodes] if len(nodes) == 2 else []
        else:
            parts = split(nodes, ",")[0]
        if not parts or any(each.kind in ("word", "operator") for each in nodes):
            return None
        outer, self.in_call = self.in_call, True
        try:
            indices = tuple(map(self.expression, parts))
        except InputError:
            return None
        finally:
            self.in_call = outer
        return None if any(part.op == "oo" for each in indices for part in each.walk()) else indices

    def _indexed(self, node: Node) -> tuple[Formula, Nodes] | None:
        """The variable or entry that a symbol stands for, and its exponent."""
        above = has_index_above(node) and node.sup[0].text == "("
        starred = is_starred(node)
        # An order statistic x_{(1)} is not x_1.
        if len(node.sub) == 1 and node.sub[0].text == "(":
            return None
        if (has_index_above(node) and not above) or (node.args and node.inside[0].scripted and node.scripted):
            return None
        if node.args and node.inside[0].sub:
            node = replace(node, args=((replace(node.inside[0], sub=()),),), sub=node.inside[0].sub)
        power = () if starred or above else node.sup
        symbol = replace(node, sup=node.sup if starred else ())
        below = self._indices(node.sub) if node.sub else None
        name = symbol_name(replace(symbol, sub=()) if below else symbol)
        upper = self._indices(node.sup[0].inside) if above else ()
        if name is None or upper is None:
            return None
        if below or upper:
            return Formula("entry", (*(below or ()), *upper), name + "^" * above), power
        return variable(name), power

    def symbol(self, node: Node, cursor: Cursor) -> Formula:
        after, name = cursor.next, symbol_name(node)
        landau = name in words.LANDAU - self.usage.plain - {*self.usage.functions}
        if landau and after and after.text in _BRACKETS and is_arithmetic(after) and not after.scripted:
            return Formula("rate", (self.expression(cursor.take().inside),), name)
        if self._is_inner_product(node, cursor):
            return self._inner_product(replace(node, sup=()), cursor)
        if after and after.text in _BRACKETS and self.is_call(node, after):
            return self._called(node, cursor)
        if node.text in _CONSTANTS and not (node.sub or node.primes or is_starred(node)):
            return super().symbol(node, cursor)
        found = self._indexed(node)
        # In a_i^t, under a sum over t, t may be a second index.
        if not found or (node.sub and len(node.sup) == 1 and symbol_name(node.sup[0]) in self.bound):
            return self.opaque([node])
        if not self.in_call and name:
            self.usage.plain.add(name)
        return found[0] ** self.expression(found[1]) if found[1] else found[0]

    def _called(self, head: Node, cursor: Cursor) -> Formula:
        bracket = cursor.take()
        if _operator_name(head) in ("Var", "var") and not head.scripted:
            return self._variance(head, bracket)
        value = self.call(head, replace(bracket, sup=()))
        if _is_transposed(bracket):
            return Formula("inner", (value, self._second_vector(cursor)))
        return self.raised(value, replace(bracket, sub=(), primes=0, closing=""))

    def call(self, head: Node, bracket: Node) -> Formula:
        found = None if head.text == r"\mathbb" else self._indexed(head)
        if found and not found[1] and not bracket.scripted and bracket.text + bracket.closing == "()":
            outer, self.in_call = self.in_call, True
            try:
                args = self.listed(bracket)
                # Factors in an argument may be matrices, whose order matters.
                if not any(_has_two_capitals(part) for arg in args for part in arg.walk()):
                    return Formula("call", (found[0], *args), f"@({', '.join('@' * len(args))})")
            except InputError:
                pass
            finally:
                self.in_call = outer
        return self.opaque([head, bracket])

    def _is_inner_product(self, node: Node, cursor: Cursor) -> bool:
        after = cursor.next
        vector = (symbol_name(node.bare) or "").split("_")[0] in (*"abguvwxyz", "theta")
        maybe = show(node.sup) == "T" and vector and after and (is_symbol(after) or after.text == "(")
        return _is_transposed(node) or bool(maybe)

    def _inner_product(self, first: Node, cursor: Cursor) -> Formula:
        left = self.expression((first,))
        if any(name[0].isupper() for name in _names(left)):
            raise InputError("products of matrices are not read")
        return Formula("inner", (left, self._second_vector(cursor)))

    def _second_vector(self, cursor: Cursor) -> Formula:
        right = self.factor(cursor) if cursor.next else None
        if right is None or right.op == "inner" or (cursor.next and not cursor.next.is_infix):
            raise InputError("products of matrices are not read")
        return right

    def primary(self, cursor: Cursor) -> Formula:
        node = cursor.next
        if node and node.text in (r"\nabla", r"\partial") and len(rest := cursor.rest) > 1:
            applied = len(rest) > 2 and rest[2].text == "(" and not rest[1].closing
            *first, last = cursor.take_rest(2 + applied)
            if _is_transposed(last):
                return Formula(
                    "inner", (self.opaque([*first, replace(last, sup=())]), self._second_vector(cursor))
                )
            return self.opaque([*first, last])
        if node and node.text == "(" and _is_transposed(node):
            return self._inner_product(replace(cursor.take(), sup=()), cursor)
        if node and _operator_name(node) == "E" and self._is_mean(node, cursor.rest[1:]):
            return self._mean(cursor.take(), cursor)
        if node and node.text in (r"\sup", r"\inf", r"\max", r"\min") and scopes.is_binder(node):
            return self.binder(cursor.take(), cursor.take_rest(_reach(node, cursor.rest)))
        return super().primary(cursor)

    def _is_mean(self, node: Node, rest: Nodes) -> bool:
        if not rest or rest[0].is_infix or node.sup or node.primes:
            return False
        return node.kind != "letter" or rest[0].text in ("[", r"\{")

    def _mean(self, head: Node, cursor: Cursor) -> Formula:
        first, second = (*cursor.rest, None)[:2]
        assert first
        # E (X - a) Y is commonly the mean of the product.
        goes_on = first.text == "(" and second and not second.is_infix and _operator_name(second) != "E"
        operand = cursor.take_rest(1 if first.text in _BRACKETS and not goes_on else None)
        inside = operand
        power: Nodes = ()
        given: Nodes = ()
        if len(operand) == 1 and first.text in _BRACKETS:
            (inside, *condition), _ = split(first.inside, [r"\mid"])
            given = tuple(node for part in condition for node in part)
            one_term = len(split(inside, "+-")[0]) == 1 and not any(map(scopes.is_binder, inside))
            if first.sup and first.text == "(" and not one_term and not given:
                inside = operand
            elif first.sub or (first.sup and not (one_term and (first.text == "[" or len(inside) == 1))):
                return self.opaque([head, first])
            else:
                power = first.sup
        try:
            mean = Formula("mean", (self.expression(inside), self._law(head, given)))
        except InputError:
            return self.opaque([head, *operand])
        return mean ** self.expression(power) if power else mean

    def _law(self, head: Node, given: Nodes = ()) -> Formula:
        label = show(head.sub) + (rf"\mid {show(given)}" if given else "")
        return Formula("law", self.opaque([*head.sub, *given]).args, label)

    def _variance(self, head: Node, bracket: Node) -> Formula:
        with suppress(InputError):
            body, law = self.expression(bracket.inside), self._law(head)
            spread = Formula("mean", ((body - Formula("mean", (body, law))) ** 2, law))
            return self.raised(spread, bracket)
        return self.opaque([head, bracket])

    def operator(self, head: Node, operand: Nodes) -> Formula:
        if (
            _operator_name(head) in ("Var", "V")
            and not head.scripted
            and len(operand) == 1
            and operand[0].closing
        ):
            return (
                self._variance(head, operand[0])
                if operand[0].text in _BRACKETS
                else self.opaque([head, *operand])
            )
        return super().operator(head, operand)

    def bracket(self, node: Node) -> Formula:
        parts = split(node.inside, ",")[0]
        kind = show(node.sub)
        # Neither a count of entries nor a power below 1 obeys the rules of a norm.
        is_norm = (
            node.text == r"\lVert"
            and len(parts) == 1
            and not any(c in kind for c in "0/.")
            and "frac" not in kind
        )
        if not node.primes and (is_norm or (node.text == r"\langle" and len(parts) == 2 and not kind)):
            outer, self.in_call = self.in_call, True
            try:
                args = tuple(map(self.expression, parts))
                measure = self.opaque(node.sub).args if is_norm else ()
                value = Formula("norm", (*args, *measure), kind) if is_norm else Formula("inner", args)
                return self.raised(value, replace(node, sub=(), closing=""))
            except InputError:
                pass
            finally:
                self.in_call = outer
        return super().bracket(node)

    def binder(self, head: Node, body: Nodes, whole: bool = False) -> Formula:
        if not body:
            raise InputError(f"{show([head])} has nothing to act on")
        if head.text == r"\prod":
            refuse_trailing_factors(head, body)
        outer, op = self.bound, words.BINDERS[head.text]
        self.bound = outer | dict.fromkeys(scopes.indices(head), False)
        try:
            result = self.expression(body)
            found = bindings(self, head, result)
        except InputError:
            found = []
        finally:
            self.bound = outer
        # What does not show its variable depends on it in secret.
        if not found or (op in ("sup", "inf") and any(name not in result.variables for name, _ in found)):
            return self.opaque([head, *body])
        result = -result if op == "inf" else result
        for name, domain in reversed(found):
            result = aggregate("sup" if op == "inf" else op, name, result, domain)
        return -result if op == "inf" else result


def _reach(head: Node, body: Nodes) -> int | None:
    """A supremum ends before a sign or an operator after which its variable is not mentioned."""
    bound = scopes.indices(head)
    for place, node in enumerate(body):
        stops = place and (scopes.is_binder(node) or node.is_infix) and len(signed_terms(body)) == 1
        if stops and bound & scopes.free_names(body[:place]) and not bound & scopes.free_names(body[place:]):
            return place
    return None


def _names(formula: Formula) -> list[str]:
    if formula.op in ("variable", "entry"):
        return [formula.name]
    return [name for arg in formula.args[formula.op == "call" :] for name in _names(arg)]


def _has_two_capitals(formula: Formula) -> bool:
    named = (arg for arg in formula.args if arg.op in ("variable", "entry"))
    return formula.op == "mul" and sum(arg.name[0].isupper() for arg in named) > 1
