"""The banker's share dealing: floating a group, raising money on it, and buying shares.

A built group earns far more than a loan costs, and no rival should pay over the NAV for a part of
it. So it sells shares only to survive, and buys them back when it can.
"""

import re
from math import ceil, floor
from typing import Final

from arena import Action, View
from arena.play.view.values import CorporationInfo, Terms
from bots.reference.strategy import borrowing, chairing, common_moves, offers
from bots.reference.strategy.finance_trading import CreditTrader, idle_cash
from bots.reference.strategy.trading import MARGIN
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import Holdings, rounds_left
from bots.reference.valuation.ownership import at_price
from bots.reference.valuation.shares import MINORITY_TURNS, rent_a_round

IN_DEBT: Final = 2.0  # average deeds owed, from which it floats its groups
LOT: Final = 100  # shares: it buys no fewer from a treasury that has as many
BUYERS_SHARE: Final = 0.1  # of what a corporation is worth to its buyer, left to them


def deal_in_shares(view: View, holdings: Holdings) -> Action | None:
    """Return the next move that buys shares or floats a group, or None."""
    if not holdings.board.corporations:
        return None
    for ticker in view.tickers:
        move = None
        if view.shares_of(ticker, ticker):
            move = _buy_treasury_shares(view, holdings, view.corporation(ticker))
        if move is None and view.chairman_of(ticker) == view.seat:
            move = _pay_rent_out(view, ticker) or _buy_back(view, holdings, ticker)
        if move is not None:
            return move
    return _float_group(view, holdings)


def _pay_rent_out(view: View, ticker: str) -> Action | None:
    """Return a vote for `payout` where it is the only holder, so that it pays itself no rent."""
    if view.rent_policy(ticker) == "payout" or view.offers_left < 1 or view.votes:
        return None
    held = view.shares_of(view.seat, ticker) + view.shares_of(ticker, ticker)
    if held < view.total_shares(ticker):
        return None
    payload = {"corp": ticker, "policy": "payout"}
    note = "Rent goes straight to the holders."
    return common_moves.if_allowed(view, Action("propose_rent_policy", payload, note))


def _float_group(view: View, holdings: Holdings) -> Action | None:
    """Return a move that puts a fully built group in a corporation, if it is in debt.

    The shares back its own loans as the deeds did, and the corporation can borrow as well.
    """
    if not holdings.groups or view.debt_of(view.seat) <= IN_DEBT * holdings.board.average_price:
        return None
    levels = view.deed_record.level
    for group in holdings.groups:
        if holdings.counts[group] == group.size and all(
            levels[deed.place] >= len(deed.building_costs) for deed in group.deeds
        ):
            return _put_in_corporation(view, group, [deed.id for deed in group.deeds])
    return None


def _put_in_corporation(view: View, group: Group, deeds: list[str]) -> Action | None:
    """Return a move that adds deeds to a corporation which is all its own, or floats a new one."""
    note = f"Floating {group.name}, for a second line of credit."
    for ticker in view.chaired:
        if chairing.part_held(view, ticker) == 1:
            payload = {"corp": ticker, "properties": deeds, "issue_shares": False}
            return common_moves.if_allowed(view, Action("add_to_corporation", payload, note))
    letters = re.sub("[^A-Z]", "", group.name.upper())
    for ticker in (letters[:6], f"{letters[:3]}CO{view.round % 1000}"):  # the first may be taken
        move = Action("create_ipo", {"ticker": ticker, "properties": deeds}, note)
        if view.allows(move):
            return move
    return None


def _buy_treasury_shares(view: View, holdings: Holdings, corp: CorporationInfo) -> Action | None:
    """Return a move that buys treasury shares, or borrows to buy a majority of them; or None.

    They cost only their part of the NAV, and the price goes into the treasury. With a majority it
    can pay that out again, so it keeps no reserve.
    """
    if corp.nav <= 0 or (view.shortfall(corp.ticker) and corp.chairman):
        return None
    a_share, held = corp.nav / corp.total_shares, view.shares_of(view.seat, corp.ticker)
    count = min(corp.treasury_shares, int((view.cash + view.can_borrow() - 1) / a_share))
    if (held + count) * 2 <= corp.total_shares:
        spare = idle_cash(view, view.seat) - holdings.reserve(view)
        count = min(corp.treasury_shares, int(spare / a_share))
    if count < min(LOT, corp.treasury_shares):
        return None
    short = count * a_share + 0.01 - view.cash
    if short > 0:
        return borrowing.borrow(view, view.seat, short, f"to buy {corp.ticker}'s treasury shares")
    payload = {"corp": corp.ticker, "shares": count}
    return common_moves.if_allowed(
        view, Action("buy_shares", payload, "Treasury shares are a bargain.")
    )


def _buy_back(view: View, holdings: Holdings, ticker: str) -> Action | None:
    """Return an offer for a rival's stake in a corporation of its own, or None."""
    if not 0.5 < chairing.part_held(view, ticker) < 1 or idle_cash(view, view.seat) <= 0:
        return None
    if view.offers_open or view.offers_left < max(1, holdings.board.offers_per_turn):
        return None
    corp = view.corporation(ticker)
    count, holder = max([(rival.shares.get(corp.ticker, 0), rival.id) for rival in view.rivals])
    rent = min(MINORITY_TURNS, rounds_left(view)) * rent_a_round(view, corp.ticker)
    asked = (max(0.0, corp.nav) + rent) * count / corp.total_shares
    price = offers.round_up(view, asked + 2 * MARGIN * holdings.board.average_price)
    bought = Terms(holder, view.seat, {"shares": {corp.ticker: count}}, {"cash": price})
    if not count or not CreditTrader(view).is_acceptable(bought):
        return None
    terms = Terms(view.seat, holder, bought.get, bought.give)
    return offers.propose(view, terms, f"I would like all of {corp.ticker}'s rent.")


def raise_on_corporations(view: View) -> Action | None:
    """Return the next move that meets a debt beyond its own credit, or None if none can.

    It takes its own credit, then its treasuries, then their credit, and at last sells shares.
    """
    held = [ticker for ticker in view.tickers if view.shares_of(view.seat, ticker)]
    needed = borrowing.cash_needed(view) if held else 0.0
    if needed <= 0:
        return None
    chaired = [view.corporation(ticker) for ticker in view.chaired if ticker in held]
    within_reach = view.can_borrow() + max([view.cash_of(seat) for seat in view.rival_seats])
    for corp in chaired:
        funds = corp.cash + view.can_borrow(corp.ticker)
        within_reach += chairing.part_held(view, corp.ticker) * funds
    if within_reach < needed:
        return None
    # Its own credit first: a corporation's loan lowers what its shares can back.
    move = _borrow_dollars(view, view.seat, needed)
    for corp in chaired:
        wanted = ceil(needed / chairing.part_held(view, corp.ticker))
        amount = min(wanted, corp.cash, corp.nav)
        move = move or chairing.pay_dividend(view, corp.ticker, amount, "I have bills to pay.")
    for corp in chaired:
        wanted = ceil(needed / chairing.part_held(view, corp.ticker))
        move = move or _borrow_dollars(view, corp.ticker, wanted)
    return move or _sell_shares(view, ceil(needed))


def _borrow_dollars(view: View, owner: str, amount: float) -> Action | None:
    if view.can_borrow(owner) < 1:
        return None
    return borrowing.borrow(view, owner, amount, "to pay what I owe")


def _sell_shares(view: View, needed: int) -> Action | None:
    """Return an offer of all its shares in one corporation that raises `needed`, or None."""
    if view.offers_open or view.offers_left < 1:
        return None
    trader = CreditTrader(view)
    for buyer in sorted(view.rival_seats, key=lambda seat: -view.cash_of(seat)):
        cash = view.cash_of(buyer)
        if cash < needed or trader.would_inherit(buyer, view.seat):
            continue
        for ticker, count in sorted(view.me.shares.items()):
            terms = Terms(view.seat, buyer, {"shares": {ticker: count}}, {"cash": needed})
            surplus = trader.gain(terms)
            if surplus >= 0:
                price = min(cash - trader.reserve(), (needed + surplus) * (1 - BUYERS_SHARE))
                terms = at_price(terms, -max(needed, floor(price)))
                offer = offers.propose(view, terms, f"Selling {ticker}, to stay in the game.")
                if offer is not None:
                    return offer
    return None
