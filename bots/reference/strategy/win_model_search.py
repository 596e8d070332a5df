"""Lines of play tried on copies of the game, and judged by the win model."""

from collections.abc import Sequence
from typing import Final

from arena import Action, Game, View
from arena.engine.errors import ActionError
from arena.play.view import values
from bots.reference.strategy import common_moves

BIDS: Final = (0.3, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0)  # times the deed's price


def copy_after(view: View, *actions: Action) -> Game | None:
    """Return a copy of the game on which the seat has made these moves; None if one is refused."""
    game = view.playable(view.version)
    return game if all(try_action(game, view.seat, action) for action in actions) else None


def try_action(game: Game, seat: str, action: Action) -> bool:
    """Apply an action, and return whether it was accepted."""
    try:
        game.apply(seat, action.type, action.payload)
    except ActionError:
        return False
    return True


def win_chances(view: View, games: Sequence[Game]) -> list[float]:
    """Return the seat's chance of winning each of these games."""
    from arena.analysis.winning import chances_in  # numpy, which no other bot waits for

    place = games[0].seats.index(view.seat)
    found: list[float] = chances_in([game.table for game in games])[:, place].tolist()
    return found


def highest_bid(view: View, auction: values.AuctionInfo) -> float:
    """Return the most at which it would rather have the deed than see a rival pay as much."""
    price = view.plots[auction.tile].price
    bids = sorted({min(int(price * factor), int(view.cash)) for factor in BIDS})
    rivals = [seat for seat in view.rival_seats if seat not in auction.passed]
    rival = auction.high_bidder or max(rivals, key=view.cash_of, default=None)
    pairs = {}
    for bid in bids:
        won = copy_after(view, Action("place_bid", {"amount": bid}))
        lost = won and copy_after(view, common_moves.PASS)
        if won and lost:
            theirs = 0 if rival is None else min(bid, int(view.cash_of(rival)))
            pairs[bid] = (_finish_auction(won), _finish_auction(lost, rival, theirs))
    if not pairs:
        return 0
    chances = win_chances(view, [game for pair in pairs.values() for game in pair])
    limit = 0
    for bid, with_it, without in zip(pairs, chances[::2], chances[1::2], strict=True):
        if with_it <= without:
            break
        limit = bid
    return limit if rival else min(limit, auction.min_bid)


def _finish_auction(game: Game, bidder: str | None = None, bid: int = 0) -> Game:
    """Play out the open auction: `bidder` bids once, and everyone else passes."""
    mark = game.auction_mark()
    while mark and (now := game.auction_mark()) and now[0] == mark[0]:
        seat = game.to_act()[0]
        bids = seat == bidder and try_action(game, seat, Action("place_bid", {"amount": bid}))
        if not (bids or try_action(game, seat, common_moves.PASS)):
            break
    return game
