"""The planner's trading: every likely exchange is priced, tried on a copy and judged."""

from collections.abc import Iterator
from math import ceil, floor
from typing import Final, NamedTuple

from arena.engine.registry.actions import Action
from arena.play.game import Game
from arena.play.view.deed_terms import DeedTerms
from arena.play.view.values import OfferInfo
from bots.reference.strategy import common_moves, offers
from bots.reference.strategy.finance_trading import LAST_LOAN, CreditTrader
from bots.reference.strategy.trading import MARGIN
from bots.reference.strategy.win_model_search import copy_after, try_action, win_chances
from bots.reference.valuation.exchanges import TradeSide, rival_weight_of
from bots.reference.valuation.groups import Group
from bots.reference.valuation.head_start import head_start_price
from bots.reference.valuation.holdings import holdings_of
from bots.reference.valuation.ownership import at_price, net_cash

LEAST_GAIN: Final = 0.01  # in its chance of winning; a smaller one may be the model's error
OFFERS_PER_TURN: Final = 2
MAX_PRICED: Final = 60  # exchanges
MAX_TRIED_ON_RIVAL: Final = 4  # of the best plans
HIGHER_PRICES: Final = (0.0, 0.1, 0.25, 0.5, 1.0)  # of the way to all that the rival has

Lot = list[DeedTerms]  # all that one seat holds of a group


class Exchange(NamedTuple):
    """Deeds to give to a rival and to get from it, before any price is set."""

    priority: float  # higher the nearer it brings groups together
    rival: str
    given: Lot
    got: Lot


class TradePlan(NamedTuple):
    """An exchange at a price, with the moves that offer it and the position that it leads to."""

    actions: list[Action]  # a loan if it needs one, and the offer
    rival: str
    outcome: Game  # a copy on which the rival has accepted


class SearchingTrader(CreditTrader):
    """A trader that judges deals by the win model.

    It expects a rival to ask what a banker would.
    """

    def answer(self) -> Action:
        """Answer as a banker would, but take nothing that lowers its chance of winning.

        A deal must satisfy a banker too, so that a flood of offers cannot find a blind spot.
        """
        view = self.view
        offer = common_moves.offer_to_answer(view)
        reply = super().answer()
        if reply.type != "accept_trade" or not offer.get:
            return reply
        outcome = copy_after(view, reply)
        if outcome is not None:
            now, then = win_chances(view, [view.playable(), outcome])
            if then >= now:
                return _with_note(reply, now, then)
        counter = self.counter(offer) if offers.can_counter(view, offer) else None
        return counter or common_moves.decline(offer)

    def counter(self, offer: OfferInfo) -> Action | None:
        """Ask a banker's price, or the first of a few higher ones that raises its chance.

        Where the offer counters one of its own, it has named its price already.
        """
        view = self.view
        if view.turn.seat == view.seat and any(old.to == offer.sender for old in view.declined):
            return None
        asked = self.asking_terms(offers.counter_terms(view, offer))
        if asked is None:
            return None
        low = net_cash(asked)
        high = view.cash_of(offer.sender) if at_price(asked, 0).get else -1
        tried: list[tuple[Action, Game]] = []
        for price in dict.fromkeys([floor(low + part * (high - low)) for part in HIGHER_PRICES]):
            counter = offers.counter_offer(view, offer, at_price(asked, price))
            offered = None if counter is None else copy_after(view, counter)
            outcome = offered and _after_accepting(offered, view.chairman_of(offer.sender))
            if counter is not None and outcome is not None:
                tried.append((counter, outcome))
            elif not tried:
                return None  # its price has been declined, and a higher one would be too
        now, *then = win_chances(view, [view.playable(), *[outcome for _, outcome in tried]])
        for (counter, _), chance in zip(tried, then, strict=True):
            if chance > now:
                return _with_note(counter, now, chance)
        return None

    def propose(self) -> Action | None:
        """Return the offer that raises its chance most, or the loan that must come first."""
        view = self.view
        made = self.holdings.board.offers_per_turn - view.offers_left
        if view.offers or view.offers_left < 1 or made >= OFFERS_PER_TURN:
            return None
        start = view.playable()
        budgets = {rival: CreditTrader(start.view(rival)).to_spend() for rival in view.rival_seats}
        exchanges = sorted(self._exchanges(), key=lambda exchange: -exchange.priority)[:MAX_PRICED]
        plans = [plan for each in exchanges if (plan := self._plan(each, budgets[each.rival]))]
        if not plans:
            return None
        now, *then = win_chances(view, [start, *[plan.outcome for plan in plans]])
        ranked = sorted(zip(then, plans, strict=True), key=lambda pair: -pair[0])
        for chance, plan in ranked[:MAX_TRIED_ON_RIVAL]:
            if chance <= now + LEAST_GAIN or not self._rival_would_accept(plan):
                continue
            if len(plan.actions) == 1:
                return _with_note(plan.actions[0], now, chance)
            # With the cash in hand it may think better of the offer, repay, and want it again.
            if view.actions_used < LAST_LOAN:
                return plan.actions[0]
        return None

    def _lots(self, seat: str) -> dict[Group, Lot]:
        """Return a seat's deeds by group, leaving out groups that it has built on."""
        holdings, levels = holdings_of(self.view, seat), self.view.levels
        lots: dict[Group, Lot] = {}
        for deed in holdings.deeds:
            lots.setdefault(holdings.board.group_at[deed.place], []).append(deed)
        return {group: lot for group, lot in lots.items() if not any(levels[p.place] for p in lot)}

    def _exchanges(self) -> Iterator[Exchange]:
        """Yield purchases, swaps and sales. It parts only with what the rival collects."""
        mine = self._lots(self.view.seat)
        for rival in self.view.rival_seats:
            theirs = self._lots(rival)
            fill = {g: (len(mine.get(g, ())) + len(lot)) / g.size for g, lot in theirs.items()}
            wanted = [g for g, lot in theirs.items() if g in mine or len(lot) >= g.size - 1]
            spared = [group for group in mine if group in theirs]
            for group in spared:
                yield Exchange(fill[group], rival, mine[group], [])
            for group in wanted:
                priority = 2 * fill[group] ** 2
                yield Exchange(priority + 1, rival, [], theirs[group])
                for other in spared:
                    if other is not group:
                        yield Exchange(priority + fill[other], rival, mine[other], theirs[group])

    def _plan(self, exchange: Exchange, budget: float) -> TradePlan | None:
        """Price an exchange at what the rival would ask. The rival pays at most `budget`."""
        view, (_, rival, given, got) = self.view, exchange
        mine = TradeSide(view, view.seat, got, given, self.funds(view.seat))
        theirs = TradeSide(view, rival, given, got, self.funds(rival))
        theirs.book -= 1.5 * MARGIN * self.average_price
        most = view.cash + view.can_borrow() - mine.fees
        least = theirs.fees - budget if given else 0.0
        rival_weight = rival_weight_of(view)
        if least > most or theirs.gain(mine, most, rival_weight) < 0:
            return None
        price = ceil(theirs.least_price(mine, least, most, rival_weight))
        terms = offers.deed_terms(view.seat, rival, given, got)
        if self.holdings.board.loans and view.declined:  # this table may know what a group is worth
            price = max(price, ceil(head_start_price(view, terms)) or price)
        terms = at_price(terms, price)
        if price > most or offers.was_declined(view, terms):
            return None
        loan = self.before_paying(price + mine.fees, "to make an offer")
        actions = [*filter(None, [loan]), offers.proposal(view, terms)]
        offered = copy_after(view, *actions)
        outcome = None if offered is None else _after_accepting(offered, rival)
        return None if outcome is None else TradePlan(actions, rival, outcome)

    def _rival_would_accept(self, plan: TradePlan) -> bool:
        game = copy_after(self.view, *plan.actions)
        return (
            game is not None and CreditTrader(game.view(plan.rival)).answer().type == "accept_trade"
        )


def _after_accepting(game: Game, seat: str) -> Game | None:
    accept = Action("accept_trade", {"offer": game.open_offers()[-1]})
    return game if try_action(game, seat, accept) else None


def _with_note(action: Action, now: float, then: float) -> Action:
    note = f"This should take my chances from {now:.0%} to {then:.0%}."
    return Action(action.type, action.payload, note)
