"""The lines of a transcript, and how a request is split into them and put together again."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import orjson

from arena.engine.model.definition import Json
from arena.transcripts.cleaning import Cleaner

TRANSCRIPT_FORMAT = 1
MAX_ATTEMPTS = 500  # that are kept of one remote seat in one game
ATTEMPT_CHARACTERS = 1000  # of its arguments. The tool's name and the refusal have less

_PREFIX_FIELDS = ("tools", "system", "instructions")
# A remote agent may paste any key anywhere: one of ours without its prefix, or its provider's.
_ATTEMPTS = Cleaner(patterns=[r"[0-9a-fA-F]{16,}", r"(?:sk-|xai-|gsk_|AIza)[\w-]{16,}"])


class TranscriptWriter(Protocol):
    """Where one seat's lines go."""

    def add(self, line: Json) -> None:
        """Keep a line, in one write with the seat's usage as it stands."""

    async def flush(self) -> None:
        """Return once every line so far would survive a kill."""


class SplitRequest(NamedTuple):
    """A request as what every call repeats, its conversation, and the small rest."""

    prefix: Json
    messages: list[Json]
    settings: Json


def new_line(kind: str, seat: str, version: int, **fields: Any) -> Json:
    """Return a line about a seat, at the version of the game that the seat had seen."""
    return {"kind": kind, "seat": seat, "version": version, "time": round(time.time(), 3), **fields}


def prefix_line(prefix: Json) -> Json:
    """Return the line for a prefix. Its id is a hash, so seats and runs that share it agree."""
    id = hashlib.sha256(orjson.dumps(prefix)).hexdigest()[:16]
    return {"kind": "prefix", "id": id, "request": prefix}


def attempt_line(seat: str, version: int, tool: str, arguments: object, refusal: Json) -> Json:
    """Return the line for a remote agent's refused call, cut short and with no key."""
    return new_line(
        "attempt",
        seat,
        version,
        tool=_ATTEMPTS.clean(tool, 50),
        arguments=_ATTEMPTS.clean(arguments, ATTEMPT_CHARACTERS),
        error=refusal["error"],
        message=_ATTEMPTS.clean(refusal["message"], ATTEMPT_CHARACTERS // 2),
    )


def numbered_attempt(line: Json, number: int) -> Json:
    """Return an attempt with its place among its seat's, and a mark if no more will be kept."""
    return line | {"number": number} | ({"last_kept": True} if number == MAX_ATTEMPTS else {})


def split_request(request: Json) -> SplitRequest:
    """Split the body of a call to any of the providers' APIs."""
    field = _conversation_field(request)
    messages = request.get(field, [])
    leading = sum(message.get("role") == "system" for message in messages[:1])
    prefix = {name: request[name] for name in _PREFIX_FIELDS if name in request}
    prefix[field] = messages[:leading]
    settings = {name: value for name, value in request.items() if name not in prefix}
    return SplitRequest(prefix, messages[leading:], settings)


def sent_requests(lines: Iterable[Json]) -> Iterator[tuple[Json, Json]]:
    """Yield each `request` line of a transcript, with the whole body that was sent."""
    prefixes: dict[str, Json] = {}
    conversations: dict[str, list[Json]] = {}  # each seat's latest
    for line in lines:
        if line["kind"] == "prefix":
            prefixes[line["id"]] = line["request"]
        elif line["kind"] == "request":
            earlier = conversations.get(line["seat"], [])[: line["repeats"]]
            messages = conversations[line["seat"]] = earlier + line["messages"]
            prefix = prefixes[line["prefix"]]
            field = _conversation_field(prefix)
            yield line, line["settings"] | prefix | {field: prefix[field] + messages}


def _conversation_field(request: Json) -> str:
    return "input" if "input" in request else "messages"
