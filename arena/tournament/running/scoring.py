"""Turns the moves of a finished game into its outcome, its luck and its record."""

import gzip
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.play.game import Game
from arena.players.usage import SeatUsage
from arena.records.positions import new_game_at
from arena.records.steps import Move, StepBuilder
from arena.records.writing import begun_at, record_from_steps
from arena.rooms.state.origin import Origin
from arena.tournament.outcomes import Outcome, SeatResult
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.lopsided_transfers import TransferTracker

if TYPE_CHECKING:
    from arena.analysis.luck import GameLuck

ScoredGame = tuple[Outcome, bytes | None]  # with the record, if one is kept


def score(job: GameJob, moves: Sequence[Move], usages: Mapping[str, SeatUsage]) -> ScoredGame:
    """Replay a finished game once, and return its outcome and, if one is kept, its record."""
    replay = _ScoringReplay(job)
    luck: GameLuck | None = None
    if job.luck:
        from arena.analysis.luck import measure_luck  # Loads numpy, which most workers never need.

        luck = measure_luck(replay.game, moves, play=replay.play, bots=job.bots)
    else:
        for move in moves:
            replay.play(move)
    return replay.outcome(luck, usages), replay.record()


class _ScoringReplay:
    """A game played again from its seed, and what is noted along the way."""

    def __init__(self, job: GameJob) -> None:
        self._job = job
        players = list(job.match.players)
        if job.position is None:
            self.game = Game(job.definition, players, job.seed, job.options)
        else:
            self.game = new_game_at(job.definition, job.options, job.position, players, job.seed)
        self._steps = StepBuilder(self.game) if job.record else None
        self._transfers = TransferTracker()
        self._bankrupt_in: dict[str, int] = {}
        self._actions = {seat: Counter[str]() for seat in self.game.seats}

    def play(self, move: Move) -> None:
        events = self.game.apply(move.seat, move.type, move.payload)
        for event in events:
            self._transfers.see(self.game, event)
            if event["type"] == "bankrupt":
                self._bankrupt_in[event["seat"]] = self.game.round
        if move.by == "player":
            self._actions[move.seat][move.type] += 1
        if self._steps is not None:
            self._steps.add_played(move, events)

    def outcome(self, luck: "GameLuck | None", usages: Mapping[str, SeatUsage]) -> Outcome:
        game, match = self.game, self._job.match
        names = dict(zip(game.seats, match.players, strict=True))
        standings = {standing["id"]: standing for standing in game.standings()}
        winners = [seat for seat, standing in standings.items() if standing["rank"] == 1]
        finishes = [
            SeatResult(
                name=name,
                seat=seat,
                rank=standings[seat]["rank"],
                net_worth=standings[seat]["net_worth"],
                win=1 / len(winners) if seat in winners else 0.0,
                luck=round(float(luck.luck[place]), 6) if luck else None,
                luck_terms=luck.terms(place) if luck else None,
                bankrupt_in_round=self._bankrupt_in.get(seat),
                actions=dict(self._actions[seat]),
                tally=replace(usages[name], memory=""),
            )
            for place, (seat, name) in enumerate(names.items())
        ]
        return Outcome(
            match=match,
            seed=self._job.seed,
            rounds=game.round,
            ending=game.public()["ending"],
            finishes=finishes,
            transfers=self._transfers.notable(game, names),
        )

    def record(self) -> bytes | None:
        if self._steps is None:
            return None
        record, position = record_from_steps(self._steps, self._job.title), self._job.position
        if position is not None:
            origin = Origin(self._job.title, position["version"], position["round"])
            record = replace(record, header=begun_at(record.header, origin.to_json()))
        data = record.to_bytes()
        return gzip.compress(data, compresslevel=4, mtime=0) if self._job.compress else data
