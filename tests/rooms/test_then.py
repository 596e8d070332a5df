"""Several moves in one call."""

import asyncio
import json

import pytest

from arena import ActionError
from arena.records.reading import read_record
from arena.records.verifying import verify
from arena.rooms.api.hosting import host
from arena.rooms.api.seat import acting
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import (
    HOST,
    definition,
    downloaded_record,
    refused,
    running,
    seated,
    settle,
)

pytestmark = pytest.mark.anyio


def move(type, **payload):
    return {"type": type, "payload": payload or None}


PAY = move("send_money", to="p2", amount=5)
WRONG = move("send_money", to="p2", amount=9999)
ROLL, END = move("roll_dice"), move("end_turn")
LOAN = move("take_loan", amount=40, term=5)


async def steps(table):
    return (await watching.steps(table.room, HOST))["steps"]


async def on_a_deed(rooms, **options):
    """Return a room in which p1's orders have rolled onto Baltic Ave, and would end the turn."""
    table = await seated(rooms, **options)
    table.room.game.table.chance.script["dice"] = [[1, 2]]
    await table.p1.take_action("set_orders", {"auto_roll": True, "auto_end_turn": True})
    return table


async def answer(seat, **arguments):
    try:
        return await seat.take_action(**arguments)
    except ActionError as error:
        return seat.refusal(error)


async def test_each_move_is_a_step_and_orders_wait_for_the_last(rooms):
    table = await on_a_deed(rooms)
    then = [LOAN, move("repay_loan", loan="last", amount=50)]
    reply = await table.p1.take_action("buy_property", then=then, note="Why", expected_version=2)

    assert (reply["done"], reply["stopped_because"]) == (3, "end_of_list")
    assert "Only $40 was owed" in reply["warning"]
    assert reply["state"]["recent_log"][0].startswith("you bought")
    assert [(s["type"], s["by"]) for s in (await steps(table))[2:]] == [
        ("buy_property", "player"),
        ("take_loan", "player"),
        ("repay_loan", "player"),
        ("end_turn", "orders"),
    ]
    assert [s.get("note") for s in (await steps(table))[2:4]] == ["Why", None]


@pytest.mark.parametrize(
    ("stopper", "reason"),
    [
        (ROLL, "roll_or_card"),
        (move("propose_trade", to="p2", give={"cash": 1}), "another_seat"),
        (move("resign"), "game_ended"),
    ],
)
async def test_the_list_stops_where_the_seat_should_look_again(rooms, stopper, reason):
    table = await seated(rooms)
    for dry_run in (True, False):
        reply = await table.p1.take_action(**PAY, then=[stopper, PAY], dry_run=dry_run)
        assert (reply["done"], reply["stopped_because"]) == (2, reason)
        assert reply["warning"] == "Not run: 'send_money'."
        assert table.room.state.version == (0 if dry_run else 2)


async def test_no_move_lands_in_the_next_turn(rooms):
    table = await on_a_deed(rooms)
    assert (await table.p1.take_action(**END, then=[move("resign")]))["done"] == 1


@pytest.mark.parametrize(
    ("entry", "code", "told"),
    [
        (WRONG, "insufficient_funds", "$9,999"),
        (move("biuld"), "unknown_action", "Did you mean build"),
        (7, "bad_payload", "an object such as"),
        ({"type": "take_loan", "amount": 5}, "bad_payload", "go inside payload"),
        (PAY | {"dry_run": True}, "bad_payload", "for the whole call"),
    ],
)
async def test_a_wrong_entry_keeps_the_moves_before_it_and_the_turn(rooms, entry, code, told):
    table = await on_a_deed(rooms)
    reply = await answer(table.p1, type="buy_property", then=[PAY, entry, PAY], wait=True)

    assert (reply["error"], reply["done"], reply["entry"]) == (code, 2, 2)
    assert reply["message"].startswith("Entry 2 of then") and told in reply["message"]
    assert "end_turn" in reply["legal_actions"]
    assert reply["state"]["you"]["cash"] == 1500 - 60 - 5
    assert table.room.refusals["p1"] == {code: 1}
    await settle(rooms)
    assert (await table.p1.wait_for_turn())["woke_because"] == "your_turn"
    assert (await table.p1.take_action(**PAY))["state"]["turn"] == "p2", "orders have resumed"


async def test_a_call_that_is_wrong_as_a_whole_makes_no_move(rooms):
    table = await seated(rooms)
    with refused("bad_payload", "at most 8"):
        await table.p1.take_action(**PAY, then=[PAY] * 9)
    with refused("stale_version"):
        await table.p1.take_action(**PAY, then=[PAY], expected_version=4)
    with refused("insufficient_funds"):
        await table.p1.take_action(**WRONG, then=[PAY])
    assert table.room.state.version == 0
    assert (await table.p1.take_action(**PAY, then=[PAY] * 8))["done"] == 9


async def test_each_entry_counts_against_the_limits_of_a_turn(rooms):
    table, say = await seated(rooms), move("say", text="Hello")
    assert (await answer(table.p1, **say, then=[say] * 8))["done"] == 5


async def test_a_seat_is_told_of_its_last_offer_and_of_why_it_cannot_wait(rooms):
    table = await seated(rooms, agents=3, offers_per_turn=2)
    gift = {"give": {"cash": 1}}
    assert "warning" not in await table.p3.take_action("propose_trade", gift | {"to": "p1"})
    reply = await table.p1.take_action("propose_trade", gift | {"to": "p2"}, wait=True)
    assert reply["woke_because"] == "trade_offer_for_you" and "still open" in reply["warning"]
    reply = await table.p1.take_action("propose_trade", gift | {"to": "p3"})
    assert "your last offer" in reply["warning"]
    assert (await table.p3.take_action("resign"))["state"]["you"]["rank"] == 3


async def test_a_dry_run_previews_the_lot(rooms):
    table = await on_a_deed(rooms)
    reply = await table.p1.take_action("buy_property", then=[LOAN, PAY], dry_run=True)
    assert reply["dry_run"]["changes"]["p1"] == {"cash": -25, "net_worth": -5}
    assert len(reply["dry_run"]["log"]) == reply["done"] == 3
    reply = await answer(table.p1, type="buy_property", then=[LOAN, LOAN], dry_run=True)
    assert (reply["error"], reply["entry"]) == ("not_allowed", 2)
    assert table.room.state.version == 2


async def test_the_pace_holds_a_list_with_a_roll_in_it(rooms, clock):
    table = await on_a_deed(rooms, pace=5)
    await table.p1.take_action(**END)
    gift = move("send_money", to="p1", amount=1)
    held = asyncio.create_task(table.p2.take_action(**gift, then=[ROLL]))
    await clock.passes(4)
    assert not held.done() and table.room.state.version == 3
    await clock.passes(1)
    assert (await held)["done"] == 2


@pytest.mark.parametrize("last", [PAY, WRONG])
async def test_a_retry_after_a_restart_repeats_nothing_and_gets_the_same_answer(tmp_path, last):
    url, call = f"sqlite:///{tmp_path}/arena.db", {"type": "buy_property", "action_id": "a"}
    async with running(url) as rooms:
        table = await on_a_deed(rooms)
        first = await answer(table.p1, **call, then=[PAY, last])
        version = table.room.state.version
    async with running(url) as rooms:
        seat = await rooms.tools(table.keys[0])
        assert await answer(seat, **call, then=[PAY, last]) == first
        other = await answer(seat, **call, then=[PAY])
        assert "nothing was done" in other["warning"] and "done" not in other
        await settle(rooms)
        assert seat.room.state.version == version


async def test_a_retry_of_a_move_that_release_1_stored_acts_once(rooms, monkeypatch):
    monkeypatch.setattr(acting, "keep_for_retries", lambda acted, moves: None)
    table = await seated(rooms)
    first, again = [await answer(table.p1, **PAY, action_id="a") for _ in "12"]
    assert first == again and table.room.state.version == 1


async def test_a_retry_at_a_tournament_table_repeats_nothing(rooms):
    room = rooms.open_table(definition("mortgage"), ["A", "B"], 1, {}, keys={"p1": "mbagent_1"})
    seat = await rooms.tools("mbagent_1")
    await seat.join_game()
    first, again = [await answer(seat, **PAY, then=[PAY, WRONG], action_id="a") for _ in "12"]
    assert first == again and first["done"] == room.state.version == 2


async def test_a_game_of_orders_and_ceilings_keeps_its_secrets_and_verifies(rooms, tmp_path):
    table = await seated(rooms, round_limit=8)
    orders = {"auto_roll": True, "auto_end_turn": True, "buy_keeping": 987.65, "jail": "roll"}
    orders |= {"bid_percent": 61, "decline_below_percent": 144, "auto_credit": True}
    offer = move("propose_trade", to="p2", give={"cash": 1}, up_to=43.21)
    await table.p1.take_action("set_orders", orders, then=[offer])
    counter = {"to": "p1", "get": {"cash": 40}, "counters": "T1"}
    await table.p2.take_action("propose_trade", counter, then=[move("set_orders", **orders)])
    await table.play(4)
    seen = await steps(table)
    assert "traded" in [event["type"] for event in seen[2]["events"]]
    assert ("buy_property", "orders") in [(step["type"], step["by"]) for step in seen]
    for step in seen:
        del step["time"]
    assert not any(word in json.dumps(seen) for word in ("987.65", "43.21", "up_to", "percent"))
    await host.end(table.room, HOST)
    (path := tmp_path / "game.jsonl").write_bytes(await downloaded_record(table.room))
    assert verify(read_record(path)).outcome == "verified"
