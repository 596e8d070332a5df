"""The registry that `register(rules)` fills. One is built for each game and set of options."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final, TypeVar, get_args

from arena.engine.errors import SetupError, did_you_mean
from arena.engine.model.board import BoardMap, Walk
from arena.engine.model.chance import Dice, Faces
from arena.engine.model.definition import Definition, Json, Tile
from arena.engine.model.money import cents
from arena.engine.model.parties import PartyKind, Player
from arena.engine.model.pending import Task
from arena.engine.model.state import AnyTable, Section
from arena.engine.registry.actions import ActionKind
from arena.engine.registry.fields import Field
from arena.engine.registry.hooks import HOOKS
from arena.engine.registry.kinds import (
    AssetKind,
    CardEffect,
    EventWording,
    Importance,
    Item,
    RentRule,
    RollRule,
    SheetRule,
    Step,
    TileRule,
    TileType,
    TradeExtra,
)
from arena.engine.registry.options import Option, OptionKind
from arena.engine.registry.orders import OrderKind

T = TypeVar("T")
# An asset's name becomes a key beside these, in offers and in a player's public state.
_TAKEN_NAMES: Final = (
    *("cash", "properties", "items", "deeds", "claims", "id", "name", "net_worth", "worth", "at"),
    *("in_jail", "jail_rolls", "bankrupt", "fell", "turns"),
)


def _first_two_match(faces: Faces) -> bool:
    return len(faces) > 1 and faces[0] == faces[1]


class Rules:
    """Everything that a game's modules have registered, and the calls by which they do so."""

    def __init__(self, definition: Definition, chosen: Json) -> None:
        self.definition = definition
        self.board = BoardMap(definition)
        self.installed = all(plugin.register is not None for plugin in definition.plugins)
        self._chosen = chosen
        self.options: dict[str, Option] = {}
        self.settings: Json = {}  # the options' values as a host writes them
        self.values: Json = {}  # the same with money in cents
        self.actions: dict[str, ActionKind] = {}
        self.switched_off: dict[str, str] = {}  # action to the option that would allow it
        self.untold: set[str] = set()  # actions
        self.orders: dict[str, OrderKind] = {}
        self.tile_types: dict[str, TileType] = {}
        self.card_effects: dict[str, CardEffect] = {}
        self.roll_rules: list[RollRule] = []
        self.items: dict[str, Item] = {}
        self.assets: dict[str, AssetKind] = {}
        self.trade_extras: dict[str, TradeExtra] = {}
        self.party_kinds: list[PartyKind] = []
        self.events: dict[str, EventWording] = {}
        self.previews: dict[str, EventWording] = {}  # the same lines in the future tense
        self.briefs: dict[str, EventWording] = {}  # and for agents whom they do not touch
        self.importance: dict[str, Importance] = {}
        self.topics: dict[str, str] = {}
        self.steps: dict[str, Step] = {}
        self.phases: dict[str, list[str]] = {"start": [], "roll": [], "end": []}
        self.hooks: dict[str, list[Callable[..., Any]]] = {name: [] for name in HOOKS}
        self.requesters = self.hooks["requests"]  # they are asked twice for every action
        self.hook_meanings = dict(HOOKS)
        self.win_conditions: dict[str, Callable[[AnyTable], dict[str, int] | None]] = {}
        self.next_player: Callable[[AnyTable], tuple[Player, bool]] | None = None
        self.next_tile: Callable[[AnyTable, Tile, int], Tile] | None = None
        self.module_states: Json = {}
        self.sections: dict[str, Callable[[], Section]] = {}
        self.stock: dict[str, int] = {}  # of each building that is limited
        self.pooled: set[str] = set()
        self.unlogged: set[str] = set()  # reasons for payments
        # Names of the game's own plugins that may look at `table.events`. While there is one, no
        # event is left out to save time. A plugin that never looks can take its name off.
        self.event_readers = {plugin.name for plugin in definition.plugins}
        # Worked out when first needed. They are not under `once`, since every roll needs them.
        self.stages: dict[str, dict[str, list[Task]]] = {}  # by seat and stage, the last first
        self.walks: list[dict[int, Walk]] = [{} for _ in definition.tiles]  # by start and distance
        self.memo: dict[object, Any] = {}  # the results of `once`

    def once(self, work: Callable[["Rules"], T]) -> T:
        """Return `work(rules)`, which is called only the first time for these rules."""
        try:
            result: T = self.memo[work]
        except KeyError:
            result = self.memo[work] = work(self)
        return result

    def option(
        self,
        name: str,
        kind: OptionKind,
        default: Any,
        description: str,
        low: int = 0,
        high: int = 1_000_000,
        choices: Sequence[str] = (),
    ) -> Any:
        """Declare a setting for the host's form and return its value, with money in cents.

        Its kind is flag, count, money, percent or choice. Declare it whatever other options say.
        """
        option = Option(name, kind, default, description, low, high, tuple(choices))
        value = default
        for layer in (self.definition.options, self._chosen):
            if name in layer:
                value = option.read(layer[name], value)
        self.options[name] = option
        self.settings[name] = value
        self.values[name] = cents(value) if kind == "money" else value
        return self.values[name]

    def switch(self, name: str, description: str, actions: Sequence[ActionKind] = ()) -> bool:
        """Declare an option, off by default, that brings these actions with it."""
        on = bool(self.option(name, "flag", False, description))
        for action in actions:
            if on:
                self.action(action)
            else:
                self.switched_off[action.type] = name
        return on

    def is_on(self, switch: str) -> bool:
        """Return whether a switch is on, even if the module that declares it comes later."""
        option, value = Option(switch, "flag", False, ""), False
        for layer in (self.definition.options, self._chosen):
            if switch in layer:
                value = option.read(layer[switch], value)
        return value

    def action(self, *kinds: ActionKind) -> None:
        """Add actions, or replace those of the same type."""
        for kind in kinds:
            self.actions[kind.type] = kind

    def order(self, kind: OrderKind) -> None:
        """Add a standing order, which is off until a seat sets it with `set_orders`."""
        self.orders[kind.name] = kind

    def leave_untold(self, *types: str) -> None:
        """Leave actions out of the rules that players are told, as the options rule them out."""
        self.untold.update(types)

    def add_field(self, type: str, name: str, field: Field, before: str = "") -> None:
        """Add a payload field to an action whose plan takes it, unless that is switched off."""
        if type not in self.switched_off:
            fields = list(self.actions[type].fields.items())
            place = list(self.actions[type].fields).index(before) if before else len(fields)
            fields.insert(place, (name, field))
            self.action(replace(self.actions[type], fields=dict(fields)))

    def tile_type(
        self,
        name: str,
        description: str,
        on_land: TileRule | None = None,
        on_pass: TileRule | None = None,
        rent: RentRule | None = None,
        steady: bool = False,
        sheet: SheetRule | None = None,
    ) -> None:
        """Add a kind of tile: what landing on it and passing it do, and its rent.

        `on_pass` runs for each tile entered, the last too. With `rent` it can be owned.

        `rent(table, tile, roll)` gives cents. The sale or the rent comes before `on_land`. Set
        `steady` if the rent depends only on the roll and the group's deeds, so it can be cached.

        `sheet(table, tile)` gives a Sheet with one tile's own figures, in place of the description.
        """
        self.tile_types[name] = TileType(name, description, on_land, on_pass, rent, steady, sheet)

    def card_effect(
        self,
        name: str,
        description: str,
        play: Callable[..., Any],
        fields: dict[str, Field] | None = None,
    ) -> None:
        """Add something that a card can do, with typed arguments.

        `play(table, player, **args)`. If it returns an item's name, the card is kept as one.
        """
        self.card_effects[name] = CardEffect(name, description, play, fields or {})

    def roll_rule(
        self,
        name: str,
        dice: Dice,
        means: Callable[[AnyTable, Player, Faces], None],
        is_double: Callable[[Faces], bool] = _first_two_match,
        applies: Callable[[AnyTable, Player], bool] | None = None,
    ) -> None:
        """Add dice, and what a roll of them means.

        Of the rules that apply, the one added last is used. `means(table, player, faces)` sets
        `turn.distance`, or asks the player a question whose step sets it.
        """
        self.roll_rules.insert(0, RollRule(name, dice, means, is_double, applies))

    def step(self, name: str, run: Step) -> None:
        """Name `run(table, player, *args)`, so that `later`, `after_sale` and `ask` can run it."""
        self.steps[name] = run

    def phase(
        self,
        name: str,
        run: Step,
        stage: str = "",
        before: str = "",
        after: str = "",
        instead_of: str = "",
    ) -> None:
        """Add a step to every turn: last in a stage (start, roll or end), or by another phase.

        Name that phase in `before`, `after` or `instead_of`. A phase that is replaced can still be
        called, as `rules.steps[name]`.
        """
        self.step(name, run)
        if stage in self.phases:
            self.phases[stage].append(name)
            return
        other = before or after or instead_of
        for names in self.phases.values():
            if other in names:
                place = names.index(other) + (1 if after else 0)
                names[place : place + (1 if instead_of else 0)] = [name]
                return
        known = self.phases if stage else [n for names in self.phases.values() for n in names]
        raise SetupError(f"The phase {name} has no place. {did_you_mean(stage or other, known)}")

    def turn_order(self, next_player: Callable[[AnyTable], tuple[Player, bool]]) -> None:
        """Replace the order of turns.

        `next_player(table)` gives the next solvent player, and whether a new round begins with
        them.
        """
        self.next_player = next_player

    def movement(self, next_tile: Callable[[AnyTable, Tile, int], Tile]) -> None:
        """Replace the path. `next_tile(table, tile, roll)` gives the tile that a step enters."""
        self.next_tile = next_tile

    def win_condition(self, name: str, scores: Callable[[AnyTable], dict[str, int] | None]) -> None:
        """Add a way to end the game.

        `scores(table)` gives None while play goes on, then each solvent seat's score. The highest
        wins.
        """
        self.win_conditions[name] = scores

    def item(self, name: str, description: str, value: int = 0) -> None:
        """Add something that players hold and trade. Its value, in cents, counts in net worth."""
        self.items[name] = Item(name, description, value)

    def asset(self, kind: AssetKind) -> None:
        """Add a kind of asset: something held by name and count, whose value may change."""
        if kind.name in _TAKEN_NAMES or not kind.name.isidentifier():
            raise SetupError(f"An asset cannot be called {kind.name}. Use another plain word.")
        self.assets[kind.name] = kind

    def trade_extra(self, extra: TradeExtra) -> None:
        """Add a sum that a side of a trade may hold."""
        self.trade_extras[extra.name] = extra

    def party_kind(self, kind: PartyKind) -> None:
        """Add a kind of party that seats decide for. Its module makes and saves the parties."""
        self.party_kinds.append(kind)

    def module_state(self, name: str, initial: Any) -> None:
        """Add public JSON that is copied and saved with the game. `table.data(name)` gives it."""
        self.module_states[name] = initial

    def section(self, name: str, empty: Callable[[], Section]) -> None:
        """Add a typed part of the state, which copies, saves and loads itself."""
        self.sections[name] = empty

    def event(
        self,
        type: str,
        wording: EventWording,
        preview: EventWording | None = None,
        importance: Importance = "normal",
        brief: EventWording | None = None,
    ) -> None:
        """Declare a kind of event and its line in the log.

        The wording is a format string, or a function from the event to one; "" logs no line. A
        field's type follows its name: {seat:party}, {tile:tile}, {tiles:tiles}, {amount:money}.

        `preview` is the same in the future tense, for before the action is played. An agent's
        long log loses "churn" first, then "routine", then "normal", and keeps what is "major".
        `brief` is a shorter line for agents whom the event does not touch.
        """
        if importance not in get_args(Importance):
            known = ", ".join(get_args(Importance))
            raise SetupError(f"The importance of the event {type} must be one of {known}.")
        self.events[type] = wording
        self.briefs[type] = wording if brief is None else brief
        self.importance[type] = importance
        self.previews.pop(type, None)
        if preview is not None:
            self.previews[type] = preview

    def explain(self, topic: str, text: str) -> None:
        """Add to what `get_rules` says on a topic. "brief" is what every agent reads first."""
        self.topics[topic] = f"{self.topics.get(topic, '')}\n{text.strip()}".strip()

    def pool(self, *reasons: str) -> None:
        """Send payments to the bank for these reasons (tax, fine, card) to the pool instead."""
        self.pooled.update(reasons)

    def unlogged_payments(self, *reasons: str) -> None:
        """Give no log line to payments for these reasons, since another event tells of them."""
        self.unlogged.update(reasons)

    def hook(self, name: str, meaning: str) -> None:
        """Declare a hook that this module fires, for others to listen for."""
        self.hooks.setdefault(name, [])
        self.hook_meanings[name] = meaning

    def on(self, hook: str, listener: Callable[..., Any]) -> None:
        """Call the listener whenever the hook fires."""
        if hook not in self.hooks:
            raise SetupError(f"There is no hook {hook}. {did_you_mean(hook, self.hooks)}")
        self.hooks[hook].append(listener)
