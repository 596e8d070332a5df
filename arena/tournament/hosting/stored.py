"""The folders of the tournaments that were started in a server's browser pages."""

import re
import shutil
from pathlib import Path

import anyio.to_thread

from arena.engine.errors import ActionError
from arena.files.bounded import UnreadableFile, read_json
from arena.files.durable import replace_json
from arena.tournament.hosting.hosted import HostedTournament, HostingInfo
from arena.tournament.storage.folder import TournamentFolder

HOSTING_FILE = "hosting.json"
IDLE_IN_MEMORY = 8
_ID = re.compile(r"[0-9a-f]{32}")


class StoredTournaments:
    """Reads, saves and deletes them by id, and keeps the last few that were read in memory."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._idle: dict[str, HostedTournament] = {}

    def path_of(self, key: str) -> Path:
        return self._root / key

    def list_all(self) -> list[HostingInfo]:
        """Return what each readable hosting.json holds."""
        return [
            hosting for path in self._root.glob(f"*/{HOSTING_FILE}") if (hosting := _read(path))
        ]

    async def load(self, key: str) -> HostedTournament:
        """Return a tournament that this server is not playing, or raise ActionError."""
        path = self.path_of(key)
        if not _ID.fullmatch(key) or (hosting := _read(path / HOSTING_FILE)) is None:
            raise ActionError("not_found", "There is no such tournament. Check the link.")
        hosted = self._idle.pop(key, None)
        # If it is running and not here, a second server on this machine is adding games.
        if hosted is None or hosted.hosting != hosting or hosting.status == "running":
            hosted = HostedTournament(
                hosting, await anyio.to_thread.run_sync(TournamentFolder.read, path)
            )
        self._idle[key] = hosted
        if len(self._idle) > IDLE_IN_MEMORY:
            del self._idle[next(iter(self._idle))]
        return hosted

    def save(self, hosted: HostedTournament) -> None:
        """Write its hosting.json. The runner writes the rest of its folder."""
        hosted.hosting.games = len(hosted.folder.outcomes)
        replace_json(hosted.folder.path / HOSTING_FILE, hosted.hosting.model_dump())

    def forget(self, key: str) -> None:
        """Drop the copy in memory."""
        self._idle.pop(key, None)

    async def delete(self, key: str) -> None:
        self.forget(key)
        await anyio.to_thread.run_sync(shutil.rmtree, self.path_of(key), True)


def _read(path: Path) -> HostingInfo | None:
    try:
        return read_json(path, HostingInfo.model_validate)
    except UnreadableFile:
        return None
