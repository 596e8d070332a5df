"""Rooms with no database, as tournaments use them."""

import asyncio
import json

import pytest

from arena.accounts.tokens import new_agent_key
from arena.players.protocol import VIEW_DETAIL
from arena.records.verifying import verify
from arena.rooms.api.hosting import host
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher import watching
from arena.rooms.registry import Rooms
from tests.records.helpers import record_of
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    definition,
    downloaded_record,
    play_seat,
    refused,
    seated,
)

pytestmark = pytest.mark.anyio

PLAYERS = ["Agent 1", "Agent 2"]
OPTIONS = {"round_limit": 8, "strict_order": True}


def open_table(rooms, options=None, **more):
    return rooms.open_table(definition("mortgage"), PLAYERS, 7, OPTIONS | (options or {}), **more)


async def played(room):
    await asyncio.gather(*(play_seat(SeatTools.local(room, seat)) for seat in ("p1", "p2")))
    return await watching.full_record(room)


async def test_a_table_a_stored_room_and_a_bare_game_give_one_record(rooms):
    stored = await seated(rooms, **OPTIONS)
    async with Rooms() as without_a_store:
        table = open_table(without_a_store)
        record = await played(table)
    bare = record_of(definition("mortgage"), PLAYERS, 7, OPTIONS, table.moves)
    assert record.digest() == bare.digest() == (await played(stored.room)).digest()
    assert verify(record).outcome == "verified"


async def test_a_game_resumes_from_the_moves_that_its_hook_was_given(rooms):
    heard, later = [], []
    whole = await played(open_table(rooms, on_step=lambda move, events: heard.append(move)))
    saved = json.loads(json.dumps(heard[:21]))
    resumed = open_table(rooms, moves=saved, on_step=lambda move, events: later.append(move))
    assert (await played(resumed)).digest() == whole.digest()
    assert len(later) == len(heard) - 21
    await open_table(rooms, moves=heard).ended()


async def test_a_hook_that_fails_fails_whoever_awaits_the_end(rooms):
    room = open_table(rooms, on_step=lambda move, events: 1 / 0)
    await SeatTools.local(room, "p1").take_action("roll_dice")
    with pytest.raises(ZeroDivisionError):
        await room.ended()


async def test_the_seed_record_and_notes_can_be_withheld(rooms):
    room = open_table(rooms, withheld=True)
    await SeatTools.local(room, "p1").take_action("roll_dice", note="my cunning plan")
    record = await played(room)
    assert b"my cunning plan" in await downloaded_record(rooms.show_record(record))
    shown = rooms.show_record(record, withheld=True)
    for ended in (await rooms.get(room.id), await rooms.get(shown.id)):
        assert watching.describe(ended, WATCHER)["seed"] is None
        assert "note" not in (await watching.steps(ended, WATCHER))["steps"][0]
        with refused("withheld"):
            await downloaded_record(ended)
    assert await watching.history(shown) == await watching.history(room)
    assert watching.describe(shown, WATCHER)["state"] == room.game.public()


async def test_late_and_refused_moves_are_counted(rooms, clock):
    room = open_table(rooms, {"decision_seconds": 10})
    with refused("not_your_turn"):
        await SeatTools.local(room, "p2").take_action("roll_dice")
    await clock.passes(10)
    assert (room.late, room.refusals) == ({"p1": 1}, {"p2": {"not_your_turn": 1}})


async def test_an_action_id_acts_once_at_a_table_too(rooms):
    tools = SeatTools.local(open_table(rooms), "p1")
    first = await tools.take_action("roll_dice", action_id="a")
    await tools.take_action("say", {"text": "hello"})
    assert await tools.take_action("roll_dice", action_id="a") == first
    assert len(tools.room.moves) == 2


async def test_a_view_stands_still_while_others_may_move(rooms):
    room = open_table(rooms, {"strict_order": False})
    state = await SeatTools.local(room, "p1").get_game_state(VIEW_DETAIL)
    await SeatTools.local(room, "p2").take_action("send_money", {"to": "p1", "amount": 5})
    assert state["view"].me.cash == 1500


async def test_an_entrants_key_is_answered_by_its_hook(rooms):
    key = new_agent_key()
    room = open_table(rooms, keys={"p2": key}, host=HOST.account)

    async def hook(entrant_key, name):
        return {"agent_key": key} if entrant_key == "mbentrant_x" else None

    rooms.entrant_hooks.append(hook)
    assert await rooms.join_game("mbentrant_x") == {"agent_key": key}
    assert (await rooms.join_game(key))["state"]["you"]["id"] == "p2"
    await host.pause(room, HOST)
    await room.abandon("p2", "Revoked.")
    with refused("invalid_key"):
        await rooms.join_game(key)


async def test_a_forgotten_table_ends_its_waits_and_is_gone(rooms):
    room = open_table(rooms)
    waiting = asyncio.create_task(SeatTools.local(room, "p2").wait_for_turn())
    await asyncio.sleep(0)
    rooms.forget(room)
    with refused("invalid_key"):
        await waiting
    with refused("not_found"):
        await rooms.get(room.id)
