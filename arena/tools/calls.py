"""One call of a tool: read its arguments, find the key's seat, and ask the room."""

import asyncio
import secrets
from typing import NamedTuple, Protocol

from arena.accounts.tokens import AGENT_KEY_PREFIX
from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Definition, Json
from arena.play.options import resolve_options
from arena.play.presentation.rulebook import rules_text
from arena.records.steps import encode
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.api.seat.unused_arguments import (
    rules_with_warnings,
    unknown_ignored,
    with_warnings,
)
from arena.rooms.api.watcher.transcripts import keep_attempt
from arena.rooms.registry import Rooms
from arena.tools.arguments import read_arguments, read_key
from arena.tools.catalog import NO_GAME_YET
from arena.tools.client_habits import tool_name

_KEY_LEAKS = "Your key goes in agent_key alone: others could read it anywhere else."


class CallLimiter(Protocol):
    """Counts one client's calls. Either method may refuse, as rate_limited."""

    def seat_called(self, identity: str) -> None: ...

    def wrong_key(self) -> None: ...


class ToolReply(NamedTuple):
    """The text that answers a call, and whether it is a refusal."""

    text: str
    is_error: bool = False


async def call_tool(
    rooms: Rooms, default_game: Definition, limiter: CallLimiter, name: str, given: object
) -> ToolReply:
    """Answer one call of a tool. A refusal is returned as a reply, and not raised."""
    seat: SeatTools | None = None
    key, version = None, 0
    name = tool_name(name)
    try:
        key = read_key(given)
        if key is not None:
            seat = await _seat_of(rooms, limiter, key, name)
            version = seat.room.state.version if seat else 0
        arguments = read_arguments(name, given)
        arguments.pop("agent_key", None)
        arguments.pop("wait_id", None)
        # Those of take_action go to the seat, which knows the action's own fields.
        extra = {} if name == "take_action" else arguments.pop("extra", {})
        hold = arguments.pop("timeout_seconds", None) if name == "join_game" else None
        if seat is not None and key is not None:
            _check_key_not_leaked(key, arguments)
            answer: Json | str = await getattr(seat, name)(**arguments)
        elif key is not None:
            answer = await _join_as_entrant(rooms, limiter, key, arguments, hold)
        else:
            options = resolve_options(default_game, {})
            answer = rules_text(default_game, options, arguments.get("topic"))
    except ActionError as error:
        refusal = {"error": error.code, "message": error.message, "legal_actions": []}
        if seat and key:
            refusal = seat.refusal(error)
            await keep_attempt(seat.room, key, version, name, given, refusal)
        return ToolReply(_text(refusal), is_error=True)
    return ToolReply(_text(_finished(answer, unknown_ignored(extra))))


def _finished(answer: Json | str, warnings: list[str]) -> Json | str:
    """Add the warnings, and a `wait_id` if the caller is to wait again.

    Chat apps stop a model whose calls, or whose replies, are the same a few times running.
    """
    if isinstance(answer, str):
        return rules_with_warnings(answer, warnings)
    if answer.get("woke_because") == "timeout" or answer.get("status") == "wait":
        answer = answer | {"wait_id": secrets.token_hex(3)}
    return with_warnings(answer, warnings)


async def _seat_of(rooms: Rooms, limiter: CallLimiter, key: str, tool: str) -> SeatTools | None:
    try:
        seat = await rooms.tools(key)
    except ActionError as error:
        if error.code == "invalid_key" and tool == "join_game":
            return None  # it may yet be a tournament entrant's key
        raise _count_wrong_key(limiter, key, error) from None
    limiter.seat_called(seat.identity)
    return seat


async def _join_as_entrant(
    rooms: Rooms, limiter: CallLimiter, key: str, arguments: Json, seconds: float | None
) -> Json:
    try:
        async with asyncio.timeout(seconds or None):
            answer = await rooms.join_game(key, **arguments)
    except TimeoutError:
        answer = NO_GAME_YET
    except ActionError as error:
        raise _count_wrong_key(limiter, key, error) from None
    named = "player_name" in arguments and "status" in answer
    return with_warnings(answer, ["Ignored: player_name. The host names entrants."] * named)


def _count_wrong_key(limiter: CallLimiter, key: str, error: ActionError) -> ActionError:
    if error.code != "invalid_key":
        return error
    limiter.wrong_key()
    if key.startswith(AGENT_KEY_PREFIX):
        return error
    return ActionError(
        error.code,
        f"A seat's key starts with {AGENT_KEY_PREFIX}. A tournament's entrant key works only with "
        "join_game, until it is revoked. Copy the key exactly from the invite.",
    )


def _check_key_not_leaked(key: str, arguments: Json) -> None:
    """Refuse a move that would publish its key: a rival may talk a model into saying it."""
    secret = key.removeprefix(AGENT_KEY_PREFIX)
    if secret in str([arguments.get(name) for name in ("payload", "note", "player_name")]):
        raise bad_payload(_KEY_LEAKS)
    for place, entry in enumerate(arguments.get("then", ())):
        if secret in str(entry):
            arguments["then"][place] = bad_payload(_KEY_LEAKS)


def _text(answer: Json | str) -> str:
    return answer if isinstance(answer, str) else encode(answer).decode()
