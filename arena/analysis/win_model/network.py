"""The win model's neural network, and the loading of its weights.

It scores every seat, given the average of its rivals; a softmax turns the scores into chances.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.win_model.board_tables import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")


class ForwardPass(NamedTuple):
    """Each layer's values, by position and seat. Training needs them all."""

    solvent: Floats
    pooling: Floats  # position, seat, rival: the weights that average a seat's rivals
    first_layer: Floats
    with_rivals: Floats  # the first layer, beside its average over the seat's rivals
    second_layer: Floats
    chances: Floats


class Network(NamedTuple):
    """The weights of two hidden layers and a score. Field names are the keys in weights.npz."""

    see: Floats  # the first layer's weights
    see_bias: Floats
    judge: Floats  # the second layer's
    judge_bias: Floats
    score: Floats  # from the second layer to the score
    shortcut: Floats  # from the features straight to the score

    def run(self, inputs: Floats, solvent: Floats) -> ForwardPass:
        """Run the network on features by position and seat.

        Each product is one position's: too small for BLAS to start threads, and so a position gets
        the same answer whatever else is in the batch.
        """
        rivals = solvent[:, None, :] * (1 - np.eye(solvent.shape[1], dtype=np.float32))
        pooling = rivals / np.maximum(1, rivals.sum(axis=2, keepdims=True))
        first_layer = _relu(inputs @ self.see + self.see_bias)
        with_rivals = np.concatenate([first_layer, pooling @ first_layer], axis=2)
        second_layer = _relu(with_rivals @ self.judge + self.judge_bias)
        scores = np.where(solvent > 0, second_layer @ self.score + inputs @ self.shortcut, -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        return ForwardPass(solvent, pooling, first_layer, with_rivals, second_layer, chances)

    def chances(self, features: Floats) -> Floats:
        """Return the chances of winning, by position and seat."""
        return self.run(features, solvency(features)).chances

    def save(self, path: Path, names: list[str]) -> None:
        """Write the weights, with the names of the features that they were fitted to."""
        np.savez_compressed(path, features=names, **self._asdict())


def solvency(features: Floats) -> Floats:
    """Return 1 for each seat that is still in the game and 0 for the others, by position."""
    return (features[:, :, 0] > 0).astype(np.float32)


@cache
def load_network(path: Path = WEIGHTS) -> Network:
    """Return the network saved at `path`, by default the one that ships. It is read once."""
    with np.load(path) as stored:
        return Network(*[stored[name] for name in Network._fields])


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
