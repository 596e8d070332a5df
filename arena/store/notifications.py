"""Hears of other servers' writes through PostgreSQL's LISTEN."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy import URL

log = logging.getLogger(__name__)

CHANNEL = "arena_rooms"
# How soon the thread stops or reconnects. Notices arrive at once, but psycopg's wait for them
# cannot be interrupted from another thread.
POLL_SECONDS = 0.25


class WriteListener:
    """Calls `written(room_id, revision)` for each write that any server makes.

    It is a thread, since psycopg's async connection does not run on Windows' default event loop,
    and both callbacks are called on it. Writes made before `connected` may have been missed.
    """

    def __init__(
        self, url: URL, written: Callable[[str, int], object], connected: Callable[[], object]
    ) -> None:
        self._address = url.get_dialect()().create_connect_args(url)[1]
        self._written = written
        self._connected = connected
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
                    connection.execute(f"LISTEN {CHANNEL}")
                    warned = False
                    self._connected()
                    while not self._stopping.is_set():
                        for notice in connection.notifies(timeout=POLL_SECONDS):
                            room_id, _, revision = notice.payload.partition(" ")
                            self._written(room_id, int(revision))
            except psycopg.Error as error:
                if not warned:
                    warned = True
                    log.warning("Cannot hear other servers, and will keep trying: %s", error)
                self._stopping.wait(POLL_SECONDS)
