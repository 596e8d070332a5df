"""Sums up the reviews of many games, by player."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import fmean, stdev

from arena.analysis.intervals import quantile
from arena.engine.model.definition import Json
from arena.review.files import HABITS
from arena.review.kinds import KINDS

WORST = 5  # decisions kept for each player
_MEANS = ("rank", "decisions", "mistakes", "blunders", "loss", "luck")


def summarize_reviews(reviews: Iterable[tuple[str, Json]]) -> Json | None:
    """Return each player's means a game and worst decisions, given reviews by game id; or None."""
    seats: dict[str, list[Json]] = defaultdict(list)
    worst: dict[str, list[Json]] = defaultdict(list)
    summary: Json = {"games": 0}
    for game, review in reviews:
        summary |= {key: review[key] for key in ("format", "coach", "rollout_bot")}
        summary["games"] += 1
        for player in review["players"]:
            name = player["player"]
            seats[name].append(player)
            own = [d | {"game": game} for d in review["decisions"] if d["seat"] == player["seat"]]
            worst[name] = worst_first(worst[name] + own)[:WORST]
    players = [_player(name, games) | {"worst": worst[name]} for name, games in seats.items()]
    players.sort(key=lambda player: (player["loss"], player["player"]))
    return summary | {"players": players} if players else None


def worst_first(decisions: Iterable[Json]) -> list[Json]:
    """Return the mistakes and blunders among some decisions, the costliest first."""
    return sorted((each for each in decisions if each["grade"]), key=lambda each: -each["loss"])


def costliest_kinds(player: Json) -> list[tuple[str, float]]:
    """Return the kinds of decision whose loss rounds to anything, the costliest first."""
    losses = [(kind, loss) for kind, loss in player["loss_by_kind"].items() if abs(loss) > 0.005]
    return sorted(losses, key=lambda each: -each[1])


def _player(name: str, games: list[Json]) -> Json:
    def means(parts: list[Json], keys: Iterable[str]) -> Json:
        return {key: round(fmean(part.get(key, 0) for part in parts), 4) for key in keys}

    losses = [game["loss"] for game in games]
    interval = None
    if len(losses) > 1:
        margin = quantile(len(losses) - 1) * stdev(losses) / sqrt(len(losses))
        interval = [round(fmean(losses) + side * margin, 4) for side in (-1, 1)]
    return {
        "player": name,
        "games": len(games),
        **means(games, _MEANS),
        "loss_interval": interval,
        "loss_by_kind": means([game["loss_by_kind"] for game in games], KINDS),
        "habits": means([game["habits"] for game in games], HABITS),
    }
