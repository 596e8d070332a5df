import pytest

from arena.accounts.caller import Caller
from arena.rooms.api import guests
from arena.rooms.api.hosting import host
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.watcher import watching
from tests.rooms.helpers import HOST, STRANGER, WATCHER, refused, waiting_room

pytestmark = pytest.mark.anyio


def holding(answer):
    return Caller(tokens=(answer["token"],))


@pytest.fixture
async def game(rooms):
    """The host, two guests, an account and an agent."""
    room = await waiting_room(rooms, just_watch=False)
    ada, bob = [holding(await guests.join(room, WATCHER, name)) for name in ("Ada", "Bob")]
    await guests.join(room, STRANGER, None)
    await rooms.join_game((await host.invite(room, HOST))["agent_key"])
    await host.start(room, HOST)
    return room, ada, bob


async def test_a_code_is_read_as_people_type_it(rooms):
    room = await waiting_room(rooms)
    assert await rooms.by_code(f" {room.code[:3].lower()}-{room.code[3:]}\n") is room
    for wrong in ("", None, 5, "\x00", room.code + "A"):
        with refused("wrong_code"):
            await rooms.by_code(wrong)


async def test_joining_twice_takes_one_seat_and_another_name_takes_another(rooms):
    room = await waiting_room(rooms)
    ada = holding(await guests.join(room, WATCHER, "Ada"))
    for _ in range(guests.TOKENS_PER_SEAT + 1):
        assert holding(await guests.join(room, ada, "ada")) == ada
    again = await guests.join(room, ada, "Bob", second_seat=False)
    assert (again["seat"], again["name"], "already" in again["warning"]) == ("p1", "Ada", True)
    assert (await guests.join(room, ada, "Bob"))["seat"] == "p2"
    assert (await guests.join(room, WATCHER, "Ada"))["name"] == "Ada 2"


async def test_a_token_is_no_key_and_a_removed_guest_has_no_seat(rooms):
    room = await waiting_room(rooms)
    ada = await guests.join(room, WATCHER, "Ada")
    with refused("invalid_key"):
        await rooms.tools(ada["token"])
    await host.remove_seat(room, HOST, "p1")
    with refused("forbidden"):
        SeatTools.for_caller(room, holding(ada))
    assert await rooms.list_for(holding(ada)) == []


async def test_everyone_finds_their_own_rooms(rooms, game):
    _, ada, _ = game
    for caller, place in ((HOST, (True, "p1")), (ada, (False, "p2")), (STRANGER, (False, "p4"))):
        (listed,) = await rooms.list_for(caller)
        assert (listed["host"], listed["seat"]) == place
        assert (listed["name"], listed["status"]) == ("Friday", "playing")
    assert await rooms.list_for(WATCHER) == []


async def test_only_a_guests_seat_can_be_asked_for(game):
    room, _, _ = game
    with refused("already_started", "rejoin"):
        await guests.join(room, WATCHER, "Cy")
    assert [seat["name"] for seat in guests.rejoinable(room)["seats"]] == ["Ada", "Bob"]
    for seat in ("p1", "Sam", "p5"):
        with refused("forbidden"):
            await guests.ask_to_rejoin(room, seat)
    with refused("not_found", "Did you mean Ada?"):
        await guests.ask_to_rejoin(room, "Adda")


async def test_the_token_goes_once_to_the_browser_that_asked(game):
    room, ada, bob = game
    asked, other = await guests.ask_to_rejoin(room, "ada"), await guests.ask_to_rejoin(room, "p2")
    shown = [len(watching.describe(room, who)["rejoins"]) for who in (HOST, ada, bob, WATCHER)]
    assert shown == [2, 2, 0, 0]
    for caller, code in ((bob, "forbidden"), (STRANGER, "forbidden"), (WATCHER, "sign_in")):
        with refused(code):
            await guests.answer_rejoin(room, caller, asked["request"], True)
    assert await guests.claim_rejoin(room, asked["ticket"]) == {"status": "pending"}

    await guests.answer_rejoin(room, HOST, asked["request"], True)
    assert await guests.claim_rejoin(room, other["ticket"]) == {"status": "pending"}
    assert await guests.claim_rejoin(room, asked["request"]) == {"status": "refused"}
    back = holding(await guests.claim_rejoin(room, asked["ticket"]))
    assert await guests.claim_rejoin(room, asked["ticket"]) == {"status": "refused"}
    assert [watching.describe(room, who)["you"]["seat"] for who in (back, ada)] == ["p2", None]


async def test_a_player_who_approves_their_own_second_device_keeps_the_first(game):
    room, ada, _ = game
    asked = await guests.ask_to_rejoin(room, "Ada")
    await guests.answer_rejoin(room, ada, asked["request"], True)
    phone = holding(await guests.claim_rejoin(room, asked["ticket"]))
    assert [watching.describe(room, who)["you"]["seat"] for who in (phone, ada)] == ["p2", "p2"]


async def test_a_request_that_is_denied_or_ten_minutes_old_gets_nothing(clock, game):
    room, _, _ = game
    denied, slow = await guests.ask_to_rejoin(room, "Ada"), await guests.ask_to_rejoin(room, "Bob")
    await guests.answer_rejoin(room, HOST, denied["request"], False)
    await guests.answer_rejoin(room, HOST, slow["request"], True)
    assert await guests.claim_rejoin(room, denied["ticket"]) == {"status": "refused"}
    await clock.passes(600)
    assert await guests.claim_rejoin(room, slow["ticket"]) == {"status": "refused"}


async def test_requests_do_not_pile_up(game):
    room, _, _ = game
    for _ in range(10):
        await guests.ask_to_rejoin(room, "Ada")
    assert len(watching.describe(room, HOST)["rejoins"]) == guests.REQUESTS_PER_SEAT
