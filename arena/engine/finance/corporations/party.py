"""A corporation as a kind of party, and the actions that a chairman can take for one."""

from typing import Any, Final

from arena.engine.errors import ActionError, not_allowed
from arena.engine.model.messages import refusal
from arena.engine.model.parties import Party, PartyKind, Player
from arena.engine.payloads import id_of, read_party_of_kind
from arena.engine.registry.fields import Field
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _refuse_outsider(corp: Party) -> ActionError:
    chair = "which is {chairman:party}" if corp.chairman else "and its chair is empty"
    return refusal(
        "Only the chairman of {corp} can do that, " + chair + ".",
        "More than half of its shares, held or voting for you, take the chair.",
        corp=corp.id,
        chairman=corp.chairman,
    )


CORPORATION: Final = PartyKind(
    noun="corporation",
    field="corp",
    id_noun="ticker",
    leader="chairman",
    verb="chair",
    out="insolvent",
    refuse_outsider=_refuse_outsider,
)


def _read_corp(table: Table, value: Any) -> Party:
    return read_party_of_kind(table, value, CORPORATION)


CORP: Final = Field("corp", _read_corp, id_of)
_FOR_CORP: Final = Field("corp", _read_corp, id_of, required=False, only_with="corporations")


def need_a_chair(table: Table, player: Player) -> None:
    if not table.run_by(player)[1:]:
        raise not_allowed("You chair no corporation.")


def need_a_share(table: Table, player: Player) -> None:
    if not player.shares:
        raise not_allowed("You hold no shares.")


def add_corp_fields(rules: Rules) -> None:
    """Let the other modules' actions name a corporation to act for."""
    for type in ("buy_property", "build", "mortgage", "unmortgage", "sell_buildings", "take_loan"):
        rules.add_field(type, "corp", _FOR_CORP)
    for name in ("corp", "into"):
        rules.add_field("propose_trade", name, _FOR_CORP, before="counters")
