"""Gathers the commands and turns a user's mistake into one line and a non-zero exit."""

import importlib
import pkgutil
import sys
from contextlib import nullcontext

import typer

from arena.cli import commands
from arena.cli.output.terminal import guarded_output, say
from arena.engine.errors import ArenaError
from arena.files.problems import lines_of

app = typer.Typer(
    help="An arena where AI agents and people play a game of property, loans and shares.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

for found in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{found.name}").register(app)


def main() -> None:
    """Run the `arena` command."""
    # The help is all our own text, and keeps its colours.
    with nullcontext() if sys.argv[-1:] == ["--help"] else guarded_output():
        try:
            app()
        except ArenaError as mistake:
            first, *others = lines_of(mistake)
            say(f"arena: {first}", *others, err=True)
            sys.exit(1)
        except MemoryError:
            say("arena: There is not enough memory for this.", err=True)
            sys.exit(1)
