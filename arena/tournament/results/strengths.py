"""A leaderboard's strengths: whose each one is, and what the scale is fixed to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.analysis.intervals import Gap
from arena.analysis.strength import Evidence, Player
from arena.engine.model.definition import Json
from arena.tournament.formats.matchmaking import finishes_of
from arena.tournament.outcomes import Outcome
from arena.tournament.plan import Plan

ANCHOR_BOT = "banker"
NO_STRENGTH: Json = {"strength": None, "strength_interval": None, "strength_by_revision": {}}


class EntrantStrengths:
    """The fit to all of a leaderboard's games. An entrant's strength is its newest revision's."""

    def __init__(
        self, plan: Plan, games: Sequence[Outcome], luck: Mapping[str, list[float]]
    ) -> None:
        """`games` are in their scheduled order, and `luck` has the fitted luck by game id."""
        evidence = Evidence()
        for game in games:
            evidence.add(game.match.deal_id, finishes_of(game, luck.get(game.match.id)))
        self.anchor = _anchor(plan, games)
        founders = {each for game in games if game.match.stage == 1 for each in _players(game)}
        self._fit = evidence.fit([self.anchor] if self.anchor else founders)
        self._players: dict[str, list[Player]] = defaultdict(list)
        for player in sorted(self._fit.index, key=lambda player: player.revision or 0):
            self._players[player.name].append(player)

    def of(self, name: str) -> float:
        """Return the strength of an entrant that has played."""
        return self._fit.of(self._players[name][-1])

    def gap(self, ahead: str, behind: str) -> Gap:
        return self._fit.gap(self._players[ahead][-1], self._players[behind][-1])

    def row(self, name: str) -> Json:
        """Return an entrant's fields of results.json."""
        if not (players := self._players[name]):
            return NO_STRENGTH
        revisions = {str(each.revision): self._figures(each) for each in players if each.revision}
        return self._figures(players[-1]) | {"strength_by_revision": revisions}

    def _figures(self, player: Player) -> Json:
        return {
            "strength": round(self._fit.of(player), 1),
            "strength_interval": [round(end, 1) for end in self._fit.interval(player)],
        }


def _anchor(plan: Plan, games: Sequence[Outcome]) -> Player | None:
    """Return the banker that stands at 1500, if one has played. Later games cannot change it."""
    bankers = [each.name for each in plan.entrants if each.player.lower() == ANCHOR_BOT]
    seated = [
        (game.match.stage, bankers.index(player.name), player)
        for game in games
        for player in _players(game)
        if player.name in bankers
    ]
    if not seated:
        return None
    run, first, _ = min(seated)
    revisions = [player for *which, player in seated if which == [run, first]]
    # A league's games all came before the leaderboard began, and any other run's after.
    return max(revisions) if plan.runs[run - 1].was_league else min(revisions)


def _players(game: Outcome) -> list[Player]:
    return [Player(seat.name, seat.revision) for seat in game.finishes]
