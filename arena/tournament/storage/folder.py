"""A tournament's folder: what was asked for, the games finished, and those half played."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import fsum
from pathlib import Path

from filelock import FileLock, Timeout

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.files.bounded import MB
from arena.files.durable import JsonLinesFile, explaining_write_errors, replace_file, replace_json
from arena.play.game import RULES_VERSION
from arena.players.revision import BotRevision
from arena.players.spending_cap import largest_overrun
from arena.players.usage import SeatUsage
from arena.records.reading import read_record_bytes
from arena.tournament.formats.leaderboard import seated_in
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import Outcome, in_order
from arena.tournament.plan import Plan, Setup, game_digest
from arena.tournament.storage.header import (
    HEADER_FILE,
    FolderHeader,
    explaining_damage,
    read_header,
)
from arena.tournament.storage.leaderboard_edits import code_by_entrant, convert_league, take_edits
from arena.tournament.storage.plan_changes import check_kind, clashing_helpers, plan_to_resume
from arena.tournament.storage.reading import PLAYED_FILE, fill_in_revisions, read_games
from arena.tournament.storage.unfinished_game import USAGES, UnfinishedGame

__all__ = [
    "HEADER_FILE",
    "HISTORY_FILE",
    "TournamentFolder",
    "folder_lock",
    "is_locked",
    "open_folder",
    "read_to_resume",
    "transcript_beside",
    "transcript_path",
]

HISTORY_FILE = "history.json"  # saves fitting every run again. Without it, that is done.
_MAX_CHECKS_BYTES = 50 * MB


class TournamentFolder:
    """The contents of a tournament's folder, kept in step with its files."""

    def __init__(self, path: Path, header: FolderHeader) -> None:
        self.path = path
        self.header = header
        self.mixed_up_files: list[str] = []  # that release 1 let one bot import for another's
        self.on_add: Callable[[], None] = lambda: None  # called after each finished game
        self.ledger = JsonLinesFile(path / "spending.jsonl")
        self._checks_file = JsonLinesFile(path / "checks.jsonl", _MAX_CHECKS_BYTES)
        self._checks = list(self._checks_file.read(USAGES.validate_python))
        self._played = JsonLinesFile(path / PLAYED_FILE)
        self.outcomes = {outcome.match.id: outcome for outcome in read_games(path, header)}
        journals = sorted(path.glob("unfinished/*.jsonl"))
        self.unfinished = {
            file.stem: UnfinishedGame(JsonLinesFile(file))
            for file in journals
            if file.stem not in self.outcomes
        }

    def set_revisions(self, revisions: Mapping[str, BotRevision]) -> None:
        """Record the revisions that play from now on, and fill in those of release 1's games.

        Release 1 did not note that a bot's file subclasses a reference bot: a later run finds that.
        """
        self.revisions.update(revisions)
        for game in self.outcomes.values():
            fill_in_revisions(game, self.header)

    @classmethod
    def read(cls, path: Path) -> "TournamentFolder":
        """Read a folder without locking it, or raise ArenaError."""
        header = read_header(path)
        with explaining_damage(path):
            return cls(path, header)

    @property
    def revisions(self) -> dict[str, BotRevision]:
        """By entrant: the reference bot that it is or subclasses, as of the latest run."""
        return self.header.revisions

    @property
    def plan(self) -> Plan:
        return self.header.plan

    @property
    def games_planned(self) -> int:
        return find_format(self.plan.format).games_planned(self.plan)

    @property
    def is_complete(self) -> bool:
        is_open = any(not run.ended for run in self.plan.runs)
        return not is_open and len(self.outcomes) >= self.games_planned

    def is_withheld(self, game: Outcome) -> bool:
        """Return whether a game's seed, record and notes must still be kept from the public."""
        return self.plan.withholds(game.match.stage, self.is_complete)

    @property
    def spent_usd(self) -> float:
        """What all the games have cost, as far as prices are known."""
        return fsum(
            usage.cost_usd or 0 for each in self.usage_by_entrant().values() for usage in each
        )

    @property
    def overrun_usd(self) -> float:
        """The most by which one call to a model has cost more than was reserved for it."""
        return largest_overrun(usage for each in self.usage_by_entrant().values() for usage in each)

    def store_plan(self, plan: Plan) -> None:
        """Write the header with this plan, and with a fresh salt for any run that it has begun."""
        self.header.plan = plan
        for number, run in enumerate(plan.runs, 1):
            if not run.was_league:
                self.header.run_salts.setdefault(str(number), secrets.token_hex(16))
        replace_json(self.path / HEADER_FILE, self.header.model_dump(exclude_none=True))

    def add_checks(self, usages: dict[str, SeatUsage]) -> None:
        """Store what trying the entrants' models used, so that it is part of their cost."""
        if usages:
            self._checks_file.add(usages, sync=True)
            self._checks.append(usages)

    def usage_by_entrant(
        self, games: Mapping[str, Outcome] | None = None
    ) -> dict[str, list[SeatUsage]]:
        """Return each entrant's usage in each game.

        Half-played games and checks are included, since their money is spent all the same.
        """
        games = self.outcomes if games is None else games
        usages: dict[str, list[SeatUsage]] = defaultdict(list)
        for check in self._checks:
            for name, usage in check.items():
                usages[name].append(usage)
        for game in in_order(games.values()):
            for finish in game.finishes:
                usages[finish.name].append(finish.tally)
        for game_id, unfinished in list(self.unfinished.items()):
            if game_id not in games:
                for name, usage in list(unfinished.usages.items()):
                    usages[name].append(usage)
        return usages

    def unfinished_game(self, game: str) -> UnfinishedGame:
        """Return what is stored of a game that is not finished, beginning it if need be."""
        if game not in self.unfinished:
            self.unfinished[game] = UnfinishedGame(
                JsonLinesFile(self.path / "unfinished" / f"{game}.jsonl")
            )
        return self.unfinished[game]

    def add(self, outcome: Outcome, record: bytes | None) -> None:
        """Store a finished game and its record, and drop its half-played journal."""
        game = outcome.match.id
        if record is not None:
            outcome.record = f"records/{game}.jsonl" + ".gz" * record.startswith(b"\x1f\x8b")
            replace_file(self.path / outcome.record, record)
        self._played.add(outcome.model_dump(), sync=True)
        self.outcomes[game] = outcome
        if unfinished := self.unfinished.pop(game, None):
            unfinished.journal.path.unlink(missing_ok=True)
        self.on_add()

    def record(self, outcome: Outcome) -> bytes:
        """Return a game's record as uncompressed JSON Lines."""
        assert outcome.record is not None
        return read_record_bytes(self.path / outcome.record)


@contextmanager
def open_folder(path: Path, setup: Setup, extend: bool = False) -> Iterator[TournamentFolder]:
    """Begin a folder or resume it, and keep other runs out. `extend` lets it add deals."""
    lock = folder_lock(path)
    with explaining_write_errors(path / HEADER_FILE):
        try:
            lock.acquire()
        except Timeout:
            raise ArenaError(f"Another run is playing in {path}. Let it end, or stop it.") from None
    try:
        begun = (path / HEADER_FILE).exists()
        folder = read_to_resume(path, setup, extend) if begun else _begin(path, setup)
        folder.store_plan(folder.plan)
        yield folder
    finally:
        lock.release()


def transcript_path(folder: Path, game: str) -> Path:
    return folder / "transcripts" / f"{game}.jsonl.gz"


def transcript_beside(record: Path, header: Json) -> Path | None:
    """Return the transcript of a record that lies in a tournament's folder, under any name."""
    for folder in record.resolve().parents[:2]:
        if (folder / "transcripts").is_dir() and (folder / HEADER_FILE).exists():
            for game, outcome in TournamentFolder.read(folder).outcomes.items():
                if (outcome.seed, list(outcome.match.players)) == (
                    header["seed"],
                    header["players"],
                ):
                    return transcript_path(folder, game)
    return None


def is_locked(path: Path) -> bool:
    """Return whether a run is playing in the folder."""
    try:
        with folder_lock(path):
            return False
    except Timeout:
        return True


def folder_lock(path: Path) -> FileLock:
    """Return the lock that a writer holds. Taking it raises Timeout at once if it is held."""
    return FileLock(path / ".lock", blocking=False, thread_local=False)


def _begin(path: Path, setup: Setup) -> TournamentFolder:
    written = ["results.json", "games.csv", "report.html", PLAYED_FILE]
    for name in written + [HISTORY_FILE] * setup.plan.is_leaderboard:
        if (path / name).exists():
            raise ArenaError(f"{path} has a {name} of something else. Choose another --out.")
    header = FolderHeader(
        plan=setup.plan,
        # A remote agent could guess a small seed, and so foresee the dice.
        salt=secrets.token_hex(16) if setup.plan.names_of("remote") else "",
        game_name=setup.definition.name,
        game_source=setup.game_source,
        game_digest=game_digest(setup.definition),
        rules_version=RULES_VERSION,
        files=dict(setup.files),
        helpers=dict(setup.helpers),
        revisions=dict(setup.revisions),
    )
    if setup.plan.is_leaderboard:
        header.code = code_by_entrant(setup.plan, setup.files, setup.helpers)
    return TournamentFolder(path, header)


def read_to_resume(path: Path, setup: Setup, extend: bool) -> TournamentFolder:
    """Read a folder that has been begun. Raise ArenaError if it holds another tournament."""
    folder = TournamentFolder.read(path)
    old = folder.header
    check_kind(path, old.plan, setup.plan)
    if old.is_from_release_1 and (folder.outcomes or folder.unfinished):
        folder.mixed_up_files = clashing_helpers(setup.helpers)
    if setup.plan.is_leaderboard and old.plan.format == "league":
        convert_league(path, old, folder.outcomes, extend)
    if setup.plan.is_leaderboard and old.plan.is_leaderboard:
        has_played = seated_in(old.plan, {*folder.outcomes, *folder.unfinished})
        take_edits(path, old, folder.outcomes, has_played, setup)
    else:
        old.plan = plan_to_resume(path, old, len(folder.outcomes), setup, extend)
    old.helpers, old.game_source = dict(setup.helpers), setup.game_source
    folder.set_revisions(setup.revisions)
    return folder
