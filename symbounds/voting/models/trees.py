"""Trees, AdaBoost over trees, and forests, as votes (Problems 3 and 4)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.voting.classes import tree_class
from symbounds.voting.data import NotAVote, dense
from symbounds.voting.entries import Array
from symbounds.voting.models.fitted import kind_of
from symbounds.voting.models.preprocessing import Fitted, share_for
from symbounds.voting.vote import Vote, normalised

TREES = ("DecisionTreeClassifier", "ExtraTreeClassifier")
FORESTS = ("RandomForestClassifier", "ExtraTreesClassifier")
KINDS = (*TREES, *FORESTS, "AdaBoostClassifier")
_LEAF = -1


@dataclass(frozen=True, eq=False)
class _Tree:
    """scikit-learn's arrays of nodes, and the output at each node."""

    nodes: Any
    values: Array

    @property
    def leaves(self) -> Array:
        return self.values[self.nodes.children_left == _LEAF]

    @property
    def splits(self) -> int:
        """A tree with equal leaves is a constant."""
        return 0 if np.ptp(self.leaves) == 0 else len(self.leaves) - 1

    @property
    def key(self) -> bytes:
        """Trees with one key are one function."""
        if not self.splits:
            return bytes(self.leaves[0].tobytes())
        nodes = self.nodes
        missing = nodes.missing_go_to_left[nodes.children_left != _LEAF]
        parts = (nodes.children_left, nodes.feature, nodes.threshold, missing, self.leaves)
        return b"".join(each.tobytes() for each in parts)

    def at(self, X: Array) -> Array:
        return self.values[self.nodes.apply(X)]


def _trees(model: Any) -> tuple[list[_Tree], Array]:
    members = [model] if kind_of(model) in TREES else model.estimators_
    if not all(kind_of(each) in TREES and each.tree_.value.shape[1:] == (1, 2) for each in members):
        raise NotAVote(f"the voters of this {type(model).__name__} are not trees with two classes")
    # Trees have these attributes only after scikit-learn 1.9.
    declared = getattr(members[0], "categorical_features", None) is not None
    if np.any(getattr(members[0], "is_categorical_", declared)):
        raise NotAVote("the trees split on sets of categories, and only thresholds are counted")
    found = []
    for each in members:
        against, in_favour = each.tree_.value[:, 0].T
        # A forest averages probabilities. The others take each tree's class, and the first on a tie.
        soft = kind_of(model) in FORESTS
        values = (
            (in_favour - against) / (in_favour + against)
            if soft
            else np.where(in_favour > against, 1.0, -1.0)
        )
        found.append(_Tree(each.tree_, values))
        if not np.all(abs(found[-1].leaves) <= 1):
            raise NotAVote("a leaf has a probability outside [0, 1], as after negative sample weights")
    # After an early stop, AdaBoost's weights are padded with zeros.
    return found, getattr(model, "estimator_weights_", np.ones(len(found)))[: len(found)]


def _stump_groups(stumps: list[_Tree], X: Array) -> Array:
    """Stumps that differ in feature, sign or the rows on their left differ in any larger sample too."""
    keys = []
    for each in stumps:
        outputs = each.leaves[:1]
        left = (
            np.count_nonzero(X[:, each.nodes.feature[0]] <= each.nodes.threshold[0])
            if each.splits
            else len(X)
        )
        if 0 < left < len(X):
            keys.append((each.nodes.feature[0], outputs[0], left))
        else:
            keys.append((-1, each.at(X[:1])[0], 0))
    return np.unique(np.array(keys), axis=0, return_inverse=True)[1].ravel()


def _outputs(trees: list[_Tree], X: Array) -> Callable[[slice], Array]:
    def outputs(rows: slice) -> Array:
        run = np.ascontiguousarray(X[rows])
        return np.array([tree.at(run) for tree in trees]).T

    return outputs


def tree_vote(model: Any, features: Any, labels: Array, fitted: Fitted) -> Vote:
    """Scalers at the end of a pipeline cost nothing: they turn a threshold into another threshold."""
    X = np.array(dense(features, "X"), dtype=np.float32, order="C")
    listed, weights = _trees(model)
    keys = [tree.key for tree in listed]
    distinct = dict(zip(keys, listed, strict=True))
    index = {key: k for k, key in enumerate(distinct)}
    shares = normalised(np.bincount([index[key] for key in keys], weights))
    trees = [tree for tree, share in zip(distinct.values(), shares, strict=True) if share]

    splits = max(1, *(tree.splits for tree in trees))
    # A tree with leaves inside (-1, 1) is a mixture of trees of its shape with leaves -1 and 1.
    hull = not all(np.all(abs(tree.leaves) == 1) for tree in trees)
    binary = 0 if fitted.binary is None else int(fitted.binary.sum())
    # A split sends NaN to the side that training chose, as if NaN were -oo in one feature and oo in a second.
    width = X.shape[1] + (X.shape[1] - binary) * fitted.partial
    base = replace(tree_class(width, splits=splits, binary=binary), hull=hull)
    # The size of the trees is read off the model, so it is paid for: these shares add up to 1.
    base = base.paying(Fraction(1, splits * (splits + 1)) * share_for(signed=fitted.buried))
    notes = [f"{fitted.buried} numbers that the pipeline fitted are paid for"] * bool(fitted.buried)
    if kind_of(model) not in FORESTS and (seen := listed[0].nodes.n_node_samples[0]) != len(X):
        notes.append(
            f"The model was fitted on {seen} rows, not these {len(X)}. If it never saw them, pass them as"
            " holdout= for a far better bound"
        )
    return Vote(
        _outputs(trees, X),
        shares[shares > 0],
        labels,
        None if fitted.obstacle else base,
        _stump_groups(trees, X) if splits == 1 and not (hull or fitted.partial) else None,
        fitted.obstacle,
        notes=tuple(notes),
    )
