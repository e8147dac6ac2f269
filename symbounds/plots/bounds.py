"""Bounds against one parameter, with each minimum and each crossing marked."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import TYPE_CHECKING

from symbounds.errors import InputError, unknown_name
from symbounds.formulas import Readable, named_values, read_formula, read_name, read_names
from symbounds.plots.figures import new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from symbounds.bounds import Bound
    from symbounds.bounds.optimising.curves import Curves

# Colours that stay apart for colour-blind readers, and dashes that do in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#999999")
_DASHES = ("-", "--", "-.", ":")
MAX_LABELLED_CROSSINGS = 4
# An axis needs room beyond its values, for margins and ticks, within the range of floats.
MAX_SIZE = 1e200


def _ends(span: Readable) -> tuple[float, float]:
    from symbounds.enclosures import enclose

    ends = span.split(":") if isinstance(span, str) else span
    if not isinstance(ends, Sequence) or len(ends) != 2:
        raise InputError(f"expected a range such as 0.01:1, but found {span!r:.40}")
    low, high = (float(enclose(read_formula(end))) for end in ends)
    if not -MAX_SIZE <= low < high <= MAX_SIZE:
        raise InputError("a range goes from a smaller number to a larger one, each within 1e200")
    return low, high


def _with_values(
    whats: Sequence[Readable], values: Mapping[str, Readable], varying: Sequence[str], given: Readable
) -> list[Bound]:
    """Each bound takes the values that it has a use for; a value that none uses is a mistake."""
    from symbounds.catalog import with_own_values
    from symbounds.catalog._working import prepared

    bounds, used = [], set[str]()
    for what in whats:
        bound, taken = with_own_values(prepared(what, None, given), values)
        used |= taken
        bounds.append(bound)
        if missing := [name for name in bound.formula.variables if name not in varying]:
            raise InputError(f"{bound.name or 'the formula'} is missing a value for {', '.join(missing)}")
        for name in varying:
            bound.require_free(name)
    known = {name for bound in bounds for name in bound.formula.variables}
    for name in (*varying, *values):
        if name not in (used if name in values else known):
            raise unknown_name("parameter", name, known | used)
    return bounds


def _annotate(axes: Axes, point: tuple[float, float], text: str, offset: int) -> None:
    place = axes.transAxes.inverted().transform(axes.transData.transform(point))[0]
    side = "left" if place < 0.2 else "right" if place > 0.8 else "center"
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    axes.annotate(
        text,
        point,
        (0, offset),
        textcoords="offset points",
        ha=side,
        va="center",
        fontsize="small",
        bbox=box,
        parse_math=False,
    )


def _draw(curves: Curves, labels: Sequence[str], name: str, probability: bool) -> Figure:
    figure, axes = new_figure()
    huge = [any(abs(y) > MAX_SIZE for y in row) for row in curves.ys]
    rows = [[y if abs(y) <= MAX_SIZE else math.nan for y in row] for row in curves.ys]
    shown = [y for row in rows for y in row if math.isfinite(y)]
    if not shown and any(huge):
        raise InputError("every value is beyond 1e200, too large to draw; plot its logarithm instead")
    if not shown:
        raise InputError(f"nothing has a value for {name} in that range under its hypotheses")
    lines = [
        axes.plot(curves.xs, row, color=_COLOURS[i], linestyle=_DASHES[i % len(_DASHES)])[0]
        for i, row in enumerate(rows)
    ]
    if curves.logarithmic:
        axes.set_xscale("log")
    positive = [y for y in shown if y > 0]
    if (
        min(shown) >= 0
        and positive
        and max(shown) >= 30 * min(positive)
        and (min(shown) > 0 or min(positive) < 1e-100)
    ):
        axes.set_yscale("log", nonpositive="mask")
    if probability and min(shown) < 1 < max(shown):
        axes.axhline(1, color="#999999", linewidth=0.8)
    axes.margins(y=0.1 if min(positive, default=1) > 1 / MAX_SIZE else 0)
    axes.autoscale_view()
    labels = [label + " (cut off at 1e200)" * cut for label, cut in zip(labels, huge, strict=True)]
    for index, point in enumerate(curves.minima):
        if point and abs(point[1]) <= MAX_SIZE:
            axes.plot(*point, "o", color=_COLOURS[index], markersize=6)
            labels[index] += f": minimum {point[1]:.4g} at {point[0]:.4g}"
    for index, point in enumerate(each for each in curves.crossings if abs(each[1]) <= MAX_SIZE):
        axes.plot(*point, "x", color="black", markersize=7, markeredgewidth=1.5)
        if index < MAX_LABELLED_CROSSINGS:
            _annotate(axes, point, f"cross at {point[0]:.4g}", 14 * (-1) ** index)
    axes.set_xlabel(name, parse_math=False)
    axes.set_ylabel("bound")
    for entry in axes.legend(lines, labels, frameon=False, fontsize="small").get_texts():
        entry.set_parse_math(False)
    return figure


def plot(
    what: Readable,
    over: Readable,
    span: Readable,
    values: Mapping[str, Readable] | None = None,
    *,
    given: Readable = (),
    best: Readable = (),
    timeout: float = 60.0,
) -> Figure:
    """One bound, or a list of them, as `over` runs through `span`: a pair, or text such as "1e3:1e7".

    The parameters in `best` are optimised at each point. `figure.curves` holds the numbers.

    >>> plot("1/x + x/4", "x", "0.1:20").curves.minima
    ((2.0, 1.0),)
    """
    from symbounds.bounds.optimising.curves import curves_here
    from symbounds.bounds.reasoning.clock import in_worker
    from symbounds.bounds.reasoning.scalars import portable

    whats = list(what) if isinstance(what, list | tuple) else [what]
    if not 1 <= len(whats) <= len(_COLOURS):
        raise InputError(f"a plot takes 1 to {len(_COLOURS)} bounds")
    name, optimised, ends = read_name(over), read_names(best), _ends(span)
    known = {read_name(key): value for key, value in named_values(values).items()}
    if name in optimised or known.keys() & {name, *optimised}:
        raise InputError("a parameter is either plotted, or optimised, or given a value")
    bounds = _with_values(whats, known, [name, *optimised], given)
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(import_module, "matplotlib.figure")
        curves = in_worker(
            curves_here, list(map(portable, bounds)), name, ends, optimised, timeout=timeout, otherwise=None
        )
    if curves is None:
        raise InputError(f"the curves were not computed in {timeout:g} s; allow more time")
    texts = [bound.name or str(each) for bound, each in zip(bounds, whats, strict=True)]
    labels = [text if len(text) <= 60 else text[:57] + "..." for text in texts]
    probability = any(
        b.left is not None and b.left.op == "variable" and b.symbol(b.left.name).probability for b in bounds
    )
    figure = _draw(curves, labels, name, probability)
    settings = [f"{key} = {value!s:.30}" for key, value in known.items()] + [
        f"best {each}" for each in optimised
    ]
    figure.axes[0].set_title(", ".join(settings), parse_math=False, fontsize="medium", wrap=True)
    figure.curves = curves  # type: ignore[attr-defined]
    return figure
