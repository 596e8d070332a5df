"""The three ways a room comes to be: a host's, a tournament's table, and a record on show."""

import time
from collections.abc import Iterable, Mapping, Sequence

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest, new_code, new_token
from arena.engine.errors import ActionError, SetupError, bad_payload, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.play.game import Game, definition_from_json
from arena.players.names import read_name
from arena.records.record import Record, RecordError
from arena.records.steps import Move
from arena.records.verifying import DAMAGE
from arena.rooms.persistence.database import Shelf, StoredJournal
from arena.rooms.persistence.memory import MemoryJournal, RecordJournal
from arena.rooms.room import House, Room
from arena.rooms.state.clocks import Breaks, Clocks
from arena.rooms.state.metadata import ROOM_NAME_LENGTH, Seating
from arena.rooms.state.options import RoomOptions, split_options
from arena.rooms.state.room_state import Moment
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import Draft
from arena.store.errors import ConflictError


def _seating(
    definition: Definition, name: str, seed: object, own: RoomOptions, games: Json
) -> Seating:
    seed = new_token() if seed is None else str(seed)
    return Seating(name, definition.id, definition.name, time.time(), seed, own, games)


async def hosted(
    house: House,
    shelf: Shelf,
    caller: Caller,
    definition: Definition,
    name: object,
    just_watch: bool,
    max_players: int | None,
    options: Json | None,
    seed: int | str | None,
) -> Room:
    if caller.account is None:
        raise ActionError("sign_in", "Creating a room needs an account. Sign in first.")
    max_players = MAX_PLAYERS if max_players is None else max_players
    if type(max_players) is not int or not MIN_PLAYERS <= max_players <= MAX_PLAYERS:
        raise bad_payload(
            f"max_players is {MIN_PLAYERS} to {MAX_PLAYERS}, not {quoted(max_players)}."
        )
    try:
        own, games = split_options(definition, options)
    except SetupError as error:
        raise bad_payload(str(error)) from None
    seating = _seating(definition, read_name(name, length=ROOM_NAME_LENGTH), seed, own, games)
    seating.host, seating.max_players = caller.account, max_players
    if not just_watch:
        seating.add(Seat("person", read_name(caller.username, "Host"), account=caller.account))

    def work(draft: Draft) -> None:
        draft.edit().code = new_code()
        draft.documents = {"definition": definition.to_json()}

    id = new_token()
    room = Room(id, house, definition, StoredJournal(shelf, id), Moment(seating, Clocks()))
    while True:
        try:
            await room.change(work)
        except ConflictError:
            continue  # the code is another room's
        hash = room.moment.seating.documents["definition"]
        shelf.definitions[hash] = definition
        return room


def table(
    house: House,
    id: str,
    definition: Definition,
    players: Sequence[str],
    seed: int | str | None,
    options: Json | None,
    name: str,
    moves: Iterable[Move],
    keys: Mapping[str, str],
) -> Room:
    own, games = split_options(definition, {"pace": 0, **(options or {})})
    seating = _seating(definition, name, seed, own, games)
    game = Game(definition, list(players), seating.seed, games)
    seating.keep([Seat("agent", player) for player in players])
    for seat in seating.seats:
        seat.hashes = [digest(keys[seat.id])] if seat.id in keys else []
    journal = MemoryJournal(game.copy(), [Move(*move) for move in moves])
    clocks = Clocks()
    for move in journal.moves:
        game.apply(move.seat, move.type, move.payload)
        clocks.count(move, game)
    draft = Draft(Moment(seating, clocks), Breaks(), stored=False)
    draft.begin(game)
    return Room(id, house, definition, journal, draft.next)


def shown(house: House, id: str, record: Record) -> Room:
    header = record.header
    try:
        definition, public = definition_from_json(header["definition"]), record.final_state()
    except DAMAGE:
        raise RecordError("The record is damaged: its steps do not fit its game.") from None
    versions = [step["version"] for step in record.steps]
    if versions != list(range(1, len(versions) + 1)) or public.get("version") != len(versions):
        raise RecordError("The record is damaged: a step is missing or out of order.")
    seating = _seating(definition, header["name"], header["seed"], RoomOptions(), header["options"])
    seating.keep([Seat("agent", player) for player in header["players"]])
    for seat, kind in zip(seating.seats, header.get("kinds", ()), strict=False):
        seat.kind = kind
    seating.status = "ended"
    return Room(
        id, house, definition, RecordJournal(record), Moment(seating, Clocks(), None, public)
    )
