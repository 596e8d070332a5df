"""The bots that choose an exam's positions: the ladder, and bankers with one fault each."""

from arena import Action, Bot, View
from arena.exam.grader import Contrast, ExamBots
from arena.tournament.formats.ladder import LADDER
from bots.reference import REFERENCE, Banker, Champion, Hoarder, Landlord, Planner
from bots.reference.strategy import common_moves
from bots.reference.valuation.holdings import Holdings


class Passive(Bot):
    """Plays the default at every decision."""

    def decide(self, view: View) -> Action:
        return view.default_action()


class NeverBuys(Banker):
    def buy(self, view: View) -> Action:
        return view.default_action()


class NeverBids(Banker):
    def bid(self, view: View) -> Action:
        return common_moves.PASS


class BidsAllItsCash(Banker):
    def bid(self, view: View) -> Action:
        assert view.auction is not None
        return common_moves.bid_up_to(view.auction, view.cash)


class NeverOffers(Banker):
    def trade(self, view: View, holdings: Holdings) -> Action | None:
        return None


class AlwaysAccepts(Banker):
    def answer_offer(self, view: View) -> Action:
        offer = common_moves.offer_to_answer(view)
        return common_moves.accept(view, offer) or common_moves.decline(offer)


class AlwaysDeclines(Banker):
    def answer_offer(self, view: View) -> Action:
        return view.default_action()


class NeverBuilds(Banker):
    def end_turn(self, view: View) -> Action:
        move = super().end_turn(view)
        is_building = move.type == "build" or "to build" in (move.note or "")  # or its loan
        return common_moves.move_on(view) if is_building else move


class NeverRaisesCash(Banker):
    def settle_debt(self, view: View) -> Action:
        return view.default_action()


class NeverStaysInJail(Banker):
    def choose(self, view: View, step: str) -> Action:
        return common_moves.leave_jail(view) if step == "jail" else super().choose(view, step)


# A weight roughly follows what the fault costs in whole games, over what it costs in one position.
CONTRASTS = (
    Contrast(Banker, Passive, "", 1),
    Contrast(Banker, NeverBuys, "buying", 8),
    Contrast(Banker, NeverBids, "auction", 1, 0.03),
    Contrast(Banker, BidsAllItsCash, "auction", 1, 0.03),
    Contrast(Banker, NeverOffers, "offering", 5),
    Contrast(Banker, AlwaysAccepts, "answering", 2),
    Contrast(Banker, AlwaysDeclines, "answering", 1, 0.03),
    Contrast(Banker, NeverBuilds, "building", 4, 0.03),
    Contrast(Banker, NeverRaisesCash, "credit", 1),
    Contrast(Banker, NeverStaysInJail, "jail", 1),
    Contrast(Landlord, Hoarder, "", 2),
    Contrast(Banker, Landlord, "", 3),
    Contrast(Planner, Banker, "", 5),
    Contrast(Champion, Banker, "", 3),
    Contrast(Champion, Planner, "", 2),
)

EXAM_BOTS = ExamBots({name: REFERENCE[name] for name in LADDER}, CONTRASTS)
