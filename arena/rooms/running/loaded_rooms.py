"""`LoadedRooms`, the rooms in a process's memory: it reads stored ones in and lets idle ones go."""

import asyncio
import re
import time
from weakref import WeakValueDictionary

from arena.rooms.persistence.database import DatabaseJournal, RoomStorage
from arena.rooms.room import Room, RoomContext

MAX_IDLE_ROOMS = 100  # kept in memory only because they were used lately


class LoadedRooms:
    """A room stays here while anything holds it: a wait, a stream, a runner, or its recent use."""

    def __init__(self, context: RoomContext, storage: RoomStorage | None) -> None:
        self._context, self._storage = context, storage
        self.by_id = WeakValueDictionary[str, Room]()
        self.by_key = WeakValueDictionary[str, Room]()  # by the hash of an agent's key
        self._recent: dict[Room, float] = {}  # the longest unused first
        self._loading = WeakValueDictionary[str, asyncio.Lock]()  # by room id

    def add(self, room: Room) -> Room:
        """Take in a room as one that has just been used, and return it."""
        self.by_id[room.id] = room
        self.mark_used(room)
        return room

    def remove(self, room: Room) -> None:
        self._recent.pop(room, None)
        if self.by_id.get(room.id) is room:
            del self.by_id[room.id]

    def mark_used(self, room: Room) -> None:
        self._recent.pop(room, None)
        self._recent[room] = time.monotonic()
        if len(self._recent) > MAX_IDLE_ROOMS:
            del self._recent[next(iter(self._recent))]

    def release_idle(self, seconds: float) -> None:
        """Stop holding the rooms that have not been used for that long."""
        cutoff = time.monotonic() - seconds
        self._recent = {room: used for room, used in self._recent.items() if used > cutoff}

    async def load(self, room_id: str) -> Room | None:
        """Return the room with that id from memory or else from the database, if it is in one."""
        if room := self.by_id.get(room_id):
            return room
        if self._storage is None or not re.fullmatch("[0-9a-f]{32}", room_id):
            return None
        async with self._loading.setdefault(room_id, asyncio.Lock()):  # read once for a crowd
            if room := self.by_id.get(room_id):
                return room
            journal = DatabaseJournal(self._storage, room_id)
            room_state = await journal.read_latest(None)
            if room_state is None:
                return None
            definition = await self._storage.definition(room_state.metadata)
            room = Room(room_id, self._context, definition, journal, room_state)
            return self.by_id.setdefault(room_id, room)  # its creator may have been quicker
