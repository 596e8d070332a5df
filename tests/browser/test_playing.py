"""Playing from the pages: every action's form, the keyboard, refusals and warnings."""

from playwright.sync_api import expect

from arena.loader.loading import load_game
from arena.play.game import Game
from tests.browser import visitor
from tests.browser.positions import seat_two, start_from, write_wagers_game
from tests.browser.visitor import PHONE, assert_accessible, click, dialog, fill


class Person:
    """Plays by clicks, and reads the preview of every form before sending it."""

    def __init__(self, page):
        self.page, self.form, self.panel = page, dialog(page), page.locator("#control-panel")

    def press(self, name):
        expect(self.panel.get_by_role("button", name=name, exact=True)).to_be_visible()
        expect(self.page.locator("#next-move")).to_have_attribute("aria-disabled", "false")
        click(self.panel, name)

    def open(self, move):
        click(self.panel, "All moves")
        self.form.locator(".menu-entry", has=self.page.get_by_text(move, exact=True)).click()
        return self

    def fill(self, **fields):
        fill(self.form, **fields)
        return self

    def tick(self, *names):
        for name in names:
            self.form.get_by_label(name).check()
        return self

    def tap(self, *names):
        for name in names:
            click(self.form, name)
        return self

    def choose(self, **options):
        for name, value in options.items():
            self.form.get_by_role("combobox", name=name.replace("_", " ")).select_option(value)
        return self

    def side(self, title):
        return self.form.get_by_role("group", name=title)

    def send(self, verb, previewed):
        expect(self.form.locator(".preview")).to_contain_text(previewed)
        visitor.submit(self.page, verb)


def manage_property(ada):
    ada.open("Build").tap("More on Baltic Ave", "More on Baltic Ave").send("Build", "$100")
    ada.open("Sell buildings").tap("More on Baltic Ave").send("Sell", "+$25")
    ada.open("Mortgage").tick("Reading Railroad").send("Mortgage", "+$100")
    ada.open("Lift mortgages").tick("Reading Railroad").send("Lift", "$110")


def borrow(ada):
    ada.open("Borrow").fill(Amount=100).send("Take the loan", "pay $22.46 on L1")
    ada.open("Autopay").send("Turn autopay off", "autopay off")
    ada.open("Repay").fill(Amount="$40").send("Repay", "leaving $60")
    ada.open("Refinance")
    expect(ada.form.get_by_label("New loan")).to_have_value("60.00")
    ada.fill(New_loan=200).tick("10 turns").send("Refinance", "+$140")


def run_a_corporation(ada, bob):
    ada.open("Float (IPO)").fill(Ticker="mbs").tick("Oriental Ave").send("Float it", "12,000 MBS")
    ada.open("Add deeds").tick("Vermont Ave").send("Add the deeds", "12,000 MBS")
    ada.open("Send money").choose(To="MBS").fill(Amount=400).send("Send it", "48,000 MBS")
    ada.open("Set rent policy").send("Set the policy", "payout")
    bob.open("Offer deeds").tick("States Ave").send("Send the offer", "16,800 MBS")
    ada.press("Review the offer")
    ada.send("Accept", "States Ave")
    ada.open("Pay a dividend").fill(Amount=74).send("Pay the dividend", "+$14")
    bob.open("Back a chairman").choose(Candidate="Ada").send("Cast my vote", "will back Ada")
    bob.open("Propose rent policy").send("Call the vote", "reinvest")
    ada.press("Agree")

    ada.open("Trade").choose(Trade_with="Bob", Acting_for="MBS")
    fill(ada.side("You give"), Cash=10)
    fill(ada.side("You get"), MBS_shares=1000)
    ada.send("Send the offer", "If accepted")
    bob.press("Review the offer")
    bob.tap("Counter")
    expect(bob.side("You give").get_by_label("MBS shares")).to_have_value("1000")
    fill(bob.side("You get"), Cash=12)
    bob.fill(**{"Message (optional)": "Twelve, or no deal"}).send("Send the offer", "+$12")
    ada.press("Review the offer")
    expect(ada.form).to_contain_text("Twelve, or no deal")
    ada.send("Accept", "$12")
    ada.open("Buy shares").fill(Shares=1000).send("Buy the shares", "+1,000 MBS")


def wager(ada, bob):
    ada.open("Wager").fill(Stake=5, Rolls=3, Taunt="ha").tick("Secret")
    ada.choose(Rival="Bob", Tile="Boardwalk", Side="Under")
    ada.send("Wager", "wagered $5 on Boardwalk: under 3 True ha")
    bob.press("You are on")


def test_two_people_and_a_bot_use_every_form(start_server, open_page, monkeypatch, tmp_path):
    folder = write_wagers_game(tmp_path / "wagers")
    monkeypatch.setenv("ARENA_GAMES", str(folder))
    server = start_server()
    light_blues = ["oriental-ave", "vermont-ave"]
    start_from(
        monkeypatch,
        owns={
            "p1": ["mediterranean-ave", "baltic-ave", "reading-railroad", *light_blues],
            "p2": ["states-ave"],
            "p3": {"st-james-place": 5, "tennessee-ave": 5, "new-york-ave": 5},
        },
        cash={"p2": 300, "p3": 0},
        jailed=["p1", "p2"],
        items={"p1": {"jail_card": 1}},
        dice=[(1, 3), (2, 3), (4, 6), (3, 4), (1, 2)],
    )
    ada, bob = Person(open_page(server.url)), Person(open_page(server.url, PHONE))
    visitor.sign_up(ada.page, "Ada")
    visitor.join(bob.page, visitor.create_room(ada.page, "Everything", game="Wagers"), "Bob")
    expect(ada.page.locator(".seat")).to_have_count(2)
    visitor.add_bot(ada.page, "hoarder")
    click(ada.page, "Start the game")

    manage_property(ada)
    borrow(ada)
    run_a_corporation(ada, bob)
    wager(ada, bob)
    ada.press("Use jail card")
    ada.press("Roll")
    ada.press("Buy for $160")
    ada.choose(Buyer="MBS").send("Buy it", "MBS will buy Virginia Ave")
    bob.page.get_by_role("button", name="Log and talk").click()
    bob.page.get_by_label("Table talk").fill("Nice one")
    click(bob.page, "Say")
    ada.press("End turn")

    expect(bob.panel).to_contain_text("The fine leaves you")
    bob.press("Pay $50 fine")
    bob.press("Roll")
    bob.press("Auction it")
    ada.press("Bid…")
    ada.tick("Secret ceiling").fill(Amount=20).send("Place the bid", "bid $1")
    bob.press("Bid $2")
    bob.press("Pass")
    bob.open("Trade").choose(Trade_with="Ada")
    bob.side("You get").get_by_label("Pennsylvania Railroad").check()
    bob.send("Send the offer", "Pennsylvania Railroad")
    ada.press("Decline")
    bob.press("End turn")

    ada.press("Roll")
    ada.press("End turn")
    ada.open("Standing orders").tick("Roll for me").send("Save my orders", "Preview")
    expect(ada.open("Standing orders").form.get_by_label("Roll for me")).to_be_checked()
    ada.tap("Cancel")
    bob.press("Roll")  # onto a hotel
    expect(bob.panel).to_contain_text("bankrupts you")
    bob.press("End turn")
    assert_accessible(bob.page)
    bob.send("End my turn anyway", "This will bankrupt you")
    expect(bob.panel).to_contain_text("You are bankrupt")
    ada.open("Resign").send("Resign", "This will bankrupt you")
    expect(bob.panel).to_contain_text("hoarder wins")

    api = "/api" + ada.page.url.removeprefix(server.url)
    steps = server.visitor().get(f"{api}/steps")["steps"]
    declared = Game(load_game(folder), ["One", "Two"]).reference()["actions"]
    played = {step["type"] for step in steps if step["seat"] in ("p1", "p2")}
    assert played == {action["type"] for action in declared}


def test_a_turn_is_played_by_keyboard(server, open_page, monkeypatch):
    start_from(monkeypatch, dice=[(1, 2)])
    page, _ = seat_two(server, open_page)
    move = page.locator("#next-move")
    expect(page).to_have_title("● Your turn · Friday · Mortgage Arena")
    for _ in range(15):
        if move.evaluate("(button) => button === document.activeElement"):
            break
        page.keyboard.press("Tab")
    for text in ("Roll", "Buy for $60", "End turn"):
        expect(move).to_have_text(text)
        expect(move).to_be_enabled()
        expect(move).to_be_focused()
        page.keyboard.press("Enter")
    expect(page.locator("#control-panel")).to_contain_text("Bob")
    expect(page.locator("#feed")).to_contain_text("Bought Baltic Ave for $60")
    expect(page).to_have_title("Friday · Mortgage Arena")


def test_an_update_keeps_what_was_typed_and_the_focus(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p2": ["boardwalk"]})
    page, bob_does = seat_two(server, open_page)
    ada = Person(page).open("Trade")
    ada.side("You get").get_by_label("Boardwalk").check()
    cash = ada.side("You give").get_by_label("Cash")
    cash.click()
    page.keyboard.type("4")
    bob_does("send_money", to="p1", amount=7)
    expect(ada.side("You give")).to_contain_text("Has $1,507")
    page.keyboard.type("50")
    expect(cash).to_have_value("450")
    assert_accessible(page)
    ada.send("Send the offer", "Boardwalk")
    expect(page.locator("#open-business")).to_contain_text("$450")
    click(page, "Withdraw")
    expect(page.locator("#open-business")).to_be_hidden()


def test_a_trade_puts_deeds_into_the_other_sides_corporation(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p1": ["baltic-ave"], "p2": ["boardwalk"]}, dice=[(1, 2)])
    page, bob_does = seat_two(server, open_page)
    ada = Person(page)
    ada.press("Roll")
    ada.press("End turn")
    expect(ada.panel).to_contain_text("Bob")
    bob_does("create_ipo", ticker="BOB", properties=["boardwalk"])
    ada.open("Trade").choose(The_deeds_I_give_go_to="BOB").tick("Baltic Ave")
    fill(ada.side("You get"), Cash=60)
    ada.send("Send the offer", "If accepted")
    bob_does("accept_trade", offer="T1")
    expect(page.locator("[data-tile=baltic-ave] title")).to_contain_text("owned by BOB")


def test_a_refusal_gives_the_way_out_in_a_persons_words(
    server, open_page, monkeypatch, console_errors
):
    start_from(monkeypatch, owns={"p1": ["boardwalk"]})
    page, _ = seat_two(server, open_page, size=PHONE)
    ada = Person(page).open("Borrow")
    expect(ada.form).to_contain_text("$360")
    ada.fill(Amount=361)
    expect(ada.form.get_by_role("alert")).to_contain_text("at most $360")
    ada.fill(Amount=360).send("Take the loan", "+$360")
    ada.open("Send money").fill(Amount=1861)
    expect(ada.form.get_by_role("alert")).to_contain_text("you have $1,860")
    expect(ada.form.get_by_role("alert")).to_contain_text("Raise $1 first by selling")
    ada.tap("Cancel")

    # As if the page were behind the game: its next move is no longer open.
    stale = '{"type": "end_turn"}'
    page.route("**/actions", lambda route: route.continue_(post_data=stale))
    ada.press("Roll")
    expect(page.locator(".toast")).to_have_text("You have not rolled this turn. Roll first.")
    assert ["/actions" in error for error in console_errors] == [True]
    console_errors.clear()


def test_a_purchase_that_would_end_in_bankruptcy_is_warned_of(server, open_page, monkeypatch):
    owns = {"p1": ["park-place", "boardwalk"]}
    start_from(monkeypatch, cash={"p1": 100}, owns=owns, dice=[(1, 2)] * 9)
    page, bob_does = seat_two(server, open_page)
    ada = Person(page).open("Borrow").fill(Amount=400)
    ada.form.get_by_label("Autopay").uncheck()
    ada.send("Take the loan", "+$400")
    for _ in range(4):
        ada.press("Roll")
        ada.press("End turn")
        expect(ada.panel).to_contain_text("Bob")
        bob_does("roll_dice")
        bob_does("end_turn")
    ada.press("Roll")
    expect(ada.panel).to_contain_text("Buying leaves you $300. Then ending this turn bankrupts you")


def test_a_choice_among_tiles_is_made_from_a_list_or_on_the_board(server, open_page, monkeypatch):
    start_from(monkeypatch, items={"p1": {"voucher": 2}})
    for on_the_board in (True, False):
        page, _ = seat_two(server, open_page, game="ultimate")
        ada = Person(page).open("Use voucher")
        visitor.submit(page, "Use voucher")
        expect(ada.panel).to_contain_text("Tap a marked tile")
        if on_the_board:
            page.locator("[data-tile=baltic-ave]").click()
            ada.form.get_by_role("button", name="Choose").click()
        else:
            ada.press("Choose from a list")
            ada.form.get_by_role("button", name="Baltic Ave").click()
        expect(ada.panel).to_contain_text("Baltic Ave is for sale")
