"""Hands a remote entrant, invited once, the agent key of each of its games."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from arena.accounts.tokens import digest, new_token
from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.files.bounded import read_json
from arena.files.durable import replace_json
from arena.rooms.room import Room
from arena.tools.catalog import NO_GAME_YET
from arena.tournament.running.changes import ChangeSignal

ENTRANT_PREFIX = "mbentrant_"
HOLD_SECONDS = 25.0  # some clients give up on a call after 30
REVOKED = "The host revoked this entrant's key."

_DIGESTS = TypeAdapter(dict[str, str | None])


@dataclass(frozen=True, slots=True)
class RemoteSeat:
    """The seat that a remote entrant has in a game under way."""

    room: Room
    seat: str
    agent_key: str

    @property
    def in_play(self) -> bool:
        return self.room.game.status(self.seat) not in ("you_are_bankrupt", "game_ended")


class RemoteEntrants:
    """A tournament's remote entrants: their keys, who has called, and where each is seated.

    Keys are kept only as hashes, and still work when the tournament is resumed.
    """

    def __init__(self, folder: Path, names: list[str], changes: ChangeSignal) -> None:
        self.names = names
        self._changes = changes
        self._seats: dict[str, RemoteSeat] = {}
        self._has_games: Callable[[str], bool] = lambda name: True
        self._path = folder / "entrant-keys.json"
        stored = read_json(self._path, _DIGESTS.validate_python) if self._path.exists() else {}
        self._digests: dict[str, str | None] = stored  # None is revoked
        self._arrived: set[str] = set()
        self._told_done: set[str] = set()
        self._holds_calls = True

    @property
    def key_hashes(self) -> set[str]:
        return set(filter(None, self._digests.values()))

    def is_invited(self, name: str) -> bool:
        return name in self._digests

    def is_revoked(self, name: str) -> bool:
        return self._digests.get(name, "") is None

    def is_expected(self, name: str) -> bool:
        """Return whether the entrant has yet to make its first call. Until then no clock runs."""
        return name in self.names and name not in self._arrived and not self.is_revoked(name)

    def is_available(self, name: str) -> bool:
        """Return whether a game may seat the entrant now. Any that is not remote is available."""
        return not self.is_expected(name) and name not in self._seats

    def name_of(self, key: str) -> str | None:
        """Return the entrant that has this key, if any."""
        hashed = digest(key)
        return next((name for name, known in self._digests.items() if known == hashed), None)

    def seat_of(self, name: str) -> RemoteSeat:
        return self._seats[name]

    def expect(self, name: str) -> None:
        """Seat the entrant in no further game until it has called again."""
        self._arrived.discard(name)

    def set_has_games(self, has_games: Callable[[str], bool]) -> None:
        """Set how to tell whether an entrant has games left to play."""
        self._has_games = has_games
        self._changes.notify()

    def seat(self, name: str, seat: RemoteSeat) -> None:
        self._seats[name] = seat
        self._changes.notify()

    def unseat(self, name: str) -> None:
        del self._seats[name]
        self._changes.notify()

    def invite(self, name: str) -> str:
        """Return a new key for the entrant, in place of any earlier one."""
        key = new_token(ENTRANT_PREFIX)
        self._store(name, digest(key))
        self._arrived.discard(name)
        return key

    async def revoke(self, name: str) -> None:
        """End the entrant's key, and have its seat take default moves."""
        self._store(name, None)
        if seat := self._seats.get(name):
            await seat.room.abandon(seat.seat, REVOKED)

    async def join(self, key: str, player_name: object = None) -> Json | None:
        """Return what join_game answers to an entrant key, or None if it is not one of these.

        The answer is held back for a while if there is no game for the entrant yet.
        """
        name, hashed = self.name_of(key), digest(key)
        if name is None:
            return None
        self._arrived.add(name)
        self._changes.notify()

        def has_news() -> bool:
            return self._playing(name) or not self._has_games(name) or self._digests[name] != hashed

        await self._changes.until(lambda: has_news() or not self._holds_calls, HOLD_SECONDS)
        if self._digests[name] != hashed:
            raise ActionError("invalid_key", REVOKED)
        if self._playing(name):
            return {
                "status": "play",
                "agent_key": self._seats[name].agent_key,
                "message": "Play this game with this agent_key, starting with join_game. "
                "When it is over for you, call join_game with your entrant key again.",
            }
        if not self._has_games(name):
            self._told_done.add(name)
            self._changes.notify()
            return {"status": "done", "message": "You have no more games. Thank you for playing."}
        return dict(NO_GAME_YET)

    async def close(self, linger_seconds: float) -> None:
        """Answer "done" from now on, and give those who came a moment to hear it."""
        self.set_has_games(lambda name: False)
        await self._changes.until(
            lambda: all(map(self.is_revoked, self._arrived - self._told_done)), linger_seconds
        )

    def release_calls(self) -> None:
        """Answer the calls that are held, and hold no more, since the server is stopping."""
        self._holds_calls = False
        self._changes.notify()

    def _playing(self, name: str) -> bool:
        return name in self._seats and self._seats[name].in_play

    def _store(self, name: str, hashed: str | None) -> None:
        replace_json(self._path, self._digests | {name: hashed})
        self._digests[name] = hashed
        self._changes.notify()
