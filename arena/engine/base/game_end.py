"""The end of the game, and the ranking."""

from arena.engine.base.auctions import drop_auction
from arena.engine.ledger.net_worth import assets_in_play, net_worth
from arena.engine.model.definition import Json
from arena.engine.model.money import dollars
from arena.engine.model.pending import Ending
from arena.engine.registry.rules import Rules
from arena.engine.table import Table

_REASONS = {
    "last_standing": "one player is left standing",
    "round_limit": "the last round has been played",
    "host": "the host ended it",
}


def _ranks(table: Table, scores: dict[str, int] | None) -> dict[str, int]:
    """Rank the solvent by score or net worth, then the bankrupt, the latest to fall first."""
    merit: dict[str, tuple[int, int]] = {}
    for player in table.state.players:
        if player.out:
            merit[player.id] = (0, player.fell)
        elif player.id in table.state.resigning:
            merit[player.id] = (1, table.state.resigning.index(player.id))
        else:
            score = net_worth(table, player) if scores is None else scores.get(player.id, 0)
            merit[player.id] = (2, score)
    return {seat: 1 + len([m for m in merit.values() if m > own]) for seat, own in merit.items()}


def end_game(table: Table, reason: str, scores: dict[str, int] | None = None) -> None:
    """End the game, close all open business, and rank by `scores` or else by net worth."""
    state = table.state
    if state.ending is not None:
        return
    state.ending = Ending(reason, _ranks(table, scores))
    drop_auction(table)
    for id in sorted({owed.ref for more in table.fire("requests") for owed in more}):
        table.fire("request_closed", id, "lapsed")
    state.offers, state.choices, state.agenda, state.to_auction = [], [], [], []
    state.turn.for_sale = None
    winners = [seat for seat, rank in state.ending.ranks.items() if rank == 1]
    table.emit("game_ended", reason=reason, winners=winners)


def standings(table: Table) -> list[Json]:
    """Return the final ranking, or what it would be if the game ended now."""
    ending = table.state.ending
    ranks = _ranks(table, None) if ending is None else ending.ranks
    return [
        {"id": p.id, "name": p.name, "rank": ranks[p.id], "net_worth": dollars(net_worth(table, p))}
        for p in sorted(table.state.players, key=lambda player: ranks[player.id])
    ]


def _wording(event: Json) -> str:
    why = _REASONS.get(event["reason"], "{reason:words}")
    return f"Game over, won by {{winners:parties}}: {why}"


def register(rules: Rules) -> None:
    limit = rules.option("round_limit", "count", 0, "The last round; 0 for none", high=10_000)
    rules.event(
        "game_ended", _wording, "The game will end, won by {winners:parties}", importance="major"
    )
    when = f"After round {limit}, or if" if limit else "If"
    held = " and ".join([*[kind.name for kind in assets_in_play(rules)], "items"])
    rules.explain(
        "brief",
        f"The last solvent player wins. {when} the host ends the game, the highest net worth wins: "
        f"cash + deeds and buildings at cost + {held} at value - debts.",
    )
