"""Forms on a phone: what they keep, when they close, their errors, and raising money."""

from playwright.sync_api import expect

from tests.browser.network import forgive
from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import (
    PHONE,
    assert_accessible,
    click,
    dialog,
    fill,
    open_as,
    submit,
)


def open_move(page, name):
    click(page, "All moves")
    dialog(page).locator(".menu-entry", has=page.get_by_text(name, exact=True)).click()


def state_of(server, page):
    return server.visitor().get("/api" + page.url.removeprefix(server.url))["state"]


def test_counter_and_refinance_keep_what_they_were_given(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p1": ["boardwalk", "park-place"], "p2": ["baltic-ave"]})
    page, bob_does = seat_two(server, open_page, size=PHONE)
    sheet, actions = dialog(page), page.url.replace("/rooms", "/api/rooms") + "/actions"
    for type, payload in [
        ("create_ipo", {"ticker": "ADA", "properties": ["boardwalk"]}),
        ("send_money", {"to": "ADA", "amount": 100}),
        ("take_loan", {"amount": 100, "term": 10, "autopay": False}),
    ]:
        assert page.request.post(actions, data={"type": type, "payload": payload}).ok
    terms = {"give": {"properties": ["baltic-ave"]}, "get": {"cash": 80}}
    bob_does("propose_trade", to="p1", into="ADA", **terms)
    click(page, "Review the offer")
    click(sheet, "Counter")
    expect(sheet.get_by_role("radio", name="As offered")).to_be_checked()
    fill(sheet.get_by_role("group", name="You give"), Cash=70)
    submit(page, "Send the offer")
    bob_does("accept_trade", offer="T2")
    assert state_of(server, page)["deeds"]["baltic-ave"]["owner"] == "ADA"

    open_move(page, "Refinance")
    fill(sheet, New_loan="lots")
    expect(sheet.get_by_role("alert")).to_contain_text("New loan: 'lots' is not a number")
    fill(sheet, New_loan=120)
    submit(page, "Refinance")
    (loan,) = state_of(server, page)["loans"]
    assert (loan["balance"], loan["term"], loan["autopay"]) == (120, 10, False)


def test_orders_and_a_ceiling_act_for_a_person_until_turned_off(server, open_page, monkeypatch):
    start_from(monkeypatch, dice=[(1, 2)], owns={"p2": ["boardwalk"]})
    page, bob_does = seat_two(server, open_page, size=PHONE)
    sheet = dialog(page)
    keeping, bidding = sheet.get_by_label("Buy any deed"), sheet.get_by_label("At auctions")
    waking = sheet.get_by_label("Stop when one trade would give me a group")

    def own_orders():
        return page.request.get(page.url.replace("/rooms", "/api/rooms") + "/state").json()[
            "orders"
        ]

    open_move(page, "Standing orders")
    keeping.fill("$1,000")
    bidding.fill("0")
    sheet.get_by_label("In jail").select_option("roll")
    sheet.get_by_label("Borrow for me").check()
    waking.check()
    submit(page, "Save my orders")
    click(page, "Roll")
    expect(page.get_by_role("button", name="End turn")).to_be_visible()
    assert state_of(server, page)["deeds"]["baltic-ave"]["owner"] == "p1"

    open_move(page, "Standing orders")
    expect(keeping).to_have_value("1000")
    expect(waking).to_be_checked()
    assert own_orders()["wake_for_trades"] is True
    keeping.fill("")
    waking.uncheck()
    submit(page, "Save my orders")
    own = own_orders()
    assert own.items() >= {"bid_percent": 0, "jail": "roll", "auto_credit": True}.items()
    assert "buy_keeping" not in own
    assert not own.get("wake_for_trades")

    open_move(page, "Trade")
    fill(sheet.get_by_role("group", name="You give"), Cash=400)
    sheet.get_by_label("Boardwalk").check()
    sheet.get_by_label("The most I would pay").fill("500")
    submit(page, "Send the offer")
    counter = {"give": {"properties": ["boardwalk"]}, "get": {"cash": 480}, "counters": "T1"}
    bob_does("propose_trade", to="p1", **counter)
    assert state_of(server, page)["deeds"]["boardwalk"]["owner"] == "p1"


def test_a_sheet_says_when_its_subject_has_gone_and_back_closes_it(server, open_page, monkeypatch):
    start_from(monkeypatch, dice=[(1, 2)])
    page, bob_does = seat_two(server, open_page, size=PHONE)
    sheet, room = dialog(page), page.url
    bob_does("propose_trade", to="p1", give={"cash": 5}, get={})
    click(page, "Review the offer")
    bob_does("decline_trade", offer="T1")
    expect(sheet).to_contain_text("That offer has closed.")
    expect(sheet.get_by_role("button", name="Accept")).to_have_count(0)
    page.go_back()
    expect(sheet).to_be_hidden()
    assert page.url == room

    bob_does("propose_trade", to="p1", give={"cash": 6}, get={})
    click(page, "Review the offer")
    click(sheet, "Counter")
    bob_does("decline_trade", offer="T2")
    expect(sheet).to_contain_text("This goes as a new one")
    submit(page, "Send the offer")
    bob_does("decline_trade", offer="T3")

    click(page, "Roll")
    click(page, "Auction it")
    click(page, "Bid…")
    bob_does("pass_auction")
    page.request.post(
        room.replace("/rooms", "/api/rooms") + "/actions", data={"type": "pass_auction"}
    )
    expect(sheet).to_contain_text("That auction has closed.")
    sheet.get_by_role("button", name="Close").last.click()
    page.evaluate("history.back()")  # with no sheet open, one Back leaves the room
    expect(page).to_have_url("about:blank")


def test_a_form_says_when_the_chosen_party_has_gone(server, open_page):
    host, ada = server.host(), server.visitor()
    room = host.room(just_watch=True)
    ada.join(room, "Ada")
    rivals = [server.visitor(), server.visitor()]
    for rival, name in zip(rivals, ("Bob", "Cy"), strict=True):
        rival.join(room, name)
    host.post(f"/api/rooms/{room['id']}/start")
    page = open_as(open_page, server, ada, f"/rooms/{room['id']}", size=PHONE)
    open_move(page, "Send money")
    dialog(page).get_by_role("combobox", name="To").select_option("Cy")
    rivals[1].post(f"/api/rooms/{room['id']}/actions", {"type": "resign"})
    expect(dialog(page)).to_contain_text("“To” has changed")


def test_the_home_pages_forms_explain_themselves(server, open_page, console_errors):
    page = open_page(server.url, PHONE)
    hosting, sheet = page.locator("#hosting"), dialog(page)

    def enter(name, password):
        fill(page, User_name=name)
        page.get_by_label("Password").fill(password)
        expect(hosting.get_by_role("button").first).to_be_enabled()
        page.keyboard.press("Enter")

    expect(hosting).to_contain_text("At least 8 characters.")
    enter("Newcomer", "short")
    expect(hosting.get_by_role("alert")).to_have_text("Password: Use 8 to 1,024 characters.")
    expect(hosting.get_by_role("alert")).to_be_in_viewport()
    enter("Newcomer", "long enough")
    click(page, "Sign out")
    enter("Newcomre", "long enough")  # a slip by someone known makes no second account
    expect(hosting.get_by_role("alert")).to_contain_text("do not match")
    page.evaluate("localStorage.clear()")  # as on another device
    page.reload()
    enter("Newcomer", "long enough")

    def refused(verb, label, typed, said):
        field = sheet.get_by_role("textbox", name=label, exact=True)
        before = field.input_value()
        field.fill(typed)
        click(sheet, verb)
        expect(sheet.get_by_role("alert")).to_contain_text(said)
        expect(field).to_be_focused()
        expect(field).to_have_attribute("aria-invalid", "true")
        field.fill(before)

    click(page, "New room")
    sheet.get_by_text("Options").click()
    rates = "Loan rates, 10 turns, %: Enter a number from 0 to 25"
    refused("Create room", "10 turns, %", "much", rates)
    refused("Create room", "Pace (seconds)", "99", "Pace (seconds): Enter a number from 0 to 20.")
    fill(sheet, Starting_cash=900)
    sheet.get_by_role("combobox", name="Game").select_option("classic")
    expect(sheet.get_by_label("Starting cash")).to_have_value("900")
    click(sheet, "Cancel")

    click(page, "New tournament")
    click(sheet, "Start tournament")
    expect(sheet.get_by_role("alert")).to_have_text("Entrants: Choose 2 to 16 in all.")
    sheet.get_by_role("spinbutton", name="hoarder").fill("4")
    sheet.get_by_text("Options").click()
    expect(sheet.get_by_label("Round limit")).to_have_value("100")
    expect(sheet.get_by_label("Strict order")).to_be_checked()
    refused("Start tournament", "Deals", "ten", "Deals: Enter a whole number")
    refused(
        "Start tournament", "Round limit", "0", "Round limit: Enter a whole number from 1 to 200"
    )
    refused("Start tournament", "10 turns, %", "26", rates)
    forgive(console_errors, "400", "401", "409")


def test_raise_money_lists_only_ways_that_work_and_fills_in_the_sum(server, open_page, monkeypatch):
    owns = {"p1": ["boardwalk"]}
    start_from(monkeypatch, cash={"p1": 50}, owns=owns, dice=[(1, 3)])
    page, _ = seat_two(server, open_page, size=PHONE)
    sheet = dialog(page)
    click(page, "Roll")  # onto Income Tax
    click(page, "End turn")
    click(sheet, "Raise money")
    expect(sheet).to_contain_text("You need $150 more before this turn ends.")
    expect(sheet.locator(".menu-entry strong")).to_have_text(["Borrow", "Trade"])
    assert_accessible(page)
    sheet.get_by_role("button", name="Trade").click()
    expect(sheet.get_by_role("group", name="You give").get_by_label("Boardwalk")).to_be_checked()
    expect(sheet.get_by_text("Without this, you need $150 more")).to_be_in_viewport()
    click(sheet, "Other ways")
    sheet.get_by_role("button", name="Borrow").click()
    expect(sheet.get_by_label("Amount")).to_have_value("150")
    fill(sheet, Amount=100)
    click(sheet, "Take the loan")
    expect(sheet.get_by_role("heading", name="Raise money")).to_be_visible()
    expect(sheet).to_contain_text("You need $50 more")
    sheet.get_by_role("button", name="Borrow").click()
    submit(page, "Take the loan")
    click(page, "End turn")
    expect(page.locator("#control-panel")).to_contain_text("Bob")
    assert not state_of(server, page)["players"][0]["bankrupt"]
