"""The magnitude of every part of a formula, tied to the others by the laws of sums, products and logarithms.

Only terms that have a value throughout the regime are given a magnitude.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, count

from symbounds.enclosures.balls import Number, fraction
from symbounds.formulas import INFINITY, Formula, read_formula
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import arguments
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import NEGATIVE, NONNEGATIVE, POSITIVE, Facts, Signs
from symbounds.prover.core.goals import supposing
from symbounds.prover.core.normal import exp, log, normal
from symbounds.prover.core.terms import (
    Atom,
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
    write,
)
from symbounds.rates.germs import nearness
from symbounds.rates.identities import Logarithm, groupings, monic
from symbounds.rates.magnitudes import (
    NOUGHT,
    UNIT,
    Laws,
    Magnitude,
    both,
    combination,
    denied,
    multiplied,
)
from symbounds.rates.parameters import Setting
from symbounds.rates.regime import Limit, Regime
from symbounds.rates.sandwiches import OFFSETS, SANDWICHED, sandwiches
from symbounds.rates.series import partial_sum

MAX_PAIRED, MAX_EXPONENTIALS, MAX_MULTIPLIED = 8, 6, 1
# For some r in [0, 1). The second is Stirling's series with its remainder, DLMF 5.11(ii), for a > 0.
_WITH_REMAINDER = {"floor": "a - r", "factorial": "sqrt(2*pi*a)*exp(a*log(a) - a + r/(12*a))"}
_read = cache(read_formula)


@lru_cache(maxsize=100)
def _near(limit: Limit) -> Facts:
    return supposing(nearness(limit), frozenset())


class Orders:
    """Unless it is `thorough`, products and sums of one sign are taken as written, which is much quicker."""

    def __init__(self, regime: Regime, facts: Setting, thorough: bool, deadline: float) -> None:
        self.regime, self.facts, self.thorough, self.laws = regime, facts, thorough, Laws(deadline)
        self._known: dict[Term | Atom, Magnitude] = {}
        self._nodes: dict[Formula, Magnitude] = {}
        self._linked: set[Logarithm] = set()
        self._logs: dict[Number, str] = {}
        self._reals: dict[Monomial, str] = {}
        self._stand_ins: dict[Atom, Formula | None] = {}
        self._numbers = count()
        # Each sum of both signs, its magnitude, those of its parts, and whether a law brought it in.
        self.mixed: list[tuple[Term, Magnitude, list[Magnitude], bool]] = []
        self._derived = 0
        for limit in regime.limits:
            offset = self.node(limit.offset(limit.sides[0]))
            self.laws.state(offset.positive if limit.side else offset.nonzero)
            self.laws.state(offset.unbounded if limit.point == INFINITY else offset.vanishing)
        for relation in regime.given:
            gap, signs = relation.left - relation.right, SIGNS[relation.op]
            if len(gap.variables) > 1 or not self._is_idle(normal(gap, facts), signs):
                self.laws.state(self.node(gap).has(signs))
        for term, signs in facts.hypotheses:
            if not self._is_idle(term, signs):
                self.laws.state(self.of(term).has(signs))

    def _is_idle(self, term: Term, signs: Signs) -> bool:
        """A hypothesis such as n >= 2 adds nothing to n -> oo, and every law costs time."""
        limit = self.regime.moving.get(min(term.variables)) if len(term.variables) == 1 else None
        return limit is not None and _near(limit).sign(term) <= signs

    def term(self, formula: Formula) -> Term:
        return self._smoothed(self._with_limits(normal(formula, self.facts)), "factorial")

    def node(self, formula: Formula) -> Magnitude:
        """The tree is used beside its normal form, which may have multiplied a good grouping out."""
        if formula not in self._nodes:
            counted = formula.op == "log" and formula.args[0].op in ("binomial", "factorial")
            closed = self.regime.fixed.issuperset(formula.variables)
            opened = not (counted or closed or formula.op in ("sum", "product", "xlogy"))
            parts = [self.node(arg) for arg in formula.args] if opened else []
            whole = self._from_parts(formula, parts) if parts else None
            if whole is None or (self.thorough and not self._is_long_product(formula)):
                written = self.of(self.term(formula))
                self.equate(written, whole or written)
                whole = written
                if parts:
                    self._relate(formula, whole, parts)
            self._nodes[formula] = whole
        return self._nodes[formula]

    def _is_long_product(self, formula: Formula) -> bool:
        """Multiplied out, it would have many summands and say little more than its factors do."""
        return formula.op in ("mul", "div") and len(self.term(formula).parts) > MAX_MULTIPLIED

    def _from_parts(self, formula: Formula, parts: list[Magnitude]) -> Magnitude | None:
        """For the operations that lose nothing when they are not multiplied out."""
        match formula.op:
            case "neg":
                return -parts[0]
            case "mul":
                return multiplied([(part, 1) for part in parts])
            case "div":
                return multiplied([(parts[0], 1), (parts[1], -1)])
            case "sqrt":
                return multiplied([(parts[0], Fraction(1, 2))])
            case "pow" if (exponent := normal(formula.args[1], self.facts)).is_rational:
                return multiplied([(parts[0], fraction(exponent.constant))])
            case "add" if all(part.negative == "false" for part in parts):
                return self.laws.total(parts)
            case "max":
                return self.laws.largest(parts)
            case "min":
                return -self.laws.largest([-part for part in parts])
        return None

    def _relate(self, formula: Formula, whole: Magnitude, parts: list[Magnitude]) -> None:
        terms = [self.term(each) for each in (formula, *formula.args)]
        for term, part in zip(terms[1:], parts, strict=True):
            self.equate(self.of(term), part)
        match formula.op:
            case "add" if any(part.negative != "false" for part in parts):
                self.laws.add_up(parts, whole)
            case "pow" if not terms[2].is_rational and self.facts.sign(terms[1]) == POSITIVE:
                self.node(formula.args[1] * Formula("log", formula.args[:1]))
                self.link(Logarithm(terms[0], terms[2] * log(terms[1], self.facts)))
            case "log":
                self.link(Logarithm(terms[1], terms[0]))
            case "exp":
                self.link(Logarithm(terms[0], terms[1]))

    def equate(self, a: Magnitude, b: Magnitude) -> None:
        self.laws.state(a.matches(b))

    def of(self, term: Term) -> Magnitude:
        if not term.parts:
            return NOUGHT
        c, rest = monic(term)
        if rest not in self._known:
            if len(rest.parts) == 1:
                self._known[rest] = self._product(rest.items[0][0])
            else:
                self._known[rest] = self._quantity(rest, self.facts.sign(rest))
                self._sum(rest, self._known[rest])
            if (smooth := self._smoothed(rest, "floor")) is not rest:
                self.equate(self._known[rest], self.of(smooth))
        whole = self._known[rest]
        if abs(c) != 1:
            whole = whole._replace(size=f"(+ {whole.size} {self._log_of(abs(c))})")
        return whole if c > 0 else -whole

    def _log_of(self, c: Number) -> str:
        if c not in self._logs:
            self._logs[c] = self._real(log(constant(c), self.facts))
        return self._logs[c]

    def _real(self, term: Term) -> str:
        """A term without variables, as a combination of unknowns that are held between its enclosures."""
        for monomial in term.parts:
            if monomial not in self._reals:
                self._reals[monomial] = self.laws.unknown()
                self.laws.bound(self._reals[monomial], *self.facts.range(product(1, monomial)))
        return combination((self._reals[monomial], c) for monomial, c in term.items)

    def _quantity(self, term: Term, signs: Signs) -> Magnitude:
        new = self.laws.quantity(signs, constant=self.facts.is_fixed(term))
        low, high = self.facts.range(term)
        least, most = low if low > 0 else -high, max(-low, high)
        if least > 0:
            self.laws.state(f"(>= {new.order} 0.0)")
        if most.is_finite():
            self.laws.state(denied(new.unbounded))
        self.laws.bound(new.size, least.log(), most.log(), new.moderate)
        if not term.variables and signs == POSITIVE:
            self.laws.state(f"(= {new.size} {self._real(log(term, self.facts))})")
        return new

    def _product(self, monomial: Monomial) -> Magnitude:
        exponentials = [factor for factor in monomial if factor[0].kind == "exp" and factor[0].variables]
        if (
            len(exponentials) > MAX_EXPONENTIALS
            and (exponent := total(a.args[0] * e for a, e in exponentials)).parts
        ):
            c, exponent = monic(exponent)
            monomial = (
                *(each for each in monomial if each not in exponentials),
                (Atom("exp", exponent), fraction(c)),
            )
        factors = [(self._atom(atom), e) for atom, e in monomial]
        for each, e in factors:
            self.laws.state(each.nonzero if e < 0 else "true")
            self.laws.state(denied(each.negative) if e.denominator != 1 else "true")
        return multiplied(factors) if factors else UNIT

    def link(self, each: Logarithm) -> None:
        if each not in self._linked and each.value.variables:
            self._linked.add(each)
            self._derived += 1
            crowded = sum(atom.kind == "exp" for atom, _ in each.value.factors) > MAX_EXPONENTIALS
            excess = (
                self.laws.quantity()
                if crowded or len(each.log.parts) > MAX_PAIRED
                else self.of(each.value - 1)
            )
            self._derived -= 1
            self.laws.logarithm(self.of(each.value), self.of(each.log), excess)

    def _sum(self, term: Term, whole: Magnitude) -> None:
        groups = grouped(term, lambda atom: not self.facts.is_fixed(atom.term))
        if len(groups) > 1:
            parts = [self.times(c, product(1, key)) for key, c in groups.items()]
        else:
            parts = [self.of(Term({monomial: c})) for monomial, c in term.items]
        self.laws.add_up(parts, whole)
        self.equate(whole, self.factored(term))
        if self.facts.is_fixed(term):
            return
        for pair in combinations(groups, 2) if len(groups) <= MAX_PAIRED else ():
            self.weigh(*pair)
        for logs, rest in groupings(term):
            if any(len(each.log.parts) > 1 for _, each in logs):
                for _, each in logs:
                    self.link(each)
                self.laws.add_up([*(self.times(c, each.log) for c, each in logs), self.of(rest)], whole)
        if any(part.positive != "false" for part in parts) and any(
            part.negative != "false" for part in parts
        ):
            self.mixed.append((term, whole, parts, bool(self._derived)))

    def factored(self, term: Term) -> Magnitude:
        c, factors = factorise(term)
        return multiplied([(self.of(constant(c)), 1), (self._product(factors), 1)])

    def times(self, a: Term, b: Term) -> Magnitude:
        return multiplied([(self.of(a), 1), (self.of(b), 1)])

    def weigh(self, a: Monomial, b: Monomial, always: bool = False) -> None:
        """Compare two products by the logarithm of their quotient: `always`, or if it has exponentials."""
        quotient = [
            (atom, e)
            for atom, e in collected([*a, *((atom, -e) for atom, e in b)])
            if not self.facts.is_fixed(atom.term) and 0 not in self.facts.power_sign(atom, 1)
        ]
        if len(quotient) > 1 and (always or any(atom.kind == "exp" for atom, _ in quotient)):
            signs = [self.facts.power_sign(atom, 1) for atom, _ in quotient]
            value = product(
                1,
                [
                    (atom if sign == POSITIVE else bracket(-atom.term), e if quotient[0][1] > 0 else -e)
                    for (atom, e), sign in zip(quotient, signs, strict=True)
                    if len(sign) == 1
                ],
            )
            self.link(Logarithm(value, log(value, self.facts)))

    def _smoothed(self, term: Term, kind: str) -> Term:
        """Floors and factorials are smooth functions but for a bounded remainder."""
        smooth = {
            atom: self._with_remainder(atom)
            for atom, _ in term.factors
            if atom.kind == kind
            and not self.facts.is_fixed(atom.term)
            and (kind == "floor" or self.facts.sign(atom.args[0]) == POSITIVE)
        }
        return normal(write(term, smooth), self.facts) if smooth else term

    def _remainder(self) -> Term:
        # No reader gives a name with a space in it.
        return symbol(f"remainder {next(self._numbers)}").term

    def _with_remainder(self, atom: Atom) -> Formula:
        if (form := self._stand_ins.get(atom)) is None:
            r = self._remainder()
            at = {"a": atom.args[0].formula, "r": r.formula}
            form = self._stand_ins[atom] = _read(_WITH_REMAINDER[atom.kind]).substitute(at)
            self.laws.state(both(self.of(r).has(NONNEGATIVE), self.of(r - 1).negative))
        return form

    def _atom(self, atom: Atom) -> Magnitude:
        if atom.kind == "base" and not atom.args[0].is_rational:
            return self.of(atom.args[0])
        if atom not in self._known:
            self._known[atom] = self._quantity(atom.term, self.facts.sign(atom.term))
            if atom.variables:
                self._function(atom, self._known[atom], atom.args)
        return self._known[atom]

    def _function(self, atom: Atom, whole: Magnitude, args: Sequence[Term]) -> None:
        state = self.laws.state
        match atom.kind, args:
            case "log", [a]:
                self.link(Logarithm(a, atom.term))
            case "exp", [a]:
                self.link(Logarithm(atom.term, a))
            case "max", [a, b]:
                first = denied(self.of(a - b).negative)
                state(whole.matches(self.of(a)), first)
                state(whole.matches(self.of(b)), denied(first))
            case "floor", [a]:
                state(f"(= {whole.negative} {self.of(a).negative})")
                state(f"(= {whole.positive} {denied(self.of(a - 1).negative)})")
                state(whole.exceeds(UNIT), whole.nonzero)
            case "pow", [a, b]:
                state(denied(whole.nonzero), both(denied(self.of(a).nonzero), self.of(b).positive))
            case "xlogy", [a, _]:
                state(denied(whole.nonzero), denied(self.of(a).nonzero))
            case "sin", [a]:
                state(whole.matches(self.of(a)), self.of(a).vanishing)
            case "cos", [a]:
                state(whole.matches(UNIT), self.of(a).vanishing)
            case "atan", [a]:
                state(whole.matches(self.of(a)), self.of(a).vanishing)
                state(whole.moderate, denied(self.of(a).vanishing))
            case "erfc", [a]:
                far = both(self.of(a).positive, self.of(a).unbounded)
                # DLMF 7.12.1.
                growth = normal(_read("sqrt(pi)*a*exp(a**2)").substitute({"a": a.formula}), self.facts)
                state(self.times(atom.term, growth).matches(UNIT), far)
                state(whole.moderate, denied(far))
            case kind, _ if kind in SANDWICHED:
                self._sandwich(atom)
            case "lambertw" | "lambertw_lower", [a]:
                self.equate(self.of(a), self.times(atom.term, Atom("exp", atom.term).term))
                state(self.of(atom.term + 1).has({0, 1 if atom.kind == "lambertw" else -1}))
                if (signs := self.facts.sign(a)) in (POSITIVE, NEGATIVE):
                    self.link(Logarithm(a * min(signs), log(a * min(signs), self.facts)))

    def _sandwich(self, atom: Atom) -> None:
        at = arguments(atom.formula)
        offset = self.term(OFFSETS[atom.kind].substitute(at)) if atom.kind in OFFSETS else constant(0)
        excess = self.of(atom.term - offset)
        for given, *ends in sandwiches(atom.kind):
            gaps = ((self.node((each.left - each.right).substitute(at)), SIGNS[each.op]) for each in given)
            if not any(self.laws.allows(denied(gap.has(signs))) for gap, signs in gaps):
                self.laws.between(excess, *(self.node(end.substitute(at)) for end in ends))

    def _with_limits(self, term: Term) -> Term:
        """Each sum with more and more terms, as an equivalent of it times a factor that tends to 1."""
        sums = (atom for atom, _ in term.factors if atom.kind == "sum" and not self.facts.is_fixed(atom.term))
        closed = {atom: form for atom in sums if (form := self._closed(atom)) is not None}
        return normal(write(term, closed), self.facts) if closed else term

    def _closed(self, atom: Atom) -> Formula | None:
        _, first, last = atom.formula.args
        if atom not in self._stand_ins and last != INFINITY and self.facts.is_fixed(self.term(first)):
            end, parts = self.node(last), []
            self._stand_ins[atom] = None
            if not self.laws.allows(denied(both(end.positive, end.unbounded))):
                for coefficient, equivalent in partial_sum(atom.formula, self.facts):
                    r = self._remainder()
                    self.laws.state(
                        denied(self.of(r).unbounded) if equivalent is None else self.of(r).vanishing
                    )
                    parts.append((coefficient * exp(r)).formula * (equivalent or 1))
            self._stand_ins[atom] = combined("add", parts) if parts else None
        return self._stand_ins.get(atom)
