"""A huge, endless, deeply nested or misshapen file is refused in one line."""

import gzip
import json
import os
import sys
from pathlib import Path

import pytest

from arena import ArenaError, Game, load_game
from arena.files.bounded import MB
from arena.files.durable import JsonLinesFile
from arena.records.reading import read_record
from arena.tournament.config.tournament_file import read_plan_source
from tests.cli.helpers import invoke
from tests.loader.folders import BOARD, SETTINGS, problems_of, write_game
from tests.records.helpers import short_record

DEEP = "[" * 400 + "]" * 400
on_unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such files")


@pytest.fixture(scope="module")
def record():
    return short_record().to_bytes()


def refusal(action, *arguments):
    with pytest.raises(ArenaError) as refused:
        action(*arguments)
    assert "\n" not in str(refused.value)
    return str(refused.value)


def with_note(record, note):
    return record.replace(b'"by":', b'"note":"%b","by":' % note, 1)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: gzip.compress(b" " * MB) * 5000, "over the limit of 1 MB"),
        (lambda data: with_note(data, b"x" * MB), "ARENA_MAX_RECORD_MB"),
        (lambda data: data.replace(b"[]", b"[%b0]" % (b"{}," * 30_000), 1), "too many values"),
        (lambda data: data.replace(b"[]", DEEP.encode(), 1), "Line 1 is damaged: it is nested"),
        (lambda data: data.replace(b'"copies":1', b'"copies":400000000'), "from 0 to 100"),
        (lambda data: data.replace(b'"fit":4', b'"fit":400000000'), "from 0 to 20"),
        (lambda data: data.replace(b'"price":60', b'"price":1e300'), "amount on a tile"),
        (lambda data: data.replace(b'"decks":', b'"decks":5,"was":'), "does not describe a game"),
    ],
)
def test_a_record(tmp_path, monkeypatch, record, spoil, words):
    monkeypatch.setenv("ARENA_MAX_RECORD_MB", "1")
    (tmp_path / "game").write_bytes(spoil(record))
    assert words in refusal(read_record, tmp_path / "game")


def test_the_limit_on_records_can_be_raised(tmp_path, monkeypatch, record):
    (tmp_path / "game").write_bytes(with_note(record, b"x" * MB))
    monkeypatch.setenv("ARENA_MAX_RECORD_MB", "2")
    assert len(read_record(tmp_path / "game").steps[0]["note"]) == MB


@on_unix
def test_a_file_that_never_ends_or_never_begins(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_MAX_RECORD_MB", "1")
    os.mkfifo(tmp_path / "pipe")
    assert "over the limit" in refusal(read_record, Path("/dev/zero"))
    assert "not a Mortgage Arena record" in refusal(read_record, tmp_path / "pipe")
    assert "line 1 is damaged" in refusal(list, JsonLinesFile(Path("/dev/zero")).read())


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda s: s["definition"]["decks"]["chance"][0].update(copies=4 * 10**8), "0 to 100"),
        (lambda s: s["definition"]["tiles"].extend(s["definition"]["tiles"] * 30), "0 to 1,000"),
        (lambda s: s["public"].update(modules={"a": json.loads(DEEP)}), "nested more than 64"),
        (lambda s: s["public"].update(deeds=[]), "not a whole snapshot"),
    ],
)
def test_a_snapshot(spoil, words):
    spoil(snapshot := Game(load_game("classic"), ["Ann", "Bo"], 1).snapshot())
    assert words in refusal(Game.restore, snapshot)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"a = {DEEP}", "more than 32 deep"),
        ("a = " + "{a=" * 40 + "1" + "}" * 40, "more than 32 deep"),
        ("a." * 400_000 + "a = 1", "more than 32 deep"),
        ("name = 0x" + "f" * 9000, "over 1,000 digits"),
        ("name = 'a" + "\u0301" * 101 + "'", "over 100 accents"),
        ("a" + " " * 900_000 + "b", "not TOML"),
    ],
    ids=lambda value: value[:12],
)
def test_toml(tmp_path, text, words):
    write_game(tmp_path, {"theme.toml": text})
    [problem] = problems_of(tmp_path)
    assert words in problem
    assert words in refusal(read_plan_source, tmp_path / "theme.toml", {})


def numbered(line, count):
    return "".join(line.replace("#", str(number)) for number in range(count))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"board.csv": BOARD + "a\n" * 20_001}, "over 20,000 rows"),
        ({"board.csv": "name,kind" + ",a" * 1001}, "over 1,000 columns"),
        ({"game.toml": numbered("k# = 1\n", 300)}, "first of over 200 problems"),
        ({"game.toml": SETTINGS + numbered("[[buildings]]\nname = 'b#'\n", 51)}, "Keep to 50"),
        ({"decks.toml": numbered("[d.c#]\n", 10_001)}, "10,001 cards"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_game(tmp_path, files, words):
    [problem] = problems_of(write_game(tmp_path, files))
    assert words in problem


def test_a_long_chain_of_games(tmp_path):
    write_game(tmp_path / "0")
    for number in range(1, 21):
        write_game(tmp_path / str(number), settings=f'extends = "../{number - 1}"', board=None)
    assert len(load_game(tmp_path / "19").tiles) == 4
    assert "Over 20 games" in problems_of(tmp_path / "20")[0]


def test_a_tournaments_folder(tmp_path):
    def play():
        flags = "--entrants", "random,hoarder", "--deals", 1, "--set", "round_limit=1", "--jobs", 1
        invoke("tournament", *flags, "--out", tmp_path)

    play()
    played = (tmp_path / "played.jsonl").read_text()
    (tmp_path / "unfinished").mkdir(exist_ok=True)
    for name, text in [
        ("tournament.json", DEEP),
        ("tournament.json", " " * 11 * MB),
        ("played.jsonl", f"{DEEP}\n"),
        ("played.jsonl", played.replace('"hoarder"', '"stranger"')),
        ("unfinished/s0-d009-r0.jsonl", '{"move": [1, 2]}\n'),
        ("entrant-keys.json", "[1]"),
    ]:
        file = tmp_path / name
        before = file.read_bytes() if file.exists() else None
        file.write_text(text)
        assert file.name in refusal(play)
        file.unlink() if before is None else file.write_bytes(before)
