"""The log that a seat is sent: the game's events and the host's notices, from the seat's mark."""

from collections.abc import Sequence
from typing import Final

from arena.engine.errors import bad_payload
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.play.presentation.recent_log import LoggedStep, RecentLog, lines_for, talk_for
from arena.records.steps import events_of
from arena.rooms.api.watcher.watching import read_steps
from arena.rooms.room import Room
from arena.rooms.state.log_marks import LogMark, LogReader
from arena.rooms.state.notices import Notice
from arena.rooms.state.room_state import RoomState

MAX_NOTICE_LINES: Final = 8
PAGE_STEPS: Final = 100


def end_of_log(room_state: RoomState) -> LogMark:
    """Return the mark of a seat that has read everything."""
    version = room_state.version
    return LogMark(version, sum(each.version == version for each in room_state.metadata.notices))


def _remedy(since: int) -> str:
    return f"All: get_rules topic log:{since}"


def _new_log(seat: str, since: int) -> RecentLog:
    return RecentLog(seat, since, _remedy(since))


async def _logged_steps(room: Room, after: int, count: int) -> list[LoggedStep]:
    return [(step["version"], events_of(step)) for step in await read_steps(room, after, count)]


async def read_back(
    room: Room, after_move: RoomState | None, reader: LogReader, seat: str, mark: LogMark
) -> tuple[RecentLog, RoomState]:
    """Return the seat's log from a mark up to where the game's own can go on, and that state.

    The state is `after_move`, or else the room's, which may change while old steps are read.
    """
    log = reader.log
    while True:
        room_state = after_move or room.state
        if log is None or log.since != mark.version or log.through > room_state.version:
            log = reader.log = _new_log(seat, mark.version)
        game = room_state.game
        if game is None or log.through >= game.log_begins_after:
            return log, room_state
        count = min(game.log_begins_after - log.through, PAGE_STEPS)
        log.add(game.table, await _logged_steps(room, log.through, count))


def notice_lines(room_state: RoomState, seat: str, mark: LogMark) -> list[str]:
    """Return the lines of the notices that come after a mark."""
    notices = room_state.metadata.notices
    at_mark = [notice for notice in notices if notice.version == mark.version][mark.notices :]
    lines = _worded([*at_mark, *[each for each in notices if each.version > mark.version]], seat)
    if cut := len(lines[:-MAX_NOTICE_LINES]):
        return [f"(left out: {plural(cut, 'notice')}. {_remedy(mark.version)})", *lines[cut:]]
    return lines


def _worded(notices: Sequence[Notice], seat: str) -> list[str]:
    return [n.worded(f"{n.seat} (you)" if n.seat == seat else n.seat) for n in notices]


def news(room_state: RoomState, reader: LogReader, seat: str) -> Json:
    """Return what the seat has not been sent, for a reply that has no state.

    The next state holds it again, since a client may read the log only there.
    """
    if room_state.game is None:
        return {}
    mark = room_state.clocks.log_mark(seat, reader.sent)
    log = room_state.game.caught_up(_new_log(seat, mark.version))
    return _fields([*log.lines(), *notice_lines(room_state, seat, mark)], log.talk())


def _fields(lines: list[str], talk: list[Json]) -> Json:
    return {name: part for name, part in (("recent_log", lines), ("table_talk", talk)) if part}


async def log_page(room: Room, seat: str, after: str) -> Json:
    """Return a page of the seat's log with nothing left out, and the topic of the `next`."""
    table, latest = room.state.live_game().table, room.state.version
    after = after.strip() or "0"
    if not (after.isdecimal() and len(after) < 10 and (since := int(after)) <= latest):
        raise bad_payload(f"The log is read from a state_version: log:0 to log:{latest}.")
    through = min(since + PAGE_STEPS, latest)
    events = [
        event for _, step in await _logged_steps(room, since, through - since) for event in step
    ]
    end = through + (through == latest)  # those that follow a page's last step open the next page
    notices = [notice for notice in room.state.metadata.notices if since <= notice.version < end]
    lines = [*lines_for(table, seat, events), *_worded(notices, seat)]
    more = {"next": f"log:{through}"} if through < latest else {}
    return {"recent_log": lines} | _fields([], talk_for(seat, events)) | more
