"""A board in other people's words is read as meant, or refused by name."""

import pytest

from arena import load_game
from arena.loader.board.figures import rents
from arena.loader.cells import BadCell
from tests.loader.boards import DECKS, ONE_COLUMN_A_LEVEL, OURS, SETTINGS, game_of, with_column
from tests.loader.folders import assert_problems, problems_of

VAGUE_KINDS = """\
Square;Class;Title;Set;Cost ($);House cost;Hotel;With one house;Site;Tax
1;Corner;Go;-;-;-;-;-;-;0
2;Street;Elm;Light Blue;£60;£50;30;10;2;0
3;Card;Chest;-;-;-;-;-;-;0
4;Street;Oak;lightblue;£80;£50;60;20;4;0
5;Property;East;Railway;£200;n/a;;50;25;0
6;Corner;Jail;-;-;-;-;-;-;0
7;Tax;Toll;-;-;-;-;-;-;75
8;Community Chest;Chest;-;-;-;-;-;-;0
9;Property;West;Railway;£200;n/a;;50;25;0
10;Jail;Go To Jail;-;-;-;-;-;-;0
"""


def tiles_of(*arguments, **more):
    return [tile.to_json() for tile in load_game(game_of(*arguments, **more)).tiles]


def test_tiles_that_share_a_name_are_numbered(tmp_path):
    ids = [tile["id"] for tile in tiles_of(tmp_path, OURS)]
    assert (ids[2], ids[7]) == ("chest-1", "chest-2")


def test_a_name_in_another_script_gets_an_id_from_its_kind(tmp_path):
    tiles = tiles_of(tmp_path, OURS.replace("Elm", "Арбат").replace("Oak", "銀座"))
    assert [(t["id"], t["name"]) for t in tiles[1:4:2]] == [
        ("street-1", "Арбат"),
        ("street-2", "銀座"),
    ]


FORMS = {
    "one column a level": ONE_COLUMN_A_LEVEL,
    "vague kinds, counted from 1": VAGUE_KINDS,
    "colour for group": OURS.replace("group", "Colour").replace("railroad,2", "black,2"),
    "lists": OURS.replace("2|10|30", '"[2, 10, 30]"').replace("25|50", '"(25,50)"'),
    "bare lists": OURS.replace("2|10|30", '"2,10,30"').replace("25|50", '"25,50"'),
    "a tax under price": OURS.replace("tax,,,,,75", "tax,,75,,,"),
    "a group spaced two ways": OURS.replace("light_blue,80", "LightBlue,80"),
    "positions in tens": with_column("Position", "0,10,20,30,40,50,60,70,80,90"),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_words_give_the_same_tiles(tmp_path, form):
    assert tiles_of(tmp_path, FORMS[form]) == tiles_of(tmp_path, OURS)


@pytest.mark.parametrize(
    ("heading", "values", "without"),
    [
        ("Color", ",red,,red,red,,,,blue,", None),
        ("Color", ",#aa0000,,#aa0000,,,,,,", "group"),
        ("Color", "white,white,white,white,white,white,white,white,white,white", "group"),
        ("Color", ",red,,blue,,,,,,", "group"),
        ("Set", "no,yes,no,yes,no,no,no,no,no,no", "group"),
        ("Position", "top,top,top,left,left,left,low,low,right,right", None),
        ("Position", "0,1,2,0,1,2,0,1,2,3", None),
        ("Position", "7,1,9,2,3,10,8,6,4,5", None),
        ("Position", ",2,,1,3,,,,4,", None),
        ("Cost", "1,2,3,4,5,6,7,8,9,10", None),
        ("Type", "a,b,c,d,e,f,g,h,i,j", None),
        ("Rent 1", "1,2,3,4,5,6,7,8,9,10", None),
    ],
)
def test_an_authors_own_column_changes_nothing(tmp_path, heading, values, without):
    own = with_column("Remarks", values, without)
    assert tiles_of(tmp_path, own.replace("Remarks", heading)) == tiles_of(tmp_path, own)


def long_board(heading, value_of, set_heading="group"):
    """Return a start, a jail and three sets of three streets, with one more column."""
    rows = ["Go,go,,,,", "Jail,jail,,,,"]
    rows += [f"S{n},street,set{n // 3},60,50,2|10|30" for n in range(9)]
    rows = [f"{row},{value_of(number)}" for number, row in enumerate(rows)]
    return "\n".join([f"name,kind,{set_heading},price,building_cost,rents,{heading}", *rows])


@pytest.mark.parametrize(
    "board",
    [
        long_board("Order", lambda row: row * 4 % 11),  # in which the cards are printed
        long_board("Set", lambda row: "Base" * (row > 1), set_heading="Remarks"),
    ],
    ids=["an order that scatters the sets", "one value for every street"],
)
def test_a_column_that_would_spoil_the_board_is_the_authors_own(tmp_path, board):
    unknown = board.replace("Order", "Print").replace("Set", "Edition")
    assert tiles_of(tmp_path, board) == tiles_of(tmp_path, unknown)


def test_a_sign_at_the_end_tells_two_groups_apart(tmp_path):
    tiles = tiles_of(tmp_path, OURS.replace("light_blue,60", "A,60").replace("light_blue", "A-"))
    assert tiles[1]["group"] != tiles[3]["group"]


def test_railroads_keep_sets_of_their_own_under_another_heading(tmp_path):
    board = OURS.replace("group", "Set").replace("railroad,railroad", "railroad,overground")
    board += "".join(f"{name},railroad,tube,200,,25|50,\n" for name in ("North", "South"))
    groups = [tile["group"] for tile in tiles_of(tmp_path, board) if tile["kind"] == "railroad"]
    assert groups == ["overground", "overground", "tube", "tube"]


def test_a_games_own_kind_is_not_taken_for_ours(tmp_path):
    code = "def register(rules):\n    rules.tile_type('station', 'Wait here.')\n"
    board = OURS.replace("Elm,street", "Elm,property") + "Halt,Station,,,,,\n"
    tiles = tiles_of(tmp_path, board, {"rules.py": code})
    assert (tiles[1]["kind"], tiles[-1]["kind"]) == ("street", "station")


def test_game_toml_may_use_names_as_the_board_shows_them(tmp_path):
    settings = SETTINGS.replace('"go"', '"GO"').replace('"house"', '"House"')
    settings += '[colours]\n"Light Blue" = "#abc"\n[tiles.Elm]\nkind = "Street"\nprice = "$70"\n'
    decks = {"decks.toml": DECKS["decks.toml"].replace("community_chest", '"Community Chest"')}
    game = load_game(game_of(tmp_path, OURS, decks, settings))
    assert (game.anchors["start"], game.ladder[0].name) == ("go", "house")
    assert (game.look["colours"], list(game.decks)) == ({"light_blue": "#abc"}, ["community_chest"])
    assert (game.tiles[1].price, game.tiles[1].group) == (7000, "light_blue")


@pytest.mark.parametrize(
    "cell",
    [
        *("4|1,200", "[4, 1200]", "[4,1200]", "{4; 1200}", "['4', '1200']", "4/1200", "4 1200"),
        *("$4, $1,200", "4|1200|", "4x|1200x", "[4.0, 1200.0]"),
    ],
)
def test_lists_of_rents(cell):
    assert rents(cell) == (400, 120000)


@pytest.mark.parametrize("cell", ["dice", "2||30", "200,600,1,400", "2,10,1,050", "2-10", "(5)"])
def test_what_is_no_list_of_rents(cell):
    with pytest.raises(BadCell):
        rents(cell)


@pytest.mark.parametrize(
    ("board", "line", "words"),
    [
        (OURS.replace("2|10|30", "[2, 10, 30]"), 3, "list of rents is split over several cells"),
        (OURS.replace("2|10|30", '"2,10"'), 3, "'2,10' is read as one amount, $2.10"),
        (OURS.replace("2|10|30", "dice"), 3, "separated by |"),
        (OURS.replace("price", "Worth"), 1, "no price column. Add it, or give that heading to"),
        (OURS.replace("kind", "Sort"), 1, "There is no kind column"),
        (OURS.replace("tax,", "lottery,"), 8, "If it draws cards, add a deck"),
        (ONE_COLUMN_A_LEVEL.replace("None,8", "None,4"), 5, "its own 'Position'"),
        (ONE_COLUMN_A_LEVEL.replace("None,8", "None,"), 5, "This tile has no 'Position'"),
        (ONE_COLUMN_A_LEVEL.replace("6,75", "6,100"), 8, "Either could be the amount"),
        (ONE_COLUMN_A_LEVEL.replace("2,10,30", "2,,30"), 2, "has a gap"),
        (ONE_COLUMN_A_LEVEL.replace("Build2", "Build3"), 1, "no rent between 'RentBuild1' and"),
        (ONE_COLUMN_A_LEVEL.replace("4,200,0,25,50", "4,200,0,25,0"), 4, "has 1 and needs 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_message_names_the_true_cause(tmp_path, board, line, words):
    assert_problems(game_of(tmp_path, board), (f"board.csv:{line}", words))


def test_two_tiles_given_one_id_are_still_refused(tmp_path):
    [problem] = problems_of(game_of(tmp_path, with_column("id", ",,box,,,,,box,,")))
    assert "Duplicate id box" in problem
