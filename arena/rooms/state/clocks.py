"""A room's clocks: when each open decision, auction and offer began, and their deadlines."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arena.play.game import Game
from arena.records.steps import Move
from arena.rooms.state.log_marks import LogMark
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.options import RoomOptions

ROLL = "roll_dice"
TURN_ALLOWANCE = 5  # times decision_seconds, for all of a seat's decisions in one turn
MISSES_BEFORE_AWAY = 3
NUDGE_SECONDS = 30  # how long an unanswered offer keeps its maker from being woken for their turn
NOT_DECISIONS = ("say", "set_orders")  # these never buy a seat more time


class OwedDecision(NamedTuple):
    """A decision that a seat owes, and when it arose."""

    kind: str
    ref: str
    awaits_answer: bool
    since: float
    holds_orders: bool = False  # standing orders leave it to the seat


class ClockPauses:
    """The times when seats' clocks stood still. Known only to the process that runs the seats."""

    def __init__(self) -> None:
        self._spans: dict[str, list[list[float]]] = {}

    @contextmanager
    def paused(self, seat: str, since: float) -> Iterator[None]:
        """Count the block as a pause for the seat, and forget pauses that ended before `since`."""
        span = [time.time(), float("inf")]
        self._spans[seat] = [old for old in self._spans.get(seat, ()) if old[1] > since] + [span]
        try:
            yield
        finally:
            span[1] = time.time()

    def seconds(self, seat: str, start: float, end: float = float("inf")) -> float:
        """Return the seconds paused between two times. With no end, infinite during a pause."""
        spans = self._spans.get(seat)
        return sum(max(0, min(b, end) - max(a, start)) for a, b in spans) if spans else 0


@dataclass(slots=True)
class Clocks:
    """The timing of a room's game, as plain data that is stored with each write."""

    owed: dict[str, OwedDecision] = field(default_factory=dict)  # each seat's first open decision
    used: dict[str, float] = field(default_factory=dict)  # seconds, in this turn
    misses: dict[str, int] = field(default_factory=dict)  # defaults in a row
    acted: dict[str, int] = field(default_factory=dict)  # the version of a seat's own last action
    moved: dict[str, int] = field(default_factory=dict)  # the same, whoever played it for the seat
    offers: dict[str, float] = field(default_factory=dict)
    auction: tuple[str, float] | None = None  # its mark, and when that last changed
    turn: int = 0
    last_roll: float = 0
    last_played_round: int = 0  # in which a player chose a move
    stopped_at: float | None = None
    log_marks: dict[str, LogMark] = field(default_factory=dict)

    def copy(self) -> "Clocks":
        """Return a copy to change. It shares the fields that are only ever replaced whole."""
        return replace(
            self,
            used=self.used.copy(),
            misses=self.misses.copy(),
            acted=self.acted.copy(),
            moved=self.moved.copy(),
        )

    def log_mark(self, seat: str, sent: LogMark | None = None) -> LogMark:
        """Return how far the seat has read the log, or will have if the reply `sent` arrived."""
        mark = self.log_marks.get(seat) or LogMark(self.acted.get(seat, 0))  # as release 1 had it
        return max(mark, sent) if sent else mark

    def set_log_mark(self, seat: str, mark: LogMark) -> None:
        if mark != self.log_marks.get(seat):
            self.log_marks = self.log_marks | {seat: mark}

    def is_away(self, seat: str) -> bool:
        """Whether the seat has missed so many decisions that its defaults come at once."""
        return self.misses.get(seat, 0) >= MISSES_BEFORE_AWAY

    def starts_at(self, owed: OwedDecision, options: RoomOptions) -> float:
        """Return when a decision's time begins: after the pace, and any wait for an answer."""
        start = owed.since + NUDGE_SECONDS * owed.awaits_answer
        return max(start, self.last_roll + options.pace) if owed.kind == "turn" else start

    def deadline(self, seat: str, options: RoomOptions, pauses: ClockPauses) -> float | None:
        """Return when the seat's default will be played, or None if its clock is not running."""
        owed, limit = self.owed.get(seat), options.decision_seconds
        if owed is None or not limit:
            return None
        start = self.starts_at(owed, options)
        left = TURN_ALLOWANCE * limit - self.used.get(seat, 0)
        deadline = start + max(0, min(limit, left)) + pauses.seconds(seat, start)
        return deadline if deadline < float("inf") else None

    def auction_deadline(self, options: RoomOptions) -> float | None:
        limit = options.auction_seconds
        return self.auction[1] + limit if self.auction and limit else None

    def offer_deadlines(self, options: RoomOptions) -> dict[str, float]:
        limit = options.offer_seconds
        return {id: since + limit for id, since in self.offers.items()} if limit else {}

    def hold_orders(self, seat: str, held: bool = True) -> None:
        """Keep standing orders off the seat's open decision, so that it can mend a refused move."""
        owed = self.owed.get(seat)
        if owed and owed.holds_orders != held:
            self.owed = self.owed | {seat: owed._replace(holds_orders=held)}

    def note_move(self, move: Move, game: Game) -> None:
        """Note who made the move that `game` has just applied."""
        seat = move.seat
        self.moved[seat] = game.version
        if move.by in ("player", "stand_in"):
            self.acted[seat] = game.version
            self.hold_orders(seat, False)
            self.last_played_round = game.round
            if move.type not in NOT_DECISIONS:
                self.misses.pop(seat, None)
        elif move.by == "clock" and seat in self.owed:
            self.misses[seat] = self.misses.get(seat, 0) + 1

    def update(
        self, game: Game, move: Move | None, now: float, metadata: RoomMetadata, pauses: ClockPauses
    ) -> None:
        """Stop the clocks of what the move has closed, and start those of what it has opened."""
        now, options = self.stopped_at or now, metadata.options
        decided = move.seat if move and move.type not in NOT_DECISIONS else None
        new_turn = game.turn_number != self.turn
        owed: dict[str, OwedDecision] = {}
        for seat, kind, ref, _ in game.decisions():
            if seat not in owed:
                owed[seat] = OwedDecision(
                    kind, ref, kind == "turn" and game.awaits_answer(seat), now
                )
        for seat, old in self.owed.items():
            goes_on = seat != decided and seat in owed and owed[seat][:3] == old[:3]
            if goes_on and not (new_turn and old.kind == "turn"):
                owed[seat] = old
            elif options.decision_seconds and now > (start := self.starts_at(old, options)):
                spent = now - start - pauses.seconds(seat, start, now)
                self.used[seat] = self.used.get(seat, 0) + spent
        self.owed = owed
        if new_turn:
            self.turn, self.used = game.turn_number, {}
        if move and move.type == ROLL:
            self.last_roll = now
        if not metadata.game_options["strict_order"]:
            self.offers = {id: self.offers.get(id, now) for id in game.open_offers()}
            mark = game.auction_mark()
            if mark is None:
                self.auction = None
            elif self.auction is None or self.auction[0] != str(mark):
                self.auction = (str(mark), now)

    def restart_decisions(self, now: float) -> None:
        """Start every decision's clock afresh, so that a new limit counts no time before it."""
        now = self.stopped_at or now
        self.owed = {seat: owed._replace(since=now) for seat, owed in self.owed.items()}
        self.used, self.misses = {}, {}

    def restart_seat(self, seat: str, now: float) -> None:
        """Give a seat that has changed hands its whole time, and forget its misses."""
        if owed := self.owed.get(seat):
            self.owed = self.owed | {seat: owed._replace(since=self.stopped_at or now)}
        self.used.pop(seat, None)
        self.misses.pop(seat, None)

    def resume(self, now: float) -> None:
        """Start the clocks again after a pause of the game, each with the time that it had left."""
        gap = now - (self.stopped_at or now)
        self.owed = {seat: o._replace(since=o.since + gap) for seat, o in self.owed.items()}
        self.offers = {id: since + gap for id, since in self.offers.items()}
        self.auction = self.auction and (self.auction[0], self.auction[1] + gap)
        self.stopped_at = None
