"""One call of a tool: read its arguments, find the key's seat, and ask the room."""

from typing import NamedTuple, Protocol

from arena.accounts.tokens import AGENT_KEY_PREFIX
from arena.engine.errors import ActionError, bad_payload
from arena.engine.model.definition import Definition, Json
from arena.play.options import resolve_options
from arena.play.presentation.rulebook import rules_text
from arena.records.steps import encode
from arena.rooms.api.seat_tools import SeatTools
from arena.rooms.registry import Rooms
from arena.tools.arguments import read_arguments, read_key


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
    try:
        key = read_key(given)
        if key is not None:
            seat = await _seat_of(rooms, limiter, key, name)
        arguments = read_arguments(name, given)
        arguments.pop("agent_key", None)
        if seat is not None and key is not None:
            _check_key_not_leaked(key, arguments)
            answer: Json | str = await getattr(seat, name)(**arguments)
        elif key is not None:
            answer = await _join_as_entrant(rooms, limiter, key, arguments)
        else:
            options = resolve_options(default_game, {})
            answer = rules_text(default_game, options, arguments.get("topic"))
    except ActionError as error:
        seatless = {"error": error.code, "message": error.message, "legal_actions": []}
        return ToolReply(_text(seat.refusal(error) if seat else seatless), is_error=True)
    return ToolReply(_text(answer))


async def _seat_of(rooms: Rooms, limiter: CallLimiter, key: str, tool: str) -> SeatTools | None:
    try:
        seat = await rooms.tools(key)
    except ActionError as error:
        if error.code == "invalid_key" and tool == "join_game":
            return None  # it may yet be a tournament entrant's key
        raise _count_wrong_key(limiter, key, error) from None
    limiter.seat_called(seat.identity)
    return seat


async def _join_as_entrant(rooms: Rooms, limiter: CallLimiter, key: str, arguments: Json) -> Json:
    try:
        return await rooms.join_game(key, **arguments)
    except ActionError as error:
        raise _count_wrong_key(limiter, key, error) from None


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
    """Refuse a call that would publish its key: a rival may talk a model into saying it."""
    said = [arguments.get(name) for name in ("payload", "note", "player_name")]
    if key.removeprefix(AGENT_KEY_PREFIX) in str(said):
        raise bad_payload("Your key goes in agent_key alone: others could read it anywhere else.")


def _text(answer: Json | str) -> str:
    return answer if isinstance(answer, str) else encode(answer).decode()
