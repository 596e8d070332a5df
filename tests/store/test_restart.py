"""What is answered is stored, and what is stored is all that a room needs."""

import dataclasses
import random

import pytest
from sqlmodel import SQLModel

from arena.accounts.caller import Caller
from arena.engine.model.definition import Plugin
from arena.records.verifying import verify
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.rooms.persistence import database
from arena.rooms.state.clocks import MISSES_BEFORE_AWAY
from arena.store import entries
from arena.store.errors import RETRY_SECONDS, StorageError
from tests.rooms.helpers import (
    HOST,
    WATCHER,
    Clock,
    definition,
    downloaded_record,
    refused,
    running,
    seated,
    settle,
    waiting_room,
)

pytestmark = pytest.mark.anyio


async def test_keys_tokens_and_action_ids_outlive_a_restart(url):
    async with running(url) as rooms:
        table = await seated(rooms, start=False, decision_seconds=900)
        token = (await guests.join(table.room, WATCHER, "Ada"))["token"]
        await host.start(table.room, HOST)
        first = await table.p1.take_action("roll_dice", action_id="a", detail="full")
        await host.revoke_invite(table.room, HOST, table.invites[1]["id"])
        dump = await rooms.store.run(
            lambda db: str([db.execute(t.select()).all() for t in SQLModel.metadata.sorted_tables])
        )
    assert not [secret for secret in (token, *table.keys) if secret in dump]
    async with running(url) as rooms:
        tools = await rooms.tools(table.keys[0])
        assert await tools.take_action("roll_dice", action_id="a", detail="full") == first
        assert tools.room.state.clocks == table.room.state.clocks
        assert watching.describe(tools.room, Caller(tokens=(token,)))["you"]["seat"] == "p3"
        with refused("invalid_key"):
            await rooms.tools(table.keys[1])


@pytest.mark.parametrize("game", ["mortgage", "ultimate"])
async def test_a_room_read_back_after_any_action_is_the_same_room(url, game):
    chance = random.Random(1)
    async with running(url) as rooms:
        table = await seated(rooms, agents=3, game=game, loans=True, corporations=True)
        room = table.room
        for _ in range(260):
            tools = table.to_act()
            legal = (await tools.get_game_state("full"))["legal_actions"]
            action = chance.choice([a for a in legal if a["type"] != "send_money"])
            await tools.take_action(action["type"], chance.choice(action.get("examples", [None])))
            if room.status == "ended" or room.state.revision % 7 == 0:
                state = await table.p1.get_game_state("full")
                room.journal = database.DatabaseJournal(room.journal.storage, room.id)
                room.state = await room.journal.read_latest(None)
                assert await table.p1.get_game_state("full") == state
            if room.status == "ended":
                break
        else:
            await host.end(room, HOST)
        verdict = verify(await watching.full_record(room))
        assert verdict.outcome == "verified", verdict


async def test_bots_and_clocks_go_on_after_a_restart_though_nobody_calls(url, monkeypatch):
    async with running(url) as rooms:
        table = await seated(rooms, agents=1, start=False, round_limit=3, decision_seconds=20)
        await host.add_bot(table.room, HOST, "plain")
        await host.start(table.room, HOST)
    async with running(url) as rooms:
        clock = Clock(rooms, monkeypatch)
        for _ in range(MISSES_BEFORE_AWAY + 1):  # one more, in case the old lease must lapse
            await clock.passes(20)
        assert (await rooms.list_for(HOST))[0]["status"] == "ended"
        record = await watching.full_record(await rooms.get(table.room.id))
    assert {("p1", "clock"), ("p2", "player")} <= {(s["seat"], s["by"]) for s in record.steps}


async def test_a_game_keeps_its_own_definition_and_is_shown_without_its_rules(url):
    original = definition("mortgage")
    tiles = (dataclasses.replace(original.tiles[0], name="Square One"), *original.tiles[1:])
    missing = Plugin("gone-after-the-restart", lambda rules: None)
    edited = dataclasses.replace(original, tiles=tiles, plugins=(missing,))
    async with running(url) as rooms:
        room = await rooms.create(
            HOST, edited, "Friday", True, options={"round_limit": 2, "pace": 0}
        )
        for _ in range(2):
            await host.add_bot(room, HOST, "plain")
        await host.start(room, HOST)
        await room.ended()
        record = await downloaded_record(room)
    async with running(url) as rooms:
        room = await rooms.get(room.id)
        assert room.state.game is None
        assert (await watching.reference(room))["tiles"][0]["name"] == "Square One"
        assert await downloaded_record(room) == record
        assert (await watching.history(room))[-1]["win"] == {}


async def test_a_write_whose_answer_is_lost_is_made_once(url, monkeypatch):
    async with running(url) as rooms:
        table = await seated(rooms)
        append, pay = entries.append, ("send_money", {"to": "p2", "amount": 5})

        async def losing_the_answer(*arguments):
            await append(*arguments)
            raise StorageError

        with monkeypatch.context() as patch:
            patch.setattr(entries, "append", losing_the_answer)
            with refused("busy"):
                await table.p1.take_action("roll_dice")
            await table.p1.take_action(*pay, action_id="a")
        await table.p1.take_action(*pay, action_id="a")
        assert (await rooms.tools(table.keys[0])).room.state.version == 2


async def test_an_action_is_one_insert_however_long_the_game():
    async with running("sqlite://", lease_seconds=3600) as rooms:
        table, statements = await seated(rooms, starting_cash=100_000), []
        await table.play(120)
        sqlite = await rooms.store.run(lambda db: db.connection.driver_connection)
        sqlite.set_trace_callback(lambda text: statements.append(text.split()[0]))
        await table.play(10)
        assert statements == ["BEGIN", "INSERT", "COMMIT"] * 10


async def test_a_full_disk_refuses_actions_and_play_goes_on_when_there_is_room(
    tmp_path, monkeypatch
):
    async with running(str(tmp_path / "arena.db"), lease_seconds=3600) as rooms:
        clock = Clock(rooms, monkeypatch)
        table, bots = await seated(rooms), await waiting_room(rooms, round_limit=15)
        for _ in range(2):
            await host.add_bot(bots, HOST, "plain")
        await host.start(bots, HOST)
        await rooms.store.run(lambda db: db.exec_driver_sql("PRAGMA max_page_count=1").all())
        with refused("busy", "disk may be full"):
            for _ in range(200):
                before = await table.p1.get_game_state("full")
                await table.play()
        assert await table.p1.get_game_state("full") == before
        await settle(rooms)
        assert bots.journal.may_be_behind

        await rooms.store.run(lambda db: db.exec_driver_sql("PRAGMA max_page_count=99999").all())
        await table.play(5)
        await host.end(table.room, HOST)
        await clock.passes(RETRY_SECONDS)
        assert bots.status == "ended"
        for room in (table.room, bots):
            assert verify(await watching.full_record(room)).outcome == "verified"
