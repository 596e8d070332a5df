"""Strengths on an Elo scale, fitted to who won with luck taken off, whoever met whom.

A player's chance of winning a game is taken to be its weight over the sum of the table's weights,
and 400 points are a factor of ten in weight. docs/leaderboard.md gives the method.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.intervals import Gap, Interval, quantile

Array = NDArray[np.float64]

ANCHOR = 1500.0
ELO = 400 / math.log(10)
# Before any game, a strength is the field's mean, and a bot's revision its last, give or take this.
FIELD_SPREAD, REVISION_SPREAD = 800 / ELO, 200 / ELO
# All of a player's finishing places weigh as this many duels, to order those who never win.
PLACES_WEIGHT = 2.0
# Luck is taken off in full where a win has this variance or more, as at a chance of 11 to 89%.
OPEN_GAME = 0.1
# It moves a strength this far at most: it can leave fewer wins than none, which no strength fits.
MOST_LUCK = 200 / ELO
# The spread that the deals show is topped up by that of unrelated games, as if by this many deals.
DEALS_GUESSED = 0.2
# Some players do better than the model says against the strong, and others against the weak: their
# strength has a slope in their rivals'. Before any game, slopes have this variance, give or take.
USUAL_SLOPES, SLOPES_DOUBT = 0.005, 0.02
# A strength is in doubt by a slope times the gap between its rivals and the whole field, up to a
# limit in points. That slope is so many times those that the games show, and never under the least.
SLOPES_ALLOWED, LEAST_SLOPE, MOST_RIVALS_DOUBT = 2.25, 0.06, 50.0
MOST_STEPS = 50


class Player(NamedTuple):
    """What has a strength of its own: an entrant, as one revision of its bot played for it."""

    name: str
    revision: int | None = None


class Finish(NamedTuple):
    """How a player did in one game."""

    player: Player
    rank: int
    win: float
    luck: float


@dataclass(frozen=True, slots=True)
class Strengths:
    """Fitted strengths, and what is needed to say how sure they are."""

    index: Mapping[Player, int]
    values: Array
    covariance: Array  # from the chance in the games
    doubt: Array  # the variance that comes on top, from the choice of rivals
    deals: Array  # for each player, in all of its revisions, and then for the anchor
    lean: Array  # likewise: see `_Model.lean`

    def of(self, player: Player) -> float:
        return float(self.values[self.index[player]])

    def interval(self, player: Player) -> Interval:
        """Return the 95% interval of a strength, as measured from the anchor."""
        at, strength = self.index[player], self.of(player)
        variance = max(0.0, self.covariance[at, at]) + self.doubt[at]
        margin = quantile(min(self.deals[at], self.deals[-1]) + 1) * math.sqrt(variance)
        return strength - self._rise(margin, -1, at), strength + self._rise(margin, at, -1)

    def gap(self, ahead: Player, behind: Player) -> Gap:
        first, second, spread = self.index[ahead], self.index[behind], self.covariance
        variance = spread[first, first] + spread[second, second] - 2 * spread[first, second]
        deals = int(min(self.deals[first], self.deals[second]))
        margin = self._rise(quantile(deals + 1) * math.sqrt(max(0.0, variance)), second, first)
        return Gap(self.of(ahead) - self.of(behind), margin if deals > 1 else math.inf, deals)

    def _rise(self, margin: float, player: int, against: int) -> float:
        """Return how far one player may be above its fit against another.

        One that never wins may be any weaker but not much stronger, so a margin shrinks that way.
        """
        (own, skew), (other, other_skew) = self.lean[player], self.lean[against]
        # To the second order, this is where the likelihood falls as far as at a normal's margin.
        rate = float(skew - other_skew) / float(own + other) ** 2 / (3 * ELO)
        return math.log1p(rate * margin) / rate if rate > 0 else margin


class Evidence:
    """Games added up by deal, from which strengths can be fitted at any time."""

    def __init__(self) -> None:
        self.index: dict[Player, int] = {}
        self._rows: dict[tuple[Hashable, frozenset[int]], int] = {}  # by deal and table
        self._wins: dict[tuple[int, int], float] = defaultdict(float)  # by row and player
        self._luck: dict[tuple[int, int], float] = defaultdict(float)
        self._above: dict[tuple[int, int], int] = defaultdict(int)

    def add(self, deal: Hashable, game: Sequence[Finish]) -> None:
        seats = {self.index.setdefault(each.player, len(self.index)): each for each in game}
        row = self._rows.setdefault((deal, frozenset(seats)), len(self._rows))
        for player, finish in seats.items():
            self._wins[row, player] += finish.win
            self._luck[row, player] += finish.luck
        for (first, one), (second, other) in combinations(seats.items(), 2):
            self._above[first, second] += one.rank <= other.rank
            self._above[second, first] += other.rank <= one.rank

    def deals_by_player(self) -> Counter[int]:
        """Return how many deals each player sat in, by its index."""
        return Counter(player for _, player in self._wins)

    def fit(self, anchor: Iterable[Player] = ()) -> Strengths:
        """Return the strengths, on a scale where the mean of `anchor`, or else of all, is 1500."""
        size = len(self.index)
        if not size:
            return Strengths(
                {}, np.zeros(0), np.zeros((0, 0)), np.zeros(0), np.zeros(0), np.zeros((1, 2))
            )
        model = self._model()
        raw = model.best(np.zeros(size))
        model = model.less_luck(raw)
        change = model.best(raw) - raw
        values = raw + np.clip(change - np.median(change), -MOST_LUCK, MOST_LUCK)
        fixed = [self.index[player] for player in anchor] or list(range(size))
        from_anchor = np.eye(size)
        from_anchor[:, fixed] -= 1 / len(fixed)
        covariance = ELO**2 * from_anchor @ model.covariance(values) @ from_anchor.T
        strengths = ANCHOR + ELO * from_anchor @ values
        slope = math.hypot(LEAST_SLOPE, SLOPES_ALLOWED * model.spread_of_slopes(values))
        doubt = np.minimum(slope * ELO * model.rivals_shift(values), MOST_RIVALS_DOUBT)
        lean = model.lean(values)
        # The anchor's: a mean of n has 1/n² of their variances, and 1/n³ of their skews.
        lean = np.vstack([lean, lean[fixed].sum(axis=0) / len(fixed) ** np.array([2, 3])])
        names = np.unique([player.name for player in self.index], return_inverse=True)[1]
        deals: Array = np.bincount(names, model.seated.sum(axis=0))[names].astype(float)
        deals, doubt = np.append(deals, deals[fixed].sum()), from_anchor**2 @ doubt**2
        return Strengths(dict(self.index), strengths, covariance, doubt, deals, lean)

    def _model(self) -> "_Model":
        size = len(self.index)
        seated, wins, luck = np.zeros((3, len(self._rows), size))
        cells = tuple(np.array(list(self._wins)).T)
        seated[cells], wins[cells] = 1, list(self._wins.values())
        luck[cells] = list(self._luck.values())
        above = np.zeros((size, size))
        above[tuple(np.array(list(self._above)).T)] = list(self._above.values())
        duels = (above + above.T).sum(axis=1)
        prior = np.eye(size) / FIELD_SPREAD**2
        for old, new in pairwise(sorted(each for each in self.index if each.revision is not None)):
            if old.name == new.name:
                pair = [self.index[old], self.index[new]]
                prior[np.ix_(pair, pair)] += np.array([[1, -1], [-1, 1]]) / REVISION_SPREAD**2
        games = wins.sum(axis=1)
        rarer = np.minimum(wins.sum(axis=0), games @ seated - wins.sum(axis=0))
        above *= PLACES_WEIGHT / np.maximum.outer(duels, duels)
        return _Model(seated, games, wins, luck, rarer, above, prior)


@dataclass(frozen=True, slots=True)
class _Model:
    """The likelihood of the wins, with a row for each deal and a column for each player."""

    seated: Array
    games: Array  # by deal
    wins: Array
    luck: Array  # that is still to be taken off them
    rarer: Array  # by player: the fewer of its wins and its losses
    above: Array  # by pair of players: the weight of the first's finishing above the second
    prior: Array

    def less_luck(self, values: Array) -> "_Model":
        """Take luck off the wins, but less where the result is foregone: there it is noise."""
        chances = self._chances(values)
        parts = np.minimum(1, chances * (1 - chances) / OPEN_GAME)
        surplus = (parts * self.luck).sum(axis=1) / (parts.sum(axis=1) + 1e-12)
        taken = parts * (self.luck - surplus[:, None])  # so a table's still adds up to 0
        return replace(self, wins=self.wins - taken, luck=self.luck - taken)

    def best(self, values: Array) -> Array:
        """Return the likeliest log weights, by damped Newton steps from these."""
        for _ in range(MOST_STEPS):
            chances, duels = self._chances(values), self._duels(values)
            slope = self.wins.sum(axis=0) - self.games @ chances - self.prior @ values
            slope += (self.above * duels.T - self.above.T * duels).sum(axis=1)
            step = np.linalg.solve(_laplacian(self._rivalry(chances)) + self._known(duels), slope)
            longest = np.abs(step).max()
            values = values + step / max(1, longest)
            if longest < 1e-6:
                break
        return values

    def covariance(self, values: Array) -> Array:
        """Return the sandwich estimate, in which a deal is one observation."""
        chances = self._chances(values)
        rivalry, known = self._rivalry(chances), self._known(self._duels(values))
        deals = self.seated.sum(axis=0)
        # A fit follows its own deals, and so hides one deal's worth of a player's spread.
        fewest = np.where(self.seated, np.maximum(deals, 2), np.inf).min(axis=1)
        misses = self.wins - self.games[:, None] * chances
        shown = misses.T @ (misses * (fewest / (fewest - 1))[:, None])
        unseen = DEALS_GUESSED / (DEALS_GUESSED + np.minimum(deals - 1, self.rarer))
        guessed = _laplacian(rivalry * np.maximum.outer(unseen, unseen))
        bread = np.linalg.inv(_laplacian(rivalry) + known)
        return np.asarray(bread @ (shown + guessed + known) @ bread, dtype=np.float64)

    def rivals_shift(self, values: Array) -> Array:
        """Return how far each player's rivals were, on average, from the rest of the field."""
        met = self.seated.T @ (self.seated * self.games[:, None])
        np.fill_diagonal(met, 0)
        others = (values.sum() - values) / (len(values) - 1)
        return np.asarray(np.abs(met @ values / met.sum(axis=1) - others), dtype=np.float64)

    def spread_of_slopes(self, values: Array) -> float:
        """Return how much the players' slopes differ from 0, beyond what chance explains."""
        chances = self._chances(values)
        misses = self.wins - self.games[:, None] * chances
        weights = self.games[:, None] * chances * (1 - chances)
        rivals = self.seated @ values
        rivals = (rivals[:, None] - values) / (self.seated.sum(axis=1, keepdims=True) - 1)
        rivals -= (weights * rivals).sum(axis=0) / (weights.sum(axis=0) + 1e-12)
        information = (weights * rivals**2).sum(axis=0) + 1e-12
        slopes = (misses * rivals).sum(axis=0) / information
        noise = np.square(misses * rivals).sum(axis=0) / information**2
        trust = 0.5 / (1 / information + USUAL_SLOPES) ** 2
        shown = trust @ (slopes**2 - noise) + USUAL_SLOPES / SLOPES_DOUBT**2
        return math.sqrt(max(0.0, shown) / (trust.sum() + 1 / SLOPES_DOUBT**2))

    def lean(self, values: Array) -> Array:
        """Return each player's variance were the others known, and how lopsided that doubt is."""
        chances = self._chances(values)
        spread = self.games[:, None] * chances * (1 - chances)
        information = spread.sum(axis=0) + 1e-12
        skew = (spread * (1 - 2 * chances)).sum(axis=0) / information
        variance = 1 / (information + self._known(self._duels(values)).diagonal())
        return np.column_stack([variance, skew * variance**2])

    def _chances(self, values: Array) -> Array:
        weights = self.seated * np.exp(values)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float64)

    def _duels(self, values: Array) -> Array:
        """Return each player's chance of beating each other at a table of two."""
        return np.asarray(1 / (1 + np.exp(-np.subtract.outer(values, values))), dtype=np.float64)

    def _rivalry(self, chances: Array) -> Array:
        """Return how much the wins tell about the gap between each two players."""
        return chances.T @ (chances * self.games[:, None])

    def _known(self, duels: Array) -> Array:
        """Return the information that does not come from wins."""
        return self.prior + _laplacian((self.above + self.above.T) * duels * duels.T)


def _laplacian(pairs: Array) -> Array:
    """Turn the information about each pair's gap into the information about the players."""
    return np.asarray(np.diag(pairs.sum(axis=1)) - pairs, dtype=np.float64)
