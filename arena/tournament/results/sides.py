"""What a gauntlet or a comparison reports of each side: a player, or all the copies of a rival."""

from collections.abc import Iterable, Sequence

from arena.engine.model.definition import Json
from arena.tournament.outcomes import Outcome
from arena.tournament.results.revisions import revisions_played
from arena.tournament.results.summary import usage_totals
from arena.tournament.storage.folder import TournamentFolder


def side_totals(folder: TournamentFolder, names: Sequence[str], counted: Iterable[Outcome]) -> Json:
    """Return the PLAYER that these entrants are, with its revision, faults, tokens and cost.

    What a model spent on games past a verdict is still spent. Of a bot's, only `counted` count.
    """
    entrant = next(each for each in folder.plan.entrants if each.name == names[0])
    games = {game.match.id: game for game in counted} if entrant.kind == "bot" else folder.outcomes
    usages = folder.usage_by_entrant(games)
    return (
        {"player": entrant.player}
        | revisions_played(folder, entrant.name, games.values())
        | usage_totals(entrant, [usage for name in names for usage in usages[name]])
    )
