"""What a model's tokens cost, and how a cost is written."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_BUDGET_USD = 1_000_000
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


def cost_text(cost: float | None) -> str:
    """Write a cost in dollars, with four decimals if it is under ten cents."""
    if cost is None:
        return "unknown"
    return f"${cost:,.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"
