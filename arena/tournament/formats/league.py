"""The league: one stage, in which every entrant plays the same number of deals."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, permutations

from arena.tournament.formats.interface import Outcomes, Stage, TournamentFormat
from arena.tournament.formats.scheduling import deal_matches, shuffled, table_sizes
from arena.tournament.plan import Plan


class League(TournamentFormat):
    """Ranks by win share, and can be extended with more deals."""

    label = "League"
    description = "Everyone meets everyone about equally."

    def stages(self, plan: Plan, outcomes: Outcomes) -> Iterator[Stage]:
        yield Stage(deal_matches(plan.seed, 1, league_tables(plan)))

    def games_planned(self, plan: Plan) -> int:
        return len(plan.entrants) * plan.deals

    def extended(self, stored: Plan, wanted: Plan) -> Plan | None:
        if wanted.deals <= stored.deals:
            return None
        history = (*stored.extended_from, stored.deals)
        return stored.model_copy(update={"deals": wanted.deals, "extended_from": history})


def league_tables(plan: Plan) -> list[list[str]]:
    """Return a table for each deal, so that each entrant plays `deals` of them.

    Each meets the others about equally often.
    """
    names = plan.names
    if len(names) <= plan.table_size:
        return [names] * plan.deals
    played: Counter[str] = Counter()
    met: Counter[tuple[str, str]] = Counter()
    tables = []
    batches = (now - was for was, now in pairwise((0, *plan.extended_from, plan.deals)))
    sizes = (size for more in batches for size in table_sizes(len(names) * more, plan.table_size))
    for index, size in enumerate(sizes):
        waiting = shuffled(names, plan.seed, "table", index)
        table: list[str] = []
        familiar = dict.fromkeys(names, 0)
        while len(table) < size:
            chosen = min(waiting, key=lambda name: (played[name], familiar[name]))
            waiting.remove(chosen)
            table.append(chosen)
            for name in waiting:
                familiar[name] += met[name, chosen] ** 2
        played.update(table)
        met.update(permutations(table, 2))
        tables.append(table)
    return tables
