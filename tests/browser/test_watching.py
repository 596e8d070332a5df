"""What a watcher sees, live and in the replay."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import PHONE, assert_accessible, click, dialog, open_as

MARKUP = "<img src=x onerror=alert(1)><b>"


def bots_room(server, count, **options):
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0} | options)
    api = f"/api/rooms/{room['id']}"
    for number in range(count):
        name = f"The Honourable Member for Somewhere {number}"
        host.post(f"{api}/bots", {"bot": ("hoarder", "random")[number % 2], "name": name})
    return host, api


def dollars(amount):
    return f"${int(abs(amount) + 0.5):,}"


def test_a_game_of_bots_is_watched_to_its_end_and_replayed(server, open_page):
    host, api = bots_room(server, 4, round_limit=8)
    page = open_page(server.url + api.removeprefix("/api"), reduced_motion="no-preference")
    expect(page.get_by_text("You are watching")).to_be_visible()
    assert host.get(api)["code"] not in page.content()
    host.post(f"{api}/start")

    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    state = host.get(api)["state"]
    solvent = {player["id"] for player in state["players"] if not player["bankrupt"]}
    worths = [row["net_worth"] for row in state["standings"] if row["id"] in solvent]
    expected = [re.compile(re.escape(dollars(worth))) for worth in worths]
    expect(page.locator("#players .net-worth")).to_have_text(expected)
    expect(page.locator(".chart")).to_have_count(2)
    expect(page.locator(".chart polyline")).to_have_count(8)
    page.locator("[data-tile=boardwalk]").click()
    expect(dialog(page).get_by_role("row", name="Hotel")).to_contain_text("$2,000")

    page.goto(f"{page.url}/replay?move=20")
    expect(page.locator("#move")).to_have_text(f"Move 20 of {state['version']}")
    expect(page.locator("#players .odds")).to_have_count(4)
    at_twenty = page.locator("#players").inner_text()
    page.get_by_role("slider").press("End")
    expect(page.locator("#players .net-worth")).to_have_text(expected)
    click(page, "First move")
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"\?move=20$"))
    expect(page.locator("#players")).to_have_text(at_twenty, use_inner_text=True)


def test_names_and_messages_that_look_like_markup_show_as_text(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p2": ["boardwalk"]})
    page, bob_does = seat_two(server, open_page, names=("Ada", MARKUP), name=MARKUP)
    bob_does("say", text=MARKUP)
    bob_does("propose_trade", to="p1", give={"cash": 5}, get={}, message=MARKUP)
    for place in ("h1", "#players", "#ticker", "#feed .remark-text", "#open-business .said"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.locator("[data-tile=boardwalk]").click()
    expect(dialog(page)).to_contain_text(MARKUP)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_the_host_cancels_a_stuck_auction_and_offer(server, open_page, monkeypatch):
    start_from(monkeypatch, dice=[(1, 2)])
    host, room, (key, _) = server.agents()
    page = open_as(open_page, server, host, f"/rooms/{room['id']}")
    offer = {"to": "p2", "give": {"cash": 5}, "get": {}}
    for type, payload in [("roll_dice", {}), ("propose_trade", offer), ("start_auction", {})]:
        assert host.tool("take_action", agent_key=key, type=type, payload=payload)["ok"]
    expect(page.locator("#open-business")).to_contain_text(re.compile(r"Auction\s*[12]:\d\d left"))
    click(page, "Cancel auction")
    click(page, "Cancel offer")
    expect(page.locator("#open-business")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "size"), [("dark", PHONE), ("light", (1280, 800))])
def test_home_and_a_full_table_are_accessible_and_fit(server, open_page, scheme, size):
    assert_accessible(open_page(server.url, size, color_scheme=scheme))
    host, api = bots_room(server, 8, round_limit=10)
    path = api.removeprefix("/api")
    page = open_as(open_page, server, host, path, size=size, color_scheme=scheme)
    expect(page.locator(".seat")).to_have_count(8)
    assert_accessible(page)
    click(page, "Start the game")
    page.get_by_role("link", name="Watch the replay").click()
    page.get_by_role("slider").fill("100")
    expect(page.locator("#move")).to_contain_text("Move 100")
    assert_accessible(page)
    for panel in page.locator("#panel-tabs button:visible").all()[1:]:
        panel.click()
        assert_accessible(page)


def test_eight_players_and_their_corporations_leave_room_for_both_charts(
    server, open_page, monkeypatch
):
    deeds = ["baltic-ave", "boardwalk", "park-place", "states-ave"]
    start_from(monkeypatch, owns={"p1": deeds})
    host, room, (key, *_) = server.agents(8)
    for ticker, deed in zip(("ONE", "TWO", "SIX", "TEN"), deeds, strict=True):
        payload = {"ticker": ticker, "properties": [deed]}
        assert host.tool("take_action", agent_key=key, type="create_ipo", payload=payload)["ok"]
    page = open_as(open_page, server, host, f"/rooms/{room['id']}")
    expect(page.locator("#corporations li")).to_have_count(4)
    for panel in ("#players", "#net_worth", "#win"):
        expect(page.locator(panel)).to_be_in_viewport(ratio=1)


def test_the_dice_outlast_a_turn_of_much_business(server, open_page, monkeypatch):
    start_from(monkeypatch, dice=[(4, 6)])
    page, bob_does = seat_two(server, open_page)
    click(page, "Roll")
    expect(page.locator(".die")).to_have_count(2)
    for amount in range(1, 15):
        bob_does("send_money", to="p1", amount=amount)
    expect(page.locator(".centre-content")).to_contain_text("$14")
    expect(page.locator(".die")).to_have_count(2)


def test_the_theme_switches_without_a_reload_and_is_remembered(server, open_page):
    page = open_page(server.url, color_scheme="dark")
    scheme = "getComputedStyle(document.documentElement).colorScheme"
    expect(page.get_by_role("button", name="Join")).to_be_visible()
    click(page, "Switch theme")
    assert page.evaluate(scheme) == "light"
    page.reload()
    expect(page.get_by_role("button", name="Join")).to_be_visible()
    assert page.evaluate(scheme) == "light"
