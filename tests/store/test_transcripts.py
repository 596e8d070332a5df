"""A room's transcript in the database."""

import threading

import pytest

from arena.rooms.api.hosting import host
from arena.rooms.api.watcher import transcripts
from arena.store import transcript_lines
from arena.store.errors import StorageError
from arena.transcripts.lines import new_line, prefix_line
from tests.bots.fake_provider import Answer
from tests.rooms.helpers import HOST, FakeRoster, running, seated, waiting_room
from tests.servers import PATIENCE, until
from tests.transcripts.helpers import (
    bodies,
    lines_in,
    numbers,
    of_kind,
    room_of_models,
    seats_file,
    served,
    totals,
)

REFUSAL = {"error": "bad_payload", "message": "No."}


async def lines_of(room):
    await host.end(room, HOST)
    return lines_in(b"".join([piece async for piece in transcripts.read(room, HOST)]))


def test_a_killed_server_leaves_no_gap_and_no_double(start_process, provider, tmp_path):
    server = start_process(env={"ARENA_SEATS": str(seats_file(tmp_path, provider))})
    asked = threading.Event()
    provider.script = [Answer(), Answer(), Answer(before=asked.set, delay=PATIENCE)]
    owner, path = room_of_models(server, "fake", "fake", round_limit=5, strict_order=True)
    assert asked.wait(PATIENCE)
    server.kill()
    server.start()
    until(lambda: owner.get(path)["status"] == "ended")
    lines = served(owner, path)
    assert bodies(lines) == [request.body for request in provider.requests]
    assert len(of_kind("prefix", lines)) == 1
    assert len(of_kind("reply", lines)) == len(provider.requests) - 1
    for seat in ("p1", "p2"):
        counted = numbers([line for line in lines if line.get("seat") == seat])
        assert counted == list(range(1, len(counted) + 1))
    assert totals(lines)["cost_usd"] == pytest.approx(owner.get(path)["spent_usd"])


@pytest.mark.anyio
@pytest.mark.parametrize("counts", [False, True])
async def test_a_write_whose_answer_is_lost_is_kept_once(counts, url, monkeypatch):
    monkeypatch.setattr("arena.rooms.running.seat_saver.RETRY_SECONDS", 0)
    lines = [prefix_line({"input": []}), new_line("fault", "p1", 0, message="\0")]

    class Model:
        async def play(self, context):
            context.usage_changed()
            await context.transcript.flush()
            run = rooms.store.run

            async def lose_answer(*work):
                rooms.store.run = run
                await run(*work)
                raise StorageError

            rooms.store.run = lose_answer
            context.usage.calls += counts
            for line in lines:
                context.transcript.add(line)
            await context.transcript.flush()
            await context.tools.take_action("say", {"text": "Done."})

    async with running(url, FakeRoster(model=Model()), lease_seconds=600) as rooms:
        room = await waiting_room(rooms, just_watch=False)
        await host.add_bot(room, HOST, "model")
        await host.start(room, HOST)
        while not room.state.version:
            await room.next_change(PATIENCE)
        assert room.state.metadata.seats[1].tally.calls == counts
        assert await lines_of(room) == lines


@pytest.mark.anyio
async def test_attempts_are_limited_over_a_restart_and_deleted_with_the_room(url, monkeypatch):
    for module in ("arena.transcripts.lines", "arena.rooms.persistence.transcripts"):
        monkeypatch.setattr(f"{module}.MAX_ATTEMPTS", 3)
    async with running(url) as rooms:
        table, other = await seated(rooms), await seated(rooms)
        revision = table.room.state.revision
        for each, key in ((table, 0), (table, 1), (other, 0)):
            await transcripts.keep_attempt(each.room, each.keys[key], 0, "fly", {}, REFUSAL)
        assert table.room.state.revision == revision
    async with running(url) as rooms:
        room = await rooms.get(table.room.id)
        for _ in range(4):
            await transcripts.keep_attempt(room, table.keys[0], 0, "fly", {}, REFUSAL)
        lines = await lines_of(room)
        assert [line["number"] for line in lines] == [1, 1, 2, 3]
        assert [line for line in lines if line.get("last_kept")] == lines[-1:]
        await rooms.delete(room.id)
        left = [
            len(await rooms.store.run(transcript_lines.after, each.room.id, 0, 9))
            for each in (table, other)
        ]
        assert left == [0, 1]
