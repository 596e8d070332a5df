"""Moves that several bots make."""

from typing import Final

from arena import Action, View
from arena.engine.model.definition import Json
from arena.play.view import values
from arena.play.view.deed_terms import DeedTerms

ROLL: Final = Action("roll_dice")
END_TURN: Final = Action("end_turn")
BUY: Final = Action("buy_property")
AUCTION: Final = Action("start_auction")
PASS: Final = Action("pass_auction")
PAY_FINE: Final = Action("pay_jail_fine")
USE_CARD: Final = Action("use_jail_card")

BUSY: Final = 40  # actions in a turn, after which a bot only moves on


def move_on(view: View) -> Action:
    """Go on with the turn, leaving any deed that is for sale."""
    if view.for_sale is not None or (view.options["loans"] and view.shortfall()):
        return view.default_action()
    return ROLL if view.roll_due else END_TURN


def acting(view: View, owner: str, payload: Json) -> Json:
    """A payload for the seat itself, or for a corporation that it chairs."""
    return payload if owner == view.seat else {**payload, "corp": owner}


def allowed(view: View, action: Action) -> Action | None:
    return action if view.allows(action) else None


def bid_up_to(auction: values.AuctionInfo, limit: float) -> Action:
    ceiling = int(limit)
    return Action("place_bid", {"up_to": ceiling}) if ceiling >= auction.min_bid else PASS


def leave_jail(view: View) -> Action:
    if "jail_card" in view.me.items:
        return USE_CARD
    return PAY_FINE if view.cash >= view.options["jail_fine"] else ROLL


def mortgage(spare: list[DeedTerms], amount: float) -> Action:
    """The first of these deeds that raise an amount."""
    chosen = []
    for plot in spare:
        chosen.append(plot.id)
        amount -= plot.mortgage
        if amount <= 0:
            break
    return Action("mortgage", {"properties": chosen})


def redeem(plots: list[DeedTerms], budget: float) -> Action | None:
    """The first of these deeds that a budget frees."""
    chosen = []
    for plot in plots:
        budget -= plot.redemption
        if budget < 0:
            break
        chosen.append(plot.id)
    return Action("unmortgage", {"properties": chosen}) if chosen else None


def repay(view: View, owner: str, spare: float) -> Action | None:
    """Spend cash on the dearest loan."""
    loans = view.loans_of(owner)
    if not loans:
        return None
    loan = max(loans, key=lambda loan: loan.rate)
    if spare >= loan.balance:
        return Action("repay_loan", {"loan": loan.id})
    if spare < max(1.0, loan.balance / 10):
        return None
    return Action("repay_loan", {"loan": loan.id, "amount": int(spare)})


def offer_to_answer(view: View) -> values.OfferInfo:
    return next(offer for offer in view.offers if offer.answerer == view.seat)


def accept(view: View, offer: values.OfferInfo) -> Action | None:
    return allowed(view, Action("accept_trade", {"offer": offer.id}))


def decline(offer: values.OfferInfo) -> Action:
    return Action("decline_trade", {"offer": offer.id})


def checked(view: View, action: Action) -> Action:
    """A game's own rules may refuse what the standard ones allow."""
    return action if view.allows(action) else view.default_action()
