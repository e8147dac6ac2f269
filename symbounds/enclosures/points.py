"""The value of a formula at a point, on the tree as written. This is what a formula means."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from flint import arb, fmpq

from symbounds.deadlines import check_time
from symbounds.enclosures.balls import (
    EXACT_BITS,
    Imprecise,
    NoValue,
    Number,
    fraction,
    has_sign,
    is_exact,
    is_whole,
    precision,
    rational,
    settled,
)
from symbounds.enclosures.functions import ENCLOSURES, power
from symbounds.errors import InputError
from symbounds.formulas import Formula, Relation
from symbounds.formulas.claim import SIGNS
from symbounds.formulas.definitions import definition, domain
from symbounds.formulas.functions import PARAMETERS

T = TypeVar("T")
MAX_TERMS = 1_000_000
MAX_BITS = 16_384


class Undefined(InputError):
    """A subformula has no value at the point."""

    def __init__(self, part: Formula, reason: str) -> None:
        super().__init__(part, reason)
        self.part, self.reason = part, reason

    def __str__(self) -> str:
        return f"{self.part} has no value: {self.reason}"


class _Point(NamedTuple):
    """`known` has the parts evaluated there. In a sum, it differs from `outer` in `counter` alone."""

    values: Mapping[str, Any]
    known: dict[Formula, Any]
    counter: str = ""
    outer: "_Point | None" = None


def value_at(formula: Formula, point: Mapping[str, Any]) -> Number:
    """An enclosure at the working precision. The point holds numbers, or tuples of them for vectors."""
    return _number(formula, _Point(point, {}))


def holds_at(relation: Relation, point: Mapping[str, Any]) -> bool:
    place = _Point(point, {})
    left, right = _number(relation.left, place), _number(relation.right, place)
    return has_sign(fmpq(0) if relation.left == relation.right else left - right, SIGNS[relation.op])


def point_of(values: Mapping[str, Formula]) -> dict[str, Any]:
    return {name: _value(value, _Point({}, {})) for name, value in values.items()}


def with_enough_precision(compute: Callable[[], T], bits: int = 64, most: int = MAX_BITS) -> T:
    """Call `compute` at growing precision until it stops raising `Imprecise`."""
    while True:
        with precision(bits):
            try:
                return compute()
            except Imprecise:
                if bits >= most:
                    raise
        bits *= 4


def _number(formula: Formula, point: _Point) -> Number:
    value = _value(formula, point)
    if isinstance(value, tuple):
        raise InputError(f"{formula} is a list, where a number is needed")
    return value


def _entries(formula: Formula, point: _Point) -> tuple[Number, ...]:
    """A single number serves as a list of one."""
    value = _value(formula, point)
    return value if isinstance(value, tuple) else (value,)


def _index(formula: Formula, point: _Point) -> int:
    value = _number(formula, point)
    if is_whole(value):
        return int(value.p)
    if arb(value).contains_integer():
        raise Imprecise
    raise NoValue(f"{formula} is not an integer")


def _log_ratio(formula: Formula, point: _Point, ball: Number) -> Number:
    """log(a)/log(b) is exactly r when a = b**r."""
    if is_exact(ball) or not abs(ball) < EXACT_BITS or abs(ball) * EXACT_BITS < 1:
        return ball
    ratio = rational(fraction(ball).limit_denominator(100))
    if not ball.overlaps(arb(ratio)):
        return ball
    a, b = (_number(side.args[0], point) for side in formula.args)
    return ratio if is_exact(a) and is_exact(b) and power(b, ratio) == a else ball


def _value(formula: Formula, point: _Point) -> Any:
    op, args = formula.op, formula.args
    if op == "number":
        return rational(formula.value)
    if op == "variable":
        if formula.name not in point.values:
            raise InputError(f"missing a value for {formula.name}")
        return point.values[formula.name]
    # A part that does not have a sum's index is the same in each of its terms.
    while point.outer and point.counter not in formula.variables:
        point = point.outer
    if (value := point.known.get(formula)) is None:
        check_time()
        try:
            value = (
                tuple(_number(arg, point) for arg in args)
                if op == "vector"
                else settled(_operate(formula, point))
            )
        except NoValue as reason:
            raise Undefined(formula, str(reason)) from None
        point.known[formula] = value
    return value


def _operate(formula: Formula, point: _Point) -> Number:
    op, args = formula.op, formula.args
    match op:
        case "e" | "pi":
            return arb.const_e() if op == "e" else arb.pi()
        case "oo" | "inf" | "sup" | "call":
            raise InputError(f"{formula} cannot be evaluated at a point")
        case "len":
            return fmpq(len(_entries(args[0], point)))
        case "item":
            entries, index = _entries(args[0], point), _index(args[1], point)
            if not 1 <= index <= len(entries):
                raise NoValue(f"there is no entry {index}")
            return entries[index - 1]
        case "sum" | "product":
            first, last = _index(args[1], point), _index(args[2], point)
            if last - first >= MAX_TERMS:
                raise InputError(f"{formula} has more than {MAX_TERMS:,} terms")
            total = fmpq(op == "product")
            for k in range(first, last + 1):
                check_time()
                term = _number(
                    args[0], _Point({**point.values, formula.name: fmpq(k)}, {}, formula.name, point)
                )
                total = settled(total + term if op == "sum" else total * term)
            return total
        case "min" | "max":
            return ENCLOSURES[op](*(entry for arg in args for entry in _entries(arg, point)))
    values = [_number(arg, point) for arg in args]
    match op:
        case "add" | "mul":
            return reduce(getattr(operator, op), values)
        case "neg":
            return -values[0]
        case "div":
            if has_sign(values[1], {0}):
                raise NoValue("division by zero")
            quotient = values[0] / values[1]
            return _log_ratio(formula, point, quotient) if args[0].op == args[1].op == "log" else quotient
    inner = dict(zip(PARAMETERS, values, strict=False))
    for condition in domain(op):
        if not holds_at(condition, inner):
            raise NoValue(f"it needs {condition.substitute(dict(zip(PARAMETERS, args, strict=False)))}")
    if (body := definition(op)) is None:
        return ENCLOSURES[op](*values)
    try:
        return value_at(body, inner)
    except Undefined:
        raise NoValue(f"an argument is outside the domain of {op}") from None
