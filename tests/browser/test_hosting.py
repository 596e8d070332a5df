"""Hosting a room from the pages: the lobby, invites, options, rejoining and a restart."""

import json
import re

from anyio.from_thread import start_blocking_portal
from mcp import Client
from playwright.sync_api import expect

from tests.browser.visitor import (
    PHONE,
    add_bot,
    assert_accessible,
    click,
    create_room,
    dialog,
    fill,
    join,
    open_as,
    sign_up,
    submit,
)


def call_tool(server, tool, **arguments):
    """Call a tool by the official MCP client, on its own loop: Playwright has this thread's."""

    async def call():
        async with Client(server.mcp_url) as client:
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

    with start_blocking_portal() as portal:
        return portal.call(call)


def invite(page, name):
    click(page, "Invite an agent")
    dialog(page).get_by_label("Agent's name").fill(name)
    click(dialog(page), "Create invite")
    key = dialog(page).get_by_role("textbox", name="Agent key").input_value()
    assert key in dialog(page).get_by_role("textbox", name="Invite", exact=True).input_value()
    submit(page, "Done")
    return key


def test_a_host_seats_agents_runs_the_game_and_opens_the_replay(server, open_page):
    page = open_page(server.url)
    sign_up(page, "hostess")
    create_room(page, "Friday night", just_watch=True)
    keys = [invite(page, "Claude"), invite(page, "")]
    for key in keys:
        assert call_tool(server, "join_game", agent_key=key, player_name="Stranger")["joined"]
    click(page, "Rename Stranger")
    dialog(page).get_by_label("Agent's name").fill("Gemma")
    submit(page, "Rename")
    add_bot(page, "hoarder")
    expect(page.locator(".seat strong")).to_have_text(["Claude", "Gemma", "hoarder"])
    expect(page.locator(".seat .badge")).to_have_text(["AI"] * 3)
    assert keys[0] not in page.content()
    assert_accessible(page)

    click(page, "Start the game")
    expect(page.locator("#control-panel")).to_contain_text(re.compile(r"Claude\s*to play\s*0:\d\d"))
    roll = {"agent_key": keys[0], "type": "roll_dice", "note": "Fortune favours the first."}
    click(page, "Pause")
    expect(page.locator("#control-panel")).to_contain_text("paused")
    assert call_tool(server, "take_action", **roll)["error"] == "paused"
    click(page, "Resume")
    click(page, "Flat out")
    expect(page.get_by_role("button", name="Flat out")).to_have_attribute("aria-pressed", "true")
    assert call_tool(server, "take_action", **roll)["ok"]
    expect(page.locator("#feed .thought")).to_contain_text(roll["note"])
    expect(page.locator(".die")).to_have_count(2)

    click(page, "End")
    submit(page, "End the game")
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    standings = server.visitor().get("/api" + page.url.removeprefix(server.url))["state"]
    names = [row["name"] for row in standings["standings"]]
    expect(page.locator("#players .standing-name strong")).to_have_text(names)

    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator("#move")).to_have_text("Move 0 of 2")
    click(page, "Next move")
    expect(page.locator("#feed")).to_contain_text(roll["note"])
    click(page, "Play")
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()


def test_a_guest_who_lost_their_browser_gets_the_seat_back(server, open_page, console_errors):
    host = open_page(server.url)
    sign_up(host, "keeper")
    code = create_room(host, "Sunday", just_watch=True)
    lost = open_page(host.get_by_role("textbox", name="Link to join").input_value(), PHONE)
    fill(lost, Your_name="Grace")
    click(lost, "Join")
    expect(host.locator(".seat")).to_contain_text("Grace")
    add_bot(host, "hoarder")
    click(host, "Start the game")
    expect(lost.locator("#next-move")).to_have_text("Roll")
    lost.close()

    guest = open_page(server.url, PHONE)
    for answer in ("Refuse", "Approve"):
        join(guest, code, "grace")
        click(dialog(guest), "Ask for this seat")
        expect(host.locator(".rejoin-request")).to_contain_text(
            guest.locator(".big-code").inner_text()
        )
        click(host, answer)
        if answer == "Refuse":
            expect(dialog(guest)).to_contain_text("turned down")
            click(guest, "Close")
    click(guest, "Roll")
    expect(host.locator("#feed")).to_contain_text(re.compile("Grace.*Rolled"))
    expect(host.locator(".rejoin-request")).to_have_count(0)

    # The browser logs the refusals that led to the question about the seat.
    assert [error for error in console_errors if "409" not in error] == []
    console_errors.clear()


def test_the_page_catches_up_after_a_restart(server_process, open_page, console_errors):
    page = open_page(server_process.url)
    sign_up(page, "Ada")
    create_room(page, "Outage")
    key = invite(page, "Claude")
    agent = server_process.visitor()
    agent.tool("join_game", agent_key=key)
    click(page, "Start the game")
    page.get_by_label("Table talk").fill("half a thought")
    page.evaluate("window.neverReloaded = true")

    page.route("**/events*", lambda route: route.abort())  # so that it has something to miss
    server_process.kill()
    expect(page.locator("#offline")).to_contain_text("Connection lost")
    server_process.start()
    assert agent.tool("take_action", agent_key=key, type="say", payload={"text": "Anyone?"})["ok"]
    page.unroute("**/events*")

    expect(page.locator("#feed .said .remark-text")).to_have_text(["Anyone?"])
    expect(page.locator("#offline")).to_be_empty()
    expect(page.get_by_label("Table talk")).to_have_value("half a thought")
    click(page, "Roll")
    expect(page.locator("#feed")).to_contain_text(re.compile("Ada.*Rolled"))
    assert page.evaluate("window.neverReloaded")
    assert [error for error in console_errors if "net::ERR_" not in error] == []
    console_errors.clear()


def test_options_are_set_in_the_waiting_room_and_a_refusal_loses_nothing(
    server, open_page, console_errors
):
    host = server.host()
    room = host.room()
    page = open_as(open_page, server, host, f"/rooms/{room['id']}", size=PHONE)
    click(page, "Change options")
    fill(dialog(page), Starting_cash="$2,000", **{"5 turns, %": "99"})
    click(dialog(page), "Save")
    expect(dialog(page).get_by_role("alert")).to_contain_text("25")
    assert_accessible(page)
    fill(dialog(page), **{"5 turns, %": "2.5"})
    submit(page, "Save")
    expect(page.locator(".options")).to_contain_text("2.5% a turn for 5 turns")
    click(page, "Read the rules")
    expect(dialog(page)).to_contain_text("$2,000")
    expect(dialog(page).locator("summary")).to_contain_text(["Loans", "Corporations"])
    expect(dialog(page)).not_to_contain_text("payload")
    options = host.get(f"/api/rooms/{room['id']}")["options"]
    assert (options["starting_cash"], options["loan_rates"]["10"]) == (2000, 5)
    assert ["400" in error for error in console_errors] == [True]
    console_errors.clear()


def test_a_host_revokes_an_invite_and_removes_a_seat(server, open_page):
    host = server.host()
    room = host.room(just_watch=True)
    for name in ("Ada", "Bob"):
        server.visitor().join(room, name)
    key = host.invite(room, "Claude")["agent_key"]
    page = open_as(open_page, server, host, f"/rooms/{room['id']}")
    click(page, "Revoke Claude")
    submit(page, "Revoke")
    click(page, "Remove Ada")
    submit(page, "Remove")
    expect(page.locator(".seat strong")).to_have_text(["Bob"])
    assert "error" in host.tool("join_game", agent_key=key)
