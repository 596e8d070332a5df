"""What a room shows, and to whom. Whoever knows a room's id may watch it."""

import time
from collections.abc import AsyncGenerator
from typing import NamedTuple

from arena.accounts.caller import Caller
from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.play.game import Game, seed_hash
from arena.play.presentation.rulebook import rules_text
from arena.records.record import Record
from arena.records.steps import public_part
from arena.records.writing import result_of
from arena.rooms.api.charts import Chart
from arena.rooms.room import Room
from arena.rooms.state.metadata import Seating
from arena.rooms.state.room_state import Moment, spent_by
from arena.rooms.state.seats import Seat

MOST_STEPS = 2000  # in one answer
STREAM_PAGE = 200


class Message(NamedTuple):
    event: str
    id: str | None
    data: Json


def _is_open(seating: Seating) -> bool:
    return seating.status == "ended" and not seating.withheld


def _sees_notes(seating: Seating, caller: Caller) -> bool:
    if _is_open(seating) or seating.options.show_notes:
        return True
    return seating.is_host(caller) and seating.seat_of(caller) is None


def describe_seat(moment: Moment, seat: Seat, for_host: bool) -> Json:
    away = moment.clocks.is_away(seat.id) and not seat.is_vacant
    extras = {
        "host": seat.account is not None and seat.account == moment.seating.host,
        "guest": seat.is_guest,
        "bot": seat.bot,
        "invite": for_host and seat.kind == "agent" and seat.uid,
        "revoked": seat.revoked,
        "away": away,
        # A provider's own words may name the operator's addresses.
        "trouble": seat.trouble and (seat.trouble if for_host else "This player has stopped."),
    }
    return {
        "id": seat.id,
        "name": seat.name,
        "kind": seat.kind,
        "ai": seat.kind != "person",
        "connected": not (away or seat.is_vacant),
        **{key: value for key, value in extras.items() if value},
    }


def describe_clocks(room: Room) -> Json:
    clocks, options = room.moment.clocks, room.moment.seating.options
    waiting = [
        {
            "seat": seat,
            "kind": owed.kind,
            "since": owed.since,
            "deadline": clocks.deadline(seat, options, room.breaks),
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
    moment, seating = room.moment, room.moment.seating
    is_host, own = seating.is_host(caller), seating.seat_of(caller)
    shown = {
        "id": room.id,
        "name": seating.name,
        "game": seating.game,
        "game_name": seating.game_name,
        "status": seating.status,
        "paused_because": seating.paused_because,
        "max_players": seating.max_players,
        "created": seating.created,
        "options": seating.game_options | seating.options.to_json(),
        "seats": [describe_seat(moment, seat, is_host) for seat in seating.seats if seat.joined],
        "reserved": sum(not seat.joined for seat in seating.seats),
        "you": {
            "host": is_host,
            "seat": own and own.id,
            "sees_notes": _sees_notes(seating, caller),
        },
        "rejoins": [
            {"id": r.id, "seat": seat.id, "name": seat.name, "check": r.check, "expires": r.expires}
            for r in seating.rejoins
            if not r.approved_by and r.expires > time.time()
            if (seat := seating.by_uid(r.uid)) and (is_host or seat is own)
        ],
        "seed_hash": seed_hash(seating.seed),
        "seed": seating.seed if _is_open(seating) else None,
        "withheld": seating.withheld,
        "version": moment.version,
        "clocks": describe_clocks(room),
    }
    if (is_host or own) and seating.code:
        shown["code"] = seating.code
    if is_host:
        shown["spent_usd"] = spent_by(moment)
        shown["invites"] = [
            {"id": s.uid, "name": s.name or None, "seat": s.id, "joined": s.joined}
            | {"revoked": s.revoked}
            for s in seating.seats
            if s.kind == "agent"
        ]
    if with_state:
        shown["state"] = moment.public_state()
    return shown


async def reference(room: Room) -> Json:
    if room.status == "waiting":
        options = room.moment.seating.game_options
        return Game(room.definition, ["One", "Two"], 0, options).reference()
    header = await room.journal.header(room.moment)
    return {**header["definition"], **header["reference"]}


def rules(room: Room, topic: str | None = None) -> str:
    return rules_text(room.definition, room.moment.seating.game_options, topic)


async def _steps(room: Room, after: int, count: int) -> list[Json]:
    """Never beyond the room in memory, though another server may have written more."""
    count = min(count, room.moment.version - after)
    return await room.journal.steps(after, count) if count > 0 else []


async def steps(room: Room, caller: Caller, after: int = 0, limit: int = 500) -> Json:
    after, moment = max(0, after), room.moment
    found = await _steps(room, after, min(limit, MOST_STEPS))
    notes = _sees_notes(room.moment.seating, caller)
    answer = {"steps": [public_part(step, notes) for step in found], "version": moment.version}
    if after == 0:
        started = moment.seating.status != "waiting"
        answer["start"] = (await room.journal.header(moment))["start"] if started else None
    return answer


async def history(room: Room) -> list[Json]:
    if room.status == "waiting":
        return []
    if room.chart is None:
        room.chart = Chart(room, (await room.journal.header(room.moment))["start"])
    return await room.chart.points(room)


async def full_record(room: Room) -> Record:
    moment, found = room.moment, list[Json]()
    if moment.seating.status != "ended":
        raise ActionError("not_ended", "The record is ready when the game has ended.")
    while page := await _steps(room, len(found), MOST_STEPS):
        found += page
    kinds = {"kinds": [seat.kind for seat in moment.seating.seats]}
    return Record(
        await room.journal.header(moment) | kinds, found, result_of(moment.public_state() or {})
    )


async def record(room: Room) -> bytes:
    if room.moment.seating.withheld:
        raise ActionError("withheld", "The record is served when its tournament has ended.")
    return (await full_record(room)).to_bytes()


async def stream(
    room: Room, caller: Caller, last_event_id: str | None = None
) -> AsyncGenerator[Message, None]:
    """A snapshot, then every step once and in order.

    It reads from the journal at its reader's speed, so a slow one has no queue to fill.
    """
    sent = _resume_point(room, last_event_id)  # the version that the reader has
    described: Seating | None = None
    while not room.closing:
        moment = room.moment
        if sent is not None and sent < moment.version:
            found = await _steps(room, sent, STREAM_PAGE)
            notes = _sees_notes(room.moment.seating, caller)
            for step in found:
                sent, data = step["version"], public_part(step, notes)
                if sent == room.moment.version:
                    data["clocks"] = describe_clocks(room)
                yield Message("step", str(sent), data)
        elif sent is None and moment.seating.status != "waiting":
            sent, described = moment.version, moment.seating
            yield Message("snapshot", str(sent), describe(room, caller))
        elif moment.seating is not described:
            first, described = described is None and sent is None, moment.seating
            yield Message("snapshot" if first else "room", None, describe(room, caller, first))
        elif moment.seating.status == "ended":
            yield Message("end", None, {})
            return
        else:
            await room.next_change()


def _resume_point(room: Room, last_event_id: str | None) -> int | None:
    text = (last_event_id or "").strip()
    if room.status == "waiting" or not (text.isascii() and text.isdigit() and len(text) < 12):
        return None
    return int(text) if int(text) <= room.moment.version else None
