"""Cuts one seat's moves in a game into decisions: moves that only make sense together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from arena.engine import referee
from arena.play.game import Game
from arena.records.steps import Move
from arena.review.lines import Line

# How far a decision reaches: one move; to the close of the auction; until the seat has no offer
# open; until the deed for sale is bought or auctioned; or until the seat rolls or ends its turn.
Scope = Literal["move", "auction", "haggle", "sale", "turn"]

_TALK = ("say", "set_orders")
_ANSWERS = ("accept_trade", "decline_trade", "propose_trade", "vote")
_MOVING_ON = ("roll_dice", "end_turn")


@dataclass(slots=True)
class SeatDecision:
    """A position that a seat faced, and the line that it played."""

    seat: str
    position: Game
    scope: Scope
    played: Line
    is_owed: bool  # if not, the seat acted unasked and could have done nothing

    def is_settled_by(self, line: Line) -> bool:
        """Return whether a line has gone as far as this decision reaches."""
        if not line.moves:
            return False
        was, now = self.position.table.state, line.position.table.state
        if line.forced or now.ending or now.seats[self.seat].out or self.scope == "move":
            return True
        if self.scope == "auction":
            assert was.auction is not None
            return now.auction is None or now.auction.tile is not was.auction.tile
        if self.scope == "haggle":
            offers = referee.requests(line.position.table)
            return not any(self.seat in (offer.seat, offer.asker) for offer in offers)
        if now.turn.number != was.turn.number or now.turn.over:
            return True
        return self.scope == "sale" and now.turn.for_sale is None and now.auction is None


def decisions_of(start: Game, moves: Iterable[Move], seat: str) -> Iterator[SeatDecision]:
    """Yield the seat's decisions in the game that these moves play from `start`."""
    game = start.copy()
    game.keeps_log = False
    open_now: SeatDecision | None = None
    for move in moves:
        if open_now is not None and _interrupts(open_now, move):
            # What is left of it is judged as a decision of its own, so this part stands alone.
            open_now.is_owed = open_now.is_owed and open_now.scope not in ("sale", "turn")
            yield open_now
            open_now = None
        if open_now is None and move.seat == seat and move.type not in _TALK:
            open_now = _begin(game.copy(), move)
        game.apply(move.seat, move.type, move.payload)
        if open_now is None or move.type in _TALK:
            continue
        open_now.played.play(move.seat, move.type, move.payload, move.by)
        if open_now.scope == "sale" and move.type in _MOVING_ON:
            open_now.scope = "turn"  # with the deed, it passed up the rest of its turn
        if open_now.is_settled_by(open_now.played):
            yield open_now
            open_now = None


def _begin(game: Game, move: Move) -> SeatDecision:
    owed = referee.decision_of(game.table, move.seat)
    kind = owed.kind if owed else "offer"
    turn = game.table.state.turn
    if kind in ("offer", "vote") and turn.seat == move.seat and move.type not in _ANSWERS:
        kind = "turn"  # it left the question open
    scopes: dict[str, Scope] = {
        "auction": "auction",
        "offer": "haggle",
        "turn": "turn" if turn.for_sale is None else "sale",
    }
    return SeatDecision(move.seat, game, scopes.get(kind, "move"), Line(game), owed is not None)


def _interrupts(decision: SeatDecision, move: Move) -> bool:
    """Return whether a move is neither part of an open decision nor harmless to it.

    Without strict order, others may trade, give money or play on while a seat is deciding.
    """
    table = decision.played.position.table
    if move.type in (*_TALK, "place_bid", "pass_auction", "vote", "propose_trade", "decline_trade"):
        return False
    if move.seat == decision.seat:
        return False
    offer = (move.payload or {}).get("offer") if move.type == "accept_trade" else None
    return (offer, decision.seat) not in [(each.id, each.by) for each in table.state.offers]
