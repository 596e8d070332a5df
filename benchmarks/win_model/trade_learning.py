"""Fits the network that foresees trades, to the trades that were made in the luck model's games."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit

from arena.analysis.luck_model.features import LuckPositions
from arena.analysis.luck_model.likely_trades import TradeNetwork
from arena.analysis.luck_model.possible_trades import Ints, PossibleTrades
from arena.analysis.win_model.board_tables import BoardTables, Floats
from arena.analysis.win_model.positions import ROUND
from benchmarks.win_model.learning import Adam
from benchmarks.win_model.luck_games import LuckGame, Trade

WIDTHS = (96, 48)
BATCH = 1024
RATE = 4e-3
# A trade within this many rounds counts in full, and each round more counts it this much less.
SOON, FADING = 2, 0.8
_FAINT = 0.1  # options with less of a label than this are sampled, at these rates:
_KEPT_IF_IT_FINISHES, _KEPT_OTHERWISE = 0.2, 0.02
_PRICE_WEIGHT, _PRICE_ERROR = 0.7, 0.5  # beyond this error, in average deeds, its loss is linear


class TradeExamples(NamedTuple):
    """Some options, and what came of each."""

    seats: Ints  # by option: the buyer's and the seller's row among the seats' features
    features: Floats
    answers: Floats  # by option: its label from 0 to 1, its price, and how many it stands for


def trade_examples(
    games: Sequence[LuckGame], positions: LuckPositions, rng: Generator
) -> TradeExamples:
    """Return every option of a block that was soon taken, and a sample of the others."""
    trades = PossibleTrades(positions)
    labels, prices = outcomes_of(games, trades)
    names, features = trades.features()
    finishes = features[:, names.index("got_finishes")] > 0
    rate = np.where(labels > _FAINT, 1, np.where(finishes, _KEPT_IF_IT_FINISHES, _KEPT_OTHERWISE))
    kept = (rng.random(len(rate)) < rate) & _is_followed_up(games, positions)[trades.row]
    sides = np.column_stack([trades.buyer, trades.seller])[trades.trade[kept]]
    seats = trades.row[kept, None] * positions.rungs.shape[1] + sides
    answers = np.column_stack([labels, prices, 1 / rate])[kept].astype(np.float32)
    return TradeExamples(seats, features[kept].astype(np.float16), answers)


def _is_followed_up(games: Sequence[LuckGame], positions: LuckPositions) -> NDArray[np.bool_]:
    """Return whether each position's game went on for long enough to show what came of it."""
    rounds = positions.arrays.turns[:, ROUND]
    ends = [np.inf if game.is_decided else rounds[game.rows[-1]] - 3 * SOON for game in games]
    return np.asarray(rounds < np.repeat(ends, [len(game.rows) for game in games]))


def outcomes_of(games: Sequence[LuckGame], trades: PossibleTrades) -> tuple[Floats, Floats]:
    """Return how soon each option was taken, from 1 to 0 for never, and its price."""
    tables = trades.positions.seats.board_tables
    rounds = trades.positions.arrays.turns[trades.row, ROUND]
    listed = np.column_stack([trades.buyer, trades.seller, trades.got, trades.given])[trades.trade]
    labels, prices = np.zeros((2, len(rounds)), dtype=np.float32)
    for game in games:
        for made in reversed(game.trades):  # so that the first of a kind has the last word
            start, stop = np.searchsorted(trades.row, [game.rows.start, made.row])
            for key in _ways_to_list(made, tables):
                options = start + np.flatnonzero((listed[start:stop] == key).all(axis=1))
                labels[options] = FADING ** np.maximum(0, made.round - rounds[options] - SOON)
                prices[options] = made.paid[key[0]] / tables.unit
    return labels, prices


def _ways_to_list(made: Trade, tables: BoardTables) -> list[tuple[int, int, int, int]]:
    """Return a trade as buyer, seller, group got and group given, from either side."""
    groups: dict[tuple[int, int], set[int]] = {}
    for deed, giver, taker in made.moves:
        if tables.plan_gain[deed, 0, -1] > 0:
            groups.setdefault((taker, giver), set()).add(int(tables.members[:, deed].argmax()))
    return [
        (buyer, seller, got, given)
        for (buyer, seller), gets in groups.items()
        for got, given in product(gets, groups.get((seller, buyer), [len(tables.sizes)]))
    ]


def learn_trades(
    examples: Sequence[TradeExamples], features: Sequence[Floats], epochs: int, rng: Generator
) -> TradeNetwork:
    """Fit a new network. `features` holds each block's, by position and seat."""
    by_seat = [each.reshape(-1, each.shape[2]) for each in features]
    firsts = np.cumsum([0, *map(len, by_seat)])
    seats = np.concatenate(by_seat)
    rows = np.concatenate(
        [each.seats + first for each, first in zip(examples, firsts[:-1], strict=True)]
    )
    own = np.concatenate([each.features for each in examples])
    answers = np.concatenate([each.answers for each in examples])

    def inputs(picked: Ints) -> Floats:
        sides = seats[rows[picked]].reshape(len(picked), -1)
        return np.concatenate([sides, own[picked]], axis=1, dtype=np.float32)

    some = inputs(rng.integers(len(rows), size=20_000))
    mean, scale = some.mean(axis=0), 1 / np.maximum(some.std(axis=0), 0.2)
    scale[: 2 * seats.shape[1]] /= 2  # the seats have ten times as many features as the trade
    network = untrained_trades(len(mean), rng)
    adam = Adam(network)
    for epoch in range(epochs):
        batches = np.array_split(rng.permutation(len(rows)), len(rows) // BATCH + 1)
        for done, picked in enumerate(batches):
            values = inputs(picked)
            values -= mean
            values *= scale
            left = 1 - (epoch + done / len(batches)) / epochs
            adam.step(trade_gradient(network, values, answers[picked]), RATE * left)
    see = network.trade_see * scale[:, None]
    return network._replace(trade_see=see, trade_see_bias=network.trade_see_bias - mean @ see)


def untrained_trades(inputs: int, rng: Generator) -> TradeNetwork:
    """Return a network with random weights, to which every trade is unlikely."""
    arrays = []
    for before, after in pairwise((inputs, *WIDTHS, 2)):
        arrays += [rng.normal(0, before**-0.5, (before, after)), np.zeros(after)]
    arrays[-1][0] = -3
    return TradeNetwork(*[each.astype(np.float32) for each in arrays])


def trade_gradient(network: TradeNetwork, inputs: Floats, answers: Floats) -> list[Floats]:
    """Return the gradient of the labels' cross-entropy plus the prices' Huber loss."""
    see, see_bias, judge, judge_bias, answer, answer_bias = network
    first = np.maximum(inputs @ see + see_bias, 0)
    second = np.maximum(first @ judge + judge_bias, 0)
    odds, said = (second @ answer + answer_bias).T
    label, price, weight = answers.T
    by_price = _PRICE_WEIGHT * label * np.clip(said - price, -_PRICE_ERROR, _PRICE_ERROR)
    last = np.column_stack([expit(odds) - label, by_price]) * (weight / BATCH)[:, None]
    by_second = (last @ answer.T) * (second > 0)
    by_first = (by_second @ judge.T) * (first > 0)
    layers = (inputs, by_first), (first, by_second), (second, last)
    return [part for values, slope in layers for part in (values.T @ slope, slope.sum(axis=0))]
