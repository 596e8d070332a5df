"""A bot that goes wrong loses its decision, and nothing else."""

import asyncio
import sys
import threading
import time
from types import SimpleNamespace

import anyio
import pytest

from arena import Action, ActionError, Bot
from arena.play.bot import seat_seed
from arena.players.errors import SetAsideError
from bots.runtime.bot_player import BotPlayer
from tests.bots.tables import Passive, context_at, play_out, played, table, types
from tests.servers import PATIENCE

pytestmark = pytest.mark.anyio


def bot(decide, trusted=False):
    return BotPlayer(type("Mine", (Bot,), {"decide": decide}), trusted)


async def threads_have_ended():
    with anyio.fail_after(PATIENCE):
        while any(thread.name == "bot" for thread in threading.enumerate()):
            await anyio.sleep(0.01)


async def _later(self, view):
    await asyncio.sleep(0)
    raise KeyError("nothing")


@pytest.mark.parametrize(
    ("decide", "fault", "said"),
    [
        (lambda *_: 1 / 0, "crashed", "division by zero (test_bot_player.py, line"),
        (lambda *_: sys.exit(3), "crashed", "SystemExit: 3"),
        (lambda *_: next(iter(())), "crashed", "StopIteration"),
        (_later, "crashed", "KeyError: 'nothing'"),
        (lambda *_: None, "malformed", "returned None"),
        (lambda *_: "roll_dice", "malformed", "returned a str"),
        (lambda *_: Action("rol_dice"), "malformed", "Did you mean roll_dice?"),
        (lambda *_: Action("build", {"properties": {1, 2}}), "malformed", "plain JSON"),
        (lambda *_: Action("say", {"text": "x" * 70_000}), "malformed", "16,000 bytes"),
        (lambda *_: Action("pay_jail_fine"), "illegal", "pay_jail_fine was refused"),
    ],
)
async def test_a_fault_is_counted_and_the_default_played(decide, fault, said):
    usage, moves = await played(bot(decide))
    assert types(moves) == ["roll_dice", "end_turn"]
    assert usage.faults == {fault: 2}
    assert said in usage.last_error


async def test_a_bot_that_cannot_be_made_forfeits():
    class Broken(Passive):
        def __init__(self):
            raise OSError("no weights")

    usage, _ = await played(BotPlayer(Broken))
    assert usage.faults == {"crashed": 2} and "no weights" in usage.last_error


def _spins(self, view):
    while True:
        try:  # noqa: SIM105
            sum(range(10))
        except Exception:
            pass


async def _spins_async(self, view):
    _spins(self, view)


async def _waits_for_ever(self, view):
    await asyncio.Event().wait()


@pytest.mark.parametrize("decide", [_spins, _spins_async, _waits_for_ever])
async def test_a_hung_bot_is_stopped_and_after_three_times_not_asked(decide):
    asked = []

    def counted(self, view):
        asked.append(self)
        return decide(self, view)

    usage, moves = await played(bot(counted), rounds=4, decision_seconds=0.1)
    assert usage.faults == {"late": len(moves)}
    assert len(asked) <= 3 < len(moves)
    await threads_have_ended()


async def test_a_bot_that_hung_once_plays_on():
    def decide(self, view):
        return _spins(self, view) if context.decision_seconds else Action("buy_property")

    async with table() as room:
        context = context_at(room, decision_seconds=0.1)
        context.usage_changed = lambda: setattr(context, "decision_seconds", None)
        usage = await play_out(room, bot(decide), context)
    own = [move for move in room.moves if move.seat == "p1"]
    assert types(own) == ["roll_dice", "buy_property", "end_turn"]
    assert usage.faults == {"late": 1, "illegal": 1}


async def test_the_event_loop_runs_while_a_bot_blocks():
    loop = asyncio.get_running_loop()

    def decide(self, view):
        ran = threading.Event()
        loop.call_soon_threadsafe(ran.set)
        assert ran.wait(PATIENCE)
        return view.default_action()

    usage, _ = await played(bot(decide))
    assert usage.faults == {}
    await threads_have_ended()


async def test_slow_bots_decide_off_the_event_loop_and_one_at_a_time():
    thinking, seen = [], set()

    class Ponders(Bot):
        def decide(self, view):
            thinking.append(self)
            time.sleep(0.005)
            seen.add((threading.current_thread().name, len(thinking)))
            thinking.remove(self)
            return view.default_action()

    async with anyio.create_task_group() as rooms:
        for _ in range(3):
            rooms.start_soon(played, BotPlayer(Ponders, trusted=True, slow=True))
    assert seen == {("bot", 1)}


async def test_a_trusted_bot_needs_no_thread_until_it_proves_slow(monkeypatch):
    on_the_loop = []
    third_is_slow = SimpleNamespace(thread_time=lambda: 0.03 * (len(on_the_loop) >= 3))
    monkeypatch.setattr("bots.runtime.bot_player.time", third_is_slow)

    def decide(self, view):
        on_the_loop.append(threading.current_thread().name != "bot")
        return view.default_action()

    await played(bot(decide, trusted=True), rounds=3)
    assert on_the_loop[:5] == [False, True, True, False, False]


async def test_one_async_bot_with_its_seed_and_one_loop_plays_the_game():
    seen = set()

    async def decide(self, view):
        seen.add((self, self.seed, asyncio.get_running_loop()))
        return Action(view.default_action().type, note="Steady.")

    async with table(2) as room:
        await play_out(room, bot(decide), context_at(room))
    assert [seed for _, seed, _ in seen] == [seat_seed(room.game.seed, "p1")]
    assert room.moves[0].note == "Steady."


async def test_a_slow_bot_at_a_lively_table_still_moves_and_is_not_blamed():
    loop = asyncio.get_running_loop()
    async with table(strict_order=False) as room:
        rival = context_at(room, "p2").tools
        toggle = [False]

        def decide(self, view):
            toggle[0] ^= True
            orders = rival.take_action("set_orders", {"auto_roll": toggle[0]})
            asyncio.run_coroutine_threadsafe(orders, loop).result()
            return view.default_action()

        usage = await play_out(room, bot(decide), context_at(room))
    assert room.game.over and usage.faults == {}


class Refusing:
    """Tools that refuse as a loaded server does."""

    def __init__(self, tools, codes):
        self.tools, self.codes = tools, codes

    def __getattr__(self, name):
        return getattr(self.tools, name)

    async def take_action(self, *arguments, **how):
        if self.codes:
            raise ActionError(self.codes.pop(), "Not now.")
        return await self.tools.take_action(*arguments, **how)


async def test_a_busy_server_is_waited_for_but_not_for_ever(monkeypatch):
    async with table() as room:
        context = context_at(room)
        context.tools = Refusing(context.tools, ["busy"] * 50)
        with monkeypatch.context() as patch, pytest.raises(SetAsideError, match="Not now"):
            patch.setattr("bots.runtime.seat_client.SERVER_PATIENCE_SECONDS", 0.05)
            await play_out(room, BotPlayer(Passive), context)

        context.tools.codes = ["busy", "rate_limited"]
        usage = await play_out(room, BotPlayer(Passive), context)
    assert room.game.over and usage.faults == {}
