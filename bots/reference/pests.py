"""The `lowballer` and `staller` bots: hoarders that make a nuisance of themselves."""

from random import Random
from typing import ClassVar, Final

from arena import Action, View
from arena.engine.model.definition import Json
from bots.reference.hoarder import Hoarder
from bots.reference.strategy import common_moves

TRIES: Final = 4
MUTTERINGS: Final = ("Hmm.", "Let me think.", "One moment.", "Nearly there.", "Now, where was I?")


class Lowballer(Hoarder):
    """A hoarder who floods the table with bad offers."""

    revision: ClassVar[int] = 2

    def choose(self, view: View, step: str) -> Action:
        if step == "end" and view.offers_left > 0 and view.actions_used < common_moves.MAX_ACTIONS:
            rng = Random(f"{self.seed}/{view.version}")
            for _ in range(TRIES):
                offer = Action("propose_trade", _bad_offer(view, rng))
                if view.allows(offer):
                    return offer
        return super().choose(view, step)


def _bad_offer(view: View, rng: Random) -> Json:
    """Return a random bad offer's payload.

    It is too little cash for a deed, too much for one of its own, or a cheap deed for a dear one.
    """
    rival = rng.choice(view.rivals)
    own, theirs = view.deeds(view.seat), view.deeds(rival.id)
    trick = rng.choice(("underpay", "underpay", "overcharge", "swap"))
    if theirs and own and trick == "swap":
        cheap = min(own, key=lambda deed: view.book_value(deed.id))
        dear = max(theirs, key=lambda deed: view.book_value(deed.id))
        if view.book_value(cheap.id) < view.book_value(dear.id) / 2:
            sides = {"give": {"properties": [cheap.id]}, "get": {"properties": [dear.id]}}
            return {"to": rival.id, **sides}
    useless = [deed for deed in own if deed.group not in {other.group for other in theirs}]
    if useless and trick == "overcharge":
        deed = rng.choice(useless)
        asked = {"cash": round(deed.price * rng.uniform(4, 8))}
        return {"to": rival.id, "give": {"properties": [deed.id]}, "get": asked}
    if theirs:
        tile = rng.choice(theirs).id
        paid = {"cash": round(view.book_value(tile) * rng.uniform(0.1, 0.9))}
        return {"to": rival.id, "give": paid, "get": {"properties": [tile]}}
    return {"to": rival.id, "get": {"cash": round(rival.cash * rng.uniform(0.1, 0.5))}}


class Staller(Hoarder):
    """A hoarder who uses up every action, offer and bid that the rules allow."""

    revision: ClassVar[int] = 2

    def choose(self, view: View, step: str) -> Action:
        action = super().choose(view, step)
        auction = view.auction
        if action.type == "place_bid" and auction is not None:
            return (
                common_moves.if_allowed(view, Action("place_bid", {"amount": auction.min_bid}))
                or action
            )
        if action.type != "end_turn" or step != "end":
            return action
        used = view.actions_used
        rivals = view.rival_seats
        rival = rivals[used % len(rivals)]
        for delay in (
            Action("say", {"text": MUTTERINGS[used % len(MUTTERINGS)]}),
            Action("propose_trade", {"to": rival, "get": {"cash": (used + 1) / 100}}),
            Action("send_money", {"to": rival, "amount": 0.01}),
        ):
            if view.allows(delay):
                return delay
        return action
