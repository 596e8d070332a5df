"""Who is ahead, and how sure that is."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean

from arena.analysis.intervals import Gap, clamp, gap, mean_interval
from arena.analysis.ratings import rate
from arena.engine.model.definition import Json
from arena.tournament.formats.schedule import Stage, better_half, placings, stages, table_games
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
        self._stages = list(stages(plan, outcomes)) if plan.format == "knockout" else []
        # The last stage that each reached, and its place at its table there.
        self._reached = dict.fromkeys(plan.names, (1, 0)) | {
            name: (stage.number, place)
            for stage in self._stages
            for table in stage.tables
            for place, name in enumerate(placings(stage, table, outcomes))
        }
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
        return {
            "rank": place + 1,
            "stage": self._reached[name][0],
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
        return [
            {"stage": stage.number, "tables": [self._table(stage, t) for t in stage.tables]}
            for stage in self._stages
        ]

    def _table(self, stage: Stage, table: list[str]) -> Json:
        placed = placings(stage, table, self._outcomes)
        played = len(table_games(stage, table, self._outcomes)) == len(table) * self._plan.deals
        through = better_half(placed) if len(stage.tables) > 1 else placed[:1]
        cut = self._gap(through[-1], placed[len(through)], stage.number)
        return {
            "entrants": placed,
            "win_shares": [round(clamp(self._share(name, stage.number)), 4) for name in placed],
            "advanced": through if played else [],
            "too_close_to_call": played and not cut.is_clear,
        }

    def _sort_key(self, name: str) -> tuple[float, ...]:
        stage, place = self._reached[name]
        rating = round(self._ratings.rating(self._index[name]), 3)
        return -stage, place, -round(clamp(self._share(name, stage)), 9), -rating

    def _close_call(self, ahead: str, behind: str) -> Json | None:
        stage = self._reached[ahead][0]
        if stage != self._reached[behind][0]:
            return None
        wins = self._gap(ahead, behind, stage)
        ratings = self._ratings.gap(self._index[ahead], self._index[behind], RATING_CONFIDENCE)
        both_behind = max(self._share(ahead, stage), 0) < 0.5 / self._seats(ahead)
        if wins.is_clear or (both_behind and ratings.is_clear):
            return None
        return {"with": behind, "more_deals": wins.more_deals}

    def _gap(self, ahead: str, behind: str, stage: int) -> Gap:
        shares = self._in_stage(ahead, stage), self._in_stage(behind, stage)
        return gap(*shares, self._seats(ahead), self._plan.adjusts_for_luck)

    def _in_stage(self, name: str, stage: int) -> dict[DealId, float]:
        return {deal: share for deal, share in self._shares[name].items() if deal[0] == stage}

    def _share(self, name: str, stage: int) -> float:
        return fmean(self._in_stage(name, stage).values() or [0])

    def _seats(self, name: str) -> float:
        return fmean([len(self._deals[deal]) for deal in self._shares[name]] or [1])
