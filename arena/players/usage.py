"""A seat's faults, tokens and cost."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class SeatUsage:
    """What a seat got wrong and what it used, kept current as it plays."""

    faults: dict[str, int] = field(default_factory=dict)  # by kind, such as malformed or late
    tokens: dict[str, int] = field(default_factory=dict)  # input, cached_input, cache_write, output
    cost_usd: float | None = 0.0  # None is unknown
    memory: str = ""  # what a model wrote for its next turn
    last_error: str = ""  # the latest fault, in words
    calls: int = 0  # to a model
    unmetered_calls: int = 0  # of those, the ones with no usage figures, costed at their worst
    overrun_usd: float = 0.0  # the most by which one call cost more than was reserved for it
    process_failure: str = ""  # how a bot's own process last ended, if it died or hung
    price_sources: list[str] = field(default_factory=list)  # of its calls' costs, as in prices.py
    price: dict[str, float] | None = None  # a model's dollars a million tokens, when it last played
    settings: dict[str, Any] | None = None  # a model's, as far as anyone may see them
    first_errors: dict[str, str] = field(default_factory=dict)  # each kind of fault's, in words
