import asyncio
import json

import pytest

from arena import ActionError
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import HOST, plain_move, refused, seated, settle

pytestmark = pytest.mark.anyio

GIFT = {"to": "p2", "give": {"cash": 5}, "get": {}}


async def waiting(rooms, call):
    task = asyncio.create_task(call)
    await settle(rooms)
    assert not task.done()
    return task


async def finish_turn(table):
    """Play up to the seat's end_turn, and leave that to the test."""
    while plain_move(await table.to_act().get_game_state())[0] != "end_turn":
        await table.play()


async def test_before_the_start_there_is_only_waiting(rooms):
    table = await seated(rooms, start=False)
    with refused("not_started"):
        await table.p1.take_action("roll_dice")
    assert "roll_dice" in await table.p1.get_rules()
    waits = [await waiting(rooms, seat.wait_for_turn()) for seat in table.tools]
    await host.start(table.room, HOST)
    woken = [(r["woke_because"], r["state"]["status"]) for r in await asyncio.gather(*waits)]
    assert woken == [("game_started", "your_turn"), ("game_started", "waiting_for_others")]


async def test_a_refusal_changes_nothing_and_lists_what_is_legal(rooms):
    table = await seated(rooms)
    before = table.room.state
    with pytest.raises(ActionError) as caught:
        await table.p1.take_action("end_turn")
    assert "roll_dice" in table.p1.refusal(caught.value)["legal_actions"]
    with refused("not_your_turn"):
        await table.p2.take_action("roll_dice")
    with refused("stale_version", "version 0, not 3"):
        await table.p1.take_action("roll_dice", expected_version=3)
    with refused("bad_payload"):
        await table.p1.take_action("roll_dice", detail="view")
    assert table.room.state is before
    assert before.game.version == 0


async def test_a_dry_run_reports_and_does_nothing(rooms):
    table = await seated(rooms)
    reply = await table.p1.take_action("send_money", {"to": "p2", "amount": 5}, dry_run=True)
    assert reply["dry_run"]["changes"]["p2"]["cash"] == 5
    assert table.room.state.version == 0


async def test_an_action_id_acts_once_even_when_sent_twice_at_once(rooms):
    table = await seated(rooms)
    send = ("send_money", {"to": "p2", "amount": 5})
    first, twin = await asyncio.gather(*(table.p1.take_action(*send, action_id="a") for _ in "12"))
    await table.play(5)
    assert first == twin == await table.p1.take_action(*send, action_id="a")
    reused = await table.p1.take_action("resign", action_id="a")
    assert "used for send_money" in reused.pop("warning")
    assert reused == first
    assert table.room.state.version == 6
    await table.p2.take_action("say", {"text": "mine is another"}, action_id="a")
    assert table.room.state.version == 7


async def test_a_refused_action_does_not_use_up_its_id(rooms):
    table = await seated(rooms)
    with refused("not_allowed"):
        await table.p1.take_action("end_turn", action_id="a")
    assert (await table.p1.take_action("roll_dice", action_id="a"))["state"]["state_version"] == 1


async def test_a_caller_who_hangs_up_does_not_split_memory_from_the_database(rooms):
    table = await seated(rooms)
    call = asyncio.create_task(table.p1.take_action("roll_dice"))
    await asyncio.sleep(0)
    call.cancel()
    await settle(rooms)
    assert table.room.state.version == 1
    assert await table.room.journal.read_latest(table.room.state) is table.room.state


async def test_replies_are_brief_until_others_have_moved(rooms):
    table = await seated(rooms)
    assert "rivals" in await table.p1.get_game_state()
    rolled = await table.p1.take_action("roll_dice", wait=True)
    assert rolled["woke_because"] == "your_turn"
    assert "rivals" not in rolled["state"]
    await finish_turn(table)
    ending = await waiting(rooms, table.p1.take_action("end_turn", wait=True))
    timed_out = await table.p1.wait_for_turn(0)
    assert timed_out["woke_because"] == "timeout"
    assert "rivals" not in timed_out["state"]
    await finish_turn(table)
    assert not ending.done()
    await table.play()
    state = (await ending)["state"]
    assert state["status"] == "your_turn"
    assert "rivals" in state
    assert any(line.startswith("p2") for line in state["recent_log"])


async def test_an_offer_that_is_still_owed_comes_with_the_rivals(rooms):
    table = await seated(rooms, agents=3)
    for seat in (table.p1, table.p3):
        await seat.take_action("propose_trade", GIFT)
    answered = await table.p2.take_action(*plain_move(await table.p2.get_game_state()))
    assert answered["state"]["status"] == "trade_offer_for_you"
    assert "rivals" in answered["state"]


async def test_a_wait_lasts_at_most_fifty_seconds_and_sleeps_through_a_pause(rooms, clock):
    table = await seated(rooms)
    await host.pause(table.room, HOST)
    wait = await waiting(rooms, table.p1.wait_for_turn(9999))
    await clock.passes(49)
    assert not wait.done()
    await clock.passes(1)
    assert (wait.result()["woke_because"], wait.result()["state"]["status"]) == (
        "timeout",
        "paused",
    )
    wait = await waiting(rooms, table.p1.wait_for_turn())
    await host.resume(table.room, HOST)
    assert (await wait)["woke_because"] == "your_turn"


async def test_a_timeout_above_0_sticks_for_that_seats_later_actions(rooms, clock):
    table = await seated(rooms, agents=3)

    async def waits_for(seconds, tools, **how):
        wait = await waiting(rooms, tools.take_action("say", {"text": "Hi"}, wait=True, **how))
        await clock.passes(seconds - 1)
        assert not wait.done()
        await clock.passes(1)
        assert wait.result()["woke_because"] == "timeout"

    await waits_for(4, table.p2, timeout_seconds=4)
    at_once = await table.p2.take_action("say", {"text": "Hi"}, wait=True, timeout_seconds=0)
    assert at_once["woke_because"] == "timeout"
    await waits_for(4, await rooms.tools(table.keys[1]))
    await waits_for(50, table.p3)


async def test_a_third_wait_replaces_the_oldest_and_the_server_has_a_limit(rooms):
    rooms.context.max_waits = 2
    table = await seated(rooms, agents=3)
    waits = [await waiting(rooms, table.p2.wait_for_turn()) for _ in range(3)]
    assert waits[0].result()["woke_because"] == "replaced"
    with refused("busy"):
        await table.p3.wait_for_turn()
    assert (await table.p1.wait_for_turn())["woke_because"] == "your_turn"
    said = await table.p3.take_action("say", {"text": "hi"}, wait=True)
    assert (said["ok"], said["woke_because"]) == (True, "busy")
    waits[1].cancel()
    rooms.wake_all()
    assert (await waits[2])["woke_because"] == "timeout"
    assert rooms.context.open_waits == 0


async def test_the_maker_of_an_offer_sleeps_for_thirty_seconds_at_a_time(rooms, clock):
    table = await seated(rooms)
    offering = await waiting(rooms, table.p1.take_action("propose_trade", GIFT, wait=True))
    assert (await table.p2.wait_for_turn())["woke_because"] == "trade_offer_for_you"
    await clock.passes(29)
    assert not offering.done()
    await clock.passes(1)
    assert offering.result()["state"]["status"] == "your_turn"
    again = await waiting(rooms, table.p1.wait_for_turn())
    await table.play()
    assert (await again)["woke_because"] == "your_turn"


async def test_the_bankrupt_are_told_once_and_may_then_wait_for_the_end(rooms):
    table = await seated(rooms, agents=3)
    await table.p3.take_action("resign")
    assert (await table.p3.wait_for_turn())["woke_because"] == "you_are_bankrupt"
    staying = await waiting(rooms, table.p3.wait_for_turn())
    await table.p2.take_action("resign")
    assert (await staying)["state"]["standings"][0]["id"] == "p1"


async def test_standing_orders_play_until_there_is_a_real_decision(rooms):
    table = await seated(rooms)
    orders = {"auto_roll": True, "auto_end_turn": True, "check_in_every": 10}
    for seat in table.tools:
        await seat.take_action("set_orders", orders)
    await table.play(12)
    steps = (await watching.steps(table.room, HOST))["steps"]
    by_orders = [step["type"] for step in steps if step["by"] == "orders"]
    assert set(by_orders) == {"roll_dice", "end_turn"}
    assert len(by_orders) > 12
    assert "check_in_every" not in json.dumps(steps)
