"""A room's messages as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final

from sse_starlette import EventSourceResponse, ServerSentEvent
from sse_starlette.sse import SendTimeoutError
from starlette.types import Receive, Scope, Send

from arena.engine.errors import ActionError
from arena.records.steps import encode
from arena.rooms.api.watcher.event_stream import StreamMessage
from spectator.http.services import Services

SEND_SECONDS = 10
RECONNECT_MILLISECONDS: Final = 1000


class RoomStream(EventSourceResponse):
    """A room's stream as a response. A watcher who reads nothing for SEND_SECONDS is dropped."""

    def __init__(self, services: Services, messages: AsyncGenerator[StreamMessage]) -> None:
        if services.open_streams >= services.settings.max_streams:
            raise ActionError("busy", "The server has all the watchers it can hold (MAX_STREAMS).")
        super().__init__(_encoded(messages), sep="\n", send_timeout=SEND_SECONDS)
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._services.open_streams += 1
        try:
            with suppress(SendTimeoutError):
                await super().__call__(scope, receive, send)
        finally:
            self._services.open_streams -= 1


async def _encoded(messages: AsyncGenerator[StreamMessage]) -> AsyncGenerator[bytes]:
    retry: int | None = RECONNECT_MILLISECONDS
    page = b""  # a send costs more than the event that it carries
    # A refusal now, such as the database being away, can only end the stream; the client resumes.
    with suppress(ActionError):
        async with aclosing(messages):
            async for message in messages:
                data = encode(message.data).decode()
                page += ServerSentEvent(
                    data, event=message.event, id=message.id, retry=retry, sep="\n"
                ).encode()
                retry = None
                if message.ends_page:
                    yield page
                    page = b""
