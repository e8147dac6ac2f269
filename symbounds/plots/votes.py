"""Figures of a vote, and the two figures of Jaeger (2005)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from symbounds.catalog import lookup
from symbounds.enclosures import enclose
from symbounds.errors import InputError, checked_list
from symbounds.plots.figures import new_figure
from symbounds.voting import Vote, find_clusters, sharper_bound
from symbounds.voting.data import failure_of
from symbounds.voting.entries import Array
from symbounds.voting.infimum import TABULATED, JaegerBounds
from symbounds.voting.vote import checked_vote, dimension

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_STEPS = 2000
_WEIGHTS = {"equal": "equal", "poly": r"polynomial, $i^{-2}$", "exp": r"exponential, $e^{1-i}$"}


def _distribution(axes: Axes, values: Array, label: str | None = None) -> None:
    ordered = np.sort(values)
    shown = np.unique(np.linspace(0, len(ordered) - 1, _MOST_STEPS).astype(int))
    axes.step([ordered[0], *ordered[shown]], [0, *(shown + 1) / len(ordered)], where="post", label=label)


def plot_margins(vote: Vote) -> Figure:
    figure, axes = new_figure()
    axes.axvline(0, color="grey", linewidth=0.8)
    _distribution(axes, checked_vote(vote).margins)
    axes.set(xlabel=r"margin $\theta$", ylabel=r"$P_n(yf(x) \leq \theta)$", ylim=(0, 1.02))
    return figure


def plot_bounds(vote: Vote, *, confidence: float = 0.95, theorems: Iterable[str] = TABULATED) -> Figure:
    """Theorems 2 to 5 against delta, with a dot at each infimum, and the sharper bound as a level."""
    if checked_vote(vote).base is None:
        raise InputError(f"the bounds cannot be drawn, as {vote.obstacle}")
    bounds, (figure, axes) = JaegerBounds(vote, failure_of(confidence)), new_figure()
    positive = vote.margins[vote.margins > 0]
    deltas = np.geomspace(np.clip(np.median(positive) / 50, 1e-5, 0.01) if positive.size else 0.01, 1, 400)
    for least in map(bounds.least, checked_list("theorems", theorems, str, "a name")):
        if least.bound is not None:
            number, _, form = least.theorem.removeprefix("jaeger2005.theorem").partition(".")
            colour, label = f"C{int(number[0]) - 2}", f"Theorem {number} {form}".replace("_", " ")
            axes.plot(
                deltas, bounds.curve(least.theorem, deltas), "--" if form else "-", color=colour, label=label
            )
            axes.plot(least.at["delta"], least.bound, "o", color=colour, markersize=4, clip_on=False)
    if (sharper := sharper_bound(vote, confidence=confidence)).bound is not None:
        axes.axhline(sharper.bound, color="black", label=sharper.theorem)
    axes.axhline(1, color="grey", linewidth=0.8)
    axes.set(xscale="log", yscale="log", xlabel=r"$\delta$", ylabel="bound on the risk", xmargin=0)
    figure.legend(loc="outside right upper", fontsize="small", frameon=False)
    return figure


def plot_dimension() -> Figure:
    """The paper's Figure 1: T = 100 and n = 1000, with the weights scaled to add up to 1."""
    (figure, axes), deltas = new_figure(), np.linspace(0.005, 1, 200)
    presets = lookup("jaeger2005.dimension").symbol("weights").presets
    for name, label in _WEIGHTS.items():
        weights = np.array([float(enclose(each)) for each in presets[name]().args])
        axes.plot(deltas, dimension(weights, 1000, deltas), label=label)
    axes.set(xlabel=r"$\delta$", ylabel=r"$e_n(f, \delta)$", xlim=(0, 1), ylim=(0, 103))
    axes.legend(title="weights", frameon=False)
    return figure


def plot_cluster_variances(vote: Vote, counts: Iterable[int] = (1, 2, 4, 6)) -> Figure:
    """The paper's Figure 2, for this vote."""
    figure, axes = new_figure()
    found = (find_clusters(vote, p) for p in (counts if isinstance(counts, Iterable) else [counts]))
    for count, clusters in {len(each): each for each in found}.items():
        _distribution(axes, clusters.variances, f"{count} cluster{'s' * (count > 1)}")
    axes.set(xlabel=r"$\delta$", ylabel=r"$P_n(\sigma^2(c; x) \leq \delta)$", ylim=(0, 1.02))
    axes.legend(frameon=False)
    return figure
