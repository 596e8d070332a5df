"""Games among traders, passive players and sleepers, sampled for the luck model."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import Action, Game
from arena.analysis.luck_model.features import LuckPositions, rung_of
from arena.analysis.luck_model.forks import as_judged
from arena.analysis.luck_model.habits import Habits
from arena.analysis.win_model.board_tables import BoardTables, board_tables_of
from arena.analysis.win_model.positions import PositionArrays, Positions
from arena.analysis.winning import chances_in
from arena.engine import referee
from arena.engine.model.chance import NeedsChanceError
from arena.engine.model.definition import Json
from arena.engine.setup import build_rules
from arena.engine.table import Table
from arena.play.bot import seat_seed
from benchmarks.win_model.players import player_named
from benchmarks.win_model.self_play import BLOCK, definition_of, kept, new_game, random_rules

GAMES = {"mortgage": 90, "classic": 6, "speed": 1.2, "pocket": 1, "roundabout": 0.8, "orbits": 0.8}
GAMES |= {"ultimate": 0.2}
PLAYERS = {2: 24, 3: 5, 4: 69, 5: 1, 6: 0.7, 8: 0.3}
BOTS = {"hoarder": 18.0, "landlord": 32, "banker": 28, "random": 0.5}
BOTS |= {"landlord:quiet": 1, "banker:quiet": 1.5, "hoarder:sleeps30": 1.5}
BOTS |= {f"{bot}:sleeps{n}": 3 for bot in ("landlord", "banker") for n in (15, 30, 50)}
SLOW_TO_LEARN = (("landlord", "hoarder"), ("banker", "landlord"), ("banker", "landlord"))
# The planner takes twenty times as long as the others, so it sits in only some blocks.
PLANNER_EVERY = 100
_EARLY_ROUNDS, _KEPT_EARLY, _KEPT_LATE = 28, 0.45, 0.2  # the part of rolls that are sampled
# To save time, a game is stopped in one of these rounds if the win model is this sure of it, and
# at this rate even if not: little of the luck that the model misses comes late.
_FIRST_CHECK, _CHECK_EVERY, _DECIDED, _CUT_SHORT = 34, 16, 0.99, 0.3
_SLOW_TABLES = 0.2
# The part of games in which the model knows no bot, and all but one. SLOW_TO_LEARN has fewer of
# the last, or the model would take any stranger among landlords for a banker.
_ALL_STRANGERS, _ONE_STRANGER, _ONE_IF_SLOW = 0.22, 0.6, 0.28


class Trade(NamedTuple):
    """A trade that moved deeds between two seats."""

    row: int  # of the first position that was sampled after it
    round: int
    moves: list[tuple[int, int, int]]  # deed, from which seat, to which
    paid: list[int]  # by seat, in cents


class LuckGame(NamedTuple):
    """What is known of one game besides its positions."""

    bots: list[str]
    rows: range  # of its positions in the block
    trades: list[Trade]
    habits: list[dict[str, int]]  # by seat, at the end
    result: list[float]  # the win model's guess, if the game was stopped
    is_decided: bool


class LuckBlock(NamedTuple):
    """Games with the same rules and number of seats, and their positions end to end."""

    game: str
    options: Json
    games: list[LuckGame]
    arrays: PositionArrays
    habits: NDArray[np.int16]  # position, seat, count
    drawing: NDArray[np.bool_]

    @property
    def board_tables(self) -> BoardTables:
        return board_tables_of(build_rules(definition_of(self.game), self.options))

    def positions(self) -> LuckPositions:
        """Return the positions, with each game's reference bots known or not, always alike."""
        known = [_known(game.bots, Random(str(game.habits))) for game in self.games]
        rungs = np.repeat(known, [len(game.rows) for game in self.games], axis=0)
        extras = [each.astype(np.float32) for each in (self.habits, self.drawing, rungs)]
        return LuckPositions(self.board_tables, self.arrays, *extras)


def _known(bots: list[str], rng: Random) -> list[int]:
    """Return the rungs that the model is told: mostly all but the odd one out's, or none."""
    rungs, draw = list(map(rung_of, bots)), rng.random()
    if draw < _ALL_STRANGERS:
        return [0] * len(bots)
    is_slow = any(set(bots) == set(pair) for pair in SLOW_TO_LEARN)
    if draw < _ALL_STRANGERS + (_ONE_IF_SLOW if is_slow else _ONE_STRANGER):
        rungs[min(range(len(bots)), key=lambda n: (bots.count(bots[n]), rng.random()))] = 0
    return rungs


def luck_block(seed: str, block: int, cache: Path | None) -> LuckBlock:
    """Return a block of games, from the folder `cache` if it has them."""
    has_planner = block % PLANNER_EVERY == PLANNER_EVERY - 1
    path = cache and cache / f"{seed}-{block}.pickle"
    return kept(path, _block(f"{seed}/{block}", has_planner))[0]


def _block(seed: str, has_planner: bool) -> Iterator[LuckBlock]:
    rng = Random(seed)
    name, options = random_rules(rng, {"mortgage": 1} if has_planner else GAMES)
    (size,) = rng.choices(list(PLAYERS), list(PLAYERS.values()))
    sampler = _Sampler(board_tables_of(build_rules(definition_of(name), options)), rng)
    games = []
    for number in range(BLOCK):
        bots = _table(size, has_planner, rng)
        game = new_game(definition_of(name), bots, f"{seed}/{number}", options)
        games.append(sampler.play(game, bots))
    habits, drawing = np.array(sampler.habits, dtype=np.int16), np.array(sampler.drawing)
    yield LuckBlock(name, options, games, sampler.positions.to_arrays(), habits, drawing)


def _table(size: int, has_planner: bool, rng: Random) -> list[str]:
    bots = rng.choices(list(BOTS), list(BOTS.values()), k=size)
    if rng.random() < 0.7:  # one against copies of another, as in a gauntlet
        if rng.random() < _SLOW_TABLES:
            bots[:2] = rng.choice(SLOW_TO_LEARN)
        bots[2:] = [bots[1]] * (size - 2)
    if has_planner:
        bots = ["planner", *(bots[1:] if rng.random() < 0.4 else ["banker"] * (size - 1))]
    rng.shuffle(bots)
    return bots


class _Sampler:
    """Plays games, and keeps some of the positions that their rolls lead to."""

    def __init__(self, board_tables: BoardTables, rng: Random) -> None:
        self.positions, self._rng = Positions(board_tables), rng
        self.habits: list[list[list[int]]] = []
        self.drawing: list[bool] = []

    def play(self, game: Game, bots: list[str]) -> LuckGame:
        table, game.keeps_log = game.table, False
        table.logs_routine = bool(table.rules.event_readers)
        players = {
            seat: (player_named(bot)(seat_seed(game.seed, seat)), game.view(seat))
            for seat, bot in zip(game.seats, bots, strict=True)
        }
        habits, first, trades = Habits(table), len(self.positions), []
        self._keep(table, habits)
        check_in = _FIRST_CHECK
        while waiting := game.to_act():
            if table.state.round == check_in:
                if self._rng.random() < _CUT_SHORT or chances_in([table]).max() > _DECIDED:
                    break
                check_in += _CHECK_EVERY
            seat = waiting[0]
            bot, view = players[seat]
            action = bot.decide(view)
            assert isinstance(action, Action)
            habits.see(table, seat, action.type)
            share = _KEPT_EARLY if table.state.round <= _EARLY_ROUNDS else _KEPT_LATE
            if action.type == "roll_dice" and self._rng.random() < share:
                self._roll(game, seat, action, habits)
            elif action.type == "accept_trade":
                trades.append(self._trade(game, seat, action))
            else:
                game.apply(seat, action.type, action.payload)
        rows, counts = range(first, len(self.positions)), list(habits.counts.values())
        result = chances_in([table])[0].tolist()
        return LuckGame(bots, rows, trades, counts, result, game.over or max(result) > _DECIDED)

    def _roll(self, game: Game, seat: str, action: Action, habits: Habits) -> None:
        table, before = game.table, game.table.public_copy()
        events = game.apply(seat, action.type, action.payload)
        if table.state.turn.dice and any(event["type"] == "drew" for event in events):
            before.chance.script["dice"] = [table.state.turn.dice]
            with suppress(NeedsChanceError):
                referee.apply(before, seat, action.type, action.payload)
            self._keep(before, habits, is_drawing=True)
        self._keep(as_judged(table), habits)

    def _trade(self, game: Game, seat: str, action: Action) -> Trade:
        state = game.table.state
        holders, cash = self._holders(game.table), [player.cash for player in state.players]
        game.apply(seat, action.type, action.payload)
        pairs = enumerate(zip(holders, self._holders(game.table), strict=True))
        moves = [(deed, was, now) for deed, (was, now) in pairs if was != now]
        paid = [had - player.cash for had, player in zip(cash, state.players, strict=True)]
        return Trade(len(self.positions), state.round, moves, paid)

    def _holders(self, table: Table) -> list[int]:
        """Return the seat that controls each deed, or -1."""
        owners = [table.deeds.owner[tile] for tile in self.positions.board_tables.deeds]
        seats = [owner and table.party(owner).controller for owner in owners]
        return [table.state.seats[seat].place if seat else -1 for seat in seats]

    def _keep(self, table: Table, habits: Habits, is_drawing: bool = False) -> None:
        if table.state.ending is None:
            self.positions.add(table)
            self.habits.append(habits.rows())
            self.drawing.append(is_drawing)
