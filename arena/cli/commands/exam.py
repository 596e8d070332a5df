"""`arena exam`: rank players by their moves in positions where the choice matters."""

from typing import Annotated

import typer

from arena.cli.flags.common import (
    AsJson,
    Cluster,
    Estimate,
    GameFlag,
    NewKeys,
    Out,
    Set,
    Transcripts,
    given_flags,
)
from arena.cli.flags.llm import LlmFlags, with_llm_flags
from arena.cli.flags.server import Db, Host, Port, PublicUrl

MOST_POSITIONS = 10_000
REMOTE_SECONDS = 600  # for a decision. No rival is kept waiting, and a chat app may be slow


def exam(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...",
            help="Bots, file.py:Class, openai:MODEL, anthropic:MODEL or remote.",
        ),
    ],
    positions: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_POSITIONS, metavar="N", help="Only the first N; 240 by default."
        ),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(metavar="N", help="Draw a fresh set of positions, not the standard one."),
    ] = None,
    game: GameFlag = None,
    settings: Set = None,
    out: Out = None,
    transcripts: Transcripts = True,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Positions at once. It changes no result."),
    ] = None,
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
    """Score players by what their moves lose in set positions, in far fewer calls than games."""
    from arena.cli.contest import ServerFlags, dated_folder
    from arena.cli.exam_run import ExamRun
    from arena.exam.sitting import rival_entrants
    from arena.play.options import parse_settings
    from arena.tournament.config.tournament_file import read_plan_source
    from arena.tournament.plan import DECISION_SECONDS, REMOTE

    entrants = [spec.model_dump(exclude_none=True) for spec in llm.specs(*players)]
    # `deals` is the same whatever --positions says, so that a folder can go on to more of them.
    flags = given_flags(seed, name="Exam", game=game, deals=MOST_POSITIONS)
    flags |= given_flags(None, entrants=entrants + rival_entrants(), budget_usd=llm.budget_usd)
    flags |= {"records": True, "luck": False, "transcripts": transcripts}
    has_remote = REMOTE in map(str.lower, players)
    options = {"decision_seconds": REMOTE_SECONDS if has_remote else DECISION_SECONDS}
    source = read_plan_source(None, flags, options | parse_settings(settings or []))
    folder = out or dated_folder("exams")
    run = ExamRun(source, folder, positions, is_fresh=seed is not None, to_estimate=estimate)
    if estimate:
        run.estimate(as_json)
    else:
        run.sit(ServerFlags(host, port, db, public_url), jobs, cluster, new_keys, as_json)


def register(app: typer.Typer) -> None:
    app.command()(with_llm_flags(exam))
