"""Two sets of rooms on one PostgreSQL, in this process so that each step can be placed."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from arena import ActionError
from arena.records.verifying import verify
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import event_stream, watching
from arena.store import entries, leases
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    FakeRoster,
    play_seat,
    refused,
    running,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


class CountingPlayer:
    games = 0

    async def play(self, context):
        self.games += 1
        await play_seat(context.tools)


@asynccontextmanager
async def two_servers(postgres, lease_seconds):
    url = postgres.new_database()
    async with (
        running(url, FakeRoster(counted=CountingPlayer()), lease_seconds=lease_seconds) as one,
        running(url, FakeRoster(counted=CountingPlayer()), lease_seconds=lease_seconds) as other,
    ):
        yield one, other


@pytest.fixture
async def pair(postgres):
    async with two_servers(postgres, lease_seconds=3) as both:
        yield both


@pytest.fixture
async def stalled_pair(postgres):
    """Two servers that renew and take over leases only when the test calls `upkeep`."""
    async with two_servers(postgres, lease_seconds=3600) as both:
        for rooms in both:
            await settle(rooms)
        yield both


async def outcomes(*calls):
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert all(isinstance(result, dict | ActionError) for result in results), results
    return sorted(getattr(result, "code", "ok") for result in results)


async def test_racing_writes_have_one_winner(pair):
    one, other = pair
    table = await seated(one, starting_cash=100_000)
    for round in range(15):
        both = [await rooms.tools(table.keys[0]) for rooms in pair]
        pay, version = ("send_money", {"to": "p2", "amount": 1}), 2 * round
        racing = (tools.take_action(*pay, expected_version=version) for tools in both)
        assert await outcomes(*racing) == ["ok", "stale_version"]
        twins = await asyncio.gather(*(t.take_action(*pay, action_id=str(round)) for t in both))
        assert twins[0] == twins[1]
    assert (await other.get(table.room.id)).state.version == 30

    room = await waiting_room(one, just_watch=False, max_players=2)
    last_seat = [guests.join(await rooms.get(room.id), WATCHER, "Ada") for rooms in pair]
    assert await outcomes(*last_seat) == ["ok", "room_full"]


async def test_waits_and_streams_hear_of_the_other_servers_writes(pair):
    one, other = pair
    table = await seated(one, agents=3)
    second, third = [await other.tools(key) for key in table.keys[1:]]
    waits = [asyncio.create_task(tools.wait_for_turn()) for tools in (second, third)]
    stream = event_stream.stream(second.room, WATCHER, "0")
    while table.room.game.to_act() == ["p1"]:
        await table.play()
    assert (await waits[0])["woke_because"] == "your_turn"
    await host.revoke_invite(table.room, HOST, table.invites[2]["id"])
    with refused("invalid_key"):
        await waits[1]
    await host.end(table.room, HOST)
    ids = [int(message.id) async for message in stream if message.id]
    assert ids == list(range(1, table.room.state.version + 1))


async def test_one_server_runs_the_bots_and_one_that_has_lost_the_lease_cannot_move_them(
    stalled_pair, monkeypatch
):
    one, other = stalled_pair
    table = await seated(one, agents=1, start=False, round_limit=6)
    await host.add_bot(table.room, HOST, "counted")
    await host.start(table.room, HOST)
    await other.get(table.room.id)

    async def bots_started():
        await other.upkeep()
        for rooms in stalled_pair:
            await settle(rooms)
        return [rooms.context.roster.players["counted"].games for rooms in stalled_pair]

    assert await bots_started() == [1, 0]

    # The first server renews nothing, and does not know that its lease has gone.
    await one.store.run(leases.give_up, one._storage.holder.id)
    assert await bots_started() == [1, 1]
    with refused("busy"):
        await table.room.change(lambda transaction: transaction.edit(), as_runner=True)
    writes, append = [], entries.append

    async def noting(store, write, holder):
        await append(store, write, holder)
        if store is one.store:
            writes.append(write.lease)

    monkeypatch.setattr(entries, "append", noting)
    await play_seat(table.p1)
    assert writes
    assert "need" not in writes
    assert verify(await watching.full_record(await one.get(table.room.id))).outcome == "verified"


async def test_a_crash_of_postgresql_loses_nothing_and_wakes_waits_afterwards(pair, postgres):
    one, other = pair
    table = await seated(one)
    await table.play()
    waiting = asyncio.create_task((await other.tools(table.keys[1])).wait_for_turn())
    await asyncio.to_thread(postgres.crash)
    try:
        with refused("busy"):
            await table.play()
        assert table.room.state.version == 1
    finally:
        await asyncio.to_thread(postgres.start)
    while table.room.game.to_act() == ["p1"]:
        await table.play()
    woken = await waiting
    assert woken["woke_because"] == "your_turn"
    assert woken["state"]["state_version"] == table.room.state.version


async def test_a_notice_that_arrives_after_the_store_has_closed_starts_no_read(postgres):
    async with running(postgres.new_database()) as rooms:
        table = await seated(rooms)
    rooms._refresher._on_notice(table.room.id, None)
    assert not rooms.context.tasks


async def test_work_started_by_other_work_ends_before_the_store_closes(postgres):
    async def read_later():
        await rooms.store.ping()
        reads.append(rooms.context.spawn(read_twice()))

    async def read_twice():
        await rooms.store.ping()
        await rooms.store.ping()
        return "read"

    reads = []
    async with running(postgres.new_database()) as rooms:
        await rooms.store.ping()
        rooms.context.spawn(read_later())
    assert await reads[0] == "read"
