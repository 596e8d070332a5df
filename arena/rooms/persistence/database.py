"""A room as entries in the database.

An entry holds its steps and the small rest of the state. Every so often one holds the whole
public state too, so that a room is read from its last few entries however long its game is.
"""

import hashlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson
from pydantic import TypeAdapter

from arena.engine.errors import ActionError, SetupError
from arena.engine.model.definition import Definition, Json
from arena.play.game import Game, definition_from_json, seed_hash
from arena.play.presentation.log import KEPT_STEPS
from arena.records.changes import changed
from arena.records.steps import encode, events_of
from arena.records.writing import header_of
from arena.rooms.persistence.journal import Journal
from arena.rooms.state.automatic_moves import MOST_AT_ONCE
from arena.rooms.state.clocks import Clocks
from arena.rooms.state.metadata import Seating
from arena.rooms.state.room_state import Moment
from arena.rooms.state.transaction import Draft
from arena.store import entries
from arena.store.database import Store
from arena.store.leases import Holder

ENTRY_FORMAT = 1
WHOLE_EVERY = 50  # entries
READ_BACK = 2 * WHOLE_EVERY  # entries: a whole one, and the seats' recent log

_SEATING, _CLOCKS = TypeAdapter(Seating), TypeAdapter(Clocks)


@dataclass(slots=True)
class Shelf:
    """What the stored rooms of one process share."""

    store: Store
    holder: Holder
    definitions: dict[str, Definition] = field(default_factory=dict)  # by hash

    async def document(self, hash: str) -> Any:
        return orjson.loads(await self.store.run(entries.document, hash))

    async def definition(self, seating: Seating) -> Definition:
        hash = seating.documents["definition"]
        if hash not in self.definitions:
            self.definitions[hash] = definition_from_json(await self.document(hash))
        return self.definitions[hash]


class StoredJournal(Journal):
    def __init__(self, shelf: Shelf, room_id: str) -> None:
        self.shelf = shelf
        self._id = room_id
        self._recent: deque[Json] = deque(maxlen=MOST_AT_ONCE)  # spares streams the database
        self._log: deque[tuple[int, list[Json]]] = deque(maxlen=KEPT_STEPS)

    async def append(self, draft: Draft, receipt: str | None, as_keeper: bool) -> None:
        base, moment = draft.base, draft.next
        status = moment.seating.status
        moment.leased = not draft.rests and (
            status == "playing" or (status == "paused" and base.leased)
        )
        write = entries.Write({})
        for name, document in draft.documents.items():
            body = encode(document)
            hash = moment.seating.documents[name] = hashlib.sha256(body).hexdigest()
            write.documents[hash] = body.decode()
        write.entry = {
            "room_id": self._id,
            "revision": moment.revision,
            "version": moment.version,
            "receipt": receipt,
            "steps": encode(draft.steps).decode(),
            "state": encode(_state(draft)).decode(),
        }
        if draft.edited:
            write.listing, write.members = _index(self._id, moment.seating)
        if moment.leased != base.leased:
            write.lease = "take" if moment.leased else "drop"
        elif as_keeper and self.shelf.store.shared:
            write.lease = "need"
        await entries.append(self.shelf.store, write, self.shelf.holder)
        self._recent.extend(draft.steps)
        for step, (_, events) in zip(draft.steps, draft.played, strict=True):
            self._log.append((step["version"], events))

    async def newer(self, base: Moment | None) -> Moment | None:
        """The room as it now is in the database, unless that is `base` or there is no such room."""
        after = base.revision if base else -1
        rows = await self.shelf.store.run_alone(entries.latest, self._id, READ_BACK, after)
        return await self._read(base, rows) if rows else None

    async def moment_after(self, receipt: str) -> Moment | None:
        store = self.shelf.store
        revision = await store.run(entries.revision_of, self._id, receipt)
        if revision is None:
            return None
        rows = await store.run(entries.latest, self._id, READ_BACK, -1, revision)
        return await StoredJournal(self.shelf, self._id)._read(None, rows)

    async def _read(self, base: Moment | None, rows: list[entries.Row]) -> Moment:
        follows = base is not None and rows[0][0] == base.revision + 1
        public = base.public if base and follows else None
        newest_seating, steps = None, []
        for _, steps_text, state_text in rows:
            state, made = orjson.loads(state_text), orjson.loads(steps_text)
            if state["format"] > ENTRY_FORMAT:
                raise ActionError(
                    "busy", "A newer Mortgage Arena runs this room. Upgrade this one."
                )
            steps += made
            newest_seating = state.get("seating", newest_seating)
            if "public" in state:
                public = state["public"]
            elif public is not None:
                public = changed(public, (change for step in made for change in step["changes"]))
        seating = (
            _SEATING.validate_python(newest_seating) if newest_seating or not base else base.seating
        )
        clocks = _CLOCKS.validate_python(state["clocks"])
        moment = Moment(seating, clocks, None, public, rows[-1][0], state["time"], state["leased"])
        log = [*(self._log if follows else ()), *((s["version"], events_of(s)) for s in steps)]
        if public is not None:
            definition = await self.shelf.definition(seating)
            with suppress(SetupError):  # without its rules a game can still be watched
                options, secrets = seating.game_options, state["secrets"]
                moment.game = Game.assemble(definition, options, public, secrets, log=log)
                if (fresh := moment.game.public()) == public:
                    moment.public = fresh  # the same, with its keys in the engine's order
        self._log = deque(log, KEPT_STEPS)
        self._recent = deque([*(self._recent if follows else ()), *steps], MOST_AT_ONCE)
        return moment

    async def header(self, moment: Moment) -> Json:
        seating = moment.seating
        parts = [
            await self.shelf.document(seating.documents[name])
            for name in ("definition", "rules", "start")
        ]
        return header_of(seating.name, seating.seed, seed_hash(seating.seed), *parts)

    async def steps(self, after: int, count: int) -> list[Json]:
        found = list(self._recent)
        if not found or found[0]["version"] > after + 1:
            texts = await self.shelf.store.run(entries.steps_after, self._id, after, count)
            found = [step for text in texts for step in orjson.loads(text)]
        return [step for step in found if step["version"] > after][:count]


def _state(draft: Draft) -> Json:
    moment = draft.next
    whole = moment.revision % WHOLE_EVERY == 0 or draft.base.public is None
    state = {
        "format": ENTRY_FORMAT,
        "time": moment.time,
        "leased": moment.leased,
        "clocks": moment.clocks,
        "secrets": moment.game and moment.game.secrets(),
    }
    if whole:
        state["public"] = moment.public
    if whole or draft.edited:
        state["seating"] = moment.seating
    return state


def _index(room_id: str, seating: Seating) -> tuple[Json, list[Json]]:
    listing = {key: getattr(seating, key) for key in ("code", "name", "game", "status", "created")}
    places: dict[str | None, str | None] = {seating.host: None}
    for seat in seating.seats:
        places |= dict.fromkeys(filter(None, [seat.account, *seat.hashes]), seat.id)
    members = [
        {"holder": holder, "room_id": room_id, "host": holder == seating.host, "seat": seat}
        for holder, seat in places.items()
    ]
    return listing | {"id": room_id}, members
