"""Train the champion from nothing. Run it again to go on from where it stopped."""

import argparse
import os
import pickle
import shutil
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from arena.files.durable import replace_file
from benchmarks.champion.league import answered_offers, first_guess, fit_acceptance
from benchmarks.champion.self_play import USUAL, Learner, new_games, untrained
from bots.reference.champion import Champion
from bots.reference.learned.features import features
from bots.reference.learned.weights import Value, Weights, load_weights

LEARNERS = 2  # each plays games of its own; their weights are averaged after every stage
SPELLS = 5  # of playing and learning, in a stage
FIRST_RATE, LAST_RATE = 1.5e-3, 3e-5
BLOCK = 5  # league games in a file


def train_value(folder: Path, stages: int, pool: Executor) -> Path:
    """Play the stages of self-play that the folder lacks, and return the file of weights."""
    rng, path = np.random.default_rng(0), folder / "learners.pickle"
    games = new_games(USUAL[0], rng)
    names = features(games.board, games.positions)[0]
    start, guess = untrained(len(names), rng), first_guess(rng)
    learners = [Learner(Value(*map(np.copy, start)), seed) for seed in range(LEARNERS)]
    if path.exists():
        learners = pickle.loads(path.read_bytes())
    for stage in range(learners[0].spells // SPELLS, stages):
        rate = LAST_RATE + (FIRST_RATE - LAST_RATE) * (1 - (stage + 1) / stages) ** 1.5
        learners = list(pool.map(partial(_learn, rate=rate), learners))
        for copies in zip(*[learner.value for learner in learners], strict=True):
            mean = np.mean(copies, axis=0)
            for weights in copies:
                weights[:] = mean
        _save(Weights(learners[0].value, guess, names), folder / "weights-0.npz")
        replace_file(path, pickle.dumps(learners))
        played = sum([learner.games_ended for learner in learners])
        print(f"Stage {stage + 1} of {stages}: {played:,} games of self-play", flush=True)
    return folder / "weights-0.npz"


def _learn(learner: Learner, rate: float) -> Learner:
    learner.learn(SPELLS, rate)
    return learner


def train_acceptance(folder: Path, seasons: int, games: int, pool: Executor) -> Path:
    """Play the league's seasons that the folder lacks, and return the last file of weights."""
    for season in range(1, seasons + 1):
        if (folder / f"weights-{season}.npz").exists():
            continue
        blocks = [range(first, min(first + BLOCK, games)) for first in range(0, games, BLOCK)]
        list(pool.map(partial(_play_block, folder, season), blocks))
        files = sorted(folder.glob("offers-*.pickle"))
        offers = np.array([row for file in files for row in pickle.loads(file.read_bytes())])
        acceptance = fit_acceptance(offers.astype(np.float32), np.random.default_rng(season))
        last = load_weights(folder / f"weights-{season - 1}.npz")
        _save(last._replace(acceptance=acceptance), folder / f"weights-{season}.npz")
        print(f"Season {season} of {seasons}: {len(offers):,} answered offers", flush=True)
    return folder / f"weights-{seasons}.npz"


def _play_block(folder: Path, season: int, numbers: range) -> None:
    path, weights = folder / f"offers-{season}-{numbers[0]}.pickle", f"weights-{season - 1}.npz"
    if not path.exists():
        games = [answered_offers(f"league/{season}/{n}", folder / weights) for n in numbers]
        replace_file(path, pickle.dumps([row for rows in games for row in rows]))


def _save(weights: Weights, path: Path) -> None:
    weights.save(path.with_suffix(".part.npz"))
    path.with_suffix(".part.npz").replace(path)


def _count(text: str) -> int:
    if not text.isdigit() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of your own, for the work so far")
    parser.add_argument("--stages", type=_count, default=56, help="of self-play")
    parser.add_argument("--seasons", type=_count, default=3, help="of league games")
    parser.add_argument("--games", type=_count, default=50, help="in a season")
    parser.add_argument("--out", type=Path, default=Champion.weights)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already fill the cores
    pool = ProcessPoolExecutor(LEARNERS, get_context("spawn"))
    try:
        train_value(args.folder, args.stages, pool)
        shutil.copyfile(train_acceptance(args.folder, args.seasons, args.games, pool), args.out)
    finally:
        pool.shutdown(cancel_futures=True)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
