"""A search for clusters of voters with a small weighted variance (3.11)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Real

import numpy as np

from symbounds.errors import InputError, require_kind
from symbounds.voting.classes import positive_integer
from symbounds.voting.entries import Array
from symbounds.voting.vote import Vote, checked_vote

MAX_VOTERS = 6000
MAX_CLUSTERS = 64
_MAX_SWEEPS = 20
# Any clusters are valid in Theorem 5, so the search may look at some rows only.
_SEARCH_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """`members[k]` is the cluster of voter k, from 0."""

    vote: Vote
    members: Array

    @property
    def alpha(self) -> Array:
        """The weights of the clusters. They are dyadic, so they lie on the paper's grid with m = 2."""
        return np.bincount(self.members, self.vote.weights)

    @cached_property
    def variances(self) -> Array:
        return self.vote.variances(self.members)

    def __len__(self) -> int:
        return len(self.alpha)

    def __repr__(self) -> str:
        return f"Clusters({len(self)}, mean variance {self.variances.mean():.4g})"


def refinements(vote: Vote) -> Iterator[Clusters]:
    """One cluster, two, and so on, each found from the last by moving single voters while that helps.

    The mean of (3.11) is the sum, over pairs in one cluster, of their weights times their squared distance.
    """
    weights = vote.weights
    members = np.zeros(len(weights), dtype=int)
    yield Clusters(vote, members.copy())
    if len(weights) > MAX_VOTERS:
        return
    outputs = vote.outputs(slice(None, None, -(-len(vote) // _SEARCH_ROWS))).astype(float)
    pairs = outputs.T @ outputs
    norms = pairs.diagonal().copy()
    pairs *= -2
    pairs += norms
    pairs += norms[:, None]
    pairs *= weights
    pairs *= weights[:, None]
    # costs[c, k] is what voter k adds in cluster c.
    costs = pairs.sum(axis=0)[None]
    negligible = 1e-12 * len(outputs) / len(weights) ** 2
    while len(costs) < MAX_CLUSTERS:
        costs = np.vstack([costs, np.zeros(len(weights))])
        for _ in range(_MAX_SWEEPS):
            gains = costs[members, np.arange(len(weights))] - costs.min(axis=0)
            movers = np.argsort(-gains)[: np.count_nonzero(gains > negligible)]
            if not movers.size:
                break
            for k in movers:
                target = costs[:, k].argmin()
                if costs[target, k] < costs[members[k], k] - negligible:
                    costs[members[k]] -= pairs[k]
                    costs[target] += pairs[k]
                    members[k] = target
        if members.max() < len(costs) - 1:
            return
        yield Clusters(vote, np.unique(members, return_inverse=True)[1])


def find_clusters(vote: Vote, count: int) -> Clusters:
    """At most `count` clusters: fewer if fewer leave no variance. They are a local optimum.

    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> find_clusters(vote, 2)
    Clusters(2, mean variance 0)
    """
    checked_vote(vote)
    if positive_integer(count, "the number of clusters") > MAX_CLUSTERS:
        raise InputError(f"the search takes up to {MAX_CLUSTERS} clusters")
    if count > 1 and len(vote.weights) > MAX_VOTERS:
        raise InputError(f"the search for clusters takes up to {MAX_VOTERS:,} voters")
    return list(islice(refinements(vote), count))[-1]


def p_hat(vote: Vote, *, delta: float, gamma: float) -> int | None:
    """The fewest (gamma, delta)-clusters that the search finds, which is at least the paper's p-hat.

    >>> outputs, labels = [[1, 1], [-1, -1], [1, -1]] * 100, [1, -1, 1] * 100
    >>> vote = Vote.from_arrays(outputs, [2, 1], labels, fixed_class(1000))
    >>> p_hat(vote, delta=0.1, gamma=0.1)
    1
    """
    checked_vote(vote)
    require_kind(Real, "a number", delta=delta, gamma=gamma)
    if vote.base is None:
        raise InputError(f"p-hat needs the size of the base class, but {vote.obstacle}")
    if not 0 < delta <= gamma <= 1:
        raise InputError("p-hat needs 0 < delta <= gamma <= 1")
    n = len(vote)
    allowed = 56 * gamma / (n * delta**2) * np.log(n) * float(vote.base.count(2 * n).log())
    few = (each for each in refinements(vote) if np.mean(each.variances >= gamma) <= len(each) * allowed)
    return next(map(len, few), None)
