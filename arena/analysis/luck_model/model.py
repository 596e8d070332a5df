"""The luck model: a win network, and how each seat's style would move its scores."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from arena.analysis.luck_model.features import LuckPositions, luck_features
from arena.analysis.luck_model.likely_trades import TradeNetwork, after_likely_trades
from arena.analysis.styles import STYLES, UNKNOWN, at_one_table
from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.network import ForwardPass, Network, load_network

WEIGHTS = Path(__file__).with_name("weights.npz")
_MOST_SHIFT = 30  # of a score; more could overflow


class LuckModel(NamedTuple):
    """A network that reads the first of the luck features, and weights for styles."""

    network: Network
    # From the second layer to a score: for each style of the seat's own, then of its rivals' mean.
    styles: Floats
    known: Mapping[str, list[float]] = MappingProxyType({})  # the reference bots' styles
    trades: TradeNetwork | None = None  # without one, positions are judged as they stand

    @staticmethod
    def without_styles(network: Network) -> "LuckModel":
        return LuckModel(network, np.zeros((len(network.score), 2 * len(STYLES)), np.float32))

    def inputs(self, positions: LuckPositions) -> Floats:
        """Return what the network reads, by position and seat."""
        features = luck_features(positions)[1]
        if self.trades is None:
            return features
        return after_likely_trades(positions, features, self.trades)

    def run(self, features: Floats, solvent: Floats) -> ForwardPass:
        """Run the network for players of unknown style."""
        return self.network.run(features[:, :, : len(self.network.see)], solvent)

    def styles_of(self, bots: Sequence[str]) -> list[list[float]]:
        """Return a table's styles, as far as its players are reference bots that it knows."""
        return at_one_table([self.known.get(bot, UNKNOWN) for bot in bots])

    def styled(self, run: ForwardPass, styles: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Return the chances for players of these styles, and the slopes of their weighted sum.

        The slopes are by seat, whose style, and style.
        """
        size, count = run.chances.shape[1], len(STYLES)
        heads = (run.second_layer.reshape(-1, len(self.styles)) @ self.styles).reshape(
            -1, size, 1, 2, count
        )
        # By position, whose score, whose style and style.
        scores = np.eye(size, dtype=np.float32)[:, :, None] * heads[:, :, :, 0]
        scores += run.pooling[:, :, :, None] * heads[:, :, :, 1]
        shift = scores.reshape(-1, size, size * count) @ styles.ravel()
        odds = run.chances * np.exp(np.clip(shift, -_MOST_SHIFT, _MOST_SHIFT))
        chances = odds / odds.sum(axis=1, keepdims=True)
        scores -= np.einsum("pm,pmjk->pjk", chances, scores)[:, None]
        return chances, np.einsum("pi,pijk->ijk", chances * weights[:, None], scores)

    def save(self, path: Path, names: list[str]) -> None:
        """Write the weights, with the names of the features that they were fitted to."""
        arrays = {"styles": self.styles, "features": names, **self.network._asdict()}
        arrays |= {"bots": list(self.known), "bot_styles": list(self.known.values())}
        arrays |= self.trades._asdict() if self.trades else {}
        np.savez_compressed(path, **arrays)


@cache
def load_luck_model(path: Path = WEIGHTS) -> LuckModel:
    """Return the model saved at `path`, by default the one that ships. It is read once."""
    with np.load(path) as stored:
        known = zip(stored["bots"].tolist(), stored["bot_styles"].tolist(), strict=True)
        trades = TradeNetwork(*[stored[name] for name in TradeNetwork._fields])
        return LuckModel(load_network(path), stored["styles"], dict(known), trades)
