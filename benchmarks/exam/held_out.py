"""Bots with one weakness each, which had no part in choosing the exam's positions or its method."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from arena import Action, Bot, View
from arena.testing import random_action
from bots.reference import Banker, Champion, Landlord, Planner
from bots.reference.strategy import common_moves

# Given the move that its bot would make and a seed for this turn, it returns another or None.
Weakness = Callable[[View, Action, str], Action | None]


def weakened(base: type[Landlord], weakness: Weakness) -> type[Bot]:
    """Return a bot that plays as `base`, except where its weakness names another legal move."""

    class Weakened(Bot):
        def __init__(self, seed: int = 0) -> None:
            super().__init__(seed)
            self._base = base()

        def decide(self, view: View) -> Action:
            self._base.seed = self.seed
            move = self._base.decide(view)
            if view.actions_used >= common_moves.MAX_ACTIONS:
                return move
            other = weakness(view, move, f"{self.seed}/{view.turn.number}")
            return other if other is not None and view.allows(other) else move

    return Weakened


def _is_building(move: Action) -> bool:
    return move.type == "build" or "to build" in (move.note or "")


def _is_offering(view: View, move: Action) -> bool:
    return view.step == "end" and (move.type == "propose_trade" or "offer" in (move.note or ""))


def no_dear_deeds(view: View, move: Action, turn: str) -> Action | None:
    """Buys no deed of $300 or more."""
    deed = view.for_sale if view.step == "sale" else None
    return view.default_action() if deed and deed.price >= 300 else None


def keeps_cash(view: View, move: Action, turn: str) -> Action | None:
    """Buys a deed only if that leaves it $300."""
    deed = view.for_sale if view.step == "sale" else None
    return view.default_action() if deed and view.cash - deed.price < 300 else None


def builds_late(view: View, move: Action, turn: str) -> Action | None:
    """Builds nothing before round 16."""
    return common_moves.move_on(view) if view.round < 16 and _is_building(move) else None


def offers_late(view: View, move: Action, turn: str) -> Action | None:
    """Makes no offer before round 12."""
    return common_moves.move_on(view) if view.round < 12 and _is_offering(view, move) else None


def overpays(view: View, move: Action, turn: str) -> Action | None:
    """Puts all its cash into an offer that needs only some."""
    if move.type != "propose_trade" or not move.payload["give"].get("cash"):
        return None
    give = move.payload["give"] | {"cash": max(view.cash, move.payload["give"]["cash"])}
    return replace(move, payload=move.payload | {"give": give})


def sells_cheap(view: View, move: Action, turn: str) -> Action | None:
    """In one turn of ten, offers its dearest deed to the richest rival at its list price."""
    if move.type != "end_turn" or view.offers_left < 5 or Random(turn).random() >= 0.1:
        return None
    deed = max(view.deeds(view.seat), key=lambda deed: deed.price, default=None)
    rival = max(view.rival_seats, key=view.cash_of)
    terms = deed and {"to": rival, "give": {"properties": [deed.id]}, "get": {"cash": deed.price}}
    return Action("propose_trade", terms) if terms else None


def tips(view: View, move: Action, turn: str) -> Action | None:
    """Gives the richest rival $15 at the first chance in each turn."""
    if view.step not in ("sale", "end") or view.actions_used != 1:
        return None
    return Action("send_money", {"to": max(view.rival_seats, key=view.cash_of), "amount": 15})


def erratic(view: View, move: Action, turn: str) -> Action | None:
    """Plays one move in ten at random."""
    chance = Random(f"{turn}/{view.actions_used}/{view.step}")
    return random_action(view, chance) if chance.random() < 0.1 else None


def shy_of_debt(view: View, move: Action, turn: str) -> Action | None:
    """Borrows only to pay what it owes."""
    is_loan = move.type == "take_loan" and view.step in ("sale", "end") and not view.shortfall()
    return common_moves.move_on(view) if is_loan else None


def ignores_rivals_turns(view: View, move: Action, turn: str) -> Action | None:
    """Plays the default whenever it is not its own turn."""
    return view.default_action() if view.turn.seat != view.seat else None


def absent(view: View, move: Action, turn: str) -> Action | None:
    """Plays only defaults in every third round."""
    return view.default_action() if view.round % 3 == 0 else None


_BANKERS = (no_dear_deeds, keeps_cash, builds_late, offers_late, overpays, sells_cheap, tips)
WEAKNESSES: list[tuple[type[Landlord], Weakness]] = [
    *((Banker, each) for each in (*_BANKERS, erratic, shy_of_debt, ignores_rivals_turns)),
    *((Planner, each) for each in (keeps_cash, builds_late, tips)),
    *((Champion, each) for each in (no_dear_deeds, offers_late, absent)),
]
HELD_OUT = {
    f"{base.__name__.lower()} {weakness.__name__}": weakened(base, weakness)
    for base, weakness in WEAKNESSES
}
