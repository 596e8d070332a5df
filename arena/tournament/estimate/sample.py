"""Plays some of the forecast games with bots in the models' seats, and measures their calls."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from arena.engine.errors import ArenaError
from arena.play.game import Game
from arena.players.protocol import SeatPlayer
from arena.players.usage import SeatUsage
from arena.rooms.registry import Rooms
from arena.tournament.estimate.forecast import bot_for
from arena.tournament.formats.scheduling import seed_of, shuffled
from arena.tournament.outcomes import Match
from arena.tournament.plan import Setup, game_digest
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.one_game import play_table
from arena.tournament.running.set_aside import GameSetAside

# The sample ends by work done, not by the clock, so that the same command gives the same figures.
SAMPLE_MOVES = 14_000
MOVES_A_CALL = 10  # a call takes about as long to prepare as this many moves
LEAST_GAMES, MOST_GAMES = 2, 40  # of one kind of table
MOST_KINDS = 8  # with more, all tables are sampled as one kind
MOST_ROUNDS = 300  # with no limit, a game among bots that never trade may not end

Lineup = tuple[tuple[str, bool], ...]  # each seat's bot, and whether it plays for a model
AdaptJob = Callable[[GameJob], GameJob]  # as an exam makes a position of each game


@dataclass(frozen=True, slots=True)
class SampleBots:
    """The ways to play a reference bot, given its name."""

    as_itself: Callable[[str], SeatPlayer]
    # Its usage has the prefix as `cached_input`, the conversation as `input`, and the moves.
    as_model: Callable[[str], SeatPlayer]
    play_out: Callable[[Game, Lineup], object]  # with no room, which is far quicker


@dataclass(frozen=True, slots=True)
class SeatSize:
    """A model's calls in one game, and their tokens in all, before its `prompt` and its notes."""

    calls: float
    prefix: float
    conversation: float
    moves: float

    @classmethod
    def mean(cls, usages: list[SeatUsage]) -> "SeatSize":
        kinds = "cached_input", "input", "output"
        tokens = (fmean(usage.tokens.get(kind, 0) for usage in usages) for kind in kinds)
        return cls(fmean(usage.calls for usage in usages), *tokens)


class GameSample:
    """Plays a setup's games with reference bots in every seat. It writes nothing."""

    def __init__(self, setup: Setup, bots: SampleBots, adapt: AdaptJob | None = None) -> None:
        self._setup, self._bots, self._adapt = setup, bots, adapt
        self._bot_for = {entrant.name: bot_for(entrant) for entrant in setup.plan.entrants}
        self._models = set(setup.plan.names_of("llm"))
        self._usages: dict[Lineup, list[SeatUsage]] = defaultdict(list)  # of models' seats
        self._tells_tables_apart = True
        self.games = 0
        self._options = setup.game_options
        self.cuts_games_short = not 0 < self._options["round_limit"] <= MOST_ROUNDS
        if self.cuts_games_short:
            self._options["round_limit"] = MOST_ROUNDS

    def simulate(self, match: Match) -> dict[str, float]:
        """Return each entrant's part of the win in a game with no room."""
        setup, names = self._setup, list(match.players)
        game = Game(setup.definition, names, self._seed(match), self._options)
        self._bots.play_out(game, self._lineup(match))
        winners = [row["name"] for row in game.standings() if row["rank"] == 1]
        return {name: (name in winners) / len(winners) for name in names}

    async def measure(self, matches: list[Match]) -> None:
        """Play some of the matches that seat a model, giving each kind of table its share."""
        seated = {match.id: match for match in matches if self._models.intersection(match.players)}
        counts = Counter(map(self._table, seated.values()))
        moves: Counter[Lineup] = Counter()
        games: Counter[Lineup] = Counter()
        if len(counts) > MOST_KINDS:
            self._tells_tables_apart = False
            counts = Counter(map(self._table, seated.values()))
        for match in map(seated.__getitem__, shuffled(list(seated), "sample")):
            table = self._table(match)
            has_room = moves[table] < SAMPLE_MOVES * counts[table] / len(seated)
            if games[table] < (MOST_GAMES if has_room else LEAST_GAMES):
                moves[table] += await self._play(match)
                games[table] += 1
        self.games += games.total()

    def sizes(self, matches: Iterable[Match]) -> dict[Match, SeatSize]:
        """Return a model's mean game at each match's kind of table, or else at any table."""
        every = [usage for usages in self._usages.values() for usage in usages] or [SeatUsage()]
        means = {table: SeatSize.mean(usages) for table, usages in self._usages.items()}
        overall = SeatSize.mean(every)
        return {match: means.get(self._table(match), overall) for match in matches}

    def _lineup(self, match: Match) -> Lineup:
        return tuple((self._bot_for[name], name in self._models) for name in match.players)

    def _table(self, match: Match) -> Lineup:
        return tuple(sorted(self._lineup(match))) if self._tells_tables_apart else ()

    def _seed(self, match: Match) -> str:
        return seed_of(match, self._setup.plan, salt="")

    async def _play(self, match: Match) -> int:
        """Play one game through the harness, and return the work that it took, in moves."""
        setup, bots = self._setup, self._bots
        factories = {
            name: partial(
                bots.as_model if name in self._models else bots.as_itself, self._bot_for[name]
            )
            for name in match.players
        }
        job = GameJob(
            match=match,
            title="",
            seed=self._seed(match),
            game_source=setup.game_source,
            game_digest=game_digest(setup.definition),
            options=self._options,
            decision_seconds=0,
            factories=factories,
            luck=False,
            record=False,
            compress=False,
        )
        job = self._adapt(job) if self._adapt else job
        options = job.options | setup.room_options | {"pace": 0, "decision_seconds": 0}
        usages = {name: SeatUsage() for name in match.players}
        async with Rooms() as rooms:
            room = rooms.open_table(
                setup.definition, match.players, job.seed, options, position=job.position
            )
            try:
                await play_table(room, job, usages)
            except GameSetAside as trouble:  # a game's own rules have failed
                raise ArenaError(f"A sample game could not be played. {trouble.reason}") from None
        self._usages[self._table(match)] += (
            usages[name] for name in match.players if name in self._models
        )
        return room.game.version + MOVES_A_CALL * sum(usage.calls for usage in usages.values())
