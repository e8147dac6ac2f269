"""An experiment: a claimed bound, and a recipe for measuring the quantity that it bounds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
from flint import arb

from symbounds.bounds import Bound, Symbol
from symbounds.catalog import resolve
from symbounds.deadlines import time_limit
from symbounds.enclosures import enclose
from symbounds.enclosures.balls import Imprecise, Number, fraction, is_exact
from symbounds.enclosures.points import point_of, value_at, with_enough_precision
from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Formula, Readable, read_formula, read_name, read_relations, variable
from symbounds.sampling.estimating import BITS
from symbounds.sampling.methods import Array, Method

SENSES = {"<=": "<=", "<": "<=", ">=": ">=", ">": ">=", "=": "="}


def number_at(formula: Readable, values: Mapping[str, Formula]) -> Number:
    """A rational where the formula has one, and otherwise a ball with at least 100 correct bits."""
    formula = read_formula(formula)
    needed = {name: values[name] for name in formula.variables if name in values}
    found: list[Number] = []

    def attempt() -> None:
        found.append(value_at(formula, point_of(needed)))
        if not is_exact(found[-1]) and found[-1].rel_accuracy_bits() < 100:
            raise Imprecise

    try:
        with time_limit():
            with_enough_precision(attempt, BITS, 3000)
    except Imprecise:
        if not found:
            raise InputError(f"cannot enclose {formula}: it is too large, or on the edge of a jump") from None
    return found[-1]


@dataclass(frozen=True)
class Point:
    """The values of an experiment's parameters. `rng` is for what is drawn once, such as a random class."""

    values: Mapping[str, Formula]
    choices: Mapping[str, str]
    rng: np.random.Generator

    def number(self, formula: Readable) -> Number:
        return number_at(formula, self.values)

    def real(self, formula: Readable) -> float:
        return float(arb(self.number(formula)))

    def rational(self, formula: Readable) -> Fraction:
        if not is_exact(value := self.number(formula)):
            raise InputError(f"{formula} must be a rational number here")
        return fraction(value)

    def integer(self, formula: Readable, most: int | None = None) -> int:
        """The value of a formula that is an integer, refused past the limit `most`."""
        if most is not None and self.number(formula) > most:
            raise InputError(f"this experiment takes {formula} up to {most:,}")
        return int(self.rational(formula))

    def reals(self, name: str) -> Array:
        return np.array([self.real(entry) for entry in self.values[name].args])


@dataclass(frozen=True)
class Plan:
    """The methods available at one point, strongest first.

    `derived` gives values to names in the bound that the experiment works out itself, and `notes` are
    lines for the report. The quantity lies in `between` for trivial reasons, so a bound outside is vacuous.
    """

    methods: tuple[Method, ...]
    derived: Mapping[str, Formula] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    between: tuple[float, float] = (0, 1)


@dataclass(frozen=True, repr=False)
class Experiment:
    """The claim that `quantity` is at most, at least or equal to the right side of `claim`.

    `symbols` and `given` add to the claim's own parameters and hypotheses. `choices` are parameters whose
    values are words, the first being the default. `optional` parameters may be left without a value, and
    `derived` names get theirs from `prepare`. Build a simple one with `symbounds.experiment`.
    """

    name: str
    quantity: str
    claim: Bound
    prepare: Callable[[Point], Plan]
    symbols: tuple[Symbol, ...] = ()
    given: Readable = ()
    defaults: Mapping[str, Readable] = field(default_factory=dict)
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    optional: tuple[str, ...] = ()
    derived: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Experiment({self.name!r})"

    def __str__(self) -> str:
        settings = [f"{name}={'|'.join(words)}" for name, words in self.choices.items()]
        for name in self.parameters:
            default = self.defaults.get(name, "...")
            settings.append(f"[{name}=...]" if name in self.optional else f"{name}={default}")
        return f"{self.name} {' '.join(settings)}\n    {self.quantity} {self.sense} {self.claim.formula}"

    @property
    def sense(self) -> str:
        """A simulation cannot tell < from <=."""
        return SENSES[self.claim.op]

    @property
    def parameters(self) -> tuple[str, ...]:
        names = (*(symbol.name for symbol in self.symbols), *self.claim.names)
        return tuple(name for name in dict.fromkeys(names) if name not in self.derived)

    def symbol(self, name: str) -> Symbol:
        return next((each for each in self.symbols if each.name == name), self.claim.symbol(name))

    def with_bound(self, bound: Readable) -> "Experiment":
        """The same quantity under the same hypotheses, against a formula, a catalogue name or a `Bound`."""
        other = resolve(bound)
        if other.left is not None and SENSES[other.op] != self.sense:
            raise InputError(f"{self.name} tests a claim with {self.sense}, but the bound has {other.op}")
        known = {symbol.name for symbol in self.claim.symbols}
        claim = replace(
            self.claim,
            right=other.formula,
            parts=(),
            given=self.claim.hypotheses + other.hypotheses,
            integers=self.claim.integers | other.integers,
            symbols=(*self.claim.symbols, *(each for each in other.symbols if each.name not in known)),
        )
        return replace(self, claim=claim)

    def read(self, sources: Mapping[str, Readable]) -> tuple[dict[str, Formula], dict[str, str]]:
        """The values and choices, with defaults filled in. A value that breaks a hypothesis is refused."""
        sources = {**self.defaults, **spelt(sources)}
        choices = {name: str(sources.pop(name, words[0])).strip() for name, words in self.choices.items()}
        for name, word in choices.items():
            if word not in self.choices[name]:
                raise unknown_name(name, word, self.choices[name])
        for name in sources:
            if name in self.derived:
                raise InputError(f"{name} cannot be given a value: {self.name} works it out")
            if name not in self.parameters:
                raise unknown_name("parameter", name, (*self.parameters, *self.choices))
        if missing := [name for name in self.parameters if name not in (*sources, *self.optional)]:
            raise InputError(f"missing a value for {', '.join(missing)}")
        return self.admit(sources), choices

    def admit(self, sources: Mapping[str, Readable]) -> dict[str, Formula]:
        """Pass values through a bound that lists them and carries every hypothesis."""
        ranges = read_relations([symbol.given for symbol in self.symbols if symbol.given])
        carrier = Bound(
            Formula("vector", tuple(map(variable, sources))),
            given=(*ranges, *self.claim.hypotheses, *read_relations(self.given)),
            integers=self.claim.integers | {symbol.name for symbol in self.symbols if symbol.integer},
            symbols=tuple(map(self.symbol, sources)),
            name=self.name,
        )
        values = dict(zip(sources, carrier.substitute(sources).formula.args, strict=True))
        for name, value in values.items():
            if value.variables:
                raise InputError(f"missing a value for {value.variables[0]}, which {name} mentions")
            for entry in value.args if value.op == "vector" else (value,):
                enclose(entry, digits=3)
        return values


def spelt(sources: Mapping[str, Readable]) -> dict[str, Readable]:
    """Each name in its one spelling. Python's keywords take an underscore: class_ is class."""
    return {read_name(name.rstrip("_") if isinstance(name, str) else name): v for name, v in sources.items()}
