"""All that the replay page needs of a record, for a site with no server behind it."""

import asyncio

import orjson

from arena.accounts.caller import Caller
from arena.engine.model.definition import Json
from arena.records.record import Record
from arena.rooms.api.watcher import long_answers
from arena.rooms.chart import chances_of, in_thousandths, states_through
from arena.rooms.opening import record_room
from arena.rooms.room import RoomContext


def published_replay(record: Record, review: Json | None, has_transcript: bool = False) -> Json:
    """Return what a server answers for the replay, less the seed, plus `chances` and `review`.

    Raises RecordError if the record is damaged. Call it outside any event loop.
    """
    room = record_room(RoomContext(roster=None, max_waits=0), "published", record)

    async def read() -> bytes:
        return b"".join([piece async for piece in long_answers.replay(room, Caller())])

    replay: Json = orjson.loads(asyncio.run(read()))
    del replay["seed"], replay["seed_hash"]
    states = states_through(record.header["start"], record.steps)
    chances = chances_of(room.definition, record.header["options"], states)
    return replay | {
        "chances": [in_thousandths(row) for row in chances],
        "review": review,
        "has_transcript": has_transcript,
    }
