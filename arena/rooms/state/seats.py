"""A seat in a room, the loss of one, and a guest's request to get one back."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from arena.players.usage import SeatUsage

SeatKind = Literal["person", "agent", "bot"]


@dataclass(slots=True)
class Seat:
    """A place in a room: who plays it, and how they prove that."""

    kind: SeatKind
    name: str  # "" for an invite that leaves the name to its agent
    id: str = ""  # p1, p2, ...: it shifts until the start, which uid never does
    uid: str = field(default_factory=lambda: secrets.token_hex(6))
    joined: bool = True
    account: str | None = None
    hashes: list[str] = field(default_factory=list)  # of its key or tokens
    bot: str | None = None
    tally: SeatUsage | None = None
    revoked: bool = False
    trouble: str | None = None  # why the player that was run for it has stopped
    stand_in: "Seat | None" = None  # the bot that the host has handed it to, under the same id
    is_stand_in: bool = False
    takes_old_key: bool = False  # in a rematch, until its agent brings the last game's key
    revision: int | None = None  # a reference bot's, when it was seated
    unplayed: bool = False  # it was bankrupt at the position at which the game began

    @property
    def player(self) -> "Seat":
        """Whoever plays the seat now: its stand-in, or else its own player."""
        return self.stand_in or self

    @property
    def is_guest(self) -> bool:
        return self.kind == "person" and self.account is None and not self.unplayed

    @property
    def is_invited(self) -> bool:
        """Whether it is an agent's, for which the host gives a key."""
        return self.kind == "agent" and not self.unplayed

    @property
    def is_vacant(self) -> bool:
        """Whether nobody plays it any more, so that its decisions take their defaults."""
        return self.revoked or self.trouble is not None or self.unplayed


SeatLoss = Literal["left", "removed", "replaced"]


@dataclass(slots=True)
class LostSeat:
    """Why somebody no longer has a seat, kept so that their page can say so."""

    holders: list[str]  # an account's id, or the hashes of tokens
    because: SeatLoss


@dataclass(slots=True)
class Rejoin:
    """A guest's request to get a seat back in another browser."""

    id: str
    uid: str  # the seat asked for
    ticket_hash: str
    check: str  # shown on both screens, so that the right request is approved
    expires: float
    approved_by: Literal["host", "owner"] | None = None
