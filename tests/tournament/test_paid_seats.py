"""Budgets, outages and half-played games, against a provider on loopback."""

from unittest import mock

import anyio
import pytest

from arena.files.durable import JsonLinesFile
from arena.players.errors import SetAsideError
from arena.records.reading import read_record
from arena.records.verifying import verify
from arena.tournament.running.budget import Budget
from arena.tournament.running.set_aside import GameSetAside
from tests.bots.fake_provider import USAGE, Answer
from tests.tournament.helpers import arena, played, write_file

PRICE = {"input": 0.0, "output": 1000.0}
A_CALL = USAGE["output"] * PRICE["output"] / 1e6


def test_the_budget_holds_with_games_at_once_and_can_be_raised(tmp_path, provider):
    model = provider.spec(price=PRICE, max_output_tokens=25)
    provider.script = [Answer(delay=0.05) for _ in range(20)]
    file = write_file(tmp_path, [model, model], deals=2, budget_usd=0.25, luck=False)
    for _ in range(2):
        ran = arena("tournament", file, "--json", "--jobs", 4, code=1)
        assert 0.2 <= len(provider.requests) * A_CALL <= 0.25
        assert ran.json["cost_usd"] == pytest.approx(len(provider.requests) * A_CALL)
    assert len(list((tmp_path / "cup-results" / "unfinished").iterdir())) == 4
    assert (ran.json["status"], ran.json["games"]) == ("set_aside", 0)
    assert "$0.25" in ran.err
    write_file(tmp_path, [model, model], deals=2, budget_usd=10, luck=False)
    results = arena("tournament", file, "--json").json
    assert (results["status"], results["games"]) == ("ended", 4)
    assert results["cost_usd"] == pytest.approx(len(provider.requests) * A_CALL)


def test_the_results_say_how_many_calls_were_costed_at_their_worst(tmp_path, provider):
    provider.script = [Answer(usage=False)]
    file = write_file(tmp_path, [provider.spec(price=PRICE), "hoarder"], luck=False)
    assert arena("tournament", file, "--json").entrant("fake")["unmetered_calls"] == 1


def test_a_call_cut_short_by_a_crash_stays_charged_at_its_worst(tmp_path):
    async def spend():
        before = Budget(JsonLinesFile(tmp_path / "spending.jsonl"), 1.0)
        await before.reserve(0.5)
        await before.settle(0.5, 0.1)
        await before.reserve(0.5)
        after = Budget(JsonLinesFile(tmp_path / "spending.jsonl"), 1.0)
        await after.reserve(0.3)
        await after.settle(0.3, 0.0)
        with pytest.raises(SetAsideError):
            await after.reserve(0.5)

    anyio.run(spend)


def test_a_budget_set_later_counts_what_was_spent_before(tmp_path):
    Budget(JsonLinesFile(tmp_path / "spending.jsonl"), 1.0, known_usd=0.8)
    with pytest.raises(SetAsideError):
        anyio.run(
            Budget(JsonLinesFile(tmp_path / "spending.jsonl"), 1.0, known_usd=0.8).reserve, 0.3
        )


def test_an_outage_is_never_a_loss_and_the_game_goes_on_from_where_it_was(
    tmp_path, provider, monkeypatch
):
    monkeypatch.setenv("ARENA_LLM_PATIENCE", "0.05")
    file = write_file(tmp_path, [provider.spec(), "hoarder", "hoarder"], table_size=2, deals=2)
    smooth = arena("tournament", file, "--json", "--out", tmp_path / "smooth").json
    calls = len(provider.requests)

    provider.requests.clear()
    provider.script = [Answer(), Answer(before=lambda: setattr(provider, "down", True))]
    out = tmp_path / "cup-results"
    broken = arena("tournament", file, "--json", "--jobs", 1, code=1)
    assert "set aside, not scored" in broken.err
    assert (broken.entrant("fake")["games"], broken.entrant("fake")["faults"]) == (0, 0)
    assert broken.json["games"] == 2  # those between the two bots
    assert provider.url not in (out / "report.html").read_text("utf-8")

    provider.down = False
    assert arena("tournament", file, "--json").json == smooth
    assert len(provider.requests) == calls
    assert not list((out / "unfinished").iterdir())
    records = [game["record"] for game in played(out) if game["record"]]
    assert [verify(read_record(out / record)).outcome for record in records] == ["verified"] * 4
    assert smooth["luck_adjusted"]
    assert (smooth["cost_usd"], broken.entrant("fake")["cost_usd"]) == (None, None)


def test_a_game_that_ended_but_was_not_yet_scored_costs_nothing_more(tmp_path, provider):
    file = write_file(tmp_path, [provider.spec(), "hoarder"], rounds=1)
    with mock.patch(
        "arena.tournament.running.local_games.score", side_effect=GameSetAside("No worker.")
    ):
        arena("tournament", file, code=1)
    calls = len(provider.requests)
    ran = arena("tournament", file, "--json")
    assert (ran.json["games"], len(provider.requests)) == (2, calls)
    assert ran.entrant("fake")["tokens"] == calls * sum(USAGE.values())
