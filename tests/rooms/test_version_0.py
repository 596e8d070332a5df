"""An expected_version of 0 guards a seat that may have seen nothing later."""

import pytest

from tests.rooms.helpers import refused, running, seated

pytestmark = pytest.mark.anyio
PAY = "send_money", {"to": "p2", "amount": 5}
HELLO = "say", {"text": "Hello"}


async def test_a_first_move_that_is_sent_again_is_not_made_again(rooms):
    table = await seated(rooms)
    await table.p1.take_action(*PAY, expected_version=0)
    with refused("stale_version"):
        await table.p1.take_action(*PAY, expected_version=0)
    reply = await table.p1.take_action(*PAY, expected_version=0)
    assert reply["state"]["you"]["cash"] == 1490, "a client that fills it in is stopped only once"


async def test_the_guard_holds_across_a_restart(tmp_path):
    url = f"sqlite:///{tmp_path}/arena.db"
    async with running(url) as rooms:
        table = await seated(rooms)
        await table.p2.get_game_state()
        await table.p1.take_action(*PAY, expected_version=0)
    async with running(url) as rooms:
        for invite, move in zip(table.invites, (PAY, HELLO), strict=True):
            seat = await rooms.tools(invite["agent_key"])
            with refused("stale_version"):
                await seat.take_action(*move, expected_version=0)


async def test_a_seat_that_has_seen_more_is_not_held_to_it(rooms):
    table = await seated(rooms)
    await table.p1.take_action(*PAY, expected_version=0)
    await table.p2.get_game_state()
    for seat in (table.p1, table.p2):
        assert (await seat.take_action(*HELLO, expected_version=0))["ok"]
