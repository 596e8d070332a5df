"""A room's whole life on a phone: with double presses, reloads and lost answers."""

import re

import pytest
import segno
from playwright.sync_api import expect

from tests.browser.network import answers_lost, forgive
from tests.browser.visitor import (
    PHONE,
    assert_accessible,
    click,
    dialog,
    fill,
    join,
    open_as,
    tap_twice,
)
from tests.servers import until


class Phones:
    """Opens a host's new room on phones, and looks at it through the API."""

    def __init__(self, server, open_page):
        self.server, self._open_page = server, open_page
        self.host = server.host()
        self.room = self.host.room(just_watch=True, options={"pace": 0})
        self.path = f"/rooms/{self.room['id']}"
        self.api = f"/api{self.path}"

    def open(self, visitor=None, path=None):
        visitor = visitor or self.server.visitor()
        return open_as(self._open_page, self.server, visitor, path or self.path, size=PHONE)

    def guest(self, name):
        visitor = self.server.visitor()
        visitor.join(self.room, name)
        return visitor

    def agent(self, name):
        key = self.host.invite(self.room, name)["agent_key"]
        self.tool("join_game", key)
        return key

    def tool(self, name, key, **arguments):
        return self.host.tool(name, agent_key=key, **arguments)

    def post(self, route):
        return self.host.post(f"{self.api}/{route}")

    def names(self):
        return [seat["name"] for seat in self.host.get(self.api)["seats"]]


@pytest.fixture
def phones(server, open_page, console_errors):
    yield Phones(server, open_page)
    # The browser logs each refusal and each dropped answer. Anything else is a fault.
    forgive(console_errors, "status of 409", "status of 404", "ERR_FAILED")


def press_twice(scope, name):
    control = scope.get_by_role("button", name=name, exact=True)
    tap_twice(control.page, control, apart_ms=150)


def lose_the_approval(page):
    """Lose the first answer that carries the page's new token, cookie and all."""
    lost = []

    def relay(route):
        answer = route.fetch()
        if lost or "token" not in answer.json():
            return route.fulfill(response=answer)
        lost.append(answer)
        page.context.clear_cookies()
        return route.abort()

    page.route("**/rejoin/claim", relay)
    return lost


def test_a_lobby_is_tidied_renamed_and_deleted_and_everyone_is_told(phones):
    ada, bob, _ = (phones.guest(name) for name in ("Ada", "Bob", "Cy"))
    keys = [phones.agent(name) for name in ("Claude", "Gemma")]
    host, removed, leaver = phones.open(phones.host), phones.open(ada), phones.open(bob)

    qr = host.get_by_role("img", name="QR code")
    link = host.get_by_role("textbox", name="Link to join").input_value()
    drawn = phones.host.request("GET", qr.get_attribute("src")).text
    modules = re.compile(r'stroke="#000" d="([^"]+)"')
    assert modules.search(drawn)[1] == modules.search(segno.make_qr(link).svg_inline())[1]
    until(lambda: qr.evaluate("(picture) => picture.naturalWidth"))
    assert_accessible(host)

    for verb, name in (("Remove", "Ada"), ("Revoke", "Claude")):
        press_twice(host, f"{verb} {name}")
        press_twice(dialog(host), verb)
    expect(host.locator(".seat strong")).to_have_text(["Bob", "Cy", "Gemma"])
    expect(removed.locator(".share")).to_contain_text("The host removed you")
    removed.reload()
    expect(removed.locator(".share")).to_contain_text("The host removed you")
    expect(removed.get_by_role("button", name="Get my seat back")).to_have_count(0)
    click(leaver, "Leave")
    press_twice(dialog(leaver), "Leave")
    expect(leaver.locator(".share")).to_contain_text("You have left")
    assert phones.names() == ["Cy", "Gemma"]

    click(host, "Rename room")
    fill(dialog(host), Room_name="<b>Saturday</b>")
    click(dialog(host), "Rename")
    expect(leaver.get_by_role("heading", level=1)).to_have_text("<b>Saturday</b>")
    press_twice(host, "Delete room")
    press_twice(dialog(host), "Delete the room")
    expect(host.get_by_role("heading", name="Host a game")).to_be_visible()
    expect(leaver.get_by_role("alert")).to_contain_text("<b>Saturday</b> has been deleted")
    expect(leaver.locator("#offline")).to_be_empty()
    assert phones.tool("get_game_state", keys[1])["error"] == "invalid_key"
    assert "may have been deleted" in phones.host.request("GET", phones.path).text


def test_joining_again_makes_no_second_seat_and_the_lost_one_comes_back(phones):
    old_phone = phones.open(phones.guest("Kim"))
    phones.host.post("/api/rooms/join", {"code": phones.room["code"], "name": "Hana"})
    link = f"/join/{phones.room['code']}"
    host = phones.open(phones.host, link)
    click(host, "Join")
    expect(dialog(host)).to_contain_text("plays as Hana")
    host.get_by_role("link", name="Go to the table").click()
    expect(host.locator(".seat", has_text="You")).to_contain_text("Hana")
    click(host, "Add a bot")

    kim = phones.open(path=link)
    join(kim, phones.room["code"], "kim")
    expect(dialog(kim)).to_contain_text("already has a seat")
    press_twice(dialog(kim), "Ask for this seat")
    check = kim.locator(".big-code").inner_text()
    kim.reload()
    expect(kim.locator(".big-code")).to_have_text(check)
    dropped = lose_the_approval(kim)
    expect(host.locator(".rejoin-request")).to_have_text([re.compile(check)])
    assert_accessible(host)
    expect(host.get_by_role("button", name="Approve")).to_be_enabled()
    press_twice(host, "Approve")
    expect(dialog(host)).to_contain_text("Add a bot")
    expect(kim.locator(".seat", has_text="You")).to_contain_text("Kim")
    expect(old_phone.locator(".share")).to_contain_text("another device")
    assert (len(dropped), phones.names()) == (1, ["Kim", "Hana"])

    click(dialog(host), "Cancel")
    press_twice(host, "Start the game")
    click(old_phone, "Get my seat back")
    click(dialog(old_phone), "Ask for this seat")
    click(host, "Approve")
    expect(old_phone.locator("#next-move")).to_have_text("Roll")
    expect(kim.locator("#control-panel")).to_contain_text("another device")


def test_a_host_changes_who_plays_and_the_log_says_so(phones, console_errors):
    key, ada = phones.agent("Claude"), phones.open(phones.guest("Ada"))
    phones.host.invite(phones.room, "Late")
    host = phones.open(phones.host)
    press_twice(host, "Start the game")
    expect(dialog(host)).to_contain_text("cancels 1 unused invite")
    click(dialog(host), "Start anyway")
    press_twice(host, "Pause")
    expect(ada.locator("#control-panel")).to_contain_text("paused")
    press_twice(host, "Resume")

    click(host, "Room")
    click(host, "New key for Claude")
    with answers_lost(host, "**/key", console_errors):
        click(dialog(host), "Replace the key")
        expect(dialog(host).get_by_role("alert")).to_contain_text("may or may not")
    click(dialog(host), "Replace the key")
    new_key = dialog(host).get_by_role("textbox", name="Agent key").input_value()
    assert phones.tool("get_game_state", key)["error"] == "invalid_key"
    assert phones.tool("get_game_state", new_key)["status"] == "your_turn"

    for name in ("Done", "Room", "Hand to a bot: Ada", "Hand over", "Room"):
        click(host, name)
    expect(ada.locator("#control-panel")).to_contain_text("landlord is playing your seat")
    expect(ada.locator(".standing", has_text="Ada")).to_contain_text("Bot plays")
    assert_accessible(host)
    press_twice(host, "Hand back to Ada")
    click(host, "Revoke Claude")
    click(dialog(host), "Revoke")
    expect(ada.locator(".standing", has_text="Claude")).to_contain_text("Revoked")
    expect(ada.locator("#control-panel .prompt")).to_be_visible()

    news = ["replaced the key of Claude", "Ada to the bot", "Ada back from", "revoked the key of"]
    expect(ada.locator("#feed p", has_text="The host")).to_contain_text(news)
    expect(ada.locator("#feed p", has_text="The host")).to_have_count(len(news))


def test_presence_is_true_for_a_page_that_polls_and_for_a_stream_that_closed(phones, monkeypatch):
    monkeypatch.setattr("arena.rooms.room.PERSON_SECONDS", 4)
    monkeypatch.setattr("arena.rooms.state.presence.RELOAD_SECONDS", 3)
    host = phones.open(phones.host)
    polling = phones.open(phones.guest("Ada"))
    polling.route(re.compile(r"/events(?!.*poll)"), lambda route: route.abort())
    polling.reload()
    with phones.guest("Bob").stream(phones.room) as events:
        next(events)
    expect(host.locator(".seat .hint")).to_have_text(["Person, connected", "Person, offline"])
    expect(host.locator(".seats")).to_contain_text("Not here yet: Bob.")
    phones.post("start")
    expect(host.locator(".standing", has_text="Bob")).to_contain_text("Offline")
    expect(host.locator(".standing", has_text="Ada")).not_to_contain_text("Offline")


def test_a_table_plays_again_with_one_press_each(phones, console_errors):
    ada, key = phones.open(phones.guest("Ada")), phones.agent("Claude")
    phones.post("start")
    phones.post("end")
    host = phones.open(phones.host)
    with answers_lost(host, "**/rematch", console_errors):
        press_twice(host, "Play again")
        expect(ada.get_by_role("link", name="Join the rematch")).to_be_visible()
    for page in (host, ada):
        page.get_by_role("link", name="Join the rematch").click()
        expect(page.locator(".seat strong")).to_have_text(["Claude", "Ada"])
    assert phones.host.get("/api/rooms")["total"] == 2

    assert "join_game" in phones.tool("wait_for_turn", key)["state"]["rematch"]
    phones.tool("join_game", key)
    expect(host.locator(".seat .connected")).to_have_count(2)
    click(host, "Start the game")
    expect(ada.locator("#control-panel")).to_contain_text(re.compile(r"Claude\s*to play"))
    assert phones.tool("take_action", key, type="roll_dice")["ok"]


def test_the_list_of_rooms_can_be_read_paged_and_tidied(phones):
    phones.host.post("/api/rooms/join", {"code": phones.room["code"], "name": "Hana"})
    phones.agent("Claude")
    phones.post("start")
    for number in range(9):
        phones.host.room(name=f"Spare {number}")
    won = phones.host.room(name="Final")
    key = phones.host.invite(won, "Gemma")["agent_key"]
    phones.tool("join_game", key)
    phones.host.post(f"/api/rooms/{won['id']}/start")
    phones.tool("take_action", key, type="resign")

    page = phones.open(phones.host, "/")
    rows = page.locator(".listed-room")
    expect(rows.nth(0)).to_contain_text(re.compile("Friday.*Hana and Claude.*Your turn"))
    expect(rows.nth(1)).to_contain_text(f"{phones.host.username} beat Gemma")
    assert_accessible(page)
    press_twice(page, "Next")
    expect(rows).to_contain_text(["Spare 0"])
    click(page, "Delete Spare 0")
    press_twice(dialog(page), "Delete the room")
    expect(rows).to_have_count(10)
    assert phones.host.get("/api/rooms")["total"] == 10


def test_a_host_who_plays_has_one_way_to_take_back_an_offer(phones):
    room = phones.host.room()
    phones.server.visitor().join(room, "Ada")
    path = f"/rooms/{room['id']}"
    phones.host.post(f"/api{path}/start")
    offer = {"type": "propose_trade", "payload": {"to": "p2", "give": {"cash": 5}}}
    phones.host.post(f"/api{path}/actions", offer)
    expect(phones.open(phones.host, path).locator(".business-item button")).to_have_text(
        ["Withdraw"]
    )


def test_the_watcher_of_a_stopped_tournament_is_told(phones):
    asked = {"entrants": ["hoarder", "landlord"], "deals": 1, "pace": 20}
    path = f"/api/tournaments/{phones.host.post('/api/tournaments', asked)['id']}"
    game = until(lambda: phones.host.get(path)["running"])[0]
    page = phones.open(path=game["watch_url"].removeprefix(phones.server.url))
    expect(page.locator(".standing")).to_have_count(2)
    phones.host.post(f"{path}/stop")
    expect(page.get_by_role("alert")).to_contain_text("The tournament has stopped")
    page.get_by_role("link", name="Go to the tournament").click()
    expect(page.locator("header .warning")).to_contain_text("The host has stopped")
    assert "The tournament has stopped" in phones.host.request("GET", game["watch_url"]).text
    phones.host.delete(path)
