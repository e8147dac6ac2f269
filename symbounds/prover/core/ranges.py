"""Enclosures of a term: at a ball, and over a box by intervals or by a Taylor form."""

from functools import reduce
from typing import Any

from flint import arb, arb_series

from symbounds.enclosures import intervals
from symbounds.enclosures.balls import Imprecise, NoValue, Number, rational
from symbounds.enclosures.functions import ENCLOSURES
from symbounds.enclosures.intervals import EVERYTHING, INF, ZERO, Interval, hull, meet, monotone
from symbounds.errors import InputError
from symbounds.prover.core.terms import Atom, Exponent, Term

Box = dict[Atom, Interval]

# The kinds of atom that are continuous where they have a value, and analytic inside that set.
SMOOTH = frozenset({"variable", "pi", "base", "exp", "log", "sin", "cos", "atan", "erfc"})


def ball(term: Term, values: dict[Any, Any]) -> Any:
    """The term at the variables' balls or power series. `values` also keeps what has been computed."""
    result = ZERO
    for monomial, c in term.items:
        summand = arb(c)
        for factor in monomial:
            if factor not in values:
                values[factor] = _raised(_atom_ball(factor[0], values), factor[1])
            summand = values[factor] * summand
        result = summand + result
    return result


def _require(x: Any, positive: bool) -> None:
    centre = x[0] if isinstance(x, arb_series) else x
    if not (centre > 0 or (centre < 0 and not positive)):
        raise Imprecise


def _raised(x: Any, e: Exponent) -> Any:
    if e.denominator == 1 and 0 < e <= 8:
        return reduce(lambda a, b: a * b, [x] * e.numerator)
    if e > 0 and isinstance(x, arb) and x.is_zero():
        return x
    _require(x, positive=e.denominator != 1)
    if e < 0:
        _require(below := _raised(x, -e), positive=False)
        return 1 / below
    if e.denominator == 1:
        return x**e.numerator
    return x.sqrt() if e * 2 == 1 else (x.log() * arb(rational(e))).exp()


def _atom_ball(atom: Atom, values: dict[Any, Any]) -> Any:
    if atom not in values:
        args = [ball(arg, values) for arg in atom.args]
        if atom.kind == "log":
            _require(args[0], positive=True)
        if atom.kind in ("pi", "base"):
            values[atom] = args[0] if args else arb.pi()
        elif args and atom.kind in SMOOTH:
            values[atom] = getattr(args[0], atom.kind)()
        elif args and all(isinstance(arg, arb) and arg.is_finite() for arg in args):
            values[atom] = _special(atom.kind, args)
        else:
            raise Imprecise
    return values[atom]


def _special(kind: str, args: list[Number]) -> Number:
    try:
        return arb(
            ENCLOSURES[kind](*(arg.fmpq() if arg.is_integer() and abs(arg) < 2**60 else arg for arg in args))
        )
    except (NoValue, InputError):
        raise Imprecise from None


def interval(term: Term, box: Box, known: Box | None = None) -> Interval:
    """`box` bounds any atoms; `known` keeps what has been computed."""
    known = {} if known is None else known
    result = (ZERO, ZERO)
    for monomial, c in term.items:
        summand = hull(arb(c))
        for atom, e in monomial:
            if atom not in known:
                computed = _atom_interval(atom.kind, [interval(arg, box, known) for arg in atom.args])
                known[atom] = meet(computed, box.get(atom, EVERYTHING))
            summand = intervals.multiply(summand, intervals.power(known[atom], e))
        result = intervals.add(result, summand)
    return result


def _atom_interval(kind: str, args: list[Interval]) -> Interval:
    match kind, args:
        case "pi", _:
            return hull(arb.pi())
        case "base", [a]:
            return a
        case "exp", [a]:
            return monotone(arb.exp, a, (ZERO, INF))
        case "log", [a]:
            return monotone(arb.log, a, EVERYTHING, ZERO)
        case "floor", [a]:
            return monotone(arb.floor, a, EVERYTHING)
        case "erfc", [a]:
            return monotone(arb.erfc, a, (arb(2), ZERO))
        case "atan", [a]:
            return monotone(arb.atan, a, (-arb.pi() / 2, arb.pi() / 2))
        case "sin" | "cos", [a]:
            return meet(hull(getattr(intervals.as_ball(a), kind)()), (arb(-1), arb(1)))
        case "max", [a, b]:
            return max(a[0], b[0]), max(a[1], b[1])
        case "factorial", [a]:
            # The gamma function is above 7/8 on the positive axis, and increases from 3/2 on.
            rising = monotone(lambda x: (x + 1).gamma(), a, (arb(0.875), INF), arb(0.5))
            return rising if a[0] > 0.5 else (rising[0], max(rising[1], arb(1)) if a[0] >= 0 else INF)
    try:
        narrow = args and all(end.is_finite() for arg in args for end in arg)
        return hull(_special(kind, [intervals.as_ball(arg) for arg in args])) if narrow else EVERYTHING
    except Imprecise:
        return EVERYTHING


def taylor_form(term: Term, box: Box) -> Interval:
    """Move from the centre of the box one variable at a time, with Lagrange's remainder for each move."""
    names = [atom for atom in box if atom.kind == "variable" and atom.variables <= term.variables]
    balls = {atom: intervals.as_ball(box[atom]) for atom in names}
    point = {atom: wide.mid() for atom, wide in balls.items()}
    order = 7 if len(names) == 1 else 2
    if not all(wide.is_finite() for wide in balls.values()):
        return EVERYTHING
    try:
        result = hull(ball(term, dict(point)))
        for atom, wide in balls.items():
            at_centre = ball(term, point | {atom: arb_series([point[atom], 1], prec=order)})
            anywhere = ball(term, point | {atom: arb_series([wide, 1], prec=order + 1)})
            if at_centre.prec < order or anywhere.prec <= order:
                return EVERYTHING
            for k in range(1, order + 1):
                step = intervals.power((-wide.rad(), wide.rad()), k)
                coefficient = hull((at_centre if k < order else anywhere)[k])
                result = intervals.add(result, intervals.multiply(coefficient, step))
            point[atom] = wide
    except Imprecise:
        return EVERYTHING
    return result
