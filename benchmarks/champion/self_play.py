"""Teaches the value network by temporal-difference learning, as it plays the simplified game."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.analysis.win_model.board_tables import Floats
from arena.engine.model.definition import Json
from arena.engine.setup import build_rules
from benchmarks.champion import quick_players
from benchmarks.champion.quick_games import QuickGames
from benchmarks.matches import definition_of
from benchmarks.win_model.learning import Adam
from bots.reference.learned.features import features
from bots.reference.learned.positions import Ints, Positions
from bots.reference.learned.weights import Value, of_rivals

WIDTHS = (64, 48)
BATCH = 256
TURNS = 24  # played in every game between two spells of learning
TRACE = 0.85  # how much of a turn's target is the next turn's, and not the network's view of it
KEPT = 0.5  # of the positions before a roll, and of those after it; neighbours are much alike


class Table(NamedTuple):
    """Rules to train on, and how many games of them are played at once."""

    game: str
    options: Json
    seats: list[int]
    games: int


USUAL = (
    Table("mortgage", {}, [4, 4, 4, 4, 4, 4, 3], 1024),
    Table("mortgage", {}, [2], 256),
    Table("classic", {}, [4, 4, 4, 3, 2], 192),
)
# One of these joins them in each spell.
OTHERS = (
    Table("mortgage", {}, [5, 6, 7, 8], 96),
    Table("pocket", {}, [4, 4, 3, 2], 192),
    Table("roundabout", {}, [4, 4, 3, 2], 192),
    Table("classic", {}, [5, 6, 8], 96),
    Table("orbits", {}, [4, 4, 3, 2], 192),
    Table("ultimate", {}, [4, 4, 3, 2], 128),
    Table("classic", {"mortgages": False, "sell_buildings": False}, [4, 3, 2], 96),
    Table("mortgage", {"loan_limit": 60, "loan_rates": {"5": 2, "10": 3, "15": 4}}, [4, 3, 2], 96),
    Table("mortgage", {"loan_rates": {"5": 8, "10": 9, "15": 10}, "salary": 300}, [4, 3, 2], 96),
)


class Samples(NamedTuple):
    """Positions to learn from. The last axis is the position's."""

    inputs: Floats
    solvent: Floats
    targets: Floats


class _Turn(NamedTuple):
    """One turn of every game at a table."""

    before: Floats  # the features of some games before the roll
    before_games: Ints
    solvent_before: Floats
    rolled: Floats  # the features of all after it
    solvent: Floats
    chances: Floats
    dealt: Floats  # the features of those with a deal, after it
    dealt_games: Ints
    random_deals: Ints
    random_building: Ints
    ended: Ints
    won: Floats


def new_games(table: Table, rng: Generator) -> QuickGames:
    rules = build_rules(definition_of(table.game), table.options)
    return QuickGames(rules, table.seats, table.games, rng)


def untrained(inputs: int, rng: Generator) -> Value:
    """Return a value network with random weights."""
    first, second = WIDTHS
    shapes = [(first, inputs), (first, 1), (second, first), (second, first), (second, 1)]
    spreads = [inputs**-0.5, 0, (2 * first) ** -0.5, (2 * first) ** -0.5, 0, 0.05, 0]
    drawn = map(rng.normal, [0] * len(spreads), spreads, [*shapes, (second,), (inputs,)])
    return Value(*[np.asarray(weights, dtype=np.float32) for weights in drawn])


def _play_turn(games: QuickGames, value: Value) -> _Turn:
    some = np.flatnonzero(games.rng.random(len(games.all)) < KEPT)
    waiting = games.positions.pick(some)
    before = features(games.board, waiting)[1]
    games.roll()
    solvent = games.positions.solvent.copy()
    rolled, chances = quick_players.judged(games, value, games.positions)
    dealt_games, dealt, random_deals = quick_players.trade(games, value, chances)
    random_building = quick_players.build(games, value)
    games.end_turn()
    ended, won = games.results()
    games.restart(ended)
    return _Turn(
        *(before, some, waiting.solvent, rolled, solvent, chances, dealt, dealt_games),
        *(random_deals, random_building, ended, won.astype(np.float32)),
    )


def play(games: QuickGames, value: Value, turns: int) -> tuple[Samples, int]:
    """Play some turns. Return positions with their targets, and the number of games that ended.

    What follows a move made at random is not credited to the positions before it.
    """
    played = [_play_turn(games, value) for _ in range(turns)]
    target = quick_players.judged(games, value, games.positions)[1]
    parts = []
    for turn in reversed(played):
        target[:, turn.ended] = turn.won
        fit = np.ones(len(games.all), dtype=bool)
        fit[turn.random_building] = False
        kept = fit[turn.dealt_games]
        dealt = turn.dealt_games[kept]
        parts.append((turn.dealt[:, :, kept], turn.solvent[:, dealt], target[:, dealt]))
        fit[turn.random_deals] = False
        target = np.where(fit, target, turn.chances)
        some = np.flatnonzero(fit & (games.rng.random(len(fit)) < KEPT))
        parts.append((turn.rolled.take(some, axis=2), turn.solvent[:, some], target[:, some]))
        target = TRACE * target + (1 - TRACE) * turn.chances
        parts.append((turn.before, turn.solvent_before, target[:, turn.before_games]))
    samples = Samples(*[np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)])
    return samples, sum([len(turn.ended) for turn in played])


def gradient(value: Value, samples: Samples) -> Value:
    """Return the gradient of the cross-entropy, averaged over a full batch."""
    inputs, solvent, targets = samples
    run = value.run(inputs, solvent)
    scores = (run.chances - targets) * (solvent / BATCH)
    second = value.score[:, None] * scores[:, None] * (run.second_layer > 0)
    from_rivals = of_rivals(second.copy(), solvent)
    first = value.judge.T @ second + value.judge_rivals.T @ from_rivals
    first *= (run.first_layer > 0) * solvent[:, None]

    def outer(errors: Floats, below: Floats) -> Floats:
        total: Floats = (errors @ below.transpose(0, 2, 1)).sum(axis=0)
        return total

    return Value(
        see=outer(first, inputs),
        see_bias=first.sum(axis=(0, 2))[:, None],
        judge=outer(second, run.first_layer),
        judge_rivals=outer(from_rivals * solvent[:, None], run.first_layer),
        judge_bias=second.sum(axis=(0, 2))[:, None],
        score=outer(scores[:, None], run.second_layer)[0],
        shortcut=outer(scores[:, None], inputs)[0],
    )


class Learner:
    """Games in progress and an optimiser, which together improve a value network in place."""

    def __init__(self, value: Value, seed: int) -> None:
        self.value, self.rng = value, np.random.default_rng(seed)
        self.adam, self.spells, self.games_ended = Adam(value), 0, 0
        self.saved: dict[int, tuple[Positions, Floats]] = {}  # by table: its positions and styles

    def learn(self, spells: int, rate: float) -> None:
        """Play and learn by turns."""
        every = (*USUAL, *OTHERS)
        running: dict[int, QuickGames] = {}
        for _ in range(spells):
            batches: list[Samples] = []
            for number in (*range(len(USUAL)), len(USUAL) + self.spells % len(OTHERS)):
                if number not in running:
                    games = running[number] = new_games(every[number], self.rng)
                    games.positions, games.styles = self.saved.get(
                        number, (games.positions, games.styles)
                    )
                games = running[number]
                samples, ended = play(games, self.value, TURNS)
                self.saved[number] = games.positions, games.styles
                self.games_ended += ended
                batches += self._batches(samples)
            for pick in self.rng.permutation(len(batches)):
                self.adam.step(gradient(self.value, batches[pick]), rate)
            self.spells += 1

    def _batches(self, samples: Samples) -> Iterator[Samples]:
        count = samples.targets.shape[1]
        by_position = [np.moveaxis(array, -1, 0).copy() for array in samples]
        for rows in np.array_split(self.rng.permutation(count), count // BATCH + 1):
            yield Samples(*[np.moveaxis(array[rows], 0, -1) for array in by_position])
