"""An answer: where a player's moves lead from a position, by the time the dice are next due."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from arena.analysis.rollouts.playing import ask, seat_bots
from arena.engine import referee
from arena.engine.model.definition import Json
from arena.play.bot import Bot
from arena.play.game import Game
from arena.records.positions import with_fresh_dice

ROLL = "roll_dice"

SeatMove = tuple[str, str, Any]  # a seat, a type of action and its payload


@dataclass(frozen=True)
class Answer:
    """The position that an answer leaves, with no trace of how it was reached."""

    public: Json
    # Who has chosen to roll, if anyone. That may be to leave a deed unbought, or to stay in jail.
    roller: str | None

    @cached_property
    def key(self) -> str:
        """A short text that is equal for answers which come to the same."""
        text = json.dumps([self.public, self.roller], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_answered(game: Game, seat: str, turn: int) -> bool:
    """Return whether a position that was set in that turn is over, although nobody has rolled."""
    return game.turn_number != turn or game.status(seat) in ("game_ended", "you_are_bankrupt")


def answer_of(start: Game, seat: str, moves: Sequence[SeatMove]) -> Answer:
    """Return the answer that these moves give. They end the position, or else a roll follows them.

    The counts of actions, offers and loans are put back. The win model reads them as habits, so
    otherwise a player could raise its score with offers that nobody takes.
    """
    game = with_fresh_dice(start, start.seed)
    for move in moves:
        referee.apply(game.table, *move)
    before, public = start.public(), game.public()
    public |= {"version": 0, "serial": before["serial"]}
    public["turn"] |= {"actions": {}, "offers": [], "says": [], "refused": []}
    for player in public["players"]:
        player["name"] = player["id"]
    if "loans" in public:
        old = {loan["id"] for loan in before["loans"]}
        new = [loan for loan in public["loans"] if loan["id"] not in old]
        for number, loan in enumerate(new, before["loans_made"] + 1):
            loan["id"] = f"L{number}"
        public["loans_made"] = before["loans_made"] + len(new)
    is_over = is_answered(game, seat, start.turn_number)
    return Answer(public, None if is_over else public["turn"]["seat"])


def moves_of(start: Game, seat: str, bot: type[Bot], rival: type[Bot]) -> list[SeatMove]:
    """Have a bot answer on a copy, as it would through the tools, and return every seat's moves."""
    game = with_fresh_dice(start, start.seed)
    seated = seat_bots(game, [bot if each == seat else rival for each in game.seats], game.seed)
    moves: list[SeatMove] = []
    while not is_answered(game, seat, start.turn_number):
        mover = game.to_act()[0]
        action = ask(game, mover, seated[mover])
        if not referee.allows(game.table, mover, action.type, action.payload):
            action = game.view(mover).default_action()
        if action.type == ROLL:
            break
        game.apply(mover, action.type, action.payload)
        moves.append((mover, action.type, game.last_action.payload))
    return moves
