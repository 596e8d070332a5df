"""Both environments keep their libraries' contracts, and end and reward games as the rules do."""

import copy
import pickle
import subprocess
import sys
from collections import Counter
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, seed_test

from arena import ActionError, ArenaError, load_game
from arena.analysis.winning import win_probabilities
from arena.extras import needs_extra
from arena.rl import SingleSeatEnv, env
from tests.docs.generated import ROOT
from tests.engine.helpers import GAMES
from tests.rl.playing import at_random, by_hash, play_all, play_alone

OWN_GAME = ROOT / "tests/fixtures/release-1/games/regatta"
TABLES = list(zip([*GAMES, OWN_GAME], (4, 2, 3, 5, 6, 7, 8, 2), strict=True))
SHORT = {"round_limit": 4}
RUINOUS = {"starting_cash": 60, "salary": 0, "round_limit": 30}


@pytest.mark.filterwarnings("error", "ignore:We recommend agents", "ignore:The options of reset")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoo_accepts_it(game, players):
    api_test(env(game=game, players=players, options={"round_limit": 2}), num_cycles=40)
    seed_test(partial(env, game=game, players=players), num_cycles=5)


@pytest.mark.filterwarnings("error", "ignore:.*masked out", "ignore:.*not having a spec")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_gymnasium_accepts_it(game, players):
    opponents = ["hoarder"] * (players - 1)
    check_env(SingleSeatEnv(game=game, opponents=opponents, render_mode="ansi"))


def test_no_argument_is_needed_and_the_spaces_depend_on_the_game_alone():
    table, single = env(), SingleSeatEnv()
    assert table.possible_agents == single.game.seats == ["p1", "p2", "p3", "p4"]
    assert single.game.definition.id == "mortgage"
    assert single.game.options["round_limit"] == 100
    other = env(players=["Ada", "Bob"], options={"loans": False, "speed_die": True})
    for each in (table, other):
        assert each.observation_space("p1") == single.observation_space
        assert each.action_names == single.action_names
        assert each.observation_names == single.observation_names
    assert len(set(single.action_names)) == single.action_space.n
    assert (len(set(single.observation_names)),) == single.observation_space["observation"].shape


@pytest.mark.parametrize("make", [env, SingleSeatEnv])
def test_a_seed_repeats_a_run_of_games_that_all_differ(make):
    def seeds(made, seed):
        found = []
        for given in (seed, None, None):
            made.reset(seed=given)
            found.append(made.game.seed)
        return found

    one = make()
    first = seeds(one, 5)
    assert first == seeds(one, 5) == seeds(pickle.loads(pickle.dumps(one)), 5)
    assert len({*first, *seeds(one, 6), *seeds(make(), None), *seeds(make(), None)}) == 12


@pytest.mark.parametrize("make", [env, SingleSeatEnv])
def test_a_copy_has_the_settings_even_of_a_loaded_game_with_rules_of_its_own(make):
    made = make(load_game(OWN_GAME), options={"round_limit": np.int64(3)})
    made.reset(seed=1)
    for twin in (copy.deepcopy(made), pickle.loads(pickle.dumps(made))):
        twin.reset(seed=1)
        assert twin.game.public() == made.game.public() and twin.game.options["round_limit"] == 3


def test_nothing_is_played_before_the_first_reset():
    table = env()
    for too_soon in (table.last, table.agent_iter):
        with pytest.raises(ResetNeeded, match="Call reset"):
            too_soon()


def test_the_learners_seat_varies_unless_it_is_named():
    single, fixed = SingleSeatEnv(), SingleSeatEnv(seat="p3")
    assert {single.reset(seed=n)[1]["seat"] for n in range(20)} == {"p1", "p2", "p3", "p4"}
    assert {fixed.reset(seed=n)[1]["seat"] for n in range(4)} == {"p3"}


def test_a_bankrupt_seat_ends_early_and_only_the_winner_is_paid():
    table = env("classic", 3, RUINOUS)
    paid, ended_in = Counter(), {}
    for agent, seen, reward, ended, truncated, info in play_all(table, at_random(1), 1):
        paid[agent] += reward
        assert not truncated
        if ended:
            ended_in[agent] = table.game.over, info
            assert seen["action_mask"].nonzero()[0].tolist() == [table.action_names.index("wait")]
    first, second, third = [row["id"] for row in table.game.standings()]
    assert ended_in[third] == (False, {"rank": 3, "win": 0})
    assert ended_in[first] == (True, {"rank": 1, "win": 1})
    assert paid == {first: 1, second: 0, third: 0}


def test_the_round_limit_terminates_and_a_tie_splits_the_win():
    table = env("classic", 3, {"round_limit": 1, "auctions": "off"})
    buy, end = (table.action_names.index(name) for name in ("buy_property", "end_turn"))

    def only_buys(observation, mask):
        return buy if mask[buy] else end if mask[end] else mask.nonzero()[0][-1]

    ties = 0
    for seed in range(6):
        last = {step[0]: step[2:5] for step in play_all(table, only_buys, seed)}
        winners = [row["id"] for row in table.game.standings() if row["rank"] == 1]
        assert last == {seat: ((seat in winners) / len(winners), True, False) for seat in last}
        ties += len(winners) > 1
    assert ties


def test_a_single_learners_game_ends_with_its_bankruptcy():
    single = SingleSeatEnv("classic", options=RUINOUS | {"starting_cash": 300})
    *earlier, (_, reward, _, truncated, info) = play_alone(single, at_random(0), 0)
    assert not single.game.over and single.game.view(single.seat).me.bankrupt
    assert (reward, truncated, info["win"], info["rank"] > 1) == (0, False, 0, True)
    assert {step[1] for step in earlier} == {0}
    with pytest.raises(ResetNeeded, match="Call reset"):
        single.step(0)


def test_shaping_pays_each_change_in_the_chance_of_winning():
    single = SingleSeatEnv(options=SHORT, shaping=True)
    single.reset(seed=3)
    chance = win_probabilities(single.game)[single.seat]
    for _, reward, _, _, info in play_alone(single, by_hash, 3):  # noqa: B007 (read below)
        chance += reward
        assert chance == pytest.approx(win_probabilities(single.game)[single.seat])
    assert chance == pytest.approx(info["win"])

    table = env(players=2, options=SHORT, shaping=True)
    table.reset(seed=3)
    chances = win_probabilities(table.game)
    for agent, _, reward, ended, _, info in play_all(table, by_hash, 3):
        chances[agent] += reward
        assert not ended or chances[agent] == pytest.approx(info["win"])


def test_a_masked_out_action_is_refused_when_every_seat_learns():
    table = env()
    table.reset(seed=1)
    before = table.last()
    told = r"^Action 0 \(wait\) is masked out for p1\. Choose one whose action_mask is 1, such as"
    with pytest.raises(ActionError, match=told):
        table.step(0)
    assert data_equivalence(table.last(), before)


def test_a_single_learners_masked_out_action_plays_the_default_and_says_so():
    single = SingleSeatEnv()
    single.reset(seed=1)
    twin = single.game.copy()
    default = twin.default_action(single.seat)
    with pytest.warns(RuntimeWarning, match="masked out.*action_mask is 1.*default move") as told:
        infos = [single.step(0)[4] for _ in range(2)]
    assert len(told) == 1 and all("(wait) is masked out" in info["masked_out"] for info in infos)
    assert default.type == "end_turn" and single.game.round > twin.round


@pytest.mark.parametrize("make", [env, SingleSeatEnv])
@pytest.mark.parametrize("action", [-1, 10_000, 1.5, "end_turn", None, np.zeros((9, 9), int)])
def test_what_is_no_action_is_refused_in_one_line(make, action):
    made = make()
    with pytest.raises(ResetNeeded):
        made.step(0)
    made.reset(seed=1)
    with pytest.raises(ActionError, match=r"^An action is one whole number from 0 to \d+, not .*$"):
        made.step(action)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (partial(env, "mortage"), "Did you mean mortgage"),
        (partial(env, 4), 'game is an id such as "mortgage"'),
        (partial(env, options="round_limit=3"), "options is a dict"),
        (partial(env, players=9), "from 2 to 8"),
        (partial(env, players="Ada,Bob"), "list of names"),
        (partial(env, options={"rounds_limit": 3}), "Did you mean round_limit"),
        (partial(env, render_mode="human"), 'Use "ansi"'),
        (partial(env, shaping=0.5), "True or False"),
        (partial(SingleSeatEnv, opponents="horder"), "Did you mean hoarder"),
        (partial(SingleSeatEnv, opponents=[]), "1 to 7 opponents"),
        (partial(SingleSeatEnv, opponents=by_hash), r"PolicyBot\(function\)"),
        (partial(SingleSeatEnv, opponents={"hoarder"}), "in a list"),
        (partial(SingleSeatEnv, seat="p5"), "p1, p2, p3, p4"),
    ],
)
def test_a_bad_setting_is_named(make, told):
    with pytest.raises(ArenaError, match=told):
        make()


def test_options_for_reset_are_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="when you make the environment"):
        SingleSeatEnv().reset(options={"round_limit": 3})


def test_the_text_shows_the_seats_and_the_open_actions():
    table = env(players=2, render_mode="ansi")
    table.reset(seed=1)
    *_, rival, actions = table.render().splitlines()
    assert rival == "p2 on go: $1,500 in cash, worth $1,500"
    open_now = table.last()[0]["action_mask"].nonzero()[0]
    assert actions == "p1 chooses from: " + ", ".join(
        f"{action} {table.action_names[action]}" for action in open_now
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_other_processes_play_the_same_games():
    makers = [partial(SingleSeatEnv, options={"round_limit": 1})] * 2
    here, apart = gymnasium.vector.SyncVectorEnv(makers), gymnasium.vector.AsyncVectorEnv(makers)
    seen, _ = here.reset(seed=1)
    apart.reset(seed=1)
    games = 0
    for _ in range(40):
        assert np.array_equal(apart.call("action_masks"), seen["action_mask"])
        actions = [*map(by_hash, seen["observation"], seen["action_mask"])]
        seen, _, ended, _, _ = returned = here.step(actions)
        assert data_equivalence(apart.step(actions)[:4], returned[:4], exact=True)
        games += ended.sum()
    apart.close()
    assert games > 2


def test_without_the_extra_only_arena_rl_fails_and_says_how_to_get_it():
    code = "import sys; sys.modules['gymnasium'] = None; import arena; print('ok'); import arena.rl"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout == "ok\n"
    assert ran.stderr.endswith(f"Error: {needs_extra('arena.rl', 'rl')}\n")
    assert ran.stderr.count("Traceback") == 1
