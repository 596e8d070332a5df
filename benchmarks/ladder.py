"""Each reference bot against three of the rung below it, and against the pests."""

from typing import Annotated

import typer

from arena.engine.model.definition import Json
from benchmarks.matches import print_heading, print_row
from bots.reference import REFERENCE
from bots.simulator.batch import Batch, cores, simulate

SEATS = 4
RUNGS = [("hoarder", "random", 0.60), ("landlord", "hoarder", 0.45), ("banker", "landlord", 0.33)]
TOP_RUNG = ("planner", "banker", 0.33)
PESTS = ("lowballer", "staller")
PARTS = ("rungs", "planner", "pests", "tables")
LEAST_DECIDED = 0.95
MOST_LOST = 0.03  # of its share against hoarders, which the pests are at heart


class LadderRun:
    """Plays and prints the tables, and collects the targets that are missed."""

    def __init__(self, games: int, seed: str, jobs: int) -> None:
        self.games, self.seed, self.jobs = games, seed, jobs
        self.missed: list[str] = []

    def play(
        self, bot: str, others: str, games: int, game: str = "mortgage", **options: int
    ) -> Json:
        """Return the simulator's report for one `bot` against three `others`."""
        batch = Batch(game, (bot, *[others] * (SEATS - 1)), games, self.seed, options)
        report = simulate(batch, self.jobs).to_json(SEATS)
        if report["games"] < games:
            raise typer.Abort
        self.require(not report["first_fault"], str(report["first_fault"]))
        return report

    def require(self, met: bool, what: str) -> None:
        if not met:
            self.missed.append(what)

    def rungs(self, rungs: list[tuple[str, str, float]], games: int) -> None:
        print_heading("One", "Against three", "Games", "Wins, with 95% interval", "Target")
        for bot, below, target in rungs:
            report = self.play(bot, below, games)
            print_row(f"`{bot}`", f"`{below}`", f"{games:,}", _share(report), f"{target:.0%}")
            self.require(report["wins"][0] >= target * games, f"{bot} against {below}")

    def pests(self, bots: list[str], games: int) -> None:
        print_heading("One", "Games", *[f"Against three `{name}`s" for name in ("hoarder", *PESTS)])
        for bot in bots:
            calm, *pestered = [self.play(bot, others, games) for others in ("hoarder", *PESTS)]
            print_row(f"`{bot}`", f"{games:,}", *[_share(report) for report in (calm, *pestered)])
            least = min(report["wins"][0] for report in pestered)
            self.require(least >= calm["wins"][0] - MOST_LOST * games, f"{bot} against the pests")

    def tables(self) -> None:
        business = {
            "trades": "a trade",
            "loans": "a loan",
            "ipos": "an IPO",
            "share_deals": "a share deal",
        }
        print_heading(
            "Four",
            "Games",
            "Median rounds",
            "Ended by bankruptcy",
            *[f"With {what}" for what in business.values()],
        )
        for bot, game, limit, wanted in (
            ("landlord", "classic", 200, ["trades"]),
            ("banker", "mortgage", 100, list(business)),
        ):
            report = self.play(bot, bot, self.games, game, round_limit=limit)
            decided = report["decided_by_bankruptcy"] / self.games
            seen = {name: report["games_with"][name] / self.games for name in business}
            shares = [f"{share:.1%}" for share in (decided, *seen.values())]
            table = f"`{bot}`s, `{game}`, {limit} rounds"
            print_row(table, f"{self.games:,}", str(report["rounds"]["median"]), *shares)
            self.require(game != "classic" or decided >= LEAST_DECIDED, "games ended by bankruptcy")
            for name in wanted:
                self.require(seen[name] > 0.5, f"{business[name]} in most games among {bot}s")


def _share(report: Json) -> str:
    low, high = report["win_share_intervals"][0]
    return f"{report['wins'][0] / report['games']:.1%} ({low:.1%} to {high:.1%})"


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    games: int = 1000,
    planner_games: int = 300,
    pest_games: int = 400,
    pestered: str = "landlord,banker",
    seed: str = "ladder",
    jobs: int = cores(),
) -> None:
    """Print the tables of docs/benchmarks/bots.md, and exit 1 if a target is missed."""
    if not {*(parts or ())} <= {*PARTS} or not {*pestered.split(",")} <= {*REFERENCE}:
        raise typer.BadParameter(
            f"The parts are {', '.join(PARTS)}; the bots {', '.join(REFERENCE)}."
        )
    run = LadderRun(games, seed, jobs)
    for part in parts or PARTS:
        if part == "rungs":
            run.rungs(RUNGS, games)
        elif part == "planner":
            run.rungs([TOP_RUNG], planner_games)
        elif part == "pests":
            run.pests(pestered.split(","), pest_games)
        else:
            run.tables()
    for what in run.missed:
        print(f"Missed: {what}")
    raise typer.Exit(1 if run.missed else 0)


if __name__ == "__main__":
    typer.run(main)
