"""Real Chromium for the tests of the pages. Any console error fails the test that caused it."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import need

# The headless shell is first, as it takes a third of the CPU.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "chrome"]
INSECURE_HOST = "arena.test"  # loopback by another name, whose pages are not a secure context
QUIET = [
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MS = 30_000  # a busy CI machine is slow, and waiting costs nothing when all is well

expect.set_options(timeout=PATIENCE_MS)


# Playwright keeps an event loop running while it is open, which would break later async tests.
@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    need(found, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def console_errors():
    """The errors that the pages logged. A test that provokes one checks and clears it."""
    return []


@pytest.fixture
def open_page(browser, console_errors):
    """Opens a URL as a new visitor, with cookies of their own."""
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(url, size=(1280, 800), **options):
        options.setdefault("reduced_motion", "reduce")
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: console_errors.append(error.stack or str(error)))
        page.goto(url)
        return page

    yield open_page
    errors = list(console_errors)
    for context in contexts:
        context.close()
    assert errors == []
