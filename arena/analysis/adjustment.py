"""Fits each game's luck to the players at its table, from what other deals show of them.

Other deals have other dice, so whatever they decide leaves the mean of a game's luck at zero.
Stored results are worked out through this file, and a knockout's bracket follows from them: a
change here must leave the figures of games already stored as they are.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import mul, sub
from statistics import fmean
from typing import Protocol

from arena.analysis.styles import StyleEvidence, at_one_table

FOLDS = 5  # a deal is fitted on the deals outside its fold
SLOPE_WEIGHT = 0.6  # a slope overstates what a large change of style does
# Before any game, a player's coefficient is taken to be 1, give or take this much.
COEFFICIENT_SPREAD = 0.25
# And a game's variance after adjustment is taken to be this, as if from this many games.
USUAL_VARIANCE, GAMES_ASSUMED = 0.04, 10
# A player who has won or lost all of so many games has no luck to take off. By REVISION.
FOREGONE_GAMES = {1: 40, 2: 1}
REVISION = 2  # of the fit, for games that are scored from now on


@dataclass(frozen=True, slots=True)
class LuckTerms:
    """What is kept of one seat's luck in one game, besides its sum."""

    style: list[float]  # as guessed before the game: only a reference bot's is known
    styled: float  # the luck, if every seat's style is as guessed
    by_style: list[float]  # what a unit more of each of STYLES adds, for each seat in turn
    limited: float  # `styled`, counted only up to `sequential.LUCK_LIMIT`
    habits: dict[str, int]  # the seat's counts of STYLE_HABITS
    revision: int = 1  # of the fit that the game was scored for


class ScoredSeat(Protocol):
    """One player's result in one game. Without terms, its luck stands as it is."""

    @property
    def name(self) -> str: ...
    @property
    def win(self) -> float: ...
    @property
    def luck(self) -> float | None: ...
    @property
    def luck_terms(self) -> LuckTerms | None: ...


Seats = Sequence[ScoredSeat]  # one game's, in seat order


def fitted_luck(games: Sequence[tuple[int, Seats]]) -> list[list[float]]:
    """Return each seat's luck in each game, given with its deal's number. A game's adds up to 0."""
    found = [[seat.luck or 0.0 for seat in seats] for _, seats in games]
    folds: dict[int, list[int]] = defaultdict(list)
    for index, (deal, seats) in enumerate(games):
        if all(seat.luck_terms for seat in seats):
            folds[deal % FOLDS].append(index)
    for fold, own in folds.items():
        fit = _Fit([games[index][1] for other in folds if other != fold for index in folds[other]])
        for index in own:
            found[index] = fit.luck(games[index][1])
    return found


class _Fit:
    """Each player's style, and how far their results follow their luck, in some games."""

    def __init__(self, games: Sequence[Seats]) -> None:
        self._evidence: dict[str, StyleEvidence] = defaultdict(StyleEvidence)
        self._styles: dict[tuple[object, ...], list[float]] = {}  # by name and guess
        for seats in games:
            for seat in seats:
                terms = _terms(seat)
                self._evidence[seat.name].add(terms.habits, seat.win - terms.styled, len(seats))
        pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for seats in games:
            for seat, luck in zip(seats, self._styled(seats), strict=True):
                pairs[seat.name].append((luck, seat.win))
        self._coefficients = {name: _coefficient(each) for name, each in pairs.items()}
        self._games_alike = {
            name: len(each) for name, each in pairs.items() if len({win for _, win in each}) == 1
        }

    def luck(self, seats: Seats) -> list[float]:
        """Return the luck in another game."""
        lucks = self._styled(seats)
        coefficients = list(map(self._coefficient_of, seats))
        # What unequal coefficients leave over is shared out, so that a table's wins still add up.
        surplus = sum(map(mul, coefficients, lucks)) / (sum(coefficients) or 1)
        return [each * (luck - surplus) for each, luck in zip(coefficients, lucks, strict=True)]

    def _coefficient_of(self, seat: ScoredSeat) -> float:
        if self._games_alike.get(seat.name, 0) >= FOREGONE_GAMES[_terms(seat).revision]:
            return 0.0
        return self._coefficients.get(seat.name, 1.0)

    def _styled(self, seats: Seats) -> list[float]:
        terms = list(map(_terms, seats))
        styles = at_one_table([self._style(seat.name, _terms(seat).style) for seat in seats])
        changes = list(map(sub, chain(*styles), chain(*[each.style for each in terms])))
        return [
            each.styled + SLOPE_WEIGHT * sum(map(mul, changes, each.by_style)) for each in terms
        ]

    def _style(self, name: str, guess: list[float]) -> list[float]:
        key = name, *guess
        if key not in self._styles:
            self._styles[key] = self._evidence[name].style(guess)
        return self._styles[key]


def _terms(seat: ScoredSeat) -> LuckTerms:
    assert seat.luck_terms is not None
    return seat.luck_terms


def _coefficient(pairs: Sequence[tuple[float, float]]) -> float:
    """Return the slope of wins on luck, drawn towards 1 as far as the games leave it in doubt."""
    mean_luck, mean_win = map(fmean, zip(*pairs, strict=True))
    lucks = sum((luck - mean_luck) ** 2 for luck, _ in pairs)
    wins = sum((win - mean_win) ** 2 for _, win in pairs)
    both = sum((luck - mean_luck) * win for luck, win in pairs)
    unexplained = max(0.0, wins - both**2 / lucks) if lucks else wins
    variance = (unexplained + USUAL_VARIANCE * GAMES_ASSUMED) / (len(pairs) + GAMES_ASSUMED)
    doubt = variance / COEFFICIENT_SPREAD**2
    return max(0.0, (both + doubt) / (lucks + doubt))
