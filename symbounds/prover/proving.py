"""`prove` and `verify`: every verdict but `unknown` has passed through the core."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from symbounds.enclosures.balls import precision
from symbounds.errors import InputError, checked_seconds
from symbounds.files import read_text_file
from symbounds.formulas import Claim, Readable, read_claim
from symbounds.prover.core.checker import BITS, FORMAT, VERSION
from symbounds.prover.core.terms import Invalid
from symbounds.prover.decision import Decision
from symbounds.prover.hints import Hint, read_hints
from symbounds.prover.narration import replay
from symbounds.prover.search.deciding import Certificate, Decider, FalseHint, Lead, Undecided
from symbounds.verdicts import Verdict
from symbounds.workers import Stopped, run_with_deadline

# The share of the time that the search gets; the rest is for the replay.
SEARCH_SHARE = 0.93
SEARCH_FAULT = "the search stopped on a fault of its own"


class Rejected(Exception):
    """The certificate does not establish what it states, or states another claim.

    >>> verify(prove("x <= x + 1").certificate, "x <= x - 1")
    Traceback (most recent call last):
    symbounds.prover.proving.Rejected: it is about another claim: x <= x + 1
    """


def _same(a: Claim, b: Claim) -> bool:
    def written(claim: Claim) -> tuple[Any, ...]:
        return list(map(str, claim.relations)), set(map(str, claim.given)), claim.integers

    return written(a) == written(b)


def _certificate(claim: Claim, end: float, hints: Sequence[Hint], leads: Sequence[Lead]) -> Certificate:
    try:
        return Decider(claim, hints, end - time.monotonic()).decide(leads)
    except FalseHint as reason:
        # The claim may be false as well, which matters more. If it is true, the user should mend the hint.
        with suppress(Undecided):
            certificate = Decider(claim, (), end - time.monotonic()).decide(leads)
            if certificate["verdict"] != Verdict.PROVED:
                return certificate
        raise reason


def prove_here(
    claim: Claim, seconds: float = 10.0, hints: Sequence[Hint] = (), leads: Sequence[Lead] = ()
) -> Decision:
    """Decide in this process, where a call into Z3 or sympy may overrun the time.

    `leads` are points at which to look for a failure first.
    """
    start = time.monotonic()
    try:
        with precision(BITS):
            decision = replay(_certificate(claim, start + seconds * SEARCH_SHARE, hints, leads))
        if not _same(decision.claim, claim):
            raise Invalid("the certificate states another claim")
    except (Undecided, Invalid) as reason:
        decision = Decision(claim, Verdict.UNKNOWN, str(reason))
    except (RecursionError, OverflowError, MemoryError):
        decision = Decision(claim, Verdict.UNKNOWN, "the claim is too large for the prover")
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        # The search is untrusted, so a fault in it costs the verdict and nothing else.
        decision = Decision(claim, Verdict.UNKNOWN, f"{SEARCH_FAULT}: {error!r:.200}")
    return replace(decision, claim=claim, seconds=time.monotonic() - start)


def prove(
    claim: Readable,
    given: Readable = (),
    integers: Readable = (),
    *,
    timeout: float = 10.0,
    hints: Readable = (),
) -> Decision:
    """Prove or refute a claim under hypotheses, in at most `timeout` seconds.

    A hint is a lemma such as "log(x) <= x - 1", or "split x = 1/2", or "let u = x/y". Hints are checked too.

    >>> print(prove("log(x) <= x - 1", given="x > 0").verdict)
    proved
    """
    read, seconds = read_claim(claim, given, integers), checked_seconds(timeout)
    try:
        return run_with_deadline(prove_here, read, seconds, read_hints(hints, read), seconds=seconds)
    except Stopped:
        return Decision(read, Verdict.UNKNOWN, f"it was not decided in {seconds:g} s", seconds=seconds)


def _replay_stored(certificate: Any) -> Decision:
    start = time.monotonic()
    try:
        return replace(replay(certificate), seconds=time.monotonic() - start)
    except (Invalid, InputError) as reason:
        raise Rejected(str(reason)) from None
    except (ArithmeticError, ValueError, LookupError, TypeError, AssertionError, RecursionError, MemoryError):
        raise Rejected("a step is malformed") from None


def _load(path: str | Path) -> Any:
    try:
        return json.loads(read_text_file(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not JSON: line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a certificate") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{path} holds a number that is too long") from None


def verify(
    certificate: Decision | Mapping[str, Any] | str | Path,
    claim: Readable = None,
    given: Readable = (),
    integers: Readable = (),
    *,
    timeout: float = 60.0,
) -> Decision:
    """Replay a certificate, or the file that holds one, and raise `Rejected` unless the core accepts it.

    With a claim, the certificate must be about that very claim.

    >>> print(verify(prove("x**2 >= 0")).verdict)
    proved
    """
    data = certificate.certificate if isinstance(certificate, Decision) else certificate
    if isinstance(data, str | Path):
        data = _load(data)
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(f"this is not a {FORMAT}")
    if data.get("version") != VERSION:
        raise InputError(
            f"the certificate has version {data.get('version')!r:.20}; this release reads version {VERSION}"
        )
    expected = None if claim is None else read_claim(claim, given, integers)
    try:
        decision = run_with_deadline(_replay_stored, dict(data), seconds=checked_seconds(timeout))
    except (Stopped, RecursionError):
        raise Rejected(f"it could not be replayed in {timeout:g} s") from None
    if expected is not None and not _same(decision.claim, expected):
        raise Rejected(f"it is about another claim: {decision.claim}")
    return decision
