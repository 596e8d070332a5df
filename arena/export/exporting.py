"""Exports a tournament's folder, or a server's games, from the first check to the last table."""

from collections.abc import AsyncIterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from arena.engine.errors import ArenaError
from arena.export.folder_games import FolderGames
from arena.export.in_order import ShowProgress, run_in_order
from arena.export.omissions import Omission, Omissions
from arena.export.rows import GameRows, RowsJob
from arena.export.table_files import open_tables
from arena.tournament.storage.header import HEADER_FILE
from arena.tournament.storage.reading import FolderReader


class _Games(Protocol):
    count: int

    def jobs(self) -> AsyncIterator[RowsJob]: ...


@dataclass(slots=True)
class Export:
    """One export: where and how it is written, and afterwards what it came to."""

    out: Path
    format: str
    show_progress: ShowProgress
    processes: int | None = None
    rows: dict[str, int] = field(default_factory=dict)  # by file
    omissions: Omissions = field(default_factory=Omissions)

    async def from_folder(self, path: Path) -> None:
        """Export the finished games of a tournament, a gauntlet or a comparison."""
        folder = FolderReader(path)
        half_played = len(list(path.glob("unfinished/*.jsonl")))
        self._leave_out(half_played, "Half-played games are left out.")
        await self._write([FolderGames(folder)])

    async def from_server(self, database: str, data: Path) -> None:
        """Export a database's ended rooms, and the tournaments of its accounts in `data`."""
        from arena.export.stored_games import StoredGames
        from arena.store.database import Store
        from arena.tournament.hosting.stored import StoredTournaments

        _check_exists(database)
        with closing(Store(database)) as store:
            rooms = StoredGames(store)
            await rooms.open()
            self._leave_out(rooms.in_play, "Rooms that are still in play are left out.")
            sources: list[_Games] = [rooms]
            tournaments = StoredTournaments(data / "tournaments")
            for hosting in sorted(tournaments.list_all(), key=lambda each: each.created):
                if not await rooms.has_account(hosting.host):
                    continue
                try:
                    folder = FolderReader(tournaments.path_of(hosting.id))
                    games = FolderGames(folder, f"{hosting.id}-", only_open=True)
                except ArenaError as error:
                    self._leave_out(max(hosting.games, 1), str(error))
                    continue
                self._leave_out(games.withheld, "A tournament's games are withheld until it ends.")
                sources.append(games)
            await self._write(sources)

    def _leave_out(self, games: int, why: str) -> None:
        if games:
            self.omissions.add(Omission("No rows", "", why), games)

    async def _write(self, sources: Sequence[_Games]) -> None:
        if (self.out / HEADER_FILE).exists():
            raise ArenaError(
                f"{self.out} is a tournament's folder, with a games.csv of its own. "
                f"Choose another --out, such as {self.out / 'tables'}."
            )
        count, done = sum(source.count for source in sources), 0

        async def jobs() -> AsyncIterator[RowsJob]:
            for source in sources:
                async for job in source.jobs():
                    yield job

        def take(game: GameRows) -> None:
            nonlocal done
            tables.add(game.tables)
            for omission in game.omissions.found:
                self.omissions.add(omission)
            show(done := done + 1)

        with open_tables(self.out, self.format) as tables, self.show_progress(count) as show:
            await run_in_order(jobs(), count, take, self.processes)
        self.rows = {file: tables.rows[table] for table, file in tables.finished.items()}


def _check_exists(database: str) -> None:
    """Raise ArenaError for a SQLite file that is not there, which opening it would create."""
    file = database.removeprefix("sqlite:///").partition("?")[0]
    if "://" not in file and not Path(file).expanduser().is_file():
        raise ArenaError(f"There is no database at {file}. Check --db.")
