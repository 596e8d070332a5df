"""The board in real Chromium: on its own, and on the page of a game that nobody foresaw."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from arena import load_game
from arena.loader.catalog import shipped_games
from arena.testing import scenario
from bots.loading import make_player
from bots.remote.client import play_over_http
from tests.loader.examples import write_examples
from tests.loader.folders import BOARD, write_game

DRAW = """async ([reference, state]) => {
  window.board?.destroy();
  const styles = document.createElement("link");
  Object.assign(styles, { rel: "stylesheet", href: "/static/board/board.css" });
  await new Promise((onload) => Object.assign(document.head.appendChild(styles), { onload }));
  const { createBoard } = await import("/static/board/board.js");
  const holder = document.createElement("div");
  document.body.replaceChildren(holder);
  window.tapped = [];
  window.board = createBoard(holder, reference, { onTile: (id) => tapped.push(id) });
  board.show(state);
  await board.ready;
}"""

# The tiles with writing that reaches outside them.
SPILLS = """() => [...document.querySelectorAll(".board-tile")].filter((tile) => {
  const ground = tile.querySelector(".board-tile-background");
  return [...tile.querySelectorAll(".board-detailed text, .board-owner")].some((text) => {
    const { x, y, width, height } = text.getBBox();
    const toTile = ground.getScreenCTM().inverse().multiply(text.getScreenCTM());
    const [top, bottom] = [y + height * 0.2, y + height * 0.8];
    const corners = [[x, top], [x + width, top], [x, bottom], [x + width, bottom]];
    return corners.some((at) => !ground.isPointInFill(new DOMPoint(...at).matrixTransform(toTile)));
  });
}).map((tile) => tile.dataset.tile)"""


@pytest.fixture
def draw(server, open_page):
    def draw(game, page=None, size=(900, 960), **options):
        if page is None:
            page = open_page(server.url, size=size, **options)
            page.wait_for_load_state("networkidle")
        page.evaluate(DRAW, [game.reference(), game.public()])
        return page

    return draw


def tile(page, tile_id):
    return page.locator(f'[data-tile="{tile_id}"]')


def view_box(page):
    box = page.locator(".board-viewport > svg").get_attribute("viewBox")
    return [float(part) for part in box.split()]


def test_every_game_is_drawn_with_its_writing_inside_its_tiles(draw):
    page = None
    for game_id in shipped_games():
        tiles = load_game(game_id).tiles
        owns = {"p1": [each.id for each in tiles[::2] if each.price]}
        page = draw(scenario(game_id, players=8, owns=owns), page)
        names = page.locator(".board-detailed .board-name").all_text_contents()
        assert [name.strip() for name in names] == [each.name for each in tiles]
        assert page.evaluate(SPILLS) == [], game_id
        assert page.locator(".board-token").count() == 8


def test_owners_buildings_and_mortgages_are_shown_in_more_than_colour(draw):
    game = scenario(
        "classic",
        players=["<b>Ada</b>", "Bob"],
        owns={"p1": {"park-place": 3, "boardwalk": 5, "baltic-ave": 0}, "p2": ["water-works"]},
        mortgaged=["water-works"],
        jailed=["p2"],
        options={"corporations": True},
    )
    game.apply("p1", "create_ipo", {"ticker": "MBS", "properties": ["baltic-ave"]})
    page = draw(game)
    pieces = [tile(page, i).locator(".board-building").count() for i in ("park-place", "boardwalk")]
    assert pieces == [3, 1]
    assert page.locator(".board-owner").all_text_contents() == ["MBS", "MTG", "$1,100", "$2,000"]
    assert "owned by <b>Ada</b>, hotel" in tile(page, "boardwalk").locator("title").text_content()
    assert "Bob is in jail" in tile(page, "jail").locator("title").text_content()


@pytest.mark.parametrize(("motion", "stops"), [("no-preference", [5]), ("reduce", [])])
def test_a_token_walks_the_route_that_the_move_reports(draw, motion, stops):
    game = scenario("ultimate", at={"p1": "states-ave"}, dice=[(1, 2, 1)])
    page = draw(game, reduced_motion=motion)
    walks = page.evaluate(
        """async (events) => {
          const token = document.querySelector('[data-seat="p1"]');
          const walks = [];
          const animate = token.animate.bind(token);
          token.animate = (steps, time) => { walks.push(steps); return animate(steps, time); };
          await board.play(events, { speed: 4 });
          return walks.map((steps) => steps.map((step) => step.transform.match(/[-\\d.]+/g)));
        }""",
        game.apply("p1", "roll_dice"),
    )
    assert [len(walk) for walk in walks] == stops
    route = [
        "states-ave",
        "virginia-ave",
        "pennsylvania-railroad",
        "fifth-avenue",
        "madison-avenue",
    ]
    for walk in walks:
        for (x, y), tile_id in zip(walk, route, strict=True):
            frame = game.definition.look["frames"][tile_id]
            assert (float(x), float(y)) == pytest.approx(frame[:2], abs=50)
    expect(page.locator('[data-seat="p1"]')).to_have_attribute("data-at", "madison-avenue")


def test_building_flashes_each_tile_that_was_built_on(draw):
    game = scenario("mortgage", owns={"p1": ["park-place", "boardwalk"]})
    page = draw(game, reduced_motion="no-preference")
    flashes = page.evaluate(
        """async (events) => {
          await board.play(events, { speed: 0.1 });
          return document.querySelectorAll(".board-flash").length;
        }""",
        game.apply("p1", "build", {"properties": {"park-place": 1, "boardwalk": 1}}),
    )
    assert flashes == 2


def test_the_keyboard_and_the_mouse_walk_zoom_and_pan(draw):
    page = draw(scenario("classic"))
    whole = view_box(page)
    tile(page, "go").focus()
    for key in ("ArrowLeft", "Enter", "+", "+"):
        page.keyboard.press(key)
    expect(tile(page, "boardwalk")).to_be_in_viewport(ratio=0.9)
    before = view_box(page)
    assert before[2] < whole[2] / 2
    page.mouse.move(700, 500)
    page.mouse.down()
    page.mouse.move(800, 500, steps=3)
    page.mouse.up()
    assert view_box(page)[0] == pytest.approx(before[0] - before[2] / 9, abs=2)
    page.get_by_role("button", name="Fit the whole board").click()
    tile(page, "jail").click()
    assert (view_box(page), page.evaluate("tapped")) == (whole, ["boardwalk", "jail"])
    page.get_by_role("button", name="Zoom in").click(click_count=2)
    expect(page.locator('[data-seat="p1"]')).to_be_in_viewport()
    expect(tile(page, "jail")).not_to_be_in_viewport()


def test_a_pinch_on_a_phone_brings_out_the_names(draw):
    page = draw(scenario("ultimate"), size=(390, 844), has_touch=True, is_mobile=True)
    name = tile(page, "wall-street").locator(".board-detailed .board-name")
    expect(name).to_be_hidden()
    touch = page.context.new_cdp_session(page)
    for kind, spread in [("Start", 20), ("Move", 40), ("Move", 80), ("End", 0)]:
        fingers = [{"x": 195 + side * spread, "y": 100} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(name).to_be_visible()
    assert page.evaluate("tapped") == []


def test_a_switch_of_theme_keeps_the_games_own_colours(draw):
    page = draw(scenario("pocket"))
    for theme, fill in (("night", "rgb(16, 36, 29)"), ("day", "rgb(213, 227, 204)")):
        page.evaluate("async (t) => (await import('/static/lib/themes.js')).applyTheme(t)", theme)
        expect(page.locator(".board-background")).to_have_css("fill", fill)


def test_a_kind_with_no_decoration_gets_a_plain_tile(draw, tmp_path):
    rules = "def register(rules):\n    rules.tile_type('geyser', 'Steam.')"
    write_game(tmp_path, {"rules.py": rules}, board=BOARD.replace("tax", "geyser"))
    page = draw(scenario(tmp_path))
    expect(tile(page, "toll").locator(".board-detailed")).to_have_text("Toll")


def test_stock_bots_play_the_worked_example_over_mcp_on_the_page(
    server,
    open_page,
    tmp_path,
    monkeypatch,
):
    monkeypatch.setenv("ARENA_GAMES", str(write_examples(tmp_path)))
    host, room, keys = server.agents(game="harbour", pearls_to_win=3, starting_cash=50_000)
    page = open_page(f"{server.url}/rooms/{room['id']}")
    expect(page.locator(".board-tile")).to_have_count(12)
    expect(tile(page, "north-reef").get_by_text("Dive $40")).to_be_attached()

    def play(key):
        return asyncio.run(play_over_http(make_player("hoarder"), server.url, key))

    with ThreadPoolExecutor() as seats:
        list(seats.map(play, keys))
    state = host.get(f"/api/rooms/{room['id']}")["state"]
    assert state["ending"] == "pearls"
    for player in state["players"]:
        token = page.locator(f'.board-token[data-seat="{player["id"]}"]')
        expect(token).to_have_attribute("data-at", player["at"])
    expect(page.locator(".board-owner")).to_have_count(len(state["deeds"]))
