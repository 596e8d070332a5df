"""Who is ahead, and how sure that is."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations, groupby
from statistics import NormalDist, fmean

from arena.analysis.intervals import CONFIDENCE, Gap, clamp, gap, mean_interval
from arena.analysis.ratings import rate
from arena.engine.model.definition import Json
from arena.tournament.formats.interface import BracketTable, Placing
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import (
    DealId,
    Outcome,
    has_fitted_luck,
    in_order,
    luck_by_game,
    shares_by_deal,
    whole_deals,
)
from arena.tournament.plan import Plan
from arena.tournament.results.strengths import NO_STRENGTH, EntrantStrengths

# Two entrants that almost never win are told apart by their ratings. That is a second look at the
# same games, so it has to be far surer than 95% to leave the overall error rate near 5%.
RATING_CONFIDENCE = 0.999
# "More deals" would make a gap of the size seen clear this often.
POWER = 0.8
_FOR_POWER = 1 + NormalDist().inv_cdf(POWER) / NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Standings:
    """The entrants' order and figures.

    Counts, win shares and strengths take in every finished game. Ratings, and the intervals and
    verdicts of win shares, take in whole deals only.
    """

    def __init__(
        self,
        plan: Plan,
        outcomes: Mapping[str, Outcome],
        luck: Mapping[str, list[float]] | None = None,
    ) -> None:
        """`luck` is `luck_by_game` of these games, if that is already known."""
        self.plan, self.outcomes = plan, outcomes
        self._active = {entrant.name for entrant in plan.active}
        self.games = in_order(outcomes.values())
        self._index = {name: index for index, name in enumerate(plan.names)}
        self._games: dict[str, list[Outcome]] = {name: [] for name in plan.names}
        for game in self.games:
            for name in game.match.players:
                self._games[name].append(game)
        self._deals = whole_deals(self.games)
        self._most_seats = max(map(len, self._deals.values()), default=0)
        self.luck = luck_by_game(self._deals) if luck is None else luck
        self._is_fitted = has_fitted_luck(self.games)
        self.shares = shares_by_deal(self._deals, self.luck)
        self._share, self._seats = cache(self._find_share), cache(self._find_seats)
        ranks = [
            [{self._index[finish.name]: finish.rank for finish in game.finishes} for game in games]
            for games in self._deals.values()
        ]
        self._ratings = rate(len(plan.entrants), ranks)
        self._strengths = (
            EntrantStrengths(plan, self.games, self.luck) if plan.is_leaderboard else None
        )
        self._format = find_format(plan.format)
        placings = self._format.placings(plan, outcomes)
        self._placings = {name: placings.get(name, Placing()) for name in plan.names}
        self._ranked = sorted(filter(self._games.get, plan.names), key=self._sort_key)
        self.order = self._ranked + [name for name in plan.names if not self._games[name]]

    @property
    def anchor(self) -> Json | None:
        """The entrant and revision that stand at 1500 on a leaderboard, if any do."""
        anchor = self._strengths and self._strengths.anchor
        return anchor._asdict() if anchor else None

    def row(self, name: str) -> Json:
        """Return one entrant's figures, as results.json has them."""
        finishes = [game.of(name) for game in self._games[name]]
        shares, share = list(self.shares[name].values()), clamp(self._share(name, None))
        wins = sum(finish.win for finish in finishes)
        index, place = self._index[name], self.order.index(name)
        ranks = Counter(finish.rank for finish in finishes)
        adjusted = self.plan.adjusts_for_luck and any(each.luck is not None for each in finishes)
        low, high = mean_interval(shares, self._seats(name), adjusted, self._is_fitted)
        behind = self._ranked[place + 1 :]
        last_played = max((game.match.stage for game in self._games[name]), default=1)
        return {
            "rank": place + 1 if finishes else None,
            "stage": self._placings[name].stage or last_played,
            "games": len(finishes),
            "deals": len(shares),
            "wins": round(wins, 4),
            "win_share": round(share, 4),
            "win_share_interval": [round(min(low, share), 4), round(max(high, share), 4)],
            "raw_win_share": round(wins / max(len(finishes), 1), 4),
            "mean_rank": round(fmean([finish.rank for finish in finishes] or [0]), 3),
            "places": [ranks[rank] for rank in range(1, max([self._most_seats, *ranks]) + 1)],
            "rating": round(self._ratings.rating(index), 1),
            "rating_interval": [round(x, 1) for x in self._ratings.interval(index)],
            **(self._strengths.row(name) if self._strengths else NO_STRENGTH),
            "too_close_to_call": self._close_call(name, behind[0]) if behind else None,
        }

    def verdicts(self) -> list[Json]:
        """Return, for every two entrants that have played, whether the first is clearly ahead."""
        return [self._verdict(*pair) for pair in combinations(self._ranked, 2)]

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
        tables = self._format.bracket(self.plan, self.outcomes)
        return [
            {"stage": stage, "tables": list(map(self._table, in_stage))}
            for stage, in_stage in groupby(tables, lambda table: table.stage)
        ]

    def _table(self, table: BracketTable) -> Json:
        placed, advancing, stage = table.entrants, table.advancing, table.stage
        cut = self._gap(placed[advancing - 1], placed[advancing], stage)
        games = [game for game in self._games[placed[0]] if game.match.stage == stage]
        return {
            "entrants": placed,
            "games": len(games),
            "wins": [round(sum(game.of(name).win for game in games), 4) for name in placed],
            "win_shares": [round(clamp(self._share(name, stage)), 4) for name in placed],
            "advanced": placed[:advancing] if table.finished else [],
            "too_close_to_call": table.finished and not cut.is_clear,
        }

    def _sort_key(self, name: str) -> tuple[float, ...]:
        stage, place = self._placings[name].stage, self._placings[name].place
        return (
            -round(self._strengths.of(name), 3) if self._strengths else -(stage or 0),
            place,
            -round(clamp(self._share(name, stage)), 9),
            -round(self._ratings.rating(self._index[name]), 3),
            fmean(game.of(name).rank for game in self._games[name]),
        )

    def _close_call(self, ahead: str, behind: str) -> Json | None:
        if self._placings[ahead].stage != self._placings[behind].stage:
            return None
        verdict = self._verdict(ahead, behind)
        return None if verdict["clear"] else {"with": behind, "more_deals": verdict["more_deals"]}

    def _verdict(self, ahead: str, behind: str) -> Json:
        if self._strengths:
            found = self._strengths.gap(ahead, behind)
            is_clear = found.is_clear
        else:
            stage = self._placings[behind].stage  # in a knockout, the last that both played
            found = self._gap(ahead, behind, stage)
            ratings = self._ratings.gap(self._index[ahead], self._index[behind], RATING_CONFIDENCE)
            both_behind = max(self._share(ahead, stage), 0) < 0.5 / self._seats(ahead)
            is_clear = found.is_clear or (both_behind and ratings.is_clear)
        more = None
        if not is_clear and {ahead, behind} <= self._active:  # the retired get no more deals
            more = replace(found, margin=found.margin * _FOR_POWER).more_deals
        return {"ahead": ahead, "behind": behind, "clear": bool(is_clear), "more_deals": more}

    def _gap(self, ahead: str, behind: str, stage: int | None) -> Gap:
        shares = self._in_stage(ahead, stage), self._in_stage(behind, stage)
        return gap(*shares, self._seats(ahead), self.plan.adjusts_for_luck, self._is_fitted)

    def _in_stage(self, name: str, stage: int | None) -> dict[DealId, float]:
        """Return the entrant's share of each deal in one stage, or in all if `stage` is None."""
        shares = self.shares[name]
        return {deal: share for deal, share in shares.items() if stage in (None, deal[0])}

    def _find_share(self, name: str, stage: int | None) -> float:
        """Return the mean of the entrant's deals, where part of a deal counts as that part."""
        shares = list(self._in_stage(name, stage).values())
        weights = [1.0] * len(shares)
        for game in self._games[name]:
            if game.match.deal_id not in self._deals and stage in (None, game.match.stage):
                shares.append(game.of(name).win - (game.of(name).luck or 0.0))
                weights.append(1 / len(game.finishes))
        return fmean(shares, weights) if shares else 0.0

    def _find_seats(self, name: str) -> float:
        return fmean([len(self._deals[deal]) for deal in self.shares[name]] or [1])
