"""Standings and rungs, as the terminal shows them."""

from arena.cli.output.gauntlet import rung_line
from arena.cli.output.standings import print_standings


def test_names_stay_whole_beside_costs_at_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    row = {"rank": 1, "kind": "llm", "games": 100, "deals": 25, "faults": 0, "cost_usd": 12.5}
    row |= {"win_share": 0.5, "win_share_interval": [0.25, 1], "too_close_to_call": None}
    row |= {"rating": 1500, "rating_interval": [1380, 1620], "wins": 50, "retired": False}
    names = ["Careful (v1.py)", "Claude Opus", "landlord 2"]
    results = {"name": "Cup", "status": "ended", "games": 100, "luck_adjusted": False}
    results["format"] = "league"
    entrants = [row | {"name": name, "label": name} for name in names]
    print_standings(results | {"entrants": entrants, "lopsided_transfers": []})
    _, table = capsys.readouterr().out.split("\n", 1)
    assert all(name in table for name in names) and "Faults" not in table


def test_a_rung_with_no_deal_shows_no_share():
    assert "%" not in rung_line({"bot": "random", "verdict": "unfinished", "games": 0})
