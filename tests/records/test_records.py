import gzip
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from arena import Game
from arena.accounts.caller import Caller
from arena.records import comparing
from arena.records.reading import parse_record, read_record
from arena.records.record import RecordError
from arena.records.required_fields import REQUIRED_FIELDS
from arena.records.steps import Move, events_of
from arena.records.verifying import verify
from arena.rooms.api.watcher.watching import describe
from arena.rooms.registry import Rooms
from tests.records.helpers import record_of
from tests.rooms.helpers import definition, plain_move

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1" / "record.jsonl"
RELEASE_1_RECORDS = [RELEASE_1, *sorted(RELEASE_1.parent.glob("tournament-results/records/*"))]


@pytest.fixture(scope="module")
def data():
    setting = (definition("mortgage"), ["Ada", "Zoë"], 7, {"round_limit": 4})
    game, moves = Game(*setting), [Move("p2", "say", {"text": "one\u2028line"})]
    game.apply(*moves[0][:3])
    while not game.over:
        seat = game.to_act()[0]
        moves.append(Move(seat, *plain_move(game.state(seat))))
        game.apply(*moves[-1][:3])
    return record_of(*setting, moves).to_bytes()


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_a_record_is_read_as_it_was_written(data, tmp_path, packed):
    (tmp_path / "game").write_bytes(packed(data))
    assert read_record(tmp_path / "game").to_bytes() == data


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_record_saved_on_windows_still_verifies(data, encoding):
    saved = (data.decode().replace("\n", "\r\n") + "\r\n").encode(encoding)
    assert verify(parse_record(saved)).exit_code == 0


TAMPERINGS = {
    "does not match the hash": lambda r: r.header.update(seed="8"),
    "starting position": lambda r: r.header["options"].update(starting_cash=9),
    "does not describe a game": lambda r: r.header["definition"].pop("tiles"),
    "Step 3 is missing": lambda r: r.steps.pop(2),
    "Step 2 is refused": lambda r: r.steps[1].update(seat="p2"),
    "Step 2 cannot have been made by host": lambda r: r.steps[1].update(by="host"),
    "Step 2 has other events": lambda r: r.steps[1]["events"][0].update(dice=[7, 7]),
    "Step 2 leads to another state": lambda r: r.steps[1]["changes"].append([["pool"], 9]),
    "Step 2 has changes that do not fit": lambda r: r.steps[1]["changes"].append([["x", 1], 9]),
    "stops before": lambda r: r.steps.pop(),
    "result is not": lambda r: r.result["standings"].reverse(),
}


@pytest.mark.parametrize("saying", TAMPERINGS)
def test_any_tampering_is_found(data, saying):
    record = parse_record(data)
    TAMPERINGS[saying](record)
    verdict = verify(record)
    assert (verdict.outcome, verdict.exit_code) == ("differs", 1)
    assert saying in verdict.message


def test_other_rules_are_not_called_false(data):
    older, foreign = parse_record(data), parse_record(data)
    older.header["rules_version"] = 0
    foreign.header["definition"]["plugins"].append("not-installed")
    for record in (older, foreign):
        assert verify(record).exit_code == 2
        assert "played under other rules" in verify(record).message


@pytest.mark.parametrize(
    ("damage", "saying"),
    [
        (lambda data: b"", "not a Mortgage Arena record"),
        (lambda data: b"[1]\n" + data, "its first line is no header"),
        (lambda data: b"[" + data.strip().replace(b"\n", b",") + b"]", "in another form"),
        (lambda data: bytes(range(256)), "not a Mortgage Arena record"),
        (lambda data: data[:-20], "cut short"),
        (lambda data: data.replace(b'"format":1', b'"format":3', 1), "Upgrade"),
        (lambda data: data.replace(b"\n", b"\n{oops\n", 1), "Line 2 is not"),
        (lambda data: data.replace(b'"by":', b'"by"\x81', 1), "Line 2 is not"),
        (lambda data: data.decode().encode("utf-16")[:-21], "cut short"),
        (lambda data: data.replace(b'"by":"player"', b'"by":7', 1), "Line 2 is damaged: by"),
        (lambda data: data.replace(b"\n", b"\n{\n", 1) + b'{"result":0}', "damaged: result"),
        (lambda data: b"\x1f\x8b" + data, "compression is damaged"),
    ],
)
def test_a_damaged_file_gets_a_clear_error(data, tmp_path, damage, saying):
    (tmp_path / "game").write_bytes(damage(data))
    with pytest.raises(RecordError, match=saying):
        read_record(tmp_path / "game")


def test_a_record_with_a_gap_is_not_shown(data):
    record = parse_record(data)
    del record.steps[0]
    with pytest.raises(RecordError, match="damaged"):
        Rooms().show_record(record)


def test_a_record_of_release_1_opens():
    record = read_record(RELEASE_1)
    assert record.final_state()["standings"] == record.result["standings"]
    seats = describe(Rooms().show_record(record), Caller())["seats"]
    assert [(seat["name"], seat["ai"]) for seat in seats[:2]] == [
        ("Hana", False),
        ("Agent 1", True),
    ]
    assert verify(record).outcome == "verified"


@pytest.mark.parametrize("path", RELEASE_1_RECORDS, ids=lambda path: path.name)
@pytest.mark.plain_build
def test_a_record_of_release_1_verifies_after_public_fields_are_added(path, monkeypatch):
    add_fields(monkeypatch)
    record = read_record(path)
    assert "weather" not in record.header["start"]
    assert verify(record).outcome == "verified"


@pytest.mark.plain_build
def test_a_game_that_went_on_after_an_upgrade_verifies(data, monkeypatch):
    record = parse_record(data)
    add_fields(monkeypatch)
    record.steps[5]["changes"].append([["weather"], "fair"])
    assert verify(record).outcome == "verified"
    record.steps[7]["changes"].append([["weather"], "foul"])
    assert verify(record).message == "Step 8 leads to another state when played again."


def add_fields(monkeypatch):
    """Make this a later release, with one more field at every depth of the state and events."""
    public, apply = Game.public, Game.apply

    def grown_public(game):
        state = public(game) | {"weather": "fair"}
        for part in (state["turn"], *state["players"], *state["deeds"].values()):
            part["colour"] = "teal"
        for row in state["standings"]:
            row["medal"] = row["rank"] == 1
        return state

    monkeypatch.setattr(Game, "public", grown_public)
    monkeypatch.setattr(Game, "apply", lambda *move: [e | {"loud": True} for e in apply(*move)])


def without(record, *path):
    """Leave something out of a record's states from start to end, as a forger would."""
    *parents, last = path
    reduce(getitem, parents, record.header["start"]).pop(last, None)
    for step in record.steps:
        step["changes"] = [c for c in step["changes"] if tuple(c[0][: len(path)]) != path]


OMISSIONS = {
    "a deed": lambda r: without(r, "deeds", next(iter(r.final_state()["deeds"]))),
    "one player's net worth": lambda r: without(r, "players", 1, "net_worth"),
    "everyone's cash": lambda r: [without(r, "players", n, "cash") for n in (0, 1)],
    "everyone's net worth": lambda r: [without(r, "players", n, "net_worth") for n in (0, 1)],
    "the dice of every roll": lambda r: [e.pop("dice", 0) for s in r.steps for e in s["events"]],
    "a field, from some step on": lambda r: r.steps[3]["changes"].append([["to_act"]]),
    "an event": lambda r: r.steps[1]["events"].pop(),
    "an event's type": lambda r: r.steps[1]["events"][0].pop("type"),
    "the standings": lambda r: r.result.pop("standings"),
}


@pytest.mark.parametrize("left_out", OMISSIONS)
def test_what_is_left_out_of_a_record_does_not_pass_for_an_added_field(data, left_out):
    record = parse_record(data)
    OMISSIONS[left_out](record)
    assert verify(record).outcome == "differs"


def test_every_field_in_the_records_of_release_1_is_required():
    def paths(value, path):
        if isinstance(value, list):
            return {found for entry in value for found in paths(entry, path)}
        if not isinstance(value, dict) or (path and path[-1] in comparing._MAPS):
            return set()
        if path == ("deeds",):
            return paths(list(value.values()), ("deeds", "*"))
        return {
            found for key in value for found in ((*path, key), *paths(value[key], (*path, key)))
        }

    held = set()
    for record in map(read_record, RELEASE_1_RECORDS):
        held |= paths([record.header["start"], record.final_state()], ())
        for event in (event for step in record.steps for event in events_of(step)):
            held |= paths(event, ("events", event.pop("type")))
    assert {("events", "rolled", "dice"), ("deeds", "*", "owner")} <= held <= REQUIRED_FIELDS
