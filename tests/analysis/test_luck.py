"""Luck averages zero, and taking it out of results removes noise."""

from itertools import product
from random import Random

import numpy as np
import pytest

from arena import Game, load_game
from arena.analysis.luck import luck_along, luck_of, measure_luck
from arena.analysis.luck_model import forks, totals
from arena.analysis.luck_model.model import LuckModel, load_luck_model
from arena.analysis.win_model.network import load_network
from arena.analysis.winning import win_probabilities
from arena.engine.base.cards import cards_left
from arena.engine.model.chance import Chance
from arena.engine.model.pending import KeptCard
from arena.testing import random_action, scenario
from benchmarks.luck import savings
from benchmarks.win_model.learning import untrained
from benchmarks.win_model.self_play import new_game, play
from benchmarks.win_model.trade_learning import untrained_trades

ROLL = ("p1", "roll_dice", None)
BUILT = {"p2": {"st-james-place": 5, "tennessee-ave": 5, "new-york-ave": 5}, "p1": ["boardwalk"]}


class ChosenChance(Chance):
    """The real chance, with each stream's next number chosen, so a test can try them all."""

    def __init__(self, numbers):
        super().__init__("")
        self.numbers = numbers

    def _next(self, stream):
        super()._next(stream)
        return self.numbers.get(stream, 0)

    def copy(self):
        twin = ChosenChance(self.numbers)
        twin.counts = dict(self.counts)
        return twin


def measured(game, action, model=None, **numbers):
    twin = game.copy()
    twin.table.chance = ChosenChance(numbers)
    return measure_luck(twin, [action], model, bots=["", "hoarder", "banker"][: len(game.seats)])


def luck_given(game, action, **numbers):
    return measured(game, action, **numbers).luck


def nonsense():
    rng = np.random.default_rng(1)
    network = untrained(len(load_luck_model().network.see), rng)
    styles = rng.normal(size=(len(network.score), 8)).astype(np.float32)
    trades = untrained_trades(len(load_luck_model().trades.trade_see), rng)
    trades.trade_answer_bias[:] = 1
    network = network._replace(score=network.score * 20)
    return LuckModel(network, styles, {"hoarder": [1, 0, -1, 1]}, trades)


@pytest.mark.parametrize("model", [load_luck_model, nonsense])
def test_every_term_averages_zero_over_every_roll_and_card_whatever_the_model(model, monkeypatch):
    monkeypatch.setattr(totals, "LUCK_LIMIT", 0.02)
    owns = BUILT | {"p1": {"park-place": 5, "boardwalk": 5}}
    owns["p3"] = ["kentucky-ave", "indiana-ave"]  # a ten lands on the third, which opens a trade
    game = scenario(players=3, owns=owns, at={"p1": "virginia-ave"}, cash={"p1": 300})
    for deck in ("chance", "community_chest"):  # two cards each, to keep the count down
        game.table.state.drawn[deck] = tuple(cards_left(game.table, deck)[2:])
    every = [
        measured(game, ROLL, model(), p1=throw, chance=card, community_chest=card)
        for throw, card in product(range(36), range(2))
    ]
    luck, styled, by_style, limited = (
        np.array([getattr(each, kind) for each in every])
        for kind in ("luck", "styled", "by_style", "limited")
    )
    assert np.abs(luck - styled).max() > 0.003
    assert styled.mean(axis=0) == pytest.approx(0, abs=1e-7)
    assert np.abs(luck).max() > 0.03 and np.abs(by_style).max() > 0.003
    assert 0.01 < np.abs(limited).max() <= 0.02 + 1e-12
    assert luck.mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert limited.mean(axis=0) == pytest.approx(0, abs=1e-7)
    assert by_style.mean(axis=0) == pytest.approx(0, abs=1e-6)
    assert by_style.sum(axis=1) == pytest.approx(0, abs=1e-6)


def test_a_rule_that_tells_throws_of_one_total_apart_adds_no_bias(monkeypatch):
    game = scenario(owns=BUILT, at={"p1": "virginia-ave"}, cash={"p1": 700})
    move = game.table.rules.steps["move"]

    def by_the_first_die(table, player):
        table.state.turn.distance = table.state.turn.dice[0]
        move(table, player)

    monkeypatch.setitem(game.table.rules.steps, "move", by_the_first_die)
    game.table.state.drawn["community_chest"] = tuple(cards_left(game.table, "community_chest")[1:])
    every = np.array([luck_given(game, ROLL, p1=throw) for throw in range(36)])
    assert np.abs(every).max() > 0.002
    assert every.mean(axis=0) == pytest.approx(0, abs=1e-12)


def test_what_a_seat_does_later_has_no_say_in_the_luck_of_a_roll():
    game = scenario(owns=BUILT)
    game.table.chance = ChosenChance({"p1": 1})  # to a deed for sale
    bought, left = (
        luck_along(game.copy(), [ROLL, ("p1", type, None)]) for type in ("buy_property", "end_turn")
    )
    assert bought == left and any(bought.values())


def test_a_secret_ceiling_does_not_pass_for_luck():
    game = scenario(cash={"p1": 800}, dice=[(4, 5)])
    game.apply(*ROLL)
    game.apply("p1", "start_auction")
    game.apply("p2", "place_bid", {"up_to": 900})
    # A game's own rule throws the dice after the auction, which only the ceiling closes.
    game.table.state.agenda += [("move", "p1", ()), ("throw", "p1", ())]
    bid = ("p1", "place_bid", {"amount": 800})
    assert "rolled" in [event["type"] for event in game.copy().apply(*bid)]
    every = np.array([luck_given(game, bid, p1=throw) for throw in range(36)])
    assert every.mean(axis=0) == pytest.approx(0, abs=1e-12)


def test_landing_on_a_hotel_is_bad_luck_and_its_owners_good_luck():
    game = scenario(owns=BUILT, at={"p1": "virginia-ave"}, cash={"p1": 700})
    onto_a_hotel, past_them = (luck_given(game, ROLL, p1=throw) for throw in (3, 4))
    assert onto_a_hotel[0] < 0 < past_them[0]
    assert onto_a_hotel[1] == pytest.approx(-onto_a_hotel[0])


def test_decisions_are_not_luck():
    game = scenario()
    gift = ("p1", "send_money", {"to": "p2", "amount": 1000})
    assert luck_along(game, [gift, ("p1", "resign", None)]) == {"p1": 0, "p2": 0}


def test_a_draw_with_too_many_outcomes_is_left_out(monkeypatch):
    game = scenario(owns=BUILT)

    def by_card():
        return {luck_given(game, ROLL, p1=5, chance=card)[0] for card in range(4)}

    assert len(by_card()) > 1
    monkeypatch.setattr(forks, "MAX_OUTCOMES", 5)
    assert len(by_card()) == 1


def test_without_cards_luck_is_the_change_in_chance_less_its_mean_over_all_outcomes():
    game = scenario(owns=BUILT, at={"p1": "kentucky-ave"}, cash={"p1": 700})
    for deck in ("chance", "community_chest"):
        game.table.state.kept += [
            KeptCard("p2", "", deck, id) for id in cards_left(game.table, deck)
        ]
    game.table.chance = ChosenChance({"p1": 3})
    by_win_model = luck_along(game.copy(), [ROLL], load_network())["p1"]
    outcomes = [(share, win_probabilities(end)["p1"]) for share, end in game.outcomes(*ROLL)]
    game.apply(*ROLL)
    by_hand = win_probabilities(game)["p1"] - sum(share * chance for share, chance in outcomes)
    assert by_win_model == pytest.approx(by_hand, abs=1e-6) and abs(by_hand) > 0.0001


@pytest.mark.parametrize("name", ["classic", "speed", "orbits", "ultimate"])
def test_any_game_has_luck_that_adds_up_to_zero_and_repeats(name):
    definition, players, rng = load_game(name), ["A", "B", "C"], Random(1)
    options = {"round_limit": 2, "loans": True, "corporations": True}
    game, actions = Game(definition, players, 5, options), []
    while not game.over:
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng)
        game.apply(seat, action.type, action.payload)
        actions.append((seat, action.type, action.payload))
    found = luck_of(definition, players, 5, options, actions)
    assert sum(found.values()) == pytest.approx(0, abs=1e-9)
    assert any(found.values())
    assert luck_of(definition, players, 5, options, actions) == found


def test_adjusted_results_vary_less_than_raw_ones():
    definition, bots, options = load_game("mortgage"), ["landlord"] * 2, {"round_limit": 15}
    raw, adjusted = [], []
    for seed in map(str, range(64)):
        game = new_game(definition, bots, seed, options)
        found = luck_of(definition, bots, seed, options, list(play(game, bots)))
        raw.append(float(game.standings()[0]["id"] == "p1"))
        adjusted.append(raw[-1] - found["p1"])
    assert np.var(adjusted) < np.var(raw) / 2


def test_the_benchmark_recovers_known_savings():
    rng = np.random.default_rng(0)
    luck, rest = rng.normal(size=(2, 20_000, 4))
    luck *= 3**0.5
    assert savings(luck + rest, luck) == pytest.approx([1, 4, 4], rel=0.05)
    cancelling = (rest - rest.mean(axis=1, keepdims=True)) * 2  # variance 3, and none in a deal
    wins = cancelling + luck / 3**0.5 + np.arange(4)  # a seat's edge is no noise
    assert savings(wins, 0 * wins) == pytest.approx([4, 1, 4], rel=0.05)


def test_a_shareholder_is_not_taken_for_bankrupt_while_it_could_still_raise_the_money():
    game = scenario(owns=BUILT, at={"p1": "virginia-ave"}, cash={"p1": 100}, dice=[(1, 3)])
    floated = game.copy()
    floated.apply("p1", "create_ipo", {"ticker": "WALK", "properties": ["boardwalk"]})
    for each in (game, floated):
        each.apply(*ROLL)
    assert forks.as_judged(game.table).state.seats["p1"].out
    assert not forks.as_judged(floated.table).state.seats["p1"].out
