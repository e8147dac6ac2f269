"""Equivalences that turn "this term has one of these signs" into bounds on one variable.

This module is trusted. Each rule holds at the points of its context where the term has a value, and has its
side conditions proved. A rule that does not fit returns None.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from symbounds.bounds.reasoning.context import Context, flipped
from symbounds.bounds.solving.edges import EVERYWHERE, Edge, Region, both
from symbounds.bounds.solving.exponentials import through_lambert
from symbounds.enclosures.balls import fraction
from symbounds.formulas import apply
from symbounds.prover.core.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from symbounds.prover.core.goals import fresh_name
from symbounds.prover.core.normal import ONE, exp, log, power
from symbounds.prover.core.terms import (
    Atom,
    Exponent,
    Invalid,
    Monomial,
    Term,
    bracket,
    collected,
    constant,
    factorise,
    grouped,
    product,
    symbol,
    total,
)
from symbounds.prover.search.shapes import quotient, relation, replaced

MAX_DEPTH, MAX_SUMMANDS = 14, 400
HALF = Fraction(1, 2)
Groups = dict[Monomial, Term]


class Isolator:
    def __init__(self, name: str, context: Context, depth: int = 0) -> None:
        self.name, self.context, self.depth = name, context, depth

    def within(self, context: Context) -> "Isolator":
        return Isolator(self.name, context, self.depth)

    def groups(self, term: Term) -> Groups:
        return grouped(term, lambda atom: self.name in atom.variables)

    def region(self, term: Term, signs: Signs) -> Region:
        self.context.clock.check()
        if self.depth > MAX_DEPTH or len(term.parts) > MAX_SUMMANDS:
            raise Invalid("no closed form was found")
        possible = self.context.facts.sign(term)
        if possible <= signs or not possible & signs:
            return EVERYWHERE if possible <= signs else []
        if self.name not in term.variables:
            return EVERYWHERE if self.context.decide(term, signs) else []
        if signs == NONZERO:
            return self.region(term, NEGATIVE) + self.region(term, POSITIVE)
        c, factors = factorise(term)
        varying = [factor for factor in factors if self.name in factor[0].variables]
        sign = self.context.direction(product(c, [factor for factor in factors if factor not in varying]))
        if sign == 0:
            return EVERYWHERE * (0 in signs)
        deeper = Isolator(self.name, self.context, self.depth + 1)
        varying.sort(key=lambda factor: (factor[1] > 0, len(factor[0].key)))
        return deeper._product(varying, flipped(signs, sign))

    def _given(self, term: Term, signs: Signs, then: Callable[["Isolator"], Region]) -> Region:
        """The part of `then` where the term has the signs."""
        if self.context.proves(term, ANY - signs):
            return []
        if self.context.proves(term, signs):
            return then(self.within(self.context.knowing(term, signs)))
        return both(self.region(term, signs), then(self.within(self.context.assuming(term, signs))))

    def _product(self, factors: Sequence[tuple[Atom, Exponent]], signs: Signs) -> Region:
        if not factors:
            return EVERYWHERE * (1 in signs)
        (atom, e), rest = factors[0], factors[1:]
        odd = e.denominator == 1 and e.numerator % 2 == 1
        if odd and not rest and self.context.facts.power_sign(atom, 1) & NEGATIVE:
            return self._factor(atom, signs)
        possible = self.context.sign(atom.term) - (ZERO if e < 0 else set())
        possible -= NEGATIVE if e.denominator != 1 else set()

        def where(wanted: Signs) -> Region:
            return (
                EVERYWHERE if possible <= wanted else self._factor(atom, wanted) if possible & wanted else []
            )

        if signs == ZERO:
            return where(ZERO) + self._product(rest, signs)
        region = [] if 0 not in signs or (odd and possible >= NONZERO) else where(ZERO)
        for sign in sorted(possible - ZERO):
            own = where(frozenset({sign}) | (signs & ZERO))
            region = region + both(own, self._product(rest, flipped(signs, sign if odd else 1)))
        return region

    def _factor(self, atom: Atom, signs: Signs) -> Region:
        term = atom.args[0] if atom.kind == "base" else atom.term
        groups = self.groups(term)
        rules = (
            self._one_power,
            self._quadratic,
            self._cases,
            partial(through_lambert, self),
            self._two_sides,
            self._logarithms,
            self._rationalised,
            self._radical,
            self._shifted,
        )
        for rule in rules:
            if (region := rule(term, groups, signs)) is not None:
                return region
        raise Invalid("no closed form was found")

    def between(self, inner: Term, low: Term, high: Term, signs: Signs) -> Region:
        """Where (inner - low)(inner - high) has the signs, given low <= high."""
        if -1 in signs:
            return both(self.region(inner - low, flipped(signs)), self.region(inner - high, signs))
        return self.region(inner - low, flipped(signs)) + self.region(inner - high, signs)

    def _one_power(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """a u**e + b, for one function u of the variable."""
        keys = [key for key in groups if key]
        if len(keys) != 1 or len(keys[0]) != 1 or keys[0][0][1] < 0:
            return None
        (atom, e), lead = keys[0][0], groups[keys[0]]
        if not (sign := self.context.direction(lead)):
            return self.region(groups.get((), constant(0)), signs)
        value, signs = quotient(-groups.get((), constant(0)), lead), flipped(signs, sign)
        context, facts = self.context, self.context.facts
        if atom.kind == "exp":
            if not context.decide(value, POSITIVE):
                return EVERYWHERE * (1 in signs)
            return self.region(atom.args[0] * e - log(value, context.knowing(value, POSITIVE).facts), signs)
        if e == 1:
            return self._inverse(atom, value, signs)
        unsigned = e.denominator != 1 or facts.power_sign(atom, 1) <= NONNEGATIVE
        if e.numerator % 2 and not unsigned:
            sign = 1 if context.decide(value, NONNEGATIVE) else -1
            return self.region(atom.term - power(value * sign, Fraction(1) / e, facts) * sign, signs)
        # Here u**e >= 0.
        if signs in (NONNEGATIVE, NEGATIVE) and context.proves(value, NONPOSITIVE):
            return EVERYWHERE * (1 in signs)
        if not context.decide(value, NONNEGATIVE):
            return EVERYWHERE * (1 in signs)
        root = power(value, Fraction(1) / e, facts)
        return (
            self.region(atom.term - root, signs) if unsigned else self.between(atom.term, -root, root, signs)
        )

    def _inverse(self, atom: Atom, value: Term, signs: Signs) -> Region | None:
        match atom.kind:
            case "variable":
                return [tuple(Edge(value, side, 0 not in signs) for side in (1, -1) if -side not in signs)]
            case "log":
                return self.region(atom.args[0] - exp(value), signs)
            case "floor":
                # floor(u) > v when u >= floor(v) + 1, and floor(u) >= v when u >= ceiling(v).
                above = self.context.term(apply("floor", value.formula) + 1)
                reached = self.context.term(apply("ceiling", value.formula))
                region = EVERYWHERE
                if -1 not in signs:
                    region = self.region(atom.args[0] - (reached if 0 in signs else above), NONNEGATIVE)
                if 1 not in signs:
                    region = both(
                        region, self.region(atom.args[0] - (above if 0 in signs else reached), NEGATIVE)
                    )
                return region
        return None

    def _quadratic(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        keys = [key for key in groups if key]
        key = next((a for a in keys if collected(a + a) in keys), None)
        if key is None or len(keys) != 2:
            return None
        a = groups[collected(key + key)]
        if not (sign := self.context.direction(a)):
            return None
        context, signs = self.context, flipped(signs, sign)
        centre, both_roots = quotient(groups[key], a * -2), quotient(groups.get((), constant(0)), a)
        discriminant = centre * centre - both_roots
        opposite = context.proves(both_roots, NONPOSITIVE)
        if not opposite and not context.decide(discriminant, NONNEGATIVE):
            return EVERYWHERE * (1 in signs)
        reach = power(discriminant, HALF, context.facts)
        low, high = centre - reach, centre + reach
        # The signs of the roots follow from those of their product and their mean.
        if opposite:
            strict = POSITIVE if context.facts.sign(both_roots) == NEGATIVE else NONNEGATIVE
            context = context.knowing(-low, strict).knowing(high, strict)
        elif context.proves(both_roots, POSITIVE) and (side := context.sign(centre)) in (POSITIVE, NEGATIVE):
            context = context.knowing(low, side).knowing(high, side)
        return self.within(context).between(product(1, key), low, high, signs)

    def _cases(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        atom = next((a for a, _ in term.factors if a.kind == "max" and self.name in a.variables), None)
        if atom is None:
            return None
        a, b = atom.args
        branches = [replaced(term, atom, each, self.context.facts) for each in (a, b)]
        parts = grouped(term, lambda each: each is atom)
        slope = parts.get(((atom, 1),))
        if slope and len(parts.keys() - {()}) == 1 and signs != ZERO and atom not in dict(slope.factors):
            known, rest = self.context.sign(slope), parts.get((), ONE)
            if known in (POSITIVE, NEGATIVE) and atom not in dict(rest.factors):
                # The term is the larger of its branches, or the smaller.
                first, second = (self.region(branch, signs) for branch in branches)
                return first + second if known <= signs else both(first, second)
        return self._given(a - b, NONNEGATIVE, lambda inner: inner.region(branches[0], signs)) + self._given(
            a - b, NEGATIVE, lambda inner: inner.region(branches[1], signs)
        )

    def _two_sides(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """a M - b N with both sides positive: compare their logarithms, or their roots."""
        factors = [factor for key in groups for factor in key]
        exponential = any(atom.kind == "exp" for atom, _ in factors)
        degrees = [e for atom, e in factors if atom.kind == "log" and e != 1]
        if len(groups) != 2 or not (exponential or len(degrees) == 1):
            return None
        context, needed = self.context, POSITIVE if exponential else NONNEGATIVE
        if not all(context.proves(atom.term, needed) for atom, _ in factors):
            return None
        ways = [context.direction(c) for c in groups.values()]
        if ways[0] * ways[1] >= 0:
            return EVERYWHERE * (ways[0] in signs) if exponential and ways[0] else None
        sides = []
        for (key, c), way in zip(groups.items(), ways, strict=True):
            if exponential:
                side = total(
                    [log(c * way, context.facts), *(log(atom.term, context.facts) * e for atom, e in key)]
                )
            else:
                root = Fraction(1) / degrees[0]
                side = power(c * way, root, context.facts) * product(1, [(atom, e * root) for atom, e in key])
            sides.append(side * way)
        return self.region(total(sides), signs)

    def _logarithms(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """Rational multiples of logarithms are one logarithm."""
        keys = [key for key in groups if key]
        if not all(len(key) == 1 and key[0][0].kind == "log" and key[0][1] == 1 for key in keys):
            return None
        lead = groups[keys[0]]
        ratios = [quotient(groups[key], lead) for key in keys]
        if not all(ratio.is_rational for ratio in ratios) or not (sign := self.context.direction(lead)):
            return None
        scale = math.lcm(*(int(ratio.constant.q) for ratio in ratios))
        powers = [
            (bracket(k[0][0].args[0]), fraction(r.constant * scale))
            for k, r in zip(keys, ratios, strict=True)
        ]
        if any(abs(e) > 12 for _, e in powers):
            return None
        level = exp(quotient(-groups.get((), constant(0)), lead) * scale)
        return self.region(product(1, powers) - level, flipped(signs, sign))

    def _radical(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """With b >= 0, a + b sqrt(u) is positive where a is, and elsewhere has the sign of b**2 u - a**2."""
        roots = [atom for key in groups for atom, e in key if e == HALF and atom.kind == "base"]
        if not roots:
            return None
        atom = max(roots, key=lambda each: len(each.key))
        parts = grouped(term, lambda each: each is atom)
        if not parts.keys() <= {(), ((atom, HALF),)}:
            return None
        a, b = parts.get((), constant(0)), parts[((atom, HALF),)]
        squared = b * b * atom.args[0] - a * a

        def turned(inner: Isolator, sign: int) -> Region:
            wanted = flipped(signs, sign)
            surely = inner._given(a * sign, POSITIVE, lambda _: EVERYWHERE) if 1 in wanted else []
            return surely + inner._given(a * sign, NONPOSITIVE, lambda last: last.region(squared, wanted))

        if self.context.proves(b, NONPOSITIVE):
            return turned(self, -1)
        return self._given(b, NONNEGATIVE, lambda inner: turned(inner, 1)) + self._given(
            b, NEGATIVE, lambda inner: turned(inner, -1)
        )

    def _linear(self, atom: Atom) -> tuple[Term, Term] | None:
        """The slope and the intercept of the atom's argument, if it has both."""
        x = ((symbol(self.name), 1),)
        line = self.groups(atom.args[0])
        return (line[x], line[()]) if line.keys() == {(), x} and self.context.direction(line[x]) else None

    def _renamed(self, term: Term, signs: Signs, atom: Atom, e: Exponent, values: Signs) -> Region | None:
        """In the variable w = u**e, for the atom's argument u, where w has one of the signs `values`."""
        if not (line := self._linear(atom)):
            return None
        name = fresh_name("w", self.context.names, self.context.facts.variables, term.variables)
        old = {self.name: quotient(product(1, [(symbol(name), 1 / Fraction(e))]) - line[1], line[0]).formula}
        given = [relation(symbol(name).term, values), *(each.substitute(old) for each in self.context.given)]
        names = [name if each == self.name else each for each in self.context.names]
        context = Context(given, self.context.integers - {self.name}, self.context.clock, names)
        context = context.favouring(each.substitute(old) for each in self.context.favoured)
        inner = Isolator(name, context, self.depth).region(context.term(term.formula.substitute(old)), signs)
        return self.pulled_back(inner, product(1, [(bracket(atom.args[0]), e)]))

    def _rationalised(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """Where squaring would split on the sign of a factor, a lone root is taken as the variable."""
        others = {factor for key in groups for factor in key if factor[0].kind != "variable" or factor[1] % 1}
        if len(others) == 1 and any(len(key) > 1 for key in groups):
            ((atom, e),) = others
            if atom.kind == "base" and e == HALF:
                return self._renamed(term, signs, atom, HALF, NONNEGATIVE)
        return None

    def _shifted(self, term: Term, groups: Groups, signs: Signs) -> Region | None:
        """The argument of a logarithm is taken as the variable."""
        atom = next((atom for atom, _ in term.factors if atom.kind == "log" and self._linear(atom)), None)
        return self._renamed(term, signs, atom, 1, POSITIVE) if atom else None

    def pulled_back(self, region: Region, inner: Term) -> Region:
        """Where a function of the variable lies in the region."""
        found: Region = []
        for piece in region:
            part = EVERYWHERE
            for edge in piece:
                part = both(part, self.region(inner - edge.at, edge.signs))
            found += part
        return found
