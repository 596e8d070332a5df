"""What an entry of the menu is, and the seat that it is offered to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from arena.engine import referee
from arena.engine.base.trades.offers import find_offer
from arena.engine.finance.corporations.charters import live_corporations
from arena.engine.model.parties import Party
from arena.engine.model.pending import Offer
from arena.play.game import View
from arena.rl.menu.arguments import CORPORATION_SLOTS, CORPORATIONS, SEATS

# An entry is a tree of moves worth trying, and the engine says which of them are legal. A leaf is
# a payload as the engine has read it: cents, tiles and parties. Any other node is a function that
# gives its branches, so that no more of the tree is made than is looked at.
Values = dict[str, Any]
Branches = Iterable[tuple[int, "Node"]]  # each with the action that takes it
Node = Values | Callable[[], Branches]

# Values of `View.step`. A plain roll is not among them, or no roll would ever be a forced move.
BUSINESS = ("jail", "sale", "debt", "end")


class Actor:
    """A seat in one position, with the other parties numbered from its own point of view."""

    def __init__(self, view: View) -> None:
        self.table = table = view._table  # it holds no secret, and cannot roll
        state = table.state
        self.player = me = state.seats[view.seat]
        self.step = "" if me.out else view.step
        self.players = state.players[me.place :] + state.players[: me.place]
        self.rivals = [player for player in self.players[1:] if not player.out]
        self.action_of = {p.id: action for p, action in zip(self.players, SEATS, strict=False)}
        self.own: list[Party] = [me]  # those that it decides for
        self.others: list[Party] = [*self.rivals]  # those that it can trade with
        self.corporations: list[Party] = []
        if "corporations" in state.sections and (live := live_corporations(table)):
            live.sort(key=lambda corp: (corp.controller != me.id, corp.id not in me.shares))
            self.corporations = live[:CORPORATION_SLOTS]
            for corp, action in zip(self.corporations, CORPORATIONS, strict=False):
                self.action_of[corp.id] = action
                if corp.controller:
                    (self.own if corp.controller == me.id else self.others).append(corp)

    @property
    def request(self) -> str:
        """The id of the offer or vote that the seat must answer."""
        decision = referee.decision_of(self.table, self.player.id)
        return decision.ref if decision else ""

    @property
    def offer(self) -> Offer:
        return find_offer(self.table, self.request)

    def acting_for(self, party: Party) -> Values:
        """Return the part of a payload by which the seat acts for itself or a corporation."""
        return {} if party is self.player else {"corp": party}


@dataclass(frozen=True, slots=True)
class Entry:
    """One kind of move on the menu."""

    name: str
    type: str  # of the engine's action
    steps: tuple[str, ...]  # when it is offered; none for whenever the seat must decide
    about: str  # for the manual: what is asked next, and what it does
    # One of the two: the branches of its arguments, or its only payload, which is None to close it.
    branches: Callable[[Actor], Branches] | None = None
    values: Callable[[Actor], Values | None] = lambda actor: {}
