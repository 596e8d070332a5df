"""Lets a remote agent sit a whole exam on one key: the reply that ends a position has the next."""

from typing import Any

from arena.accounts.tokens import digest
from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.exam.position_room import REMINDER
from arena.rooms.api.seat.seat_tools import SeatTools
from arena.rooms.room import Room
from arena.rooms.state.transaction import RoomTransaction
from arena.tournament.running.remote_entrants import RemoteSeat
from arena.tournament.running.runner import TournamentRunner

OVER = "The exam is over: there are no more positions. Thank you."
_NOT_READY = "No position is ready. Call wait_for_turn in a moment, with the same key."
_RETRIED = "This action_id was used in an earlier position, so nothing was done. Send a new one."
_UNSEEN = (
    "Nothing was played, since you had not been shown this position. If you meant an earlier one, "
    "its time ran out or the exam was restarted. Answer the position in `state`."
)


class RemotePlayers:
    """An exam's remote entrants. Its `tools` is the hook through which their keys work."""

    def __init__(self, runner: TournamentRunner) -> None:
        self._entrants = runner.remote_entrants
        self._players = {name: _RemotePlayer(runner, name) for name in self._entrants.names}

    async def tools(self, key: str) -> SeatTools | None:
        """Return the tools for one call with this key, or None if it is not an entrant's."""
        name = self._entrants.name_of(key)
        if name is None:
            return None
        player = self._players[name]
        tools = await player.next_tools(key)
        if tools is None and player.is_done:
            raise ActionError("game_over", OVER)
        if tools is None:
            raise ActionError("busy", _NOT_READY)
        player.count_call()
        return tools


class _RemotePlayer:
    """Where one remote entrant has got to."""

    def __init__(self, runner: TournamentRunner, name: str) -> None:
        self._runner, self._name = runner, name
        self._seat: RemoteSeat | None = None
        self.is_done = False
        self.shown: Room | None = None  # the room whose state it was last sent
        self.action_rooms: dict[str, str] = {}  # the room in which each action_id was first sent

    async def next_tools(self, key: str) -> "_ExamTools | None":
        """Return the open position's tools, waiting a while for one; at the end, the last's."""
        entrants = self._runner.remote_entrants
        answer = await entrants.join(key)
        self.is_done = answer is not None and answer["status"] == "done"
        if answer is not None and answer["status"] == "play":
            # So that an agent which has gone away loses this position to the clock, and no more.
            entrants.expect(self._name)
            if (seat := entrants.seat_of(self._name)) is not self._seat:
                if self.shown is not None:  # it has read the whole note
                    seat.room.state_notes["exam"]["note"] = REMINDER
                self._seat = seat
                await seat.room.change(lambda transaction: _admit(transaction, seat.seat, key))
        elif not self.is_done:
            return None
        return _ExamTools(self, self._seat, key) if self._seat else None

    def count_call(self) -> None:
        match = self._seat and self._runner.local_games.running.get(self._seat.room.id)
        if match and not self.is_done:
            self._runner.folder.unfinished_game(match.id).usages[self._name].calls += 1


def _admit(transaction: RoomTransaction, seat_id: str, key: str) -> None:
    seat = transaction.edit().seat(seat_id)
    assert seat is not None
    seat.hashes, seat.joined = [digest(key)], True


class _ExamTools(SeatTools):
    """The five tools at one position. Whichever finds it over answers with the next."""

    def __init__(self, player: _RemotePlayer, seat: RemoteSeat, key: str) -> None:
        held = seat.room.state.metadata.seat(seat.seat)
        assert held is not None
        super().__init__(seat.room, held.uid)
        self._player, self._key = player, key

    async def join_game(self, player_name: str | None = None) -> Json:
        # It answers as a tournament would too, so an agent that was written for those works.
        reply = await self._moved_on(await super().join_game(player_name), None)
        if self._player.is_done:
            return {"status": "done", "message": OVER, "state": reply["state"]}
        return {"status": "play", "agent_key": self._key} | reply

    async def get_game_state(self, detail: str | None = None) -> Json:
        reply = await self._moved_on({"state": await super().get_game_state(detail)}, detail)
        state: Json = reply["state"]
        return state

    async def wait_for_turn(
        self, timeout_seconds: float | None = None, detail: str | None = None
    ) -> Json:
        return await self._moved_on(await super().wait_for_turn(timeout_seconds, detail), detail)

    async def take_action(self, type: str, payload: object = None, **how: Any) -> Json:
        player, room, detail = self._player, self.room, how.get("detail")
        id = None if how.get("dry_run") else how.get("action_id")
        sent_in = player.action_rooms.get(id or "")
        if sent_in is not None and (sent_in != room.id or player.is_done):
            return {"ok": True, "warning": _RETRIED, "state": await self._whole_state(detail)}
        if player.is_done:
            raise ActionError("game_over", OVER)
        if player.shown is not room:
            refusal = ActionError("stale_version", _UNSEEN)
            refusal.progress = {"state": await self._whole_state(detail)}
            raise refusal
        if how.get("dry_run"):
            return await super().take_action(type, payload, **how)
        # Rivals answer at once, so waiting costs nothing, and shows whether the position is over.
        how |= {"wait": True, "timeout_seconds": None}
        if id:
            player.action_rooms[id] = room.id
        return await self._moved_on(await super().take_action(type, payload, **how), detail)

    async def _whole_state(self, detail: str | None) -> Json:
        return await self.get_game_state("full" if detail == "full" else "standard")

    async def _moved_on(self, reply: Json, detail: str | None) -> Json:
        """Return the reply as it is while its position is open, and otherwise with the next."""
        if reply["state"]["status"] not in ("game_ended", "you_are_bankrupt"):
            self._player.shown = self.room
            return reply
        ended = reply["state"]
        number, total = ended["exam"]["position"], ended["exam"]["of"]
        tools = await self._player.next_tools(self._key)
        told = f"Position {number} is over."
        state: Json
        if self._player.is_done:
            state = {"exam": {"of": total, "note": OVER}, "status": "game_ended"}
            told += f" {OVER}"
        elif tools is None:
            state = {"exam": {"of": total, "note": _NOT_READY}, "status": "waiting_for_others"}
        else:
            state = await tools._whole_state(detail)
            left = total - state["exam"].get("position", total) + 1
            told += f" `state` is the next, from a different game. {left} left, with this one."
        state.setdefault("state_version", ended["state_version"])
        changed = {"woke_because": state["status"], "stopped_because": "position_over"}
        reply |= {name: value for name, value in changed.items() if name in reply}
        return {"exam": told} | reply | {"state": state}
