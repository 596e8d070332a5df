"""A remote agent sits a whole exam on one key, and cannot answer a position unseen."""

import json
import re
import signal
import time
from contextlib import contextmanager

from arena.exam.answers import moves_of
from arena.exam.position_room import HOW_TO_ANSWER, REMINDER
from bots.reference import Banker
from tests.cli.helpers import finished, running
from tests.servers import Visitor, until
from tests.tournament.helpers import played


@contextmanager
def sitting(out, *flags):
    """Yields the command's process, what it printed until it was ready, and a visitor."""
    with running("exam", "remote", "--out", out, "--port", 0, "--jobs", 1, *flags) as process:
        told = ""
        while "Waiting for remote" not in told:
            told += (line := process.stdout.readline())
            assert line, told
        yield process, told, Visitor(re.search(r"(http\S+)/api/mcp", told)[1])


def bankers_moves(position, grader):
    """Returns the arguments of each call in which a banker answers."""
    start, seat = position.game(grader.definition, grader.options), position.seat
    moves = moves_of(start, seat, Banker, Banker)
    calls = [{"type": type, "payload": payload or {}} for by, type, payload in moves if by == seat]
    return [*calls, {"type": "roll_dice"}]  # which is sent only if the position is still open


def test_one_key_lasts_the_whole_exam_even_across_a_restart(tmp_path, standard, grader):
    def answer(number):
        for index, move in enumerate(bankers_moves(standard.positions[number - 1], grader)):
            sent = move | {"agent_key": key, "action_id": f"{number}-{index}"}
            reply = agent.tool("take_action", **sent)
            assert reply.get("ok"), reply
            calls.append(sent)
            if "exam" in reply:
                return reply
        raise AssertionError("The position is still open.")

    flags, calls = ["--positions", 3, "--json"], []
    with sitting(tmp_path, *flags) as (process, invite, agent):
        [key] = re.findall(r"mbentrant_\w+", invite)
        assert "It has 3 positions" in invite
        first = agent.tool("join_game", agent_key=key)["state"]
        assert (first["exam"]["position"], first["exam"]["of"]) == (1, 3)
        assert "error" in agent.tool("take_action", agent_key=key, type="fly")
        second = answer(1)
        assert "different game. 2 left" in second["exam"]
        assert second["state"]["exam"]["position"] == 2
        assert "rivals" in second["state"]
        assert (first["exam"]["note"], second["state"]["exam"]["note"]) == (HOW_TO_ANSWER, REMINDER)
        retried = agent.tool("take_action", **calls[-1])
        assert "nothing was done" in retried["warning"]
        assert retried["state"]["state_version"] == 0
        until(lambda: played(tmp_path), "the first answer to be stored")
        process.send_signal(signal.SIGINT)
        assert "To resume" in finished(process, status=130)

    with sitting(tmp_path, *flags) as (process, told, agent):
        assert "key still works" in told
        unseen = agent.tool("take_action", agent_key=key, type="resign")
        assert (unseen["error"], unseen["state"]["exam"]["position"]) == ("stale_version", 2)
        answer(2)
        last = answer(3)
        assert last["state"]["status"] == "game_ended"
        assert "The exam is over" in last["exam"]
        finished(process)

    results = json.loads((tmp_path / "exam.json").read_text())
    assert results["loss"] == next(b for b in results["reference"] if b["bot"] == "banker")["loss"]
    assert results["calls"] == len(calls) + 4
    assert results["faults_by_kind"] == {"malformed": 1}
    assert (tmp_path / "transcripts" / "s1-d001-r1.jsonl.gz").stat().st_size > 100


def test_an_agent_that_goes_away_loses_one_position_to_the_clock_and_no_more(tmp_path):
    with sitting(tmp_path, "--positions", 3, "--set", "decision_seconds=1") as (_, invite, agent):
        key = re.search(r"mbentrant_\w+", invite)[0]
        agent.tool("join_game", agent_key=key)
        [lost] = until(lambda: played(tmp_path), "the clock to answer")
        assert any(seat["tally"]["faults"].get("late") for seat in lost["finishes"])
        time.sleep(2)  # in which a clock that was running would take the next position too
        assert len(played(tmp_path)) == 1
        late = agent.tool("take_action", agent_key=key, type="end_turn")
        assert (late["error"], late["state"]["exam"]["position"]) == ("stale_version", 2)
