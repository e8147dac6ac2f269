"""Which symbols are vectors and which are random; with that, norms and expectations become sums.

A vector is a function of a coordinate, and a random variable a function of an outcome.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from symbounds.formulas import INFINITY, Formula, Relation, apply, variable
from symbounds.referee.manuscripts.language.notation import MATRIX_LETTERS, Kind, Notation
from symbounds.referee.manuscripts.language.quantities import (
    COORDINATES,
    ELEMENT,
    LEAVES,
    ONE,
    ZERO,
    SetKind,
    aggregate,
    base_of,
    is_aggregate,
    is_closed,
    leaves,
    mapped,
    sides,
    span,
    stem,
    symbols,
)

# Letters that are random wherever they stand in an expectation, unless declared fixed.
_RANDOM_LETTERS = (*"UVWXYZ", "xi")
_ITERATES = (*"ghpquvwxyz", "theta")
# Under a norm, these are commonly functions. Capitals are random variables or matrices.
_FUNCTION_KEYS = ("f", "f[", "f(", "g", "g(", "h", "h[", "h(")
# The outcome of each expectation that is open, by the label of its law.
Outcomes = Mapping[str, Formula]


def _parts(relations: Sequence[Relation]) -> Iterator[Formula]:
    return (part for side in sides(relations) for part in side.walk())


def _vector_arguments(part: Formula) -> tuple[Formula, ...]:
    return part.args[: {"norm": 1, "inner": 2}.get(part.op, 0)]


def _terms(vector: Formula) -> Iterator[Formula]:
    if vector.op in ("add", "neg"):
        yield from (term for arg in vector.args for term in _terms(arg))
    elif vector.op in ("div", "sum", "mean"):
        yield from _terms(vector.args[0])
    else:
        yield vector


def _has_capital(found: Iterable[Formula]) -> bool:
    return any(not stem(leaf)[0].islower() for leaf in found)


def letter_of(name: str) -> str:
    return name.split("_")[0].rstrip("'")


def _is_learnt(leaf: Formula) -> bool:
    """An estimate or an iterate depends on the data, also where it stands outside the expectations."""
    iterate = leaf.op == "entry" and "t" in leaf.variables and letter_of(stem(leaf)) in _ITERATES
    return iterate or (leaf.op != "call" and "_hat" in stem(leaf))


def is_index(name: str, relations: Sequence[Relation]) -> bool:
    return any(name in each.variables for each in _parts(relations) if each.op in ("entry", "range"))


class Typing:
    """Of one link, which comes first in `relations`, and of the hypotheses that bear on it."""

    def __init__(
        self,
        relations: Sequence[Relation],
        dimensions: Mapping[str, Formula],
        random: Collection[str],
        fixed: Collection[str],
        integers: Collection[str],
        notation: Notation,
    ) -> None:
        self._count, self._notation = 0, notation
        parts = list(_parts(relations))
        self._ranges = [(each.name, each.args[1]) for each in _parts(relations[:1]) if is_aggregate(each)]
        dual = any(each.op == "norm" and "*" in each.name for each in parts)
        self._unusual = notation.unusual_norms | ({""} if dual else set())
        drawn = {stem(each) for each in parts if notation.kind(each) == Kind.RANDOM} - set(fixed)
        self._type_vectors(relations, parts, dimensions)
        self._type_random(relations, parts, {*random, *drawn}, fixed, integers)

    def _type_vectors(
        self, relations: Sequence[Relation], parts: list[Formula], dimensions: Mapping[str, Formula]
    ) -> None:
        terms = [term for part in parts for each in _vector_arguments(part) for term in _terms(each)]
        self.vectors = {self._key(term) for term in terms if term.op in LEAVES}
        ordered = [each for each in relations if each.op[0] in "<>" or each is relations[0]]
        self._scalars = {self._key(each) for side in sides(ordered) for each in _outside_norms(side)}
        for term in terms:
            if term.op == "mul" and (factor := self._vector_factor(term)) is not None:
                self.vectors |= {self._key(each) for each in _terms(term.args[factor]) if each.op in LEAVES}
        sizes = {dimensions.get(name.rstrip("[")) for name in self.vectors}
        self.dimension = sizes.pop() if len(sizes) == 1 else None
        plain = (re.sub(r"_(hat|bar|tilde|star)|'", "", key) for key in self.vectors)
        unlike = [key for key in plain if key in _FUNCTION_KEYS or (key[0].isupper() and "_bf" not in key)]
        # The norms of functions are in the opposite order to those of vectors, and those of matrices in none.
        kinds = {self._notation.kind(term) for term in terms}
        self._has_coordinates = bool(self.dimension) or not (unlike or kinds & {Kind.FUNCTION, Kind.RANDOM})
        lettered = any(letter_of(key.rstrip("[")) in MATRIX_LETTERS for key in unlike)
        self._has_matrix = not self.dimension and (lettered or Kind.MATRIX in kinds)
        whole = {name for name in self.vectors if f"{name}[" not in self.vectors}
        # With x in R^d, the numbers x_i are its coordinates.
        self._spelt_out = whole if self.dimension else set()
        numbers = {name.rstrip("[") for name in self._scalars if name[:-1] not in self._spelt_out}
        numbers |= {name for name in whole if is_index(name, relations)}
        self.confused = bool(numbers & {name.rstrip("[") for name in self.vectors})

    @staticmethod
    def _key(leaf: Formula) -> str:
        return stem(leaf) + {"entry": "[", "call": "("}.get(leaf.op, "")

    def _type_random(
        self,
        relations: Sequence[Relation],
        parts: list[Formula],
        random: Collection[str],
        fixed: Collection[str],
        integers: Collection[str],
    ) -> None:
        means = [each for each in parts if each.op == "mean"]
        # A count that is averaged by itself, as in E[N^2], is random.
        averaged = ({*leaves(each.args[0])} for each in means)
        alone = {stem(leaf) for found in averaged if len(found) == 1 for leaf in found} - set(fixed)
        fixed = {*fixed, *(set(integers) - alone)}
        inside = symbols(*(each.args[0] for each in means))
        laws = [each.args[1] for each in means]
        named = {stem(law.args[0]) for law in laws if law.args and not law.name.startswith(r"\mid")}
        named = {name for name in named if not is_index(name, relations) or name[0].isupper()}
        drawn = (law for law in laws if r"\sim" in law.name.split(r"\mid")[0])
        named |= {stem(x) for law in drawn for x in law.args[:1] if x.op in LEAVES}
        self.declared = set(random)
        lettered = {name for name in inside if letter_of(name) in _RANDOM_LETTERS}
        self.random = (self.declared | named | lettered) - (set(fixed) - self.declared)
        with_means = [each for each in relations if any(part.op == "mean" for part in _parts([each]))]
        outside = {each for side in sides([relations[0], *with_means]) for each in _outside_means(side)}
        self.outside = {stem(each) for each in outside}
        self._fixed_calls = {
            each
            for each in outside
            if each.op == "call" and not any(n in self.random or "_hat" in n for n in symbols(*each.args[1:]))
        }
        limits = symbols(*(each for each in parts if each.op == "range")) - alone
        self.fixed = (
            {stem(each) for each in outside if each.op != "call"} | limits | {ELEMENT.name}
        ) - self.random
        self.fixed -= {stem(each) for each in outside if _is_learnt(each)}
        self.fixed |= set(fixed) - self.declared
        for each in means:
            # Nobody takes the mean of a constant, except as a number.
            found = list(leaves(each.args[0]))
            if not any(map(self.is_random, found)) and not any(
                part.op == "mean" for part in each.args[0].walk()
            ):
                self.fixed -= {stem(leaf) for leaf in found} - set(fixed) - limits
                self._fixed_calls -= set(found)
        self.constants = sorted(
            {stem(x) for each in means for x in leaves(each.args[0]) if not self.is_random(x)}
        )

    def is_vector(self, leaf: Formula) -> bool:
        return self._key(leaf) in self.vectors

    def is_random(self, leaf: Formula) -> bool:
        base = base_of(leaf)
        if base.op == "call":
            return not (base in self._fixed_calls or symbols(base) <= self.fixed)
        return stem(base) not in self.fixed or bool(symbols(*base.args) & self.random)

    def _fresh(self, letter: str) -> str:
        self._count += 1
        return f"{letter}·{self._count}"

    def _is_scalar(self, factor: Formula) -> bool:
        if factor.op in LEAVES:
            return self._key(factor) in self._scalars - self.vectors
        if factor.op in ("add", "neg", "mul", "div", "sum", "mean", "pow"):
            return all(map(self._is_scalar, factor.args[: None if factor.op in ("add", "mul") else 1]))
        return True

    def _vector_factor(self, product: Formula) -> int | None:
        """The one factor that is a vector. A capital letter beside it may be a matrix."""
        open_places = [i for i, each in enumerate(product.args) if not self._is_scalar(each)]
        known = [
            i
            for i in open_places
            if any(self._key(x) in self.vectors for x in _outside_norms(product.args[i]))
        ]
        if not open_places or len(known) > 1:
            return None
        chosen = (known or open_places)[-1]
        others = (leaf for i in open_places if i != chosen for leaf in _outside_norms(product.args[i]))
        capital = not known and len(open_places) > 1 and _has_capital(_outside_norms(product.args[chosen]))
        return None if capital or _has_capital(others) else chosen

    def _coordinate(self, vector: Formula, point: Formula) -> Formula:
        op, args = vector.op, vector.args
        if op in ("add", "neg"):
            return vector.with_args(*(self._coordinate(arg, point) for arg in args))
        if op in ("div", "sum", "mean"):
            whole = self._ranged(vector) if op == "sum" else vector
            return whole.with_args(self._coordinate(args[0], point), self.flat(whole.args[1]))
        if op == "mul" and (place := self._vector_factor(vector)) is not None:
            return vector.with_args(
                *(
                    self._coordinate(arg, point) if i == place else self.flat(arg)
                    for i, arg in enumerate(args)
                )
            )
        if vector == ZERO:
            return vector
        if op == "variable" and vector.name in self._spelt_out:
            return Formula("entry", (point,), vector.name)
        if op not in LEAVES:
            pieces = args if op == "mul" else (vector,)
            vector = Formula("call", pieces, "{" + " ".join("@" * len(pieces)) + "}")
        return Formula("at", (vector, point), COORDINATES.name)

    def _over_coordinates(self, op: str, body: Formula, point: Formula) -> Formula:
        return aggregate(op, point.name, body, span(ONE, self.dimension) if self.dimension else COORDINATES)

    def _norm(self, norm: Formula, squared: bool = False) -> Formula:
        point, kind = variable(self._fresh("c")), norm.name
        entry = self._coordinate(norm.args[0], point)
        usual = kind not in self._unusual and not self._has_matrix
        if kind in ("", "2") and usual:
            squares = self._over_coordinates("sum", entry**2, point)
            return squares if squared else apply("sqrt", squares)
        if kind in ("1", r"\infty") and usual and self._has_coordinates:
            value = self._over_coordinates("sum" if kind == "1" else "sup", apply("abs", entry), point)
        else:
            # Any norm is the supremum of |<z, x>| over the unit ball of its dual.
            dual = variable(self._fresh("z"))
            ball = Formula("set", (Formula("call", norm.args[1:], f"ball {kind}"),), SetKind.DESCRIBED)
            pairing = self._over_coordinates(
                "sum", Formula("at", (dual, point), COORDINATES.name) * entry, point
            )
            value = aggregate("sup", dual.name, apply("abs", pairing), ball)
        return value**2 if squared else value

    def _ranged(self, whole: Formula) -> Formula:
        """An index with no range has the one that the link gives it elsewhere."""
        if whole.args[1].label != SetKind.UNSTATED:
            return whole
        stated = {
            domain for name, domain in self._ranges if name == whole.name and domain.label != SetKind.UNSTATED
        }
        return whole.with_args(whole.args[0], stated.pop()) if len(stated) == 1 else whole

    def flat(self, formula: Formula) -> Formula:
        """Without norms and inner products."""
        op, args = formula.op, formula.args
        if op == "norm":
            return self._norm(formula)
        if op == "pow" and args[0].op == "norm" and args[1].label == 2:
            return self._norm(args[0], squared=True)
        if op == "inner":
            point = variable(self._fresh("c"))
            return self._over_coordinates(
                "sum", apply("mul", *(self._coordinate(x, point) for x in args)), point
            )
        formula = self._ranged(formula) if is_aggregate(formula) else formula
        return formula if op in LEAVES else formula.with_args(*map(self.flat, formula.args))

    def at(self, formula: Formula, outcomes: Outcomes, bound: frozenset[str] = frozenset()) -> Formula:
        """Without expectations, and with each random quantity taken at the outcomes."""
        op, args = formula.op, formula.args
        if op == "mean":
            name = self._fresh("w")
            body = self.at(args[0], {**outcomes, args[1].name: variable(name)}, bound)
            return aggregate("sum", name, body, args[1])
        if op in LEAVES:
            base = base_of(formula)
            if (base.op != "variable" or base.name not in bound) and self.is_random(formula):
                for label in sorted(outcomes):
                    formula = Formula("at", (formula, outcomes[label]), label)
            return formula
        if op == "set":
            # A calligraphic letter is a class that is chosen before the sample.
            settled = formula.label != SetKind.NAMED and not symbols(args[0]) & self.random
            # The set of rounds t with A_t in B is random.
            entries = (part for part in args[0].walk() if part.op == "entry")
            settled &= not any(part.name[0].isupper() and self.is_random(part) for part in entries)
            plain = formula.label == SetKind.NAMED and args[0].op != "entry"
            steady = plain and ("_cal" in args[0].name or stem(args[0]) in self.fixed)
            conditions = (self.at(each, outcomes, bound) for each in args[1:])
            identity = args[0] if settled or steady else self.at(args[0], outcomes, bound)
            return formula.with_args(identity, *conditions)
        if not is_aggregate(formula):
            return formula.with_args(*(self.at(arg, outcomes, bound) for arg in args))
        whole = formula.with_args(
            self.at(args[0], outcomes, bound | {formula.name}), self.at(args[1], outcomes, bound)
        )
        if whole.args[1].op != "range" or not any(part == INFINITY for part in whole.args[1].walk()):
            return whole
        # The rules for finite sums fail for series.
        series = Formula(op, (whole.args[0], *whole.args[1].args), whole.name)
        return series if is_closed(whole) else Formula("call", (whole,), "{@}")

    def lowered(
        self, relation: Relation, outcomes: Outcomes | None = None, bound: Collection[str] = ()
    ) -> Relation:
        return mapped(relation, lambda side: self.at(self.flat(side), outcomes or {}, frozenset(bound)))

    def of_numbers(self, relation: Relation) -> Relation:
        """An equation between vectors says that the norm of their difference is 0."""
        found = (self._key(leaf) for side in sides([relation]) for leaf in _outside_norms(side))
        if relation.op in ("=", "!=") and any(key in self.vectors for key in found):
            difference = relation.left - relation.right
            return Relation(Formula("norm", (difference,), "2") ** 2, relation.op, ZERO)
        return relation


def _outside_norms(formula: Formula) -> Iterator[Formula]:
    if formula.op in LEAVES:
        yield formula
    elif formula.op not in ("norm", "inner", "law", "set"):
        yield from (leaf for arg in formula.args for leaf in _outside_norms(arg))


def _outside_means(formula: Formula) -> Iterator[Formula]:
    if formula.op in LEAVES:
        yield formula
    elif formula.op not in ("mean", "set"):
        yield from (leaf for arg in formula.args for leaf in _outside_means(arg))
