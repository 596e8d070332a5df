"""The replay's transcript sheet."""

import json

import pytest
from playwright.sync_api import expect

from tests.bots.fake_provider import Answer, FakeProvider, act
from tests.browser.visitor import dialog
from tests.cli.helpers import running
from tests.tournament.helpers import arena, played, write_file

PHONE = (390, 844)
MARKUP = "<img src=x onerror=alert(1)> " + "w" * 300


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture(scope="module", autouse=True)  # before the browser, whose event loop is in the way
def cup(tmp_path_factory):
    """The record of a model's game, and what its provider was sent."""
    folder = tmp_path_factory.mktemp("cup")
    with FakeProvider() as provider:
        provider.script = [
            Answer([act("fly", {"to": MARKUP})], text=MARKUP, thinking=f"Perhaps {MARKUP}"),
            Answer(status=400, error=f"{MARKUP} content_filter"),
        ]
        file = write_file(folder, [provider.spec("messages"), "hoarder"], rounds=6, luck=False)
        arena("tournament", file, "--jobs", 1, "--out", folder)
    return folder / played(folder)[0]["record"], provider.requests


def test_a_tournaments_replay_shows_what_a_model_saw_thought_and_tried(
    cup, open_page, console_errors
):
    record, requests = cup
    move = requests[0].state["state_version"] + 1
    with running("replay", record, "--no-browser", "--port", 0) as process:
        page = open_page(f"{process.stdout.readline().split()[1]}?move={move}", PHONE)
        page.route("**/transcript", lambda route: route.abort(), times=1)
        press(page, "Transcript")
        sheet = dialog(page)
        expect(sheet.get_by_role("alert")).to_contain_text("did not arrive")
        assert len(console_errors) == 1
        console_errors.clear()
        press(page, "Try again")

        expect(sheet.locator("#decision")).to_contain_text(f"Move {move}:")
        refused, failed, made = (sheet.locator(".call").nth(n) for n in range(3))
        expect(refused.locator(".said:visible")).to_have_text([f"Perhaps {MARKUP}", MARKUP])
        expect(refused).to_contain_text("Malformed fault")
        expect(failed).to_contain_text("The call failed: HTTP 400, <img")
        made.get_by_text("The exact request").click()
        assert json.loads(made.locator("pre:visible").first.text_content()) == (requests[2].body)
        assert sheet.locator("img").count() == 0
        assert sheet.evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")

        press(page, "Later")
        later = requests[3].state["state_version"] + 1
        expect(page.locator("#move")).to_contain_text(f"Move {later} of")
        press(page, "Earlier")
        page.go_back()
        expect(sheet).to_be_hidden()
        expect(page.locator("#transcript")).to_have_text("fake: 3 calls, 1 refused, 1 failed")


def test_only_the_host_is_shown_an_agents_attempts_a_page_at_a_time(server, open_page):
    host, room, keys = server.agents()
    for number in range(12):
        host.tool("take_action", agent_key=keys[0], type=f"fly_{number}")
    host.tool("take_action", agent_key=keys[0], type="roll_dice")
    host.post(f"/api/rooms/{room['id']}/end")
    url = f"{server.url}/rooms/{room['id']}/replay?move=1"

    watcher = open_page(url)
    expect(watcher.locator("#move")).to_contain_text("Move 1 of")
    expect(watcher.locator("#transcript")).to_have_count(0)

    page = open_page(url, extra_http_headers={"authorization": f"Bearer {host.token}"})
    press(page, "Transcript")
    expect(dialog(page).locator(".call")).to_have_count(10)
    press(page, "More")
    expect(dialog(page).locator(".call pre")).to_contain_text(["fly_10", "fly_11"])
