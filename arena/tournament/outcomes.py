"""A scheduled game, what is kept of it once it is finished, and sums over finished games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from pydantic import BaseModel

from arena.analysis.adjustment import LuckTerms, fitted_luck
from arena.players.usage import SeatUsage

DealId = tuple[int, int]  # the stage, and the deal's number within it


def game_id(stage: int, deal: int, rotation: int) -> str:
    return f"s{stage}-d{deal:03}-r{rotation}"


class Match(BaseModel, frozen=True):
    """One game of the schedule: a deal, in one rotation of its seats."""

    stage: int
    deal: int
    rotation: int
    players: tuple[str, ...]  # in seat order

    @property
    def id(self) -> str:
        return game_id(self.stage, self.deal, self.rotation)

    @property
    def deal_id(self) -> DealId:
        return self.stage, self.deal


class SeatResult(BaseModel):
    """How one seat did in one game."""

    name: str
    seat: str
    rank: int
    net_worth: float
    win: float  # a shared first place splits the win
    luck: float | None = None  # as the game alone shows it
    luck_terms: LuckTerms | None = None  # release 1 kept none, so its luck is never fitted
    bankrupt_in_round: int | None = None
    actions: dict[str, int] = {}  # those it sent itself, by type
    tally: SeatUsage
    revision: int | None = None  # of the reference bot that it is or subclasses
    earlier_revisions: list[int] = []  # any others that played, if the game was resumed half way


class Transfer(BaseModel):
    """The book value that one entrant handed another in one game for next to nothing."""

    giver: str
    taker: str
    value: float
    count: int


class Outcome(BaseModel):
    """What is kept of a finished game: one line of played.jsonl."""

    match: Match
    seed: str
    rounds: int
    ending: str
    finishes: list[SeatResult]  # in seat order
    transfers: list[Transfer] = []
    record: str | None = None  # its path within the folder

    @property
    def winners(self) -> list[str]:
        return [finish.name for finish in self.finishes if finish.win]

    def of(self, name: str) -> SeatResult:
        """Return how the entrant of that name did."""
        return self.finishes[self.match.players.index(name)]


def in_order(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Sort games as scheduled, so that no figure depends on which happened to finish first."""
    return sorted(outcomes, key=lambda game: (game.match.deal_id, game.match.rotation))


def whole_deals(outcomes: Iterable[Outcome]) -> dict[DealId, list[Outcome]]:
    """Group the games by deal, leaving out deals not yet played in every rotation.

    Part of a deal favours whoever had its best seats.
    """
    deals: dict[DealId, list[Outcome]] = defaultdict(list)
    for game in in_order(outcomes):
        deals[game.match.deal_id].append(game)
    return {key: games for key, games in deals.items() if len(games) == len(games[0].finishes)}


def has_fitted_luck(games: Iterable[Outcome]) -> bool:
    """Return whether any game's luck is fitted on other deals, as none of release 1's is."""
    return any(finish.luck_terms for game in games for finish in game.finishes)


def luck_by_game(deals: dict[DealId, list[Outcome]]) -> dict[str, list[float]]:
    """Return each seat's luck by game id, fitted to its table from the stage's other deals.

    Later stages have no say, so that they cannot change who went on from an earlier one.
    """
    stages: dict[int, list[tuple[int, Outcome]]] = defaultdict(list)
    played: Counter[tuple[int, str]] = Counter()
    for (stage, _), games in deals.items():
        # Numbered as one entrant met them: by the schedule's, a table's may all share a fold.
        players = games[0].match.players
        stages[stage] += [(played[stage, min(players)], game) for game in games]
        played.update((stage, name) for name in players)
    found: dict[str, list[float]] = {}
    for numbered in stages.values():
        lucks = fitted_luck([(number, game.finishes) for number, game in numbered])
        found |= {game.match.id: luck for (_, game), luck in zip(numbered, lucks, strict=True)}
    return found


def shares_by_deal(
    deals: dict[DealId, list[Outcome]], luck: Mapping[str, list[float]] | None = None
) -> dict[str, dict[DealId, float]]:
    """Return each entrant's win share in each of its deals, less luck where that was measured."""
    shares: dict[str, dict[DealId, float]] = defaultdict(dict)
    luck = luck_by_game(deals) if luck is None else luck
    for key, games in deals.items():
        for name in games[0].match.players:
            shares[name][key] = fmean(
                game.of(name).win - luck[game.match.id][game.match.players.index(name)]
                for game in games
            )
    return shares
