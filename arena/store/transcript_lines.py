"""The queries that write and read the transcripts of rooms. Each runs inside `Store.run`."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col

from arena.engine.model.definition import Json
from arena.store.tables import TranscriptLine

_ID = col(TranscriptLine.id)


def add(db: Connection, room_id: str, rows: Sequence[Json]) -> None:
    """Store rows in order, less any whose key the room has. Raises ConflictError if it is gone."""
    adding = (postgresql if db.dialect.name == "postgresql" else sqlite).insert(TranscriptLine)
    for row in rows:
        db.execute(adding.on_conflict_do_nothing(), row | {"room_id": room_id})


def count_attempts(db: Connection, room_id: str, seat: str) -> int:
    of_seat = col(TranscriptLine.attempt_of) == seat
    return db.scalars(select(func.count()).where(_of_room(room_id), of_seat)).one()


def after(db: Connection, room_id: str, id: int, count: int) -> list[tuple[int, str]]:
    """Return the id and the JSON of up to `count` lines that follow the line with that id."""
    query = select(_ID, col(TranscriptLine.body)).where(
        _of_room(room_id), col(TranscriptLine.id) > id
    )
    return [(row[0] or 0, row[1]) for row in db.execute(query.order_by(_ID).limit(count))]


def delete_last(db: Connection, room_id: str, count: int) -> bool:
    """Delete up to `count` of a room's latest lines, and return whether more may be left."""
    last = select(_ID).where(_of_room(room_id)).order_by(_ID.desc()).limit(count)
    return db.execute(delete(TranscriptLine).where(_ID.in_(last))).rowcount == count


def _of_room(room_id: str) -> ColumnElement[bool]:
    return col(TranscriptLine.room_id) == room_id
