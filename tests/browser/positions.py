"""Rooms that start from a chosen position, and a game with an action and a choice of its own."""

from arena.testing import scenario
from tests.browser.visitor import open_as

WAGERS = """
from arena.engine import COUNT, FLAG, MONEY, PLAYER, TEXT, TILE, ActionKind, one_of, optional


def wager(table, player, stake, rival, tile, side, rolls, secret=False, taunt=""):
    def place():
        told = f"{side} {rolls} {secret} {taunt}"
        table.emit("wagered", seat=player.id, stake=stake / 100, tile=tile.id, told=told)
        table.ask(rival, "Take the wager?", {"no": "Not today", "yes": "You are on"}, "no", "done")

    return place


def examples(table, player):
    yield {"stake": 1, "rival": "p2", "tile": "go", "side": "over", "rolls": 1}


def register(rules):
    fields = {"stake": MONEY, "rival": PLAYER, "tile": TILE, "side": one_of("over", "under")}
    fields |= {"rolls": COUNT, "secret": optional(FLAG), "taunt": optional(TEXT)}
    rules.action(ActionKind("wager", "Bet a rival on a tile.", wager, fields, examples))
    rules.step("done", lambda table, player, option: None)
    rules.event("wagered", "{seat:party} wagered {stake:money} on {tile:tile}: {told}")
"""


def write_wagers_game(folder):
    """Write a game folder with every module switched on, so that it uses every form."""
    folder.mkdir()
    (folder / "rules.py").write_text(WAGERS)
    (folder / "game.toml").write_text(
        'format = 1\nid = "wagers"\nname = "Wagers"\nextends = "mortgage"\n'
        "[options]\nmortgages = true\nsell_buildings = true\n"
    )
    return folder


def start_from(monkeypatch, **position):
    """Make rooms start from this position, in place of GO."""

    def begin(definition, names, seed, options):
        return scenario(definition, players=names, seed=seed, options=options, **position)

    monkeypatch.setattr("arena.rooms.api.hosting.host.Game", begin)


def seat_two(server, open_page, names=("Ada", "Bob"), size=(1280, 800), **room):
    """Start a game of two. Return Ada's page, and a function that plays for Bob by HTTP."""
    host, ada, bob = server.host(), server.visitor(), server.visitor()
    made = host.room(just_watch=True, **room)
    for visitor, name in zip((ada, bob), names, strict=True):
        visitor.join(made, name)
    api = f"/api/rooms/{made['id']}"
    host.post(f"{api}/start")

    def bob_does(type, **payload):
        return bob.post(f"{api}/actions", {"type": type, "payload": payload})

    return open_as(open_page, server, ada, f"/rooms/{made['id']}", size=size), bob_does
