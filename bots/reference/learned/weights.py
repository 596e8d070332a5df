"""The champion's two networks, and their file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.win_model.board_tables import Floats


class ForwardPass(NamedTuple):
    """Each layer's values, by seat, unit and position. Training needs them all."""

    first_layer: Floats
    second_layer: Floats
    chances: Floats  # by seat and position


class Value(NamedTuple):
    """The network that gives each seat's chance of winning.

    It scores each seat from its own features and the average of its rivals' first layers. A softmax
    turns the scores into chances, so any number can play.
    """

    see: Floats  # unit, feature
    see_bias: Floats
    judge: Floats  # unit, unit of the first layer
    judge_rivals: Floats
    judge_bias: Floats
    score: Floats
    shortcut: Floats  # from the features straight to the score

    def run(self, inputs: Floats, solvent: Floats) -> ForwardPass:
        """Run the network on inputs by seat, feature and position."""
        first = self.see @ inputs
        first += self.see_bias
        np.maximum(first, 0, out=first)
        second = self.judge @ first
        second += of_rivals(self.judge_rivals @ first, solvent)
        second += self.judge_bias
        np.maximum(second, 0, out=second)
        scores = self.score @ second + self.shortcut @ inputs - 1e4 * (1 - solvent)
        odds = np.exp(scores - scores.max(axis=0))
        return ForwardPass(first, second, odds / odds.sum(axis=0))


def of_rivals(values: Floats, solvent: Floats) -> Floats:
    """Replace values by seat, unit and position with their mean over each seat's rivals."""
    values *= (solvent / np.maximum(solvent.sum(axis=0) - 1, 1))[:, None]
    np.subtract(values.sum(axis=0), values, out=values)
    return values


class Acceptance(NamedTuple):
    """A network with one hidden layer, which says how likely an offer is to be accepted."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    direct: Floats  # from the inputs straight to the output

    def hidden_layer(self, cues: Floats) -> Floats:
        return np.tanh(cues @ self.hidden + self.hidden_bias)

    def log_odds(self, cues: Floats) -> Floats:
        return self.hidden_layer(cues) @ self.output + cues @ self.direct


class Weights(NamedTuple):
    """All that the champion has learned."""

    value: Value
    acceptance: Acceptance
    features: list[str]  # the names of those that the value network was fitted to

    def save(self, path: Path) -> None:
        arrays = self.value._asdict() | self.acceptance._asdict()
        np.savez_compressed(path, features=self.features, **arrays)


@cache
def load_weights(path: Path) -> Weights:
    """Return the weights saved at `path`. They are read once."""
    with np.load(path) as stored:
        return Weights(
            Value(*[stored[name] for name in Value._fields]),
            Acceptance(*[stored[name] for name in Acceptance._fields]),
            stored["features"].tolist(),
        )
