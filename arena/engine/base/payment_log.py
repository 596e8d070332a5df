"""How a payment reads in the log."""

from functools import partial

from arena.engine.errors import Wording
from arena.engine.model.definition import Json
from arena.engine.model.parties import BANK
from arena.engine.registry.rules import Rules


def _paid_wording(rules: Rules, collected: str, paid: str, event: Json) -> str | Wording:
    if event["reason"] in rules.unlogged:
        return ""
    if event["payer"] == BANK:
        line = "{payee:party} " + collected
    else:
        line = "{payer:party} " + paid + ("" if event["payee"] == BANK else " {payee:party}")
    line += " {amount:money} ({reason:words}"
    # An agent's line before this one has named the tile.
    return Wording(line + ")", line + (" on {tile:tile})" if "tile" in event else ")"))


def register(rules: Rules) -> None:
    rules.unlogged_payments("start", "estate", "purchase", "building", "trade", "sent")
    past = partial(_paid_wording, rules, "collected", "paid")
    rules.event(
        "paid",
        past,
        partial(_paid_wording, rules, "will collect", "will pay"),
        importance="routine",
    )
