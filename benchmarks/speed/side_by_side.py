"""Times the plain build, the compiled build and another simulator in turns, and compares them.

Only one of them runs at a time, so a change in the machine's speed falls on all alike.
"""

import json
import multiprocessing
import os
import shlex
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count, islice
from typing import NamedTuple
from unittest.mock import patch

from arena import builds
from bots.simulator.batch import Batch, BatchPlayer, many_games
from bots.simulator.totals import Totals

BOTS = ("landlord",) * 4
SEED = "speed"
GAMES = ("classic", "mortgage", "ultimate")
PEER_GAMES = ("classic", "ultimate")
PEER, COLD_PEER = "peer", "peer with its warm-up"

Rates = dict[tuple[str, str], list[float]]  # by game and simulator: each round's rolls a CPU-second


class PeerError(Exception):
    """The other simulator's command failed, or printed something else."""


class Timing(NamedTuple):
    rolls: float
    cpu_seconds: float


class Peer:
    """Another simulator: `COMMAND GAME N` plays its first N games and prints what they took.

    Each run is a new process, whose first games also pay for a just-in-time compiler. So a shorter
    run of the same games is subtracted, and only the games after it count.
    """

    def __init__(self, command: str, warm_up_seconds: float) -> None:
        self._command = shlex.split(command)
        self._warm_up = {game: self._games_in(game, warm_up_seconds) for game in PEER_GAMES}

    def rates(self, game: str) -> dict[str, float]:
        """Return its rolls a CPU-second once it is warm, and over the whole of the longer run."""
        games = self._warm_up[game]
        short, long = self._run(game, games), self._run(game, 1 + games * 5 // 2)
        if long.rolls <= short.rolls or long.cpu_seconds <= short.cpu_seconds:
            raise PeerError("More games took it no more rolls or time. Raise --seconds.")
        warm = (long.rolls - short.rolls) / (long.cpu_seconds - short.cpu_seconds)
        return {PEER: warm, COLD_PEER: long.rolls / long.cpu_seconds}

    def _games_in(self, game: str, seconds: float) -> int:
        """Return about how many games it plays in its first `seconds`."""
        games = 10
        while (took := self._run(game, games).cpu_seconds) < seconds / 2:
            games *= 3
            if games > 1_000_000:
                raise PeerError("Its cpu_seconds does not grow with the number of games.")
        return max(1, round(games * seconds / took))

    def _run(self, game: str, games: int) -> Timing:
        command = [*self._command, game, str(games)]
        try:
            printed = subprocess.check_output(command, text=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise PeerError(f"Cannot run `{shlex.join(command)}`: {error}") from None
        try:
            said = json.loads(printed.strip().rpartition("\n")[2])
            return Timing(float(said["rolls"]), float(said["cpu_seconds"]))
        except (ValueError, KeyError, TypeError):
            raise PeerError(
                f"`{shlex.join(command)}` must end with a line of JSON such as "
                f'{{"rolls": 9000, "cpu_seconds": 0.5}}, not {printed[-100:]!r}.'
            ) from None


def measure(peer: Peer | None, rounds: int, seconds: float, most_games: int | None) -> Rates:
    """Time every game on each simulator, `rounds` times. Ours play for `seconds` each time."""
    rates: Rates = defaultdict(list)
    with ExitStack() as stack:
        names = ["plain", "compiled"] if builds.is_compiled() else ["plain"]
        ours = {name: stack.enter_context(_process_for(name)) for name in names}
        for number in range(rounds):
            for game in GAMES:
                turns = [*ours, PEER] if peer and game in PEER_GAMES else [*ours]
                for name in turns[:: -1 if number % 2 else 1]:
                    if peer and name == PEER:
                        found = peer.rates(game)
                    else:
                        stretch = game, number, rounds, seconds, most_games
                        found = {name: ours[name].submit(_rate, *stretch).result()}
                    for whose, rate in found.items():
                        rates[game, whose].append(rate)
    return dict(rates)


def report(rates: Rates) -> str:
    """Return two Markdown tables: the rates, then their ratios within a round."""
    names = list(dict.fromkeys(name for _, name in rates))
    ours = [name for name in names if name not in (PEER, COLD_PEER)]

    def ratios(over: tuple[str, str], under: tuple[str, str]) -> str:
        return _spread([a / b for a, b in zip(rates[over], rates[under], strict=True)], ".2f")

    speeds = [
        [f"`{game}`", *(_spread(rates.get((game, name), []), ",.0f") for name in names)]
        for game in GAMES
    ]
    compared = [
        [f"`{game}` to the {peer}", *(ratios((game, name), (game, peer)) for name in ours)]
        for peer in (PEER, COLD_PEER)
        if peer in names
        for game in PEER_GAMES
    ]
    finance = (ratios(("mortgage", name), ("classic", name)) for name in ours)
    compared.append(["`mortgage` to `classic`", *finance])
    return f"{_table('Rolls a CPU-second', names, speeds)}\n\n{_table('Ratio', ours, compared)}"


def _spread(figures: list[float], form: str) -> str:
    if len(figures) < 2:
        return f"{figures[0]:{form}}" if figures else ""
    return f"{statistics.median(figures):{form}} ({min(figures):{form}} to {max(figures):{form}})"


def _table(corner: str, names: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in ([corner, *map(str.capitalize, names)], *rows)]
    return "\n".join([lines[0], "|---" * (len(names) + 1) + "|", *lines[1:]])


@contextmanager
def _process_for(build: str) -> Iterator[ProcessPoolExecutor]:
    """Start a process that runs one build."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        with patch.dict(os.environ, {builds.PLAIN_VARIABLE: str(int(build == "plain"))}):
            is_compiled = process.submit(builds.is_compiled).result()
        assert is_compiled == (build == "compiled"), "The source changed during the run."
        yield process


@cache
def _warm_player(game: str) -> BatchPlayer:
    player = BatchPlayer(Batch(game, BOTS, 1, SEED))
    player.play(-1, Totals())  # works out the board, once a process
    return player


def _rate(game: str, first: int, step: int, seconds: float, most_games: int | None) -> float:
    """Play games `first`, `first + step` and so on, and return their rolls a CPU-second."""
    player, totals = _warm_player(game), Totals()
    with many_games():
        began = time.process_time()  # `totals.cpu_seconds` leaves out adding up and freeing a game
        for number in islice(count(first, step), most_games):
            player.play(number, totals)
            if totals.cpu_seconds >= seconds:
                break
        return totals.counts["rolls"] / (time.process_time() - began)
