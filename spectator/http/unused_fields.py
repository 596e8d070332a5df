"""Warns, in a route's answer, of fields in its body that had no effect."""

from collections.abc import Awaitable, Callable

import orjson
from starlette.requests import Request
from starlette.responses import Response

from arena.rooms.api.seat.unused_arguments import with_warnings
from spectator.http.responses import answer

Endpoint = Callable[[Request], Awaitable[Response]]


def warned(response: Response, warning: str) -> Response:
    """Return a JSON answer with a `warning` added, and the same cookies."""
    changed = answer(with_warnings(orjson.loads(response.body), [warning]), response.status_code)
    changed.raw_headers += [header for header in response.raw_headers if header[0] == b"set-cookie"]
    return changed


def takes_no_body(endpoint: Endpoint) -> Endpoint:
    """Wrap an endpoint that reads no body, so that it warns of one."""

    async def wrapped(request: Request) -> Response:
        response = await endpoint(request)
        if b"".join((await request.body()).split()) in (b"", b"{}", b"null"):
            return response
        return warned(response, "Ignored: the body. This address takes none.")

    return wrapped
