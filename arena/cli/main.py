"""Gathers the commands and turns a user's mistake into one line and a non-zero exit."""

import importlib
import pkgutil
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from arena.cli import commands
from arena.cli.flags.common import INTERRUPTED
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError
from arena.files.problems import lines_of
from arena.files.streams import guarded_output
from arena.garbage_collection import collect_seldom
from arena.version import VERSION
from spectator.runtime.signals import interrupt, stopping_with

app = typer.Typer(
    help="An arena where AI agents and people play a game of property, loans and shares.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        say(f"arena {VERSION}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version and exit."
        ),
    ] = False,
) -> None:
    pass


for found in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{found.name}").register(app)


def main() -> None:
    """Run the `arena` command."""
    collect_seldom()
    # The help is all our own text, and keeps its colours.
    with nullcontext() if sys.argv[-1:] == ["--help"] else guarded_output():
        try:
            with stopping_with(interrupt):
                app()
        except KeyboardInterrupt:  # outside a command, where Typer does not catch it
            sys.exit(INTERRUPTED)
        except ArenaError as mistake:
            first, *others = lines_of(mistake)
            say(f"arena: {first}", *others, err=True)
            sys.exit(1)
        except MemoryError:
            say("arena: There is not enough memory for this.", err=True)
            sys.exit(1)
