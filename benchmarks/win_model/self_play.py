"""Games among the reference bots, on many boards and rules, sampled for the win model."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np
from rich.console import Console
from rich.progress import track

from arena import Action, Game, load_game
from arena.analysis.luck import Move
from arena.analysis.win_model.board_tables import BoardTables, Floats, board_tables_of
from arena.analysis.win_model.positions import PositionArrays, Positions
from arena.analysis.win_model.unpayable_debts import after_unpayable_debts
from arena.analysis.winning import win_shares
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.definition import Definition, Json
from arena.engine.setup import build_rules
from arena.play.bot import seat_seed
from arena.play.options import unattended_options
from benchmarks.win_model.exploration import play_random_deal
from benchmarks.win_model.players import player_named

BLOCK = 20  # games that share a board and options
GAMES = {"mortgage": 66, "classic": 14, "speed": 4, "pocket": 4, "roundabout": 5, "orbits": 5}
GAMES |= {"ultimate": 2}
PLAYERS = {2: 15, 3: 12, 4: 64, 5: 4, 6: 3, 8: 2}
BOTS = {"random": 1, "lowballer": 1, "hoarder": 6, "landlord": 16, "banker": 17}
# The planner takes twenty times as long as the others, so it sits in only some blocks.
WITH_PLANNER, PLANNER_EVERY = {"hoarder": 1, "landlord": 5, "banker": 9, "planner": 5}, 6
_SWITCHES = ("loans", "corporations", "mortgages", "sell_buildings", "free_parking_jackpot")
_AFTER_ROLLS, _AFTER_OTHERS = 0.4, 0.08  # the part of positions that are kept
_GAMES_EXPLORED, _RANDOM_DEALS_A_TURN = 0.5, 0.03

Kept = TypeVar("Kept")

definition_of = cache(load_game)


class SampledGame(NamedTuple):
    """Positions from one game, in order."""

    game: str
    options: Json
    arrays: PositionArrays
    worths: Floats  # position, seat
    interruptions: list[int]  # positions followed by a random deal, so what follows is no guide
    result: list[float]

    @property
    def board_tables(self) -> BoardTables:
        return board_tables_of(build_rules(definition_of(self.game), self.options))


def new_game(definition: Definition, bots: Sequence[str], seed: str, options: Json) -> Game:
    return Game(definition, [f"{bot} {n}" for n, bot in enumerate(bots, 1)], seed, options)


def play(game: Game, bots: Sequence[str]) -> Iterator[Move]:
    """Play a game to its end among the named bots, and yield each move once it is applied."""
    players = {
        seat: player_named(bot)(seat_seed(game.seed, seat))
        for seat, bot in zip(game.seats, bots, strict=True)
    }
    while not game.over:
        seat = game.to_act()[0]
        action = players[seat].decide(game.view(seat))
        assert isinstance(action, Action)
        game.apply(seat, action.type, action.payload)
        yield seat, action.type, action.payload


def samples(
    seed: str, games: int, explore: bool, cache: Path | None = None, planner: bool = True
) -> list[SampledGame]:
    """Play and sample games. With `explore`, half of them also get random trades and loans.

    Blocks already in the folder `cache` are not played again.
    """
    found: list[SampledGame] = []
    blocks = [block for block in range(-(-games // BLOCK)) if planner or not _has_planner(block)]
    for block in track(blocks, f"Playing {seed}", console=Console(stderr=True)):
        found += kept(cache and cache / f"{seed}-{block}.pickle", _block(seed, block, explore))
    return found


def kept(path: Path | None, games: Iterator[Kept]) -> list[Kept]:
    """Return the games stored at `path`, or else play them and store them there."""
    if path and path.exists():
        stored: list[Kept] = pickle.loads(path.read_bytes())
        return stored
    played = list(games)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(played))
        path.with_suffix(".part").rename(path)
    return played


def random_rules(rng: Random, games: Mapping[str, float]) -> tuple[str, Json]:
    """Pick a game by its weight, and now and then change its options."""
    (name,) = rng.choices(list(games), list(games.values()))
    options: Json = {}
    if rng.random() < 0.3:
        options["round_limit"] = rng.choice((10, 20, 30, 40, 60, 200))
    if rng.random() < 0.15:
        options |= {switch: rng.random() < 0.5 for switch in _SWITCHES}
        options["auctions"] = rng.choice(("required", "optional", "off"))
    return name, unattended_options(definition_of(name), options)


def _has_planner(block: int) -> bool:
    return block % PLANNER_EVERY == PLANNER_EVERY - 1


def _block(seed: str, block: int, explore: bool) -> Iterator[SampledGame]:
    seed = f"{seed}/{block}"
    rng = Random(seed)
    name, options = random_rules(rng, GAMES)
    for number in range(BLOCK):
        (size,) = rng.choices(list(PLAYERS), list(PLAYERS.values()))
        # Some tables are of one kind of bot, and others mixed.
        kinds = rng.choices(list(BOTS), list(BOTS.values()), k=rng.choice((1, 2, 4)))
        bots = rng.choices(kinds, k=size)
        if _has_planner(block):
            bots = rng.choices(list(WITH_PLANNER), list(WITH_PLANNER.values()), k=size)
        game = new_game(definition_of(name), bots, f"{seed}/{number}", options)
        deal_rate = _RANDOM_DEALS_A_TURN if explore and rng.random() < _GAMES_EXPLORED else 0
        yield SampledGame(name, options, *_sample(game, bots, rng, deal_rate))


def _sample(
    game: Game, bots: Sequence[str], rng: Random, deal_rate: float
) -> tuple[PositionArrays, Floats, list[int], list[float]]:
    table = game.table
    positions = Positions(board_tables_of(table.rules))
    worths: list[list[int]] = []
    interruptions: list[int] = []

    def keep() -> None:
        seen = after_unpayable_debts(table)
        seen = table if seen.state.ending else seen
        positions.add(seen)
        worths.append([0 if p.out else net_worth(seen, p) for p in seen.state.players])

    keep()
    for _, type, _ in play(game, bots):
        if game.over:
            break
        if type == "end_turn" and rng.random() < deal_rate * min(1, 30 / game.round):
            keep()
            interruptions.append(len(positions) - 1)
            play_random_deal(game, rng)
            keep()
        elif rng.random() < (_AFTER_ROLLS if type == "roll_dice" else _AFTER_OTHERS):
            keep()
    assert table.state.ending is not None
    won = win_shares(table.state.ending, game.seats)
    return positions.to_arrays(), np.array(worths, dtype=np.float32), interruptions, won
