"""python -m benchmarks.training [ROUNDS]: the training environments' steps a CPU-second.

It times the build that is in use. ARENA_PLAIN=1 makes that plain Python.
"""

import sys
import time
from collections.abc import Iterator
from itertools import count
from random import Random
from statistics import median

from arena.builds import is_compiled
from arena.rl import SingleSeatEnv, env

ROUNDS = 5
SECONDS = 2.0  # of each environment in each round
WARM_UP = 50  # steps, in which a board's tables are worked out

# Each yields after every action that a learner chose: whether that action completed a move.
Steps = Iterator[bool]


def one_seat(game: str, shaping: bool) -> Steps:
    single, random = SingleSeatEnv(game, "hoarder", shaping=shaping), Random(0)
    for seed in count():
        seen, _ = single.reset(seed=seed)
        ended = False
        while not ended:
            version = single.game.version
            seen, _, ended, _, _ = single.step(random.choice(seen["action_mask"].nonzero()[0]))
            yield single.game.version != version


def all_seats(game: str, shaping: bool) -> Steps:
    table, random = env(game, shaping=shaping), Random(0)
    for seed in count():
        table.reset(seed=seed)
        for _ in table.agent_iter():
            seen, _, ended, _, _ = table.last()
            assert seen is not None
            version = table.game.version
            table.step(None if ended else random.choice(seen["action_mask"].nonzero()[0]))
            if not ended:
                yield table.game.version != version


def timed(steps: Steps) -> tuple[float, float]:
    """Return the steps and the moves of one CPU-second."""
    began, made = time.process_time(), []
    while (spent := time.process_time() - began) < SECONDS:
        made.append(next(steps))
    return len(made) / spent, sum(made) / spent


def main(rounds: int = ROUNDS) -> None:
    settings = [("mortgage", False), ("classic", False), ("ultimate", False), ("mortgage", True)]
    runs = {
        f"{name}, {game}{', shaping' * shaping}": play(game, shaping)
        for game, shaping in settings
        for name, play in (("SingleSeatEnv", one_seat), ("env", all_seats))
    }
    for steps in runs.values():
        for _ in range(WARM_UP):
            next(steps)
    # They take turns, so that a change in the machine's speed falls on all alike.
    rates = [{name: timed(steps) for name, steps in runs.items()} for _ in range(rounds)]
    print(f"{'Compiled' if is_compiled() else 'Plain'}: median (least to most) of {rounds} rounds")
    for name in runs:
        taken, moves = zip(*[each[name] for each in rates], strict=True)
        print(
            f"{name:34} {median(taken):6,.0f} steps ({min(taken):,.0f} to {max(taken):,.0f}), "
            f"{median(moves):,.0f} moves"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
