"""Symbols that are no real numbers, and the uses of them to which the rules for numbers do not apply."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations

from symbounds.formulas import Formula, Relation
from symbounds.formulas.latex.vocabulary import FONTS
from symbounds.referee.manuscripts.language.quantities import sides, stem

# Under a norm, these may be matrices.
MATRIX_LETTERS = (*"ABCHMPQ", "Sigma")
ANY_CAPITAL = "*"
MOST_INDICES = 2


class Kind(StrEnum):
    NUMBER = "a number"
    RANDOM = "a random variable"
    FUNCTION = "a function"
    VECTOR = "a vector"
    MATRIX = "a matrix or an operator"
    SET = "a set"
    COMPLEX = "complex"


class Hidden(StrEnum):
    LOGARITHMS = "logarithms"
    ABSOLUTE_CONSTANTS = "absolute constants"


class NoNumber(Exception):
    def __init__(self, leaf: Formula) -> None:
        self.leaf = leaf


def family(name: str) -> str:
    """A letter in its font. An accent, a star or a prime leaves it the same kind of thing."""
    letter, *marks = name.rstrip("'^").split("_")
    kept = (each for each in marks if each in (*FONTS, "bf", "max", "min"))
    return "_".join([letter, *kept])


@dataclass(frozen=True)
class Notation:
    """`kinds` is by family and number of indices. `unusual_norms` has subscripts, and `specified` the sets of
    which the manuscript says what is in them. With `other_base`, the link has a \\log that is not natural.
    `hidden` is what the manuscript says its rates leave out."""

    kinds: Mapping[tuple[str, int], Kind] = field(default_factory=dict)
    unusual_norms: frozenset[str] = frozenset()
    specified: frozenset[str] = frozenset()
    other_base: bool = False
    hidden: frozenset[Hidden] = frozenset()

    def kind(self, leaf: Formula) -> Kind:
        if leaf.op not in ("variable", "entry"):
            return Kind.NUMBER
        name, indices = family(leaf.name), len(leaf.args)
        stated, capital = self.kinds.get((name, indices)), name[:1].isupper()
        if name.endswith("_bf") and indices < MOST_INDICES and stated not in (Kind.MATRIX, Kind.SET):
            return Kind.MATRIX if capital and name[0] not in "XYZ" and stated != Kind.VECTOR else Kind.VECTOR
        if name.endswith("_sf") and capital and not stated:
            return Kind.VECTOR
        return stated or (self.kinds.get((ANY_CAPITAL, indices)) if capital else None) or Kind.NUMBER

    def misread(self, relation: Relation) -> Formula | None:
        """A symbol that cannot be taken for a number here. Linear equations hold for matrices as for numbers,
        and all that is done to vectors entry by entry holds for each entry."""
        try:
            for side in sides([relation]):
                for leaf in self._linear_in(side):
                    kind = self.kind(leaf)
                    ordered = kind in (Kind.MATRIX, Kind.COMPLEX) and relation.op != "="
                    if ordered or (kind == Kind.SET and relation.op == "=" and side != leaf):
                        return leaf
        except NoNumber as found:
            return found.leaf
        return self._exchanged(relation)

    def _exchanged(self, relation: Relation) -> Formula | None:
        """That PQ = QP is worth a display only where it can fail."""
        orders = {
            pair
            for part in ((relation.left - relation.right).walk() if relation.op == "=" else ())
            if part.op == "mul"
            for pair in combinations(filter(self._is_unstated_capital, part.args), 2)
        }
        return min((a for a, b in orders if a != b and (b, a) in orders), key=str, default=None)

    def has_matrix(self, relation: Relation) -> bool:
        """Outside every norm and function. The relation is not misread."""
        found = (leaf for side in sides([relation]) for leaf in self._linear_in(side))
        return any(self.kind(each) in (Kind.MATRIX, Kind.COMPLEX) for each in found)

    def _linear_in(self, formula: Formula) -> list[Formula]:
        """The symbols that make it no number."""
        op = formula.op
        if op in ("variable", "entry"):
            return [] if self.kind(formula) in (Kind.NUMBER, Kind.RANDOM, Kind.FUNCTION) else [formula]
        if op in ("call", "norm", "inner"):
            for each in formula.walk() if op == "inner" else ():
                if self.kind(each) == Kind.COMPLEX:
                    raise NoNumber(each)
            for each in formula.args:
                self._argument(each)
            return []
        bound = op in ("sum", "product", "sup", "mean")
        parts = [self._linear_in(each) for each in formula.args[: 1 if bound else None]]
        found = [leaf for each in parts for leaf in each]
        if op == "mul":
            factors = [[x for x in each if self.kind(x) != Kind.SET] for each in parts]
            several = [each for each in factors if each]
            matrices = [each for each in found if self.kind(each) == Kind.MATRIX]
            if matrices and any(map(self._is_unstated_capital, formula.args)):
                raise NoNumber(matrices[0])
            if len(several) > 1 and (len({*found}) > 1 or self.kind(several[0][0]) != Kind.VECTOR):
                raise NoNumber(several[0][0])
        if op in ("add", "neg", "mul", "sum", "mean") or (op == "div" and not parts[1]):
            return found
        return list(self._through_function(formula, found))

    def _is_unstated_capital(self, factor: Formula) -> bool:
        capital = factor.op in ("variable", "entry") and factor.name[0].isupper() and factor.name != "I"
        stated = capital and (family(factor.name), len(factor.args)) in self.kinds
        return capital and not stated and len(factor.args) < MOST_INDICES and self.kind(factor) == Kind.NUMBER

    def _through_function(self, function: Formula, found: list[Formula]) -> Iterator[Formula]:
        for leaf in found:
            kind = self.kind(leaf)
            combined_sets = kind == Kind.SET and function.op == "abs" and function.args[0] != leaf
            if kind in (Kind.MATRIX, Kind.COMPLEX) or combined_sets:
                # The bars around a matrix by itself are one more opaque number.
                if function.op == "abs" and function.args[0] == leaf and kind == Kind.MATRIX:
                    continue
                raise NoNumber(leaf)
            if kind == Kind.VECTOR and stem(leaf)[0].isupper():
                yield leaf

    def _argument(self, formula: Formula) -> None:
        """An argument is multiplied out, which exchanges factors and cancels terms."""
        if formula.op in ("variable", "entry"):
            return
        try:
            if found := [each for each in self._linear_in(formula) if self.kind(each) == Kind.SET]:
                raise NoNumber(found[0])
        except NoNumber as error:
            matrices = {each for each in formula.walk() if self.kind(each) == Kind.MATRIX}
            if len(matrices) > 1 or self.kind(error.leaf) == Kind.SET:
                raise
