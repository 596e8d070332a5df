"""Short games at a table in this process, for the tests of whatever takes a seat."""

from contextlib import asynccontextmanager
from functools import cache, partial

import anyio

from arena import Bot, Game, load_game
from arena.play.bot import seat_seed
from arena.players.protocol import SeatContext
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.registry import Rooms
from bots.runtime.bot_player import BotPlayer
from tests.servers import PATIENCE

NAMES = ["Ada", "Bob"]


class Passive(Bot):
    def decide(self, view):
        return view.default_action()


@cache
def definition():
    return load_game("mortgage")


@cache
def deed_first_seed():
    """A seed whose first roll, no double, brings p1 to a deed for sale."""
    for seed in range(100):
        game = Game(definition(), players=NAMES, seed=seed)
        game.apply("p1", "roll_dice")
        if {"buy_property", "end_turn"} <= set(game.legal_types("p1")):
            return seed
    raise AssertionError


@asynccontextmanager
async def table(rounds=1, names=NAMES, seed=None, **options):
    options = {"strict_order": True, "round_limit": rounds} | options
    async with Rooms() as rooms:
        seed = deed_first_seed() if seed is None else seed
        room = rooms.open_table(definition(), players=names, seed=seed, options=options)
        try:
            yield room
        finally:
            rooms.forget(room)


def context_at(room, seat="p1", **more):
    return SeatContext(
        SeatTools.local(room, seat),
        seat_seed(room.game.seed, seat),
        off_the_clock=partial(room.off_the_clock, seat),
        **more,
    )


async def play_out(room, player, context):
    """Play p1 against a seat that only takes defaults. What p1 raises comes out unwrapped."""
    raised = None
    with anyio.fail_after(PATIENCE):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(BotPlayer(Passive).play, context_at(room, "p2"))
            try:
                await player.play(context)
            except Exception as error:
                raised = error
            tasks.cancel_scope.cancel()
    if raised:
        raise raised
    return context.usage


async def played(player, rounds=1, options=None, **more):
    """The usage and p1's moves, after a whole short game."""
    async with table(rounds, **(options or {})) as room:
        usage = await play_out(room, player, context_at(room, **more))
        assert room.game.over
        return usage, [move for move in room.moves if move.seat == "p1"]


def types(moves):
    return [move.type for move in moves]
