"""The bots and models that a server offers to its hosts."""

from dataclasses import dataclass
from typing import Protocol

from arena.players.protocol import SeatPlayer


@dataclass(frozen=True, slots=True)
class OfferedPlayer:
    """A bot or model as a host's menu lists it."""

    name: str
    blurb: str
    is_llm: bool = False
    revision: int | None = None  # a reference bot's


class Roster(Protocol):
    """The players that a request may name."""

    room_cap_usd: float | None

    def offered(self, username: str | None) -> list[OfferedPlayer]:
        """List the players that this account may add to a room."""

    def player(self, name: str) -> SeatPlayer:
        """Return a player for one seat, or raise ArenaError."""
