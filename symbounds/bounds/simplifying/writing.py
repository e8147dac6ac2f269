"""A term as a short formula: one radical, one logarithm, common factors outside, the author's order.

Everything here proposes. `Writer.write` keeps a proposal only if it has the term's normal form.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symbounds.bounds.reasoning.context import GIVING_UP, is_zero
from symbounds.enclosures.balls import fraction, rational
from symbounds.formulas import E, Formula, Relation, apply, number
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Facts, Signs
from symbounds.prover.core.goals import assuming, necessary
from symbounds.prover.core.normal import log, normal, proper_fractions
from symbounds.prover.core.terms import (
    Atom,
    Exponent,
    Monomial,
    Term,
    bracket,
    collected,
    factorise,
    grouped,
    product,
    total,
)
from symbounds.prover.search.shapes import OPS, quotient

MAX_SUMMANDS = 80
_ARITHMETIC = ("number", "variable", "add", "neg", "mul", "div", "pow", "sqrt", "exp", "e", "pi")
Factors = Sequence[tuple[Atom, Exponent]]
Powers = list[tuple[Formula, Exponent]]


@lru_cache(maxsize=20_000)
def size(formula: Formula) -> float:
    """Roughly the ink that the formula takes."""
    if formula.op == "number":
        return 0.94 + 0.06 * (formula.value.numerator * formula.value.denominator).bit_length()
    if formula.op == "add":
        return len(formula.args) - 1 + sum(size(a.args[0] if a.op == "neg" else a) for a in formula.args)
    brackets = sum(arg.op == "add" for arg in formula.args) if formula.op in ("mul", "pow", "neg") else 0
    own = {"mul": 0, "pow": 0.2, "div": 0.7, "sqrt": 1.3, "log": 2}.get(formula.op, 1)
    if formula.op in ("mul", "div"):
        own += 1.5 * sum(
            node.op == "div" for arg in formula.args for node in (arg.args if arg.op == "add" else [arg])
        )
    return own + 0.6 * brackets + sum(map(size, formula.args))


def _gcd(values: Iterable[Exponent]) -> Fraction:
    values = list(values)
    return Fraction(math.gcd(*(v.numerator for v in values)), math.lcm(*(v.denominator for v in values)))


def _leaf(formula: Formula) -> Atom:
    return Atom("written", leaf=formula)


def _raised(base: Formula, e: Exponent) -> Formula:
    return base if e == 1 else apply("sqrt", base) if e * 2 == 1 else base ** number(e)


class Writer:
    """`sources` are the author's formulas: their order, and their functions as written, are kept.

    The ways to group a sum grow exponentially. Once `effort` terms have been tried, the rest stay ungrouped.
    """

    def __init__(self, facts: Facts, sources: Iterable[Formula] = (), effort: float = math.inf) -> None:
        self.facts, self.effort = facts, effort
        nodes = [node for source in sources for node in source.walk()]
        self._order = list(dict.fromkeys(node.name for node in nodes if node.op == "variable"))
        self._known: dict[Term, Formula] = {}
        self._written: dict[Term, Formula] = {}
        for node in nodes:
            if node.op not in _ARITHMETIC:
                with suppress(*GIVING_UP):
                    term = normal(node, facts)
                    if any(atom.kind != "variable" for atom, _ in term.factors):
                        self._known.setdefault(term, node)

    def write(self, term: Term) -> Formula:
        with suppress(*GIVING_UP):
            facts = self.facts
            for condition in necessary(term.formula):
                if not facts.sign(normal(condition[0], facts)) <= condition[1]:  # type: ignore[arg-type]
                    facts = assuming(facts, condition)
            short = self._short(term)
            new, old = normal(short, facts), normal(term.formula, facts)
            # Exponents that are quotients have no one normal form until their logarithm is taken.
            positive = facts.sign(new) == POSITIVE == facts.sign(old)
            if is_zero(new - old) or (positive and is_zero(log(new, facts) - log(old, facts))):
                return short
        return term.formula

    def relation(self, term: Term, signs: Signs) -> Relation:
        """What is subtracted goes to the other side."""
        c, factors = factorise(term)
        if kept := [each for each in factors if self.facts.power_sign(*each) != {1}]:
            term = product(1 if c > 0 else -1, kept)
        term = self._folded(term)
        sides = [Term({m: c * sign for m, c in term.items if c * sign > 0}) for sign in (1, -1)]
        if not sides[0].variables and sides[1].variables:
            sides, signs = sides[::-1], frozenset(-sign for sign in signs)
        left, right = (self.write(normal(side.formula, self.facts)) for side in sides)
        return Relation(left, OPS[signs], right)

    def _short(self, term: Term) -> Formula:
        if term not in self._written:
            self._written[term] = term.formula
            if term.parts and len(term.parts) <= MAX_SUMMANDS:
                self._written[term] = min(self._forms(term), key=size)
        return self._written[term]

    def _forms(self, term: Term) -> Iterator[Formula]:
        if term in self._known:
            yield self._known[term]
        if (folded := self._folded(term)) != term:
            yield self._short(folded)
            if len(folded.parts) == len(term.parts):
                return
        c, factors = factorise(term)
        if len(term.parts) == 1:
            yield self._monomial(fraction(c), factors)
            return
        if len(self._written) > self.effort:
            yield self._ungrouped(term)
            return
        if (merged := self._with_logs_merged(term)) != term:
            yield self._short(merged)
        if len(factors) != 1 or factors[0][1] != 1 or factors[0][0].kind != "base":
            yield self._monomial(fraction(c), factors)
        elif len((reduced := factors[0][0].args[0] * c).key) < len(term.key):
            yield self._short(reduced)
        yield from self._square(term)
        yield self._ungrouped(term)
        yield from self._gathered(term)

    def _ungrouped(self, term: Term) -> Formula:
        return self._sum([Term({m: c}) for m, c in term.items])

    def _folded(self, term: Term) -> Term:
        """With the author's functions put back where their normal forms occur."""
        for known, formula in reversed(self._known.items()):
            pivot, weight = next(((m, c) for m, c in known.items if any(a.variables for a, _ in m)), ((), 0))
            if not pivot or (len(known.parts) == 1 and weight == 1 and len(pivot) == 1):
                continue
            for monomial, _ in term.items:
                if monomial in term.parts and set(pivot) <= set(monomial):
                    share = product(term.parts[monomial] / weight, set(monomial) - set(pivot))
                    trial = term + share * (_leaf(formula).term - known)
                    if len(trial.parts) < len(term.parts) + (len(known.parts) == 1):
                        term = trial
        return term

    def _with_logs_merged(self, term: Term) -> Term:
        groups: dict[Monomial, dict[Atom, Fraction]] = {}
        for monomial, c in term.items:
            for factor in monomial:
                if factor[0].kind == "log" and factor[1] == 1:
                    groups.setdefault(tuple(f for f in monomial if f != factor), {})[factor[0]] = fraction(c)
        for rest, logs in sorted(groups.items(), key=lambda group: -len(group[1])):
            unit = _gcd([c for atom, c in logs.items() if atom.variables] or logs.values())
            logs = {
                a: c / unit for a, c in logs.items() if (c / unit).denominator == 1 and abs(c / unit) < 13
            }
            if len(logs) > 1:
                old = total(atom.term * c for atom, c in logs.items())
                sign = -1 if self.facts.sign(old) <= NONPOSITIVE or max(logs.values()) < 0 else 1
                inside = self._monomial(
                    Fraction(1), [(bracket(a.args[0]), c * sign) for a, c in logs.items()]
                )
                return term + product(rational(unit), rest) * (_leaf(apply("log", inside)).term * sign - old)
        return term

    def _square(self, term: Term) -> Iterator[Formula]:
        """a + b + 2 sqrt(a b), where a and b are the roots of a quadratic that factors."""
        cross = Term({m: c for m, c in term.items if any(e.denominator == 2 for _, e in m)})
        if len(cross.parts) != 1 or len(term.parts) > 16:
            return
        rest = term - cross
        c, factors = factorise(rest * rest - cross * cross)
        root = Fraction(math.isqrt(abs(int(c.p))), math.isqrt(int(c.q)))
        if root**2 == fraction(c) and all(e % 2 == 0 for _, e in factors):
            gap = product(rational(root), [(atom, e // 2) for atom, e in factors])
            halves = [(rest + gap * sign) * Fraction(1, 2) for sign in (-1, 1)]
            if all(self.facts.sign(half) <= NONNEGATIVE for half in halves):
                for scale in (1, 4):
                    a, b = sorted((apply("sqrt", self._short(half * scale)) for half in halves), key=size)
                    square = (a + b if cross.items[0][1] > 0 else b - a) ** 2
                    yield square if scale == 1 else square / scale

    def _gathered(self, term: Term) -> Iterator[Formula]:
        """With the commonest factor taken out of the summands that have it."""
        counts = Counter((atom, e > 0) for monomial, _ in term.items for atom, e in monomial)
        for (atom, above), count in [*counts.most_common(1), ((None, True), len(term.parts))]:
            chosen = [
                (m, c) for m, c in term.items if not atom or any(a is atom and (e > 0) == above for a, e in m)
            ]
            rows = [dict(m) for m, _ in chosen]
            shared = [
                (a, min((row[a] for row in rows), key=math.fabs))
                for a, e in chosen[0][0]
                if all(row.get(a, 0) * e > 0 for row in rows)
            ]
            unit = _gcd(fraction(c) for _, c in chosen) * (1 if any(c > 0 for _, c in chosen) else -1)
            if count > 1 and (shared or abs(unit) != 1):
                inverse = [(a, -e) for a, e in shared]
                inner = total(product(c / rational(unit), [*m, *inverse]) for m, c in chosen)
                outer = product(rational(unit), [*shared, (_leaf(self._short(inner)), 1)])
                rest = term - Term(dict(chosen))
                yield self._sum([outer, rest] if rest.parts else [outer])
                if rest.parts:
                    yield self._sum([term - rest, rest])

    def _place(self, formula: Formula) -> int:
        return min((self._order.index(n) for n in formula.variables if n in self._order), default=10**6)

    def _sum(self, terms: Sequence[Term]) -> Formula:
        written = [self._short(term) for term in terms]
        summands = [
            each for formula in written for each in (formula.args if formula.op == "add" else [formula])
        ]
        return combined("add", sorted(summands, key=lambda each: (each.op == "neg", self._place(each))))

    def _atom(self, atom: Atom) -> Formula:
        if atom.kind == "base":
            return self._short(atom.args[0])
        if atom.term in self._known:
            return self._known[atom.term]
        args = [self._short(arg) for arg in atom.args]
        if atom.kind == "max":
            args = [each for arg in args for each in (arg.args if arg.op == "max" else [arg])]
        return apply(atom.kind, *args) if args else atom.formula

    def _mirrored(self, atom: Atom) -> Formula | None:
        """Minus the atom, without a sign in front."""
        opposite = {"max": "min", "floor": "ceiling"}.get(atom.kind)
        if opposite:
            return apply(opposite, *(self._short(-arg) for arg in atom.args))
        if atom.kind == "log" and self.facts.sign(atom.term) <= NONPOSITIVE:
            return apply("log", 1 / self._short(atom.args[0]))
        return self._short(-atom.args[0]) if atom.kind == "base" else None

    def _monomial(self, c: Fraction, factors: Factors) -> Formula:
        exponent = total(atom.args[0] * e for atom, e in factors if atom.kind == "exp")
        plain = [(atom, e) for atom, e in factors if atom.kind != "exp"]
        options = [self._with_roots(c, plain, self._exponential(exponent))]
        if exponent.variables:
            options += self._with_powers(c, plain, exponent)
        return min(options, key=size)

    def _exponential(self, exponent: Term) -> Powers:
        if exponent.is_rational and abs(exponent.constant) <= 1:
            return [(E, fraction(exponent.constant))] if exponent.parts else []
        return [(apply("exp", self._short(exponent)), 1)]

    def _with_powers(self, c: Fraction, plain: Factors, exponent: Term) -> Iterator[Formula]:
        """exp(k log(a) - k log(b)) is (a/b)**k, which takes in powers of a and b where that is shorter."""
        logs = grouped(exponent, lambda atom: atom.kind == "log")
        powers = {bracket(m[0][0].args[0]): k for m, k in logs.items() if len(m) == 1 and m[0][1] == 1}
        rest = total(k * product(1, m) for m, k in logs.items() if len(m) != 1 or m[0][1] != 1)
        families: dict[Term, dict[Atom, Fraction]] = {}
        outside: list[tuple[Atom, Exponent]] = list(plain)
        for base, k in powers.items():
            k = proper_fractions(k)
            outside.append((base, fraction(k.constant)))
            if (k := k - k.constant).parts:
                unit = next((each for each in families if quotient(k, each).is_rational), k)
                families.setdefault(unit, {})[base] = fraction(quotient(k, unit).constant)
        written = self._exponential(rest)
        for unit, members in families.items():
            choices = []
            whole = dict(collected(outside))
            shifts = {Fraction(0), *(whole.get(base, 0) / r for base, r in members.items() if base.variables)}
            scale = _gcd([r for base, r in members.items() if base.variables] or members.values())
            for shift in sorted(shifts):
                for signed in (scale, -scale):
                    inside = self._monomial(Fraction(1), [(base, r / signed) for base, r in members.items()])
                    raised = inside ** self._short((unit + shift) * signed)
                    left = [*outside, *((base, -r * shift) for base, r in members.items())]
                    choices.append((size(self._with_roots(c, left, [(raised, 1)])), raised, left))
            _, raised, outside = min(choices, key=lambda choice: choice[0])
            written.append((raised, 1))
        if powers:
            yield self._with_roots(c, outside, written)

    def _with_roots(self, c: Fraction, factors: Factors, more: Powers) -> Formula:
        kept: list[tuple[Atom, Exponent]] = []
        for atom, e in collected(factors):
            if atom.kind == "base" and atom.args[0].is_rational and -200 < e < 200:
                c, e = c * fraction(atom.args[0].constant) ** math.floor(e), e - math.floor(e)
            kept += [(atom, e)] * bool(e)
        options = [self._fraction(c, kept, more)]
        if roots := [(atom, e) for atom, e in kept if e.denominator != 1]:
            movable = [
                (a, e) for a, e in kept if e.denominator != 1 or self.facts.power_sign(a, 1) <= NONNEGATIVE
            ]
            for inside in (roots, movable):
                named = [e for atom, e in inside if atom.variables]
                for unit in {_gcd(e for _, e in inside), _gcd(named or [1])}:
                    for taken in (
                        (Fraction(1), abs(c)) if unit.numerator == 1 < unit.denominator < 13 else (1,)
                    ):
                        if unit.denominator > 1:
                            within = Fraction(taken) ** unit.denominator
                            under = self._monomial(within, [(atom, e / unit) for atom, e in inside])
                            others = [each for each in kept if each not in inside]
                            options.append(self._fraction(c / taken, others, [*more, (under, unit)]))
        return min(options, key=size)

    def _fraction(self, c: Fraction, factors: Factors, more: Powers) -> Formula:
        powers: Powers = []
        for atom, e in factors:
            written = self._atom(atom)
            if e.denominator == 1 and (mirrored := self._mirrored(atom)) is not None:
                signs, odd = self.facts.power_sign(atom, 1), e % 2 == 1
                shorter = size(mirrored) - size(written) < (1 if c < 0 else -1) * odd
                if signs <= NONPOSITIVE or (shorter and signs & NEGATIVE):
                    written, c = mirrored, -c if odd else c
            powers.append((written, e))
        above, below = [number(abs(c.numerator))], [number(c.denominator)]
        for base, e in [*powers, *more]:
            parts = base.args if base.op == "div" and e in (1, -1) else [_raised(base, max(e, -e))]
            for side, part in zip((above, below)[:: 1 if e > 0 else -1], parts, strict=False):
                side.append(part)
        top, bottom = self._product(above), self._product(below)
        value = top if bottom == number(1) else top / bottom
        return -value if c < 0 else value

    def _product(self, factors: Sequence[Formula]) -> Formula:
        def rank(factor: Formula) -> tuple[int, int]:
            base = factor.args[0] if factor.op == "pow" and not factor.args[1].variables else factor
            kinds = {"number": 0, "e": 1, "pi": 1, "variable": 2, "sqrt": 4, "log": 5}
            return kinds.get(base.op, 6) if base.variables or base.op != "sqrt" else 1, self._place(factor)

        flat = Counter(
            each for factor in factors for each in (factor.args if factor.op == "mul" else [factor])
        )
        powers = [_raised(each, times) for each, times in flat.items() if each != number(1)]
        return combined("mul", sorted(powers, key=rank) or [number(1)])
