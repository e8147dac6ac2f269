"""Small instances of a link: a few terms, one or two dimensions, two-point distributions.

This module is trusted: an instance must be a case of what the author wrote. What cannot be written out stays
one opaque quantity.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product

from symbounds.enclosures import decide_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, apply, number, variable
from symbounds.formulas.tree import combined
from symbounds.referee.manuscripts.language.quantities import (
    LEAVES,
    ONE,
    ZERO,
    SetKind,
    base_of,
    body_at,
    is_aggregate,
    is_closed,
    mapped,
    outermost,
    replaced,
    sides,
    stem,
    symbols,
)
from symbounds.referee.manuscripts.language.statements import Hypothesis
from symbounds.referee.manuscripts.meanings import Meanings
from symbounds.referee.manuscripts.problems import (
    MAX_ASSIGNMENTS,
    Problem,
    assignments,
    index_letters,
    index_values,
    is_pure,
    is_recurrence,
)
from symbounds.referee.manuscripts.rules.linearity import linear
from symbounds.referee.manuscripts.rules.polynomials import TooLarge, normal, value_of
from symbounds.referee.manuscripts.scalars import Naming

_MAX_TERMS, _MAX_RANDOM, _MAX_NODES, _MAX_CASES = 12, 4, 4_000, 6
# Letters that may well be the size of a set or a dimension that the manuscript leaves unstated.
_SIZE_LETTERS = frozenset("dnmkpNKDMT")
_CHANCE = variable("chance·")
_VALUES = (variable("a"), variable("b"))


def _holds(relation: Relation) -> bool | None:
    unwritten = (*LEAVES, "range", "set", "law", "coordinates")
    with suppress(InputError):
        if not any(part.op in unwritten for side in sides([relation]) for part in side.walk()):
            return decide_at(relation, {})
    return None


@dataclass(frozen=True)
class Case:
    """`size` is that of sets and of vectors, and `chance` that of the first of two values."""

    values: Mapping[str, int]
    size: int
    chance: Formula | None


@dataclass(frozen=True)
class Instance:
    """`opaque` has the variables of the claim that stand for what has a meaning of its own."""

    case: Case
    claim: Claim
    opaque: Mapping[str, Formula]
    words: str
    hides_structure: bool


class Instances:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.meanings = problem, Meanings(problem)
        self.goal = mapped(problem.goal, problem.typing.flat)
        self.hypotheses = [
            replace(x, relation=mapped(x.relation, problem.typing.flat)) for x in problem.hypotheses
        ]
        self.relations = [self.goal, *(each.relation for each in self.hypotheses)]
        self.parts = [part for side in sides(self.relations) for part in side.walk()]
        self.sets = {x.args[1] for x in self.parts if is_aggregate(x) and x.args[1].op == "set"}
        self._ends = {name for each in self.parts if each.op == "range" for name in each.variables}
        self.has_vectors = any(each.op == "coordinates" for each in self.parts)

    @cached_property
    def _unsized(self) -> set[str]:
        """Where a size is unstated, these may be it; so they are given its value."""
        if not self.has_vectors and not any(map(self._is_listed, self.parts)):
            return set()
        sizes = _SIZE_LETTERS | (self.problem.integers - index_letters(sides(self.relations)) - self._ends)
        sizes -= self.problem.typing.vectors
        return {name for name in self.goal.variables if name in sizes and not self._is_real(name)}

    def _is_real(self, name: str) -> bool:
        letters = ("D", "M") if self.has_vectors else ("D", "p")
        return name in letters and self.problem.stated(name) and name not in self.problem.integers

    @cached_property
    def _counted(self) -> list[str]:
        """The variables that need a value before the link can be written out."""
        free = {name for each in self.relations for name in each.variables}
        open_sums = [each for each in self.parts if is_aggregate(each) and not is_closed(each)]
        names = {name for each in open_sums for x in each.walk() if x.op == "range" for name in x.variables}
        recurrent = [each.relation for each in self.hypotheses if is_recurrence(each.relation)]
        tied = symbols(*open_sums, *sides(recurrent))
        entries = (
            x for side in sides([self.goal]) for x in side.walk() if x.op == "entry" and stem(x) in tied
        )
        names |= {name for each in entries for name in each.variables if name in self.goal.variables}
        return sorted(name for name in (names & free) - self._unsized if not self.meanings.is_chosen(name))

    def _is_listed(self, whole: Formula) -> bool:
        """Whether it runs over the only set of the link, whose elements serve as indices and nothing else."""
        if not is_aggregate(whole) or self.sets != {whole.args[1]}:
            return False
        domain, body = whole.args[1], Relation(whole.args[0], "=", ZERO)
        free_set = domain.label == SetKind.UNSTATED or (
            domain.label == SetKind.NAMED
            and domain.args[0].op == "variable"
            and stem(domain.args[0]) not in self.problem.meaningful
        )
        return free_set and is_pure(body, [whole.name])

    def _admits(self, values: Mapping[str, int]) -> bool:
        ends = self._ends & set(values)
        # A free index is meant to be one of those that the sums run over.
        if any(values[name] > values[end] for name in values.keys() - ends for end in ends):
            return False
        numbers = {name: number(value) for name, value in values.items()}
        plain = (each.relation for each in self.hypotheses if not each.guards)
        return all(_holds(each.substitute(numbers)) is not False for each in plain)

    def _choices(self) -> Iterator[tuple[dict[str, int], int]]:
        stated = {
            int(x.value) + k for x in self.parts if x.op == "number" and x.value < _MAX_TERMS for k in (0, 1)
        }
        sizes = [2, 1, 3, *sorted(stated - {0, 1, 2, 3})]
        sized = self.has_vectors or any(map(self._is_listed, self.parts))
        for size in sizes:
            yield dict.fromkeys([*self._counted, *self._unsized], size), size if sized else 1
            if size == 3:
                for choice in product((1, 2, 3), repeat=min(len(self._counted), 4)):
                    if not sized or max(choice, default=3) <= 2:
                        values = dict.fromkeys([*self._counted, *self._unsized], 2) | dict(
                            zip(self._counted, choice, strict=False)
                        )
                        yield values, 2 if sized else 1

    def cases(self) -> Iterator[Case]:
        admitted = {
            (tuple(values.items()), size): None for values, size in self._choices() if self._admits(values)
        }
        random = any(each.op == "mean" and not self.meanings.is_opaque(each) for each in self.parts)
        for chance in (number(Fraction(1, 2)), _CHANCE) if random else (None,):
            for values, size in list(admitted)[: 2 if chance == _CHANCE else _MAX_CASES]:
                yield Case(dict(values), size, chance)

    def __iter__(self) -> Iterator[Instance]:
        for case in self.cases() if not self.problem.typing.confused else ():
            with suppress(TooLarge):
                yield _Writer(self, case).instance()


class _Writer:
    def __init__(self, instances: Instances, case: Case) -> None:
        self.instances, self.case, self.meanings = instances, case, instances.meanings
        self.values = {name: number(value) for name, value in case.values.items()}
        self.listed = {x.args[1].args[0] for x in instances.parts if instances._is_listed(x)}
        self.random: dict[str, None] = {}
        self.leaves: dict[Formula, None] = {}
        self.nodes = 0

    def _points(self, whole: Formula) -> list[Formula] | None:
        domain = whole.args[1]
        if domain.op == "coordinates" or (
            domain.op == "set" and domain.args[0] in self.listed and self.instances._is_listed(whole)
        ):
            return [number(k + 1) for k in range(self.case.size)]
        if domain.op != "range":
            return None
        first, last = (value_of(self.written(end)) for end in domain.args)
        if (
            first is None
            or last is None
            or first.denominator * last.denominator > 1
            or last - first >= _MAX_TERMS
        ):
            return None
        if last < first - (whole.op != "sup"):
            raise TooLarge
        return [number(k) for k in range(int(first), int(last) + 1)]

    def written(self, formula: Formula) -> Formula:
        op, args = formula.op, formula.args
        self.nodes += 1
        if self.nodes > _MAX_NODES:
            raise TooLarge
        if op == "abs" and args[0] in self.listed:
            return number(self.case.size)
        if op in LEAVES:
            self.leaves[leaf := linear(formula)] = None
            return leaf
        if op == "mean" and not self.meanings.is_opaque(formula):
            body = self.written(args[0])
            if not outermost([body], lambda part: is_aggregate(part) and not is_closed(part)):
                return combined("add", [weight * each for weight, (each,) in self._outcomes([body])])
        elif is_aggregate(formula) and (points := self._points(formula)) is not None:
            terms = [self.written(body_at(formula, point)) for point in points]
            return combined(
                {"sum": "add", "product": "mul", "sup": "max"}[op], terms or [ZERO if op == "sum" else ONE]
            )
        elif is_aggregate(formula) and is_closed(formula):
            return formula
        elif op != "mean" and not is_aggregate(formula):
            return formula.with_args(*map(self.written, args))
        self.leaves[formula] = None
        return Formula("call", (formula,), "{@}")

    def _outcomes(self, formulas: list[Formula]) -> Iterator[tuple[Formula, list[Formula]]]:
        """Random variables are independent, and those of one letter have one distribution."""
        found = outermost(formulas, lambda part: part.op in LEAVES)
        random = [each for each in found if each.label != "value" and self.meanings.is_random(each)]
        bases = list(dict.fromkeys(map(base_of, random)))
        if len(bases) > _MAX_RANDOM:
            raise TooLarge
        chance = self.case.chance or ONE
        for choice in product((0, 1), repeat=len(bases)):
            result = formulas
            for leaf in random:
                letter = variable(stem(leaf).rstrip("'"))
                self.random[letter.name] = None
                value = leaf.with_args(letter, leaf.args[1]) if leaf.op == "at" else letter
                taken = Formula("at", (value, _VALUES[choice[bases.index(base_of(leaf))]]), "value")
                result = [replaced(each, leaf, taken) for each in result]
            yield combined("mul", [1 - chance if k else chance for k in choice] or [ONE]), result

    def _surely(self, relation: Relation) -> list[Relation]:
        """The hypothesis at every outcome. A vector of length 0 is 0 in each coordinate."""
        left = relation.left
        square = left.args[0] if left.op == "sum" and relation.op == "=" and relation.right == ZERO else ZERO
        if square.op == "pow" and square.args[1] == number(2) and (points := self._points(left)):
            gaps = (body_at(left, point).args[0] for point in points)
            pairs = ((x.args[0], normal(x.args[0] - x)) if x.op == "add" else (x, ZERO) for x in gaps)
            return [each for a, b in pairs for each in self._surely(Relation(a, "=", b))]
        both = [self.written(side) for side in sides([relation])]
        return [Relation(a, relation.op, b) for _, (a, b) in self._outcomes(both)]

    def _written_at(
        self, hypothesis: Hypothesis, letters: Collection[str], indices: list[Formula]
    ) -> list[Relation]:
        """At each index from 1 to the last that is in use."""
        whole = [int(value) for each in indices if (value := value_of(each)) is not None]
        counted = range(min([1, *whole]), max([1, *whole, *self.case.values.values()]) + 1)
        if letters and len(counted) > _MAX_TERMS + 2:
            raise TooLarge
        values = [*map(number, counted if letters else ()), *(each for each in indices if each.variables)]
        if len(values) ** len(letters) > MAX_ASSIGNMENTS:
            raise TooLarge
        found: list[Relation] = []
        for choice in assignments(letters, values) if letters else [{}]:
            self.nodes, given = 0, self.values | choice
            if all(_holds(each.substitute(given)) is not False for each in hypothesis.guards):
                found += self._surely(hypothesis.relation.substitute(given))
        return found

    def _hypotheses(self) -> list[Relation]:
        problem = self.instances.problem
        found: list[Relation] = []
        # A recurrence brings in new entries, which the other hypotheses must then cover.
        for recurrences in (False, True, False):
            indices = index_values(self.leaves)
            for original, each in zip(problem.hypotheses, self.instances.hypotheses, strict=True):
                letters = problem.universal(original, generously=True) & index_letters(sides([each.relation]))
                if recurrences == bool(letters and is_recurrence(each.relation)):
                    found += self._written_at(each, letters, indices)
        return list(dict.fromkeys(found))

    def _solved(self, relations: list[Relation]) -> list[Relation]:
        """With each coordinate that a hypothesis gives as a polynomial put in place, to ease the search."""
        for place in range(1, len(relations)):
            old, op, new = relations[place].left, relations[place].op, relations[place].right
            parts = outermost([new], lambda part: part.op not in ("add", "neg", "mul", "number"))
            plain = all(x.op in LEAVES and x != old and not self.meanings.is_opaque(x) for x in parts)
            free = old.op == "at" and stem(old) not in self.instances.problem.integers
            if op == "=" and plain and free and not self.meanings.is_opaque(old):
                relations = [mapped(each, partial(replaced, old=old, new=new)) for each in relations]
        return relations

    def instance(self) -> Instance:
        goal = self._surely(self.instances.goal.substitute(self.values))[0]
        goal, *given = self._solved([goal, *self._hypotheses()])
        if self.case.chance == _CHANCE:
            given += [Relation(ZERO, "<", _CHANCE), Relation(_CHANCE, "<", ONE)]
        if any(_holds(each) is False for each in given):
            raise TooLarge
        given = [each for each in given if _holds(each) is None]
        naming = Naming([goal, *given], self.instances.problem.integers)
        claim = naming.claim(goal, [*given, *_distinct([goal, *given])])
        # A hypothesis that could not be written out may bind the entries and the vectors in it.
        wrapped = outermost(sides(given), lambda part: part.op == "call" and part.name == "{@}")
        bound = symbols(*wrapped)
        opaque = {
            name: each
            for each, name in naming.names.items()
            if name in claim.variables
            and (self.meanings.is_opaque(each) or (each.op != "variable" and stem(each) in bound))
        }
        hides = any(base_of(each).label == "{@}" or is_aggregate(each) for each in naming.names)
        return Instance(self.case, claim, opaque, self._words(naming), hides)

    def _words(self, naming: Naming) -> str:
        size, case = self.case.size, self.case
        words = [f"{name} = {value}" for name, value in case.values.items()]
        words += [f"dimension {size}"] * self.instances.has_vectors
        words += [f"{size} element{'s' * (size > 1)}"] * bool(self.listed)
        if case.chance and self.random:
            odds = naming(case.chance)
            laws = (
                f"{name} = {name}_a with probability {odds} and {name}_b otherwise" for name in self.random
            )
            words.append(", ".join(laws) + ", independently" * (len(self.random) > 1))
        return ", ".join(words)


def _distinct(relations: Iterable[Relation]) -> Iterator[Relation]:
    """Two entries are two variables only where their indices differ."""
    found = outermost(sides(relations), lambda part: part.op in LEAVES)
    plain = {each.name for each in found if each.op == "variable"}
    entries = dict.fromkeys(base for each in found if (base := base_of(each)).op == "entry")
    for a, b in combinations(entries, 2):
        if (a.name, len(a.args)) == (b.name, len(b.args)):
            gaps = [normal(x - y) for x, y in zip(a.args, b.args, strict=True)]
            if not any(map(value_of, gaps)) and all(plain.issuperset(each.variables) for each in gaps):
                yield Relation(combined("add", [apply("abs", each) for each in gaps]), ">", ZERO)
