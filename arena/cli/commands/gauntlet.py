"""`arena gauntlet`: does an agent speak the protocol, and how far up the ladder does it get?"""

import shlex
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.common import AsJson, Estimate, GameFlag, Jobs, NewKeys, Seed, Set, given_flags
from arena.cli.flags.llm import LlmFlags, with_llm_flags
from arena.cli.flags.server import Db, Host, Port, PublicUrl


def gauntlet(
    player: Annotated[
        str,
        typer.Argument(
            metavar="PLAYER", help="A bot, file.py:Class, openai:MODEL, anthropic:MODEL or remote."
        ),
    ],
    against: Annotated[
        str | None, typer.Option(metavar="BOT", help="Play this rung alone, not the ladder.")
    ] = None,
    game: GameFlag = None,
    seed: Seed = None,
    settings: Set = None,
    max_deals: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave a rung undecided after this many.")
    ] = 100,
    luck: Annotated[
        bool | None, typer.Option(help="Adjust for luck, which decides a rung in fewer games.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder to begin or resume; else a new one."),
    ] = None,
    transcripts: Annotated[
        bool, typer.Option(help="Keep a model's calls, and a remote agent's refused ones.")
    ] = True,
    jobs: Jobs = None,
    new_keys: NewKeys = False,
    estimate: Estimate = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    db: Db = None,
    public_url: PublicUrl = None,
    *,
    llm: LlmFlags,
) -> None:
    """Check that an agent speaks the protocol, then climb the ladder of reference bots."""
    from arena.cli.contest import ServerFlags, exit_unless_ended, load_setup, notices, open_contest
    from arena.cli.output.gauntlet import print_gauntlet, rung_line
    from arena.cli.output.standings import print_json
    from arena.engine.errors import ArenaError, did_you_mean, quoted
    from arena.play.options import parse_settings
    from arena.tournament.config.tournament_file import read_plan_source
    from arena.tournament.formats.ladder import LADDER, ladder_of, rival_entrants
    from arena.tournament.storage.folder import HEADER_FILE, TournamentFolder
    from bots.reference import REFERENCE
    from spectator.runtime.process import run

    if against is not None and against not in REFERENCE:
        hint = did_you_mean(against, REFERENCE)
        raise ArenaError(f"--against takes a reference bot, not {quoted(against)}. {hint}")
    folder = out or Path("gauntlets", time.strftime("%Y-%m-%d-%H%M%S"))
    rungs: tuple[str, ...] = LADDER if against is None else (against,)
    begun = TournamentFolder.read(folder).plan if (folder / HEADER_FILE).exists() else None
    if against is None and begun:
        rungs = ladder_of(begun)
        if rungs != LADDER:
            notices.print(
                f"{folder} keeps the ladder that it began with, which ends at {rungs[-1]}. For the "
                f"next rung, run --against {LADDER[len(rungs)]} in a new folder."
            )
    [spec] = llm.specs(player)
    entrants = [spec.model_dump(exclude_none=True), *rival_entrants(rungs)]
    flags = given_flags(seed, name="Gauntlet", game=game, deals=max_deals, entrants=entrants)
    flags |= given_flags(None, records=True, budget_usd=llm.budget_usd, transcripts=transcripts)
    # A folder keeps the dice and the test that it began with.
    flags |= given_flags(None, duplicates=begun.duplicates if begun else False)
    flags["luck"] = (begun.adjusts_for_luck if begun else True) if luck is None else luck
    source = read_plan_source(None, flags, parse_settings(settings or []))
    setup = load_setup(source, estimate)
    if estimate:
        from arena.cli.estimating import show_estimate
        from arena.tournament.estimate.forecast import gauntlet_forecast

        show_estimate(setup, folder, partial(gauntlet_forecast, rungs), as_json)
        return

    async def main() -> None:
        from arena.tournament.gauntlet import Gauntlet  # loads scipy, which an estimate can spare

        server_flags = ServerFlags(host, port, db, public_url)
        async with open_contest(
            source, setup, folder, server_flags, jobs=jobs, compress=True
        ) as contest:
            ladder = Gauntlet(contest.runner, rungs)
            contest.invite(new_keys)
            with contest.progress(
                None,
                lambda: f"Against {ladder.rungs[-1].bot}" if ladder.rungs else "Protocol check",
            ):
                await contest.play(lambda: ladder.run(lambda rung: notices.print(rung_line(rung))))
            results = ladder.export()
            (print_json if as_json else print_gauntlet)(results)
            if ladder.complete:
                await contest.dismiss_remotes()
        resume = f"To resume, run the same command with --out {shlex.quote(str(folder))}"
        if llm.budget_usd is not None:
            resume += " (--budget-usd counts what is already spent, so raise it if it is reached)"
        exit_unless_ended(results["status"], contest.runner.set_aside.reason, resume)
        if not results["protocol"]["passed"]:
            raise ArenaError("The protocol check failed, so the ladder was not played.")

    run(main)


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(gauntlet))
