"""Which price a model gets, and what its calls then cost. No hosted provider is called."""

import json
import subprocess
import sys
from datetime import UTC, datetime, time
from decimal import Decimal

import pytest
from genai_prices import types as table
from genai_prices.data_snapshot import get_snapshot

from arena.players.prices import INPUT_KINDS
from arena.players.pricing import TablePricing, find_pricing
from arena.players.spec import PlayerSpec
from tests.bots.fake_provider import USAGE, Answer
from tests.bots.llm.helpers import CALL_COST, PRICE
from tests.bots.price_table import listed, table_rates
from tests.tournament.helpers import arena, write_file

LOCAL = "http://localhost:11434/v1"
SONNET = "anthropic:claude-sonnet-4-5"


def pricing(player, **settings):
    return find_pricing(PlayerSpec(player=player, **settings))


@pytest.mark.parametrize(
    ("player", "base_url", "biller"),
    [
        (SONNET, None, "anthropic"),
        ("openai:gpt-4o", None, "openai"),
        ("openai:gpt-4o", "https://API.openai.com/v1", "openai"),
        ("openai:llama-3.3-70b-versatile", "https://api.groq.com/openai/v1", "groq"),
        ("openai:openai/gpt-4o", "https://openrouter.ai/api/v1", "openrouter"),
        ("openai:models/gemini-2.5-pro", "https://generativelanguage.googleapis.com/v1", "google"),
        ("openai:gpt-4o", LOCAL, None),
        (SONNET, LOCAL, None),
        ("openai:gpt-4o", "https://api.openai.com.example.org/v1", None),
        ("openai:gpt-4o", "https://api.groq.com/openai/v1", None),
        ("openai:claude-sonnet-4-5", None, None),
        ("openai:no-such-model", None, None),
        ("openai:moderation", None, None),  # listed, but with no rates
    ],
)
def test_the_price_is_that_of_whoever_is_sent_the_calls(player, base_url, biller):
    found = pricing(player, base_url=base_url)
    assert (found and found.provider.id) == biller


def test_an_address_in_the_librarys_own_variable_counts_as_a_base_url(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", LOCAL)
    assert pricing("openai:gpt-4o") is None and pricing(SONNET) is not None


def test_a_given_price_wins():
    found = pricing(SONNET, price={"input": 1, "output": 2})
    assert (found.source, found.cost(USAGE)) == ("given", pytest.approx(0.00109))


def test_each_kind_of_token_has_its_rate_and_a_long_request_its_tier():
    sonnet = pricing(SONNET)
    assert sonnet.rates() == PRICE
    assert sonnet.cost(USAGE) == pytest.approx(CALL_COST)
    # Cached tokens count towards the 200,000, and then every token is dearer.
    long = {"input": 1000, "cached_input": 200_000, "cache_write": 1000, "output": 1000}
    assert sonnet.cost(long) == pytest.approx(0.006 + 0.12 + 0.0075 + 0.0225)
    assert sonnet.worst_case(300_000, 1000) == pytest.approx(2.25 + 0.0225)


def test_no_call_to_a_listed_model_costs_more_than_its_worst_case():
    now = datetime.now(UTC)
    for provider in get_snapshot().providers:
        for model in provider.models:
            if isinstance(model.get_prices(now).input_mtok, table.TieredPrices):
                found = TablePricing(provider, model, {})
                calls = [{kind: 99_000, "output": 4000} for kind in INPUT_KINDS]
                assert max(map(found.cost, calls)) <= found.worst_case(280_000, 4000), model.id


def test_off_peak_hours_are_charged_as_such():
    night = table.TimeOfDateConstraint(time(1), time(5))
    prices = [
        table.ConditionalPrice(prices=table_rates({"input": 2, "output": 2})),
        table.ConditionalPrice(night, prices=table_rates({"input": 1, "output": 1})),
    ]
    with listed(LOCAL, prices):
        found = pricing("openai:fake", base_url=LOCAL)
    at = [datetime(2026, 1, 1, hour, tzinfo=UTC) for hour in (3, 12)]
    assert [found.cost({"output": 1_000_000}, each) for each in at] == [1, 2]


@pytest.mark.parametrize(
    ("extra_body", "output_rate"),
    [
        ({"top_k": 4, "service_tier": "auto"}, 15),
        ({"service_tier": "priority"}, 30),
        ({"service_tier": "unheard-of"}, None),
        ({"cache_control": {"type": "ephemeral", "ttl": "1h"}}, None),
        ({"web_search_options": {}}, None),
    ],
)
def test_an_extra_body_that_changes_the_rate_gets_that_rate_or_none(extra_body, output_rate):
    dearer = table.PriceVariant(
        {"service_tier": "priority"}, table.ModelPrice(output_mtok=Decimal(30))
    )
    with listed(LOCAL, PRICE, price_variants=[dearer]):
        found = pricing("openai:fake", base_url=LOCAL, extra_body=extra_body)
    assert (found and found.rates()["output"]) == output_rate


def test_the_table_is_loaded_only_for_a_model_with_no_price():
    code = (
        "import sys, arena.players.pricing as p\n"
        "p.find_pricing(p.PlayerSpec(player='openai:m', price={'input': 1, 'output': 1}))\n"
        "sys.exit('genai_prices' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_terminal_the_results_and_the_report_say_where_the_price_came_from(provider, tmp_path):
    file = write_file(tmp_path, [provider.spec(), "hoarder"], luck=False)
    with listed(provider.url, PRICE):
        ran = arena("tournament", file)
    said = "at the price in genai-prices: $3 input, $0.3 cached input, $3.75 cache write, $15 out"
    assert "fake's price is from genai-prices: $3 input" in ran.err
    assert said in ran.out and said in (tmp_path / "cup-results/report.html").read_text("utf-8")
    model = arena("tournament", file, "--json").entrant("fake")  # with a table that has lost it
    assert (model["price"], model["price_sources"]) == (PRICE, ["genai-prices"])
    assert model["cost_usd"] == pytest.approx(len(provider.requests) * CALL_COST, abs=1e-6)


def test_a_folder_resumes_under_a_new_table_or_a_price_that_replaces_it(provider, tmp_path):
    def run(cap_usd, code=1, **price):
        model = provider.spec(max_output_tokens=25, **price)
        file = write_file(tmp_path, [model, "hoarder"], 6, budget_usd=cap_usd, luck=False)
        return arena("tournament", file, "--json", code=code).entrant("fake")

    with listed(provider.url, {"input": 0, "output": 1000}):
        assert run(0.05)["cost_usd"] == pytest.approx(2 * 0.02)
    with listed(provider.url, {"input": 0, "output": 2000}):
        assert run(0.1)["cost_usd"] == pytest.approx(2 * 0.02 + 0.04)
    model = run(0.1, code=0, price={"input": 0, "output": 0})
    assert (model["cost_usd"], model["price_sources"]) == (0.08, ["genai-prices", "given"])


def test_a_game_begun_with_no_price_is_costed_whole_once_it_has_one(provider, tmp_path):
    provider.script = [Answer(), Answer(status=403)]
    file = write_file(tmp_path, [provider.spec(), "hoarder"], luck=False)
    assert arena("tournament", file, "--json", "--jobs", 1, code=1).json["cost_usd"] is None
    with listed(provider.url, PRICE):
        cost = arena("tournament", file, "--json").json["cost_usd"]
    assert cost == pytest.approx((len(provider.requests) - 1) * CALL_COST, abs=1e-6)


def test_a_cap_counts_games_that_were_played_with_no_price(provider, tmp_path):
    model = provider.spec(max_output_tokens=25)
    arena("tournament", write_file(tmp_path, [model, "hoarder"], luck=False))
    played = tmp_path / "cup-results/played.jsonl"
    games = [json.loads(line) for line in played.read_text().splitlines()]
    for finish in (finish for game in games for finish in game["finishes"]):
        for newer in "price", "price_sources", "settings":  # than release 1
            del finish["tally"][newer]
    played.write_text("".join(json.dumps(game) + "\n" for game in games))
    calls = len(provider.requests)
    file = write_file(
        tmp_path, [model, "hoarder"], deals=2, budget_usd=(calls + 2) * 0.02, luck=False
    )
    with listed(provider.url, {"input": 0, "output": 1000}):
        ran = arena("tournament", file, "--extend", "--json", code=1)
    assert "spending cap" in ran.err and len(provider.requests) == calls + 1
    assert ran.json["cost_usd"] is None
