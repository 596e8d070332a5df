"""Whether a deed is worth borrowing for, and the most to bid for one."""

from typing import Final

import numpy as np

from arena.play.view import values
from bots.reference.learned.judge import Judge
from bots.reference.learned.positions import BANK, Change
from bots.reference.learned.reading import seat_index

BIDS: Final = (0.0, 0.6, 1.0, 1.5, 2.2, 3.2, 5.0)  # times the deed's price


def worth_buying(judge: Judge, tile: str) -> bool:
    """Return whether its chances are better with the deed at its list price than without."""
    terms = judge.view.plots[tile]
    deed = judge.deed(tile)
    changes = [Change(), Change(judge.me, BANK, [terms.price], [(deed, judge.me)])]

    def compare() -> bool:
        without, with_it = judge.log_odds(*judge.after(changes))[judge.me]
        return bool(with_it > without)

    return judge.recall(compare, "buying", tile)


def highest_bid(judge: Judge, auction: values.AuctionInfo) -> float:
    """Return the price above which it would rather see the deed go to another bidder."""
    view, me = judge.view, judge.me
    terms = view.plots[auction.tile]
    deed = judge.deed(auction.tile)
    bids = sorted({min(max(terms.price * part, auction.min_bid), view.cash) for part in BIDS})
    rivals = [
        seat
        for seat in view.rival_seats
        if seat == auction.high_bidder
        or (seat not in auction.passed and view.cash_of(seat) >= auction.min_bid)
    ]
    changes = [Change(me, BANK, bids, [(deed, me)])]
    for seat in rivals:
        paid = [min(bid, view.cash_of(seat)) for bid in bids]
        changes.append(Change(seat_index(seat), BANK, paid, [(deed, seat_index(seat))]))
    if not rivals:
        changes.append(Change(prices=bids))
    odds = judge.log_odds(*judge.after(changes))[me].reshape(-1, len(bids))
    edge = odds[0] - (odds[1:].mean(axis=0) + odds[1:].min(axis=0)) / 2
    if edge[0] <= 0:
        return 0
    if edge.min() > 0:
        return bids[-1]
    over = int(np.argmax(edge <= 0))
    return float(np.interp(0, edge[[over, over - 1]], [bids[over], bids[over - 1]]))
