"""How fast four `landlord` bots play, on more jobs and from files, and in how much memory."""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer

from bots.loading import find_bot
from bots.reference import landlord
from bots.simulator.batch import Batch, BatchPlayer, simulate
from bots.simulator.totals import Totals

PARTS = ("speed", "jobs", "files", "memory")
BOTS = ("landlord",) * 4
SEED = "speed"
REPEATS = 5


def speed(games: int) -> None:
    """Print the rolls a CPU-second of `classic` and `mortgage`.

    The two games take turns, so that a change in the machine's load falls on both.
    """
    players = {
        game: BatchPlayer(Batch(game, BOTS, games, SEED)) for game in ("classic", "mortgage")
    }
    rates: dict[str, list[float]] = {game: [] for game in players}
    for player in players.values():
        player.play(0, Totals())  # works out the board, once a process
    for repeat in range(REPEATS):
        for game, player in players.items():
            totals = Totals()
            for number in range(repeat, games, REPEATS):
                player.play(number, totals)
            rates[game].append(totals.counts["rolls"] / totals.cpu_seconds)
    for game, found in rates.items():
        spread = f"{min(found):,.0f} to {max(found):,.0f}"
        print(f"{game}: {statistics.median(found):,.0f} rolls a CPU-second ({spread})")
    ratio = statistics.median(rates["mortgage"]) / statistics.median(rates["classic"])
    print(f"mortgage is {ratio:.2f} times as fast as classic")


def jobs(games: int) -> None:
    batch = Batch("classic", BOTS, games, SEED)
    simulate(Batch("classic", BOTS, 1, SEED))
    seconds = []
    for count in (1, 2):
        began = time.perf_counter()
        simulate(batch, count)
        seconds.append(time.perf_counter() - began)
    print(f"{games:,} games take {seconds[0]:.1f} s with one job and {seconds[1]:.1f} s with two")
    print(f"two jobs are {seconds[0] / seconds[1]:.2f} times one")


def files(games: int) -> None:
    """Print what it costs when none, one or all of the landlords come from a file.

    They play the same games, so the difference is all in the processes. The tables take turns.
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")
        file.write_text("from bots.reference.landlord import Landlord\n")
        mine = f"{file}:Landlord"
        players = {
            count: BatchPlayer(Batch("mortgage", (mine,) * count + BOTS[count:], games, SEED))
            for count in (0, 1, 4)
        }
        totals, seconds = {count: Totals() for count in players}, dict.fromkeys(players, 0.0)
        for number in range(-1, games):
            for count, player in players.items():
                began = time.perf_counter()
                player.play(number, totals[count] if number >= 0 else Totals())  # -1 warms up
                seconds[count] += (time.perf_counter() - began) * (number >= 0)
        for count, total in totals.items():
            rolls = total.counts["rolls"]
            rates = f"{rolls / total.cpu_seconds:,.0f} rolls a CPU-second"
            print(f"{count} from a file: {rates}, {rolls / seconds[count]:,.0f} a second")
        extra = (totals[4].cpu_seconds - totals[0].cpu_seconds) / totals[4].counts["actions"]
        print(f"a decision costs {extra * 1000:.2f} ms more CPU")
        began = time.perf_counter()
        find_bot(mine)
        took, newest = time.perf_counter() - began, psutil.Process().children()[-1]
        print(f"a process starts in {took:.2f} s, with {newest.memory_info().rss / 2**20:.0f} MB")


def memory(games: int) -> None:
    process = psutil.Process()

    def note(played: int) -> None:
        if played in (games // 100, games // 10, games // 2, games):
            print(f"after {played:,} games: {process.memory_info().rss / 2**20:.1f} MB resident")

    simulate(Batch("classic", BOTS, games, SEED), 1, note)


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(PARTS)}.")] = None,
    games: Annotated[int, typer.Option(min=REPEATS)] = 1000,
    memory_games: Annotated[int, typer.Option(min=100)] = 10_000,
) -> None:
    """Print the figures. All of a game's cost counts: setting up, bots, engine and totals."""
    if not {*(parts or ())} <= {*PARTS}:
        raise typer.BadParameter(f"The parts are {', '.join(PARTS)}.")
    print("plain Python" if str(landlord.__file__).endswith(".py") else "compiled with mypyc")
    for part in parts or PARTS:
        if part == "speed":
            speed(games)
        elif part == "jobs":
            jobs(2 * games)
        elif part == "files":
            files(max(1, games // 10))
        else:
            memory(memory_games)


if __name__ == "__main__":
    typer.run(main)
