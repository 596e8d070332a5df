"""Judges positions for one seat by the champion's value network."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from hashlib import blake2b
from math import tanh
from pathlib import Path
from typing import Final, TypeVar

import numpy as np

from arena import View
from arena.analysis.win_model.board_tables import Floats
from bots.reference.learned.board import board_of
from bots.reference.learned.features import features
from bots.reference.learned.positions import Change, Position, Positions, after_changes
from bots.reference.learned.reading import read_position, seat_index
from bots.reference.learned.weights import load_weights

T = TypeVar("T")

_SURE: Final = 1e-6  # chances are kept this far from 0 and 1
_PIECE: Final = 60  # positions; too few for BLAS to start threads


class Judge:
    """One seat's position at one decision, and the means to judge what it could become."""

    def __init__(self, view: View, weights: Path, floats: bool, seed: int = 0) -> None:
        self.view, self.seed = view, seed
        self.me = seat_index(view.seat)
        self.board = board_of(view.rules)
        self.weights = load_weights(weights)
        self.floats = floats
        self._weights_path = weights

    @cached_property
    def position(self) -> Position:
        return read_position(self.view, self.floats)

    def whim(self, about: object) -> float:
        """Return a number from 0 to 1 that holds for a round, and that no rival can foresee."""
        digest = blake2b(f"{self.seed} {self.view.round} {about}".encode(), digest_size=2)
        return int.from_bytes(digest.digest()) / 2**16

    def deed(self, tile: str) -> int:
        """Return a deed's index in the arrays."""
        return self.board.deed_at[self.view.plots[tile].place]

    def after(self, changes: Sequence[Change]) -> tuple[Positions, Floats]:
        """Return the position after each change at each of its prices."""
        return after_changes(self.position, changes, self.board.unit)

    def log_odds(self, positions: Positions, parts: Floats) -> Floats:
        """Return the log-odds of winning, by seat and position."""
        inputs = features(self.board, positions, parts)[1]
        pieces = [
            self.weights.value.run(inputs[:, :, piece], positions.solvent[:, piece]).chances
            for first in range(0, inputs.shape[2], _PIECE)
            if (piece := slice(first, first + _PIECE))
        ]
        chances = np.concatenate(pieces, axis=1).clip(_SURE, 1 - _SURE)
        odds: Floats = np.log(chances / (1 - chances))
        return odds

    def recall(self, work: Callable[[], T], topic: str, *given: Hashable) -> T:
        """Return `work()`, or what it gave last time if the position and `given` are the same."""
        key = (
            self.position.key(),
            self._weights_path,
            self.floats,
            self.seed,
            self.view.round,
            given,
        )
        kept = self.view.memo.get((Judge, topic))
        if kept is None or kept[0] != key:
            kept = self.view.memo[Judge, topic] = (key, work())
        found: T = kept[1]
        return found


def chance_of(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def gain_of(before: float, after: float) -> float:
    """Return the change in a chance, from its log-odds before and after."""
    return (tanh(after / 2) - tanh(before / 2)) / 2
