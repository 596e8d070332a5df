"""Plays one bot against others on all cores, and scores it. A match can be stopped and resumed."""

import inspect
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from arena import Action, ArenaError, Bot, Game, load_game
from arena.analysis.adjustment import LuckTerms, fitted_luck
from arena.analysis.intervals import Interval, mean_interval, wilson
from arena.analysis.luck import Move, measure_luck
from arena.analysis.winning import win_probabilities
from arena.engine.model.definition import Json
from arena.play.options import unattended_options
from bots.reference import REFERENCE
from bots.simulator.batch import cores
from bots.simulator.one_game import play_out

ROOT = Path(__file__).parent.parent
# What decides how bots play and how their luck is measured. A change here starts a match afresh.
CODE = (ROOT / "bots/reference", ROOT / "arena/analysis")

FindBot = Callable[[str], type[Bot]]  # a module's own function, so that workers can be sent it

definition_of = cache(load_game)


@dataclass(frozen=True, slots=True)
class Match:
    """The first of `bots` against the others.

    As in the simulator, game n has the seed "SEED/n", and seats the bots n places further round.
    """

    bots: tuple[str, ...]
    seed: str
    game: str = "mortgage"
    options: Json = field(default_factory=dict)
    adjusted: bool = False  # for luck

    def new_game(self, number: int) -> tuple[Game, list[str]]:
        """Return game `number`, and the name of each seat's bot."""
        size, definition = len(self.bots), definition_of(self.game)
        order = [(seat - number) % size for seat in range(size)]
        names = [f"Bot {place + 1}" for place in order]
        options = unattended_options(definition, self.options)
        game = Game(definition, names, f"{self.seed}/{number}", options)
        game.keeps_log = False
        return game, [self.bots[place] for place in order]


@dataclass(frozen=True, slots=True)
class Seat:
    """One seat's result in a game that is adjusted for luck."""

    name: str
    win: float
    luck: float
    luck_terms: LuckTerms


@dataclass(frozen=True, slots=True)
class Result:
    """How one game went for a match's first bot."""

    number: int
    won: float
    luck: float
    seconds: float  # of CPU, for its decisions and the moves that they made
    notes: dict[str, int]  # how often it began a note with each label, as in "label: ..."
    seats: list[Seat] = field(default_factory=list)  # what a match fits `luck` from


@dataclass(frozen=True, slots=True)
class Score:
    """The first bot's share of the wins in a match."""

    results: Sequence[Result]
    adjusted: bool

    @property
    def games(self) -> int:
        return len(self.results)

    @property
    def share(self) -> float:
        return fmean([result.won - result.luck for result in self.results])

    @property
    def interval(self) -> Interval:
        values = [result.won - result.luck for result in self.results]
        if self.adjusted:
            return mean_interval(values, adjusted=True)
        return wilson(sum(values), self.games)

    @property
    def margin(self) -> float:
        low, high = self.interval
        return (high - low) / 2

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.share:.1%} ({low:.1%} to {high:.1%})"


def reference_bot(name: str) -> type[Bot]:
    if name not in REFERENCE:
        raise ArenaError(f"There is no bot called {name}. Choose from {', '.join(REFERENCE)}.")
    return REFERENCE[name]


def play_game(match: Match, number: int, find: FindBot = reference_bot) -> Result:
    """Play one game of a match. Raise ArenaError if a bot crashes or has a move refused."""
    game, seated = match.new_game(number)
    own = game.seats[number % len(seated)]
    moves: list[Move] = []
    notes: Counter[str] = Counter()
    seconds, last = 0.0, time.process_time()

    def watch(game: Game, seat: str, action: Action) -> None:
        nonlocal seconds, last
        moves.append((seat, action.type, action.payload))
        now = time.process_time()
        if seat == own:
            seconds += now - last
            label, colon, _ = (action.note or "").partition(": ")
            if colon and " " not in label:
                notes[label] += 1
        last = now

    fault = play_out(game, [find(name) for name in seated], watch).first_fault
    if fault:
        raise ArenaError(f"In game {game.seed} among {', '.join(seated)}, {fault}")
    wins = win_probabilities(game)
    result = Result(number, wins[own], 0.0, seconds, dict(notes))
    if not match.adjusted:
        return result
    found = measure_luck(match.new_game(number)[0], moves, bots=seated)
    scores = enumerate(zip(seated, wins.values(), found.luck.tolist(), strict=True))
    seats = [Seat(*score, found.terms(place)) for place, score in scores]
    return replace(result, luck=seats[number % len(seats)].luck, seats=seats)


def play_match(
    match: Match,
    games: int,
    folder: Path | None = None,
    find: FindBot = reference_bot,
    jobs: int | None = None,
) -> Score:
    """Play a match's first `games` games, and score them.

    Each game is kept in `folder` as it ends, and is not played again by the same code: that of
    the reference bots, the analysis, and the folder that `find` comes from.
    """
    for name in match.bots:
        find(name)
    path = folder and folder / _file_name(match, find)
    results = _read(path) if path else {}
    missing = [number for number in range(games) if number not in results]
    for result in _play_games(match, missing, find, jobs or cores()):
        results[result.number] = result
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a") as file:
                file.write("\n" + json.dumps(asdict(result)))
    played = [results[number] for number in range(games)]
    return Score(_with_fitted_luck(played) if match.adjusted else played, match.adjusted)


def _with_fitted_luck(results: list[Result]) -> list[Result]:
    """Fit each game's luck to these players from the other games, as a tournament does."""
    lucks = fitted_luck([(result.number, result.seats) for result in results])
    pairs = zip(results, lucks, strict=True)
    return [replace(result, luck=luck[result.number % len(luck)]) for result, luck in pairs]


def _play_games(match: Match, numbers: list[int], find: FindBot, jobs: int) -> Iterator[Result]:
    if jobs == 1 or len(numbers) < 2:
        yield from (play_game(match, number, find) for number in numbers)
        return
    pool = ProcessPoolExecutor(jobs)
    try:
        for done in as_completed([pool.submit(play_game, match, n, find) for n in numbers]):
            yield done.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _read(path: Path) -> dict[int, Result]:
    """Return the games in a match's file. A line that a crash cut short is played again."""
    results = {}
    for line in path.read_text().splitlines() if path.exists() else ():
        with suppress(json.JSONDecodeError):
            saved = json.loads(line)
            seats = [
                Seat(**s | {"luck_terms": LuckTerms(**s["luck_terms"])}) for s in saved["seats"]
            ]
            results[saved["number"]] = Result(**saved | {"seats": seats})
    return results


def _file_name(match: Match, find: FindBot) -> str:
    home = Path(inspect.getfile(inspect.unwrap(find))).parent
    code = CODE if find is reference_bot else (*CODE, home)
    digests = [_digest(folder) for folder in code]
    terms = json.dumps([asdict(match), Path(__file__).read_text(), digests], sort_keys=True)
    return f"{match.bots[0].replace('/', '-')}-{sha256(terms.encode()).hexdigest()[:12]}.jsonl"


@cache
def _digest(folder: Path) -> str:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".npz", ".json"))
    return sha256(b"".join([path.read_bytes() for path in paths])).hexdigest()


def print_row(*cells: str) -> None:
    """Print a row of a Markdown table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    """Begin a Markdown table."""
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
