"""The log's lines about what a host did to a game without making a move in it."""

from dataclasses import dataclass
from typing import Literal

MAX_NOTICES = 200  # the oldest then go

NoticeType = Literal["handed_to_bot", "handed_back", "key_revoked", "key_replaced", "clock_changed"]

_WORDING: dict[NoticeType, str] = {
    "handed_to_bot": "The host handed the seat of {seat} to the bot {bot}",
    "handed_back": "The host handed the seat of {seat} back from the bot {bot}",
    "key_revoked": "The host revoked the key of {seat}",
    "key_replaced": "The host replaced the key of {seat}",
    "clock_changed": "The host set the time for a decision to {limit}",
}


@dataclass(frozen=True, slots=True)
class Notice:
    """One such line. It stands in the log after the step with its `version`."""

    type: NoticeType
    version: int
    time: float
    seat: str | None = None
    bot: str | None = None
    seconds: float | None = None

    def worded(self, seat: str | None) -> str:
        """Return the line, calling its seat that: by name for people, and by id for agents."""
        limit = f"{self.seconds:g} s" if self.seconds else "no limit"
        return _WORDING[self.type].format(seat=seat, bot=self.bot, limit=limit)
