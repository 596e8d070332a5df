"""Hears of other servers' writes, and of who is present there, through PostgreSQL's LISTEN."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy import URL, Connection, text

log = logging.getLogger(__name__)

CHANNEL = "arena_rooms"
PRESENCE_CHANNEL = "arena_presence"
# How soon the thread stops or reconnects. Notices arrive at once, but psycopg's wait for them
# cannot be interrupted from another thread.
POLL_SECONDS = 0.25


_REPORT = text("SELECT pg_notify(:channel, unnest(CAST(:reports AS text[])))")


def report_presence(db: Connection, reports: list[str]) -> None:
    """Send each report to every server's listener."""
    db.execute(_REPORT, {"channel": PRESENCE_CHANNEL, "reports": reports})


class WriteListener:
    """Calls `written(room_id, revision)` for any server's writes, and `reported` for its reports.

    It is a thread, since psycopg's async connection does not run on Windows' default event loop,
    and the callbacks are called on it. Writes made before `connected` may have been missed.
    """

    def __init__(
        self,
        url: URL,
        written: Callable[[str, int], object],
        connected: Callable[[], object],
        reported: Callable[[str], object],
    ) -> None:
        self._address = url.get_dialect()().create_connect_args(url)[1]
        self._written = written
        self._connected = connected
        self._reported = reported
        self._stopping = threading.Event()
        threading.Thread(target=self._listen, name="listener", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _listen(self) -> None:
        import psycopg

        warned = False
        while not self._stopping.is_set():
            try:
                with psycopg.connect(**self._address, autocommit=True) as connection:
                    connection.execute(f"LISTEN {CHANNEL}; LISTEN {PRESENCE_CHANNEL}")
                    warned = False
                    self._connected()
                    while not self._stopping.is_set():
                        for notice in connection.notifies(timeout=POLL_SECONDS):
                            if notice.channel == PRESENCE_CHANNEL:
                                self._reported(notice.payload)
                            else:
                                room_id, _, revision = notice.payload.partition(" ")
                                self._written(room_id, int(revision))
            except psycopg.Error as error:
                if not warned:
                    warned = True
                    log.warning("Cannot hear other servers, and will keep trying: %s", error)
                self._stopping.wait(POLL_SECONDS)
