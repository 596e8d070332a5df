"""An LLM seat on the fake provider, with the prices and moves that the tests expect."""

from arena.players.spec import PlayerSpec
from bots.loading import make_player

PRICE = {"input": 3.0, "cached_input": 0.3, "cache_write": 3.75, "output": 15.0}
CALL_COST = 0.0010575  # 100 x 3 + 900 x 0.3 + 50 x 3.75 + 20 x 15, in millionths
BUYS = ["set_orders", "roll_dice", "buy_property", "end_turn"]
DEFAULTS = ["set_orders", "roll_dice", "end_turn"]


def llm(provider, api="chat", **settings):
    return make_player(PlayerSpec(**provider.spec(api, **settings)))
