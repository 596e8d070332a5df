"""Writes a model's seat's transcript: each request, reply, tool result and fault."""

import secrets
from typing import Any

from arena.engine.model.definition import Json
from arena.transcripts.cleaning import HIDDEN, Cleaner
from arena.transcripts.lines import (
    TRANSCRIPT_FORMAT,
    TranscriptWriter,
    new_line,
    prefix_line,
    split_request,
)
from bots.llm.providers.errors import ProviderError
from bots.llm.providers.provider import Provider, ToolResult

# The most of one field. Together they keep a line within what the arena reads back.
SENT_CHARACTERS = 1_000_000
SAID_CHARACTERS = 300_000


class Recorder:
    """Turns what happens in one seat into lines. With no writer it does nothing."""

    def __init__(self, provider: Provider, writer: TranscriptWriter | None = None) -> None:
        self._provider = provider
        self._writer = writer
        self._cleaner = Cleaner()
        self._seat, self._version = "", 0
        self._call: str | None = None
        self._prefix: Json = {}
        self._prefix_id = ""
        self._messages: list[Json] = []  # of the latest request

    def start(self, state: Json, hidden: list[str]) -> None:
        """Say who plays the seat, and keep these secrets out of every line from here on."""
        spec, self._cleaner = self._provider.spec, Cleaner(hidden)
        self.saw(state)
        name, api = state["you"].get("name"), self._provider.api
        self._add("start", format=TRANSCRIPT_FORMAT, name=name, player=spec.player, api=api)

    def saw(self, state: Json) -> None:
        """Tie the lines that follow to the position in this state."""
        self._seat, self._version = state["you"]["id"], state["state_version"]

    async def request(self, request: Json) -> None:
        """Keep a request before it is sent, as what it adds to the one before."""
        if self._writer is None:
            return
        prefix, messages, settings = split_request(request)
        if prefix != self._prefix:
            line = prefix_line(self._cleaner.clean(prefix, SENT_CHARACTERS))
            self._writer.add(line)
            self._prefix, self._prefix_id = prefix, line["id"]
        settings |= dict.fromkeys(settings.pop("extra_body", ()), HIDDEN)  # as the library merges
        repeats = _shared_start(self._messages, messages)
        self._call, self._messages = secrets.token_hex(6), messages
        self._add(
            "request",
            call=self._call,
            prefix=self._prefix_id,
            repeats=repeats,
            settings=settings,
            messages=messages[repeats:],
        )
        await self.flush()

    def reply(self, body: Json, error: ProviderError | None, bill: Json) -> None:
        """Keep how the latest request ended: with a body, an error, or an error found in a body."""
        if self._writer is not None:
            said = self._provider.said(body)
            self._add(
                "reply",
                call=self._call,
                model=said.model,
                **bill,
                stop=said.stop,
                error=error and _failure(error),
                text=said.text,
                reasoning=said.reasoning,
                tool_calls=[
                    {"id": call.id, "name": call.name, "arguments": call.arguments}
                    for call in said.tool_calls
                ],
            )

    def tool(self, result: ToolResult) -> None:
        self._add(
            "tool",
            call=self._call,
            id=result.call.id,
            name=result.call.name,
            refused=result.is_error,
            result=result.text,
        )

    def fault(self, fault: str, why: str) -> None:
        self._add("fault", call=self._call, fault=fault, message=why)

    async def flush(self) -> None:
        if self._writer is not None:
            await self._writer.flush()

    def _add(self, kind: str, /, **fields: Any) -> None:
        if self._writer is not None:
            most = SENT_CHARACTERS if kind == "request" else SAID_CHARACTERS
            clean = {name: self._cleaner.clean(value, most) for name, value in fields.items()}
            self._writer.add(new_line(kind, self._seat, self._version, **clean))


def _failure(error: ProviderError) -> Json:
    return {"cause": error.meaning.name.lower(), "status": error.status, "message": str(error)}


def _shared_start(earlier: list[Json], later: list[Json]) -> int:
    """Return how many messages two conversations begin with in common."""
    pairs = enumerate(zip(earlier, later, strict=False))
    return next((n for n, (old, new) in pairs if old != new), min(len(earlier), len(later)))
