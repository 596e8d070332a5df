"""The rooms that release 1 stored, opened and used on a phone."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.visitor import PHONE, click, dialog, fill, open_as, submit
from tests.rooms.helpers import HOST
from tests.store.test_room_life import restore_release_1


def test_the_host_of_release_1_finds_plays_on_replays_and_tidies_its_rooms(
    start_server, open_page, tmp_path
):
    database = tmp_path / "arena.db"
    restore_release_1(f"sqlite:///{database}")
    server = start_server(database_url=str(database))
    host = server.host("Hana")
    # The stored rooms name an account that was never stored: make the new account that one.
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE accounts SET id = ?", [HOST.account])
        db.execute("UPDATE sign_ins SET account_id = ?", [HOST.account])
    playing, ended, waiting = (f"/rooms/{room['id']}" for room in host.get("/api/rooms")["rooms"])

    page = open_as(open_page, server, host, "/", size=PHONE)
    rows = page.locator(".listed-room")
    expect(rows).to_contain_text(["Agent 1 and Agent 2", " beat ", "Waiting"])

    page.goto(server.url + playing)
    page.locator('[data-tile="boardwalk"]').click()
    expect(dialog(page)).to_contain_text("1 hotel$2,000")
    page.go_back()
    awaited = page.locator(".awaited")
    first, second = sorted(["Agent 1", "Agent 2"], key=lambda n: n not in awaited.inner_text())
    click(page, "Room")
    click(page, f"Hand to a bot: {first}")
    submit(page, "Hand over")
    expect(awaited).to_contain_text(second)

    page.goto(f"{server.url}{ended}/replay?move=3")
    expect(page.get_by_text("Move 3 of")).to_be_visible()
    page.goto(server.url + ended)
    click(page, "Play again")
    expect(page.locator(".seat strong")).to_have_text(["Agent 1", "Agent 2", "Hana"])

    page.goto(server.url + waiting)
    click(page, "Rename room")
    fill(dialog(page), Room_name="Saturday")
    submit(page, "Rename")
    expect(page.get_by_role("heading", level=1)).to_have_text("Saturday")
    click(page, "Delete room")
    click(dialog(page), "Delete the room")
    expect(rows).to_have_count(3)
    expect(rows.filter(has_text="Saturday")).to_have_count(0)
