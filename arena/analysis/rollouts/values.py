"""A position's value to each seat, and the difference between two positions on the same dice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.analysis.intervals import CONFIDENCE, Interval, mean_interval, quantile
from arena.analysis.rollouts.playing import Forced, play, play_until, seat_bots
from arena.analysis.winning import chances_in
from arena.engine.errors import SetupError
from arena.engine.table import Table
from arena.play.bot import Bot
from arena.play.game import Game
from arena.records.positions import rollout_dice, with_fresh_dice

Bots = type[Bot] | Sequence[type[Bot]]  # one for every seat, or one each in seat order
Wins = NDArray[np.float64]

MOST_ROUNDS = 100  # where a rollout is cut if the game has no round limit


@dataclass(frozen=True, slots=True)
class Rollout:
    """Each seat's share of the wins in the games played on from a position."""

    games: int
    shares: dict[str, float]
    intervals: dict[str, Interval]  # 95%
    bots: list[str]  # in seat order, such as "banker, revision 2"


@dataclass(frozen=True, slots=True)
class Comparison:
    """A seat's share of the wins from two positions, each played on with the same dice."""

    games: int  # from each position
    first: float
    second: float
    error: float  # the standard error of the difference

    @staticmethod
    def of(first: Wins, second: Wins) -> "Comparison":
        """Compare one seat's wins in pairs of games that had the same dice."""
        games = len(first)
        error = float(np.std(first - second, ddof=1)) / math.sqrt(games) if games > 1 else math.inf
        error = error or 1.5 / games  # what no pair showed may still happen in about 3 of so many
        return Comparison(games, float(first.mean()), float(second.mean()), error)

    @property
    def difference(self) -> float:
        """How much more often the seat wins from the first position."""
        return self.first - self.second

    def interval(self, confidence: float = CONFIDENCE) -> Interval:
        """Return the interval for the difference."""
        margin = quantile(self.games - 1, confidence) * self.error
        return max(-1.0, self.difference - margin), min(1.0, self.difference + margin)


def rollout(
    game: Game, bots: Bots, games: int = 200, *, seed: int | str = 0, rounds: int | None = None
) -> Rollout:
    """Play on from a position many times, with fresh dice, and return each seat's share of wins.

    With `rounds`, each game stops after so many and the win model scores it. `game` is unchanged.
    """
    wins = rolled_out(game, bots, _numbers(games), seed, rounds)
    by_seat = dict(zip(game.seats, wins.T.tolist(), strict=True))
    return Rollout(
        games,
        {seat: math.fsum(each) / games for seat, each in by_seat.items()},
        {seat: mean_interval(each) for seat, each in by_seat.items()},
        [bot_label(bot) for bot in _by_seat(game, bots)],
    )


def compare(
    first: Game,
    second: Game,
    seat: str,
    bots: Bots,
    games: int = 200,
    *,
    seed: int | str = 0,
    rounds: int | None = None,
) -> Comparison:
    """Roll out two positions of one game on the same dice, and compare a seat's wins."""
    place = first.seats.index(first.view(seat).seat)
    numbers = _numbers(games)
    wins = []
    for game in (first, second):
        behind = max(first.round, second.round) - game.round  # so that both stop in one round
        cut = None if rounds is None else rounds + behind
        wins.append(rolled_out(game, bots, numbers, seed, cut)[:, place])
    return Comparison.of(*wins)


def rolled_out(
    game: Game,
    bots: Bots,
    numbers: range,
    seed: int | str = 0,
    rounds: int | None = None,
    forced: Forced | None = None,
) -> Wins:
    """Return each seat's part of the win in the numbered games, by game and seat.

    A seed and a number give the same dice from any position, so results can be paired and a
    sample can be extended. Each game begins with the `forced` move, if there is one.
    """
    kinds = _by_seat(game, bots)
    if rounds is not None and rounds < 0:
        raise SetupError(f"A rollout cannot stop after {rounds} rounds. Give 0 or more.")
    stop = game.round + (MOST_ROUNDS if rounds is None else rounds)

    def ends() -> Iterator[Table]:
        for number in numbers:
            dice = rollout_dice(seed, number)
            copy = with_fresh_dice(game, dice)
            if forced is not None:
                play(copy, *forced)
            play_until(copy, seat_bots(copy, kinds, dice), stop)
            yield copy.table

    return chances_in(ends())


def bot_label(bot: type[Bot]) -> str:
    """Return a bot's name, with its revision, or that of the bot which it subclasses."""
    base = next((each for each in bot.__mro__ if "revision" in vars(each)), None)
    if base is None:
        return _name(bot)
    label = f"{_name(base)}, revision {vars(base)['revision']}"
    return label if base is bot else f"{_name(bot)}, based on {label}"


def _name(bot: type) -> str:
    return bot.__name__.removesuffix("Bot").lower() or "bot"


def _numbers(games: int) -> range:
    if games < 1:
        raise SetupError(f"A rollout needs at least 1 game, not {games}.")
    return range(games)


def _by_seat(game: Game, bots: Bots) -> list[type[Bot]]:
    seats = len(game.seats)
    kinds: list[Any] = list(bots) if isinstance(bots, list | tuple) else [bots] * seats
    if not all(isinstance(kind, type) and issubclass(kind, Bot) for kind in kinds):
        raise SetupError("A rollout takes a bot's class, such as bots.reference.Banker.")
    if len(kinds) != seats:
        raise SetupError(f"The game has {seats} seats. Give one bot for all, or {seats} in order.")
    return kinds
