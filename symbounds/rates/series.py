"""Sums with more and more terms, by the theorem of Stolz and Cesàro."""

from contextlib import suppress
from functools import lru_cache

from symbounds.formulas import Formula, apply, variable
from symbounds.prover.core.facts import POSITIVE
from symbounds.prover.core.goals import over_index
from symbounds.prover.core.normal import ONE, normal, power
from symbounds.prover.core.terms import Invalid, Term, grouped, product
from symbounds.rates.germs import BEYOND, Eventually, Trend
from symbounds.rates.parameters import Parameters, Setting


def _primitive(summand: Term, facts: Eventually) -> Term:
    """S with S(k) - S(k - 1) equivalent to the summand, and of one sign for large k."""
    if not (germ := facts.germ(summand)):
        raise Invalid("the summand has no leading term")
    k = variable(facts.name)
    scale, ln = product(1, germ.scale).formula, apply("log", k)
    for guess in (scale * k, scale, scale * k * ln, scale * k * ln * apply("log", ln)):
        step = facts.germ(normal(guess - guess.substitute({k.name: k - 1}), facts))
        if step and step.scale == germ.scale:
            return normal(guess, facts) * germ.coefficient * power(step.coefficient, -1, facts)
    raise Invalid("no primitive is found")


@lru_cache(maxsize=8)
def _tail(parameters: Parameters, name: str) -> Eventually:
    """Sums with one summand share its expansions."""
    return Eventually(parameters, name)


def partial_sum(series: Formula, facts: Setting) -> list[tuple[Term, Formula | None]]:
    """The sum as a combination of sums, each with an equivalent, or with None if it has a positive limit.

    The first index must be fixed, and the last must tend to infinity. The list is empty if none is found.
    """
    with suppress(*BEYOND):
        name, body, inside = over_index(facts, series, facts.parameters.names)
        tail = _tail(facts.parameters, name)
        parts: list[tuple[Term, Formula | None]] = []
        for key, coefficient in grouped(normal(body, inside), lambda atom: name in atom.variables).items():
            summand = product(1, key)
            if not summand.variables - {name} <= facts.parameters.names:
                return []
            primitive = _primitive(summand, tail)
            trend = tail.trend(primitive, ONE)
            if trend == Trend.GROWS:
                parts.append((coefficient, primitive.formula.substitute({name: series.args[2]})))
            elif trend == Trend.VANISHES and inside.sign(summand) == POSITIVE:
                parts.append((coefficient, None))
            else:
                return []
        return parts
    return []
