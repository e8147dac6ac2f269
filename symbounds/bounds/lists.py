"""Claims about lists, as claims about numbers that imply them.

The length, least entry and greatest entry of a list become variables. A relation that is linear in sums over
one list follows from the same relation between their terms.
"""

from collections.abc import Collection, Iterable

from symbounds.formulas import Claim, Formula, Relation, apply, number, variable
from symbounds.formulas.tree import combined


class NotTermwise(Exception):
    """A sum over a list stands where no rule of this module reaches it."""


def fresh(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "'"
    return name


def is_list_sum(formula: Formula) -> bool:
    return formula.op == "sum" and any(node.op == "item" for node in formula.walk())


def _runs_along_a_list(formula: Formula) -> bool:
    return any(
        node.op == "item" and formula.name in node.args[1].variables for node in formula.args[0].walk()
    )


def _is_summary(formula: Formula) -> bool:
    return formula.op in ("len", "min", "max") and [arg.op for arg in formula.args] == ["variable"]


def reads_entries(formulas: Iterable[Formula]) -> bool:
    return any(node.op in ("item", "vector") for formula in formulas for node in formula.walk())


def list_names(claim: Claim) -> tuple[str, ...]:
    nodes = (node for each in claim.relations + claim.given for node in (each.left - each.right).walk())
    read = (node.args[0] for node in nodes if node.op == "item" or _is_summary(node))
    return tuple(dict.fromkeys(each.name for each in read if each.op == "variable"))


def with_length(claim: Claim, length: int) -> tuple[Claim, dict[str, Formula]]:
    """The special case in which every list has that many entries, and each list as a vector of variables."""
    lists = {
        name: apply("vector", *(variable(fresh(f"{name}_{k + 1}", claim.variables)) for k in range(length)))
        for name in list_names(claim)
    }

    def unrolled(node: Formula) -> Formula:
        if is_list_sum(node) and _runs_along_a_list(node):
            first, last = map(unrolled, node.args[1:])
            if (first, last) != (number(1), number(length)):
                raise NotTermwise
            terms = (node.args[0].substitute({node.name: number(k + 1)}) for k in range(length))
            return combined("add", list(map(unrolled, terms)))
        if node.op == "item":
            entries = lists.get(str(node.args[0].label), node.args[0]).args
            if node.args[1] not in (places := [number(k + 1) for k in range(len(entries))]):
                raise NotTermwise
            return entries[places.index(node.args[1])]
        if _is_summary(node):
            return number(length) if node.op == "len" else combined(node.op, lists[node.args[0].name].args)
        return node.with_args(*map(unrolled, node.args))

    relations, given = (
        tuple(Relation(unrolled(each.left), each.op, unrolled(each.right)) for each in group)
        for group in (claim.relations, claim.given)
    )
    whole = {entry.name for name in claim.integers.intersection(lists) for entry in lists[name].args}
    return Claim(relations, given, claim.integers.difference(lists) | whole), lists


class _Translation:
    def __init__(self, taken: Collection[str]) -> None:
        self.taken = set(taken)
        self.names: dict[tuple[str, str], Formula] = {}

    def name(self, kind: str, vector: str) -> Formula:
        if (kind, vector) not in self.names:
            self.names[kind, vector] = variable(fresh(f"{vector}_{kind}", self.taken))
            self.taken.add(self.names[kind, vector].name)
        return self.names[kind, vector]

    def summaries(self, formula: Formula) -> Formula:
        if reads_entries([formula]):
            raise NotTermwise
        return formula.transform(
            lambda node: self.name(node.op, node.args[0].name) if _is_summary(node) else node
        )

    def term(self, formula: Formula, length: Formula) -> Formula:
        """A formula whose sum over the entries of the list is `formula`."""
        op, args = formula.op, formula.args
        if formula in (length, number(0)):
            return number(formula == length)
        if op == "sum" and args[1:] == (number(1), length):
            vector = length.args[0]
            entry = Formula("item", (vector, variable(formula.name)))
            body = args[0].transform(lambda node: self.name("k", vector.name) if node == entry else node)
            if formula.name not in body.variables and not any(node.op == "sum" for node in body.walk()):
                return body
        elif op in ("add", "neg"):
            return formula.with_args(*(self.term(arg, length) for arg in args))
        elif op in ("mul", "div"):
            # The other factors are the same for every entry; `summaries` refuses a second sum among them.
            for place, arg in enumerate(args if op == "mul" else args[:1]):
                if arg == length or reads_entries([arg]):
                    return formula.with_args(*args[:place], self.term(arg, length), *args[place + 1 :])
        raise NotTermwise

    def relation(self, relation: Relation) -> Relation:
        sides = [relation.left, relation.right]
        if sums := [node for side in sides for node in side.walk() if is_list_sum(node)]:
            length = sums[0].args[2]
            if relation.op == "!=" or length.op != "len" or not _is_summary(length):
                raise NotTermwise
            sides = [self.term(side, length) for side in sides]
        return Relation(self.summaries(sides[0]), relation.op, self.summaries(sides[1]))


def without_lists(claim: Claim) -> Claim:
    """A claim that implies `claim`. Hypotheses that read entries are left out, so it may fail alone."""
    translation = _Translation(claim.variables)
    relations = tuple(map(translation.relation, claim.relations))
    given = [translation.relation(each) for each in claim.given if not reads_entries([each.left, each.right])]
    integers = set(claim.integers)
    for (kind, vector), name in list(translation.names.items()):
        if kind == "len":
            given.append(Relation(name, ">=", number(1)))
            integers.add(name.name)
        elif kind == "k":
            given.append(Relation(translation.name("min", vector), "<=", name))
            given.append(Relation(name, "<=", translation.name("max", vector)))
        elif kind == "min" and ("max", vector) in translation.names:
            given.append(Relation(name, "<=", translation.name("max", vector)))
    return Claim(relations, tuple(given), frozenset(integers))
