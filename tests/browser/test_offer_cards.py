"""An offer's card says what accepting it would do, to its answerer and in the replay."""

from playwright.sync_api import expect

from tests.browser.positions import seat_two, start_from
from tests.browser.visitor import PHONE, click, dialog


def test_an_offer_shows_what_it_is_really_worth(server, open_page, monkeypatch):
    owns = {"p1": ["boardwalk"], "p2": ["baltic-ave", "park-place"]}
    start_from(monkeypatch, owns=owns, dice=[(4, 6)])
    page, bob_does = seat_two(server, open_page, size=PHONE)
    room = page.url.replace("/rooms/", "/api/rooms/")
    for type in ("roll_dice", "end_turn"):
        page.request.post(f"{room}/actions", data={"type": type})
    bob_does("create_ipo", ticker="MBS", properties=["baltic-ave"])
    sides = {"give": {"new_shares_worth": 20_000}, "get": {"properties": ["boardwalk"]}}
    bob_does("propose_trade", corp="MBS", to="p1", **sides)

    card = page.locator(".business-item")
    expect(card).to_contain_text("priced at $20,000, really worth $458.62")
    expect(card).to_contain_text("your net worth: +$58.62")
    expect(card).to_contain_text("Bob will lose the chair of MBS to Ada")
    click(page, "Review the offer")
    expect(dialog(page)).to_contain_text("really worth $458.62")

    bob_does("decline_trade", offer="T1")
    bob_does("propose_trade", to="p1", give={"cash": 5}, get={"properties": ["boardwalk"]})
    expect(card).to_contain_text("Bob will hold the whole dark blue group")

    bob_does("resign")
    page.goto(f"{page.url}/replay?move=4")
    expect(card).to_contain_text("really worth $458.62")
