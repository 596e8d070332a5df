"""`RoomState`: a room at one revision."""

from dataclasses import dataclass

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.play.game import Game
from arena.rooms.state.clocks import Clocks
from arena.rooms.state.metadata import RoomMetadata


@dataclass(slots=True)
class RoomState:
    """A room's metadata, clocks and game as one write left them."""

    metadata: RoomMetadata
    clocks: Clocks
    game: Game | None = None  # none before the start, or where its rules are not installed
    public: Json | None = None  # kept only where steps are stored
    revision: int = -1  # counts writes, as the game's version counts actions
    time: float = 0
    leased: bool = False  # some process holds the lease to run its clocks and bots
    answer: Json | None = None  # to the call that made this write, if it had an action_id

    @property
    def version(self) -> int:
        return self.public["version"] if self.public else self.game.version if self.game else 0

    def public_state(self) -> Json | None:
        return self.public or (self.game.public() if self.game else None)

    def ordered_action(self, seat: str) -> Action | None:
        """Return what the seat's standing orders play now, unless they are held."""
        owed = self.clocks.owed.get(seat)
        return None if owed and owed.holds_orders else self.live_game().ordered_action(seat)

    def live_game(self) -> Game:
        """Return the game, or raise ActionError if it has not started or lacks its rules."""
        if self.game is None:
            self.metadata.check_live()
            raise ActionError("not_allowed", "The rules of this game are not installed here.")
        return self.game


def spent_usd(room_state: RoomState) -> float:
    """Return what the room's LLM seats are known to have cost."""
    return sum(seat.tally.cost_usd or 0 for seat in room_state.metadata.seats if seat.tally)
