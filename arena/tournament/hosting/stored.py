"""The folders of the tournaments that were started in a server's browser pages."""

import gzip
import logging
import re
import shutil
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

import anyio.to_thread

from arena.engine.errors import ActionError, ArenaError, not_allowed
from arena.files.bounded import UnreadableFile, read_json
from arena.files.durable import WriteError, explaining_write_errors, replace_json
from arena.tournament.hosting.background import in_background
from arena.tournament.hosting.hosted import HostedTournament, HostingInfo
from arena.tournament.storage.folder import TournamentFolder

log = logging.getLogger(__name__)

HOSTING_FILE = "hosting.json"
IDLE_IN_MEMORY = 8
SPARE_BYTES = 4 * 1024 * 1024  # that the disk must have for a tournament to start or go on
PIECE_BYTES = 64 * 1024
CANNOT_WRITE = "The server cannot write to its disk, which may be full."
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

    def ended_before(self, cutoff: float) -> list[str]:
        """Return the ids of those that ended before that time, when they were last saved."""
        ended = (hosting.id for hosting in self.list_all() if hosting.status == "ended")
        return [key for key in ended if (self.path_of(key) / HOSTING_FILE).stat().st_mtime < cutoff]

    async def load(self, key: str) -> HostedTournament:
        """Return a tournament that this server is not playing, or raise ActionError."""
        path = self.path_of(key)
        if not _ID.fullmatch(key) or (hosting := _read(path / HOSTING_FILE)) is None:
            raise ActionError("not_found", "There is no such tournament. Check the link.")
        hosted = self._idle.pop(key, None)
        # If it is running and not here, a second server on this machine is adding games.
        if hosted is None or hosted.hosting != hosting or hosting.status == "running":
            with hiding_paths():
                folder = await in_background(partial(TournamentFolder.read, path))
            hosted = HostedTournament(hosting, folder)
        self._idle[key] = hosted
        if len(self._idle) > IDLE_IN_MEMORY:
            del self._idle[next(iter(self._idle))]
        return hosted

    def save(self, hosted: HostedTournament, status: str, reason: str = "") -> None:
        """Write its hosting.json with a new status, which it keeps only if that succeeds."""
        hosting = hosted.hosting
        hosting.games = len(hosted.folder.outcomes)
        saved = hosting.model_dump() | {"status": status, "reason": reason}
        replace_json(hosted.folder.path / HOSTING_FILE, saved)
        hosting.status, hosting.reason = status, reason

    def check_space(self) -> None:
        """Raise WriteError unless a game's files would fit. Only writing finds out a quota."""
        with explaining_write_errors(self._root / "*"), TemporaryFile(dir=self._root) as file:
            file.write(bytes(SPARE_BYTES))

    def forget(self, key: str) -> None:
        """Drop the copy in memory."""
        self._idle.pop(key, None)

    async def delete(self, key: str) -> None:
        self.forget(key)
        await anyio.to_thread.run_sync(shutil.rmtree, self.path_of(key), True)


async def record_pieces(path: Path) -> AsyncGenerator[bytes]:
    """Yield a record's file as uncompressed JSON Lines, a piece at a time."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        while piece := await anyio.to_thread.run_sync(file.read, PIECE_BYTES):
            yield piece


@contextmanager
def hiding_paths() -> Iterator[None]:
    """Log an error that may name the operator's files, and raise a refusal that names none."""
    try:
        yield
    except ActionError:
        raise
    except ArenaError as error:
        log.error("%s", error)
        if isinstance(error, WriteError):
            raise ActionError("busy", f"{CANNOT_WRITE} Try again later.") from None
        raise not_allowed("The tournament's files cannot be used. The log says why.") from None


def _read(path: Path) -> HostingInfo | None:
    try:
        return read_json(path, HostingInfo.model_validate)
    except UnreadableFile:
        return None
