"""Goals as questions of real algebra for Z3. An atom that is not algebraic becomes a bounded unknown."""

import hashlib
import math
from fractions import Fraction

from symbounds.enclosures.balls import Number, fraction
from symbounds.prover.core.facts import ANY, NONZERO, Signs
from symbounds.prover.core.goals import Goal
from symbounds.prover.core.terms import Atom, Exponent, Invalid, Term, factorise

MAX_DEGREE = 200
_unsatisfiable: set[bytes] = set()


def numeral(value: Number) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _compared(expression: str, signs: Signs) -> str:
    ops = {(1,): ">", (0, 1): ">=", (0,): "=", (-1,): "<", (-1, 0): "<=", (-1, 1): "distinct"}
    op = ops.get(tuple(sorted(signs)))
    return f"({op} {expression} 0.0)" if op else "true" if signs else "false"


class Problem:
    """The hypotheses and the negated conclusion. The unknown for an atom is a root of it, if one is taken."""

    def __init__(self, goal: Goal) -> None:
        self.facts = goal.facts
        statements = [*goal.facts.hypotheses, (goal.term, ANY - goal.signs)]
        factors = list(dict.fromkeys(factor for term, _ in statements for factor in term.factors))
        self.roots: dict[Atom, int] = {}
        for atom, e in factors:
            self.roots[atom] = math.lcm(self.roots.get(atom, 1), e.denominator)
        self.names: dict[Atom, str] = {}
        self.assertions: list[str] = []
        for term, signs in statements:
            self.assertions.append(self._holds(term, signs))
        for atom in dict.fromkeys(atom for atom, e in factors if e < 0):
            self.assertions.append(_compared(self._power(atom, 1), NONZERO))

    def _holds(self, term: Term, signs: Signs) -> str:
        """A quotient has the sign of the product, and a factor of known sign need not be seen by Z3."""
        c, factors = factorise(term)
        parts = []
        for atom, e in factors:
            known = self.facts.power_sign(atom, e)
            if known in ({1}, {-1}):
                c *= min(known)
                self.assertions.append(_compared(self._power(atom, 1), self.facts.power_sign(atom, 1) - {0}))
            else:
                parts.append(self._power(atom, max(e, -e) if e.denominator != 1 else 2 - e % 2))
        return _compared(f"(* {numeral(c)} 1.0 {' '.join(parts)})", signs)

    def _value(self, term: Term) -> str:
        summands = (f"(* {numeral(c)} 1.0 {' '.join(self._power(*f) for f in m)})" for m, c in term.items)
        return f"(+ 0.0 0.0 {' '.join(summands)})"

    def _power(self, atom: Atom, e: Exponent) -> str:
        root = self.roots.get(atom, 1)
        degree = abs(Fraction(e)) * root
        if degree > MAX_DEGREE or degree.denominator != 1:
            raise Invalid("a power is too high for Z3")
        unknown = self._value(atom.args[0]) if atom.kind == "base" and root == 1 else self._unknown(atom)
        raised = f"(let ((y {unknown})) (* 1.0{' y' * degree.numerator}))"
        return raised if e > 0 else f"(/ 1.0 {raised})"

    def _unknown(self, atom: Atom) -> str:
        if atom not in self.names:
            self.names[atom] = f"x{len(self.names)}"
            value, known = self._power(atom, 1), []
            if self.roots.get(atom, 1) > 1:
                known.append(f"(>= {self.names[atom]} 0.0)")
            if atom.kind in ("base", "max"):
                a, b = self._value(atom.args[0]), self._value(atom.args[-1])
                known.append(f"(= {value} {a if atom.kind == 'base' else f'(ite (>= {a} {b}) {a} {b})'})")
            elif atom.kind != "variable":
                for end, op in zip(self.facts.range(atom.term), (">=", "<="), strict=True):
                    if 2.0**-300 < abs(end) < 2.0**300:
                        known.append(f"({op} {value} {numeral(_outward(fraction(end), op))})")
            self.assertions += [*known, _compared(value, self.facts.power_sign(atom, 1))]
        return self.names[atom]

    def solve(self, effort: int, milliseconds: int = 60_000) -> tuple[str, dict[Atom, Fraction]]:
        """Z3's answer, and after `sat` roughly where. `effort` is its resource limit."""
        import z3

        text = "".join(f"(declare-const {name} Real)" for name in self.names.values())
        text += "".join(f"(assert {each})" for each in dict.fromkeys(self.assertions))
        if (digest := hashlib.sha256(text.encode()).digest()) in _unsatisfiable:
            return "unsat", {}
        # A new context makes Z3's search depend on this text alone.
        solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()
        # Both are unsigned 32-bit parameters, and 0 is no limit.
        solver.set(rlimit=min(effort, 2**32 - 1), timeout=milliseconds)
        solver.from_string(text)
        answer, point = str(solver.check()), {}
        if answer == "unsat":
            _unsatisfiable.add(digest)
        for atom, name in self.names.items() if answer == "sat" else ():
            value = solver.model().eval(z3.Real(name, solver.ctx), model_completion=True)
            exact = value.approx(30) if z3.is_algebraic_value(value) else value
            point[atom] = exact.as_fraction() ** self.roots.get(atom, 1)
        return answer, point


def _outward(end: Fraction, op: str) -> Fraction:
    """A nearby bound with fewer digits."""
    unit = Fraction(2) ** (end.numerator.bit_length() - end.denominator.bit_length() - 60)
    return unit * (math.floor if op == ">=" else math.ceil)(end / unit)
