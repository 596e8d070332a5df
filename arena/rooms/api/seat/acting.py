"""Makes the moves of one take_action call in one write, and answers a retry of that call."""

import json
import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, Message, Wording, bad_payload, plain_refusal, quoted
from arena.engine.model.definition import Json
from arena.engine.model.messages import told_to_agents
from arena.engine.registry.actions import Action
from arena.engine.registry.fields import is_filler
from arena.engine.table import Table
from arena.play.game import Game
from arena.play.move_lists import MAX_THEN, Entry, Progress, play_in_order
from arena.play.presentation.advice import advice_json
from arena.play.presentation.for_people import PersonFormatter
from arena.rooms.api.seat.unused_arguments import check_beside_payload, with_warnings
from arena.rooms.room import Room
from arena.rooms.state.clocks import ROLL
from arena.rooms.state.log_marks import LogMark
from arena.rooms.state.room_state import RoomState
from arena.rooms.state.seats import Seat
from arena.rooms.state.transaction import RoomTransaction

# An entry that was played without these would not do what was meant.
_FOR_THE_WHOLE_CALL: Final = ("agent_key", "dry_run", "expected_version", "then")


class Moves(NamedTuple):
    """The moves that one call asks for."""

    first: Action
    then: Sequence[Entry] | None  # None if the call has no list

    def fingerprint(self) -> str:
        """Return a text by which the same moves are known again."""
        later = [(m.type, m.payload or None) for m in self.then or () if isinstance(m, Action)]
        return digest(json.dumps([self.first.payload or None, later], sort_keys=True))[:16]


class Acted(NamedTuple):
    """What a call's moves came to."""

    room_state: RoomState  # as they left it
    since: int  # the version before the first
    reply: Json  # the reply's warnings, and how far any list got
    refusal: ActionError | None = None  # of a later entry


def read_then(game: Game, then: Sequence[object]) -> tuple[list[Entry], list[str]]:
    """Return the entries of `then`, and warnings of what they hold to no effect."""
    if len(then) > MAX_THEN:
        raise bad_payload(f"then holds at most {MAX_THEN} moves, not {len(then):,}. None was made.")
    entries: list[Entry] = []
    warnings: list[str] = []
    for number, given in enumerate(then, 1):
        try:
            move, ignored = _read_entry(game, given)
        except ActionError as error:
            entries.append(error)
        else:
            entries.append(move)
            warnings += [f"Entry {number} of then: {warning}" for warning in ignored]
    return entries, warnings


def _read_entry(game: Game, given: object) -> tuple[Action, list[str]]:
    if isinstance(given, ActionError):
        raise given
    if not isinstance(given, dict) or not isinstance(given.get("type"), str):
        raise bad_payload('Each is an object such as {"type":"end_turn"}, with any payload.')
    move = Action(given["type"], given.get("payload"))
    extra = {name: value for name, value in given.items() if name not in ("type", "payload")}
    for name in _FOR_THE_WHOLE_CALL:
        if not is_filler(extra.pop(name, None)):
            raise bad_payload(f"{name} is for the whole call. An entry has only type and payload.")
    return move, check_beside_payload(game, move.type, move.payload, extra, "An entry")


def told_of(progress: Progress, moves: Moves) -> Json:
    """Return what a reply says of how far its list got."""
    if moves.then is None:
        return {}
    left = moves.then[progress.done - 1 :]
    names = ", ".join(quoted(move.type) if isinstance(move, Action) else "?" for move in left)
    return with_warnings(progress.to_json(), [f"Not run: {names}."] * bool(left))


def check_can_act(room_state: RoomState, expected_version: int | None) -> None:
    room_state.metadata.check_live()
    if room_state.metadata.status == "paused":
        fix = Wording("wait_for_turn returns when you are needed.", "")
        raise plain_refusal("paused", "The game is paused.", fix)
    if expected_version is not None and expected_version != room_state.version:
        raise ActionError(
            "stale_version",
            f"The game is at version {room_state.version}, not {expected_version}. "
            "Look again first.",
        )


def pace_delay(transaction: RoomTransaction, seat: Seat, moves: Moves) -> float:
    """Return how long the pace holds all the moves back. A roll that is not due holds nothing."""
    pace = transaction.metadata.options.pace
    early = transaction.base.clocks.last_roll + pace - transaction.now
    if not pace or early <= 0 or seat.kind == "person" or seat.stand_in:
        return 0
    game = transaction.base.live_game()
    if same_type(ROLL, moves.first.type):
        return early if ROLL in game.legal_types(seat.id) else 0
    rolls = any(isinstance(m, Action) and same_type(ROLL, m.type) for m in moves.then or ())
    turn = game.table.state.turn
    return early if rolls and turn.seat == seat.id and turn.roll_due else 0


def play(transaction: RoomTransaction, seat: Seat, moves: Moves, sent: LogMark | None) -> Acted:
    """Make the moves. They are in one write, so neither rivals nor orders come between them.

    `sent` is the end of the log in the reply that the seat acts on.
    """
    mark = transaction.next.clocks.log_mark(seat.id, None if seat.is_stand_in else sent)
    since, warnings = transaction.next.version, list[Message]()
    by = "stand_in" if seat.is_stand_in else "player"

    def play_one(move: Action) -> Table:
        if seat.stand_in and not same_type("say", move.type):
            raise _handed_to(seat.stand_in)
        transaction.play(seat.id, move.type, move.payload, by, move.note)
        table = transaction.next.live_game().table
        warnings.extend(table.warnings)
        return table

    table = transaction.next.live_game().table
    progress = play_in_order(table, seat.id, [moves.first, *(moves.then or ())], play_one)
    transaction.next.clocks.set_log_mark(seat.id, mark)
    if progress.refusal is not None:
        transaction.next.clocks.hold_orders(seat.id)
        progress.refusal.message += " The moves before it stand."
    reply = {} if progress.refusal else told_of(progress, moves)
    if warnings:
        reply = with_warnings(reply, map(told_to_agents, warnings))
        if seat.kind == "person":
            words = PersonFormatter(transaction.next.live_game().table, seat.id)
            reply["for_people"] = {"warnings": list(map(words.sentence, warnings))}
    return Acted(transaction.next, since, reply, progress.refusal)


def keep_for_retries(acted: Acted, moves: Moves) -> None:
    """Have the write store what a retry must be answered."""
    kept: Json = {"since": acted.since, "moves": moves.fingerprint(), "reply": acted.reply}
    if error := acted.refusal:
        progress = error.progress | ({"advice": advice_json(error.advice)} if error.advice else {})
        kept["refusal"] = {"code": error.code, "message": error.message, "progress": progress}
    acted.room_state.answer = kept


async def answer_again(room: Room, first: RoomState, seat: Seat, moves: Moves) -> Acted:
    """Return what the call that used this action_id came to. `first` is the room after it."""
    kept = first.answer or {"since": first.clocks.acted[seat.id] - 1}  # release 1 stored none
    await room.refresh(first.revision)
    (step,) = await room.journal.steps(kept["since"], 1)
    same = kept.get("moves") in (None, moves.fingerprint())
    if not (same and same_type(step["type"], moves.first.type)):
        used = f"This action_id was used for {step['type']}, so nothing was done. Send a new one."
        return Acted(first, kept["since"], {"warning": used})
    refusal = None
    if refused := kept.get("refusal"):
        refusal = ActionError(refused["code"], refused["message"])
        refusal.progress = refused["progress"]
    return Acted(first, kept["since"], kept.get("reply", {}), refusal)


def _handed_to(stand_in: Seat) -> ActionError:
    fix = Wording(
        "wait_for_turn returns when it is handed back and you are needed.",
        "Ask the host to hand it back.",
    )
    # Clients take this code as a reason to wait, and not as a mistake of theirs.
    return plain_refusal("paused", f"The host has handed your seat to {stand_in.bot}.", fix)


def same_type(known: str, sent: str) -> bool:
    """Return whether a type, however loosely it is written, names a known action."""
    return known.replace("_", "") == re.sub(r"[\W_]", "", sent).lower()
