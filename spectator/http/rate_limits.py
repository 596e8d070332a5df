"""How often a seat, an account or a client address may do what."""

import ipaddress
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Final

from limits import parse_many
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.types import Scope

from arena.engine.errors import ActionError


@dataclass(frozen=True, slots=True)
class Rate:
    """One limit: its windows as the `limits` library writes them, and what it counts."""

    allowed: str
    what: str


RATES: Final = {
    "address": Rate("6000/minute", "requests from one address"),
    "seat": Rate("600/minute", "calls for one seat"),
    "sign_up": Rate("10/minute; 100/day", "sign-ups from one address"),
    "sign_in": Rate("20/minute", "sign-ins from one address"),
    "wrong_password": Rate("10/minute; 100/hour", "wrong passwords for one account"),
    "create": Rate("10/minute; 200/day", "new rooms and tournaments for one account"),
    "join": Rate("60/minute", "joins and rejoin requests from one address"),
    "wrong_code": Rate("10/minute; 100/hour", "wrong join codes from one address"),
    "wrong_key": Rate("20/minute", "wrong agent keys from one address"),
    "whole_game": Rate("60/minute", "replays and records for one address"),
    "review": Rate("5/minute; 30/day", "requests for a review from one address"),
}


class RateLimitedError(ActionError):
    """A refusal for too many calls, with the seconds until the next is allowed."""

    def __init__(self, what: str, seconds: int) -> None:
        super().__init__("rate_limited", f"Too many {what}. Try again in {seconds} seconds.")
        self.seconds = seconds


class _Counters(MemoryStorage):
    """Counters that are swept once a minute.

    The library's own start a thread to sweep on almost every count. At 100 requests a second,
    that costs each 0.47 ms of CPU against 0.06.
    """

    _swept = 0.0

    def incr(self, key: str, expiry: float, amount: int = 1) -> int:
        now = time.time()
        if now - self._swept > 60:
            self._swept = now
            for known in list(self.expirations):
                self.get(known)  # which forgets it, if it has lapsed
        self.storage[key] = self.get(key) + amount
        self.expirations.setdefault(key, now + expiry)
        return self.storage[key]


class RateLimits:
    """The counts for every limit in RATES, in this process."""

    def __init__(self, enabled: bool) -> None:
        self._limiter = FixedWindowRateLimiter(_Counters())
        self._windows = {
            name: parse_many(rate.allowed) if enabled else [] for name, rate in RATES.items()
        }

    def spend(self, name: str, who: str) -> None:
        """Count one use, and refuse it if that is one too many."""
        for window in self._windows[name]:
            if not self._limiter.hit(window, name, who):
                self._refuse_if_spent(name, who)

    @contextmanager
    def counting_mistakes(self, name: str, who: str, code: str) -> Iterator[None]:
        """Count refusals with this code. Past the limit even a right guess is refused."""
        self._refuse_if_spent(name, who)
        try:
            yield
        except ActionError as error:
            if error.code == code:
                self.spend(name, who)
            raise
        self._refuse_if_spent(name, who)  # guesses sent at once all passed the first check

    def _refuse_if_spent(self, name: str, who: str) -> None:
        for window in self._windows[name]:
            left = self._limiter.get_window_stats(window, name, who)
            if not left.remaining:
                seconds = max(1, math.ceil(left.reset_time - time.time()))
                raise RateLimitedError(RATES[name].what, seconds)


@dataclass(frozen=True, slots=True)
class ToolCallLimiter:
    """Limits one client's tool calls. Wrong keys never bar right ones: clients share addresses."""

    rates: RateLimits
    scope: Scope

    def seat_called(self, identity: str) -> None:
        self.rates.spend("seat", identity)

    def wrong_key(self) -> None:
        self.rates.spend("wrong_key", address_of(self.scope))


def address_of(scope: Scope) -> str:
    """Return the client's address; for IPv6 its /64, as one subscriber holds all of that."""
    host: str = scope["client"][0] if scope.get("client") else "unknown"
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
