"""Playing on from a move of an ended game: the position that may be taken, and who sits where."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from arena.accounts.caller import Caller
from arena.engine.errors import ActionError, bad_payload, not_allowed
from arena.engine.model.definition import Json
from arena.files.bounded import SHAPE_ERRORS
from arena.play.game import RULES_VERSION, Game
from arena.players.names import read_name
from arena.rooms.api.hosting.host import bot_seat
from arena.rooms.api.watcher.positions import position_at
from arena.rooms.api.watcher.watching import check_not_withheld, record_ends
from arena.rooms.room import Room
from arena.rooms.state.origin import FormerSeat, Origin
from arena.rooms.state.seats import Seat


class WantedSeat(NamedTuple):
    """Who is to have a seat. A `person`'s is left open, for whoever joins by the code."""

    kind: Literal["me", "person", "agent", "bot"]
    bot: str | None = None
    name: str | None = None


async def take_position(room: Room, version: int) -> tuple[Origin, Json]:
    """Return the public state at that version of an ended game. Raises ActionError."""
    check_not_withheld(room)
    if room.status != "ended":
        raise ActionError("not_ended", "A game can be played on from once it has ended.")
    header, _ = await record_ends(room)
    if header["rules_version"] != RULES_VERSION:
        raise not_allowed("This game was played under other rules, so it cannot be played on.")
    last = room.state.version
    if not 0 <= version < last:
        why = f"The game is over at move {last}" if version == last else "There is no such move"
        raise bad_payload(f"from.version: {why}. Choose from 0 to {last - 1}.")
    try:
        return _described(room, await position_at(room, version))
    except SHAPE_ERRORS:
        raise not_allowed(
            "The record is damaged at that move, so it cannot be played on."
        ) from None


def _described(room: Room, game: Game) -> tuple[Origin, Json]:
    position, metadata = game.public(), room.state.metadata
    seats = tuple(
        FormerSeat(seat.id, player["name"], seat.kind, player["net_worth"], player["bankrupt"])
        for seat, player in zip(metadata.seats, position["players"], strict=True)
    )
    return Origin(metadata.name, game.version, game.round, seats), position


def first_seats(
    source: Room, caller: Caller, origin: Origin, wanted: Sequence[WantedSeat | None]
) -> list[Seat]:
    """Return the seats that are filled or held at once, with their ids. Raises ActionError."""
    if len(wanted) != len(origin.seats):
        raise bad_payload(
            f"seats: Give all {len(origin.seats)} in order, with null for an open one."
        )
    if sum(one is not None and one.kind == "me" for one in wanted) > 1:
        raise bad_payload('seats: Only one can be "me". Leave another open for a "person".')
    seats = []
    for former, one in zip(origin.seats, wanted, strict=True):
        if one and former.bankrupt:
            raise bad_payload(
                f"seats: {former.name} is bankrupt by then. Send null for {former.id}."
            )
        if one and (seat := _seat(source, caller, one)):
            seat.id = former.id
            seats.append(seat)
    return seats


def _seat(source: Room, caller: Caller, wanted: WantedSeat) -> Seat | None:
    if (wanted.kind == "bot") != (wanted.bot is not None):
        raise bad_payload('seats: "bot" names the bot, in every seat of that kind and no other.')
    if wanted.kind == "bot":
        return bot_seat(source, caller, wanted.bot, wanted.name)
    if wanted.kind == "agent":  # held like an invite, until the host gives it a key
        return Seat("agent", read_name(wanted.name, ""), joined=False)
    if wanted.kind == "me":
        name = read_name(wanted.name, read_name(caller.username, "Host"))
        return Seat("person", name, account=caller.account)
    if wanted.name is not None:
        raise bad_payload("seats: A person gives their own name when they join. Leave it out.")
    return None


def usual_seats(position: Json, just_watch: bool) -> list[WantedSeat | None]:
    """Return the seating if none is asked for: the caller has the seat that is to act."""
    mine = None if just_watch else position["to_act"][0]
    return [WantedSeat("me") if seat["id"] == mine else None for seat in position["players"]]
