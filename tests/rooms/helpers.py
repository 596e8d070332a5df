"""Rooms to test with, a clock to move by hand, and a plain way to play."""

import asyncio
import time
from contextlib import asynccontextmanager, closing, contextmanager
from functools import cache

import pytest

from arena import ActionError, load_game
from arena.accounts.caller import Caller
from arena.players.roster import OfferedPlayer
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import long_answers
from arena.rooms.registry import Rooms
from arena.store.database import Store
from benchmarks.plain_agent import IDLE, OVER, move

HOST = Caller("host-account", "Hana")
STRANGER = Caller("other-account", "Sam")
WATCHER = Caller()

definition = cache(load_game)


@contextmanager
def refused(code, saying=""):
    with pytest.raises(ActionError) as caught:
        yield
    assert caught.value.code == code, caught.value
    assert saying in caught.value.message


def plain_move(state):
    """Buy what can be bought, and otherwise keep the game going."""
    action = move(state)
    return action["type"], action.get("payload")


class PlainPlayer:
    async def play(self, context):
        await play_seat(context.tools)


async def play_seat(tools):
    state = (await tools.join_game())["state"]
    while state["status"] not in OVER:
        try:
            if state["status"] in IDLE:
                state = (await tools.wait_for_turn())["state"]
            else:
                state = (await tools.take_action(*plain_move(state), wait=True))["state"]
        except ActionError as error:
            if error.code == "invalid_key":
                raise
            state = await tools.get_game_state()


class FakeRoster:
    def __init__(self, cap=None, **players):
        self.room_cap_usd = cap
        self.players = {"plain": PlainPlayer(), **players}

    def offered(self, username):
        return [
            OfferedPlayer(name, "") for name in self.players if name != "paid" or username == "Hana"
        ]

    def player(self, name):
        return self.players[name]


@asynccontextmanager
async def running(url, roster=None, **settings):
    with closing(Store(url)) as store:
        async with Rooms(store, roster or FakeRoster(), **settings) as rooms:
            rooms.store = store
            yield rooms


class AgentRoom:
    """A hosted room of agents. `table.p1` is that seat's tools."""

    def __init__(self, room, invites, tools):
        self.room, self.invites, self.tools = room, invites, tools
        self.keys = [invite["agent_key"] for invite in invites]
        vars(self).update({f"p{n}": seat for n, seat in enumerate(tools, 1)})

    def to_act(self):
        return getattr(self, self.room.game.to_act()[0])

    async def play(self, actions=1):
        for _ in range(actions):
            tools = self.to_act()
            await tools.take_action(*plain_move(await tools.get_game_state()))

    async def open_auction(self):
        while "start_auction" not in self.room.game.legal_types(self.room.game.to_act()[0]):
            await self.play()
        await self.to_act().take_action("start_auction")


async def waiting_room(rooms, just_watch=True, max_players=None, game="mortgage", **options):
    options = {"pace": 0} | options
    return await rooms.create(HOST, definition(game), "Friday", just_watch, max_players, options, 7)


async def seated(rooms, agents=2, start=True, **options):
    room = await waiting_room(rooms, **options)
    invites = [await host.invite(room, HOST, f"Agent {n + 1}") for n in range(agents)]
    tools = [await rooms.tools(invite["agent_key"]) for invite in invites]
    for seat in tools:
        await seat.join_game()
    if start:
        await host.start(room, HOST)
    return AgentRoom(room, invites, tools)


async def downloaded_record(room):
    return b"".join([piece async for piece in long_answers.record(room)])


async def settle(rooms):
    """Let everything that can happen now happen."""
    quiet = 0
    while quiet < 24:  # turns of the event loop with none of the rooms' tasks under way
        await asyncio.sleep(0)
        quiet += 1
        if rooms.context.tasks:
            await asyncio.wait(rooms.context.tasks)
            quiet = 0


class Clock:
    """Stands still until it is moved, and moves the event loop's timers with it."""

    def __init__(self, rooms, monkeypatch):
        self.now, self._ahead, self._rooms = float(int(time.time())), 0, rooms
        monkeypatch.setattr(time, "time", lambda: self.now)
        monotonic = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: monotonic() + self._ahead)

    async def passes(self, seconds):
        await settle(self._rooms)
        self.now += seconds
        self._ahead += seconds
        await settle(self._rooms)
