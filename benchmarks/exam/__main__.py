"""Measures how well the exam ranks bots that it has never met, and the calls that it saves."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.stats import spearmanr

from arena.analysis.intervals import wilson
from arena.engine.model.definition import Json
from arena.exam.positions import STANDARD_FILE, PositionSet
from arena.exam.results import reference_losses
from arena.files.durable import JsonLinesFile
from arena.tournament.running.batches import run_each
from arena.tournament.running.workers import open_workers
from benchmarks.exam import held_out
from benchmarks.exam.held_out import HELD_OUT, WEAKNESSES
from benchmarks.exam.measuring import play_games, sit_position
from benchmarks.exam.standard_set import standard_grader
from benchmarks.matches import print_heading, print_row

LEAST_SPEARMAN, LEAST_SAVING, MOST_GRADING_SECONDS = 0.9, 20, 300
APART = 0.06  # pairs whose win shares are closer are left out of the saving
GAMES_AT_ONCE, RESAMPLES = 20, 300

Column = NDArray[np.float64]
Columns = dict[str, dict[str, Column]]  # by bot and field, in the order of their numbers


def _rows(path: Path) -> dict[tuple[str, int], Json]:
    return {(row["bot"], row["number"]): row for rows in JsonLinesFile(path).read() for row in rows}


def _work_off(path: Path, pieces: Iterable[Callable[[], list[Json]]], jobs: int | None) -> None:
    async def work() -> None:
        async with open_workers(jobs, None, print) as workers:
            await run_each(workers, pieces, JsonLinesFile(path).add)

    asyncio.run(work())


def _columns(path: Path, numbers: dict[str, range], *fields: str) -> Columns:
    rows = _rows(path)
    return {
        bot: {field: np.array([rows[bot, n][field] for n in wanted], float) for field in fields}
        for bot, wanted in numbers.items()
    }


def games_of(path: Path, counts: dict[str, int], seed: str, jobs: int | None) -> Columns:
    known = _rows(path)
    pieces = [
        partial(play_games, bot, seed, missing)
        for first in range(0, max(counts.values()), GAMES_AT_ONCE)
        for bot, count in counts.items()
        if (missing := [n for n in range(count)[first:][:GAMES_AT_ONCE] if (bot, n) not in known])
    ]
    _work_off(path, pieces, jobs)
    return _columns(path, {bot: range(n) for bot, n in counts.items()}, "win", "calls", "actions")


def exams_of(path: Path, exam: PositionSet, jobs: int | None) -> Columns:
    known, grader = {number for _, number in _rows(path)}, standard_grader()
    left = [position for position in exam.positions if position.number not in known]
    _work_off(path, [partial(sit_position, grader, position) for position in left], jobs)
    numbers = dict.fromkeys(HELD_OUT, range(1, len(exam.positions) + 1))
    return _columns(path, numbers, "loss", "calls", "actions", "seconds")


def savings(games: Columns, exams: Columns, unit: str) -> list[float]:
    """Return, for each pair far enough apart, the games' calls over the exam's to tell them apart.

    Either needs a sample of variance / difference², times a constant for the confidence. A pair
    that the exam puts in the wrong order counts as 0.
    """
    found = []
    for pair in combinations(games, 2):
        worse, better = sorted(pair, key=lambda bot: games[bot]["win"].mean())
        apart = games[better]["win"].mean() - games[worse]["win"].mean()
        if apart >= APART:
            gaps = exams[worse]["loss"] - exams[better]["loss"]
            game_calls = sum(games[bot][unit].mean() for bot in pair)
            exam_calls = sum(exams[bot][unit].mean() for bot in pair)
            by_games = game_calls * sum(games[bot]["win"].var() for bot in pair) / apart**2
            is_right = gaps.mean() > 0
            found.append(by_games * gaps.mean() ** 2 / gaps.var() / exam_calls if is_right else 0.0)
    return found


def figures(games: Columns, exams: Columns) -> list[float]:
    """Return Spearman's correlation, and the median saving in calls and in single actions."""
    shares = [games[bot]["win"].mean() for bot in games]
    rank = spearmanr(shares, [-exams[bot]["loss"].mean() for bot in games]).statistic
    return [
        float(rank),
        *(float(np.median(savings(games, exams, u))) for u in ("calls", "actions")),
    ]


def intervals(games: Columns, exams: Columns) -> NDArray[np.float64]:
    """Return the 95% intervals of the figures, from resampling the games and the positions."""
    chance, size = np.random.default_rng(0), len(next(iter(exams.values()))["loss"])

    def picked(columns: dict[str, Column], rows: NDArray[np.int64]) -> dict[str, Column]:
        return {field: column[rows] for field, column in columns.items()}

    found = []
    for _ in range(RESAMPLES):
        positions = chance.integers(size, size=size)
        some_games = {
            bot: picked(each, chance.integers(len(each["win"]), size=len(each["win"])))
            for bot, each in games.items()
        }
        found.append(figures(some_games, {bot: picked(exams[bot], positions) for bot in exams}))
    return np.asarray(np.percentile(found, [2.5, 97.5], axis=0)).T


def print_bots(games: Columns, exams: Columns) -> None:
    print_heading("Bot", "Weakness", "Games", "Wins", "Exam loss", "Calls a game", "A position")
    told = {
        name: weakness.__doc__ or ""
        for name, (_, weakness) in zip(HELD_OUT, WEAKNESSES, strict=True)
    }
    for bot in sorted(games, key=lambda bot: -games[bot]["win"].mean()):
        wins, loss = games[bot]["win"], 100 * exams[bot]["loss"]
        low, high = wilson(wins.sum(), len(wins))
        print_row(
            f"`{bot.split()[0]}`",
            told[bot].rstrip("."),
            f"{len(wins):,}",
            f"{wins.mean():.1%} ({low:.1%} to {high:.1%})",
            f"{loss.mean():.1f} ± {1.96 * loss.std(ddof=1) / len(loss) ** 0.5:.1f}",
            f"{games[bot]['calls'].mean():.0f}",
            f"{exams[bot]['calls'].mean():.1f}",
        )


def main(
    games: Annotated[int, typer.Option(help="For each weakened banker.")] = 1200,
    slow_games: Annotated[int, typer.Option(help="For each weakened planner or champion.")] = 240,
    seed: str = "exam-truth-1",
    positions: Annotated[Path, typer.Option(help="The set's file.")] = STANDARD_FILE,
    out: Annotated[Path, typer.Option(help="Keeps what is done, to go on from.")] = Path(
        "results/exam"
    ),
    jobs: int | None = None,
) -> None:
    exam = PositionSet.read(positions)
    bots = hashlib.sha256(Path(held_out.__file__).read_bytes()).hexdigest()[:8]
    drawn = hashlib.sha256(positions.read_bytes()).hexdigest()[:8]
    counts = {bot: games if bot.startswith("banker") else slow_games for bot in HELD_OUT}
    exams = exams_of(out / f"exams-{drawn}-{bots}.jsonl", exam, jobs)
    played = games_of(out / f"games-{seed}-{bots}.jsonl", counts, seed, jobs)

    print_bots(played, exams)
    print_heading("Reference bot", "Exam loss")
    for bot in exam.recipe.reference_bots:
        print_row(f"`{bot}`", f"{100 * np.mean(reference_losses(bot, exam.positions)):.1f}")
    found, saved = figures(played, exams), savings(played, exams, "calls")
    print_heading("Figure", "Measured")
    labels = "Spearman", "Median saving, in calls", "Median saving, in single actions"
    for label, value, (low, high) in zip(labels, found, intervals(played, exams), strict=True):
        print_row(label, f"{value:.3g} ({low:.3g} to {high:.3g})")
    print_row("Pairs in the right order", f"{np.count_nonzero(saved)} of {len(saved)}")
    print_row(
        "Quartiles of the saving", " and ".join(f"{q:.3g}" for q in np.percentile(saved, [25, 75]))
    )
    seconds = np.array([exams[bot]["seconds"] for bot in exams])
    all_new = seconds[seconds > 0].mean() * len(exam.positions)
    print_row("CPU-seconds to grade the dearest bot", f"{seconds.sum(axis=1).max():.0f}")
    print_row("CPU-seconds if every answer were new", f"{all_new:.0f}")
    met = {
        "Spearman": found[0] >= LEAST_SPEARMAN,
        "the saving in calls": found[1] >= LEAST_SAVING,
        "the time to grade": all_new <= MOST_GRADING_SECONDS,
    }
    if missed := [target for target, is_met in met.items() if not is_met]:
        raise SystemExit(f"Missed: {', '.join(missed)}.")


if __name__ == "__main__":
    typer.run(main)
