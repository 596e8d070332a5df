"""Tiles that pay, tax or put a deed up for auction."""

from typing import Final

from arena.engine import (
    D6,
    POOL,
    TWO_DICE,
    Dice,
    Figure,
    Player,
    Rules,
    Sheet,
    Table,
    Tile,
    charge,
    give_item,
    open_auction,
    pay,
    percent_of,
    usd,
)

from .travel import VOUCHER

_THREE_DICE: Final = Dice.of(D6, D6, D6)


def _amount(tile: Tile, place: int) -> int:
    """A board that gives fewer amounts repeats its last."""
    return tile.amounts[min(place, len(tile.amounts) - 1)] if tile.amounts else 0


def _pass_bonus(table: Table, player: Player, tile: Tile) -> None:
    if player.at != tile.index:
        pay(table, table.bank, player, tile.amount, "bonus")


def _land_on_bonus(table: Table, player: Player, tile: Tile) -> None:
    pay(table, table.bank, player, _amount(tile, 1), "bonus")


def _pass_pay_day(table: Table, player: Player, tile: Tile) -> None:
    if player.at != tile.index:
        _pay_day(table, player, tile)


def _pay_day(table: Table, player: Player, tile: Tile) -> None:
    turn = table.state.turn
    odd = (turn.distance or turn.roll) % 2
    pay(table, table.bank, player, _amount(tile, 0 if odd else 1), "pay_day")


def _refund(table: Table, player: Player, tile: Tile) -> None:
    pool = table.party(POOL)
    pay(table, pool, player, percent_of(pool.cash, min(tile.percent, 100)), "tax_refund")


def _offer_gift(table: Table, player: Player, tile: Tile) -> None:
    gifts = {"cash": f"Take {usd(tile.amount)}", VOUCHER: "Take a voucher"}
    table.ask(player, "Which birthday gift?", gifts, "cash", "birthday_gift")


def _take_gift(table: Table, player: Player, gift: str) -> None:
    if gift == VOUCHER:
        give_item(table, player, VOUCHER)
    else:
        pay(table, table.bank, player, table.tile_of(player).amount, "birthday_gift")


def _offer_auction(table: Table, player: Player, tile: Tile) -> None:
    unowned = {deed.id: deed.name for deed in table.deeds.held_by("")}
    if unowned and table.options["auctions"] != "off":
        table.ask(player, "Auction which deed?", unowned, next(iter(unowned)), "auction_deed")


def _auction(table: Table, player: Player, deed: str) -> None:
    open_auction(table, table.board.by_id[deed])


def _throw(table: Table, player: Player, tile: Tile, dice: Dice) -> tuple[int, ...]:
    faces = table.chance.throw(f"{tile.kind} {player.id}", dice)
    table.emit("threw", seat=player.id, tile=tile.id, dice=list(faces))
    return faces


def _squeeze(table: Table, player: Player, tile: Tile) -> None:
    total = sum(_throw(table, player, tile, TWO_DICE))
    amount = _amount(tile, 0 if 5 <= total <= 9 else 2 if total in (2, 12) else 1)
    for rival in table.rivals(player):
        charge(table, rival, player, amount, "squeeze_play")


def _deal_faces(table: Table) -> None:
    for player in table.state.players:
        left = [str(face) for face in D6]
        for _ in range(3):
            left.remove(table.chance.draw(f"faces {player.id}", left))
        table.data("roll_three")[player.id] = [face for face in D6 if str(face) not in left]


def _roll_three(table: Table, player: Player, tile: Tile) -> None:
    thrown = _throw(table, player, tile, _THREE_DICE)
    for holder in table.solvent():
        matches = sum(face in thrown for face in table.data("roll_three")[holder.id])
        if matches:
            prize = 3 if matches == 3 and holder is player else matches - 1
            pay(table, table.bank, holder, _amount(tile, prize), "roll_three")


def _bonus_sheet(table: Table, tile: Tile) -> Sheet:
    passing, landing = usd(tile.amount), usd(_amount(tile, 1))
    return Sheet(f"Collect {passing} for passing, or {landing} for landing.")


def _pay_day_sheet(table: Table, tile: Tile) -> Sheet:
    odd, even = usd(tile.amount), usd(_amount(tile, 1))
    return Sheet(f"Pass or land here to collect {odd} on an odd roll, or {even} on an even one.")


def _refund_sheet(table: Table, tile: Tile) -> Sheet:
    pool, percent = table.party(POOL).cash, min(tile.percent, 100)
    now = [Figure("In the pool", usd(pool)), Figure("Pays now", usd(percent_of(pool, percent)))]
    return Sheet(f"Collect {percent}% of the pool.", now)


def _gift_sheet(table: Table, tile: Tile) -> Sheet:
    return Sheet(f"Choose {usd(tile.amount)} or a voucher.")


def _auction_sheet(table: Table, tile: Tile) -> Sheet:
    if table.options["auctions"] == "off":
        return Sheet("Nothing happens, as auctions are off.")
    unowned = Figure("Unowned now", str(len(table.deeds.held_by(""))))
    return Sheet("Choose an unowned deed to auction.", [unowned])


def _squeeze_sheet(table: Table, tile: Tile) -> Sheet:
    totals = ("5 to 9", "3, 4, 10 or 11", "2 or 12")
    figures = [Figure(f"On {total}", usd(_amount(tile, n))) for n, total in enumerate(totals)]
    return Sheet("Roll two dice, and each rival pays you by their total.", figures)


def _roll_three_sheet(table: Table, tile: Tile) -> Sheet:
    matches = ("1 match", "2 matches", "3 matches", "3, for the roller")
    prizes = [Figure(label, usd(_amount(tile, n))) for n, label in enumerate(matches)]
    held = table.data("roll_three")
    faces = [Figure("Numbers", ", ".join(map(str, held[p.id])), p.id) for p in table.solvent()]
    about = "Roll three dice. The bank pays each player by how many of their numbers come up."
    return Sheet(about, prizes + faces)


def register(rules: Rules) -> None:
    tile_type = rules.tile_type
    tile_type(
        "bonus",
        "Its first amount for passing, its second for landing.",
        _land_on_bonus,
        _pass_bonus,
        sheet=_bonus_sheet,
    )
    tile_type(
        "pay_day",
        "Passing or landing: its first amount on an odd roll, else its second.",
        _pay_day,
        _pass_pay_day,
        sheet=_pay_day_sheet,
    )
    tile_type("tax_refund", "Collect half the pool.", _refund, sheet=_refund_sheet)
    tile_type("birthday_gift", "Choose its amount or a voucher.", _offer_gift, sheet=_gift_sheet)
    tile_type("auction", "Choose an unowned deed to auction.", _offer_auction, sheet=_auction_sheet)
    tile_type(
        "squeeze_play",
        "Roll two dice: each rival pays you, most on a rare total.",
        _squeeze,
        sheet=_squeeze_sheet,
    )
    tile_type(
        "roll_three",
        "Roll three dice: everyone wins by matching their faces.",
        _roll_three,
        sheet=_roll_three_sheet,
    )
    rules.step("birthday_gift", _take_gift)
    rules.step("auction_deed", _auction)
    rules.module_state("roll_three", {})
    rules.on("game_started", _deal_faces)
    rules.event("threw", "{seat:party} threw {dice:dice} on {tile:tile}", importance="routine")
