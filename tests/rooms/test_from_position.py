import pytest

from arena.records.reading import parse_record
from arena.records.verifying import verify
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.hosting.from_position import WantedSeat
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher.watching import describe, full_record, history
from arena.rooms.registry import Rooms
from tests.records.helpers import short_record
from tests.rooms.helpers import HOST, STRANGER, WATCHER, downloaded_record, refused, running, seated

pytestmark = pytest.mark.anyio


async def test_a_table_begins_at_a_position_and_its_record_verifies():
    old = short_record().game_at(5)
    async with Rooms() as rooms:
        room = rooms.open_table(
            old.definition, ["Cy", "Di"], 3, old.options, "Again", position=old.public()
        )
        assert (room.state.version, room.game.turn_number) == (0, old.turn_number)
        for seat in room.game.seats:
            await room.abandon(seat, "gone")
        await room.ended()
        record = await full_record(room)
    assert record.header["from"] == {"name": "Again", "version": 5, "round": old.round}
    assert verify(record).outcome == "verified"


async def ended_in_an_auction(rooms):
    """Return a room in which p3 resigned and p1 then set a ceiling, and the version after that."""
    table = await seated(rooms, agents=3, round_limit=4)
    await table.p3.take_action("resign")
    await table.open_auction()
    await table.p1.take_action("place_bid", {"up_to": 300})
    await table.p1.take_action("set_orders", {"jail": "pay"})
    version = table.room.state.version
    assert table.room.game.secrets()["ceiling"] == 300
    await host.end(table.room, HOST)
    return table.room, version


async def test_a_room_at_a_position_has_its_state_and_none_of_its_secrets(rooms, clock):
    old, version = await ended_in_an_auction(rooms)
    room = await rooms.create_at(STRANGER, old, version, seats=[None, WantedSeat("me"), None])
    shown = describe(room, WATCHER)
    assert (shown["name"], shown["max_players"]) == (f"Friday, from move {version}", 2)
    assert [seat["bankrupt"] for seat in shown["from"]["seats"]] == [False, False, True]
    assert old.id not in str(shown)
    with refused("not_allowed", "Nobody has taken over p1 (Agent 1)"):
        await host.start(room, STRANGER)
    assert (await guests.join(room, WATCHER, "Agent 3"))["seat"] == "p1"
    with refused("room_full"):
        await host.add_bot(room, STRANGER, "plain")
    await host.start(room, STRANGER)

    was, now = (await full_record(old)).game_at(version).public(), room.game.public()
    assert [player.pop("name") for player in now["players"]] == ["Agent 3", "Sam", "Agent 3 2"]
    for player in was["players"]:
        del player["name"]
    assert now == was | {"version": 0}
    secrets = room.game.secrets()
    assert (secrets["ceiling"], secrets["orders"], secrets["counts"]) == (0, {}, {})
    assert secrets["seed"] != old.state.metadata.seed
    assert describe(room, STRANGER)["invites"] == [], "nobody can be given the bankrupt seat"

    await clock.passes(121)
    assert room.game.public()["auction"] is None, "the open auction has a clock"
    await host.end(room, STRANGER)
    assert verify(parse_record(await downloaded_record(room))).outcome == "verified"


async def test_an_open_offer_can_be_answered_by_whoever_takes_the_seat(rooms):
    table = await seated(rooms)
    await table.p1.take_action("propose_trade", {"to": "p2", "give": {"cash": 5}, "get": {}})
    await host.end(table.room, HOST)
    room = await rooms.create_at(HOST, table.room, 1)
    assert describe(room, HOST)["you"]["seat"] == "p2", "the caller has the seat that is to act"
    await host.invite(room, HOST)
    with refused("not_allowed", "p1"):
        await host.start(room, HOST)
    await (
        await rooms.tools((await host.replace_key(room, HOST, held(room)))["agent_key"])
    ).join_game()
    await host.start(room, HOST)
    assert list(describe(room, HOST)["clocks"]["offers"]) == room.game.open_offers() != []
    await SeatTools.local(room, "p2").take_action("accept_trade", {"offer": "t1"})
    assert room.game.view("p2").cash == table.room.game.view("p2").cash + 5


def held(room):
    return next(seat.uid for seat in room.state.metadata.seats if not seat.joined)


async def test_it_outlasts_restarts_and_is_played_on_from_and_played_again(tmp_path):
    url, bots = f"sqlite:///{tmp_path / 'arena.db'}", [WantedSeat("bot", "plain", n) for n in "AB"]
    async with running(url) as rooms:
        old, version = await ended_in_an_auction(rooms)
        made = await rooms.create_at(HOST, old, version, seats=[*bots, None], options={"pace": 0})
        await rooms.delete(old.id)
    async with running(url) as rooms:
        room = await rooms.get(made.id)
        await host.start(room, HOST)
        await room.ended()
    async with running(url) as rooms:
        room = await rooms.get(made.id)
        record = parse_record(await downloaded_record(room))
        assert (verify(record).outcome, record.header["from"]["version"]) == ("verified", version)
        assert (await history(room))[0]["round"] == record.header["from"]["round"]

        further = await rooms.create_at(HOST, rooms.show_record(record), 2, seats=[*bots, None])
        again = await rooms.rematch(room, HOST)
        assert [(seat.id, seat.name) for seat in again.state.metadata.seats] == [
            ("p1", "B"),
            ("p2", "A"),
        ]
        for other, at in ((further, 2), (again, 0)):
            await host.start(other, HOST)
            start = (await other.journal.header(other.state))["start"]
            for part in ("turn", "auction", "deeds"):
                assert start[part] == record.game_at(at).public()[part]


async def test_a_position_is_refused_wherever_the_record_is(rooms):
    with refused("withheld"):
        await rooms.create_at(HOST, rooms.show_record(short_record(), withheld=True), 1)
    with refused("not_ended"):
        await rooms.create_at(HOST, (await seated(rooms)).room, 0)
    other_rules, damaged = short_record(), short_record()
    other_rules.header["rules_version"] = 0
    damaged.steps[0]["changes"].append([["players", 0, "at"], "nowhere"])
    for record, why in ((other_rules, "other rules"), (damaged, "damaged")):
        with refused("not_allowed", why):
            await rooms.create_at(HOST, rooms.show_record(record), 1)


async def test_its_rules_stay_those_of_the_position(rooms):
    room = await rooms.create_at(HOST, rooms.show_record(short_record()), 1)
    await host.set_options(room, HOST, {"pace": 3, "round_limit": 2})
    with refused("bad_payload", "round_limit cannot change"):
        await host.set_options(room, HOST, {"round_limit": 9})
