"""Luck that is fitted on other deals keeps its mean, and follows what those deals show."""

from dataclasses import replace
from itertools import product
from random import Random
from statistics import fmean, pvariance

import pytest

from arena.analysis.adjustment import FOLDS, REVISION, LuckTerms, fitted_luck
from benchmarks.win_model.scored_deals import Seat

TRADER = {"turns": 30, "offers": 5, "loans": 0, "bought": 6, "skipped": 0}
NONE = [0.0] * 4
PASSIVE = TRADER | {"offers": 0}


def game(win, luck, slope=0.0, habits=TRADER):
    """A against B. `slope` is what A's being a trader adds to A's luck."""
    by_style = [slope, 0, 0, slope / 2, 0, 0, 0, 0]
    return [
        Seat("A", win, luck, LuckTerms(NONE, luck, by_style, luck, habits)),
        Seat("B", 1 - win, -luck, LuckTerms(NONE, -luck, [-x for x in by_style], -luck, PASSIVE)),
    ]


def scored_today(seats):
    return [seat._replace(luck_terms=replace(seat.luck_terms, revision=REVISION)) for seat in seats]


def luck_of_a(games):
    return [luck[0] for luck in fitted_luck(list(enumerate(games)))]


@pytest.mark.parametrize("scored", [list, scored_today])
def test_the_mean_is_zero_over_every_way_that_the_deals_could_fall(scored):
    """The dice also decide each deal's result and habits, which a fit on all deals would feel."""
    ways = [game(1, 0.6, 0.2), game(0, -0.2, -0.3, PASSIVE), game(0, -0.4, 0.1)]
    every = [luck_of_a(games) for games in product(map(scored, ways), repeat=FOLDS + 1)]
    assert len({round(lucks[0], 9) for lucks in every}) > 20
    assert [fmean(deal) for deal in zip(*every, strict=True)] == pytest.approx(
        [0] * (FOLDS + 1), abs=1e-12
    )


@pytest.mark.parametrize("slope", [0.0, 0.5, 1.0, 1.6])
def test_results_vary_hardly_more_than_with_the_best_coefficient(slope):
    chance = Random(1)
    lucks = [chance.uniform(-0.3, 0.3) for _ in range(1500)]
    wins = [float(chance.random() < 0.5 + slope * luck) for luck in lucks]
    fitted = luck_of_a(list(map(game, wins, lucks)))
    best = pvariance([win - slope * luck for win, luck in zip(wins, lucks, strict=True)])
    assert pvariance([win - luck for win, luck in zip(wins, fitted, strict=True)]) < best * 1.01


def test_a_player_who_never_wins_gets_no_noise_and_the_rest_still_add_up():
    chance = Random(2)
    games = []
    for _ in range(60):
        win, noise = chance.randrange(2), chance.gauss(0, 0.1)
        seats = ("A", win, win - 0.5), ("B", 1 - win, 0.5 - win - noise), ("C", 0, noise)
        games.append(
            [Seat(*seat, LuckTerms(NONE, seat[2], NONE * 3, 0, PASSIVE)) for seat in seats]
        )
    fitted = fitted_luck(list(enumerate(games)))
    assert {luck[2] for luck in fitted} == {0}
    assert [sum(luck) for luck in fitted] == pytest.approx([0] * 60)
    assert min(abs(luck[0]) for luck in fitted) > 0.3


@pytest.mark.parametrize("deals", [2, 3, 12])
def test_a_clean_sweep_of_a_short_run_gets_no_noise_unless_it_was_stored_with_some(deals):
    games = [game(1, 0.3 - 0.2 * (n % 3)) for n in range(deals)]
    assert luck_of_a(map(scored_today, games)) == [0] * deals
    assert all(luck_of_a(games))


def test_habits_in_other_deals_say_which_luck_counts():
    def first_luck(habits):
        others = [game(n % 2, 0.0, habits=habits) for n in range(20)]
        return luck_of_a([game(1, 0.0, 0.2), *others])[0]

    assert first_luck(PASSIVE) < -0.05 and first_luck(TRADER) > 0.05


def test_luck_that_was_stored_without_terms_stands_and_has_no_say():
    old = [seat._replace(luck_terms=None) for seat in game(0, 0.9)]
    new = [game(1, 0.5, 0.1), game(0, -0.4)]
    assert luck_of_a([*new, old]) == [*luck_of_a(new), 0.9]


def test_stored_games_keep_their_figures():
    """A knockout's bracket follows from these, so a new method must leave them as they are."""
    games = [game(1, 0.6, 0.2), game(0, -0.2, -0.3, PASSIVE), game(0, -0.4, 0.1), game(1, 0.1)]
    assert luck_of_a(games) == pytest.approx([0.816164, -0.287296, -0.371389, 0.101249], abs=1e-6)
