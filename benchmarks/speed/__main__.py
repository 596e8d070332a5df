"""How fast four `landlord` bots play, beside a peer, in jobs and from files, and their memory."""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer

from arena.builds import is_compiled
from benchmarks.speed.side_by_side import BOTS, SEED, Peer, PeerError, measure, report
from bots.loading import find_bot
from bots.simulator.batch import Batch, BatchPlayer, simulate
from bots.simulator.totals import Totals

PARTS = ("speed", "jobs", "files", "memory")
USUAL_GAMES = 1000
WARM_UP_SECONDS = 3.0  # of a peer; Monopoly Forge is at under half its speed in its first second


def speed(peer: str | None, rounds: int, seconds: float, games: int | None) -> None:
    """Print the rolls a CPU-second of each build and of the peer, and their ratios."""
    a_round = games and max(1, games // rounds)
    try:
        rates = measure(
            Peer(peer, max(WARM_UP_SECONDS, seconds)) if peer else None, rounds, seconds, a_round
        )
    except PeerError as error:
        raise typer.BadParameter(str(error), param_hint="--peer") from None
    print(f"The median of {rounds} rounds, with the least and the most.\n\n{report(rates)}\n")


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
    peer: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Another simulator. `COMMAND GAME N` prints JSON with rolls and cpu_seconds.",
        ),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="How often each takes its turn.")] = 5,
    seconds: Annotated[float, typer.Option(min=0.01, help="The CPU time of our turn.")] = 1.5,
    games: Annotated[
        int | None, typer.Option(min=1, help="Caps the games of speed; sizes jobs and files.")
    ] = None,
    memory_games: Annotated[int, typer.Option(min=100)] = 10_000,
) -> None:
    """Print the figures. All of a game's cost counts: setting up, bots, engine and totals."""
    parts = parts or list(PARTS)
    if not {*parts} <= {*PARTS}:
        raise typer.BadParameter(f"The parts are {', '.join(PARTS)}.")
    if peer and "speed" not in parts:
        raise typer.BadParameter("Only the part called speed uses --peer.")
    for part in parts:
        if part == "speed":
            speed(peer, rounds, seconds, games)
            continue
        print(f"{part}, {'compiled' if is_compiled() else 'plain'}:")
        if part == "jobs":
            jobs(2 * (games or USUAL_GAMES))
        elif part == "files":
            files(max(1, (games or USUAL_GAMES) // 10))
        else:
            memory(memory_games)


if __name__ == "__main__":
    typer.run(main)
