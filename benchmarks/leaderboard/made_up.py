"""Made-up fields whose true strengths are known, played through the real formats."""

from collections.abc import Sequence
from dataclasses import dataclass
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, softmax

from arena.analysis.strength import ANCHOR, ELO, Array
from arena.players.usage import SeatUsage
from arena.tournament.formats import matchmaking
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import Match, Outcome, SeatResult
from arena.tournament.plan import Entrant, Plan

FOUNDERS, SEATS = 4, 4
DICE = 0.85  # the part of a game's variance that is dice
SHARED_DICE = 0.3  # the part of that which a seat keeps through a deal's rotations
LUCK_SLOPE = 2.2  # of the luck model, which sees the dice and takes all players for equals
GUMBEL_SPREAD = np.pi / 6**0.5
BIG_LEAGUE = 120_000  # games
_USAGE = SeatUsage()


@dataclass(frozen=True, slots=True)
class World:
    """How a field is drawn, and how its games go."""

    spread: float = 200  # of skill, in points
    # If not, noise is normal, some players are streakier, styles beat each other in a circle, and
    # the first seat is the best.
    follows_model: bool = True
    luck: bool = True


class Field:
    """Entrants of known skill, of which the first is the banker."""

    def __init__(self, world: World, size: int, seed: int) -> None:
        self.world, self.seed, self._rng = world, seed, np.random.default_rng(seed)
        self.names = ["banker", *(f"E{number}" for number in range(1, size))]
        self._index = {name: index for index, name in enumerate(self.names)}
        self._skill = self._rng.normal(0, world.spread / ELO, size)
        self._streakiness = self._rng.uniform(0.8, 1.25, size)
        self._style = self._rng.uniform(0, 2 * np.pi, size)

    def plan(self, format: str, size: int, deals: int) -> Plan:
        players = ["banker", *["remote"] * (size - 1)]
        entrants = [Entrant(name=n, player=p) for n, p in zip(self.names, players, strict=False)]
        return Plan(format=format, deals=deals, seed=self.seed, entrants=tuple(entrants))

    def play(self, plan: Plan, outcomes: dict[str, Outcome]) -> Plan:
        """Play what the plan has left into `outcomes`, and return the plan as it is stored then."""
        for stage in find_format(plan.format).stages(plan, outcomes):
            plan = stage.plan or plan
            for size in {len(match.players) for match in stage.matches}:
                matches = [match for match in stage.matches if len(match.players) == size]
                outcomes |= {game.match.id: game for game in self._outcomes(matches)}
        return plan

    def grow(self, deals: int) -> tuple[Plan, dict[str, Outcome], list[int]]:
        """Add the entrants one at a time. Return the plan, the games and each run's count."""
        whole = self.plan("leaderboard", len(self.names), deals)
        plan, outcomes, counts = whole, dict[str, Outcome](), list[int]()
        # One for all the runs, which saves adding up the earlier games again in each.
        with mock.patch.object(matchmaking, "Matchmaker", return_value=matchmaking.Matchmaker()):
            for size in range(FOUNDERS, len(self.names) + 1):
                plan = plan.model_copy(update={"entrants": whole.entrants[:size]})
                plan = self.play(plan, outcomes)
                counts.append(len(outcomes) - sum(counts))
        return plan, outcomes, counts

    def truth(self) -> Array:
        """Return the true strengths: the skills, or else the fit to one vast league."""
        values, size = self._skill, len(self.names)
        if not self.world.follows_model:
            tables = self._rng.integers(size, size=(BIG_LEAGUE * 5 // 4, SEATS))
            tables = tables[(np.diff(np.sort(tables)) > 0).all(axis=1)]
            scores = self._scores(tables, self._rng.normal(size=tables.shape))
            wins = np.bincount(tables[np.arange(len(tables)), scores.argmax(axis=1)], None, size)
            weights = np.exp(values)
            for _ in range(30):  # Zermelo's iteration, which shares no code with the fit under test
                each = np.repeat(1 / weights[tables].sum(axis=1), SEATS)
                weights = np.maximum(wins, 0.5) / np.bincount(tables.ravel(), each, size)
            values = np.log(weights)
        return np.asarray(ANCHOR + ELO * (values - values[0]))

    def _scores(self, tables: NDArray[np.int64], dice: Array) -> Array:
        noise = DICE**0.5 * dice + (1 - DICE) ** 0.5 * self._rng.normal(size=dice.shape)
        if self.world.follows_model:
            return np.asarray(self._skill[tables] - np.log(-np.log(ndtr(noise))))
        style = self._style[tables]
        matchups = np.sin(style[:, :, None] - style[:, None, :]).sum(axis=2) * 15 / ELO
        seats = np.linspace(20, -20, tables.shape[1]) / ELO
        noise *= GUMBEL_SPREAD * self._streakiness[tables]
        return np.asarray(self._skill[tables] + matchups + seats + noise)

    def _outcomes(self, matches: Sequence[Match]) -> list[Outcome]:
        tables = np.array([[self._index[name] for name in match.players] for match in matches])
        _, deals = np.unique([match.deal for match in matches], return_inverse=True)
        shared, own = self._rng.normal(size=(2, *tables.shape))
        dice = SHARED_DICE**0.5 * shared[deals] + (1 - SHARED_DICE) ** 0.5 * own
        ranks = (-self._scores(tables, dice)).argsort().argsort() + 1
        luck = (softmax(LUCK_SLOPE * dice, axis=1) - 1 / tables.shape[1]) * self.world.luck
        return list(map(_outcome, matches, ranks.tolist(), luck.tolist()))


def _outcome(match: Match, ranks: list[int], luck: list[float]) -> Outcome:
    finishes = [
        SeatResult(
            name=name,
            seat="",
            rank=rank,
            net_worth=0,
            win=rank == 1,
            luck=own,
            tally=_USAGE,
            actions={},
            earlier_revisions=[],
        )
        for name, rank, own in zip(match.players, ranks, luck, strict=True)
    ]
    return Outcome(match=match, seed="", rounds=1, ending="", finishes=finishes, transfers=[])
