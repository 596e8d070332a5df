"""What a model's tokens cost, and how a cost is written."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]


class Price(BaseModel):
    """Dollars a million tokens. A cache price that is left out is that of `input`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None

    def of(self, kind: str) -> float:
        """Dollars for one token of a kind that Tally counts."""
        rate: float | None = getattr(self, kind)
        return (self.input if rate is None else rate) / 1e6


def cost_text(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"
