"""Positions as arrays, and those that a deal or a building would lead to.

Changing arrays is far cheaper than playing moves on copies of the game.
"""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.win_model.board_tables import Floats

Ints = NDArray[np.signedinteger[Any]]

BANK: Final = -1  # in place of a seat's index
HORIZON: Final = 100  # rounds; a later limit, or none, makes no more difference


class Positions(NamedTuple):
    """Positions on one board. The last axis is the position's, and money is in average deeds.

    A corporation counts as part of its chairman.
    """

    solvent: Floats  # by seat, like the next four
    place: Ints
    balance: Floats  # cash less all debts
    lines: Floats  # of credit: 1, or up to 2 if a corporation can borrow on the same deeds
    leeway: Floats  # what it can raise beyond its balance and those lines; it may be negative
    holder: Ints  # by deed, like the next: a seat, or BANK
    level: Ints
    mover: Ints
    rolled: NDArray[np.bool_]  # whether the mover has only business left
    rounds_left: Ints  # after this one

    def pick(self, which: Ints | slice) -> "Positions":
        """Return some of the positions: copies, or for a slice the same ones."""
        if isinstance(which, slice):
            return Positions._make([array[..., which] for array in self])
        return Positions._make([array.take(which, axis=-1) for array in self])

    def after_turn(self) -> "Positions":
        """Return the positions with the dice passed on. The arrays by seat and deed are shared."""
        size = len(self.solvent)
        distance = (np.arange(size)[:, None] - self.mover - 1) % size
        mover = np.where(self.solvent > 0, distance, size).argmin(axis=0)
        rounds_left = self.rounds_left - (mover <= self.mover)
        return self._replace(
            mover=mover, rolled=np.zeros_like(self.rolled), rounds_left=rounds_left
        )


class Position(NamedTuple):
    """One position, and each seat's part of each deed, which shares can make a fraction."""

    arrays: Positions
    parts: Floats  # deed, seat, position

    def key(self) -> bytes:
        """Return a value that is equal for equal positions."""
        return b"".join([array.tobytes() for array in (*self.arrays, self.parts)])


class Change(NamedTuple):
    """Deeds that change hands or are built on, at each of several prices."""

    payer: int = BANK
    payee: int = BANK
    prices: Sequence[float] = (0.0,)  # in dollars; a negative one is paid the other way
    holders: Sequence[tuple[int, int]] = ()  # a deed and its new holder
    levels: Sequence[tuple[int, int]] = ()  # a deed and its new level


def after_changes(
    position: Position, changes: Sequence[Change], unit: float
) -> tuple[Positions, Floats]:
    """Return the position after each change at each of its prices, and the parts of its deeds."""
    count, start = len(changes), position.arrays
    holder, level = start.holder.repeat(count, axis=1), start.level.repeat(count, axis=1)
    parts = position.parts.repeat(count, axis=2)
    moved = [(at, *each) for at, change in enumerate(changes) for each in change.holders]
    if moved:
        at, deed, seat = np.array(moved).T
        holder[deed, at] = seat
        parts[deed, :, at] = 0
        parts[deed, seat, at] = 1
    built = [(at, *each) for at, change in enumerate(changes) for each in change.levels]
    if built:
        at, deed, reached = np.array(built).T
        level[deed, at] = reached
    repeats = [len(change.prices) for change in changes]
    prices = np.array([price / unit for change in changes for price in change.prices], np.float32)
    payer, payee = np.array([change[:2] for change in changes]).repeat(repeats, axis=0).T
    seats = np.arange(len(start.solvent))[:, None]
    after = Positions._make([array.repeat(len(prices), axis=-1) for array in start])._replace(
        balance=start.balance + prices * (seats == payee) - prices * (seats == payer),
        holder=holder.repeat(repeats, axis=1),
        level=level.repeat(repeats, axis=1),
    )
    return after, parts.repeat(repeats, axis=2)


def joined(positions: Sequence[Position]) -> tuple[Positions, Floats]:
    """Return several positions as one set of arrays, and the parts of their deeds."""
    columns = zip(*[position.arrays for position in positions], strict=True)
    arrays = Positions._make([np.concatenate(column, axis=-1) for column in columns])
    return arrays, np.concatenate([position.parts for position in positions], axis=2)
