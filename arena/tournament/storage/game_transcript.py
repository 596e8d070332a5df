"""Keeps the transcript of a tournament's game while that is being played."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.engine.model.definition import Json
from arena.files.durable import WriteError
from arena.rooms.persistence.transcripts import FileTranscript
from arena.tournament.storage.unfinished_game import UnfinishedGame
from arena.transcripts.files import TranscriptFile
from arena.transcripts.lines import MAX_ATTEMPTS, numbered_attempt

log = logging.getLogger(__name__)


class GameTranscript(FileTranscript):
    """Adds each line to the game's journal, and then to the file in transcripts/.

    The journal has the moves and the usage too, so wherever a kill cuts it the three agree. The
    file is a copy of its lines, made again whenever the game is taken up.
    """

    def __init__(self, path: Path, game: UnfinishedGame, is_on: bool) -> None:
        super().__init__(path)
        self._game, self._is_on = game, is_on
        self._file = TranscriptFile(path)
        self._attempts: Counter[str] = Counter()  # by seat
        self.on_attempt: Callable[[str], None] = lambda seat: None  # even with transcripts off

    def rewrite(self) -> None:
        """Make the file from the journal."""
        self._file.replace(self._journal_lines())

    def writer_for(self, entrant: str) -> "EntrantWriter | None":
        return EntrantWriter(self, entrant) if self._is_on else None

    def add(self, line: Json, entrant: str | None = None) -> None:
        self._game.add_transcript_line(line, entrant)
        self._file.add(line)

    async def add_attempt(self, line: Json) -> None:
        seat = line["seat"]
        if self._attempts[seat] < MAX_ATTEMPTS:
            self._attempts[seat] += 1
            try:
                self.on_attempt(seat)
                if self._is_on:
                    self.add(numbered_attempt(line, self._attempts[seat]))
            except WriteError as error:  # the game's next move stops it, if the disk stays full
                log.error("%s", error)

    def _journal_lines(self) -> Iterator[Json]:
        for line in self._game.transcript_lines():
            if line["kind"] == "attempt":
                self._attempts[line["seat"]] = line["number"]
            yield line


@dataclass(frozen=True, slots=True)
class EntrantWriter:
    """The TranscriptWriter of one entrant's seat."""

    transcript: GameTranscript
    entrant: str

    def add(self, line: Json) -> None:
        self.transcript.add(line, self.entrant)

    async def flush(self) -> None:
        """Do nothing, since `add` has already written its line."""
