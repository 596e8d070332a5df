"""`arena demo`: bots play a whole game through MCP while you watch."""

from functools import partial
from typing import Annotated

import typer

from arena.cli.flags.common import INTERRUPTED, Set, split_names
from arena.cli.flags.llm import LlmFlags, with_llm_flags
from arena.cli.flags.server import NoBrowser, Port
from arena.cli.serving import private_settings
from arena.loader.catalog import DEFAULT_GAME

DEFAULT_BOTS = "banker,banker,banker,banker"  # they borrow, float corporations and deal in shares


def demo(
    game: Annotated[str, typer.Option(help="A game's id or folder.")] = DEFAULT_GAME,
    bots: Annotated[
        str,
        typer.Option(help="2 to 8 of: a bot's name, file.py:Class, openai:MODEL, anthropic:MODEL."),
    ] = DEFAULT_BOTS,
    port: Port = None,
    pace: Annotated[float, typer.Option(min=0, help="The least seconds between rolls.")] = 1.0,
    seed: Annotated[str | None, typer.Option(help="Fixes the dice and the cards.")] = None,
    settings: Set = None,
    no_browser: NoBrowser = False,
    once: Annotated[bool, typer.Option("--once", help="Exit when the game ends.")] = False,
    *,
    llm: LlmFlags,
) -> None:
    """Watch bots play a game as MCP clients, with the host's controls."""
    from arena.cli.demo_table import DemoTable
    from arena.loader.loading import load_game
    from arena.play.options import parse_settings
    from spectator.server import run

    players = llm.specs(*split_names(bots))
    options = {"pace": pace} | parse_settings(settings or [])
    table = DemoTable(load_game(game), players, options, seed, llm.spending_cap())
    finished = run(partial(table.run, private_settings(port), port is None, no_browser, once))
    raise typer.Exit(INTERRUPTED if once and not finished else 0)


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(demo))
