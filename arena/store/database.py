"""Connections and transactions, on SQLite or PostgreSQL."""

import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, exc, make_url
from sqlmodel import Session

from arena.engine.errors import ArenaError
from arena.extras import needs_extra
from arena.store.batched_writes import WriteBatcher
from arena.store.errors import ConflictError, StorageError
from arena.store.schema import SchemaError, migrate
from arena.store.workers import DatabaseThreads

T = TypeVar("T")
log = logging.getLogger(__name__)

POSTGRES_CONNECTIONS = 8
# A database that has gone quiet must become a refusal within seconds, not a hung request.
POSTGRES_TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
}


class Store:
    """An open, migrated database. Its calls raise ConflictError or StorageError when they fail."""

    def __init__(self, url: str) -> None:
        self.url = _read_url(url)
        self.shared = self.url.get_backend_name() == "postgresql"  # by several servers
        shown = self.url.set(query={}).render_as_string(hide_password=True)
        try:
            self._engine = _postgres(self.url) if self.shared else _sqlite(self.url)
            self._migrate()
        except (exc.DBAPIError, OSError) as error:
            raise ArenaError(
                f"Cannot open the database {shown}: {_cause(error)}. Check --db or DATABASE_URL."
            ) from None
        except SchemaError as error:
            self._engine.dispose()
            raise ArenaError(f"The database {shown} {error}") from None
        self._workers = DatabaseThreads(POSTGRES_CONNECTIONS if self.shared else 1)
        self._autocommit = self._engine
        if self.shared:
            self._autocommit = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        self._batcher = None if self.shared else WriteBatcher(_driver_of(self._engine))
        self._last_logged = float("-inf")

    def close(self) -> None:
        self._workers.close()
        self._engine.dispose()

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        """Call `work(connection, *arguments)` in one transaction, off the event loop."""
        return await self._in_thread(partial(_transaction, self._engine, work, *arguments))

    async def run_autocommit(self, work: Callable[..., T], *arguments: Any) -> T:
        """Do as `run`, for one statement.

        On PostgreSQL that saves two round trips: 0.07 ms of 1.3 on loopback, more over a network.
        """
        return await self._in_thread(partial(_transaction, self._autocommit, work, *arguments))

    async def run_batched(self, statement: str, values: Mapping[str, Any]) -> None:
        """Run one statement on SQLite, past SQLAlchemy, in one commit with any others that wait.

        An insert takes 0.5 ms of CPU against 0.8 by `run`, and eight at once 0.9 ms against 6.9.
        """
        assert self._batcher, "PostgreSQL shares its syncs by itself"
        await self._in_thread(self._batcher.add(statement, values))

    async def transact(self, work: Callable[[Session], T]) -> T:
        """Call `work(session)` in one transaction, for code that uses the tables' classes."""
        return await self.run(_in_session, work)

    async def ping(self) -> None:
        """Raise StorageError unless the database answers."""
        await self.run(lambda db: db.exec_driver_sql("SELECT 1 FROM alembic_version").all())

    def _in_thread(self, job: Callable[[], T]) -> Awaitable[T]:
        return self._workers.run(partial(self._translating_errors, job))

    def _translating_errors(self, job: Callable[[], T]) -> T:
        try:
            return job()
        except (exc.IntegrityError, sqlite3.IntegrityError):
            raise ConflictError from None
        except (exc.DBAPIError, sqlite3.Error) as error:
            if time.monotonic() - self._last_logged > 10:  # the log may be on the full disk too
                self._last_logged = time.monotonic()
                log.error("The database failed: %s", _cause(error))
            raise StorageError from None

    def _migrate(self) -> None:
        with self._engine.begin() as connection:
            migrate(connection)
        if not self.shared:  # only now, since it changes a file that might not have been ours
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def _transaction(engine: Engine, work: Callable[..., T], *arguments: Any) -> T:
    with engine.begin() as connection:
        return work(connection, *arguments)


def _driver_of(engine: Engine) -> Any:
    with engine.connect() as connection:
        return connection.connection.driver_connection


def _in_session(connection: Connection, work: Callable[[Session], T]) -> T:
    with Session(connection, expire_on_commit=False) as session:
        result = work(session)
        session.flush()
        return result


def _cause(error: Exception) -> str:
    """Return the driver's first line, which holds no statement and no stored value."""
    return str(getattr(error, "orig", error)).strip().partition("\n")[0]


def _read_url(text: str) -> URL:
    if "://" not in text:
        return URL.create("sqlite", database=text)
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    backend = url.get_backend_name()
    if backend == "sqlite":
        return url.set(drivername="sqlite")
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query={**POSTGRES_TIMEOUTS, **url.query})
    raise ArenaError(
        "--db and DATABASE_URL take a file's path, sqlite:///PATH "
        "or postgresql://USER:PASSWORD@HOST/NAME."
    )


def _sqlite(url: URL) -> Engine:
    if url.database and url.database != ":memory:":
        path = Path(url.database).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds live seeds and password hashes
        url = url.set(database=str(path))
    engine = create_engine(
        url,
        poolclass=StaticPool,  # one connection, used by one thread
        pool_reset_on_return=None,
        connect_args={"check_same_thread": False},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        for pragma in ("synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        engine = create_engine(
            url, pool_size=POSTGRES_CONNECTIONS, pool_pre_ping=True, hide_parameters=True
        )
    except ImportError:
        raise ArenaError(needs_extra("PostgreSQL", "postgres")) from None
    if "options" not in url.query:  # an operator's own settings win
        event.listen(engine, "connect", _limit_idle_transactions)
    return engine


def _limit_idle_transactions(connection: Any, _record: object) -> None:
    """Keep a frozen server from holding its locks on rooms and leases.

    It is a statement because PgBouncer refuses a connection that brings settings with it.
    """
    connection.execute("SET idle_in_transaction_session_timeout = '10s'")
    connection.commit()
