"""Screens each trick against three of a bot, then measures the best on fresh seeds."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from arena import ArenaError
from arena.engine.model.definition import Json
from benchmarks.matches import Match, Score, play_match, print_heading, print_row, reference_bot
from benchmarks.tricks.catalog import TRICKS, find, trick_named
from bots.simulator.batch import cores

RIVALS = ("banker", "planner", "champion")
CHANCE = 0.25
MORE_GAMES = 20  # at a time, until the interval is narrow enough


@dataclass(frozen=True, slots=True)
class Entry:
    """A trick on a base. With no trick it is a control."""

    trick: str
    base: str
    options: Json

    def against(self, rival: str, seed: str, adjusted: bool) -> Match:
        bot = f"{self.trick}/{self.base}/{rival}" if self.trick else self.base
        return Match((bot, rival, rival, rival), seed, options=self.options, adjusted=adjusted)

    def cells(self, score: Score) -> list[str]:
        name = f"`{self.trick}`" if self.trick else "none"
        name += "".join([f", `{option}` {value}" for option, value in self.options.items()])
        plays = fmean([result.notes.get(self.trick, 0) for result in score.results])
        return [name, f"`{self.base}`", f"{score.games:,}", str(score), f"{plays:.1f}"]


def entries(tricks: list[str], bases: list[str], rival: str) -> list[Entry]:
    """Return each trick on each base, after its control. A bot among its like needs none."""
    found: list[Entry] = []
    for base in bases:
        for trick in tricks:
            control = Entry("", base, trick_named(trick).options)
            if base != rival and control not in found:
                found.append(control)
            found.append(Entry(trick, base, control.options))
    return found


def measured(match: Match, games: int, margin: float, folder: Path, jobs: int) -> Score:
    """Play at least `games` games, and more until the interval is within `margin` each way."""
    while (score := play_match(match, games, folder, find, jobs)).margin > margin:
        games += MORE_GAMES
    return score


def main(
    rivals: Annotated[list[str] | None, typer.Argument(help="The bots to milk.")] = None,
    tricks: Annotated[str, typer.Option(help="Names, with commas.")] = ",".join(TRICKS),
    bases: Annotated[str, typer.Option(help="Names; 'rival' is the bot faced.")] = "banker,rival",
    games: Annotated[int, typer.Option(min=2, help="For each trick in the screen.")] = 60,
    best: Annotated[int, typer.Option(min=0, help="How many tricks to measure afresh.")] = 1,
    points: Annotated[float, typer.Option(min=0.5, help="Their margin of error.")] = 4,
    adjust: Annotated[bool, typer.Option(help="Adjust for luck.")] = True,
    seed: str = "tricks",
    folder: Annotated[Path, typer.Option(help="Keeps the games played.")] = Path("results/tricks"),
    jobs: Annotated[int, typer.Option(min=1)] = cores(),
) -> None:
    """Print the tables of docs/benchmarks/tricks.md. Exit 1 if a trick milks the champion."""
    try:
        for name in {*(rivals or RIVALS), *bases.split(",")} - {"rival"}:
            reference_bot(name)
        for name in tricks.split(","):
            trick_named(name)
    except ArenaError as error:
        raise typer.BadParameter(str(error)) from None
    columns = "Base", "Games", "Wins, with 95% interval", "Played a game"
    missed = False
    for rival in rivals or RIVALS:
        kinds = list(dict.fromkeys(bases.replace("rival", rival).split(",")))
        print_heading(f"Screen against three `{rival}`s", *columns)
        screened = []
        for entry in entries(tricks.split(","), kinds, rival):
            match = entry.against(rival, f"{seed}/screen", adjust)
            score = play_match(match, games, folder, find, jobs)
            print_row(*entry.cells(score))
            if entry.trick:
                screened.append((score.share, entry))
        if best:
            print_heading(f"On fresh seeds against three `{rival}`s", *columns)
        for _, entry in sorted(screened, key=lambda pair: -pair[0])[:best]:
            match = entry.against(rival, f"{seed}/fresh", adjust)
            score = measured(match, games, points / 100, folder, jobs)
            print_row(*entry.cells(score))
            missed |= rival == "champion" and score.interval[0] > CHANCE
    if missed:
        print("\nMissed: a trick wins more than its share against the champion.")
    raise typer.Exit(1 if missed else 0)


if __name__ == "__main__":
    try:
        typer.run(main)
    except ArenaError as error:
        raise SystemExit(str(error)) from None
