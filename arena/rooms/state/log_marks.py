"""How far each seat is known to have read the log.

The server cannot tell whether a reply arrived. So a seat's mark moves only when the seat acts,
and only to the end of the reply to its latest call. Until then every reply repeats the log.
"""

from dataclasses import dataclass
from typing import NamedTuple

from arena.play.presentation.recent_log import RecentLog


class LogMark(NamedTuple):
    """A place in a room's log: after a version, and after so many of the notices that follow it."""

    version: int
    notices: int = 0


@dataclass(slots=True)
class LogCall:
    """A call whose reply will hold the log."""

    acted: int  # the version of the seat's last action, as the caller knows of it


@dataclass(slots=True)
class LogReader:
    """What this process has sent of the log to one seat. To forget it only causes a repeat."""

    sent: LogMark | None = None  # the end of the last reply that its caller still awaited
    latest_call: LogCall | None = None
    log: RecentLog | None = None  # the last one made, so that a long gap is read only once

    def begin(self, acted: int) -> LogCall:
        self.latest_call = LogCall(acted)
        return self.latest_call

    def answered(self, call: LogCall, acted: int, end: LogMark) -> None:
        """Note a reply, unless its caller has called or acted since, and so may have left it."""
        if call is self.latest_call and call.acted == acted:
            self.sent = end

    def seen_no_later_than(self, version: int) -> None:
        """Forget a reply that the seat shows it has not read, by naming an earlier version."""
        if self.sent and version < self.sent.version:
            self.sent = None
