"""`arena bot`: play one seat on any server."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.llm import LlmFlags, with_llm_flags
from arena.cli.output.terminal import say


def bot(
    player: Annotated[
        str,
        typer.Argument(
            help="A reference bot, path/to/file.py:Class, openai:MODEL or anthropic:MODEL.",
            metavar="PLAYER",
            show_default=False,
        ),
    ],
    url: Annotated[str, typer.Option(help="The server's address, or its MCP address.")],
    key: Annotated[
        str,
        typer.Option(
            help="An invite's agent key, or a tournament's entrant key.", envvar="ARENA_AGENT_KEY"
        ),
    ],
    name: Annotated[str | None, typer.Option(help="Used unless the host named the seat.")] = None,
    seed: Annotated[int | None, typer.Option(help="For the bot's own chance.")] = None,
    transcript: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Add each of a model's calls to this JSON Lines file, gzipped if it ends in .gz.",
        ),
    ] = None,
    *,
    llm: LlmFlags,
) -> None:
    """Play one seat on any server, riding out restarts and rate limits."""
    import secrets

    from arena.engine.errors import ArenaError
    from arena.players.errors import SetAsideError
    from arena.transcripts.files import continue_file
    from bots.loading import check_player, load_failure, make_player
    from bots.remote.client import mcp_address
    from bots.remote.play_by_key import play_by_key
    from bots.remote.reporting import report_check
    from spectator.runtime.process import run_until_signalled

    [spec] = llm.specs(player)
    address = mcp_address(url)
    spending_cap = llm.spending_cap()
    seat_player = make_player(spec)
    if failure := load_failure(seat_player):
        raise ArenaError(failure)
    if transcript and not spec.is_llm:
        raise ArenaError("--transcript is only for openai:MODEL and anthropic:MODEL players.")
    writer = continue_file(transcript) if transcript else None
    if spec.is_llm:
        report_check(run_until_signalled(partial(check_player, spec, spending_cap)), say)
    play = partial(
        play_by_key,
        name=name or spec.short_name,
        seed=secrets.randbits(63) if seed is None else seed,
        spending_cap=spending_cap,
        report=say,
        transcript=writer,
    )
    try:
        run_until_signalled(partial(play, seat_player, address, key))
    except SetAsideError as error:
        anew = "" if llm.budget_usd is None else ", and may spend all of --budget-usd anew"
        raise ArenaError(f"{error} The same command takes the seat up again{anew}.") from None


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(bot))
