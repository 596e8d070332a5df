"""Each seat's chance of winning, from what is public."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from arena.analysis.win_model.board_tables import board_tables_of
from arena.analysis.win_model.features import features
from arena.analysis.win_model.network import Network, load_network
from arena.analysis.win_model.positions import Positions
from arena.analysis.win_model.unpayable_debts import after_rescue_or_ruin, after_unpayable_debts
from arena.engine.model.pending import Ending
from arena.engine.table import Table
from arena.play.game import Game

_BATCH = 512  # positions; more would fall out of the processor's cache


def win_probabilities(game: Game) -> dict[str, float]:
    """Return each seat's chance of winning. They add up to 1.

    An ended game gives its result, a shared first place splitting the win.
    """
    return dict(zip(game.seats, chances_in([game.table], rescues=True)[0].tolist(), strict=True))


def chances_in(
    tables: Iterable[Table], network: Network | None = None, *, rescues: bool = False
) -> NDArray[np.float64]:
    """Return the chances of winning by position and seat, for positions of one game.

    It is far cheaper than asking one at a time. Each table is read as it arrives, so the same one
    may come again after it has moved on. With `rescues`, as in `win_probabilities`, a debtor is
    taken to draw on its corporations. Without, only its default moves can save it.
    """
    network = network or load_network()
    rows: list[list[float]] = []
    waiting: list[int] = []
    batch: Positions | None = None

    def evaluate(positions: Positions) -> None:
        chances = network.chances(features(positions.board_tables, positions.to_arrays())[1])
        for row, values in zip(waiting, chances.tolist(), strict=True):
            rows[row] = values
        waiting.clear()

    for table in map(after_rescue_or_ruin if rescues else after_unpayable_debts, tables):
        ending = table.state.ending
        if ending is not None:
            rows.append(win_shares(ending, table.state.seats))
            continue
        if batch is None:
            batch = Positions(board_tables_of(table.rules))
        batch.add(table)
        waiting.append(len(rows))
        rows.append([])
        if len(batch) == _BATCH:
            evaluate(batch)
            batch = None
    if batch is not None:
        evaluate(batch)
    exact = np.array(rows, dtype=np.float64, ndmin=2)
    exact /= exact.sum(axis=1, keepdims=True)
    return exact


def win_shares(ending: Ending, seats: Iterable[str]) -> list[float]:
    """Return each seat's part of the win in an ended game."""
    won = [ending.ranks[seat] == 1 for seat in seats]
    return [first / sum(won) for first in won]
