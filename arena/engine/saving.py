"""The public state as JSON and back. It is also what pages and programs are shown."""

from typing import Final

from arena.engine.base.building import stock_left
from arena.engine.base.game_end import standings
from arena.engine.base.rent import rent_of
from arena.engine.errors import SetupError
from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.net_worth import asset_worth, assets_in_play, net_worth
from arena.engine.model.chance import Chance, SealedChance
from arena.engine.model.definition import Json
from arena.engine.model.money import DOLLAR, cents, dollars
from arena.engine.model.parties import POOL, Player
from arena.engine.model.pending import (
    Auction,
    Bankruptcy,
    Bundle,
    Choice,
    Claim,
    Ending,
    KeptCard,
    Offer,
    Orders,
    Task,
)
from arena.engine.model.state import Turn, copy_json
from arena.engine.referee import to_act
from arena.engine.registry.rules import Rules
from arena.engine.setup import empty_table
from arena.engine.table import Table

STATE_FORMAT: Final = 1


def save_public(table: Table) -> Json:
    """Return the public state as JSON, with derived figures such as rents and net worth."""
    state = table.state
    choices = [_save_choice(choice) for choice in state.choices]
    public: Json = {
        "format": STATE_FORMAT,
        "version": state.version,
        "round": state.round,
        "round_limit": table.options["round_limit"],
        "to_act": to_act(table),
        "turn": _save_turn(state.turn),
        "players": [_save_player(table, player) for player in state.players],
        "deeds": {id: deed.copy() for id, deed in _save_deeds(table).items()},
        "stock": stock_left(table),
        "bank": dollars(table.bank.cash),
        "pool": dollars(table.party(POOL).cash),
        "claims": [c._asdict() | {"amount": dollars(c.amount)} for c in state.claims],
        "serial": state.serial,
        "offers": [_save_offer(table, offer) for offer in state.offers],
        "auction": None if state.auction is None else _save_auction(state.auction),
        "to_auction": [tile.id for tile in state.to_auction],
        "choice": choices[0] if choices else None,
        "later_choices": choices[1:],
        "agenda": copy_json(state.agenda),
        "resigning": state.resigning[:],
        # By seat, so that a record still verifies if release 1 played some of them, unrecorded.
        "bankruptcies": {seat: how.to_json() for seat, how in state.bankruptcies.items()},
        "drawn": {deck: list(cards) for deck, cards in state.drawn.items()},
        "kept": [card._asdict() for card in state.kept],
        "modules": copy_json(state.modules),
        "ending": None if state.ending is None else state.ending.reason,
        "standings": [] if state.ending is None else standings(table),
    }
    for section in reversed(state.sections.values()):  # the order of release 1's records
        section.save(table, public)
    return public


def _save_deeds(table: Table) -> dict[str, Json]:
    """Return the owned deeds as JSON. Most actions change none, so it is cached if it can be."""
    deeds = table.deeds
    saved = deeds.cache.public
    if saved is None:
        owned = [tile for tile in table.board.deeds if deeds.owner[tile.index]]
        saved = {
            tile.id: {
                "owner": deeds.owner[tile.index],
                "level": deeds.level[tile.index],
                "mortgaged": deeds.mortgaged[tile.index],
                "rent": dollars(rent_of(table, tile)),
                "book_value": dollars(deeds.book_value(tile)),
            }
            for tile in owned
        }
        if all(table.rules.tile_types[tile.kind].steady for tile in owned):
            deeds.cache.public = saved
    return saved


def _save_turn(turn: Turn) -> Json:
    return {
        "seat": turn.seat,
        "number": turn.number,
        "roll_due": turn.roll_due,
        "rolls": turn.rolls,
        "doubles": turn.doubles,
        "dice": list(turn.dice),
        "roll": turn.roll,
        "distance": turn.distance,
        "direction": turn.direction,
        "for_sale": None if turn.for_sale is None else turn.for_sale.id,
        "after_sale": copy_json(turn.after_sale),
        "over": turn.over,
        "actions": dict(turn.actions),
        "offers": list(turn.offers),
        "says": list(turn.says),
        "refused": list(turn.refused),
    }


def _save_player(table: Table, player: Player) -> Json:
    items = sum([table.rules.items[item].value * n for item, n in player.items.items()])
    worth = {
        "cash": dollars(player.cash),
        "deeds": dollars(table.deeds.book_total(player.id)),
        "items": dollars(items),
        "claims": dollars(owed_by(table, player)),
    }
    for kind in table.rules.once(assets_in_play):
        worth[kind.name] = dollars(asset_worth(table, kind, player))
    saved = {
        "id": player.id,
        "name": player.name,
        "cash": dollars(player.cash),
        "net_worth": dollars(net_worth(table, player)),
        "worth": worth,
        "at": table.tile_of(player).id,
        "in_jail": player.in_jail,
        "jail_rolls": player.jail_rolls,
        "bankrupt": player.out,
        "fell": player.fell,
        "turns": player.turns,
        "items": dict(sorted(player.items.items())),
    }
    for name in table.rules.assets:
        saved[name] = dict(sorted(player.holdings[name].items()))
    table.fire("party_saved", player, saved)
    return saved


def _save_offer(table: Table, offer: Offer) -> Json:
    return {
        "id": offer.id,
        "from": offer.giver,
        "to": offer.to,
        "by": offer.by,
        "answerer": table.party(offer.to).controller,
        "give": offer.give.to_json(),
        "get": offer.get.to_json(),
        "into": offer.into or None,
        "message": offer.message,
        "round": offer.round,
    }


def _save_auction(auction: Auction) -> Json:
    return {
        "tile": auction.tile.id,
        "high_bid": dollars(auction.high_bid),
        "high_bidder": auction.high_bidder or None,
        "min_bid": dollars(auction.high_bid + DOLLAR),
        "passed": list(auction.passed),
        "bids": list(auction.bids),
        "last": auction.last,
    }


def _save_choice(choice: Choice) -> Json:
    options = [{"id": id, "label": label} for id, label in choice.options]
    return choice._asdict() | {"options": options, "args": copy_json(choice.args)}


def save_secrets(table: Table) -> Json:
    """Return what no player may see, as JSON: the seed, ceilings and standing orders."""
    secrets = table.secrets
    orders = {seat: given.to_json() for seat, given in secrets.orders.items()}
    saved = table.chance.to_json() | {"ceiling": dollars(secrets.ceiling), "orders": orders}
    if secrets.offer_ceilings:
        saved["offer_ceilings"] = {id: dollars(n) for id, n in secrets.offer_ceilings.items()}
    return saved


def load_table(rules: Rules, public: Json, secrets: Json | None) -> Table:
    """Rebuild a table from saved JSON. Without `secrets` it cannot roll or draw.

    Figures that can be worked out, such as rents and net worth, are not read back.
    """
    if public["format"] > STATE_FORMAT:
        raise SetupError("This game was saved by a newer Mortgage Arena. Upgrade to open it.")
    chance = SealedChance() if secrets is None else Chance.from_json(secrets)
    table = empty_table(rules, [player["name"] for player in public["players"]], chance)
    state = table.state
    tiles = table.board.by_id
    state.version = public["version"]
    state.round = public["round"]
    state.serial = public["serial"]
    state.turn = _load_turn(table, public["turn"])
    for player, saved in zip(state.players, public["players"], strict=True):
        _load_player(table, player, saved)
    for tile, deed in public["deeds"].items():
        state.deeds.set(tiles[tile], deed["owner"], deed["level"], deed["mortgaged"])
    table.bank.cash = cents(public["bank"])
    table.party(POOL).cash = cents(public["pool"])
    state.claims = [
        Claim(**claim | {"amount": cents(claim["amount"])}) for claim in public["claims"]
    ]
    state.offers = [_load_offer(table, offer) for offer in public["offers"]]
    state.auction = None if public["auction"] is None else _load_auction(table, public["auction"])
    state.to_auction = [tiles[tile] for tile in public["to_auction"]]
    state.choices = [_load_choice(c) for c in (public["choice"], *public["later_choices"]) if c]
    state.agenda = _load_tasks(public["agenda"])
    state.resigning = list(public["resigning"])
    fallen = public.get("bankruptcies", {})
    state.bankruptcies = {seat: Bankruptcy.from_json(how) for seat, how in fallen.items()}
    state.drawn = {deck: tuple(cards) for deck, cards in public["drawn"].items()}
    state.kept = [KeptCard(**card) for card in public["kept"]]
    state.modules.update(copy_json(public["modules"]))
    if public["ending"] is not None:
        state.ending = Ending(public["ending"], {s["id"]: s["rank"] for s in public["standings"]})
    for section in state.sections.values():
        section.load(table, public)
    if secrets is not None:
        table.secrets.ceiling = cents(secrets["ceiling"])
        for seat, given in secrets["orders"].items():
            table.secrets.orders[seat] = Orders.from_json(given)
        for offer, ceiling in secrets.get("offer_ceilings", {}).items():
            table.secrets.offer_ceilings[offer] = cents(ceiling)
    return table


def _load_tasks(saved: list[list[object]]) -> list[Task]:
    return [(step, seat, tuple(args)) for step, seat, args in copy_json(saved)]


def _load_turn(table: Table, saved: Json) -> Turn:
    turn = Turn(saved["seat"], saved["number"])
    turn.roll_due = saved["roll_due"]
    turn.rolls = saved["rolls"]
    turn.doubles = saved["doubles"]
    turn.dice = tuple(saved["dice"])
    turn.roll = saved["roll"]
    turn.distance = saved["distance"]
    turn.direction = saved["direction"]
    turn.for_sale = table.board.by_id.get(saved["for_sale"] or "")
    turn.after_sale = tuple(_load_tasks(saved["after_sale"]))
    turn.over = saved["over"]
    turn.actions = dict(saved["actions"])
    turn.offers = tuple(saved["offers"])
    turn.says = tuple(saved["says"])
    turn.refused = tuple(saved["refused"])
    return turn


def _load_player(table: Table, player: Player, saved: Json) -> None:
    player.cash = cents(saved["cash"])
    player.at = table.board.by_id[saved["at"]].index
    player.in_jail = saved["in_jail"]
    player.jail_rolls = saved["jail_rolls"]
    player.out = saved["bankrupt"]
    player.fell = saved["fell"]
    player.turns = saved["turns"]
    player.items = dict(saved["items"])
    for name in table.rules.assets:
        player.holdings[name] = dict(saved.get(name, {}))  # a game may be older than the asset


def _load_offer(table: Table, saved: Json) -> Offer:
    return Offer(
        saved["id"],
        saved["by"],
        saved["from"],
        saved["to"],
        Bundle.from_json(table.board, saved["give"]),
        Bundle.from_json(table.board, saved["get"]),
        saved["into"] or "",
        saved["message"],
        saved["round"],
    )


def _load_auction(table: Table, saved: Json) -> Auction:
    return Auction(
        table.board.by_id[saved["tile"]],
        saved["last"],
        cents(saved["high_bid"]),
        saved["high_bidder"] or "",
        tuple(saved["passed"]),
        tuple(saved["bids"]),
    )


def _load_choice(saved: Json) -> Choice:
    options = tuple((option["id"], option["label"]) for option in saved["options"])
    args = tuple(copy_json(saved["args"]))
    return Choice(saved["seat"], saved["question"], options, saved["default"], saved["then"], args)
