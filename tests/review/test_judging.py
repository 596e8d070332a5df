"""Screening, fresh samples and grades, on disagreements whose true losses are known."""

import zlib
from statistics import fmean
from types import SimpleNamespace

import numpy as np

from arena.analysis.rollouts.values import Comparison
from arena.review import judging
from arena.review.judging import grade, judge
from arena.testing import scenario

GAME = scenario(players=4)


class Known:
    """A disagreement whose rollouts are its true loss plus noise."""

    def __init__(self, name, loss):
        self.name, self.loss, self.turns = name, loss, 0
        self.decision, self.modelled = SimpleNamespace(position=GAME), (0.25, 0.25)

    def roll_out(self, bot, dice, numbers, rounds):
        self.turns += 2 * 4 * rounds * len(numbers)
        noise = np.random.default_rng(zlib.crc32(f"{self.name} {dice} {numbers}".encode()))
        return [self.loss + noise.normal(0, 0.2, len(numbers)), np.zeros(len(numbers))]


def harmless(seat, count=30):
    return [Known(f"{seat}/{number}", 0.0) for number in range(count)]


def test_picking_among_many_harmless_decisions_neither_inflates_a_loss_nor_grades_it():
    judged = [each for seat in range(40) for each in judge(harmless(seat), None, GAME)]
    assert len(judged) > 200
    assert abs(fmean(each.comparison.difference for each in judged)) < 0.008
    assert sum(each.grade is not None for each in judged) <= 1


def test_a_blunder_among_them_is_found_within_the_budget():
    for seat in range(10):
        found = [*harmless(seat), Known(seat, 0.25)]
        last = judge(found, None, GAME)[-1]
        assert (last.found, last.grade) == (found[-1], "blunder")
        assert sum(each.turns for each in found) < 1.1 * judging._TURNS / 4


def test_a_grade_needs_both_size_and_an_interval_clear_of_zero():
    assert grade(Comparison(100, 0.30, 0.18, 0.02), 0.999) == "blunder"
    assert grade(Comparison(100, 0.30, 0.25, 0.02), 0.95) == "mistake"
    assert grade(Comparison(100, 0.30, 0.25, 0.02), 0.999) is None
    assert grade(Comparison(100, 0.30, 0.29, 0.001), 0.999) is None
