"""Calls a route as a program would, and describes its answer."""

import re

from tests.promises.shapes import shape_of
from tests.spectator.every_route import TABLE, World, delete_tournaments

# Which of these an answer holds depends on the dice, or on how far a tournament has got.
_VARYING = {"deeds", "drawn", "actions", "head_to_head", "running", "too_close_to_call"}
_VARYING |= {"lopsided_transfers", "tournaments", "rooms", "faults_by_kind", "events", "changes"}
_VARYING |= {"games_by_revision"}  # its keys change with a bot's revision


def _steady(shape):
    return {
        name: {} if name in _VARYING else _steady(inner)
        for name, inner in shape.items()
        if not re.fullmatch(r"T\d+", name)
    }


def answer_to(server, host, route, body):
    """The status, the content type and the fields with which a route answers this body."""
    entry = TABLE[route]
    world = World(server, host, entry.stage)
    known = world.known | {"fresh": f"user-{world.known['room'][:8]}"}
    method, path = route.format_map(known).split()
    filled = body and {
        name: value.format_map(known) if isinstance(value, str) else value
        for name, value in body.items()
    }
    caller = host if "host" in entry.allowed else world.guest
    try:
        with caller.opened(method, path, filled) as response:
            kind = response.headers.get("content-type", "").partition(";")[0]
            found = {"status": response.status_code, "type": kind}
            if kind == "application/json":
                response.read()
                found["fields"] = _steady(shape_of(response.json()))
            return found
    finally:
        if "sign-out" not in route:
            delete_tournaments(host)
