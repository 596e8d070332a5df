"""Games among the reference bots, on many boards and rules, sampled for the win model."""

import pickle
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

from arena import Action, Game, load_game
from arena.analysis.luck import Move
from arena.analysis.win_model.board_tables import BoardTables, Floats, board_tables_of
from arena.analysis.win_model.positions import Positions, Reading
from arena.analysis.win_model.unpayable_debts import after_unpayable_debts
from arena.analysis.winning import result
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import build_rules
from arena.play.bot import seat_seed
from arena.play.options import unattended_options
from benchmarks.win_model.exploration import shake
from bots.reference import REFERENCE

BLOCK = 20  # games that share a board and options
GAMES = {"mortgage": 66, "classic": 14, "speed": 4, "pocket": 4, "roundabout": 5, "orbits": 5}
GAMES |= {"ultimate": 2}
PLAYERS = {2: 15, 3: 12, 4: 64, 5: 4, 6: 3, 8: 2}
BOTS = {"random": 1, "lowballer": 1, "hoarder": 6, "landlord": 16, "banker": 17}
# The planner takes twenty times as long as the others, so it sits in only some blocks.
WITH_PLANNER, PLANNER_EVERY = {"hoarder": 1, "landlord": 5, "banker": 9, "planner": 5}, 6
_SWITCHES = ("loans", "corporations", "mortgages", "sell_buildings", "free_parking_jackpot")
_AFTER_ROLLS, _AFTER_OTHERS = 0.4, 0.08  # the part of positions that are kept
_SHAKEN, _SHAKES_A_TURN = 0.5, 0.03

definition_of = cache(load_game)


class Sample(NamedTuple):
    """Positions from one game, in order."""

    game: str
    options: Json
    reading: Reading
    worths: Floats  # position, seat
    breaks: list[int]  # positions after which play was shaken up, so what follows is no guide
    result: list[float]

    @property
    def board_tables(self) -> BoardTables:
        return board_tables_of(build_rules(definition_of(self.game), self.options))


def new_game(definition: Definition, bots: Sequence[str], seed: str, options: Json) -> Game:
    return Game(definition, [f"{bot} {n}" for n, bot in enumerate(bots, 1)], seed, options)


def play(game: Game, bots: Sequence[str]) -> Iterator[Move]:
    """Each move, once it has been applied."""
    minds = {
        seat: REFERENCE[bot](seat_seed(game.seed, seat))
        for seat, bot in zip(game.seats, bots, strict=True)
    }
    while not game.over:
        seat = game.to_act()[0]
        action = minds[seat].decide(game.view(seat))
        assert isinstance(action, Action)
        game.apply(seat, action.type, action.payload)
        yield seat, action.type, action.payload


def samples(
    seed: str, games: int, shaken: bool, cache: Path | None = None, planner: bool = True
) -> list[Sample]:
    """Blocks already in the folder `cache` are not played again."""
    found: list[Sample] = []
    blocks = [block for block in range(-(-games // BLOCK)) if planner or not _has_planner(block)]
    for block in track(blocks, f"Playing {seed}", console=Console(stderr=True)):
        path = cache and cache / f"{seed}-{block}.pickle"
        if path and path.exists():
            found += pickle.loads(path.read_bytes())
            continue
        played = list(_block(seed, block, shaken))
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".part").write_bytes(pickle.dumps(played))
            path.with_suffix(".part").rename(path)
        found += played
    return found


def _has_planner(block: int) -> bool:
    return block % PLANNER_EVERY == PLANNER_EVERY - 1


def _block(seed: str, block: int, shaken: bool) -> Iterator[Sample]:
    seed = f"{seed}/{block}"
    rng = Random(seed)
    (name,) = rng.choices(list(GAMES), list(GAMES.values()))
    options: Json = {}
    if rng.random() < 0.3:
        options["round_limit"] = rng.choice((10, 20, 30, 40, 60, 200))
    if rng.random() < 0.15:
        options |= {switch: rng.random() < 0.5 for switch in _SWITCHES}
        options["auctions"] = rng.choice(("required", "optional", "off"))
    options = unattended_options(definition_of(name), options)
    for number in range(BLOCK):
        (size,) = rng.choices(list(PLAYERS), list(PLAYERS.values()))
        # Some tables are of one kind of bot, and others mixed.
        kinds = rng.choices(list(BOTS), list(BOTS.values()), k=rng.choice((1, 2, 4)))
        bots = rng.choices(kinds, k=size)
        if _has_planner(block):
            bots = rng.choices(list(WITH_PLANNER), list(WITH_PLANNER.values()), k=size)
        game = new_game(definition_of(name), bots, f"{seed}/{number}", options)
        shakes = _SHAKES_A_TURN if shaken and rng.random() < _SHAKEN else 0
        yield Sample(name, options, *_sample(game, bots, rng, shakes))


def _sample(
    game: Game, bots: Sequence[str], rng: Random, shakes: float
) -> tuple[Reading, Floats, list[int], list[float]]:
    table = game.table
    positions = Positions(board_tables_of(table.rules))
    worths: list[list[int]] = []
    breaks: list[int] = []

    def keep() -> None:
        seen = after_unpayable_debts(table)
        seen = table if seen.state.ending else seen
        positions.add(seen)
        worths.append([0 if p.out else net_worth(seen, p) for p in seen.state.players])

    keep()
    for _, type, _ in play(game, bots):
        if game.over:
            break
        if type == "end_turn" and rng.random() < shakes * min(1, 30 / game.round):
            keep()
            breaks.append(len(positions) - 1)
            shake(game, rng)
            keep()
        elif rng.random() < (_AFTER_ROLLS if type == "roll_dice" else _AFTER_OTHERS):
            keep()
    assert table.state.ending is not None
    won = result(table.state.ending, game.seats)
    return positions.read(), np.array(worths, dtype=np.float32), breaks, won
