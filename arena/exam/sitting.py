"""Runs an exam as a tournament of very short games, one for each player and position."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.engine.model.definition import Json
from arena.exam.grader import RIVAL, Grader
from arena.exam.grades import Grade, Script, grade_scripts
from arena.exam.position_room import prepare_room
from arena.exam.positions import SEATS, Position
from arena.exam.remote_player import RemotePlayers
from arena.files.durable import JsonLinesFile
from arena.records.reading import read_record
from arena.tournament.formats.ladder import rival_name
from arena.tournament.outcomes import Match, Outcome
from arena.tournament.plan import Entrant, Plan
from arena.tournament.running.batches import run_each
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.runner import TournamentRunner

RIVALS = tuple(rival_name(RIVAL, number) for number in range(1, len(SEATS)))


def rival_entrants() -> list[Json]:
    """Return the entrants that follow the players in an exam's plan."""
    return [{"player": RIVAL, "name": name} for name in RIVALS]


def players_of(plan: Plan) -> tuple[Entrant, ...]:
    """Return the entrants that sit the exam."""
    return plan.entrants[: -len(RIVALS)]


def match_of(plan: Plan, player: str, position: Position) -> Match:
    """Return the game in which a player answers a position. Its id is s<player>-d<position>-r1."""
    table = list(RIVALS)
    table.insert(int(position.seat[1:]) - 1, player)
    stage = plan.names.index(player) + 1
    return Match(stage=stage, deal=position.number, rotation=1, players=tuple(table))


def matches_of(plan: Plan, positions: Sequence[Position]) -> list[Match]:
    """Return all the games, position by position, so that a budget runs out for all alike."""
    return [match_of(plan, each.name, at) for at in positions for each in players_of(plan)]


def job_at(positions: Sequence[Position], job: GameJob) -> GameJob:
    """Return an ordinary game's job, changed to ask its position."""
    position = positions[job.match.deal - 1]
    turn, number = position.public["turn"]["number"], position.number
    return replace(
        job,
        title=f"Exam: position {number}",
        seed=position.seed,
        position=position.public,
        prepare_room=partial(
            prepare_room, position.seat, turn, number, len(positions), position.lead_up
        ),
    )


class Sitting:
    """One run of an exam in a tournament's folder: first the answers, and then their grades."""

    def __init__(
        self, runner: TournamentRunner, grader: Grader, positions: Sequence[Position]
    ) -> None:
        self.runner, self.positions = runner, positions
        self.players = players_of(runner.plan)
        self._grader = grader
        self._outcomes = runner.folder.outcomes
        self._file = JsonLinesFile(runner.folder.path / "grades.jsonl")
        self.grades: dict[tuple[str, int], Grade] = {
            (grade.player, grade.position): grade for grade in self._file.read(Grade.model_validate)
        }
        make_game = runner.make_job
        runner.make_job = lambda match: job_at(positions, make_game(match))
        runner.remote_entrants.set_has_games(
            lambda name: any(name in match.players for match in self.unanswered())
        )
        runner.context.rooms.key_hooks.append(RemotePlayers(runner).tools)
        self._matches = matches_of(runner.plan, positions)

    def unanswered(self) -> list[Match]:
        return [match for match in self._matches if match.id not in self._outcomes]

    async def ask(self) -> None:
        """Have the players answer every position that they have not, as far as they can."""
        await self.runner.play(self._matches)

    def ungraded(self) -> Iterator[tuple[Position, list[str]]]:
        """Yield each position that has answers with no grade, and who gave those."""
        for position in self.positions:
            names = [
                player.name
                for player in self.players
                if (player.name, position.number) not in self.grades
                and match_of(self.runner.plan, player.name, position).id in self._outcomes
            ]
            if names:
                yield position, names

    async def grade(self, on_position: Callable[[], None] = lambda: None) -> None:
        """Grade every answer that has no grade."""

        def keep(grades: list[Grade]) -> None:
            for grade in grades:
                self._file.add(grade.model_dump())
                self.grades[grade.player, grade.position] = grade
            on_position()

        pieces = (self._grading(*each) for each in list(self.ungraded()))
        await run_each(self.runner.context.workers, pieces, keep)

    def outcome(self, player: str, number: int) -> Outcome:
        """Return the game in which a player has answered the position of that number."""
        return self._outcomes[match_of(self.runner.plan, player, self.positions[number - 1]).id]

    def record_path(self, player: str, number: int) -> Path:
        return self.runner.folder.path / (self.outcome(player, number).record or "")

    def _grading(self, position: Position, names: list[str]) -> Callable[[], list[Grade]]:
        scripts = [
            Script.of(name, read_record(self.record_path(name, position.number))) for name in names
        ]
        earlier = filter(None, (self.grades.get((p.name, position.number)) for p in self.players))
        known = {grade.key: grade.value for grade in earlier}
        return partial(grade_scripts, self._grader, position, scripts, known)
