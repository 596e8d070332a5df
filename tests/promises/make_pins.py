"""Pins a new release: python -m tests.promises.make_pins FOLDER. An old one's are never remade."""

import gzip
import json
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from arena import Action, Game, load_game
from arena.testing import random_action
from tests.promises import interface, routes
from tests.promises.documented import only_documented
from tests.promises.parts import PARTS, SERVER_PARTS
from tests.promises.scripted_games import digests_of, observations_of
from tests.promises.shapes import shape_of
from tests.servers import LiveServer
from tests.spectator.every_route import TABLE

MOST_MOVES = 400
# Release 1's scripts, on every board, still hold its fields. A few are enough for newer ones.
BOARDS = ("mortgage", "pocket", "ultimate")


def scripted(release, name, players, options):
    """A game of random legal moves, which the host ends if it goes on too long."""
    seed = f"pin {release} {name}"
    game, rng = Game(load_game(name), "ABCDEF"[:players], seed, options), Random(seed)
    moves = [["p1", "set_orders", {"auto_roll": True, "buy_keeping": 200, "bid_percent": 80}]]
    game.apply(*moves[0])
    while not game.over:
        seat = game.to_act()[0]
        view = game.view(seat)
        action = random_action(view, rng, busy=0.5)
        if action.type == "propose_trade":  # random play gives no offer a ceiling
            with_ceiling = Action(action.type, action.payload | {"up_to": 300})
            action = with_ceiling if view.allows(with_ceiling) else action
        move = [seat, action.type, action.payload]
        moves.append(move if len(moves) < MOST_MOVES else ["host", "end_game", None])
        game.apply(*moves[-1])
    return {"game": name, "players": players, "seed": seed, "options": options, "moves": moves}


def games(release):
    poor = interface.EVERYTHING_ON | {"starting_cash": 600}  # so that some go bankrupt
    scripts = [scripted(release, name, 4, poor) for name in BOARDS]
    shape = {}
    for script in scripts:
        shape_of(list(observations_of(script)), shape)
    return {"shape": shape, "games": [s | {"digests": digests_of(s, shape)} for s in scripts]}


def main(folder):
    folder.mkdir()
    described = {name: describe() for name, describe in PARTS.items()}
    for things in (*described["python names"].values(), described["handed objects"]):
        things |= {name: only_documented(name, members) for name, members in things.items()}
    with TemporaryDirectory() as data, closing(LiveServer(Path(data))) as server:
        described |= {name: describe(server) for name, describe in SERVER_PARTS.items()}
        answers = {
            route: {"body": entry.body}
            | {"answer": routes.answer_to(server, server.host(), route, entry.body)}
            for route, entry in TABLE.items()
        }
    for name, pins in (("interface.json", described), ("routes.json", answers)):
        (folder / name).write_text(one_entry_a_line(pins), "utf-8")
    scripts = json.dumps(games(folder.name)).encode()
    (folder / "games.json.gz").write_bytes(gzip.compress(scripts, mtime=0))


def one_entry_a_line(pins, depth=0):
    if depth == 3 or not isinstance(pins, dict) or not pins:
        return json.dumps(pins)
    margin = "\n" + " " * (depth + 1)
    lines = [f"{json.dumps(key)}: {one_entry_a_line(pins[key], depth + 1)}" for key in pins]
    return "{" + margin + f",{margin}".join(lines) + "}" + "\n" * (depth == 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
