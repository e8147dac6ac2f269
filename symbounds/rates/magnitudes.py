"""Orders of magnitude as linear arithmetic.

Take any sequence of points, and let an ultrafilter decide every question about it. The logarithm of a
quantity that is not zero is then, up to o(1), an unbounded part (its `order`) plus a real number (its
`size`). Orders form an ordered vector space, so linear constraints on them that have no real solution have
none at all. Each law below holds along every sequence; what contradicts them happens along none.
"""

import math
import time
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import NamedTuple

from symbounds.enclosures.balls import Number, fraction
from symbounds.prover.core.facts import ANY, Signs, sum_signs
from symbounds.prover.core.smt import numeral
from symbounds.prover.core.terms import Exponent, Invalid
from symbounds.rates.solvers import Solver

# log u = o(u^(1/k)) for every k. Any one k gives a true law; this one is above the ratios of usual exponents.
APART = 10**6
MAX_SUMMANDS, MAX_UNKNOWNS = 5, 4_000
GRID = 2**24
EFFORT = 3_000_000


def _joined(op: str, parts: Sequence[str], neutral: str, absorbing: str) -> str:
    kept = [part for part in parts if part != neutral]
    if absorbing in kept:
        return absorbing
    return f"({op} {' '.join(kept)})" if len(kept) > 1 else kept[0] if kept else neutral


def both(*parts: str) -> str:
    return _joined("and", parts, "true", "false")


def either(*parts: str) -> str:
    return _joined("or", parts, "false", "true")


def denied(part: str) -> str:
    return "false" if part == "true" else "true" if part == "false" else f"(not {part})"


def alike(a: str, b: str) -> str:
    """Of two truth values."""
    if a in ("true", "false"):
        return b if a == "true" else denied(b)
    return alike(b, a) if b in ("true", "false") else compared(a, "=", b)


def compared(a: str, op: str, b: str) -> str:
    return f"({op} {a} {b})" if a != b else "true" if "=" in op else "false"


def combination(summands: Iterable[tuple[str, Number]]) -> str:
    parts = [name if c == 1 else f"(* {numeral(c)} {name})" for name, c in summands if name != "0.0"]
    return f"(+ {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else "0.0"


class Magnitude(NamedTuple):
    """Four expressions for Z3. The last two mean nothing where the quantity is zero."""

    positive: str
    negative: str
    order: str
    size: str

    @property
    def nonzero(self) -> str:
        return either(self.positive, self.negative)

    @property
    def unbounded(self) -> str:
        return both(self.nonzero, compared(self.order, ">", "0.0"))

    @property
    def vanishing(self) -> str:
        return either(denied(self.nonzero), compared(self.order, "<", "0.0"))

    @property
    def moderate(self) -> str:
        return both(self.nonzero, compared(self.order, "=", "0.0"))

    @property
    def signs(self) -> Signs:
        """Those that the form of the expressions leaves open."""
        return frozenset(sign for sign in ANY if self.has([sign]) != "false")

    def has(self, signs: Iterable[int]) -> str:
        return either(*((denied(self.nonzero), self.positive, self.negative)[sign] for sign in signs))

    def __neg__(self) -> "Magnitude":
        return Magnitude(self.negative, self.positive, self.order, self.size)

    def exceeds(self, other: "Magnitude", op: str = ">=") -> str:
        """In absolute value, up to a factor 1 + o(1), if neither is zero."""
        level = both(compared(self.order, "=", other.order), compared(self.size, op, other.size))
        return either(compared(self.order, ">", other.order), level)

    def matches(self, other: "Magnitude") -> str:
        """Both are zero, or their quotient tends to 1."""
        level = both(compared(self.order, "=", other.order), compared(self.size, "=", other.size))
        signs = alike(self.positive, other.positive), alike(self.negative, other.negative)
        return both(*signs, either(denied(self.nonzero), level))

    def outgrows(self, other: "Magnitude") -> str:
        return both(self.nonzero, either(denied(other.nonzero), compared(self.order, ">", other.order)))


UNIT = Magnitude("true", "false", "0.0", "0.0")
NOUGHT = Magnitude("false", "false", "0.0", "0.0")


def multiplied(factors: Sequence[tuple[Magnitude, Exponent]]) -> Magnitude:
    """The product of powers that have a value."""
    nonzero = both(*(each.nonzero for each, e in factors if e))
    odd = "false"
    for each, e in factors:
        if e.denominator == 1 and e.numerator % 2 and each.negative != "false":
            flipped = denied(odd) if each.negative == "true" else f"(xor {odd} {each.negative})"
            odd = each.negative if odd == "false" else flipped
    order = combination((each.order, e) for each, e in factors)
    return Magnitude(
        both(nonzero, denied(odd)),
        both(nonzero, odd),
        order,
        combination((each.size, e) for each, e in factors),
    )


def _larger_signs(a: Signs, b: Signs) -> Signs:
    return frozenset(max(x, y) for x in a for y in b)


class Laws:
    """The constraints that have been stated so far, in a solver of their own."""

    def __init__(self, deadline: float = math.inf) -> None:
        self._solver, self.deadline = Solver(EFFORT, linear=True), deadline
        self._pending: list[str] = []
        self._stated = {"true"}
        self._numbers = count()
        self._logarithms: list[tuple[str, Magnitude]] = []

    def unknown(self, sort: str = "Real") -> str:
        if (number := next(self._numbers)) > MAX_UNKNOWNS or time.monotonic() > self.deadline:
            raise Invalid("there are too many quantities")
        name = f"x{number}"
        self._pending.append(f"(declare-const {name} {sort})")
        return name

    def quantity(self, signs: Signs = ANY, constant: bool = False) -> Magnitude:
        positive, negative = (
            "false" if sign not in signs else "true" if len(signs) == 1 else self.unknown("Bool")
            for sign in (1, -1)
        )
        new = Magnitude(positive, negative, "0.0" if constant else self.unknown(), self.unknown())
        self.state(both(denied(both(positive, negative)), new.has(signs)))
        return new

    def state(self, law: str, given: str = "true") -> None:
        if (whole := either(denied(given), law)) not in self._stated:
            self._stated.add(whole)
            self._pending.append(f"(assert {whole})")

    def allows(self, event: str) -> bool:
        """False only if the event contradicts the laws."""
        if event == "false":
            return False
        # The event holds only under its name, so that a question that is cut short leaves no law behind.
        name = f"event{next(self._numbers)}"
        text = "".join(self._pending) + f"(declare-const {name} Bool)(assert (=> {name} {event}))"
        self._pending.clear()
        return not self._solver.refutes(text, min(max(self.deadline - time.monotonic(), 0.01), 1000), name)

    def bound(self, value: str, low: Number, high: Number, given: str = "true") -> None:
        """`value` is at least the ball `low` and at most the ball `high`, where those are finite."""
        for end, op in (((low * GRID).lower().floor(), ">="), ((high * GRID).upper().ceil(), "<=")):
            if abs(end) < 2**100:
                self.state(f"({op} {value} {numeral(fraction(end) / GRID)})", given)

    def add_up(self, summands: Sequence[Magnitude], total: Magnitude) -> None:
        """With the total moved over, each term is at most the sum of those of the other sign."""
        if len(summands) > MAX_SUMMANDS:
            ordered, half = sorted(summands, key=lambda each: each.negative != "false"), len(summands) // 2
            summands = [self.total(ordered[:half]), self.total(ordered[half:])]
        terms = [*summands, -total]
        # The largest of k terms is at least 1/k of their sum, and log k <= 0.7 ceil(log2 k).
        slack = numeral(Fraction(7, 10) * (len(summands) - 1).bit_length())
        for turned in (terms, [-each for each in terms]):
            for place, term in enumerate(turned):
                if term.positive == "false":
                    continue
                others = turned[:place] + turned[place + 1 :]
                against = [each for each in others if each.negative != "false"]
                helped = either(
                    *(both(each.positive, compared(each.order, ">=", term.order)) for each in others)
                )
                alone = (
                    both(each.negative, each.exceeds(term), either(denied(helped), each.exceeds(term, ">")))
                    for each in against
                )
                level = [both(each.negative, compared(each.order, "=", term.order)) for each in against]
                near = (
                    both(is_level, f"(>= (+ {each.size} {slack}) {term.size})")
                    for is_level, each in zip(level, against, strict=True)
                )
                two = both(*level) if len(level) == 2 else f"((_ at-least 2) {' '.join(level)})"
                together = both(two, either(*near)) if len(level) > 1 else "false"
                self.state(either(*alone, together), term.positive)

    def total(self, summands: Sequence[Magnitude]) -> Magnitude:
        total = self.quantity(reduce(sum_signs, (each.signs for each in summands)))
        self.add_up(summands, total)
        return total

    def largest(self, parts: Sequence[Magnitude]) -> Magnitude:
        top = self.quantity(reduce(_larger_signs, (each.signs for each in parts)))
        self.state(either(*(top.matches(each) for each in parts)))
        for each in parts:
            self.state(both(top.positive, top.exceeds(each)), each.positive)
            self.state(both(each.negative, each.exceeds(top)), top.negative)
        return top

    def between(self, value: Magnitude, lower: Magnitude, upper: Magnitude) -> None:
        """0 <= lower <= value <= upper."""
        self.state(denied(value.negative))
        for small, large in ((lower, value), (value, upper)):
            self.state(both(large.positive, large.exceeds(small)), small.positive)

    def logarithm(self, value: Magnitude, log: Magnitude, excess: Magnitude) -> None:
        """`log` is the logarithm of `value`, and `excess` is value - 1."""
        self.state(value.positive)
        self.add_up([excess, UNIT], value)
        self.state(both(alike(log.positive, excess.positive), alike(log.negative, excess.negative)))
        self.state(alike(log.unbounded, denied(value.moderate)))
        # log u / (u - 1) is continuous and positive for u > 0, and is 1 at u = 1.
        self.state(f"(= {log.order} {excess.order})", both(value.moderate, log.nonzero))
        self.state(log.matches(excess), excess.vanishing)
        if value.order == "0.0":
            return
        height = value.order if log.negative == "false" else f"(- {value.order})"
        if "false" not in (log.positive, log.negative):
            height = self.unknown()
            self.state(f"(= {height} (ite {log.positive} {value.order} (- {value.order})))")
        self.state(f"(< (* {APART}.0 {log.order}) {height})", log.unbounded)
        # An unbounded logarithm is its own height up to O(1), so the two are compared alike.
        for earlier in self._logarithms:
            for (low, small), (high, large) in ((earlier, (height, log)), ((height, log), earlier)):
                far = both(small.unbounded, large.unbounded)
                self.state(f"(<= {small.order} {large.order})", both(far, f"(<= {low} (* {APART}.0 {high}))"))
                self.state(large.exceeds(small), both(far, f"(<= {low} {high})"))
        self._logarithms.append((height, log))

    def tangent_gap(self, value: Magnitude, excess: Magnitude, gap: Magnitude) -> None:
        """`gap` is u - 1 - log u for u = `value`. Over (u - 1)^2 it is continuous and positive for u > 0."""
        self.state(both(denied(gap.negative), f"(= {gap.nonzero} {excess.nonzero})"))
        self.state(f"(= {gap.order} (* 2.0 {excess.order}))", both(value.moderate, gap.nonzero))
