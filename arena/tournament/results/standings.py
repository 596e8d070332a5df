"""Who is ahead, and how sure that is."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from statistics import fmean

from arena.analysis.intervals import Gap, clamp, gap, mean_interval
from arena.analysis.ratings import rate
from arena.engine.model.definition import Json
from arena.tournament.formats.interface import BracketTable, Placing
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import DealId, Outcome, in_order, shares_by_deal, whole_deals
from arena.tournament.plan import Plan

# Two entrants that almost never win are told apart by their ratings. That is a second look at the
# same games, so it has to be far surer than 95% to leave the overall error rate near 5%.
RATING_CONFIDENCE = 0.999


class Standings:
    """The entrants' order and figures.

    Counts take in every finished game. Estimates take in whole deals only.
    """

    def __init__(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> None:
        self._plan, self._outcomes = plan, outcomes
        self._index = {name: index for index, name in enumerate(plan.names)}
        self._games: dict[str, list[Outcome]] = {name: [] for name in plan.names}
        for game in in_order(outcomes.values()):
            for name in game.match.players:
                self._games[name].append(game)
        self._deals = whole_deals(outcomes.values())
        self._shares = shares_by_deal(self._deals)
        ranks = [
            [{self._index[finish.name]: finish.rank for finish in game.finishes} for game in games]
            for games in self._deals.values()
        ]
        self._ratings = rate(len(plan.entrants), ranks)
        self._format = find_format(plan.format)
        placings = self._format.placings(plan, outcomes)
        self._placings = {name: placings.get(name, Placing()) for name in plan.names}
        self.order = sorted(plan.names, key=self._sort_key)

    def row(self, name: str) -> Json:
        """Return one entrant's figures, as results.json has them."""
        finishes = [game.of(name) for game in self._games[name]]
        shares = list(self._shares[name].values())
        wins = sum(finish.win for finish in finishes)
        index, place = self._index[name], self.order.index(name)
        seats = max((len(games) for games in self._deals.values()), default=0)
        ranks = Counter(finish.rank for finish in finishes)
        interval = mean_interval(shares, self._seats(name), self._plan.adjusts_for_luck)
        behind = self.order[place + 1 :]
        last_played = max((game.match.stage for game in self._games[name]), default=1)
        return {
            "rank": place + 1,
            "stage": self._placings[name].stage or last_played,
            "games": len(finishes),
            "deals": len(shares),
            "wins": round(wins, 4),
            "win_share": round(clamp(fmean(shares or [0])), 4),
            "win_share_interval": [round(x, 4) for x in interval],
            "raw_win_share": round(wins / max(len(finishes), 1), 4),
            "mean_rank": round(fmean([finish.rank for finish in finishes] or [0]), 3),
            "places": [ranks[rank] for rank in range(1, max([seats, *ranks]) + 1)],
            "rating": round(self._ratings.rating(index), 1),
            "rating_interval": [round(x, 1) for x in self._ratings.interval(index)],
            "too_close_to_call": self._close_call(name, behind[0]) if behind else None,
        }

    def head_to_head(self) -> Json:
        """Return how often each entrant finished above each other. A tie is half."""
        table: Json = {}
        for name in self.order:
            met: Counter[str] = Counter()
            halves: Counter[str] = Counter()
            for game in self._games[name]:
                rank = game.of(name).rank
                for other in game.finishes:
                    met[other.name] += 1
                    halves[other.name] += (rank < other.rank) + (rank <= other.rank)
            table[name] = {
                other: {
                    "games": met[other],
                    "ahead": halves[other] / 2,
                    "share": round(halves[other] / 2 / met[other], 4),
                }
                for other in self.order
                if other != name and met[other]
            }
        return table

    def bracket(self) -> list[Json]:
        """Return each stage's tables and who went on from them, if the format has a bracket."""
        tables = self._format.bracket(self._plan, self._outcomes)
        return [
            {"stage": stage, "tables": list(map(self._table, in_stage))}
            for stage, in_stage in groupby(tables, lambda table: table.stage)
        ]

    def _table(self, table: BracketTable) -> Json:
        placed, advancing = table.entrants, table.advancing
        cut = self._gap(placed[advancing - 1], placed[advancing], table.stage)
        return {
            "entrants": placed,
            "win_shares": [round(clamp(self._share(name, table.stage)), 4) for name in placed],
            "advanced": placed[:advancing] if table.finished else [],
            "too_close_to_call": table.finished and not cut.is_clear,
        }

    def _sort_key(self, name: str) -> tuple[float, ...]:
        stage, place = self._placings[name].stage, self._placings[name].place
        rating = round(self._ratings.rating(self._index[name]), 3)
        return -(stage or 0), place, -round(clamp(self._share(name, stage)), 9), -rating

    def _close_call(self, ahead: str, behind: str) -> Json | None:
        stage = self._placings[ahead].stage
        if stage != self._placings[behind].stage:
            return None
        wins = self._gap(ahead, behind, stage)
        ratings = self._ratings.gap(self._index[ahead], self._index[behind], RATING_CONFIDENCE)
        both_behind = max(self._share(ahead, stage), 0) < 0.5 / self._seats(ahead)
        if wins.is_clear or (both_behind and ratings.is_clear):
            return None
        return {"with": behind, "more_deals": wins.more_deals}

    def _gap(self, ahead: str, behind: str, stage: int | None) -> Gap:
        shares = self._in_stage(ahead, stage), self._in_stage(behind, stage)
        return gap(*shares, self._seats(ahead), self._plan.adjusts_for_luck)

    def _in_stage(self, name: str, stage: int | None) -> dict[DealId, float]:
        """Return the entrant's share of each deal in one stage, or in all if `stage` is None."""
        shares = self._shares[name]
        return {deal: share for deal, share in shares.items() if stage in (None, deal[0])}

    def _share(self, name: str, stage: int | None) -> float:
        return fmean(self._in_stage(name, stage).values() or [0])

    def _seats(self, name: str) -> float:
        return fmean([len(self._deals[deal]) for deal in self._shares[name]] or [1])
