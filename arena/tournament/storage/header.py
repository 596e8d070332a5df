"""tournament.json: what was asked for, and what must not change before it is resumed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from arena.engine.errors import ArenaError, quoted
from arena.engine.model.definition import Json
from arena.files.bounded import UnreadableFile, read_json
from arena.players.revision import FIRST_REVISION, BotRevision
from arena.tournament.formats.ladder import is_gauntlet
from arena.tournament.formats.registry import FORMATS
from arena.tournament.plan import Plan

FOLDER_FORMAT = 1
HEADER_FILE = "tournament.json"
# The kinds of folder that a test ends. Each keeps its results in KIND.json, and has no report.
ENDED_BY_TEST = ("gauntlet", "comparison")


class FolderHeader(BaseModel):
    """What tournament.json holds."""

    format: int = FOLDER_FORMAT
    plan: Plan
    salt: str
    run_salts: dict[str, str] = {}  # by number, for each run of a leaderboard that was no league
    game_name: str
    game_source: str = ""  # as in the latest Setup; release 1 stored none
    game_digest: str
    rules_version: int | str
    files: dict[str, str]
    helpers: dict[str, dict[str, str]] = {}  # as in Setup; release 1 stored none
    code: dict[str, Json] = {}  # a leaderboard's `files` and `helpers`, by entrant
    revisions: dict[str, BotRevision] = {}  # as in the latest Setup; release 1 stored none

    @property
    def is_from_release_1(self) -> bool:
        return "helpers" not in self.model_fields_set

    def salt_of(self, stage: int) -> str:
        """Return the secret that is mixed into the seeds of a stage."""
        return self.run_salts.get(str(stage), self.salt)


def kind_of(plan: Plan) -> str:
    """Return what a plan is of: a tournament, a gauntlet, a comparison or an exam."""
    if plan.comparison:
        return "comparison"
    return "exam" if plan.exam is not None else "gauntlet" if is_gauntlet(plan) else "tournament"


def read_header(path: Path) -> FolderHeader:
    """Return the header of the folder at `path`, or raise ArenaError."""
    with explaining_damage(path):
        stored = read_json(path / HEADER_FILE, dict)
        if stored["format"] > FOLDER_FORMAT:
            raise ArenaError(f"{path} is from a newer Mortgage Arena. Upgrade to open it.")
        stored["plan"] = {"duplicates_at_any_table": True} | stored["plan"]
        header = FolderHeader.model_validate(stored)
    if header.plan.format not in FORMATS:
        raise _unreadable(path, f"unknown format {quoted(header.plan.format)}")
    header.revisions = {
        entrant.name: BotRevision(entrant.player.lower(), FIRST_REVISION)
        for entrant in header.plan.entrants
        if entrant.kind == "bot" and not entrant.file
    } | header.revisions
    return header


@contextmanager
def explaining_damage(path: Path) -> Iterator[None]:
    """Turn a failure to read the folder's files within the block into an ArenaError."""
    try:
        yield
    except UnreadableFile as error:
        raise _unreadable(path, f"{error.path.name}: {error.cause.rstrip('.')}") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _unreadable(path, type(error).__name__) from None


def _unreadable(path: Path, why: str) -> ArenaError:
    return ArenaError(
        f"{path} is not a tournament that can be read ({why}). "
        "Restore its files, or choose another folder with --out."
    )
