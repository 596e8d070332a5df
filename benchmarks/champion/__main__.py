"""Measures the champion against planners, and what its corporations are worth to it."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated

import typer

from arena import Bot
from benchmarks.matches import (
    Match,
    Result,
    Score,
    play_match,
    print_heading,
    print_row,
    reference_bot,
)
from bots.reference import Champion
from bots.simulator.batch import cores

PARTS = ("planners", "corporations", "games")
TARGETS = {3: 0.40, 1: 0.60}  # by the number of planners
MOST_SECONDS = 2.0
OTHER_GAMES = ("classic", "speed", "pocket", "roundabout", "orbits", "ultimate")
LEAST_GAMES, MORE_GAMES = 100, 20  # then, until the interval is narrow enough
COLUMNS = "Games", "Wins, with 95% interval", "CPU-seconds a game"


class Unincorporated(Champion):
    """A champion that floats nothing and buys no shares."""

    uses_corporations = False


def find(name: str) -> type[Bot]:
    return Unincorporated if name == "unincorporated" else reference_bot(name)


class Run:
    """Plays and prints the tables, and collects the targets that are missed."""

    def __init__(self, seed: str, margin: float, folder: Path, jobs: int) -> None:
        self.seed, self.margin, self.folder, self.jobs = seed, margin, folder, jobs
        self.missed: list[str] = []

    def play(self, match: Match, games: int) -> Score:
        return play_match(match, games, self.folder, find, self.jobs)

    def against_planners(self, count: int) -> Score:
        match = Match(("champion", *["planner"] * count), self.seed, adjusted=True)
        games = LEAST_GAMES
        while (score := self.play(match, games)).margin > self.margin:
            games += MORE_GAMES
        return score

    def planners(self) -> None:
        print_heading("Against", *COLUMNS, "Unadjusted", "Target")
        for count, target in TARGETS.items():
            score = self.against_planners(count)
            raw = Score([_without_luck(result) for result in score.results], adjusted=False)
            print_row(f"{count} `planner`", *_cells(score), str(raw), f"{target:.0%}")
            if score.share < target or _seconds(score) > MOST_SECONDS:
                self.missed.append(f"wins or CPU against {count} planner")

    def corporations(self) -> None:
        print_heading("Without corporations, against", *COLUMNS, "They are worth, in points")
        for count in TARGETS:
            usual = self.against_planners(count)
            match = Match(("unincorporated", *["planner"] * count), self.seed, adjusted=True)
            score = self.play(match, usual.games)
            gaps = [
                (one.won - one.luck) - (other.won - other.luck)
                for one, other in zip(usual.results, score.results, strict=True)
            ]
            worth, error = 100 * fmean(gaps), 196 * stdev(gaps) / len(gaps) ** 0.5
            print_row(f"{count} `planner`", *_cells(score), f"{worth:.1f} ± {error:.1f}")

    def other_games(self, games: int) -> None:
        print_heading("Against three `banker`s", *COLUMNS)
        for name in OTHER_GAMES:
            match = Match(("champion", *["banker"] * 3), self.seed, name)
            print_row(f"`{name}`", *_cells(self.play(match, games)))


def _without_luck(result: Result) -> Result:
    return replace(result, luck=0.0)


def _seconds(score: Score) -> float:
    return fmean([result.seconds for result in score.results])


def _cells(score: Score) -> list[str]:
    most = max([result.seconds for result in score.results])
    return [f"{score.games:,}", str(score), f"{_seconds(score):.2f} (at most {most:.1f})"]


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    points: Annotated[float, typer.Option(min=0.5, help="The margin of error.")] = 4,
    games: Annotated[int, typer.Option(min=2, help="Of each other game.")] = 60,
    seed: str = "champion",
    folder: Annotated[Path, typer.Option(help="Keeps the games.")] = Path("results/champion"),
    jobs: Annotated[int, typer.Option(min=1)] = cores(),
) -> None:
    """Print the tables of docs/benchmarks/champion.md, and exit 1 if a target is missed."""
    if not {*(parts or ())} <= {*PARTS}:
        raise typer.BadParameter(f"The parts are {', '.join(PARTS)}.")
    run = Run(seed, points / 100, folder, jobs)
    for part in parts or PARTS:
        if part == "planners":
            run.planners()
        elif part == "corporations":
            run.corporations()
        else:
            run.other_games(games)
    for what in run.missed:
        print(f"Missed: {what}")
    raise typer.Exit(1 if run.missed else 0)


if __name__ == "__main__":
    typer.run(main)
