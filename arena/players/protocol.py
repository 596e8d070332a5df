"""The small protocol through which rooms, tournaments and the web app start players."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Protocol

from arena.engine.model.definition import Json
from arena.players.spending_cap import SpendingCap
from arena.players.usage import SeatUsage
from arena.transcripts.lines import TranscriptWriter

# In process only: the reply's state is {"status", "state_version", "view": View}, unserialised.
VIEW_DETAIL = "view"
MAX_WAIT_SECONDS = 50  # under the minute after which many clients cut a call off
MALFORMED = ("unknown_action", "bad_payload")  # refusals that count as such; others are illegal

# The statuses of a seat that owes a decision.
OWED = frozenset(
    {"your_turn", "auction_needs_you", "trade_offer_for_you", "vote_for_you", "choice_for_you"}
)


class Tools(Protocol):
    """The five tools, bound to one seat's key. A refusal raises ActionError."""

    in_process: bool

    async def join_game(self, player_name: str | None = None) -> Json: ...

    async def get_game_state(self, detail: str | None = None) -> Json: ...

    async def take_action(
        self,
        type: str,
        payload: object = None,
        *,
        then: Sequence[object] | None = None,
        action_id: str | None = None,
        expected_version: int | None = None,
        wait: bool = False,
        dry_run: bool = False,
        note: str | None = None,
        detail: str | None = None,
        timeout_seconds: float | None = None,
        extra: Json | None = None,  # arguments that a model sent and that the tool lacks
    ) -> Json: ...

    async def wait_for_turn(
        self, timeout_seconds: float | None = None, detail: str | None = None
    ) -> Json: ...

    async def get_rules(self, topic: str | None = None) -> str: ...


@dataclass(slots=True)
class SeatContext:
    """What a player is handed for one game."""

    tools: Tools
    seed: int = 0
    usage: SeatUsage = field(default_factory=SeatUsage)
    spending_cap: SpendingCap | None = None
    off_the_clock: Callable[[], AbstractContextManager[object]] = nullcontext
    usage_changed: Callable[[], None] = lambda: None
    decision_seconds: float | None = None  # a limit for the player to keep where no room clock runs
    transcript: TranscriptWriter | None = None  # for a model's calls


class SeatPlayer(Protocol):
    """Anything that can play a seat through the tools: a bot or a model."""

    async def play(self, context: SeatContext) -> None:
        """Join and play until the game ends or the seat is bankrupt. May raise SetAsideError."""
