"""A published site on a phone, from a plain file server, under a path of its own."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.network import forgive
from tests.browser.visitor import PHONE, assert_accessible, click, dialog
from tests.export.sample import BLUNDER, BLUNDER_AT, BOT, MODEL, TALK, play_sample
from tests.publish.helpers import publish


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("www")
    with ThreadPoolExecutor(1) as pool:  # Playwright may have an event loop running in this thread
        folder = pool.submit(play_sample, tmp_path_factory).result().folder
        pool.submit(publish, folder, root / "our lab/cup", "--transcripts").result()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/our%20lab/cup/"
        server.shutdown()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_from_the_standings_to_a_blunder(site, open_page, console_errors):
    page, asked = open_page("about:blank", size=PHONE, color_scheme="light"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(site)
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>Cup</i>")
    assert_accessible(page)
    follow(page, BOT)
    expect(page.get_by_role("heading", level=1)).to_have_text(BOT)
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)

    page.route("**/*.json.gz", lambda route: route.abort())
    follow(page, "1 blunder")
    expect(page.locator("#offline")).to_contain_text("Connection lost")
    page.unroute("**/*.json.gz")
    at_the_blunder = re.compile(f"Move {BLUNDER_AT} of")
    for _ in range(2):
        expect(page.locator("#move")).to_have_text(at_the_blunder)
        expect(page.locator(".mistake-card")).to_contain_text(BLUNDER)
        page.reload()
    expect(page.locator(".mistake-card")).to_be_in_viewport()
    assert_accessible(page)

    page.context.set_offline(True)  # the whole game has arrived
    click(page, "Last move")
    click(page, "Log")
    expect(page.locator("#feed")).to_contain_text(TALK)
    page.context.set_offline(False)
    click(page, "First move")
    click(page, "Next move")
    click(page, "Transcript")
    expect(dialog(page)).to_contain_text(MODEL)
    page.go_back()
    expect(dialog(page)).to_be_hidden()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text(BOT)

    follow(page, "Games")
    assert_accessible(page)
    follow(page, "s1-d001-r2")
    follow(page, "Standings")
    expect(page).to_have_url(f"{site}index.html")
    assert any("game-assets" in url for url in asked)
    assert [url for url in asked if not url.startswith(site)] == []
    forgive(console_errors, "ERR_FAILED")


def test_a_link_to_a_game_that_the_site_lacks_leads_back(site, open_page, console_errors):
    page = open_page(f"{site}replay.html?game=s9-d009-r9", size=PHONE)
    expect(page.locator("#main")).to_contain_text("This site has no such game")
    page.locator("#main").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>Cup</i>")
    forgive(console_errors, "404")
