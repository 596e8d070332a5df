import asyncio
import gc
import weakref

import pytest

from arena.players.errors import SetAsideError
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.rooms.registry import IDLE_SECONDS, LEASE_SECONDS
from arena.store import entries
from arena.store.errors import RETRY_SECONDS, StorageError
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    FakeRoster,
    plain_move,
    play_seat,
    running,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


class SpendingPlayer:
    """Pays a dollar for each look at the game, until the cap stops it."""

    async def play(self, context):
        while True:
            await context.spending_cap.reserve(1)
            await context.spending_cap.settle(1, 1)
            context.usage.cost_usd += 1
            context.usage_changed()
            await asyncio.sleep(0)


class FlakyPlayer:
    def __init__(self, error):
        self.errors = [error]

    async def play(self, context):
        if self.errors:
            raise self.errors.pop()
        await play_seat(context.tools)


def seat(room, number, caller=HOST):
    return watching.describe(room, caller)["seats"][number - 1]


async def finish_turn(rooms, tools):
    """Play the seat's turn to its end, and let the bots answer."""
    kind = None
    while kind != "end_turn":
        kind, payload = plain_move(await tools.get_game_state())
        await tools.take_action(kind, payload)
    await settle(rooms)


async def test_the_servers_bots_play_a_game_to_its_end(rooms):
    room = await waiting_room(rooms, round_limit=5)
    for _ in range(3):
        await host.add_bot(room, HOST, "plain")
    await host.start(room, HOST)
    await settle(rooms)
    assert room.status == "ended"
    assert {step["by"] for step in (await watching.full_record(room)).steps} == {"player"}


async def test_bots_share_the_rooms_cap_and_a_restart_does_not_refill_it(tmp_path):
    for first_run in (True, False):
        async with running(str(tmp_path / "db"), FakeRoster(cap=5, paid=SpendingPlayer())) as rooms:
            if first_run:
                table = await seated(rooms, agents=1, start=False)
                room = table.room
                for _ in range(2):
                    await host.add_bot(room, HOST, "paid")
                await host.start(room, HOST)
            else:
                room = await rooms.get(room.id)
                await host.pause(room, HOST)
                await host.resume(room, HOST)
            await settle(rooms)
            assert all("cap of $5.00" in seat(room, n)["trouble"] for n in (2, 3))
            assert watching.describe(room, HOST)["spent_usd"] == 5


@pytest.mark.parametrize("error", [SetAsideError("Provider away."), ZeroDivisionError()])
async def test_a_bot_that_stops_takes_defaults_until_the_game_is_resumed(rooms, error):
    rooms.context.roster.players["flaky"] = FlakyPlayer(error)
    table = await seated(rooms, agents=1, start=False)
    room = table.room
    await host.add_bot(room, HOST, "flaky")
    await host.start(room, HOST)
    await settle(rooms)
    assert seat(room, 2, WATCHER)["trouble"] == "This player has stopped."
    await table.play(8)
    await host.pause(room, HOST)
    await host.resume(room, HOST)
    assert "p2" not in room.state.clocks.acted
    await finish_turn(rooms, table.p1)
    assert "p2" in room.state.clocks.acted


async def test_a_bot_waits_out_a_failed_write_and_moves_once(rooms, clock, monkeypatch):
    append, replies = entries.append, []

    async def failing_once(*arguments):
        monkeypatch.setattr(entries, "append", append)
        raise StorageError

    class Payer:
        async def play(self, context):
            monkeypatch.setattr(entries, "append", failing_once)
            replies.append(await context.tools.take_action("send_money", {"to": "p1", "amount": 5}))

    rooms.context.roster.players["payer"] = Payer()
    room = (await seated(rooms, agents=1, start=False)).room
    await host.add_bot(room, HOST, "payer")
    await host.start(room, HOST)
    await settle(rooms)
    await rooms.store.ping()  # queues behind the bot's look-up of its action_id
    await clock.passes(RETRY_SECONDS)
    assert [reply["state"]["you"]["cash"] for reply in replies] == [1495]
    assert room.state.version == 1


async def test_idle_and_ended_rooms_leave_memory_and_come_back_when_called(rooms, clock):
    idle, ended = await seated(rooms, agents=1, start=False), await seated(rooms)
    await host.add_bot(idle.room, HOST, "plain")
    await host.start(idle.room, HOST)
    await host.end(ended.room, HOST)
    clocked = await seated(rooms, decision_seconds=5000)
    key, refs = idle.keys[0], [weakref.ref(table.room) for table in (idle, ended, clocked)]
    del idle, ended, clocked

    async def in_memory_after(seconds):
        await clock.passes(seconds)
        gc.collect()
        return [ref() is not None for ref in refs]

    assert await in_memory_after(IDLE_SECONDS / 2) == [True, True, True]
    await clock.passes(IDLE_SECONDS)  # one upkeep drops the lease, and the next its runner
    assert await in_memory_after(LEASE_SECONDS) == [False, False, True]
    assert refs[2]().state.leased

    tools = await rooms.tools(key)
    await finish_turn(rooms, tools)
    assert "p2" in tools.room.state.clocks.acted
