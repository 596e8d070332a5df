"""A tournament's page and its report."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import PHONE, assert_accessible, click, dialog, fill, open_as, submit
from tests.forked import ForkedCommand
from tests.servers import until
from tests.tournament.helpers import write_file


@pytest.fixture
def printed_by_remote_cup(tmp_path):
    """The output of `arena tournament` with two remote entrants: Ada and Bob."""
    file = write_file(tmp_path, [{"player": "remote", "name": name} for name in ("Ada", "Bob")])
    command = ["tournament", file, "--watch", "--no-browser", "--port", "0", "--jobs", "1"]
    log = tmp_path / "log"
    with log.open("w") as out, ForkedCommand(*command, stdout=out):
        until(lambda: "Waiting for Ada and Bob" in log.read_text(), "the invites")
        yield log.read_text()


def test_a_host_stops_resumes_and_deletes_a_tournament(server, open_page):
    host = server.host()
    slow = {"name": "Cup", "entrants": ["hoarder", "random"], "deals": 2, "pace": 20}
    path = f"/tournaments/{host.post('/api/tournaments', slow)['id']}"
    page = open_as(open_page, server, host, path)
    for command, status in [("Stop", "stopped"), ("Resume", "running")]:
        click(page, command)
        expect(page.locator("#bar-title .badge")).to_have_text(status.title())
        assert host.get(f"/api{path}")["status"] == status
    click(page, "Delete")
    click(dialog(page), "Delete")
    expect(page.get_by_role("button", name="New tournament")).to_be_visible()
    assert host.get("/api/tournaments")["tournaments"] == []


def test_a_host_runs_a_tournament_and_opens_one_of_its_games(server, open_page):
    page = open_as(open_page, server, server.host(), "/", size=PHONE)
    click(page, "New tournament")
    for bot in ("random", "hoarder"):
        click(dialog(page), f"More on {bot}")
    dialog(page).get_by_text("Options").click()
    fill(dialog(page), Name="Cup", Deals=2, Round_limit=5)
    click(dialog(page), "Start tournament")
    expect(page.get_by_text("4 of 4 games")).to_be_visible()
    expect(page.get_by_role("link", name="Report")).to_be_visible()
    results = server.visitor().get("/api" + page.url.removeprefix(server.url))
    expect(page.locator(".entrants strong")).to_have_text([e["name"] for e in results["entrants"]])
    expect(page.locator(".head-to-head td")).to_have_count(4)
    assert_accessible(page)
    page.get_by_role("link", name="Replay").first.click()
    click(page, "Last move")
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()


def test_a_tournament_that_ends_as_its_page_loads_lists_all_its_games(server, open_page):
    host = server.host()
    cup = {"entrants": ["hoarder", "random"], "deals": 1, "options": {"round_limit": 3}}
    made = host.post("/api/tournaments", cup)
    api = f"/api/tournaments/{made['id']}"
    until(lambda: host.get(api)["status"] == "ended", "the end of the tournament")
    page = open_page("about:blank")
    # The games end just before the status is read, so a list asked for until then is empty.
    ended = []
    page.on("response", lambda response: response.url.endswith(api) and ended.append(True))
    empty = {"total": 0, "games": []}
    page.route("**/games?*", lambda ask: ask.continue_() if ended else ask.fulfill(json=empty))
    page.goto(made["url"])
    expect(page.locator(".games li")).to_have_count(2)


def test_a_knockout_shows_its_bracket_on_the_page_and_in_the_report(server, open_page, tmp_path):
    host = server.host()
    cup = {"entrants": ["hoarder"] * 5, "format": "knockout", "deals": 1}
    made = host.post("/api/tournaments", cup | {"options": {"round_limit": 3}})
    page = open_page(made["url"], PHONE)
    with page.expect_download() as report:
        page.get_by_role("link", name="Report").click()
    winner = host.get(f"/api/tournaments/{made['id']}")["entrants"][0]["name"]
    expect(page.locator(".bracket h3")).to_have_text(["Stage 1", "Final"])
    expect(page.locator(".bracket li", has_text="Winner")).to_have_text(
        re.compile(rf"{winner}Winner[\d.]+ of \d\d+%")
    )
    expect(page.locator(".games li").first).to_contain_text("Final · Deal 1")
    assert_accessible(page)

    report.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("heading", name="Bracket").evaluate("(heading) => heading.scrollIntoView()")
    expect(page.get_by_role("heading", name="Final")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_a_host_replaces_and_revokes_a_remote_entrants_key(printed_by_remote_cup, open_page):
    page = open_page(re.search(r"http\S+/host/\S+", printed_by_remote_cup)[0], PHONE)
    page.goto(re.search(r"watch at (\S+/tournaments/\w+)", printed_by_remote_cup)[1])
    click(page, "New key for Ada")
    click(dialog(page), "Replace the key")
    key = dialog(page).get_by_role("textbox", name="Entrant key").input_value()
    assert key not in printed_by_remote_cup
    assert key in dialog(page).get_by_role("textbox", name="Invite").input_value()
    dialog(page).get_by_role("textbox", name="Entrant key").press("Enter")  # must not lose it
    assert_accessible(page)
    submit(page, "Done")
    click(page, "Revoke Bob")
    submit(page, "Revoke")
    expect(page.locator(".toast")).to_have_text("The key of Bob is revoked.")
    expect(page.get_by_text("Waiting for Ada to connect.")).to_be_visible()
