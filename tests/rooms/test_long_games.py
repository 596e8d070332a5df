"""Long games are read a little at a time, and what stays in memory is bounded."""

import asyncio
import gc
import json
import weakref

import pytest

from arena.records.reading import parse_record, read_record
from arena.rooms import chart, registry
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import event_stream, long_answers, watching
from arena.rooms.persistence import database
from arena.rooms.persistence.journal import STEPS_PER_READ
from arena.rooms.persistence.packed_steps import STEPS_PER_PACK, PackedSteps
from arena.store import entries, listings
from arena.store.errors import StorageError
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    downloaded_record,
    refused,
    running,
    seated,
    waiting_room,
)

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
async def played():
    """The rooms of a server, and among them an ended game of several pages."""
    async with running("sqlite://") as rooms:
        yield rooms, await long_game(rooms)


async def long_game(rooms):
    room = await waiting_room(rooms, round_limit=30, starting_cash=100_000)
    for _ in range(2):
        await host.add_bot(room, HOST, "plain")
    await host.start(room, HOST)
    await room.ended()
    assert room.state.version > 3 * STEPS_PER_READ
    return room


async def parsed(pieces):
    return json.loads(b"".join([piece async for piece in pieces]))


async def test_the_pieces_make_the_whole_answer(played):
    _, room = played
    last = room.state.version
    for after, limit in [
        (0, 500),
        (0, 0),
        (0, 1),
        (7, 100),
        (50, 50),
        (last - 3, 9),
        (last + 5, 9),
    ]:
        answer = await parsed(long_answers.steps(room, WATCHER, after, limit))
        assert answer == await watching.steps(room, WATCHER, after, limit)
        versions = [step["version"] for step in answer["steps"]]
        assert versions == list(range(after + 1, min(last, after + limit) + 1))
    replay, whole = (
        await parsed(long_answers.replay(room, WATCHER)),
        await watching.full_record(room),
    )
    assert (replay["initial"], replay["steps"]) == (whole.header["start"], whole.steps)
    assert replay["points"] == await watching.history(room)
    assert await downloaded_record(room) == whole.to_bytes()


async def test_a_room_that_has_not_started_has_an_empty_replay(played):
    replay = await parsed(long_answers.replay(await waiting_room(played[0]), WATCHER))
    assert (replay["initial"], replay["steps"], replay["points"]) == (None, [], [])


async def test_all_readers_together_read_one_page_at_a_time(played, monkeypatch):
    _, room = played
    reading, most, read = [], [], room.journal.steps

    async def counted(after, count):
        reading.append(count)
        most.append(sum(reading))
        try:
            return await read(after, count)
        finally:
            reading.remove(count)

    async def catch_up():
        return [message async for message in event_stream.stream(room, WATCHER, "0")]

    monkeypatch.setattr(room.journal, "steps", counted)
    room.chart = None
    await asyncio.gather(
        parsed(long_answers.replay(room, WATCHER)),
        parsed(long_answers.steps(room, WATCHER, 0, 2000)),
        downloaded_record(room),
        catch_up(),
    )
    assert STEPS_PER_READ <= max(most) < 2 * STEPS_PER_READ  # the last few steps need no turn


async def test_any_page_is_read_whole_from_writes_of_many_moves(played):
    table = await seated(played[0], round_limit=12, starting_cash=100_000)
    for invite in table.invites:  # so that defaults are played, many to a write
        await host.revoke_invite(table.room, HOST, invite["id"])
    await table.room.ended()
    last, journal = table.room.state.version, table.room.journal
    assert table.room.state.revision < last / 2
    unread = database.DatabaseJournal(journal.storage, table.room.id)
    for after in range(last + 1):
        for count in (1, 20):
            versions = [step["version"] for step in await unread.steps(after, count)]
            assert versions == list(range(after + 1, min(last, after + count) + 1))


async def test_a_room_that_many_ask_for_at_once_is_read_once(played, monkeypatch):
    rooms, room = played
    reads, latest = [], entries.latest
    monkeypatch.setattr(entries, "latest", lambda *given: reads.append(1) or latest(*given))
    restarted = registry.Rooms(rooms.store)
    found = await asyncio.gather(*(restarted.get(room.id) for _ in range(20)))
    assert (len(set(found)), len(reads)) == (1, 1)


async def test_a_live_watcher_never_queues_behind_them(played):
    rooms, room = played
    async with rooms.context.long_reads, asyncio.timeout(30):
        assert len(await watching.read_steps(room, room.state.version - 2, 50)) == 2


async def test_a_room_that_is_deleted_midway_gives_no_short_record(played):
    rooms, _ = played
    room = await long_game(rooms)
    pieces = long_answers.record(room)
    await anext(pieces)
    await rooms.delete(room.id)
    with refused("not_found"):
        await anext(pieces)


async def test_a_long_room_is_deleted_in_pieces_and_survives_a_failure_among_them(
    played, monkeypatch
):
    def fail(*_):
        raise StorageError

    rooms, _ = played
    room = await long_game(rooms)
    monkeypatch.setattr(database, "DELETED_AT_ONCE", 20)
    with monkeypatch.context() as patch, refused("busy"):
        patch.setattr(listings, "delete_room", fail)
        await rooms.delete(room.id)
    left = await rooms.store.run(entries.latest, room.id, 1000)
    assert database.READ_BACK <= len(left) <= database.READ_BACK + 21 < room.state.revision
    assert (await database.DatabaseJournal(room.journal.storage, room.id).read_latest(None)).game
    with refused("not_found"):
        await watching.steps(room, WATCHER, 0, 5)
    await rooms.delete(room.id)
    assert await rooms.store.run(entries.latest, room.id, 1000) == []


async def test_the_chart_of_a_very_long_game_is_thinned(played, monkeypatch):
    _, room = played
    every = await watching.history(room)
    monkeypatch.setattr(chart, "MAX_ROUNDS", 10)
    room.chart = None
    assert await watching.history(room) == [*every[:-1:4], every[-1]]
    room.chart = None


def test_packed_steps_read_as_a_list_does():
    steps = [{"version": number} for number in range(1, 2 * STEPS_PER_PACK + 8)]
    for length in (0, 7, STEPS_PER_PACK, len(steps)):
        packed = PackedSteps(steps[:length])
        assert len(packed) == length
        for after in range(len(steps) + 2):
            for count in (0, 1, STEPS_PER_PACK, 500):
                assert packed.read(after, count) == steps[:length][after : after + count]


async def test_a_records_file_is_read_once_and_only_so_many_stay_open(
    played, tmp_path, monkeypatch
):
    data, path = await downloaded_record(played[1]), tmp_path / "game.jsonl"
    path.write_bytes(data)
    monkeypatch.setattr("arena.rooms.running.loaded_rooms.MAX_IDLE_ROOMS", 2)
    rooms = registry.Rooms()
    one, same = await asyncio.gather(
        *(rooms.show_loaded_record(lambda: read_record(path), "a") for _ in range(2))
    )
    assert one is same
    assert await watching.full_record(one) == parse_record(data)

    second = weakref.ref(await rooms.show_loaded_record(lambda: read_record(path), "b"))
    await rooms.get("a")
    first = weakref.ref(one)
    del one, same
    await rooms.show_loaded_record(lambda: read_record(path), "c")
    gc.collect()
    assert first() and not second(), "the one unused for longest has gone"
