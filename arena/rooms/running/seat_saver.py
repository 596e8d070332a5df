"""`SeatSaver`, which stores the usage and the transcript of a seat that the server plays."""

import asyncio
from copy import deepcopy

from arena.engine.errors import ActionError
from arena.engine.model.definition import Json
from arena.players.usage import SeatUsage
from arena.rooms.persistence.transcripts import StoredTranscript, row_of
from arena.rooms.room import Room
from arena.rooms.state.transaction import RoomTransaction
from arena.store.errors import RETRY_SECONDS, ConflictError, StorageError


class SeatSaver:
    """Stores each line in one transaction with the usage that counts it, so that they agree."""

    def __init__(self, room: Room, uid: str, usage: SeatUsage) -> None:
        self._room, self._uid, self._usage = room, uid, usage
        assert isinstance(room.transcript, StoredTranscript), "only a stored room has bot seats"
        self._transcript = room.transcript
        self._rows: list[Json] = []
        self._tally: SeatUsage | None = None  # the usage that goes with those rows
        self._saving: asyncio.Task[None] | None = None

    @property
    def keeps_transcript(self) -> bool:
        return self._transcript.is_on

    def add(self, line: Json) -> None:
        self._rows.append(row_of(line))
        self.save_usage()

    def save_usage(self) -> None:
        self._tally = deepcopy(self._usage)
        if self._saving is None or self._saving.done():
            self._saving = self._room.context.spawn(self._save_all())

    async def flush(self) -> None:
        if self._saving is not None:
            await asyncio.shield(self._saving)

    async def _save_all(self) -> None:
        while (tally := self._tally) is not None:
            rows = list(self._rows)
            try:
                await self._save(rows, tally)
            except StorageError:
                if self._room.closing:
                    return
                await self._room.next_change(RETRY_SECONDS)
                continue
            except (ActionError, ConflictError):
                pass  # the room is gone
            del self._rows[: len(rows)]
            if self._tally is tally:
                self._tally = None

    async def _save(self, rows: list[Json], tally: SeatUsage) -> None:
        def work(transaction: RoomTransaction) -> None:
            transaction.transcript_rows = rows
            if edited := transaction.edit().by_uid(self._uid):
                edited.tally = tally

        seat = self._room.state.metadata.by_uid(self._uid)
        if seat and seat.tally != tally:
            await self._room.change(work)
        elif rows:
            await self._transcript.add_rows(rows)
