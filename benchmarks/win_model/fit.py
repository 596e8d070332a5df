"""Play the reference bots against each other, and fit the win model's weights to their games."""

import argparse
import time
from pathlib import Path

from arena.analysis.win_model.network import WEIGHTS
from benchmarks.win_model.learning import learn, training_sets_of
from benchmarks.win_model.self_play import samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=42_000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--no-planner", action="store_true", help="it needs weights that fit")
    args = parser.parse_args()
    training_sets = training_sets_of(
        samples("fit", args.games, True, args.cache, not args.no_planner)
    )
    print(f"{sum(len(training_set.features) for training_set in training_sets):,} positions")
    for epoch, network in enumerate(learn(training_sets, args.epochs), 1):
        print(f"Pass {epoch} of {args.epochs}, {time.process_time():.0f} CPU-seconds in")
        if epoch == args.epochs:
            network.save(args.out, training_sets[0].names)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
