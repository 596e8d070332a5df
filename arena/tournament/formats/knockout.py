"""The knockout: the better half of each table goes on, until one table is left."""

from collections.abc import Iterator, Mapping
from math import ceil
from statistics import fmean

from arena.tournament.formats.interface import (
    BracketTable,
    Outcomes,
    Placing,
    Stage,
    TournamentFormat,
)
from arena.tournament.formats.scheduling import deal_matches, shuffled, table_sizes
from arena.tournament.outcomes import Match, Outcome, luck_by_game, whole_deals
from arena.tournament.plan import Plan


class Knockout(TournamentFormat):
    """Ranks by the bracket. Within a stage, each table keeps its players for all its deals."""

    label = "Knockout"
    description = "The better half of each table goes on."

    def stages(self, plan: Plan, outcomes: Outcomes) -> Iterator[Stage]:
        for tables, matches in _draws(plan, outcomes):
            still_in = (name for table in tables for name in table)
            yield Stage(matches, frozenset(still_in if len(tables) > 1 else ()))

    def games_planned(self, plan: Plan) -> int:
        field = len(plan.entrants)
        games = field * plan.deals
        while len(sizes := table_sizes(field, plan.table_size)) > 1:
            field = sum(map(_half, sizes))
            games += field * plan.deals
        return games

    def placings(self, plan: Plan, outcomes: Outcomes) -> Mapping[str, Placing]:
        """Return the last stage that each entrant reached, and its place at its table there."""
        return {
            name: Placing(place if table.begun else 0, table.stage)
            for table in self.bracket(plan, outcomes)
            for place, name in enumerate(table.entrants)
        }

    def bracket(self, plan: Plan, outcomes: Outcomes) -> list[BracketTable]:
        bracket = []
        for stage, (tables, matches) in enumerate(_draws(plan, outcomes), 1):
            for table in tables:
                games = _games_at(table, matches, outcomes)
                advancing = _half(len(table)) if len(tables) > 1 else 1
                finished = len(games) == len(table) * plan.deals
                placed = _best_first(table, games)
                bracket.append(BracketTable(stage, placed, advancing, finished, bool(games)))
        return bracket


def _draws(plan: Plan, outcomes: Outcomes) -> Iterator[tuple[list[list[str]], list[Match]]]:
    """Yield each stage's tables and games, as far as the results decide them."""
    field, stage = shuffled(plan.names, plan.seed, "draw"), 1
    while True:
        tables = _snaked(field, len(table_sizes(len(field), plan.table_size)))
        matches = deal_matches(plan.seed, stage, tables * plan.deals)
        yield tables, matches
        if len(tables) == 1 or any(match.id not in outcomes for match in matches):
            return
        halves = [
            _best_first(table, _games_at(table, matches, outcomes))[: _half(len(table))]
            for table in tables
        ]
        places = range(max(map(len, halves)))
        field = [half[place] for place in places for half in halves if place < len(half)]
        stage += 1


def _half(seats: int) -> int:
    return ceil(seats / 2)


def _games_at(table: list[str], matches: list[Match], outcomes: Outcomes) -> list[Outcome]:
    ids = (match.id for match in matches if match.players[0] in table)
    return [outcomes[game] for game in ids if game in outcomes]


def _best_first(table: list[str], games: list[Outcome]) -> list[str]:
    """Sort a table by win share, then by mean place, then by net worth."""
    fitted = luck_by_game(whole_deals(games))

    def adjusted_win(game: Outcome, name: str) -> float:
        finish, luck = game.of(name), fitted.get(game.match.id)
        return finish.win - (luck[game.match.players.index(name)] if luck else finish.luck or 0.0)

    def standing(name: str) -> tuple[float, float, float]:
        finishes = [game.of(name) for game in games]
        return (
            -round(fmean(adjusted_win(game, name) for game in games), 9),
            fmean(finish.rank for finish in finishes),
            -fmean(finish.net_worth for finish in finishes),
        )

    return sorted(table, key=standing) if games else table


def _snaked(field: list[str], count: int) -> list[list[str]]:
    """Deal the field to tables there and back again, so that its best are kept apart."""
    tables: list[list[str]] = [[] for _ in range(count)]
    for place, name in enumerate(field):
        lap, step = divmod(place, count)
        tables[-1 - step if lap % 2 else step].append(name)
    return tables
