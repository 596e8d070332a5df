"""Every file that release 2 wrote is read whole, and means what it did."""

import json

import pytest

from arena import Game, load_game, load_record
from arena.exam.positions import Position
from arena.review.files import folder_review, read_review
from arena.tournament.hosting.watch_link import read_watch_link
from arena.tournament.storage.header import read_header
from arena.tournament.storage.reading import read_games
from arena.transcripts.files import read_transcript
from arena.transcripts.lines import sent_requests
from tests.promises.stored.copies import MADE, RELEASE_2, assert_holds, lines_of, read, saved
from tests.tournament.helpers import arena


def found(pattern, count):
    """The files that match. Their number is checked, so that a loop over them tests something."""
    files = sorted(MADE.glob(pattern))
    assert len(files) >= count
    return files


def test_every_record_follows_from_its_seed():
    files = [*found("*/records/*.jsonl*", 25), *found("gauntlet*/*-*.jsonl", 5)]
    for file in [*files, MADE / "from-position.jsonl"]:
        arena("replay", file, "--verify")


def test_a_record_from_a_position_opens_at_any_move():
    header, *steps, last = lines_of(MADE / "from-position.jsonl")
    record = load_record(MADE / "from-position.jsonl")
    assert (header["format"], record.header["from"]) == (2, header["from"])
    assert_holds(header["start"], record.game_at(0).public())
    assert_holds(last["result"]["standings"], record.game_at(len(steps)).standings())


def test_every_folders_plan_and_games_are_read_whole():
    for file in found("**/tournament.json", 14):
        header = read_header(file.parent)
        assert_holds(json.loads(read(file)), header.model_dump(mode="json"))
        if (played := file.with_name("played.jsonl")).exists():
            games = [game.model_dump(mode="json") for game in read_games(file.parent, header)]
            assert_holds(lines_of(played), games)


def test_every_transcript_gives_back_its_requests():
    for file in found("*/transcripts/*", 15):
        lines = lines_of(file)
        assert_holds(lines, list(read_transcript(file)))
        requests = [body for _, body in sent_requests(read_transcript(file))]
        assert len(requests) == sum(line["kind"] == "request" for line in lines)
        assert all(body["model"] == "fake" and body["messages"] for body in requests)


def test_every_review_is_read_whole():
    reviews = {file: json.loads(read(file)) for file in found("**/*.review.json", 5)}
    assert any(review["decisions"] for review in reviews.values())
    for file, review in reviews.items():
        assert_holds(review, read_review(file))
    for file in found("*/review.json", 2):
        assert_holds(json.loads(read(file)), folder_review(file.parent))
    digest = load_record(MADE / "from-position.jsonl").digest()
    assert read_review(MADE / "from-position.review.json", digest)


def test_an_exams_positions_and_a_watch_link_are_read_whole():
    positions = lines_of(MADE / "exam/positions.jsonl")
    assert_holds(positions, [Position(**each).model_dump(mode="json") for each in positions])
    link = json.loads(read(MADE / "league/watch-link.json"))
    assert_holds(link, read_watch_link(MADE / "league").model_dump())


@pytest.mark.parametrize("stored", saved("snapshots.json.gz"), ids=["orders", "offer", "bonds"])
def test_a_snapshot_plays_on_to_the_same_end(stored):
    load_game(RELEASE_2 / "games/market")
    game = Game.restore(stored["snapshot"])
    assert_holds(stored["public"], game.public())
    assert_holds(stored["secrets"], game.secrets())
    while not game.over:
        action = game.default_action(seat := game.to_act()[0])
        game.apply(seat, action.type, action.payload)
    assert_holds(stored["standings"], game.standings())


def test_a_game_folder_means_what_it_did():
    snapshot = saved("snapshots.json.gz")[-1]["snapshot"]
    today = Game(load_game(RELEASE_2 / "games/market"), ["Ada", "Bob"])
    assert_holds(snapshot["definition"], today.snapshot()["definition"])
    assert "Gives two red bonds." in str(today.tile_sheet("exchange-1"))

    game = Game.restore(snapshot)
    seat = game.to_act()[0]
    cash = game.view(seat).cash
    game.apply(seat, "sell_bond")
    assert game.view(seat).cash == cash + 10 + game.round
