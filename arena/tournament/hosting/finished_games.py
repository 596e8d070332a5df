"""Opens a tournament's finished games as rooms, so that they can be watched and replayed."""

from collections.abc import Awaitable, Callable
from functools import partial

from arena.engine.errors import ActionError
from arena.rooms.persistence.transcripts import FileTranscript
from arena.rooms.registry import Rooms
from arena.rooms.room import Room
from arena.rooms.state.closures import TOURNAMENT_STOPPED
from arena.tournament.hosting.hosted import HostedTournament
from arena.tournament.hosting.stored import hiding_paths
from arena.tournament.storage.folder import transcript_path

FindTournament = Callable[[str], Awaitable[HostedTournament]]


async def finished_game(rooms: Rooms, find: FindTournament, room_id: str) -> Room | None:
    """Open a finished game's record as a room, if the id names one."""
    try:
        hosted = await find(room_id.partition("-")[0])
    except ActionError:
        return None
    outcome = hosted.game_shown_in(room_id)
    if outcome is None and hosted.hosting.status in ("stopped", "set_aside"):
        raise ActionError("not_found", TOURNAMENT_STOPPED.for_people)
    if outcome is None or hosted.why_no_record(outcome):
        return None
    with hiding_paths():
        room = await rooms.show_loaded_record(partial(hosted.record_of, outcome), room_id)
    room.state.metadata.withheld = hosted.withholds(outcome)
    path = transcript_path(hosted.folder.path, outcome.match.id)
    room.transcript = FileTranscript(path, hosted.hosting.host)
    return room
