"""One game's whole menu, with every action's number."""

from dataclasses import replace
from typing import NamedTuple

from arena.engine.registry.actions import ActionKind
from arena.engine.registry.rules import Rules
from arena.engine.setup import register_modules
from arena.rl.menu import corporations, listed, loans, trades, turn
from arena.rl.menu.arguments import argument_names
from arena.rl.menu.entry import Entry

# By the action that opens each submenu. Trying every entry at once would take most of a step's
# time, whereas a submenu is known to be open at its first legal move.
SUBMENUS = {
    "": (*turn.ENTRIES, *listed.ENTRIES, *trades.ANSWERS, *corporations.ANSWERS),
    "trade": trades.ENTRIES,
    "loans": loans.ENTRIES,
    "corporations": corporations.ENTRIES,
}
ENTRIES = [entry for entries in SUBMENUS.values() for entry in entries]
LEFT_OUT = {
    "say": "Talk is free text, and changes nothing in the game",
    "set_orders": "Standing orders only make moves that are on the menu",
}


class Offered(NamedTuple):
    """An entry in one game, with its number and the engine's action."""

    action: int
    entry: Entry
    kind: ActionKind


class Menu:
    """The names of a game's actions, and the entries that are offered at each step of a turn."""

    def __init__(self, rules: Rules) -> None:
        own = _own_types(rules)
        own_entries = [listed.own_entry(type) for type in own]
        entries = [entry.name for entry in (*ENTRIES, *own_entries)]
        self.names = (*argument_names(rules), *filter(None, SUBMENUS), *entries)
        self._submenus: dict[int | None, list[Offered]] = {}
        for name, standard in SUBMENUS.items():
            kept = [e for e in standard if e.type not in own] + ([] if name else own_entries)
            self._submenus[self.names.index(name) if name else None] = [
                Offered(self.names.index(entry.name), entry, rules.actions[entry.type])
                for entry in kept
                if entry.type in rules.actions
            ]
        self._by_step: dict[str, dict[int | None, list[Offered]]] = {}

    def offered_at(self, step: str) -> dict[int | None, list[Offered]]:
        """Return the entries of a `View.step` by their submenu's action, or None at the top."""
        if step not in self._by_step:
            self._by_step[step] = {
                submenu: [each for each in offered if step in (each.entry.steps or [step])]
                for submenu, offered in self._submenus.items()
            }
        return self._by_step[step]


def _own_types(rules: Rules) -> list[str]:
    """Return the actions that a game adds, on or off, and standard ones whose fields it changes."""
    standard = register_modules(replace(rules.definition, plugins=()), rules.settings).actions
    known = {entry.type for entry in ENTRIES}
    own = [type for type in rules.switched_off if type not in known]
    for type, kind in rules.actions.items():
        usual = standard[type].fields if type in standard else {}
        needed = {name for name, field in kind.fields.items() if field.required}
        fits = needed <= usual.keys() and all(kind.fields.get(n) == f for n, f in usual.items())
        if kind.when != "host" and type not in LEFT_OUT and not (type in known and fits):
            own.append(type)
    return sorted(own)
