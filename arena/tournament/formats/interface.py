"""What a tournament format must provide. All that it says follows from the plan and the results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from arena.tournament.outcomes import Match, Outcome
from arena.tournament.plan import Plan

Outcomes = Mapping[str, Outcome]  # the finished games, by id


@dataclass(frozen=True, slots=True)
class Stage:
    """Games that can all be played at once."""

    matches: list[Match]
    may_play_later: frozenset[str] = frozenset()  # the entrants that a later stage may seat
    plan: Plan | None = None  # if drawing the stage changed the plan: to be stored before any game

    def needs(self, name: str, outcomes: Outcomes) -> bool:
        """Return whether the entrant has a game left here, or may have one in a later stage."""
        unplayed = (match for match in self.matches if match.id not in outcomes)
        return name in self.may_play_later or any(name in match.players for match in unplayed)


@dataclass(frozen=True, slots=True)
class Placing:
    """Where a format puts an entrant: a later stage comes first, and then a lower place."""

    place: int = 0
    stage: int | None = None  # the one whose games it is judged on; None is all of them


@dataclass(frozen=True, slots=True)
class BracketTable:
    """One table of a bracket, as it stands."""

    stage: int
    entrants: list[str]  # best first
    advancing: int  # how many of them go on, or win
    finished: bool
    begun: bool = True  # if not, the order of its entrants says nothing


class TournamentFormat(ABC):
    """Decides who plays whom. It keeps no state, so a resumed run gets the same schedule."""

    label: ClassVar[str]
    description: ClassVar[str]  # one sentence, for a host who is choosing a format
    in_browser: ClassVar[bool] = True  # whether a server offers it

    @abstractmethod
    def stages(self, plan: Plan, outcomes: Outcomes) -> Iterator[Stage]:
        """Yield the stages in order, as far as the results decide them.

        A runner plays each stage, adding to `outcomes`, before it asks for the next. Games that
        were set aside are then still missing.
        """

    @abstractmethod
    def games_planned(self, plan: Plan) -> int:
        """Return how many games all the stages hold. With that many, the tournament has ended."""

    def extended(self, stored: Plan, wanted: Plan) -> Plan | None:
        """Return the stored plan grown as `wanted` asks, or None if it cannot grow that way.

        Every game that the stored plan schedules must stay as it is.
        """
        return None

    def placings(self, plan: Plan, outcomes: Outcomes) -> Mapping[str, Placing]:
        """Return the format's own order of the entrants. Win share and rating break its ties."""
        return {}

    def bracket(self, plan: Plan, outcomes: Outcomes) -> list[BracketTable]:
        """Return the tables to draw as a bracket, stage by stage."""
        return []
