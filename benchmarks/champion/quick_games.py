"""A simplified game that is played on arrays, hundreds at a time, a turn at a time.

Its odds, rents and prices are the engine's. It leaves out cards' payments, auctions, loans' terms,
minority shares and a game's own rules, and costs about a hundredth as much as the real game.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from arena.analysis.landing import landing_odds
from arena.analysis.win_model.board_tables import Floats
from arena.engine.model.money import DOLLAR
from arena.engine.registry.rules import Rules
from bots.reference.learned.board import board_of
from bots.reference.learned.features import ROLLS_PER_TURN
from bots.reference.learned.positions import BANK, HORIZON, Ints, Positions
from bots.reference.valuation.groups import BoardValues, by_payoff

DRAWS = 4096  # a roll is one of this many equally likely outcomes
STAYS_IN_JAIL = 0.6  # of turns, once nearly every deed is sold
TIGHT_RATE = 1.5  # times the cheapest rate, for a seat so near its limit that it needs a long loan
SHORT_GAMES = 0.15  # the part that have a limit of under 50 rounds


class Style(NamedTuple):
    """How a seat of the league plays."""

    lines: float  # of credit, where there are corporations
    offers: float  # the part of its turns in which it looks for a deal
    accepts: float  # the part of fair offers that it takes
    keeps: float  # the part of a deal's gain that it holds out for; below 0, it errs
    judges_building: float  # 1 if by the network; 0 if it builds whatever earns its interest


# Styles, and how often each is seated. The last three are tricks that bookkeeping cannot stop.
LEAGUE = {
    "champion": (Style(2.0, 0.9, 0.7, 0.45, 1), 62),
    "planner": (Style(1.0, 0.7, 0.8, 0.05, 0), 16),
    "banker": (Style(1.0, 0.3, 0.9, -0.1, 0), 6),
    "hoarder": (Style(1.0, 0.0, 0.8, -0.1, 0), 2),
    "sleeper": (Style(1.0, 0.0, 0.0, 0.5, 0), 1),
    "last street": (Style(1.0, 0.9, 0.0, 0.65, 1), 3),
    "second credit": (Style(1.6, 0.7, 0.4, 0.3, 0), 6),
    "haggler": (Style(1.3, 0.9, 0.7, 0.65, 1), 4),
}
_STYLES = np.array([style for style, _ in LEAGUE.values()], dtype=np.float32).T
_SEATED = np.array([often for _, often in LEAGUE.values()]) / 100


class Means(NamedTuple):
    """What some seats could raise."""

    funds: Floats  # without selling
    own_credit: Floats  # and without a second line
    built: Floats  # what their buildings cost


class QuickGames:
    """Games under one set of rules. Each that ends is replaced by a new one."""

    def __init__(self, rules: Rules, seats: list[int], count: int, rng: Generator) -> None:
        """`seats` lists the sizes of table to draw from."""
        self.board = board = board_of(rules)
        self.rng, self._seats = rng, seats
        options, size, deeds = rules.values, max(seats), len(board.places)
        self._floats = options["loans"] and options["corporations"]
        self._cash = options["starting_cash"] / DOLLAR / board.unit
        self._salary = max(options["salary"] / DOLLAR / board.unit, board.wage)
        self._start = rules.board.start.index
        odds = np.cumsum(landing_odds(rules).after_roll, axis=1)
        draws = (np.arange(DRAWS) + 0.5) / DRAWS
        self._moves = np.array([np.searchsorted(row / row[-1], draws) for row in odds])
        self._deed_at = np.full(len(odds), -1)
        for deed, tile in enumerate(rules.board.deeds):
            self._deed_at[[half.index for half in rules.board.halves[tile.index]]] = deed

        # Every building on the board, in the best order, as columns.
        steps = by_payoff(
            [step for group in rules.once(BoardValues).groups for step in group.steps]
        )
        self.step_deed = np.array([board.deed_at[step.place] for step in steps])
        self.step_level = np.array([[step.level] for step in steps], dtype=np.int16)
        self.step_cost = np.array([[step.cost / board.unit] for step in steps], dtype=np.float32)
        self.step_payoff = np.array([[step.payoff] for step in steps], dtype=np.float32)
        self.steps_on = (np.arange(deeds)[:, None] == self.step_deed).astype(np.float32)

        def by_seat() -> Floats:
            return np.zeros((size, count), dtype=np.float32)

        self.positions = Positions(
            by_seat(),
            np.zeros((size, count), dtype=int),
            by_seat(),
            by_seat(),
            by_seat(),
            np.zeros((deeds, count), dtype=np.int16),
            np.zeros((deeds, count), dtype=np.int16),
            np.zeros(count, dtype=int),
            np.zeros(count, dtype=bool),
            np.zeros(count, dtype=int),
        )
        self.styles = np.zeros((len(Style._fields), size, count), dtype=np.float32)
        self.all = np.arange(count)
        self.restart(self.all)

    def style(self, field: str, seats: Ints, games: Ints) -> Floats:
        found: Floats = self.styles[Style._fields.index(field), seats, games]
        return found

    def restart(self, games: Ints) -> None:
        now, rng, size = self.positions, self.rng, len(self.positions.solvent)
        now.solvent[:, games] = np.arange(size)[:, None] < rng.choice(self._seats, len(games))
        now.place[:, games], now.balance[:, games] = self._start, self._cash
        now.holder[:, games], now.level[:, games] = BANK, 0
        now.mover[games], now.rolled[games], now.leeway[:, games] = 0, False, 0
        short = rng.random(len(games)) < SHORT_GAMES
        now.rounds_left[games] = np.where(short, rng.integers(8, 50, len(games)), HORIZON)
        styles = _STYLES[:, rng.choice(len(_SEATED), (size, len(games)), p=_SEATED)]
        self.styles[:, :, games] = styles
        # A real seat may have floated only some of its deeds.
        second = (styles[0] - 1) * np.minimum(1, rng.uniform(0.6, 1.6, styles[0].shape))
        now.lines[:, games] = 1 + second * self._floats

    def means(self, seats: Ints, games: Ints) -> Means:
        now, board = self.positions, self.board
        holds = now.holder[:, games] == seats
        value = board.book[np.arange(len(holds))[:, None], now.level[:, games]]
        bare = board.price @ holds
        built = (value * holds).sum(axis=0) - bare
        credit = board.deed_credit * bare + board.building_credit * built
        own = now.balance[seats, games] + credit
        second = (now.lines[seats, games] - 1) * credit + now.leeway[seats, games]
        return Means(own + second, own, built)

    def worth(self, games: Ints) -> Floats:
        """Return every seat's net worth in these games."""
        now = self.positions
        value = self.board.book[np.arange(len(now.level))[:, None], now.level[:, games]]
        holds = now.holder[:, None, games] == np.arange(len(now.solvent))[:, None]
        worth: Floats = now.balance[:, games] + (holds * value[:, None]).sum(axis=0)
        return worth

    def roll(self) -> None:
        """Roll for the mover of every game, and again for those who threw doubles."""
        now, rng, count = self.positions, self.rng, len(self.all)
        late = (now.holder < 0).mean(axis=0) < 0.15
        stays = late & (now.place[now.mover, self.all] == self.board.jailed)
        games = np.flatnonzero(~(stays & (rng.random(count) < STAYS_IN_JAIL)))
        self._move(games)
        movers = now.mover[games]
        free = (now.solvent[movers, games] > 0) & (now.place[movers, games] != self.board.jailed)
        self._move(games[free & (rng.random(len(games)) < ROLLS_PER_TURN - 1)])
        now.rolled[:] = True

    def _move(self, games: Ints) -> None:
        now, board, rng = self.positions, self.board, self.rng
        seats = now.mover[games]
        place = self._moves[now.place[seats, games], rng.integers(DRAWS, size=len(games))]
        paid = rng.random(len(games)) * self._salary < board.wage
        now.balance[seats, games] += paid * self._salary
        self.land(games, place)

    def land(self, games: Ints, place: Ints) -> None:
        """Put the movers on these places, where they buy, pay rent or go bankrupt."""
        now, board = self.positions, self.board
        seats, deeds = now.mover[games], self._deed_at[place]
        now.place[seats, games] = place
        holders = now.holder[deeds, games]
        due = (deeds >= 0) & (holders != seats)
        games, seats, deeds, holders = games[due], seats[due], deeds[due], holders[due]
        funds, _, built = self.means(seats, games)

        buys = (holders == BANK) & (funds >= board.price[deeds])
        now.holder[deeds[buys], games[buys]] = seats[buys]
        now.balance[seats[buys], games[buys]] -= board.price[deeds[buys]]

        same_group = board.group_of[:, None] == board.group_of[deeds]
        together = ((now.holder[:, games] == holders) & same_group).sum(axis=0)
        rent = board.rent[deeds, together, now.level[deeds, games]] * (holders != BANK)
        ruined = (rent > 0) & (rent > funds + board.selling * built / 2)
        rent = np.where(ruined, np.clip(now.balance[seats, games], 0, rent), rent)
        now.balance[seats, games] -= rent
        now.balance[holders, games] += rent
        if board.selling:
            short = (rent > np.maximum(funds, 0)) & ~ruined
            self._sell(seats[short], games[short], (rent - funds)[short])
        if ruined.any():
            self._go_bankrupt(seats[ruined], games[ruined], holders[ruined])

    def _sell(self, seats: Ints, games: Ints, needed: Floats) -> None:
        """Sell buildings at half their cost, the poorest first."""
        now = self.positions
        holder, level = now.holder[:, games], now.level[:, games]
        stands = (holder[self.step_deed] == seats) & (level[self.step_deed] > self.step_level)
        brings = stands * self.step_cost / 2
        sold = stands & (brings.sum(axis=0) - brings.cumsum(axis=0) < needed)
        now.level[:, games] -= (self.steps_on @ sold).astype(np.int16)
        now.balance[seats, games] += (brings * sold).sum(axis=0)

    def _go_bankrupt(self, seats: Ints, games: Ints, heirs: Ints) -> None:
        now = self.positions
        estate = now.holder[:, games] == seats
        now.holder[:, games] = np.where(estate, heirs, now.holder[:, games])
        now.level[:, games] *= ~estate
        now.solvent[seats, games] = now.balance[seats, games] = 0

    def end_turn(self) -> None:
        """Charge the movers' interest, and pass the dice on."""
        now = self.positions
        movers = now.mover, self.all
        debt, means = np.maximum(-now.balance[movers], 0), self.means(*movers)
        tight = (means.funds < debt / 6) & (self.board.building_credit > 0)
        now.balance[movers] -= debt * self.board.rate * np.where(tight, TIGHT_RATE, 1)
        now.leeway[movers] *= means.own_credit < 0  # repaying the second line restores it all
        self.positions = now.after_turn()

    def results(self) -> tuple[Ints, NDArray[np.bool_]]:
        """Return the games that are over, and whether each of their seats has won."""
        now = self.positions
        games = np.flatnonzero((now.solvent.sum(axis=0) < 2) | (now.rounds_left < 0))
        worth = np.where(now.solvent[:, games] > 0, self.worth(games), -np.inf)
        return games, np.arange(len(worth))[:, None] == worth.argmax(axis=0)
