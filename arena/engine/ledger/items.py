"""Moves items, such as jail cards, between parties."""

from arena.engine.model.parties import Party, Player, add_count
from arena.engine.table import Table


def move_item(table: Table, giver: Party, taker: Party, item: str, count: int = 1) -> None:
    """Move items between parties. The bank has any number, and returns a kept card to its deck."""
    state = table.state
    if giver is not table.bank:
        add_count(giver.items, item, -count)
    if taker is not table.bank:
        add_count(taker.items, item, count)
    for card in [k for k in state.kept if k.holder == giver.id and k.item == item][:count]:
        state.kept.remove(card)
        if taker is table.bank:
            state.drawn[card.deck] = (*state.drawn.get(card.deck, ()), card.card)
        else:
            state.kept.append(card._replace(holder=taker.id))


def give_item(table: Table, player: Player, item: str) -> None:
    """Give a player one item from the bank, and log it."""
    move_item(table, table.bank, player, item)
    table.emit("got_item", seat=player.id, item=item)
