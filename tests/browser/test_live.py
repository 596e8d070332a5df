"""A tournament's live page, pages in a frame, and the waiting room at a position."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.network import forgive
from tests.browser.visitor import (
    PHONE,
    add_bot,
    assert_accessible,
    click,
    dialog,
    fill,
    open_as,
    submit,
    tap_twice,
)
from tests.servers import until
from tests.tournament.helpers import ThreadWorkers


@pytest.fixture(scope="module", autouse=True)
def _no_worker_process():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.tournament.hosting.manager.ProcessWorkers", ThreadWorkers)
        yield


def test_the_live_page_goes_from_game_to_standings_to_game(start_server, open_page, console_errors):
    server = start_server()
    host = server.host()
    cup = {"name": "Cup", "entrants": ["hoarder", "landlord"], "deals": 2, "pace": 20}
    made = host.post("/api/tournaments", cup)
    api = f"/api/tournaments/{made['id']}"
    page = open_page("about:blank", (1280, 720))
    page.clock.install()
    page.goto(made["live_url"] + "?embed=1")
    game, news = page.frame_locator("iframe"), page.locator(".between .lede")

    def wait_for(locator):
        """Skip the pauses that the page makes for its viewers."""

        def is_there():
            with suppress(AssertionError):
                expect(locator).to_be_visible(timeout=700)
                return True
            page.clock.fast_forward(3000)
            return False

        until(is_there, locator)

    def shown(number):
        return game.get_by_role("heading", name=f"Cup: game {number}", include_hidden=True)

    [first] = until(lambda: host.get(api)["running"], "a game")
    wait_for(shown(first["id"]))
    expect(page.locator(".between")).to_be_hidden()
    page.route(f"**{api}", lambda route: route.abort())
    host.post(f"/api/rooms/{first['room']}/end")
    expect(game.locator(".winner-line")).to_be_visible()
    wait_for(page.locator("#offline").get_by_text("Connection lost"))
    page.unroute(f"**{api}")
    wait_for(news.get_by_text("Next: "))
    expect(page.locator(".between tbody tr").first).to_contain_text(re.compile(r"^1.* of 1"))

    [second] = host.get(api)["running"]
    page.route("**/rooms/*?embed=1", lambda route: route.abort(), times=1)  # a lost connection
    wait_for(shown(second["id"]))
    host.post(f"{api}/stop")
    wait_for(news.get_by_text("Paused"))
    host.post(f"{api}/resume")
    wait_for(shown(second["id"]))
    host.delete(api)
    wait_for(news.get_by_text("This page keeps trying"))
    page.close()
    forgive(console_errors, "ERR_FAILED", "404", "frame-ancestors")


def test_an_embedded_room_fits_has_no_control_and_shows_its_host_no_secret(
    server, open_page, console_errors, tmp_path
):
    host, room, keys = server.agents(start=False)
    path = f"/rooms/{room['id']}"
    page = open_as(open_page, server, host, f"{path}?embed=1&theme=dark", size=(1920, 1080))
    expect(page.get_by_text("unknown theme. Choose from")).to_be_visible()
    expect(page.get_by_text("The game is about to begin")).to_be_visible()
    assert room["code"] not in page.content()
    host.post(f"/api{path}/start")
    host.tool("take_action", agent_key=keys[0], type="roll_dice", note="A secret plan")
    expect(page.locator("#feed")).to_contain_text("Rolled")
    assert "A secret plan" not in page.content()
    page.reload()
    host.patch(f"/api{path}", {"options": {"show_notes": True}})
    host.tool("take_action", agent_key=keys[0], type="say", payload={"text": "Hi"}, note="Open")
    expect(page.locator("#feed")).to_contain_text("Open")
    for width, height in ((1920, 1080), (1280, 720), PHONE):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#board", "#players", "#feed"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.locator("#players").click(force=True)
    page.keyboard.press("Tab")
    assert page.evaluate("[document.activeElement.tagName, dialog.open]") == ["BODY", False]

    frames = f'<iframe src="{server.url}{path}?embed=1"></iframe><iframe src="{server.url}{path}">'
    (tmp_path / "blog.html").write_text(frames)
    page.goto((tmp_path / "blog.html").as_uri())
    expect(page.frame_locator("iframe").first.locator("#board")).to_be_visible()
    until(lambda: page.title() or any("frame-ancestors" in line for line in console_errors))
    forgive(console_errors, "frame-ancestors")


def test_a_host_enters_a_remote_agent_and_its_game_links_back(server, open_page, console_errors):
    host = server.host()
    page = open_as(open_page, server, host, "/", size=PHONE)
    click(page, "New tournament")
    click(dialog(page), "More on hoarder")
    fill(dialog(page), Remote_agents=" Ada, ", Deals=1)
    click(dialog(page), "Start tournament")
    expect(page.locator(".entrants .rank")).to_have_text(["", ""])
    tap_twice(page, page.get_by_role("button", name="Invite Ada"), 30)
    key = dialog(page).get_by_role("textbox", name="Entrant key").input_value()
    submit(page, "Done")
    api = "/api" + page.url.removeprefix(server.url)
    assert host.tool("join_game", agent_key=key)["status"] == "play"
    [game] = host.get(api)["running"]
    host.post(f"/api/rooms/{game['room']}/pause")
    expect(page.locator(".games .badge")).to_have_text("Paused")
    assert_accessible(page)
    page.get_by_role("link", name="Watch").click()
    click(page, "Room")
    dialog(page).get_by_role("link", name="Tournament").click()
    expect(page.get_by_role("button", name="New key for Ada")).to_be_visible()

    page.go_back()
    expect(page.locator("#board")).to_be_visible()
    host.post(f"{api}/stop")
    expect(page.get_by_role("heading", name="This game has stopped")).to_be_visible()
    host.post(f"{api}/resume")
    host.tool("join_game", agent_key=key)
    expect(page.locator("#board")).to_be_visible()
    page.close()
    host.delete(api)
    forgive(console_errors, "404")


def test_a_host_fills_the_seats_of_a_position_and_starts(server, open_page):
    host, room, keys = server.agents(4)
    host.tool("take_action", agent_key=keys[3], type="resign")
    host.post(f"/api/rooms/{room['id']}/end")
    seats = [{"kind": "me"}, None, {"kind": "agent"}, None]
    made = host.post("/api/rooms", {"from": {"room": room["id"], "version": 1}, "seats": seats})
    page = open_as(open_page, server, host, f"/rooms/{made['id']}", size=PHONE)
    expect(page.locator(".seat")).to_contain_text(
        ["Takes over from Agent 1", "Not taken yet", "Not joined yet", "Bankrupt by then"]
    )
    add_bot(page, "hoarder")
    expect(page.get_by_role("button", name="Start the game")).to_be_disabled()
    click(page, "Get its invite")
    key = dialog(page).get_by_role("textbox", name="Agent key").input_value()
    submit(page, "Done")
    host.tool("join_game", agent_key=key, player_name="Zed")
    expect(page.locator(".seat").nth(2)).to_contain_text("Zed")
    click(page, "Start the game")
    expect(page.get_by_role("button", name="Roll", exact=True)).to_be_visible()
    expect(page.locator("#players .bankrupt")).to_contain_text("Agent 4")
