"""The table of tournament formats. A new format is a file in this folder and a line here."""

import pkgutil
from typing import TYPE_CHECKING

from arena.engine.errors import ArenaError, did_you_mean, quoted

if TYPE_CHECKING:
    from arena.tournament.formats.interface import TournamentFormat

# Classes are named, not imported, so that `arena --help` can list formats without loading pydantic.
FORMATS = {
    "league": "arena.tournament.formats.league:League",
    "knockout": "arena.tournament.formats.knockout:Knockout",
    "leaderboard": "arena.tournament.formats.leaderboard:Leaderboard",
}


def find_format(name: str) -> "TournamentFormat":
    """Return the format of that name, or raise ArenaError."""
    if name not in FORMATS:
        raise ArenaError(f"Unknown format {quoted(name)}. {did_you_mean(name, FORMATS)}")
    found: TournamentFormat = pkgutil.resolve_name(FORMATS[name])()
    return found
