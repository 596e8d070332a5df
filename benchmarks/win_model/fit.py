"""Play the reference bots against each other, and fit the win model's weights to their games."""

import argparse
import time
from pathlib import Path

from arena.analysis.win_model.network import WEIGHTS
from benchmarks.win_model.learning import learn, lessons_of
from benchmarks.win_model.self_play import samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=42_000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps played games")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--no-planner", action="store_true", help="it needs weights that fit")
    asked = parser.parse_args()
    lessons = lessons_of(samples("fit", asked.games, True, asked.cache, not asked.no_planner))
    print(f"{sum(len(lesson.features) for lesson in lessons):,} positions")
    for epoch, network in enumerate(learn(lessons, asked.epochs), 1):
        print(f"Pass {epoch} of {asked.epochs}, {time.process_time():.0f} CPU-seconds in")
        if epoch == asked.epochs:
            network.save(asked.out, lessons[0].names)
    print(f"Wrote {asked.out}")


if __name__ == "__main__":
    main()
