"""Reading a position, and playing through one, in a few words."""

from functools import cache

import pytest

from arena import ActionError, load_game, testing

BROWN = ["mediterranean-ave", "baltic-ave"]  # $60 each, houses $50
ORANGE = ["st-james-place", "tennessee-ave", "new-york-ave"]  # $560 together, houses $100
BLUE = ["park-place", "boardwalk"]  # $750 together, houses $200
GAMES = ["mortgage", "classic", "speed", "roundabout", "orbits", "pocket", "ultimate"]

game_called = cache(load_game)


def scenario(game="mortgage", **position):
    return testing.scenario(game_called(game) if isinstance(game, str) else game, **position)


def do(game, seat, type, **payload):
    events = game.apply(seat, type, payload or None)
    testing.check_invariants(game)
    return events


def refused(game, seat, type, code="not_allowed", **payload):
    """Asserts the refusal and that it changed nothing. Returns its message."""
    before = game.snapshot()
    with pytest.raises(ActionError) as caught:
        game.apply(seat, type, payload or None)
    assert caught.value.code == code, caught.value.message
    assert game.snapshot() == before
    return caught.value.message


def player(game, seat):
    return next(p for p in game.public()["players"] if p["id"] == seat)


def corp(game, ticker="MBS"):
    return next(c for c in game.public()["corporations"] if c["ticker"] == ticker)


def cash(game):
    return [p["cash"] for p in game.public()["players"]]


def owner(game, tile):
    return game.public()["deeds"].get(tile, {}).get("owner")


def levels(game, tiles):
    return [game.public()["deeds"][tile]["level"] for tile in tiles]


def claims(game):
    return [(c["debtor"], c["creditor"], c["amount"]) for c in game.public()["claims"]]


def loans(game):
    return {loan["id"]: loan["balance"] for loan in game.public()["loans"]}


def roll_to(game, tile, dice=(1, 2)):
    """The seat whose turn it is rolls onto a tile, from as far behind it as the dice say."""
    table = game.table
    seat = table.state.turn.seat
    start = table.board.by_id[tile]
    for _ in range(sum(face for face in dice if isinstance(face, int))):
        start = table.board.before[start.index]
    table.state.seats[seat].at = start.index
    table.chance.script["dice"] = [list(dice), *table.chance.script.get("dice", [])]
    return do(game, seat, "roll_dice")


def idle(game, turns=1):
    """Turns in which nothing happens: a visit to the jail, and the end."""
    for _ in range(turns):
        roll_to(game, "jail")
        do(game, game.public()["turn"]["seat"], "end_turn")


def trade(game, seat, to, **terms):
    do(game, seat, "propose_trade", to=to, **terms)
    offer = game.public()["offers"][-1]
    return do(game, offer["answerer"], "accept_trade", offer=offer["id"])


def floated(shares=None, deeds=ORANGE, **position):
    """p1 has floated MBS, and given some of its 12,000 shares away."""
    owns = position.pop("owns", {})
    deeds = deeds if isinstance(deeds, dict) else dict.fromkeys(deeds, 0)
    owns = owns | {"p1": deeds | dict.fromkeys(owns.get("p1", []), 0)}
    game = scenario(**{"players": 3, "owns": owns} | position)
    do(game, "p1", "create_ipo", ticker="MBS", properties=list(deeds))
    for seat, count in (shares or {}).items():
        trade(game, "p1", seat, give={"shares": {"MBS": count}})
    return game
