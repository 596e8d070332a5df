"""Brings a database's tables up to date, unless they are a newer release's or not ours at all."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, inspect
from sqlmodel import SQLModel

from arena.store.tables import Entry, Lease, SignIn

MIGRATION_LOCK = 0x4D41  # any number that every server agrees on
VERSION_TABLE = "alembic_version"
_IN_EVERY_RELEASE = {VERSION_TABLE, Entry.__tablename__, Lease.__tablename__, SignIn.__tablename__}


class SchemaError(Exception):
    """The database must be left as it is. The message follows the database's name."""


def migrate(connection: Connection) -> None:
    """Run the migrations in the connection's transaction, one process at a time."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    _refuse_foreign_tables(connection)
    config = Config()
    config.set_main_option("script_location", "arena.store:migrations")
    config.attributes["connection"] = connection
    try:
        command.upgrade(config, "head")
    except CommandError:
        raise SchemaError("was written by a newer Mortgage Arena. Upgrade to open it.") from None


def _refuse_foreign_tables(connection: Connection) -> None:
    """Raise SchemaError if another application has a table under a name that we need."""
    inspector = inspect(connection)
    if set(inspector.get_table_names()) >= _IN_EVERY_RELEASE:
        return
    schema = inspector.default_schema_name  # where ours would be made
    there = {*inspector.get_table_names(schema), *inspector.get_view_names(schema)}
    if inspector.has_table(VERSION_TABLE):  # Alembic would use one from any schema on the path
        there.add(VERSION_TABLE)
    if taken := sorted(there & {VERSION_TABLE, *SQLModel.metadata.tables}):
        raise SchemaError(
            f"has another application's tables under names that the arena needs: "
            f"{', '.join(taken)}. Nothing was changed. Give the arena a database of its own."
        )
