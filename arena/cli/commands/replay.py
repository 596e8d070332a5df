"""`arena replay`: watch a record, or check it."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.flags.server import NoBrowser, Port
from arena.cli.output.terminal import say
from arena.cli.reviewer import review_game
from arena.cli.serving import open_in_browser, open_roster, private_settings
from arena.engine.errors import ArenaError

if TYPE_CHECKING:
    from arena.records.record import Record


def replay(
    file: Annotated[Path, typer.Argument(help="A record, or with --game a folder of results.")],
    verify: Annotated[
        bool,
        typer.Option(
            "--verify",
            help="Play it again from its seed. Exits 1 on any difference, "
            "and 2 if it was played under other rules.",
        ),
    ] = False,
    port: Port = None,
    no_browser: NoBrowser = False,
    transcript: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The game's transcript, to show with it. A tournament's is found without this.",
        ),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Which of the folder's games, as in s1-d001-r1."),
    ] = None,
    at: Annotated[
        int | None, typer.Option(min=0, metavar="VERSION", help="Open it after this many moves.")
    ] = None,
) -> None:
    """Open a game's record in the browser, with its review, or verify it."""
    from arena.records import verifying

    if verify and (transcript or at is not None):
        flag = "--transcript" if transcript else "--at"
        raise ArenaError(f"--verify checks the record alone. Leave out {flag}.")
    record, path = _read(file, game)
    if at is not None and at > len(record.steps):
        raise ArenaError(f"The game has {len(record.steps)} moves. Give --at that many or fewer.")
    if verify:
        verdict = verifying.verify(record)
        say(verdict.message)
        raise typer.Exit(verdict.exit_code)

    from arena.review.files import read_review, review_path
    from arena.rooms.persistence.transcripts import FileTranscript
    from arena.tournament.storage.folder import transcript_beside
    from spectator.server import run, serving

    if transcript:
        _check_is_of_game(transcript, record.header["players"])
    else:
        try:
            transcript = transcript_beside(path, record.header)
        except ArenaError as error:
            say(f"No transcript is shown. {error}")
    settings = private_settings(port)

    async def main() -> None:
        roster = await open_roster(settings)
        async with serving(settings, roster, port is None, review_game) as server:
            room = server.rooms.show_record(record, keep=True)
            review, digest = review_path(path), record.digest()
            server.reviews.keep_in_file(room, review, digest)
            if transcript:  # the room's link works only on this machine, and nobody else has it
                room.transcript = FileTranscript(transcript, is_public=True)
            page = f"/rooms/{room.id}/replay" + f"?move={at}" * (at is not None)
            say(f"Replay: {server.url}{page}")
            if review.exists() and not read_review(review, digest):
                say(f"{review} is damaged or of another game. `arena review` makes it again.")
            say("Ctrl-C stops.")
            open_in_browser(await server.host_link(page), no_browser)  # signed in, to play from it
            await server.stopped()

    run(main)


def _read(file: Path, game_id: str | None) -> tuple["Record", Path]:
    """Return the record that the arguments name, and where its file is or would be."""
    from arena.records.reading import read_record

    if file.is_dir() or game_id is not None:
        from arena.tournament.storage.reading import FolderReader
        from bots.tournament_records import record_of

        if file.is_file():
            raise ArenaError(
                f"--game picks a game from a folder, and {file} is a file. "
                "Leave it out for a record, or name the folder of results."
            )
        folder = FolderReader(file)
        if game_id is None:
            raise ArenaError(f"{file} is a folder of games. Pick one, as in --game s1-d001-r1.")
        game = folder.game(game_id)
        return record_of(folder, game), file / (game.record or f"records/{game.match.id}.jsonl")
    gc.disable()  # JSON has no cycles, and searching it for them would double the time
    try:
        return read_record(file), file
    finally:
        gc.enable()


def _check_is_of_game(transcript: Path, players: list[str]) -> None:
    """Raise ArenaError if a transcript shows that it is of another game, or of several."""
    from arena.transcripts.files import read_transcript

    names = {f"p{number}": name for number, name in enumerate(players, 1)}
    reached: dict[str, int] = {}
    for line in read_transcript(transcript):
        seat, version = line.get("seat", ""), line.get("version", 0)
        if line["kind"] == "start" and (
            line.get("name") != names.get(seat) or version < reached.get(seat, 0)
        ):
            raise ArenaError(f"{transcript} holds calls of another game. Give this game's own.")
        reached[seat] = version


def register(app: typer.Typer) -> None:
    app.command()(replay)
