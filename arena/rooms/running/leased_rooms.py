"""`LeasedRooms`, which runs the stored rooms whose leases this process holds."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress

from arena.engine.errors import ArenaError, not_allowed
from arena.rooms.room import Room, RoomContext
from arena.rooms.running.runner import RoomRunner
from arena.rooms.running.shares import AccountShare, RoomThrottle, ShareLimits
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
        limits: ShareLimits,
    ) -> None:
        self._store = store
        self._holder = holder
        self._context = context
        self._find_room = find_room
        self._runners: dict[str, RoomRunner] = {}  # by room id
        self._renewed_at = 0.0
        self._max_live = limits.live_rooms
        self._shares: defaultdict[str | None, AccountShare] = defaultdict(  # by account
            lambda: AccountShare(limits.moves_per_second)
        )

    @asynccontextmanager
    async def admit(self, room: Room) -> AsyncIterator[None]:
        """Let the block put a game in play, or raise ActionError if its host has too many."""
        host = room.state.metadata.host
        async with self._shares[host].starting:
            if self._max_live and room.status in ("waiting", "paused"):
                live = (runner.room for runner in self._runners.values() if runner.running)
                theirs = (one for one in live if one.state.metadata.host == host)
                if sum(one.status == "playing" for one in theirs) >= self._max_live:
                    raise not_allowed(
                        f"You have {self._max_live} games in play, the most that this server "
                        "allows (MAX_LIVE_ROOMS). Pause or end one first."
                    )
            yield

    def start(self, room: Room, taken_over: bool = False) -> None:
        """Run a room whose lease this process holds, unless it is running already."""
        runner = self._runners.get(room.id)
        if room.state.leased and not (runner and runner.running) and not self._context.closing:
            share = self._shares[room.state.metadata.host]
            room.runner_turn = RoomThrottle(room, share, taken_over).turn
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
        self._forget_unused_shares()
        for room_id in held:
            runner = self._runners.get(room_id)
            if runner and runner.running:
                await runner.drop_lease_if_idle(idle_seconds)
            else:
                self._context.spawn(self._take_over(room_id))

    async def _take_over(self, room_id: str) -> None:
        with suppress(ArenaError):  # the next renewal tries again
            async with self._context.long_reads:  # a restart takes over all its rooms at once
                if not self._context.closing:
                    self.start(await self._find_room(room_id), taken_over=True)

    def _forget_unused_shares(self) -> None:
        hosts = {runner.room.state.metadata.host for runner in self._runners.values()}
        for account in self._shares.keys() - hosts:
            if self._shares[account].is_unused:
                del self._shares[account]

    async def _give_up(self) -> None:
        with suppress(StorageError):  # then they lapse by themselves
            await self._store.run(leases.give_up, self._holder.id)

    def _stop(self, room_ids: Iterable[str]) -> None:
        for room_id in room_ids:
            self._runners.pop(room_id).stop()
