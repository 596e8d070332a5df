"""`Rooms`, which opens and finds the rooms of one process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Self

import anyio
import anyio.to_thread

from arena.accounts.caller import Caller
from arena.accounts.tokens import clean_code, digest, new_token
from arena.engine.errors import ActionError
from arena.engine.model.definition import Definition, Json
from arena.players.roster import Roster
from arena.records.record import Record
from arena.records.steps import Move
from arena.rooms import opening
from arena.rooms.api.hosting import rematch
from arena.rooms.api.hosting.from_position import WantedSeat
from arena.rooms.api.seat.seat_tools import SeatTools, invalid_key
from arena.rooms.persistence.database import RoomStorage
from arena.rooms.room import Room, RoomContext
from arena.rooms.running.leased_rooms import LeasedRooms
from arena.rooms.running.loaded_rooms import LoadedRooms
from arena.rooms.running.refresher import RoomRefresher
from arena.rooms.running.runner import RoomRunner
from arena.rooms.running.shares import ShareLimits
from arena.rooms.state.closures import TOURNAMENT_STOPPED
from arena.store import listings
from arena.store.database import Store
from arena.store.errors import StorageError
from arena.store.leases import LeaseHolder

log = logging.getLogger(__name__)

LEASE_SECONDS = 6.0  # renewed four times as often
IDLE_SECONDS = 120.0
MAX_LISTED = 50


class Rooms:
    """All the rooms of one process. Enter it as a context manager to run their clocks and bots.

    With no store it can hold only tables and records. Tournaments add `entrant_hooks`, which answer
    `join_game` for an entrant's key, and `finders`, which supply rooms by id. An exam adds
    `key_hooks`, which give the tools of a key that moves from room to room.
    """

    def __init__(
        self,
        store: Store | None = None,
        roster: Roster | None = None,
        max_waits: int = 200,
        lease_seconds: float = LEASE_SECONDS,
        idle_seconds: float = IDLE_SECONDS,
        shares: ShareLimits | None = None,
        keeps_transcripts: bool = True,
    ) -> None:
        self.entrant_hooks: list[Callable[[str, str | None], Awaitable[Json | None]]] = []
        self.key_hooks: list[Callable[[str], Awaitable[SeatTools | None]]] = []
        self.finders: list[Callable[[str], Awaitable[Room | None]]] = []
        self.context = RoomContext(roster, max_waits)
        self._store = store
        self._lease_seconds = lease_seconds
        self._idle_seconds = idle_seconds
        self._reading_record = asyncio.Lock()
        self._tables: dict[Room, RoomRunner | None] = {}  # kept until they are forgotten
        self._storage: RoomStorage | None = None
        self._leased: LeasedRooms | None = None
        if store:
            holder = LeaseHolder(lease_seconds)
            self._storage = RoomStorage(store, holder, self.context.spawn, keeps_transcripts)
            self._leased = LeasedRooms(
                store, holder, self.context, self.get, shares or ShareLimits()
            )
            self.context.admit = self._leased.admit
            self.context.lease_taken = self._leased.start
        self._loaded = LoadedRooms(self.context, self._storage)
        self._refresher = RoomRefresher(self.context, self._loaded.by_id)

    async def __aenter__(self) -> Self:
        if self._store and self._store.shared:
            self._refresher.listen(self._store)
        self._upkeep_task = asyncio.create_task(self._repeat_upkeep())
        return self

    async def __aexit__(self, *_: object) -> None:
        self.wake_all()
        self._upkeep_task.cancel()
        self._refresher.close()
        if self._leased:
            self._leased.close()
        for runner in filter(None, self._tables.values()):
            runner.stop()
        with anyio.move_on_after(1):
            await asyncio.wait([self._upkeep_task])
            while self.context.tasks:  # one may start another
                await asyncio.wait(self.context.tasks)

    async def _repeat_upkeep(self) -> None:
        while True:
            try:
                await self.context.spawn(self.upkeep())
            except StorageError:
                pass  # the store has logged it
            except Exception:
                log.exception("Looking after the rooms failed")
            await asyncio.sleep(self._lease_seconds / 4)

    async def upkeep(self) -> None:
        """Let idle rooms leave memory, update presence, renew leases, and retry failed reads."""
        self._loaded.release_idle(self._idle_seconds)
        self.context.presence.expire()
        if self._store and self._leased:
            await self._leased.renew(self._idle_seconds)
            self._refresher.retry_failed()
            await self._refresher.share_presence(self._store)

    def wake_all(self) -> None:
        """End every wait and stream, now and from now on, so that the server can stop."""
        self.context.closing = True
        for room in list(self._loaded.by_id.values()):
            room.notify()

    async def create(
        self,
        caller: Caller,
        definition: Definition,
        name: object,
        just_watch: bool = False,
        max_players: int | None = None,
        options: Json | None = None,
        seed: int | str | None = None,
    ) -> Room:
        """Create a stored room that the caller hosts."""
        assert self._storage, "a host's room needs a store"
        settings = (name, just_watch, max_players, options, seed)
        return self._loaded.add(
            await opening.hosted_room(self.context, self._storage, caller, definition, *settings)
        )

    async def create_at(
        self,
        caller: Caller,
        source: Room,
        version: int,
        name: object = None,
        just_watch: bool = False,
        seats: Sequence[WantedSeat | None] | None = None,
        options: Json | None = None,
    ) -> Room:
        """Create a stored room that the caller hosts, at a position of an ended game."""
        assert self._storage, "a host's room needs a store"
        settings = (version, name, just_watch, seats, options)
        return self._loaded.add(
            await opening.room_at_position(self._storage, caller, source, *settings)
        )

    async def rematch(self, room: Room, caller: Caller) -> Room:
        """Return the rematch of an ended room that the caller hosts, creating it the first time."""
        id = rematch.rematch_id(room, caller)
        assert self._storage, "a host's room has a store"
        made = await self._loaded.load(id)
        if made is None:
            seats = rematch.rematch_seats(room, caller)
            made = await opening.rematch_room(self._storage, id, room, seats)
        await rematch.announce(room, made)
        return self._loaded.add(self._loaded.by_id.setdefault(id, made))

    def open_table(
        self,
        definition: Definition,
        players: Sequence[str],
        seed: int | str | None = None,
        options: Json | None = None,
        name: str = "",
        moves: Iterable[Move] = (),
        keys: Mapping[str, str] | None = None,
        withheld: bool = False,
        on_step: Callable[[Move, list[Json]], object] | None = None,
        host: str | None = None,
        room_id: str | None = None,
        position: Json | None = None,
    ) -> Room:
        """Open a table: a room that starts at once and is never stored. `forget` it when done.

        With a public state as `position`, its game begins there, at version 0.
        """
        id, keys = room_id or new_token(), keys or {}
        room = opening.tournament_room(
            self.context, id, definition, players, seed, options, name, moves, keys, position
        )
        room.state.metadata.withheld, room.state.metadata.host = withheld, host
        room.on_step = on_step
        self._loaded.by_id[id] = room
        self._loaded.by_key.update({digest(key): room for key in keys.values()})
        self._tables[room] = RoomRunner(room)
        return room

    def show_record(
        self, record: Record, room_id: str | None = None, withheld: bool = False, keep: bool = False
    ) -> Room:
        """Open a room that replays a record. With `keep`, it stays in memory even when idle."""
        room = opening.record_room(self.context, room_id or new_token(), record)
        room.state.metadata.withheld = withheld
        if keep:
            self._tables[room] = None
        return self._loaded.add(room)

    async def show_loaded_record(self, load: Callable[[], Record], room_id: str) -> Room:
        """Return the room with that id, opening it withheld from what `load` gives if need be.

        Records are loaded one at a time, in a thread, since one is large until it has been packed.
        """

        def read() -> Room:
            room = opening.record_room(self.context, room_id, load())
            room.state.metadata.withheld = True
            return room

        async with self._reading_record:
            room = self._loaded.by_id.get(room_id) or await anyio.to_thread.run_sync(read)
            return self._loaded.add(room)

    def forget(self, room: Room) -> None:
        """Drop a table. One that has ended still answers for a while, to tell its players so."""
        if runner := self._tables.pop(room, None):
            runner.stop()
        if room.status != "ended":
            self._loaded.remove(room)
            room.close(TOURNAMENT_STOPPED)
        elif any(seat.hashes for seat in room.state.metadata.seats):
            self._loaded.mark_used(room)

    async def delete(self, room_id: str) -> None:
        """Delete a stored room with its keys and code, and tell its waits and streams."""
        room = await self.get(room_id)
        await rematch.withdraw(room, self.get)  # first, so that nothing links to a deleted room
        await room.journal.delete(room)

    async def delete_ended_before(self, cutoff: float) -> None:
        """Delete the stored rooms whose games ended before that time."""
        for room_id in await self._store.run(listings.ended_before, cutoff) if self._store else ():
            with suppress(ActionError):  # another server was quicker, or the next call will do it
                await self.delete(room_id)

    def games_of(self, tournament: str) -> list[Room]:
        """Return the rooms in memory that are games of the tournament with that id."""
        return [room for room in self._loaded.by_id.values() if room.tournament == tournament]

    async def get(self, room_id: str) -> Room:
        """Return the room with that id, up to date, or raise ActionError."""
        room = await self._loaded.load(room_id)
        for finder in self.finders:
            room = room or await finder(room_id)
        if room is None or (await self._up_to_date(room)).discarded:
            raise ActionError(
                "not_found", "There is no such room. Check the link: it may have been deleted."
            )
        return room

    async def by_code(self, code: object) -> Room:
        """Return the room with that join code, or raise ActionError."""
        id = await self._find(listings.room_by_code, clean_code(code))
        if not id:
            raise ActionError("wrong_code", "No room has that code. Check it with the host.")
        return await self.get(id)

    async def tools(self, agent_key: str) -> SeatTools:
        """Return the tools of the seat that the key plays, or raise ActionError."""
        for hook in self.key_hooks:
            if tools := await hook(agent_key):
                return tools
        hash = digest(agent_key)
        if room := self._loaded.by_key.get(hash):
            await self._up_to_date(room)
        # The key may have moved to a rematch.
        moved = not room or room.discarded or not room.state.metadata.by_key(hash)
        if moved and (id := await self._find(listings.room_by_holder, hash)):
            room = await self.get(id)
        seat = room and not room.discarded and room.state.metadata.by_key(hash)
        if not room or not seat:
            raise invalid_key()
        self._loaded.by_key[hash] = room
        return rematch.agent_tools(room, seat.uid, hash, self.get)

    async def join_game(self, agent_key: str, player_name: str | None = None) -> Json:
        """Answer the join_game tool, for a tournament entrant's key or a seat's."""
        for hook in self.entrant_hooks:
            if (reply := await hook(agent_key, player_name)) is not None:
                return reply
        return await (await self.tools(agent_key)).join_game(player_name)

    async def list_for(self, caller: Caller) -> list[Json]:
        """List the first of the stored rooms that the caller hosts or has a seat in."""
        rooms: list[Json] = (await self.page_for(caller, 0, MAX_LISTED))["rooms"]
        return rooms

    async def page_for(self, caller: Caller, offset: int, limit: int) -> Json:
        """Return a page of the caller's stored rooms, those in play first, and their `total`."""
        guests = [digest(token) for token in caller.tokens if token.startswith("mbguest_")]
        holders = guests + ([caller.account] if caller.account else [])
        if not self._store or not holders:
            return {"total": 0, "rooms": []}
        return await self._store.run(listings.rooms_of, holders, offset, min(limit, MAX_LISTED))

    async def _find(self, query: Callable[..., str | None], by: str) -> str | None:
        return await self._store.run(query, by) if self._store else None

    async def _up_to_date(self, room: Room) -> Room:
        self._loaded.mark_used(room)
        if self._refresher.may_be_stale(room):
            await room.refresh()
        return room
