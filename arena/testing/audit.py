"""Random play that checks each action against the position before it."""

import json
from collections import Counter
from random import Random

from arena.engine import referee
from arena.engine.errors import ActionError
from arena.engine.finance.corporations.charters import live_corporations, total_shares
from arena.engine.ledger.net_worth import net_worth
from arena.engine.model.money import cents
from arena.engine.model.parties import Party
from arena.engine.registry.actions import Action
from arena.engine.table import Table
from arena.play.game import Game
from arena.testing.fuzzing import random_action, wild_payload
from arena.testing.invariants import check_invariants, must

_ISSUING = {"create_ipo", "add_to_corporation", "send_money", "accept_trade"}
# Actions that set no rule of the board in motion, so that nobody else can lose by them.
_BUSINESS = _ISSUING | {
    *("take_loan", "repay_loan", "refinance", "set_autopay", "pay_dividend", "buy_shares"),
    *("propose_trade", "offer_property", "decline_trade", "build", "sell_buildings"),
    *("mortgage", "unmortgage", "set_rent_policy", "propose_rent_policy", "vote", "vote_chairman"),
}


def _table_total(table: Table) -> float:
    """Each player's net worth floored at zero, plus the value of all treasury shares."""
    total: float = sum(max(0, net_worth(table, player)) for player in table.state.players)
    for corp in live_corporations(table) if table.options["corporations"] else ():
        part = corp.shares.get(corp.id, 0) / total_shares(table, corp)
        total += part * max(0, net_worth(table, corp))
    return total


def _lost_anything(before: Table, after: Table, was: Party) -> bool:
    now = after.party(was.id)
    return (
        now.cash < was.cash
        or bool(Counter(was.shares) - Counter(now.shares))
        or bool(Counter(was.items) - Counter(now.items))
        or not set(before.deeds.held_by(was.id)) <= set(after.deeds.held_by(was.id))
    )


def _check_ledger(before: Table, after: Table) -> None:
    cash = Counter({id: party.cash for id, party in before.state.parties.items()})
    for event in after.events:
        if event["type"] == "paid":
            cash[event["payer"]] -= cents(event["amount"])
            cash[event["payee"]] += cents(event["amount"])
    recorded = all(party.cash == cash[id] for id, party in after.state.parties.items())
    must(recorded, "every cent that moves is recorded with its payer and payee")


def _check_shares(before: Table, after: Table, type: str) -> None:
    for was in live_corporations(before) if before.options["corporations"] else ():
        now = after.party(was.id)
        if now.out:
            continue
        issued = total_shares(after, now) - total_shares(before, was)
        must(issued == 0 or (issued > 0 and type in _ISSUING), "shares add up")
        for player in after.solvent():
            kept = player.shares.get(was.id, 0) >= before.party(player.id).shares.get(was.id, 0)
            must(kept or type == "accept_trade", "a player's shares leave only by a trade")


def _check_business(before: Table, after: Table, seat: str, action: Action) -> None:
    consenting = {party.id for party in before.run_by(before.state.seats[seat])}
    if action.type == "accept_trade":
        accepted = (action.payload or {})["offer"]
        consenting |= {offer.giver for offer in before.state.offers if offer.id == accepted}
    if action.type == "buy_shares":  # by rule, treasury shares are always for sale
        consenting.add((action.payload or {})["corp"])
    for was in before.state.parties.values():
        if was is not before.bank and was.id not in consenting:
            must(not _lost_anything(before, after, was), "nothing leaves without consent or a rule")
    if not before.state.claims:
        # Each holding is rounded to the cent, both before and after.
        rounding = sum(len(p.shares) for table in (before, after) for p in table.state.players) / 2
        gain = _table_total(after) - _table_total(before)
        must(gain <= rounding + 0.001, "there is no free money")


def _try_anything(game: Game, rng: Random) -> None:
    """Any seat sends any action: it is either listed as legal, or refused with no trace."""
    player = rng.choice(game.table.state.players)
    kind = rng.choice([k for k in game.table.rules.actions.values() if k.listed])
    view = game.view(player.id)
    payload = wild_payload(view, rng, view.fields_of(kind.type))
    if referee.allows(game.table, player.id, kind.type, payload):
        listed = kind.type in game.legal_types(player.id)
        must(listed, f"{kind.type} is listed when it can succeed, as with {payload}")
        return
    before = game.public(), game.secrets()
    try:
        game.apply(player.id, kind.type, payload)
    except ActionError as refusal:
        must(refusal.message, "a refusal says why")
    must((game.public(), game.secrets()) == before, "a refused action changes nothing")


def _try_examples(game: Game, seat: str) -> None:
    for listed in game.state(seat, "full").get("legal_actions", ()):
        for payload in listed.get("examples", [None])[:3]:
            twin = game.copy()
            twin.apply(seat, listed["type"], payload)
            check_invariants(twin)


def _restored(game: Game) -> Game:
    public, secrets = json.loads(json.dumps([game.public(), game.secrets()], sort_keys=True))
    return Game.assemble(game.definition, game.options, public, secrets)


def audit(game: Game, seed: int, most_actions: int, thorough: float = 1.0) -> Counter[str]:
    """Play randomly, and count each action and event. Raises InvariantError on any fault.

    Invariants, the ledger, consent and free money are checked after every action. Refusals,
    examples and restoring cost far more, and are checked at the share `thorough` of them.
    """
    rng = Random(seed)
    replay = game.copy()
    seen: Counter[str] = Counter()
    while not game.over and game.version < most_actions:
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng, busy=0.55)
        if rng.random() < 0.08:  # somebody butts in
            other = rng.choice(game.table.solvent()).id
            if rng.random() < 0.03 and game.view(other).allows(Action("resign")):
                seat, action = other, Action("resign")
            elif any(map(game.view(other).example, game.view(other).action_types)):
                seat, action = other, random_action(game.view(other), rng, busy=1)
        if rng.random() < thorough:
            _try_anything(game, rng)
            _try_examples(game, seat)
            replay = _restored(replay)
            must(replay.public() == game.public(), "restoring and replaying give the same game")
        before = game.table.copy()
        events = game.apply(seat, action.type, action.payload)
        tidied = game.last_action
        must(replay.apply(seat, tidied.type, tidied.payload) == events, "a replay tells the same")
        check_invariants(game)
        _check_ledger(before, game.table)
        _check_shares(before, game.table, action.type)
        if action.type in _BUSINESS:
            _check_business(before, game.table, seat, tidied)
        seen.update([action.type, *{f"event {event['type']}" for event in events}])
    must(replay.public() == game.public(), "a replay ends in the same position")
    return seen
