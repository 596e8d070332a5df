"""Which reference bot a player is, and how that bot played at the time."""

from dataclasses import dataclass

FIRST_REVISION = 1  # of every bot in release 1, which recorded none


@dataclass(frozen=True, slots=True)
class BotRevision:
    """A reference bot's name and revision. A user's subclass has those of its base."""

    bot: str
    number: int
