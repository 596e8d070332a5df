"""The five tools for one seat. MCP, the web page and the server's own bots all use these."""

import asyncio
import time
from collections.abc import Sequence
from typing import Self

from arena.accounts.caller import Caller
from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, bad_payload, quoted
from arena.engine.model.definition import Json
from arena.engine.registry.actions import Action
from arena.engine.text import clean_text
from arena.play.move_lists import Entry
from arena.play.presentation.advice import advice_json
from arena.play.presentation.dry_run import dry_run as preview
from arena.play.presentation.for_people import refusal_for_people
from arena.play.presentation.rulebook import rules_text
from arena.play.presentation.seat_state import DETAILS
from arena.players.names import read_name
from arena.players.protocol import MAX_WAIT_SECONDS, VIEW_DETAIL
from arena.records.steps import encode
from arena.rooms.api.seat import acting, seat_log, waits
from arena.rooms.api.seat.seat_state import NEED_RIVALS, state_for
from arena.rooms.api.seat.unused_arguments import check_beside_payload, with_warnings
from arena.rooms.api.watcher.tile_sheets import tile_sheet
from arena.rooms.room import Room
from arena.rooms.state.log_marks import LogCall, LogMark
from arena.rooms.state.metadata import NOTE_LENGTH, RoomMetadata
from arena.rooms.state.notices import MAX_NOTICES
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import ConflictError, StorageError

YIELD_EVERY = 32  # actions: a bot that never has to wait must still let other tasks run
_ANSWER_FIRST = (
    "Your own offer is still open. No wait can last until you answer what is put to you."
)


def invalid_key() -> ActionError:
    """Return the refusal for a key that plays no seat."""
    return ActionError(
        "invalid_key",
        "This key plays no seat: it is mistyped, revoked or replaced, it was unused when the game "
        "started, or its room was deleted. Copy it exactly, or ask the host for a new one.",
    )


class SeatTools:
    """The five tools, bound to one seat. A refusal raises ActionError."""

    as_runner = False  # whether its writes need the room's lease

    def __init__(
        self, room: Room, uid: str, in_process: bool = False, key_hash: str | None = None
    ) -> None:
        self.room = room
        self.in_process = in_process
        self.identity = f"{room.id[:8]}-{uid}"
        self._uid = uid
        self._key_hash = key_hash  # if given, the tools work only while that key does
        self._waits = waits.waits_of(room, uid)
        self._reader = self._waits.reader

    @classmethod
    def for_caller(cls, room: Room, caller: Caller) -> Self:
        """Return the tools of a person's seat, or raise ActionError if they have none."""
        return cls(room, room.state.metadata.own_seat(caller).uid)

    @classmethod
    def local(cls, room: Room, seat_id: str) -> Self:
        """Return a seat's tools for a player in this process, whose waits are not limited."""
        seat = room.state.metadata.seat(seat_id)
        assert seat is not None, f"no seat {seat_id}"
        return cls(room, seat.uid, in_process=True)

    async def join_game(self, player_name: str | None = None) -> Json:
        def work(transaction: RoomTransaction) -> None:
            if not self._seat(transaction.metadata, joined=False).joined:
                metadata = transaction.edit()
                seat = self._seat(metadata, joined=False)
                metadata.rename(seat, seat.name or read_name(player_name, "Agent"))
                seat.joined = True

        await self.room.change(work)
        reply = {"joined": True, "state": await self.get_game_state()}
        name = self._seat(self.room.state.metadata).name
        differs = player_name is not None and clean_text(player_name) not in ("", name)
        return with_warnings(reply, [f"You play as {quoted(name)}, not as player_name."] * differs)

    async def get_game_state(self, detail: str | None = None) -> Json:
        call = self._begin(await self._mark_present())
        return await self._state(call, None, detail or "standard")

    async def get_rules(self, topic: str | None = None) -> str:
        metadata = self.room.state.metadata
        seat = self._seat(metadata, joined=False)
        name, _, which = (topic or "").partition(":")
        if name.strip().lower() == "tile":
            return encode(await tile_sheet(self.room, which)).decode()
        if name.strip().lower() == "log":
            return encode(await seat_log.log_page(self.room, seat.id, which)).decode()
        return rules_text(self.room.definition, metadata.game_options, topic)

    async def wait_for_turn(
        self, timeout_seconds: float | None = None, detail: str | None = None
    ) -> Json:
        call = self._begin(await self._mark_present())
        seconds = MAX_WAIT_SECONDS if timeout_seconds is None else timeout_seconds
        reason = await waits.wait(self.room, self._uid, seconds, not self.in_process)
        usual = "brief" if reason in ("timeout", "replaced") else "standard"
        state = await self._state(call, None, detail or usual, woke=reason)
        return _after_waiting({}, reason, state, timeout_seconds)

    async def take_action(
        self,
        type: str,
        payload: object = None,
        *,
        then: Sequence[object] | None = None,
        action_id: str | None = None,
        expected_version: int | None = None,
        wait: bool = False,
        dry_run: bool = False,
        note: str | None = None,
        detail: str | None = None,
        timeout_seconds: float | None = None,
        extra: Json | None = None,
    ) -> Json:
        """Make a move, and those in `then`. `extra` holds any arguments that the tool lacks."""
        began = time.monotonic()
        seat = await self._mark_present()
        self._check_detail(detail)
        if timeout_seconds:
            self._waits.seconds_after_acting = timeout_seconds
        game, ignored = self.room.state.game, []
        if extra and game:
            ignored += check_beside_payload(game, type, payload, extra)
        entries: list[Entry] | None = None
        if then is not None and game:
            entries, unused = acting.read_then(game, then)
            ignored += unused
        if expected_version == 0 and self.room.state.version:
            if self._waits.refused_version_0 or not await self._may_mean_version_0(seat, type):
                expected_version = None
                ignored.append("Ignored: an expected_version of 0.")
            else:  # only once, or a client that fills it in could never move
                self._waits.refused_version_0 = True
        if note and not dry_run and len(note := clean_text(note)) > NOTE_LENGTH:
            note = note[:NOTE_LENGTH]
            ignored.append(f"The note was cut to {NOTE_LENGTH:,} characters.")
        moves = acting.Moves(Action(type, payload, note or None), entries)
        if dry_run:
            if wait or note:
                ignored.append("A dry run does not wait, and keeps no note.")
            return with_warnings(self._preview(seat, moves, expected_version), ignored)
        if expected_version is not None:
            self._reader.seen_no_later_than(expected_version)
        call = self._begin(seat)
        room_state, since, told, refusal = await self._act(moves, action_id, expected_version)
        call.acted = room_state.clocks.acted[seat.id]
        mark = min(room_state.clocks.log_mark(seat.id), LogMark(since, MAX_NOTICES))
        told = with_warnings(told, ignored) if ignored else told
        if refusal is not None:
            state = await self._state(call, room_state, detail, mark)
            refusal.progress = refusal.progress | told | {"state": state}
            raise refusal
        reply = {"ok": True, **told}
        if not wait:
            return reply | {"state": await self._state(call, room_state, detail, mark)}
        if self.in_process and since % YIELD_EVERY == 0:
            await asyncio.sleep(0)
        limit = min(self._waits.seconds_after_acting, MAX_WAIT_SECONDS)
        seconds = 0 if timeout_seconds == 0 else limit - (time.monotonic() - began)
        try:
            reason = await waits.wait(self.room, self._uid, seconds, not self.in_process)
        except ActionError as error:
            reason = error.code  # the action was made, so this must not read as a refusal
        state = await self._state(call, None, detail, mark, woke=reason)
        return _after_waiting(reply, reason, state, timeout_seconds)

    def refusal(self, error: ActionError) -> Json:
        """Return the reply for a refused call, which lists the seat's legal actions."""
        room_state = self.room.state
        seat, legal = room_state.metadata.by_uid(self._uid), []
        if (
            seat
            and not (seat.is_vacant or seat.stand_in)
            and room_state.game
            and room_state.metadata.status == "playing"
        ):
            legal = room_state.game.legal_types(seat.id)
        reply: Json = {"error": error.code, "message": error.message, "legal_actions": legal}
        if error.advice is not None:
            reply["advice"] = advice_json(error.advice)
        reply |= error.progress
        if seat and seat.kind == "person":
            table = room_state.game.table if room_state.game else None
            return reply | {"for_people": refusal_for_people(table, seat.id, error)}
        if seat and error.code != "invalid_key" and "state" not in reply:
            reply |= seat_log.news(room_state, self._reader, seat.id)
        return reply

    async def _may_mean_version_0(self, seat: Seat, type: str) -> bool:
        """Return whether the seat may know of no later state, since its last reply can be lost."""
        acted = self.room.state.clocks.acted.get(seat.id, 0)
        if acted == 1:  # it made the game's first move, and this may be that call again
            (step,) = await self.room.journal.steps(0, 1)
            return acting.same_type(step["type"], type)
        return not acted and self._waits.last_saw_version_0

    def _preview(self, seat: Seat, moves: acting.Moves, version: int | None) -> Json:
        room_state = self.room.state
        acting.check_can_act(room_state, version)
        table, listed = room_state.live_game().table, [moves.first, *(moves.then or ())]
        effect, progress = preview(table, seat.id, listed, seat.kind == "person")
        reply = {"ok": True, "dry_run": effect, "state_version": room_state.version}
        if seat.kind != "person":
            reply |= seat_log.news(room_state, self._reader, seat.id)
        return reply | acting.told_of(progress, moves)

    async def _act(self, moves: acting.Moves, id: str | None, version: int | None) -> acting.Acted:
        """Make the moves once the pace allows, unless their action_id shows that they were made."""
        room, sent = self.room, self._reader.sent
        receipt = None if id is None else digest(f"{self._uid} {id}")[:32]

        def work(transaction: RoomTransaction) -> acting.Acted | float:
            seat = self._seat(transaction.metadata)
            acting.check_can_act(transaction.base, version)
            if (early := acting.pace_delay(transaction, seat, moves)) > 0:
                return early
            acted = acting.play(transaction, seat, moves, sent)
            if receipt:
                acting.keep_for_retries(acted, moves)
            return acted

        try:
            while not isinstance(done := await room.change(work, receipt, self.as_runner), tuple):
                if room.closing:
                    raise ActionError("busy", "The server is stopping. Try again shortly.")
                await room.next_change(done)
        except (ActionError, ConflictError) as error:
            # Looked up only now, so that an action_id costs a new action no read.
            seat = self._seat(room.state.metadata)
            first = await room.journal.state_after(receipt) if receipt else None
            if first is not None:
                return await acting.answer_again(room, first, seat, moves)
            refusal = error if isinstance(error, ActionError) else StorageError()
            room.refusals[seat.id][refusal.code] += 1
            raise refusal from None
        if done.refusal is not None:
            room.refusals[self._seat(room.state.metadata).id][done.refusal.code] += 1
        return done

    def _seat(self, metadata: RoomMetadata, joined: bool = True) -> Seat:
        seat = metadata.by_uid(self._uid)
        if closure := self.room.closure:
            raise ActionError("invalid_key", closure.for_agents)
        if seat is None or seat.is_vacant or self._key_hash not in (None, *seat.hashes):
            raise invalid_key()
        if joined and not seat.joined:
            raise ActionError("not_joined", "Call join_game with this key first.")
        return seat

    async def _mark_present(self) -> Seat:
        """Return the seat, and clear its misses if it was away: any call shows that it is back."""
        room_state = self.room.state
        seat = self._seat(room_state.metadata)
        if not self.in_process:
            self.room.see_seat(seat)
        if room_state.clocks.is_away(seat.id) and room_state.metadata.status != "ended":

            def work(transaction: RoomTransaction) -> None:
                transaction.edit()
                transaction.next.clocks.misses.pop(seat.id, None)

            await self.room.change(work)
        return seat

    def _check_detail(self, detail: str | None) -> None:
        if detail not in (None, *DETAILS, self.in_process and VIEW_DETAIL):
            raise bad_payload("detail is brief, standard or full.")

    def _begin(self, seat: Seat) -> LogCall:
        return self._reader.begin(self.room.state.clocks.acted.get(seat.id, 0))

    async def _state(
        self,
        call: LogCall,
        after_move: RoomState | None,
        detail: str | None,
        mark: LogMark | None = None,
        woke: str | None = None,
    ) -> Json:
        """Return the state now, or as a move left it, with the log from the seat's mark."""
        self._check_detail(detail)
        room, log = self.room, None
        room_state = after_move or room.state
        id = self._seat(room.state.metadata).id
        mark = mark or room_state.clocks.log_mark(id)
        if detail != VIEW_DETAIL:
            log, room_state = await seat_log.read_back(room, after_move, self._reader, id, mark)
        # A view moves the mark too, or a bot would be sent its whole game's log after a restart.
        acted = room.state.clocks.acted.get(id, 0)
        self._reader.answered(call, acted, seat_log.end_of_log(room_state))
        seat = self._seat(room.state.metadata)  # as it is now, though the state be older
        self._waits.last_saw_version_0 = room_state.game is not None and not room_state.version
        now = after_move.time if after_move else None
        return room.state_notes | state_for(
            room_state, room.pauses, seat, detail, mark, log, woke, now
        )


def _after_waiting(reply: Json, reason: str, state: Json, timeout_seconds: float | None) -> Json:
    if reason == "timeout" and timeout_seconds == 0:  # perhaps its client filled that in
        reply = with_warnings(reply, ["A timeout_seconds of 0 does not wait. To wait, pass 25."])
    if reason in NEED_RIVALS and any(
        o["from"] == state["you"]["id"] for o in state.get("offers", ())
    ):
        reply = with_warnings(reply, [_ANSWER_FIRST])
    return reply | {"woke_because": reason, "state": state}
