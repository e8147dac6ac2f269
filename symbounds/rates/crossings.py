"""The last point at which two formulas in one variable cross, enclosed by intervals or by the prover."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from functools import cached_property
from typing import Any

from symbounds.enclosures.balls import Imprecise, precision
from symbounds.enclosures.decimals import decimal_string
from symbounds.errors import InputError
from symbounds.formulas import INFINITY, Claim, Formula, Relation, number, read_formula, variable
from symbounds.prover.constants import MAX_DIGITS, BestConstant, constant_here
from symbounds.prover.core.checker import BITS
from symbounds.prover.core.claims import domain_facts
from symbounds.prover.core.normal import normal
from symbounds.prover.core.terms import symbol
from symbounds.prover.decision import Decision
from symbounds.prover.proving import prove, prove_here
from symbounds.rates.existence import before_poles
from symbounds.rates.regime import ZERO, Limit, Regime
from symbounds.rates.sandwiches import SANDWICHED
from symbounds.rates.sieve import Sieve
from symbounds.rates.walking import Walk
from symbounds.verdicts import Verdict

DIGITS = 6


@dataclass(frozen=True)
class Crossover:
    """The side `smaller`, "f" or "g", is at most the other wherever `name` is `holds` (">=" or "<=") `value`.

    The best such value lies between `lower` and `upper`; for an integer they agree when it is known exactly.
    All three are None when the inequality holds throughout, so that there is no crossing.

    >>> crossover("100*log(n)/n", "1/sqrt(n)", "n -> oo", integers="n").value
    Decimal('2122265')
    """

    name: str
    smaller: str
    holds: str
    lower: Decimal | None
    upper: Decimal | None
    # The prover's decision; or, where intervals showed the inequality, its claim on the whole range.
    source: Decision | Claim = field(repr=False, compare=False)

    @cached_property
    def proof(self) -> Decision:
        """The prover's decision on the inequality. It is sought on first use, and may be unknown."""
        if isinstance(self.source, Decision):
            return self.source
        edges = [] if self.value is None else [read_formula(self.value)]
        beyond = (Relation(variable(self.name), self.holds, edge) for edge in edges)
        return prove(replace(self.source, given=(*self.source.given, *beyond)))

    @property
    def value(self) -> Decimal | None:
        return self.upper if self.holds == ">=" else self.lower

    def __str__(self) -> str:
        claim = "f <= g" if self.smaller == "f" else "g <= f"
        if self.value is None:
            return f"{claim} throughout"
        claim += f" for {self.name} {self.holds} {decimal_string(self.value)}"
        other = self.lower if self.holds == ">=" else self.upper
        if other is None:
            return claim
        return claim + (
            ", and no further"
            if other == self.value
            else f", and the edge lies between that and {decimal_string(other)}"
        )

    def record(self) -> dict[str, Any]:
        low, high = (None if end is None else decimal_string(end) for end in (self.lower, self.upper))
        return {
            "variable": self.name,
            "smaller": self.smaller,
            "holds": self.holds,
            "lower": low,
            "upper": high,
        }


def is_explicit(regime: Regime) -> bool:
    return len(regime.names) == len(regime.limits) == 1 and bool(regime.limits[0].side)


def _threshold(claim: Claim, name: str, holds: str, digits: int, seconds: float) -> BestConstant | None:
    if seconds <= 0:
        return None
    best = constant_here(claim, name, digits, seconds)
    failing = best.lower if best.holds == ">=" else best.upper
    if best.holds not in (None, holds) and failing is not None:
        # That was a crossing on the way out to the other end of the range.
        nearer = (*claim.given, Relation(variable(name), holds, read_formula(failing)))
        best = constant_here(replace(claim, given=nearer), name, digits, max(seconds - best.seconds, 0.01))
        if best.holds is None:
            return None
    return best if best.holds in (None, holds) else None


def _fails_at(claim: Claim, name: str, value: int) -> bool:
    at = Relation(variable(name), "=", number(value))
    verdict = prove_here(replace(claim, given=(*claim.given, at)), 1).verdict
    return verdict in (Verdict.REFUTED, Verdict.UNDEFINED)


def _among_integers(claim: Claim, real: Crossover) -> Crossover | None:
    """The crossover of an integer that tends to infinity, from that of the real variable."""
    if real.upper is None:
        return real
    first = math.ceil(real.upper)
    if first >= 10**MAX_DIGITS:
        return (
            real
            if real.lower and _fails_at(claim, real.name, int(real.lower)) and real.lower == int(real.lower)
            else None
        )
    for failing in (first - 1, first - 2, math.floor(real.lower or 0)):
        if _fails_at(claim, real.name, failing):
            return replace(real, lower=Decimal(failing + 1), upper=Decimal(first))
    return None


def _range(regime: Regime) -> tuple[Relation, ...]:
    """A variable that tends to infinity keeps its sign, unless the hypotheses say where it starts."""
    (limit,) = regime.limits
    offset, facts = limit.offset(limit.side), domain_facts(Claim((), regime.given))
    starts = limit.point == INFINITY and facts.range(normal(offset, facts))[0].is_finite()
    return regime.given if starts else (*regime.given, Relation(offset, ">", number(0)))


def _by_intervals(claim: Claim, limit: Limit, smaller: str, holds: str, deadline: float) -> Crossover | None:
    outwards, span = limit.point == INFINITY, domain_facts(claim).range(symbol(limit.name).term)
    if limit.point not in (INFINITY, ZERO) or not span[0] >= 0 or (claim.integers and not outwards):
        return None
    with suppress(Imprecise, InputError):
        edge = Walk(claim, span, outwards, MAX_DIGITS if claim.integers else DIGITS, deadline).edge()
        if edge is None:
            return Crossover(limit.name, smaller, holds, None, None, claim)
        failing, safe = edge
        if claim.integers and safe <= 10**MAX_DIGITS:
            failing += 1
        return Crossover(limit.name, smaller, holds, min(failing, safe), max(failing, safe), claim)
    return None


def _by_prover(claim: Claim, name: str, smaller: str, holds: str, seconds: float) -> Crossover | None:
    def found(claim: Claim, digits: int, seconds: float) -> Crossover | None:
        if not (best := _threshold(claim, name, holds, digits, seconds)) or best.proof is None:
            return None
        low, high = (
            end if end is None or end < 10**MAX_DIGITS else end.normalize(Context(60))
            for end in (best.lower, best.upper)
        )
        return Crossover(name, smaller, holds, low, high, best.proof)

    if not claim.integers:
        return found(claim, DIGITS, seconds)
    # The prover is quicker on the reals.
    reals, end = replace(claim, integers=frozenset()), time.monotonic() + seconds
    real = found(reals, MAX_DIGITS, 0.8 * seconds) if holds == ">=" else None
    return (real and _among_integers(reals, real)) or found(claim, DIGITS, end - time.monotonic())


def crossover_here(
    f: Formula, g: Formula, regime: Regime, seconds: float, longest: float = math.inf
) -> Crossover | None:
    """Where intervals fail the prover is asked, if at most `longest` parts have the variable."""
    start = time.monotonic()
    with precision(BITS):
        smaller = is_explicit(regime) and Sieve([f, g], before_poles([f, g], regime)).eventually_smaller()
        if not smaller:
            return None
        (limit,) = regime.limits
        holds = ">=" if (limit.point == INFINITY) == (limit.side > 0) else "<="
        relation = Relation(f, "<=", g) if smaller == "f" else Relation(g, "<=", f)
        claim = Claim((relation,), _range(regime), regime.integers)
        if found := _by_intervals(claim, limit, smaller, holds, start + seconds):
            return found
    ops = [part.op for part in (f - g).walk() if part.variables]
    # The prover has no expansion of those functions, so it would search until the time is up.
    if len(ops) > longest or not SANDWICHED.isdisjoint(ops):
        return None
    return _by_prover(claim, limit.name, smaller, holds, start + seconds - time.monotonic())
