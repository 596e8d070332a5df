"""Audits random play on every mix of the modules: python -m benchmarks.fuzz [GAMES] [FIRST]."""

import sys
import time
from collections import Counter
from functools import cache
from random import Random

from arena import Game, load_game
from arena.testing import scenario
from arena.testing.audit import audit

MODULES = ("loans", "corporations", "mortgages", "sell_buildings", "even_building", "speed_die")
ACTIONS_A_GAME = 100

_load = cache(load_game)


def dealt(seed: int, modules: dict[str, bool]) -> Game:
    """Return a random game in mid-play, short of cash, so that debts and deals come at once."""
    rng = Random(seed)
    definition = _load("mortgage")
    seats = [f"p{n + 1}" for n in range(rng.choice((2, 3, 3, 4, 4, 6)))]
    groups: dict[str, list[str]] = {}
    for tile in definition.tiles:
        if tile.price:
            groups.setdefault(f"{tile.kind} {tile.group}", []).append(tile.id)
    owns: dict[str, dict[str, int]] = {seat: {} for seat in seats}
    for name, tiles in groups.items():
        if rng.random() < 0.4:
            level = rng.choice((0, 1, 3, 5)) if name.startswith("street") else 0
            owns[rng.choice(seats)] |= dict.fromkeys(tiles, level)
        else:
            for id in tiles[rng.randrange(2) :]:
                owns[rng.choice(seats)][id] = 0
    built = sum(level % 5 for held in owns.values() for level in held.values())
    options = modules | {
        "auctions": rng.choice(("required", "optional", "off")),
        "speed_die_from_start": True,
        "strict_order": rng.random() < 0.2,
        "house_stock": rng.choice((0, 6 * (built // 6 + 1))),
        "loan_rates": {"5": 25},
        "round_limit": 8,
    }
    cash = {seat: rng.choice((0, 50, 300, 1500)) for seat in seats}
    return scenario(
        definition, players=len(seats), cash=cash, owns=owns, options=options, seed=seed
    )


def main(games: int = 20_000, first: int = 0) -> None:
    seen: Counter[str] = Counter()
    faults = 0
    for seed in range(first, first + games):
        mix = {name: bool(seed >> bit & 1) for bit, name in enumerate(MODULES)}
        game = dealt(seed, mix)
        try:
            seen += audit(game, seed, ACTIONS_A_GAME, thorough=0.01)
        except Exception as fault:
            faults += 1
            print(f"seed {seed}, action {game.version}: {fault!r}", flush=True)
    actions = sum(count for name, count in seen.items() if not name.startswith("event"))
    print(f"{games:,} games, {actions:,} actions, {faults} faults, {time.process_time():.0f} CPU-s")
    print(", ".join(f"{name} {count:,}" for name, count in sorted(seen.items())))
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
