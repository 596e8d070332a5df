"""Layouts and themes."""

import math

import pytest

from arena.loader.loading import load_game
from arena.loader.look import layout
from arena.loader.look.layout import Frame
from arena.loader.look.themes import colour_names, stylesheet, themes
from tests.loader.folders import SETTINGS, assert_problems, write_game


def lots(count, places=None):
    places = places or [""] * count
    rows = [f"Lot {i},free_parking,,{place}" for i, place in enumerate(places[1:], 1)]
    return "\n".join(["name,kind,amount,x,y,angle", f"GO,go,200,{places[0]}", *rows])


def look_of(folder, shape, board, more=""):
    settings = more + SETTINGS.replace("ring", shape)
    return load_game(write_game(folder, settings=settings, board=board)).look


@pytest.mark.parametrize("count", [4, 7, 12, 13, 26, 40, 101])
@pytest.mark.parametrize("shape", ["square", "rectangle"])
def test_straight_tracks_of_any_length_never_overlap(tmp_path, shape, count):
    look = look_of(tmp_path, shape, lots(count))
    frames = [*(Frame(*frame) for frame in look["frames"].values()), Frame(*look["centre"])]
    assert len(frames) == count + 1
    assert not list(layout.overlaps(frames, set(range(count))))
    assert min(frame.width for frame in frames) >= 100
    assert (look["view"][2] > look["view"][3]) == (shape == "rectangle")


@pytest.mark.parametrize("count", [2, 12, 200])
def test_a_ring_closes(tmp_path, count):
    frames = [Frame(*f) for f in look_of(tmp_path, "ring", lots(count))["frames"].values()]
    assert sum(f.width for f in frames) == pytest.approx(math.tau * frames[0].radius, rel=1e-3)


def test_a_thousand_tiles_load(tmp_path):
    assert len(look_of(tmp_path, "squares", lots(1000), "bands = [508, 492]\n")["frames"]) == 1000


def test_the_halves_of_ultimates_junctions_touch():
    game = load_game("ultimate")
    frames = game.look["frames"]
    for one, other in game.junctions:
        assert math.dist(frames[one][:2], frames[other][:2]) == frames[one][3]


def test_orbits_is_one_loop_on_three_rings():
    game = load_game("orbits")
    assert {tile.loop for tile in game.tiles} == {"main"}
    assert len({frame[5] for frame in game.look["frames"].values()}) == len(game.look["links"]) == 3


def test_tiles_placed_by_hand_may_touch_and_leave_room_for_the_dice(tmp_path):
    look = look_of(tmp_path, "free", lots(4, ["0,0", "1,0", "1,1", "-0.25,1.25,45"]))
    frames = [Frame(*frame) for frame in (*look["frames"].values(), look["centre"])]
    assert frames[1][:2] == (layout.CELL, 0)
    assert not list(layout.overlaps(frames, {4}))


@pytest.mark.parametrize(
    ("place", "words"),
    [("1.5,0.5", "lot-2 overlaps lot-1 (line 3)"), ("2,0,45", "overlaps"), ("", "no position")],
)
def test_a_misplaced_tile(tmp_path, place, words):
    board = lots(3, ["0,0", "1,0", place])
    write_game(tmp_path, settings=SETTINGS.replace("ring", "free"), board=board)
    assert_problems(tmp_path, ("board.csv:4", words))


def test_a_games_colours_are_only_ever_colours(tmp_path):
    write_game(tmp_path, {"theme.toml": '[dark]\nboard = "url(x)"\ntyle = "#fff"\n'})
    assert_problems(tmp_path, ("theme.toml:2", "a colour"), ("theme.toml:3", "Did you mean tile?"))


def luminance(colour):
    parts = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("name", themes())
def test_a_theme_is_complete_and_readable(name):
    colours = themes()[name]["colours"]
    assert list(colours) == colour_names()
    assert f'[data-theme="{name}"]' in stylesheet()
    players = [f"player-{number}" for number in range(1, 9)]
    inks = ["text", "text-muted", "accent", "gain", "loss", "warning", *players]
    pairs = [(ink, ground) for ink in inks for ground in ("page", "panel", "panel-raised")]
    pairs += [(ink, g) for ink in ("tile-text", "tile-muted") for g in ("tile", "tile-special")]
    pairs += [("on-player", player) for player in players]
    pairs += [("on-accent", "accent"), ("on-status-bar", "status-bar")]
    for pair in pairs:
        dark, light = sorted(luminance(colours[each]) for each in pair)
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair
