import asyncio
import json

import pytest

from arena.accounts.caller import Caller
from arena.play.game import seed_hash
from arena.records.changes import apply_changes
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import event_stream, watching
from tests.rooms.helpers import HOST, STRANGER, WATCHER, downloaded_record, refused, seated, settle

pytestmark = pytest.mark.anyio


def read(room, caller=WATCHER, last_event_id=None):
    messages = []

    async def reading():
        async for message in event_stream.stream(room, caller, last_event_id):
            messages.append(message)

    return messages, asyncio.create_task(reading())


async def all_shown_to(room, caller):
    stream = event_stream.stream(room, caller, "0")
    streamed = [await anext(stream) for _ in range(room.state.version + 1)]
    steps, history = await watching.steps(room, caller), await watching.history(room)
    return json.dumps([watching.describe(room, caller), steps, history, streamed])


async def test_a_stream_runs_from_the_waiting_room_to_the_end(rooms):
    table = await seated(rooms, start=False)
    messages, reading = read(table.room)
    await settle(rooms)
    await host.rename_invite(table.room, HOST, table.invites[0]["id"], "Ada")
    await host.start(table.room, HOST)
    await table.play(40)
    await host.pause(table.room, HOST)
    await host.end(table.room, HOST)
    await reading

    steps = [("step", str(version)) for version in range(1, 41)]
    assert [message[:2] for message in messages] == [
        *[("snapshot", None), ("room", None), ("snapshot", "0")],
        *steps,
        *[("room", None), ("step", "41"), ("room", None), ("end", None)],
    ]
    assert messages[1].data["seats"][0]["name"] == "Ada"
    assert messages[3].data["clocks"]["waiting"][0]["seat"] == "p1"
    state = messages[2].data["state"]
    for message in messages:
        state = apply_changes(state, message.data.get("changes", ()))
    assert state == table.room.game.public()


@pytest.mark.parametrize("last", [0, 3, 58, 60])
async def test_a_stream_resumes_with_no_gap_or_repeat(rooms, last):
    table = await seated(rooms)
    await table.play(60)
    messages, reading = read(table.room, last_event_id=str(last))
    await table.play(5)
    await host.end(table.room, HOST)
    await reading
    assert [int(message.id) for message in messages if message.id] == list(range(last + 1, 67))


@pytest.mark.parametrize("last", ["", "-1", "nine", "²", "9" * 5000, "99"])
async def test_an_id_that_cannot_be_resumed_from_gets_a_snapshot(rooms, last):
    table = await seated(rooms)
    assert (await anext(event_stream.stream(table.room, WATCHER, last))).event == "snapshot"


async def test_a_reader_who_stops_holds_nothing_up_and_misses_nothing(rooms):
    table = await seated(rooms)
    stream = event_stream.stream(table.room, WATCHER)
    await anext(stream)
    observers = len(table.room.observers)
    await table.play(100)
    assert len(table.room.observers) == observers == 1  # the runner
    assert [(await anext(stream)).id for _ in range(100)] == [str(n) for n in range(1, 101)]


async def test_who_sees_notes_ceilings_the_code_and_the_seed(rooms):
    table = await seated(rooms, start=False)
    room, seed = table.room, "a-seed-that-nobody-may-see"
    room.state.metadata.seed = seed
    token = (await guests.join(room, WATCHER, "Ada"))["token"]
    guest = Caller(tokens=(token,))
    await host.start(room, HOST)
    await table.open_auction()
    await table.p2.take_action("place_bid", {"up_to": 777.77}, note="my cunning plan\x1b")
    secrets = {"note": "my cunning plan", "ceiling": "777.77", "code": room.code, "seed": seed}
    secrets |= {"key": table.keys[1], "token": token, "invite": table.invites[1]["id"]}

    async def seen_by(caller):
        shown = await all_shown_to(room, caller)
        assert seed_hash(seed) in shown
        return {name for name, secret in secrets.items() if secret in shown}

    assert await seen_by(HOST) == {"note", "code", "invite"}
    assert await seen_by(guest) == {"code"}
    assert await seen_by(WATCHER) == await seen_by(STRANGER) == set()
    rivals_view = json.dumps(await table.p1.get_game_state("full"))
    assert not [secret for secret in [*secrets.values(), room.id] if secret in rivals_view]
    with refused("not_ended"):
        await downloaded_record(room)
    await host.set_options(room, HOST, {"show_notes": True})
    assert await seen_by(WATCHER) == {"note"}
    await host.set_options(room, HOST, {"show_notes": False})
    await host.end(room, HOST)
    assert await seen_by(WATCHER) == {"note", "seed"}
    assert b"777.77" in await downloaded_record(room)


async def test_a_host_who_plays_sees_no_notes(rooms):
    table = await seated(rooms, just_watch=False)
    await table.p1.take_action("say", {"text": "hello"}, note="my cunning plan")
    shown = await all_shown_to(table.room, HOST)
    assert "hello" in shown
    assert "cunning" not in shown


async def test_the_chart_has_a_point_a_round_and_the_present(rooms):
    table = await seated(rooms)
    await table.play(20)
    early = await watching.history(table.room)
    await table.play(21)
    points = await watching.history(table.room)
    game = table.room.game
    assert points[: len(early) - 1] == early[:-1]
    assert [point["round"] for point in points][: game.round] == list(range(1, game.round + 1))
    assert points[0]["net_worth"] == {"p1": 1500, "p2": 1500}
    assert points[-1]["net_worth"] == {row["id"]: row["net_worth"] for row in game.standings()}
    assert all(sum(point["win"].values()) == pytest.approx(1, abs=1e-3) for point in points)


async def test_the_board_is_the_same_before_and_after_the_start(rooms):
    table = await seated(rooms, start=False, salary=300)
    before = await watching.reference(table.room)
    await host.start(table.room, HOST)
    assert await watching.reference(table.room) == json.loads(json.dumps(before))
