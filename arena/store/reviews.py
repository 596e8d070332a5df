"""The queries that write and read the reviews of rooms. Each runs inside `Store.run`."""

from sqlalchemy import Connection, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col

from arena.store.tables import Review


def put(db: Connection, room_id: str, body: str | None, alive_until: float) -> None:
    """Write a room's row, unless it holds a review. Raises ConflictError if the room is gone."""
    adding = (postgresql if db.dialect.name == "postgresql" else sqlite).insert(Review)
    values = {"body": body, "alive_until": alive_until}
    writing = adding.on_conflict_do_update(
        index_elements=["room_id"], set_=values, where=col(Review.body).is_(None)
    )
    db.execute(writing, values | {"room_id": room_id})


def get(db: Connection, room_id: str) -> tuple[str | None, float] | None:
    """Return a room's review as JSON and its `alive_until`, or None if none was asked for."""
    query = select(col(Review.body), col(Review.alive_until)).where(col(Review.room_id) == room_id)
    row = db.execute(query).first()
    return (row[0], row[1]) if row else None
