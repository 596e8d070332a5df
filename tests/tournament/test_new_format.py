"""A format is one class and one line in the table of formats, and no other name is accepted."""

import json
from collections import Counter

import pytest

from arena.engine.errors import ArenaError
from arena.tournament.formats.interface import Stage, TournamentFormat
from arena.tournament.formats.registry import FORMATS
from arena.tournament.formats.scheduling import deal_matches
from arena.tournament.results.standings import Standings
from tests.servers import until
from tests.tournament.helpers import ThreadWorkers, arena, plan_of, played, write_file


class WinnerStays(TournamentFormat):
    """The first two entrants play, and whoever wins more meets the next."""

    label = "Winner stays on"
    description = "Each entrant in turn challenges the last winner."

    def stages(self, plan, outcomes):
        holder, *waiting = plan.names
        for stage, challenger in enumerate(waiting, 1):
            matches = deal_matches(plan.seed, stage, [[holder, challenger]] * plan.deals)
            yield Stage(matches, may_play_later=frozenset(plan.names))
            if any(match.id not in outcomes for match in matches):
                return
            wins = Counter(name for match in matches for name in outcomes[match.id].winners)
            holder = max(holder, challenger, key=wins.__getitem__)

    def games_planned(self, plan):
        return 2 * (len(plan.entrants) - 1) * plan.deals


@pytest.fixture
def third_format(monkeypatch):
    monkeypatch.setitem(FORMATS, "winner-stays", f"{__name__}:WinnerStays")


def test_a_new_format_plays_resumes_and_reports(tmp_path, third_format):
    field = ["my_bots.py:Resigns", "my_bots.py:Resigns", "hoarder"]
    file, out = write_file(tmp_path, field, format="winner-stays"), tmp_path / "cup-results"
    results = arena("tournament", file, "--json").json
    assert (results["format"], results["status"], results["games"]) == ("winner-stays", "ended", 4)
    assert [game["match"]["stage"] for game in played(out)] == [1, 1, 2, 2]
    # It is judged on all its games, though it had none in the first stage.
    assert [results["entrants"][0][key] for key in ("name", "stage", "wins")] == ["hoarder", 2, 2]
    report = (out / "report.html").read_text("utf-8")
    assert "winner-stays" in report and "hoarder" in report

    first = (out / "played.jsonl").read_text().splitlines(keepends=True)[0]
    (out / "played.jsonl").write_text(first)
    (out / "report.html").unlink()
    again = arena("tournament", file, "--json")
    assert "Resuming: 1 of 4" in again.err
    assert again.json == results == json.loads((out / "results.json").read_text())
    assert (out / "report.html").read_text("utf-8") == report
    assert "--extend" not in arena("tournament", file, "--deals", 2, code=1).err


def test_a_server_offers_and_plays_a_new_format(start_server, third_format, monkeypatch):
    monkeypatch.setattr("arena.tournament.hosting.manager.ProcessWorkers", ThreadWorkers)
    host = start_server().host()
    offered = {each["name"]: each["label"] for each in host.get("/api/tournaments")["formats"]}
    assert (offered["league"], offered["winner-stays"]) == ("League", "Winner stays on")
    body = {"entrants": ["hoarder"] * 3, "deals": 1, "options": {"round_limit": 1}}
    started = host.post("/api/tournaments", body | {"format": "winner-stays"})
    path = f"/api/tournaments/{started['id']}"
    until(lambda: host.get(path)["status"] == "ended", "the tournament to end")
    assert host.get(path)["games"] == 4


def test_an_unknown_format_is_refused_by_name(tmp_path):
    file, out = write_file(tmp_path, ["hoarder", "hoarder"], rounds=1), tmp_path / "cup-results"
    assert "Unknown format 'swiss'" in arena("tournament", file, "--format", "swiss", code=1).err
    arena("tournament", file)
    header = out / "tournament.json"
    header.write_text(header.read_text().replace('"league"', '"swiss"'))
    assert "can be read (unknown format 'swiss')" in arena("tournament", file, code=1).err
    with pytest.raises(ArenaError, match="Unknown format 'swiss'"):
        Standings(plan_of("AB", format="swiss"), {})
