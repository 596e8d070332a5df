"""A remote entrant's held join_game is answered as soon as there is news."""

import asyncio
import math
from types import SimpleNamespace

import anyio
import pytest

from arena.engine.errors import ActionError
from arena.tournament.running.changes import ChangeSignal
from arena.tournament.running.remote_entrants import RemoteEntrants, RemoteSeat
from tests.servers import PATIENCE


@pytest.fixture
def answer_after(tmp_path, monkeypatch):
    """Returns what a call that would be held for ever answers once `news(entrants)` is done."""
    monkeypatch.setattr("arena.tournament.running.remote_entrants.HOLD_SECONDS", math.inf)

    async def join(news):
        entrants = RemoteEntrants(tmp_path, ["Ada"], ChangeSignal())
        held = asyncio.create_task(entrants.join(entrants.invite("Ada")))
        await anyio.wait_all_tasks_blocked()
        assert not held.done()
        with anyio.fail_after(PATIENCE):
            await news(entrants)
            return await held

    return lambda news: anyio.run(join, news)


def test_a_seat_wakes_it(answer_after):
    room = SimpleNamespace(game=SimpleNamespace(status=lambda seat: "your_turn"))

    async def seat(entrants):
        entrants.seat("Ada", RemoteSeat(room, "p1", "the key"))

    assert answer_after(seat)["agent_key"] == "the key"


def test_the_end_wakes_it_and_waits_only_until_it_has_heard(answer_after):
    assert answer_after(lambda entrants: entrants.close(math.inf))["status"] == "done"


def test_a_revoked_key_wakes_it(answer_after):
    with pytest.raises(ActionError, match="revoked"):
        answer_after(lambda entrants: entrants.revoke("Ada"))
