"""Temporal-difference learning for the luck model, which starts from a smaller network."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from arena.analysis.luck_model.model import LuckModel
from arena.analysis.styles import STYLES, WEAKEST, StyleEvidence
from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.network import Network, solvency
from benchmarks.win_model.learning import Adam, Targets, for_raw_features, untrained
from benchmarks.win_model.luck_games import LuckGame

WIDTHS = (128, 64)
BATCH = 512
STYLE_NOISE = np.array([0.25, 0.35, 0.2, 0.35], dtype=np.float32)
STRANGERS = 0.1  # the part of seats whose style is withheld


class Epoch(NamedTuple):
    """One pass over the positions. Its rates of learning fall to zero as it goes."""

    trace: float  # as in `learning.TRACE`; at 1, a target is its game's result
    part: float  # of the positions
    styles: float  # the rates
    habits: float
    rest: float


# Habits and styles are the same whichever way a roll falls, so an error in their weights adds
# little noise to luck. They learn first, and fast, from whole games. An error in the rest is felt
# at every roll, so those learn slowly, from the model's own later views.
EPOCHS = (
    Epoch(1.0, 0.25, 2e-2, 1e-3, 0.0),
    Epoch(0.88, 1.0, 5e-3, 1e-3, 5e-4),
)


class LuckSet:
    """The features, styles and targets of all games with one number of seats, end to end."""

    def __init__(self, games: Sequence[LuckGame], styles: dict[str, list[float]]) -> None:
        lengths = [len(game.features) for game in games]
        self.names = games[0].names
        self.features = np.concatenate([game.features for game in games])
        by_game = np.array([[styles[bot] for bot in game.bots] for game in games], np.float32)
        self.styles = np.repeat(by_game, lengths, axis=0)
        self.targets = Targets([game.result for game in games], lengths)

    def chances(self, model: LuckModel) -> tuple[Floats, Floats]:
        """Return the chances in every position, without the styles and with them."""
        parts = []
        for start in range(0, len(self.features), BATCH):
            values = self.features[start : start + BATCH].astype(np.float32)
            run = TrainingPass(
                model, values, solvency(values), _centred(self.styles[start : start + BATCH])
            )
            parts.append((run.plain, run.styled))
        plain, styled = map(np.concatenate, zip(*parts, strict=True))
        return plain, styled


def styles_of(games: Sequence[LuckGame]) -> dict[str, list[float]]:
    """Return each bot's style over all its games."""
    evidence: dict[str, StyleEvidence] = defaultdict(StyleEvidence)
    for game in games:
        for bot, habits, win in zip(game.bots, game.habits, game.result, strict=True):
            evidence[bot].add(habits, win, len(game.bots))
    strengths = _strengths(games, list(evidence))
    return {bot: [*each.style()[:-1], strengths[bot]] for bot, each in evidence.items()}


def _strengths(games: Sequence[LuckGame], bots: list[str]) -> dict[str, float]:
    """Return the logarithms of the bots' odds of winning, by Luce's model, from their median."""
    seated = np.array([[game.bots.count(bot) for bot in bots] for game in games])
    wins = np.full(len(bots), 0.5)
    for game in games:
        np.add.at(wins, [bots.index(bot) for bot in game.bots], game.result)
    odds = np.ones(len(bots))
    for _ in range(100):
        odds = wins / (seated.T @ (1 / (seated @ odds)) + 0.5)
    logs = np.log(odds / np.median(odds))
    return dict(zip(bots, np.maximum(logs, WEAKEST).tolist(), strict=True))


def luck_sets_of(games: Sequence[LuckGame], styles: dict[str, list[float]]) -> list[LuckSet]:
    """Return one LuckSet for each number of seats."""
    sizes = sorted({len(game.bots) for game in games})
    return [LuckSet([g for g in games if len(g.bots) == size], styles) for size in sizes]


def widened(network: Network, inputs: int, rng: Generator) -> LuckModel:
    """Return a model with more inputs and units, which says what the network says."""
    wide = untrained(inputs, rng, WIDTHS)
    (seen, first), second = network.see.shape, len(network.score)
    wide.see[:, :first] = wide.judge[:, :second] = wide.score[:] = 0
    wide.see[:seen, :first], wide.see_bias[:first] = network.see, network.see_bias
    wide.judge[:first, :second] = network.judge[:first]
    wide.judge[WIDTHS[0] :][:first, :second] = network.judge[first:]
    wide.judge_bias[:second], wide.score[:second] = network.judge_bias, network.score
    wide.shortcut[:seen] = network.shortcut
    return LuckModel.without_styles(wide)


def learn_luck(
    sets: Sequence[LuckSet], start: LuckModel, epochs: Sequence[Epoch], rng: Generator
) -> Iterator[LuckModel]:
    """Train a model further, and yield it after each epoch."""
    some = [each.features[::64].astype(np.float32) for each in sets]
    seats = np.concatenate([values[solvency(values) > 0] for values in some])
    mean, scale = seats.mean(axis=0), 1 / np.maximum(seats.std(axis=0), 0.2)
    standard = for_raw_features(start.network, -mean * scale, 1 / scale)
    model, plain = LuckModel(standard, start.styles.copy()), start
    is_habit = np.array([name.startswith(("count_", "rate_")) for name in sets[0].names])
    adam = Adam([*model.network, model.styles])
    for epoch in epochs:
        if epoch.trace < 1:
            for each in sets:
                each.targets.update(each.chances(plain)[1], epoch.trace)
        by_input = np.where(is_habit, epoch.habits, epoch.rest).astype(np.float32)
        rates: list[Floats | float] = [by_input[:, None], *[epoch.rest] * 4, by_input, epoch.styles]
        batches = [(each, rows) for each in sets for rows in _batches(each, epoch.part, rng)]
        for done, pick in enumerate(rng.permutation(len(batches))):
            each, rows = batches[pick]
            values = each.features[rows].astype(np.float32)
            solvent = solvency(values)
            values -= mean
            values *= scale
            run = TrainingPass(model, values, solvent, _guessed(each.styles[rows], rng))
            adam.step(run.gradient(each.targets.values[rows]), 1 - done / len(batches), rates)
        plain = LuckModel(for_raw_features(model.network, mean, scale), model.styles.copy())
        yield plain


def _guessed(styles: Floats, rng: Generator) -> Floats:
    """Return styles as a tournament would know them: roughly, and some not at all.

    The bots are too few to tell the styles apart, so exact ones would give wild slopes.
    """
    noise = rng.standard_normal(styles.shape, dtype=np.float32) * STYLE_NOISE
    return _centred((styles + noise) * (rng.random((*styles.shape[:2], 1)) > STRANGERS))


def _centred(styles: Floats) -> Floats:
    """Do what `styles.at_one_table` does, for many tables."""
    centred = styles.copy()
    centred[:, :, -1] -= styles[:, :, -1].mean(axis=1, keepdims=True)
    return centred


def _batches(luck_set: LuckSet, part: float, rng: Generator) -> list[np.ndarray]:
    rows = rng.permutation(len(luck_set.features))[: math.ceil(part * len(luck_set.features))]
    return np.array_split(rows, len(rows) // BATCH + 1)


class TrainingPass:
    """The model run on a batch, with and without styles. Its large products suit training."""

    def __init__(self, model: LuckModel, inputs: Floats, solvent: Floats, styles: Floats) -> None:
        self.model, network, self.shape = model, model.network, solvent.shape
        rivals = solvent[:, None, :] * (1 - np.eye(solvent.shape[1], dtype=np.float32))
        self.pooling = rivals / np.maximum(1, rivals.sum(axis=2, keepdims=True))
        self.inputs = inputs.reshape(solvent.size, -1)
        self.first = np.maximum(self.inputs @ network.see + network.see_bias, 0)
        self.of_rivals = self._pooled(self.pooling, self.first)
        own, theirs = np.split(network.judge, 2)
        second = self.first @ own + self.of_rivals @ theirs + network.judge_bias
        self.second = np.maximum(second, 0, out=second)
        both = np.concatenate([styles, self.pooling @ styles], axis=2)
        self.styles = both.reshape(-1, 2 * len(STYLES))
        scores = self.second @ network.score + self.inputs @ network.shortcut
        by_style = ((self.second @ model.styles) * self.styles).sum(axis=1)
        self.plain, self.styled = (_softmax(s, solvent) for s in (scores, scores + by_style))
        self.solvent = solvent

    def _pooled(self, pooling: Floats, layer: Floats) -> Floats:
        pooled: Floats = (pooling @ layer.reshape(*self.shape, -1)).reshape(layer.shape)
        return pooled

    def gradient(self, targets: Floats) -> list[Floats]:
        """Return the gradient of both cross-entropies' mean, for the network, then the styles."""
        network = self.model.network
        plain, styled = (
            ((chances - targets) * self.solvent).reshape(-1) / (2 * BATCH)
            for chances in (self.plain, self.styled)
        )
        scores, heads = plain + styled, styled[:, None] * self.styles
        last = np.column_stack([network.score, self.model.styles])
        second = (np.column_stack([scores, heads]) @ last.T) * (self.second > 0)
        own, theirs = np.split(network.judge, 2)
        first = second @ own.T + self._pooled(self.pooling.transpose(0, 2, 1), second) @ theirs.T
        first *= self.first > 0
        return [
            self.inputs.T @ first,
            first.sum(axis=0),
            np.concatenate([self.first.T @ second, self.of_rivals.T @ second]),
            second.sum(axis=0),
            scores @ self.second,
            scores @ self.inputs,
            self.second.T @ heads,
        ]


def _softmax(scores: Floats, solvent: Floats) -> Floats:
    scores = np.where(solvent > 0, scores.reshape(solvent.shape), -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances
