import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from arena.store.batched_writes import WriteBatcher
from arena.store.database import Store
from arena.store.errors import ConflictError
from arena.store.workers import DatabaseThreads

ADD = "INSERT INTO documents VALUES (:hash, :body)"


@pytest.fixture
def db(tmp_path):
    with closing(sqlite3.connect(tmp_path / "batches.db")) as db:
        db.execute("CREATE TABLE documents (hash PRIMARY KEY, body)")
        yield db


def stored(db):
    assert not db.in_transaction
    return [hash for (hash,) in db.execute("SELECT hash FROM documents ORDER BY hash")]


def test_writes_that_wait_together_share_one_commit(db):
    batcher, statements = WriteBatcher(db), []
    db.set_trace_callback(statements.append)
    for job in [batcher.add(ADD, {"hash": hash, "body": ""}) for hash in "abc"]:
        job()
        assert stored(db) == list("abc")
    assert statements.count("COMMIT") == 1


def test_a_full_disk_refuses_the_whole_batch_and_keeps_none_of_it(db):
    db.execute("PRAGMA max_page_count = 5")
    batcher = WriteBatcher(db)
    bodies = {"a": "", "b": "x" * 100_000, "c": ""}
    for job in [batcher.add(ADD, {"hash": hash, "body": body}) for hash, body in bodies.items()]:
        with pytest.raises(sqlite3.OperationalError, match="full"):
            job()
    assert stored(db) == []
    batcher.add(ADD, {"hash": "d", "body": ""})()
    assert stored(db) == ["d"]


@pytest.mark.anyio
async def test_a_conflict_refuses_only_its_own_write(tmp_path):
    with closing(Store(str(tmp_path / "arena.db"))) as store:
        release = threading.Event()
        busy = asyncio.ensure_future(store.run(lambda db: release.wait()))
        writes = (store.run_batched(ADD, {"hash": hash, "body": ""}) for hash in "aab")
        outcomes = asyncio.gather(*writes, return_exceptions=True)
        await asyncio.sleep(0)
        release.set()
        await busy
        assert [type(outcome) for outcome in await outcomes] == [
            type(None),
            ConflictError,
            type(None),
        ]
        rows = await store.run(lambda db: db.exec_driver_sql("SELECT hash FROM documents").all())
    assert sorted(rows) == [("a",), ("b",)]


@pytest.mark.anyio
async def test_workers_skip_a_job_that_nobody_awaits_and_finish_the_rest_before_closing():
    workers, release, done = DatabaseThreads(1), threading.Event(), []
    workers.run(release.wait)
    workers.run(lambda: done.append("cancelled")).cancel()
    failing, last = workers.run(lambda: 1 / 0), workers.run(lambda: done.append("last"))
    release.set()
    workers.close()
    assert done == ["last"]
    await last
    with pytest.raises(ZeroDivisionError):
        await failing
    with pytest.raises(RuntimeError, match="closed"):
        workers.run(print)
