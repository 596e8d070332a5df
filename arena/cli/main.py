"""Gathers the commands and turns a user's mistake into one line and a non-zero exit."""

import importlib
import pkgutil
import sys

import typer

from arena.cli import commands
from arena.engine.errors import ArenaError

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
    try:
        app()
    except ArenaError as mistake:
        print(f"arena: {mistake}", file=sys.stderr)
        sys.exit(1)
