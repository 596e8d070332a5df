"""The ended games in a server's database, as jobs that make their rows."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial

import orjson
from sqlalchemy import Connection, func, select, tuple_
from sqlmodel import col

from arena.engine.errors import ArenaError
from arena.export.rows import Cells, GameRows, RowsJob, usage_cells
from arena.files.bounded import SHAPE_ERRORS
from arena.players.usage import SeatUsage
from arena.records.record import Record
from arena.records.steps import move_of
from arena.rooms.api.watcher.watching import full_record
from arena.rooms.chart import states_through
from arena.rooms.persistence.database import DatabaseJournal, RoomStorage
from arena.rooms.room import Room, RoomContext
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.seats import Seat
from arena.store import reviews
from arena.store.database import Store
from arena.store.errors import StorageError
from arena.store.leases import LeaseHolder
from arena.store.listings import IN_PLAY
from arena.store.tables import Account, Listing

ROOMS_PER_READ = 200
_ENDED, _ID = col(Listing.ended), col(Listing.id)


class StoredGames:
    """The rooms that had ended when it was opened. It takes no lease, so a server may run too."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._storage = RoomStorage(store, LeaseHolder(0), asyncio.create_task)
        self._until = time.time()
        self.count = self.in_play = 0

    async def open(self) -> None:
        """Count the games."""
        self.count, self.in_play = await self._store.run(_counts, self._until)

    async def has_account(self, account: str) -> bool:
        query = select(col(Account.id)).where(col(Account.id) == account)
        return await self._store.run(lambda db: db.scalar(query)) is not None

    async def jobs(self) -> AsyncIterator[RowsJob]:
        last = (0.0, "")
        while page := await self._store.run(_ended_after, last, self._until):
            last = page[-1]
            for ended, room_id in page:
                try:
                    job = await self._job(room_id, ended)
                except StorageError:
                    raise
                except ArenaError as error:
                    job = partial(_left_out, room_id, str(error))
                except SHAPE_ERRORS:
                    job = partial(_left_out, room_id, "What is stored of it is damaged.")
                yield job

    async def _job(self, room_id: str, ended: float) -> RowsJob:
        journal = DatabaseJournal(self._storage, room_id)
        state = await journal.read_latest(None)
        if state is None:
            raise ArenaError("It was deleted meanwhile.")
        metadata = state.metadata
        if metadata.withheld:
            raise ArenaError("It is withheld until its tournament ends.")
        definition = await self._storage.definition(metadata)
        context = RoomContext(roster=None, max_waits=0)
        record = await full_record(Room(room_id, context, definition, journal, state))
        rows = GameRows(room_id, {seat.id: seat.name for seat in metadata.seats})
        async for piece in journal.transcript.read():
            rows.add_calls(map(orjson.loads, piece.splitlines()))
        if (review := await self._store.run(reviews.get, room_id)) and review[0]:
            rows.add_decisions(orjson.loads(review[0]))
        return partial(_with_record, rows, metadata, record, ended)


def _counts(db: Connection, until: float) -> tuple[int, int]:
    rooms = select(func.count()).select_from(Listing)
    ended = db.scalars(rooms.where(_ENDED.op("<=")(until))).one()
    return ended, db.scalars(rooms.where(col(Listing.status).in_(IN_PLAY))).one()


def _ended_after(db: Connection, last: tuple[float, str], until: float) -> list[tuple[float, str]]:
    query = select(_ENDED, _ID).where(tuple_(_ENDED, _ID) > last, _ENDED.op("<=")(until))
    rows = db.execute(query.order_by(_ENDED, _ID).limit(ROOMS_PER_READ))
    return [(ended or 0, room_id) for ended, room_id in rows]


def _left_out(room_id: str, why: str) -> GameRows:
    rows = GameRows(room_id, {})
    rows.omissions.omit("No rows", f"Room {room_id}: {why}")
    return rows


def _with_record(rows: GameRows, metadata: RoomMetadata, record: Record, ended: float) -> GameRows:
    """Add the rows that take time to make."""
    with rows.omissions.omitting("No moves", "record"):
        rows.add_moves(record)
    standings = {line["id"]: line for line in record.result["standings"]}
    winners = [seat for seat in metadata.seats if standings[seat.id]["rank"] == 1]
    fell: dict[str, int] = {}
    for state in states_through(record.header["start"], record.steps):
        for player in state["players"]:
            if player["bankrupt"]:
                fell.setdefault(player["id"], state["round"])
    cells: Cells = {
        "name": metadata.name,
        "board": metadata.game_name,
        "seed": metadata.seed,
        "players": len(metadata.seats),
        "rounds": state["round"],
        "moves": len(rows.tables["moves"]) or None,
        "ending": record.result["ending"],
        "winner": " & ".join(seat.name for seat in winners),
        "ended": round(ended, 3),
    }
    rows.add("games", [cells])
    lucks: Sequence[float | None] = [None] * len(metadata.seats)
    with rows.omissions.omitting("No luck", "record"):
        lucks = _lucks(record)
    for seat, luck in zip(metadata.seats, lucks, strict=True):
        result: Cells = {
            "place": standings[seat.id]["rank"],
            "win": (seat in winners) / len(winners),
            "luck": luck,
            "net_worth": standings[seat.id]["net_worth"],
            "bankrupt_in_round": fell.get(seat.id),
        }
        rows.add("seats", [_seat_cells(seat) | result])
    return rows


def _lucks(record: Record) -> list[float]:
    from arena.analysis.luck import measure_luck

    found = measure_luck(record.game_at(0), map(move_of, record.steps))
    return [round(luck, 6) for luck in found.luck.tolist()]


def _seat_cells(seat: Seat) -> Cells:
    usage = usage_cells(seat.tally or SeatUsage()) if seat.kind == "bot" else {}
    kind = "llm" if usage.get("calls") else "remote" if seat.kind == "agent" else seat.kind
    return {"seat": seat.id, "player": seat.bot, "kind": kind, "revision": seat.revision} | usage
