"""What a watcher can read of a room. Whoever knows a room's id may watch it."""

import asyncio
import time
from dataclasses import asdict

from arena.accounts.caller import Caller
from arena.engine.advice.tile_sheets import assumed_rolls
from arena.engine.errors import ActionError, SetupError
from arena.engine.model.definition import Json
from arena.play.game import Game, seed_hash
from arena.play.presentation.rulebook import rules_text
from arena.play.presentation.rules_for_people import rules_for_people
from arena.records.record import Record
from arena.records.steps import public_part
from arena.records.writing import begun_at, result_of
from arena.rooms.chart import Chart
from arena.rooms.persistence.journal import STEPS_PER_READ
from arena.rooms.room import Room
from arena.rooms.state.automatic_moves import MAX_MOVES_PER_WRITE
from arena.rooms.state.metadata import RoomMetadata
from arena.rooms.state.room_state import RoomState, spent_usd
from arena.rooms.state.seats import Seat

MAX_STEPS = 2000  # in one answer


def _is_revealed(metadata: RoomMetadata) -> bool:
    """Whether everyone may see the seed and the notes."""
    return metadata.status == "ended" and not metadata.withheld


def sees_notes(metadata: RoomMetadata, caller: Caller) -> bool:
    """Whether the caller may read agents' notes. In play, by default only a host with no seat."""
    if _is_revealed(metadata) or metadata.options.show_notes:
        return True
    return metadata.is_host(caller) and metadata.seat_of(caller) is None


def describe_seat(room_state: RoomState, seat: Seat, for_host: bool, here: bool) -> Json:
    """Describe a seat, with its uid and the cause of any trouble only for the host."""
    player = seat.player
    away = room_state.clocks.is_away(seat.id) and not player.is_vacant
    # A tournament's own players are agents without keys.
    run_here = seat.kind == "bot" or (room_state.metadata.code is None and not seat.hashes)
    extras = {
        "host": seat.account is not None and seat.account == room_state.metadata.host,
        "guest": seat.is_guest,
        "bot": seat.bot,
        "revision": seat.revision,
        "uid": for_host and seat.uid,
        "invite": for_host and seat.is_invited and seat.uid,
        "revoked": seat.revoked,
        "away": away,
        "stand_in": seat.stand_in and seat.stand_in.bot,
        # A provider's own words may name the operator's addresses.
        "trouble": player.trouble and (player.trouble if for_host else "This player has stopped."),
    }
    return {
        "id": seat.id,
        "name": seat.name,
        "kind": seat.kind,
        "ai": seat.kind != "person",
        "connected": (here or run_here) and not (away or seat.is_vacant),
        **{key: value for key, value in extras.items() if value},
    }


def describe_notices(metadata: RoomMetadata) -> list[Json]:
    """Describe the log's lines about what the host did, each with its sentence for people."""
    names: dict[str | None, str] = {seat.id: seat.name for seat in metadata.seats}
    return [
        {name: value for name, value in asdict(notice).items() if value is not None}
        | {"text": notice.worded(names.get(notice.seat))}
        for notice in metadata.notices
    ]


def describe_clocks(room: Room) -> Json:
    """Describe who is being waited for, and every deadline."""
    clocks, options = room.state.clocks, room.state.metadata.options
    waiting = [
        {
            "seat": seat,
            "kind": owed.kind,
            "since": owed.since,
            "deadline": clocks.deadline(seat, options, room.pauses),
        }
        for seat, owed in clocks.owed.items()
    ]
    return {
        "now": time.time(),
        "stopped_at": clocks.stopped_at,
        "waiting": waiting,
        "auction": clocks.auction_deadline(options),
        "offers": clocks.offer_deadlines(options),
    }


def describe(room: Room, caller: Caller, with_state: bool = True) -> Json:
    """Describe the room as it is now, with only what the caller may see."""
    room_state, metadata = room.state, room.state.metadata
    is_host, own = metadata.is_host(caller), metadata.seat_of(caller)
    here = room.context.presence.here(room.id)
    shown = {
        "id": room.id,
        "name": metadata.name,
        "game": metadata.game,
        "game_name": metadata.game_name,
        "status": metadata.status,
        "paused_because": metadata.paused_because,
        "max_players": metadata.max_players,
        "created": metadata.created,
        "options": metadata.game_options | metadata.options.to_json(),
        "seats": [
            describe_seat(room_state, seat, is_host, seat.uid in here)
            for seat in metadata.seats
            if seat.joined
        ],
        "reserved": sum(not seat.joined for seat in metadata.seats),
        "you": {
            "host": is_host,
            "seat": own and own.id,
            "sees_notes": sees_notes(metadata, caller),
        }
        | ({"lost": lost} if (lost := metadata.why_seatless(caller)) else {}),
        "notices": describe_notices(metadata),
        "rematch": metadata.rematch,
        "from": metadata.origin and asdict(metadata.origin),
        "tournament": room.tournament,
        "rejoins": [
            {"id": r.id, "seat": seat.id, "name": seat.name, "check": r.check, "expires": r.expires}
            for r in metadata.rejoins
            if not r.approved_by and r.expires > time.time()
            if (seat := metadata.by_uid(r.uid)) and (is_host or seat is own)
        ],
        "seed_hash": seed_hash(metadata.seed),
        "seed": metadata.seed if _is_revealed(metadata) else None,
        "withheld": metadata.withheld,
        "version": room_state.version,
        "clocks": describe_clocks(room),
    }
    if (is_host or own) and metadata.code:
        shown["code"] = metadata.code
    if is_host:
        shown["spent_usd"] = spent_usd(room_state)
        shown["invites"] = [
            {"id": s.uid, "name": s.name or None, "seat": s.id, "joined": s.joined}
            | {"revoked": s.revoked}
            | ({} if s.hashes or s.takes_old_key or s.revoked else {"needs_key": True})
            for s in metadata.seats
            if s.is_invited
        ]
    if with_state:
        shown["state"] = room_state.public_state()
    return shown


async def reference(room: Room) -> Json:
    """Return what never changes in the room's game: its board, cards and actions."""
    if room.status == "waiting":
        game = _sample_game(room)
        return game.reference() | {"assumed_rolls": assumed_rolls(game.table)}
    header = await room.journal.header(room.state)
    try:
        rolls = assumed_rolls(_sample_game(room).table)
    except SetupError:  # a game can be replayed where its rules are not installed
        rolls = {}
    return {**header["definition"], **header["reference"], "assumed_rolls": rolls}


def _sample_game(room: Room) -> Game:
    return Game(room.definition, ["One", "Two"], 0, room.state.metadata.game_options)


def rules(room: Room, topic: str | None = None) -> Json:
    """Return a page of the agents' rules as `text`, and with no topic the rules for people too."""
    options = room.state.metadata.game_options
    page = {"text": rules_text(room.definition, options, topic)}
    return page if topic else page | rules_for_people(room.definition, options)


async def read_steps(room: Room, after: int, count: int) -> list[Json]:
    """Read steps, but none beyond the room in memory, though another server may have more."""
    through, found = min(after + count, room.state.version), list[Json]()
    if room.state.version - after <= MAX_MOVES_PER_WRITE:  # a live watcher never queues
        found = await room.journal.steps(after, through - after) if through > after else []
    else:
        for done in range(after, through, STEPS_PER_READ):
            async with room.context.long_reads:
                await asyncio.sleep(0)  # a journal in memory never waits, and others must run
                found += await room.journal.steps(done, min(STEPS_PER_READ, through - done))
    if len(found) < through - after:
        raise ActionError("not_found", "The room's moves have been deleted.")
    return found


async def steps(room: Room, caller: Caller, after: int = 0, limit: int = 500) -> Json:
    """Return a page of steps without their secrets. The first page has the starting state too."""
    after, room_state = max(0, after), room.state
    found = await read_steps(room, after, min(limit, MAX_STEPS))
    notes = sees_notes(room.state.metadata, caller)
    answer = {"steps": [public_part(step, notes) for step in found], "version": room_state.version}
    if after == 0:
        started = room_state.metadata.status != "waiting"
        answer["start"] = await _first_state(room) if started else None
    return answer


async def _first_state(room: Room) -> Json:
    async with room.context.long_reads:  # it comes with the game's whole definition
        start: Json = (await room.journal.header(room.state))["start"]
    return start


async def chart_of(room: Room) -> Chart:
    """Return the chart of a room whose game has started."""
    if room.chart is None:
        start = await _first_state(room)
        options = room.state.metadata.game_options
        room.chart = room.chart or Chart(room.definition, options, start, room.context.long_reads)
    return room.chart


async def history(room: Room) -> list[Json]:
    """Return the chart's points: net worth and win probability by round."""
    if room.status == "waiting":
        return []
    chart = await chart_of(room)
    rounds = (room.state.public_state() or {})["round"]
    return await chart.points(room.journal, room.state.version, rounds)


def check_not_withheld(room: Room) -> None:
    if room.state.metadata.withheld:
        raise ActionError("withheld", "The record is served when its tournament has ended.")


async def record_ends(room: Room) -> tuple[Json, Json]:
    """Return the header and the result of an ended game's record, even if it is withheld."""
    room_state = room.state
    if room_state.metadata.status != "ended":
        raise ActionError("not_ended", "The record is ready when the game has ended.")
    who_played: Json = {"kinds": [seat.kind for seat in room_state.metadata.seats]}
    if notices := describe_notices(room_state.metadata):
        who_played["notices"] = notices
    if dropped := room_state.metadata.notices_dropped:
        who_played["notices_dropped"] = dropped
    header = await room.journal.header(room_state) | who_played
    if (origin := room_state.metadata.origin) and "from" not in header:
        header = begun_at(header, origin.to_json())
    return header, result_of(room_state.public_state() or {})


async def full_record(room: Room) -> Record:
    """Return an ended game's whole record in memory, even if it is withheld."""
    header, result = await record_ends(room)
    return Record(header, await read_steps(room, 0, room.state.version), result)
