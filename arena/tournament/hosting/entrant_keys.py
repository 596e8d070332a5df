"""Leads a remote entrant's key to its tournament, among those started in the browser."""

import logging
from pathlib import Path

from arena.accounts.tokens import digest
from arena.engine.errors import ActionError, ArenaError
from arena.engine.model.definition import Json
from arena.tournament.hosting.finished_games import FindTournament
from arena.tournament.running.changes import ChangeSignal
from arena.tournament.running.remote_entrants import RemoteEntrants

log = logging.getLogger(__name__)


class EntrantKeys:
    """Knows which tournament each key is for, so that a wrong key opens no folder."""

    def __init__(self, find: FindTournament) -> None:
        self._find = find
        self._hashes: dict[str, set[str]] = {}  # by tournament

    def read(self, tournament: str, folder: Path) -> None:
        """Take in the keys that a tournament's folder has now."""
        try:
            self._hashes[tournament] = RemoteEntrants(folder, [], ChangeSignal()).key_hashes
        except ArenaError as error:
            log.warning("%s", error)

    def forget(self, tournament: str) -> None:
        self._hashes.pop(tournament, None)

    async def join(self, key: str, player_name: str | None) -> Json | None:
        """Answer join_game, or return None if the key is no entrant's."""
        hash = digest(key)
        tournament = next((id for id, known in self._hashes.items() if hash in known), None)
        try:
            hosted = await self._find(tournament) if tournament else None
        except ActionError:
            return None  # another server has deleted it
        return await hosted.remote_entrants.join(key, player_name) if hosted else None
