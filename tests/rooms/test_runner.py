import asyncio
import gc

import pytest

from arena.players.errors import SetAsideError
from arena.rooms.api import host, watching
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    FakeRoster,
    eventually,
    play_seat,
    running,
    seated,
    waiting_room,
)

pytestmark = pytest.mark.anyio


class SpendingPlayer:
    """Pays a dollar for each look at the game, until the cap stops it."""

    async def play(self, context):
        while True:
            await context.spending_cap.reserve(1)
            await context.spending_cap.settle(1, 1)
            context.tally.cost_usd += 1
            context.tally_changed()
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


async def test_the_servers_bots_play_a_game_to_its_end(rooms):
    room = await waiting_room(rooms, round_limit=5)
    for _ in range(3):
        await host.add_bot(room, HOST, "plain")
    await host.start(room, HOST)
    await room.ended()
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
            await eventually(lambda room=room: all("trouble" in seat(room, n) for n in (2, 3)))
            assert "cap of $5.00" in seat(room, 2)["trouble"]
            assert watching.describe(room, HOST)["spent_usd"] == 5


@pytest.mark.parametrize("error", [SetAsideError("Provider away."), ZeroDivisionError()])
async def test_a_bot_that_stops_takes_defaults_until_the_game_is_resumed(rooms, error):
    rooms.context.roster.players["flaky"] = FlakyPlayer(error)
    table = await seated(rooms, agents=1, start=False)
    room = table.room
    await host.add_bot(room, HOST, "flaky")
    await host.start(room, HOST)
    await eventually(lambda: "trouble" in seat(room, 2))
    assert seat(room, 2, WATCHER)["trouble"] == "This player has stopped."
    await table.play(8)
    await host.pause(room, HOST)
    await host.resume(room, HOST)
    playing = asyncio.create_task(play_seat(table.p1))
    await eventually(lambda: "p2" in room.state.clocks.acted)
    await host.end(room, HOST)
    await playing


async def test_idle_and_ended_rooms_leave_memory_and_come_back_when_called():
    async with running("sqlite://", lease_seconds=0.2, idle_seconds=0.05) as rooms:
        idle, ended = await seated(rooms, agents=1, start=False), await seated(rooms)
        await host.add_bot(idle.room, HOST, "plain")
        await host.start(idle.room, HOST)
        await host.end(ended.room, HOST)
        clocked = (await seated(rooms, decision_seconds=500)).room.id
        key = idle.keys[0]
        del idle, ended

        def collected():
            gc.collect(1)
            return len(rooms._rooms) == 1

        await asyncio.sleep(0.2)
        gc.collect()
        await eventually(collected)
        assert (await rooms.get(clocked)).state.leased

        tools = await rooms.tools(key)
        playing = asyncio.create_task(play_seat(tools))
        await eventually(lambda: "p2" in tools.room.state.clocks.acted)
        await host.end(tools.room, HOST)
        await playing
