"""Giving standing orders: the routine moves that a seat lets the server make."""

from dataclasses import replace
from functools import partial
from typing import Any, Final

from arena.engine.base.building import open_sites
from arena.engine.errors import Wording
from arena.engine.model.parties import Player
from arena.engine.model.pending import Orders
from arena.engine.registry.actions import ActionKind, Effect
from arena.engine.registry.fields import (
    FLAG,
    Field,
    count,
    is_filler,
    optional,
    parse_if_json,
    snake_case,
)
from arena.engine.registry.orders import OrderKind
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

OFF: Final = "off"
# Without it, a seat whose orders do its buying sleeps through the race for the groups.
WAKE_FOR_TRADES: Final = OrderKind(
    "wake_for_trades",
    FLAG,
    "wake when one rival has the rest of a group.",
    "group_to_trade_for",
    lambda table, player, on: (),
)
_NO_CHECK_INS: Final = Wording(
    "check_in_every does nothing while auto_roll is off.",
    "The turns between stops count only while the server rolls for you.",
)
_NO_ORDER: Final = Wording(
    'No order was given, so yours stay as they were. To end one, set it to "off".',
    "No order was given, so yours stay as they were.",
)


def open_groups(table: Table, player: Player) -> tuple[str, ...]:
    """Return the groups on which the seat, or a party that it decides for, could build."""
    sites = [tile for party in table.run_by(player) for tile in open_sites(table, party.id)]
    return tuple(sorted({tile.group or tile.id for tile in sites}))


def split_groups(table: Table, player: Player) -> tuple[str, ...]:
    """Return the groups to build on that one trade would finish; none without the order."""
    if WAKE_FOR_TRADES.name not in dict(table.secrets.orders[player.id].settings):
        return ()
    found = []
    for name, tiles in table.board.groups.items():
        owners = {table.deeds.owner[tile.index] for tile in tiles}
        if table.board.ladder[tiles[0].index] and "" not in owners:
            deciders = {table.party(owner).controller for owner in owners}
            if len(deciders) == 2 and player.id in deciders:
                found.append(name)
    return tuple(found)


def note_open_groups(table: Table, player: Player) -> None:
    """Remember where the seat could build or trade, so that only a new such group wakes it."""
    orders = table.secrets.orders
    if player.id in orders:
        orders[player.id] = orders[player.id]._replace(
            known_groups=open_groups(table, player), known_splits=split_groups(table, player)
        )


def _set_orders(
    table: Table,
    player: Player,
    auto_roll: bool | None = None,
    auto_end_turn: bool | None = None,
    check_in_every: int = 0,
    **given: Any,
) -> Effect:
    def give() -> None:
        old = table.secrets.orders.get(player.id, Orders())
        if auto_roll is None and auto_end_turn is None and not check_in_every and not given:
            table.warn(_NO_ORDER)
        if auto_roll is False and check_in_every not in (0, old.check_in_every):
            table.warn(_NO_CHECK_INS)
        settings = dict(old.settings)
        for name, value in given.items():
            kind = table.rules.orders[name]
            if value is None or value is False:
                settings.pop(name, None)
            elif kind.applies:
                settings[name] = kind.field.write(value)
            else:
                table.warn("{field:words} does nothing in this game.", field=name)
        table.secrets.orders[player.id] = old._replace(
            auto_roll=old.auto_roll if auto_roll is None else auto_roll,
            auto_end_turn=old.auto_end_turn if auto_end_turn is None else auto_end_turn,
            check_in_every=check_in_every or old.check_in_every,
            settings=tuple(sorted(settings.items())),
        )

    return give


def _without_fillers(table: Table, payload: Any) -> Any:
    """Drop the zeros of a client that fills every field, since 0 is a policy to some orders."""
    given = parse_if_json(payload)
    if not isinstance(given, dict):
        return payload
    named = {snake_case(str(key)): value for key, value in given.items()}
    if not ("" in named.values() or named.get("check_in_every") in (0, "0")):
        return given
    numbers = [o.name for o in table.rules.orders.values() if o.field.kind in ("money", "count")]
    return {k: v for k, v in given.items() if not (snake_case(str(k)) in numbers and is_filler(v))}


def _read_setting(field: Field, table: Table, value: Any) -> Any:
    is_off = value is False or (isinstance(value, str) and value.strip().lower() in (OFF, "false"))
    return None if is_off else field.read(table, value)


def _write_setting(field: Field, value: Any) -> Any:
    return OFF if value is None else field.write(value)


def _or_off(field: Field) -> Field:
    read, write = partial(_read_setting, field), partial(_write_setting, field)
    return optional(field if field.kind == "flag" else replace(field, read=read, write=write))


def register(rules: Rules) -> None:
    fields = {
        "auto_roll": optional(FLAG),
        "auto_end_turn": optional(FLAG),
        "check_in_every": optional(count(1, 10)),
    }
    rules.action(
        ActionKind(
            "set_orders",
            "The server rolls and ends turns for you, never into bankruptcy. It wakes you for "
            "other decisions, and before every Nth turn (1-10, default 3). It resumes once "
            "`woken_for` is settled: put other business first, or in `then`.",
            _set_orders,
            fields,
            when="always",
            listed=False,
            out_of_order=True,
            secret=tuple(fields),
        )
    )


def add_modules_orders(rules: Rules) -> None:
    """Add to `set_orders` every order that the modules have declared."""
    rules.order(WAKE_FOR_TRADES)
    kind, orders = rules.actions["set_orders"], rules.orders.values()
    told = "".join([f" {order.name}: {order.description}" for order in orders if order.applies])
    rules.action(
        replace(
            kind,
            description=f'{kind.description}{told} "{OFF}" ends an order.',
            fields=kind.fields | {order.name: _or_off(order.field) for order in orders},
            secret=(*kind.secret, *rules.orders),
            sift=_without_fillers,
        )
    )
