"""Deleting, renaming, leaving, listing and playing again."""

import asyncio

import pytest

from arena.accounts.caller import Caller
from arena.rooms.api import guests
from arena.rooms.api.hosting import host, stand_ins
from arena.rooms.api.watcher import event_stream, watching
from tests.rooms.helpers import (
    HOST,
    STRANGER,
    WATCHER,
    FakeRoster,
    definition,
    refused,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


async def guest_in(room, name):
    return Caller(tokens=((await guests.join(room, WATCHER, name))["token"],))


def names_in(room):
    return [seat["name"] for seat in watching.describe(room, HOST)["seats"]]


async def test_deleting_tells_waits_and_streams_and_kills_keys_and_code(rooms):
    table = await seated(rooms)
    room = table.room
    wait = asyncio.create_task(table.p2.wait_for_turn())
    stream = event_stream.stream(room, WATCHER)
    await anext(stream)
    await settle(rooms)

    await rooms.delete(room.id)
    with refused("invalid_key", "room has been deleted"):
        await wait
    assert [(m.event, m.data["reason"]) async for m in stream] == [("closed", "deleted")]
    with refused("invalid_key", "deleted"):
        await rooms.tools(table.keys[0])
    with refused("invalid_key", "deleted"):
        await table.p1.take_action("roll_dice", action_id="once")
    with refused("wrong_code"):
        await rooms.by_code(room.code)
    for late in (rooms.get(room.id), host.pause(room, HOST), rooms.delete(room.id)):
        with refused("not_found", "deleted"):
            await late


async def test_deleting_stops_the_bots_without_complaint(rooms, caplog):
    room = await waiting_room(rooms)
    for _ in range(2):
        await host.add_bot(room, HOST, "plain")
    await host.start(room, HOST)
    while room.state.version < 5:
        await room.next_change()
    await rooms.delete(room.id)
    version = room.state.version
    await rooms.upkeep()
    await settle(rooms)
    assert (room.state.version, caplog.records) == (version, [])


async def test_a_room_is_renamed_at_any_stage_and_a_refusal_changes_nothing(rooms):
    room = (await seated(rooms)).room
    with refused("already_started"):
        await host.set_options(room, HOST, {"starting_cash": 5}, "Half done")
    for nothing in ({"name": " "}, {}):
        with refused("bad_payload"):
            await host.set_options(room, HOST, **nothing)
    assert room.state.metadata.name == "Friday"
    await host.end(room, HOST)
    await host.set_options(room, HOST, name=" The  final ")
    assert [listed["name"] for listed in await rooms.list_for(HOST)] == ["The final"]


async def test_removing_twice_by_uid_removes_one_seat_and_each_loser_is_told_why(rooms):
    room = await waiting_room(rooms)
    ada, bob, cy = [await guest_in(room, name) for name in ("Ada", "Bob", "Cy")]
    asked = await guests.ask_to_rejoin(room, "Ada")
    await guests.answer_rejoin(room, HOST, asked["request"], True)
    uid = watching.describe(room, HOST)["seats"][0]["uid"]
    await host.remove_seat(room, HOST, uid)
    with refused("not_found"):
        await host.remove_seat(room, HOST, uid)
    assert await guests.claim_rejoin(room, asked["ticket"]) == {"status": "refused"}
    for _ in range(2):
        await guests.leave(room, bob)
    assert names_in(room) == ["Cy"]
    told = [watching.describe(room, who)["you"].get("lost") for who in (ada, bob, cy, WATCHER)]
    assert told == ["removed", "left", None, None]

    await host.add_bot(room, HOST, "plain")
    await host.start(room, HOST)
    with refused("already_started", "resign"):
        await guests.leave(room, cy)


async def test_no_second_seat_is_made_for_a_caller_who_wants_none(rooms):
    room = await waiting_room(rooms, just_watch=False)
    kim = await guest_in(room, "Kim")
    for caller, seat in ((HOST, "p1"), (kim, "p2")):
        assert (await guests.join(room, caller, "Anyone", second_seat=False))["seat"] == seat
    for name, way in (("KIM", "ask to rejoin"), ("Hana", "sign in")):
        with refused("name_taken", way):
            await guests.join(room, WATCHER, name, second_seat=False)
    assert names_in(room) == ["Hana", "Kim"]


async def test_the_list_puts_games_in_play_first_and_is_paged(rooms):
    old = await seated(rooms, just_watch=False)
    ended = await seated(rooms)
    await ended.p1.take_action("send_money", {"to": "p2", "amount": 1})
    await host.end(ended.room, HOST)
    newer = [(await waiting_room(rooms)).id for _ in range(51)]

    pages = [await rooms.page_for(HOST, offset, 1000) for offset in (0, 50, 100)]
    assert [(page["total"], len(page["rooms"])) for page in pages] == [(53, 50), (53, 3), (53, 0)]
    listed = pages[0]["rooms"] + pages[1]["rooms"]
    assert [room["id"] for room in listed] == [old.room.id, *reversed(newer), ended.room.id]
    assert [room["id"] for room in listed if room["your_turn"]] == [old.room.id]
    last = listed[-1]
    assert (last["players"], last["winners"]) == (["Agent 1", "Agent 2"], ["Agent 2"])
    assert last["ended"] >= last["created"]
    assert "code" not in last

    await host.pause(old.room, HOST)
    assert not (await rooms.list_for(HOST))[0]["your_turn"]


@pytest.fixture
async def finished(rooms):
    """An ended game of the host, two agents, a guest and a bot."""
    table = await seated(rooms, start=False, just_watch=False, max_players=6, starting_cash=900)
    table.guest = await guest_in(table.room, "Ada")
    await host.add_bot(table.room, HOST, "plain")
    await host.start(table.room, HOST)
    with refused("not_ended"):
        await rooms.rematch(table.room, HOST)
    await stand_ins.hand_to_bot(table.room, HOST, "p4", "plain")
    await host.end(table.room, HOST)
    return table


async def test_a_rematch_is_made_once_with_the_same_table_and_fresh_dice(rooms, finished):
    old = finished.room
    for caller in (finished.guest, STRANGER):
        with refused("forbidden"):
            await rooms.rematch(old, caller)
    new, twin = await asyncio.gather(rooms.rematch(old, HOST), rooms.rematch(old, HOST))
    assert new is twin is await rooms.rematch(old, HOST) is await rooms.by_code(new.code)
    assert len(await rooms.list_for(HOST)) == 2

    before, after = watching.describe(old, HOST), watching.describe(new, HOST)
    assert (before["rematch"], after["status"], after["notices"]) == (new.id, "waiting", [])
    assert all(before[same] == after[same] for same in ("name", "game", "options", "max_players"))
    assert all(before[fresh] != after[fresh] for fresh in ("code", "seed_hash"))
    assert names_in(new) == ["Agent 1", "Agent 2", "Ada", "plain", "Hana"]
    assert not any(seat.get("stand_in") for seat in after["seats"])
    assert watching.describe(new, finished.guest)["you"]["seat"] == "p3"


async def test_an_old_key_is_told_of_the_rematch_and_follows_it(rooms, finished):
    early, late = finished.keys
    assert "rematch" not in await (await rooms.tools(early)).get_game_state()
    new = await rooms.rematch(finished.room, HOST)
    told = (await (await rooms.tools(early)).wait_for_turn())["state"]
    assert (told["status"], "join_game" in told["rematch"]) == ("game_ended", True)

    for _ in range(2):
        state = (await rooms.join_game(early))["state"]
        assert (state["status"], state["you"]["id"]) == ("waiting_for_start", "p1")
    await host.start(new, HOST)
    assert (await rooms.join_game(late))["state"]["you"]["id"] == "p2"
    await rooms.delete(finished.room.id)
    assert (await (await rooms.tools(early)).take_action("roll_dice"))["ok"]


async def test_a_key_that_the_host_has_ended_does_not_follow(rooms, finished):
    revoked, replaced = (invite["id"] for invite in finished.invites)
    await host.revoke_invite(finished.room, HOST, revoked)
    new = await rooms.rematch(finished.room, HOST)
    assert watching.describe(new, HOST)["reserved"] == 1
    key = (await host.replace_key(new, HOST, replaced))["agent_key"]
    with refused("invalid_key"):
        await rooms.join_game(finished.keys[0])
    with refused("not_allowed", "no seat for this key"):
        await rooms.join_game(finished.keys[1])
    assert (await rooms.join_game(key))["state"]["you"]["name"] == "Agent 2"


async def test_a_deleted_rematch_stays_dead_and_another_can_be_opened(rooms, finished):
    first = await rooms.rematch(finished.room, HOST)
    await rooms.join_game(finished.keys[0])
    await rooms.delete(first.id)
    assert watching.describe(finished.room, WATCHER)["rematch"] is None
    second = await rooms.rematch(finished.room, HOST)
    assert second.id != first.id
    invites = watching.describe(second, HOST)["invites"]
    assert [invite["joined"] for invite in invites] == [False, True], "the first key died with it"


async def test_a_rematch_seats_no_model_that_the_host_has_lost(rooms):
    rooms.context.roster = FakeRoster(paid=None)
    table = await seated(rooms, start=False)
    await host.add_bot(table.room, HOST, "paid")
    await host.start(table.room, HOST)
    await host.end(table.room, HOST)
    rooms.context.roster = FakeRoster()
    with refused("not_allowed", "paid"):
        await rooms.rematch(table.room, HOST)


async def test_a_tournaments_game_is_left_to_its_tournament(rooms):
    keys = {"p1": "mbagent_remote"}
    room = rooms.open_table(definition("mortgage"), ["A", "B"], keys=keys, host=HOST.account)
    with refused("not_allowed", "tournament"):
        host.check_may_delete(room, HOST)
    for control in (
        host.set_options(room, HOST, name="Mine"),
        host.replace_key(room, HOST, room.state.metadata.seats[0].uid),
        stand_ins.hand_to_bot(room, HOST, "p1", "plain"),
        rooms.rematch(room, HOST),
    ):
        with refused("not_allowed", "tournament"):
            await control
    assert [seat["connected"] for seat in watching.describe(room, HOST)["seats"]] == [False, True]

    stream = event_stream.stream(room, WATCHER)
    await anext(stream)
    rooms.forget(room)
    assert [message.data["reason"] async for message in stream] == ["tournament_stopped"]
