"""A position and a learner's open actions, as text."""

from collections.abc import Sequence

from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.money import usd
from arena.play.game import Game
from arena.rl.moves import MoveBuilder


def as_text(game: Game, builder: MoveBuilder | None, action_names: Sequence[str]) -> str:
    table, deeds = game.table, game.table.deeds
    lines = [f"{game.definition.name}, round {game.round}"]
    for party in table.state.parties.values():
        if party.out:
            lines.append(f"{party.id}: {party.kind.out}")
        elif party.kind.field or party.controller:
            player = table.state.seats.get(party.id)
            where = f" on {table.tile_of(player).id}" if player else ""
            worth = usd(net_worth(table, party))
            lines.append(f"{party.id}{where}: {usd(party.cash)} in cash, worth {worth}")
            for tile in deeds.held_by(party.id):
                level = f", level {deeds.level[tile.index]}" * bool(deeds.level[tile.index])
                lines.append(f"    {tile.id}{level}{', mortgaged' * deeds.mortgaged[tile.index]}")
    for offer in table.state.offers:
        give, get = offer.give.to_json(), offer.get.to_json()
        lines.append(f"{offer.giver} offers {offer.to} {give} for {get}")
    if auction := table.state.auction:
        lines.append(f"{auction.tile.id} is at auction, at {usd(auction.high_bid)}")
    if table.state.choices:
        lines.append(table.state.choices[0].question)
    if builder is not None:
        so_far = "".join(f" > {action_names[action]}" for action in builder.taken)
        actions = ", ".join(f"{action} {action_names[action]}" for action in sorted(builder.open))
        lines.append(f"{builder.seat}{so_far} chooses from: {actions}")
    elif game.over:
        winners = [row["id"] for row in game.standings() if row["rank"] == 1]
        lines.append(f"Won by {', '.join(winners)}")
    return "\n".join(lines)
