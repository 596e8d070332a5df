"""Things that change hands as a whole or not at all, and what anyone is worth before and after."""

from arena.engine.ledger.cash import move_cash
from arena.engine.ledger.claims import settle_claims
from arena.engine.ledger.items import move_item
from arena.engine.ledger.payments import need_cash
from arena.engine.model.definition import Tile
from arena.engine.model.parties import Party, add_count
from arena.engine.table import Table


class Deal:
    """A plan, so that rules can weigh its result without copying the game."""

    def __init__(self, what: str, rounding: int = 0) -> None:
        self.what = what  # how a refusal names it
        self.rounding = rounding  # the cents that a player may lose by it through rounding alone
        self.cash: list[tuple[Party, Party, int, str]] = []  # payer, payee, amount, reason
        self.deeds: list[tuple[Party, Party, Tile]] = []
        self.items: list[tuple[Party, Party, str, int]] = []
        self.shares: list[tuple[Party | None, Party, str, int]] = []  # from None: newly issued

    def touches(self, party: Party) -> bool:
        """Whether it moves anything of the party's, or of a corporation it holds shares in."""
        ids = {party.id, *party.shares}
        for moves in (self.cash, self.deeds, self.items):
            for move in moves:
                if move[0].id in ids or move[1].id in ids:
                    return True
        return bool(self.shares)

    def cash_change(self, party: Party) -> int:
        return sum([_sign(party, payer, payee) * amount for payer, payee, amount, _ in self.cash])

    def share_change(self, party: Party, ticker: str) -> int:
        moves = [move for move in self.shares if move[2] == ticker]
        return sum([_sign(party, giver, taker) * count for giver, taker, _, count in moves])

    def issued(self, ticker: str) -> int:
        return sum([n for giver, _, name, n in self.shares if giver is None and name == ticker])

    def worth_change(self, table: Table, party: Party) -> int:
        """In cash, deeds and items. Shares are valued by the module that issues them."""
        change = self.cash_change(party)
        for giver, taker, tile in self.deeds:
            change += _sign(party, giver, taker) * table.deeds.book_value(tile)
        for giver, taker, item, count in self.items:
            change += _sign(party, giver, taker) * count * table.rules.items[item].value
        return change

    def check(self, table: Table) -> None:
        for payer, _, _, _ in self.cash:
            need_cash(table, payer, -self.cash_change(payer), self.what)
        table.fire("deal_checked", self)

    def carry_out(self, table: Table) -> None:
        for payer, payee, amount, reason in self.cash:
            move_cash(table, payer, payee, amount, reason)
        for _, taker, tile in self.deeds:
            table.deeds.hand_over(tile, taker.id)
        for giver, taker, item, count in self.items:
            move_item(table, giver, taker, item, count)
        for holder, taker, ticker, count in self.shares:
            if holder is not None:
                add_count(holder.shares, ticker, -count)
            add_count(taker.shares, ticker, count)
        settle_claims(table)
        table.fire("deal_made", self)


def _sign(party: Party, giver: Party | None, taker: Party) -> int:
    return (1 if party is taker else 0) - (1 if party is giver else 0)
