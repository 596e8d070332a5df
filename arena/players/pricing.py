"""Finds what a model's calls cost: by the host's `price`, or else by genai-prices' table."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from arena.players.extra_body import RATE_FIELDS, UNBOUNDED_FIELDS
from arena.players.prices import GIVEN, INPUT_KINDS, TABLE, TOKEN_KINDS, Price
from arena.players.spec import PlayerSpec
from arena.players.usage import SeatUsage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

Tokens = Mapping[str, int]  # by the kinds that SeatUsage counts

# A rate may change with the hour, and a call may end in a dearer one than it began in.
_LONGEST_CALL = timedelta(minutes=30)
_PRICE_IN_A_FILE = "Add its dollars a million tokens: price = { input = 3.0, output = 15.0 }."
_USUAL_RATE = (None, "auto", "default", "standard", "standard_only", "global")
# The table's patterns match the start of an address, which may be a longer host's name.
_END_OF_HOST = r"(?:(?<=[./:?#])|(?![\w.-]))"


class Pricing(ABC):
    """Turns one model's tokens into dollars."""

    source: str

    @abstractmethod
    def cost(self, tokens: Tokens, at: datetime | None = None) -> float:
        """Return the dollars for one call, made now unless `at` says when."""

    def worst_case(self, input_tokens: int, output_tokens: int) -> float:
        """Return the most that a call of this size can cost, however its input is cached."""
        now = datetime.now(UTC)
        return max(
            self.cost({kind: input_tokens, "output": output_tokens}, at)
            for kind in INPUT_KINDS
            for at in (now, now + _LONGEST_CALL)
        )

    def rates(self) -> dict[str, float]:
        """Return the dollars for a million tokens of each kind, in calls of the lowest tier."""
        return {
            kind: round((self.cost({kind: 2000}) - self.cost({kind: 1000})) * 1000, 6)
            for kind in TOKEN_KINDS
        }

    def cost_of_calls(self, usage: SeatUsage) -> float:
        """Return what a seat's counted tokens cost, if its calls were all of one size."""
        calls = max(1, usage.calls - usage.unmetered_calls)
        return calls * self.cost({kind: -(-n // calls) for kind, n in usage.tokens.items()})


@dataclass(frozen=True, slots=True)
class GivenPricing(Pricing):
    """The host's own `price`."""

    price: Price
    source = GIVEN

    def cost(self, tokens: Tokens, at: datetime | None = None) -> float:
        return sum(count * self.price.of(kind) for kind, count in tokens.items())


@dataclass(frozen=True, slots=True)
class TablePricing(Pricing):
    """A model in genai-prices, which knows its tiers, its cache's rates and its off-peak hours."""

    provider: "Provider"
    model: "ModelInfo"
    rate_fields: dict[str, str]
    source = TABLE

    def cost(self, tokens: Tokens, at: datetime | None = None) -> float:
        from genai_prices import Usage

        usage = Usage(
            input_tokens=sum(tokens.get(kind, 0) for kind in INPUT_KINDS),
            cache_read_tokens=tokens.get("cached_input", 0),
            cache_write_tokens=tokens.get("cache_write", 0),
            output_tokens=tokens.get("output", 0),
        )
        found = self.model.calc_price(
            usage, self.provider, genai_request_timestamp=at, price_context=self.rate_fields
        )
        return float(found.total_price)


def find_pricing(spec: PlayerSpec) -> Pricing | None:
    """Return an LLM seat's pricing, or None if it is unknown. It uses no network."""
    if spec.price is not None:
        return GivenPricing(spec.price)
    extra = spec.extra_body or {}
    provider = None if _unbounded_field(spec) else _listed_provider(spec)
    if provider is None:
        return None
    from genai_prices.data_snapshot import get_snapshot

    name = spec.player.partition(":")[2].strip().removeprefix("models/")  # as Gemini lists them
    model = provider.find_model(name, all_providers=get_snapshot().providers)
    if model is None:
        return None
    # The table has no rates for a free model, but neither for one whose rates it lacks.
    rates = model.get_prices(datetime.now(UTC))
    if None in (rates.input_mtok, rates.output_mtok) and not name.endswith(":free"):
        return None
    asked = {field: extra[field] for field in RATE_FIELDS if extra.get(field) not in _USUAL_RATE}
    variants = (model.price_variants or ()) if model in provider.models else ()
    if asked and all(variant.when != asked for variant in variants):
        return None
    return TablePricing(provider, model, asked)


def why_no_cap(spec: PlayerSpec, name: str, how_to_price: str = _PRICE_IN_A_FILE) -> str | None:
    """Return why a spending cap cannot cover an LLM seat, in words that follow the cap's name."""
    if field := _unbounded_field(spec):
        return (
            f"cannot cover {name}: {field} in its extra_body has charges that no price a token "
            "bounds. Leave that out, or set the limit at the provider instead."
        )
    if find_pricing(spec) is None:
        return f"needs a price for {name}, and {TABLE} has none for it as set up. {how_to_price}"
    return None


def _unbounded_field(spec: PlayerSpec) -> str | None:
    return next(
        (field for field in UNBOUNDED_FIELDS if (spec.extra_body or {}).get(field) is not None),
        None,
    )


def _listed_provider(spec: PlayerSpec) -> "Provider | None":
    """Return the table's entry for whoever is sent the calls, and so writes the bill."""
    from genai_prices.data_snapshot import get_snapshot

    vendor, providers = spec.player.partition(":")[0], get_snapshot().providers
    # Without a base_url, each vendor's library takes one from this variable.
    url = spec.base_url or os.environ.get(f"{vendor.upper()}_BASE_URL")
    if not url:
        return next((each for each in providers if each.id == vendor), None)
    pattern = "(?:{})" + _END_OF_HOST
    return next(
        (each for each in providers if re.match(pattern.format(each.api_pattern), url, re.I)), None
    )
