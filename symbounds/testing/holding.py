"""`assert_holds`: an inequality, as a claim or as a Python function, compared rigorously."""

import inspect
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from symbounds.enclosures.balls import Imprecise, Number, fraction, has_sign, is_exact, precision
from symbounds.enclosures.points import value_at
from symbounds.errors import InputError, checked_seconds, require_flags, require_kind
from symbounds.formulas import Claim, Formula, Readable, Relation, read_claim, read_name
from symbounds.formulas.claim import SIGNS
from symbounds.testing.hunting import (
    Check,
    Outcome,
    Strategies,
    about,
    failure_at,
    hunt,
    read_strategies,
    written,
)
from symbounds.testing.reals import MAX_TERMS, Comparison, Real, TooLong
from symbounds.testing.regions import BITS, Point, as_number, numbers_of
from symbounds.verdicts import Verdict


def _sides(left: Number, right: Number) -> str:
    """Both numbers, with enough digits to tell them apart."""
    for digits in (6, 12, 24, 48, 96):
        a, b = (_digits(x, digits) for x in (left, right))
        if a != b or left == right:
            break
    return f"the left side is {a} and the right side is {b}"


def _digits(x: Number, digits: int) -> str:
    if is_exact(x) and x.height_bits() < 20:
        return written(fraction(x))
    return str(arb(x).str(digits, radius=False))


def _room(left: Number, right: Number) -> tuple[float, ...]:
    """The logarithm of the gap between the sides, relative to their size and absolute."""
    gap = abs(arb(left - right))
    if not gap > 0:
        return ()
    if gap.rel_accuracy_bits() < 40 and ctx.prec < BITS[1]:
        raise Imprecise
    sizes = (gap / (abs(arb(left)) + abs(arb(right))), gap)
    return tuple(min(max(float(size.log()), -1e200), 1e200) for size in sizes)


def _is_tie(left: Number, right: Number) -> bool:
    """Sides that agree to as many digits as will be tried. That is no failure, and counts as a test."""
    return bool(ctx.prec >= BITS[1] and abs(arb(left - right)) < (1 + abs(arb(left))) * 2.0**-40)


def refuse_long_sums(formula: Formula, values: dict[str, Any]) -> None:
    for part in formula.walk():
        if part.op in ("sum", "product"):
            size, most = part.args[2] - part.args[1] + 1, MAX_TERMS
        elif part.op == "binomial_cdf":
            size, most = part.args[1], MAX_TERMS**2
        else:
            continue
        if values.keys() >= set(size.variables) and value_at(size, values) > most:
            raise TooLong


def _check_claim(relations: Sequence[Relation], point: Point) -> Outcome:
    rooms = []
    for relation in relations:
        values = numbers_of(point, relation.variables)
        refuse_long_sums(relation.left - relation.right, values)
        left, right = value_at(relation.left, values), value_at(relation.right, values)
        try:
            if not has_sign(fmpq(0) if relation.left == relation.right else left - right, SIGNS[relation.op]):
                return Outcome(f"{relation} is false, as {_sides(left, right)}")
        except Imprecise:
            if not _is_tie(left, right):
                raise
        rooms.append(_room(left, right))
    return Outcome(room=min(filter(None, rooms), default=()))


def _exact(value: Any, compared: list[Comparison]) -> Any:
    """Numbers become `Real`, and lists of them arrays. Anything else is passed as it was drawn."""
    if isinstance(value, numbers.Real | Formula) and not isinstance(value, bool):
        return Real(as_number(value), compared)
    if isinstance(value, list | tuple | np.ndarray):
        return np.array([_exact(entry, compared) for entry in value], dtype=object)
    return value


def _check_function(function: Callable[..., Any], arguments: dict[str, str], point: Point) -> Outcome:
    compared: list[Comparison] = []
    try:
        result = function(**{argument: _exact(point[name], compared) for argument, name in arguments.items()})
    except AssertionError:
        result = False
    except Imprecise:
        if compared and _is_tie(*compared[0][::2]):
            return Outcome()
        raise
    if not isinstance(result, bool | np.bool_):
        raise InputError(f"the function must return True or False, but returned {result!r:.60}")
    sides = compared[0][::2] if compared else None
    if result:
        return Outcome(room=_room(*sides) if sides else ())
    return Outcome("the function fails" + (f"; in its last comparison {_sides(*sides)}" if sides else ""))


def arguments_of(function: Callable[..., Any], known: Iterable[str] = ()) -> dict[str, str]:
    """The name that each argument stands for. One with a default keeps it, unless its name is `known`."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputError(f"expected a Python function, but found {function!r:.60}") from None
    found = {}
    for each in parameters:
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) and each.default is each.empty:
            found[each.name] = read_name(each.name.rstrip("_"))
        elif each.kind == each.POSITIONAL_ONLY:
            raise InputError(
                f"values are passed by name, so wrap the function in a lambda that takes {each.name}"
            )
        elif each.default is not each.empty:
            with suppress(InputError):
                found |= {each.name: name} if (name := read_name(each.name.rstrip("_"))) in known else {}
    return found


def _as_rational(value: Formula) -> Fraction | Formula:
    with suppress(Imprecise, InputError):
        if is_exact(found := as_number(value)):
            return fraction(found)
    return value


def _proved(claim: Claim, timeout: float) -> bool:
    __tracebackhide__ = True
    from symbounds.prover import prove

    decision = prove(claim, timeout=timeout)
    if decision.verdict == Verdict.CONTRADICTORY:
        raise InputError(f"the hypotheses hold nowhere: {decision.explanation}")
    if decision.verdict.failed:
        with precision(BITS[0]):
            witness = {name: _as_rational(value) for name, value in decision.witness.items()}
        raise failure_at(witness, decision.explanation)
    return decision.verdict == Verdict.PROVED


def assert_holds(
    claim: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    strategies: Strategies | None = None,
    prove: bool = True,
    timeout: float = 2.0,
    examples: int = 300,
    seed: int = 0,
) -> Verdict:
    """Raise a `Counterexample`, with a simple witness, where the claim certainly fails or has no value.

    The claim may be a Python function that returns True or False. Its arguments are the variables, and come
    as exact numbers on which arithmetic, comparisons and NumPy's functions are rigorous. `strategies` draws
    the variables that it names, such as lists; the others range over the hypotheses.

    A claim that survives `examples` points and a descent from the closest goes to the prover for `timeout`
    seconds, unless `prove` is off. The result is `proved`, or else `supported`.

    >>> print(assert_holds("log(1 + x) <= x", given="x >= 0", timeout=30))
    proved
    """
    __tracebackhide__ = True
    require_flags(prove=prove)
    require_kind(Mapping | None, "a dictionary of names and strategies", strategies=strategies)
    timeout = checked_seconds(timeout)
    check: Check
    if is_function := callable(claim) and not hasattr(claim, "free_symbols"):
        mentioned = read_claim("0 = 0", given).variables + tuple(map(read_name, strategies or ()))
        arguments = arguments_of(claim, mentioned)
        if not arguments:
            raise InputError("the function has no argument to vary")
        read = read_claim(about(arguments.values()), given, integers)
        check = partial(_check_function, claim, arguments)
    else:
        read = read_claim(claim, given, integers)
        check = partial(_check_claim, read.relations)
    drawn = read_strategies(strategies, read)
    provable = prove and not (is_function or drawn)
    try:
        hunt(check, read, drawn, examples, seed)
    except InputError:
        # The prover can do without points, and can sum a series.
        if provable and _proved(read, timeout):
            return Verdict.PROVED
        raise
    return Verdict.PROVED if provable and _proved(read, timeout) else Verdict.SUPPORTED
