"""Measures what common dice, cutting short and taking luck off do to a rollout's noise and cost."""

import random
import time
from collections.abc import Sequence

import numpy as np

from arena import Game
from arena.analysis.luck import luck_along
from arena.analysis.rollouts.playing import play, play_until, seat_bots
from arena.analysis.rollouts.values import MOST_ROUNDS
from arena.analysis.winning import win_probabilities
from arena.cli.reviewer import review_bots
from arena.engine.model.definition import Json
from arena.records.positions import with_fresh_dice
from arena.review.disagreements import Disagreement, disagreements_of
from arena.review.lines import Line
from benchmarks.review.games import moves_to_the_end
from benchmarks.review.reviews import table_record
from bots.reference import Banker

CUTS = (0, 3, 8, 12, 20, MOST_ROUNDS)  # rounds
EACH_SEAT = 2  # disagreements, drawn from those that the win model puts at a point or more
PAIRS = 100
LUCK_PAIRS = 12  # of those, since they cost far more


def measure_seat(seed: str, bots: Sequence[str], seat: str) -> Json:
    """Return, for a few of a seat's disagreements, every rollout's value and time at each cut."""
    found, _ = disagreements_of(table_record(seed, bots, "mortgage"), seat, review_bots())
    large = [each for each in found if abs(each.modelled[0] - each.modelled[1]) >= 0.01]
    drawn = random.Random(seed + seat).sample(large, min(EACH_SEAT, len(large)))
    return {"disagreements": [_measure(each, f"savings {seed}") for each in drawn]}


def _measure(found: Disagreement, seed: str) -> Json:
    decision, lines = found.decision, (found.coached, found.decision.played)
    dice = [f"{seed} {decision.position.version}/{number}" for number in range(PAIRS)]
    stops = [decision.position.round + cut for cut in CUTS]
    return {
        "cuts": [[_at_cuts(line, each, decision.seat, stops) for each in dice] for line in lines],
        "luck": [
            [_less_luck(ln, each, decision.seat) for each in dice[:LUCK_PAIRS]] for ln in lines
        ],
    }


def _begin(line: Line, dice: str) -> Game:
    game = with_fresh_dice(line.position, dice)
    if line.forced:
        play(game, *line.forced)
    return game


def _at_cuts(line: Line, dice: str, seat: str, stops: list[int]) -> list[tuple[float, float]]:
    """Return the seat's chance at each stop of one rollout, and the CPU time to play that far."""
    game, seconds, values = _begin(line, dice), 0.0, []
    seated = seat_bots(game, [Banker] * len(game.seats), dice)
    for stop in stops:
        began = time.process_time()
        play_until(game, seated, stop)
        seconds += time.process_time() - began
        values.append((win_probabilities(game)[seat], seconds))
    return values


def _less_luck(line: Line, dice: str, seat: str) -> tuple[float, float, float]:
    """Return the seat's win in a whole rollout, its luck, and the CPU time to measure that."""
    game = _begin(line, dice)
    moves = [move[:3] for move in moves_to_the_end(game, [Banker] * len(game.seats))]
    began = time.process_time()
    luck = luck_along(game, moves)[seat]
    return win_probabilities(game)[seat], luck, time.process_time() - began


def savings_rows(disagreements: list[Json]) -> list[list[str]]:
    """Return a row for each way of rolling out: its variance, time, worth and bias."""
    cuts = np.array([each["cuts"] for each in disagreements])  # by case, line, pair, cut, figure
    values, seconds = cuts[..., 0], 2 * cuts[..., 1].mean(axis=(0, 1, 2))
    losses = values[:, 0] - values[:, 1]
    variances = losses.var(axis=1, ddof=1).mean(axis=0)

    def row(name: str, variance: float, time: float, bias: str = "none") -> list[str]:
        gain = variances[-1] * seconds[-1] / (variance * time)
        return [name, f"{variance:.3f}", f"{1000 * time:.0f}", f"{gain:.2g}", bias]

    apart = values[..., -1].var(axis=2, ddof=1).sum(axis=1).mean()
    wins, luck, luck_seconds = np.moveaxis(np.array([e["luck"] for e in disagreements]), -1, 0)
    left = [(v[:, 0] - v[:, 1]).var(axis=1, ddof=1).mean() for v in (wins - luck, wins)]
    rows = [
        row("To the end, on other dice", apart, seconds[-1]),
        row("To the end", variances[-1], seconds[-1]),
        row(
            "To the end, less luck",
            variances[-1] * left[0] / left[1],
            seconds[-1] + 2 * luck_seconds.mean(),
        ),
    ]
    for at in range(len(CUTS) - 2, 0, -1):
        bias = _bias(losses[..., -1] - losses[..., at])
        rows.append(row(f"{CUTS[at]} rounds", variances[at], seconds[at], bias))
    return [*rows, ["The win model alone", "", "", "", _bias(losses[..., -1] - losses[..., 0])]]


def _bias(misses: np.ndarray) -> str:
    """Word the root mean square of a cut's bias, in points, with the dice's own part taken off."""
    squares = misses.mean(axis=1) ** 2 - misses.var(axis=1, ddof=1) / misses.shape[1]
    margin = 2 * squares.std(ddof=1) / len(squares) ** 0.5
    low, size, high = (100 * max(0, squares.mean() + side * margin) ** 0.5 for side in (-1, 0, 1))
    return f"{size:.1f} ({low:.1f} to {high:.1f})"
