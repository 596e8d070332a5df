"""Polling a room gives what its stream would."""


def test_polls_give_the_streams_events_in_pages(server):
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 25})
    api = f"/api/rooms/{room['id']}"
    for _ in range(2):
        host.post(f"{api}/bots", {"bot": "hoarder"})
    (first,) = host.get(f"{api}/events?poll=1")["events"]
    assert (first["event"], first["data"]["status"]) == ("snapshot", "waiting")
    host.post(f"{api}/start")
    with host.stream(room, {"last-event-id": "0"}) as events:
        streamed = [(event, data.get("version")) for event, _, data in events if event != "room"]

    polled, pages, more = [], 0, True
    while more:
        page = host.get(f"{api}/events?poll=1&after={polled[-1][1] if polled else 0}")
        polled += [(each["event"], each["data"].get("version")) for each in page["events"]]
        pages, more = pages + 1, page["more"]
    assert pages > 1
    assert polled.pop(-2)[0] == "room"
    assert polled == streamed
