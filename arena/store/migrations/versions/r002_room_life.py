"""Lets a room be deleted, be listed with its players and winners, and have a transcript."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "002"
down_revision = "001"

_LATEST = sa.text(
    "SELECT state, steps FROM entries WHERE room_id = :id ORDER BY revision DESC LIMIT :count"
)
_WHOLE_EVERY = 50  # entries, so at least one of the last so many holds the seats


def upgrade() -> None:
    op.add_column("rooms", sa.Column("game_name", sa.String, nullable=False, server_default=""))
    op.add_column("rooms", sa.Column("players", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("rooms", sa.Column("winners", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("rooms", sa.Column("ended", sa.Float))
    uses = op.create_table(
        "document_uses",
        sa.Column("room_id", sa.String, sa.ForeignKey("rooms.id"), primary_key=True),
        sa.Column("hash", sa.String, sa.ForeignKey("documents.hash"), primary_key=True, index=True),
    )
    with op.batch_alter_table("entries") as entries:
        entries.create_foreign_key("entries_room", "rooms", ["room_id"], ["id"])
    op.create_index("entries_version", "entries", ["room_id", "version"])
    op.create_table(
        "transcript_lines",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("room_id", sa.String, sa.ForeignKey("rooms.id"), nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("attempt_of", sa.String),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("transcript_order", "room_id", "id"),
        sa.Index("transcript_key", "room_id", "key", unique=True),
        sa.Index("transcript_attempts", "room_id", "attempt_of"),
    )

    db = op.get_bind()
    rooms = sa.Table("rooms", sa.MetaData(), autoload_with=db)
    for id in db.scalars(sa.select(rooms.c.id)).all():
        seating, listing = _read_room(db, id)
        db.execute(rooms.update().where(rooms.c.id == id), listing)
        hashes = set(seating["documents"].values())
        db.execute(uses.insert(), [{"room_id": id, "hash": hash} for hash in hashes])


def _read_room(db: sa.Connection, id: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return a room's latest metadata, and the values of its new columns."""
    rows = db.execute(_LATEST, {"id": id, "count": _WHOLE_EVERY}).all()
    seating = next(state["seating"] for row in rows if "seating" in (state := json.loads(row[0])))
    names = {seat["id"]: seat["name"] for seat in seating["seats"] if seat["joined"]}
    listing = {"game_name": seating["game_name"], "players": list(names.values())}
    if seating["status"] == "ended":
        listing["ended"] = json.loads(rows[0][0])["time"]
        listing["winners"] = [
            names[seat]
            for row in rows
            for step in json.loads(row[1])
            for event in step["events"]
            if event["type"] == "game_ended"
            for seat in event["winners"]
        ]
    return seating, listing
