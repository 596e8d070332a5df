"""What a model's tokens cost, and how a cost is written."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_BUDGET_USD = 1_000_000
BYTES_PER_TOKEN = 3.6  # of the arena's prompts, for estimates alone
INPUT_KINDS = ("input", "cached_input", "cache_write")
TOKEN_KINDS = (*INPUT_KINDS, "output")
# Where a call's cost can come from.
GIVEN, TABLE, PROVIDER = "given", "genai-prices", "provider"
_SOURCE_WORDS = {
    GIVEN: "at the given price",
    TABLE: f"at the price in {TABLE}",
    PROVIDER: "as charged by the provider",
}
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]


class Price(BaseModel):
    """A model's price in dollars a million tokens. A cache price defaults to that of `input`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None

    def of(self, kind: str) -> float:
        """Return the dollars for one token of a kind that SeatUsage counts."""
        rate: float | None = getattr(self, kind)
        return (self.input if rate is None else rate) / 1e6


def tokens_in(text: str) -> int:
    """Return about how many tokens a text is."""
    return round(len(text.encode()) / BYTES_PER_TOKEN)


def cost_text(cost: float | None) -> str:
    """Write a cost in dollars, with four decimals if it is under ten cents."""
    if cost is None:
        return "unknown"
    return f"${cost:,.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def sources_text(sources: Iterable[str]) -> str:
    """Say how a cost was found, as in "at the price in genai-prices"."""
    return " and ".join(_SOURCE_WORDS.get(source, source) for source in sources)


def rates_text(rates: Mapping[str, float]) -> str:
    """Write a price, as in "$3 input, $15 output a million tokens"."""
    shown = (
        f"${rate:g} {kind.replace('_', ' ')}"
        for kind, rate in rates.items()
        if kind in ("input", "output") or rate != rates["input"]
    )
    return f"{', '.join(shown)} a million tokens"
