"""A deal: things that change hands as a whole or not at all."""

from collections import defaultdict

from arena.engine.ledger.assets import move_asset
from arena.engine.ledger.cash import move_cash
from arena.engine.ledger.claims import settle_claims
from arena.engine.ledger.items import move_item
from arena.engine.ledger.payments import need_cash
from arena.engine.model.definition import Tile
from arena.engine.model.parties import Party, add_count
from arena.engine.table import Table

AssetMove = tuple[Party | None, Party, str, int]  # giver (None if newly made), taker, name, count


class Deal:
    """A list of what would change hands, so that rules can weigh it without copying the game."""

    def __init__(self, what: str, rounding: int = 0) -> None:
        self.what = what  # how a refusal names it
        self.rounding = rounding  # the cents that a player may lose by it through rounding alone
        self.cash: list[tuple[Party, Party, int, str]] = []  # payer, payee, amount, reason
        self.deeds: list[tuple[Party, Party, Tile]] = []
        self.items: list[tuple[Party, Party, str, int]] = []
        self.assets: dict[str, list[AssetMove]] = defaultdict(list)  # by kind

    def touches(self, party: Party) -> bool:
        """Return whether it moves anything of the party's, or of a party that it has a stake in."""
        for payer, payee, _amount, _reason in self.cash:
            if _concerns(party, payer) or _concerns(party, payee):
                return True
        for giver, taker, _tile in self.deeds:
            if _concerns(party, giver) or _concerns(party, taker):
                return True
        for giver, taker, _item, _count in self.items:
            if _concerns(party, giver) or _concerns(party, taker):
                return True
        return bool(self.assets) and any(self.assets.values())

    def cash_change(self, party: Party) -> int:
        change = 0
        for payer, payee, amount, _ in self.cash:
            change += _sign(party, payer, payee) * amount
        return change

    def asset_changes(self, party: Party, kind: str) -> dict[str, int]:
        """Return how the party's counts of one kind of asset would change, by name."""
        changes: dict[str, int] = {}
        for giver, taker, name, count in self.assets.get(kind, ()):
            add_count(changes, name, _sign(party, giver, taker) * count)
        return changes

    def worth_change(self, table: Table, party: Party) -> int:
        """Return what the party would gain in cash, deeds and items. Assets are valued apart."""
        change = self.cash_change(party)
        for giver, taker, tile in self.deeds:
            change += _sign(party, giver, taker) * table.deeds.book_value(tile)
        for giver, taker, item, count in self.items:
            change += _sign(party, giver, taker) * count * table.rules.items[item].value
        return change

    def check(self, table: Table) -> None:
        """Refuse the deal if a payer lacks the cash, or if any module objects."""
        for payer, _, _, _ in self.cash:
            need_cash(table, payer, -self.cash_change(payer), self.what)
        table.fire("deal_checked", self)

    def carry_out(self, table: Table) -> None:
        """Move everything, then pay whatever claims the cash can meet."""
        for payer, payee, amount, reason in self.cash:
            move_cash(table, payer, payee, amount, reason)
        for _, taker, tile in self.deeds:
            table.deeds.hand_over(tile, taker.id)
        for giver, taker, item, count in self.items:
            move_item(table, giver, taker, item, count)
        for kind, moves in self.assets.items():
            for holder, taker, name, count in moves:
                move_asset(table, holder or table.bank, taker, kind, name, count)
        settle_claims(table)
        table.fire("deal_made", self)

    # Public names for finance and for a game's rules.py. The base game uses none of them.

    @property
    def shares(self) -> list[AssetMove]:
        return self.assets["shares"]

    @shares.setter
    def shares(self, moves: list[AssetMove]) -> None:
        self.assets["shares"] = moves

    def share_change(self, party: Party, ticker: str) -> int:
        change = 0
        for giver, taker, name, count in self.assets.get("shares", ()):
            if name == ticker:
                change += _sign(party, giver, taker) * count
        return change

    def issued(self, ticker: str) -> int:
        issued = 0
        for giver, _, name, count in self.assets.get("shares", ()):
            if giver is None and name == ticker:
                issued += count
        return issued


def _concerns(party: Party, other: Party) -> bool:
    """Return whether `other` is the party itself, or one that it has a stake in."""
    if other is party:
        return True
    for counts in party.holdings.values():  # noqa: SIM110 (a loop is quicker than any)
        if other.id in counts:
            return True
    return False


def _sign(party: Party, giver: Party | None, taker: Party) -> int:
    return (1 if party is taker else 0) - (1 if party is giver else 0)
