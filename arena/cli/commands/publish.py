"""`arena publish`: a tournament as a static site."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.common import Jobs
from arena.cli.output.terminal import say
from arena.engine.text import plural


def publish(
    folder: Annotated[Path, typer.Argument(help="The results of a tournament or a gauntlet.")],
    out: Annotated[
        Path, typer.Option(metavar="SITE", help="The folder of the site, to begin or update.")
    ],
    transcripts: Annotated[
        bool,
        typer.Option("--transcripts", help="Also publish the models' calls, prompts included."),
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Write a static site: standings, entrants, and replays with their reviews."""
    from rich.filesize import decimal

    from arena.cli.output.simulation import progress_bar
    from arena.publish.publishing import Publication
    from spectator.runtime.process import run_until_signalled

    site = Publication(folder, out, transcripts)
    run_until_signalled(partial(site.run, progress_bar, jobs))
    holds = plural(replays := len(site.replays), "replay")
    if replays:
        holds += f" ({site.made:,} made now, {decimal(site.replay_bytes // replays)} each)"
    if transcripts:
        holds += f" and {plural(len(site.transcripts), 'transcript')}"
    say(f"Site: {out / 'index.html'}", f"It has {holds}, and takes {decimal(site.site_bytes)}.")
    for line in site.omissions.lines():
        say(line)
    if missing := site.missing_art:
        say(
            f"The board lacks {plural(len(missing), 'file')}, such as {missing[0]}. "
            "Name the game's folder in ARENA_GAMES, and publish again."
        )
    say("Upload the folder to any static host. To look at it first: python -m http.server in it.")


def register(app: typer.Typer) -> None:
    app.command()(publish)
