"""Plays the held-out bots' games and exams, and counts calls in both by the same rule."""

import time
from collections.abc import Sequence
from itertools import groupby

from arena import Action, Game
from arena.analysis.winning import win_probabilities
from arena.engine.model.definition import Json
from arena.exam.answers import ROLL, answer_of, moves_of
from arena.exam.grader import COACH, RIVAL, Grader
from arena.exam.positions import Position
from benchmarks.exam.held_out import HELD_OUT
from benchmarks.matches import Match
from bots.reference import REFERENCE
from bots.simulator.one_game import play_out

ROUTINE = (ROLL, "end_turn")


def call_lists(moves: Sequence[tuple[str, str]], seat: str) -> list[list[str]]:
    """Group a seat's types of action into calls. A roll ends one, and so does a rival's move."""
    calls: list[list[str]] = []
    for mover, run in groupby(moves, key=lambda move: move[0]):
        if mover == seat:
            calls.append([])
            for _, type in run:
                calls[-1].append(type)
                calls += [[]] * (type == ROLL)
    return [call for call in calls if call]


def play_game(name: str, seed: str, number: int) -> Json:
    """Play one game against three rivals. Standing orders make the calls that only roll or end."""
    game, seated = Match((name, RIVAL, RIVAL, RIVAL), seed).new_game(number)
    seat, moves = game.seats[seated.index(name)], []

    def watch(_game: Game, mover: str, action: Action) -> None:
        moves.append((mover, action.type))

    play_out(game, [HELD_OUT.get(each) or REFERENCE[each] for each in seated], watch)
    calls = call_lists(moves, seat)
    return {
        "bot": name,
        "number": number,
        "win": win_probabilities(game)[seat],
        "calls": sum(any(type not in ROUTINE for type in call) for call in calls),
        "actions": sum(map(len, calls)),
    }


def play_games(name: str, seed: str, numbers: Sequence[int]) -> list[Json]:
    return [play_game(name, seed, number) for number in numbers]


def sit_position(grader: Grader, position: Position) -> list[Json]:
    """Have every held-out bot answer a position. Every call counts, even one that only ends it."""
    start, seat = position.game(grader.definition, grader.options), position.seat
    values, seconds, rows = dict(position.values), dict[str, float](), []
    for name, bot in HELD_OUT.items():
        moves = moves_of(start, seat, bot, grader.rival)
        answer = answer_of(start, seat, moves)
        if answer.key not in values:
            began = time.process_time()
            values[answer.key] = grader.value(position, answer)
            seconds[answer.key] = time.process_time() - began
        types = [move[:2] for move in moves] + [(answer.roller or "", ROLL)]
        calls = call_lists(types, seat)
        rows.append(
            {
                "bot": name,
                "number": position.number,
                "loss": values[position.answers[COACH]] - values[answer.key],
                "calls": len(calls),
                "actions": sum(map(len, calls)),
                "seconds": seconds.get(answer.key, 0.0),  # of CPU, if the answer was a new one
            }
        )
    return rows
