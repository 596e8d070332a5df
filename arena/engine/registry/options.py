"""A typed, ranged setting that a game or a host can change."""

from dataclasses import dataclass
from typing import Any, Literal

from arena.engine.errors import ActionError, SetupError, bad_payload, quoted
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.registry.fields import (
    parse_if_json,
    read_cents,
    read_choice,
    read_count,
    read_flag,
)

OptionKind = Literal["flag", "count", "money", "percent", "choice", "rates"]


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    kind: OptionKind
    default: Any  # as a host would write it
    description: str
    low: int = 0
    high: int = 1_000_000
    choices: tuple[str, ...] = ()

    def read(self, value: Any, earlier: Any) -> Any:
        """Check and tidy a host's value. Rates left out keep their `earlier` values."""
        try:
            return self._read(value, earlier)
        except ActionError as error:
            raise SetupError(f"Option {self.name}: {error.message}") from None

    def _read(self, value: Any, earlier: Any) -> Any:
        if self.kind == "flag":
            return read_flag(value)
        if self.kind == "choice":
            return read_choice(value, self.choices)
        if self.kind == "count":
            return read_count(value, self.low, self.high)
        if self.kind != "rates":
            return self._ranged(value)
        rates = parse_if_json(value)
        if not isinstance(rates, dict):
            raise bad_payload(f'Map terms to rates, as in {{"5": 4}}, not {quoted(value)}.')
        terms = tuple(self.default)
        return earlier | {read_choice(term, terms): self._ranged(r) for term, r in rates.items()}

    def _ranged(self, value: Any) -> int | float:
        if self.kind != "money" and isinstance(value, str):
            value = value.rstrip("% ")
        number = dollars(read_cents(value))
        if not self.low <= number <= self.high:
            raise bad_payload(f"{quoted(value)} is not from {self.low:,} to {self.high:,}.")
        return number

    def to_json(self) -> Json:
        spec = {"name": self.name, "kind": self.kind, "description": self.description}
        if self.kind == "choice":
            return {**spec, "choices": list(self.choices)}
        return spec if self.kind == "flag" else {**spec, "min": self.low, "max": self.high}
