"""Signing up, in and out."""

import re

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena.accounts.sign_in import MIN_PASSWORD, username_key_of
from arena.engine.errors import ActionError
from arena.store.tables import Account
from spectator.http.authentication import caller_of, remember_sign_in, sign_in_token
from spectator.http.bodies import Body, read_body
from spectator.http.rate_limits import address_of
from spectator.http.responses import answer
from spectator.http.services import mcp_url, services
from spectator.http.unused_fields import takes_no_body


class Credentials(Body):
    """The body of a sign-up or a sign-in."""

    username: str
    password: str


async def sign_up(request: Request) -> Response:
    given = await read_body(request, Credentials)
    services(request).rates.spend("sign_up", address_of(request.scope))
    account, token = await services(request).accounts.sign_up(given.username, given.password)
    return _welcome(request, account, token)


async def sign_in(request: Request) -> Response:
    given = await read_body(request, Credentials)
    rates, name = services(request).rates, username_key_of(given.username)
    rates.spend("sign_in", address_of(request.scope))
    with rates.counting_mistakes("wrong_password", name, code="sign_in"):
        account, token = await services(request).accounts.sign_in(given.username, given.password)
    return _welcome(request, account, token)


def _welcome(request: Request, account: Account, token: str) -> Response:
    response = answer({"token": token, "user": {"username": account.username}})
    return remember_sign_in(request, response, token)


async def sign_out(request: Request) -> Response:
    if token := sign_in_token(request):
        await services(request).accounts.sign_out(token)
    return remember_sign_in(request, answer({"ok": True}), "")


async def me(request: Request) -> Response:
    caller = await caller_of(request)
    user = {"username": caller.username} if caller.account else None
    rooms = await services(request).rooms.list_for(caller)
    return answer(
        {
            "user": user,
            "rooms": rooms,
            "mcp_url": mcp_url(request),
            "shortest_password": MIN_PASSWORD,
        }
    )


async def host_link(request: Request) -> Response:
    """Spend a one-time link: sign the browser in, and redirect it."""
    wanted = request.query_params.get("next", "")
    is_own_page = re.fullmatch(r"(/[\w-]+)+(\?move=[0-9]+)?", wanted)
    onward = RedirectResponse(wanted if is_own_page else "/", 303)
    if request.method == "HEAD":  # a link checker must not spend it
        return onward
    if token := await services(request).accounts.redeem(request.path_params["token"]):
        return remember_sign_in(request, onward, token)
    if (await caller_of(request)).account:  # the browser that spent it has opened it again
        return onward
    raise ActionError(
        "forbidden",
        "This link works once, and has been used or has expired. Go on in the browser that opened "
        "it, or open the watch link that was printed with it.",
    )


routes = [
    Route("/api/accounts", sign_up, methods=["POST"]),
    Route("/api/sign-in", sign_in, methods=["POST"]),
    Route("/api/sign-out", takes_no_body(sign_out), methods=["POST"]),
    Route("/api/me", me),
    Route("/host/{token}", host_link),
]
