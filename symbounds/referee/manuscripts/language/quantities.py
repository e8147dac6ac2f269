"""The operators that a manuscript adds to `Formula`.

| op | args | label |
|---|---|---|
| `entry` | the indices | the name of the sequence, with a final ^ if the index stands above |
| `call` | the symbols or arguments of an opaque term | its LaTeX, with an @ for each |
| `sum`, `product`, `sup` | a body and a domain; an infimum is -sup(-body) | the bound name |
| `norm`, `inner`, `mean` | one vector; two; a body and a law | the subscript of a norm |
| `at` | a quantity, and a coordinate or an outcome | `COORDINATES`, or the label of the law |

A domain is a `range` of integers with its two ends, a `law`, `coordinates`, or a `set`. The first argument
of a set identifies it, and the others are conditions on `ELEMENT`. `norm`, `inner` and `mean` are as read;
`Typing` turns them into sums.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

from symbounds.formulas import Formula, Relation, apply, number, variable

ZERO, ONE = number(0), number(1)
ELEMENT = variable("·")
COORDINATES = Formula("coordinates", label="coordinates")
# Quantities with no value of their own.
LEAVES = ("variable", "entry", "call", "at")


class SetKind(StrEnum):
    NAMED = "named"
    UNSTATED = "unstated"
    DESCRIBED = "described"
    # The real numbers that meet the conditions.
    REAL = "real"


def is_aggregate(formula: Formula) -> bool:
    """A sum with three arguments is a series that is left to the prover."""
    return formula.op in ("sum", "product", "sup") and len(formula.args) == 2


def aggregate(op: str, name: str, body: Formula, domain: Formula) -> Formula:
    return Formula(op, (body, domain), name)


def body_at(whole: Formula, point: Formula) -> Formula:
    return whole.args[0].substitute({whole.name: point})


def span(first: Formula, last: Formula) -> Formula:
    return Formula("range", (first, last))


def mass(domain: Formula) -> Formula:
    """The sum of 1 over the domain."""
    if domain.op == "range":
        first, last = domain.args
        return last if first == ONE else last - first + 1
    if domain.op == "law":
        return ONE
    if domain.label == SetKind.NAMED:
        return apply("abs", domain.args[0])
    return Formula("call", (domain,), "#@")


def conditions(domain: Formula, point: Formula) -> list[Relation]:
    """What is known of a point of the domain."""
    if domain.op == "range":
        return [Relation(domain.args[0], "<=", point), Relation(point, "<=", domain.args[1])]
    stated = domain.args[1:] if domain.op == "set" else ()
    return [
        Relation(each.args[0], each.op, each.args[1]).substitute({ELEMENT.name: point}) for each in stated
    ]


def sides(relations: Iterable[Relation]) -> Iterator[Formula]:
    return (side for each in relations for side in (each.left, each.right))


def mapped(relation: Relation, change: Callable[[Formula], Formula]) -> Relation:
    return Relation(change(relation.left), relation.op, change(relation.right))


def outermost(formulas: Iterable[Formula], wanted: Callable[[Formula], bool]) -> list[Formula]:
    """The wanted parts outside every aggregate, expectation, norm and leaf."""
    found: dict[Formula, None] = {}
    for formula in formulas:
        if wanted(formula):
            found[formula] = None
        elif not (is_aggregate(formula) or formula.op in (*LEAVES, "mean", "norm", "inner")):
            found |= dict.fromkeys(outermost(formula.args, wanted))
    return list(found)


def aggregates(*relations: Relation) -> list[Formula]:
    return outermost(sides(relations), is_aggregate)


def leaves(formula: Formula) -> Iterator[Formula]:
    """Each occurrence, also under an aggregate; bound names and domains are left out."""
    if formula.op in LEAVES:
        yield formula
    elif formula.op in ("sum", "product", "sup"):
        yield from (each for each in leaves(formula.args[0]) if each != variable(formula.name))
    else:
        for arg in formula.args[: 1 if formula.op == "mean" else None]:
            yield from leaves(arg)


def base_of(leaf: Formula) -> Formula:
    return base_of(leaf.args[0]) if leaf.op == "at" else leaf


def stem(leaf: Formula) -> str:
    """The name that a sequence shares with its entries, and a function with its values."""
    base = base_of(leaf)
    if base.op == "call" and base.name.startswith("@") and base.args[0].op in LEAVES:
        return stem(base.args[0])
    return base.label.rstrip("^") if isinstance(base.label, str) else ""


def symbols(*formulas: Formula) -> set[str]:
    """The free variables, and the names of the sequences and of the opaque terms."""
    parts = (part for formula in formulas for part in formula.walk())
    free = {name for formula in formulas for name in formula.variables} - {ELEMENT.name}
    return free | {stem(part) for part in parts if part.op in ("entry", "call")}


def has_rate(*formulas: Formula) -> bool:
    return any(part.op == "rate" for formula in formulas for part in formula.walk())


def is_closed(whole: Formula) -> bool:
    """Whether the prover can take the sum or product as it is: each term is a formula in the index."""
    if whole.op == "sup" or whole.args[1].op != "range":
        return False
    if outermost(whole.args[:1], lambda part: part.op in ("mean", "norm", "inner")):
        return False
    parts = outermost(whole.args[:1], lambda part: is_aggregate(part) or part.op in LEAVES[1:])
    return all(
        whole.name not in part.variables
        or (is_aggregate(part) and is_closed(part) and _closed_in(part.args[0], whole.name))
        for part in parts
    )


def _closed_in(body: Formula, name: str) -> bool:
    return is_closed(aggregate("sum", name, body, span(ONE, ONE)))


def replaced(formula: Formula, old: Formula, new: Formula) -> Formula:
    if formula == old:
        return new
    captures = formula.op in ("sum", "product", "sup") and formula.name in (*old.variables, *new.variables)
    if captures or formula.op in LEAVES:
        return formula
    return formula.with_args(*(replaced(arg, old, new) for arg in formula.args))
