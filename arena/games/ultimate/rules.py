"""Ultimate's special tiles, on the engine's public interface alone."""

from arena.engine import Rules

from . import stock_exchange, travel, windfalls


def register(rules: Rules) -> None:
    rules.event_readers.discard("ultimate")
    travel.register(rules)
    windfalls.register(rules)
    stock_exchange.register(rules)
    rules.pool("tax", "fine", "card")
    rules.explain(
        "brief",
        "The board has three loops; an even roll leaves a junction along its other loop. A "
        "majority is all but one street of a group of three or more. Taxes, fines and card "
        "payments go into the pool. The topic board explains each special tile.",
    )
