"""Simulations as figures: the measured quantity, its band and the bound, on a log scale."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import TYPE_CHECKING

from symbounds.enclosures import enclose
from symbounds.errors import InputError
from symbounds.plots.figures import new_figure

if TYPE_CHECKING:
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

    from symbounds.sampling import Simulation, Sweep

_MEASURED, _BOUND, _REFUTED = "#0072b2", "#333333", "#d55e00"


def _log10(value: Decimal) -> float:
    """Logarithms are drawn on a linear axis, since a tail may be too small for a float."""
    return float(value.log10()) if value > 0 else -math.inf


def _label_decades(axis: Axis, low: float, high: float, ticks: int = 8) -> None:
    from matplotlib.ticker import FuncFormatter, MaxNLocator

    if high - low >= 2:
        axis.set_major_locator(MaxNLocator(ticks, integer=True))
        axis.set_major_formatter(FuncFormatter(lambda y, _: f"$10^{{{y:.0f}}}$"))
        return
    decade = math.floor(high)
    places = [
        x for x in MaxNLocator(ticks - 1).tick_values(10 ** (low - decade), 10 ** (high - decade)) if x > 0
    ]
    labels = [f"{Decimal(f'{x:.6g}').scaleb(decade):g}" for x in places]
    axis.set_ticks([math.log10(x) + decade for x in places], labels)


def _title(points: list[Simulation]) -> str:
    """The experiment, and the parameters that the points share."""
    shared = [part for part in points[0].settings if all(part in point.settings for point in points)]
    return f"{points[0].experiment}: {' '.join(shared)}" if shared else points[0].experiment


def plot_simulation(simulation: Simulation) -> Figure:
    """One point on a log scale: the measured value in its interval, and the side that the bound rules out."""
    bound = _log10(simulation.bound.value)
    value, lower, upper = (
        _log10(getattr(simulation.probability, end)) for end in ("value", "lower", "upper")
    )
    shown = [x for x in (bound, value, max(lower, value - 1), upper) if math.isfinite(x)]
    if not math.isfinite(bound) or len(shown) < 2:
        raise InputError("a log scale needs a positive bound and a positive estimate")
    margin = 0.25 * max(max(shown) - min(shown), 0.05)
    low, high = min(shown) - margin, max(shown) + margin

    figure, axes = new_figure((4.4, 1.15))
    axes.axvline(bound, color=_BOUND, linestyle="--", label="bound")
    if simulation.sense != "=":
        ruled_out = (bound, high) if simulation.sense == "<=" else (low, bound)
        axes.axvspan(*ruled_out, color=_REFUTED, alpha=0.12, linewidth=0, label="ruled out")
    colour = _REFUTED if simulation.verdict.failed else _MEASURED
    axes.plot([max(lower, low), min(upper, high)], [0, 0], color=colour, alpha=0.35, linewidth=6)
    axes.plot(
        [max(value, low)], [0], "o" if value > low else "<", color=colour, label="measured", clip_on=False
    )
    _label_decades(axes.xaxis, low, high, ticks=5)
    axes.set(xlim=(low, high), yticks=[])
    axes.spines["left"].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize="small")
    return figure


def plot_sweep(sweep: Sweep) -> Figure:
    """A sweep over one parameter. Refuted points are marked; a band that reaches 0 runs off the bottom.

    >>> plot_sweep(sweep("lemma6", n=[10, 20, 30])).axes[0].get_xlabel()
    'n'
    """
    if len(getattr(sweep, "over", ())) != 1:
        raise InputError("a plot needs a sweep over exactly one parameter, such as t=0.1:0.3:21")
    (name,) = sweep.over
    points = sorted(sweep.points, key=lambda point: enclose(point.values[name]).value)
    x = [float(enclose(point.values[name])) for point in points]
    bound = [_log10(point.bound.value) for point in points]
    value, lower, upper = (
        [_log10(getattr(point.probability, end)) for point in points] for end in ("value", "lower", "upper")
    )
    # After a single hit the band reaches many decades down, and would squeeze the rest.
    near = (max(end, middle - 1) for end, middle in zip(lower, value, strict=True))
    shown = [y for y in (*bound, *value, *near, *upper) if math.isfinite(y)]
    if not shown:
        raise InputError("nothing is positive, so there is nothing to draw on a log scale")
    margin = 0.06 * max(max(shown) - min(shown), 0.05)
    low, high = min(shown) - margin, max(shown) + margin

    figure, axes = new_figure()
    axes.plot(x, bound, color=_BOUND, linestyle="--", label="bound")
    methods = " and ".join(dict.fromkeys(point.method for point in points))
    axes.plot(x, value, color=_MEASURED, marker="o", markersize=3, label=f"measured ({methods})")
    if any(point.trials for point in points):
        approximate = any(point.approximate for point in points)
        band = "approximate band" if approximate else f"band, error probability {sweep.error:.2g}"
    else:
        band = None
    bottom, top = ([min(max(y, low), high) for y in end] for end in (lower, upper))
    axes.fill_between(x, bottom, top, color=_MEASURED, alpha=0.2, linewidth=0, label=band)
    if refuted := [i for i, point in enumerate(points) if point.verdict.failed]:
        marks = [x[i] for i in refuted], [max(value[i], low) for i in refuted]
        axes.plot(*marks, "x", color=_REFUTED, markersize=7, markeredgewidth=1.5, label="refuted")
    _label_decades(axes.yaxis, low, high)
    axes.set_ylim(low, high)
    if x[0] > 0 and x[-1] >= 100 * x[0]:
        axes.set_xscale("log")
    axes.set_xlabel(name, parse_math=False)
    axes.set_ylabel(points[0].quantity, parse_math=False)
    axes.set_title(_title(points), parse_math=False, fontsize="medium", wrap=True)
    axes.legend(frameon=False)
    return figure
