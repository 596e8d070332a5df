"""What a room adds to its transcript, and who may read that. It holds every seat's secrets."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, not_allowed
from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile
from arena.rooms.room import Room
from arena.transcripts.lines import attempt_line


async def keep_attempt(
    room: Room, key: str, version: int, tool: str, arguments: object, refusal: Json
) -> None:
    """Keep a remote agent's refused call, which it made at that version of a game in play."""
    metadata = room.state.metadata
    in_play = metadata.status in ("playing", "paused")
    if in_play and (seat := metadata.by_key(digest(key))):
        await room.transcript.add_attempt(attempt_line(seat.id, version, tool, arguments, refusal))


async def is_offered(room: Room, caller: Caller) -> bool:
    """Return whether there is a transcript that the caller may read, now or at the end."""
    return _is_reader(room, caller) and await room.transcript.exists()


async def read(room: Room, caller: Caller) -> AsyncGenerator[bytes]:
    """Yield the transcript as JSON Lines, or raise ActionError."""
    metadata = room.state.metadata
    if not _is_reader(room, caller):
        metadata.check_host(caller)
    if metadata.status != "ended":
        raise ActionError("not_ended", "The transcript is served when the game has ended.")
    if metadata.withheld:
        raise ActionError("withheld", "The transcript is served when its tournament has ended.")
    try:
        async with aclosing(room.transcript.read()) as pieces:
            while True:
                async with room.context.long_reads:
                    piece = await anext(pieces, None)
                if piece is None:
                    return
                yield piece
    except UnreadableFile as error:  # whose path is not for a caller
        raise not_allowed(f"The transcript cannot be read. {error.cause}") from None


def _is_reader(room: Room, caller: Caller) -> bool:
    transcript = room.transcript
    hosts = {room.state.metadata.host, transcript.host} - {None}
    return transcript.is_public or caller.account in hosts
