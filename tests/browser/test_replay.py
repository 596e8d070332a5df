"""Studying a game in the replay: its chart, key moments, log, review and Play from here."""

import gzip
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import jinja2
import pytest
from playwright.sync_api import expect

import spectator
from arena.loader.look.themes import stylesheet
from arena.records.reading import parse_record
from arena.rooms.published_replay import published_replay
from tests.browser.network import answers_lost, forgive
from tests.browser.visitor import (
    PHONE,
    assert_accessible,
    click,
    dialog,
    open_as,
    sign_up,
    tap_twice,
)
from tests.servers import LiveServer
from tests.spectator.held_reviewer import HeldReviewer, made_up_review

MARKUP = "<img src=x onerror=alert(1)>"
SPECTATOR = Path(spectator.__file__).parent


@pytest.fixture(scope="module")
def reviewer(tmp_path_factory):
    return HeldReviewer(tmp_path_factory.mktemp("reviewer"))


@pytest.fixture(scope="module")
def server(tmp_path_factory, reviewer):
    with closing(LiveServer(tmp_path_factory.mktemp("server"), reviewer=reviewer)) as server:
        yield server


@pytest.fixture
def game(server):
    """The host and the path of an ended game. Move 3 is a trade, and Cy resigns at move 4."""
    host, guests = server.host(), [server.visitor() for _ in range(3)]
    room = host.room(just_watch=True, options={"pace": 0})
    for guest, name in zip(guests, ["Ada", "Bob", "Cy"], strict=True):
        guest.join(room, name)
    api = f"/api/rooms/{room['id']}"
    host.post(f"{api}/start")
    for seat, type, payload in [
        (0, "say", {"text": "Hello"}),
        (0, "propose_trade", {"to": "p2", "give": {"cash": 700}, "get": {}}),
        (1, "accept_trade", {"offer": "T1"}),
        (2, "resign", {}),
        *[(0, "send_money", {"to": "p2", "amount": amount}) for amount in range(1, 6)],
    ]:
        guests[seat].post(f"{api}/actions", {"type": type, "payload": payload})
    host.post(f"{api}/end")
    return host, f"/rooms/{room['id']}"


def at_move(page, move):
    expect(page.locator("#move")).to_have_text(re.compile(f"Move {move} of"))


def percents(place):
    return [int(number) for number in re.findall(r"(\d+)%", place.inner_text())]


def test_the_chart_marks_log_and_keys_all_lead_to_their_moves(server, game, open_page):
    page = open_page(f"{server.url}{game[1]}/replay")
    expect(page.locator(".bands path")).to_have_count(3)
    expect(page.locator("#feed")).to_contain_text("Game over")
    for move in range(11):
        at_move(page, move)
        shown = percents(page.locator("#win"))
        assert sum(shown) == 100 and (shown[2] == 0) == (move >= 4)
        assert move == 10 or sum(percents(page.locator("#players"))) == 100
        page.keyboard.press("ArrowRight")

    box = page.locator(".bands").bounding_box()
    page.mouse.click(box["x"] + 0.7 * box["width"], box["y"] + 5)
    at_move(page, 7)
    expect(page.locator("#feed [aria-current]")).to_contain_text("$3")
    page.locator("#feed").get_by_text("Hello").click()
    at_move(page, 1)
    page.keyboard.press("ArrowDown")
    at_move(page, 2)
    click(page, "Next key moment")
    at_move(page, 3)
    page.keyboard.press("Shift+ArrowRight")
    at_move(page, 4)
    expect(page.get_by_role("button", name="Next key moment")).to_be_disabled()
    click(page, "Previous key moment")
    at_move(page, 3)
    page.locator(".mark[title^=Bankruptcy]").click()
    expect(page).to_have_url(re.compile(r"move=4$"))
    page.reload()
    at_move(page, 4)

    click(page, "Play")
    click(page, "Link to this move")
    linked = dialog(page).get_by_role("heading").inner_text().removeprefix("Move ")
    page.evaluate("document.querySelector('.playback select').value = 16")
    page.locator(".playback select").dispatch_event("change")
    at_move(page, 10)
    expect(dialog(page).get_by_role("textbox")).to_have_value(re.compile(f"move={linked}$"))
    page.go_back()
    expect(dialog(page)).to_be_hidden()
    expect(page).to_have_url(re.compile(r"move=10$"))


def test_a_review_is_asked_for_on_a_phone_and_outlasts_a_lost_connection(
    server, game, reviewer, open_page, console_errors
):
    host, path = game
    page = open_as(open_page, server, host, f"{path}/replay", size=PHONE, color_scheme="dark")
    click(page, "Review")
    tap_twice(page, page.get_by_role("button", name="Review this game"), 100)
    expect(page.locator("#review")).to_contain_text("25%")
    page.reload()
    expect(page.get_by_text("25%", exact=True).and_(page.locator("#review *"))).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_contain_text("Connection lost")
    reviewer.release()
    page.context.set_offline(False)

    page.get_by_role("button", name="Bidding $90 wins 31%").click()
    at_move(page, 2)
    expect(page.locator(".mistake-card")).to_contain_text("Cost 12 points (8 to 16)")
    expect(page.locator(".mistake-card")).to_be_in_viewport()
    expect(page.locator(".mark[title^=Blunder]")).to_have_count(1)
    page.locator(".reviewed summary").click()
    expect(page.locator(".reviewed")).to_contain_text(re.compile("Luck: .7.*Auction12Bought3"))
    assert_accessible(page)
    forgive(console_errors, "ERR_INTERNET_DISCONNECTED")


def test_a_review_of_one_seat_is_shown_and_can_be_finished(
    server, game, reviewer, open_page, tmp_path
):
    host, path = game
    record = parse_record(host.request("GET", f"/api{path}/record").content)
    file = tmp_path / "game.review.json"
    file.write_text(json.dumps(made_up_review(record, versions=[2, 6])))
    room = server.call(server.rooms.show_record, record)
    server.server.reviews.keep_in_file(room, file, record.digest())
    page = open_page(f"{server.url}/rooms/{room.id}/replay?move=99")
    expect(page.locator(".toast")).to_contain_text("It has 0 to 10")
    expect(page.locator("#review")).to_contain_text("covers only Ada")
    click(page, "Review the other players")
    expect(page.locator("#review")).to_contain_text("25%")
    expect(page.locator(".mistake-entry")).to_have_count(2)
    reviewer.release()
    expect(page.locator("#review")).not_to_contain_text("covers only")
    click(page, "Log")
    for mistakes in (".mistake-entry", ".mark[title^=Blunder]", "#feed .graded"):
        expect(page.locator(mistakes)).to_have_count(1)


def test_a_visitor_signs_up_and_plays_from_here_once(server, game, open_page, console_errors):
    page = open_page(f"{server.url}{game[1]}/replay?move=10")
    click(page, "Play from here")
    expect(dialog(page)).to_contain_text("The game is over at this move")
    page.keyboard.press("Escape")
    page.get_by_role("slider").fill("5")
    click(page, "Play from here")
    sign_up(page, "newcomer")
    seats = dialog(page).get_by_role("combobox")
    expect(seats).to_have_count(2)  # Cy is out
    seats.nth(1).select_option("me")
    expect(seats.first).to_have_value("bot:banker")
    seats.first.select_option("me")
    assert_accessible(page)
    with answers_lost(page, "**/api/rooms", console_errors):
        click(dialog(page), "Create room")
        expect(dialog(page)).to_contain_text("cannot happen twice")
    click(dialog(page), "Create room")
    click(page, "Start the game")
    rows = page.locator("#players .standing")
    expect(rows).to_contain_text(["$2,201", re.compile(r"You\$799"), "Bankrupt"])
    assert page.request.get(f"{server.url}/api/rooms").json()["total"] == 1


def test_a_published_replay_needs_only_its_files(server, game, open_page):
    host, path = game
    record = parse_record(host.request("GET", f"/api{path}/record").content)
    data = in_thread(published_replay, record, made_up_review(record, sentence=MARKUP))
    turn = {"type": "turn_started", "seat": "p1", "round": 1}
    for version in range(11, 1211):  # more turns than the log draws at once
        events = [turn, {"type": "paid", "text": f"Line {version}."}]
        data["steps"].append({"version": version, "events": events, "changes": []})
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SPECTATOR / "templates"), autoescape=True
    )
    files = {
        "replay.html": templates.get_template("replay.html").render(root="./"),
        "themes.css": stylesheet(),
        "games/g1/replay.json.gz": gzip.compress(json.dumps(data).encode()),
    }

    def serve(route):
        name = re.fullmatch(f"{server.url}/any/where/([^?]+).*", route.request.url)[1]
        if name in files:
            types = {"html": "text/html", "css": "text/css", "gz": "application/gzip"}
            return route.fulfill(body=files[name], content_type=types[name.rpartition(".")[2]])
        return route.fulfill(path=SPECTATOR / name)

    page = open_page("about:blank", color_scheme="light")
    page.route("**/*", serve)
    page.goto(f"{server.url}/any/where/replay.html?game=g1&move=2")
    expect(page.locator("#review")).to_contain_text(MARKUP)
    expect(page.locator("#review")).to_contain_text("covers only Ada")
    expect(page.locator(".mistake-card")).to_contain_text(MARKUP)
    expect(page.locator("#replay-tools button")).to_have_text(["Link to this move"])
    assert_accessible(page)
    click(page, "Log")
    click(page, "Later turns")
    expect(page.locator("#feed p[aria-current]").last).to_have_text("Line 510.")
    page.keyboard.press("End")
    expect(page.locator("#feed p[aria-current]").last).to_have_text("Line 1210.")
    expect(page.locator("#feed p[aria-current]").last).to_be_in_viewport()
    expect(page).to_have_url(re.compile(r"\?game=g1&move=1210$"))
    page.get_by_role("combobox", name="Speed").select_option("16")
    click(page, "Play")
    expect(page).to_have_url(re.compile(r"move=\d{1,3}$"))  # while it plays
    click(page, "Pause")
    page.locator("[data-tile=boardwalk]").click()
    expect(dialog(page)).to_contain_text("$400")


def in_thread(work, *arguments):
    """Run work that starts an event loop, as Playwright has one running in this thread."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()
