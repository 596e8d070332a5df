"""Plays stored moves from a seed, and takes digests of all that a program sees on the way."""

import hashlib
import json

from arena import Game, load_game
from tests.promises.shapes import cut_to

STRETCH = 100  # moves a digest, so that a failure says roughly where the games part


def observations_of(script):
    """After each move: its events by type, the public state, and what the seat may do next."""
    players = [f"Player {n + 1}" for n in range(script["players"])]
    game = Game(load_game(script["game"]), players, script["seed"], script["options"])
    for seat, type, payload in script["moves"]:
        events = game.apply(seat, type, payload)
        mover = next(iter(game.to_act()), None)
        yield {
            "events": [{event["type"]: event} for event in events],
            "payload": {type: game.last_action.payload},
            "state": game.public(),
            "secrets": game.secrets(),
            "legal": mover and game.legal_types(mover),
        }


def digests_of(script, shape):
    """One for each stretch of moves. Fields that the shape lacks are new, and are left out."""
    digest, found = hashlib.sha256(), []
    for number, seen in enumerate(observations_of(script), 1):
        digest.update(json.dumps(cut_to(shape, seen), sort_keys=True).encode())
        if number % STRETCH == 0 or number == len(script["moves"]):
            found.append(digest.hexdigest()[:12])
    return found
