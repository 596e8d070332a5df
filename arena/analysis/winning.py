"""Each seat's chance of winning, from what is public."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from arena.analysis.win_model.board_tables import board_tables_of
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import Network, fitted
from arena.analysis.win_model.positions import Positions
from arena.analysis.win_model.unpayable_debts import after_unpayable_debts
from arena.engine.model.pending import Ending
from arena.engine.table import Table
from arena.play.game import Game

_BATCH = 512  # positions; more would fall out of the processor's cache


def win_probabilities(game: Game) -> dict[str, float]:
    """They add up to 1. An ended game gives its result, a shared first place splitting the win."""
    return dict(zip(game.seats, chances_in([game.table])[0].tolist(), strict=True))


def chances_in(tables: Iterable[Table], network: Network | None = None) -> NDArray[np.float64]:
    """By position and seat, for positions of one game. Far cheaper than asking one at a time.

    Each is read as it arrives, so the same table may come again after it has moved on.
    """
    network = network or fitted()
    rows: list[list[float]] = []
    waiting: list[int] = []
    batch: Positions | None = None

    def judge(positions: Positions) -> None:
        chances = network.chances(features(positions.board_tables, positions.read())[1])
        for row, judged in zip(waiting, chances.tolist(), strict=True):
            rows[row] = judged
        waiting.clear()

    for table in map(after_unpayable_debts, tables):
        ending = table.state.ending
        if ending is not None:
            rows.append(result(ending, table.state.seats))
            continue
        if batch is None:
            batch = Positions(board_tables_of(table.rules))
        batch.add(table)
        waiting.append(len(rows))
        rows.append([])
        if len(batch) == _BATCH:
            judge(batch)
            batch = None
    if batch is not None:
        judge(batch)
    exact = np.array(rows, dtype=np.float64, ndmin=2)
    exact /= exact.sum(axis=1, keepdims=True)
    return exact


def result(ending: Ending, seats: Iterable[str]) -> list[float]:
    won = [ending.ranks[seat] == 1 for seat in seats]
    return [first / sum(won) for first in won]
