"""Reading and writing rooms. What takes a connection runs inside `Store.run`."""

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
class Write:
    """An entry, and what must change together with it."""

    entry: Json
    listing: Json | None = None
    members: list[Json] = field(default_factory=list)  # all of them, whenever there is a listing
    documents: dict[str, str] = field(default_factory=dict)
    lease: Literal["take", "need", "drop"] | None = None


async def append(store: Store, write: Write, holder: leases.Holder) -> None:
    if write.listing or write.documents or write.lease:
        await store.run(_append, write, holder)
    elif store.shared:  # this and the next are nearly every action
        values = write.entry | _notice(write)
        await store.run_alone(lambda db: db.execute(_INSERT_AND_NOTIFY, values).close())
    else:
        await store.run_bare(_BARE_INSERT, write.entry)


def _notice(write: Write) -> Json:
    return {"notice": "{room_id} {revision}".format_map(write.entry)}


def _append(db: Connection, write: Write, holder: leases.Holder) -> None:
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
        leases.need(db, room_id, holder)
    elif write.lease == "drop":
        leases.drop(db, room_id)
    if shared:
        db.execute(_NOTIFY, _notice(write))


def latest(
    db: Connection, room_id: str, count: int, after: int = -1, through: int = _LAST_REVISION
) -> list[Row]:
    """The last `count` entries within the given revisions, oldest first."""
    bounds = {"room_id": room_id, "count": count, "after": after, "through": through}
    rows = db.execute(_LATEST, bounds).all()
    return [(row[0], row[1], row[2]) for row in reversed(rows)]


def steps_after(db: Connection, room_id: str, version: int, count: int) -> Sequence[str]:
    query = select(col(Entry.steps)).where(
        col(Entry.room_id) == room_id, col(Entry.version) > version, col(Entry.steps) != "[]"
    )
    return db.scalars(query.order_by(col(Entry.revision)).limit(count)).all()


def revision_of(db: Connection, room_id: str, receipt: str) -> int | None:
    mine = col(Entry.room_id) == room_id
    return db.scalar(select(col(Entry.revision)).where(mine, col(Entry.receipt) == receipt))


def document(db: Connection, hash: str) -> str:
    return db.scalars(select(col(Document.body)).where(col(Document.hash) == hash)).one()


def room_by_code(db: Connection, code: str) -> str | None:
    return db.scalar(select(col(Listing.id)).where(col(Listing.code) == code))


def room_by_holder(db: Connection, holder: str) -> str | None:
    return db.scalar(select(col(Member.room_id)).where(col(Member.holder) == holder))


def places_of(db: Connection, holders: Iterable[str], count: int) -> list[dict[str, Any]]:
    """The newest rooms in which any of `holders` has a place, one row a place."""
    columns = (Listing.id, Listing.name, Listing.game, Listing.status, Listing.created)
    query = select(*map(col, columns), col(Member.host), col(Member.seat)).join(Member)
    query = query.where(col(Member.holder).in_(holders)).order_by(col(Listing.created).desc())
    return [dict(row) for row in db.execute(query.limit(count)).mappings()]
