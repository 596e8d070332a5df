"""In seeded random play on every shipped game, advice is checked against the game itself."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from arena import Action, ActionError
from arena.play.presentation.advice import advice_json
from arena.testing import random_action, scenario
from arena.testing.fuzzing import wild_payload
from tests.engine.helpers import GAMES, game_called

FINANCE = {"loans": True, "corporations": True, "loan_rates": {"5": 25}}


def hard_up(name, seed, options):
    """Three players with little cash and most of the board dealt out, some of it built on."""
    rng, definition = Random(seed), game_called(name)
    seats, groups = ["p1", "p2", "p3"], {}
    for tile in definition.tiles:
        if tile.price:
            groups.setdefault((tile.kind, tile.group), []).append(tile.id)
    owns = {seat: {} for seat in seats}
    for (kind, _), tiles in rng.sample(sorted(groups.items()), min(6, len(groups) - 2)):
        owns[rng.choice(seats[1:] * 2 + seats[:1])] |= dict.fromkeys(
            tiles, rng.choice((0, 1, 2)) if kind == "street" else 0
        )
    cash = {seat: rng.choice((0, 40, 250)) for seat in seats}
    return scenario(definition, players=3, cash=cash, owns=owns, options=options, seed=seed)


def means_of(game, party, advice):
    """Cash less claims, and less the loans that fall due if the advice is for the turn's end."""
    public = game.public()
    cash = game.view("p1").cash_of(party)
    cash -= sum(claim["amount"] for claim in public["claims"] if claim["debtor"] == party)
    for loan in public.get("loans", ()) if advice["for"] == "end_turn" else ():
        served = party not in game.seats and loan["served"] == public["round"]
        if loan["borrower"] == party and loan["turns_left"] == 1 and not served:
            cash -= loan["next_payment"]
    return cash


def raised(game, seat, advice, type, payload):
    """What a move really brings in, once any offer that it makes is accepted."""
    after = game.copy()
    after.apply(seat, type, payload)
    if type == "propose_trade":
        offer = after.public()["offers"][-1]
        after.apply(offer["answerer"], "accept_trade", {"offer": offer["id"]})
    party = advice["party"]
    return round(means_of(after, party, advice) - means_of(game, party, advice), 2)


def other_payloads(game, seat, advice, type, rng):
    """Payloads that advice had no hand in. Of trades, only sales at book value count."""
    view = game.view(seat)
    if type == "propose_trade":
        acting = {} if advice["party"] == seat else {"corp": advice["party"]}
        for deed in view.deeds(advice["party"])[:4]:
            for rival in view.rival_seats:
                price = {"cash": view.book_value(deed.id)}
                yield {"to": rival, "give": {"properties": [deed.id]}, "get": price} | acting
        return
    yield from [action.payload for action in view.legal_actions(type)[:4]]
    yield from [wild_payload(view, rng, view.fields_of(type)) for _ in range(3)]
    loans = view.loans_of(advice["party"])[:4] if type == "refinance" else []
    for size in range(1, len(loans) + 1):
        for mix in combinations(loans, size):
            amount = round(sum(loan.balance for loan in mix), 2)
            yield {"loans": [loan.id for loan in mix], "amount": amount, "term": 5}


def check(game, seat, advice, rng, seen):
    bounds = {closed["type"]: 0 for closed in advice["closed"]}
    for way in advice["ways"]:
        assert raised(game, seat, advice, way["type"], way["payload"]) == way["raises"] > 0
        assert way["raises"] >= advice["short"] or way["raises"] == way["most"]
        bounds[way["type"]] = way["most"]
    for type, most in bounds.items():
        seen[type, bool(most)] += 1
        for payload in other_payloads(game, seat, advice, type, rng):
            if game.view(seat).allows(Action(type, payload)):
                assert raised(game, seat, advice, type, payload) <= most, (advice, payload)
    assert all(closed["why"] for closed in advice["closed"])


def advice_in(game, seat, rng):
    """What the seat's state advises, and what the refusal of too large a payment does."""
    yield from game.state(seat, "full").get("advice", [])
    too_much = {"to": game.view(seat).rival_seats[0], "amount": game.view(seat).cash + 30}
    if rng.random() < 0.1:
        with pytest.raises(ActionError) as refused:
            game.apply(seat, "send_money", too_much)
        if refused.value.advice is not None:
            yield advice_json(refused.value.advice)


def play(name, seed, options, seen, moves=70):
    game, rng = hard_up(name, seed, options), Random(seed)
    while not game.over and game.version < moves:
        seat = game.to_act()[0]
        other = rng.choice(game.view(seat).rival_seats)
        for asker in [seat, other] if game.view(other).shortfall() else [seat]:
            for advice in advice_in(game, asker, rng):
                check(game, asker, advice, rng, seen)
                seen[advice["for"]] += 1
        hasten_loans(game, rng)
        action = random_action(game.view(seat), rng, busy=0.4)
        game.apply(seat, action.type, action.payload)


def hasten_loans(game, rng):
    """Bring a loan to its last turn now and then, as few would reach it in so short a game."""
    book = game.table.state.sections.get("loans")
    if book and book.loans and rng.random() < 0.15:
        loan = rng.choice(book.loans)
        book.update(replace(loan, turns_left=1, balance=loan.balance * rng.choice((4, 5)) // 4))


def test_every_advised_move_raises_what_it_says_and_no_other_raises_more():
    seen = Counter()
    for seed, name in enumerate(GAMES):
        play(name, seed, {}, seen)
        play(name, seed + 100, FINANCE, seen)
    ways = ["mortgage", "sell_buildings", "take_loan", "refinance", "propose_trade", "pay_dividend"]
    assert [(way, on) for way in ways for on in (True, False) if not seen[way, on]] == []
    assert seen["end_turn"] and seen["buy_property"] and seen["send_money"]
