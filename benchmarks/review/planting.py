"""Puts one blunder into a game among coaches. Only plain rollouts say what it is worth."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from arena import Action, Game
from arena.analysis.rollouts.playing import ask, play, play_to_dice, seat_bots
from arena.analysis.rollouts.values import rolled_out
from arena.analysis.winning import win_probabilities
from arena.engine.model.definition import Json
from arena.records.steps import Move
from benchmarks.review.blunders import BLUNDERS, Blunder
from benchmarks.review.games import NAMES, moves_to_the_end, new_game
from bots.reference import Banker, Champion

LEAST_WORTH = 0.10
# A blunder must be worth that after each of these many pairs of rollouts, played to the end.
PAIRS = (40, 150, 500)
TRIES_A_GAME = 6
MOST_GAMES = 50
LEAST_CHANCE = 0.2  # that the seat must have before it goes wrong, or there is too little to lose
COACHES = [Champion] * len(NAMES)


class Opening(NamedTuple):
    """A position at which a seat can make a blunder, and the moves of that blunder."""

    position: Game
    seat: str
    moves: list[Action]


def clean_game(seed: str) -> Json:
    """Return a game among coaches with no blunder in it."""
    return {"seed": seed, "clean": [move[:3] for move in moves_to_the_end(new_game(seed), COACHES)]}


def plant(seed: str, kind: str) -> Json:
    """Return the first game of a seed that has room for such a blunder, with it played."""
    for number in range(MOST_GAMES):
        start = new_game(f"{seed}/{number}")
        clean = moves_to_the_end(start, COACHES)
        openings = list(_openings(start, clean, BLUNDERS[kind]))
        for opening in random.Random(start.seed).sample(openings, min(TRIES_A_GAME, len(openings))):
            right, _ = _to_the_dice(opening._replace(moves=[]))
            wrong, moves = _to_the_dice(opening)
            if worth := _worth(right, wrong, opening):
                version = opening.position.version
                planted = clean[:version] + moves + moves_to_the_end(wrong, COACHES)
                return {
                    "seed": start.seed,
                    "kind": kind,
                    "seat": opening.seat,
                    "version": version,
                    "worth": worth,
                    "planted": [move[:3] for move in planted],
                }
    raise RuntimeError(f"No game of {MOST_GAMES} had room for the blunder: {kind}.")


def _openings(start: Game, moves: list[Move], blunder: Blunder) -> Iterator[Opening]:
    """Yield the first opening for the blunder that each seat has in each turn."""
    game, seen = start.copy(), set()
    for seat, type, payload, *_ in moves:
        if (game.turn_number, seat) not in seen:
            wrong = blunder(game.view(seat), Action(type, payload))
            if wrong and game.view(seat).allows(wrong[0]):
                seen.add((game.turn_number, seat))
                if win_probabilities(game)[seat] >= LEAST_CHANCE:
                    yield Opening(game.copy(), seat, wrong)
        game.apply(seat, type, payload)


def _to_the_dice(opening: Opening) -> tuple[Game, list[Move]]:
    """Play the blunder's moves, and the coaches' otherwise, until the dice are next thrown."""
    game, left, moves = opening.position.copy(), list(opening.moves), []
    seated = seat_bots(game, COACHES, game.seed)
    while left and game.turn_number == opening.position.turn_number:
        seat = game.to_act()[0]
        action = left.pop(0) if seat == opening.seat else ask(game, seat, seated[seat])
        moves.append((seat, play(game, seat, action)))
    moves += play_to_dice(game, seated)
    return game, [Move(seat, action.type, action.payload) for seat, action in moves]


def _worth(right: Game, wrong: Game, opening: Opening) -> float | None:
    """Return what the blunder costs, or None if that is too little."""
    place = right.seats.index(opening.seat)
    seed = f"plain {right.seed} {opening.position.version}"
    losses: list[float] = []
    for pairs in PAIRS:
        numbers = range(len(losses), pairs)
        wins = [rolled_out(game, Banker, numbers, seed)[:, place] for game in (right, wrong)]
        losses += (wins[0] - wins[1]).tolist()
        if fmean(losses) < LEAST_WORTH:
            return None
    return fmean(losses)
