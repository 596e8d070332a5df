"""The `champion` bot, the ladder's top rung: it judges by networks learned in self-play."""

from math import floor
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Final

from mypy_extensions import mypyc_attr

from arena import Action, View
from arena.play.view.values import OfferInfo
from bots.reference.landlord import Landlord
from bots.reference.learned import notes
from bots.reference.leverage import floating, two_credit_lines
from bots.reference.leverage.two_credit_lines import can_raise, raise_cash
from bots.reference.strategy import common_moves
from bots.reference.strategy.building import build_or_unmortgage
from bots.reference.valuation.groups import board_values_of
from bots.reference.valuation.holdings import holdings_of

# Most of `learned` imports numpy, which few other bots wait for, so methods import it.
if TYPE_CHECKING:
    from bots.reference.learned.deals.offers import Offer
    from bots.reference.learned.judge import Judge

LAST_OFFER: Final = 18  # actions into a turn, after which it makes no offer
LAST_SMALL_LOAN: Final = 26  # after which it builds all at once, on both lines of credit
LAST_BUILDING: Final = 33  # and after which it only sees to its loans
LEVERAGE: Final = 4.0  # times what it can raise: each building is borrowed against in turn
BIDDING_CASH: Final = 0.8  # average deeds, kept in hand while there may be auctions


@mypyc_attr(allow_interpreted_subclasses=True)
class Champion(Landlord):
    """Learned by self-play: it haggles, builds on two lines of credit, and is hard to cheat."""

    revision: ClassVar[int] = 1
    weights: ClassVar[Path] = Path(__file__).with_name("learned") / "weights.npz"
    uses_corporations: ClassVar[bool] = True

    def decide(self, view: View) -> Action:
        if view.step in ("roll", "jail") and view.actions_used < LAST_OFFER and self._floats(view):
            move = floating.shelter(view, floating.worst_rent(view, next_roll=True))
            return move or super().decide(view)
        return super().decide(view)

    def buy(self, view: View) -> Action:
        """Buy the deed, win it cheaply at auction, borrow for it or leave it."""
        from bots.reference.learned.buying import worth_buying

        deed, board = view.for_sale, board_values_of(view)
        assert deed is not None
        if not board.loans or view.actions_used >= LAST_BUILDING:
            move = super().buy(view)
            return _purchase(view, deed.id) if move.type == "buy_property" else move
        outbid = floor(max([view.cash_of(rival) for rival in view.rival_seats])) + 1
        bargain = board.auctions != "off" and outbid < deed.price
        short = (outbid if bargain else deed.price) - view.cash
        if short <= 0 and bargain:
            return Action("start_auction", None, "Nobody else can pay the list price.")
        if short <= 0:
            return _purchase(view, deed.id)
        if short <= can_raise(view) - view.cash and worth_buying(self._judge(view), deed.id):
            loan = raise_cash(view, view.seat, short, f"to buy {view.plots[deed.id].name}")
            if loan is not None:
                return loan
        return common_moves.AUCTION if board.auctions == "required" else common_moves.move_on(view)

    def bid(self, view: View) -> Action:
        """Bid up to the price at which it would rather see a rival have the deed."""
        from bots.reference.learned.buying import highest_bid

        auction = view.auction
        assert auction is not None
        if view.cash < auction.min_bid:
            return common_moves.PASS
        move = common_moves.bid_up_to(auction, highest_bid(self._judge(view), auction))
        if move.type == "pass_auction":
            return Action(move.type, None, "I would rather keep my money than bid that much.")
        return Action(
            move.type, move.payload, notes.purpose(view, (), [auction.tile], "would give")
        )

    def answer_offer(self, view: View) -> Action:
        """Accept an offer that raises its chances enough, or else name its price, or decline."""
        from bots.reference.learned.deals import answers

        offer, judge = common_moves.offer_to_answer(view), self._judge(view)
        move = answers.acceptance(judge, offer)
        if move is None and view.actions_used < LAST_BUILDING:
            for counter in answers.counter_offers(judge, offer, view.cash_of(offer.to)):
                move = self._propose(view, counter, offer)
        return move or Action("decline_trade", {"offer": offer.id}, notes.objection(view, offer))

    def settle_debt(self, view: View) -> Action:
        """Raise what it owes from its treasuries and both lines of credit."""
        if view.options["loans"] and view.actions_used < common_moves.MAX_ACTIONS:
            move = raise_cash(view, view.seat, view.me.owes, "to pay what I owe")
            if move is not None:
                return move
        return super().settle_debt(view)

    def end_turn(self, view: View) -> Action:
        """Return its next piece of business after rolling, or end the turn if there is none."""
        board, used = board_values_of(view), view.actions_used
        if used >= common_moves.MAX_ACTIONS:
            return view.default_action()
        move = two_credit_lines.renew_loans(view, due_only=True) if board.loans else None
        if move is None and used < LAST_BUILDING:
            move = self._invest(view)
        if move is None and self._floats(view):
            move = floating.shelter(view, 0)
        if move is None and board.loans:
            keep = 0.0
            if board.auctions != "off" and _has_unsold_deeds(view):
                keep = BIDDING_CASH * board.average_price
            danger = floating.worst_rent(view, next_roll=False)
            move = two_credit_lines.renew_loans(view, due_only=False)
            move = move or two_credit_lines.pay_down(view, keep, danger)
        return move or common_moves.move_on(view)

    def _invest(self, view: View) -> Action | None:
        """Return the next move that gathers, trades or builds."""
        board = board_values_of(view)
        if board.corporations:
            move = floating.reunite(view)
            if move is None and self.uses_corporations:
                move = floating.buy_treasury_shares(view)
            if move is not None:
                return move
        judge = self._judge(view)
        move = self._offer(view, judge) or self._build(view, judge)
        if move is None and board.mortgages:
            move = build_or_unmortgage(view, holdings_of(view, view.seat))
        return move

    def _offer(self, view: View, judge: "Judge") -> Action | None:
        """Return its best offer, or the move that raises the cash for it."""
        from bots.reference.learned.deals.offers import best_offers, offers_left

        if view.offers_open or view.actions_used >= LAST_OFFER or offers_left(view) < 1:
            return None
        # Rounded, so that the cents of a loan do not start the search afresh.
        funds = judge.board.unit / 20 * floor(can_raise(view) * 20 / judge.board.unit)
        for offer in best_offers(judge, funds):
            short = offer.paid - view.cash_of(offer.exchange.mine)
            if short > 0:
                why = f"to make an offer for {notes.names(view, offer.exchange.got)}"
                move = raise_cash(view, offer.exchange.mine, short, why)
            else:
                move = self._propose(view, offer)
            if move is not None:
                return move
        return None

    def _propose(
        self, view: View, offer: "Offer", counters: OfferInfo | None = None
    ) -> Action | None:
        return common_moves.if_allowed(view, offer.action(view, counters))

    def _build(self, view: View, judge: "Judge") -> Action | None:
        """Return the next move of its best plan for building: a loan, or the buildings."""
        from bots.reference.learned.building import best_building

        if not any(holdings_of(view, owner).groups for owner in (view.seat, *view.chaired)):
            return None
        funds = can_raise(view)
        most = funds + (floating.unfloated_credit(view) if judge.floats else 0)
        plan = best_building(judge, most * (LEVERAGE if view.options["loans"] else 1))
        if plan is None:
            return None
        places, cash = list(plan.places), view.cash_of(plan.owner)
        # While its own credit pays for any building it leaves a corporation's, which must be last.
        first_line = view.cash + floor(view.can_borrow()) + (cash if plan.owner != view.seat else 0)
        built, cost = view.fit_buildings(places, first_line)
        if not built or view.actions_used >= LAST_SMALL_LOAN:
            built, cost = view.fit_buildings(places, funds)
        why = f"to build on the {plan.group} group"
        if not built:
            enough = judge.floats and view.fit_buildings(places, most)[0]
            return floating.float_for_credit(view, why) if enough else None
        if cost > cash:
            return raise_cash(view, plan.owner, cost - cash, why)
        note = f"Building up the {plan.group} group. {notes.stakes(plan.gain)}"
        payload = common_moves.payload_for(view, plan.owner, {"properties": built})
        return Action("build", payload, note)

    def _floats(self, view: View) -> bool:
        board = board_values_of(view)
        return self.uses_corporations and board.corporations and board.loans

    def _judge(self, view: View) -> "Judge":
        from bots.reference.learned.judge import Judge

        return Judge(view, self.weights, self._floats(view), self.seed)


def _purchase(view: View, tile: str) -> Action:
    return Action("buy_property", None, notes.purpose(view, (), [tile], "gives"))


def _has_unsold_deeds(view: View) -> bool:
    owners = view.owners
    return not all(owners[deed.place] for deed in board_values_of(view).deeds)
