"""`Origin`: the position in another game at which a room's game begins."""

from dataclasses import dataclass

from arena.engine.model.definition import Json


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a room's first position was taken from. The position itself is a stored document."""

    name: str  # of that game
    version: int
    round: int
    room: str | None = None

    def to_json(self) -> Json:
        """Return all but the room, since whoever knows a room's id may watch it."""
        return {"name": self.name, "version": self.version, "round": self.round}
