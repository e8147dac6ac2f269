"""Terms: sums of rational multiples of products of atoms to rational powers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import ClassVar
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.enclosures.balls import EXACT_BITS, Number, fraction, rational
from symbounds.formulas import E, Formula, apply, number, variable

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]

MAX_EXPANDED_POWER = 40
MAX_PRODUCT_SIZE = 50_000


class Invalid(Exception):
    """A step does not apply, or is beyond the core's limits."""


class Atom:
    """A function of terms, or a leaf that is known by its formula alone. Equal atoms are one object.

    The kind `base` stands for its argument, kept in brackets under a power that cannot be multiplied out.
    """

    _known: ClassVar[WeakValueDictionary[str, Atom]] = WeakValueDictionary()
    kind: str
    args: tuple[Term, ...]
    formula: Formula
    key: str
    variables: frozenset[str]

    def __new__(cls, kind: str, *args: Term, leaf: Formula | None = None) -> Atom:
        key = f"{kind}<{leaf or ','.join([arg.key for arg in args])}>"
        if (atom := cls._known.get(key)) is None:
            atom = object.__new__(cls)
            atom.kind, atom.args, atom.key = kind, args, key
            atom.formula = leaf or _application(kind, [arg.formula for arg in args])
            atom.variables = frozenset(atom.formula.variables)
            atom = cls._known.setdefault(key, atom)
        return atom

    @cached_property
    def term(self) -> Term:
        return product(1, [(self, 1)])


class Term:
    """A negative power has a value where its atom is not zero, a fractional one where it is not negative."""

    def __init__(self, parts: Mapping[Monomial, Number]) -> None:
        self.parts = {monomial: c for monomial, c in parts.items() if c}

    @cached_property
    def items(self) -> list[tuple[Monomial, Number]]:
        return sorted(self.parts.items(), key=lambda item: [(atom.key, e) for atom, e in item[0]])

    @cached_property
    def key(self) -> str:
        return "+".join(str(c) + "".join(f"*{a.key}^{e}" for a, e in monomial) for monomial, c in self.items)

    @cached_property
    def factors(self) -> list[tuple[Atom, Exponent]]:
        """Every power of an atom that occurs at any depth, inner ones first."""
        outer = dict.fromkeys(factor for monomial, _ in self.items for factor in monomial)
        return list(
            dict.fromkeys([f for atom, _ in outer for arg in atom.args for f in arg.factors] + [*outer])
        )

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset(name for monomial in self.parts for atom, _ in monomial for name in atom.variables)

    @cached_property
    def formula(self) -> Formula:
        return write(self, {})

    @property
    def constant(self) -> Number:
        return self.parts.get((), fmpq(0))

    @property
    def is_rational(self) -> bool:
        return self.parts.keys() <= {()}

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.parts == other.parts

    def __repr__(self) -> str:
        return str(self.formula)

    def __add__(self, other: Term | Number) -> Term:
        return total([self, other if isinstance(other, Term) else constant(other)])

    def __neg__(self) -> Term:
        return self * -1

    def __sub__(self, other: Term | Number) -> Term:
        return self + -other

    def __mul__(self, other: Term | Number) -> Term:
        if not isinstance(other, Term):
            scale = rational(other)
            return self if scale == 1 else Term({monomial: c * scale for monomial, c in self.parts.items()})
        if len(self.parts) * len(other.parts) > MAX_PRODUCT_SIZE:
            raise Invalid("a product is too large to multiply out")
        return total(product(c * d, m + n) for m, c in self.parts.items() for n, d in other.parts.items())


def constant(value: Number) -> Term:
    return Term({(): rational(value)})


@lru_cache(maxsize=1_000)
def symbol(name: str) -> Atom:
    return Atom("variable", leaf=variable(name))


def total(terms: Iterable[Term]) -> Term:
    if len(terms := list(terms)) == 1:
        return terms[0]
    parts: dict[Monomial, Number] = {}
    for term in terms:
        for monomial, c in term.parts.items():
            parts[monomial] = parts[monomial] + c if monomial in parts else c
    return Term(parts)


def collected(factors: Iterable[tuple[Atom, Exponent]]) -> Monomial:
    powers: dict[Atom, Exponent] = {}
    for atom, e in factors:
        powers[atom] = powers[atom] + e if atom in powers else e
    ordered = sorted(powers.items(), key=lambda factor: factor[0].key)
    return tuple((atom, e.numerator if e.denominator == 1 else e) for atom, e in ordered if e)


def product(c: Number, factors: Iterable[tuple[Atom, Exponent]]) -> Term:
    """Whole powers of a bracket are multiplied out: (1 + x)^(3/2) is (1 + x)^(1/2) + x (1 + x)^(1/2)."""
    kept = []
    brackets: list[Term] = []
    for atom, e in collected(factors):
        if atom.kind == "base":
            inside, whole = atom.args[0], math.floor(e)
            if inside.is_rational and (x := inside.constant) and abs(whole) * x.height_bits() <= EXACT_BITS:
                c, e = c * x**whole, e - whole
            elif 0 < whole <= MAX_EXPANDED_POWER:
                brackets, e = brackets + [inside] * whole, e - whole
        if e:
            kept.append((atom, e))
    return math.prod(brackets, start=Term({tuple(kept): fmpq(c)}))


def grouped(term: Term, chosen: Callable[[Atom], bool]) -> dict[Monomial, Term]:
    """The coefficient of each product of the chosen atoms."""
    shares: dict[Monomial, list[Term]] = {}
    for monomial, c in term.items:
        key = tuple(factor for factor in monomial if chosen(factor[0]))
        shares.setdefault(key, []).append(product(c, (factor for factor in monomial if factor not in key)))
    return {key: total(each) for key, each in shares.items()}


def bracket(term: Term) -> Atom:
    """An atom with the value of the term."""
    match term.items:
        case [(((atom, 1),), c)] if c == 1:
            return atom
    return Atom("base", term)


@lru_cache(maxsize=20_000)
def factorise(term: Term) -> tuple[Number, Monomial]:
    """A rational and powers of atoms whose product is the term: over one denominator, in lowest terms."""
    if len(term.parts) <= 1:
        return next(((c, monomial) for monomial, c in term.parts.items()), (fmpq(0), ()))
    below: dict[Atom, Exponent] = {}
    for atom, e in (factor for monomial in term.parts for factor in monomial if factor[1] < 0):
        below[atom] = max(below.get(atom, 0), math.ceil(-e) if atom.kind == "base" else -e)
    above = total(product(c, (*monomial, *below.items())) for monomial, c in term.parts.items())
    c, factors = _irreducible_factors(above)
    for index, (atom, e) in enumerate(factors):
        if atom.kind == "base" and e.denominator == 1 and (opposite := bracket(-atom.args[0])) in below:
            c, factors[index] = -c if e % 2 else c, (opposite, e)
    return c, collected([*factors, *((atom, -e) for atom, e in below.items())]) if c else ()


def _irreducible_factors(term: Term) -> tuple[Number, list[tuple[Atom, Exponent]]]:
    """Factor the term as a polynomial in roots of its atoms, where that is of modest degree."""
    roots: dict[Atom, int] = {}
    outer = [factor for monomial, _ in term.items for factor in monomial]
    for atom, e in outer:
        roots[atom] = math.lcm(roots.get(atom, 1), e.denominator)
    if len(term.parts) <= 1:
        return term.items[0][1] if term.parts else fmpq(0), outer
    if not all(0 < e * roots[atom] <= 200 for atom, e in outer):
        return fmpq(1), [(bracket(term), 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(roots)), "lex")
    rows = [(dict(monomial), c) for monomial, c in term.items]
    polynomial = ring.from_dict(
        {tuple(int(row.get(a, 0) * q) for a, q in roots.items()): c for row, c in rows}
    )
    content, irreducibles = polynomial.factor()
    factors: list[tuple[Atom, Exponent]] = []
    for irreducible, times in irreducibles:
        monomials = [
            ([(a, Fraction(int(d), roots[a])) for a, d in zip(roots, degrees, strict=True) if d], c)
            for degrees, c in irreducible.terms()
        ]
        if len(monomials) == 1:
            content *= monomials[0][1] ** times
            factors += [(atom, e * int(times)) for atom, e in monomials[0][0]]
            continue
        factor = total(product(c, monomial) for monomial, c in monomials)
        sign = -1 if factor.items[0][1] < 0 else 1
        content *= sign**times
        factors.append((bracket(factor * sign), int(times)))
    return content, factors


def _application(kind: str, args: list[Formula]) -> Formula:
    return args[0] if kind == "base" else E if (kind, args) == ("exp", [number(1)]) else apply(kind, *args)


def write(term: Term, replaced: Mapping[Atom, Formula]) -> Formula:
    """A formula with the value of the term, in which some atoms may be replaced."""

    def raised(atom: Atom, e: Exponent) -> Formula:
        if atom.kind == "exp" and atom not in replaced:
            return _application("exp", [write(atom.args[0] * e, replaced)])
        inner = replaced.get(atom, atom.formula)
        if replaced and atom.args and atom not in replaced:
            inner = _application(atom.kind, [write(arg, replaced) for arg in atom.args])
        return inner if e == 1 else apply("sqrt", inner) if e * 2 == 1 else inner**e

    def joined(op: str, parts: list[Formula], empty: int) -> Formula:
        return apply(op, *parts) if len(parts) > 1 else parts[0] if parts else number(empty)

    summands = []
    for monomial, c in sorted(term.items, key=lambda item: bool(item[1] < 0)):
        size, monomial = abs(fraction(c)), monomial[::-1]
        above = [number(size.numerator)] * (size.numerator != 1) + [
            raised(a, e) for a, e in monomial if e > 0
        ]
        below = [number(size.denominator)] * (size.denominator != 1)
        below += [raised(a, -e) for a, e in monomial if e < 0]
        summand = joined("mul", above, 1) / joined("mul", below, 1) if below else joined("mul", above, 1)
        summands.append(-summand if c < 0 else summand)
    return joined("add", summands, 0)
