"""symbounds figures"""

import os
from pathlib import Path
from typing import Any

import click

from symbounds.cli.options import json_option, print_json
from symbounds.cli.training import train_on, training_options


@click.command("figures")
@click.argument("data", type=click.Path(path_type=Path), required=False, metavar="[DATA.csv]")
@training_options
@click.option(
    "--output",
    "--out",
    "out",
    type=click.Path(path_type=Path, file_okay=False),
    default=".",
    metavar="FOLDER",
    help="Where to write.",
)
@click.option(
    "--format",
    "suffix",
    type=click.Choice(["pdf", "svg", "png"]),
    default="pdf",
    show_default=True,
    help="The kind of file.",
)
@json_option
def command(data: Path | None, out: Path, suffix: str, as_json: bool, **options: Any) -> None:
    """Redraw Figure 1 of Jaeger (2005), and Figure 2 for a trained vote.

    With no DATA.csv, the vote is trained on scikit-learn's breast cancer data.

    \b
    Examples:
      symbounds figures --output figures --format svg
      symbounds figures spam.csv --label spam --model adaboost
    """
    from symbounds.plots import figure_format, save_figure, votes

    paths = [str(out / f"jaeger2005-figure{number}.{suffix}") for number in (1, 2)]
    for path in filter(os.path.exists, paths):
        figure_format(path)
    drawn = (votes.plot_dimension(), votes.plot_cluster_variances(train_on(data, 0, options).vote()))
    out.mkdir(parents=True, exist_ok=True)
    for figure, path in zip(drawn, paths, strict=True):
        save_figure(figure, path)
    if as_json:
        print_json({"files": paths})
    else:
        click.echo("\n".join(paths))
