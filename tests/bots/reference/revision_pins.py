"""Pins how each reference bot plays at its revision, as a digest of each of a few seeded games.

To write the pins: python -m tests.bots.reference.revision_pins [--amend]
It refuses new play under an old revision. `--amend` allows that, for one not yet released.
"""

import hashlib
import json
import sys
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from arena import Game, load_game
from arena.play.bot import seat_seed
from arena.testing import scenario
from bots.reference import REFERENCE, RandomBot

PINS = Path(__file__).with_name("revision_pins.json")
COMMAND = "python -m tests.bots.reference.revision_pins"
# The game, its players, their cash, the share of the deeds that is dealt out, and the rounds.
GAMES = (
    ("mortgage", 4, 1500, 0.9, 100),
    ("mortgage", 4, 300, 1.0, 100),
    ("mortgage", 3, 500, 0.0, 100),
    ("mortgage", 2, 800, 0.8, 8),
    ("classic", 4, 600, 0.9, 100),
    ("speed", 3, 400, 0.7, 30),
)
# How many moves of each game are played, so that no bot takes much over a second.
MOVES = {"landlord": 1000, "banker": 1000, "hoarder": 400, "planner": 50, "champion": 70}
USUAL_MOVES = 150


def dealt_game(number):
    """With deeds dealt out, trading and building begin at once."""
    name, players, cash, share, rounds = GAMES[number]
    definition, rng = load_game(name), Random(number)
    seats = [f"p{n + 1}" for n in range(players)]
    owns = {seat: [] for seat in seats}
    for tile in Game(definition, seats).view("p1").plots:
        if rng.random() < share:
            owns[seats[int(rng.random() * players)]].append(tile)
    options = {"round_limit": rounds, "strict_order": True}
    cashes = dict.fromkeys(seats, cash)
    return scenario(
        definition, players=players, cash=cashes, owns=owns, options=options, seed=number
    )


def digest_of(name, number):
    """Of a game's first moves, less their notes. The third of three seats is `random`."""
    kind, game, digest = REFERENCE[name], dealt_game(number), hashlib.sha256()
    rival = "p3" if len(game.seats) == 3 else None
    bots = {
        seat: (RandomBot if seat == rival else kind)(seat_seed(game.seed, seat))
        for seat in game.seats
    }
    while not game.over and game.version < MOVES.get(name, USUAL_MOVES):
        seat = game.to_act()[0]
        action = bots[seat].decide(game.view(seat))
        game.apply(seat, action.type, action.payload)
        move = json.dumps([seat, action.type, action.payload], sort_keys=True)
        digest.update(repr(json.loads(move, parse_int=float)).encode())  # compiled, 5 may be 5.0
    return digest.hexdigest()[:10]


def pin_of(name):
    games = [digest_of(name, number) for number in range(len(GAMES))]
    return {"revision": REFERENCE[name].revision, "games": games}


@cache
def arithmetic():
    """A digest that is equal on machines whose sums and networks agree to the last bit."""
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__}".encode())
    for kind in (np.float32, np.float64):
        numbers = np.sin(np.arange(1, 64 * 64 + 1, dtype=kind)).reshape(64, 64)
        product = numbers @ numbers.T[::-1].copy() / 64
        for result in (product, numbers[0] @ numbers, np.exp(product), np.tanh(product)):
            digest.update(result.tobytes())
    return digest.hexdigest()[:10]


def plays_as_pinned(pin, pinned, same_arithmetic):
    """Where last bits differ, a close call may go the other way, so one game is let off."""
    changed = sum(now != then for now, then in zip(pin["games"], pinned["games"], strict=True))
    return changed <= (0 if same_arithmetic else 1)


def read_pins():
    return json.loads(PINS.read_text("utf-8"))


def write_pins(amend):
    pins = {name: pin_of(name) for name in REFERENCE}
    if not amend:
        old = read_pins()
        changed = [
            name
            for name, then in old["bots"].items()
            if pins[name]["revision"] <= then["revision"]
            and not plays_as_pinned(pins[name], then, old["arithmetic"] == arithmetic())
        ]
        if changed:
            sys.exit(
                f"These play differently, with no new revision: {', '.join(changed)}. Raise the "
                "`revision` of each, or pass --amend if no release has that revision yet."
            )
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(pin)}" for name, pin in pins.items())
    PINS.write_text(f'{{"arithmetic": "{arithmetic()}", "bots": {{\n{lines}\n}}}}\n', "utf-8")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--amend"]):
        sys.exit(__doc__)
    write_pins(amend=bool(sys.argv[1:]))
