"""What all formats share: table sizes, seat rotations, shuffles and each game's seed."""

import hashlib
from collections.abc import Sequence
from math import ceil

from arena.tournament.outcomes import Match
from arena.tournament.plan import Plan


def table_sizes(seats: int, largest: int) -> list[int]:
    """Share seats among tables as full and as even as can be. Pairs take an odd one as a third."""
    count = min(ceil(seats / largest), seats // 2)
    size, larger = divmod(seats, count)
    return [size + 1] * larger + [size] * (count - larger)


def deal_matches(
    seed: int | str, stage: int, tables: Sequence[Sequence[str]], first_deal: int = 1
) -> list[Match]:
    """Return a deal for each table, as one game in each rotation of its seats.

    Who follows whom changes from deal to deal.
    """
    matches = []
    for deal, table in enumerate(tables, first_deal):
        order = shuffled(table, seed, "seats", stage, deal)
        for turn in range(len(order)):
            players = tuple(order[turn:] + order[:turn])
            matches.append(Match(stage=stage, deal=deal, rotation=turn + 1, players=players))
    return matches


def seed_of(match: Match, plan: Plan, salt: str) -> str:
    """Return a game's seed, which is that of its whole deal if the plan shares dice."""
    rotation = 0 if plan.shares_dice_at(match.players) else match.rotation
    stage = 1 if plan.comparison else match.stage  # whose two stages are to have the same dice
    return _hashed(plan.seed, salt, stage, match.deal, rotation)


def shuffled(names: Sequence[str], *key: object) -> list[str]:
    """Shuffle by hash, which unlike `random` will give the same order in every later Python."""
    return sorted(names, key=lambda name: _hashed(*key, name))


def _hashed(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=16).hexdigest()
