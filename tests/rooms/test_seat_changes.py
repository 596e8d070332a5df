"""Seats that change hands, what the log and the record say of that, and who is present."""

import asyncio
from contextlib import aclosing

import pytest

from arena.accounts.caller import Caller
from arena.players.protocol import SeatContext
from arena.players.roster import OfferedPlayer
from arena.players.usage import SeatUsage
from arena.records.reading import parse_record
from arena.records.record import RecordError
from arena.records.verifying import verify
from arena.rooms.api import guests
from arena.rooms.api.hosting import host, stand_ins
from arena.rooms.api.watcher import event_stream, watching
from arena.rooms.state import transaction
from bots.loading import make_player
from tests.rooms.helpers import (
    HOST,
    STRANGER,
    WATCHER,
    FakeRoster,
    play_seat,
    refused,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


class Held:
    """A player that never moves."""

    running = 0

    async def play(self, context):
        self.running += 1
        try:
            await asyncio.Event().wait()
        finally:
            self.running -= 1


def seats_of(room, field):
    return [seat.get(field) for seat in watching.describe(room, HOST)["seats"]]


async def turn_of(room, seat):
    while room.game.to_act() != [seat]:
        await room.next_change()


async def test_a_replaced_key_dies_even_in_a_wait_and_the_new_one_has_its_seat(rooms):
    table = await seated(rooms)
    wait = asyncio.create_task(table.p2.wait_for_turn())
    await settle(rooms)
    made = await host.replace_key(table.room, HOST, table.invites[1]["id"])
    for call in (wait, table.p2.take_action("say", {"text": "Hi"}), rooms.tools(table.keys[1])):
        with refused("invalid_key", "replaced"):
            await call
    assert (await rooms.join_game(made["agent_key"]))["state"]["you"]["id"] == "p2"


async def test_a_new_key_undoes_a_revocation(rooms):
    table = await seated(rooms)
    invite = table.invites[0]["id"]
    await host.revoke_invite(table.room, HOST, invite)
    tools = await rooms.tools((await host.replace_key(table.room, HOST, invite))["agent_key"])
    while table.room.game.to_act() != ["p1"]:
        await table.play()
    assert (await tools.take_action("roll_dice"))["ok"]


async def test_a_bot_stands_in_and_the_record_says_who_played(rooms):
    table = await seated(rooms, round_limit=3, auctions="off")
    room = table.room
    await table.p1.take_action("set_orders", {"auto_end_turn": True})
    for _ in range(2):
        await stand_ins.hand_to_bot(room, HOST, "p1", "plain")
    wait = asyncio.create_task(table.p1.wait_for_turn())
    await turn_of(room, "p2")
    by_the_bot = room.state.version
    with refused("paused", "handed your seat to plain"):
        await table.p1.take_action("resign")
    state = (await table.p1.take_action("say", {"text": "I am back"}))["state"]
    assert (state["stand_in"], "legal_actions" in state, wait.done()) == ("plain", False, False)

    for _ in range(2):
        await stand_ins.hand_back(room, HOST, "p1")
    await table.p1.take_action("set_orders", {"auto_end_turn": False})
    await asyncio.gather(wait, *map(play_seat, table.tools))

    record = parse_record((await watching.full_record(room)).to_bytes())
    assert verify(record).outcome == "verified"
    own = {step["version"]: step["by"] for step in record.steps if step["seat"] == "p1"}
    assert [v for v, by in own.items() if by == "stand_in"] == list(range(2, by_the_bot + 1))
    assert set(own.values()) == {"player", "stand_in"}
    notices = [(n["type"], n["version"], n["seat"], n["bot"]) for n in record.header["notices"]]
    assert notices == [
        ("handed_to_bot", 1, "p1", "plain"),
        ("handed_back", by_the_bot + 1, "p1", "plain"),
    ]
    shown = watching.describe(rooms.show_record(record), WATCHER)
    assert shown["notices"] == record.header["notices"]
    record.header["notices"][0]["type"] = "unheard_of"
    with pytest.raises(RecordError, match="notices"):
        rooms.show_record(record)


async def test_a_bot_whose_seat_is_taken_in_mid_move_waits_without_a_fault(rooms):
    table = await seated(rooms, round_limit=2)
    take_action = table.p1.take_action

    async def too_late(*move, **how):
        await stand_ins.hand_to_bot(table.room, HOST, "p1", "plain")
        return await take_action(*move, **how | {"expected_version": None})

    rooms.context.roster.players["plain"] = slow = Held()
    table.p1.take_action, context = too_late, SeatContext(table.p1)
    playing = asyncio.create_task(make_player("hoarder").play(context))
    while not (playing.done() or rooms.context.open_waits):
        await asyncio.sleep(0.01)
    assert slow.running
    await host.end(table.room, HOST)
    await playing
    assert (table.room.refusals["p1"], context.usage) == ({"paused": 1}, SeatUsage())


async def test_a_revoked_seat_and_a_stuck_bots_can_be_handed_over(rooms):
    rooms.context.roster = FakeRoster(stuck=(stuck := Held()))
    table = await seated(rooms, agents=1, start=False, round_limit=2)
    room = table.room
    await host.add_bot(room, HOST, "stuck")
    await host.start(room, HOST)
    await host.pause(room, HOST)
    await host.revoke_invite(room, HOST, table.invites[0]["id"])
    for change, running in ((stand_ins.hand_to_bot, 0), (stand_ins.hand_back, 1)):
        await change(room, HOST, "p2", *["plain"] * (not running))
        await settle(rooms)
        assert stuck.running == running
    for seat in ("p1", "p2"):
        await stand_ins.hand_to_bot(room, HOST, seat, "plain")
    await host.resume(room, HOST)
    await room.ended()
    assert {step["by"] for step in (await watching.full_record(room)).steps} == {"stand_in"}


async def test_only_the_host_hands_over_a_solvent_seat_and_only_to_a_reference_bot(rooms):
    offered = [OfferedPlayer("plain", ""), OfferedPlayer("model", "", is_llm=True)]
    rooms.context.roster.offered = lambda username: offered
    table = await seated(rooms, agents=3, start=False)
    with refused("not_started"):
        await stand_ins.hand_to_bot(table.room, HOST, "p1", "plain")
    await host.start(table.room, HOST)
    await table.p1.take_action("resign")
    for caller, seat, bot, code in (
        (STRANGER, "p2", "plain", "forbidden"),
        (HOST, "p2", "model", "bad_payload"),
        (HOST, "p9", "plain", "not_found"),
        (HOST, "p1", "plain", "not_allowed"),
    ):
        with refused(code):
            await stand_ins.hand_to_bot(table.room, caller, seat, bot)
    assert seats_of(table.room, "stand_in") == [None] * 3


async def test_the_log_tells_people_by_name_and_agents_by_id(rooms):
    table = await seated(rooms, agents=3, start=False)
    room, (_, second, third) = table.room, table.invites
    await host.set_options(room, HOST, {"decision_seconds": 30})  # no game yet, and so no log
    await host.start(room, HOST)
    await stand_ins.hand_to_bot(room, HOST, "p2", "plain")
    await stand_ins.hand_back(room, HOST, "p2")
    await host.replace_key(room, HOST, second["id"])
    for _ in range(2):
        await host.revoke_invite(room, HOST, third["id"])
    for seconds in (90, 90, 0):
        await host.set_options(room, HOST, {"decision_seconds": seconds})

    def log(two, three):
        return [
            f"The host handed the seat of {two} to the bot plain",
            f"The host handed the seat of {two} back from the bot plain",
            f"The host replaced the key of {two}",
            f"The host revoked the key of {three}",
            "The host set the time for a decision to 90 s",
            "The host set the time for a decision to no limit",
        ]

    notices = watching.describe(room, WATCHER)["notices"]
    assert [notice["text"] for notice in notices] == log("Agent 2", "Agent 3")
    assert (await table.p1.get_game_state())["recent_log"] == log("p2", "p3")
    await table.play()
    assert "The host" not in str(await table.p1.get_game_state())


async def test_a_record_says_how_many_notices_it_lacks(rooms, monkeypatch):
    monkeypatch.setattr(transaction, "MAX_NOTICES", 2)
    room = (await seated(rooms)).room
    for seconds in range(60, 65):
        await host.set_options(room, HOST, {"decision_seconds": seconds})
    await host.end(room, HOST)
    header = (await watching.full_record(room)).header
    assert [one["seconds"] for one in header["notices"]] == [63, 64]
    assert header["notices_dropped"] == 3


async def test_presence_follows_streams_and_calls(rooms, clock):
    async def connected_after(seconds):
        await clock.passes(seconds)
        await rooms.upkeep()
        return seats_of(room, "connected")

    room = await waiting_room(rooms)
    ada = Caller(tokens=((await guests.join(room, WATCHER, "Ada"))["token"],))
    key = (await host.invite(room, HOST))["agent_key"]
    await rooms.join_game(key)
    await host.add_bot(room, HOST, "plain")
    assert await connected_after(74) == [True, True, True]
    assert await connected_after(2) == [False, True, True]

    async with aclosing(event_stream.stream(room, WATCHER)) as watcher:
        await anext(watcher)
        async with aclosing(event_stream.stream(room, ada)) as first_tab:
            await anext(first_tab)
            assert (await anext(watcher)).data["seats"][0]["connected"]
            async with aclosing(event_stream.stream(room, ada)) as second_tab:
                await anext(second_tab)
            assert await connected_after(3600) == [True, False, True]
            room.see(ada)
        assert await connected_after(9) == [True, False, True]  # time to reload
        assert await connected_after(2) == [False, False, True]
        assert not (await anext(watcher)).data["seats"][0]["connected"]

    await (await rooms.tools(key)).get_game_state()
    for _ in range(3):  # a hidden tab, which the browser wakes once a minute
        room.see(ada)
        assert (await connected_after(61))[0]
    assert seats_of(room, "connected") == [True, False, True]
