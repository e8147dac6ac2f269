"""The fixed parameters: the signs of terms in them, and the cases into which an open sign splits."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbounds.enclosures.balls import possible_signs
from symbounds.formulas import Formula
from symbounds.prover.core.facts import ANY, POSITIVE, Facts, Hypothesis, Signs, product_signs
from symbounds.prover.core.goals import Goal
from symbounds.prover.core.normal import log, power
from symbounds.prover.core.smt import Problem
from symbounds.prover.core.terms import Invalid, Term, factorise, symbol
from symbounds.rates.solvers import Solver

EFFORT = 100_000


class Parameters:
    """What is known of the fixed variables.

    `doubts` has the terms whose signs were left open, and `obstacles` those of them at which a method failed.
    """

    def __init__(self, names: frozenset[str], facts: Facts) -> None:
        self.names = names
        self.facts = Facts([h for h in facts.hypotheses if h[0].variables <= names], facts.integers & names)
        self.doubts: list[Term] = []
        self.obstacles: list[Term] = []
        self._signs: dict[Term, Signs] = {}

    def sign(self, term: Term) -> Signs:
        if term not in self._signs:
            signs = self.facts.sign(term)
            if len(signs) > 1 and term.variables and not self._is_boxed(term):
                signs = frozenset(
                    sign for sign in signs & self._by_logarithms(term) if not self._never(term, sign)
                )
            self._signs[term] = signs
        if len(self._signs[term]) > 1 and term.variables:
            self.doubts.append(term)
        return self._signs[term]

    def _is_boxed(self, term: Term) -> bool:
        """Linear in a variable on which there are only bounds, so that a glance has seen all."""
        tied = [term, *(each for each, _ in self.facts.hypotheses if each.variables & term.variables)]
        factors = {factor for each in tied for factor in each.factors}
        return factors == {(symbol(min(term.variables)), 1)} and term.variables <= self.names

    def _by_logarithms(self, term: Term) -> Signs:
        c, factors = factorise(term)
        signs = possible_signs(c)
        for atom, e in factors:
            same = self._logarithmic(atom.args[0]) if atom.kind == "base" and e in (1, -1) else None
            signs = product_signs(signs, self.facts.power_sign(atom, e) if same is None else self.sign(same))
        return signs

    def _logarithmic(self, term: Term) -> Term | None:
        """log a - log b, which has the sign of a - b, where those are products with exponentials."""
        parts = sorted(term.items, key=lambda item: bool(item[1] < 0))
        if len(parts) == 2 and any(atom.kind == "exp" and atom.variables for m, _ in parts for atom, _ in m):
            a, b = Term(dict(parts[:1])), -Term(dict(parts[1:]))
            if self.facts.sign(a) == self.facts.sign(b) == POSITIVE:
                return log(a, self.facts) - log(b, self.facts)
        return None

    def _never(self, term: Term, sign: int) -> bool:
        with suppress(Invalid):
            problem = Problem(Goal(self.facts, term, ANY - {sign}))
            text = "".join(f"(declare-const {name} Real)" for name in problem.names.values())
            text += "".join(f"(assert {each})" for each in dict.fromkeys(problem.assertions))
            return Solver(EFFORT, linear=False).refutes(text, 60)
        return False

    def pivots(self) -> list[Term]:
        """The irreducible factors of the doubts that have more than one sign, simplest first."""
        found = [
            factor for doubt in dict.fromkeys(self.obstacles or self.doubts) for factor in _factors(doubt)
        ]
        open_ones = [each for each in dict.fromkeys(found) if each.variables and len(self.sign(each)) > 1]
        return sorted(open_ones, key=lambda each: (len(each.variables), len(each.factors)))

    def root(self, pivot: Term) -> tuple[str, Formula] | None:
        """A variable and the only value of it at which the pivot vanishes."""
        for name in sorted(pivot.variables):
            atom = symbol(name)
            slope = Term({tuple(f for f in m if f != (atom, 1)): c for m, c in pivot.items if (atom, 1) in m})
            rest = pivot - slope * atom.term
            if name not in slope.variables | rest.variables and 0 not in self.facts.sign(slope):
                return name, (-rest * power(slope, -1, self.facts)).formula
        return None


def _factors(term: Term) -> Iterator[Term]:
    for atom, _ in factorise(term)[1]:
        if atom.kind == "log":
            yield from _factors(atom.args[0] - 1)
        elif atom.kind == "base" and factorise(atom.args[0])[1] != ((atom, 1),):
            yield from _factors(atom.args[0])
        else:
            factor = atom.args[0] if atom.kind == "base" else atom.term
            yield -factor if factor.items[-1][1] < 0 else factor


class Setting(Facts):
    """Facts that leave the signs of terms in the fixed variables to `Parameters`."""

    def __init__(
        self, parameters: Parameters, hypotheses: Iterable[Hypothesis], integers: frozenset[str]
    ) -> None:
        super().__init__(hypotheses, integers)
        self.parameters = parameters

    def is_fixed(self, term: Term) -> bool:
        return term.variables <= self.parameters.names

    def sign(self, term: Term) -> Signs:
        signs = super().sign(term)
        return signs & self.parameters.sign(term) if len(signs) > 1 and self.is_fixed(term) else signs
