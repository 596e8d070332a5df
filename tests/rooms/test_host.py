import asyncio

import pytest

from arena.accounts.caller import Caller
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import (
    HOST,
    STRANGER,
    WATCHER,
    definition,
    refused,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


def names(room):
    return [seat["name"] for seat in watching.describe(room, HOST)["seats"]]


async def test_the_creator_takes_the_first_seat_unless_just_watching(rooms):
    playing, just_watching = await waiting_room(rooms, just_watch=False), await waiting_room(rooms)
    assert watching.describe(playing, HOST)["you"]["seat"] == "p1"
    assert names(playing) == ["Hana"]
    assert names(just_watching) == []
    with refused("forbidden"):
        SeatTools.for_caller(just_watching, HOST)


@pytest.mark.parametrize(
    ("settings", "code", "saying"),
    [
        ({"caller": WATCHER}, "sign_in", "account"),
        ({"name": " \u202e "}, "bad_payload", "1 to 80"),
        ({"name": 7}, "bad_payload", "text"),
        ({"max_players": 9}, "bad_payload", "2 to 8"),
        ({"max_players": True}, "bad_payload", "2 to 8"),
        ({"options": {"pase": 1}}, "bad_payload", "Did you mean pace?"),
        ({"options": {"round_limt": 1}}, "bad_payload", "Did you mean round_limit?"),
        ({"options": {"pace": float("nan")}}, "bad_payload", "0 to 20 seconds"),
        ({"options": {"pace": True}}, "bad_payload", "0 to 20 seconds"),
        ({"options": {"decision_seconds": -1}}, "bad_payload", "seconds"),
        ({"options": {"show_notes": "maybe"}}, "bad_payload", "neither true nor false"),
    ],
)
async def test_a_room_that_cannot_be_made_says_why(rooms, settings, code, saying):
    with refused(code, saying):
        await rooms.create(
            **{"caller": HOST, "definition": definition("mortgage"), "name": "Friday"} | settings
        )
    assert await rooms.list_for(HOST) == []


async def test_names_differ_whatever_their_case_and_length(rooms):
    room = await waiting_room(rooms)
    for name in ("Claude", "claude", "CLAUDE\x00\u202e", "x" * 99, "X" * 40):
        key = (await host.invite(room, HOST))["agent_key"]
        await rooms.join_game(key, name)
    await host.add_bot(room, HOST, "Plain")
    await host.add_bot(room, HOST, "plain")
    long = ["x" * 40, "X" * 38 + " 2"]
    assert names(room) == ["Claude", "claude 2", "CLAUDE 3", *long, "plain", "plain 2"]


async def test_the_hosts_name_for_an_agent_wins_and_joining_again_changes_nothing(rooms):
    room = await waiting_room(rooms)
    invite = await host.invite(room, HOST, "Ada")
    tools = await rooms.tools(invite["agent_key"])
    with refused("not_joined"):
        await tools.get_game_state()
    assert (await tools.join_game("Bob"))["state"]["you"] == {"id": "p1", "name": "Ada"}
    await host.rename_invite(room, HOST, invite["id"], "Grace")
    revision = room.state.revision
    assert (await tools.join_game("Bob"))["state"]["you"]["name"] == "Grace"
    assert room.state.revision == revision


async def test_an_unused_invite_holds_its_seat_and_dies_at_the_start(rooms):
    room = await waiting_room(rooms, max_players=3)
    unused = await host.invite(room, HOST)
    await guests.join(room, WATCHER, "Ada")
    with refused("not_allowed", "needs 2 players and has 1"):
        await host.start(room, HOST)
    bob = await guests.join(room, WATCHER, "Bob")
    with refused("room_full", "1 of them held"):
        await guests.join(room, WATCHER, "Cy")
    await host.start(room, HOST)
    with refused("invalid_key"):
        await rooms.join_game(unused["agent_key"])
    state = await SeatTools.for_caller(room, Caller(tokens=(bob["token"],))).get_game_state()
    assert (state["you"]["id"], state["you"]["name"]) == ("p2", "Bob")


async def test_revoking_before_the_start_frees_the_seat_and_ends_its_wait(rooms):
    table = await seated(rooms, start=False, max_players=2)
    waiting = asyncio.create_task(table.p1.wait_for_turn())
    await settle(rooms)
    await host.revoke_invite(table.room, HOST, table.invites[0]["id"])
    with refused("invalid_key"):
        await waiting
    assert (await table.p2.get_game_state())["you"] == {"id": "p1", "name": "Agent 2"}
    assert (await guests.join(table.room, WATCHER, "Ada"))["seat"] == "p2"


async def test_a_seat_revoked_in_play_stays_and_takes_its_defaults_at_once(rooms):
    table = await seated(rooms)
    await host.revoke_invite(table.room, HOST, table.invites[0]["id"])
    assert table.room.game.to_act() == ["p2"]
    steps = (await watching.steps(table.room, HOST))["steps"]
    assert {(step["seat"], step["by"]) for step in steps} == {("p1", "clock")}
    with refused("invalid_key"):
        await rooms.tools(table.keys[0])
    with refused("invalid_key"):
        await table.p1.take_action("say", {"text": "still here"})


CONTROLS = {
    "invite": (),
    "rename_invite": ("x", "Ada"),
    "revoke_invite": ("x",),
    "replace_key": ("x",),
    "as_host": (lambda transaction: transaction.edit(),),
    "add_bot": ("plain",),
    "remove_seat": ("p1",),
    "set_options": ({"pace": 2},),
    "start": (),
    "pause": (),
    "resume": (),
    "end": (),
    "cancel_auction": (),
    "cancel_offer": ("O1",),
}


async def test_only_the_host_has_the_controls(rooms):
    public = {n for n, f in vars(host).items() if asyncio.iscoroutinefunction(f) and n[0] != "_"}
    assert public == set(CONTROLS)
    table = await seated(rooms, start=False)
    guest = Caller(tokens=((await guests.join(table.room, WATCHER, "Ada"))["token"],))
    agent = Caller(tokens=(table.keys[0],))
    revision = table.room.state.revision
    callers = {WATCHER: "sign_in", agent: "sign_in", STRANGER: "forbidden", guest: "forbidden"}
    for control, arguments in CONTROLS.items():
        for caller, code in callers.items():
            with refused(code):
                await getattr(host, control)(table.room, caller, *arguments)
    assert table.room.state.revision == revision


async def test_seats_are_settled_once_the_game_starts(rooms):
    table = await seated(rooms)
    late = CONTROLS | {"rename_invite": (table.invites[0]["id"], "Ada")}
    for control in ("invite", "rename_invite", "add_bot", "remove_seat", "start"):
        with refused("already_started"):
            await getattr(host, control)(table.room, HOST, *late[control])


async def test_options_merge_and_only_some_change_in_play(rooms):
    table = await seated(rooms, start=False, round_limit=9)
    await host.set_options(table.room, HOST, {"starting_cash": 900, "pace": None})
    await host.start(table.room, HOST)
    await host.set_options(table.room, HOST, {"decision_seconds": "30", "round_limit": 9})
    with refused("already_started", "starting_cash"):
        await host.set_options(table.room, HOST, {"starting_cash": 5000})
    options = watching.describe(table.room, WATCHER)["options"]
    assert [options[name] for name in ("pace", "decision_seconds", "round_limit")] == [1, 30, 9]
    assert (await table.p1.get_game_state())["you"]["cash"] == 900


async def test_a_pause_refuses_players_but_not_the_host(rooms):
    table = await seated(rooms)
    await table.open_auction()
    await host.pause(table.room, HOST)
    with refused("paused"):
        await table.to_act().take_action("pass_auction")
    state = await table.to_act().get_game_state()
    assert state["status"] == "paused"
    assert "legal_actions" not in state
    await host.cancel_auction(table.room, HOST)
    await host.resume(table.room, HOST)
    offer = {"to": "p2", "give": {"cash": 5}, "get": {}}
    await table.p1.take_action("propose_trade", offer)
    await host.pause(table.room, HOST)
    await host.cancel_offer(table.room, HOST, table.room.game.open_offers()[0])
    await host.end(table.room, HOST)
    state = watching.describe(table.room, WATCHER)["state"]
    assert (table.room.status, state["ending"]) == ("ended", "host")
    assert not state.get("auction") and not state.get("offers")
    with refused("game_over"):
        await table.p1.take_action("roll_dice")
    with refused("game_over"):
        await host.resume(table.room, HOST)


async def test_a_request_names_only_a_bot_that_its_account_is_offered(rooms):
    rooms.context.roster.players["paid"] = None
    room = await rooms.create(STRANGER, definition("mortgage"), "Saturday")
    for bot in ("paid", "bots/mine.py:Mine", None, ["plain"]):
        with refused("bad_payload", "no bot called"):
            await host.add_bot(room, STRANGER, bot)
    assert (await host.add_bot(await waiting_room(rooms), HOST, "paid"))["ai"]
