"""A formula's normal form: a term with the same value wherever the formula has one and the facts hold."""

import math
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from symbounds.enclosures.balls import Imprecise, Number, fraction, is_exact
from symbounds.enclosures.tails import binomial_cdf
from symbounds.formulas import Formula, number
from symbounds.formulas.definitions import arguments, definition
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Facts
from symbounds.prover.core.terms import (
    Atom,
    Exponent,
    Invalid,
    Monomial,
    Term,
    bracket,
    constant,
    factorise,
    product,
    total,
)

ONE = constant(1)
PI = Atom("pi", leaf=Formula("pi"))
MAX_SUMMANDS = 2_000


def normal(formula: Formula, facts: Facts) -> Term:
    # The formula is kept beside its term so that its id stays its own.
    if id(formula) not in facts.normal_forms:
        facts.normal_forms[id(formula)] = (formula, _normal(formula, facts))
    return facts.normal_forms[id(formula)][1]


def _normal(formula: Formula, facts: Facts) -> Term:
    op = formula.op
    match op:
        case "number":
            return constant(formula.value)
        case "variable" | "pi":
            return Atom(op, leaf=formula).term
        case "e":
            return exp(ONE)
        case "call":
            return Atom(op, leaf=formula.with_args(*(normal(a, facts).formula for a in formula.args))).term
        case "div":
            return normal(formula.args[0], facts) * _reciprocal(formula.args[1], facts)
        case "sum" | "product":
            return _iterated(formula, facts)
        case "oo" | "inf" | "sup" | "vector" | "item" | "len":
            raise Invalid(f"{formula} is outside the prover's language")
        case "min" | "max" if [arg.op for arg in formula.args] == ["variable"]:
            raise Invalid(f"{formula} reads a list, and is outside the prover's language")
    if body := definition(op):
        return normal(body.substitute(arguments(formula)), facts)
    args = [normal(arg, facts) for arg in formula.args]
    match op, args:
        case "add", _:
            return total(args)
        case "mul", _:
            return math.prod(args, start=ONE)
        case "neg", [a]:
            return -a
        case "sqrt", [a]:
            return power(a, Fraction(1, 2), facts)
        case "exp", [a]:
            return exp(a)
        case "log", [a]:
            return log(a, facts)
        case "max" | "min", [best, *others]:
            for other in others:
                best = _maximum(best, other, facts) if op == "max" else -_maximum(-best, -other, facts)
            return best
        case "floor", [a]:
            return _floor(a, facts)
        case "factorial", [a]:
            return _factorial(a, facts)
        case "binomial", [n, k]:
            return _binomial(n, k, facts)
        case "binomial_cdf", _ if all(a.is_rational for a in args):
            with suppress(Imprecise):
                if is_exact(value := binomial_cdf(*(a.constant for a in args))):
                    return constant(value)
        case "sin" | "cos" | "atan" | "erfc", [a]:
            return _symmetric(op, a)
        case "pow", [a, b] if b.is_rational:
            return power(a, fraction(b.constant), facts)
        case "pow", [a, b] if facts.sign(a) == POSITIVE:
            return exp(b * log(a, facts))
        case "pow", [a, b] if not a.parts and 0 not in facts.sign(b):
            return a
        case "xlogy", [a, b] if not a.parts or 0 not in facts.sign(a) or 0 not in facts.sign(b):
            return a * log(b, facts)
    return Atom(op, *args).term


def _reciprocal(formula: Formula, facts: Facts) -> Term:
    """Factor by factor, since multiplying a denominator out would only have to be undone."""
    if formula.op == "mul":
        return math.prod((_reciprocal(arg, facts) for arg in formula.args), start=ONE)
    if formula.op == "pow" and (exponent := normal(formula.args[1], facts)).is_rational:
        return power(normal(formula.args[0], facts), -fraction(exponent.constant), facts)
    return power(normal(formula, facts), -1, facts)


def _nonnegative_factors(term: Term, facts: Facts, nonzero: bool) -> list[tuple[Atom, Exponent]]:
    """Write a term that is not negative as a product of powers of atoms that are not negative."""
    c, factors = factorise(term)
    sign = 1 if c > 0 else -1
    known: list[tuple[Atom, Exponent]] = []
    unsigned: list[tuple[Atom, Exponent]] = []
    for atom, e in factors:
        signs = facts.power_sign(atom, 1)
        if e.denominator != 1 or signs <= NONNEGATIVE:
            known.append((atom, e))
        elif signs <= NONPOSITIVE:
            sign *= (-1) ** (e.numerator % 2)
            known.append((bracket(-atom.term), e))
        elif e % 2 == 0:
            known.append((bracket(_maximum(atom.term, -atom.term, facts)), e))
        else:
            unsigned.append((atom, e))
    if unsigned or sign < 0:
        # Where another factor vanishes, the product of these ones can be negative.
        if not c or not (nonzero or all(facts.power_sign(*factor) == POSITIVE for factor in known)):
            return [(bracket(term), 1)]
        known.append((bracket(product(sign, unsigned)), 1))
    for whole, direction in ((abs(c.p), 1), (c.q, -1)):
        primes = whole.factor_smooth(15) if whole.bit_length() < 4000 else [(whole, 1)]
        known += [(Atom("base", constant(prime)), direction * int(times)) for prime, times in primes]
    return known


def power(term: Term, e: Exponent, facts: Facts) -> Term:
    if e.denominator == 1 and e >= 0 and len(term.parts) != 1:
        return product(1, [(Atom("base", term), e)])
    c, factors = factorise(term)
    if e.denominator == 1:
        return product(1, [(Atom("base", constant(c)), e), *((atom, k * e) for atom, k in factors)])
    if not c and e > 0:
        return constant(0)
    return product(1, [(atom, k * e) for atom, k in _nonnegative_factors(term, facts, nonzero=e < 0)])


def log(term: Term, facts: Facts) -> Term:
    return total(
        (atom.args[0] if atom.kind == "exp" else Atom("log", atom.term).term) * e
        for atom, e in _nonnegative_factors(term, facts, nonzero=True)
    )


def exp(term: Term) -> Term:
    factors: list[tuple[Atom, Exponent]] = []
    for monomial, c in proper_fractions(term).items:
        match monomial:
            case ((atom, 1),) if atom.kind == "log":
                factors.append((bracket(atom.args[0]), fraction(c)))
            case _:
                factors.append((Atom("exp", Term({monomial: fmpq(1)})), fraction(c)))
    return product(1, factors)


def proper_fractions(term: Term) -> Term:
    """Divide numerators by their denominators, so that p/(p - 1) and 1 + 1/(p - 1) have one form."""
    for _ in range(100):
        if not (multiple := next(filter(None, (_divisible(*item) for item in term.items)), None)):
            break
        term -= multiple
    return term


def _divisible(monomial: Monomial, c: Number) -> Term | None:
    """A form of zero, q (P/P - 1) / P^k, that holds this summand."""
    powers = dict(monomial)
    for atom, e in monomial:
        if atom.kind == "base" and e <= -1 and atom.variables:
            lead, d = max(atom.args[0].items, key=lambda item: sum(k for _, k in item[0]))
            if lead and all(0 < k <= powers.get(a, 0) for a, k in lead):
                quotient = [*monomial, *((a, -k) for a, k in lead)]
                return product(c / d, quotient) * atom.args[0] - product(c / d, [*quotient, (atom, 1)])
    return None


def _maximum(a: Term, b: Term, facts: Facts) -> Term:
    signs = facts.sign(a - b)
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        return a if signs <= NONNEGATIVE else b
    return Atom("max", *sorted((a, b), key=lambda term: term.key)).term


def _floor(term: Term, facts: Facts) -> Term:
    whole = Term(
        {m: fmpq(c.floor()) if not m else c for m, c in term.items if not m or facts.is_integer(Term({m: c}))}
    )
    rest = term - whole
    low = facts.range(rest)[0]
    if abs(low) < 2**100:
        start = int(low.floor().mid().floor().unique_fmpz())
        for k in (start, start + 1):
            if facts.sign(rest - k) <= NONNEGATIVE and facts.sign(rest - k - 1) == NEGATIVE:
                return whole + k
    return whole + Atom("floor", rest).term


def _factorial(term: Term, facts: Facts) -> Term:
    shift = int(term.constant.floor())
    if term == constant(shift) and 0 <= shift <= MAX_SUMMANDS:
        return constant(math.factorial(shift))
    start = term - shift
    if abs(shift) > 12 or facts.sign(start + 1) != POSITIVE:
        return Atom("factorial", term).term
    above = [(bracket(start + i), 1) for i in range(1, shift + 1)]
    below = (power(start - i, -1, facts) for i in range(-shift))
    return math.prod(below, start=product(1, [(Atom("factorial", start), 1), *above]))


def _binomial(n: Term, k: Term, facts: Facts) -> Term:
    if facts.is_integer(k):
        if k.is_rational and 0 <= k.constant <= 40:
            return math.prod(((n - i) * Fraction(1, i + 1) for i in range(int(k.constant))), start=ONE)
        beyond = facts.is_integer(n) and facts.sign(n) <= NONNEGATIVE and facts.sign(n - k) == NEGATIVE
        if beyond or facts.sign(k) == NEGATIVE:
            return constant(0)
    if any(facts.sign(part + 1) != POSITIVE for part in (n, k, n - k)):
        return Atom("binomial", n, k).term
    return math.prod((power(_factorial(a, facts), -1, facts) for a in (k, n - k)), start=_factorial(n, facts))


def _symmetric(op: str, a: Term) -> Term:
    if op in ("sin", "cos") and (quarters := a.parts.get(((PI, 1),), fmpq(0)) * 2) and quarters.q == 1:
        turn, rest = int(quarters + (op == "cos")) % 4, a - PI.term * (quarters / 2)
        return _symmetric("cos" if turn % 2 else "sin", rest) * (-1 if turn >= 2 else 1)
    if not a.parts:
        return constant(int(op in ("cos", "erfc")))
    if a.items[-1][1] < 0:
        mirrored = _symmetric(op, -a)
        return mirrored if op == "cos" else -mirrored + 2 * (op == "erfc")
    return PI.term * Fraction(1, 4) if (op, a) == ("atan", ONE) else Atom(op, a).term


def _iterated(formula: Formula, facts: Facts) -> Term:
    """A sum or product is written out when the number of its terms is known and modest."""
    body, first, last = formula.args
    if last.op != "oo":
        count = normal(last - first + 1, facts)
        if count.is_rational and count.constant <= MAX_SUMMANDS:
            indices = (first + number(i) for i in range(int(count.constant.floor())))
            terms = [normal(body.substitute({formula.name: k}), facts) for k in indices]
            return total(terms) if formula.op == "sum" else math.prod(terms, start=ONE)
        if facts.sign(count) <= NONPOSITIVE:
            return constant(int(formula.op == "product"))
    return Atom(formula.op, leaf=formula).term
