"""`RoomMetadata`: a room's name, host, status, options and seats."""

from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, not_allowed, quoted
from arena.engine.model.definition import Json
from arena.engine.setup import MAX_PLAYERS
from arena.players.names import NAME_LENGTH
from arena.rooms.state.notices import Notice
from arena.rooms.state.options import RoomOptions
from arena.rooms.state.origin import FormerSeat, Origin
from arena.rooms.state.seats import LostSeat, Rejoin, Seat, SeatLoss

ROOM_NAME_LENGTH = 80
NOTE_LENGTH = 2000
MAX_LOST_SEATS = 20  # the oldest are then forgotten

Status = Literal["waiting", "playing", "paused", "ended"]


@dataclass(slots=True)
class RoomMetadata:
    """Everything about a room but its game and clocks. It is stored under the key "seating"."""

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
    notices: list[Notice] = field(default_factory=list)
    lost_seats: list[LostSeat] = field(default_factory=list)
    rematch: str | None = None  # a room's id, as is the next
    rematch_of: str | None = None
    rematches_deleted: int = 0
    notices_dropped: int = 0  # the earliest, beyond MAX_NOTICES
    origin: Origin | None = None  # if the game begins at a position

    def seat(self, id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == id), None)

    def by_uid(self, uid: str) -> Seat | None:
        for seat in self.seats:
            if seat.uid == uid:
                return seat
            if seat.stand_in and seat.stand_in.uid == uid:
                return seat.stand_in
        return None

    def find_seat(self, which: str) -> Seat:
        """Return the seat with that uid or id, or raise ActionError."""
        for seat in self.seats:
            if which in (seat.uid, seat.id):
                return seat
        raise ActionError("not_found", f"This room has no seat {quoted(which)}.")

    def by_key(self, key_hash: str) -> Seat | None:
        """Return the agent's seat whose key has that hash. A guest's token is no key."""
        return next((s for s in self.seats if s.kind != "person" and key_hash in s.hashes), None)

    def seat_of(self, caller: Caller) -> Seat | None:
        """Return the person's seat that the caller holds, by a guest's token or else by account."""
        people = [seat for seat in self.seats if seat.kind == "person"]
        for hash in map(digest, caller.tokens):
            for seat in people:
                if hash in seat.hashes:
                    return seat
        return next((s for s in people if caller.account and s.account == caller.account), None)

    def own_seat(self, caller: Caller) -> Seat:
        """Return the caller's seat, or raise ActionError."""
        if seat := self.seat_of(caller):
            return seat
        code = "forbidden" if caller.account or caller.tokens else "sign_in"
        raise ActionError(code, "You have no seat in this room. Join it by its code.")

    def why_seatless(self, caller: Caller) -> SeatLoss | None:
        """Return how the caller last lost a seat here, if they had one and have none now."""
        if not self.lost_seats or self.seat_of(caller):
            return None
        own = {caller.account, *map(digest, caller.tokens)}
        losses = (lost for lost in reversed(self.lost_seats) if not own.isdisjoint(lost.holders))
        return next((lost.because for lost in losses), None)

    def is_host(self, caller: Caller) -> bool:
        return caller.account is not None and caller.account == self.host

    def check_host(self, caller: Caller) -> None:
        """Raise ActionError unless the caller is the host."""
        if caller.account is None and self.seat_of(caller) is None:
            raise ActionError("sign_in", "Only this room's host can do that. Sign in first.")
        if not self.is_host(caller):
            raise ActionError("forbidden", "Only this room's host can do that.")

    def check_own_room(self, instead: str) -> None:
        """Raise ActionError for a game that a tournament runs. `instead` ends the message."""
        if self.code is None:
            raise not_allowed(f"This game belongs to a tournament. {instead}")

    def check_waiting(self, what: str) -> None:
        """Raise ActionError if the game has started. `what` begins the message."""
        if self.status != "waiting":
            raise ActionError("already_started", f"{what} only before the game starts.")

    def check_live(self) -> None:
        """Raise ActionError unless the game is playing or paused."""
        if self.status == "waiting":
            raise ActionError("not_started", "The host has not started the game yet.")
        if self.status == "ended":
            raise ActionError("game_over", "The game is over.")

    def add(self, seat: Seat) -> Seat:
        """Add the seat under a name of its own, or raise ActionError if the room is full."""
        if len(self.seats) >= self.max_players:
            held = sum(not other.joined for other in self.seats)
            why = f", {held} of them held for invited agents" if held else ""
            raise ActionError(
                "room_full", f"All {self.max_players} seats are taken{why}. The host can free one."
            )
        self.rename(seat, seat.name)
        if self.origin and not seat.id:
            seat.id = self.open_seats()[0].id
        self.set_seats([*self.seats, seat])
        return seat

    def open_seats(self) -> list[FormerSeat]:
        """Return the seats of the first position that nobody has or is invited to."""
        playable = self.origin.playable_seats if self.origin else []
        return [former for former in playable if self.seat(former.id) is None]

    def remove(self, seat: Seat, because: SeatLoss) -> None:
        """Take the seat away, with any requests for it."""
        self.sign_out(seat, because)
        self.rejoins = [asked for asked in self.rejoins if asked.uid != seat.uid]
        self.set_seats([other for other in self.seats if other is not seat])

    def sign_out(self, seat: Seat, because: SeatLoss) -> None:
        """End the seat's key or tokens, and remember why for a person who held them."""
        if seat.kind == "person":
            lost = LostSeat(list(filter(None, [seat.account, *seat.hashes])), because)
            self.lost_seats = [*self.lost_seats, lost][-MAX_LOST_SEATS:]
        seat.hashes = []

    def set_seats(self, seats: list[Seat]) -> None:
        """Replace the seats, and number them p1, p2, ... At a position, each keeps its number."""
        if self.origin:
            self.seats = sorted(seats, key=lambda seat: seat.id)
            return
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
