"""What the model needs to know of a board and its options, worked out once.

Money is in units of the board's average deed price, so that every board looks alike.
"""

from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.analysis.landing import landing_odds
from arena.engine.base.movement import route_of
from arena.engine.model.chance import TWO_DICE
from arena.engine.model.money import DOLLAR
from arena.engine.registry.rules import Rules
from arena.play.view.deed_terms import deed_terms_of, sample_table

Floats = NDArray[np.floating[Any]]

# A building plan takes every step that returns this much rent for its cost, the best steps first.
_RETURNS = (2.8, 2.2, 1.8, 1.4, 0.8, 0.0)
_FADING = 0.8  # how much each later roll counts beside the one before it
_LATER_ROLLS = 6
_MODEST_BUDGET = 5.0


class BoardTables:
    """A board's odds, rents and building plans as arrays by deed, in board order.

    Arrays by place have a last row for being in jail.
    """

    def __init__(self, rules: Rules) -> None:
        board = rules.board
        self.options = rules.values
        self.deeds = [tile.index for tile in board.deeds]
        self.jailed = len(board.tiles)
        self.unit = fmean([tile.price for tile in board.deeds] or [10_000])
        self.limited_stock = any(
            rules.values[f"{rung.name}_stock"] for rung in rules.definition.ladder
        )
        self._measure_moves(rules)
        self._measure_deeds(rules)
        self._plan_building()
        self._measure_groups(rules)

    def _measure_moves(self, rules: Rules) -> None:
        board = rules.board
        odds = landing_odds(rules)
        moves, usual = np.array(odds.after_roll), np.array(odds.ends)
        settles = np.zeros((len(moves), len(self.deeds)))
        for column, tile in enumerate(board.deeds):
            settles[[half.index for half in board.halves[tile.index]], column] = 1
        later, reach = np.zeros_like(moves), moves
        for roll in range(_LATER_ROLLS):
            reach = reach @ moves
            later += _FADING**roll * (reach - usual)
        self.odds = _floats(usual @ settles)
        self.next_roll = _floats(moves @ settles)
        landed = np.array([*odds.after_landing, np.eye(len(moves))[-1]])
        self.next_card, self.card_jails = _floats(landed @ settles), _floats(landed[:, -1])
        self.card_moves = _floats(1 - landed.diagonal())
        self.later_rolls = _floats(later @ settles)  # landings beyond the usual number

        taxes = [tile.amount if tile.kind == "tax" else 0 for tile in board.tiles]
        wages = (_salaries(rules) - moves @ np.array([*taxes, 0])) / self.unit
        self.wage = float(usual @ wages)
        self.wages_ahead = _floats(wages - self.wage + (moves - usual + later) @ wages)

    def _measure_deeds(self, rules: Rules) -> None:
        plots = list(deed_terms_of(rules).values())
        widest = max([len(plot.rents_by_count) for plot in plots], default=1)
        levels = max([len(plot.rents_by_level) for plot in plots], default=1)
        rent = np.zeros((len(plots), widest + 1, levels))  # by deeds held of its group
        book = np.zeros((len(plots), levels))
        for row, plot in enumerate(plots):
            bare = _padded([0, *plot.rents_by_count], widest + 1)
            rent[row] = _padded(plot.rents_by_level, levels)
            if plot.needs == 1 and bare[-1]:  # a depot multiplies what the number held earns
                rent[row] *= bare[:, None] / bare[-1]
            rent[row, :, 0] = bare
            book[row] = _padded(np.cumsum([plot.price, *plot.building_costs]), levels)
        self.rent, self.book = (_floats(table * DOLLAR / self.unit) for table in (rent, book))
        self.needed = np.array([plot.needs for plot in plots], dtype=int)

    def _plan_building(self) -> None:
        """Set the cost of each plan and the income that it adds, by deed, level and plan."""
        income = self.odds[:, None] * self.rent[:, -1]
        gain = income[:, None, :] - income[:, :, None]
        cost = self.book[:, None, :] - self.book[:, :, None]
        bar = np.array(_RETURNS) / self.jailed
        merit = np.where(cost[..., None] >= 0, gain[..., None] - bar * cost[..., None], -1)
        best = merit.argmax(axis=2)
        self.plan_gain = np.take_along_axis(gain, best, axis=2)
        self.plan_cost = np.take_along_axis(cost, best, axis=2)

    def _measure_groups(self, rules: Rules) -> None:
        board = rules.board
        groups = list(board.groups.values())
        member = [[tile in group for tile in board.deeds] for group in groups]
        self.members = _floats(member).reshape(len(groups), len(self.deeds))
        self.same_group = self.members.T @ self.members > 0
        self.sizes = self.members.sum(axis=1)
        bare = self.members @ (self.odds * self.rent[:, -1, 0])
        gain, cost = self.members @ self.plan_gain[:, 0], self.members @ self.plan_cost[:, 0]
        # What a whole group earns: fully built, and on a modest budget.
        self.power = np.stack([bare + gain[:, -1], bare + affordable(gain, cost, _MODEST_BUDGET)])


def board_tables_of(rules: Rules) -> BoardTables:
    return rules.once(BoardTables)


def affordable(gain: Floats, cost: Floats, budget: Floats | float) -> Floats:
    """Return the income that a budget buys, given ever larger plans along the last axis."""
    step_gain, step_cost = np.diff(gain, prepend=0), np.diff(cost, prepend=0)
    left = np.asarray(budget)[..., None] - (cost - step_cost)
    return _floats((step_gain * np.clip(left / (step_cost + 1e-6), 0, 1)).sum(axis=-1))


def _floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float32)


def _padded(values: ArrayLike, length: int) -> Floats:
    return np.pad(_floats(values), (0, length - np.size(values)), mode="edge")


def _salaries(rules: Rules) -> NDArray[np.float64]:
    """Return what the next roll of two dice earns by passing tiles, from each place."""
    board = rules.board
    table = sample_table(rules)
    pays = {tile: tile.amount for tile in board.tiles if rules.tile_types[tile.kind].on_pass}
    pays[board.start] = rules.values["salary"]
    earned = np.zeros(len(board.tiles) + 1)
    for tile in board.tiles:
        for faces, weight in TWO_DICE.distinct:
            passed = [pays.get(other, 0) for other in route_of(table, tile, sum(faces))]
            earned[tile.index] += sum(passed) * weight / len(TWO_DICE.throws)
    return earned
