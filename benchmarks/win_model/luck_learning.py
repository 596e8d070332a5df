"""Temporal-difference learning for the luck model, which starts from a smaller network."""

from collections import defaultdict
from collections.abc import Sequence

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
CHUNK = 100  # blocks whose targets are set together
STYLE_NOISE = np.array([0.2, 0.25, 0.15, 0.25], dtype=np.float32)
STRANGERS = 0.05  # the part of seats whose style is withheld
# As `learning.TRACE`, at the start and the end. A long trace soon learns who tends to win. A short
# one learns the steps from roll to roll, which are what luck is made of.
TRACES = (0.95, 0.7)
# Habits and styles are the same whichever way a roll falls, so an error in their weights adds
# little noise to luck, and they learn faster than the rest.
RATE, HABIT_RATE, STYLE_RATE = 1e-3, 3e-3, 1e-2

Styles = dict[str, list[float]]  # by bot
FeaturedBlock = tuple[Sequence[LuckGame], Floats]  # with what the network reads of its positions


class LuckSet:
    """The features, styles and targets of some games with one number of seats, end to end."""

    def __init__(self, blocks: Sequence[FeaturedBlock], styles: Styles) -> None:
        games = [game for block, _ in blocks for game in block]
        lengths = [len(game.rows) for game in games]
        self.features = np.concatenate([features for _, features in blocks], dtype=np.float32)
        by_game = np.array([[styles[bot] for bot in game.bots] for game in games], np.float32)
        self.styles = np.repeat(by_game, lengths, axis=0)
        self.solvent = solvency(self.features)
        self.targets = Targets([game.result for game in games], lengths)
        self._cut_short = (np.cumsum(lengths) - 1)[[not game.is_decided for game in games]]

    def chances(self, model: LuckModel) -> Floats:
        """Return the chances in every position, given the styles."""
        parts = (slice(start, start + BATCH) for start in range(0, len(self.features), BATCH))
        runs = (
            TrainingPass(
                model, self.features[rows], self.solvent[rows], _centred(self.styles[rows])
            )
            for rows in parts
        )
        return np.concatenate([run.styled for run in runs])

    def set_targets(self, model: LuckModel, trace: float) -> None:
        estimates = self.chances(model)
        self.targets.values[self._cut_short] = estimates[self._cut_short]
        self.targets.update(estimates, trace)


def styles_of(games: Sequence[LuckGame]) -> Styles:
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


def widened(network: Network, inputs: int, rng: Generator) -> LuckModel:
    """Return a model with at least as many inputs and units, which says what the network says."""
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
    blocks: Sequence[FeaturedBlock],
    names: Sequence[str],
    start: LuckModel,
    epochs: int,
    rng: Generator,
) -> LuckModel:
    """Train a model further. Each chunk of blocks takes its targets from the model so far."""
    some = [features[::32].astype(np.float32) for _, features in blocks]
    seats = np.concatenate([values[solvency(values) > 0] for values in some])
    mean, scale = seats.mean(axis=0), 1 / np.maximum(seats.std(axis=0), 0.2)
    standard = for_raw_features(start.network, -mean * scale, 1 / scale)
    model = start._replace(network=standard, styles=start.styles.copy())
    is_habit = [name.startswith(("count_", "rate_", "known_")) for name in names]
    by_input = np.where(is_habit, HABIT_RATE, RATE).astype(np.float32)
    rates: list[Floats | float] = [by_input[:, None], *[RATE] * 4, by_input, STYLE_RATE]
    adam = Adam([*model.network, model.styles])
    # A lead counts for less head to head, so strengths there are worked out apart.
    games = [game for block, _ in blocks for game in block]
    duels = {len(game.bots) == 2 for game in games}
    styles = {duel: styles_of([g for g in games if (len(g.bots) == 2) == duel]) for duel in duels}
    count = len(blocks) // CHUNK + 1
    chunks = [c for _ in range(epochs) for c in np.array_split(rng.permutation(len(blocks)), count)]
    for number, chunk in enumerate(chunks):
        by_size = defaultdict(list)
        for index in chunk:
            by_size[blocks[index][1].shape[1]].append(blocks[index])
        sets = [LuckSet(each, styles[size == 2]) for size, each in by_size.items()]
        for each in sets:
            each.features -= mean
            each.features *= scale
            each.set_targets(model, float(np.interp(number, (0, len(chunks)), TRACES)))
        batches = [(each, rows) for each in sets for rows in _batches(each, rng)]
        for done, pick in enumerate(rng.permutation(len(batches))):
            each, rows = batches[pick]
            guessed = _guessed(each.styles[rows], rng)
            run = TrainingPass(model, each.features[rows], each.solvent[rows], guessed)
            left = 1 - (number + done / len(batches)) / len(chunks)
            adam.step(run.gradient(each.targets.values[rows]), left, rates)
    return model._replace(network=for_raw_features(model.network, mean, scale))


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


def _batches(luck_set: LuckSet, rng: Generator) -> list[np.ndarray]:
    count = len(luck_set.features)
    return np.array_split(rng.permutation(count), count // BATCH + 1)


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
