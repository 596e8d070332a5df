"""Remembers which requests were carried out, so that no server does one a second time."""

from sqlmodel import Session, col, delete, select

from arena.store.database import Store
from arena.store.tables import DoneRequest

KEPT_REQUESTS = 100_000


async def was_done(store: Store, hash: str) -> bool:
    found = select(DoneRequest.id).where(DoneRequest.hash == hash)
    return await store.transact(lambda session: session.exec(found).first() is not None)


async def note_done(store: Store, hash: str) -> None:
    """Add a request, and forget the oldest beyond KEPT_REQUESTS."""

    def add(session: Session) -> None:
        request = DoneRequest(hash=hash)
        session.add(request)
        session.flush()
        assert request.id is not None
        session.exec(delete(DoneRequest).where(col(DoneRequest.id) <= request.id - KEPT_REQUESTS))

    await store.transact(add)
