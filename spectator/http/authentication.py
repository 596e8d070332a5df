"""Who is calling: a bearer token, or else the browser's cookies."""

from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from arena.accounts.caller import Caller
from arena.accounts.sign_in import SIGN_IN_SECONDS
from arena.engine.errors import ActionError
from spectator.http.services import services

_SIGN_IN: Final = "arena_sign_in"
_SEATS: Final = "arena_seats"
MAX_GUEST_SEATS: Final = 20


async def caller_of(request: Request) -> Caller:
    """Return who sent the request. With a bearer token, cookies count for nothing."""
    if is_embedded(request):
        return Caller()
    bearer = _bearer(request)
    account = await services(request).accounts.by_token(sign_in_token(request))
    if account is None:
        return Caller(tokens=(bearer,) if bearer else _seat_tokens(request))
    return Caller(account.id, account.username, () if bearer else _seat_tokens(request))


def is_embedded(request: Request) -> bool:
    """Return whether it is for a stream or a frame, which may show nobody's secrets."""
    return request.query_params.get("embed") == "1"


async def signed_in(request: Request) -> Caller:
    """Return the caller, or raise ActionError if they are not signed in."""
    caller = await caller_of(request)
    if caller.account is None:
        raise ActionError("sign_in", "This needs an account. Sign in first.")
    return caller


def sign_in_token(request: Request) -> str:
    """Return the request's bearer token, or else its sign-in cookie, if it has either."""
    return _bearer(request) or request.cookies.get(_cookie_name(request, _SIGN_IN), "")


def remember_sign_in(request: Request, response: Response, token: str) -> Response:
    """Set the sign-in cookie. An empty token clears it."""
    return _set_cookie(request, response, _SIGN_IN, token)


def remember_seat(request: Request, response: Response, token: str) -> Response:
    """Add a guest's token to the cookie that holds the browser's seats."""
    tokens = (token, *_seat_tokens(request))[:MAX_GUEST_SEATS]
    return _set_cookie(request, response, _SEATS, ".".join(tokens))


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _seat_tokens(request: Request) -> tuple[str, ...]:
    held = request.cookies.get(_cookie_name(request, _SEATS), "")
    return tuple(filter(None, held.split(".")))[:MAX_GUEST_SEATS]


def _cookie_name(request: Request, name: str) -> str:
    # Browsers share cookies among the ports of a host, and a demo may run beside a server.
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"{name}_{port}" if port.isascii() and port.isdigit() else name


def _set_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    # Not every proxy says that it speaks HTTPS, but the browser's Origin does.
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "")[:6] == "https:"
    response.set_cookie(
        _cookie_name(request, name),
        value,
        max_age=SIGN_IN_SECONDS if value else 0,
        secure=secure,
        httponly=True,
        samesite="lax",
    )
    return response
