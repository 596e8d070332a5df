"""Bankruptcy and resigning: when a player goes out, and who inherits."""

from arena.engine.base.auctions import continue_auction
from arena.engine.base.game_end import end_game
from arena.engine.base.trades.offers import close_offers_of
from arena.engine.ledger.assets import move_asset
from arena.engine.ledger.cash import move_cash
from arena.engine.ledger.claims import drop_claims, owed_by, shortfall
from arena.engine.ledger.groups import note_whole_groups
from arena.engine.ledger.items import move_item
from arena.engine.ledger.net_worth import assets_in_play
from arena.engine.ledger.permissions import each_actor
from arena.engine.model.definition import Json
from arena.engine.model.parties import BANK, Party, Player, add_count
from arena.engine.model.pending import Bankruptcy, Decision
from arena.engine.registry.actions import Action, ActionKind, Effect
from arena.engine.registry.rules import Rules
from arena.engine.table import Table


def _heir(table: Table, player: Player) -> Party:
    """Return the holder of the largest claim for rent, or else the bank."""
    rents = [c for c in table.state.claims if c.debtor == player.id and c.reason == "rent"]
    return table.party(max(rents, key=lambda claim: claim.amount).creditor) if rents else table.bank


def _unpaid(table: Table, player: Player) -> dict[str, int]:
    """Return the player's claims by creditor, and all that falls due if they cannot pay it."""
    debts: dict[str, int] = {}
    for claim in table.state.claims:
        if claim.debtor == player.id:
            add_count(debts, claim.creditor, claim.amount)
    if shortfall(table, player):
        add_count(debts, BANK, sum(table.fire("falling_due", player)))
    return debts


def wind_up(table: Table, party: Party, heir: Party) -> None:
    """Put a party out. Its cash goes to the bank, and its deeds to the heir without buildings."""
    party.out = True
    close_offers_of(table, party)
    drop_claims(table, party)
    move_cash(table, party, table.bank, party.cash, "estate")
    deeds = table.deeds
    for tile in deeds.held_by(party.id):
        if heir is table.bank:
            deeds.set(tile, "", 0, False)
        else:
            deeds.set(tile, heir.id, 0, deeds.mortgaged[tile.index])
    for item, count in sorted(party.items.items()):
        move_item(table, party, heir if isinstance(heir, Player) else table.bank, item, count)


def go_bankrupt(table: Table, player: Player, cause: str) -> None:
    """Put a player out and hand on their estate. The game ends if one player is left."""
    if player.out:
        return
    state = table.state
    heir = _heir(table, player)
    estate = table.deeds.held_by(player.id)
    how = Bankruptcy(cause, state.round, heir.id, _unpaid(table, player))
    state.bankruptcies = state.bankruptcies | {player.id: how}
    table.emit("bankrupt", seat=player.id, heir=heir.id, cause=cause, debts=how.debts_json())
    event = table.events[-1]
    wind_up(table, player, heir)
    note_whole_groups(table, event, estate)
    player.fell = len(state.players) - len(table.solvent())
    player.in_jail = False
    state.choices = [choice for choice in state.choices if choice.seat != player.id]
    if isinstance(heir, Player):
        for kind, counts in player.holdings.items():
            for name, count in list(counts.items()):
                move_asset(table, player, heir, kind, name, count)
    table.fire("bankrupt", player, heir)
    for counts in player.holdings.values():
        counts.clear()  # what no player has inherited and no module has taken
    if len(table.solvent()) == 1:
        end_game(table, "last_standing")
    elif heir is table.bank and table.options["auctions"] == "required":
        state.to_auction += estate


def _enforce_claims(table: Table, player: Player) -> None:
    if shortfall(table, player):
        table.fire("short_of_cash", player)
        if owed_by(table, player):
            go_bankrupt(table, player, "claims")


def shortfall_after_sales(table: Table, party: Party) -> int:
    """Return what the forced sales at the end of the turn would leave unpaid."""
    if not shortfall(table, party):
        return 0
    trial = table.public_copy()
    trial.fire("short_of_cash", trial.party(party.id))
    return shortfall(trial, trial.party(party.id))


def _raise_by_default(table: Table, player: Player, decision: Decision) -> list[Action]:
    """Offer ways to raise cash as the default move, where forced sales will not be enough."""
    turn = table.state.turn
    if decision.kind != "turn" or (turn.roll_due and not (turn.rolls and owed_by(table, player))):
        return []
    return [
        action
        for party, acting in each_actor(table, player)
        if shortfall_after_sales(table, party)
        for action in table.fire("way_to_raise", party, acting)
    ]


def _resign(table: Table, player: Player) -> Effect:
    def resign() -> None:
        table.state.resigning.append(player.id)
        auction = table.state.auction
        if auction is not None:
            if auction.high_bidder == player.id:
                table.secrets.ceiling = 0  # the bid stands, but from now on the seat passes
            continue_auction(table, auction)

    return resign


def _owing(event: Json) -> str:
    debts = range(len(event.get("debts", ())))
    each = [f"{{debts[{n}][amount]:money}} to {{debts[{n}][creditor]:party}}" for n in debts]
    return f", owing {' and '.join(each)}" if each else ""


def _wording(event: Json) -> str:
    fell = "resigned" if event["cause"] == "resigned" else "went bankrupt"
    return f"{{seat:party}} {fell}{_owing(event)}; the estate went to {{heir:party}}"


def _preview(event: Json) -> str:
    fall = "resign" if event["cause"] == "resigned" else "go bankrupt"
    return f"{{seat:party}} will {fall}{_owing(event)}; the estate will go to {{heir:party}}"


def register(rules: Rules) -> None:
    rules.phase("claims", _enforce_claims, stage="end")
    rules.on("default", _raise_by_default)
    rules.action(
        ActionKind(
            "resign",
            "Go bankrupt and leave the game.",
            _resign,
            when="always",
            role="answer",
            listed=False,
            out_of_order=True,
        )
    )
    rules.event("bankrupt", _wording, _preview, importance="major")
    rules.event(
        "owes",
        "{debtor:party} fell {amount:money} short to {creditor:party} ({reason})",
        "{debtor:party} will fall {amount:money} short to {creditor:party} ({reason})",
    )
    rules.event(
        "netted",
        "Claims of {amount:money} cancelled out between {parties:parties}",
        "Claims of {amount:money} will cancel out between {parties:parties}",
    )
    rules.explain(
        "brief",
        "What you cannot pay stays as a claim (`owes`), and any cash you get goes to it. ENDING "
        "YOUR TURN WITH A CLAIM OPEN IS BANKRUPTCY, so read `warnings` and raise the money first.",
    )
    others = "".join([f", or a {kind.noun} they {kind.verb}," for kind in rules.party_kinds])
    estate = ", ".join(["deeds (bare)", *[kind.name for kind in assets_in_play(rules)]])
    rules.explain(
        "bankruptcy",
        "Cash never goes below zero. Claims are paid oldest first, and circles of them cancel. "
        "With one open you may end the turn but not take the extra roll after doubles; one picked "
        "up on another's turn does not stop your first roll. A debtor cannot give things away: a "
        f"trade by them{others} must bring in net cash of half the book value of what goes out. "
        f"A bankrupt's {estate} and items go to the holder of the largest claim for rent, or else "
        "to the bank. Bankruptcy is final.",
    )
