import socket
from itertools import islice

from arena.rooms.api.watcher import event_stream
from spectator.http import streams
from tests.servers import until


def act(host, key, times=1):
    for _ in range(times):
        orders = {"check_in_every": 5}
        assert host.tool("take_action", agent_key=key, type="set_orders", payload=orders)["ok"]


def steps_in(events, count):
    steps = (event for event in events if event[0] == "step")
    return [(int(event_id), data["version"]) for _, event_id, data in islice(steps, count)]


def test_a_watcher_follows_a_room_from_waiting_to_its_end(server):
    host, room, (key, _) = server.agents(start=False)
    with server.visitor().stream(room) as events:
        assert next(events)[2]["status"] == "waiting"
        host.post(f"/api/rooms/{room['id']}/start")
        _, version, snapshot = next(event for event in events if event[0] == "snapshot")
        assert (version, snapshot["state"]["to_act"]) == ("0", ["p1"])
        host.tool("take_action", agent_key=key, type="roll_dice")
        _, version, step = next(event for event in events if event[0] == "step")
        assert (version, step["events"][0]["type"]) == ("1", "rolled") and step["changes"]
        host.post(f"/api/rooms/{room['id']}/end")
        assert [event for event, _, _ in events][-1] == "end"


def test_a_stream_resumes_with_no_gap_and_no_repeat(server, monkeypatch):
    monkeypatch.setattr(event_stream, "STREAM_PAGE", 2)  # so that the last page is a short one
    host, room, (key, _) = server.agents()
    act(host, key, 5)
    with server.visitor().stream(room, {"last-event-id": "2"}) as events:
        act(host, key, 2)
        assert steps_in(events, 5) == [(n, n) for n in range(3, 8)]


def test_the_number_of_streams_is_bounded(start_server):
    server = start_server(max_streams=1)
    host, room, _ = server.agents()

    def status():
        with host.opened("GET", f"/api/rooms/{room['id']}/events") as response:
            return response.status_code

    with server.visitor().stream(room) as events:
        next(events)
        assert status() == 503
    until(lambda: status() == 200)


def test_a_spectator_who_never_reads_is_dropped_and_holds_nobody_up(start_server, monkeypatch):
    server = start_server()
    # Small buffers, so that a few hundred steps fill them and not a few hundred thousand.
    server.server.listener._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    services = server.app.state.services
    host = server.host()
    room = host.room(just_watch=True, options={"pace": 0, "round_limit": 60, "starting_cash": 9000})
    for _ in range(3):
        host.post(f"/api/rooms/{room['id']}/bots", {"bot": "hoarder"})

    with monkeypatch.context() as patch:
        patch.setattr(streams, "SEND_SECONDS", 0.2)
        server.send_and_leave_open(f"/api/rooms/{room['id']}/events")
        until(lambda: services.open_streams == 1)
    with server.visitor().stream(room) as events:
        next(events)
        host.post(f"/api/rooms/{room['id']}/start")
        versions = [data["version"] for event, _, data in events if event == "step"]
    assert versions[-1] > 300 and versions == list(range(versions[0], versions[-1] + 1))
    until(lambda: services.open_streams == 0, "the idle spectator to be dropped")
