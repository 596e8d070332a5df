"""Exporting a server's database, while the server runs."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from arena.store import reviews
from tests.export.helpers import export, table
from tests.export.sample import FIXTURES, REVIEWED
from tests.servers import until
from tests.spectator.test_tournaments import QUICK, begin, once_it_is
from tests.store.conftest import postgres, url  # noqa: F401
from tests.tournament.helpers import ThreadWorkers
from tests.transcripts.helpers import room_of_models, seats_file


def test_ended_rooms_with_their_calls_and_reviews(url, start_server, provider, sample, out):  # noqa: F811
    server = start_server(database_url=url, arena_seats=seats_file(out.parent, provider))
    host, path = room_of_models(server, "fake", "hoarder")
    ended = until(lambda: (room := host.get(path))["status"] == "ended" and room)
    stopped_host, stopped, _ = server.agents()
    stopped_host.post(f"/api/rooms/{stopped['id']}/end")
    server.agents()
    review = (sample.folder / f"records/{REVIEWED}.review.json").read_text()
    server.call(server.app.state.services.store.run, reviews.put, ended["id"], review, 0)

    assert "No rows for 1 game. Rooms that are still in play" in export(None, out, "--db", url).out
    games, seats, moves = (table(out, name) for name in ("games", "seats", "moves"))
    assert [(game["game"], game["moves"]) for game in games] == [
        (ended["id"], ended["version"]),
        (stopped["id"], 1),
    ]
    assert [seat["kind"] for seat in seats] == ["llm", "bot", "remote", "remote"]
    assert [seat["win"] for seat in seats[2:]] == [0.5, 0.5]
    places = {line["id"]: line["rank"] for line in ended["state"]["standings"]}
    assert {seat["seat"]: seat["place"] for seat in seats[:2]} == places
    assert 0 != seats[0]["luck"] == pytest.approx(-seats[1]["luck"], abs=1e-5)
    assert (moves[-1]["made_by"], moves[-1]["seat"]) == ("host", None)
    calls = table(out, "calls")
    assert 0 < seats[0]["cost_usd"] == pytest.approx(sum(call["cost_usd"] for call in calls))
    assert [row["game"] for row in table(out, "decisions")] == [ended["id"]]


def test_a_servers_tournaments_but_never_a_withheld_game(start_server, out, monkeypatch):
    monkeypatch.setattr("arena.tournament.hosting.manager.ProcessWorkers", ThreadWorkers)
    server = start_server()
    host = server.host()
    paths = []
    for _ in range(2):
        paths.append(begin(host, QUICK | {"deals": 1}))
        once_it_is("ended", host, paths[-1])
    ended, unfinished = (path.rpartition("/")[2] for path in paths)
    header = server.settings.arena_data / f"tournaments/{unfinished}/tournament.json"
    stored = json.loads(header.read_text())
    stored["plan"]["deals"] = 2
    header.write_text(json.dumps(stored))

    monkeypatch.setenv("ARENA_DATA", str(server.settings.arena_data))
    said = export(None, out, "--db", server.settings.database).out
    assert "No rows for 2 games. A tournament's games are withheld" in said
    assert {game["game"] for game in table(out, "games")} == {f"{ended}-s1-d001-r{n}" for n in "12"}
    assert not any(unfinished in file.read_text("utf-8") for file in out.glob("*.csv"))

    # The data folder's tournaments are not another database's.
    with closing(sqlite3.connect(out.parent / "old.db")) as old:
        dump = gzip.decompress((FIXTURES / "release-1/database.sql.gz").read_bytes())
        old.executescript(dump.decode())
    export(None, out, "--db", out.parent / "old.db")
    assert [(game["name"], game["moves"]) for game in table(out, "games")] == [("Friday", 38)]
