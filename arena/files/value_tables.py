"""Checks the type and range of each value in a table, wherever the table came from."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from arena.engine.errors import did_you_mean, quoted
from arena.engine.model.definition import Json
from arena.files.problems import MAX_PROBLEMS, TooManyProblems

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class ValueTable(ABC):
    """Values by key. Each getter reports a bad value and returns the default."""

    values: Json
    path: KeyPath = field(default=(), kw_only=True)  # from the top table to this one

    @abstractmethod
    def report(self, keys: KeyPath, cause: str, fix: str) -> None:
        """Note what is wrong with the value that these keys lead to from this table."""

    @abstractmethod
    def inner(self, values: Json, *keys: str | int) -> Self:
        """Return a table of values that stand under these keys."""

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def allow(self, known: Collection[str]) -> None:
        """Report every key that is not among the known ones."""
        for key in self:
            if key not in known:
                self.report((key,), f"Unknown key {quoted(key)}.", did_you_mean(key, known))

    def require(self, *keys: str) -> None:
        """Report each of these keys that is missing or blank."""
        for key in keys:
            if not str(self.values.get(key, "")).strip():
                self.report((key,), f"{key} is missing.", f'Fill it in: {key} = "..."')

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if isinstance(value, str):
            return value.strip()
        self.refuse(key, "text in quotes")
        return default

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key, default)
        if value in choices or value == default:
            return value
        self.report((key,), f"Unknown {key} {quoted(value)}.", did_you_mean(value, choices))
        return default

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            self._refuse_bare(key, "true or false")
        return value is True

    def number(self, key: str, default: float, low: float, high: float) -> float:
        value: float = self.values.get(key, default)
        if key not in self or (type(value) in (int, float) and low <= value <= high):
            return value
        self._refuse_bare(key, f"a number from {low:,} to {high:,}")
        return default

    def whole_number(self, key: str, default: int, low: int, high: int) -> int:
        value: int = self.values.get(key, default)
        if key not in self or (type(value) is int and low <= value <= high):
            return value
        self._refuse_bare(key, f"a whole number from {low:,} to {high:,}")
        return default

    def list_of(self, key: str, kind: type, wanted: str) -> list[Any]:
        """Return a list of values of one type. A lone value counts as a list of one."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if all(type(each) is kind for each in values):
            return values
        self.refuse(key, wanted)
        return []

    def table(self, key: str) -> Self:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.refuse(key, f"a table, headed [{'.'.join(map(str, (*self.path, key)))}]")
            value = {}
        return self.inner(value, key)

    def tables(self, key: str) -> list[Self]:
        values = self.list_of(key, dict, f"tables, each headed [[{key}]]")
        return [self.inner(value, key, i) for i, value in enumerate(values)]

    def is_storable(self, key: str) -> bool:
        """Return whether the value can be stored as JSON, and report it if not.

        TOML's dates, inf and nan cannot.
        """
        try:
            json.dumps(self.values[key], allow_nan=False)
        except (TypeError, ValueError):
            self.refuse(key, "text, a number, true or false, or a list or table of those")
            return False
        return True

    def refuse(self, key: str, wanted: str) -> None:
        """Report that the key's value will not do, and what is wanted in its place."""
        self.report((key,), f"{key} cannot be {quoted(self.values[key])}.", f"Write {wanted}.")

    def _refuse_bare(self, key: str, wanted: str) -> None:
        """Refuse a value where no text will do, which matters if it is right but in quotes."""
        self.refuse(key, wanted + ", without quotes" * isinstance(self.values[key], str))


@dataclass(frozen=True, slots=True)
class BadValue:
    """What is wrong with a value, and the keys that lead to it from the top table."""

    path: KeyPath
    cause: str
    fix: str


@dataclass(frozen=True, slots=True)
class PlainTable(ValueTable):
    """A table that knows no file. It and its inner tables collect their mistakes in one list."""

    mistakes: list[BadValue] = field(default_factory=list)

    def report(self, keys: KeyPath, cause: str, fix: str) -> None:
        if len(self.mistakes) >= MAX_PROBLEMS:
            raise TooManyProblems(f"{self.mistakes[0].cause} {self.mistakes[0].fix}".strip())
        self.mistakes.append(BadValue(self.path + keys, cause, fix))

    def inner(self, values: Json, *keys: str | int) -> Self:
        return type(self)(values, self.mistakes, path=self.path + keys)
