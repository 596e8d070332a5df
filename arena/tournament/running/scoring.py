"""Turns the moves of a finished game into its outcome, its luck and its record."""

import gzip
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from arena.engine.errors import ArenaError
from arena.engine.model.definition import Definition, Json
from arena.loader.loading import load_game
from arena.play.game import Game
from arena.players.usage import SeatUsage
from arena.records.steps import Move
from arena.records.writing import record_of
from arena.tournament.outcomes import Match, Outcome, SeatResult
from arena.tournament.plan import PlayerFactory, game_digest
from arena.tournament.running.lopsided_transfers import TransferTracker

ScoredGame = tuple[Outcome, bytes | None]  # with the record, if one is kept


@dataclass(frozen=True, slots=True)
class GameJob:
    """All that another process or machine needs to play one game or to score it."""

    match: Match
    title: str
    seed: str
    game_source: str
    game_digest: str
    options: Json
    decision_seconds: float
    factories: Mapping[str, PlayerFactory]
    luck: bool
    record: bool
    compress: bool

    @property
    def definition(self) -> Definition:
        return _definition(self.game_source, self.game_digest)


@lru_cache(maxsize=16)
def _definition(source: str, digest: str) -> Definition:
    definition = load_game(source)
    if game_digest(definition) != digest:
        raise ArenaError(f"The game {source} is not the one that this tournament began with.")
    return definition


def score(job: GameJob, moves: Sequence[Move], usages: Mapping[str, SeatUsage]) -> ScoredGame:
    """Replay a finished game's moves, and return its outcome and, if one is kept, its record."""
    players = list(job.match.players)
    game = Game(job.definition, players=players, seed=job.seed, options=job.options)
    names = dict(zip(game.seats, players, strict=True))
    transfers = TransferTracker()
    bankrupt_in: dict[str, int] = {}
    actions = {seat: Counter[str]() for seat in names}
    for move in moves:
        for event in game.apply(move.seat, move.type, move.payload):
            transfers.see(game, event)
            if event["type"] == "bankrupt":
                bankrupt_in[event["seat"]] = game.round
        if move.by == "player":
            actions[move.seat][move.type] += 1
    standings = {standing["id"]: standing for standing in game.standings()}
    winners = [seat for seat, standing in standings.items() if standing["rank"] == 1]
    luck = _luck(job, moves) if job.luck else {}
    finishes = [
        SeatResult(
            name=name,
            seat=seat,
            rank=standings[seat]["rank"],
            net_worth=standings[seat]["net_worth"],
            win=1 / len(winners) if seat in winners else 0.0,
            luck=luck.get(seat),
            bankrupt_in_round=bankrupt_in.get(seat),
            actions=dict(actions[seat]),
            tally=replace(usages[name], memory=""),
        )
        for seat, name in names.items()
    ]
    outcome = Outcome(
        match=job.match,
        seed=job.seed,
        rounds=game.round,
        ending=game.public()["ending"],
        finishes=finishes,
        transfers=transfers.notable(game, names),
    )
    return outcome, _record(job, moves) if job.record else None


def _luck(job: GameJob, moves: Sequence[Move]) -> dict[str, float]:
    from arena.analysis.luck import luck_of  # Loads numpy, which most workers never need.

    actions = [(move.seat, move.type, move.payload) for move in moves]
    luck = luck_of(job.definition, list(job.match.players), job.seed, job.options, actions)
    return {seat: round(value, 6) for seat, value in luck.items()}


def _record(job: GameJob, moves: Sequence[Move]) -> bytes:
    players = list(job.match.players)
    data = record_of(job.definition, players, job.seed, job.options, moves, job.title).to_bytes()
    return gzip.compress(data, compresslevel=4, mtime=0) if job.compress else data
