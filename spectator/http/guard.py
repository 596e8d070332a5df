"""What every request passes first: rate, Origin, size and shape. Adds the safety headers."""

import asyncio
import ipaddress
import re
from itertools import accumulate
from typing import Final
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.engine.errors import ActionError, bad_payload, quoted
from spectator.http.mcp import MCP_PATHS, rpc_refusal
from spectator.http.rate_limits import RateLimits, address_of
from spectator.http.responses import refusal
from spectator.settings import Settings, origin_of

MAX_BODY_BYTES: Final = 64 * 1024
MAX_DEPTH: Final = 32
MAX_FIELDS: Final = 500
MAX_QUERY_BYTES: Final = 8 * 1024
BODY_SECONDS: Final = 20

CONTENT_POLICY: Final = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'"
)
# Of a page that any site may frame. Every other answer gets _NO_FRAMES.
MAY_BE_FRAMED: Final = {"content-security-policy": CONTENT_POLICY}
# Hosted chat apps may send these. They reach only the tools, which take no cookie.
CONNECTOR_ORIGINS: Final = frozenset(
    {"https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com"}
)
_NO_FRAMES: Final = (
    b"content-security-policy",
    f"{CONTENT_POLICY}; frame-ancestors 'none'".encode(),
)
_SAFETY_HEADERS: Final = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # a room's address is its watch link
]
_ALL_BUT_MARKS: Final = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}:]++', re.DOTALL)


class Guard:
    """Middleware that refuses a request which breaks a limit, and passes on the rest."""

    def __init__(self, app: ASGIApp, settings: Settings, rates: RateLimits) -> None:
        self._app = app
        self._rates = rates
        self._origins = {*settings.cors_origins, settings.public_url} - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = message["headers"] = [*message.get("headers", ()), *_SAFETY_HEADERS]
                if not any(name == _NO_FRAMES[0] for name, _ in headers):
                    headers.append(_NO_FRAMES)
            await send(message)

        is_mcp = scope["path"] in MCP_PATHS
        try:
            self._rates.spend("address", address_of(scope))
            if len(scope["query_string"]) > MAX_QUERY_BYTES:
                raise ActionError("too_large", f"A query may hold {MAX_QUERY_BYTES // 1024} KB.")
            if is_mcp or scope["method"] not in ("GET", "HEAD"):
                self._check_origin(scope, is_mcp)
                body = await _read_body(receive)
                _check_shape(body)
                receive = replaying(body, receive)
        except ClientDisconnect:
            return
        except ActionError as error:
            response = rpc_refusal(error) if is_mcp else refusal(error)
            await response(scope, receive, send_safely)
            return
        await self._app(scope, receive, send_safely)

    def _check_origin(self, scope: Scope, is_mcp: bool) -> None:
        headers = Headers(scope=scope)
        for given in headers.getlist("origin"):
            origin, host = origin_of(given), headers.get("host", "")
            if origin in self._origins or (origin and _is_own(origin, host)):
                continue
            if is_mcp and origin in CONNECTOR_ORIGINS:
                continue
            raise ActionError(
                "bad_origin",
                f"Requests from {quoted(given)} are not allowed. The operator can set PUBLIC_URL "
                "if that is this server's address, or add it to CORS_ORIGINS.",
            )


def _is_own(origin: str, host: str) -> bool:
    """A name other than localhost proves nothing: anyone can point theirs at this machine."""
    parts = urlsplit(origin)
    if parts.scheme not in ("http", "https") or origin != origin_of(f"{parts.scheme}://{host}"):
        return False
    try:
        ipaddress.ip_address(parts.hostname or "")
    except ValueError:
        return parts.hostname == "localhost"
    return True


async def _read_body(receive: Receive) -> bytes:
    body = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while len(body) <= MAX_BODY_BYTES:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += bytes(message.get("body", b""))
                if not message.get("more_body") and len(body) <= MAX_BODY_BYTES:
                    return body
    except TimeoutError:
        slow = f"The request's body took more than {BODY_SECONDS} seconds."
        raise ActionError("too_slow", slow) from None
    raise ActionError("too_large", f"A request may hold at most {MAX_BODY_BYTES // 1024} KB.")


def _check_shape(body: bytes) -> None:
    if b"\0" in body:  # UTF-16, which a parser may accept and the counts below would misread
        raise bad_payload("The body must be JSON in UTF-8.")
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH and body.count(b":") <= MAX_FIELDS:
        return  # as nearly every tool call does, in a tenth of the 0.01 ms that the counts take
    marks = _ALL_BUT_MARKS.sub(b"", body)
    if marks.count(b":") > MAX_FIELDS:  # each unknown one would be compared with every known one
        raise bad_payload(f"JSON may hold at most {MAX_FIELDS} fields.")
    steps = (1 if bracket in b"[{" else -1 for bracket in marks.replace(b":", b""))
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        raise bad_payload(f"JSON may be nested at most {MAX_DEPTH} deep.")


def replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
