"""`Origin`: the position in another game at which a room's game begins."""

from dataclasses import dataclass

from arena.engine.model.definition import Json
from arena.rooms.state.seats import SeatKind


@dataclass(frozen=True, slots=True)
class FormerSeat:
    """A seat of the other game, as it stood at that position."""

    id: str
    name: str
    kind: SeatKind
    net_worth: float
    bankrupt: bool


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a room's first position was taken from. The position itself is a stored document.

    That room's id is not kept, since whoever knows an id may watch the room.
    """

    name: str  # of that game
    version: int
    round: int
    seats: tuple[FormerSeat, ...] = ()  # only where players are still to be seated

    @property
    def playable_seats(self) -> list[FormerSeat]:
        return [seat for seat in self.seats if not seat.bankrupt]

    def to_json(self) -> Json:
        """Return what a record says of it."""
        return {"name": self.name, "version": self.version, "round": self.round}
