"""Fitted models as votes. A model is read through its attributes, so scikit-learn is not imported here."""

from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.voting.data import NotAVote, read_schema
from symbounds.voting.entries import Array
from symbounds.voting.independence import OVERRIDE, examine
from symbounds.voting.models import kernels, trees
from symbounds.voting.models.fitted import (
    decisions,
    is_search,
    kind_of,
    labels_for,
    refusing_misfits,
    take_rows,
    works_in_place,
)
from symbounds.voting.models.preprocessing import as_given, preprocess, steps_of
from symbounds.voting.networks import RBFNetwork
from symbounds.voting.vote import ROUNDING, Vote

# An SVM takes as long to predict its sample as to fit it, so only this many of its decisions are compared.
_KERNEL_CHECKS = 600


def _basis(steps: list[Any], final: Any) -> Any:
    """The Nystroem step that makes a linear model an RBF network."""
    return (
        steps[-1] if steps and kind_of(steps[-1]) == "Nystroem" and kind_of(final) in kernels.LINEAR else None
    )


def may_be_a_vote(model: Any) -> bool:
    """Judged by the kind of model alone, so the answer does not depend on the sample."""
    steps, final = steps_of(model)
    kinds = (*trees.KINDS, *kernels.MACHINES, "StackingClassifier")
    return (
        is_search(final)
        or kind_of(final) in kinds
        or type(final) is RBFNetwork
        or _basis(steps, final) is not None
    )


def read_model(
    model: Any, X: Any, y: Any, schema: Any = None, *, training: bool = True, independent: bool = False
) -> Vote:
    labels, binary = labels_for(model, X, y), read_schema(schema, X)
    decisions(model, take_rows(X, slice(1)))
    (steps, final), candidates = steps_of(model), 1
    while is_search(final):
        candidates *= len(final.cv_results_["params"])
        inner, final = steps_of(final.best_estimator_)
        steps += inner
    basis = _basis(steps, final)
    if basis is None and not may_be_a_vote(final):
        raise NotAVote(f"a {type(final).__name__} is not a vote of trees or of kernel functions")
    if works_in_place(model):
        raise NotAVote("a step has copy=False, so fitting may have overwritten the rows (leave copy=True)")
    features, fitted = preprocess(steps if basis is None else steps[:-1], X, as_given(X, binary))
    if kind_of(final) in trees.KINDS:
        vote = trees.tree_vote(final, features, labels, fitted)
        _compare(vote, slice(None), decisions(model, X))
    else:
        vote, scale = kernels.kernel_vote(final, basis, features, labels, fitted, training=training)
        spread = np.linspace(0, len(vote) - 1, _KERNEL_CHECKS // 2).astype(int)
        rows = np.union1d(np.argsort(abs(vote.margins))[: _KERNEL_CHECKS // 2], spread)
        with refusing_misfits("X"):
            own = np.ravel(model.decision_function(take_rows(X, rows))) / scale[rows]
        if not np.all(abs(own * labels[rows] - vote.margins[rows]) <= ROUNDING):
            raise NotAVote(
                "the vote does not reproduce the model's decision function; is X of 64-bit floats?"
            )
        _compare(vote, rows[::4], decisions(model, take_rows(X, rows[::4])))
    if type(final) is RBFNetwork and not final.fixed_widths:
        # Each number of widths would use up the whole failure probability. These shares add up to 1.
        count = len(final.widths)
        vote = vote.paying(Fraction(1, count * (count + 1)), "The number of widths is paid for")
    if training and not independent:
        vote = _allowing_for_copies(vote, X)
    if candidates == 1:
        return vote
    return vote.paying(Fraction(1, candidates), f"The search among {candidates} settings is paid for")


def _allowing_for_copies(vote: Vote, X: Any) -> Vote:
    signs = examine(X, vote.labels)
    if signs.rebalanced:
        obstacle = f"{signs.rebalanced} (pass the rows as they were collected; {OVERRIDE})"
        return vote.but(base=None, geometry=None, obstacle=obstacle, notes=())
    return vote.but(originals=signs.originals, notes=(*vote.notes, *signs.notes(len(vote), "training")))


def _compare(vote: Vote, rows: slice | Array, predicted: Array) -> None:
    if wrong := np.count_nonzero(predicted * vote.labels[rows] * vote.margins[rows] < -ROUNDING):
        raise NotAVote(f"the vote does not reproduce {wrong} of the model's own decisions")
