"""A line of play: the moves that answer one decision, and the position that they lead to."""

from typing import Any, NamedTuple

from arena.analysis.rollouts.playing import Forced
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.play.game import Game
from arena.review.kinds import kind_of_move

# What a position says of how it was reached, and not of what can come of it.
_HISTORY = ("version", "serial", "loans_made", "to_act")
_TURN_HISTORY = ("actions", "offers", "says", "refused")


class LineMove(NamedTuple):
    """A move in a line, with what it did."""

    seat: str
    type: str
    payload: Any
    kind: str
    events: list[Json]
    by: str = "player"


class Line:
    """Moves from a decision's position. Only the last can meet chance, and then it is not applied.

    Each rollout begins with that move, so that the line is not judged by how the dice once fell.
    """

    def __init__(self, start: Game) -> None:
        self.position = start.copy()
        self.moves: list[LineMove] = []
        self.forced: Forced | None = None

    def play(self, seat: str, type: str, payload: Any, by: str = "player") -> None:
        """Add a move. Raises ActionError if it is refused."""
        before, game = self.position.copy(), self.position
        kind = kind_of_move(game, seat, type, payload)
        events = game.apply(seat, type, payload)
        if game.table.chance.to_json() != before.table.chance.to_json():
            self.position, self.forced, events = before, (seat, Action(type, payload)), []
        self.moves.append(LineMove(seat, type, game.last_action.payload, kind, events, by))

    def deeds_of(self, seat: str) -> set[str]:
        """Return the deeds that a seat and its corporations hold at the end of the line."""
        table = self.position.table
        parties = table.run_by(table.state.seats[seat])
        return {tile.id for party in parties for tile in table.deeds.held_by(party.id)}

    def events(self, *types: str) -> list[Json]:
        """Return the line's events of these types, in order."""
        return [event for move in self.moves for event in move.events if event["type"] in types]

    def has_offer_by(self, seat: str) -> bool:
        return any(move[:2] == (seat, "propose_trade") for move in self.moves)

    def comes_to_the_same(self, other: "Line") -> bool:
        """Return whether two lines leave the same position, however they reached it."""
        if [move[:3] for move in self.moves] == [move[:3] for move in other.moves]:
            return True
        return self._outcome() == other._outcome()

    def _outcome(self) -> object:
        public = self.position.public()
        turn = {key: part for key, part in public["turn"].items() if key not in _TURN_HISTORY}
        forced = self.forced and self.moves[-1][:3]
        return public | dict.fromkeys(_HISTORY) | {"turn": turn}, forced
