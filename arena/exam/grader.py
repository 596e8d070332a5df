"""Values answers by playing them out. A grader is all that a worker needs for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.analysis.rollouts.values import Wins, bot_label, rolled_out
from arena.engine.model.definition import Definition, Json
from arena.engine.registry.actions import Action
from arena.exam.answers import ROLL, Answer
from arena.exam.positions import Position, Recipe
from arena.play.bot import Bot
from arena.play.game import Game
from arena.records.positions import new_game_at
from arena.tournament.running.game_job import checked_definition

COACH = "champion"
RIVAL = "banker"  # plays the other seats in a position, and every seat in a rollout
ROLLOUTS = 48
ROUNDS = 12  # then the win model scores it. With 6 or fewer it misjudges the coach's borrowing


class Contrast(NamedTuple):
    """Two bots that an exam should tell apart, and how much of it is given to that."""

    stronger: type[Bot]
    weaker: type[Bot]
    about: str  # the kind of decision in which they differ, or "" if there are several
    weight: int
    gap: float = 0.06  # the least by which their answers differ, in the chance of winning


@dataclass(frozen=True, slots=True)
class ExamBots:
    """The bots that an exam needs. The command line hands them in."""

    reference: Mapping[str, type[Bot]]  # by name, weakest first, with RIVAL and COACH
    contrasts: Sequence[Contrast]  # the first has the bots that differ most


@dataclass(frozen=True, slots=True)
class Grader:
    """An exam's game, bots and way of rolling out. It must pickle."""

    game_source: str
    game_digest: str
    options: Json
    bots: ExamBots
    rollouts: int = ROLLOUTS
    rounds: int = ROUNDS

    @property
    def definition(self) -> Definition:
        return checked_definition(self.game_source, self.game_digest)

    @property
    def rival(self) -> type[Bot]:
        return self.bots.reference[RIVAL]

    @property
    def coach(self) -> type[Bot]:
        return self.bots.reference[COACH]

    def recipe(self, seed: str) -> Recipe:
        """Return the description of the set that this seed draws."""
        reference = self.bots.reference
        return Recipe(
            seed=seed,
            game=self.definition.id,
            game_digest=self.game_digest,
            options=dict(sorted(self.options.items())),
            coach=bot_label(self.coach),
            rollout_bot=bot_label(self.rival),
            reference_bots={name: getattr(bot, "revision", 1) for name, bot in reference.items()},
            rollouts=self.rollouts,
            rounds=self.rounds,
        )

    def game_at(self, public: Json, seed: str = "") -> Game:
        names = [player["name"] for player in public["players"]]
        return new_game_at(self.definition, self.options, public, names, seed)

    def wins(self, answer: Answer, seat: str, set_in_round: int, dice: str, numbers: range) -> Wins:
        """Return the seat's part of the win in the numbered rollouts of an answer."""
        game = self.game_at(answer.public)
        forced = (answer.roller, Action(ROLL)) if answer.roller else None
        # All answers stop in the same round, although ending the turn may have begun a new one.
        rounds = set_in_round + self.rounds - game.round
        wins = rolled_out(game, self.rival, numbers, dice, rounds, forced)
        return wins[:, game.seats.index(seat)]

    def value(self, position: Position, answer: Answer) -> float:
        """Return the seat's chance of winning after an answer, on the position's own dice."""
        dice, round_set = f"{position.seed} values", position.public["round"]
        wins = self.wins(answer, position.seat, round_set, dice, range(self.rollouts))
        return round(float(wins.mean()), 4)
