"""Games among traders, passive players and sleepers, sampled for the luck model."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from arena import Action, Game
from arena.analysis.luck_model.features import luck_features
from arena.analysis.luck_model.forks import as_judged
from arena.analysis.luck_model.habits import Habits
from arena.analysis.win_model.board_tables import Floats, board_tables_of
from arena.analysis.win_model.positions import Positions
from arena.analysis.winning import chances_in
from arena.engine import referee
from arena.engine.model.chance import NeedsChanceError
from arena.engine.table import Table
from arena.play.bot import seat_seed
from benchmarks.win_model.players import player_named
from benchmarks.win_model.self_play import BLOCK, definition_of, kept, new_game, random_rules

GAMES = {"mortgage": 88, "classic": 7, "speed": 1.5, "pocket": 1, "roundabout": 1, "orbits": 1}
GAMES |= {"ultimate": 0.5}
PLAYERS = {2: 24, 3: 5, 4: 69, 5: 1, 6: 0.7, 8: 0.3}
BOTS = {"hoarder": 22.0, "landlord": 30, "banker": 26, "random": 1}
BOTS |= {"landlord:quiet": 1, "banker:quiet": 1.5, "hoarder:sleeps30": 1.5}
BOTS |= {f"{bot}:sleeps{n}": 3 for bot in ("landlord", "banker") for n in (15, 30, 50)}
SLOW_TO_LEARN = (("landlord", "hoarder"), ("banker", "landlord"), ("banker", "landlord"))
# The planner takes twenty times as long as the others, so it sits in only some blocks.
PLANNER_EVERY = 50
_EARLY_ROUNDS, _KEPT_EARLY, _KEPT_LATE = 25, 0.55, 0.2  # the part of rolls that are sampled
# To save time, a game is stopped in one of these rounds if the win model is this sure of it.
_FIRST_CHECK, _CHECK_EVERY, _DECIDED = 30, 12, 0.99


class LuckGame(NamedTuple):
    """Positions from one game, in order, as features."""

    bots: list[str]
    names: list[str]  # of the features
    features: Floats
    habits: list[dict[str, int]]  # by seat, at the end
    result: list[float]


def luck_block(seed: str, block: int, cache: Path | None) -> list[LuckGame]:
    """Return a block of games that share their rules, from the folder `cache` if it has them."""
    has_planner = block % PLANNER_EVERY == PLANNER_EVERY - 1
    path = cache and cache / f"{seed}-{block}.pickle"
    return kept(path, _block(f"{seed}/{block}", has_planner))


def _block(seed: str, has_planner: bool) -> Iterator[LuckGame]:
    rng = Random(seed)
    name, options = random_rules(rng, {"mortgage": 1} if has_planner else GAMES)
    for number in range(BLOCK):
        (size,) = rng.choices(list(PLAYERS), list(PLAYERS.values()))
        bots = rng.choices(list(BOTS), list(BOTS.values()), k=size)
        if rng.random() < 0.7:  # one against copies of another, as in a gauntlet
            if bots[0] == bots[1]:
                bots[0] = rng.choice(("landlord", "banker"))
            if rng.random() < 0.4:
                bots[:2] = rng.choice(SLOW_TO_LEARN)
            bots[2:] = [bots[1]] * (size - 2)
        if has_planner:
            bots = ["planner", *(bots[1:] if rng.random() < 0.4 else ["banker"] * (size - 1))]
        rng.shuffle(bots)
        yield _sample(new_game(definition_of(name), bots, f"{seed}/{number}", options), bots, rng)


def _sample(game: Game, bots: list[str], rng: Random) -> LuckGame:
    table, game.keeps_log = game.table, False
    table.logs_routine = bool(table.rules.event_readers)
    players = {
        seat: player_named(bot)(seat_seed(game.seed, seat))
        for seat, bot in zip(game.seats, bots, strict=True)
    }
    habits, positions = Habits(table), Positions(board_tables_of(table.rules))
    counts: list[list[list[int]]] = []
    drawing: list[bool] = []

    def keep(seen: Table, is_drawing: bool = False) -> None:
        if seen.state.ending is None:
            positions.add(seen)
            counts.append(habits.rows())
            drawing.append(is_drawing)

    keep(table)
    check_in = _FIRST_CHECK
    while waiting := game.to_act():
        if table.state.round == check_in:
            if chances_in([table]).max() > _DECIDED:
                break
            check_in += _CHECK_EVERY
        seat = waiting[0]
        action = players[seat].decide(game.view(seat))
        assert isinstance(action, Action)
        habits.see(table, seat, action.type)
        share = _KEPT_EARLY if table.state.round <= _EARLY_ROUNDS else _KEPT_LATE
        if action.type != "roll_dice" or rng.random() > share:
            game.apply(seat, action.type, action.payload)
            continue
        before = table.public_copy()
        events = game.apply(seat, action.type, action.payload)
        if table.state.turn.dice and any(event["type"] == "drew" for event in events):
            before.chance.script["dice"] = [table.state.turn.dice]
            with suppress(NeedsChanceError):
                referee.apply(before, seat, action.type, action.payload)
            keep(before, is_drawing=True)
        keep(as_judged(table))
    extras = np.array(counts, dtype=np.float32), np.array(drawing, dtype=np.float32)
    names, values = luck_features(positions.board_tables, positions.to_arrays(), *extras)
    result = chances_in([table])[0].tolist()
    return LuckGame(bots, names, values.astype(np.float16), list(habits.counts.values()), result)
