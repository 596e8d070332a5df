"""Grades the answers to one position: what each lost against the coach's, and in what."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from arena.engine.registry.actions import HOST
from arena.exam.answers import ROLL, Answer, SeatMove, answer_of
from arena.exam.grader import COACH, Grader
from arena.exam.positions import Position
from arena.play.game import Game
from arena.records.record import Record
from arena.review.acts import acts_of
from arena.review.decisions import Scope, SeatDecision
from arena.review.lines import Line
from arena.review.wording import contrast, sentence
from arena.rooms.state.clocks import NOT_DECISIONS

_SCOPES: dict[str, Scope] = {"auction": "auction", "offer": "haggle"}


class Script(NamedTuple):
    """What one player did at a position."""

    player: str
    names: list[str]  # in seat order
    moves: list[SeatMove]  # every seat's
    timed_out: bool

    @classmethod
    def of(cls, player: str, record: Record) -> "Script":
        steps = [step for step in record.steps if step["seat"] != HOST]
        moves = [(step["seat"], step["type"], step["payload"]) for step in steps]
        return cls(player, record.players, moves, any(s["by"] == "clock" for s in record.steps))


class Grade(BaseModel):
    """One player's answer to one position, valued. It is a line of grades.jsonl."""

    player: str
    position: int
    key: str
    value: float
    loss: float
    kind: str
    played: str
    better: str
    sentence: str
    actions: int  # the player's own, a roll included
    timed_out: bool


def grade_scripts(
    grader: Grader, position: Position, scripts: Sequence[Script], known: Mapping[str, float]
) -> list[Grade]:
    """Return a grade for each script. `known` has the values of other players' answers, by key."""
    values, seat = {**known, **position.values}, position.seat
    best = values[position.answers[COACH]]
    grades = []
    for script in scripts:
        start = position.game(grader.definition, grader.options, script.names)
        answer = answer_of(start, seat, script.moves)
        if answer.key not in values:
            values[answer.key] = grader.value(position, answer)
        value = values[answer.key]
        played = _line(start, script.moves, answer)
        coached = _line(start, position.coach_moves, answer_of(start, seat, position.coach_moves))
        scope = _SCOPES.get(start.view(seat).step, "turn")
        decision = SeatDecision(seat, start, scope, played, is_owed=True)
        words = contrast(decision, coached)
        is_the_point = _missed_the_point(position.about, decision, coached)
        grades.append(
            Grade(
                player=script.player,
                position=position.number,
                key=answer.key,
                value=value,
                loss=round(best - value, 4),
                kind=position.about if is_the_point else words.kind,
                played=words.played,
                better=words.better,
                sentence=sentence(words, best, value),
                actions=[*(move[0] for move in script.moves), answer.roller].count(seat),
                timed_out=script.timed_out,
            )
        )
    return grades


def _missed_the_point(about: str, decision: SeatDecision, coached: Line) -> bool:
    """Return whether an answer differs from the coach's in what the position was chosen for.

    The coach often does more in the same turn, which must not hide that.
    """
    if about == "building" and _lacks_the_groups(decision, coached):
        return False
    differing = set(acts_of(decision, decision.played)) ^ set(acts_of(decision, coached))
    return any(act.kind == about and act.weight != "minor" for act in differing)


def _lacks_the_groups(decision: SeatDecision, coached: Line) -> bool:
    """Return whether the coach built only in groups where it got a deed that the player did not."""
    tiles = coached.position.table.board.by_id
    built = {tiles[deed].group for event in coached.events("built") for deed in event["levels"]}
    lacking = coached.deeds_of(decision.seat) - decision.played.deeds_of(decision.seat)
    return bool(built) and built <= {tiles[deed].group for deed in lacking}


def _line(start: Game, moves: Sequence[SeatMove], answer: Answer) -> Line:
    line = Line(start)
    played = [move for move in moves if move[1] not in NOT_DECISIONS]
    for move in [*played, *([(answer.roller, ROLL, None)] if answer.roller else [])]:
        if not line.forced:  # a line ends at chance, and some games' choices draw a card
            line.play(*move)
    return line
