"""`Presence`: which seats have a stream open or have called lately. It is never stored."""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

AGENT_SECONDS = 120  # after a call: a whole wait, and time to think
PERSON_SECONDS = 75  # a browser may wake a hidden tab only once a minute
RELOAD_SECONDS = 10  # after a stream closes
REPEAT_SECONDS = 20  # between reports of one seat to the other servers
REPORT_SECONDS = 45  # for which they believe a report, should this server die

_CALL, _STREAM = "call", "stream"


class Presence:
    """Who is at each room's seats, as this process has seen and other servers have reported."""

    def __init__(self) -> None:
        self.changed: Callable[[str], None] = lambda room_id: None
        self._id = secrets.token_hex(6)
        # By room, then by a seat's uid and the source: a call, a stream or another server.
        self._until: dict[str, dict[tuple[str, str], float]] = {}
        self._streams: Counter[tuple[str, str]] = Counter()
        self._reported: dict[tuple[str, str], float] = {}

    def here(self, room_id: str) -> set[str]:
        """Return the uids of the room's seats that somebody is at."""
        return {uid for uid, _ in self._until.get(room_id, ())}

    def called(self, room_id: str, uid: str, seconds: float) -> None:
        """Count the seat as present for so long."""
        self._set(room_id, uid, _CALL, seconds)

    @contextmanager
    def streaming(self, room_id: str, uid: str) -> Iterator[None]:
        """Count the seat as present while the block runs."""
        self._streams[room_id, uid] += 1
        self._set(room_id, uid, _STREAM, inf)
        try:
            yield
        finally:
            self._streams[room_id, uid] -= 1
            if not self._streams[room_id, uid]:
                del self._streams[room_id, uid]
                # The page's earlier calls prove nothing any more. One that polls will call again.
                self._set(room_id, uid, _CALL, RELOAD_SECONDS)
                del self._until[room_id][uid, _STREAM]

    def expire(self) -> None:
        """Forget whoever has been silent for too long."""
        now = time.monotonic()
        for room_id, signs in list(self._until.items()):
            if lapsed := [key for key, until in signs.items() if until <= now]:
                for key in lapsed:
                    del signs[key]
                if not signs:
                    del self._until[room_id]
                self.changed(room_id)

    def reports(self) -> list[str]:
        """Return what the other servers should `hear` now: who has come, stayed or gone."""
        now = time.monotonic()
        own = {
            (room_id, uid)
            for room_id, signs in self._until.items()
            for uid, source in signs
            if source in (_CALL, _STREAM)
        }
        news = dict.fromkeys(self._reported.keys() - own, 0)
        self._reported = {seat: at for seat, at in self._reported.items() if seat in own}
        for seat in own:
            if now - self._reported.get(seat, -inf) >= REPEAT_SECONDS:
                self._reported[seat], news[seat] = now, REPORT_SECONDS
        return [f"{self._id} {room_id} {uid} {left}" for (room_id, uid), left in news.items()]

    def hear(self, report: str) -> None:
        """Take in one of a server's `reports`."""
        server, room_id, uid, seconds = report.split()
        if server != self._id:
            self._set(room_id, uid, server, float(seconds))

    def _set(self, room_id: str, uid: str, source: str, seconds: float) -> None:
        if not seconds and (uid, source) not in self._until.get(room_id, ()):
            return
        signs = self._until.setdefault(room_id, {})
        arrived = all(uid != other for other, _ in signs)
        signs[uid, source] = time.monotonic() + seconds
        if arrived:
            self.changed(room_id)
