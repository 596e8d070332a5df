import asyncio
from contextlib import suppress

import pytest

from arena import ActionError
from arena.accounts.caller import Caller
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import HOST, WATCHER, play_seat, seated, settle, waiting_room

pytestmark = pytest.mark.anyio

GIFT = {"to": "p2", "give": {"cash": 5}, "get": {}}
PAY = ("send_money", {"to": "p2", "amount": 1})


async def by_the_clock(table):
    steps = (await watching.steps(table.room, HOST, limit=2000))["steps"]
    return [(step["seat"], step["type"]) for step in steps if step["by"] == "clock"]


async def test_a_default_is_played_when_it_falls_due_though_nobody_calls(rooms, clock):
    table = await seated(rooms, decision_seconds=20)
    await clock.passes(19)
    assert (await table.p1.get_game_state())["seconds_left"] == 1
    (waiting,) = watching.describe(table.room, WATCHER)["clocks"]["waiting"]
    assert waiting == {
        "seat": "p1",
        "kind": "turn",
        "since": clock.now - 19,
        "deadline": clock.now + 1,
    }
    await clock.passes(1)
    assert await by_the_clock(table) == [("p1", "roll_dice")]


async def test_talk_and_refused_moves_buy_no_time(rooms, clock):
    table = await seated(rooms, decision_seconds=20)
    await clock.passes(15)
    await table.p1.take_action("say", {"text": "thinking"})
    await table.p2.take_action("send_money", {"to": "p1", "amount": 1})
    with suppress(ActionError):
        await table.p1.take_action("end_turn")
    await clock.passes(5)
    assert await by_the_clock(table) == [("p1", "roll_dice")]


async def test_a_turn_takes_at_most_five_times_the_limit(rooms, clock):
    table = await seated(rooms, decision_seconds=20)
    for _ in range(6):
        await clock.passes(16)
        await table.p1.take_action(*PAY)
    assert await by_the_clock(table) == []
    assert (await table.p1.get_game_state())["seconds_left"] == 4
    await clock.passes(4)
    assert table.room.game.to_act() == ["p2"]
    assert (await table.p2.get_game_state())["seconds_left"] == 20


async def test_after_three_misses_defaults_come_at_once_until_the_seat_calls(rooms, clock):
    table = await seated(rooms, decision_seconds=20)
    for _ in range(3):
        while table.room.game.to_act()[0] == "p2":
            await table.play()
        await clock.passes(20)
    assert watching.describe(table.room, WATCHER)["seats"][0]["away"]
    for _ in range(12):
        assert table.room.game.to_act() == ["p2"]
        await table.play()
    await table.p1.get_game_state()
    while table.room.game.to_act()[0] == "p2":
        await table.play()
    assert (await table.p1.get_game_state())["seconds_left"] == 20


async def test_a_pause_stops_every_clock(rooms, clock):
    table = await seated(rooms, decision_seconds=200, offer_seconds=100)
    await table.p1.take_action("propose_trade", GIFT)
    await clock.passes(60)
    await host.pause(table.room, HOST)
    await clock.passes(5000)
    assert (await table.p2.get_game_state())["seconds_left"] == 140
    await host.resume(table.room, HOST)
    await clock.passes(39)
    assert await by_the_clock(table) == []
    await clock.passes(1)
    assert await by_the_clock(table) == [("host", "expire_offer")]


async def test_a_limit_set_in_play_counts_from_then(rooms, clock):
    table = await seated(rooms)
    await clock.passes(100)
    await host.set_options(table.room, HOST, {"decision_seconds": 10})
    await clock.passes(9)
    assert await by_the_clock(table) == []
    await clock.passes(1)
    assert await by_the_clock(table) == [("p1", "roll_dice")]


async def test_an_auction_closes_two_minutes_after_its_last_bid(rooms, clock):
    table = await seated(rooms, agents=3)
    await table.open_auction()
    await clock.passes(100)
    await table.p3.take_action("place_bid", {"amount": 10})
    await clock.passes(119)
    assert await by_the_clock(table) == []
    await clock.passes(1)
    assert await by_the_clock(table) == [("host", "close_auction")]
    assert len((await table.p3.get_game_state())["you"]["owns"]) == 1


async def test_under_strict_order_nothing_expires(rooms, clock):
    table = await seated(rooms, strict_order=True)
    await table.p1.take_action("propose_trade", GIFT)
    await clock.passes(5000)
    assert await by_the_clock(table) == []


async def test_a_seat_that_is_off_the_clock_loses_no_time(rooms, clock):
    table = await seated(rooms, decision_seconds=20)
    await clock.passes(5)
    with table.room.off_the_clock("p1"):
        await clock.passes(1000)
    await clock.passes(14)
    await table.p1.take_action(*PAY)
    assert table.room.state.clocks.used == {"p1": 19}
    await clock.passes(20)
    assert await by_the_clock(table) == [("p1", "roll_dice")]


async def reach_a_second_roll(table):
    await table.play()
    while "roll_dice" not in table.room.game.legal_types(table.room.game.to_act()[0]):
        await table.play()


async def test_the_pace_holds_an_early_roll_off_the_clock(rooms, clock):
    table = await seated(rooms, pace=5, decision_seconds=2)
    await reach_a_second_roll(table)
    roll = asyncio.create_task(table.to_act().take_action("rollDice"))
    await clock.passes(4)
    assert not roll.done()
    await clock.passes(1)
    assert roll.result()["ok"]
    assert await by_the_clock(table) == []


async def test_a_change_of_pace_frees_a_held_roll(rooms, clock):
    table = await seated(rooms, pace=5)
    await reach_a_second_roll(table)
    roll = asyncio.create_task(table.to_act().take_action("roll_dice"))
    await host.set_options(table.room, HOST, {"pace": 0})
    await settle(rooms)
    assert roll.result()["ok"]


async def test_the_pace_holds_standing_orders_without_waking_the_seat(rooms, clock):
    table = await seated(rooms, pace=5)
    await reach_a_second_roll(table)
    seat, version = table.to_act(), table.room.state.version
    reply = await seat.take_action("set_orders", {"auto_roll": True})
    assert reply["state"]["status"] == "waiting_for_others"
    await clock.passes(5)
    assert table.room.state.version == version + 2


async def test_the_pace_never_holds_a_person(rooms, clock):
    room = await waiting_room(rooms, pace=5)
    tokens = [(await guests.join(room, WATCHER, name))["token"] for name in ("Ada", "Bob")]
    await host.start(room, HOST)
    people = {
        f"p{n}": SeatTools.for_caller(room, Caller(tokens=(t,))) for n, t in enumerate(tokens, 1)
    }
    while room.game.round < 3:
        seat = room.game.to_act()[0]
        action = room.game.default_action(seat)
        acting = asyncio.create_task(people[seat].take_action(action.type, action.payload))
        await settle(rooms)
        assert acting.done() and acting.result()["ok"]


async def test_an_endless_game_of_defaults_pauses_itself(rooms):
    table = await seated(rooms, starting_cash=100_000)
    for invite in table.invites:
        await host.revoke_invite(table.room, HOST, invite["id"])
    for last_round in (22, 43):
        await settle(rooms)
        assert watching.describe(table.room, HOST)["paused_because"] == "idle"
        assert table.room.game.round == last_round
        await host.resume(table.room, HOST)


async def silent(tools, clock):
    pass


async def looping(tools, clock):
    with suppress(ActionError):
        await tools.take_action("buy_shares", {"corp": "NONE", "shares": 1})


async def spamming(tools, clock):
    for action in (("propose_trade", GIFT | {"get": {"cash": clock.now % 90 + 1}}), PAY):
        with suppress(ActionError):
            await tools.take_action(*action)


@pytest.mark.parametrize("strict_order", [False, True])
@pytest.mark.parametrize("staller", [silent, looping, spamming])
async def test_no_silent_or_spamming_seat_stalls_a_clocked_game(
    rooms, clock, staller, strict_order
):
    table = await seated(rooms, decision_seconds=10, round_limit=3, strict_order=strict_order)
    honest, began = asyncio.create_task(play_seat(table.p2)), clock.now
    while table.room.status != "ended":
        await staller(table.p1, clock)
        await clock.passes(9)
        assert clock.now - began <= 3 * 2 * 5 * 10 + 9
    await honest
    assert "p2" not in dict(await by_the_clock(table))
