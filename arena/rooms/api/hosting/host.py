"""The host's controls. Each raises ActionError unless its caller is the room's host."""

from collections.abc import Callable
from typing import TypeVar

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest, new_agent_key
from arena.engine.errors import (
    ActionError,
    OptionError,
    SetupError,
    bad_payload,
    did_you_mean,
    not_allowed,
    quoted,
)
from arena.engine.model.definition import Json
from arena.engine.registry.actions import HOST
from arena.engine.setup import MIN_PLAYERS
from arena.play.game import Game
from arena.players.names import read_name
from arena.players.roster import OfferedPlayer
from arena.records.positions import new_game_at
from arena.records.writing import rules_of
from arena.rooms.api.watcher.watching import describe_seat
from arena.rooms.room import Room
from arena.rooms.state.metadata import ROOM_NAME_LENGTH, RoomMetadata
from arena.rooms.state.options import room_option_specs, split_options
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction

T = TypeVar("T")


async def as_host(room: Room, caller: Caller, work: Callable[[RoomTransaction], T]) -> T:
    """Change the room, if the caller is its host."""
    room.state.metadata.check_host(caller)
    try:
        return await room.change(work)
    except OptionError as error:
        raise error.refusal from None
    except SetupError as error:
        raise bad_payload(str(error)) from None


async def _set_in_play(room: Room, caller: Caller, work: Callable[[RoomTransaction], None]) -> None:
    room.state.metadata.check_host(caller)
    async with room.context.admit(room):
        await as_host(room, caller, work)


def _invited(metadata: RoomMetadata, invite_id: str) -> Seat:
    seat = metadata.by_uid(invite_id)
    if seat is None or not seat.is_invited:
        raise ActionError("not_found", "This room has no such invite.")
    return seat


async def invite(room: Room, caller: Caller, name: object = None) -> Json:
    """Hold a seat for an agent, and return its key, which is shown only this once."""
    key = new_agent_key()

    def work(transaction: RoomTransaction) -> Json:
        transaction.metadata.check_waiting("Invites can be made")
        seat = Seat("agent", read_name(name, ""), joined=False, hashes=[digest(key)])
        transaction.edit().add(seat)
        return {"id": seat.uid, "agent_key": key, "seat": seat.id}

    return await as_host(room, caller, work)


async def rename_invite(room: Room, caller: Caller, invite_id: str, name: object) -> Json:
    def work(transaction: RoomTransaction) -> Json:
        seat = _invited(transaction.edit(), invite_id)
        transaction.metadata.check_waiting("An agent can be renamed")
        transaction.metadata.rename(seat, read_name(name))
        return {"id": seat.uid, "name": seat.name}

    return await as_host(room, caller, work)


async def revoke_invite(room: Room, caller: Caller, invite_id: str) -> None:
    """Cancel an agent's key. Its seat is removed before the start, and vacated after it."""

    def work(transaction: RoomTransaction) -> None:
        if _invited(transaction.metadata, invite_id).revoked:
            return
        metadata = transaction.edit()
        seat = _invited(metadata, invite_id)
        seat.revoked, seat.hashes, seat.takes_old_key = True, [], False
        transaction.notice("key_revoked", seat.id)
        if metadata.status == "waiting":
            metadata.remove(seat, "removed")

    await as_host(room, caller, work)


async def replace_key(room: Room, caller: Caller, invite_id: str) -> Json:
    """Give an agent's seat a new key in place of its old or revoked one. Answers as `invite`."""
    key = new_agent_key()

    def work(transaction: RoomTransaction) -> Json:
        transaction.metadata.check_own_room("Replace the entrant's key on the tournament's page.")
        seat = _invited(transaction.edit(), invite_id)
        seat.revoked, seat.hashes, seat.takes_old_key = False, [digest(key)], False
        if not seat.stand_in:
            transaction.next.clocks.restart_seat(seat.id, transaction.now)
        transaction.notice("key_replaced", seat.id)
        return {"id": seat.uid, "agent_key": key, "seat": seat.id}

    made = await as_host(room, caller, work)
    room.context.presence.called(room.id, invite_id, 0)  # those calls were the old key's
    return made


def offered_bot(room: Room, caller: Caller, bot: object, models: bool) -> OfferedPlayer:
    """Return the roster's entry for a bot that this host may seat, or raise ActionError."""
    roster = room.context.roster
    players = roster.offered(caller.username) if roster else []
    offered = {one.name: one for one in players if models or not one.is_llm}
    for name, one in offered.items():
        if name.lower() == str(bot).strip().lower():
            return one
    what = "add no bot" if models else "hand a seat to no reference bot"
    raise bad_payload(f"You can {what} called {quoted(bot)}. {did_you_mean(bot, offered)}")


def bot_seat(room: Room, caller: Caller, bot: object, name: object) -> Seat:
    """Return a seat for one of the bots that the roster offers to this host."""
    chosen = offered_bot(room, caller, bot, models=True)
    shown = read_name(name, read_name(chosen.name))
    return Seat("bot", shown, bot=chosen.name, revision=chosen.revision)


async def add_bot(room: Room, caller: Caller, bot: object, name: object = None) -> Json:
    """Seat one of the bots that the roster offers to this host."""

    def work(transaction: RoomTransaction) -> Json:
        transaction.metadata.check_waiting("Bots can be added")
        seat = transaction.edit().add(bot_seat(room, caller, bot, name))
        return describe_seat(transaction.next, seat, for_host=True, here=False)

    return await as_host(room, caller, work)


async def remove_seat(room: Room, caller: Caller, which: str) -> None:
    """Remove any seat by its uid or id, before the start."""

    def work(transaction: RoomTransaction) -> None:
        transaction.metadata.check_waiting("A seat can be removed")
        metadata = transaction.edit()
        metadata.remove(metadata.find_seat(which), "removed")

    await as_host(room, caller, work)


def check_may_delete(room: Room, caller: Caller) -> None:
    room.state.metadata.check_host(caller)
    room.state.metadata.check_own_room("Delete the tournament on its page.")


async def set_options(
    room: Room, caller: Caller, options: Json | None = None, name: object = None
) -> None:
    """Change the room's name, the given options, or both."""

    def work(transaction: RoomTransaction) -> None:
        if name is None and options is None:
            raise bad_payload("Send options, a name or both.")
        if name is not None:
            transaction.metadata.check_own_room("It takes its name from that.")
            transaction.edit().name = read_name(name, length=ROOM_NAME_LENGTH)
        if options is not None:
            _change_options(room, transaction, options)

    await as_host(room, caller, work)


def _change_options(room: Room, transaction: RoomTransaction, options: Json) -> None:
    """Once the game has started, only the live options can change."""
    old = transaction.metadata
    before = old.game_options | old.options.to_json()
    room_options, game_options = split_options(room.definition, before | options)
    if old.origin and old.status == "waiting":
        check_same_rules(old.game_options, game_options)
    if old.status != "waiting":
        old.check_live()
        live = [spec["name"] for spec in room_option_specs() if spec["live"]]
        for name, value in (game_options | room_options.to_json()).items():
            if name in options and name not in live and value != before[name]:
                old.check_waiting(f"{', '.join(live)} can change in play, but {name}")
        game_options = old.game_options
    if room_options.decision_seconds != old.options.decision_seconds:
        transaction.next.clocks.restart_decisions(transaction.now)
        transaction.notice("clock_changed", seconds=room_options.decision_seconds)
    metadata = transaction.edit()
    metadata.options, metadata.game_options = room_options, game_options


def check_same_rules(played_with: Json, wanted: Json) -> None:
    """Raise ActionError if a game's options differ from those that its position was reached by."""
    if changed := [name for name in wanted if wanted[name] != played_with.get(name, wanted[name])]:
        raise bad_payload(
            f"A game that begins at a position keeps its rules, so {', '.join(changed)} cannot "
            "change. Its pace and its time limits can."
        )


async def start(room: Room, caller: Caller) -> None:
    """Start the game with the seats that have joined, and drop unused invites."""
    room.state.metadata.check_host(caller)
    at_position = room.state.metadata.origin and room.status == "waiting"
    position = await room.journal.position(room.state) if at_position else None

    def work(transaction: RoomTransaction) -> None:
        if transaction.metadata.status != "waiting":
            raise ActionError("already_started", "This game has been started already.")
        metadata = transaction.edit()
        metadata.set_seats([seat for seat in metadata.seats if seat.joined])
        _check_enough_players(metadata)
        _add_bankrupt_seats(metadata)
        names, options = [seat.name for seat in metadata.seats], metadata.game_options
        if position is None:
            game = Game(room.definition, names, metadata.seed, options)
        else:
            game = new_game_at(room.definition, options, position, names, metadata.seed)
        transaction.begin(game)
        transaction.documents = {"rules": rules_of(game), "start": game.public()}

    await _set_in_play(room, caller, work)


def _check_enough_players(metadata: RoomMetadata) -> None:
    fix = "Add a bot, or wait for people and invited agents to join."
    if empty := [f"{seat.id} ({seat.name})" for seat in metadata.open_seats()]:
        raise not_allowed(f"Nobody has taken over {', '.join(empty)}. {fix}")
    if len(metadata.seats) < MIN_PLAYERS:
        raise not_allowed(
            f"A game needs {MIN_PLAYERS} players and has {len(metadata.seats)}. {fix}"
        )


def _add_bankrupt_seats(metadata: RoomMetadata) -> None:
    for former in metadata.origin.seats if metadata.origin else ():
        if former.bankrupt:
            seat = Seat(former.kind, former.name, former.id, unplayed=True)
            metadata.rename(seat, former.name)
            metadata.set_seats([*metadata.seats, seat])


async def pause(room: Room, caller: Caller) -> None:
    def work(transaction: RoomTransaction) -> None:
        transaction.metadata.check_live()
        if transaction.metadata.status == "playing":
            transaction.pause("host")

    await as_host(room, caller, work)


async def resume(room: Room, caller: Caller) -> None:
    """Resume a paused game, and give bots that had stopped another try."""

    def work(transaction: RoomTransaction) -> None:
        transaction.metadata.check_live()
        if transaction.metadata.status == "paused":
            transaction.next.clocks.last_played_round = transaction.next.live_game().round
            transaction.next.clocks.resume(transaction.now)
            metadata = transaction.edit()
            metadata.status, metadata.paused_because = "playing", None
            for seat in metadata.seats:
                if seat.player.kind == "bot":
                    seat.player.trouble = None
                    transaction.next.clocks.misses.pop(seat.id, None)

    await _set_in_play(room, caller, work)


async def end(room: Room, caller: Caller) -> None:
    """End the game now, with the standings as they are."""
    await _play_as_host(room, caller, "end_game")


async def cancel_auction(room: Room, caller: Caller) -> None:
    await _play_as_host(room, caller, "cancel_auction")


async def cancel_offer(room: Room, caller: Caller, offer_id: str) -> None:
    await _play_as_host(room, caller, "cancel_offer", {"offer": offer_id})


async def _play_as_host(room: Room, caller: Caller, type: str, payload: Json | None = None) -> None:
    def work(transaction: RoomTransaction) -> None:
        transaction.metadata.check_live()
        transaction.play(HOST, type, payload, "host")

    await as_host(room, caller, work)
