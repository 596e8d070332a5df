"""Foresees trades, so that the roll which opens one gets the credit for it."""

from typing import NamedTuple

import numpy as np

from arena.analysis.luck_model.features import LuckPositions, luck_features
from arena.analysis.luck_model.possible_trades import PossibleTrades
from arena.analysis.win_model.board_tables import Floats

LIKELY_FEATURES = ("likely_buys", "likely_sells", "likely_trades")
_UNLIKELY = 0.08  # a trade with less of a chance is not worth the time to play out


class TradeNetwork(NamedTuple):
    """Says how likely a trade is to come soon, and its price. Fields are keys in weights.npz."""

    trade_see: Floats  # the first layer: for the buyer's features, the seller's, then the trade's
    trade_see_bias: Floats
    trade_judge: Floats
    trade_judge_bias: Floats
    trade_answer: Floats  # from the second layer to the log odds and the price
    trade_answer_bias: Floats

    def run(self, features: Floats, trades: PossibleTrades) -> tuple[Floats, Floats]:
        """Return each option's chance, and what its buyer would pay in average deeds."""
        width = features.shape[2]
        as_buyer, as_seller, by_trade = np.split(self.trade_see, [width, 2 * width])
        first = _product(trades.features()[1], by_trade)
        first += (features @ as_buyer + self.trade_see_bias)[trades.row, trades.buyer[trades.trade]]
        first += (features @ as_seller)[trades.row, trades.seller[trades.trade]]
        second = _product(np.maximum(first, 0, out=first), self.trade_judge) + self.trade_judge_bias
        answer = _product(np.maximum(second, 0, out=second), self.trade_answer)
        odds, price = (answer + self.trade_answer_bias).T
        return (1 + np.tanh(odds / 2)) / 2, price


def after_likely_trades(
    positions: LuckPositions, features: Floats, network: TradeNetwork
) -> Floats:
    """Return the features, moved towards those after each trade as far as it is likely.

    So they hardly change when a trade that was sure to come is made. LIKELY_FEATURES follow them.
    """
    found = np.pad(features, ((0, 0), (0, 0), (0, len(LIKELY_FEATURES))))
    trades = PossibleTrades(positions)
    if not len(trades.row):
        return found
    chances, prices = network.run(features, trades)
    for feature, seat in ((-3, trades.buyer), (-2, trades.seller)):
        np.add.at(found[:, :, feature], (trades.row, seat[trades.trade]), chances)
    found[:, :, -1] = found[:, :, -3].sum(axis=1, keepdims=True)
    likely = np.flatnonzero(chances > _UNLIKELY)
    if len(likely):
        rows = trades.row[likely]
        changes = luck_features(trades.after(likely, prices[likely]))[1] - features[rows]
        changes *= ((chances[likely] - _UNLIKELY) / (1 - _UNLIKELY))[:, None, None]
        # A row's first trade, then its second, and so on: `np.add.at` takes ten times as long.
        order = np.arange(len(rows)) - np.searchsorted(rows, rows)
        for nth in range(order.max() + 1):
            found[rows[order == nth], :, : features.shape[2]] += changes[order == nth]
    return found


def _product(rows: Floats, weights: Floats) -> Floats:
    """Return `rows @ weights` a row at a time, for the reasons of `Network.run`."""
    product: Floats = (rows[:, None] @ weights)[:, 0]
    return product
