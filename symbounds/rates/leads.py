"""The leading term of each part of a formula in one variable, from those of its arguments.

Every sequence has a subsequence on which all bounded parts converge. So a part that oscillates has a limit
too: an unknown constant, of which only the range is used. The core's expansions serve where leading terms
cancel.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count

from symbounds.enclosures.balls import fraction
from symbounds.formulas import Formula, variable
from symbounds.prover.core.facts import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from symbounds.prover.core.normal import exp, normal
from symbounds.prover.core.terms import (
    Invalid,
    Monomial,
    Term,
    collected,
    grouped,
    product,
    symbol,
    total,
    write,
)
from symbounds.rates.germs import BEYOND, Eventually, Germ, Trend
from symbounds.rates.nodes import EXCESS, FRACTION, MAX_PLAIN, Node, Nodes, Top, of_one_sign
from symbounds.rates.sandwiches import SANDWICHED

# No reader gives a name with a space in it.
_UNKNOWN = "limit "
_numbers = count()
_CONTINUOUS = ("sin", "cos", "atan", "erfc", "lambertw", "lambertw_lower", "factorial")


def is_explicit(formula: Formula) -> bool:
    """Free of the limits of parts that oscillate."""
    return not any(name.startswith(_UNKNOWN) for name in formula.variables)


def _over(a: Monomial, b: Monomial) -> Monomial:
    return collected([*a, *((atom, -e) for atom, e in b)]) if b else a


class Leads(Nodes):
    def __init__(self, facts: Eventually) -> None:
        super().__init__(facts)
        self._rewriting = False

    def unknown(self, shape: str = "") -> Node:
        """Any number; or with a shape, any value of that function."""
        node = Node(variable(f"{_UNKNOWN}{next(_numbers)}"), (), ANY)
        return self.apply(shape, node) if shape else node

    def _share(self) -> Node:
        """Any number in [0, 1]."""
        return self.apply("pow", self.unknown("sin"), self.number(2))

    def versus(self, a: Monomial, b: Monomial) -> int | None:
        return 0 if a == b else self.facts.growth(_over(a, b))

    def is_sharp(self, node: Node) -> bool:
        """Whether the formula is equivalent to its leading term."""
        return node.top is not None and self.shows(node.top.coefficient, NONZERO)

    def _top(self, node: Node, sharp: bool = False) -> Top:
        if node.top is None or (sharp and not self.is_sharp(node)):
            raise Invalid("no leading term is found")
        return node.top

    def _limit(self, node: Node) -> Node | None:
        """None if the formula may be unbounded."""
        coefficient, scale = self._top(node)
        growth = self.facts.growth(scale)
        return coefficient if growth == 0 else self.zero if growth == -1 else None

    def _unbounded(self, node: Node) -> Signs:
        """The sign of a formula that tends to an infinity."""
        coefficient, scale = self._top(node, sharp=True)
        if self.facts.growth(scale) != 1:
            raise Invalid("the limit is not found")
        return coefficient.signs

    def of_term(self, term: Term) -> Node:
        return self.number(fraction(term.constant)) if term.is_rational else self.of(term.formula, {})

    def _from_germ(self, germ: Germ | None) -> Top:
        if germ is None:
            raise Invalid("no leading term is found")
        coefficient = self.of_term(germ.coefficient)
        coefficient.signs &= self.facts.sign(germ.coefficient)
        return Top(coefficient, germ.scale)

    def _finished(self, node: Node) -> Node:
        if not node.moves:
            return super()._finished(node)
        if node.signs == ZERO:
            return self.zero
        known = self.facts.parameters
        mark = len(known.doubts)
        with suppress(*BEYOND):
            node.top = node.top or self._rule(node)
        if node.top is None and not self.is_hasty and all(arg.top for arg in node.args):
            known.obstacles += known.doubts[mark:]
        if node.top is None or node.top.coefficient is self.zero:
            with suppress(*BEYOND):
                if node.op != "call" and (node.top is None or self._may_cancel(node)):
                    return self._expanded(node)
        return self._signed(node)

    def _may_cancel(self, node: Node) -> bool:
        if self.is_hasty:
            return node.op == "add" and node.size <= MAX_PLAIN
        return all(arg.top and arg.top.coefficient is not self.zero for arg in node.args) or (
            node.op == "add" and not of_one_sign(node.args)
        )

    def _signed(self, node: Node) -> Node:
        if node.top:
            node.top.coefficient.signs &= node.signs | ZERO
            if 0 not in node.top.coefficient.signs:
                node.signs &= node.top.coefficient.signs
        return node

    def _expanded(self, node: Node) -> Node:
        """Multiplied out, the parts that cancel may be gone; if not, the core's expansions go further."""
        term = self.term(node)
        if self.facts.name not in term.variables:
            return self.of_term(term)
        if germ := self.facts.germ(term):
            node.top = self._from_germ(germ)
        elif node.op == "add" and not (self._rewriting or self.is_hasty):
            self._rewriting = True
            try:
                other = self.of_term(self._smoothed(term))
            finally:
                self._rewriting = False
            node.top, node.signs = other.top or node.top, node.signs & other.signs
        return self._signed(node)

    def _smoothed(self, term: Term) -> Term:
        """floor(x) is x minus its fractional part."""
        floors = {
            atom: atom.args[0].formula - Formula("call", (atom.args[0].formula,), FRACTION)
            for monomial in term.parts
            for atom, _ in monomial
            if atom.kind == "floor" and self.facts.name in atom.variables
        }
        return normal(write(term, floors), self.facts) if floors else term

    def _rule(self, node: Node) -> Top | None:
        args = node.args
        match node.op, args:
            case "variable", _:
                return Top(self.one, ((symbol(self.facts.name), 1),))
            case "add", _:
                return self.sum_of(list(map(self._top, args)))
            case "neg", [a]:
                return Top(self.apply("neg", self._top(a).coefficient), self._top(a).scale)
            case "mul", _:
                tops = list(map(self._top, args))
                coefficient = self.apply("mul", *(each.coefficient for each in tops))
                return Top(coefficient, collected(factor for each in tops for factor in each.scale))
            case "div", [a, b]:
                (c, s), (d, r) = self._top(a), self._top(b, sharp=True)
                return Top(self.apply("div", c, d), _over(s, r))
            case "sqrt", [a]:
                return self._power(a, self.number(Fraction(1, 2)))
            case "pow", [a, b] if not b.moves and (b.value is not None or self.is_sharp(a)):
                return self._power(a, b)
            case "pow", [a, b] if self.shows(a, POSITIVE):
                return self.apply("exp", self.apply("mul", b, self.apply("log", a))).top
            case "pow", [a, b] if a.signs == NEGATIVE:
                c, scale = self._top(self.apply("pow", self.apply("neg", a), b))
                sign = self.unknown("sin")
                sign.signs &= NONZERO
                return Top(self.apply("mul", sign, c), scale)
            case "log", [a]:
                return self._logarithm(node, a)
            case "exp", [a]:
                return self._exponential(a)
            case "max", [a, b]:
                return self._maximum(self._top(a), self._top(b))
            case "floor", [a]:
                limit = self._limit(a)
                return self._top(a) if limit is None and self._grows(a) else Top(self._floor(node, limit), ())
            case "call", _ if node.formula.name == FRACTION:
                return Top(self._share(), ())
            case "binomial", [a, b] if not b.moves and self.shows(b, NONNEGATIVE) and self._limit(a) is None:
                # DLMF 5.11.12.
                c, scale = self._power(a, b)
                if self._unbounded(a) == POSITIVE:
                    return Top(self.apply("div", c, self.apply("factorial", b)), scale)
            case op, [a] if op in _CONTINUOUS:
                return self._function(op, a)
            case op, _ if op in SANDWICHED or (op == "call" and node.formula.name.startswith(EXCESS)):
                return self._between(node, ask=False) or self._between(node, ask=True)
        return None

    def _grows(self, node: Node) -> bool:
        return self.facts.growth(self._top(node).scale) == 1

    def sum_of(self, tops: Sequence[Top]) -> Top:
        scales: list[Monomial] = []
        for scale in dict.fromkeys(each.scale for each in tops):
            orders = [self.versus(scale, other) for other in scales]
            if -1 not in orders:
                scales = [other for other, order in zip(scales, orders, strict=True) if order != 1] + [scale]
        if len(scales) > 1:
            raise Invalid("no summand dominates")
        return Top(
            self.apply("add", *(each.coefficient for each in tops if each.scale == scales[0])), scales[0]
        )

    def _maximum(self, a: Top, b: Top) -> Top:
        if (order := self.versus(a.scale, b.scale)) is None:
            raise Invalid("neither part dominates")
        parts = (a.coefficient if order >= 0 else self.zero), (b.coefficient if order <= 0 else self.zero)
        return Top(self.apply("max", *parts), a.scale if order >= 0 else b.scale)

    def _scale(self, exponent: Term) -> Monomial:
        """The exponential of a combination of unbounded scales."""
        ((scale, c),) = exp(exponent).items
        if c != 1 or any(self.facts.name not in atom.variables for atom, _ in scale):
            raise Invalid("it is no scale")
        return scale

    def _power(self, base: Node, e: Node) -> Top:
        c, scale = self._top(base, sharp=e.value is None or e.value < 0)
        if e.value is not None:
            return Top(self.apply("pow", c, e), collected((atom, k * e.value) for atom, k in scale))
        if not self.shows(c, POSITIVE):
            raise Invalid("the base may be negative")
        return Top(self.apply("pow", c, e), self._scale(self.term(e) * self.facts.logarithm(scale)))

    def _logarithm(self, node: Node, a: Node) -> Top | None:
        has_factors = a.op in ("exp", "mul", "div", "pow", "sqrt")
        if not self.is_sharp(a):
            return self.log_size(a).top if has_factors else None
        c, scale = self._top(a)
        if scale:
            shares = grouped(self.facts.logarithm(scale), lambda atom: self.facts.name in atom.variables)
            top = self.sum_of([Top(self.of_term(share), each) for each, share in shares.items()])
            return top if self.shows(top.coefficient, NONZERO) and self.facts.growth(top.scale) == 1 else None
        if (limit := self.apply("log", c)).signs <= NONZERO:
            return Top(limit, ())
        with suppress(*BEYOND):
            if has_factors and self.is_sharp(by_factors := self.log_size(a)):
                return by_factors.top
        # The number in a sum is taken with the -1, so that log(1 + x) needs no expansion.
        excess = self.apply("add", *(a.args if a.op == "add" else [a]), self.number(-1))
        node.signs &= excess.signs
        return excess.top if limit is self.zero else Top(limit, ())

    def log_size(self, node: Node) -> Node:
        """The logarithm of the absolute value of a formula that is not zero, factor by factor."""
        match node.op, node.args:
            case "exp", [a]:
                return a
            case "mul" | "neg", args:
                return self.apply("add", *map(self.log_size, args))
            case "div", [a, b]:
                return self.minus(self.log_size(a), self.log_size(b))
            case "sqrt", [a]:
                return self.apply("div", self.log_size(a), self.number(2))
            case "pow", [a, b]:
                return self.apply("mul", b, self.log_size(a))
        return self.apply("log", self.apply("abs", node))

    def _exponential(self, a: Node) -> Top | None:
        if (limit := self._limit(a)) is not None:
            return Top(self.apply("exp", limit), ())
        with suppress(*BEYOND):
            limits, rest = [], []
            for monomial, c in self._smoothed(self.term(a)).items:
                summand = Term({monomial: c})
                if (limit := self._limit(self.of_term(summand))) is None:
                    rest.append(summand)
                else:
                    limits.append(limit)
            coefficient, scale = self._from_germ(self.facts.germ(exp(total(rest))))
            return Top(self.apply("mul", coefficient, *(self.apply("exp", each) for each in limits)), scale)
        if self._unbounded(a) != NEGATIVE:
            return None
        # exp(-c s) = o(exp(-sqrt(s))) for an unbounded scale s.
        root = product(1, ((atom, Fraction(e, 2)) for atom, e in self._top(a).scale))
        return Top(self.zero, self._scale(-root))

    def _simpler(self, op: str, args: Sequence[Node]) -> Node | None:
        if (simpler := super()._simpler(op, args)) or op != "floor" or not args[0].moves:
            return simpler
        with suppress(*BEYOND):
            if (limit := self._limit(args[0])) is not None and is_explicit(limit.formula):
                whole = self.apply("floor", limit)
                signs = self.minus(args[0], whole).signs
                return (
                    whole
                    if signs <= NONNEGATIVE
                    else self.minus(whole, self.one)
                    if signs == NEGATIVE
                    else None
                )
        return None

    def _floor(self, node: Node, limit: Node | None) -> Node:
        """The floor of a formula with a limit is eventually within 1 below it."""
        if limit is None:
            raise Invalid("the limit is not found")
        found = self.minus(limit, self._share())
        found.signs &= node.signs
        return found

    def _function(self, op: str, a: Node) -> Top | None:
        limit = a.top and self._limit(a)
        if limit is self.zero and op in ("sin", "atan", "lambertw"):
            return a.top
        if op.startswith("lambertw") and limit is (self.zero if op == "lambertw_lower" else None):
            # DLMF 4.13.10 and 4.13.11.
            self._top(a, sharp=True)
            return self.log_size(a).top if limit or self._grows(a) else None
        if limit is not None:
            return Top(self.apply(op, limit), ())
        if op == "sin" or op == "cos":
            return Top(self.unknown(op), ())
        if op == "atan" and len(signs := self._unbounded(a)) == 1:
            return Top(self.apply("mul", self.apply("pi"), self.number(Fraction(min(signs), 2))), ())
        return None

    def _between(self, node: Node, ask: bool) -> Top | None:
        loose = None
        for lower, upper in self.bounds(node, ask):
            if not upper.top:
                continue
            (d, scale), c = upper.top, self.zero
            if lower.top and lower.top.scale == scale:
                c = lower.top.coefficient
            if c is not self.zero and self.minus(d, c) is self.zero:
                return upper.top
            if c.signs == POSITIVE:
                return Top(self.unknown("exp"), scale)
            if ask and loose is None:
                loose = Top(self.apply("max", c, self.apply("mul", self._share(), d)), scale)
        return loose

    def trends(self, above: Node, below: Node) -> frozenset[Trend]:
        """Those that the quotient may have along a subsequence. All three, where both formulas vanish."""
        if above is self.zero or below is self.zero:
            other, trend = (below, Trend.VANISHES) if above is self.zero else (above, Trend.GROWS)
            return frozenset([trend] if self.shows(other, NONZERO) else Trend)
        possible, known = set(Trend), self.facts.parameters
        mark = len(known.doubts)
        if above.top and below.top and (growth := self.versus(above.top.scale, below.top.scale)) is not None:
            if growth <= 0 and self.is_sharp(below):
                possible -= {each for each in Trend if each > growth}
            if growth >= 0 and self.is_sharp(above):
                possible -= {each for each in Trend if each < growth}
        if len(possible) > 1 and above.top and below.top:
            known.obstacles += known.doubts[mark:]
        if len(possible) > 1 and {above.signs, below.signs} <= {POSITIVE, NEGATIVE}:
            with suppress(*BEYOND):
                gap = self.minus(self.log_size(above), self.log_size(below))
                possible &= {Trend.STAYS} if self._limit(gap) else set(map(Trend, self._unbounded(gap)))
        return frozenset(possible)

    def trend(self, above: Node, below: Node) -> Trend | None:
        return min(trends) if len(trends := self.trends(above, below)) == 1 else None
