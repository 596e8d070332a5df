"""A price table in place of genai-prices' own, in which a provider on loopback is a known one."""

import re
from contextlib import contextmanager
from decimal import Decimal

from genai_prices.data_snapshot import DataSnapshot, set_custom_snapshot
from genai_prices.types import ClauseEquals, ModelInfo, ModelPrice, Provider

TABLE_KEYS = {
    "input": "input_mtok",
    "cached_input": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "output": "output_mtok",
}


def table_rates(price):
    return ModelPrice(**{TABLE_KEYS[kind]: Decimal(str(usd)) for kind, usd in price.items()})


@contextmanager
def listed(url, price, **more):
    """List the model `fake` at that address. `price` is as in a tournament file, or the table's."""
    prices = table_rates(price) if isinstance(price, dict) else price
    model = ModelInfo("fake", ClauseEquals("fake"), prices=prices, **more)
    provider = Provider("loopback", "Loopback", re.escape(url), models=[model])
    set_custom_snapshot(DataSnapshot([provider], from_auto_update=False))
    try:
        yield
    finally:
        set_custom_snapshot(None)
