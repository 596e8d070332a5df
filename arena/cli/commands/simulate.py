"""`arena simulate`: headless games among bots, as fast as they go."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.flags import common as flags
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.loader.catalog import DEFAULT_GAME
from arena.play.rules_clock import rules_clock

if TYPE_CHECKING:
    from bots.simulator.position import Position

CLOCK = "decision_seconds"
USUAL_BOT = "landlord"


def simulate(
    context: typer.Context,
    game: flags.GameFlag = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B,...",
            help="2 to 8 reference bots or path/to/file.py:Class. "
            "Seats rotate. With --from: one for each seat in order, or one for all.",
        ),
    ] = ",".join([USUAL_BOT] * 4),
    games: Annotated[int, typer.Option(min=1, metavar="N", help="How many to play.")] = 100,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    settings: flags.Set = None,
    check: Annotated[
        bool, typer.Option("--check", help="Test the invariants after every action.")
    ] = False,
    as_json: flags.AsJson = False,
    record: Annotated[
        Path | None,
        typer.Option("--from", metavar="RECORD", help="Play on from a move of this game."),
    ] = None,
    at: Annotated[
        int | None, typer.Option(metavar="VERSION", help="With --from, after how many actions.")
    ] = None,
    cluster: flags.Cluster = None,
) -> None:
    """Play many games among bots with no server, and report how they went."""
    import json
    import secrets

    from arena.cli.output.simulation import print_report, progress_bar
    from arena.play.options import parse_settings
    from bots.runtime.bot_player import UNCLOCKED_SECONDS
    from bots.simulator import batch as simulator

    options = parse_settings(settings or [])
    game_options = {name: value for name, value in options.items() if name != CLOCK}
    names = flags.split_names(bots)
    position = _position(record, at, game, game_options)
    if position:
        game, game_options = position.definition["id"], {}
        source = context.get_parameter_source("bots")
        given = source is not None and source.name != "DEFAULT"
        names = _for_each_seat(names if given else [USUAL_BOT], len(position.players))
    batch = simulator.Batch(
        game or DEFAULT_GAME,
        tuple(names),
        games,
        str(secrets.randbelow(1_000_000)) if seed is None else seed,
        game_options,
        check,
        _decision_seconds(options.get(CLOCK, UNCLOCKED_SECONDS)),
        keeps_stdout_clear=as_json,
        position=position,
    )
    with progress_bar(games) as progress:
        if cluster is None:
            totals = simulator.simulate(batch, jobs or simulator.cores(), progress)
        else:
            notice = partial(say, err=True)
            totals = simulator.simulate_on_cluster(batch, cluster, jobs, progress, notice)
    report = {"game": batch.game, "bots": batch.bots, "seed": batch.seed, "games_planned": games}
    report |= totals.to_json(len(batch.bots))
    if position:
        report["from"] = {
            "record": str(record),
            "version": at,
            "round": position.public["round"],
            "players": [player["name"] for player in position.players],
            "bankrupt": [player["id"] for player in position.players if player["bankrupt"]],
        }
    if as_json:
        print(json.dumps(report))
    else:
        print_report(report)
    if totals.games < games:
        say(f"Stopped after {totals.games:,} of {games:,} games.", err=True)
        raise typer.Exit(flags.INTERRUPTED)


def _position(
    record: Path | None, at: int | None, game: str | None, options: Json
) -> "Position | None":
    """Return the position that --from and --at name, if they name one."""
    from arena.records.loading import load_record
    from bots.simulator.position import position_in

    if record is None:
        if at is not None:
            raise ArenaError("--at is a move of a recorded game. Name that with --from RECORD.")
        return None
    if game is not None:
        raise ArenaError(
            "--game cannot go with --from, as the record holds its game. Leave it out."
        )
    loaded = load_record(record)
    if at is None:
        raise ArenaError(f"--from needs --at VERSION, from 0 to {len(loaded.steps) - 1}.")
    with rules_clock():
        return position_in(loaded, at, options)


def _for_each_seat(names: list[str], seats: int) -> list[str]:
    if len(names) not in (1, seats):
        raise ArenaError(
            f"That game has {seats} seats and --bots names {len(names)}. "
            "Name one for all, or one for each seat in order, bankrupt ones too."
        )
    return names * (seats // len(names))


def _decision_seconds(given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not given >= 0:
        raise ArenaError(f"{CLOCK} is a number of seconds, or 0 for no limit, not {quoted(given)}.")
    return given


def register(app: typer.Typer) -> None:
    app.command()(simulate)
