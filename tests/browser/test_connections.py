"""Many tabs, hidden tabs and connections that pass no events, over plain HTTP."""

import socket
import time

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import INSECURE_HOST
from tests.browser.network import forgive
from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import (
    PHONE,
    click,
    dialog,
    join,
    open_as,
)
from tests.servers import until

# Headless Chromium shows every tab, and has no screen to notify on or motor to buzz.
DEVICE = """
let hidden = false;
Object.defineProperty(document, "hidden", { get: () => hidden });
window.hide = (now) => {
  hidden = now;
  document.dispatchEvent(new Event("visibilitychange"));
};
window.alerts = [];
navigator.vibrate = () => alerts.push("buzz");
OscillatorNode.prototype.start = () => alerts.push("tone");
OscillatorNode.prototype.stop = () => {};
window.Notification = class {
  static permission = "granted";
  static requestPermission = async () => "granted";
  constructor(title, { body }) { alerts.push(`${title}: ${body}`); }
  close() { alerts.push("closed"); }
};
"""

# A proxy that lets a stream's first event through, and holds back the rest.
ONE_EVENT = """
const listen = EventSource.prototype.addEventListener;
EventSource.prototype.addEventListener = function (name, handle) {
  listen.call(this, name, (event) => {
    if (!this.spent) handle(event);
    this.spent = true;
  });
};
"""


def streams(server):
    return server.app.state.services.open_streams


def test_seven_tabs_hold_one_stream_and_all_keep_up(start_server, open_page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = f"http://{INSECURE_HOST}:{port}"
    server = start_server(arena_port=port, public_url=site, rate_limits=True)
    room = server.host().room(just_watch=True)
    home = open_page(site, PHONE)
    assert not home.evaluate("isSecureContext")
    tabs = [home.context.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(f"{site}/rooms/{room['id']}")
        expect(tab.get_by_text("You are watching")).to_be_visible()
    join(home, room["code"], "Kim")
    for tab in (home, *tabs):
        expect(tab.locator(".seat")).to_have_count(1)
    expect(home.get_by_text("Notifications need an https address")).to_be_visible()
    until(lambda: streams(server) == 1, "one stream")


def test_a_page_whose_stream_is_cut_polls_as_a_rate_limit_allows(server, open_page, console_errors):
    room = server.host().room()
    page = open_page(f"{server.url}/api/health", PHONE)
    asked = []

    def limit(route):
        asked.append(time.monotonic())
        if len(asked) > 2:
            return route.continue_()
        if len(asked) == 2:
            return route.fulfill(content_type="text/html", body="<p>Sign in to this Wi-Fi")
        return route.fulfill(status=429, headers={"retry-after": "3"})

    page.route("**/events?after=*", lambda route: route.abort())
    page.route("**/events?poll=*", limit)
    page.goto(f"{server.url}/rooms/{room['id']}")
    expect(page.get_by_text("You are watching")).to_be_visible()
    assert asked[1] - asked[0] >= 3
    forgive(console_errors, "429", "ERR_FAILED", "favicon")


@pytest.mark.parametrize("proxy", ["holds everything", "holds all but the first"])
def test_a_room_is_played_where_events_do_not_get_through(
    server, open_page, monkeypatch, console_errors, proxy
):
    start_from(monkeypatch, dice=[(1, 2)])
    host, bob = server.host(), server.visitor()
    room = host.room()
    page = open_as(open_page, server, host, "/api/health", size=PHONE)
    if proxy == "holds all but the first":
        page.add_init_script(ONE_EVENT)
    else:
        page.route("**/events?after=*", lambda route: None)
    bob.join(room, "Bob")
    page.goto(f"{server.url}/rooms/{room['id']}")
    click(page, "Start the game")
    click(page, "Roll")
    expect(page.get_by_role("button", name="Buy for $60")).to_be_enabled()
    bob.post(f"/api/rooms/{room['id']}/actions", {"type": "say", "payload": {"text": "Still here"}})
    expect(page.locator("#feed")).to_contain_text("Still here")
    host.post(f"/api/rooms/{room['id']}/pause")
    expect(page.locator("#control-panel")).to_contain_text("Paused")
    host.post(f"/api/rooms/{room['id']}/end")
    expect(page.locator("#control-panel")).to_contain_text("Game over")
    expect(page.locator("#offline")).to_be_empty()
    forgive(console_errors, "favicon")


def test_a_hidden_tab_gives_up_its_stream_and_still_calls_its_player(
    start_server, open_page, monkeypatch
):
    server = start_server()
    start_from(monkeypatch, dice=[(4, 6)] * 4 + [(5, 6)] * 2, cash={"p1": 5000})
    page, bob_does = seat_two(server, open_page, size=PHONE)
    page.add_init_script(DEVICE)
    page.reload()

    def go_round():
        click(page, "Roll")
        click(page, "End turn")
        expect(page).to_have_title("Friday · Mortgage Arena")
        page.evaluate("hide(true); alerts.length = 0")
        until(lambda: streams(server) == 0, "the stream to be given up")
        bob_does("roll_dice")
        bob_does("end_turn")
        expect(page).to_have_title("● Your turn · Friday · Mortgage Arena")
        return page.evaluate("hide(false); alerts")

    assert go_round() == []
    click(page, "Room")
    dialog(page).get_by_label("Tell me when it is my move").check()
    page.go_back()
    assert go_round() == ["buzz", "Your move · Friday: Your roll."]
    page.evaluate("Notification.permission = 'denied'")
    assert go_round() == ["buzz", "tone"]

    click(page, "All moves")
    dialog(page).get_by_role("button", name="Resign").click()
    click(dialog(page), "Resign")
    expect(page).to_have_title("Friday · Mortgage Arena")


def test_a_seat_that_was_level_with_one_step_of_a_poll_catches_up_with_the_next(server, open_page):
    page, bob_does = seat_two(server, open_page)
    page.evaluate("""async () => {
        const { Seat } = await import("/static/room/live/seat.js");
        const table = { you: "p1", state: { version: 0, to_act: ["p1"] }, player: () => ({}) };
        window.seat = new Seat(table, `/api${location.pathname}`, () => {});
        await seat.catchUp("playing");
    }""")
    bob_does("say", text="Hello")
    version = page.evaluate("""async () => {
        const first = seat.catchUp("playing");
        seat.table.state.version = 1;
        await Promise.all([first, seat.catchUp("playing")]);
        return seat.state.state_version;
    }""")
    assert version == 1
