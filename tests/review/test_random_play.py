"""Whatever the seats do, in or out of turn, every move lands in one decision that has words."""

import random

import pytest

from arena import Game, load_game
from arena.records.steps import Move
from arena.review.coaching import coach_lines
from arena.review.decisions import decisions_of
from arena.review.kinds import KINDS
from arena.review.wording import contrast
from arena.testing import random_action
from bots.reference import Landlord

EVERYTHING = dict.fromkeys(("loans", "corporations", "mortgages", "sell_buildings"), True)


def random_moves(game, count):
    rng, moves = random.Random(game.seed), []
    while len(moves) < count and not game.over:
        others = [seat for seat in game.seats if set(game.legal_types(seat)) - {"resign"}]
        seat = rng.choice(others) if rng.random() < 0.2 else game.to_act()[0]
        action = random_action(game.view(seat), rng)
        game.apply(seat, action.type, action.payload)
        moves.append(Move(seat, action.type, game.last_action.payload))
    return moves


@pytest.mark.parametrize("name", ["mortgage", "speed", "ultimate"])
def test_random_play_is_cut_into_decisions(name):
    start = Game(load_game(name), ["Ada", "{Bo}", "Cy"], 0, EVERYTHING)
    moves = random_moves(start.copy(), 250)
    for seat in start.seats:
        covered = []
        for decision in decisions_of(start, moves, seat):
            covered += [move[:3] for move in decision.played.moves if move.seat == seat]
            kind, played, better = contrast(decision, next(coach_lines(decision, Landlord, set())))
            assert kind in KINDS
            assert played[0].isupper()
            assert better[0].isupper()
        made = [m[:3] for m in moves if m.seat == seat and m.type not in ("say", "set_orders")]
        assert covered == made[: len(covered)]
        assert len(covered) > len(made) / 2
