"""The rules. These names are the public interface for a game's `register(rules)`.

Money is whole cents here, and dollars in payloads, options and events.
"""

from arena.engine.base.auctions import open_auction
from arena.engine.base.bankruptcy import go_bankrupt
from arena.engine.base.buying import deed_for_sale
from arena.engine.base.cards import draw_card
from arena.engine.base.game_end import end_game
from arena.engine.base.jail import send_to_jail
from arena.engine.base.movement import (
    advance,
    jump,
    land,
    next_tile,
    route_of,
    route_to,
    routes_from,
    settle_deed,
    walk,
)
from arena.engine.base.rent import rent_by_count, rent_of, rent_owed, street_rent
from arena.engine.errors import ActionError, Message, Wording, not_allowed
from arena.engine.ledger.assets import move_asset
from arena.engine.ledger.claims import owed_by
from arena.engine.ledger.deals import Deal
from arena.engine.ledger.items import give_item, move_item
from arena.engine.ledger.net_worth import net_worth
from arena.engine.ledger.payments import charge, fine, need_cash, pay
from arena.engine.model.chance import D6, TWO_DICE, Dice, Faces
from arena.engine.model.definition import Json, Tile
from arena.engine.model.messages import refusal
from arena.engine.model.money import DOLLAR, cents, dollars, percent_of, usd
from arena.engine.model.parties import BANK, POOL, Party, Player
from arena.engine.model.pending import Choice, Decision
from arena.engine.payloads import MONEY, PLAYER, TEXT, TILE, TILES
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.fields import COUNT, FLAG, Field, count, one_of, optional
from arena.engine.registry.kinds import AssetKind, Figure, Sheet
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

__all__ = [
    "BANK",
    "COUNT",
    "D6",
    "DOLLAR",
    "FLAG",
    "MONEY",
    "PLAYER",
    "POOL",
    "TEXT",
    "TILE",
    "TILES",
    "TWO_DICE",
    "Action",
    "ActionError",
    "ActionKind",
    "AssetKind",
    "Choice",
    "Deal",
    "Decision",
    "Dice",
    "Effect",
    "Faces",
    "Field",
    "Figure",
    "Json",
    "Message",
    "Party",
    "Player",
    "Rules",
    "Sheet",
    "Table",
    "Tile",
    "Wording",
    "advance",
    "cents",
    "charge",
    "count",
    "deed_for_sale",
    "dollars",
    "draw_card",
    "end_game",
    "fine",
    "give_item",
    "go_bankrupt",
    "jump",
    "land",
    "move_asset",
    "move_item",
    "need_cash",
    "net_worth",
    "next_tile",
    "not_allowed",
    "one_of",
    "open_auction",
    "optional",
    "owed_by",
    "pay",
    "percent_of",
    "refusal",
    "rent_by_count",
    "rent_of",
    "rent_owed",
    "route_of",
    "route_to",
    "routes_from",
    "send_to_jail",
    "settle_deed",
    "street_rent",
    "usd",
    "walk",
]
