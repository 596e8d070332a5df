"""`SeatWaits`: what a room remembers of one seat's waits. It is never stored."""

import asyncio
from dataclasses import dataclass, field


@dataclass(slots=True)
class SeatWaits:
    """One seat's open waits in this process, and what it has been woken for already."""

    waits: list["asyncio.Future[str]"] = field(default_factory=list)
    nudged: float = 0  # when it was last woken although its own offer was unanswered
    knows_it_is_bankrupt: bool = False
