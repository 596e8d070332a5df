"""The flags of the commands that start a server."""

from typing import Annotated

import typer

Host = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="127.0.0.1 unless given; 0.0.0.0 lets other machines in."),
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="N", help="Usually 8000; 0 picks a free one."),
]
Db = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A SQLite file or a postgresql:// address (DATABASE_URL)."),
]
PublicUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The address that a tunnel or proxy gives this server."),
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]
