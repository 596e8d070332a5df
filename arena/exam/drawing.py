"""Draws an exam's positions from bots' games: those where a stronger bot's answer is worth more.

Each position depends only on the seed and its number, so they can be drawn in any order or place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from arena.analysis.rollouts.playing import ask, play, seat_bots
from arena.analysis.winning import chances_in
from arena.engine.errors import ArenaError
from arena.engine.model.definition import Json
from arena.engine.table import Table
from arena.exam.answers import ROLL, Answer, answer_of, moves_of
from arena.exam.grader import COACH, Contrast, Grader
from arena.exam.positions import SEATS, Position
from arena.files.durable import JsonLinesFile
from arena.play.bot import Bot
from arena.play.game import Game
from arena.play.presentation.recent_log import lines_for
from arena.records.positions import with_fresh_dice
from arena.tournament.running.batches import run_each
from arena.tournament.running.workers import Workers

OPEN_CHANCES = 0.06, 0.92  # outside these, by the win model, the game is as good as decided
SMALLEST_GAP = 0.005  # between two bots' answers, in a game that has no larger ones
MOST_GAP = 0.35  # a few larger ones would outweigh the rest of the exam
SLACK = 0.03  # by which a better bot's answer may be behind
TRIALS = (8, 0.05), (24, 0.0)  # rollouts so far, and the leeway that their noise is given
MOST_GAMES = 40  # that are searched for a position, before another contrast is tried
MOST_TRIALS = 20  # likewise, of candidates that are rolled out
MOST_ROUNDS = 100  # of a game that is searched


class _Candidate(NamedTuple):
    """A seat's first decision since the dice were last thrown."""

    start: Game
    seat: str
    events: list[Json]  # since that throw


async def draw_positions(
    grader: Grader,
    seed: str,
    count: int,
    file: JsonLinesFile,
    workers: Workers,
    on_progress: Callable[[int], None],
) -> list[Position]:
    """Return a set's first positions. The file keeps them, so that none is drawn twice."""
    drawn = {each.number: each for each in file.read(Position.model_validate)}
    numbers = range(1, count + 1)

    def keep(position: Position) -> None:
        file.add(position.model_dump())
        drawn[position.number] = position
        on_progress(sum(number in drawn for number in numbers))

    missing = [number for number in numbers if number not in drawn]
    await run_each(workers, [partial(draw_position, grader, seed, n) for n in missing], keep)
    return [drawn[number] for number in numbers]


def contrast_for(number: int, contrasts: Sequence[Contrast]) -> Contrast:
    """Return what a position is to tell apart. The first N of a set are mixed as the whole is."""
    slots = sorted(
        ((turn + 0.5) / contrast.weight, place)
        for place, contrast in enumerate(contrasts)
        for turn in range(contrast.weight)
    )
    return contrasts[slots[(number - 1) % len(slots)][1]]


def draw_position(grader: Grader, seed: str, number: int) -> Position:
    """Return the position of that number in the set of that seed, or raise ArenaError."""
    contrasts = grader.bots.contrasts
    # A game may have no use for a contrast, as one without loans has none for borrowing.
    plans = contrast_for(number, contrasts), contrasts[0], contrasts[0]._replace(gap=SMALLEST_GAP)
    for attempt, contrast in enumerate(plans):
        promising = _promising(grader, contrast, f"exam {seed}/{number}/{attempt}")
        for candidate, answers in islice(promising, MOST_TRIALS):
            if _gap_holds(grader, candidate, contrast, answers):
                return _valued(grader, number, candidate, contrast)
    raise ArenaError(
        f"No position where the choice matters was found in {grader.definition.id} with these "
        "options. Try a higher round_limit, or another game."
    )


def _promising(
    grader: Grader, contrast: Contrast, seed: str
) -> Iterator[tuple[_Candidate, list[Answer]]]:
    """Yield positions where the win model sees the gap, with the stronger and weaker answers."""
    for game_number in range(MOST_GAMES):
        game_seed = f"{seed}/{game_number}"
        candidates = _candidates(grader, game_seed)
        Random(game_seed).shuffle(candidates)
        chances = chances_in(candidate.start.table for candidate in candidates)
        for index, candidate in enumerate(candidates):
            start, seat, _ = candidate
            place = start.seats.index(seat)
            if not OPEN_CHANCES[0] <= chances[index, place] <= OPEN_CHANCES[1]:
                continue
            moves = [moves_of(start, seat, bot, grader.rival) for bot in contrast[:2]]
            if moves[0] != moves[1]:
                answers = [answer_of(start, seat, each) for each in moves]
                first, second = chances_in(_as_left(grader, each) for each in answers)[:, place]
                if contrast.gap <= first - second <= MOST_GAP:
                    yield candidate, answers
                    break  # its other positions may well be about the same deal


def _candidates(grader: Grader, seed: str) -> list[_Candidate]:
    """Play a game among rivals, and return its positions that could be set."""
    game = Game(grader.definition, SEATS, seed, grader.options)
    seated = seat_bots(game, [grader.rival] * len(SEATS), seed)
    found: list[_Candidate] = []
    events: list[Json] = []
    asked: set[str] = set()
    while not game.over and game.round < MOST_ROUNDS:
        seat, turn = game.to_act()[0], game.turn_number
        if seat not in asked and game.view(seat).step != "roll":
            start = with_fresh_dice(game, f"{seed}/{game.version}")
            start.table.state.version = 0  # as it is in the room that asks it
            found.append(_Candidate(start, seat, events[:]))
            asked.add(seat)
        if play(game, seat, ask(game, seat, seated[seat])).type == ROLL:
            events, asked = [], set()
        events += game.table.events
        if game.turn_number != turn:
            events, asked = [], set()
    return found


def _answer(grader: Grader, start: Game, seat: str, bot: type[Bot]) -> Answer:
    return answer_of(start, seat, moves_of(start, seat, bot, grader.rival))


def _as_left(grader: Grader, answer: Answer) -> Table:
    """Return an answer's table for the win model, which takes a deed for sale to be bought."""
    table = grader.game_at(answer.public).table
    table.state.turn.for_sale = None
    return table


def _gap_holds(
    grader: Grader, candidate: _Candidate, contrast: Contrast, answers: Sequence[Answer]
) -> bool:
    """Return whether rollouts bear out the gap, and show no bot above the stronger doing worse.

    Without the second test the set would be made of the stronger bot's luckiest ideas, and would
    rank it above its betters.
    """
    (start, seat, _), (stronger, weaker) = candidate, answers
    ladder = list(grader.bots.reference.values())
    betters = range(ladder.index(contrast.stronger) + 1, len(ladder))

    @cache
    def answer_on(rung: int) -> Answer:
        return _answer(grader, start, seat, ladder[rung])

    wins: dict[str, list[float]] = defaultdict(list)

    def value(answer: Answer, rollouts: int) -> float:
        known = wins[answer.key]
        if numbers := range(len(known), rollouts):
            known += grader.wins(answer, seat, start.round, f"{start.seed} trial", numbers).tolist()
        return fmean(known)

    for rollouts, leeway in TRIALS:
        best = value(stronger, rollouts)
        if not contrast.gap - leeway / 2 <= best - value(weaker, rollouts) <= MOST_GAP + leeway:
            return False
        if any(value(answer_on(rung), rollouts) < best - SLACK - leeway for rung in betters):
            return False
    return True


def _valued(grader: Grader, number: int, candidate: _Candidate, contrast: Contrast) -> Position:
    """Return a chosen position, with its usual answers valued on dice that had no part in that."""
    seat, reference = candidate.seat, grader.bots.reference
    start = grader.game_at(candidate.start.public(), candidate.start.seed)  # as it will be read
    moves = {name: moves_of(start, seat, bot, grader.rival) for name, bot in reference.items()}
    answers = {name: answer_of(start, seat, each) for name, each in moves.items()}
    position = Position(
        number=number,
        seed=start.seed,
        seat=seat,
        public=start.public(),
        lead_up=lines_for(start.table, seat, candidate.events),
        about=contrast.about,
        coach_moves=moves[COACH],
        answers={name: answer.key for name, answer in answers.items()},
        values={},
    )
    for answer in (*answers.values(), _answer(grader, start, seat, contrast.weaker)):
        if answer.key not in position.values:
            position.values[answer.key] = grader.value(position, answer)
    return position
