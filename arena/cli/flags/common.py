"""The flags and the exit status that the commands which play games share."""

from pathlib import Path
from typing import Annotated

import typer

from arena.engine.model.definition import Json

INTERRUPTED = 130  # the exit status after Ctrl-C

GameFlag = Annotated[
    str | None, typer.Option("--game", metavar="ID", help="An id or a folder; mortgage by default.")
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="The same seed deals the same games.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Games at once. It changes no result.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to share the work with.")
]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="An option of the game.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder to begin or resume; else a new one.")
]
Transcripts = Annotated[
    bool, typer.Option(help="Keep a model's calls, and a remote agent's refused ones.")
]
NewKeys = Annotated[
    bool, typer.Option("--new-keys", help="Invite remote entrants anew; their old keys die.")
]
Estimate = Annotated[
    bool, typer.Option("--estimate", help="Say what it would take and cost, and play nothing.")
]
AsJson = Annotated[
    bool, typer.Option("--json", help="Print the results as JSON, and nothing else.")
]


def split_names(players: str) -> list[str]:
    """Return the names in A,B,..."""
    return [name.strip() for name in players.split(",") if name.strip()]


def given_flags(seed: str | None, **flags: object) -> Json:
    """Return the flags that were given, as a tournament file would hold them."""
    flags["seed"] = int(seed) if seed and seed.isdecimal() and len(seed) < 19 else seed
    return {name: value for name, value in flags.items() if value is not None}
