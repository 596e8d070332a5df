"""Prints a digest of each of some seeded games among the reference bots, on this build."""

import hashlib
import json
import sys

from arena import Game, load_game
from arena.builds import is_compiled
from bots.reference import REFERENCE
from bots.simulator.one_game import play_out

GAMES = ("mortgage", "classic", "speed", "pocket", "roundabout", "orbits", "ultimate")
TABLES = (
    ("landlord", "landlord", "landlord", "landlord"),
    ("banker", "banker", "banker", "landlord"),
    ("planner", "banker", "hoarder"),
    ("random", "lowballer", "staller", "banker"),
    tuple(REFERENCE)[3:7],
)


def digest_of(game_name, bots, seed, rounds=40):
    """Covers every move as the bot wrote it, notes included, and every event and fault."""
    options = {"round_limit": rounds, "strict_order": True}
    game = Game(load_game(game_name), list("ABCD")[: len(bots)], seed, options)
    digest = hashlib.sha256()

    def watch(game, seat, action):
        step = [seat, action.type, action.payload, action.note, game.table.events]
        # As in JSON, 5.0 is 5: compiled code keeps as a float what is declared to be one.
        digest.update(repr(json.loads(json.dumps(step), parse_int=float)).encode())

    faults = play_out(game, bots, watch).first_fault
    digest.update(json.dumps(game.snapshot()).encode())
    return f"{digest.hexdigest()[:12]} {faults}".strip()


def digests_of(game_name):
    return {
        f"{' '.join(table)} {seed}": digest_of(game_name, [REFERENCE[bot] for bot in table], seed)
        for table in TABLES
        for seed in range(3 if game_name == "mortgage" else 1)
    }


if __name__ == "__main__":
    print(json.dumps({"compiled": is_compiled(), "digests": digests_of(sys.argv[1])}))
