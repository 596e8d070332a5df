"""The banker's share dealing: floating a group, selling a stake and buying treasury shares.

Debt makes a stake worth less to its owner than to a rival with cash to spare, and that gap is what
both gain from an IPO.
"""

import re
from typing import Final

from arena import Action, View
from arena.play.view import values
from bots.reference.strategy import common_moves
from bots.reference.valuation import shares
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import Holdings, holdings_of

# What a stake is worth above its NAV, in turns of rent.
TURNS_TO_A_DEBTOR: Final = 3.0
TURNS_TO_A_SAVER: Final = 4.0
TURNS_TO_KEEP: Final = 12.0
IN_DEBT: Final = 2.0  # average deeds owed, from which it sells stakes
LEAST_DEAL: Final = 0.75  # average deeds
KEPT: Final = 0.6  # of the shares, so that it keeps the chair
LOT: Final = 100  # shares are sold in multiples of this


def deal_in_shares(view: View, holdings: Holdings) -> Action | None:
    """Return the next move that sells, buys or floats shares, or None."""
    if not view.options["corporations"]:
        return None
    for corp in view.corporations:
        move = (
            _sell_stake(view, holdings, corp)
            if corp.chairman == view.seat
            else _buy_treasury_shares(view, corp)
        )
        if move is not None:
            return move
    return _float_group(view, holdings)


def bid_price(view: View, corp: values.CorporationInfo, count: float) -> float:
    """Return the most that it would pay for `count` shares.

    It pays for future rent only out of cash that has no other use.
    """
    worth = count * shares.share_price(view, corp, TURNS_TO_A_SAVER)
    trusted = corp.nav > 0 and corp.rent_policy == "payout"
    return min(worth, _idle_cash(view, view.seat)) if trusted else 0.0


def ask_price(view: View, corp: values.CorporationInfo, count: int) -> float:
    """Return the least that it would take for `count` shares."""
    turns = TURNS_TO_A_DEBTOR if _is_in_debt(view) else TURNS_TO_KEEP
    return shares.cost_of_selling(view, corp, count, turns)


def _is_in_debt(view: View) -> bool:
    return view.debt_of(view.seat) > IN_DEBT * holdings_of(view, view.seat).board.average_price


def _idle_cash(view: View, seat: str) -> float:
    """Return the cash of a seat that has no debt to repay and nothing to build."""
    holdings = holdings_of(view, seat)
    if view.debt_of(seat) or holdings.next_step(view.levels) is not None:
        return 0.0
    return view.cash_of(seat) - holdings.board.least_reserve


def _richest_saver(view: View, holdings: Holdings) -> tuple[float, str]:
    """Return the most idle cash of any rival and its seat, or (0, "") if too little for a deal."""
    cash, seat = max([(_idle_cash(view, seat), seat) for seat in view.rival_seats])
    return (cash, seat) if cash >= LEAST_DEAL * holdings.board.average_price else (0.0, "")


def _float_group(view: View, holdings: Holdings) -> Action | None:
    """Return an IPO of a fully built group, if it is in debt and a rival could buy in."""
    if (
        not holdings.groups
        or view.chaired
        or not _is_in_debt(view)
        or not _richest_saver(view, holdings)[0]
    ):
        return None
    levels = view.levels
    unbuilt = {step.place for step in holdings.remaining_steps(levels)}
    for group in holdings.groups:
        held = [deed.id for deed in group.deeds if holdings.owners[deed.place] == view.seat]
        if len(held) == group.size and unbuilt.isdisjoint(group.places):
            payload = {"ticker": _free_ticker(view, group), "properties": held}
            note = f"Floating {group.name}, to sell a stake and pay down my debt."
            return common_moves.if_allowed(view, Action("create_ipo", payload, note))
    return None


def _free_ticker(view: View, group: Group) -> str:
    letters = re.sub("[^A-Z]", "", group.name.upper())[:6]
    taken = {corp["ticker"] for corp in view.public()["corporations"]} | {"", "P", "BANK"}
    return f"{letters[:4]}CO{len(taken) - 2}" if letters in taken else letters


def _sell_stake(view: View, holdings: Holdings, corp: values.CorporationInfo) -> Action | None:
    """Return a move that sets its corporation's rent to pay out, or offers a minority stake."""
    if view.offers_left < 1 or view.offers_open or view.votes:
        return None
    own = view.me.shares.get(corp.ticker, 0)
    alone = own + corp.treasury_shares == corp.total_shares
    if alone and corp.rent_policy != "payout" and not view.debt_of(corp.ticker):
        payload = {"corp": corp.ticker, "policy": "payout"}
        note = "Rent goes straight to the holders."
        return common_moves.if_allowed(view, Action("propose_rent_policy", payload, note))
    if view.offers_left < holdings.board.offers_per_turn - 1 or not _is_in_debt(view):
        return None
    cash, buyer = _richest_saver(view, holdings)
    price = shares.share_price(view, corp, (TURNS_TO_A_DEBTOR + TURNS_TO_A_SAVER) / 2)
    if not cash or not price:
        return None
    count = int(min(own - KEPT * corp.total_shares, 0.9 * cash / price)) // LOT * LOT
    if count * price < LEAST_DEAL * holdings.board.average_price / 2:
        return None
    terms = {"to": buyer, "give": {"shares": {corp.ticker: count}}}
    note = f"Selling {count / corp.total_shares:.0%} of {corp.ticker} beats paying interest."
    offer = Action("propose_trade", terms | {"get": {"cash": round(count * price)}}, note)
    return common_moves.if_allowed(view, offer)


def _buy_treasury_shares(view: View, corp: values.CorporationInfo) -> Action | None:
    """Return a move that spends idle cash on treasury shares, or None.

    They cost only their part of the NAV, and the price goes into the treasury.
    """
    if not corp.treasury_shares or corp.nav <= 0:
        return None
    spare = _idle_cash(view, view.seat) - holdings_of(view, view.seat).reserve(view)
    count = min(corp.treasury_shares, int(spare * corp.total_shares / corp.nav))
    if count < min(LOT, corp.treasury_shares):
        return None
    payload = {"corp": corp.ticker, "shares": count}
    return common_moves.if_allowed(
        view, Action("buy_shares", payload, "Treasury shares are a bargain.")
    )
