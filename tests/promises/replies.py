"""Describes what a seat is told: its state, previews and tile sheets, and the tools' replies."""

from tests.promises.interface import busy_game
from tests.promises.shapes import shape_of


def seat_states():
    """The fields of each seat's state at each detail, and of a preview and a tile's sheet."""
    game = busy_game()
    found = {
        detail: shape_of([game.state(seat, detail) for seat in ("p1", "p2")])
        for detail in ("brief", "standard", "full")
    }
    found["preview"] = shape_of(game.dry_run("p1", "place_bid", {"amount": 20}))
    return found | {"tile sheet": shape_of(game.tile_sheet("boardwalk"))}


def tool_replies(server):
    """The fields of each kind of reply, without those of the state in it."""
    host, _, (key, rival) = server.agents()
    gift = {"type": "send_money", "payload": {"to": "p2", "amount": 1}}
    calls = {
        "join": ("join_game", {}),
        "move": ("take_action", gift),
        "list of moves": ("take_action", gift | {"then": [gift]}),
        "list that is refused part way": ("take_action", gift | {"then": [{"type": "end_turn"}]}),
        "move and wait": ("take_action", gift | {"wait": True}),
        "dry run": ("take_action", gift | {"dry_run": True}),
        "warning": ("take_action", gift | {"mood": "glad"}),
        "refusal": ("take_action", {"type": "end_turn"}),
        "time-out": ("wait_for_turn", {"agent_key": rival, "timeout_seconds": 0.001}),
    }
    found = {}
    for name, (tool, arguments) in calls.items():
        reply = host.tool(tool, **{"agent_key": key} | arguments)
        assert ("error" in reply) == ("refus" in name), reply
        found[name] = shape_of(reply) | ({"state": {}} if "state" in reply else {})
    return found
