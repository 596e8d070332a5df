"""`arena games check` says how it read a board, and warns of what is unlikely to be meant."""

import pytest

from arena.loader.catalog import shipped_games
from arena.loader.loading import inspect_game
from arena.loader.remarks import reading_notes, warnings_for
from tests.cli.helpers import invoke
from tests.loader.boards import ONE_COLUMN_A_LEVEL, OURS, SETTINGS, game_of, with_column


def warnings_of(folder):
    draft, problems = inspect_game(folder)
    assert not problems
    return list(map(str, warnings_for(draft)))


@pytest.mark.parametrize("game", shipped_games())
def test_a_shipped_game_draws_no_remark(game):
    draft, _ = inspect_game(shipped_games()[game])
    assert reading_notes(draft.board) + warnings_for(draft) == []


def test_the_command_says_what_it_took_for_what(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.cli.commands.games._TRIALS", ())
    board = ONE_COLUMN_A_LEVEL.replace("None,9", "None,12")
    result = invoke("games", "check", game_of(tmp_path, board))
    assert result.exit_code == 0
    for words in (
        "board.csv:1: Read 'Color' as group.",
        "Read 'Rent', 'RentBuild1', 'RentBuild2' as rents.",
        "'Station' as railroad",
        "Nothing reads the column 'Number'.",
        "board.csv:10: 'Position' goes from 8 to 12.",
        "see the 1 warning above",
    ):
        assert words in result.output
    broken = invoke("games", "check", game_of(tmp_path, board.replace(",60,", ",sixty,")))
    assert (broken.exit_code, "Read 'Color' as group" in broken.output) == (1, True)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (OURS.replace("light_blue", ""), "whole set by itself: elm, oak."),
        (OURS.replace("light_blue", "None"), "whole set by itself: elm, oak."),
        (OURS.replace("light_blue,80", "ligth_blue,80"), "Did you mean light_blue?"),
        (OURS.replace("light_blue,80", "red,80"), "No two streets share a group"),
        (OURS.replace("railroad,2", ",2"), "first rent can apply, since its group has 1 deed"),
        (OURS.replace("2|10|30", "2|10|30|90"), "a street can be built up 2 steps: elm."),
        (OURS.replace("2|10|30", "2|30|10"), "lower than the one before it: elm."),
        (OURS.replace("railroad,200,,25|50", "light_blue,200,,1|2|3|4"), "railroad and street"),
        (OURS.replace("go_to_jail", "jail"), "sends nobody to jail"),
        (OURS.replace("jail,,,,,\nToll", "jail,,,,50,\nToll"), "Nothing reads the rent"),
        (OURS.replace("Oak", "Elm"), "Streets share a name: elm-1, elm-2."),
        (OURS.replace("community_chest", "free_parking"), "No tile draws from the deck"),
        (
            with_column("Position", "0,1,2,3,4,5,6,7,8,8"),
            "as index, since line 10 shares 8",
        ),
        (with_column("Feld", "1,3,2,4,5,6,7,8,9,10"), "order of the rows, not of 'Feld'."),
        (with_column("#", "0,9,2,3,4,5,6,7,8,1"), "order of the rows, not of '#'."),
        (with_column("Color", ",#a00,,#a00,,,,,,", "group"), "since it holds colour codes"),
    ],
    ids=lambda value: value[:25],
)
def test_a_warning(tmp_path, board, words):
    assert words in "\n".join(warnings_of(game_of(tmp_path, board)))


def test_a_point_in_toml_is_no_thousands_mark(tmp_path):
    assert warnings_of(game_of(tmp_path, OURS)) == []
    [warning] = warnings_of(game_of(tmp_path, OURS, settings=SETTINGS.replace("200", "1.500")))
    assert warning.endswith("game.toml:6: 1.500 is read as 1.5. For thousands, write 1500.")


@pytest.mark.parametrize("values", ["1,2,3,4,5,6,7,8,9,10", "0,2,0,2,4,0,0,0,4,0"])
def test_numbers_that_give_no_other_order_draw_no_warning(tmp_path, values):
    assert warnings_of(game_of(tmp_path, with_column("No.", values))) == []
