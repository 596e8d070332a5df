"""Start-up, memory and the cost of an action, with 1,000 stored games and with 10,000."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

from arena.engine.model.definition import Json
from benchmarks.load.client import LightClient
from benchmarks.load.cost import MeasuredRoom, cpu_of, host_on
from benchmarks.load.servers import arena

SIZES = (1000, 10_000)
ACTIONS_PER_GAME = 20
STARTS = 3


async def _fill(database: Path, games: int) -> str:
    """Store that many games, as copies of an ended and an abandoned one. Return a sign-in."""
    with arena(database) as server:
        client = await host_on(server)
        for ends in (True, False):
            path, keys = await client.start_game(4)
            await MeasuredRoom(client, keys).play(ACTIONS_PER_GAME)
            if ends:
                await client.post(f"{path}/end")
    await asyncio.to_thread(_copy_rooms, database, games // 2 - 1)
    return client.token


def _copy_rooms(database: Path, copies: int) -> None:
    with closing(sqlite3.connect(database)) as db:
        db.executescript(f"""
            PRAGMA journal_mode=OFF;
            DELETE FROM leases;  -- as an abandoned game's is, two minutes later
            CREATE TEMP TABLE copies AS
              WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {copies})
              SELECT id AS old, lower(hex(randomblob(16))) AS new FROM rooms, n ORDER BY new;
            INSERT INTO rooms SELECT new, new, name, game, status, created
              FROM copies CROSS JOIN rooms ON id = old;
            INSERT INTO members SELECT holder || new, new, host, seat
              FROM copies CROSS JOIN members ON room_id = old;
            INSERT INTO entries SELECT new, revision, version, receipt, steps, state
              FROM copies CROSS JOIN entries ON room_id = old;
        """)


async def many_against_few(folder: Path) -> Json:
    """Measure a server on each size of database."""
    tokens = {size: await _fill(folder / f"{size}.db", size) for size in SIZES}
    runs: dict[int, list[tuple[float, ...]]] = {size: [] for size in SIZES}
    for _ in range(STARTS):
        for size in SIZES:
            with arena(folder / f"{size}.db") as server:
                starting = server.cpu_seconds()
                room = await MeasuredRoom.start(await LightClient.open(server.port, tokens[size]))
                acting = await cpu_of(server, room.play(500))
                runs[size].append((server.start_seconds, starting, server.megabytes(), acting * 2))
    names = ("start-up, s", "start-up CPU, s", "memory, MB", "take_action, ms")
    return {
        f"{name}, {size:,} games": median(run[place] for run in runs[size])
        for place, name in enumerate(names)
        for size in SIZES
    }
