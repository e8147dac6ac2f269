"""A weaker bound, in fewer terms or in a given form, and how near its constants are to the best."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_FLOOR, Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from symbounds.bounds.bound import Bound
from symbounds.bounds.partwise import with_sums_named
from symbounds.bounds.reasoning.clock import Clock
from symbounds.bounds.reasoning.context import Context, taken_positive
from symbounds.bounds.reasoning.scalars import Scalar, lists_in, scalar, unrolled
from symbounds.bounds.reasoning.tape import Tape, in_decimals
from symbounds.bounds.simplifying.grouping import Group, Weakener, rounded
from symbounds.bounds.simplifying.simplification import Constant, Simplification
from symbounds.bounds.simplifying.suprema import Landscape, ratio
from symbounds.enclosures.balls import Imprecise, rational
from symbounds.enclosures.points import holds_at, point_of, value_at
from symbounds.errors import InputError
from symbounds.formulas import Claim, Formula, Relation, number, read_formula, variable
from symbounds.formulas.tree import combined
from symbounds.prover.core.terms import Invalid, grouped, symbol
from symbounds.prover.search.domains import Sample

CONSTANT = "C"


def _trial_lists(bound: Bound) -> list[Mapping[str, Any]]:
    names = {
        name
        for each in (bound.formula, *(r.left - r.right for r in bound.hypotheses))
        for name in lists_in(each)
    }
    known = point_of({name: body for name, body in bound.lists.items() if not body.variables})
    return [
        known | dict.fromkeys(names, (rational(Fraction(1, k)),) * k) for k in ((1, 2, 16) if names else (1,))
    ]


class _CloseEnough(Exception):
    pass


def _at_least(bound: Bound, rest: Formula, group: Group, landscape: Landscape) -> Decimal | None:
    """The largest (bound - rest)/shape that is enclosed at a point which meets every hypothesis."""
    needed, hypotheses = (
        (bound.right - rest) / group.shape,
        [*bound.given, Relation(group.shape, ">", number(0))],
    )
    parts = [(name, dict(bound.parts)[name]) for name in bound.scalar_definitions]
    best = arb(0)

    def height(lists: Mapping[str, Any], sample: Sample) -> float:
        nonlocal best
        point = {name: sample.values[symbol(name)].mid().fmpq() for name in landscape.context.names} | dict(
            lists
        )
        with suppress(InputError, Imprecise):
            for name, body in parts:
                point[name] = value_at(body, point)
            value = arb(value_at(needed, point)).lower()
            if value > best and all(holds_at(each, point) for each in hypotheses):
                best = value
            if best > float(group.factor) / 1.03:
                raise _CloseEnough
            return float(value.log()) if value > 0 else -math.inf
        return -math.inf

    with suppress(_CloseEnough):
        options = [partial(height, lists) for lists in _trial_lists(bound)]
        start = landscape.domain.inside(group.tightest or ())
        landscape.highest(max(options, key=lambda each: each(start) if start else 0), group.tightest)
    return rounded(float(best) * (1 - 1e-12), 4, ROUND_FLOOR) if best > 0 else None


def _floors(plain: Scalar, bound: Bound, context: Context) -> Iterator[Relation]:
    """A number below each part that reads a known list."""
    for name, body in plain.named.items():
        if not lists_in(known := unrolled(body, bound.lists)):
            box = tuple(context.facts.range(symbol(each).term) for each in known.variables)
            if (reading := Tape(known, known.variables).over(box)) and reading.range[0] > 0:
                yield Relation(variable(name), ">=", read_formula(in_decimals(reading.range[0], 3).lower))


def _in_form(formula: Formula, form: Formula, weakener: Weakener) -> tuple[Group, Formula | None] | str:
    """The form's constant and the part of it that has none, or else why there is no constant."""
    context = weakener.context
    summands = form.args if form.op == "add" else (form,)
    if CONSTANT in form.variables and CONSTANT not in formula.variables:
        (scaled, *more), fixed = (
            [each for each in summands if (CONSTANT in each.variables) == has] for has in (True, False)
        )
        if more or grouped(context.term(scaled), lambda atom: CONSTANT in atom.variables).keys() != {
            ((symbol(CONSTANT), 1),)
        }:
            raise InputError(
                f"{CONSTANT} must be a factor of one term of the form, as in m + {CONSTANT}*log(n)/n"
            )
        shape = scaled.transform(
            lambda node: (
                combined("mul", [a for a in node.args if a != variable(CONSTANT)] or [number(1)])
                if node.op == "mul"
                else node
            )
        ).substitute({CONSTANT: number(1)})
    else:
        shape, fixed = form, []
    less = combined("add", fixed) if fixed else None
    excess, unit = context.term(formula - less if less else formula), context.term(shape)
    height = ratio(excess, unit)
    if not weakener.landscape.is_bounded(excess, unit):
        return (
            "no constant was found: the ratio to that form seems unbounded; narrow the range with hypotheses"
        )
    # A sum of plain terms is the easier to prove, unless it costs much of the constant.
    parts = weakener.summands(formula, inner=False)
    whole = combined("add", parts)
    linear = ratio(context.term(whole - less if less else whole), context.term(shape))
    close = weakener.landscape.highest(linear)[0] < weakener.landscape.highest(height)[0] + 0.03
    for each in ([parts, [formula]] if close else [[formula], parts])[: 1 + (whole != formula)]:
        if group := weakener.constant(each, shape, less):
            return group, less
    return "no constant was proved for that form"


def weaker_bound(original: Bound, form: Formula | None, clock: Clock) -> Simplification:
    bound = with_sums_named(original)
    plain = scalar(bound, clock, write_out=False)
    names = Claim((Relation(plain.formula, "=", number(0)),), plain.given).variables
    if form is not None:
        form = form.substitute(
            {name: body for name, body in bound.scalar_definitions.items() if name not in plain.named}
        )
        if strangers := [name for name in form.variables if name not in (*names, CONSTANT)]:
            raise InputError(f"the form uses {strangers[0]}, which is not in the bound")
    assumed = taken_positive([name for name in names if name not in plain.named], plain.given)
    context = Context(plain.given + assumed, plain.integers.intersection(names), clock, names)
    context = Context((*context.given, *_floors(plain, bound, context)), context.integers, clock, names)
    context.require_a_point()
    if not context.samples:
        raise Invalid("no point was found that meets the hypotheses")
    weakener = Weakener(context, insistent=form is not None)
    if form is None:
        groups = weakener.groups(plain.formula)
    elif isinstance(found := _in_form(plain.formula, form, weakener), str):
        return Simplification(original, note=found)
    else:
        groups = [Group(found[1], Decimal(1)), found[0]] if found[1] else [found[0]]
    bound = replace(bound, given=bound.given + assumed)
    constants = []
    for group in groups:
        if group.tightest is not None:
            rest = combined("add", [each.formula for each in groups if each is not group] or [number(0)])
            constants.append(
                Constant(group.shape, group.factor, _at_least(bound, rest, group, weakener.landscape))
            )
    right = combined(
        "add",
        [t for each in groups for t in (each.formula.args if each.formula.op == "add" else [each.formula])],
    )
    nodes = set(right.walk())
    constants += [
        Constant(g.shape, g.factor, None)
        for g in weakener.inner
        if g.tightest is not None and g.formula in nodes
    ]
    kept = filter(None, (right, bound.left, bound.failure, *(r.left - r.right for r in bound.given)))
    used = [name for each in kept for name in each.variables]
    for name in used:
        used += [each for each in dict(bound.parts).get(name, number(0)).variables if each not in used]
    weaker = replace(
        bound,
        right=right,
        op="<=" if bound.op == "=" else bound.op,
        parts=tuple(part for part in bound.parts if part[0] in used),
        name="",
        title=bound.title and f"{bound.title}, weakened",
        citation=bound.citation and f"After {bound.citation}",
    )
    return Simplification(weaker, True, tuple(constants), assumed)
