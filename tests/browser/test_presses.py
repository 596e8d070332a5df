"""One press is one act, on a phone: double taps, lost answers, reloads and a game that moves on."""

from playwright.sync_api import expect

from tests.browser.network import answers_lost, before_next, forgive
from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import (
    PHONE,
    click,
    dialog,
    fill,
    open_as,
    submit,
    tap_twice,
)

UNSURE = "may or may not have gone through"


def moves_of(server, page, seat="p1"):
    steps = server.visitor().get("/api" + page.url.removeprefix(server.url) + "/steps")["steps"]
    return [step["type"] for step in steps if step["seat"] == seat]


def named(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_two_taps_make_one_move_and_a_rivals_talk_spoils_none(
    server, open_page, monkeypatch, console_errors
):
    start_from(monkeypatch, dice=[(1, 2)])
    page, bob_does = seat_two(server, open_page, size=PHONE)
    bob_does("say", text="Hello")  # as a version of 0 is ignored once the seat has seen a later one
    page.reload()
    before_next(page, "**/actions", lambda: bob_does("say", text="Hurry up"))
    click(page, "Roll")
    tap_twice(page, named(page, "Buy for $60"), 450)
    expect(named(page, "End turn")).to_be_enabled()

    tap_twice(page, named(page, "Borrow"), 120)  # the second lands on the sheet
    fill(dialog(page), Amount=10)
    tap_twice(page, named(dialog(page), "Take the loan"), 450)  # and here on what was under it
    expect(dialog(page)).to_be_hidden()

    click(page, "Log and talk")
    page.get_by_label("Table talk").fill("Hello")
    tap_twice(page, named(page, "Say"), 0)
    expect(page.get_by_label("Table talk")).to_have_value("")
    assert moves_of(server, page) == ["roll_dice", "buy_property", "take_loan", "say"]
    assert any("409" in error for error in console_errors), "the talk did come first"
    forgive(console_errors, "409")


def test_a_late_press_is_not_applied_to_a_later_turn(
    server, open_page, monkeypatch, console_errors
):
    start_from(monkeypatch, dice=[(4, 6)] * 3)
    page, bob_does = seat_two(server, open_page, size=PHONE)
    actions = page.url.replace("/rooms", "/api/rooms") + "/actions"

    bob_does("say", text="Good luck")
    page.reload()  # so that the press is for a version above 0
    expect(page.locator("#feed")).to_contain_text("Good luck")

    def a_round_goes_by():
        for type in ("roll_dice", "end_turn"):  # as from Ada's other tab
            assert page.request.post(actions, data={"type": type}).ok
        bob_does("roll_dice")
        bob_does("end_turn")

    before_next(page, "**/actions", a_round_goes_by)
    click(page, "Roll")
    expect(page.locator(".toast")).to_have_text("The turn has moved on. Your press did nothing.")
    assert moves_of(server, page) == ["roll_dice", "end_turn"]
    forgive(console_errors, "409")


def test_a_move_whose_answer_is_lost_is_made_once(server, open_page, monkeypatch, console_errors):
    start_from(monkeypatch, owns={"p1": ["boardwalk"]}, dice=[(1, 2)])
    page, _ = seat_two(server, open_page, size=PHONE)
    sheet = dialog(page)

    def borrow_unanswered(amount):
        click(page, "Borrow")
        fill(sheet, Amount=amount)
        sheet.get_by_label("Autopay").uncheck()
        with answers_lost(page, "**/actions", console_errors):
            click(sheet, "Take the loan")
            expect(sheet).to_contain_text(UNSURE)

    borrow_unanswered(100)
    page.reload()
    expect(page.locator(".toast")).to_contain_text("got no answer")
    click(page, "Borrow")
    expect(sheet).to_contain_text(UNSURE)
    expect(sheet.get_by_label("Amount")).to_have_value("100")
    expect(sheet.get_by_label("Autopay")).not_to_be_checked()
    submit(page, "Take the loan")
    expect(page.locator(".toast")).to_contain_text("not done twice")
    assert moves_of(server, page) == ["take_loan"]

    borrow_unanswered(20)
    fill(sheet, Amount=30)
    click(sheet, "Take the loan")
    expect(sheet).to_contain_text("Your earlier try went through")
    click(sheet, "Cancel")

    with answers_lost(page, "**/actions", console_errors):
        click(page, "Roll")
        expect(named(page, "Buy for $60")).to_be_enabled()
    expect(page.locator("#control-panel")).to_contain_text("$1,620")
    assert moves_of(server, page) == ["take_loan", "take_loan", "roll_dice"]


def test_an_unanswered_press_spoils_no_later_form(server, open_page, monkeypatch, console_errors):
    start_from(monkeypatch, owns={"p1": ["boardwalk"]})
    page, bob_does = seat_two(server, open_page, size=PHONE)
    sheet, held = dialog(page), []

    page.route("**/actions", lambda route: held.append(route), times=1)
    click(page, "Borrow")
    fill(sheet, Amount=100)
    click(sheet, "Take the loan")
    page.keyboard.press("Escape")
    click(page, "Borrow")
    expect(sheet).to_contain_text(UNSURE)
    held.pop().continue_()
    expect(sheet).to_be_hidden()  # or the press that it asks for would be a second loan
    expect(page.locator(".toast")).to_contain_text("has been answered")
    assert moves_of(server, page) == ["take_loan"]

    page.route("**/actions", lambda route: route.abort(), times=1)
    click(page, "Borrow")
    fill(sheet, Amount=77)
    click(sheet, "Take the loan")
    expect(sheet).to_contain_text(UNSURE)
    page.evaluate("import('/static/lib/notice.js').then(({ toast }) => toast('In sight'))")
    expect(sheet.locator(".toast")).to_be_in_viewport()
    click(sheet, "Cancel")
    expect(page.locator("main .toast")).to_have_text("In sight")

    page.route("**/actions", lambda route: route.abort(), times=1)
    click(page, "Trade")
    sheet.locator("[name='give-cash']").fill("77")
    click(sheet, "Send the offer")
    expect(sheet).to_contain_text(UNSURE)
    click(sheet, "Cancel")
    bob_does("propose_trade", to="p1", get={"cash": 5})
    click(page, "Review the offer")
    click(sheet, "Counter")
    expect(sheet.locator("[name='give-cash']")).to_have_value("5")
    forgive(console_errors, "ERR_FAILED")


def test_nothing_outside_the_game_is_made_twice(server, open_page, console_errors):
    page = open_page(server.url, PHONE)
    sheet = dialog(page)

    def press_unanswered(page, scope, verb, pattern, told=UNSURE):
        with answers_lost(page, pattern, console_errors):
            click(scope, verb)
            expect(scope).to_contain_text(told)

    fill(page, User_name="Twice")
    page.get_by_label("Password").fill("correct horse")
    press_unanswered(page, page.locator("#hosting"), "Create account", "**/accounts", "No answer")
    click(page, "Create account")

    click(page, "New tournament")
    for _ in range(2):
        click(sheet, "More on hoarder")
    fill(sheet, Deals=1)
    sheet.get_by_label("Table size").select_option("2")
    sheet.get_by_label("Slow enough to watch").check()
    press_unanswered(page, sheet, "Start tournament", "**/api/tournaments")
    click(sheet, "Start tournament")
    click(page, "Stop")
    assert len(page.request.get(f"{server.url}/api/tournaments").json()["tournaments"]) == 1

    page.goto(server.url)
    click(page, "New room")
    press_unanswered(page, sheet, "Create room", "**/api/rooms")
    page.reload()
    click(page, "New room")
    click(sheet, "Create room")
    code = page.locator("#code").inner_text()
    assert len(page.request.get(f"{server.url}/api/me").json()["rooms"]) == 1

    click(page, "Add a bot")
    press_unanswered(page, sheet, "Add bot", "**/bots")
    submit(page, "Add bot")
    click(page, "Add a bot")
    tap_twice(page, named(sheet, "Add bot"), 450)  # this one is meant
    click(page, "Invite an agent")
    press_unanswered(page, sheet, "Create invite", "**/invites")
    click(sheet, "Create invite")
    key = sheet.get_by_role("textbox", name="Agent key").input_value()
    assert server.visitor().tool("join_game", agent_key=key)["joined"]

    guest = open_page(f"{server.url}/join/{code}", PHONE)
    fill(guest, Your_name="Kim")
    press_unanswered(guest, guest.locator("#join"), "Join", "**/rooms/join")
    click(guest, "Join")
    expect(guest.locator(".badge.you")).to_be_visible()
    room = page.request.get(page.url.replace("/rooms", "/api/rooms")).json()
    assert [seat["kind"] for seat in room["seats"]] == ["person", "bot", "bot", "agent", "person"]
    assert room["reserved"] == 0
    forgive(console_errors, "409")


def test_two_taps_on_pause_do_not_resume(server, open_page):
    host, room, _ = server.agents()
    page = open_as(open_page, server, host, f"/rooms/{room['id']}", size=PHONE)
    tap_twice(page, named(page, "Pause"), 450)
    expect(named(page, "Resume")).to_be_enabled()
    assert host.get(f"/api/rooms/{room['id']}")["status"] == "paused"
