"""Random play that reaches every action, open-ended ones included."""

from random import Random
from typing import Any

from arena.engine.model.definition import Json
from arena.engine.model.money import cents, dollars
from arena.engine.registry.actions import Action
from arena.play.game import Game, View
from arena.testing.invariants import check_invariants

_MOVING_ON = ("roll_dice", "end_turn", "buy_property")
_ANSWERS = ("accept_trade", "decline_trade", "vote", "place_bid", "pass_auction", "choose")
_TRIES = 3
# The `random` bot's seeded games must stay the same, so it draws nothing for these fields.
_LEFT_OUT = (("propose_trade", "up_to"),)


def _some(rng: Random, things: list[str]) -> list[str]:
    return rng.sample(things, min(len(things), rng.choice((1, 1, 1, 2, 3))))


def _amount(rng: Random, most: float) -> float:
    most = dollars(cents(most))  # a compiled View gives whole dollars as a float
    return round(rng.choice((0.01, most, most * rng.random(), most * rng.random() ** 3)), 2)


def _bundle(view: View, rng: Random, party: str) -> Json:
    held: dict[str, Any] = {c.ticker: c for c in view.corporations}
    owner: Any = held.get(party) or next(p for p in view.players if p.id == party)
    shares = {party: owner.treasury_shares} if party in held else owner.shares
    parts = {
        "cash": _amount(rng, owner.cash),
        "properties": _some(rng, [deed.id for deed in view.deeds(party)]),
        "shares": {
            t: rng.randint(1, n) for t, n in sorted(shares.items()) if n and rng.random() < 0.6
        },
        "items": {} if party in held else dict.fromkeys(_some(rng, sorted(owner.items)), 1),
        "new_shares_worth": _amount(rng, 300) if party in held else 0,
    }
    return {name: part for name, part in parts.items() if part and rng.random() < 0.45}


def wild_payload(view: View, rng: Random, fields: list[Json]) -> Json:
    """Return a well-formed payload of things from this position. It may well be refused."""
    corps = view.corporations
    tickers = [corp.ticker for corp in corps]
    mine = [corp.ticker for corp in corps if corp.chairman == view.seat]
    others = [rival.id for rival in view.rivals]
    acting = rng.choice(mine) if mine and rng.random() < 0.4 else view.seat
    to = rng.choice(others + tickers)
    payload: Json = {}
    for field in fields:
        name, kind = field["name"], field["kind"]
        if kind == "corp" and name == "corp" and not field["required"]:
            payload[name] = acting if acting in mine else None
        elif kind == "bundle":
            payload[name] = _bundle(view, rng, acting if name == "give" else to)
        elif kind == "party":
            payload[name] = to
        elif field["required"] or rng.random() < (0.1 if kind in ("corp", "offer") else 0.5):
            owner = (
                acting if any(f["name"] == "corp" and not f["required"] for f in fields) else None
            )
            payload[name] = _wild_value(view, rng, field, owner or view.seat, tickers)
    return {name: value for name, value in payload.items() if value is not None}


def _wild_value(view: View, rng: Random, field: Json, owner: str, tickers: list[str]) -> Any:
    kind = field["kind"]
    if kind == "money":
        return _amount(rng, rng.choice((view.cash, view.can_borrow(owner), 200)))
    if kind in ("tiles", "levels"):
        tiles = _some(rng, [deed.id for deed in view.deeds(owner)])
        return tiles if kind == "tiles" else {tile: rng.randint(1, 3) for tile in tiles}
    if kind == "loans":
        return _some(rng, [loan.id for loan in view.loans if loan.borrower in (owner, *tickers)])
    choice = view.choice
    among: dict[str, list[Any]] = {
        "count": [1, rng.randint(1, 10), rng.randint(1, 12_000)],
        "flag": [True, False],
        "text": ["Take it or leave it."],
        "ticker": [f"R{view.version}"],
        "corp": tickers,
        "choice": field.get("choices", []),
        "option": [] if choice is None else list(choice.options),
    }
    if kind == "tile":
        among[kind] = [tile.id for tile in view.definition.tiles]
    elif kind == "player":
        among[kind] = [player.id for player in view.players]
    elif kind in ("loan", "offer"):
        among[kind] = [thing.id for thing in (view.loans if kind == "loan" else view.offers)]
    return rng.choice(among.get(kind) or [None])


def _has_filler(action: Action) -> bool:
    """Return whether a sum is 0, which the engine would take as left out."""
    return any(value == 0 and value is not False for value in (action.payload or {}).values())


def random_action(view: View, rng: Random, busy: float = 0.35) -> Action:
    """Return any legal action but resigning. `busy` is how often it does business."""
    if view.decision == "turn" and rng.random() >= busy:
        ready = [Action(type) for type in _MOVING_ON if view.allows(Action(type))]
        if ready and not view.shortfall():
            return rng.choice(ready)
    types = list(view.action_types)
    rng.shuffle(types)
    if view.decision != "turn" and rng.random() >= busy:
        types.sort(key=lambda type: type not in _ANSWERS)
    example = next(filter(None, map(view.example, types)))
    fields = [f for f in view.fields_of(example.type) if (example.type, f["name"]) not in _LEFT_OUT]
    for _ in range(_TRIES if fields else 0):
        wild = Action(example.type, wild_payload(view, rng, fields) or None)
        if view.allows(wild) and not _has_filler(wild):
            return wild
    return example


def play_randomly(game: Game, seed: int = 0, check: bool = True, most_actions: int = 5_000) -> Game:
    """Play until the game ends or `most_actions` are used, checking it after every one."""
    rng = Random(seed)
    for _ in range(most_actions):
        if game.over:
            break
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng)
        game.apply(seat, action.type, action.payload)
        if check:
            check_invariants(game)
    return game
