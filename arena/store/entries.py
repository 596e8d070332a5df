"""The queries that write and read rooms. Those that take a connection run inside `Store.run`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col

from arena.engine.model.definition import Json
from arena.store import leases, transcript_lines
from arena.store.database import Store
from arena.store.notifications import CHANNEL
from arena.store.tables import Document, DocumentUse, Entry, Listing, Member

_INSERT_ENTRY = insert(Entry)
_BARE_INSERT = str(_INSERT_ENTRY.compile(dialect=sqlite.dialect(paramstyle="named")))
_NOTIFY = select(func.pg_notify(CHANNEL, bindparam("notice")))
_INSERT_AND_NOTIFY = _NOTIFY.add_cte(
    _INSERT_ENTRY.values({name: bindparam(name) for name in Entry.model_fields}).cte()
)
_IN_ROOM = col(Entry.room_id) == bindparam("room_id")
_LATEST = (
    select(col(Entry.revision), col(Entry.steps), col(Entry.state))
    .where(_IN_ROOM)
    .where(col(Entry.revision) > bindparam("after"), col(Entry.revision) <= bindparam("through"))
    .order_by(col(Entry.revision).desc())
    .limit(bindparam("count"))
)
LAST_REVISION = 2**31 - 1
_END_OF_WRITE = (
    select(func.min(Entry.version)).where(_IN_ROOM, col(Entry.version) >= bindparam("through"))
).correlate(None)
# As one row, since for each row the database's thread must wait for the interpreter again.
_STEPS = select(func.aggregate_strings(col(Entry.steps), ",")).where(
    _IN_ROOM,
    col(Entry.steps) != "[]",
    col(Entry.version) > bindparam("after"),
    col(Entry.version) <= func.coalesce(_END_OF_WRITE.scalar_subquery(), LAST_REVISION),
)

Row = tuple[int, str, str]  # revision, steps, state


@dataclass(slots=True)
class EntryWrite:
    """An entry, and what must change together with it."""

    entry: Json
    listing: Json | None = None
    members: list[Json] = field(default_factory=list)  # all of them, whenever there is a listing
    documents: dict[str, str] = field(default_factory=dict)
    lease: Literal["take", "need", "drop"] | None = None
    transcript_rows: Sequence[Json] = ()


async def append(store: Store, write: EntryWrite, holder: leases.LeaseHolder) -> None:
    """Store an entry and what goes with it, and on PostgreSQL tell the other servers."""
    if write.listing or write.documents or write.lease or write.transcript_rows:
        await store.run(_append, write, holder)
    elif store.shared:  # this and the next are nearly every action
        values = write.entry | _notice(write.entry["room_id"], write.entry["revision"])
        await store.run_autocommit(lambda db: db.execute(_INSERT_AND_NOTIFY, values).close())
    else:
        await store.run_batched(_BARE_INSERT, write.entry)


def _notice(room_id: str, revision: int) -> Json:
    return {"notice": f"{room_id} {revision}"}


def tell_other_servers(db: Connection, room_id: str, revision: int) -> None:
    """Have the servers that know an earlier revision of the room read it again, on commit."""
    if db.dialect.name == "postgresql":
        db.execute(_NOTIFY, _notice(room_id, revision))


def _append(db: Connection, write: EntryWrite, holder: leases.LeaseHolder) -> None:
    room_id, revision = write.entry["room_id"], write.entry["revision"]
    if revision == 0:
        db.execute(insert(Listing), write.listing)
    db.execute(_INSERT_ENTRY, write.entry)
    for hash, body in write.documents.items():
        adding = (postgresql if db.dialect.name == "postgresql" else sqlite).insert(Document)
        # An update locks the row, so that a room being deleted cannot take the document with it.
        keeping = adding.on_conflict_do_update(index_elements=["hash"], set_={"hash": hash})
        db.execute(keeping, {"hash": hash, "body": body})
        db.execute(insert(DocumentUse), {"room_id": room_id, "hash": hash})
    if write.listing is not None:
        if revision > 0:
            db.execute(update(Listing).where(col(Listing.id) == room_id), write.listing)
        db.execute(delete(Member).where(col(Member.room_id) == room_id))
        db.execute(insert(Member), write.members)
    transcript_lines.add(db, room_id, write.transcript_rows)
    if write.lease == "take":
        leases.take(db, room_id, holder)
    elif write.lease == "need":
        leases.require(db, room_id, holder)
    elif write.lease == "drop":
        leases.drop(db, room_id)
    tell_other_servers(db, room_id, revision)


def latest(
    db: Connection, room_id: str, count: int, after: int = -1, through: int = LAST_REVISION
) -> list[Row]:
    """Return the last `count` entries within the given revisions, oldest first."""
    bounds = {"room_id": room_id, "count": count, "after": after, "through": through}
    rows = db.execute(_LATEST, bounds).all()
    return [(row[0], row[1], row[2]) for row in reversed(rows)]


def steps_after(db: Connection, room_id: str, version: int, count: int) -> str:
    """Return JSON of the entries that hold those steps: a list of their lists, in any order."""
    bounds = {"room_id": room_id, "after": version, "through": version + count}
    return f"[{db.scalar(_STEPS, bounds) or ''}]"


def delete_before(db: Connection, room_id: str, revision: int) -> None:
    db.execute(delete(Entry).where(col(Entry.room_id) == room_id, col(Entry.revision) < revision))


def revision_of(db: Connection, room_id: str, receipt: str) -> int | None:
    """Return the revision that was written with that receipt, if one was."""
    mine = col(Entry.room_id) == room_id
    return db.scalar(select(col(Entry.revision)).where(mine, col(Entry.receipt) == receipt))


def document(db: Connection, hash: str) -> str:
    return db.scalars(select(col(Document.body)).where(col(Document.hash) == hash)).one()
