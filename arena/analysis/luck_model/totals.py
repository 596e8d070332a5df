"""Adds up the luck of a game's forks, a batch of positions at a time."""

import numpy as np

from arena.analysis.adjustment import REVISION, LuckTerms
from arena.analysis.luck_model.features import LuckPositions
from arena.analysis.luck_model.forks import Fork
from arena.analysis.luck_model.model import LuckModel
from arena.analysis.sequential import LUCK_LIMIT
from arena.analysis.styles import STYLE_HABITS, STYLES
from arena.analysis.win_model.board_tables import BoardTables
from arena.analysis.win_model.network import solvency
from arena.analysis.win_model.positions import Positions
from arena.analysis.winning import win_shares

_BATCH = 512  # positions; more would fall out of the processor's cache


class ForkBatch:
    """Some forks of one game, read into numbers. A row is a branch."""

    def __init__(self, board_tables: BoardTables) -> None:
        self.positions = Positions(board_tables)
        self.starts: list[int] = []  # each fork's first row
        self.actual: list[int] = []  # and the row that came true
        self.probabilities: list[float] = []
        self.ended: dict[int, list[float]] = {}  # results by row; these have no position
        self._habits: list[list[list[int]]] = []  # by fork
        self._fork_of: list[int] = []  # by position
        self._drawing: list[bool] = []

    def add(self, fork: Fork, habits: list[list[int]]) -> None:
        self.starts.append(len(self.probabilities))
        self.actual.append(self.starts[-1] + fork.actual)
        for probability, table, is_drawing in fork.branches:
            if table.state.ending is None:
                self.positions.add(table)
                self._fork_of.append(len(self._habits))
                self._drawing.append(is_drawing)
            else:
                result = win_shares(table.state.ending, table.state.seats)
                self.ended[len(self.probabilities)] = result
            self.probabilities.append(probability)
        self._habits.append(habits)

    @property
    def is_full(self) -> bool:
        return len(self.probabilities) >= _BATCH

    def luck_positions(self, rungs: list[int]) -> LuckPositions:
        habits = np.array(self._habits, dtype=np.float32)[self._fork_of]
        drawing = np.array(self._drawing, dtype=np.float32)
        known = np.tile(np.array(rungs, dtype=np.float32), (len(drawing), 1))
        positions = self.positions
        return LuckPositions(positions.board_tables, positions.to_arrays(), habits, drawing, known)


class GameLuck:
    """What the dice and cards gave each seat in one game. Each kind of luck averages zero."""

    def __init__(
        self, rungs: list[int], styles: list[list[float]], habits: list[dict[str, int]]
    ) -> None:
        self.rungs, self.styles = rungs, styles  # by seat, as known before the game
        self.habits = habits  # as counted by its end
        size = len(styles)
        self.luck = np.zeros(size)  # for players of unknown style
        self.styled = np.zeros(size)  # for players of these styles
        self.limited = np.zeros(size)  # the same, counted so as never to pass LUCK_LIMIT
        self.by_style = np.zeros((size, size, len(STYLES)))  # by seat, whose style, and style

    def terms(self, place: int) -> LuckTerms:
        """Return what is stored of one seat's luck, besides `luck`."""
        return LuckTerms(
            style=[round(value, 5) for value in self.styles[place]],
            styled=round(float(self.styled[place]), 6),
            by_style=self.by_style[place].round(5).ravel().tolist(),
            limited=round(float(self.limited[place]), 6),
            habits={name: self.habits[place][name] for name in STYLE_HABITS},
            revision=REVISION,
        )

    def add(self, batch: ForkBatch, model: LuckModel) -> None:
        """Add the luck of the game's next forks."""
        probabilities = np.array(batch.probabilities)
        chances = np.empty((2, len(probabilities), len(self.luck)))  # without styles, and with
        is_open = np.ones(len(probabilities), dtype=bool)
        for row, result in batch.ended.items():
            chances[:, row], is_open[row] = result, False
        if is_open.any():
            features = model.inputs(batch.luck_positions(self.rungs))
            run = model.run(features, solvency(features))
            weights = -probabilities.astype(np.float32)
            weights[batch.actual] += 1
            styled, slopes = model.styled(run, np.array(self.styles, np.float32), weights[is_open])
            chances[:, is_open] = run.chances, styled
            self.by_style += slopes
        chances /= chances.sum(axis=2, keepdims=True)
        expected = np.add.reduceat(chances * probabilities[:, None], batch.starts, axis=1)
        steps = chances[:, batch.actual] - expected
        self.luck += steps[0].sum(axis=0)
        self.styled += steps[1].sum(axis=0)
        best = np.maximum.reduceat(chances[1], batch.starts) - expected[1]
        worst = expected[1] - np.minimum.reduceat(chances[1], batch.starts)
        for seat, total in enumerate(self.limited.tolist()):
            ranges = (each[:, seat].tolist() for each in (steps[1], best, worst))
            for step, up, down in zip(*ranges, strict=True):
                total += step * _room(total, up, down)
            self.limited[seat] = total


def _room(total: float, up: float, down: float) -> float:
    """Return the part of a fork's luck that can be counted, whichever way it falls.

    It does not depend on the way that it fell, so the mean stays zero.
    """
    above, below = max(0.0, LUCK_LIMIT - total), max(0.0, LUCK_LIMIT + total)
    return min(above / up if up > above else 1.0, below / down if down > below else 1.0)
