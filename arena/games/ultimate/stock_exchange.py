"""Six listed companies, whose shares are items."""

from typing import Final

from arena.engine import DOLLAR, Figure, Player, Rules, Sheet, Table, Tile, give_item, pay, usd

_SHARES_EACH: Final = 5
_PAR: Final = {
    f"{company}_stock": (100 + 10 * place) * DOLLAR
    for place, company in enumerate(("anvil", "blimp", "canal", "dynamo", "ether", "foundry"))
}


def _dividends(holder: Player) -> int:
    return sum(par // 10 * holder.items.get(name, 0) ** 2 for name, par in _PAR.items())


def _unsold(table: Table, name: str) -> int:
    return _SHARES_EACH - sum(holder.items.get(name, 0) for holder in table.solvent())


def _open_exchange(table: Table, player: Player, tile: Tile) -> None:
    for holder in table.solvent():
        pay(table, table.bank, holder, _dividends(holder), "dividends")
    on_sale = {
        name: f"One share of {name.replace('_', ' ')} for {usd(par)}"
        for name, par in _PAR.items()
        if par <= player.cash and _unsold(table, name) > 0
    }
    if on_sale:
        table.ask(player, "Buy a share?", {"none": "Buy none", **on_sale}, "none", "buy_stock")


def _buy_stock(table: Table, player: Player, name: str) -> None:
    if name in _PAR:
        pay(table, player, table.bank, _PAR[name], "stock")
        give_item(table, player, name)


def _sheet(table: Table, tile: Tile) -> Sheet:
    prices = [
        Figure(name.replace("_", " ").capitalize(), f"{usd(par)}, {_unsold(table, name)} left")
        for name, par in _PAR.items()
    ]
    dividends = [Figure("Dividends now", usd(_dividends(p)), p.id) for p in table.solvent()]
    about = (
        "When anyone lands here, each holder gets a tenth of a share's price times the square of "
        "how many they hold. Then whoever landed may buy one share."
    )
    return Sheet(about, prices + dividends)


def register(rules: Rules) -> None:
    for name, par in _PAR.items():
        rules.item(name, f"One of {_SHARES_EACH} shares, sold at the Stock Exchange.", par)
    rules.tile_type(
        "stock_exchange",
        "Every holder gets a tenth of par times their shares squared; then you may buy one at par.",
        _open_exchange,
        sheet=_sheet,
    )
    rules.step("buy_stock", _buy_stock)
