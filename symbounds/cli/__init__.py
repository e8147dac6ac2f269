"""The command line: arguments in, rendered results out.

Each module of `symbounds.cli.commands` holds one command, named `command`, and imports the mathematics
inside it so that `--help` stays quick.
"""

import atexit
import gc
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from symbounds.cli import commands
from symbounds.errors import InputError, unknown_name

# EX_SOFTWARE of sysexits.h.
FAULT = 70


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.list_commands(ctx):
            raise unknown_name("command", cmd_name, self.list_commands(ctx))
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would cut each summary off at the end of its line."""
        rows = [
            (name, self.get_command(ctx, name).get_short_help_str(200)) for name in self.list_commands(ctx)
        ]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbounds")
def symbounds() -> None:
    """Derive and verify generalization bounds.

    'symbounds COMMAND --help' has the options of a command. Exit status: 0 holds, 1 fails, 2 bad input,
    3 undecided.

    \b
    Examples:
      symbounds prove "log(x) <= x - 1" --given "x > 0"
      symbounds list hoeffding
      symbounds audit jaeger2005
    """


def _usage(error: click.ClickException) -> str:
    message = error.format_message().rstrip(".")
    if message.startswith("Got unexpected extra"):
        message += "; put a formula in quotes, and start an option with --"
    context = getattr(error, "ctx", None)
    where = f" (see '{context.command_path} --help')" if context else ""
    return message[:1].lower() + message[1:] + where


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status, which is what the command's function returns."""
    try:
        return int(symbounds.main(arguments, "symbounds", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.Abort:
        click.echo("interrupted", err=True)
        return 130
    except click.ClickException as error:
        cause = _usage(error)
    except InputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename or 'output'}: {error.strerror or error}"
    except MemoryError:
        cause = "there is not enough memory for this input"
    click.echo("error: " + " ".join(line.strip() for line in cause.splitlines()), err=True)
    return 2


def main() -> NoReturn:
    # Importing a large library makes many objects and no garbage. Collecting costs a tenth of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(run())
    except Exception as fault:
        # Python would exit with 1, which a script would take for a refutation.
        sys.excepthook(type(fault), fault, fault.__traceback__)
        click.echo("error: this is a fault in symbounds, and says nothing about the input", err=True)
        sys.exit(FAULT)
