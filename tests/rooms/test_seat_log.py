"""Every event reaches a seat, whatever it calls and whichever replies are lost."""

import asyncio
import json
from contextlib import suppress
from random import Random

import pytest

from arena import ActionError
from arena.accounts.tokens import new_agent_key
from arena.play.presentation.recent_log import lines_for
from arena.players.protocol import OWED, VIEW_DETAIL
from arena.records.steps import events_of
from arena.rooms.api.hosting import stand_ins
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import (
    HOST,
    Clock,
    definition,
    plain_move,
    refused,
    running,
    seated,
    settle,
)

pytestmark = pytest.mark.anyio

GIFT = {"to": "p2", "give": {"cash": 5}}
ACCEPTED = "you gave p2 $5 for nothing (T1 accepted)"
KINDS = ("act",) * 6 + ("retry", "dry_run", "look", "wait", "leave")
TRACED = ("offered", "offer_closed", "traded", "sent", "bought", "bankrupt", "game_ended")


def log_in(reply):
    return reply.get("state", reply).get("recent_log", [])


async def answer(seat, *arguments, **more):
    try:
        return await seat.take_action(*arguments, **more)
    except ActionError as error:
        return seat.refusal(error)


async def offer_accepted(table):
    await table.p1.take_action("propose_trade", GIFT)
    await table.p2.take_action("accept_trade", {"offer": "T1"})


async def say(seat):
    return log_in(await seat.take_action("say", {"text": "Hm"}))


async def test_what_happens_between_a_reply_and_the_next_action_is_told_once(rooms):
    table = await seated(rooms)
    await offer_accepted(table)
    assert await say(table.p1) == [ACCEPTED]
    assert await say(table.p1) == []


async def test_looks_repeat_the_log_until_the_seat_acts_on_it(rooms):
    table = await seated(rooms)
    await offer_accepted(table)
    whole = ["you offered p2 $5 for nothing (T1)", ACCEPTED]
    assert log_in(await table.p1.wait_for_turn()) == whole
    assert log_in(await table.p1.get_game_state("brief")) == whole
    assert await say(table.p1) == []


async def test_refusals_and_dry_runs_tell_the_news_and_the_next_state_does_again(rooms):
    table = await seated(rooms)
    await offer_accepted(table)
    assert log_in(await answer(table.p1, "decline_trade", {"offer": "T1"})) == [ACCEPTED]
    assert log_in(await table.p1.take_action("roll_dice", dry_run=True)) == [ACCEPTED]
    assert await say(table.p1) == [ACCEPTED]
    assert "recent_log" not in await answer(table.p1, "end_turn")


async def test_a_wait_that_its_client_has_left_does_not_count_as_read(rooms):
    table = await seated(rooms)
    left = asyncio.create_task(table.p2.wait_for_turn())
    await settle(rooms)
    await table.p2.get_game_state()
    await table.p1.take_action("propose_trade", GIFT)
    await left
    assert await say(table.p2) == ["p1 offered you $5 for nothing (T1)"]


async def test_a_stale_version_shows_that_a_reply_was_lost(rooms):
    table = await seated(rooms)
    await offer_accepted(table)
    await table.p1.get_game_state()
    with refused("stale_version"):
        await table.p1.take_action("roll_dice", expected_version=1)
    assert ACCEPTED in await say(table.p1)


async def test_a_seat_is_told_what_its_stand_in_did_and_of_each_notice_once(rooms):
    table = await seated(rooms)
    await stand_ins.hand_to_bot(table.room, HOST, "p1", "plain")
    await settle(rooms)
    await stand_ins.hand_back(table.room, HOST, "p1")
    rolled, *_, handed, back = await say(table.p1)
    assert (rolled[:10], handed[:15], back[-23:]) == (
        "you rolled",
        "The host handed",
        "back from the bot plain",
    )
    assert await say(table.p1) == []


async def test_a_gap_of_any_length_keeps_what_matters_and_says_how_to_get_the_rest(tmp_path):
    url = f"sqlite:///{tmp_path}/arena.db"
    async with running(url) as rooms:
        table = await seated(rooms, agents=4)
        await table.p4.take_action("resign")
        await table.play(130)
    async with running(url) as rooms:
        p4 = await rooms.tools(table.keys[3])
        note, *lines = log_in(await p4.get_game_state())
        assert note.endswith(". All: get_rules topic log:0)")
        assert "earlier actions" not in note
        assert lines[0] == "you resigned; the estate went to the bank"

        page, whole = {"next": "log:0"}, []
        while "next" in page:
            page = json.loads(await p4.get_rules(page["next"]))
            whole += page["recent_log"]
        assert whole == await lines_between(p4.room, "p4", 0, p4.room.state.version)
        counted = [int(word) for word in note.split() if word.isdigit()]
        assert len(whole) == len(lines) + sum(counted)
        for wrong in ("log:x", "log:-1", "log:99999", "log:" + "9" * 5000):
            with refused("bad_payload", "log:0 to log:"):
                await p4.get_rules(wrong)


async def test_a_resumed_table_repeats_what_came_before_a_seats_last_action(rooms):
    moves = [("p1", "propose_trade", GIFT, "player", None, 1.0)]
    moves += [("p2", "accept_trade", {"offer": "T1"}, "player", None, 2.0)]
    moves += [("p1", "say", {"text": "Hm"}, "player", None, 3.0)] * 2
    room = rooms.open_table(definition("mortgage"), "AB", 1, moves=moves)
    assert log_in(await SeatTools.local(room, "p1").get_game_state()) == [ACCEPTED]


async def lines_between(room, seat, after, through):
    steps = await watching.read_steps(room, after, through - after)
    return lines_for(room.game.table, seat, [e for step in steps for e in events_of(step)])


class Client:
    """Calls at random for one seat, loses some replies, and checks those that arrive.

    After a lost reply it looks before it acts. Each gift's amount is new, so lines differ.
    """

    def __init__(self, seat, key, rng):
        self.seat, self.key, self.rng = seat, key, rng
        self.told = set()
        self.in_doubt = False  # its last reply was lost
        self.left_open = []

    def hear(self, room, reply, due):
        """Check that every line about the seat, up to the reply's version, has now been told."""
        state = reply.get("state", reply)
        self.told.update(state.get("recent_log", ()))
        version = state.get("state_version", room.state.version)
        for at, line in due[self.seat]:
            assert at > version or any(told.startswith(line) for told in self.told), (line, reply)

    def move(self, room):
        game, rng = room.game, self.rng
        others = [seat for seat in game.seats if seat != self.seat]
        state = game.state(self.seat, "brief")
        if game.status(self.seat) in OWED and rng.random() < 0.6:
            return plain_move(state)
        gift = {"cash": (game.version + 1) / 100}
        return rng.choice(
            [
                ("propose_trade", {"to": rng.choice(others), "give": gift}),
                ("send_money", {"to": rng.choice(others), "amount": gift["cash"]}),
                ("accept_trade", {"offer": next(iter(game.open_offers()), "T0")}),
                ("set_orders", {"auto_roll": rng.random() < 0.7, "auto_end_turn": True}),
                ("resign", None) if rng.random() < 0.03 else ("end_turn", None),
            ]
        )

    async def call(self, rooms):
        """Make one call, and return its reply if that arrives."""
        rng, tools = self.rng, await rooms.tools(self.key)
        await tools.room.refresh()
        kind = rng.choice(("look", "wait", "leave") if self.in_doubt else KINDS)
        if kind == "leave":  # it hangs up, which the server may or may not notice
            self.left_open.append(wait := asyncio.create_task(tools.wait_for_turn()))
            await asyncio.sleep(0)
            if rng.random() < 0.5 and wait.cancel():
                return None
            self.in_doubt = True
            return None
        if kind in ("look", "wait"):
            reply = await (tools.get_game_state() if kind == "look" else tools.wait_for_turn(0))
        else:
            how = {"action_id": str(rng.random()), "dry_run": kind == "dry_run"}
            how["then"] = rng.choice([None, None, [{"type": "end_turn"}]])
            move = self.move(tools.room)
            reply = await answer(tools, *move, wait=rng.random() < 0.5, timeout_seconds=0, **how)
            if kind == "retry":
                reply = await answer(tools, *move, **how)
        self.in_doubt = rng.random() < 0.15
        return None if self.in_doubt else reply


async def play_at_random(servers, keys, clock, rng, calls):
    """Let the seats call at random, and return how many lines they had to be told."""
    clients = [Client(f"p{n}", key, rng) for n, key in enumerate(keys, 1)]
    due, checked = {client.seat: [] for client in clients}, 0
    for _ in range(calls):
        client, rooms = rng.choice(clients), rng.choice(servers)
        room = (await rooms.tools(client.key)).room
        if rng.random() < 0.02:
            room.waits.clear()  # all that a restart forgets
        if rng.random() < 0.03:
            await clock.passes(61)
        reply = await client.call(rooms)
        for step in await watching.read_steps(room, checked, 10_000):
            checked = step["version"]
            for event in events_of(step):
                for seat in due if event["type"] in TRACED else ():
                    (line,) = lines_for(room.game.table, seat, [event])
                    if "you" in line or event["type"] in ("traded", "bankrupt", "game_ended"):
                        due[seat].append((checked, line))
        if reply is not None:
            client.hear(room, reply, due)
    for wait in [wait for client in clients for wait in client.left_open]:
        wait.cancel()
        with suppress(asyncio.CancelledError):
            await wait
    return sum(map(len, due.values()))


@pytest.mark.parametrize("seed", range(3))
async def test_no_order_of_calls_loses_an_event_at_a_table(rooms, clock, seed):
    keys = {seat: new_agent_key() for seat in ("p1", "p2", "p3")}
    options = {"round_limit": 6, "decision_seconds": 60, "strict_order": seed == 0}
    rooms.open_table(definition("mortgage"), "ABC", seed, options, keys=keys)
    assert await play_at_random([rooms], keys.values(), clock, Random(seed), 400) > 20


@pytest.mark.parametrize("seed", [0])
async def test_no_order_of_calls_loses_an_event_on_two_servers(tmp_path, monkeypatch, seed):
    url = f"sqlite:///{tmp_path}/arena.db"
    async with running(url) as one, running(url) as two:
        clock = Clock(one, monkeypatch)
        table = await seated(one, agents=3, round_limit=6, decision_seconds=60)
        assert await play_at_random([one, two], table.keys, clock, Random(seed), 250) > 20


async def test_a_bot_that_plays_from_views_is_not_owed_the_whole_log(rooms):
    table = await seated(rooms)
    bot = SeatTools.local(table.room, "p1")
    await offer_accepted(table)
    await bot.get_game_state(VIEW_DETAIL)
    await bot.take_action("say", {"text": "Hm"}, detail=VIEW_DETAIL)
    assert log_in(await bot.join_game()) == []
