"""The luck model: a win network, and how each seat's style would move its scores."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.styles import STYLES
from arena.analysis.win_model.board_tables import Floats
from arena.analysis.win_model.network import ForwardPass, Network, load_network

WEIGHTS = Path(__file__).with_name("weights.npz")


class LuckModel(NamedTuple):
    """A network that reads the first of the luck features, and weights for styles."""

    network: Network
    # From the second layer to a score: for each style of the seat's own, then of its rivals' mean.
    styles: Floats

    @staticmethod
    def without_styles(network: Network) -> "LuckModel":
        return LuckModel(network, np.zeros((len(network.score), 2 * len(STYLES)), np.float32))

    def run(self, features: Floats, solvent: Floats) -> ForwardPass:
        """Run the network for players of unknown style."""
        return self.network.run(features[:, :, : len(self.network.see)], solvent)

    def style_slopes(self, run: ForwardPass, weights: Floats) -> Floats:
        """Return how styles move the weighted sum of chances: by seat, whose style, and style."""
        size, count = run.chances.shape[1], len(STYLES)
        heads = (run.second_layer.reshape(-1, len(self.styles)) @ self.styles).reshape(
            -1, size, 1, 2, count
        )
        # By position, whose score, whose style and style.
        scores = np.eye(size, dtype=np.float32)[:, :, None] * heads[:, :, :, 0]
        scores += run.pooling[:, :, :, None] * heads[:, :, :, 1]
        scores -= np.einsum("pm,pmjk->pjk", run.chances, scores)[:, None]
        slopes: Floats = np.einsum("pi,pijk->ijk", run.chances * weights[:, None], scores)
        return slopes

    def save(self, path: Path, names: list[str]) -> None:
        """Write the weights, with the names of the features that they were fitted to."""
        np.savez_compressed(path, features=names, styles=self.styles, **self.network._asdict())


@cache
def load_luck_model(path: Path = WEIGHTS) -> LuckModel:
    """Return the model saved at `path`, by default the one that ships. It is read once."""
    with np.load(path) as stored:
        return LuckModel(load_network(path), stored["styles"])
