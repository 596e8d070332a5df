"""A typed, ranged setting that a game or a host can change."""

from dataclasses import dataclass
from typing import Any, Literal

from arena.engine.errors import ActionError, OptionError, bad_field, bad_payload, quoted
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
            message = f"Option {self.name}: {error.message}"
            refusal = bad_field(
                (self.name, *error.field), message, self._wanted(), **self.to_json()
            )
            raise OptionError(refusal) from None

    def _wanted(self) -> str:
        """Say to a person what the option takes."""
        if self.kind in ("flag", "choice"):
            return f"Choose {' or '.join(self.choices or ('on', 'off'))}."
        if self.kind == "money":
            return f"Enter an amount from ${self.low:,} to ${self.high:,}, to the cent."
        if self.kind == "count":
            return f"Enter a whole number from {self.low:,} to {self.high:,}."
        return f"Enter a number from {self.low:,} to {self.high:,}, with at most two decimals."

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
        read = dict(earlier)
        for given, rate in rates.items():
            term = read_choice(given, tuple(self.default))
            try:
                read[term] = self._ranged(rate)
            except ActionError as error:
                raise ActionError(error.code, error.message, field=(term,)) from None
        return read

    def _ranged(self, value: Any) -> int | float:
        if self.kind != "money" and isinstance(value, str):
            value = value.rstrip("% ")
        number = dollars(read_cents(value, f"from {self.low:,} to {self.high:,}"))
        if not self.low <= number <= self.high:
            raise bad_payload(f"{quoted(value)} is not from {self.low:,} to {self.high:,}.")
        return number

    def to_json(self) -> Json:
        spec = {"name": self.name, "kind": self.kind, "description": self.description}
        if self.kind == "choice":
            return {**spec, "choices": list(self.choices)}
        return spec if self.kind == "flag" else {**spec, "min": self.low, "max": self.high}
