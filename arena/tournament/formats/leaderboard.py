"""The leaderboard: a field that grows, in which only those who lack deals cause games."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from math import ceil

from arena.tournament.formats.interface import Outcomes, Stage, TournamentFormat
from arena.tournament.formats.league import league_tables
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.outcomes import game_id
from arena.tournament.plan import Plan, Run

Table = tuple[str, ...]


class Leaderboard(TournamentFormat):
    """Ranks by strength. Its tables hang on results and on edits, so the plan keeps them.

    The first run is a league. A later one is drawn a few deals at a time.
    """

    label = "Leaderboard"
    description = "Entrants can be added later, and play those nearest to them."
    in_browser = False

    def stages(self, plan: Plan, outcomes: Outcomes) -> Iterator[Stage]:
        from arena.tournament.formats.matchmaking import Matchmaker  # loads numpy

        matchmaker = Matchmaker()
        while True:
            unplayed = list(_unplayed(plan, outcomes))
            if not unplayed and (lacking := deals_lacking(plan)):
                tables = matchmaker.draw(plan, outcomes, lacking) if plan.runs else _league(plan)
                plan = _with_tables(plan, tables)
                unplayed = list(_unplayed(plan, outcomes))
            if not unplayed:
                ending = {"ended": True, "deals": plan.deals}
                runs = tuple(r if r.ended else r.model_copy(update=ending) for r in plan.runs)
                yield Stage([], plan=plan.model_copy(update={"runs": runs}))
                return
            matches = [
                match
                for number, deal, table, ids in unplayed
                for match in deal_matches(plan.seed, number, [table], first_deal=deal)
                if match.id in ids
            ]
            later = [entrant.name for entrant in plan.active] if deals_lacking(plan) else []
            yield Stage(matches, frozenset(later), plan)
            if any(match.id not in outcomes for match in matches):
                return

    def games_planned(self, plan: Plan) -> int:
        """Return the games drawn and those to come, of which several newcomers may need more."""
        drawn, lacking, field = _games_drawn(plan), deals_lacking(plan).values(), len(plan.active)
        if not lacking or not plan.runs:
            return drawn + sum(lacking)
        size = min(plan.table_size, field)
        sharing = size - (len(lacking) < field)
        return drawn + size * max(*lacking, ceil(sum(lacking) / max(sharing, 1)))


def deals_lacking(plan: Plan) -> dict[str, int]:
    """Return how many deals are still to be drawn for each entrant that lacks any."""
    held: Counter[str] = Counter()
    for number, run in enumerate(plan.runs, 1):
        dropped, tables = set(run.dropped), list(run.tables)
        for deal, table in enumerate(run.tables, 1) if dropped else ():
            if not dropped.isdisjoint(_ids(number, deal, table)):
                tables[deal - 1] = ()
        held.update(chain(*tables))
    names = (entrant.name for entrant in plan.active)
    return {name: plan.deals - held[name] for name in names if held[name] < plan.deals}


def without_retired(plan: Plan, outcomes: Outcomes) -> Plan:
    """Return the plan with the unplayed games of retired or removed entrants dropped.

    One that comes back gets those of a run still under way. An ended run's seeds are public.
    """
    active = {entrant.name for entrant in plan.active}
    runs = [run if run.ended else run.model_copy(update={"dropped": ()}) for run in plan.runs]
    restored = plan.model_copy(update={"runs": tuple(runs)})
    for number, _, table, ids in _unplayed(restored, outcomes):
        if not active.issuperset(table):
            run = runs[number - 1]
            runs[number - 1] = run.model_copy(update={"dropped": (*run.dropped, *ids)})
    return plan.model_copy(update={"runs": tuple(runs)})


def seated_in(plan: Plan, games: Collection[str]) -> set[str]:
    """Return the entrants of the games with these ids."""
    return {
        name
        for number, run in enumerate(plan.runs, 1)
        for deal, table in enumerate(run.tables, 1)
        if any(game in games for game in _ids(number, deal, table))
        for name in table
    }


def league_as_run(league: Plan) -> Run:
    """Return a finished league as the first run of a leaderboard."""
    return Run(tables=tuple(_league(league)), ended=True, deals=league.deals, was_league=True)


def _league(plan: Plan) -> list[Table]:
    return list(map(tuple, league_tables(plan.model_copy(update={"entrants": plan.active}))))


def _with_tables(plan: Plan, tables: list[Table]) -> Plan:
    """Add tables to the run that is under way, or begin a run with them."""
    *earlier, last = plan.runs if plan.runs and not plan.runs[-1].ended else (*plan.runs, Run())
    last = last.model_copy(update={"tables": (*last.tables, *tables)})
    return plan.model_copy(update={"runs": (*earlier, last)})


def _ids(run: int, deal: int, table: Table) -> list[str]:
    return [game_id(run, deal, turn + 1) for turn in range(len(table))]


def _games_drawn(plan: Plan) -> int:
    return sum(sum(map(len, run.tables)) - len(run.dropped) for run in plan.runs)


def _unplayed(plan: Plan, outcomes: Outcomes) -> Iterator[tuple[int, int, Table, list[str]]]:
    """Yield the run, number and table of each deal with games to play, and those games' ids."""
    left = _games_drawn(plan) - len(outcomes)
    for number, run in reversed(list(enumerate(plan.runs, 1))):
        dropped = set(run.dropped)
        for deal, table in enumerate(run.tables, 1) if left > 0 else ():
            ids = _ids(number, deal, table)
            if wanted := [game for game in ids if game not in outcomes and game not in dropped]:
                left -= len(wanted)
                yield number, deal, table, wanted
