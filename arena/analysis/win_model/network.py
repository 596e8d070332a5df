"""One small network scores every seat, given the average of its rivals; a softmax does the rest."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.win_model.board_tables import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")


class Pass(NamedTuple):
    """Each layer's values, by position and seat."""

    solvent: Floats
    pooling: Floats  # position, seat, rival: the weights that average a seat's rivals
    seen: Floats
    compared: Floats
    judged: Floats
    chances: Floats


class Network(NamedTuple):
    see: Floats
    see_bias: Floats
    judge: Floats
    judge_bias: Floats
    score: Floats
    shortcut: Floats  # from the features straight to the score

    def run(self, inputs: Floats, solvent: Floats) -> Pass:
        """Each product is one position's: too small for BLAS to start threads, and so a position
        gets the same answer whatever else is in the batch."""
        rivals = solvent[:, None, :] * (1 - np.eye(solvent.shape[1], dtype=np.float32))
        pooling = rivals / np.maximum(1, rivals.sum(axis=2, keepdims=True))
        seen = _bend(inputs @ self.see + self.see_bias)
        compared = np.concatenate([seen, pooling @ seen], axis=2)
        judged = _bend(compared @ self.judge + self.judge_bias)
        scores = np.where(solvent > 0, judged @ self.score + inputs @ self.shortcut, -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        return Pass(solvent, pooling, seen, compared, judged, chances)

    def chances(self, features: Floats) -> Floats:
        return self.run(features, solvency(features)).chances

    def save(self, path: Path, names: list[str]) -> None:
        np.savez_compressed(path, features=names, **self._asdict())


def solvency(features: Floats) -> Floats:
    return (features[:, :, 0] > 0).astype(np.float32)


@cache
def fitted(path: Path = WEIGHTS) -> Network:
    with np.load(path) as stored:
        return Network(*[stored[name] for name in Network._fields])


def _bend(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)
