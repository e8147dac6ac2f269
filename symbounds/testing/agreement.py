"""`assert_agrees`: a function in floats against the enclosure of a bound."""

import math
import numbers
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb

from symbounds.catalog import resolve
from symbounds.enclosures.balls import Imprecise, Number, is_exact
from symbounds.enclosures.points import value_at
from symbounds.errors import InputError, require_kind, unknown_name
from symbounds.formulas import Claim, Formula, Readable, read_claim
from symbounds.testing.holding import arguments_of, refuse_long_sums
from symbounds.testing.hunting import Outcome, Strategies, about, hunt, read_strategies
from symbounds.testing.regions import Point, as_number, numbers_of

# Arguments come within 1e-6 of an edge, and go out to 1e6.
_REACH = math.log(1e6)
_SENSES = ("=", ">=", "<=")


def _floats(value: Any) -> Any:
    return np.array([_floats(entry) for entry in value]) if isinstance(value, tuple) else float(arb(value))


def _blurred(value: Any) -> Any:
    """What a few roundings could turn it into. 0 and 1 stay, as they are often the edge of a domain."""
    if isinstance(value, tuple):
        return tuple(map(_blurred, value))
    return value if value in (0, 1) else arb(value) * arb(1, 2.0**-50)


@dataclass(frozen=True)
class _Agreement:
    function: Callable[..., Any]
    arguments: Mapping[str, str]
    formula: Formula
    integers: frozenset[str]
    sense: str
    relative: float
    absolute: float

    def __call__(self, point: Point) -> Outcome | None:
        values = numbers_of(point, self.formula.variables)
        refuse_long_sums(self.formula, values)
        exact = value_at(self.formula, values)
        # Near a jump or a cancellation, the rounding of an argument matters more than any tolerance.
        nearby = arb(
            value_at(self.formula, {k: v if k in self.integers else _blurred(v) for k, v in values.items()})
        )
        if not abs(nearby) < sys.float_info.max:
            return None
        if not is_exact(exact) and exact.rad() > abs(exact) * 2.0**-60 + sys.float_info.min:
            raise Imprecise
        expected = f"{self.formula} is {arb(exact).str(17, radius=False)}"
        try:
            result = self.function(
                **{key: self._argument(point, name) for key, name in self.arguments.items()}
            )
        except (ArithmeticError, ValueError) as error:
            return Outcome(f"the function raised {type(error).__name__} ({error}), but {expected}")
        if not isinstance(result, numbers.Real):
            raise InputError(f"the function must return a real number, but returned {result!r:.60}")
        if self._is_off(float(result), nearby):
            return Outcome(f"the function gives {result}, but {expected}")
        return Outcome()

    def _argument(self, point: Point, name: str) -> Any:
        return int(point[name]) if name in self.integers else _floats(as_number(point[name]))

    def _is_off(self, result: float, nearby: Number) -> bool:
        allowed = nearby + arb(0, (abs(nearby) * self.relative + self.absolute + sys.float_info.min).upper())
        above, below = result > allowed, result < allowed
        return math.isnan(result) or (above and self.sense != ">=") or (below and self.sense != "<=")


def assert_agrees(
    function: Callable[..., Any],
    bound: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    values: Mapping[str, Readable] | None = None,
    sense: str = "=",
    relative: float = 1e-9,
    absolute: float = 0.0,
    strategies: Strategies | None = None,
    examples: int = 300,
    seed: int = 0,
) -> None:
    """Raise a `Counterexample` if a function in floats strays from a formula, a `Bound` or a catalogue entry.

    The function gets the bound's parameters by name, within its hypotheses and `given`, as floats, ints and
    arrays. `values` replaces parameters that it does not take. With `sense=">="` it may be above the bound
    by any amount, and with "<=" below.

    >>> assert_agrees(lambda t, n: (t / n) ** 0.5, "sqrt(t/n)", given="t > 0, n >= 1")
    """
    __tracebackhide__ = True
    require_kind(numbers.Real, "a number", relative=relative, absolute=absolute)
    if str(sense) not in _SENSES:
        raise unknown_name("sense", str(sense), _SENSES)
    if not (0 <= relative < 1 and 0 <= absolute < math.inf):
        raise InputError(
            "the relative tolerance must be in [0, 1), and the absolute one finite and at least 0"
        )
    found = resolve(bound, values)
    claim = read_claim(
        Claim(about(found.names) or read_claim("0 = 0").relations, found.hypotheses, found.integers),
        given,
        integers,
    )
    arguments = arguments_of(function, claim.variables)
    for name in arguments.values():
        if name not in claim.variables:
            raise unknown_name("parameter of the bound", name, claim.variables)
    drawn = read_strategies(strategies, claim)
    for name in found.names:
        if found.symbol(name).vector and name not in drawn:
            raise InputError(f"{name} is a list: give it a strategy, such as weight_vectors(), or a value")
    check = _Agreement(function, arguments, found.formula, claim.integers, sense, relative, absolute)
    hunt(check, claim, drawn, examples, seed, _REACH)
