"""The planner's trading: every likely exchange is priced, tried on a copy and judged."""

from collections.abc import Iterator
from math import ceil
from typing import Final, NamedTuple

from arena.engine.registry.actions import Action
from arena.play.game import Game
from arena.play.view.deed_terms import DeedTerms
from bots.reference.strategy import common_moves
from bots.reference.strategy.finance_trading import CreditTrader
from bots.reference.strategy.trading import MARGIN, terms
from bots.reference.strategy.win_model_search import after, chances, played
from bots.reference.valuation.exchanges import Side, spite_of
from bots.reference.valuation.groups import Group
from bots.reference.valuation.holdings import holdings_of

LEAST_GAIN: Final = 0.01  # in its chance of winning; a smaller one may be the model's error
OFFERS_A_TURN: Final = 2
LAST_LOAN: Final = 10  # actions into a turn, after which it borrows for no offer
MOST_PRICED: Final = 60
MOST_SOUNDED: Final = 4

Lot = list[DeedTerms]  # all that one seat holds of a group


class Exchange(NamedTuple):
    promise: float  # higher the nearer it brings groups together
    rival: str
    given: Lot
    got: Lot


class TradePlan(NamedTuple):
    line: list[Action]  # a loan if it needs one, and the offer
    rival: str
    done: Game


class SearchingTrader(CreditTrader):
    """It expects a rival to ask what a banker would."""

    def answer(self) -> Action:
        """A deal must satisfy a banker too, so that a flood of offers cannot find a blind spot."""
        view = self.view
        offer = common_moves.offer_to_answer(view)
        reply, decline = super().answer(), common_moves.decline(offer)
        if reply.type == decline.type or not offer.get:
            return reply
        done = after(view, reply)
        if done and reply.type == "propose_trade":
            done = _accepted(done, view.chairman_of(offer.sender))
        if done is None:
            return decline
        now, then = chances(view, [view.playable(), done])
        return _noted(reply, now, then) if then >= now else decline

    def propose(self) -> Action | None:
        view = self.view
        made = self.estate.survey.offers_per_turn - view.offers_left
        if view.offers or view.offers_left < 1 or made >= OFFERS_A_TURN:
            return None
        start = view.playable()
        purses = {rival: CreditTrader(start.view(rival)).to_spend() for rival in view.rival_seats}
        exchanges = sorted(self._exchanges(), key=lambda exchange: -exchange.promise)[:MOST_PRICED]
        plans = [plan for each in exchanges if (plan := self._plan(each, purses[each.rival]))]
        if not plans:
            return None
        now, *then = chances(view, [start, *[plan.done for plan in plans]])
        ranked = sorted(zip(then, plans, strict=True), key=lambda pair: -pair[0])
        for chance, plan in ranked[:MOST_SOUNDED]:
            if chance <= now + LEAST_GAIN or not self._would_take(plan):
                continue
            if len(plan.line) == 1:
                return _noted(plan.line[0], now, chance)
            # With the cash in hand it may think better of the offer, repay, and want it again.
            if view.actions_used < LAST_LOAN:
                return plan.line[0]
        return None

    def _lots(self, seat: str) -> dict[Group, Lot]:
        estate, levels = holdings_of(self.view, seat), self.view.levels
        lots: dict[Group, Lot] = {}
        for plot in estate.plots:
            lots.setdefault(estate.survey.group_at[plot.place], []).append(plot)
        return {group: lot for group, lot in lots.items() if not any(levels[p.place] for p in lot)}

    def _exchanges(self) -> Iterator[Exchange]:
        """Purchases, swaps and sales. It parts only with what the rival collects."""
        mine = self._lots(self.view.seat)
        for rival in self.view.rival_seats:
            theirs = self._lots(rival)
            fill = {g: (len(mine.get(g, ())) + len(lot)) / g.size for g, lot in theirs.items()}
            wanted = [g for g, lot in theirs.items() if g in mine or len(lot) >= g.size - 1]
            spared = [group for group in mine if group in theirs]
            for group in spared:
                yield Exchange(fill[group], rival, mine[group], [])
            for group in wanted:
                promise = 2 * fill[group] ** 2
                yield Exchange(promise + 1, rival, [], theirs[group])
                for other in spared:
                    if other is not group:
                        yield Exchange(promise + fill[other], rival, mine[other], theirs[group])

    def _plan(self, exchange: Exchange, purse: float) -> TradePlan | None:
        """The exchange at the rival's price. `purse` is the most that the rival would pay."""
        view, (_, rival, given, got) = self.view, exchange
        mine = Side(view, view.seat, got, given, self.funds(view.seat))
        theirs = Side(view, rival, given, got, self.funds(rival))
        theirs.book -= 1.5 * MARGIN * self.unit
        most = view.cash + view.can_borrow() - mine.fees
        least = theirs.fees - purse if given else 0.0
        spite = spite_of(view)
        if least > most or theirs.gain(mine, most, spite) < 0:
            return None
        price = ceil(theirs.least_price(mine, least, most, spite))
        loan = self.before_paying(price + mine.fees, "to make an offer")
        line = [*filter(None, [loan]), Action("propose_trade", terms(rival, given, got, price))]
        offered = after(view, *line)
        done = None if offered is None else _accepted(offered, rival)
        return None if done is None else TradePlan(line, rival, done)

    def _would_take(self, plan: TradePlan) -> bool:
        game = after(self.view, *plan.line)
        return (
            game is not None and CreditTrader(game.view(plan.rival)).answer().type == "accept_trade"
        )


def _accepted(game: Game, seat: str) -> Game | None:
    accept = Action("accept_trade", {"offer": game.open_offers()[-1]})
    return game if played(game, seat, accept) else None


def _noted(action: Action, now: float, then: float) -> Action:
    note = f"This should take my chances from {now:.0%} to {then:.0%}."
    return Action(action.type, action.payload, note)
