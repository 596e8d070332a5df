import json
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest

from arena import ActionError, Board, Game, SetupError, View
from arena.engine.model.chance import TWO_DICE, Chance
from arena.play.options import parse_settings, resolve_options, unattended_options
from arena.play.presentation.rulebook import read_definition, rules_text
from arena.testing import check_invariants, play_randomly
from tests.engine.helpers import game_called, scenario
from tests.engine.test_random_play import GAMES

SNAPSHOTS = Path(__file__).parents[1] / "fixtures" / "release-1" / "snapshots.json"


def rolls_of(seat, game):
    rolls = []
    while len(rolls) < 8:
        actor = game.to_act()[0]
        action = game.default_action(actor)
        events = game.apply(actor, action.type, action.payload)
        rolls += [e["dice"] for e in events if e["type"] == "rolled" and e["seat"] == seat]
    return rolls


def test_a_seat_gets_the_same_dice_whatever_the_others_do():
    two, five = (Game(game_called("mortgage"), "ABCDE"[:n], seed=7) for n in (2, 5))
    other_seed = Game(game_called("mortgage"), "AB", seed=8)
    assert rolls_of("p2", two) == rolls_of("p2", five) != rolls_of("p2", other_seed)


def test_the_dice_are_fair():
    chance = Chance("fair")
    counts = Counter(chance.throw("p1", TWO_DICE) for _ in range(36_000))
    assert len(counts) == 36
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 66.6  # chi-squared, 0.1%


def test_without_a_seed_a_game_gets_128_random_bits():
    seeds = {Game(game_called("mortgage"), "AB").seed for _ in range(2)}
    assert [len(bytes.fromhex(seed)) for seed in seeds] == [16, 16]


def test_a_copy_and_a_snapshot_go_their_own_ways_with_the_same_dice():
    game = play_randomly(scenario(players=4), most_actions=80)
    before = game.snapshot()
    copy, restored = game.copy(), Game.restore(json.loads(json.dumps(before)))
    assert restored.state("p1") == game.state("p1")
    for twin in (copy, restored):
        play_randomly(twin, 5, most_actions=80)
    assert copy.snapshot() == restored.snapshot() != before == game.snapshot()


def test_the_snapshots_of_release_1_open_whole_and_play_on():
    for snapshot in json.loads(SNAPSHOTS.read_text()):
        game = Game.restore(snapshot)
        assert snapshot["public"].items() <= game.public().items()
        assert snapshot["secrets"].items() <= game.secrets().items()
        check_invariants(play_randomly(game, most_actions=30))


@pytest.mark.parametrize(
    ("change", "told"), [({"format": 99}, "newer"), ({"public": {}}, "not a whole")]
)
def test_a_snapshot_that_cannot_be_read_says_why(change, told):
    with pytest.raises(SetupError, match=told):
        Game.restore(scenario().snapshot() | change)


def test_the_options_of_the_two_main_games():
    shared = {
        "starting_cash": 1500,
        "salary": 200,
        "jail_fine": 50,
        "jail_turns": 3,
        "doubles_to_jail": 3,
    }
    shared |= {"loan_rates": {"5": 4, "10": 5, "15": 6}, "loan_limit": 90, "round_limit": 0}
    shared |= {"offers_per_turn": 5, "table_talk": True, "strict_order": False, "speed_die": False}
    finance, standard = ("loans", "corporations"), ("mortgages", "sell_buildings", "even_building")
    for name, on, auctions in (
        ("mortgage", finance, "optional"),
        ("classic", standard, "required"),
    ):
        wanted = (
            shared
            | {option: option in on for option in finance + standard}
            | {"auctions": auctions}
        )
        assert wanted.items() <= resolve_options(game_called(name)).items()


def test_options_are_read_from_text_and_a_typo_gets_the_nearest_match():
    chosen = parse_settings(["loans=off", "salary=$1,000", 'loan_rates={"10": "7.5%"}'])
    options = resolve_options(game_called("mortgage"), chosen)
    assert (options["loans"], options["salary"], options["loan_rates"]["10"]) == (False, 1000, 7.5)
    with pytest.raises(SetupError, match="Did you mean round_limit"):
        Game(game_called("mortgage"), "AB", options={"round_limt": 5})


def test_unattended_games_get_100_rounds_unless_the_game_or_the_user_says_otherwise():
    asked = [("mortgage", {}), ("pocket", {}), ("mortgage", {"round_limit": 0})]
    assert [unattended_options(game_called(n), o)["round_limit"] for n, o in asked] == [100, 40, 0]


def pages_of(definition, options, topic):
    pages = []
    while True:
        try:
            pages.append(rules_text(definition, options, f"{topic}:{len(pages) + 1}"))
        except ActionError:
            return pages


@pytest.mark.parametrize("name", GAMES)
def test_the_rules_name_every_action_and_tile_in_pages_under_10_kb(name):
    definition, options = game_called(name), {"loans": True, "corporations": True}
    first = rules_text(definition, options)
    topics = first.rpartition("More topics: ")[2].removesuffix(" (for programs).").split(", ")
    paged = {topic: pages_of(definition, options, topic) for topic in topics}
    assert all(paged.values())
    assert max(len(json.dumps(page)) for page in chain([first], *paged.values())) < 10_000
    told = first + "".join(page for topic in topics[:-1] for page in paged[topic])
    game = play_randomly(Game(definition, "ABC", 1, options), most_actions=60)
    assert all(action["type"] in told for action in game.reference()["actions"])
    assert all(tile.id in told for tile in definition.tiles)

    board = Board.from_reference(read_definition(paged["definition"]))
    seat = game.to_act()[0]
    far = View.from_state(board, json.loads(json.dumps(game.state(seat, "full"))))
    assert (far.public(), far.legal_actions()) == (game.public(), game.view(seat).legal_actions())


def test_the_rules_tell_this_room_s_options():
    text = rules_text(game_called("classic"), {"loans": True, "loan_rates": {5: 12.5}})
    assert "5 turns at 12.5%" in text and "create_ipo" not in text
    with pytest.raises(ActionError, match="Did you mean loans"):
        rules_text(game_called("mortgage"), topic="loan")


def test_a_playable_copy_has_fresh_dice():
    game = scenario(dice=[(6, 6)] * 8)
    ahead = game.view("p1").playable()
    assert rolls_of("p1", ahead) != [[6, 6]] * 8 and game.version == 0


@pytest.mark.parametrize(
    "position",
    [
        {"cash": {"p3": 1}},
        {"owns": {"p1": ["go"]}},
        {"at": {"p1": "home"}},
        {"cards": {"chance": ["x"]}},
    ],
)
def test_a_mistyped_scenario_is_refused(position):
    with pytest.raises(SetupError, match="There is no"):
        scenario(**position)
