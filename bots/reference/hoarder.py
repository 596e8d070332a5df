"""The `hoarder` bot, the ladder's second rung. It knows prices, and nothing of odds."""

from typing import ClassVar, Final

from mypy_extensions import mypyc_attr

from arena import Action, Bot, View
from arena.play.view import values
from bots.reference.strategy import chairing, common_moves, offers
from bots.reference.valuation.groups import Group
from bots.reference.valuation.ownership import (
    Ownership,
    at_price,
    before_and_after,
    book_value_of,
    can_be_valued,
    groups_touched,
    net_cash,
)

MARKUP: Final = 1.5
GROUP_MARKUP: Final = 2.5  # on a deed that completes a rival's group, or a whole one broken


@mypyc_attr(allow_interpreted_subclasses=True)
class Hoarder(Bot):
    """Buys and builds all it can, and borrows only to survive."""

    revision: ClassVar[int] = 2

    def decide(self, view: View) -> Action:
        action = self.choose(view, view.step)
        return common_moves.or_default(view, action) if view.has_own_rules else action

    def choose(self, view: View, step: str) -> Action:
        """Return the move for a `View.step`, by the standard rules."""
        if step == "roll":
            return common_moves.ROLL
        if step == "end":
            return _spend(view) or common_moves.move_on(view)
        if step == "jail":
            return common_moves.leave_jail(view)
        if step == "offer":
            return _answer(view, self.seed)
        if step == "vote":
            return chairing.vote(view)
        deed, auction = view.for_sale, view.auction
        if step == "sale" and deed is not None and deed.price <= view.cash:
            return common_moves.BUY
        if auction is not None and step == "auction":
            return common_moves.bid_up_to(auction, min(view.cash, view.plots[auction.tile].price))
        return view.default_action()


def _spend(view: View) -> Action | None:
    """Return a move that builds, cheapest first, or else unmortgages; None if it cannot."""
    cash = view.cash
    if view.actions_used >= common_moves.MAX_ACTIONS:
        return None
    if view.options["loans"]:
        cash -= sum([loan.next_payment for loan in view.loans_of(view.seat)])
    for ticker in view.chaired:
        move = chairing.run_corporation(view, ticker, cash)
        if move is not None:
            return move
    sites = [view.plots[tile] for tile in view.buildable()]
    if sites:
        levels = view.levels
        sites.sort(key=lambda deed: (deed.building_costs[levels[deed.place]], levels[deed.place]))
        built, _ = view.fit_buildings([deed.place for deed in sites], cash)
        if built:
            return Action("build", {"properties": built})
    if not view.options["mortgages"]:
        return None
    return common_moves.unmortgage(
        [view.plots[d.id] for d in view.deeds(view.seat) if d.mortgaged], cash
    )


def _answer(view: View, seed: int) -> Action:
    """Accept an offer that pays its markup, or else name a price for what it is asked to sell."""
    offer = common_moves.offer_to_answer(view)
    terms = offers.terms_of(offer)
    answer = None
    if can_be_valued(view, terms):
        answer = common_moves.accept(view, offer) if _surplus(view, terms) >= 0 else None
        if answer is None and at_price(terms, 0).get and offers.can_counter(view, offer):
            answer = _counter(view, offer, seed)
    return answer or common_moves.decline(offer)


def _counter(view: View, offer: values.OfferInfo, seed: int) -> Action | None:
    goods = at_price(offers.counter_terms(view, offer), 0)
    surplus = _surplus(view, goods) - offers.mortgage_risk(view, goods)
    a_dollar = _surplus(view, at_price(goods, 1)) - _surplus(view, goods)
    if a_dollar <= 0:
        return None
    least = max(0.0, net_cash(offers.terms_of(offer)), -surplus / a_dollar)
    price = offers.asking_price(view, goods, least, view.cash_of(offer.sender), seed)
    if price is None or _surplus(view, at_price(goods, price)) < 0:
        return None
    return offers.counter_offer(view, offer, at_price(goods, price))


def _surplus(view: View, terms: values.Terms) -> float:
    """Return what an offer would leave it with at book value, beyond its markups."""
    before, after = before_and_after(view, terms)
    seat = view.seat
    asked = terms.get.get("cash", 0) + book_value_of(view, terms.get)
    surplus: float = -(MARKUP - 1) * asked
    if terms.to == seat:
        surplus += terms.give.get("cash", 0) - asked
        surplus += 0 if terms.into else book_value_of(view, terms.give)
    for item, count in terms.give.get("items", {}).items():
        surplus += count * view.item_value(item) / 2
    for item, count in terms.get.get("items", {}).items():
        fine = view.options["jail_fine"] if item == "jail_card" else 0
        surplus -= count * (MARKUP * view.item_value(item) + fine)
    for ticker, corp in after.corps.items():
        change = corp.worth(seat) - before.corps[ticker].worth(seat)
        if before.corps[ticker].chairman == seat != corp.chairman:
            surplus -= corp.worth(seat) / 2
        if change < 0:
            surplus += change if terms.to == ticker else MARKUP * change
        elif corp.chairman == seat == before.corps[ticker].chairman:
            surplus += change
        elif not corp.failing:
            surplus += change / 2  # it cannot spend shares
    for group in groups_touched(view, before, after):
        surplus -= _group_premium(view, group, before, after)
    return surplus


def _group_premium(view: View, group: Group, before: Ownership, after: Ownership) -> float:
    """Return what it adds to its markup for a whole group that it loses, or that a rival gains."""
    book = {deed.place: view.book_value(deed.id) for deed in group.deeds}
    (had, part), (has, part_left) = before.own_count(group), after.own_count(group)
    if had == group.size:
        lost = part - (part_left if has == group.size else 0)
        sold = sum([book[place] for place in book if after.owners[place] != before.owners[place]])
        return max(0.0, lost * (GROUP_MARKUP * sum(book.values()) - MARKUP * sold))
    held = before.controlled(before.rival, group)
    if len(after.controlled(after.rival, group)) == group.size:
        return (GROUP_MARKUP - MARKUP) * sum([book[place] for place in book if place not in held])
    return 0.0
