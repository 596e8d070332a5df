"""Who sent a request."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Caller:
    """Whoever sent a request. With nothing to show, they are a watcher."""

    account: str | None = None
    username: str | None = None
    tokens: tuple[str, ...] = field(default=(), repr=False)
