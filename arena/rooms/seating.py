"""Who is in a room and on what terms: everything about it but the game and the clocks."""

import secrets
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from arena.engine.definition import Json
from arena.engine.errors import ActionError, bad_payload, quoted
from arena.engine.setup import MAX_PLAYERS
from arena.engine.text import clean_text
from arena.rooms.keys import digest
from arena.rooms.options import RoomOptions
from arena.rooms.players import Tally

NAME_LENGTH, ROOM_NAME_LENGTH, NOTE_LENGTH = 40, 80, 2000

Status = Literal["waiting", "playing", "paused", "ended"]


@dataclass(frozen=True, slots=True)
class Caller:
    """Whoever sent a request. With nothing to show, they are a watcher."""

    account: str | None = None
    username: str | None = None
    tokens: tuple[str, ...] = field(default=(), repr=False)


@dataclass(slots=True)
class Seat:
    kind: Literal["person", "agent", "bot"]
    name: str  # "" for an invite that leaves the name to its agent
    id: str = ""  # p1, p2, ...: it shifts until the start, which uid never does
    uid: str = field(default_factory=lambda: secrets.token_hex(6))
    joined: bool = True
    account: str | None = None
    hashes: list[str] = field(default_factory=list)  # of its key or tokens
    bot: str | None = None
    tally: Tally | None = None
    revoked: bool = False
    trouble: str | None = None  # why the player that was run for it has stopped

    @property
    def is_guest(self) -> bool:
        return self.kind == "person" and self.account is None

    @property
    def is_vacant(self) -> bool:
        return self.revoked or self.trouble is not None


@dataclass(slots=True)
class Rejoin:
    id: str
    uid: str  # the seat asked for
    ticket_hash: str
    check: str  # shown on both screens, so that the right request is approved
    expires: float
    approved_by: Literal["host", "owner"] | None = None


@dataclass(slots=True)
class Seating:
    name: str
    game: str
    game_name: str
    created: float
    seed: str
    options: RoomOptions
    game_options: Json
    host: str | None = None
    code: str | None = None
    max_players: int = MAX_PLAYERS
    status: Status = "waiting"
    paused_because: Literal["host", "idle"] | None = None
    withheld: bool = False  # the seed, the record and the notes, even after the end
    seats: list[Seat] = field(default_factory=list)
    rejoins: list[Rejoin] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)  # definition, rules, start: to hashes

    def seat(self, id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == id), None)

    def by_uid(self, uid: str) -> Seat | None:
        for seat in self.seats:
            if seat.uid == uid:
                return seat
        return None

    def by_key(self, key_hash: str) -> Seat | None:
        return next((s for s in self.seats if s.kind != "person" and key_hash in s.hashes), None)

    def seat_of(self, caller: Caller) -> Seat | None:
        people = [seat for seat in self.seats if seat.kind == "person"]
        for hash in map(digest, caller.tokens):
            for seat in people:
                if hash in seat.hashes:
                    return seat
        return next((s for s in people if caller.account and s.account == caller.account), None)

    def is_host(self, caller: Caller) -> bool:
        return caller.account is not None and caller.account == self.host

    def check_host(self, caller: Caller) -> None:
        if caller.account is None and self.seat_of(caller) is None:
            raise ActionError("sign_in", "Only this room's host can do that. Sign in first.")
        if not self.is_host(caller):
            raise ActionError("forbidden", "Only this room's host can do that.")

    def check_waiting(self, what: str) -> None:
        if self.status != "waiting":
            raise ActionError("already_started", f"{what} only before the game starts.")

    def check_live(self) -> None:
        if self.status == "waiting":
            raise ActionError("not_started", "The host has not started the game yet.")
        if self.status == "ended":
            raise ActionError("game_over", "The game is over.")

    def add(self, seat: Seat) -> Seat:
        if len(self.seats) >= self.max_players:
            held = sum(not other.joined for other in self.seats)
            why = f", {held} of them held for invited agents" if held else ""
            raise ActionError(
                "room_full", f"All {self.max_players} seats are taken{why}. The host can free one."
            )
        self.rename(seat, seat.name)
        self.keep([*self.seats, seat])
        return seat

    def keep(self, seats: list[Seat]) -> None:
        self.seats = seats
        for number, seat in enumerate(seats, 1):
            seat.id = f"p{number}"

    def rename(self, seat: Seat, name: str) -> None:
        """Give the seat that name, with a number after it if it is taken."""
        taken = {other.name.casefold() for other in self.seats if other is not seat and other.name}
        seat.name = name
        for number in count(2):
            if seat.name.casefold() not in taken:
                return
            seat.name = f"{name[: NAME_LENGTH - 2].rstrip()} {number}"


def read_name(value: object, otherwise: str | None = None, length: int = NAME_LENGTH) -> str:
    """A name as typed, cleaned and cut to length. `otherwise` stands in for none."""
    if not isinstance(value, str | None):
        raise bad_payload(f"A name must be text, not {quoted(value)}.")
    name = clean_text(value or "")[:length].rstrip()
    if name:
        return name
    if otherwise is None:
        raise bad_payload(f"Give a name of 1 to {length} characters.")
    return otherwise
