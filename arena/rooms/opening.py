"""Builds the three kinds of room: a host's, a tournament's table, and a record's replay."""

import time
from collections.abc import Iterable, Mapping, Sequence

from pydantic import TypeAdapter

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest, new_code, new_token
from arena.engine.errors import ActionError, OptionError, SetupError, bad_payload, quoted
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import MAX_PLAYERS, MIN_PLAYERS
from arena.files.bounded import SHAPE_ERRORS
from arena.play.game import Game, definition_from_json
from arena.players.names import read_name
from arena.records.positions import new_game_at
from arena.records.record import Record, RecordError
from arena.records.steps import Move
from arena.rooms.api.hosting.from_position import (
    WantedSeat,
    first_seats,
    take_position,
    usual_seats,
)
from arena.rooms.api.hosting.host import check_same_rules
from arena.rooms.persistence.database import DatabaseJournal, RoomStorage
from arena.rooms.persistence.memory import MemoryJournal, RecordJournal
from arena.rooms.room import Room, RoomContext
from arena.rooms.state.clocks import ClockPauses, Clocks
from arena.rooms.state.log_marks import LogMark
from arena.rooms.state.metadata import ROOM_NAME_LENGTH, RoomMetadata
from arena.rooms.state.notices import Notice
from arena.rooms.state.options import RoomOptions, split_options
from arena.rooms.state.origin import Origin
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import ConflictError


def _new_metadata(
    definition: Definition, name: str, seed: object, room_options: RoomOptions, game_options: Json
) -> RoomMetadata:
    seed = new_token() if seed is None else str(seed)
    return RoomMetadata(
        name, definition.id, definition.name, time.time(), seed, room_options, game_options
    )


async def hosted_room(
    context: RoomContext,
    storage: RoomStorage,
    caller: Caller,
    definition: Definition,
    name: object,
    just_watch: bool,
    max_players: int | None,
    options: Json | None,
    seed: int | str | None,
) -> Room:
    """Check a host's request, and store a new waiting room with a join code."""
    _check_signed_in(caller)
    max_players = MAX_PLAYERS if max_players is None else max_players
    if type(max_players) is not int or not MIN_PLAYERS <= max_players <= MAX_PLAYERS:
        raise bad_payload(
            f"max_players is {MIN_PLAYERS} to {MAX_PLAYERS}, not {quoted(max_players)}."
        )
    room_options, game_options = _read_options(definition, options)
    metadata = _new_metadata(
        definition, read_name(name, length=ROOM_NAME_LENGTH), seed, room_options, game_options
    )
    metadata.host, metadata.max_players = caller.account, max_players
    if not just_watch:
        metadata.add(Seat("person", read_name(caller.username, "Host"), account=caller.account))
    return await _store(context, storage, new_token(), definition, metadata)


def _check_signed_in(caller: Caller) -> None:
    if caller.account is None:
        raise ActionError("sign_in", "Creating a room needs an account. Sign in first.")


def _read_options(definition: Definition, options: Json | None) -> tuple[RoomOptions, Json]:
    try:
        return split_options(definition, options)
    except OptionError as error:
        raise error.refusal from None
    except SetupError as error:
        raise bad_payload(str(error)) from None


async def room_at_position(
    storage: RoomStorage,
    caller: Caller,
    source: Room,
    version: int,
    name: object,
    just_watch: bool,
    seats: Sequence[WantedSeat | None] | None,
    options: Json | None,
) -> Room:
    """Store a waiting room whose game will begin at a version of an ended one, with fresh dice."""
    _check_signed_in(caller)
    origin, position = await take_position(source, version)
    definition, played_with = source.definition, source.state.metadata.game_options
    given = {key: value for key, value in (options or {}).items() if value is not None}
    room_options, game_options = _read_options(definition, played_with | given)
    check_same_rules(played_with, game_options)
    ending = f", from move {version}"
    usual_name = (origin.name or definition.name)[: ROOM_NAME_LENGTH - len(ending)] + ending
    name = read_name(name, usual_name, length=ROOM_NAME_LENGTH)
    metadata = _new_metadata(definition, name, None, room_options, game_options)
    metadata.host, metadata.origin = caller.account, origin
    metadata.max_players = len(origin.playable_seats)
    wanted = usual_seats(position, just_watch) if seats is None else seats
    for seat in first_seats(source, caller, origin, wanted):
        metadata.add(seat)
    return await _store(source.context, storage, new_token(), definition, metadata, position)


async def rematch_room(storage: RoomStorage, id: str, ended: Room, seats: list[Seat]) -> Room:
    """Store a waiting room like one that has ended, with fresh dice, unless that id is stored."""
    old = ended.state.metadata
    metadata = _new_metadata(ended.definition, old.name, None, old.options, old.game_options)
    metadata.host, metadata.max_players, metadata.rematch_of = old.host, old.max_players, ended.id
    metadata.origin = old.origin
    metadata.set_seats(seats)
    position = await ended.journal.position(ended.state) if old.origin else None
    return await _store(ended.context, storage, id, ended.definition, metadata, position)


async def _store(
    context: RoomContext,
    storage: RoomStorage,
    id: str,
    definition: Definition,
    metadata: RoomMetadata,
    position: Json | None = None,
) -> Room:
    def work(transaction: RoomTransaction) -> None:
        if transaction.base.revision < 0:  # or another request has stored it meanwhile
            transaction.edit().code = new_code()
            transaction.documents = {"definition": definition.to_json()}
            if position:  # wrapped, as "start" may be equal, and a room holds a document once
                transaction.documents["position"] = {"position": position}

    room = Room(
        id, context, definition, DatabaseJournal(storage, id), RoomState(metadata, Clocks())
    )
    while True:
        try:
            await room.change(work)
        except ConflictError:
            continue  # the code is another room's
        hash = room.state.metadata.documents["definition"]
        storage.definitions[hash] = definition
        return room


def tournament_room(
    context: RoomContext,
    id: str,
    definition: Definition,
    players: Sequence[str],
    seed: int | str | None,
    options: Json | None,
    name: str,
    moves: Iterable[Move],
    keys: Mapping[str, str],
    position: Json | None,
) -> Room:
    """Return a table: a room in memory whose game has begun, with `moves` already played."""
    room_options, game_options = split_options(definition, {"pace": 0, **(options or {})})
    metadata = _new_metadata(definition, name, seed, room_options, game_options)
    if position is None:
        game = Game(definition, list(players), metadata.seed, game_options)
    else:
        game = new_game_at(definition, game_options, position, players, metadata.seed)
        metadata.origin = Origin(name, position["version"], position["round"])
    metadata.set_seats([Seat("agent", *seat) for seat in zip(players, game.seats, strict=True)])
    for seat in metadata.seats:
        seat.hashes = [digest(keys[seat.id])] if seat.id in keys else []
    journal = MemoryJournal(game.copy(), [Move(*move) for move in moves])
    clocks, called_at = Clocks(), None
    for move in journal.moves:
        if move.by == "player" and move.time != called_at:  # one call's moves share a time
            # Whatever else the seat had read, it had the reply to its action before this one.
            clocks.set_log_mark(move.seat, LogMark(clocks.acted.get(move.seat, 0)))
        called_at = move.time
        game.apply(move.seat, move.type, move.payload)
        clocks.note_move(move, game)
    transaction = RoomTransaction(RoomState(metadata, clocks), ClockPauses(), stored=False)
    transaction.begin(game)
    return Room(id, context, definition, journal, transaction.next)


def record_room(context: RoomContext, id: str, record: Record) -> Room:
    """Return an ended room that shows a record. Raise RecordError if that is damaged."""
    header = record.header
    try:
        definition, public = definition_from_json(header["definition"]), record.final_state()
    except SHAPE_ERRORS:
        raise RecordError("The record is damaged: its steps do not fit its game.") from None
    versions = [step["version"] for step in record.steps]
    if versions != list(range(1, len(versions) + 1)) or public.get("version") != len(versions):
        raise RecordError("The record is damaged: a step is missing or out of order.")
    metadata = _new_metadata(
        definition, header["name"], header["seed"], RoomOptions(), header["options"]
    )
    metadata.set_seats([Seat("agent", player) for player in header["players"]])
    for seat, kind in zip(metadata.seats, header.get("kinds", ()), strict=False):
        seat.kind = kind
    metadata.status, metadata.notices = "ended", _notices_of(header)
    if began := header.get("from"):
        metadata.origin = Origin(began["name"], began["version"], began["round"])
    return Room(
        id, context, definition, RecordJournal(record), RoomState(metadata, Clocks(), None, public)
    )


def _notices_of(header: Json) -> list[Notice]:
    try:
        return TypeAdapter(list[Notice]).validate_python(header.get("notices", []))
    except ValueError:
        raise RecordError("The record is damaged: its notices cannot be read.") from None
