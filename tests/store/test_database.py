import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select

from arena.engine.errors import ArenaError
from arena.records.reading import read_record
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.store.database import Store
from arena.store.errors import ConflictError
from arena.store.tables import Account
from tests.rooms.helpers import HOST, plain_move, running

pytestmark = pytest.mark.anyio

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1"


async def test_the_migrations_make_exactly_the_tables(url):
    with closing(Store(url)) as store:
        differences = await store.run(
            lambda db: compare_metadata(MigrationContext.configure(db), SQLModel.metadata)
        )
    assert differences == []


async def test_a_transaction_is_all_or_nothing(url):
    def add(*names):
        return lambda session: session.add_all(Account(username=n, username_key=n) for n in names)

    with closing(Store(url)) as store:
        await store.transact(add("ada"))
        with pytest.raises(ConflictError):
            await store.transact(add("bob", "ada"))
        accounts = await store.transact(lambda session: session.exec(select(Account)).all())
    assert [account.username for account in accounts] == ["ada"]


async def test_a_database_from_a_newer_release_is_left_alone(url):
    with closing(Store(url)) as store:
        await store.run(lambda db: db.exec_driver_sql("UPDATE alembic_version SET version_num='9'"))
    with pytest.raises(ArenaError, match="newer Mortgage Arena"):
        Store(url)


def test_a_database_that_cannot_be_opened_gets_one_clear_line(tmp_path, postgres):
    (tmp_path / "notes.txt").write_text("not a database, but somebody's notes" * 9)
    missing = postgres.new_database().replace("arena@", "arena:hunter2@") + "_missing"
    for url, saying in {
        str(tmp_path / "notes.txt"): "not a database",
        str(tmp_path): "Cannot open",
        "mysql://arena:hunter2@127.0.0.1/arena": "postgresql://",
        "://": "postgresql://",
        missing: "does not exist",
    }.items():
        with pytest.raises(ArenaError, match=saying) as caught:
            Store(url)
        assert "hunter2" not in str(caught.value)
        assert "\n" not in str(caught.value)


async def test_a_database_of_release_1_opens_and_plays_on(tmp_path):
    with closing(sqlite3.connect(tmp_path / "arena.db")) as database:
        database.executescript(
            gzip.decompress((RELEASE_1 / "database.sql.gz").read_bytes()).decode()
        )
    async with running(str(tmp_path / "arena.db")) as rooms:
        found = {room["status"]: await rooms.get(room["id"]) for room in await rooms.list_for(HOST)}
        record = await watching.full_record(found["ended"])
        assert record.digest() == read_record(RELEASE_1 / "record.jsonl").digest()
        await host.start(found["waiting"], HOST)

        room, version = found["playing"], found["playing"].state.version
        tools = await rooms.tools(f"mbagent_fixture_{room.game.to_act()[0]}")
        reply = await tools.take_action(*plain_move(await tools.get_game_state()))
        assert reply["state"]["state_version"] == version + 1 == 61
