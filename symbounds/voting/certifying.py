"""One valid number for a model: the confidence is split among the bounds that may be chosen from."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import betaincinv

from symbounds.errors import InputError, require_flags
from symbounds.voting import rivals
from symbounds.voting.classes import Kind, positive_integer
from symbounds.voting.data import NotAVote, failure_of
from symbounds.voting.entries import Array
from symbounds.voting.independence import Signs, examine_holdout
from symbounds.voting.infimum import TABULATED, JaegerBounds
from symbounds.voting.models import may_be_a_vote, read_model
from symbounds.voting.models.fitted import decisions, labels_for
from symbounds.voting.results import Certificate, RiskBound, largest
from symbounds.voting.sharper import least_sharper
from symbounds.voting.vote import ROUNDING, Vote

# A hold-out nearly always wins, so it gets most of the failure probability.
_HOLDOUT_SHARE = Fraction(9, 10)
_HOLDOUT_NAMES = ("the hold-out X", "the hold-out y")


def _on_training_rows(vote: Vote, failure: Fraction) -> list[RiskBound]:
    if vote.geometry is None:
        return [least_sharper(vote, failure)]
    linear = rivals.langford_shawe_taylor(vote.geometry, failure / 2)
    if vote.base is None:
        return [RiskBound(Kind.INDEXED.value, None, reason=vote.obstacle), linear]
    return [least_sharper(vote, failure / 2, to_beat=linear.bound or 1), linear]


def _for_fixed_classes(vote: Vote, failure: Fraction) -> list[RiskBound]:
    return [rivals.biggs_guedj(vote, failure), rivals.dirichlet(vote, failure)]


def _on_holdout(wrong: Array, signs: Signs, failure: Fraction) -> RiskBound:
    readings = [wrong] if signs.originals is None else [wrong, wrong[signs.originals]]
    return largest(rivals.clopper_pearson(int(each.sum()), len(each), failure) for each in readings)


def _in_either_case(vote: Vote, bounds: Callable[[Vote], list[RiskBound]]) -> list[RiskBound]:
    return [largest(rows) for rows in zip(*map(bounds, vote.readings()), strict=True)]


def _holdout_advice(bound: float, error: float, n: int, failure: Fraction) -> Iterator[str]:
    held = n // 4
    losing = bisect_left(
        range(held), True, key=lambda k: betaincinv(k + 1, held - k, 1 - float(failure)) >= bound
    )
    if losing and (losing - 1) / held >= error:
        yield (
            f"A hold-out would probably do better: {held} new rows beat this bound if the model errs on"
            f" at most {(losing - 1) / held:.1%} of them"
        )


def _assumptions(vote: Vote | None, held: bool) -> Iterator[str]:
    yield "The rows are independent draws from the distribution that the model will meet, which has no NaN"
    yield "No row was copied, made up or dropped to balance the classes"
    if vote is not None and (vote.base or vote.geometry):
        yield "The columns, and any schema, were defined without looking at the training rows"
        if vote.geometry:
            yield "The kernel and its parameters were chosen without them too, but for what the notes pay for"
        if vote.base:
            yield f"The voters come from {vote.base.description}"
        yield "Floating point moves the normalised vote by at most 2^-32"
    if held:
        yield "The hold-out rows had no part in fitting or choosing the model"


def certify(
    model: Any,
    X: Any = None,
    y: Any = None,
    confidence: float = 0.95,
    *,
    holdout: tuple[Any, Any] | None = None,
    schema: Any = None,
    candidates: int = 1,
    independent: bool = False,
) -> Certificate:
    """A bound, at the given confidence, on the risk of a fitted binary classifier or of a `Vote`.

    X and y are its training rows. `holdout` is a pair (X, y) that it never saw; any classifier can be
    certified on one. `schema` lists the columns known beforehand to be binary, or is "binary" for all.
    `candidates` is the number of models, fixed in advance, among which this one was picked on these rows.
    `independent` vouches for rows that look copied or oversampled.

    >>> from symbounds.voting import fixed_class
    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> certify(Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000)))
    Certificate('risk <= 0.1059 with confidence 0.95, by sharper.s0')
    """
    require_flags(independent=independent)
    failure = failure_of(confidence) / positive_integer(candidates, "candidates")
    if holdout is not None and not (isinstance(holdout, tuple | list) and len(holdout) == 2):
        raise InputError("the hold-out must be a pair (X, y)")
    if isinstance(model, Vote) and any(each is not None for each in (X, y, holdout, schema)):
        raise InputError("a Vote has its rows already; give it without X, y, holdout and schema")
    if not isinstance(model, Vote) and ((X is None) != (y is None) or (X is None and holdout is None)):
        raise InputError("give the training rows X and y, or holdout=(X, y), or both")

    vote, error, compared = model if isinstance(model, Vote) else None, None, []
    if X is not None:
        try:
            vote = read_model(model, X, y, schema, independent=independent)
        except NotAVote as reason:
            compared.append(RiskBound("sharper", None, reason=str(reason)))
            error = float(np.mean(decisions(model, X) != labels_for(model, X, y)))
    # The split goes by the kind of model alone. One that went by the sample would be one more choice.
    held_share = (
        Fraction(0) if holdout is None else _HOLDOUT_SHARE if X is not None and may_be_a_vote(model) else 1
    )
    if vote is not None:
        error = float(np.mean(vote.margins <= ROUNDING))
        compared += _in_either_case(vote, lambda each: _on_training_rows(each, failure * (1 - held_share)))
    notes = list(vote.notes if vote is not None else ())
    if holdout is not None:
        labels = labels_for(model, *holdout, _HOLDOUT_NAMES)
        wrong = decisions(model, holdout[0], _HOLDOUT_NAMES[0]) != labels
        training = [] if X is None else [(X, labels_for(model, X, y))]
        signs = examine_holdout([*training, (holdout[0], labels)], independent=independent)
        compared.append(_on_holdout(wrong, signs, failure * held_share))
        notes += signs.notes(len(labels), "hold-out")

    found = [(row.bound, row.theorem) for row in compared if row.bound is not None and row.enclosed]
    if not found:
        remedy = "give it a base class" if isinstance(model, Vote) else "a hold-out certifies any classifier"
        raise InputError(f"no bound on the training rows applies, as {compared[0].reason}; {remedy}")
    bound, theorem = min(found)
    if vote is not None and holdout is None:
        notes += _holdout_advice(min(bound, 1), error or 0, len(vote), failure)

    unseen = None
    if vote is not None and holdout is not None and (signs.originals is None or signs.originals.size):
        with suppress(NotAVote):
            unseen = read_model(model, *holdout, training=False).as_fixed().but(originals=signs.originals)

    def others() -> tuple[RiskBound, ...]:
        if vote is None:
            return ()
        rows = _in_either_case(
            vote,
            lambda each: [
                *map(JaegerBounds(each, failure).least, TABULATED),
                *_for_fixed_classes(each, failure),
            ],
        )
        if unseen is not None:
            on_holdout = _in_either_case(
                unseen, lambda each: [least_sharper(each, failure), *_for_fixed_classes(each, failure)]
            )
            rows += [replace(row, theorem=f"{row.theorem} (hold-out)") for row in on_holdout]
        return tuple(rows)

    assumptions = tuple(_assumptions(vote, holdout is not None))
    return Certificate(
        min(bound, 1.0), theorem, confidence, tuple(compared), assumptions, tuple(notes), error, others
    )
