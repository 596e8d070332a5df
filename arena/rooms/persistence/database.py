"""The journal of a stored room, which keeps it as entries in the database.

An entry holds its steps and the small rest of the state. Every so often one holds the whole public
state too, so that a room is read from its last few entries however long its game is.
"""

import asyncio
import hashlib
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

import orjson
from pydantic import TypeAdapter

from arena.engine.errors import ActionError, SetupError
from arena.engine.model.definition import Definition, Json
from arena.play.game import Game, definition_from_json, seed_hash
from arena.play.presentation.log import KEPT_STEPS
from arena.records.changes import apply_changes
from arena.records.steps import encode, events_of
from arena.records.writing import build_header
from arena.rooms.persistence.journal import Journal, JournalOwner
from arena.rooms.persistence.transcripts import StoredTranscript
from arena.rooms.state.automatic_moves import MAX_MOVES_PER_WRITE, play_due_moves
from arena.rooms.state.clocks import Clocks
from arena.rooms.state.closures import DELETED
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction
from arena.store import entries, listings
from arena.store.database import Store
from arena.store.errors import ConflictError, StorageError
from arena.store.leases import LeaseHolder

T = TypeVar("T")

MAX_RACES = 25  # lost in a row to other servers, before a caller is told to try again
ENTRY_FORMAT = 1
WHOLE_EVERY = 50  # entries
READ_BACK = 2 * WHOLE_EVERY  # entries: a whole one, and the seats' recent log
DELETED_AT_ONCE = 500  # entries

_METADATA, _CLOCKS = TypeAdapter(RoomMetadata), TypeAdapter(Clocks)


@dataclass(slots=True)
class RoomStorage:
    """What the stored rooms of one process share."""

    store: Store
    holder: LeaseHolder
    spawn: Callable[[Coroutine[Any, Any, Any]], "asyncio.Task[Any]"]  # for a task that must finish
    keeps_transcripts: bool = True
    definitions: dict[str, Definition] = field(default_factory=dict)  # by hash

    async def document(self, hash: str) -> Any:
        """Read the stored JSON document with that hash."""
        return orjson.loads(await self.store.run(entries.document, hash))

    async def definition(self, metadata: RoomMetadata) -> Definition:
        """Return a room's definition, which is read once for all the rooms that share it."""
        hash = metadata.documents["definition"]
        if hash not in self.definitions:
            self.definitions[hash] = definition_from_json(await self.document(hash))
        return self.definitions[hash]


class DatabaseJournal(Journal):
    """Writes one room's entries, and reads its state and steps back from them."""

    def __init__(self, storage: RoomStorage, room_id: str) -> None:
        self.storage = storage
        self.transcript: StoredTranscript = StoredTranscript(
            storage.store, room_id, storage.keeps_transcripts
        )
        self._id = room_id
        # Spares each stream a query, of about 1 ms, for each step.
        self._recent: deque[Json] = deque(maxlen=MAX_MOVES_PER_WRITE)
        self._log: deque[tuple[int, list[Json]]] = deque(maxlen=KEPT_STEPS)
        self._lock = asyncio.Lock()

    async def commit(
        self,
        room: JournalOwner,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        as_runner: bool,
    ) -> T:
        # A caller that hangs up must not leave the write half known.
        task: asyncio.Task[T] = self.storage.spawn(self._commit(room, work, receipt, as_runner))
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
            raise

    async def _commit(
        self,
        room: JournalOwner,
        work: Callable[[RoomTransaction], T],
        receipt: str | None,
        as_runner: bool,
    ) -> T:
        async with self._lock:
            if self.may_be_behind:
                await self._catch_up(room)
            for _ in range(MAX_RACES):
                room.check_open()
                transaction = room.new_transaction(stored=True)
                result = work(transaction)
                if not transaction.touched:
                    return result
                play_due_moves(transaction)
                try:
                    await self._append(transaction, receipt, as_runner)
                except ConflictError:
                    if await self._catch_up(room):
                        continue
                    raise
                except StorageError:
                    self.may_be_behind = True
                    raise
                room.publish(transaction.next)
                if transaction.next.leased and not transaction.base.leased:
                    room.lease_taken()
                return result
        raise StorageError

    async def refresh(self, room: JournalOwner, revision: int | None) -> None:
        async with self._lock:
            if revision is None or revision > room.state.revision:
                await self._catch_up(room)

    async def _catch_up(self, room: JournalOwner) -> bool:
        """Take in any later write, or the room's deletion, and say whether there was one."""
        self.may_be_behind = True  # and so it stays, if this read fails
        known = room.state
        latest = await self.read_latest(known)
        self.may_be_behind = False
        if latest is known or (latest is None and known.revision < 0):
            return False
        if latest is None:
            room.close(DELETED)
        else:
            room.publish(latest)
        return True

    async def delete(self, room: JournalOwner) -> None:
        await asyncio.shield(self.storage.spawn(self._delete(room)))

    async def _delete(self, room: JournalOwner) -> None:
        # A long game's past goes first, in pieces, or every room would wait for the database.
        # If that is cut short, the room still opens and can be deleted again.
        await self.transcript.delete()
        for before in range(DELETED_AT_ONCE, room.state.revision - READ_BACK, DELETED_AT_ONCE):
            await self.storage.store.run(entries.delete_before, self._id, before)
        async with self._lock:
            self.may_be_behind = True  # a failure may be only of the answer
            for _ in range(MAX_RACES):
                with suppress(ConflictError):
                    await self.storage.store.run(listings.delete_room, self._id)
                    self.may_be_behind = False
                    room.close(DELETED)
                    return
        raise StorageError

    async def _append(
        self, transaction: RoomTransaction, receipt: str | None, as_runner: bool
    ) -> None:
        """Store the transaction as one entry. Raises ConflictError or StorageError."""
        base, room_state = transaction.base, transaction.next
        status = room_state.metadata.status
        room_state.leased = not transaction.drops_lease and (
            status == "playing" or (status == "paused" and base.leased)
        )
        write = entries.EntryWrite({}, transcript_rows=transaction.transcript_rows)
        for name, document in transaction.documents.items():
            body = encode(document)
            hash = room_state.metadata.documents[name] = hashlib.sha256(body).hexdigest()
            write.documents[hash] = body.decode()
        write.entry = {
            "room_id": self._id,
            "revision": room_state.revision,
            "version": room_state.version,
            "receipt": receipt,
            "steps": encode(transaction.steps).decode(),
            "state": encode(_entry_state(transaction)).decode(),
        }
        if transaction.edited:
            write.listing = _listing(self._id, transaction)
            write.members = _members(self._id, room_state.metadata)
        if room_state.leased != base.leased:
            write.lease = "take" if room_state.leased else "drop"
        elif as_runner and self.storage.store.shared:
            write.lease = "need"
        await entries.append(self.storage.store, write, self.storage.holder)
        self._recent.extend(transaction.steps)
        for step, (_, events) in zip(transaction.steps, transaction.played, strict=True):
            self._log.append((step["version"], events))

    async def read_latest(self, base: RoomState | None) -> RoomState | None:
        """Read the room's latest state, which may be `base`. Return None if it is not stored."""
        known = base.revision if base else -1
        # The known entry is asked for too, to tell an unchanged room from a deleted one.
        store = self.storage.store
        rows = await store.run_autocommit(entries.latest, self._id, READ_BACK, known - 1)
        if newer := [row for row in rows if row[0] > known]:
            return await self._read(base, newer)
        return base if rows else None

    async def state_after(self, receipt: str) -> RoomState | None:
        store = self.storage.store
        revision = await store.run(entries.revision_of, self._id, receipt)
        if revision is None:
            return None
        rows = await store.run(entries.latest, self._id, READ_BACK, -1, revision)
        return await DatabaseJournal(self.storage, self._id)._read(None, rows)

    async def _read(self, base: RoomState | None, rows: list[entries.Row]) -> RoomState:
        follows = base is not None and rows[0][0] == base.revision + 1
        public = base.public if base and follows else None
        newest_metadata, steps = None, []
        for _, steps_text, state_text in rows:
            state, new_steps = orjson.loads(state_text), orjson.loads(steps_text)
            if state["format"] > ENTRY_FORMAT:
                raise ActionError(
                    "busy", "A newer Mortgage Arena runs this room. Upgrade this one."
                )
            steps += new_steps
            newest_metadata = state.get("seating", newest_metadata)
            if "public" in state:
                public = state["public"]
            elif public is not None:
                public = apply_changes(
                    public, (change for step in new_steps for change in step["changes"])
                )
        metadata = (
            _METADATA.validate_python(newest_metadata)
            if newest_metadata or not base
            else base.metadata
        )
        clocks = _CLOCKS.validate_python(state["clocks"])
        room_state = RoomState(
            metadata, clocks, None, public, rows[-1][0], state["time"], state["leased"]
        )
        room_state.answer = state.get("answer")
        log = [*(self._log if follows else ()), *((s["version"], events_of(s)) for s in steps)]
        if public is not None:
            definition = await self.storage.definition(metadata)
            with suppress(SetupError):  # without its rules a game can still be watched
                options, secrets = metadata.game_options, state["secrets"]
                room_state.game = Game.assemble(definition, options, public, secrets, log=log)
                if (fresh := room_state.game.public()) == public:
                    room_state.public = fresh  # the same, with its keys in the engine's order
        self._log = deque(log, KEPT_STEPS)
        self._recent = deque([*(self._recent if follows else ()), *steps], MAX_MOVES_PER_WRITE)
        return room_state

    async def header(self, room_state: RoomState) -> Json:
        metadata = room_state.metadata
        parts = [
            await self.storage.document(metadata.documents[name])
            for name in ("definition", "rules", "start")
        ]
        return build_header(metadata.name, metadata.seed, seed_hash(metadata.seed), *parts)

    async def position(self, room_state: RoomState) -> Json:
        document = await self.storage.document(room_state.metadata.documents["position"])
        position: Json = document["position"]
        return position

    async def steps(self, after: int, count: int) -> list[Json]:
        found = list(self._recent)
        if not found or found[0]["version"] > after + 1:
            store = self.storage.store
            text = await store.run_autocommit(entries.steps_after, self._id, after, count)
            found = sorted(chain.from_iterable(orjson.loads(text)), key=itemgetter("version"))
        found = [step for step in found if step["version"] > after][:count]
        return found if found and found[0]["version"] == after + 1 else []  # or they are deleted


def _entry_state(transaction: RoomTransaction) -> Json:
    room_state = transaction.next
    whole = room_state.revision % WHOLE_EVERY == 0 or transaction.base.public is None
    state = {
        "format": ENTRY_FORMAT,
        "time": room_state.time,
        "leased": room_state.leased,
        "clocks": room_state.clocks,
        "secrets": room_state.game and room_state.game.secrets(),
    }
    if room_state.answer:
        state["answer"] = room_state.answer
    if whole:
        state["public"] = room_state.public
    if whole or transaction.edited:
        state["seating"] = room_state.metadata
    return state


def _listing(room_id: str, transaction: RoomTransaction) -> Json:
    metadata = transaction.metadata
    copied = ("code", "name", "game", "game_name", "status", "created")
    listing = {key: getattr(metadata, key) for key in copied}
    listing |= {"id": room_id, "players": [seat.name for seat in metadata.seats if seat.joined]}
    standings = (transaction.next.public or {}).get("standings") or ()
    first = {line["id"] for line in standings if line["rank"] == 1}
    listing["winners"] = [seat.name for seat in metadata.seats if seat.id in first]
    if metadata.status == "ended" and transaction.base.metadata.status != "ended":
        listing["ended"] = transaction.now
    return listing


def _members(room_id: str, metadata: RoomMetadata) -> list[Json]:
    seat_by_holder: dict[str | None, str | None] = {metadata.host: None}
    for seat in metadata.seats:
        seat_by_holder |= dict.fromkeys(filter(None, [seat.account, *seat.hashes]), seat.id)
    return [
        {"holder": holder, "room_id": room_id, "host": holder == metadata.host, "seat": seat}
        for holder, seat in seat_by_holder.items()
    ]
