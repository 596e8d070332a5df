"""`arena gauntlet`: does an agent speak the protocol, and how far up the ladder does it get?"""

import shlex
from functools import partial
from typing import Annotated

import typer

from arena.cli.flags.common import (
    AsJson,
    Estimate,
    GameFlag,
    Jobs,
    NewKeys,
    Out,
    Seed,
    Set,
    Transcripts,
    given_flags,
)
from arena.cli.flags.llm import LlmFlags, with_llm_flags
from arena.cli.flags.server import Db, Host, Port, PublicUrl
from arena.engine.errors import ArenaError, did_you_mean, quoted


def gauntlet(
    player: Annotated[
        str,
        typer.Argument(
            metavar="PLAYER", help="A bot, file.py:Class, openai:MODEL, anthropic:MODEL or remote."
        ),
    ],
    against: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help="Play three of this one alone, not the ladder."),
    ] = None,
    require: Annotated[
        str | None,
        typer.Option(metavar="RUNG", help="Climb no higher, and exit 3 unless it is passed."),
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
    review: Annotated[
        bool, typer.Option(help="Name the worst decisions in the worst losses.")
    ] = True,
    out: Out = None,
    transcripts: Transcripts = True,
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
    from arena.cli.contest import ServerFlags, dated_folder, load_setup, notices
    from arena.play.options import parse_settings
    from arena.tournament.config.tournament_file import read_plan_source
    from arena.tournament.config.versions import check_versions
    from arena.tournament.formats.ladder import LADDER, ladder_of, rival_entrants
    from arena.tournament.storage.header import HEADER_FILE, kind_of, read_header

    folder = out or dated_folder("gauntlets")
    begun = read_header(folder).plan if (folder / HEADER_FILE).exists() else None
    rungs: tuple[str, ...] = LADDER if against is None else (_plain(against),)
    if against is None and begun and kind_of(begun) == "gauntlet":
        rungs = ladder_of(begun)
        if rungs != LADDER:
            notices.print(
                f"{folder} keeps the ladder that it began with, which ends at {rungs[-1]}. For the "
                f"next rung, run --against {LADDER[len(rungs)]} in a new folder."
            )
    required = None if require is None else _required_rung(require, rungs)
    own, *rivals = (spec.model_dump(exclude_none=True) for spec in llm.specs(player, *rungs))
    entrants = [own, *rival_entrants(rivals)]
    flags = given_flags(seed, name="Gauntlet", game=game, deals=max_deals, entrants=entrants)
    flags |= given_flags(None, records=True, budget_usd=llm.budget_usd, transcripts=transcripts)
    # A folder keeps the dice and the test that it began with.
    flags |= given_flags(None, duplicates=begun.duplicates if begun else False)
    flags["luck"] = (begun.adjusts_for_luck if begun else True) if luck is None else luck
    source = read_plan_source(None, flags, parse_settings(settings or []))
    setup = load_setup(source, estimate)
    check_versions(setup)
    if estimate:
        from arena.cli.estimating import show_estimate
        from arena.tournament.estimate.forecast import gauntlet_forecast

        climbed = rungs[: rungs.index(required) + 1] if required else rungs
        show_estimate(setup, folder, partial(gauntlet_forecast, climbed), as_json)
        return
    from arena.cli.gauntlet_run import run_gauntlet  # loads scipy, which an estimate can spare

    server_flags = ServerFlags(host, port, db, public_url)
    run_gauntlet(
        source,
        setup,
        folder,
        server_flags,
        rungs=rungs,
        required=required,
        review=review,
        jobs=jobs,
        new_keys=new_keys,
        as_json=as_json,
    )


def _plain(player: str) -> str:
    """Return a PLAYER as a rung is named: a bot's name in lower case, and others as typed."""
    player = player.strip()
    return player.lower() if player.isidentifier() else player


def _required_rung(asked: str, rungs: tuple[str, ...]) -> str:
    """Return the rung that --require names, or raise ArenaError."""
    if (rung := _plain(asked)) in rungs:
        return rung
    advice = did_you_mean(asked, rungs)
    if len(rungs) == 1:
        advice = f"With --against there is only one: use --require {shlex.quote(rungs[0])}"
    raise ArenaError(f"--require takes a rung, and {quoted(asked)} is none. {advice}")


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(gauntlet))
