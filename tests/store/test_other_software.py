"""A database that is reached through PgBouncer, or that other applications use too."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, inspect, make_url

from arena.engine.errors import ArenaError
from arena.store.database import Store
from tests.needs import need
from tests.rooms.helpers import running, seated
from tests.servers import PATIENCE, until

pytestmark = pytest.mark.anyio


@pytest.fixture
def pooled(postgres):
    """The address of a new database, through a PgBouncer in session mode."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    need(program, "PgBouncer is not installed (Debian: apt-get install pgbouncer)")
    direct = make_url(postgres.new_database())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        Path(folder, "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={direct.port} user=arena\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = session\n"
        )
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        with subprocess.Popen([program, "-q", "pool.ini"], cwd=folder, user=user) as process:
            try:
                until(listens, "PgBouncer to start")
                yield direct.set(port=port).render_as_string()
            finally:
                process.kill()


async def test_two_servers_share_a_game_through_pgbouncer(pooled):
    async with running(pooled) as one, running(pooled) as other:
        table = await seated(one)
        far = await other.get(table.room.id)
        await table.play(12)
        while far.state.version < 12:  # told by a notice, since nothing here reads the room
            before = far.state.version
            await far.next_change(PATIENCE)
            assert far.state.version > before
        setting = "SHOW idle_in_transaction_session_timeout"
        assert await one.store.run(lambda db: db.exec_driver_sql(setting).scalar()) == "10s"


def run_sql(url, *statements):
    """Run the statements as another application, and return every table with its rows."""
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    with engine.begin() as db:
        for statement in statements:
            db.exec_driver_sql(statement)
        names = inspect(db).get_table_names()
        return {name: db.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}


THEIR_VERSIONS = "CREATE TABLE alembic_version (version_num VARCHAR(32))"


@pytest.mark.parametrize(
    ("statements", "named"),
    [
        ([THEIR_VERSIONS, "INSERT INTO alembic_version VALUES ('ae1027a6')"], "alembic_version"),
        ([THEIR_VERSIONS, "INSERT INTO alembic_version VALUES ('001')"], "alembic_version"),
        ([THEIR_VERSIONS], "alembic_version"),
        (["CREATE TABLE rooms (beds INT)", "CREATE TABLE accounts (iban TEXT)"], "accounts, rooms"),
    ],
)
def test_another_applications_tables_are_named_and_left_alone(url, tmp_path, statements, named):
    before = run_sql(url, *statements)
    files = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ArenaError, match=f"another application's tables .*: {named}\\. Nothing"):
        Store(url)
    assert run_sql(url) == before
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files


def test_tables_under_other_names_are_no_obstacle(url):
    run_sql(url, "CREATE TABLE recipes (name TEXT)", "INSERT INTO recipes VALUES ('soup')")
    for _ in range(2):
        Store(url).close()
    assert run_sql(url)["recipes"] == [("soup",)]


async def test_sqlite_keeps_a_write_ahead_log(tmp_path):
    with closing(Store(str(tmp_path / "arena.db"))) as store:
        mode = await store.run(lambda db: db.exec_driver_sql("PRAGMA journal_mode").scalar())
    assert mode == "wal"
