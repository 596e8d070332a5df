"""Calls the five tools for one seat, retrying while the server is busy and counting faults."""

import json
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Literal, TypeVar

from arena import Board, View
from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Json
from arena.engine.text import clean_text
from arena.play.presentation.rulebook import read_definition
from arena.players.errors import SetAsideError
from arena.players.protocol import MALFORMED, VIEW_DETAIL, SeatContext
from bots.runtime.backoff import retry

T = TypeVar("T")
Fault = Literal["malformed", "illegal", "late", "crashed", "refused"]
# Refusals which mean that the table changed while the seat was thinking.
OVERTAKEN = frozenset({"stale_version", "paused", "game_over", "not_started"})
TRANSIENT = frozenset({"busy", "rate_limited"})
SERVER_PATIENCE_SECONDS = 900.0
LARGEST_MOVE_BYTES = 16_000
DEEPEST_MOVE = 16


async def retry_transient(call: Callable[[], Awaitable[T]]) -> T:
    """Repeat a tool call while the server is busy, limiting the rate, or away."""
    try:
        return await retry(
            call, _is_transient, first=0.1, longest=3.0, patience=SERVER_PATIENCE_SECONDS
        )
    except ActionError as refusal:
        if not _is_transient(refusal):
            raise
        minutes = SERVER_PATIENCE_SECONDS / 60
        raise SetAsideError(f"Gave up after {minutes:.0f} minutes. {refusal}") from None


def _is_transient(error: BaseException) -> bool:
    return isinstance(error, ActionError) and error.code in TRANSIENT


def fault_of(refusal: ActionError) -> Fault:
    """Return the kind of fault that a refusal counts as."""
    return "malformed" if refusal.code in MALFORMED else "illegal"


def check_sendable(move: object) -> None:
    """Raise ActionError unless a move could cross a network, so that it fails alike in process."""
    try:
        size = len(json.dumps(move, allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise bad_payload(f"A move must be plain JSON: {error}.") from None
    if size > LARGEST_MOVE_BYTES or _depth(move) > DEEPEST_MOVE:
        raise bad_payload(f"A move may be {LARGEST_MOVE_BYTES:,} bytes and {DEEPEST_MOVE} deep.")


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level := [v for v in level if isinstance(v, dict | list | tuple)]:
        depth += 1
        level = [item for v in level for item in (v.values() if isinstance(v, dict) else v)]
    return depth


class SeatClient:
    """One seat's tools, with transient refusals retried and faults counted."""

    def __init__(self, context: SeatContext) -> None:
        self.context = context
        self.on_fault: Callable[[Fault, str], None] = lambda fault, why: None
        self._tools = context.tools
        self._board: Board | None = None
        self.view_detail = VIEW_DETAIL if self._tools.in_process else "full"

    async def join(self) -> Json:
        return await retry_transient(self._tools.join_game)

    async def get_state(self, detail: str | None) -> Json:
        return await retry_transient(partial(self._tools.get_game_state, detail))

    async def wait(self, detail: str | None) -> Json:
        return await retry_transient(partial(self._tools.wait_for_turn, None, detail))

    async def rules(self, topic: str | None = None) -> str:
        return await retry_transient(partial(self._tools.get_rules, topic))

    async def act(self, type: str, payload: object = None, **how: Any) -> Json:
        """Call take_action. Over a network an answer can be lost, so all tries share an id."""
        how["action_id"] = None if self._tools.in_process else secrets.token_hex(8)
        return await retry_transient(partial(self._tools.take_action, type, payload, **how))

    async def view(self, state: Json) -> View:
        """Return the View of a state that was asked for with `view_detail`."""
        if self._tools.in_process:
            view: View = state["view"]
            return view
        if self._board is None:
            self._board = Board.from_reference(await self._definition())
        return View.from_state(self._board, state)

    async def _definition(self) -> Json:
        first = await self.rules("definition")
        later = range(2, json.loads(first)["pages"] + 1)
        return read_definition([first, *[await self.rules(f"definition:{n}") for n in later]])

    def seconds_allowed(self, state: Json) -> float | None:
        """Return the time for the decision in `state`, or None if no clock runs."""
        limits = (state.get("seconds_left"), self.context.decision_seconds or None)
        return min((limit for limit in limits if limit is not None), default=None)

    def count_fault(self, fault: Fault, why: str) -> None:
        usage = self.context.usage
        usage.faults[fault] = usage.faults.get(fault, 0) + 1
        usage.last_error = clean_text(why[:500])
        usage.first_errors.setdefault(fault, usage.last_error)
        self.on_fault(fault, why)
        self.context.usage_changed()

    async def play_default(self, version: int, detail: str | None) -> Json:
        """Play the default for the decision owed at `version`, and return the next state.

        Play nothing if the table has moved on.
        """
        state = await self.get_state(self.view_detail)
        if state["state_version"] == version and (view := await self.view(state)).decision:
            action = view.default_action()
            try:
                reply = await self.act(
                    action.type, action.payload, expected_version=version, wait=True, detail=detail
                )
                return state_in(reply)
            except ActionError as refusal:
                if refusal.code not in OVERTAKEN:
                    raise
        return await self.get_state(detail)


def state_in(reply: Json) -> Json:
    state: Json = reply["state"]
    return state
