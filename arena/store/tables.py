"""The schema. It moves only by the migrations beside this file."""

import secrets
import time

from sqlalchemy import JSON, BigInteger, Column, Index, Integer, Text, text
from sqlmodel import Field, SQLModel


class Account(SQLModel, table=True):
    """A user. The local host's has no password."""

    __tablename__ = "accounts"

    id: str = Field(default_factory=lambda: secrets.token_hex(12), primary_key=True)
    username: str
    username_key: str = Field(unique=True)  # casefolded
    password_hash: str | None = None
    created: float = Field(default_factory=time.time)


class SignIn(SQLModel, table=True):
    """A token that is signed in to an account, kept as its hash."""

    __tablename__ = "sign_ins"

    token_hash: str = Field(primary_key=True)
    account_id: str = Field(foreign_key="accounts.id", index=True)
    one_time: bool = False
    expires: float


class Document(SQLModel, table=True):
    """Large JSON that never changes and that rooms share, such as a game's definition."""

    __tablename__ = "documents"

    hash: str = Field(primary_key=True)
    body: str = Field(sa_type=Text)


class Listing(SQLModel, table=True):
    """What finds and lists a room. The room itself is its entries."""

    __tablename__ = "rooms"

    id: str = Field(primary_key=True)
    code: str = Field(unique=True)
    name: str
    game: str
    status: str
    created: float
    game_name: str
    players: list[str] = Field(sa_type=JSON)  # names, as are the winners
    winners: list[str] = Field(sa_type=JSON)
    ended: float | None


class DocumentUse(SQLModel, table=True):
    """A room's need of a document, which is deleted with the last room that needs it."""

    __tablename__ = "document_uses"

    room_id: str = Field(foreign_key="rooms.id", primary_key=True)
    hash: str = Field(foreign_key="documents.hash", primary_key=True, index=True)


class Member(SQLModel, table=True):
    """An account, key or token that belongs to a room. `holder` is its id or its hash."""

    __tablename__ = "members"

    holder: str = Field(primary_key=True)
    room_id: str = Field(foreign_key="rooms.id", primary_key=True, index=True)
    host: bool
    seat: str | None


class Entry(SQLModel, table=True):
    """One write to a room. Of two writers that saw the same revision, the key lets one in."""

    __tablename__ = "entries"
    __table_args__ = (
        Index("entries_version", "room_id", "version"),
        Index(
            "entries_receipt",
            "room_id",
            "receipt",
            unique=True,
            sqlite_where=text("receipt IS NOT NULL"),
            postgresql_where=text("receipt IS NOT NULL"),
        ),
    )

    room_id: str = Field(foreign_key="rooms.id", primary_key=True)  # so a deleted room takes none
    revision: int = Field(primary_key=True)
    version: int  # of the game, after this entry's steps
    receipt: str | None  # stands for a seat and its action_id
    steps: str = Field(sa_type=Text)
    state: str = Field(sa_type=Text)


class TranscriptLine(SQLModel, table=True):
    """One line of a room's transcript, as JSON."""

    __tablename__ = "transcript_lines"
    __table_args__ = (
        Index("transcript_order", "room_id", "id"),
        Index("transcript_key", "room_id", "key", unique=True),
        Index("transcript_attempts", "room_id", "attempt_of"),
    )

    id: int | None = Field(
        default=None,
        sa_column=Column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    )
    room_id: str = Field(foreign_key="rooms.id")
    key: str
    attempt_of: str | None  # the seat, if the line is a remote agent's refused call
    body: str = Field(sa_type=Text)


class Review(SQLModel, table=True):
    """The review of a room's game, from when it is asked for."""

    __tablename__ = "reviews"

    room_id: str = Field(foreign_key="rooms.id", primary_key=True)
    body: str | None = Field(sa_type=Text)  # JSON, once it is made
    alive_until: float  # until when the server that is making it can be taken to be at work


class Lease(SQLModel, table=True):
    """Which process runs a room's bots and clocks. Only rooms in play have one."""

    __tablename__ = "leases"

    room_id: str = Field(primary_key=True)
    holder: str
    until: float


class DoneRequest(SQLModel, table=True):
    """A request with an Idempotency-Key that succeeded. `hash` covers its key, path and caller."""

    __tablename__ = "done_requests"

    id: int | None = Field(default=None, primary_key=True)
    hash: str = Field(unique=True)
