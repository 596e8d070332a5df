"""A room's whole life in the database: on two servers, over a restart, and from release 1."""

import asyncio
import gzip
import sqlite3
from contextlib import aclosing, closing

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, make_url

from arena.accounts.caller import Caller
from arena.records.reading import read_record
from arena.records.verifying import verify
from arena.rooms.api import guests
from arena.rooms.api.hosting import host, stand_ins
from arena.rooms.api.hosting.from_position import WantedSeat
from arena.rooms.api.watcher import event_stream, watching
from arena.rooms.persistence.reviews import StoredReview
from arena.store.errors import ConflictError
from tests.rooms.helpers import HOST, WATCHER, refused, running, seated, settle, waiting_room
from tests.store.test_database import RELEASE_1
from tests.store.test_two_servers import two_servers

pytestmark = pytest.mark.anyio

TABLES = ("rooms", "members", "entries", "leases", "documents", "document_uses")


async def rows_in(rooms):
    def count(db):
        return {t: db.exec_driver_sql(f"SELECT count(*) FROM {t}").scalar() for t in TABLES}

    return await rooms.store.run(count)


async def test_a_deleted_room_leaves_nothing_and_takes_nothing_of_another(url):
    async with running(url) as rooms:
        kept = await seated(rooms)
        before = await rows_in(rooms)
        for other in (await seated(rooms), await seated(rooms, agents=3, game="classic")):
            await other.play(3)
            await rooms.delete(other.room.id)
        assert await rows_in(rooms) == before
        await host.end(kept.room, HOST)
        assert verify(await watching.full_record(kept.room)).outcome == "verified"
        await rooms.delete(kept.room.id)
        assert await rows_in(rooms) == dict.fromkeys(TABLES, 0)


async def test_another_servers_waits_and_streams_are_told_of_a_deletion(postgres):
    async with two_servers(postgres, lease_seconds=3600) as (one, other):
        table = await seated(one)
        tools = await other.tools(table.keys[1])
        wait = asyncio.create_task(tools.wait_for_turn())
        stream = event_stream.stream(tools.room, WATCHER)
        await anext(stream)
        await one.delete(table.room.id)
        with refused("invalid_key", "has been deleted"):
            await wait
        assert [message.event async for message in stream][-1] == "closed"


async def test_a_server_that_has_not_heard_of_a_deletion_cannot_write_to_the_room(url):
    async with running(url) as one, running(url) as other:
        other._refresher._on_notice = lambda *missed: None
        table = await seated(one)
        tools = await other.tools(table.keys[0])
        await one.delete(table.room.id)
        with refused("invalid_key", "has been deleted"):
            await tools.take_action("roll_dice")
        assert await rows_in(one) == dict.fromkeys(TABLES, 0)


async def test_two_servers_make_one_rematch_and_a_key_follows_on_both(postgres):
    async with two_servers(postgres, lease_seconds=3600) as both:
        table = await seated(both[0])
        await host.end(table.room, HOST)
        ended = [(await rooms.tools(table.keys[0])).room for rooms in both]
        made = await asyncio.gather(*(r.rematch(e, HOST) for r, e in zip(both, ended, strict=True)))
        assert len({(room.id, room.code) for room in made}) == 1
        await both[0].join_game(table.keys[0])
        assert (await both[1].tools(table.keys[0])).room.id == made[0].id


async def test_presence_reaches_the_other_server(postgres, monkeypatch):
    monkeypatch.setattr("arena.rooms.state.presence.RELOAD_SECONDS", 0.01)
    monkeypatch.setattr("arena.rooms.state.presence.REPEAT_SECONDS", 0)  # it may not listen yet

    async def seen_as(connected):
        async for message in watcher:
            if message.data["seats"][0]["connected"] == connected:
                return

    async with two_servers(postgres, lease_seconds=0.4) as (one, other):
        room = await waiting_room(one, just_watch=False)
        watcher = event_stream.stream(await other.get(room.id), WATCHER)
        async with asyncio.timeout(40), aclosing(watcher):
            await seen_as(False)
            async with aclosing(event_stream.stream(room, HOST)) as page:
                await anext(page)
                await seen_as(True)
            await seen_as(False)


async def test_a_stand_in_plays_on_after_a_restart(tmp_path):
    url = str(tmp_path / "arena.db")
    async with running(url) as rooms:
        room = (await seated(rooms, round_limit=2)).room
        await host.pause(room, HOST)
        for seat in ("p1", "p2"):
            await stand_ins.hand_to_bot(room, HOST, seat, "plain")
    async with running(url) as rooms:
        await settle(rooms)
        room = await rooms.get(room.id)
        await host.resume(room, HOST)
        await room.ended()
        assert len(watching.describe(room, WATCHER)["notices"]) == 2


def restore_release_1(url):
    """Put release 1's rows in a database that has release 1's schema."""
    url = make_url(url)
    dump = gzip.decompress((RELEASE_1 / "database.sql.gz").read_bytes()).decode()
    on_sqlite = url.get_backend_name() == "sqlite"
    with closing(sqlite3.connect(url.database if on_sqlite else ":memory:")) as old:
        old.executescript(dump)
        if on_sqlite:
            return
        old.row_factory = sqlite3.Row
        engine, config = create_engine(url.set(drivername="postgresql+psycopg")), Config()
        config.set_main_option("script_location", "arena.store:migrations")
        with engine.begin() as db:
            config.attributes["connection"] = db
            command.upgrade(config, "001")
            (schema := MetaData()).reflect(db)
            for name in TABLES[:-1]:
                rows = [dict(row) for row in old.execute(f"SELECT * FROM {name}")]
                if rows:
                    db.execute(schema.tables[name].insert(), rows)
        engine.dispose()


async def test_all_of_it_works_on_the_rooms_of_release_1(url):
    restore_release_1(url)
    async with running(url) as rooms:
        listed = await rooms.list_for(HOST)
        assert [room["status"] for room in listed] == ["playing", "ended", "waiting"]
        standings = read_record(RELEASE_1 / "record.jsonl").result["standings"]
        assert listed[1]["winners"] == [line["name"] for line in standings if line["rank"] == 1]
        assert listed[1]["players"] == ["Hana", "Agent 1", "Agent 2"]
        assert [bool(room["ended"]) for room in listed] == [False, True, False]
        playing, ended, waiting = [await rooms.get(room["id"]) for room in listed]
        assert {room["game_name"] for room in listed} == {ended.definition.name}

        await host.set_options(waiting, HOST, name="Saturday")
        await guests.join(waiting, WATCHER, "Ada")
        asked = await guests.ask_to_rejoin(waiting, "Ada")
        await guests.answer_rejoin(waiting, HOST, asked["request"], True)
        token = (await guests.claim_rejoin(waiting, asked["ticket"]))["token"]
        await guests.leave(waiting, Caller(tokens=(token,)))
        await host.remove_seat(waiting, HOST, watching.describe(waiting, HOST)["seats"][0]["uid"])
        assert (await rooms.list_for(HOST))[2]["players"] == ["Agent 2"]
        await rooms.delete(waiting.id)

        await rooms.rematch(ended, HOST)
        await rooms.delete(ended.id)

        (seat,) = playing.game.to_act()
        await stand_ins.hand_to_bot(playing, HOST, seat, "plain")
        while playing.state.version == 60:
            await playing.next_change()
        await stand_ins.hand_back(playing, HOST, seat)
        key = await host.replace_key(playing, HOST, playing.state.metadata.seats[1].uid)
        await host.end(playing, HOST)
        assert verify(await watching.full_record(playing)).outcome == "verified"
        again = await rooms.rematch(playing, HOST)
        for old_key, new_seat in (("mbagent_fixture_p1", "p2"), (key["agent_key"], "p1")):
            assert (await rooms.join_game(old_key))["state"]["you"]["id"] == new_seat
        assert [seat["connected"] for seat in watching.describe(again, HOST)["seats"]] == [True] * 2

        for room in await rooms.list_for(HOST):
            await rooms.delete(room["id"])
        assert await rows_in(rooms) == dict.fromkeys(TABLES, 0)


async def test_an_ended_room_of_release_1_keeps_a_review_and_is_played_on_from(url):
    restore_release_1(url)
    async with running(url) as rooms:
        ended = await rooms.get((await rooms.list_for(HOST))[1]["id"])
        place, review = StoredReview(rooms.store, ended.id), {"name": "Caf\u00e9 \x00"}
        assert await place.read() == (None, False, False)
        for seconds in (60, -1):  # only where servers can be several does a claim count
            await place.note_asked(seconds)
            assert await place.read() == (None, True, rooms.store.shared and seconds > 0)
        await place.keep(review)
        await place.note_asked(60)
        assert await place.read() == (review, True, False)

        position = (await watching.full_record(ended)).game_at(20).public()
        seats = [WantedSeat("me"), WantedSeat("bot", "plain"), WantedSeat("bot", "plain")]
        new = await rooms.create_at(HOST, ended, 20, seats=seats)
        await rooms.delete(ended.id)
        assert await place.read() == (None, False, False)
        with pytest.raises(ConflictError):
            await place.keep(review)

    async with running(url) as rooms:
        new = await rooms.get(new.id)
        await host.start(new, HOST)
        await host.end(new, HOST)
        record = await watching.full_record(new)
        assert verify(record).outcome == "verified"
        for now, then in zip(record.header["start"]["players"], position["players"], strict=True):
            assert now | {"name": then["name"]} == then
