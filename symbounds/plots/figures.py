"""Making and saving figures, without pyplot: no window opens and no global state changes."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbounds.errors import InputError
from symbounds.files import checked_path, require_replaceable, write_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Leaving the date out makes a figure drawn twice the same file.
_METADATA: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
# How matplotlib starts each kind of file. A paper that includes a plot has the mark too, but further on.
_MARKS = {
    "pdf": (b"\n%\xac\xdc \xab\xba\n", 20),
    "svg": (b"<dc:title>Matplotlib v", 1000),
    "png": (b"Software\0Matplotlib", 100),
}


def new_figure(size: tuple[float, float] = (6.4, 4.2)) -> tuple[Figure, Axes]:
    """A figure, by default as wide as a page's text, which a notebook displays."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained")
    figure._repr_png_ = lambda: render(figure, "png")  # type: ignore[attr-defined]
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return figure, axes


def figure_format(path: str | Path) -> str:
    """The format that the name asks for. Call it before long work, so that a bad name is refused first."""
    kind = checked_path(path).suffix.lower().lstrip(".")
    if kind not in _METADATA:
        raise InputError(f"cannot draw {path}: the name must end in .pdf, .svg or .png")
    require_replaceable(path, "plot", *_MARKS[kind])
    return kind


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write a figure as PDF, SVG or PNG, by the suffix of the path. It replaces only an earlier plot.

    >>> save_figure(plot("1/x + x/4", "x", "0.1:20"), "curve.svg")
    """
    if not hasattr(figure, "savefig"):
        raise InputError(f"expected a figure, but found {figure!r:.60}")
    write_file(path, render(figure, figure_format(path)))


def render(figure: Figure, kind: str) -> bytes:
    from matplotlib import rc_context

    content = io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "symbounds"}):
        figure.savefig(content, format=kind, dpi=150, metadata=_METADATA[kind])
    return content.getvalue()
