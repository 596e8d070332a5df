"""`SeatWaits`: what a room remembers of one seat's calls. It is never stored."""

import asyncio
from dataclasses import dataclass, field
from math import inf

from arena.rooms.state.log_marks import LogReader


@dataclass(slots=True)
class SeatWaits:
    """One seat's open waits in this process, and what it has been told already."""

    waits: list["asyncio.Future[str]"] = field(default_factory=list)
    nudged: float = 0  # when it was last woken although its own offer was unanswered
    knows_it_is_bankrupt: bool = False
    seconds_after_acting: float = inf  # the last timeout_seconds above 0 that take_action was given
    last_saw_version_0: bool = True  # or may have, if this process has sent it no state
    refused_version_0: bool = False  # whether an expected_version of 0 has been taken as meant
    reader: LogReader = field(default_factory=LogReader)
