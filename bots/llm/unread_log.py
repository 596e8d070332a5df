"""Keeps the log that a seat has been sent and its model has not yet read."""

from typing import Any, Final

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.protocol import SeatContext
from bots.runtime.seat_client import SeatClient

_NEWS: Final = ("recent_log", "table_talk")


class LogKeepingClient(SeatClient):
    """A SeatClient that keeps the log of each state that it acts on, until the model is asked.

    The server takes an action as a sign that the last reply was read. That is not so if the
    program acted for the model, or if the conversation starts afresh after several moves.
    """

    def __init__(self, context: SeatContext) -> None:
        super().__init__(context)
        self._latest: Json | None = None  # whose log a look would repeat
        self._unread: list[Json] = []  # states whose logs the server will not send again
        self._read_version = -1

    async def get_state(self, detail: str | None) -> Json:
        state = await super().get_state(detail)
        if "view" not in state:
            self._latest = state
        return state

    async def wait(self, detail: str | None) -> Json:
        reply = await super().wait(detail)
        self._latest = reply["state"]
        return reply

    async def act(self, type: str, payload: object = None, **how: Any) -> Json:
        try:
            reply = await super().act(type, payload, **how)
        except ActionError as refusal:
            self._note_move(refusal.progress)
            raise
        self._note_move(reply)
        return reply

    def _note_move(self, reply: Json) -> None:
        if "state" in reply:  # or else no move was made
            if self._latest and self._latest["state_version"] > self._read_version:
                self._unread.append(self._latest)
            self._latest = reply["state"]

    def with_unread(self, state: Json) -> Json:
        """Return a state whose log and talk begin with what the model has missed."""
        states = [*self._unread, state]
        news = {name: [line for each in states for line in each.get(name, ())] for name in _NEWS}
        return state | {name: lines for name, lines in news.items() if lines}

    def mark_read(self) -> None:
        """Note that the model has answered a conversation that holds all that was sent so far."""
        self._unread = []
        if self._latest:
            self._read_version = self._latest["state_version"]
