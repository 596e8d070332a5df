"""JSON answers, and the status that fits each refusal."""

from typing import Final

from starlette.responses import Response

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.play.presentation.for_people import refusal_for_people
from arena.records.steps import encode
from spectator.http.rate_limits import RateLimitedError

NO_CACHE: Final = {"cache-control": "no-cache"}  # so that an upgrade shows at once
NO_STORE: Final = {"cache-control": "no-store"}

# Any other code is a conflict with the state of the game or the room: 409.
STATUSES: Final = {
    "bad_payload": 400,
    "unknown_action": 400,
    "sign_in": 401,
    "invalid_key": 401,
    "forbidden": 403,
    "bad_origin": 403,
    "withheld": 403,
    "not_found": 404,
    "wrong_code": 404,
    "wrong_method": 405,
    "too_slow": 408,
    "too_large": 413,
    "rate_limited": 429,
    "server_error": 500,
    "busy": 503,
}


def answer(data: object, status: int = 200) -> Response:
    """Return `data` as a JSON response that is never cached."""
    return Response(encode(data), status, NO_STORE, "application/json")


def refusal(error: ActionError, body: Json | None = None) -> Response:
    """Return the response for an error. `body` replaces the usual code and message."""
    if body is None:
        body = {"error": error.code, "message": error.message}
        if error.field:
            body["for_people"] = refusal_for_people(None, "", error)
    response = answer(body, STATUSES.get(error.code, 409))
    if isinstance(error, RateLimitedError):
        response.headers["retry-after"] = str(error.seconds)
    return response
