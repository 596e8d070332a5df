"""Sends a long answer as it is written, at its reader's speed."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from typing import Final

import anyio
from starlette.responses import Response, StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from arena.engine.errors import ActionError
from spectator.http.services import Services

SHORT_BYTES: Final = 64 * 1024
MAX_LONG_ANSWERS = 200  # at once. Each holds about 0.4 MB while it waits for a slow reader
SEND_SECONDS = 60  # for one piece, which may wait for a megabyte of the system's buffers to drain


async def long_answer(
    services: Services, pieces: AsyncGenerator[bytes], media_type: str, headers: Mapping[str, str]
) -> Response:
    """Return a response for the pieces. A refusal before the first 64 KB is raised from here."""
    start = b""
    async for piece in pieces:
        start += piece
        if len(start) > SHORT_BYTES:
            return _LongAnswer(services, start, pieces, media_type, headers)
    return Response(start, headers=headers, media_type=media_type)


class _LongAnswer(StreamingResponse):
    """A response in pieces. One that cannot be finished is cut off, so it never looks whole."""

    def __init__(
        self,
        services: Services,
        start: bytes,
        rest: AsyncGenerator[bytes],
        media_type: str,
        headers: Mapping[str, str],
    ) -> None:
        async def pieces() -> AsyncGenerator[bytes]:
            yield start
            async for piece in rest:
                yield piece

        if services.open_long_answers >= MAX_LONG_ANSWERS:
            raise ActionError("busy", "The server is sending many long answers. Try again shortly.")
        super().__init__(pieces(), headers=headers, media_type=media_type)
        self._services, self._rest = services, rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            with anyio.fail_after(SEND_SECONDS):
                await send(message)

        self._services.open_long_answers += 1
        try:
            with suppress(ActionError, TimeoutError):
                async with aclosing(self._rest):
                    await super().__call__(scope, receive, send_in_time)
        finally:
            self._services.open_long_answers -= 1
