"""`--estimate`: near the truth, free of calls, keys and files, and true to what is asked for."""

import shutil
from pathlib import Path
from unittest import mock

import pytest

from benchmarks.estimate_error.banker_provider import banker_provider
from bots.simulator.one_game import play_out
from tests.bots.fake_provider import KEY_VARIABLE
from tests.tournament.helpers import arena, played, write_file

PRICE = {"input": 2.0, "output": 10.0}
MODEL = {"player": "openai:m", "base_url": "http://127.0.0.1:9/v1", "price": PRICE}  # never called
RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1"
FIGURES = ("games", "calls", "tokens", "cost_usd")


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr("arena.tournament.estimate.sample.MOST_GAMES", 4)
    monkeypatch.setattr("arena.tournament.estimate.forecast.DEALS_SIMULATED", 2)


def estimate(folder, entrants, *flags, rounds=4, **settings):
    file = write_file(folder, entrants, rounds, **settings)
    return arena("tournament", file, "--estimate", "--json", *flags).json


def test_a_model_that_plays_as_a_banker_is_sent_within_a_quarter_of_the_estimate(tmp_path):
    with banker_provider() as provider:
        model = {"player": "openai:banker", "base_url": provider.url}
        table = [model, "banker", "landlord", "hoarder"]
        found = estimate(tmp_path, table, rounds=15, deals=3, luck=False)  # from 4 of the 12 games
        assert provider.calls == 0
        true = arena("tournament", tmp_path / "cup.toml", "--json", "--jobs", 1).json
    assert true["games"] == found["games"] == 12
    assert provider.input_tokens == pytest.approx(found["input_tokens"], rel=0.25)
    assert provider.calls == pytest.approx(found["calls"], rel=0.25)


def test_a_climb_is_simulated_under_the_standing_orders_that_a_model_gets(tmp_path):
    short = ["--against", "landlord", "--max-deals", 1, "--set", "round_limit=12", "--jobs", 1]
    ends = set()

    def play_and_note(game, bots):
        play_out(game, bots)
        ends.add(tuple(sorted(row["net_worth"] for row in game.standings())))

    with banker_provider() as provider, mock.patch("arena.cli.estimating.play_out", play_and_note):
        given = ["gauntlet", "openai:banker", "--base-url", provider.url, *short, "--out", tmp_path]
        arena(*given, "--estimate")
        arena(*given, "--no-review")
    true = {
        tuple(sorted(f["net_worth"] for f in game["finishes"])) for game in played(tmp_path)[1:]
    }
    assert ends == true


def test_it_needs_no_key_calls_nobody_and_writes_nothing(provider, tmp_path, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE)
    monkeypatch.chdir(tmp_path)
    provider.models = None  # so that even checking the model would take a call
    file = write_file(tmp_path, [provider.spec(price=PRICE), "hoarder"], 2, budget_usd=0.001)
    before = set(tmp_path.iterdir())
    short = ["--set", "round_limit=1", "--max-deals", 1]
    texts = [
        arena("tournament", file, "--estimate").out,
        arena("gauntlet", "openai:fake", *provider.flags(), *short, "--estimate").out,
    ]
    assert provider.requests == [] and set(tmp_path.iterdir()) == before
    for text in texts:
        assert all(f"\n{name} " in text for name in FIGURES) and "It assumes:" in text
    assert "likely to stop before the end" in texts[0]
    assert "cost_usd  unknown" in texts[1] and "fake has no price" in texts[1]


def test_it_follows_the_prompt_the_reasoning_the_options_and_the_price(tmp_path):
    plain = estimate(tmp_path, [MODEL, "hoarder"])
    cost = (plain["input_tokens"] * 2 + plain["output_tokens"] * 10) / 1e6
    assert plain["cost_usd"] == pytest.approx(cost, rel=0.01)
    for name in FIGURES[1:]:
        assert plain[f"{name}_range"][0] < plain[name] < plain[f"{name}_range"][1]
    wordy = MODEL | {"prompt": "x" * 3600, "reasoning": "high", "max_output_tokens": 2000}
    found = estimate(tmp_path, [wordy, "hoarder"])
    assert found["input_tokens"] - plain["input_tokens"] == pytest.approx(
        1000 * plain["calls"], 0.01
    )
    assert found["output_tokens"] == 2000 * plain["calls"]
    cached = MODEL | {"price": PRICE | {"cached_input": 0.2}}
    assert estimate(tmp_path, [cached, "hoarder"])["cost_usd"] < plain["cost_usd"]
    assert (
        estimate(tmp_path, [MODEL, "hoarder"], "--set", "round_limit=9")["calls"] > plain["calls"]
    )


def test_a_game_with_no_round_limit_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.estimate.sample.MOST_ROUNDS", 4)
    endless, short = (estimate(tmp_path, [MODEL, "hoarder"], rounds=n) for n in (0, 4))
    assert endless["calls"] == short["calls"]
    assert "although the options allow it" in " ".join(endless["assumptions"])


def test_a_knockout_ranges_over_how_far_the_models_go(tmp_path):
    field = [MODEL, "planner", "remote", "random"]
    found = estimate(tmp_path, field, rounds=1, format="knockout", table_size=2, deals=2)
    assert found["games_range"] == [12, 12] and found["entrants"][0]["games_range"] == [4, 8]
    said = " ".join(found["assumptions"])
    assert "left out: remote." in said and "also plays for planner, remote." in said


def test_one_unknown_price_leaves_the_others_known(tmp_path):
    found = estimate(
        tmp_path, [MODEL, {"player": "openai:gpt-4o"}, MODEL | {"player": "openai:n"}], rounds=1
    )
    assert [model["price_sources"] for model in found["entrants"]] == [
        ["given"],
        ["genai-prices"],
        ["given"],
    ]
    assert found["cost_usd"] == pytest.approx(sum(m["cost_usd"] for m in found["entrants"]))
    found = estimate(tmp_path, [MODEL, {"player": "openai:unlisted"}], rounds=1)
    assert (found["cost_usd"], found["cost_usd_range"]) == (None, None)
    assert found["entrants"][0]["cost_usd"] > 0


def test_a_resumed_folder_counts_what_is_left(provider, tmp_path):
    model = provider.spec(price={"input": 0, "output": 1000}, max_output_tokens=25)
    table, settings = [model, "hoarder"], {"rounds": 4, "luck": False, "budget_usd": 0.03}
    whole = estimate(tmp_path, table, **settings)
    arena("tournament", tmp_path / "cup.toml", "--jobs", 1, code=1)
    rest = estimate(tmp_path, table, **settings)
    assert (rest["games"], rest["spent_usd"]) == (2, 0.02) and rest["calls"] < whole["calls"]
    settings["budget_usd"] = 9
    arena("tournament", write_file(tmp_path, table, **settings))
    assert [estimate(tmp_path, table, **settings)[name] for name in FIGURES] == [0] * 4
    more = estimate(tmp_path, table, "--extend", "--deals", 3, **settings)
    assert (more["games"], more["games_played"]) == (4, 2)
    assert arena("tournament", tmp_path / "cup.toml", "--json").json["deals"] == 1
    changed = arena("tournament", tmp_path / "cup.toml", "--seed", 7, "--estimate", code=1)
    assert "holds another tournament: seed was 1" in changed.err


def test_a_folder_of_release_1(tmp_path):
    shutil.copytree(RELEASE_1, tmp_path, dirs_exist_ok=True)
    found = arena("tournament", tmp_path / "tournament.toml", "--estimate", "--json").json
    assert found["games_played"] > 0 and found["calls"] == 0


def test_a_gauntlet_climbs_as_its_test_would_and_counts_what_is_left(tmp_path):
    given = ["gauntlet", "hoarder", "--against", "hoarder", "--set", "round_limit=1", "--json"]
    even = arena(*given, "--estimate").json
    assert 40 < even["games"] < 100 and even["games_range"] == [1, 401]
    given += ["--max-deals", 1, "--out", tmp_path / "out", "--no-review"]
    assert arena(*given, "--estimate").json["games"] == 5
    arena(*given)
    assert arena(*given, "--estimate").json["games_range"] == [0, 0]
