"""Files as spreadsheets and Windows editors save them load the same, or name the cause."""

import csv
import io

import pytest

from arena.files.text import decode
from arena.files.toml_tables import key_lines
from arena.loader.cells import BadCell, money
from arena.loader.loading import load_game
from tests.loader.folders import BOARD, SETTINGS, assert_problems, write_game

ROWS = list(csv.reader(io.StringIO(BOARD)))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
BOARDS = {
    **{encoding: BOARD.encode(encoding) for encoding in ENCODINGS},
    "crlf": BOARD.replace("\n", "\r\n"),
    "cr": BOARD.replace("\n", "\r"),
    "decomposed accents": BOARD.replace("é", "e\u0301"),
    "semicolons": saved(ROWS, delimiter=";").replace("12.50", "12,50"),
    "excel unicode text": saved(ROWS, delimiter="\t").encode("utf-16"),
    "sep line": "sep=;\n" + saved(ROWS, delimiter=";"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "currency": BOARD.replace(",1200,", ',"$1,200.00",').replace(",60,", ", $60 ,"),
    "headings": saved([[cell.replace("_", " ").title() for cell in ROWS[0]], *ROWS[1:]]),
    "columns reversed": saved([row[::-1] for row in ROWS]),
    "sorted by name": saved([ROWS[0], *sorted(ROWS[1:], key=lambda row: row[3])]),
    "blank rows": BOARD.replace("\n", "\n,,,,,,,,,\n\n"),
    "title row": "My board, second draft\n\n" + BOARD,
    "empty columns": saved([["", *row, "", ""] for row in ROWS]),
    "own column": saved([[*ROWS[0], "Remarks"], *([*row, "too dear?"] for row in ROWS[1:])]),
    "trailing cells cut": BOARD.replace(",\n", "\n"),
    "no loop or index": saved([row[2:] for row in ROWS]),
    "copied from a chat": f"```csv\n{BOARD}```\n",
    "capitals": BOARD.replace("street,light_blue", "Street,Light Blue"),
}


@pytest.mark.parametrize("form", BOARDS)
def test_a_board_loads_the_same(tmp_path, form):
    tiles = load_game(write_game(tmp_path, board=BOARDS[form])).tiles
    assert [(t.id, t.name, t.kind, t.group, t.price, t.amounts, t.percent) for t in tiles] == [
        ("go", "GO", "go", "", 0, (20000,), 0),
        ("cafe", "Café Row", "street", "light_blue", 6000, (), 0),
        ("toll", "Toll", "tax", "", 0, (1250,), 10),
        ("tower", "Tower, North", "street", "light_blue", 120000, (), 0),
    ]
    assert tiles[3].rents == (400, 2000, 6000, 18000, 32000, 145000)


def test_utf8_is_never_taken_for_windows_1252(tmp_path):
    board = BOARD.replace("Café Row", "厕催碘鼓厕催碘鼓")
    assert load_game(write_game(tmp_path, board=board)).tiles[1].name == "厕催碘鼓厕催碘鼓"


@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-8", "utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "a",
        'a="é"',
        "form€t",
        "it\u2019s",
        "|||;;$$%%^^ aB¿cD¡",
        "# coding: cp1252 é",
        "é\r\n\x1a",
    ],
)
def test_short_and_messy_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\r", b"a = 1\nb=\0\n"])
def test_what_is_not_text(data):
    assert decode(data) is None


def test_a_board_with_a_byte_that_windows_1252_lacks_still_opens(tmp_path):
    board = BOARD.encode("cp1252").replace(b"Toll", b"Toll\x81")
    assert load_game(write_game(tmp_path, board=board)).tiles[1].name == "Café Row"
    assert decode(b"\x80 100 \x93\x8a\x94 \x81") == "€ 100 “Š” \ufffd"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_settings_load_from_windows_editors(tmp_path, encoding):
    settings = ('name = "Café €"\n' + SETTINGS).replace("\n", "\r\n").encode(encoding)
    assert load_game(write_game(tmp_path, settings=settings)).name == "Café €"


@pytest.mark.parametrize(
    ("cell", "cents"),
    [
        *[
            (cell, 120000)
            for cell in ("$1,200", "1 200", "1.200,00", "1'200", "1.20E+03", "1200 $")
        ],
        *[(cell, 1250) for cell in ("12.5", "12,50", "12.5000")],
        ("1,200,000.05", 120000005),
        (".5", 50),
    ],
)
def test_amounts(cell, cents):
    assert money(cell) == cents


@pytest.mark.parametrize(
    "cell",
    ["", "$", "-5", "(5)", "NaN", "1.200", "12.345", "0,125", "1,2,3", "2000000000", "9" * 99],
)
def test_what_is_not_an_amount(cell):
    with pytest.raises(BadCell):
        money(cell)


@pytest.mark.parametrize(
    ("board", "place", "words"),
    [
        (BOARD.replace(",1200,", ",1.200,"), "board.csv:5", "Write 1200 or 1.20"),
        (BOARD.replace(",1200,", ",$1,200,"), "board.csv:5", "11 cells for 10 columns"),
        (BOARD.replace(",60,", ",#REF!,"), "board.csv:3", "price: '#REF!' is not an amount"),
        (BOARD.replace("main,2", "main,1"), "board.csv:4", "Index 1 is also on line 3"),
        (BOARD.replace(",amount", ",amount,angel"), "board.csv:1", "Did you mean angle?"),
        (BOARD.partition("\n")[2], "board.csv:1", "No row of column headings"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08", "board.csv:1", "Save it as plain text"),
        (BOARD + " " * 1_000_000, "board.csv:1", "limit of 1 MB"),
        ("name,kind\n" + "Lot,free_parking\n" * 1001, "board.csv:1", "1,001 tiles"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_board_names_the_cause(tmp_path, board, place, words):
    assert_problems(write_game(tmp_path, board=board), (place, words))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("name = \u201cMine\u201d", "curly quotes"),
        ('extends = "C:\\Users\\me\\game"', "forward slashes"),
        ("options.loans = True", "true or false"),
        ("options.salary = $1,200", "Write a number bare"),
        ("format = 1", "duplicate"),
        ('buildings = [{ name = "hut", fit = "2" }]', "without quotes"),
        ("name = 2024-01-01", "text in quotes"),
        ("options.salary = nan", "salary cannot be nan"),
    ],
)
def test_mistyped_toml_names_the_cause(tmp_path, line, words):
    settings = SETTINGS.replace("\n\n", f"\n{line}\n", 1)
    assert_problems(write_game(tmp_path, settings=settings), ("game.toml:3", words))


def test_keys_are_found_on_their_lines():
    lines = key_lines('a = 1\n[[b]]\nc = 2\n[[b]]\n"d e".f = 3\n[b.g] # note\nh = 4\n')
    assert (lines["a",], lines["b", 0, "c"], lines["b", 1]) == (1, 3, 4)
    assert (lines["b", 1, "d e", "f"], lines["b", 1, "g", "h"]) == (5, 7)
