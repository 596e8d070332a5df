"""Moves that several bots make."""

from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.engine.registry.rules import Rules
from arena.play.view import values
from arena.play.view.deed_terms import DeedTerms, unchanged_actions_of

ROLL: Final = Action("roll_dice")
END_TURN: Final = Action("end_turn")
BUY: Final = Action("buy_property")
AUCTION: Final = Action("start_auction")
PASS: Final = Action("pass_auction")
PAY_FINE: Final = Action("pay_jail_fine")
USE_CARD: Final = Action("use_jail_card")

# No hook can refuse these, and the bots play them only where the standard rules allow.
_SURE_MOVES: Final = {
    *("roll_dice", "end_turn", "choose", "buy_property", "build", "unmortgage"),
    *("start_auction", "place_bid", "pass_auction"),
}

MAX_ACTIONS: Final = 40  # actions in a turn, after which a bot only moves on


def move_on(view: View) -> Action:
    """Return the move that goes on with the turn, leaving any deed that is for sale."""
    if view.plot_for_sale or (view.options["loans"] and view.shortfall()):
        return view.default_action()
    return ROLL if view.roll_due else END_TURN


def payload_for(view: View, owner: str, payload: Json) -> Json:
    """Return a payload that acts for `owner`: the seat itself, or a corporation that it chairs."""
    return payload if owner == view.seat else {**payload, "corp": owner}


def if_allowed(view: View, action: Action) -> Action | None:
    return action if view.allows(action) else None


def bid_up_to(auction: values.AuctionInfo, limit: float) -> Action:
    """Return a bid with `limit` as its ceiling, or a pass if that is too low."""
    ceiling = int(limit)
    return Action("place_bid", {"up_to": ceiling}) if ceiling >= auction.min_bid else PASS


def leave_jail(view: View) -> Action:
    """Use a card, or else pay the fine, or else roll for doubles."""
    if "jail_card" in view.me.items:
        return USE_CARD
    return PAY_FINE if view.cash >= view.options["jail_fine"] else ROLL


def mortgage(spare: list[DeedTerms], amount: float) -> Action:
    """Return a move that mortgages deeds, in the order given, until they raise `amount`."""
    chosen = []
    for deed in spare:
        chosen.append(deed.id)
        amount -= deed.mortgage
        if amount <= 0:
            break
    return Action("mortgage", {"properties": chosen})


def unmortgage(deeds: list[DeedTerms], budget: float) -> Action | None:
    """Return a move that frees deeds, in the order given, while `budget` lasts; None for none."""
    chosen = []
    for deed in deeds:
        budget -= deed.redemption
        if budget < 0:
            break
        chosen.append(deed.id)
    return Action("unmortgage", {"properties": chosen}) if chosen else None


def repay(view: View, owner: str, spare: float) -> Action | None:
    """Return a move that spends `spare` on the dearest loan, or None if it is too little."""
    loans = view.loans_of(owner) if spare > 0 else []
    if not loans:
        return None
    loan = max(loans, key=_rate_of) if len(loans) > 1 else loans[0]
    if spare >= loan.balance:
        return Action("repay_loan", {"loan": loan.id})
    if spare < max(1.0, loan.balance / 10):
        return None
    return Action("repay_loan", {"loan": loan.id, "amount": int(spare)})


def _rate_of(loan: values.LoanInfo) -> float:
    return loan.rate


def offer_to_answer(view: View) -> values.OfferInfo:
    return next(offer for offer in view.offers if offer.answerer == view.seat)


def accept(view: View, offer: values.OfferInfo) -> Action | None:
    """Return the move that accepts an offer, or None if it would be refused."""
    return if_allowed(view, Action("accept_trade", {"offer": offer.id}))


def decline(offer: values.OfferInfo) -> Action:
    return Action("decline_trade", {"offer": offer.id})


def or_default(view: View, action: Action) -> Action:
    """Return the action if it is allowed, and otherwise the default.

    A game's own rules may refuse what the standard ones allow.
    """
    if action.type in view.rules.once(_never_refused) or view.allows(action):
        return action
    return view.default_action()


def _never_refused(rules: Rules) -> set[str]:
    # Not checking these twice saves about 6% of a game of Ultimate.
    return unchanged_actions_of(rules) & _SURE_MOVES
