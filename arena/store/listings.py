"""The queries that find, list and delete stored rooms. Each runs inside `Store.run`."""

from collections.abc import Sequence

import orjson
from sqlalchemy import Connection, delete, exists, func, select
from sqlmodel import col

from arena.engine.model.definition import Json
from arena.store import entries, leases
from arena.store.tables import Document, DocumentUse, Entry, Listing, Member, Review, TranscriptLine

IN_PLAY = ("playing", "paused")
_SHOWN = [col(getattr(Listing, name)) for name in Listing.model_fields if name != "code"]


def room_by_code(db: Connection, code: str) -> str | None:
    return db.scalar(select(col(Listing.id)).where(col(Listing.code) == code))


def room_by_holder(db: Connection, holder: str) -> str | None:
    """Return the id of the newest room in which a key's hash has a seat."""
    query = select(col(Listing.id)).join(Member).where(col(Member.holder) == holder)
    return db.scalar(query.order_by(col(Listing.created).desc()))


def rooms_of(db: Connection, holders: Sequence[str], offset: int, limit: int) -> Json:
    """Return a page of the rooms that any of `holders` belongs to, and how many there are.

    Games in play come first, and then the newest. Of two seats in a room, the earlier holder's
    counts.
    """
    held = col(Member.holder).in_(holders)
    theirs = col(Listing.id).in_(select(col(Member.room_id)).where(held))
    order = col(Listing.status).in_(IN_PLAY).desc(), col(Listing.created).desc(), col(Listing.id)
    page = select(*_SHOWN).where(theirs).order_by(*order).offset(offset).limit(limit)
    rows = db.execute(page).mappings()
    rooms: dict[str, Json] = {row["id"]: {**row, "host": False, "seat": None} for row in rows}
    members = db.execute(select(Member).where(held, col(Member.room_id).in_(rooms)))
    for member in sorted(members, key=lambda member: holders.index(member.holder)):
        room = rooms[member.room_id]
        room.update(host=room["host"] or member.host, seat=room["seat"] or member.seat)
    for room in rooms.values():
        seated = room["status"] == "playing" and room["seat"] is not None
        room["your_turn"] = seated and _owes_a_decision(db, room["id"], room["seat"])
    total = db.scalar(select(func.count()).select_from(Listing).where(theirs))
    return {"total": total, "rooms": list(rooms.values())}


def _owes_a_decision(db: Connection, room_id: str, seat: str) -> bool:
    last = entries.latest(db, room_id, 1)
    return any(seat in orjson.loads(state)["clocks"]["owed"] for _, _, state in last)


def ended_before(db: Connection, cutoff: float) -> Sequence[str]:
    """Return the ids of the rooms whose games ended before that time."""
    return db.scalars(select(col(Listing.id)).where(col(Listing.ended) < cutoff)).all()


def delete_room(db: Connection, room_id: str) -> None:
    """Delete all that is stored of a room, and on PostgreSQL tell the other servers.

    Raises ConflictError if another room took up one of its documents meanwhile: try again.
    """
    listed = col(Listing.id) == room_id
    db.execute(select(col(Listing.id)).where(listed).with_for_update())  # other writers now wait
    used = select(col(DocumentUse.hash)).where(col(DocumentUse.room_id) == room_id)
    hashes = db.scalars(used).all()
    for table in (Entry, Member, DocumentUse, TranscriptLine, Review):
        db.execute(delete(table).where(col(table.room_id) == room_id))
    leases.drop(db, room_id)
    db.execute(delete(Listing).where(listed))
    in_use = exists().where(col(DocumentUse.hash) == col(Document.hash))
    db.execute(delete(Document).where(col(Document.hash).in_(hashes), ~in_use))
    entries.tell_other_servers(db, room_id, entries.LAST_REVISION)
