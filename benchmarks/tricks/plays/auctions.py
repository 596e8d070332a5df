"""A trick that knows what each rival would bid."""

from arena import Action, View
from benchmarks.tricks.pricing import after, played
from benchmarks.tricks.trick import Trick
from bots.reference.strategy import common_moves

SLACK = 0.95  # of a rival's ceiling, in case it thinks again
OVERPAID = 1.8  # times the price: it would rather see a rival pay this than have the deed


class Auctions(Trick):
    """Auctions a deed that it can win below the list price, and bids rivals up to their limit."""

    def choose(self, view: View, step: str) -> Action:
        move = super().choose(view, step)
        deed, auction = view.for_sale, view.auction
        if step == "sale" and deed and move.type in ("buy_property", "end_turn", "roll_dice"):
            ceiling = self._highest_ceiling(view, [common_moves.AUCTION])
            cheap = ceiling + 1 < min(deed.price, view.cash)
            markup = OVERPAID if move.type == "buy_property" else 1
            wanted = any(own.group == deed.group for own in view.deeds(view.seat))
            dear = not wanted and min(SLACK * ceiling, view.cash) > markup * deed.price
            if (cheap or dear) and view.allows(common_moves.AUCTION):
                return self.marked([common_moves.AUCTION], "I know what they would bid")[0]
        if step == "auction" and auction:
            outbid = Action("place_bid", {"amount": auction.min_bid})
            ceiling = self._highest_ceiling(view, [outbid])
            limit = min(view.cash, max(SLACK * ceiling, view.plots[auction.tile].price))
            bid = common_moves.bid_up_to(auction, limit)
            if _amount(bid) > _amount(move):
                return self.marked([bid], "just under their ceiling")[0]
        return move

    def _highest_ceiling(self, view: View, moves: list[Action]) -> float:
        """Return the most that any rival would bid in the auction open after these moves."""
        game, highest = after(view, moves), 0.0
        while game and game.auction_mark():
            seat = game.to_act()[0]
            if seat != view.seat:
                highest = max(highest, min(view.cash_of(seat), _amount(self.ask(game, seat))))
            if not played(game, seat, [common_moves.PASS]):
                break
        return highest


def _amount(move: Action) -> float:
    """Return a bid or its ceiling; 0 for a pass."""
    payload = move.payload or {}
    return float(payload.get("up_to") or payload.get("amount", 0))
