import subprocess
import sys
from copy import deepcopy
from random import Random

import pytest

import arena
from arena.records.positions import new_game_at, with_fresh_dice
from arena.records.steps import Move, StepBuilder
from arena.records.verifying import verify
from arena.records.writing import begun_at, record_from_steps
from arena.testing import random_action
from tests.records.helpers import record_of, short_record
from tests.records.test_records import RELEASE_1, RELEASE_1_RECORDS


def play_defaults(builder):
    while seats := builder.game.to_act():
        action = builder.game.default_action(seats[0])
        builder.add([Move(seats[0], action.type, action.payload)])


@pytest.fixture(scope="module")
def record():
    return short_record()


@pytest.mark.parametrize("path", RELEASE_1_RECORDS[:2], ids=["room", "tournament"])
def test_a_release_1_record_gives_every_position(path):
    record = arena.load_record(str(path))
    seen = [(game.version, step and step["version"]) for game, step in record.positions()]
    last = len(record.steps)
    assert seen == [*((version, version + 1) for version in range(last)), (last, None)]
    assert record.game_at(last).standings() == record.result["standings"]
    assert record.players == [player["name"] for player in record.game_at(0).public()["players"]]


def test_with_no_seed_the_game_goes_on_as_it_did(record):
    game = record.game_at(3)
    for step in record.steps[3:]:
        game.apply(step["seat"], step["type"], step["payload"])
    assert game.public() == record.game_at(len(record.steps)).public()


def test_a_seed_gives_fresh_dice_and_no_secrets():
    moves = [Move("p1", "set_orders", {"jail": "pay"})]
    record = record_of(arena.load_game("classic"), ["Ann", "Bo"], 1, {}, moves)
    was, fresh = record.game_at(1), record.game_at(1, seed=0)
    assert was.secrets()["orders"]
    assert fresh.secrets() == {"seed": "0", "counts": {}, "script": {}, "ceiling": 0, "orders": {}}
    assert fresh.public() == was.public()


@pytest.mark.parametrize("version", [-1, 10_000, 1.5, "3", True, None])
def test_a_version_that_the_game_lacks_is_refused_with_the_range(record, version):
    with pytest.raises(arena.RecordError, match=f"from 0 to {len(record.steps)}"):
        record.game_at(version)


FAULTS = {
    "step 2 is missing": lambda r: r.steps.pop(1),
    "step 1 does not follow": lambda r: r.steps[0]["events"][0].update(dice=[7, 7]),
    "step 2 does not follow": lambda r: r.steps[1].update(seat="p9"),
    "position at move 4 is not": lambda r: r.steps[1]["changes"].append([["pool"], 9]),
    "not the one that its moves": lambda r: r.steps[1]["changes"].append([["x", 1], 9]),
    "does not describe a game": lambda r: r.header["definition"].pop("tiles"),
    "'gone' is not installed here": lambda r: r.header["definition"]["plugins"].append("gone"),
    "other rules: version 0": lambda r: r.header.update(rules_version=0),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_record_that_cannot_be_played_again_says_why_in_one_line(record, message):
    edited = deepcopy(record)
    FAULTS[message](edited)
    with pytest.raises(arena.RecordError, match=message) as refused:
        edited.game_at(4)
    assert "\n" not in str(refused.value)


def test_playing_on_the_walked_game_is_not_blamed_on_the_record(record):
    positions = record.positions()
    game, _ = next(positions)
    game.apply("p1", "roll_dice")
    with pytest.raises(arena.SetupError, match="Copy it first"):
        next(positions)


def test_a_game_begun_at_a_position_has_a_record_of_its_own(record, tmp_path):
    old = record.game_at(5)
    builder = StepBuilder(new_game_at(old.definition, old.options, old.public(), ["Cy", "Di"], 9))
    play_defaults(builder)
    made = record_from_steps(builder, "Again")
    made = arena.Record(
        begun_at(made.header, {"name": "Short", "version": 5, "round": 1}), made.steps, made.result
    )
    (tmp_path / "again.jsonl").write_bytes(made.to_bytes())
    loaded = arena.load_record(tmp_path / "again.jsonl")
    assert verify(loaded).outcome == "verified"
    assert loaded.players == ["Cy", "Di"]
    assert loaded.game_at(0).public()["deeds"] == old.public()["deeds"]
    assert (loaded.game_at(2).version, loaded.game_at(0).turn_number) == (2, old.turn_number)
    loaded.header["start"]["players"][0]["cash"] += 1
    assert verify(loaded).outcome == "differs"


@pytest.mark.parametrize("name", ["mortgage", "ultimate"])
def test_a_game_begun_at_any_position_goes_on_as_a_copy_of_it_does(name):
    rng, game = Random(5), arena.Game(arena.load_game(name), list("ABC"), 5)
    for seed in range(40):
        begun = new_game_at(game.definition, game.options, game.public(), list("ABC"), seed)
        game = with_fresh_dice(game, seed)
        for _ in range(4):
            seat = game.to_act()[0]
            action = random_action(game.view(seat), rng)
            move = seat, action.type, action.payload
            assert begun.apply(*move) == game.apply(*move)
        assert begun.public() == game.public() | {"version": 4}


def test_importing_arena_does_not_load_what_reads_a_record():
    code = (
        "import sys, arena; assert not {'pydantic', 'numpy'} & set(sys.modules); "
        "print(len(arena.load_record(sys.argv[1]).players))"
    )
    done = subprocess.run([sys.executable, "-c", code, RELEASE_1], capture_output=True, check=True)
    assert int(done.stdout) == len(arena.load_record(RELEASE_1).players)
