"""A room's game without its secrets, as it is now or as it was at an earlier version."""

import asyncio

from arena.engine.errors import ActionError, SetupError
from arena.engine.model.definition import Json
from arena.engine.saving import load_table
from arena.play.game import Game, playable_rules
from arena.records.changes import apply_changes
from arena.rooms.api.watcher.watching import read_steps
from arena.rooms.room import Room

_STEPS_AT_ONCE = 500


async def position_at(room: Room, version: int | None) -> Game:
    """Return the game at a version, or now. Raises ActionError if that cannot be known."""
    public = room.state.public_state()
    if public is None:
        raise ActionError("not_started", "The host has not started the game yet.")
    if version is not None and version < public["version"]:
        public = await _public_at(room, version)
    try:
        rules = playable_rules(room.definition, room.state.metadata.game_options)
    except SetupError:
        raise ActionError("not_allowed", "The rules of this game are not installed here.") from None
    return Game.at(load_table(rules, public, secrets=None))


async def _public_at(room: Room, version: int) -> Json:
    public: Json = (await room.journal.header(room.state))["start"]
    for after in range(0, version, _STEPS_AT_ONCE):
        for step in await read_steps(room, after, min(_STEPS_AT_ONCE, version - after)):
            public = apply_changes(public, step["changes"])
        await asyncio.sleep(0)
    return public
