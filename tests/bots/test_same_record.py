"""One seed gives one record: in the simulator, through the tools in process, and over HTTP."""

from functools import partial

import anyio
import pytest

from arena import Action, Bot, Game, load_game
from arena.play.bot import seat_seed
from arena.records.steps import Move
from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import watching
from arena.rooms.registry import Rooms
from bots.reference import REFERENCE
from bots.remote.client import play_over_http
from bots.runtime.bot_player import BotPlayer
from bots.simulator.one_game import play_out
from tests.bots.tables import context_at
from tests.records.helpers import record_of

pytestmark = pytest.mark.anyio


class Unreliable(Bot):
    def decide(self, view):
        return [None, Action("pay_jail_fine"), Action("buy_property")][view.version % 4]


def players(kinds):
    return [BotPlayer(kind, trusted=kind is not Unreliable) for kind in kinds]


def in_the_simulator(definition, names, kinds, seed, options):
    moves = []

    def keep(game, seat, _):
        moves.append(Move(seat, game.last_action.type, game.last_action.payload))

    play_out(Game(definition, names, seed, options), kinds, keep)
    return record_of(definition, names, seed, options, moves)


async def in_process(definition, names, kinds, seed, options):
    async with Rooms() as rooms:
        room = rooms.open_table(definition, players=names, seed=seed, options=options)
        async with anyio.create_task_group() as seats:
            for seat, player in zip(room.game.seats, players(kinds), strict=True):
                seats.start_soon(player.play, context_at(room, seat))
        return await watching.full_record(room)


async def over_http(server, definition, names, kinds, seed, options):
    me = server.call(server.server.local_host)
    create = partial(server.rooms.create, options=options | {"pace": 0}, seed=seed)
    room = server.call(create, me, definition, "Same", True)
    invites = [server.call(host.invite, room, me, name) for name in names]
    for invite in invites:
        server.call(server.rooms.join_game, invite["agent_key"])
    server.call(host.start, room, me)
    async with anyio.create_task_group() as seats:
        for invite, player in zip(invites, players(kinds), strict=True):
            play = partial(play_over_http, seed=seat_seed(seed, invite["seat"]))
            seats.start_soon(play, player, server.url, invite["agent_key"])
    return server.call(watching.full_record, room)


async def three_records(server, game, bots, seed, options):
    kinds = [REFERENCE.get(name, Unreliable) for name in bots]
    names = [f"Seat {number}" for number in range(len(bots))]
    setting = load_game(game), names, kinds, seed, options | {"strict_order": True}
    return in_the_simulator(*setting), await in_process(*setting), await over_http(server, *setting)


@pytest.mark.parametrize(
    ("game", "bots", "rounds"),
    [
        ("mortgage", ["banker", "landlord", "unreliable"], 14),
        ("classic", ["random", "hoarder"], 5),
        ("ultimate", ["landlord", "random"], 3),
    ],
)
async def test_the_same_seed_gives_the_same_record(server, game, bots, rounds):
    simulated, local, remote = await three_records(server, game, bots, "7", {"round_limit": rounds})

    assert len(simulated.steps) > 4 * rounds
    assert simulated.digest() == local.digest() == remote.digest()
    assert simulated.result == local.result == remote.result
