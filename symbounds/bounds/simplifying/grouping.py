"""Gathering terms: each that another dominates goes into that one's constant."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from decimal import Context as Rounding
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symbounds.bounds.algebra import from_terms, terms
from symbounds.bounds.reasoning.context import GIVING_UP, Context, is_zero
from symbounds.bounds.reasoning.written import (
    proves_written,
)
from symbounds.bounds.simplifying.pieces import exponent_of
from symbounds.bounds.simplifying.suprema import Landscape, ratio
from symbounds.bounds.simplifying.writing import size
from symbounds.enclosures.balls import fraction
from symbounds.formulas import Formula, Relation, apply, number, read_formula, variable
from symbounds.formulas.tree import combined
from symbounds.prover.core.facts import NONNEGATIVE
from symbounds.prover.core.goals import definedness
from symbounds.prover.search.domains import Coordinates
from symbounds.prover.search.shapes import quotient

MAX_SUMMANDS = 40
# The logarithm of the largest constant that is worth having unasked.
MAX_HEIGHT = 40


class Group(NamedTuple):
    """Summands that together are at most `factor` times `shape`; the ratio was largest at `tightest`."""

    shape: Formula
    factor: Decimal
    tightest: Coordinates | None = None

    @property
    def formula(self) -> Formula:
        factor, shape = read_formula(self.factor), self.shape
        top, *bottom = shape.args if shape.op == "div" else (shape,)
        if self.factor != 1:
            top = (
                factor
                if top == number(1)
                else combined("mul", [factor, *(top.args if top.op == "mul" else [top])])
            )
        return top / bottom[0] if bottom else top


def rounded(value: float | Decimal, digits: int, rounding: str = ROUND_CEILING) -> Decimal:
    return (
        Rounding(digits, rounding)
        .create_decimal(repr(value) if isinstance(value, float) else value)
        .normalize()
        + 0
    )


def _candidates(estimate: float) -> Iterator[Decimal]:
    """A round supremum may be sharp; any other needs a little room."""
    near = rounded(estimate * (1 - 1e-9), 3)
    if abs(float(near) - estimate) < 1e-8 * estimate:
        yield near
    yield from dict.fromkeys(rounded(estimate * room, 3) for room in (1.002, 1.06, 1.5))


class Weakener:
    """Unless it is `insistent`, terms whose constant is not proved briefly stay as they are."""

    def __init__(self, context: Context, insistent: bool) -> None:
        self.context, self.landscape, self.insistent = context, Landscape(context), insistent
        self._plainer: dict[Formula, Formula] = {}
        self.inner: list[Group] = []

    def _is_nonnegative(self, formula: Formula) -> bool:
        return proves_written(self.context, formula, NONNEGATIVE)

    def _dominated(self, small: Formula, large: Formula) -> bool:
        return self.landscape.is_bounded(self.context.term(small), self.context.term(large))

    def summands(self, formula: Formula, inner: bool = True) -> list[Formula]:
        """Terms whose sum is at least the formula. With `inner`, what stands under a root is weakened too."""
        op, args, exponent = formula.op, formula.args, exponent_of(formula, self.context)
        if op == "add":
            return [each for arg in args for each in self.summands(arg, inner)]
        if op in ("mul", "div"):
            groups = [self.summands(arg, inner) for arg in args[: 1 if op == "div" else None]]
            changed = [i for i, group in enumerate(groups) if group != [args[i]]]
            factors = [arg for i, arg in enumerate(args) if changed != [i]]
            if (
                changed
                and math.prod(map(len, groups)) <= MAX_SUMMANDS
                and all(map(self._is_nonnegative, factors))
            ):
                return [formula.with_args(*picks, *args[len(picks) :]) for picks in product(*groups)]
        if exponent == 2 and args[0].op == "add" and all(each.op == "sqrt" for each in args[0].args):
            # Cauchy and Schwarz: the square of a sum of m roots is at most m times the sum under them.
            roots = args[0].args
            return [len(roots) * each for root in roots for each in self.summands(root.args[0], inner)]
        if inner and exponent is not None and exponent > 0 and self._is_nonnegative(args[0]):
            inside = self.groups(args[0])
            if any(each.tightest is not None for each in inside):
                self.inner += inside
                return [formula.with_args(combined("add", [each.formula for each in inside]), *args[1:])]
        return [formula]

    def _plain_logarithm(self, node: Formula) -> Formula:
        """The shortest logarithm of the same order."""
        if node.op != "log" or not node.variables:
            return node
        if node not in self._plainer:
            bare = [
                from_terms([(Fraction(1), powers)]) for c, powers in terms(node.args[0]) if c > 0 and powers
            ]
            inside = [each for name in node.variables for each in (variable(name), 1 / variable(name))] + bare
            self._plainer[node] = node
            for other in sorted((apply("log", each) for each in inside), key=size):
                with suppress(*GIVING_UP):
                    if (
                        size(other) < size(node)
                        and self._dominated(node, other)
                        and self._dominated(other, node)
                    ):
                        self._plainer[node] = other
                        break
        return self._plainer[node]

    def _split(self, summand: Formula) -> tuple[Fraction, Formula]:
        """A rational factor, and the rest."""
        kept = list(dict.fromkeys(node for node in summand.walk() if node.op in ("log", "sqrt")))
        stand_ins = {f"kept {i}": node for i, node in enumerate(kept)}

        def hidden(node: Formula) -> Formula:
            return (
                variable(f"kept {kept.index(node)}")
                if node in kept
                else node.with_args(*map(hidden, node.args))
            )

        if len(found := terms(hidden(summand))) == 1 and found[0][0] > 0:
            rest = from_terms([(Fraction(1), found[0][1])]).substitute(stand_ins)
            if is_zero(self.context.term(summand) - self.context.term(rest) * found[0][0]):
                return found[0][0], rest
        return Fraction(1), summand

    def constant(self, parts: Sequence[Formula], shape: Formula, less: Formula | None = None) -> Group | None:
        """A proved factor with sum(parts) <= less + factor*shape."""
        context, whole = self.context, combined("add", parts)
        excess = context.term(whole - less if less else whole)
        if not self.landscape.is_bounded(excess, context.term(shape)):
            return None
        top, tightest = self.landscape.highest(ratio(excess, context.term(shape)))
        if top > (600 if self.insistent else MAX_HEIGHT):
            return None
        for factor in _candidates(math.exp(top)) if top > -600 else [Decimal(0)]:
            larger = Group(shape, factor).formula
            claim = Relation(whole, "<=", less + larger if less else larger)
            if not less and self._has_value(shape) and self._termwise(parts, shape, factor, tightest):
                return Group(shape, factor, tightest)
            if context.shows(claim, 0.35) if self.insistent else self._briefly(claim):
                return Group(shape, factor, tightest)
        return None

    def _has_value(self, shape: Formula) -> bool:
        goals = definedness(self.context.facts, shape)
        return all(each.evident or self.context.proves(each.term, each.signs) for each in goals)

    def _briefly(self, claim: Relation) -> bool:
        gap = self.context.term(claim.right - claim.left)
        return self._has_value(claim.right) and self.context.proves(gap, NONNEGATIVE, 0.2)

    def _termwise(
        self, parts: Sequence[Formula], shape: Formula, factor: Decimal, tightest: Coordinates
    ) -> bool:
        """Where every term is at its worst at one point, each is proved alone, which is much the quicker."""
        context, unit = self.context, self.context.term(shape)
        rest, tops = Fraction(factor), []
        for part in map(context.term, parts):
            if (multiple := quotient(part, unit)).is_rational:
                rest -= fraction(multiple.constant)
            else:
                tops.append((part, math.exp(min(self.landscape.seen_top(ratio(part, unit), tightest), 600))))
        needed = sum(top for _, top in tops)
        # The shares leave a little of the factor over, which is a gain only if the shape is not negative.
        if not (0 < needed < rest and self._is_nonnegative(shape)):
            return False
        shares = [
            (part, Fraction(rounded(top * float(rest) / needed * (1 - 1e-9), 4, ROUND_FLOOR)))
            for part, top in tops
        ]
        return sum(share for _, share in shares) <= rest and all(
            context.proves(unit * share - part, NONNEGATIVE, 0.2) for part, share in shares
        )

    def _exactly(self, parts: Sequence[Formula]) -> list[Group]:
        """Like terms gathered, and nothing else."""
        found: dict[Formula, Fraction] = {}
        for c, rest in map(self._split, parts):
            found[rest] = found.get(rest, Fraction(0)) + c
        return [
            Group(rest, Decimal(c.numerator)) if c.denominator == 1 else Group(_scaled(rest, c), Decimal(1))
            for rest, c in found.items()
        ]

    def groups(self, formula: Formula) -> list[Group]:
        parts = self.summands(formula)
        few = parts if len(parts) <= MAX_SUMMANDS else []
        signed = [each for each in few if _can_be_sampled(each) and self._is_nonnegative(each)]
        shape_of = {each: self._split(each.transform(self._plain_logarithm))[1] for each in signed}
        shapes = sorted(dict.fromkeys(shape_of.values()), key=size)
        for shape in shapes[::-1]:
            if any(other != shape and self._dominated(shape, other) for other in shapes):
                shapes.remove(shape)
        members: dict[Formula, list[Formula]] = {}
        for each in parts:
            homes = [shape for shape in shapes if each in signed and self._dominated(each, shape)]
            members.setdefault(
                shape_of[each] if shape_of.get(each) in shapes else homes[0] if homes else each, []
            ).append(each)
        found: list[Group] = []
        for shape, group in members.items():
            plain = self._exactly(group)
            same = shape not in shapes or (len(plain) == 1 and self._split(plain[0].shape)[1] == shape)
            merged = None if same else self.constant(group, shape)
            found += [merged] if merged else plain
        return found


def _can_be_sampled(formula: Formula) -> bool:
    """A sum whose length is a long formula is too slow to evaluate at every corner of the range."""
    return not any(node.op == "sum" and node.args[2].extent > 20 for node in formula.walk())


def _scaled(rest: Formula, c: Fraction) -> Formula:
    top, bottom = rest.args if rest.op == "div" else (rest, number(1))
    above, below = (
        Group(part, Decimal(k)).formula for part, k in ((top, c.numerator), (bottom, c.denominator))
    )
    return above / below
