"""The queries that write and read rooms. Those that take a connection run inside `Store.run`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col

from arena.engine.model.definition import Json
from arena.store import leases
from arena.store.database import Store
from arena.store.notifications import CHANNEL
from arena.store.tables import Document, Entry, Listing, Member

_INSERT_ENTRY = insert(Entry)
_BARE_INSERT = str(_INSERT_ENTRY.compile(dialect=sqlite.dialect(paramstyle="named")))
_NOTIFY = select(func.pg_notify(CHANNEL, bindparam("notice")))
_INSERT_AND_NOTIFY = _NOTIFY.add_cte(
    _INSERT_ENTRY.values({name: bindparam(name) for name in Entry.model_fields}).cte()
)
_LATEST = (
    select(col(Entry.revision), col(Entry.steps), col(Entry.state))
    .where(col(Entry.room_id) == bindparam("room_id"))
    .where(col(Entry.revision) > bindparam("after"), col(Entry.revision) <= bindparam("through"))
    .order_by(col(Entry.revision).desc())
    .limit(bindparam("count"))
)
_LAST_REVISION = 2**31 - 1

Row = tuple[int, str, str]  # revision, steps, state


@dataclass(slots=True)
class EntryWrite:
    """An entry, and what must change together with it."""

    entry: Json
    listing: Json | None = None
    members: list[Json] = field(default_factory=list)  # all of them, whenever there is a listing
    documents: dict[str, str] = field(default_factory=dict)
    lease: Literal["take", "need", "drop"] | None = None


async def append(store: Store, write: EntryWrite, holder: leases.LeaseHolder) -> None:
    """Store an entry and what goes with it, and on PostgreSQL tell the other servers."""
    if write.listing or write.documents or write.lease:
        await store.run(_append, write, holder)
    elif store.shared:  # this and the next are nearly every action
        values = write.entry | _notice(write)
        await store.run_autocommit(lambda db: db.execute(_INSERT_AND_NOTIFY, values).close())
    else:
        await store.run_batched(_BARE_INSERT, write.entry)


def _notice(write: EntryWrite) -> Json:
    return {"notice": "{room_id} {revision}".format_map(write.entry)}


def _append(db: Connection, write: EntryWrite, holder: leases.LeaseHolder) -> None:
    room_id, revision = write.entry["room_id"], write.entry["revision"]
    shared = db.dialect.name == "postgresql"
    db.execute(_INSERT_ENTRY, write.entry)
    for hash, body in write.documents.items():
        adding = postgresql.insert(Document) if shared else sqlite.insert(Document)
        db.execute(adding.on_conflict_do_nothing(), {"hash": hash, "body": body})
    if write.listing is not None:
        if revision == 0:
            db.execute(insert(Listing), write.listing)
        else:
            db.execute(update(Listing).where(col(Listing.id) == room_id), write.listing)
        db.execute(delete(Member).where(col(Member.room_id) == room_id))
        db.execute(insert(Member), write.members)
    if write.lease == "take":
        leases.take(db, room_id, holder)
    elif write.lease == "need":
        leases.require(db, room_id, holder)
    elif write.lease == "drop":
        leases.drop(db, room_id)
    if shared:
        db.execute(_NOTIFY, _notice(write))


def latest(
    db: Connection, room_id: str, count: int, after: int = -1, through: int = _LAST_REVISION
) -> list[Row]:
    """Return the last `count` entries within the given revisions, oldest first."""
    bounds = {"room_id": room_id, "count": count, "after": after, "through": through}
    rows = db.execute(_LATEST, bounds).all()
    return [(row[0], row[1], row[2]) for row in reversed(rows)]


def steps_after(db: Connection, room_id: str, version: int, count: int) -> Sequence[str]:
    """Return the JSON steps of up to `count` entries that lead beyond that version."""
    query = select(col(Entry.steps)).where(
        col(Entry.room_id) == room_id, col(Entry.version) > version, col(Entry.steps) != "[]"
    )
    return db.scalars(query.order_by(col(Entry.revision)).limit(count)).all()


def revision_of(db: Connection, room_id: str, receipt: str) -> int | None:
    """Return the revision that was written with that receipt, if one was."""
    mine = col(Entry.room_id) == room_id
    return db.scalar(select(col(Entry.revision)).where(mine, col(Entry.receipt) == receipt))


def document(db: Connection, hash: str) -> str:
    return db.scalars(select(col(Document.body)).where(col(Document.hash) == hash)).one()


def room_by_code(db: Connection, code: str) -> str | None:
    return db.scalar(select(col(Listing.id)).where(col(Listing.code) == code))


def room_by_holder(db: Connection, holder: str) -> str | None:
    """Return the id of the room in which a key's hash has a seat."""
    return db.scalar(select(col(Member.room_id)).where(col(Member.holder) == holder))


def memberships_of(db: Connection, holders: Iterable[str], count: int) -> list[dict[str, Any]]:
    """Return the newest rooms that any of `holders` belongs to, one row for each membership."""
    columns = (Listing.id, Listing.name, Listing.game, Listing.status, Listing.created)
    query = select(*map(col, columns), col(Member.host), col(Member.seat)).join(Member)
    query = query.where(col(Member.holder).in_(holders)).order_by(col(Listing.created).desc())
    return [dict(row) for row in db.execute(query.limit(count)).mappings()]
