"""One account's share of a server: its games in play, and the moves that are made for it."""

import asyncio

import pytest

from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.rooms.persistence.database import DatabaseJournal
from arena.rooms.running import shares
from arena.rooms.running.shares import ShareLimits
from arena.rooms.state.automatic_moves import MAX_MOVES_PER_WRITE
from tests.rooms.helpers import HOST, STRANGER, Clock, definition, refused, running, seated, settle

pytestmark = pytest.mark.anyio

FREE, SAVED = 30, 40
SLOW = ShareLimits(moves_per_second=0.01)  # so that only the test's clock refills it


@pytest.fixture(autouse=True)
def _small_allowance(monkeypatch):
    monkeypatch.setattr(shares, "FREE_MOVES", FREE)
    monkeypatch.setattr(shares, "SAVED_MOVES", SAVED)


async def bots_room(rooms, caller=HOST, **options):
    options = {"pace": 0, "starting_cash": 1_000_000} | options
    room = await rooms.create(caller, definition("mortgage"), "Bots", True, None, options, 7)
    for _ in range(2):
        await host.add_bot(room, caller, "plain")
    await host.start(room, caller)
    return room


async def test_an_account_has_only_so_many_games_in_play():
    async with running("sqlite://", shares=ShareLimits(live_rooms=2)) as rooms:
        waiting = [(await seated(rooms, start=False)).room for _ in range(4)]
        starts = await asyncio.gather(
            *(host.start(room, HOST) for room in waiting), return_exceptions=True
        )
        assert [error and error.code for error in starts] == [None, None, *["not_allowed"] * 2]
        first, second, third, fourth = waiting
        await host.resume(first, HOST)  # which is in play already
        await bots_room(rooms, STRANGER, round_limit=1)

        await host.pause(first, HOST)
        await host.start(third, HOST)
        with refused("not_allowed", "2 games in play"):
            await host.resume(first, HOST)
        await host.end(second, HOST)
        await host.start(fourth, HOST)


async def test_long_games_go_on_at_the_accounts_rate_and_slow_no_other_game(monkeypatch):
    async with running("sqlite://", shares=SLOW) as rooms:
        clock = Clock(rooms, monkeypatch)
        endless = [await bots_room(rooms) for _ in range(3)]
        await settle(rooms)
        made = sum(room.state.version for room in endless)
        assert made == pytest.approx(3 * FREE + SAVED, abs=3)

        short, others = await bots_room(rooms, round_limit=3), await bots_room(rooms, STRANGER)
        await settle(rooms)
        assert short.status == "ended"
        assert others.state.version == pytest.approx(FREE + SAVED, abs=1)

        await clock.passes(12 / SLOW.moves_per_second)
        assert sum(room.state.version for room in endless) - made == pytest.approx(12, abs=1)


async def test_moves_by_the_clock_count_too():
    async with running("sqlite://", shares=SLOW) as rooms:
        table = await seated(rooms, starting_cash=1_000_000, round_limit=1000)
        for invite in table.invites:
            await host.revoke_invite(table.room, HOST, invite["id"])
        async with asyncio.timeout(30):
            while table.room.state.version <= FREE + SAVED:
                await table.room.next_change()
        await asyncio.sleep(0.1)
        assert table.room.state.version <= FREE + SAVED + MAX_MOVES_PER_WRITE


async def test_a_restart_refills_no_allowance(tmp_path):
    async with running(str(tmp_path / "db"), shares=SLOW) as rooms:
        room = await bots_room(rooms)
        await settle(rooms)
    async with running(str(tmp_path / "db"), shares=SLOW) as rooms:
        await settle(rooms)
        again = await rooms.get(room.id)
        assert again.runner_turn, "it has been taken over"
        assert again.state.version == room.state.version > FREE + SAVED


async def test_a_bot_that_is_made_to_wait_has_its_clock_stopped():
    async with running("sqlite://", shares=SLOW) as rooms:
        room = await bots_room(rooms, decision_seconds=600)
        await settle(rooms)
        [waiting] = watching.describe_clocks(room)["waiting"]
        assert room.state.version > FREE + SAVED and waiting["deadline"] is None


@pytest.mark.parametrize(("round_limit", "status"), [(0, "paused"), (1000, "playing")])
async def test_bots_alone_in_an_endless_game_pause_once_it_is_spent(
    monkeypatch, round_limit, status
):
    monkeypatch.setattr(shares, "ROUNDS_PER_CHECK", 2)
    async with running("sqlite://", shares=SLOW) as rooms:
        clock = Clock(rooms, monkeypatch)
        room = await bots_room(rooms, round_limit=round_limit)
        for _ in range(25):
            await clock.passes(1 / SLOW.moves_per_second)
        assert room.state.version > FREE + SAVED
        assert room.status == status


async def test_an_accounts_bots_write_only_a_few_at_once(rooms, monkeypatch):
    writing, most, commit = [], [0], DatabaseJournal.commit

    async def counted(journal, room, work, receipt, as_runner):
        writing.append(as_runner)
        most.append(sum(writing))
        try:
            return await commit(journal, room, work, receipt, as_runner)
        finally:
            writing.remove(as_runner)

    monkeypatch.setattr(DatabaseJournal, "commit", counted)
    games = await asyncio.gather(*(bots_room(rooms, round_limit=3) for _ in range(6)))
    await asyncio.gather(*(room.ended() for room in games))
    assert max(most) == shares.WRITES_AT_ONCE
