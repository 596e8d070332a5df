"""Play traders, passive players and sleepers against each other, and fit the luck model."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from arena.analysis.luck_model.model import WEIGHTS, load_luck_model
from arena.analysis.win_model.network import load_network
from benchmarks.win_model.luck_games import luck_block
from benchmarks.win_model.luck_learning import EPOCHS, learn_luck, luck_sets_of, styles_of, widened
from benchmarks.win_model.self_play import BLOCK
from bots.reference import REFERENCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=26_000)
    parser.add_argument("--seed", default="fit luck")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    parser.add_argument("--start", type=Path, help="a luck model; by default, the win model")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    count, console = -(-args.games // BLOCK), Console(stderr=True)
    with ProcessPoolExecutor() as pool:
        blocks = pool.map(partial(luck_block, args.seed, cache=args.cache), range(count))
        games = [g for block in track(blocks, "Playing", count, console=console) for g in block]
    names, rng = games[0].names, np.random.default_rng(0)
    start = load_luck_model(args.start) if args.start else widened(load_network(), len(names), rng)
    styles = styles_of(games)
    known = {bot: style for bot, style in styles.items() if bot in REFERENCE}
    sets = luck_sets_of(games, styles)
    del games
    print(f"{sum(len(each.features) for each in sets):,} positions")
    for epoch, model in enumerate(learn_luck(sets, start, EPOCHS, rng), 1):
        print(f"Pass {epoch} of {len(EPOCHS)}, {time.process_time():.0f} CPU-seconds in")
        if epoch == len(EPOCHS):
            model._replace(known=known).save(args.out, names)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
