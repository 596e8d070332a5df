"""`arena tournament`: many games, and a ranking with honest error bars."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.common import (
    AsJson,
    Cluster,
    Estimate,
    GameFlag,
    Jobs,
    NewKeys,
    Seed,
    Set,
    given_flags,
    split_names,
)
from arena.cli.flags.server import Db, Host, NoBrowser, Port, PublicUrl
from arena.cli.output.terminal import say
from arena.engine.model.definition import Json
from arena.tournament.formats.registry import FORMATS


def tournament(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A TOML file. Flags override it.")
    ] = None,
    entrants: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Two or more PLAYERs.")
    ] = None,
    deals: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Deals for each entrant; 25 by default.")
    ] = None,
    game: GameFlag = None,
    seed: Seed = None,
    format: Annotated[
        str | None, typer.Option(metavar="KIND", help=f"One of {', '.join(FORMATS)}.")
    ] = None,
    table_size: Annotated[int | None, typer.Option(metavar="N", help="2 to 8; 4 usually.")] = None,
    settings: Set = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of results, to begin or resume.")
    ] = None,
    extend: Annotated[
        bool, typer.Option("--extend", help="Add deals to a league, or make it a leaderboard.")
    ] = False,
    jobs: Jobs = None,
    luck: Annotated[
        bool | None,
        typer.Option(help="Adjust for luck; by default with an LLM, a remote or a leaderboard."),
    ] = None,
    records: Annotated[
        bool | None, typer.Option(help="Also keep the records of games among reference bots.")
    ] = None,
    cluster: Cluster = None,
    watch: Annotated[bool, typer.Option("--watch", help="Serve the live pages.")] = False,
    once: Annotated[bool, typer.Option("--once", help="With --watch, exit at the end.")] = False,
    no_browser: NoBrowser = False,
    new_keys: NewKeys = False,
    estimate: Estimate = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_url: PublicUrl = None,
) -> None:
    """Play a tournament, or resume it."""
    from arena.cli.contest import ServerFlags, exit_unless_ended, load_setup, open_contest
    from arena.cli.output.standings import print_json, print_standings
    from arena.cli.tournament_run import default_folder, how_to_resume, play_and_report
    from arena.play.options import parse_settings
    from arena.tournament.config.tournament_file import read_plan_source
    from spectator.runtime.process import run

    players = None if entrants is None else split_names(entrants)
    flags = given_flags(seed, entrants=players, deals=deals, game=game, format=format)
    flags |= given_flags(None, table_size=table_size, luck=luck, records=records)
    source = read_plan_source(file, flags, parse_settings(settings or []))
    setup = load_setup(source, estimate)
    folder = out or default_folder(file, setup)
    if setup.plan.is_leaderboard and not (file or out):
        say(f"To add entrants to this leaderboard later, pass --out {folder}", err=True)
    if estimate:
        from arena.cli.estimating import show_estimate
        from arena.tournament.estimate.forecast import tournament_forecast
        from arena.tournament.estimate.newcomers import leaderboard_forecast

        forecaster = leaderboard_forecast if setup.plan.is_leaderboard else tournament_forecast
        show_estimate(setup, folder, forecaster, as_json, extend)
        return

    def print_results(results: Json) -> None:
        (print_json if as_json else print_standings)(results)
        say(f"Report: {folder / 'report.html'}", err=as_json)
        if (folder / "transcripts").is_dir():
            say(f"Transcripts: {folder / 'transcripts'}", err=as_json)

    async def main() -> None:
        server_flags = ServerFlags(host, port, db, public_url)
        async with open_contest(
            source,
            setup,
            folder,
            server_flags,
            jobs=jobs,
            cluster=cluster,
            watch=watch,
            extend=extend,
        ) as contest:
            browse, stay = watch and not no_browser, watch and not once
            results = await play_and_report(
                contest, print_results, new_keys=new_keys, browse=browse, stay=stay
            )
        runner = contest.runner
        exit_unless_ended(results["status"], runner.set_aside.reason, how_to_resume(runner))

    run(main)


def register(app: typer.Typer) -> None:
    *kinds, last = FORMATS
    app.command(
        help=f"Play a {', a '.join(kinds)} or a {last}. The same command again resumes it."
    )(tournament)
