"""`arena export`: games as tidy tables, for a spreadsheet, a data frame or SQL."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.flags.common import Jobs
from arena.cli.output.terminal import say
from arena.cli.serving import load_settings
from arena.engine.errors import ArenaError
from arena.engine.text import plural


def export(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the tables.")],
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]", help="The results of a tournament, gauntlet or comparison."
        ),
    ] = None,
    format: Annotated[str, typer.Option(metavar="KIND", help="csv or parquet.")] = "csv",
    db: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Export this server's database instead of a folder."),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Write games, seats, moves, calls and decisions as tables."""
    from arena.cli.output.simulation import progress_bar
    from arena.export.exporting import Export
    from arena.export.table_files import check_format
    from spectator.runtime.process import run_until_signalled

    if (folder is None) == (not db):
        raise ArenaError("Name one thing to export: a tournament's FOLDER, or a server's --db.")
    check_format(format := format.strip().lower())
    run = Export(out, format, progress_bar, jobs)
    if folder is not None:
        run_until_signalled(partial(run.from_folder, folder))
    else:
        settings = load_settings(db=db)
        run_until_signalled(partial(run.from_server, settings.database, settings.arena_data))
    say(*(f"{out / file}: {plural(rows, 'row')}" for file, rows in run.rows.items()))
    for line in run.omissions.lines():
        say(line)


def register(app: typer.Typer) -> None:
    app.command()(export)
