"""symbounds eval"""

from pathlib import Path
from typing import Any

import click

from symbounds.cli.batches import required, run_batch
from symbounds.cli.options import (
    FormulaCommand,
    assignments_argument,
    batch_option,
    digits_option,
    json_option,
    print_json,
    read_assignments,
    seconds_option,
)
from symbounds.deadlines import EVALUATION_SECONDS
from symbounds.errors import InputError


@click.command("eval", cls=FormulaCommand)
@click.argument("what", required=False)
@assignments_argument
@digits_option(15)
@seconds_option(EVALUATION_SECONDS)
@batch_option
@json_option
def command(
    what: str | None,
    assignments: tuple[str, ...],
    digits: int,
    timeout: float,
    batch: Path | None,
    as_json: bool,
) -> int:
    """Evaluate a bound of the catalogue, or a formula, with a rigorous enclosure.

    No infimum is taken: give delta and gamma too. A value may be a formula, a list or a catalogue name.

    \b
    Examples:
      symbounds eval jaeger2005.theorem2 n=1e6 "t=log(20)" delta=1/4 G=160*n margin_error=0
      symbounds eval jaeger2005.dimension n=1000 delta=0.1 weights=1/2,1/4,1/4
      symbounds eval "sqrt(log(2/delta)/(2*n))" n=1000 delta=0.05 --digits 30
    """
    from symbounds.catalog import evaluate

    def answer(problem: dict[str, Any]) -> dict[str, Any]:
        return evaluate(
            required(problem, "bound"), problem.get("values"), digits=digits, timeout=timeout
        ).record()

    if (what is None) == (batch is None):
        raise InputError("give a bound or a formula to evaluate, or else --batch FILE")
    if batch:
        return 2 * any("error" in record for record in run_batch(batch, ("bound", "values"), answer))
    found = evaluate(what, read_assignments(assignments), digits=digits, timeout=timeout)
    if as_json:
        print_json(found.record())
    else:
        click.echo(str(found))
        if found.unconfirmed:
            click.echo(f"note: not checked: {', '.join(map(str, found.unconfirmed))}", err=True)
        if found.bound.remark:
            click.echo(f"note: {found.bound.remark}", err=True)
    return 0
