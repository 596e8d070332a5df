"""How a payment reads in the log."""

from functools import partial

from arena.engine.model.definition import Json
from arena.engine.model.parties import BANK
from arena.engine.registry.rules import Rules


def _paid_wording(rules: Rules, event: Json) -> str:
    if event["reason"] in rules.unlogged:
        return ""
    if event["payer"] == BANK:
        return "{payee:party} collected {amount:money} ({reason:words})"
    if event["payee"] == BANK:
        return "{payer:party} paid {amount:money} ({reason:words})"
    return "{payer:party} paid {payee:party} {amount:money} ({reason:words})"


def register(rules: Rules) -> None:
    rules.unlogged_payments("start", "estate", "purchase", "building", "trade", "sent")
    rules.event("paid", partial(_paid_wording, rules))
