"""What an `extra_body` may hold, and how to remember one without its values, which may be keys."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache

from arena.engine.model.definition import Json

MAX_BYTES = 20_000

# Fields that would defeat the harness or the spending cap, by the reason for refusing them.
_REFUSED = {
    "the model is the one that `player` names": "model",
    "the arena writes the conversation, and `prompt` adds to it": (
        "messages input system instructions prompt conversation previous_response_id"
    ),
    "the model plays through the arena's own tools": "tools functions",
    "the arena waits for one whole reply to each call": "stream background n best_of",
    "a cap counts on the limit in max_output_tokens, so set that": (
        "max_tokens max_completion_tokens max_output_tokens max_new_tokens n_predict"
    ),
}
# Fields that a setting writes. They are passed on as long as that setting is not given too.
_WRITTEN_BY = {
    "temperature": ("temperature",),
    "top_p": ("top_p",),
    "reasoning": ("reasoning", "reasoning_effort", "thinking", "output_config"),
}
# Fields that bring searches, other models or unseen input, so that a call has no worst case.
UNBOUNDED_FIELDS = (
    "models",
    "fallbacks",
    "plugins",
    "web_search_options",
    "search_parameters",
    "mcp_servers",
    "container",
    "prediction",
)
# Fields that choose another rate for the same tokens.
RATE_FIELDS = ("service_tier", "speed", "inference_geo", "cache_control")


def check_extra_body(body: Json) -> None:
    """Raise ValueError, naming no value, unless the body can be added to every request."""
    try:
        size = len(json.dumps(body, allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError, RecursionError):
        raise ValueError("must be plain JSON, with no date, inf or nan") from None
    if size > MAX_BYTES:
        raise ValueError(f"may be {MAX_BYTES:,} bytes at most")
    for why, fields in _REFUSED.items():
        for field in filter(body.__contains__, fields.split()):
            raise ValueError(f"cannot hold {field}: {why}")
    if body.get("tool_choice") in ("none", {"type": "none"}):
        raise ValueError("cannot forbid tools in tool_choice: a move is a tool call")


def clashes(body: Json) -> Iterator[tuple[str, str]]:
    """Yield each setting that a field of the body would overwrite, with that field."""
    for setting, fields in _WRITTEN_BY.items():
        yield from ((setting, field) for field in fields if field in body)


def plain_values(value: object) -> Iterator[str]:
    """Yield each text and number in a body, at any depth, as a provider might repeat it."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from plain_values(inner)
    elif isinstance(value, str):
        yield from filter(str.strip, (value, json.dumps(value)[1:-1]))
    elif type(value) in (int, float):
        yield str(value)


def digest(body: Json) -> str:
    """Return a hash that changes with any value, and is slow to guess from."""
    return _slow_hash(json.dumps(body, sort_keys=True))


@cache
def _slow_hash(text: str) -> str:
    return hashlib.scrypt(text.encode(), salt=b"extra_body", n=2**14, r=8, p=1, dklen=16).hex()
