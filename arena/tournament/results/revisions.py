"""Which revisions of a reference bot played for an entrant."""

from collections import Counter
from collections.abc import Iterable

from arena.engine.model.definition import Json
from arena.tournament.outcomes import Outcome
from arena.tournament.storage.folder import TournamentFolder


def revisions_played(folder: TournamentFolder, name: str, games: Iterable[Outcome]) -> Json:
    """Return an entrant's reference bot, its newest revision in these games, and each one's games.

    A game that one revision began and another finished counts for both.
    """
    latest = folder.revisions.get(name)
    if latest is None:
        return {"reference_bot": None, "revision": None, "games_by_revision": {}}
    finishes = (game.of(name) for game in games if name in game.match.players)
    counts = Counter(
        number
        for finish in finishes
        for number in (*finish.earlier_revisions, finish.revision)
        if number is not None
    )
    return {
        "reference_bot": latest.bot,
        "revision": max(counts, default=latest.number),
        "games_by_revision": {str(number): counts[number] for number in sorted(counts)},
    }
