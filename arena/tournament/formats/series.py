"""Deals that are played until a sequential test decides: a gauntlet's rung, or a comparison."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain

from arena.analysis.sequential import Verdict
from arena.tournament.formats.interface import Outcomes
from arena.tournament.outcomes import Match, Outcome, SeatResult

FAULTS_TOLERATED = 0.1  # of a player's moves; with more, its games would only measure the defaults
LAST_GAMES = 4  # a side with too many faults in each of them has broken down


class Series(ABC):
    """Hands deals to a test strictly in order, so that no verdict depends on which ended first."""

    def __init__(self, matches: list[Match], games_a_deal: int) -> None:
        self.matches = matches  # all that it may take
        self.games_a_deal = games_a_deal
        self.games: list[Outcome] = []  # those that the test has had
        self.verdict: Verdict | None = None

    @abstractmethod
    def judge(self, deal: list[Outcome]) -> Verdict | None:
        """Give the test one more deal, and return its verdict if it has one."""

    def catch_up(self, outcomes: Outcomes) -> bool:
        """Take in any deals newly finished, and return whether the series is settled."""
        while not self.settled:
            deal = self.matches[len(self.games) : len(self.games) + self.games_a_deal]
            if any(match.id not in outcomes for match in deal):
                return False
            games = [outcomes[match.id] for match in deal]
            self.games += games
            self.verdict = self.judge(games)
        return True

    @property
    def settled(self) -> bool:
        """Whether the test has decided, or the deals have run out."""
        return self.verdict is not None or len(self.games) == len(self.matches)

    @property
    def without_verdict(self) -> str:
        """What to call the series if its test has not decided."""
        return "undecided" if self.settled else "unfinished"

    def finishes(self, names: Sequence[str]) -> list[SeatResult]:
        """Return how these entrants did in the games that the test has had."""
        return [each for game in self.games for each in game.finishes if each.name in names]

    def intolerable_faults(self, names: Sequence[str]) -> str:
        """Return one side's faults in words, or nothing if its games can bear a verdict.

        Its last games count by themselves: a few lost by default would decide a close call, and
        hardly move the rate over all games.
        """
        if in_all := too_many_faults(self.finishes(names)):
            return in_all
        by_game = ([each for each in game.finishes if each.name in names] for game in self.games)
        last = list(filter(None, by_game))[-LAST_GAMES:]
        if last and all(map(too_many_faults, last)):
            return f"in its last {LAST_GAMES} games, {too_many_faults(list(chain(*last)))}"
        return ""


def counted_luck(finish: SeatResult) -> float:
    """Return the luck that a test may take off a result. It is bounded, and averages zero."""
    return finish.luck_terms.limited if finish.luck_terms else 0.0


def too_many_faults(finishes: Sequence[SeatResult]) -> str:
    """Return a player's faults and moves in words, or nothing if that many can be tolerated."""
    moves = sum(sum(finish.actions.values()) for finish in finishes)
    faults = sum(sum(finish.tally.faults.values()) for finish in finishes)
    return f"faults: {faults:,}, moves: {moves:,}" if faults > FAULTS_TOLERATED * moves else ""
