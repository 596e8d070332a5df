"""`arena simulate`: headless games among bots, as fast as they go."""

from typing import Annotated

import typer

from arena.cli.flags import common as flags
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError, quoted
from arena.loader.catalog import DEFAULT_GAME

CLOCK = "decision_seconds"


def simulate(
    game: flags.GameFlag = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...", help="2 to 8 reference bots or path/to/file.py:Class. Seats rotate."
        ),
    ] = "landlord,landlord,landlord,landlord",
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many to play.")] = 100,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    settings: flags.Set = None,
    check: Annotated[
        bool, typer.Option("--check", help="Test the invariants after every action.")
    ] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Play many games among bots with no server, and report how they went."""
    import json
    import secrets

    from arena.cli.output.simulation import print_report, progress_bar
    from arena.play.options import parse_settings
    from bots.runtime.bot_player import UNCLOCKED_SECONDS
    from bots.simulator import batch as simulator

    options = parse_settings(settings or [])
    batch = simulator.Batch(
        game or DEFAULT_GAME,
        tuple(flags.split_names(bots)),
        games,
        str(secrets.randbelow(1_000_000)) if seed is None else seed,
        {name: value for name, value in options.items() if name != CLOCK},
        check,
        _decision_seconds(options.get(CLOCK, UNCLOCKED_SECONDS)),
        keeps_stdout_clear=as_json,
    )
    with progress_bar(games) as progress:
        totals = simulator.simulate(batch, jobs or simulator.cores(), progress)
    report = {"game": batch.game, "bots": batch.bots, "seed": batch.seed, "games_planned": games}
    report |= totals.to_json(len(batch.bots))
    if as_json:
        print(json.dumps(report))
    else:
        print_report(report)
    if totals.games < games:
        say(f"Stopped after {totals.games:,} of {games:,} games.", err=True)
        raise typer.Exit(flags.INTERRUPTED)


def _decision_seconds(given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not given >= 0:
        raise ArenaError(f"{CLOCK} is a number of seconds, or 0 for no limit, not {quoted(given)}.")
    return given


def register(app: typer.Typer) -> None:
    app.command()(simulate)
