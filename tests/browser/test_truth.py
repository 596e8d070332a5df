"""On a phone, the page says what is true of the position: advice, previews, sheets and choices."""

import re

from playwright.sync_api import expect

from arena import Game, load_game
from arena.loader.catalog import shipped_games
from arena.testing import scenario
from tests.browser.node import STATIC, run_node
from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import PHONE, assert_accessible, click, dialog, fill, open_as, submit
from tests.engine.helpers import do, idle

SHORT_NAMES = f"""
import {{ shortNames }} from "{(STATIC / "board/short-names.js").as_uri()}";
console.log(JSON.stringify(given.boards.map((tiles) => Object.fromEntries(shortNames(tiles)))));
"""


def panel(page):
    return page.locator("#control-panel")


def tile(page, id):
    return page.locator(f'[data-tile="{id}"]')


def move(page, name):
    click(panel(page), "All moves")
    return dialog(page).locator(".menu-entry", has=page.get_by_text(name, exact=True))


def test_a_player_who_is_short_is_offered_only_what_is_open(server, open_page, monkeypatch):
    start_from(
        monkeypatch,
        cash={"p1": 55},
        owns={"p2": ["vermont-ave"]},
        at={"p1": "baltic-ave"},
        dice=[(3, 3), (12, 17)],
    )
    page, bob_does = seat_two(server, open_page, size=PHONE)
    click(panel(page), "Roll")
    expect(panel(page)).to_contain_text("No move raises the missing $65 now.")
    expect(panel(page)).to_contain_text("You rolled doubles (3 and 3), so you roll again.")
    expect(panel(page).get_by_role("button", name="Raise money")).to_have_count(0)
    click(panel(page), "Roll again")
    expect(panel(page)).to_contain_text("You owe the bank more than you have in cash.")
    expect(panel(page)).to_contain_text("bankrupts you: no move raises the missing $45 now")
    click(panel(page), "See why")
    expect(dialog(page)).to_contain_text("You have nothing to borrow against.")
    click(dialog(page), "Close")
    bob_does("propose_trade", to="p1", give={"properties": ["vermont-ave"]})
    click(panel(page), "Review the offer")
    submit(page, "Accept")
    expect(panel(page)).to_contain_text("raise $45 first by borrowing (up to $90) or selling")
    expect(page.locator("#next-move")).to_have_text("Raise money")


def test_a_fine_that_is_too_dear_can_be_raised(server, open_page, monkeypatch):
    start_from(monkeypatch, cash={"p1": 20}, owns={"p1": ["baltic-ave"]}, jailed=["p1"])
    page, _ = seat_two(server, open_page, size=PHONE, game="classic")
    expect(panel(page)).to_contain_text("a $50 fine would free you. You are $30 short.")
    click(panel(page), "Raise the fine")
    dialog(page).get_by_role("button", name="Mortgage Raises $30").click()
    click(dialog(page), "Mortgage")
    expect(panel(page)).to_contain_text("The fine leaves you $0.")


def test_closed_moves_and_previews(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p1": ["boardwalk", "baltic-ave"], "p2": ["park-place"]})
    page, bob_does = seat_two(server, open_page, size=PHONE)
    build = move(page, "Build")
    expect(build).to_be_disabled()
    expect(build).to_contain_text("needs the whole group. Get Mediterranean Ave first.")
    expect(dialog(page).get_by_role("button", name="Pay a dividend")).to_contain_text(
        "You chair no"
    )
    assert_accessible(page)
    build.click(force=True)
    expect(dialog(page)).to_contain_text("Your moves")
    dialog(page).get_by_role("button", name="Borrow Against").click()
    fill(dialog(page), Amount=100)
    preview = dialog(page).locator(".preview")
    expect(preview).to_contain_text("You will pay $22.46 on L1 when this turn ends")
    dialog(page).get_by_label("Autopay").uncheck()
    expect(preview).to_contain_text("You will owe all of L1, $121.67, when its 5 turns are up")
    click(dialog(page), "Cancel")

    def ada_does(type, **payload):
        page.request.post(
            page.url.replace("/rooms/", "/api/rooms/") + "/actions",
            data={"type": type, "payload": payload},
        )

    ada_does("create_ipo", ticker="MBS", properties=["baltic-ave"])
    bob_does(
        "propose_trade",
        to="p1",
        get={"shares": {"MBS": 7000}, "properties": ["boardwalk"]},
        give={"cash": 500},
    )
    click(panel(page), "Review the offer")
    expect(preview.get_by_text("You will lose the chair of MBS to Bob")).to_be_in_viewport()
    expect(preview).to_contain_text("Bob will hold the whole dark blue group")


def test_a_loans_final_sum_is_announced_a_turn_ahead(server, open_page, monkeypatch):
    def three_turns_into_a_loan(definition, names, seed, options):
        game = scenario(definition, players=names, options=options, owns={"p1": ["boardwalk"]})
        do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
        idle(game, 6)
        game.table.state.version = 0
        return Game.at(game.table)

    monkeypatch.setattr("arena.rooms.api.hosting.host.Game", three_turns_into_a_loan)
    page, _ = seat_two(server, open_page, size=PHONE)
    expect(panel(page)).to_contain_text("L1 falls due in full when your next turn ends: $121.67")


def test_the_bankrupt_keep_their_debts_and_rank_by_when_they_fell(server, open_page, monkeypatch):
    owns = {"p3": {"boardwalk": 1, "park-place": 1}}
    start_from(
        monkeypatch,
        cash={"p2": 80},
        owns=owns,
        at={"p1": "oriental-ave", "p2": "chance-3"},
        dice=[(1, 2)],
    )
    host, guests = server.host(), [server.visitor() for _ in range(4)]
    room = host.room(just_watch=True, options={"pace": 0})
    for guest, name in zip(guests, ["Ada", "Bob", "Cy", "Di"], strict=True):
        guest.join(room, name)
    api = f"/api/rooms/{room['id']}"
    host.post(f"{api}/start")
    for seat, type in [(0, "resign"), (1, "roll_dice"), (1, "end_turn")]:
        guests[seat].post(f"{api}/actions", {"type": type})
    page = open_as(open_page, server, guests[1], f"/rooms/{room['id']}", size=PHONE)
    rows = page.locator("#players .standing")
    expect(rows.nth(2)).to_contain_text(re.compile("3.*Bob.*round 1, owing \\$120 to Cy"))
    expect(rows.nth(3)).to_contain_text(re.compile("4.*Ada.*Resigned in round 1"))
    expect(panel(page)).to_contain_text("owing $120 to Cy")
    click(page, "Log and talk")
    expect(page.locator("#feed")).to_contain_text("Paid Cy $80 (rent on Boardwalk)")

    def as_release_1_stored_it(route):
        answer = route.fetch()
        text = answer.text()
        text = text.replace('"bankruptcies"', '"unknown"').replace('"debts"', '"unknown"')
        route.fulfill(response=answer, body=text)

    host.post(f"{api}/end")
    page.route(f"**{api}/replay", as_release_1_stored_it)
    page.goto(f"{server.url}/rooms/{room['id']}/replay?move=3")
    expect(rows.nth(2)).to_contain_text(re.compile("Bob.*Went out second"))
    rows.nth(2).click()
    expect(dialog(page)).to_contain_text("The estate went to Cy.What they owed was not recorded.")
    page.goto(f"{server.url}/rooms/{room['id']}/replay?move=0")
    tile(page, "boardwalk").click()
    expect(dialog(page).locator(".highlighted")).to_have_text("1 house$200")


def test_tile_sheets_and_choosing_a_tile_on_ultimate(server, open_page, monkeypatch):
    owns = {"p2": ["water-works", "electric-company", "baltic-ave"]}
    start_from(monkeypatch, cash={"p1": 750}, owns=owns, dice=[(1, 1, 1), (1, 2, "bus")])
    page, _ = seat_two(server, open_page, size=PHONE, game="ultimate")
    sheets = {
        "water-works": "Rent now$10 times the roll",
        "income-tax": "Ada$81",
        "pay-day": "$300 on an odd roll, or $400 on an even one",
        "roll-three": "3, for the roller$1,500",
    }
    for id, figure in sheets.items():
        tile(page, id).click()
        expect(dialog(page)).to_contain_text(figure)
        page.go_back()
    click(panel(page), "Roll")
    expect(page.locator(".is-choosable")).to_have_count(119)
    click(panel(page), "Choose from a list")
    rows = dialog(page).locator(".option-row")
    assert len(set(rows.all_inner_texts())) == 119
    expect(rows.filter(has_text="Baltic Ave").first).to_contain_text("$60, Bob's")
    assert_accessible(page)
    fill(dialog(page), Search="tunnel")
    expect(rows).to_have_text([re.compile("after Bourbon"), re.compile("after Florida")])
    page.go_back()
    tile(page, "jail").click()
    submit(page, "Choose Jail / Just Visiting")
    click(panel(page), "End turn")
    expect(page.locator(".is-choosable")).to_have_count(0)


def test_a_few_stops_are_buttons_with_price_and_owner(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p2": ["baltic-ave"]}, dice=[(1, 2, "bus")])
    page, _ = seat_two(
        server, open_page, size=PHONE, game="speed", options={"speed_die_from_start": True}
    )
    click(panel(page), "Roll")
    expect(page.locator("#next-move")).to_have_text("Move 3, to Baltic Ave ($60, Bob's)")
    expect(page.locator(".is-choosable")).to_have_count(3)


def test_a_rent_that_follows_the_dice_says_so(server, open_page, monkeypatch):
    start_from(monkeypatch, owns={"p2": ["water-works", "boardwalk"]})
    page, _ = seat_two(server, open_page, size=PHONE)
    expect(page.locator(".board-owner")).to_have_text(["~$28", "$50"])
    expect(tile(page, "water-works")).to_have_accessible_name(re.compile("28 on a roll of 7"))
    page.locator(".standing", has_text="Bob").click()
    expect(dialog(page)).to_contain_text("Water Works$28 on a roll of 7")


def test_standing_orders_show_and_say_why_they_stopped(server, open_page, monkeypatch):
    start_from(monkeypatch)
    page, _ = seat_two(server, open_page, size=PHONE)
    move(page, "Standing orders").click()
    dialog(page).get_by_label("Roll for me").check()
    fill(dialog(page), Turns_between_stops=1)
    submit(page, "Save my orders")
    expect(panel(page)).to_contain_text("Your roll. Your standing orders stopped here, so that")
    click(panel(page), "Orders on")
    dialog(page).get_by_label("Roll for me").uncheck()
    submit(page, "Save my orders")
    expect(panel(page).locator(".prompt")).to_have_text("Your roll.")
    expect(panel(page).get_by_role("button", name="Orders on")).to_have_count(0)


def test_a_player_in_debt_sees_all_that_an_offer_would_do(server, open_page, monkeypatch):
    def a_turn_before_the_loan_is_due(definition, names, seed, options):
        owns = {"p1": ["boardwalk", "pacific-ave"], "p2": ["park-place"]}
        game = scenario(definition, players=names, options=options, cash={"p1": 0}, owns=owns)
        do(game, "p1", "take_loan", amount=200, term=5, autopay=False)
        do(game, "p1", "send_money", to="p2", amount=200)
        idle(game, 7)
        game.table.state.version = 0
        return Game.at(game.table)

    monkeypatch.setattr("arena.rooms.api.hosting.host.Game", a_turn_before_the_loan_is_due)
    page, bob_does = seat_two(server, open_page, size=PHONE)
    bob_does("propose_trade", to="p1", give={"cash": 150}, get={"properties": ["boardwalk"]})
    expect(panel(page)).to_contain_text("on that turn you can raise money by refinancing")
    click(panel(page), "Review the offer")
    expect(dialog(page).get_by_text("Bob will hold the whole dark blue")).to_be_in_viewport(ratio=1)


def test_no_board_repeats_a_short_name():
    boards = {id: load_game(id).to_json()["tiles"] for id in shipped_games()}
    found = dict(zip(boards, run_node(SHORT_NAMES, boards=list(boards.values())), strict=True))
    for id, names in found.items():
        assert len(set(names.values())) == len(boards[id]), id
        assert max(map(len, names.values())) <= 4
    assert found["classic"]["pennsylvania-ave"] == "PENN"
