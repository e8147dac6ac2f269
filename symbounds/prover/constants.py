"""The best constant for which a claim holds: one end proved, the other refuted."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

from symbounds.enclosures.balls import precision
from symbounds.enclosures.decimals import decimal_string
from symbounds.errors import checked_seconds, require_whole, unknown_name
from symbounds.formulas import (
    Claim,
    Formula,
    Readable,
    Relation,
    read_claim,
    read_formula,
    read_name,
    variable,
)
from symbounds.prover.core.checker import BITS
from symbounds.prover.core.terms import Invalid
from symbounds.prover.decision import Decision
from symbounds.prover.proving import prove_here
from symbounds.prover.search.thresholds import Threshold, thresholds
from symbounds.verdicts import Verdict
from symbounds.workers import Stopped, run_with_deadline

MAX_DIGITS = 12


@dataclass(frozen=True)
class BestConstant:
    """The best value lies between `lower` and `upper`; an end that was not established is None.

    `holds` is ">=" if the claim holds for every value from `upper` on, and "<=" if for every value up to
    `lower`: that is `proof`. `refutation` shows it to fail at the other end. For an integer that end is
    moved in by one, so the two are equal when the threshold is known exactly.

    >>> print(constant("x*(1 - x) <= c", "c", given="0 <= x <= 1").upper)
    0.25
    """

    claim: Claim
    name: str
    holds: str | None = None
    lower: Decimal | None = None
    upper: Decimal | None = None
    proof: Decision | None = None
    refutation: Decision | None = None
    seconds: float = 0.0

    @property
    def decided(self) -> bool:
        return self.proof is not None and (self.refutation is not None or self.holds is None)

    def __str__(self) -> str:
        if self.holds is None:
            finding = (
                f"it holds for every {self.name}"
                if self.proof is not None
                else f"no threshold in {self.name} was found"
            )
            return f"{self.claim}\n  {finding}"
        low, high = (decimal_string(end) if end is not None else "?" for end in (self.lower, self.upper))
        best = f"{'least' if self.holds == '>=' else 'greatest'} {self.name}"
        lines = [f"{best}: {low}" if low == high else f"{best}: between {low} and {high}", str(self.claim)]
        lines.append(
            f"proved for {self.name} {self.holds} {high if self.holds == '>=' else low}"
            if self.proof is not None
            else "no value was proved"
        )
        lines.append(
            f"{self.refutation.verdict} {self.refutation.explanation}"
            if self.refutation is not None
            else "no value was refuted"
        )
        return "\n  ".join(lines)

    def _repr_latex_(self) -> str:
        low, high = (r"?" if end is None else read_formula(end).latex for end in (self.lower, self.upper))
        return rf"${low} \le {variable(self.name).latex}^\star \le {high}$"

    def record(self) -> dict[str, Any]:
        ends = {
            key: None if end is None else decimal_string(end)
            for key, end in (("lower", self.lower), ("upper", self.upper))
        }
        witness = self.refutation.record()["witness"] if self.refutation is not None else None
        return {
            **ends,
            "holds": self.holds,
            "witness": witness,
            "claim": str(self.claim),
            "seconds": round(self.seconds, 4),
        }


def _rounded(value: Fraction, digits: int, up: bool, whole: bool) -> Decimal:
    if whole and abs(value) < 10**40:
        return Decimal(math.ceil(value) if up else math.floor(value))
    context = Context(digits, ROUND_CEILING if up else ROUND_FLOOR)
    return context.divide(value.numerator, value.denominator).normalize(context)


def _ends(found: Threshold, outward: int, digits: int, whole: bool, proved: bool) -> Iterator[Decimal]:
    """Values ever further from the estimate. The proved end tries a round value first, which may be sharp."""
    value, up = found.value, outward > 0
    scale = abs(value) if abs(value) > 1e-30 else Fraction(1)
    if whole and abs(value) < 10**40:
        yield from (
            _rounded(value + outward * (k + Fraction(proved, 2)), digits, up, whole)
            for k in (0, 1, 10, scale // 100, scale)
        )
        return
    nearest = (
        Context(4).divide(value.numerator, value.denominator).normalize()
        if abs(value) > 1e-30
        else Decimal(0)
    )
    if abs(Fraction(nearest) - value) < scale / 10 ** (digits + 2):
        yield nearest
    for kept in (digits, *(k for k in (6, 4, 3, 2, 1) if k < digits)):
        yield _rounded(
            value + outward * scale / 10 ** (kept + 2) * (1 if kept == digits else 30), kept, up, whole
        )
    yield _rounded(value + outward * scale, 1, up, whole)


def _with(claim: Claim, name: str, op: str, value: Decimal) -> Claim:
    bound: Formula = read_formula(value)
    return replace(claim, given=(*claim.given, Relation(variable(name), op, bound)))


def _enclose(claim: Claim, name: str, found: Threshold, digits: int, end: float) -> BestConstant:
    whole, side = name in claim.integers, 1 if found.holds == ">=" else -1
    safe = failing = proof = refutation = None
    for value in dict.fromkeys(_ends(found, side, digits, whole, proved=True)):
        if (left := end - time.monotonic()) <= 0:
            break
        decision = prove_here(_with(claim, name, found.holds, value), left / 3)
        if decision.verdict == Verdict.PROVED:
            safe, proof = value, decision
            break
        if decision.verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
            failing, refutation = value, decision
    for value in (
        dict.fromkeys(_ends(found, -side, digits, whole, proved=False)) if refutation is None else ()
    ):
        if value != safe and (left := end - time.monotonic()) > 0:
            decision = prove_here(
                _with(claim, name, found.holds, value), left / 2, leads=found.leads(Fraction(value))
            )
            if decision.verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
                failing, refutation = value, decision
                break
    if whole and failing is not None and abs(failing) < 10**25:
        failing += side
    lower, upper = (failing, safe)[::side]
    return BestConstant(claim, name, found.holds, lower, upper, proof, refutation)


def _width(result: BestConstant) -> tuple[int, Decimal]:
    ends = [end for end in (result.lower, result.upper) if end is not None]
    return -len(ends), max(ends, default=Decimal(0)) - min(ends, default=Decimal(0))


def constant_here(claim: Claim, name: str, digits: int, seconds: float) -> BestConstant:
    start = time.monotonic()
    end, best = start + 0.9 * seconds, BestConstant(claim, name)
    found = []
    with precision(BITS), suppress(Invalid):
        found = thresholds(claim, name, start + seconds / 3)
    for threshold in found:
        best = min(best, _enclose(claim, name, threshold, digits, end), key=_width)
        if best.decided:
            break
    if (
        not found
        and (decision := prove_here(claim, max(end - time.monotonic(), 0.01))).verdict == Verdict.PROVED
    ):
        best = replace(best, proof=decision)
    return replace(best, seconds=time.monotonic() - start)


def constant(
    claim: Readable,
    name: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    digits: int = 6,
    timeout: float = 20.0,
) -> BestConstant:
    """Enclose the value of `name` from which on, or up to which, the claim holds for all its other variables.

    >>> best = constant("log(1+x) <= c*sqrt(x)", "c", given="x >= 0")
    >>> print(best.lower, best.upper)
    0.804742 0.804743
    """
    read, name, seconds = read_claim(claim, given, integers), read_name(name), checked_seconds(timeout)
    if name not in read.variables:
        raise unknown_name("variable", name, read.variables)
    require_whole("digits", digits, 1, MAX_DIGITS)
    try:
        return run_with_deadline(constant_here, read, name, digits, seconds, seconds=seconds)
    except Stopped:
        return BestConstant(read, name, seconds=seconds)
