"""Who sits with whom, and with which seed. The schedule follows from the plan and the results."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from math import ceil
from statistics import fmean

from arena.tournament.outcomes import Match, Outcome
from arena.tournament.plan import Plan


@dataclass(frozen=True, slots=True)
class Stage:
    """Games that can all be played at once.

    A league has one stage. In a knockout's, each table keeps its players for all its deals.
    """

    number: int
    matches: list[Match]
    tables: list[list[str]]

    def needs(self, name: str, outcomes: Mapping[str, Outcome]) -> bool:
        """Return whether the entrant has a game left here, or may have one in a later stage."""
        own = [match for match in self.matches if name in match.players]
        return bool(own) and (len(self.tables) > 1 or any(m.id not in outcomes for m in own))


def stages(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[Stage]:
    """Yield the stages, as far as the results so far decide them."""
    if plan.format == "league":
        yield Stage(1, deal_matches(plan.seed, 1, league_tables(plan)), [])
        return
    field, number = shuffled(plan.names, plan.seed, "draw"), 1
    while True:
        tables = _snaked(field, len(table_sizes(len(field), plan.table_size)))
        stage = Stage(number, deal_matches(plan.seed, number, tables * plan.deals), tables)
        yield stage
        if len(tables) == 1 or any(match.id not in outcomes for match in stage.matches):
            return
        halves = [better_half(placings(stage, table, outcomes)) for table in tables]
        places = range(max(map(len, halves)))
        field = [half[place] for place in places for half in halves if place < len(half)]
        number += 1


def games_planned(plan: Plan) -> int:
    field = len(plan.entrants)
    games = field * plan.deals
    while plan.format == "knockout" and len(sizes := table_sizes(field, plan.table_size)) > 1:
        field = sum(ceil(size / 2) for size in sizes)
        games += field * plan.deals
    return games


def table_sizes(seats: int, largest: int) -> list[int]:
    """Share seats among tables as full and as even as can be. Pairs take an odd one as a third."""
    count = min(ceil(seats / largest), seats // 2)
    size, larger = divmod(seats, count)
    return [size + 1] * larger + [size] * (count - larger)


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


def deal_matches(seed: int | str, stage: int, tables: Sequence[Sequence[str]]) -> list[Match]:
    """Return a deal for each table, as one game in each rotation of its seats.

    Who follows whom changes from deal to deal.
    """
    matches = []
    for deal, table in enumerate(tables, 1):
        order = shuffled(table, seed, "seats", stage, deal)
        for turn in range(len(order)):
            players = tuple(order[turn:] + order[:turn])
            matches.append(Match(stage=stage, deal=deal, rotation=turn + 1, players=players))
    return matches


def seed_of(match: Match, plan: Plan, salt: str) -> str:
    """Return a game's seed, which is that of its whole deal if the plan shares dice."""
    return _hashed(plan.seed, salt, *match.deal_id, 0 if plan.shares_dice else match.rotation)


def placings(stage: Stage, table: list[str], outcomes: Mapping[str, Outcome]) -> list[str]:
    """Sort a knockout table, best first: by win share, then mean place, then net worth."""
    games = table_games(stage, table, outcomes)

    def standing(name: str) -> tuple[float, float, float]:
        finishes = [game.of(name) for game in games]
        return (
            -round(fmean(finish.adjusted_win for finish in finishes), 9),
            fmean(finish.rank for finish in finishes),
            -fmean(finish.net_worth for finish in finishes),
        )

    return sorted(table, key=standing) if games else table


def table_games(stage: Stage, table: list[str], outcomes: Mapping[str, Outcome]) -> list[Outcome]:
    ids = (match.id for match in stage.matches if match.players[0] in table)
    return [outcomes[game] for game in ids if game in outcomes]


def better_half(placed: list[str]) -> list[str]:
    return placed[: ceil(len(placed) / 2)]


def shuffled(names: Sequence[str], *key: object) -> list[str]:
    """Shuffle by hash, which unlike `random` will give the same order in every later Python."""
    return sorted(names, key=lambda name: _hashed(*key, name))


def _snaked(field: list[str], count: int) -> list[list[str]]:
    """Deal the field to tables there and back again, so that its best are kept apart."""
    tables: list[list[str]] = [[] for _ in range(count)]
    for place, name in enumerate(field):
        lap, step = divmod(place, count)
        tables[-1 - step if lap % 2 else step].append(name)
    return tables


def _hashed(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=16).hexdigest()
