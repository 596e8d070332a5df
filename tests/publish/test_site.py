"""What a site holds, and how it changes when it is published again."""

import json
import shutil

from arena.publish import pages, publishing
from arena.publish.pages import entrant_page
from tests.export.sample import BLUNDER, BOT, FIXTURES, MODEL, REVIEWED, add_review
from tests.publish.helpers import (
    assert_links_lead_somewhere,
    files_of,
    publish,
    replay_of,
    replays_in,
    words_of,
)
from tests.tournament.helpers import arena, played, write_file

OLD = FIXTURES / "release-1/tournament-results"


def times_of(site):
    return {file: file.stat().st_mtime_ns for file in site.rglob("[!.]*") if file.is_file()}


def test_pages_replays_reviews_and_the_games_own_pictures(sample, site):
    said = publish(sample.folder, site).out
    assert "It has 2 replays (2 made now, " in said and " kB each)" in said and "No " not in said
    assert_links_lead_somewhere(site)
    model, bot = (words_of(site / f"{entrant_page(name)}.html") for name in (MODEL, BOT))
    assert "The model openai:fake" in model and "1 blunder" not in model
    assert "leaky.py:Leaky , based on hoarder" in bot and "1 blunder" in bot and BLUNDER in bot
    for page in site.rglob("*.html"):
        assert not any(markup in page.read_text("utf-8") for markup in (BOT, "<i>Cup", "<b>the"))
    replay = replay_of(site, REVIEWED)
    assert replay["review"]["decisions"][0]["sentence"] == BLUNDER
    assert len(replay["chances"]) == len(replay["steps"]) + 1
    look = replay["reference"]["look"]
    assert look["art"] and look["decorations"]
    assert all((site / url[1:]).is_file() for url in [*look["art"].values(), *look["decorations"]])


def test_a_leaderboard_that_grew_costs_only_its_new_games_and_keeps_its_links(
    tmp_path, site, monkeypatch
):
    monkeypatch.setattr(pages, "GAMES_PER_PAGE", 2)
    folder, field = tmp_path / "cup-results", ["banker", "hoarder"]
    for entrants in (field, [*field, "random"]):
        file = write_file(tmp_path, entrants, rounds=2, format="leaderboard", table_size=2)
        arena("tournament", file, "--jobs", 1)
        if entrants is field:
            publish(folder, site)
            first, before = replays_in(site), times_of(site)
    new = len(played(folder)) - len(first)
    assert new and f"({new} made now" in publish(folder, site).out
    after = times_of(site)
    assert before.keys() < after.keys()
    assert {file.suffix for file in before if before[file] != after[file]} == {".html"}
    assert_links_lead_somewhere(site)
    assert "History" in words_of(site / "index.html")
    assert "Games 3 to 4" in words_of(site / "all-games.2.html")
    banker, newcomer = (words_of(site / f"{entrant_page(n)}.html") for n in ("banker", "random"))
    assert "Run 1" in banker and "Run 2" in newcomer and "Run 1" not in newcomer
    assert "(0 made now" in publish(folder, site).out and times_of(site) == after

    # A later run is in play, and an upgrade has changed a bot of games that kept no record.
    header = json.loads((folder / "tournament.json").read_text())
    header["plan"]["runs"][-1]["ended"] = False
    (folder / "tournament.json").write_text(json.dumps(header))
    assert f"No replay for {new} games" in publish(folder, tmp_path / "fresh").out
    assert replays_in(tmp_path / "fresh") == first
    monkeypatch.setattr("bots.reference.Hoarder.revision", 99)
    monkeypatch.setattr("arena.publish.replay_page.digest_of", lambda files: "newer")
    assert "The earlier replay stays for 2 games" in publish(folder, site).out
    assert times_of(site).keys() == after.keys()


def test_a_knockout_and_a_gauntlet_take_each_others_place(tmp_path, site):
    entrants = ["hoarder", "landlord", "random"]
    arena("tournament", write_file(tmp_path, entrants, rounds=1, format="knockout"), "--jobs", 1)
    publish(tmp_path / "cup-results", site)
    assert "Bracket" in words_of(site / "index.html")
    assert_links_lead_somewhere(site)

    gauntlet = shutil.copytree(FIXTURES / "release-1-stopped/gauntlet", tmp_path / "gauntlet")
    results = json.loads((gauntlet / "gauntlet.json").read_text())
    (gauntlet / "gauntlet.json").write_text(json.dumps(results | {"status": "ended"}))
    lines = (gauntlet / "played.jsonl").read_text().splitlines(keepends=True)
    (gauntlet / "played.jsonl").write_text(lines[0])
    publish(gauntlet, site)
    assert all(
        each in words_of(site / "index.html") for each in ("passed: random.", "won 16 of 36")
    )
    assert replays_in(site) == ["s0-d001-r1"] and not (site / "entrants").exists()
    assert_links_lead_somewhere(site)


def test_a_new_review_is_taken_up_and_a_bad_file_is_named_each_time(tmp_path, site):
    folder = shutil.copytree(OLD, tmp_path / "old")
    publish(folder, site)
    add_review(folder, REVIEWED, "Lola")
    assert "(1 made now" in publish(folder, site).out and replay_of(site, REVIEWED)["review"]

    shutil.move(
        folder / f"records/{REVIEWED}.review.json", folder / "records/s1-d001-r2.review.json"
    )
    for _ in range(2):
        assert "No review for 1 game" in publish(folder, site).out
    assert "blunder" not in words_of(site / "all-games.html")
    (folder / f"records/{REVIEWED}.jsonl").write_text("?")
    assert "No replay for 1 game" in publish(folder, tmp_path / "fresh").out
    assert_links_lead_somewhere(tmp_path / "fresh")


def test_a_folder_with_no_game_yet_ranks_nobody(tmp_path, site):
    folder = shutil.copytree(OLD, tmp_path / "old")
    (folder / "played.jsonl").unlink()
    assert "It has 0 replays" in publish(folder, site).out
    assert "No finished game yet." in words_of(site / f"{entrant_page('Lola')}.html")
    assert_links_lead_somewhere(site)


def test_files_of_others_are_never_changed(site):
    (site / "games/s1-d001-r1").mkdir(parents=True)
    theirs = ["CNAME", "games/s1-d001-r1/notes.txt", "index.html"]
    for name in theirs:
        (site / name).write_text("mine")
    assert "index.html was not written by this command" in publish(OLD, site, code=1).err
    assert not replays_in(site)
    (site / theirs.pop()).unlink()
    publish(OLD, site)
    publish(FIXTURES / "release-1-stopped/league-results", site)
    assert not replays_in(site) and all(files_of(site)[name] == b"mine" for name in theirs)


def test_an_interrupted_run_links_to_nothing_missing_and_is_taken_up(site, monkeypatch):
    make = publishing.make_game_files

    def interrupted(folder, game, has_transcript):
        if game.match.rotation == 2:
            raise KeyboardInterrupt
        return make(folder, game, has_transcript)

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "make_game_files", interrupted)
        publish(OLD, site, code=130)
    assert not (site / "index.html").exists()
    assert "2 replays (1 made now" in publish(OLD, site).out
    assert_links_lead_somewhere(site)


def test_names_that_look_alike_get_pages_of_their_own():
    names = ["Ada", "ada", "a/da", "../ada", "阿达", "埃达"]
    assert len({entrant_page(name).lower() for name in names}) == len(names)
    assert entrant_page("GPT 5/mini") == "entrants/gpt-5-mini-3dd0b5"  # published links hang on it


def test_a_replay_has_the_labels_that_tell_two_versions_of_a_bot_apart(tmp_path, site):
    for version in ("v1", "v2"):
        (tmp_path / version).mkdir()
        (tmp_path / version / "bot.py").write_text(
            "from bots.reference import Hoarder\nclass Mine(Hoarder): pass"
        )
    entrants = ["v1/bot.py:Mine", "v2/bot.py:Mine"]
    arena("tournament", write_file(tmp_path, entrants, rounds=2, deals=1), "--jobs", 1)
    publish(tmp_path / "cup-results", site)
    for game in replays_in(site):
        labels = {seat["name"]: seat["label"] for seat in replay_of(site, game)["seats"]}
        assert labels == {"Mine": "Mine (v1/bot.py)", "Mine 2": "Mine (v2/bot.py)"}
    assert replays_in(site)
