"""A match plays the simulator's games, and resumes where it stopped."""

import pytest

from arena import Action, ArenaError, Bot
from benchmarks import matches
from benchmarks.matches import Match, play_match
from bots.simulator.batch import Batch, simulate

BOTS, OPTIONS = ("landlord", "hoarder", "hoarder"), {"round_limit": 8}
MATCH = Match(BOTS, "match", options=OPTIONS)


def test_a_match_plays_the_games_of_the_simulator():
    wins = simulate(Batch("mortgage", BOTS, 9, "match", OPTIONS)).to_json(3)["wins"][0]
    assert 0 < wins < 9
    assert play_match(MATCH, 9, jobs=2).share == pytest.approx(wins / 9)


def test_a_match_plays_only_the_games_that_its_folder_lacks(tmp_path, monkeypatch):
    first = play_match(MATCH, 3, tmp_path, jobs=1)
    (path,) = tmp_path.iterdir()
    path.write_text(path.read_text()[:-9])  # a crash while the last game was being written
    numbers, play = [], matches.play_game
    monkeypatch.setattr(matches, "play_game", lambda m, n, f: numbers.append(n) or play(m, n, f))
    assert play_match(MATCH, 4, tmp_path, jobs=1).results[:2] == first.results[:2]
    play_match(MATCH, 4, tmp_path, jobs=1)
    assert numbers == [2, 3]
    monkeypatch.setattr(matches, "_digest", lambda folder: "other code")
    play_match(MATCH, 1, tmp_path, jobs=1)
    assert numbers == [2, 3, 0]


def test_an_adjusted_match_scores_the_same_from_its_folder(tmp_path):
    match = Match(BOTS, "match", options={"round_limit": 3}, adjusted=True)
    # Enough games that the others are no clean sweep, which would leave a game no luck.
    played, read = (play_match(match, 8, tmp_path, jobs=1) for _ in range(2))
    assert played == read
    assert all(result.luck for result in played.results)


def test_a_refused_move_stops_the_match():
    class Builder(Bot):
        def decide(self, view):
            return Action("build")

    with pytest.raises(ArenaError, match="build was refused"):
        play_match(MATCH, 1, find=lambda name: Builder)
