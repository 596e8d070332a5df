"""`arena compare`: is the new version of an agent better than the old one?"""

from dataclasses import replace
from typing import Annotated

import typer

from arena.cli.flags.common import (
    AsJson,
    Cluster,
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
from arena.cli.output.terminal import say
from arena.engine.errors import ArenaError


def compare(
    new: Annotated[
        str,
        typer.Argument(
            metavar="NEW", help="A bot, file.py:Class, openai:MODEL, anthropic:MODEL or remote."
        ),
    ],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The PLAYER to measure it by.")],
    against: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help="Each plays three of these, and not the other."),
    ] = None,
    margin: Annotated[
        float, typer.Option(metavar="POINTS", help="The gap in win share that matters.")
    ] = 5,
    no_worse: Annotated[
        bool, typer.Option("--no-worse", help="Ask only that NEW has not lost the margin.")
    ] = False,
    max_deals: Annotated[
        int, typer.Option(min=1, metavar="N", help="Leave it undecided after this many.")
    ] = 2000,
    game: GameFlag = None,
    seed: Seed = None,
    settings: Set = None,
    luck: Annotated[bool, typer.Option(help="Adjust for luck, which takes fewer games.")] = True,
    out: Out = None,
    transcripts: Transcripts = True,
    jobs: Jobs = None,
    cluster: Cluster = None,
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
    """Test whether NEW is better than OLD. Exits 0 if so, 3 if not, and 4 if the deals run out."""
    from arena.cli.comparison_run import run_comparison
    from arena.cli.contest import ServerFlags, dated_folder, load_setup
    from arena.play.options import parse_settings
    from arena.tournament.config.tournament_file import read_plan_source
    from arena.tournament.config.versions import check_versions
    from arena.tournament.formats.ladder import RIVAL, rival_names
    from arena.tournament.formats.pairing import NEW, OLD
    from arena.tournament.plan import ComparisonGoal

    _check_margin(margin)
    players = {NEW: new, OLD: old}
    if against is not None:
        players |= dict.fromkeys(rival_names(RIVAL), against)
    entrants = [
        spec.model_dump(exclude_none=True) | {"name": name}
        for name, spec in zip(players, llm.specs(*players.values()), strict=True)
    ]
    flags = given_flags(seed, name="Comparison", game=game, deals=max_deals, entrants=entrants)
    flags |= given_flags(None, luck=luck, budget_usd=llm.budget_usd, transcripts=transcripts)
    # Against a rival NEW and OLD share each game's dice, and a deal's rotations do not.
    flags |= {"table_size": 2} if against is None else {"duplicates": False}
    source = read_plan_source(None, flags, parse_settings(settings or []))
    setup = load_setup(source, estimate)
    check_versions(setup)
    goal = ComparisonGoal(margin_points=margin, no_worse=no_worse)
    setup = replace(setup, plan=setup.plan.model_copy(update={"comparison": goal}))
    folder = out or dated_folder("comparisons")
    if estimate:
        from arena.cli.estimating import show_estimate
        from arena.tournament.estimate.comparison import comparison_forecast

        show_estimate(setup, folder, comparison_forecast, as_json)
        return
    server_flags = ServerFlags(host, port, db, public_url)
    run_comparison(source, setup, folder, server_flags, jobs, cluster, new_keys, as_json)


def _check_margin(points: float) -> None:
    if not 0 < points < 100:
        raise ArenaError(
            "--margin is in points of win share, above 0 and below 100, as in --margin 5."
            + " To allow a loss, add --no-worse." * (points <= 0)
        )
    if points < 1:
        say(
            f"--margin {points:g} is {points:g}% of the wins, which takes very many games to see. "
            f"For {100 * points:g}%, use --margin {100 * points:g}.",
            err=True,
        )


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(compare))
