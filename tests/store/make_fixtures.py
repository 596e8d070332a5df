"""Writes a new release's database and record: python -m tests.store.make_fixtures FOLDER

Those of a release that has shipped are never written again.
"""

import asyncio
import gzip
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from arena.rooms.api.hosting import host
from arena.rooms.api.seat.seat_tools import SeatTools
from tests.rooms.helpers import HOST, downloaded_record, play_seat, running, seated


async def fill(database, folder):
    async with running(database) as rooms:
        await seated(rooms, start=False)

        keys = [f"mbagent_fixture_p{seat}" for seat in (1, 2)]
        with patch.object(host, "new_agent_key", side_effect=keys):
            await (await seated(rooms)).play(60)

        ended = await seated(rooms, just_watch=False, round_limit=4, strict_order=True)
        people = SeatTools.for_caller(ended.room, HOST)
        await people.take_action("say", {"text": "Good luck"}, note="Being polite")
        await asyncio.gather(*map(play_seat, [people, *ended.tools]))
        (folder / "record.jsonl").write_bytes(await downloaded_record(ended.room))


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        database = f"{scratch}/arena.db"
        asyncio.run(fill(database, folder))
        with closing(sqlite3.connect(database)) as connection:
            dump = "\n".join(connection.iterdump())
    (folder / "database.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
