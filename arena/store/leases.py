"""Leases, by which exactly one process runs each room's bots and clocks."""

import os
import secrets
import time
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, or_, select, update
from sqlmodel import col

from arena.store.errors import StorageError
from arena.store.tables import Lease


@dataclass(frozen=True, slots=True)
class LeaseHolder:
    """One process as a holder of leases, each of which lasts `seconds` unless it is renewed."""

    seconds: float
    id: str = field(default_factory=lambda: f"{os.getpid()}-{secrets.token_hex(8)}")


def take(db: Connection, room_id: str, holder: LeaseHolder) -> None:
    """Create a room's lease."""
    until = time.time() + holder.seconds
    db.execute(insert(Lease), {"room_id": room_id, "holder": holder.id, "until": until})


def require(db: Connection, room_id: str, holder: LeaseHolder) -> None:
    """Raise StorageError unless the lease is the holder's, and lock it for this transaction."""
    query = select(col(Lease.holder)).where(col(Lease.room_id) == room_id)
    if db.scalar(query.with_for_update(read=True)) != holder.id:
        raise StorageError


def drop(db: Connection, room_id: str) -> None:
    """Delete a room's lease, so that no process runs it."""
    db.execute(delete(Lease).where(col(Lease.room_id) == room_id))


def renew(db: Connection, holder: LeaseHolder) -> set[str]:
    """Extend the holder's leases, take over any that have lapsed, and return their rooms' ids."""
    now = time.time()
    wanted = or_(col(Lease.holder) == holder.id, col(Lease.until) < now)
    extend = update(Lease).where(wanted).values(holder=holder.id, until=now + holder.seconds)
    db.execute(extend)
    return set(db.scalars(select(col(Lease.room_id)).where(col(Lease.holder) == holder.id)))


def give_up(db: Connection, holder_id: str) -> None:
    """Let the holder's leases lapse now, for another process to take over."""
    db.execute(update(Lease).where(col(Lease.holder) == holder_id).values(until=0))


def free_those_of_dead_processes(db: Connection) -> None:
    """Let the leases of dead processes lapse, so that a restart need not wait for its own.

    Only for SQLite, whose users share a machine.
    """
    if os.name != "posix":
        return
    for holder_id in db.scalars(select(col(Lease.holder)).distinct()).all():
        try:
            os.kill(int(holder_id.partition("-")[0]), 0)  # signal 0 only asks
        except ProcessLookupError:
            give_up(db, holder_id)
        except PermissionError:
            pass  # alive, and another user's
