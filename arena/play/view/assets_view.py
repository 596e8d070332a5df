"""What a bot sees of deeds, money, loans and corporations."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.engine.base.bankruptcy import shortfall_after_sales
from arena.engine.base.building import open_sites, stock_left
from arena.engine.base.rent import USUAL_ROLL
from arena.engine.finance.corporations.charters import charters, total_shares
from arena.engine.finance.loans.book import LoanBook, loan_book
from arena.engine.finance.loans.credit_limit import can_borrow
from arena.engine.ledger.claims import shortfall
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.deeds import OwnerCache
from arena.engine.model.definition import Json
from arena.engine.model.money import DOLLAR, dollars
from arena.engine.table import Table
from arena.play.view import values
from arena.play.view.base_view import BaseView
from arena.play.view.deed_terms import DeedTerms, deed_terms_of, fitted_buildings


class AssetsView(BaseView):
    """A view that also shows what each party owns and owes."""

    def __init__(self, table: Table, seat: str, told: Json | None = None) -> None:
        self._memo: dict[Any, Any] = {}
        self._memo_owners: list[str] = []
        self._memo_checked: OwnerCache | None = None
        super().__init__(table, seat, told)

    def _look_at(self, table: Table, told: Json | None) -> None:
        super()._look_at(table, told)
        self.deed_record = table.deeds  # the engine's own, for the reference bots' inner loops

    @property
    def memo(self) -> dict[Any, Any]:
        """For what a bot works out from who owns what. It is emptied when a deed changes hands."""
        deeds = self._state.deeds
        if deeds.owner_cache is not self._memo_checked:
            self._memo_checked = deeds.owner_cache
            if deeds.owner != self._memo_owners:
                self._memo_owners = deeds.owner.copy()
                self._memo = {}
        return self._memo

    @property
    def plots(self) -> Mapping[str, DeedTerms]:
        """Every deed's fixed terms, by tile id."""
        return deed_terms_of(self.rules)

    @property
    def plot_for_sale(self) -> DeedTerms | None:
        """The fixed terms of the deed that is `for_sale`."""
        tile = self._state.turn.for_sale
        return None if tile is None else deed_terms_of(self.rules)[tile.id]

    @property
    def owners(self) -> list[str]:
        """Each tile's owner, by place on the board like the next two; "" where there is none."""
        return self._state.deeds.owner.copy()

    @property
    def levels(self) -> list[int]:
        return self._state.deeds.level.copy()

    @property
    def mortgaged(self) -> list[bool]:
        return self._state.deeds.mortgaged.copy()

    @property
    def built_places(self) -> tuple[int, ...]:
        """The places whose level is above 0, in order."""
        return self._state.deeds.built

    @property
    def mortgaged_places(self) -> frozenset[int]:
        return self._state.deeds.under_mortgage

    def places_of(self, party: str) -> list[int]:
        """Return the places of a seat's or a ticker's deeds, in order."""
        return [tile.index for tile in self._state.deeds.held_by(party)]

    @property
    def stock(self) -> dict[str, int]:
        """What the bank has left of each limited building."""
        return stock_left(self._table)

    @property
    def groups(self) -> dict[str, list[str]]:
        groups = self._table.board.groups
        return {name: [tile.id for tile in tiles] for name, tiles in groups.items()}

    def deed(self, tile: str) -> values.DeedInfo:
        return values.deed(self._table, self._table.board.by_id[tile])

    def deeds(self, owner: str | None = None) -> list[values.DeedInfo]:
        """Return every deed on the board, or those of one seat or ticker."""
        table = self._table
        tiles = table.board.deeds if owner is None else table.deeds.held_by(owner)
        return [values.deed(table, tile) for tile in tiles]

    def rent(self, tile: str, roll: int = USUAL_ROLL) -> float:
        """Return what landing on a tile costs now."""
        return self._referee.rent(tile, roll)

    def book_value(self, tile: str) -> float:
        return dollars(self._table.deeds.book_value(self._table.board.by_id[tile]))

    def buildable(self, owner: str | None = None) -> list[str]:
        """Return the tiles that could take one more building now, cash aside."""
        return [tile.id for tile in open_sites(self._table, owner or self.seat)]

    def net_worth(self, party: str | None = None) -> float:
        return dollars(net_worth(self._table, self._table.party(party or self.seat)))

    @property
    def lead(self) -> float:
        """The seat's net worth less the mean of its solvent rivals'."""
        table, me = self._table, self._player
        total, rivals = 0.0, 0
        for player in self._state.players:
            if player is not me and not player.out:
                total += net_worth(table, player) / DOLLAR
                rivals += 1
        return net_worth(table, me) / DOLLAR - total / (rivals or 1)

    def can_borrow(self, party: str | None = None) -> float:
        table = self._table
        borrower = table.party(party or self.seat)
        return dollars(can_borrow(table, borrower)) if table.options["loans"] else 0

    def shortfall(self, party: str | None = None) -> float:
        """Return what must be raised before the turn ends, for claims and loans falling due."""
        return dollars(shortfall(self._table, self._table.party(party or self.seat)))

    def shortfall_after_sales(self) -> float:
        """Return what the forced sales at the end of the turn would leave unpaid."""
        return dollars(shortfall_after_sales(self._table, self._player))

    def debt_of(self, party: str) -> float:
        """Return the balance of a party's loans."""
        state = self._state
        book: LoanBook | None = state.sections.get("loans")
        return 0 if book is None else dollars(book.owed(state.parties[party]))

    def cash_of(self, party: str) -> float:
        return dollars(self._state.parties[party].cash)

    def chairman_of(self, party: str) -> str:
        """Return the seat that decides for a seat or a ticker; "" for an empty chair."""
        return self._state.parties[party].controller

    def item_value(self, item: str) -> float:
        return dollars(self.rules.items[item].value)

    def loans_of(self, party: str) -> list[values.LoanInfo]:
        return values.loans(self._table, party)

    def turns_to_repay(self, party: str) -> int:
        """Return the turns left on the party's loan that falls due first; 0 if it has none."""
        turns = 0
        if "loans" in self._state.sections:
            for loan in loan_book(self._table).loans:
                if loan.borrower == party and not 0 < turns < loan.turns_left:
                    turns = loan.turns_left
        return turns

    def creditors_of(self, party: str) -> list[str]:
        """Return who holds each claim against a party, oldest first."""
        return [claim.creditor for claim in self._state.claims if claim.debtor == party]

    def fit_buildings(self, wishes: Iterable[int], budget: float) -> tuple[dict[str, int], float]:
        """Return the properties of one legal `build`, and its cost.

        Each wish is a place to raise by one level. Those that the rules refuse are passed over, and
        the list is cut where the budget ends. Give it one owner's deeds.
        """
        return fitted_buildings(self._table, wishes, budget)

    @property
    def loans(self) -> list[values.LoanInfo]:
        return values.loans(self._table)

    @property
    def corporations(self) -> list[values.CorporationInfo]:
        """The solvent corporations."""
        return [values.corporation(self._table, ticker) for ticker in self.tickers]

    @property
    def tickers(self) -> list[str]:
        """The same, by ticker alone."""
        return values.tickers(self._table)

    def corporation(self, ticker: str) -> values.CorporationInfo:
        return values.corporation(self._table, ticker)

    def shares_of(self, party: str, ticker: str) -> int:
        """Return how many of a corporation's shares a seat holds, or its own treasury."""
        return self._state.parties[party].shares.get(ticker, 0)

    def total_shares(self, ticker: str) -> int:
        return total_shares(self._table, self._state.parties[ticker])

    def rent_policy(self, ticker: str) -> str:
        return charters(self._table).of[ticker].rent_policy

    @property
    def chaired(self) -> list[str]:
        """The corporations that the seat decides for."""
        tickers = []
        if "corporations" in self._state.sections:
            for ticker in charters(self._table).of:
                corp = self._state.parties[ticker]
                if corp.controller == self.seat and not corp.out:
                    tickers.append(ticker)
        return tickers
