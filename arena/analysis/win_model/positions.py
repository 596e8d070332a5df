"""Reads positions of one game into plain numbers, so that numpy can do the rest at once."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.win_model.board_tables import BoardTables, Floats
from arena.engine.finance.corporations.charters import live_corporations, total_shares
from arena.engine.finance.loans.book import loan_book
from arena.engine.table import Table

# The columns of a seat. The corporate ones are its part of the corporations it has shares in.
SOLVENT, PLACE, JAIL_ROLLS, ITEMS, CASH, ITEM_WORTH = range(6)
PURCHASE, OWES, RENT_OWED_TO = range(6, 9)
LOANS, INTEREST, PAYMENT, DUE_SOON, CORP_CASH, CORP_LOANS = range(9, 15)
_NO_BUSINESS = (0,) * 9
_WIDTH = 15
# The columns of a turn.
ROUND, MOVER, ROLL_DUE, OFFERS_MADE, LOANS_MADE, LAYOUT = range(6)
_SOON = 2  # turns

Stakes = tuple[tuple[str, int, tuple[float, ...]], ...]  # ticker, the chair's place, seats' parts


class PositionArrays(NamedTuple):
    """Positions of one game as arrays. Amounts are cents.

    Many positions share one layout: who holds which deed, and what stands on it.
    """

    seats: Floats  # position, seat, column
    turns: NDArray[np.int32]  # position, column
    deeds: NDArray[np.int16]  # layout, (owner, controlling seat, level, mortgaged), deed; -1: none
    parts: Floats  # layout, deed, seat: its part of the deed


class Positions:
    """Collects positions of one game. It reads only what is public, and never the dice."""

    def __init__(self, board_tables: BoardTables) -> None:
        self.board_tables = board_tables
        self._seats: list[float] = []
        self._turns: list[tuple[int, ...]] = []
        self._layouts: dict[Hashable, int] = {}
        self._deeds: list[list[list[int]]] = []
        self._parts: list[Floats] = []

    def __len__(self) -> int:
        return len(self._turns)

    def add(self, table: Table) -> None:
        """Read a table's position. A deed for sale counts as bought by whoever landed on it."""
        state, seats = table.state, self._seats
        first = len(seats)
        for player in state.players:
            place = self.board_tables.jailed if player.in_jail else player.at
            count = worth = 0
            for item, held in player.items.items():
                count += held
                worth += held * table.rules.items[item].value
            seats += (not player.out, place, player.jail_rolls, count, player.cash, worth)
            seats += _NO_BUSINESS
        turn = state.turn
        mover = state.seats[turn.seat].place
        if turn.for_sale is not None:
            seats[first + mover * _WIDTH + PURCHASE] = turn.for_sale.price
        if state.claims:
            self._add_claims(table, first)
        stakes = self._add_finance(table, first)
        # The cache is replaced whenever a deed changes, and shared by copies until then.
        key = (table.deeds.cache, turn.for_sale and (turn.for_sale.index, mover), stakes)
        layout = self._layouts.get(key)
        if layout is None:
            layout = self._layouts[key] = self._add_layout(table, stakes)
        loans = loan_book(table).made if table.options["loans"] else 0
        self._turns.append((state.round, mover, turn.roll_due, state.serial, loans, layout))

    def to_arrays(self) -> PositionArrays:
        seats = np.array(self._seats, dtype=np.float32).reshape(len(self), -1, _WIDTH)
        turns, deeds = np.array(self._turns, dtype=np.int32), np.array(self._deeds, dtype=np.int16)
        return PositionArrays(seats, turns, deeds, np.array(self._parts))

    def _add_claims(self, table: Table, first: int) -> None:
        state = table.state
        for claim in state.claims:
            if claim.debtor in state.seats:
                row = first + state.seats[claim.debtor].place * _WIDTH
                self._seats[row + OWES] += claim.amount
                chairman = state.parties[claim.creditor].chairman
                if claim.reason == "rent" and chairman:
                    self._seats[row + RENT_OWED_TO] = state.seats[chairman].place + 1

    def _add_finance(self, table: Table, first: int) -> Stakes:
        state, seats = table.state, self._seats
        corp_loans: dict[str, int] = {}
        for loan in loan_book(table).loans if table.options["loans"] else ():
            if loan.borrower not in state.seats:
                corp_loans[loan.borrower] = corp_loans.get(loan.borrower, 0) + loan.balance
                continue
            row = first + state.seats[loan.borrower].place * _WIDTH
            seats[row + LOANS] += loan.balance
            seats[row + INTEREST] += loan.balance * loan.rate / 100
            seats[row + PAYMENT] += loan.balance / loan.turns_left
            if loan.turns_left <= _SOON:
                seats[row + DUE_SOON] += loan.balance
        stakes = []
        for corp in live_corporations(table) if table.options["corporations"] else ():
            total = total_shares(table, corp) or 1
            parts = tuple([player.shares.get(corp.id, 0) / total for player in state.players])
            # Shareholders can lose no more than the corporation has.
            debt = min(corp_loans.get(corp.id, 0), corp.cash + table.deeds.book_total(corp.id))
            for place, part in enumerate(parts):
                if part:
                    seats[first + place * _WIDTH + CORP_CASH] += part * corp.cash
                    seats[first + place * _WIDTH + CORP_LOANS] += part * debt
            chair = state.seats[corp.chairman].place if corp.chairman else -1
            stakes.append((corp.id, chair, parts))
        return tuple(stakes)

    def _add_layout(self, table: Table, stakes: Stakes) -> int:
        state, deeds, tiles = table.state, table.deeds, self.board_tables.deeds
        size = len(state.players)
        codes = {party: code for code, party in enumerate([*state.seats, *[s[0] for s in stakes]])}
        chairs = [*range(size), *[chair for _, chair, _ in stakes], -1]
        parts = np.eye(len(chairs), size, dtype=np.float32)
        for code, (_, _, held) in enumerate(stakes, size):
            parts[code] = held
        owners = [codes.get(deeds.owner[tile], -1) for tile in tiles]
        if state.turn.for_sale is not None:
            owners[tiles.index(state.turn.for_sale.index)] = codes[state.turn.seat]
        self._parts.append(parts[owners])
        self._deeds.append(
            [
                owners,
                [chairs[owner] for owner in owners],
                [deeds.level[tile] for tile in tiles],
                [deeds.mortgaged[tile] for tile in tiles],
            ]
        )
        return len(self._deeds) - 1
