"""`LeasedRooms`, which runs the stored rooms whose leases this process holds."""

import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from arena.engine.errors import ArenaError
from arena.rooms.room import Room, RoomContext
from arena.rooms.running.runner import RoomRunner
from arena.store import leases
from arena.store.database import Store
from arena.store.errors import StorageError


class LeasedRooms:
    """Renews this process's leases, takes over lapsed ones, and keeps a runner for each."""

    def __init__(
        self,
        store: Store,
        holder: leases.LeaseHolder,
        context: RoomContext,
        find_room: Callable[[str], Awaitable[Room]],
    ) -> None:
        self._store = store
        self._holder = holder
        self._context = context
        self._find_room = find_room
        self._runners: dict[str, RoomRunner] = {}  # by room id
        self._renewed_at = 0.0

    def start(self, room: Room) -> None:
        """Run a room whose lease this process holds, unless it is running already."""
        runner = self._runners.get(room.id)
        if room.state.leased and not (runner and runner.running) and not self._context.closing:
            self._runners[room.id] = RoomRunner(room)
            self._renewed_at = self._renewed_at or time.monotonic()

    async def renew(self, idle_seconds: float) -> None:
        """Renew the leases, run just the rooms that they cover, and drop those of idle rooms.

        Raises StorageError, having stopped every room if the leases have run out meanwhile.
        """
        try:
            await self._renew(idle_seconds)
        except StorageError:
            if time.monotonic() - self._renewed_at > self._holder.seconds:
                self._stop(list(self._runners))  # they are another server's by now
            raise

    def close(self) -> None:
        """Stop every room, and give up the leases so that another server need not wait."""
        for runner in self._runners.values():
            runner.stop()
        if self._runners:
            self._context.spawn(self._give_up())

    async def _renew(self, idle_seconds: float) -> None:
        before, asked_at = set(self._runners), time.monotonic()
        if not self._store.shared:
            await self._store.run(leases.free_those_of_dead_processes)
        held = await self._store.run(leases.renew, self._holder)
        self._renewed_at = asked_at
        self._stop(before - held)
        for room_id in held:
            runner = self._runners.get(room_id)
            if runner and runner.running:
                await runner.drop_lease_if_idle(idle_seconds)
            else:
                self._context.spawn(self._take_over(room_id))

    async def _take_over(self, room_id: str) -> None:
        with suppress(ArenaError):  # the next renewal tries again
            self.start(await self._find_room(room_id))

    async def _give_up(self) -> None:
        with suppress(StorageError):  # then they lapse by themselves
            await self._store.run(leases.give_up, self._holder.id)

    def _stop(self, room_ids: Iterable[str]) -> None:
        for room_id in room_ids:
            self._runners.pop(room_id).stop()
