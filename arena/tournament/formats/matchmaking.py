"""Draws a leaderboard's next tables: those who lack deals, with the rivals nearest to them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, islice, permutations
from math import sqrt

from arena.analysis.strength import ANCHOR, Evidence, Finish, Player
from arena.tournament.formats.interface import Outcomes
from arena.tournament.formats.scheduling import shuffled
from arena.tournament.outcomes import Outcome, in_order
from arena.tournament.plan import Plan

FIRST_DEALS = 2  # before a newcomer's strength is first guessed. Each later draw doubles its deals.
# Those, and one later deal in this many, have rivals from all over the field: beating neighbours
# does not show how surely one beats the weak.
WIDE_EVERY = 3
# A rival counts as this many points further away if it...
REPEAT_POINTS = 300  # has sat in all of the entrant's deals of this run
DOUBT_POINTS = 300  # has not played yet, and less as it plays
SETTLED_POINTS = 150  # lacks no deal itself, so that seating it saves no later table
GOLDEN = (sqrt(5) - 1) / 2  # its multiples spread evenly over 0 to 1, however many are taken


def finishes_of(game: Outcome, luck: list[float] | None = None) -> list[Finish]:
    """Return a game as the fit takes it, with the given luck or else the game's own."""
    luck = luck or [seat.luck or 0.0 for seat in game.finishes]
    return [
        Finish(Player(seat.name, seat.revision), seat.rank, seat.win, own)
        for seat, own in zip(game.finishes, luck, strict=True)
    ]


class Matchmaker:
    """Follows the results, and draws tables from the strengths that they show."""

    def __init__(self) -> None:
        self._evidence = Evidence()
        self._games_seen = 0

    def draw(
        self, plan: Plan, outcomes: Outcomes, lacking: Mapping[str, int]
    ) -> list[tuple[str, ...]]:
        """Return the tables to play before the strengths are looked at again."""
        for game in in_order(islice(outcomes.values(), self._games_seen, None)):
            self._evidence.add(game.match.deal_id, finishes_of(game))
        self._games_seen = len(outcomes)
        fit = self._evidence.fit()
        newest = {each.name: each for each in sorted(fit.index, key=lambda p: p.revision or 0)}
        # Rounded, so that the order in which games finished cannot tip a choice.
        strengths = {name: round(fit.of(player), 3) for name, player in newest.items()}
        sat = self._evidence.deals_by_player()
        deals = {name: sat[fit.index[player]] for name, player in newest.items()}
        draw = _Draw(plan, lacking, strengths, deals)
        step = max(FIRST_DEALS, plan.deals - max(lacking.values()))
        return list(draw.tables(step))


class _Draw:
    """One draw of tables, each around the entrant that is owed the most deals."""

    def __init__(
        self,
        plan: Plan,
        lacking: Mapping[str, int],
        strengths: Mapping[str, float],
        deals: Mapping[str, float],
    ) -> None:
        self._plan, self._lacking, self._strengths = plan, Counter(lacking), strengths
        self._field = sorted(entrant.name for entrant in plan.active)
        self._doubt = {name: DOUBT_POINTS / sqrt(1 + deals.get(name, 0)) for name in self._field}
        on_board = {name for run in plan.runs if run.ended for t in run.tables for name in t}
        self._established = {
            name
            for name in self._field
            if name in strengths and (name in on_board or name not in lacking)
        }
        self._met: Counter[tuple[str, str]] = Counter()
        self._sat: Counter[str] = Counter()
        for table in () if plan.runs[-1].ended else plan.runs[-1].tables:
            self._note(table)
        known = sorted(strengths[name] for name in self._field if name in strengths) or [ANCHOR]
        self._spread = (known[int((0.5 + n * GOLDEN) % 1 * len(known))] for n in count())

    def tables(self, step: int) -> Iterator[tuple[str, ...]]:
        """Yield tables until each entrant has `step` more deals, or all that it lacked."""
        owed = Counter({name: min(step, deals) for name, deals in self._lacking.items()})
        while owed := +owed:
            order = shuffled(self._field, self._plan.seed, len(self._plan.runs), self._sat.total())
            table = self._table(max(order, key=owed.__getitem__), order)
            self._note(table)
            owed.subtract(table)
            self._lacking.subtract(table)
            yield table

    def _table(self, entrant: str, field: list[str]) -> tuple[str, ...]:
        table, size = [entrant], min(self._plan.table_size, len(field))
        deal = self._sat[entrant] + 1
        is_wide = entrant not in self._strengths or (deal > WIDE_EVERY and deal % WIDE_EVERY == 0)
        while len(table) < size:
            rivals = [name for name in field if name not in table]
            if len(table) == size - 1 and self._established.isdisjoint(table):
                # Newcomers who met only each other would have no place on the scale.
                rivals = [name for name in rivals if name in self._established] or rivals
            aim = next(self._spread) if is_wide else self._strengths[entrant]
            table.append(min(rivals, key=lambda rival: self._distance(entrant, aim, rival)))
        return tuple(table)

    def _distance(self, entrant: str, aim: float, rival: str) -> float:
        points = abs(self._strengths.get(rival, aim) - aim)
        points += REPEAT_POINTS * self._met[entrant, rival] / (self._sat[entrant] + 1)
        return points + (0 if self._lacking[rival] > 0 else SETTLED_POINTS + self._doubt[rival])

    def _note(self, table: tuple[str, ...]) -> None:
        self._sat.update(table)
        self._met.update(permutations(table, 2))
