"""The bots and models that a server offers to its hosts."""

from dataclasses import dataclass
from typing import Protocol

from arena.players.protocol import SeatPlayer


@dataclass(frozen=True, slots=True)
class OfferedPlayer:
    name: str
    blurb: str
    is_llm: bool = False


class Roster(Protocol):
    """The players that a request may name."""

    room_cap_usd: float | None

    def offered(self, username: str | None) -> list[OfferedPlayer]: ...

    def player(self, name: str) -> SeatPlayer: ...
