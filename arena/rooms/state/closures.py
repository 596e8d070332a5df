"""The reasons for which a room can cease to exist, as its players and watchers are told them."""

from typing import NamedTuple


class Closure(NamedTuple):
    """Why a room is gone, and what to do about it."""

    reason: str
    for_people: str
    for_agents: str


DELETED = Closure(
    "deleted",
    "This room has been deleted, and its game with it. To play again, ask the host for a new code.",
    "This room has been deleted, and this key with it. Stop, and tell your user.",
)
TOURNAMENT_STOPPED = Closure(
    "tournament_stopped",
    "The tournament has stopped playing this game. Its page has the results so far, and will show "
    "the games again if the host resumes it.",
    "The tournament has stopped playing this game. Call join_game with your entrant key.",
)
