"""Builds a game's rules from its modules and lays out the first position."""

import json
from typing import Final

from arena.engine.base import (
    auctions,
    bankruptcy,
    building,
    buying,
    cards,
    game_end,
    host_actions,
    jail,
    movement,
    payment_log,
    table_talk,
    tile_types,
)
from arena.engine.base.trades import actions as trades
from arena.engine.base.trades import send_money
from arena.engine.base.turns import choices, rolling, standing_orders, turn_order
from arena.engine.errors import ActionError, SetupError, did_you_mean, quoted
from arena.engine.finance import corporations, forced_sales, loans, mortgages, selling_buildings
from arena.engine.flow import play_on
from arena.engine.ledger.cash import move_cash
from arena.engine.model.chance import Chance
from arena.engine.model.deeds import Deeds
from arena.engine.model.definition import Definition, Json
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.model.state import Secrets, State, Turn, copy_json
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 8
_KEPT_RULES: Final = 64  # a server meets any number of option sets

# In the order that legal actions are listed and the rules are told.
_MODULES: Final = (
    corporations.declare,
    tile_types.register,
    rolling.register,
    movement.register,
    cards.register,
    buying.register,
    auctions.register,
    choices.register,
    jail.register,
    turn_order.register,
    building.register,
    bankruptcy.register,
    mortgages.register,
    selling_buildings.register,
    forced_sales.register,
    loans.register,
    trades.register,
    payment_log.register,
    send_money.register,
    corporations.register,
    game_end.register,
    table_talk.register,
    standing_orders.register,
    host_actions.register,
)


def register_modules(definition: Definition, options: Json) -> Rules:
    """Let every module register itself, without checking the board or the options."""
    rules = Rules(definition, options)
    for register in _MODULES:
        register(rules)
    for plugin in definition.plugins:
        if plugin.register is not None:
            plugin.register(rules)
    standing_orders.add_modules_orders(rules)
    return rules


def build_rules(definition: Definition, options: Json) -> Rules:
    """Return the checked rules for a game with a host's options, cached by those options."""
    try:
        key = json.dumps(options)
    except (TypeError, ValueError, RecursionError):
        raise SetupError("Options are numbers, text, true or false.") from None
    rules: Rules | None = definition.built.get(key)
    if rules is None:
        rules = register_modules(definition, options)
        if rules.installed:
            _check(rules, options)
        else:
            tile_types.stand_in_for_unknown_types(rules)
        if len(definition.built) >= _KEPT_RULES:
            definition.built.clear()
        definition.built[key] = rules
    return rules


def _check(rules: Rules, options: Json) -> None:
    for name in (*rules.definition.options, *options):
        if name not in rules.options:
            raise SetupError(
                f"There is no option {quoted(name)}. {did_you_mean(name, rules.options)}"
            )
    for tile in rules.board.tiles:
        if tile.kind not in rules.tile_types:
            hint = did_you_mean(tile.kind, rules.tile_types)
            raise SetupError(f"The tile {tile.id} has the unknown kind {tile.kind}. {hint}")
    table = empty_table(rules, [], Chance(""))
    for name, deck in rules.definition.decks.items():
        for card in deck:
            try:
                cards.card_args(table, card)
            except ActionError as error:
                raise SetupError(f"The card {card.id} of {name}: {error.message}") from None


def empty_table(rules: Rules, names: list[str], chance: Chance) -> Table:
    """Return a table with its seats, before any cash is dealt or any turn has begun."""
    start = rules.board.start.index
    parties: list[Party] = [Player(i, f"p{i + 1}", name, start) for i, name in enumerate(names)]
    parties += [Party(BANK), Party(POOL)]
    state = State(parties, Deeds.unowned(rules.board), Turn("p1", 0))
    state.modules = copy_json(rules.module_states)
    state.sections = {name: empty() for name, empty in rules.sections.items()}
    table = Table(rules, state, Secrets(), chance)
    for party in parties:
        table.add_party(party)
    return table


def new_table(rules: Rules, names: list[str], chance: Chance) -> Table:
    """Start a game: deal the cash and begin the first turn."""
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise SetupError(f"A game seats {MIN_PLAYERS} to {MAX_PLAYERS} players, not {len(names)}.")
    table = empty_table(rules, names, chance)
    for player in table.state.players:
        move_cash(table, table.bank, player, rules.values["starting_cash"], "start")
    table.fire("game_started")
    turn_order.begin_turn(table, table.state.players[0])
    play_on(table)
    return table
