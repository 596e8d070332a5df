"""Game folders made for a test."""

import pytest

from arena.loader.errors import GameError
from arena.loader.loading import load_game

SETTINGS = 'format = 1\nlayout = "ring"\n\n[anchors]\nstart = "go"\n'
BOARD = """\
loop,index,id,name,kind,group,price,building_cost,rents,amount
main,0,go,GO,go,,,,,200
main,1,cafe,Café Row,street,light_blue,60,50,2|10|30|90|160|250,
main,2,toll,Toll,tax,,,,,12.50|10%
main,3,tower,"Tower, North",street,light_blue,1200,50,4|20|60|180|320|1450,
"""


def write_game(folder, files=None, *, settings=SETTINGS, board=BOARD):
    for name, content in ({"game.toml": settings, "board.csv": board} | (files or {})).items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def problems_of(folder):
    """Each problem as "file:line: cause fix", without the folder."""
    with pytest.raises(GameError) as refusal:
        load_game(folder)
    return [f"{p.file.name}:{p.line}: {p.cause} {p.fix}" for p in refusal.value.problems]


def assert_problems(folder, *wanted):
    """Exactly these problems, in order, each given as its place and a part of its words."""
    found = problems_of(folder)
    assert [problem.split(": ")[0] for problem in found] == [place for place, _ in wanted], found
    for problem, (_, words) in zip(found, wanted, strict=True):
        assert words in problem
