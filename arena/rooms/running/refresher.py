"""`RoomRefresher`, which keeps the rooms in memory level with what other servers write."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from arena.engine.errors import ArenaError
from arena.rooms.room import Room, RoomContext
from arena.store.database import Store
from arena.store.notifications import WriteListener, report_presence


class RoomRefresher:
    """Reads a room again when a notice says that it has changed, or a write's fate is unknown."""

    def __init__(self, context: RoomContext, rooms: Mapping[str, Room]) -> None:
        self._context = context
        self._rooms = rooms
        self._listener: WriteListener | None = None
        context.presence.changed = self._on_presence

    def listen(self, store: Store) -> None:
        """Start hearing of the writes to a database that several servers share."""
        loop = asyncio.get_running_loop()

        def from_thread(room_id: str | None = None, revision: int | None = None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._on_notice, room_id, revision)

        def reported(report: str) -> None:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._context.presence.hear, report)

        self._listener = WriteListener(store.url, from_thread, from_thread, reported)

    async def share_presence(self, store: Store) -> None:
        """Tell the other servers who has come and gone, if there can be others."""
        if store.shared and (reports := self._context.presence.reports()):
            await store.run_autocommit(report_presence, reports)

    def close(self) -> None:
        if self._listener:
            self._listener.stop()

    def may_be_stale(self, room: Room) -> bool:
        """Whether the room must be read again before a caller sees it.

        A notice may still be on its way, and a caller must see what another server has answered.
        """
        return room.journal.may_be_behind or self._listener is not None

    def retry_failed(self) -> None:
        """Read again each room whose last read or write failed."""
        for room in list(self._rooms.values()):
            if room.journal.may_be_behind:
                self._context.spawn(_refresh(room, None))

    def _on_presence(self, room_id: str) -> None:
        if room := self._rooms.get(room_id):
            room.notify()

    def _on_notice(self, room_id: str | None, revision: int | None) -> None:
        """Refresh the room that was written, or every room if notices may have been missed."""
        if self._context.closing:  # the listener's thread outlives the store by a moment
            return
        for room in list(self._rooms.values()) if room_id is None else [self._rooms.get(room_id)]:
            if room and (revision is None or revision > room.state.revision):
                self._context.spawn(_refresh(room, revision))


async def _refresh(room: Room, revision: int | None) -> None:
    with suppress(ArenaError):  # `retry_failed` tries again
        await room.refresh(revision)
