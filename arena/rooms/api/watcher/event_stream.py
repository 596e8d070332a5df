"""The stream of events by which a watcher follows a room live."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, nullcontext
from typing import NamedTuple

from arena.accounts.caller import Caller
from arena.engine.model.definition import Json
from arena.records.steps import public_part
from arena.rooms.api.watcher.watching import describe, describe_clocks, read_steps, sees_notes
from arena.rooms.room import Room
from arena.rooms.state.metadata import RoomMetadata

STREAM_PAGE = 20  # steps, which a stream holds in memory until its reader has taken them
POLL_MESSAGES = 100  # in one answer


class StreamMessage(NamedTuple):
    """One event of a room's stream. Its id is the game's version."""

    event: str
    id: str | None
    data: Json
    ends_page: bool = True  # if not, the next follows at once, and they can be sent together


async def stream(
    room: Room, caller: Caller, last_event_id: str | None = None
) -> AsyncGenerator[StreamMessage, None]:
    """Yield the room's `messages`, and count the caller's seat as present meanwhile."""
    seat = room.state.metadata.seat_of(caller)
    with room.context.presence.streaming(room.id, seat.uid) if seat else nullcontext():
        async with aclosing(messages(room, caller, last_event_id)) as source:
            async for message in source:
                yield message


async def poll(room: Room, caller: Caller, last_event_id: str | None) -> Json:
    """Return the messages that a stream would send at once, and whether there are more."""
    room.see(caller)
    events: list[Json] = []
    async with aclosing(messages(room, caller, last_event_id, follow=False)) as source:
        async for message in source:
            if len(events) == POLL_MESSAGES:
                return {"events": events, "more": True}
            events.append({"event": message.event, "data": message.data})
    return {"events": events, "more": False}


async def messages(
    room: Room, caller: Caller, last_event_id: str | None, follow: bool = True
) -> AsyncGenerator[StreamMessage, None]:
    """Yield a snapshot, then every step once and in order, and each change to the room.

    It reads from the journal at its reader's speed, so a slow one has no queue to fill. Unless
    it is to `follow` the room, it ends when the reader is up to date.
    """
    sent = _resume_point(room, last_event_id)  # the version that the reader has
    described: RoomMetadata | None = None
    described_here: set[str] = set()
    while not room.closing:
        room_state, here = room.state, room.context.presence.here(room.id)
        if sent is not None and sent < room_state.version:
            last = min(sent + STREAM_PAGE, room_state.version)
            # The page gets no name, or it would stay in memory while the next is waited for.
            for step in await read_steps(room, sent, last - sent):
                notes = sees_notes(room.state.metadata, caller)
                sent, data = step["version"], public_part(step, notes)
                if sent == room.state.version:
                    data["clocks"] = describe_clocks(room)
                yield StreamMessage("step", str(sent), data, sent == last)
        elif sent is None and room_state.metadata.status != "waiting":
            sent, described, described_here = room_state.version, room_state.metadata, here
            yield StreamMessage("snapshot", str(sent), describe(room, caller))
        elif room_state.metadata is not described or here != described_here:
            first = described is None and sent is None
            described, described_here = room_state.metadata, here
            yield StreamMessage(
                "snapshot" if first else "room", None, describe(room, caller, first)
            )
        elif room_state.metadata.status == "ended":
            yield StreamMessage("end", None, {})
            return
        elif follow:
            await room.next_change()
        else:
            return
    if closure := room.closure:
        yield StreamMessage(
            "closed", None, {"reason": closure.reason, "message": closure.for_people}
        )


def _resume_point(room: Room, last_event_id: str | None) -> int | None:
    text = (last_event_id or "").strip()
    if room.status == "waiting" or not (text.isascii() and text.isdigit() and len(text) < 12):
        return None
    return int(text) if int(text) <= room.state.version else None
