"""`arena review`: say what each player's decisions cost, in a game or in a whole tournament."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags import common as flags


def review(
    path: Annotated[
        Path,
        typer.Argument(help="A record, or the folder of a tournament, gauntlet or comparison."),
    ],
    seat: Annotated[
        list[str] | None,
        typer.Option("--seat", metavar="SEAT", help="Only this seat (p2) or player. Repeatable."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only a folder's first N games.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Seats at once. It changes no result.")
    ] = None,
    cluster: flags.Cluster = None,
    as_json: flags.AsJson = False,
) -> None:
    """Find each player's mistakes, with the better move and what it was worth."""
    from arena.cli.review.folder import review_folder
    from arena.cli.review.record import review_file
    from arena.cli.review.running import ReviewRun
    from arena.cli.reviewer import review_bots
    from arena.engine.errors import ArenaError

    run = ReviewRun(review_bots(), jobs, cluster)
    if path.is_dir():
        review_folder(path, seat or [], games, run, as_json)
    elif games is None or not path.exists():
        review_file(path, seat or [], run, as_json)
    else:
        raise ArenaError("--games is for a folder, and a record is one game. Leave it out.")


def register(app: typer.Typer) -> None:
    app.command()(review)
