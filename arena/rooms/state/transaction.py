"""`RoomTransaction`, in which one change to a room is prepared."""

import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Literal

from arena.engine.model.definition import Json
from arena.play.game import Game
from arena.records.steps import Move, make_step
from arena.rooms.state.clocks import ClockPauses
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.notices import MAX_NOTICES, Notice, NoticeType
from arena.rooms.state.room_state import RoomState

IDLE_ROUNDS = 20  # of nothing but defaults, after which an endless game pauses itself


class RoomTransaction:
    """A change from the state `base` to `next`, which nobody sees until it is stored.

    A room with no database has no write to fail, so its game and clocks are changed in place.
    That spares each move a copy of the game, of about 0.03 ms.
    """

    def __init__(self, base: RoomState, pauses: ClockPauses, stored: bool) -> None:
        self.base = base
        self.now = time.time()
        clocks = base.clocks.copy() if stored else base.clocks
        self.next = RoomState(
            base.metadata, clocks, base.game, base.public, base.revision + 1, self.now, base.leased
        )
        self.played: list[tuple[Move, list[Json]]] = []
        self.steps: list[Json] = []
        self.documents: dict[str, Json] = {}  # to be stored beside the room, by name
        self.transcript_rows: Sequence[Json] = ()  # to be stored with it
        self.on_step: Callable[[Move, list[Json]], object] | None = None
        self.touched = False  # there is something to store
        self.drops_lease = False  # nothing is due, so no process need run the room
        self._pauses = pauses
        self._stored = stored

    @property
    def metadata(self) -> RoomMetadata:
        """The metadata, to read. Call `edit` to change it."""
        return self.next.metadata

    @property
    def edited(self) -> bool:
        return self.next.metadata is not self.base.metadata

    def edit(self) -> RoomMetadata:
        """Return the transaction's own copy of the metadata, to change."""
        if not self.edited:
            self.next.metadata = deepcopy(self.base.metadata)
            self.touched = True
        return self.next.metadata

    def begin(self, game: Game) -> None:
        """Start the room's game and its clocks."""
        self.edit().status = "ended" if game.over else "playing"
        self.next.game = game
        self.next.public = game.public() if self._stored else None
        self.next.clocks.last_played_round = game.round
        self.next.clocks.update(game, None, self.now, self.metadata, self._pauses)

    def play(self, seat: str, type: str, payload: object, by: str, note: str | None = None) -> None:
        """Apply one move to the game, record it, and update the clocks and the room's status."""
        room_state, clocks = self.next, self.next.clocks
        game = room_state.live_game()
        if self._stored and game is self.base.game:
            game = room_state.game = game.copy()
        events = game.apply(seat, type, payload)
        action = game.last_action
        move = Move(seat, action.type, action.payload, by, note, round(self.now, 3))
        self.played.append((move, events))
        self.touched = True
        if room_state.public is not None:
            before, room_state.public = room_state.public, game.public()
            self.steps.append(make_step(game, move, events, before, room_state.public))
        was_away = clocks.is_away(seat)
        clocks.note_move(move, game)
        clocks.update(game, move, self.now, self.metadata, self._pauses)
        if clocks.is_away(seat) != was_away:
            self.edit()  # so that watchers are told
        if game.over:
            metadata = self.edit()
            metadata.status, metadata.paused_because, metadata.rejoins = "ended", None, []
        idle = game.round - clocks.last_played_round > IDLE_ROUNDS
        if (
            idle
            and not self.metadata.game_options["round_limit"]
            and self.metadata.status == "playing"
        ):
            self.pause("idle")
        if self.on_step:
            self.on_step(move, events)

    def notice(
        self,
        type: NoticeType,
        seat: str | None = None,
        bot: str | None = None,
        seconds: float | None = None,
    ) -> None:
        """Add a line to the log, if a game is under way."""
        if self.metadata.status in ("playing", "paused"):
            line = Notice(type, self.next.version, round(self.now, 3), seat, bot, seconds)
            metadata = self.edit()
            metadata.notices_dropped += len(metadata.notices) == MAX_NOTICES
            metadata.notices = [*metadata.notices, line][-MAX_NOTICES:]

    def pause(self, because: Literal["host", "idle"]) -> None:
        """Pause the game and stop its clocks."""
        metadata = self.edit()
        metadata.status, metadata.paused_because = "paused", because
        self.next.clocks.stopped_at = self.now
