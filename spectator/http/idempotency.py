"""Answers a repeated POST as it was first answered, so that a retry makes nothing twice."""

import asyncio
import hashlib
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.engine.errors import ActionError, bad_payload
from arena.store.done_requests import note_done, was_done
from arena.store.errors import ConflictError, StorageError
from spectator.http.authentication import sign_in_token
from spectator.http.guard import replaying
from spectator.http.responses import refusal
from spectator.http.services import services

KEPT_SECONDS: Final = 24 * 3600
KEPT_BYTES: Final = 16 * 1024 * 1024
GUEST_KEY_LENGTH: Final = 16  # with no token, the key is all that guards an answer

_OVERHEAD_BYTES: Final = 2048  # of an answer's headers and bookkeeping


@dataclass(slots=True)
class _Answer:
    """What was sent in reply to a request, and the digest of that request's body."""

    asked: bytes
    messages: list[Message] = field(default_factory=list)
    made: float = field(default_factory=time.monotonic)

    def size(self) -> int:
        return _OVERHEAD_BYTES + sum(len(message.get("body", b"")) for message in self.messages)


def mark_unchanged(request: Request) -> None:
    """Note that a request has changed nothing, so that a repeat is handled afresh."""
    request.state.unchanged = True


class Idempotency:
    """Middleware for the Idempotency-Key header.

    Answers hold keys and tokens, of which the database has only hashes, so they stay in memory.
    The database knows only that a request was done, which is enough to refuse a repeat.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers = OrderedDict[bytes, _Answer]()  # oldest first
        self._size = 0
        self._running: dict[bytes, asyncio.Event] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if request.method != "POST" or not (key := request.headers.get("idempotency-key")):
            await self._app(scope, receive, send)
            return
        try:
            messages = await self._answer(request, key)
        except ActionError as error:
            await refusal(error)(scope, receive, send)
            return
        for message in messages:
            await send(_copy(message))

    async def _answer(self, request: Request, key: str) -> list[Message]:
        token = sign_in_token(request)
        if not token and len(key) < GUEST_KEY_LENGTH:
            raise bad_payload("That Idempotency-Key could be guessed. Send a random UUID.")
        body = await request.body()
        name = _digest(repr((key, request.scope["path"], token)).encode())
        while running := self._running.get(name):
            await running.wait()
        self._forget_old()
        if (first := self._answers.get(name)) is None:
            return await self._run(name, request, body)
        if first.asked != _digest(body):
            raise ActionError(
                "already_done",
                "Your earlier try went through, with the values that it had. This one was not "
                "done as well.",
            )
        start, *rest = first.messages
        return [{**start, "headers": [*start["headers"], (b"idempotent-replayed", b"true")]}, *rest]

    async def _run(self, name: bytes, request: Request, body: bytes) -> list[Message]:
        """Handle the request, and keep its answer if it succeeded."""
        answer = _Answer(_digest(body))

        async def keep(message: Message) -> None:
            answer.messages.append(message)

        self._running[name] = asyncio.Event()
        try:
            store = services(request).store
            if await was_done(store, name.hex()):
                raise ActionError(
                    "already_done",
                    "Your earlier try went through, though its answer is lost. This one was not "
                    "done as well.",
                )
            await self._app(request.scope, replaying(body, request.receive), keep)
            if answer.messages[0]["status"] < 300 and not hasattr(request.state, "unchanged"):
                self._answers[name] = answer
                self._size += answer.size()
                with suppress(ConflictError, StorageError):  # it is done, so it must be answered
                    await note_done(store, name.hex())
        finally:
            self._running.pop(name).set()
        return answer.messages

    def _forget_old(self) -> None:
        while self._answers:
            oldest = next(iter(self._answers.values()))
            if self._size <= KEPT_BYTES and time.monotonic() - oldest.made < KEPT_SECONDS:
                break
            self._size -= self._answers.popitem(last=False)[1].size()


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _copy(message: Message) -> Message:
    """Return a message that the outer middleware may change."""
    return {**message, "headers": [*message["headers"]]} if "headers" in message else {**message}
