"""Keeps the review of a room's game."""

import sqlalchemy as sa
from alembic import op

revision = "004"
down_revision = "003"


def upgrade() -> None:
    op.create_table(
        "reviews",
        sa.Column("room_id", sa.String, sa.ForeignKey("rooms.id"), primary_key=True),
        sa.Column("body", sa.Text),
        sa.Column("alive_until", sa.Float, nullable=False),
    )
