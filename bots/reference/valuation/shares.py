"""What shares are worth to a bot."""

from typing import Final

from arena import View
from arena.play.view import values
from bots.reference.valuation.holdings import ROLLS_PER_TURN, holdings_of, time_left

CONTROL_TURNS: Final = 30.0  # of rent, lost with the chair


def rent_a_round(view: View, ticker: str) -> float:
    """Return the rent that a corporation can expect in a round from every player but one.

    It fades as the round limit nears.
    """
    holdings = holdings_of(view, ticker)
    a_roll = sum([holdings.board.odds[deed.place] * view.rent(deed.id) for deed in holdings.deeds])
    return a_roll * ROLLS_PER_TURN * len(view.rival_seats) * time_left(view, holdings.board)


def share_price(view: View, corp: values.CorporationInfo, turns: float) -> float:
    """Return the worth of one share: its part of the NAV and of `turns` turns of rent."""
    return max(0.0, corp.nav + turns * rent_a_round(view, corp.ticker)) / corp.total_shares


def cost_of_selling(view: View, corp: values.CorporationInfo, count: int, turns: float) -> float:
    """Return what the seat loses by parting with `count` shares, the chair included."""
    held = view.me.shares.get(corp.ticker, 0)
    if corp.chairman == view.seat and (held - count) * 2 <= corp.total_shares:
        return held * share_price(view, corp, CONTROL_TURNS)
    return count * share_price(view, corp, turns)


def cost_of_issuing(view: View, corp: values.CorporationInfo, count: float) -> float:
    """Return what a chairman loses if the corporation parts with new or treasury shares."""
    outside = corp.total_shares - corp.treasury_shares + count
    if view.me.shares.get(corp.ticker, 0) * 2 <= outside:
        count = max(count, corp.total_shares)
    return count * share_price(view, corp, CONTROL_TURNS)
