"""What a model's seat writes, on each API."""

import json

import pytest

from arena.players.errors import SetAsideError
from arena.players.spec import PlayerSpec
from arena.transcripts.files import TranscriptFile, read_transcript
from bots.llm.player import LlmPlayer
from tests.bots.fake_provider import APIS, KEY, USAGE, Answer, act
from tests.bots.tables import played
from tests.transcripts.helpers import PRICE, bodies, numbers, of_kind, totals

pytestmark = pytest.mark.anyio


@pytest.fixture
def path(tmp_path):
    return tmp_path / "calls.jsonl"


@pytest.fixture
def play(provider, path):
    async def play(api="chat", rounds=1, **settings):
        player = LlmPlayer(PlayerSpec(**provider.spec(api, price=PRICE, **settings)))
        usage, moves = await played(player, rounds, transcript=TranscriptFile(path))
        return usage, moves, list(read_transcript(path))

    return play


def raw(body):
    return Answer(raw=json.dumps(body).encode())


@pytest.mark.parametrize("api", APIS)
async def test_every_call_is_kept_and_can_be_rebuilt(api, provider, play):
    provider.script = [
        Answer(status=503, error="Overloaded."),
        Answer([("get_rules", {"topic": "loans"})], text="Let me look.", thinking="Hm."),
        Answer([act("build", {"property": "boardwalk"}), act("end_turn")]),
        Answer(text="I pass."),
    ]
    usage, _, lines = await play(api, rounds=3, prompt="Be bold.", temperature=0.5)
    assert bodies(lines) == [request.body for request in provider.requests]
    assert json.dumps(lines).count("Be bold.") == 1
    assert (lines[0]["kind"], lines[0]["name"], lines[0]["api"]) == ("start", "Ada", api)

    requests, replies = of_kind("request", lines), of_kind("reply", lines)
    assert [reply["call"] for reply in replies] == [request["call"] for request in requests]
    failed, looked, *_ = replies
    assert failed["error"] == {
        "cause": "passing",
        "status": 503,
        "message": "HTTP 503, Overloaded.",
    }
    assert (failed["number"], failed["cost_usd"], requests[1]["messages"]) == (None, 0, [])
    assert (looked["text"], looked["tokens"], looked["error"]) == ("Let me look.", USAGE, None)
    assert looked["tool_calls"][0]["name"] == "get_rules" and looked["seconds"] > 0
    assert looked["reasoning"] == ("" if api == "responses" else "Hm.")  # there it is encrypted

    rules, refused, skipped, *_ = of_kind("tool", lines)
    assert [tool["result"] for tool in (rules, refused, skipped)] == provider.requests[3].told[1:]
    assert [tool["refused"] for tool in (rules, refused, skipped)] == [False, True, True]
    assert [fault["call"] for fault in of_kind("fault", lines)] == [r["call"] for r in replies[2:4]]
    assert numbers(lines) == list(range(1, usage.calls + 1))
    assert totals(lines) == {
        "tokens_by_kind": usage.tokens,
        "cost_usd": pytest.approx(usage.cost_usd),
        "faults_by_kind": usage.faults,
    }
    seen = [("p1", request.state["state_version"]) for request in provider.requests]
    assert [(request["seat"], request["version"]) for request in requests] == seen


WORDS = {"type": "text", "text": "No."}
SHAPES = [
    (
        "responses",
        {
            "status": "completed",
            "output": [
                {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
                {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]},
            ],
        },
    ),
    (
        "responses",
        {
            "output": [
                {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]},
                {"type": "message", "role": "assistant", "content": [WORDS]},
            ]
        },
    ),
    ("chat", {"choices": [{"message": {"refusal": "No.", "reasoning": "Hm."}}]}),
    (
        "chat",
        {"choices": [{"message": {"content": [{"thinking": [{"text": "Hm."}]}, WORDS]}}]},
    ),
    (
        "messages",
        {"stop_reason": "refusal", "content": [{"type": "thinking", "thinking": "Hm."}, WORDS]},
    ),
]


@pytest.mark.parametrize(("api", "body"), SHAPES)
async def test_words_are_kept_in_any_shape_even_if_the_reply_is_declined(api, body, provider, play):
    provider.script = [raw(body | {"model": "fake-2026-01"})]
    reply = of_kind("reply", (await play(api))[2])[0]
    assert (reply["model"], reply["text"], reply["reasoning"]) == ("fake-2026-01", "No.", "Hm.")
    assert (reply["error"] or {}).get("cause") == ("filtered" if "refusal" in str(body) else None)


async def test_broken_arguments_are_kept_as_the_model_wrote_them(provider, play):
    provider.script = [
        Answer([("take_action", '{"type": "buy')], cut_short=True),
        Answer(status=400, raw=b'{"error":{"code":"tool_use_failed","failed_generation":"<buy>"}}'),
    ]
    cut, garbled, *_ = of_kind("reply", (await play(max_output_tokens=99))[2])
    assert (cut["stop"], cut["tool_calls"][0]["arguments"]) == ("length", '{"type": "buy')
    assert (garbled["error"]["cause"], garbled["text"]) == ("garbled", "<buy>")


async def test_a_long_conversation_is_written_once(provider, play):
    provider.script = [Answer([("get_game_state", {})], text=f"Look {n}.") for n in range(7)]
    requests = of_kind("request", (await play())[2])
    assert [len(request["messages"]) for request in requests[:8]] == [1] + [2] * 7


@pytest.mark.parametrize("api", APIS)
async def test_no_secret_is_kept_even_if_it_is_echoed(api, provider, play, path):
    agent_key = "mbagent_" + "0123456789abcdef" * 2
    secrets = [KEY, agent_key, "open/sesame", "open%2Fsesame", "gatekeeper", "extra-secret"]
    echo = " ".join(secrets)
    provider.script = [
        Answer(status=500, error=echo, headers={"x-secret": "from-a-header"}),
        Answer([act("say", {"text": echo, KEY: 1})], text=echo, thinking=echo),
        Answer(status=401, error=echo),
    ]
    provider.takes_any_key = True  # the libraries send an address's password in its place
    url = provider.url.replace("//", "//gatekeeper:open%2Fsesame@")
    with pytest.raises(SetAsideError):
        await play(api, base_url=url, extra_body={"route": {"via": "extra-secret"}}, prompt=KEY)
    written = path.read_text("utf-8")
    assert [secret for secret in [*secrets, "from-a-header"] if secret in written] == []
    assert bodies(read_transcript(path))[0]["route"] == "[hidden]"
    replies = of_kind("reply", read_transcript(path))
    assert (replies[1]["text"], replies[2]["error"]["status"]) == (" ".join(["[hidden]"] * 6), 401)


@pytest.mark.parametrize("api", APIS)
async def test_an_echo_reaches_no_move_note_or_fault(api, provider, play, path):
    echo = f"{KEY} extra-secret priority"
    say = {"type": "say", "payload": {"text": echo}, "note": echo}
    provider.script = [
        Answer([(KEY, {})]),
        Answer([("take_action", say)]),
        Answer([act(f"{'x' * 30}extra-secret")]),  # its refusal quotes only the start
    ]
    usage, moves, _ = await play(api, extra_body={"via": "extra-secret", "queue": "priority"})
    assert [move.payload["text"] for move in moves if move.type == "say"] == [
        "[hidden] [hidden] priority"
    ]
    assert "[hidden] [hidden] priority" in usage.memory and usage.faults["malformed"] == 2
    for written in (str(usage), str(moves), path.read_text("utf-8")):
        assert KEY not in written and "extra-" not in written
