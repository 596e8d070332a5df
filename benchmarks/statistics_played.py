"""Checks the statistics on real games of `mortgage` among four equal bots, or four unlike ones."""

import argparse
import random
import subprocess
import sys
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from arena import Action, View
from arena.analysis.intervals import mean_interval
from arena.tournament.outcomes import Outcome, whole_deals
from arena.tournament.storage.folder import TournamentFolder
from bots.reference.landlord import Landlord

DEALS = (5, 10, 25, 50)
SAMPLES = 4000
SLIP_RATE = 0.1
EQUAL = ",".join([f"{__file__}:Wayward"] * 4)
UNLIKE = "random,hoarder,landlord,banker"


class Wayward(Landlord):
    """A landlord that sometimes plays the default, each copy at other times.

    Exact copies of one bot would play every rotation of a deal alike.
    The class name is the seat's, which seeds the slips: another name gives other figures.
    """

    def decide(self, view: View) -> Action:
        slips = random.Random(f"{self.seed}/{view.version}/{view.me.name}").random() < SLIP_RATE
        return view.default_action() if slips else super().decide(view)


def play(entrants: str, deals: int, rounds: int, jobs: int) -> list[list[Outcome]]:
    """Run a tournament, and return the outcomes of each deal."""
    with TemporaryDirectory() as out:
        command = [sys.executable, "-c", "from arena.cli.main import main; main()", "tournament"]
        command += ["--entrants", entrants, "--deals", str(deals)]
        command += ["--set", f"round_limit={rounds}", "--luck", "--jobs", str(jobs), "--out", out]
        subprocess.run(command, check=True, stdout=sys.stderr)
        games = TournamentFolder.read(Path(out)).outcomes.values()
    for usage in (finish.tally for game in games for finish in game.finishes):
        if usage.faults:
            sys.exit(f"A bot did not play: {usage.last_error}")
    return list(whole_deals(games).values())


def coverage(shares: list[float], deals: int, adjusted: bool) -> float:
    """Return how often an interval from resampled deals holds the true share, 25%.

    The entrants are equal, so any of their deals may stand for any other.
    """
    chance = random.Random(deals)
    intervals = (
        mean_interval(chance.choices(shares, k=deals), 4, adjusted) for _ in range(SAMPLES)
    )
    return fmean(low <= 0.25 <= high for low, high in intervals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--unlike", action="store_true")
    args = parser.parse_args()
    deals = play(UNLIKE if args.unlike else EQUAL, args.deals, args.rounds, args.jobs)
    names = sorted(deals[0][0].match.players)
    raw = {n: [fmean(game.of(n).win for game in deal) for deal in deals] for n in names}
    less_luck = {n: [fmean(g.of(n).adjusted_win for g in deal) for deal in deals] for n in names}
    print("| Entrant | Raw share | Adjusted share | Difference, in standard errors |")
    for name in names:
        luck = [a - b for a, b in zip(raw[name], less_luck[name], strict=True)]
        errors = fmean(luck) / (stdev(luck) / len(luck) ** 0.5)
        print(f"| {name} | {fmean(raw[name]):.1%} | {fmean(less_luck[name]):.1%} | {errors:+.1f} |")
    if args.unlike:
        return  # Their true shares are not known.
    print(f"\n| Intervals that hold the truth | {' | '.join(f'{n} deals' for n in DEALS)} |")
    for title, shares in (("Duplicates", raw), ("Duplicates and luck", less_luck)):
        pool = [share for name in names for share in shares[name]]
        cells = [f"{coverage(pool, n, shares is less_luck):.1%}" for n in DEALS]
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
