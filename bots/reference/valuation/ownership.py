"""Who owns the deeds and the corporations now, and who would once an offer was accepted."""

from typing import Final

from arena import View
from arena.engine.model.definition import Json
from arena.play.view.values import CorporationInfo, Terms
from bots.reference.valuation.groups import Group, board_values_of

PLAIN_PARTS: Final = frozenset(["cash", "properties", "items"])
KNOWN_PARTS: Final = PLAIN_PARTS | {"shares", "new_shares_worth"}


class Stakes:
    """One corporation's NAV, shares and chair. `held` is by seat."""

    def __init__(self, view: View, corp: CorporationInfo, held: dict[str, int]) -> None:
        self.ticker = corp.ticker
        self.chairman = corp.chairman or ""
        self.nav = corp.nav
        self.total = corp.total_shares
        self.treasury = corp.treasury_shares
        self.held = held
        self.failing = view.shortfall(corp.ticker) > 0  # it cannot pay a loan that is due

    def part(self, seat: str) -> float:
        return self.held.get(seat, 0) / max(1, self.total)

    def worth(self, seat: str) -> float:
        """Return the seat's part of the NAV."""
        return self.part(seat) * max(0.0, self.nav)


class Ownership:
    """The deeds' owners and the stakes in every corporation, as the addressee of an offer fears.

    The sender counts as chairman wherever it could take the chair by buying treasury shares.
    """

    def __init__(self, view: View, terms: Terms) -> None:
        self.seat = view.chairman_of(terms.to)
        self.rival = view.chairman_of(terms.sender)
        self.owners = view.owners
        self.corps: dict[str, Stakes] = {}
        for corp in view.corporations:
            held = {seat: view.shares_of(seat, corp.ticker) for seat in view.seats}
            self.corps[corp.ticker] = stakes = Stakes(view, corp, held)
            self._review_chair(stakes, False)

    def _review_chair(self, corp: Stakes, had_majority: bool) -> None:
        if corp.part(self.seat) > 0.5:
            if not corp.failing:  # it may be wound up before a new chairman's turn
                corp.chairman = self.seat
        elif had_majority or (corp.held.get(self.rival, 0) + corp.treasury) * 2 > corp.total:
            corp.chairman = self.rival

    def carry_out(self, view: View, terms: Terms) -> None:
        """Move all that the terms move. They must pass `can_be_valued`."""
        majorities = [t for t, corp in self.corps.items() if corp.part(self.seat) > 0.5]
        sides = [
            (terms.give, terms.sender, terms.to, terms.into or terms.to),
            (terms.get, terms.to, terms.sender, terms.sender),
        ]
        for bundle, giver, taker, _ in sides:
            if "new_shares_worth" in bundle:  # priced before anything else moves
                corp = self.corps[giver]
                count = int(bundle["new_shares_worth"] * corp.total / corp.nav)
                corp.total += count
                corp.held[taker] = corp.held.get(taker, 0) + count
        for bundle, giver, taker, home in sides:
            self._move_value(giver, taker, bundle.get("cash", 0))
            for tile in bundle.get("properties", []):
                self.owners[view.plots[tile].place] = home
                self._move_value(giver, home, view.book_value(tile))
            for ticker, count in bundle.get("shares", {}).items():
                self._move_shares(self.corps[ticker], giver, taker, count)
        for ticker, corp in self.corps.items():
            self._review_chair(corp, ticker in majorities)

    def _move_value(self, giver: str, taker: str, value: float) -> None:
        if giver in self.corps:
            self.corps[giver].nav -= value
        if taker in self.corps:
            self.corps[taker].nav += value

    def _move_shares(self, corp: Stakes, giver: str, taker: str, count: int) -> None:
        if giver == corp.ticker:
            corp.treasury -= count
            corp.total += count  # they drew no dividend, so the holders lose as by a new issue
        else:
            corp.held[giver] = corp.held.get(giver, 0) - count
        if taker == corp.ticker:
            corp.treasury += count
        else:
            corp.held[taker] = corp.held.get(taker, 0) + count

    def controller(self, place: int) -> str:
        """Return the seat that decides for the deed at a place, or "" for none."""
        owner = self.owners[place]
        return self.corps[owner].chairman if owner in self.corps else owner

    def controlled(self, seat: str, group: Group) -> list[int]:
        """Return the places of a group's deeds that a seat holds, in person or as a chairman."""
        return [place for place in group.places if self.controller(place) == seat]

    def own_count(self, group: Group) -> tuple[int, float]:
        """Return how many deeds of a group the addressee can bring together, and its part of them.

        A chairman can put deeds into a corporation, but never take one out.
        """
        owners = [self.owners[place] for place in group.places]
        inside, part = 0, 1.0
        for ticker, corp in self.corps.items():
            if corp.chairman == self.seat and owners.count(ticker) > inside:
                inside, part = owners.count(ticker), corp.part(self.seat)
        return owners.count(self.seat) + inside, part


def can_be_valued(view: View, terms: Terms) -> bool:
    """Return whether each side still has its goods, and nothing of an unknown kind is asked for."""
    if not KNOWN_PARTS.issuperset(terms.get):
        return False
    owners = view.owners
    for bundle, giver in ((terms.give, terms.sender), (terms.get, terms.to)):
        if any(owners[view.plots[tile].place] != giver for tile in bundle.get("properties", [])):
            return False
        if "shares" in bundle or "new_shares_worth" in bundle:
            navs = {corp.ticker: corp.nav for corp in view.corporations}
            if not set(bundle.get("shares", {})) <= set(navs):
                return False
            if "new_shares_worth" in bundle and navs.get(giver, 0) <= 0:
                return False
    return True


def before_and_after(view: View, terms: Terms) -> tuple[Ownership, Ownership]:
    before, after = Ownership(view, terms), Ownership(view, terms)
    after.carry_out(view, terms)
    return before, after


def groups_touched(view: View, before: Ownership, after: Ownership) -> list[Group]:
    """Return the groups in which a deed, or shares of a deed's owner, change hands."""
    changed = [t for t, corp in after.corps.items() if corp.held != before.corps[t].held]
    return list(
        dict.fromkeys(
            [
                group
                for place, group in board_values_of(view).group_at.items()
                if after.owners[place] != before.owners[place] or after.owners[place] in changed
            ]
        )
    )


def book_value_of(view: View, bundle: Json) -> float:
    """Return the book value of the deeds in one side of an offer."""
    return sum([view.book_value(tile) for tile in bundle.get("properties", [])], 0.0)


def net_cash(terms: Terms) -> float:
    """Return the cash that the addressee would get, less what it would pay."""
    cash: float = terms.give.get("cash", 0) - terms.get.get("cash", 0)
    return cash


def at_price(terms: Terms, cash: float) -> Terms:
    """Return the same goods, with `cash` paid to the addressee, or by it if that is negative."""
    give, get = _with_cash(terms.give, cash), _with_cash(terms.get, -cash)
    return Terms(terms.sender, terms.to, give, get, terms.into)


def _with_cash(bundle: Json, cash: float) -> Json:
    goods = {part: what for part, what in bundle.items() if part != "cash"}
    return {**goods, "cash": cash} if cash > 0 else goods


def turned_round(terms: Terms) -> Terms:
    """Return the same exchange, as an offer from the other side."""
    return Terms(terms.to, terms.sender, terms.get, terms.give)
