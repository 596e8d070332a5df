"""The menu's entries whose options the game lists: choices, and actions of its own `rules.py`."""

from collections.abc import Iterable
from functools import partial
from itertools import islice

from arena.engine import referee
from arena.engine.payloads import read_object
from arena.rl.menu.arguments import FIRST_TILE, OPTION_SLOTS, OPTIONS, item_actions
from arena.rl.menu.entry import BUSINESS, Actor, Branches, Entry, Node, Values

MOST_EXAMPLES = OPTION_SLOTS**2  # a game's list of them need not end


def _numbered(options: list[Values]) -> Branches:
    """Yield options by their place in the list. A long one is first cut into runs to pick from."""
    run = -(-len(options) // OPTION_SLOTS)
    for action, start in zip(OPTIONS, range(0, len(options), run or 1), strict=False):
        node: Node = partial(_numbered, options[start : start + run]) if run > 1 else options[start]
        yield action, node


def _by_name(actor: Actor, options: Iterable[tuple[object, Values]]) -> Branches:
    """Yield each option under the tile or item that it names, and the rest by number."""
    tiles, items = actor.table.board.by_id, actor.table.rules.once(item_actions)
    rest = []
    for name, values in options:
        if isinstance(name, str) and name in tiles:
            yield FIRST_TILE + tiles[name].index, values
        elif isinstance(name, str) and name in items:
            yield items[name], values
        else:
            rest.append(values)
    yield from _numbered(rest)


def _choose(actor: Actor) -> Branches:
    return _by_name(actor, [(id, {"option": id}) for id, _ in actor.table.state.choices[0].options])


def _examples(type: str, actor: Actor) -> Branches:
    table, player = actor.table, actor.player
    kind = table.rules.actions[type]
    # The engine's allowance holds only for a "move", and a policy might repeat any action for ever.
    if table.state.turn.actions.get(player.id, 0) >= referee.ACTIONS_PER_TURN or (
        kind.role == "answer" and actor.step in ("roll", *BUSINESS)
    ):
        return ()
    payloads = islice(referee.examples(table, player, kind), MOST_EXAMPLES)
    named = [(next(iter(p.values())) if len(p) == 1 else None, p) for p in payloads]
    return _by_name(actor, [(name, read_object(table, kind.fields, p)) for name, p in named])


def own_entry(type: str) -> Entry:
    """Return the entry for an action of a game's own."""
    return Entry(f"own:{type}", type, (), "", partial(_examples, type))


ENTRIES = (
    Entry(
        "choose",
        "choose",
        ("choice",),
        "The `tile` or `item` that the option names, or else an `option`",
        _choose,
    ),
)
