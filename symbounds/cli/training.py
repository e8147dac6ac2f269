"""The options of the commands that fit a model to a table."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbounds.cli.options import seed_option, table_options
from symbounds.errors import InputError

if TYPE_CHECKING:
    from symbounds.voting.recipes import Training

_OPTIONS = (
    click.option("--label", metavar="COLUMN", help="The column with the two classes, by name or number."),
    click.option(
        "--model",
        default="adaboost",
        show_default=True,
        metavar="NAME",
        help="adaboost, tree, svm, forest, boosting or logistic.",
    ),
    click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A scikit-learn parameter."),
    click.option(
        "--schema",
        multiple=True,
        metavar="COLUMNS",
        help="Columns known to take two values, or 'binary' for all.",
    ),
    click.option(
        "--categories", multiple=True, metavar="COLUMN=A,B,...", help="All values a column can take."
    ),
    click.option("--ignore", multiple=True, metavar="COLUMNS", help="Columns to leave out."),
    click.option("--independent", is_flag=True, help="Vouch for rows that look copied or oversampled."),
    seed_option,
    table_options,
)


def training_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _pairs(option: str, assignments: Iterable[str]) -> dict[str, str]:
    split = [assignment.partition("=") for assignment in assignments]
    for name, _, value in split:
        if not (name.strip() and value.strip()):
            raise InputError(f"{option} takes name=value, but found {name.strip()!r}")
    return {name.strip(): value.strip() for name, _, value in split}


def _names(lists: Iterable[str]) -> list[str]:
    return [name.strip() for each in lists for name in each.split(",")]


def train_on(path: Path | None, holdout: float | None, options: dict[str, Any]) -> Training:
    """With no file, on the example data."""
    from symbounds.voting.datasets import read_dataset
    from symbounds.voting.recipes import example, find_recipe, train

    find_recipe(options["model"])
    if (path is None) != (options["label"] is None):
        raise InputError("--label COLUMN and a data file go together")
    if path is None:
        data = example()
    else:
        data = read_dataset(
            path,
            options["label"],
            schema=_names(options["schema"]),
            categories={
                name: text.split(",") for name, text in _pairs("--categories", options["categories"]).items()
            },
            ignore=_names(options["ignore"]),
            header=options["header"],
            decimal=options["decimal"],
        )
    settings = _pairs("--set", options["settings"])
    return train(
        options["model"],
        data,
        holdout=holdout,
        seed=options["seed"],
        settings=settings,
        independent=options["independent"],
    )
