"""Counts how each seat has played so far: whether it trades, borrows, buys and builds."""

from collections.abc import Hashable

from arena.engine import referee
from arena.engine.ledger.claims import owed_by
from arena.engine.model.parties import Player
from arena.engine.table import Table

COUNTS = (
    "turns",
    "offers",
    "counters",
    "accepted",
    "declined",
    "offers_taken",
    "could_offer",  # turns ended with most of a group, and the rest in rivals' hands
    "could_offer_since",  # those since its last offer
    "turns_since_trade",
    "loans",  # by choice, and not to pay a debt
    "rescues",
    "repayments",
    "share_moves",
    "bought",
    "skipped",  # deeds that it had the cash for
    "too_dear",
    "builds",
    "could_build",  # turns ended with a site and ample cash
    "bids",
    "passes",  # with cash for the list price
    "left_jail",
    "stayed_in_jail",
)
_BY_TYPE = {
    "build": "builds",
    "place_bid": "bids",
    "decline_trade": "declined",
    "repay_loan": "repayments",
    "unmortgage": "repayments",
    "create_ipo": "share_moves",
    "buy_shares": "share_moves",
    "pay_jail_fine": "left_jail",
    "use_jail_card": "left_jail",
    "buy_property": "bought",
}
_LEAVING_A_SALE = ("start_auction", "leave_property", "end_turn", "roll_dice")
_AMPLE = 6  # buildings' worth of cash


class Habits:
    """Each seat's counts in one game. They come from public moves alone."""

    def __init__(self, table: Table) -> None:
        self.counts = {seat: dict.fromkeys(COUNTS, 0) for seat in table.state.seats}
        self._layout: Hashable = None
        self._prospects: dict[str, tuple[bool, int]] = {}

    def rows(self) -> list[list[int]]:
        """Return the counts by seat, in the order of COUNTS."""
        return [list(counts.values()) for counts in self.counts.values()]

    def see(self, table: Table, seat: str, type: str) -> None:
        """Count an action that is about to be applied."""
        counts = self.counts.get(seat)
        if counts is None:
            return
        if type not in table.rules.actions:
            type = referee.kind_of(table, seat, type).type
        state = table.state
        player, deed = state.seats[seat], state.turn.for_sale
        if deed is not None and type in _LEAVING_A_SALE:
            counts["skipped" if player.cash >= deed.price else "too_dear"] += 1
        if type in _BY_TYPE:
            counts[_BY_TYPE[type]] += 1
        elif type == "roll_dice":
            counts["stayed_in_jail"] += player.in_jail
        elif type == "end_turn":
            self._see_turn_end(table, player)
        elif type in ("take_loan", "mortgage"):
            counts["rescues" if owed_by(table, player) else "loans"] += 1
        elif type == "pass_auction" and state.auction is not None:
            counts["passes"] += player.cash >= state.auction.tile.price
        elif type in ("propose_trade", "accept_trade"):
            self._see_trading(table, seat, type)

    def _see_turn_end(self, table: Table, player: Player) -> None:
        if table.deeds.cache is not self._layout:
            self._layout, self._prospects = table.deeds.cache, {}
        if player.id not in self._prospects:
            self._prospects[player.id] = _prospects(table, player.id)
        could_offer, building_cost = self._prospects[player.id]
        counts = self.counts[player.id]
        counts["turns"] += 1
        counts["turns_since_trade"] += 1
        counts["could_offer"] += could_offer
        counts["could_offer_since"] += could_offer
        counts["could_build"] += 0 < building_cost * _AMPLE <= player.cash

    def _see_trading(self, table: Table, seat: str, type: str) -> None:
        counts = self.counts[seat]
        askers = [o.by for o in table.state.offers if table.party(o.to).controller == seat]
        if type == "propose_trade":
            counts["counters" if askers else "offers"] += 1
            counts["could_offer_since"] = 0
        elif askers:
            counts["accepted"] += 1
            self.counts[askers[0]]["offers_taken"] += 1
            counts["turns_since_trade"] = self.counts[askers[0]]["turns_since_trade"] = 0


def _prospects(table: Table, seat: str) -> tuple[bool, int]:
    """Return whether a trade could finish a group of the seat's, and a building's cost or 0."""
    deeds, board = table.deeds, table.board
    could_offer, cost = False, 0
    for tile in deeds.held_by(seat):
        group, level = board.group[tile.index], deeds.level[tile.index]
        if level < len(board.ladder[tile.index]):
            held = len(deeds.siblings(tile))
            if held == len(group):
                cost = board.step_cost(tile, level)
            elif 2 * held >= len(group) and not could_offer:
                could_offer = all(deeds.owner[other.index] for other in group)
    return could_offer, cost
