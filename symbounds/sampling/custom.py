"""A user's own experiment, from a few NumPy functions."""

import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from symbounds.bounds import Bound, Symbol
from symbounds.catalog import resolve
from symbounds.enclosures.balls import is_whole
from symbounds.errors import InputError, require_kind
from symbounds.formulas import Readable, read_formula, read_name, read_names, read_relations
from symbounds.sampling.experiments import SENSES, Experiment, Plan, Point, spelt
from symbounds.sampling.methods import IMPORTANCE, Array, Exact, Method, Trials, weight_scale

Function = Callable[..., Any]
_PILOT = 3


def experiment(
    sampler: Function,
    statistic: Function,
    bound: Readable,
    *,
    sense: str | None = None,
    given: Readable = (),
    integers: Readable = (),
    between: tuple[float, float] | None = None,
    exact: Readable = None,
    proposal: Function | None = None,
    log_weight: Function | None = None,
    max_log_weight: Readable = None,
    defaults: Mapping[str, Readable] | None = None,
    name: str = "experiment",
) -> Experiment:
    """The claim that the mean of a statistic is at most `bound` (or, with `sense`, at least or equal to it).

    `sampler(rng, trials, ...)` draws independent trials from the NumPy generator `rng`, and
    `statistic(sample, ...)` gives one value for each: a boolean for a probability, or a number. Further
    arguments of either are the experiment's parameters, passed by name. Numbers get a valid interval from
    their range, `between`, and otherwise an approximate one that refutes nothing.

    `exact` is a formula for the mean, where one is known. For a rare event, `proposal` draws as the sampler
    does but from a law that hits the event often, and `log_weight(sample, ...)` is the log of the true
    density over the proposal's. The formula `max_log_weight` bounds it on the event; without one the upper
    end of the interval is approximate.

    >>> coins = experiment(lambda rng, trials, n: rng.binomial(n, 0.5, trials), lambda k: k == 0, "1/n")
    >>> print(simulate(coins, n=4).verdict)
    supported
    """
    require_kind(str | None, "text", sense=sense, name=name)
    require_kind(Mapping | None, "a dictionary of names and values", defaults=defaults)
    claim = resolve(bound)
    sense = sense or claim.op
    if sense not in SENSES:
        raise InputError(f"sense must be <=, >= or =, not {sense!r}")
    if (proposal is None) != (log_weight is None):
        raise InputError("importance sampling needs both proposal and log_weight")
    recipe = _Recipe(
        _Call.of(sampler, "sampler", 2),
        _Call.of(statistic, "statistic", 1),
        None if between is None else _read_range(between),
        None if exact is None else read_formula(exact),
        None if proposal is None else _Call.of(proposal, "proposal", 2),
        None if log_weight is None else _Call.of(log_weight, "log_weight", 1),
        None if max_log_weight is None else read_formula(max_log_weight),
    )
    calls = [each for each in (recipe.sampler, recipe.statistic, recipe.proposal, recipe.log_weight) if each]
    names = [each for call in calls for each in call.arguments.values()]
    names += [each for formula in (recipe.exact, recipe.ceiling) if formula for each in formula.variables]
    claim = replace(
        claim,
        op=sense,
        given=claim.given + read_relations(given),
        integers=claim.integers.union(read_names(integers)),
    )
    return Experiment(
        name,
        "E[statistic]",
        claim,
        recipe.prepare,
        tuple(_symbol(claim, each) for each in dict.fromkeys(names)),
        defaults=spelt(defaults or {}),
    )


def _symbol(claim: Bound, name: str) -> Symbol:
    return replace(claim.symbol(name), given=None)


def _read_range(between: Any) -> tuple[float, float]:
    """The ends as floats, moved outward if they are not floats already."""
    pair = isinstance(between, tuple | list) and len(between) == 2
    if not (pair and all(isinstance(end, numbers.Real) for end in between) and between[0] < between[1]):
        raise InputError("between must be two numbers, the smaller first; either may be infinite")
    low, high = (
        float(end) if float(end) == end else math.nextafter(float(end), way)
        for end, way in zip(between, (-math.inf, math.inf), strict=True)
    )
    return low, high


@dataclass(frozen=True)
class _Call:
    """A user's function, and the parameter that each of its further arguments stands for."""

    function: Function
    role: str
    arguments: Mapping[str, str]

    @classmethod
    def of(cls, function: Function, role: str, leading: int) -> "_Call":
        try:
            signature = inspect.signature(function)
            taken = signature.bind_partial(*[None] * leading).arguments
        except (TypeError, ValueError):
            form = "(rng, trials, ...)" if leading == 2 else "(sample, ...)"
            raise InputError(f"the {role} must be a function of {form}") from None
        further = [
            each.name
            for each in signature.parameters.values()
            if each.name not in taken
            and each.default is each.empty
            and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
        return cls(function, role, {each: read_name(each.rstrip("_")) for each in further})

    def at(self, point: Point) -> Function:
        values = {argument: _python_value(point, name) for argument, name in self.arguments.items()}
        return partial(_guarded, self.function, self.role, values)


def _python_value(point: Point, name: str) -> int | float | Array:
    if point.values[name].op == "vector":
        return point.reals(name)
    return point.integer(name) if is_whole(point.number(name)) else point.real(name)


def _guarded(function: Function, role: str, values: Mapping[str, Any], *arguments: Any) -> Any:
    try:
        return function(*arguments, **values)
    except Exception as error:
        raise InputError(f"the {role} raised {type(error).__name__}: {error}") from error


def _one_each(role: str, result: Any, size: int) -> Array:
    values = np.asarray(result)
    if values.shape != (size,) or values.dtype.kind not in "biuf":
        raise InputError(
            f"the {role} must give one number or boolean for each of {size} trials, but gave"
            f" {values.dtype} of shape {values.shape}; reduce along axis=1"
        )
    return values


def _events(statistic: Function, sample: Any, size: int) -> Array:
    values = _one_each("statistic", statistic(sample), size)
    if values.dtype != bool:
        raise InputError("here the statistic must give booleans: whether the event happened")
    return values


def _draw_events(sampler: Function, statistic: Function, rng: np.random.Generator, size: int) -> Array:
    return _events(statistic, sampler(rng, size), size)


def _draw_values(sampler: Function, statistic: Function, rng: np.random.Generator, size: int) -> Array:
    return _one_each("statistic", statistic(sampler(rng, size)), size)


def _draw_log_weights(
    proposal: Function, statistic: Function, log_weight: Function, rng: np.random.Generator, size: int
) -> Array:
    sample = proposal(rng, size)
    return np.where(
        _events(statistic, sample, size), _one_each("log_weight", log_weight(sample), size), -np.inf
    )


def _draw_weights(
    log_weights: Function, shift: float, most: float, rng: np.random.Generator, size: int
) -> Array:
    logs = log_weights(rng, size) - shift
    if logs.max() > math.log(most):
        raise InputError(f"log_weight reached {logs.max() + shift:.9g} on the event, above max_log_weight")
    weights: Array = np.minimum(np.exp(np.minimum(logs, 700)), most)
    return weights


def _pilot(sampler: Function, role: str, rng: np.random.Generator) -> tuple[Any, int]:
    """A sample of a few trials, and how many numbers one trial holds, which sets the size of a batch."""
    before = str(rng.bit_generator.state)
    sample = sampler(rng, _PILOT)
    if str(rng.bit_generator.state) == before:
        raise InputError(f"the {role} must draw from the generator that it is given, or trials may repeat")
    return sample, max(1, _count_numbers(sample) // _PILOT)


def _count_numbers(sample: Any) -> int:
    if isinstance(sample, tuple | list | dict):
        return sum(map(_count_numbers, sample.values() if isinstance(sample, dict) else sample))
    return int(np.size(sample))


@dataclass(frozen=True)
class _Recipe:
    sampler: _Call
    statistic: _Call
    between: tuple[float, float] | None
    exact: Readable
    proposal: _Call | None
    log_weight: _Call | None
    ceiling: Readable

    def prepare(self, point: Point) -> Plan:
        sampler, statistic = self.sampler.at(point), self.statistic.at(point)
        sample, width = _pilot(sampler, "sampler", point.rng)
        if _one_each("statistic", statistic(sample), _PILOT).dtype == bool:
            between: tuple[float, float] = (0, 1)
            plain = Trials(partial(_draw_events, sampler, statistic), width=width)
        else:
            between = self.between or (-math.inf, math.inf)
            plain = Trials(partial(_draw_values, sampler, statistic), width=width, between=between)
        methods: list[Method] = []
        if self.exact:
            methods.append(Exact(partial(point.number, self.exact), f"the formula {self.exact}"))
        if self.proposal and self.log_weight:
            methods.append(
                self._importance(point, self.proposal.at(point), statistic, self.log_weight.at(point))
            )
        return Plan((*methods, plain), between=between)

    def _importance(
        self, point: Point, proposal: Function, statistic: Function, log_weight: Function
    ) -> Trials:
        """Weights are taken relative to exp(shift), so that probabilities far below 1e-308 are in reach."""
        log_weights = partial(_draw_log_weights, proposal, statistic, log_weight)
        method = Trials(log_weights, IMPORTANCE, _pilot(proposal, "proposal", point.rng)[1])
        if self.ceiling:
            # The margin lets a weight that equals its bound be rounded up.
            shift, most = point.real(self.ceiling), 1 + 1e-6
        else:
            seen = float(log_weights(point.rng, method.batch).max())
            shift, most = seen if math.isfinite(seen) else 0.0, math.inf
        draw = partial(_draw_weights, log_weights, shift, most)
        return replace(method, draw=draw, between=(0, most), scale=weight_scale(shift))
