"""`RoomRunner`, which keeps one room's timer and bots going for as long as this process should."""

import time

from arena.rooms.room import Room
from arena.rooms.running.bot_seats import BotSeats
from arena.rooms.running.move_timer import MoveTimer
from arena.rooms.state.automatic_moves import next_due_move
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.transaction import RoomTransaction


class RoomRunner:
    """Passes a room's changes to its timer and bots, until the game ends or its lease goes."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.running = True
        self._leased = room.state.leased
        self._timer = MoveTimer(room)
        self._bots = BotSeats(room)
        room.observers.append(self._on_change)
        self._on_change()

    def stop(self) -> None:
        if self.running:
            self.running = False
            self.room.observers.remove(self._on_change)
            self.room.runner_turn = None
            self._timer.stop()
            self._bots.stop()

    async def drop_lease_if_idle(self, seconds: float) -> None:
        """Give up the lease of a room in which nothing will happen until somebody acts."""

        def is_idle(room_state: RoomState) -> bool:
            quiet = time.time() - room_state.time > seconds
            return room_state.leased and quiet and not self._has_work(room_state)

        def work(transaction: RoomTransaction) -> None:
            transaction.drops_lease = transaction.touched = is_idle(transaction.base)

        if is_idle(self.room.state):
            await self.room.change(work)

    def _has_work(self, room_state: RoomState) -> bool:
        bots = (seat.id for seat in room_state.metadata.seats if seat.player.kind == "bot")
        return room_state.metadata.status == "playing" and (
            next_due_move(room_state, self.room.pauses) is not None
            or any(seat in room_state.clocks.owed for seat in bots)
        )

    def _on_change(self) -> None:
        room_state = self.room.state
        over = room_state.metadata.status == "ended" or self.room.discarded
        if over or room_state.leased != self._leased:
            self.stop()
        else:
            self._bots.start_missing()
            self._timer.schedule()
