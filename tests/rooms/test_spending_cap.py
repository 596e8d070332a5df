import asyncio

import pytest

from arena.players.errors import SetAsideError
from arena.players.spending_cap import MemorySpendingCap

pytestmark = pytest.mark.anyio


async def test_calls_that_wait_for_room_are_answered_as_soon_as_another_settles():
    cap = MemorySpendingCap(10)
    await cap.reserve(8)
    first, second, too_dear = (asyncio.create_task(cap.reserve(usd)) for usd in (5, 5, 9))
    await asyncio.sleep(0)
    assert cap.held_usd == 8

    await cap.settle(8, 2)
    await asyncio.sleep(0)
    assert (first.done(), second.done(), cap.held_usd) == (True, False, 5)

    await cap.settle(5, 1)
    await asyncio.sleep(0)
    assert (second.done(), cap.held_usd, cap.spent_usd) == (True, 5, 3)

    assert not too_dear.done()  # it would stop a game while a call of that game is under way
    await cap.settle(5, 1)
    await asyncio.sleep(0)
    assert isinstance(too_dear.exception(), SetAsideError)
