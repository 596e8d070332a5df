"""Helpers that act on a page as a visitor does, finding controls by their visible names."""

from pathlib import Path

from playwright.sync_api import Error, expect

from tests.needs import need

PHONE = (390, 844)
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def dialog(page):
    return page.get_by_role("dialog")


def fill(scope, **fields):
    """Fill text fields by label, with underscores for its spaces."""
    for label, text in fields.items():
        scope.get_by_role("textbox", name=label.replace("_", " "), exact=True).fill(str(text))


def submit(page, name):
    click(dialog(page), name)
    expect(dialog(page)).to_be_hidden()


def sign_up(page, name):
    fill(page, User_name=name)
    page.get_by_label("Password").fill("correct horse")
    click(page, "Create account")


def create_room(page, name, game=None, just_watch=False):
    click(page, "New room")
    fill(dialog(page), Room_name=name)
    if game:
        dialog(page).get_by_role("combobox", name="Game").select_option(game)
    dialog(page).get_by_label("Just watch").set_checked(just_watch)
    click(dialog(page), "Create room")
    return page.locator("#code").inner_text()


def join(page, code, name):
    fill(page, Room_code=code, Your_name=name)
    click(page, "Join")


def add_bot(page, bot):
    click(page, "Add a bot")
    dialog(page).get_by_role("radio", name=bot).first.check()
    submit(page, "Add bot")


def open_as(open_page, server, visitor, path, **options):
    """Open a page in a browser that has the cookies of a visitor from tests/servers.py."""
    jar = visitor.client.cookies.items()
    cookies = [{"name": name, "value": value, "url": server.url} for name, value in jar]
    return open_page(server.url + path, storage_state={"cookies": cookies}, **options)


def assert_accessible(page):
    """Assert that axe-core finds nothing serious, and that nothing scrolls sideways."""
    need(AXE.exists(), "axe-core is not installed: run npm install")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    serious = [
        (rule["id"], rule["nodes"][0]["html"], rule["nodes"][0]["failureSummary"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
    ]
    assert not serious, serious
    too_wide = "(box) => box.scrollWidth - box.clientWidth"
    for box in page.locator("html, #dialog").all():  # a published site's pages have no dialog
        assert box.evaluate(too_wide) == 0


def tap_twice(page, control, apart_ms):
    """Tap a control's spot twice. The page times the second tap, as a busy test could not."""
    control.click(trial=True)
    try:
        control.evaluate(_TAP_TWICE, apart_ms)
    except Error as error:
        if "context was destroyed" not in error.message:  # the first tap may leave the page
            raise


_TAP_TWICE = """async (control, apart) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2 };
  const tap = () => document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(
    new MouseEvent("click", { ...at, detail: 1, bubbles: true, cancelable: true }));
  const second = new Promise((done) => setTimeout(() => done(tap()), apart));
  tap();
  await second;
}"""
