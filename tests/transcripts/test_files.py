"""A transcript's file, and what may go into one."""

import gzip
import json

import pytest

from arena.engine.errors import ArenaError
from arena.files.bounded import parse_json
from arena.records.steps import encode
from arena.transcripts.cleaning import Cleaner
from arena.transcripts.files import TranscriptFile, continue_file, read_transcript
from arena.transcripts.lines import attempt_line, new_line, prefix_line
from tests.transcripts.helpers import lines_in

PREFIX = prefix_line({"messages": []})
LINES = [PREFIX, *(new_line("fault", "p1", n, message="Zoë\n") for n in range(2))]


@pytest.mark.parametrize("name", ["calls.jsonl", "calls.jsonl.gz"])
@pytest.mark.parametrize("packed", [False, True])
def test_a_file_cut_at_any_byte_keeps_its_whole_lines_and_goes_on(name, packed, tmp_path):
    path = tmp_path / name
    file, ends = TranscriptFile(path), []
    for line in LINES:
        file.add(line)
        ends.append(path.stat().st_size)
    if packed:
        file.replace(LINES)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        kept = list(read_transcript(path))
        assert kept == LINES[: len(kept)]
        assert packed or len(kept) >= sum(end <= size for end in ends)
        file = continue_file(path)
        for line in [PREFIX, *LINES[len(kept) :]]:
            file.add(line)
        unpack = gzip.decompress if name.endswith(".gz") else bytes
        assert lines_in(unpack(path.read_bytes())) == LINES
    assert (kept, list(tmp_path.iterdir())) == (LINES, [path])


@pytest.mark.parametrize(
    "contents", [b"My notes", b"My notes\n", encode(PREFIX) + b'\n{"a": 1}\n', b"\x1f\x8b, but no"]
)
def test_another_file_is_refused_and_left_alone(contents, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_bytes(contents)
    with pytest.raises(ArenaError, match=r"notes\.txt.*right file"):
        continue_file(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (contents, [path])


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(ArenaError, match="not a plain file"):
        continue_file(tmp_path)


@pytest.mark.parametrize(
    "value",
    [
        "x" * 60_000,
        "\0" * 60_000,
        [[]] * 20_000,
        dict.fromkeys(map(str, range(9000))),
        {"k" * 60_000: 1},
        json.loads("[" * 200 + "]" * 200),
        [float("nan"), 10**4000, "\ud800" * 2000],
    ],
    ids=lambda value: type(value).__name__,
)
def test_any_attempt_makes_a_small_line_that_can_be_read(value):
    line = attempt_line("p1", 1, "t" * 9000, value, {"error": "bad_payload", "message": "m" * 9000})
    assert len(encode(line)) < 7000 and "[cut]" in str(parse_json(encode(line))["arguments"])


def test_a_key_is_hidden_wherever_the_cut_falls():
    for room in range(40):
        assert "sesa" not in Cleaner(["sesame-seeds"]).clean("Open, sesame-seeds", room)
