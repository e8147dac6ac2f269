"""A global minimum in numbers: a feasible point in decimals, and a bound below every value."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import islice, product

from symbounds.bounds.optimising.attainment import escapes, is_attained
from symbounds.bounds.optimising.branching import AIM, CLOSED, FLOOR, LOST, REMOTE, Search
from symbounds.bounds.optimising.charts import Chart, chart
from symbounds.bounds.optimising.optimum import Optimum
from symbounds.bounds.reasoning.context import GIVING_UP, Context
from symbounds.bounds.reasoning.tape import exactly, in_decimals
from symbounds.bounds.reasoning.untangling import untangled
from symbounds.enclosures import decide_at, enclose
from symbounds.enclosures.intervals import ZERO
from symbounds.errors import InputError
from symbounds.formulas import Formula, read_formula

DIGITS = 10
_NOT_CLOSED = "this is the best value found; a smaller one was not excluded"
_TOO_SMALL = "the values are too near 0 to be told apart; optimise their logarithm"


def _roundings(value: Formula, whole: bool) -> list[Formula]:
    """The nearest decimal, its neighbours, and last the number itself."""
    near = enclose(value, digits=DIGITS).value
    unit = Decimal(1).scaleb(near.adjusted() - DIGITS + 1 if near else -40)
    return (
        [value] if whole else [*(read_formula((near + k * unit).normalize() + 0) for k in (0, -1, 1)), value]
    )


def _feasible(exact: Mapping[str, Formula], context: Context) -> Iterator[dict[str, Formula]]:
    options = [_roundings(value, name in context.integers) for name, value in exact.items()]
    for values in islice(product(*options), 1024):
        point = dict(zip(exact, values, strict=True))
        with suppress(InputError):
            if all(decide_at(each, point) for each in context.given):
                yield point


def _in_coordinates(formula: Formula, found: Chart, context: Context) -> Formula:
    """Where variables meet, the normal form cancels what their places share, as in log(gamma/(s gamma))."""
    mapped = formula.substitute(found.places)
    if mapped == formula or len(set(formula.variables).intersection(found.places)) < 2:
        return mapped
    if formula.op == "add" or (sum(bool(arg.variables) for arg in formula.args) == 1 and formula.op != "log"):
        return formula.with_args(*(_in_coordinates(arg, found, context) for arg in formula.args))
    with suppress(*GIVING_UP):
        mapped = Context(found.given, (), context.clock).term(mapped).formula
    return mapped


def numeric_minimum(formula: Formula, names: Sequence[str], context: Context, aim: float = AIM) -> Optimum:
    found = chart(names, context)
    mapped = _in_coordinates(untangled(formula, context), found, context)
    search = Search(mapped, found, context, aim if len(found.names) < 3 else max(aim, CLOSED / 2))
    low = search.lower_bound()
    search.polish()
    result = Optimum(formula, tuple(names), note="no feasible point was found")
    if search.point is None:
        return result
    if not low > -LOST and any(
        abs(x) > LOST or 0 < abs(x) < 1 / LOST for x in (*search.point, min(search.best, -REMOTE))
    ):
        return replace(
            result, note="the values get smaller towards an end of the range, and may be unbounded"
        )
    coordinates = dict(zip(found.names, map(exactly, search.point), strict=True))
    exact = {name: found.places[name].substitute(coordinates) for name in names}
    for point in _feasible(exact, context):
        with suppress(InputError):
            value = enclose(formula, point, DIGITS + 2).upper
            break
    else:
        return result
    low = low if abs(low) > FLOOR or low == 0 else ZERO if low > 0 else -FLOOR
    limit = in_decimals(low, DIGITS + 2).lower if abs(low) < LOST**4 else None
    # A minimum of 0 has no relative gap: it is closed in on as far as the cells can be cut.
    vanishing = -(REMOTE**-2) < low <= 0 and search.vanishes()
    closed = vanishing or (limit is not None and 0 <= value - limit <= abs(value) * Decimal(CLOSED))
    # Below the floor the search tells no values apart, so the point may be far from the best one.
    if too_small := bool(0 < search.best < FLOOR and value > 0):
        closed = False
    nearest = {name: _roundings(x, name in context.integers)[0] for name, x in exact.items()}
    attained = closed and is_attained(search)
    far = dict(escapes(search)) if closed and not attained else {}
    on_an_open_end = not all(
        decide_at(each, nearest) for each in context.given if each.op in ("<", ">", "!=")
    )
    approached = not attained and (bool(far) or on_an_open_end)
    return replace(
        result,
        kind="numeric",
        value=read_formula(value),
        at=nearest | far if approached else point,
        limit=None if limit is None else read_formula(limit),
        attained=attained,
        matched=not (attained or approached),
        verified=closed,
        note="" if closed else _TOO_SMALL if too_small else _NOT_CLOSED,
    )
