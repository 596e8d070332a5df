"""Prints the tables of docs/benchmarks/review.md. It goes on from where it was stopped."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from statistics import fmean, median
from typing import Annotated

import typer

from arena.analysis.intervals import wilson
from arena.builds import is_compiled
from arena.cli.reviewer import review_bots
from arena.engine.model.definition import Json
from arena.review.bots import ReviewBots
from arena.review.summary import worst_first
from benchmarks.matches import ROOT, print_heading, print_row
from benchmarks.review import reviews, savings
from benchmarks.review.blunders import BLUNDERS
from benchmarks.review.games import results_of
from benchmarks.review.planting import clean_game, plant
from bots.simulator.batch import cores

PLANTS, LEAST_FOUND, MOST_ALARMS, MOST_SECONDS = 30, 27, 2, 60
METHOD = ("coaching", "decisions", "disagreements", "judging", "lines", "missed")
CHECKED = 20  # graded decisions
MIXED = ("random", "hoarder", "landlord", "banker")
TABLES = [
    ("mortgage", MIXED),
    ("mortgage", ("hoarder",) * 4),
    ("mortgage", ("landlord",) * 4),
    ("mortgage", ("banker", "banker", "planner", "landlord")),
    ("mortgage", ("planner", "hoarder", "banker", "champion")),
    *[(game, MIXED) for game in ("classic", "speed", "pocket", "roundabout", "orbits", "ultimate")],
]


class Run:
    """Prints each part's table, and collects the targets that are missed."""

    def __init__(self, seed: str, folder: Path, jobs: int) -> None:
        self.seed, self.folder, self.jobs = seed, folder / seed, jobs
        self.missed: list[str] = []
        source = b"".join((ROOT / f"arena/review/{name}.py").read_bytes() for name in METHOD)
        self._code = sha256(source).hexdigest()[:12]  # a change there starts the reviews afresh

    def _results(self, name: str, tasks: Mapping[str, Callable[[], Json]]) -> list[Json]:
        return results_of(tasks, self.folder / f"{name}.jsonl", self.jobs)

    def _plants(self) -> list[Json]:
        kinds = [list(BLUNDERS)[number % len(BLUNDERS)] for number in range(PLANTS)]
        tasks = {str(n): partial(plant, f"{self.seed}/{n}", kind) for n, kind in enumerate(kinds)}
        return self._results("plants", tasks)

    def _clean_games(self) -> list[Json]:
        seeds = [f"{self.seed}/clean/{number}" for number in range(PLANTS)]
        return self._results("clean-games", {seed: partial(clean_game, seed) for seed in seeds})

    def _reviews(self, name: str, games: list[Json], review: Callable[[Json], Json]) -> list[Json]:
        tasks = {each["seed"]: partial(review, each) for each in games}
        return self._results(f"{name}-{self._code}", tasks)

    def planted(self) -> None:
        results = self._reviews("planted", self._plants(), reviews.review_planted)
        by_kind: dict[str, list[Json]] = defaultdict(list)
        for each, result in zip(self._plants(), results, strict=True):
            by_kind[each["kind"].capitalize()].append(each | result)
        by_kind["All"] = [each for kind in by_kind.values() for each in kind]
        print_heading("Blunder", "Worth, in points", "The review's loss", "The seat's worst")
        for kind, plants in by_kind.items():
            found = [each["graded"][0]["loss"] for each in plants if each["found"]]
            worths = _spread([100 * each["worth"] for each in plants])
            print_row(kind, worths, _spread([100 * f for f in found]), _of(len(found), len(plants)))
        if sum(result["found"] for result in results) < LEAST_FOUND:
            self.missed.append(f"{LEAST_FOUND} blunders found")

    def clean(self) -> None:
        self._alarms("clean", review_bots())

    def whims(self) -> None:
        alarms = self._alarms("whims", reviews.OTHER_WHIMS)
        tasks = {
            f"{p['seed']} {d['version']}": partial(reviews.check_alarm, p, d) for p, d in alarms
        }
        if tasks:
            _print_check([d for _, d in alarms], self._results(f"alarms-{self._code}", tasks))

    def _alarms(self, name: str, bots: ReviewBots) -> list[tuple[Json, Json]]:
        """Review the games with no planted blunder. Return each blunder found, with its game."""
        games = self._reviews(name, self._clean_games(), partial(reviews.review_clean, bots))
        grades = [{each["grade"] for each in game["decisions"]} for game in games]
        alarms = sum("blunder" in each for each in grades)
        print_heading("Coach", "With a blunder", "With any grade", "Rounds", "CPU-seconds")
        print_row(
            games[0]["coach"],
            _of(alarms, len(games)),
            _of(sum(any(each) for each in grades), len(games)),
            *[_spread([game[key] for game in games]) for key in ("rounds", "seconds")],
        )
        if alarms > MOST_ALARMS:
            self.missed.append(f"at most {MOST_ALARMS} false alarms, in `{name}`")
        pairs = zip(self._clean_games(), games, strict=True)
        return [(p, d) for p, game in pairs for d in game["decisions"] if d["grade"] == "blunder"]

    def _tables(self) -> list[tuple[tuple[str, tuple[str, ...], str], Json]]:
        tables = [(f"{self.seed}/table/{n}", bots, game) for n, (game, bots) in enumerate(TABLES)]
        tasks = {table[0]: partial(reviews.review_table, *table) for table in tables}
        return list(zip(tables, self._results(f"tables-{self._code}", tasks), strict=True))

    def time(self) -> None:
        print_heading("Game", "Players", "Rounds", "Decisions", "Graded", "Loss", "CPU-seconds")
        for (_, bots, game), review in self._tables():
            print_row(
                f"`{game}`",
                ", ".join(bots),
                str(review["rounds"]),
                str(sum(player["decisions"] for player in review["players"])),
                str(len(worst_first(review["decisions"]))),
                ", ".join(f"{100 * player['loss']:.0f}" for player in review["players"]),
                f"{review['seconds']:.0f}",
            )
            if review["seconds"] > MOST_SECONDS and is_compiled():
                self.missed.append(f"a CPU-minute for {game} among {', '.join(bots)}")

    def grades(self) -> None:
        graded = [(t, d) for t, review in self._tables() for d in worst_first(review["decisions"])]
        graded = [(table, decision) for table, decision in graded if table[2] != "ultimate"]
        drawn = random.Random(self.seed).sample(graded, min(CHECKED, len(graded)))
        tasks = {f"{t[0]} {d['version']}": partial(reviews.check_grade, *t, d) for t, d in drawn}
        _print_check([d for _, d in drawn], self._results(f"grades-{self._code}", tasks))

    def savings(self) -> None:
        tasks = {
            f"{n} {seat}": partial(savings.measure_seat, f"{self.seed}/savings/{n}", bots, seat)
            for n, (game, bots) in enumerate(TABLES)
            for seat in ("p1", "p2", "p3", "p4")
            if game == "mortgage"
        }
        cases = [case for seat in self._results("savings", tasks) for case in seat["disagreements"]]
        print_heading(f"Of {len(cases)} decisions", "Variance", "ms a pair", "Gain", "Bias, points")
        for row in savings.savings_rows(cases):
            print_row(*row)


def _print_check(decisions: list[Json], plain: list[Json]) -> None:
    gaps = [d["loss"] - each["loss"] for d, each in zip(decisions, plain, strict=True)]
    margin = 2 * sum((gap - fmean(gaps)) ** 2 for gap in gaps) ** 0.5 / len(gaps)
    print_heading("Mean loss", "Plain rollouts", "Difference", "Plain loss above zero")
    print_row(
        *[f"{100 * fmean(each['loss'] for each in losses):.1f}" for losses in (decisions, plain)],
        f"{100 * fmean(gaps):+.1f} ± {100 * margin:.1f}",
        _of(sum(each["loss"] > 0 for each in plain), len(plain)),
    )


def _spread(values: list[float]) -> str:
    return f"{median(values):.0f} ({min(values):.0f} to {max(values):.0f})" if values else ""


def _of(count: int, total: int) -> str:
    low, high = wilson(count, total)
    return f"{count} of {total}" + f" ({low:.0%} to {high:.0%})" * (total >= CHECKED)


PARTS = ("planted", "clean", "time", "savings", "grades", "whims")


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    seed: str = "review",
    folder: Annotated[Path, typer.Option(help="Keeps the work.")] = Path("results/review"),
    jobs: Annotated[int, typer.Option(min=1)] = cores(),
) -> None:
    """Print the tables of docs/benchmarks/review.md, and exit 1 if a target is missed."""
    if not {*(parts or ())} <= {*PARTS}:
        raise typer.BadParameter(f"The parts are {', '.join(PARTS)}.")
    run = Run(seed, folder, jobs)
    for part in parts or PARTS:
        getattr(run, part)()
    for what in run.missed:
        print(f"Missed: {what}")
    raise typer.Exit(1 if run.missed else 0)


if __name__ == "__main__":
    typer.run(main)
