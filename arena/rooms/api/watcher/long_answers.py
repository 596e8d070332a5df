"""The answers that grow with a game's length, written a piece at a time."""

from collections.abc import AsyncGenerator, Callable

from arena.accounts.caller import Caller
from arena.engine.model.definition import Json
from arena.records.steps import encode, public_part
from arena.rooms.api.watcher import transcripts, watching
from arena.rooms.persistence.journal import STEPS_PER_READ
from arena.rooms.room import Room

Pieces = AsyncGenerator[bytes]


async def steps(room: Room, caller: Caller, after: int, limit: int) -> Pieces:
    """Yield the JSON of `watching.steps`."""
    rest = await watching.steps(room, caller, after, 0)
    del rest["steps"]
    yield b'{"steps":['
    through = min(rest["version"], after + min(limit, watching.MAX_STEPS))
    async for piece in _public_steps(room, caller, after, through):
        yield piece
    yield b"]," + encode(rest)[1:]


async def replay(room: Room, caller: Caller) -> Pieces:
    """Yield the JSON of all that the replay page needs."""
    points = await watching.history(room)
    first = await watching.steps(room, caller, 0, 0)
    described = watching.describe(room, caller, with_state=False)
    head = {name: described.get(name) for name in ("name", "seats", "notices", "seed", "seed_hash")}
    head |= {"reference": await watching.reference(room), "initial": first["start"]}
    head |= {"tournament": room.tournament, "from": described["from"]}
    head["has_transcript"] = await transcripts.is_offered(room, caller)
    yield encode(head)[:-1] + b',"steps":['
    async for piece in _public_steps(room, caller, 0, first["version"]):
        yield piece
    yield b'],"points":' + encode(points) + b"}"


async def record(room: Room) -> Pieces:
    """Yield an ended game's record as a file, or raise ActionError if it is withheld."""
    watching.check_not_withheld(room)
    header, result = await watching.record_ends(room)
    yield _lines([header])
    async for piece in _written_steps(room, 0, room.state.version, _lines):
        yield piece
    yield _lines([{"result": result}])


def _lines(values: list[Json]) -> bytes:
    return b"".join(encode(value) + b"\n" for value in values)


def _public_steps(room: Room, caller: Caller, after: int, through: int) -> Pieces:
    """Yield the inside of a JSON list of steps, without their secrets."""

    def write(page: list[Json]) -> bytes:
        notes = watching.sees_notes(room.state.metadata, caller)
        comma = b"," if page[0]["version"] > after + 1 else b""
        return comma + encode([public_part(step, notes) for step in page])[1:-1]

    return _written_steps(room, after, through, write)


async def _written_steps(
    room: Room, after: int, through: int, write: Callable[[list[Json]], bytes]
) -> Pieces:
    for done in range(after, through, STEPS_PER_READ):
        yield write(await watching.read_steps(room, done, min(STEPS_PER_READ, through - done)))
