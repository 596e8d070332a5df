"""Choices and moves that a bot has never heard of, judged by trying them on a copy."""

from itertools import islice
from math import inf
from typing import Final

from arena import Action, View
from bots.reference.valuation.exchanges import TradeSide, rival_weight_of
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.holdings import holdings_of

WORTH_A_MOVE: Final = 0.4  # of an average deed: what a game's own action must gain
MAX_TRIED: Final = 200


def best_choice(view: View) -> Action:
    """Answer an open choice with the option that scores best on a copy."""
    choice = view.choice
    if choice is None or len(choice.options) == 1 or not view.can_play_ahead:
        return view.default_action()
    # A voucher's options were all tried a move ago. Not trying them again saves 4% of Ultimate.
    foreseen, option = view.memo.pop(best_choice, (None, ""))
    if foreseen != (view.version, choice):
        option = _best_option(view)[1]
    return Action("choose", {"option": option})


def best_game_action(view: View) -> Action | None:
    """Return one of the game's own actions, if it is plainly better than going without."""
    if view.actions_used or not view.can_play_ahead:
        return None
    best, least = None, None
    for type in view.own_actions:
        if type == "leave_property":  # the speed die's; nothing is for sale before a roll
            continue
        for action in view.legal_actions(type)[:3]:
            if least is None:
                least = _score(view) + WORTH_A_MOVE * board_values_of(view).average_price
            after = view.after(action)
            score, option = _best_option(after) if after.step == "choice" else (_score(after), "")
            if score > least:
                best, least = action, score
                foreseen = None if after.met_chance else (after.version, after.choice)
                view.memo[best_choice] = (foreseen, option)
    return best


def _best_option(view: View) -> tuple[float, str]:
    """Return the score and the name of the open choice's best option."""
    best, most = "", -inf
    for option, after in islice(view.after_each_option(), MAX_TRIED):
        score = _score(after)
        if score > most:
            best, most = option, score
    return most, best


def _score(view: View) -> float:
    """Return the seat's lead in net worth, with what the deed on sale to it would add."""
    lead = view.lead
    deed = view.plot_for_sale
    if deed is not None and deed.price <= view.cash and view.mover == view.seat:
        lead += deed_value(view, deed.id) - deed.price
    return lead


def deed_value(view: View, tile: str) -> float:
    """Return what an unowned deed is worth to the seat.

    That is its price, what it would earn, and what a rival would be kept from.
    """
    deed = view.plots[tile]
    holdings = holdings_of(view, view.seat)
    group = holdings.board.group_at[deed.place]
    owners = view.deed_record.owner
    holders = [view.chairman_of(owners[place]) for place in group.places if owners[place]]
    rival, held = "", 0
    for holder in holders:
        if holder and holder != view.seat and holders.count(holder) > held:
            rival, held = holder, holders.count(holder)
    value = deed.price + TradeSide(view, view.seat, [deed], [], view.cash).gain_beyond_book(
        -deed.price
    )
    if rival and held + 1 >= min(group.needs, group.size):
        denied = TradeSide(view, rival, [deed], [], view.cash_of(rival)).gain_beyond_book(
            -deed.price
        )
        value += rival_weight_of(view) * denied / 2
    return value
