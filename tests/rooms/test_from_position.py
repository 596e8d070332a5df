import pytest

from arena.records.verifying import verify
from arena.rooms.api.watcher.watching import full_record
from arena.rooms.registry import Rooms
from tests.records.helpers import short_record

pytestmark = pytest.mark.anyio


async def test_a_table_begins_at_a_position_and_its_record_verifies():
    old = short_record().game_at(5)
    async with Rooms() as rooms:
        room = rooms.open_table(
            old.definition, ["Cy", "Di"], 3, old.options, "Again", position=old.public()
        )
        assert (room.state.version, room.game.turn_number) == (0, old.turn_number)
        for seat in room.game.seats:
            await room.abandon(seat, "gone")
        await room.ended()
        record = await full_record(room)
    assert record.header["from"] == {"name": "Again", "version": 5, "round": old.round}
    assert verify(record).outcome == "verified"
