"""`temperature`, `top_p` and `extra_body`: sent, tried, reported, and the last kept secret."""

import gzip
import re

import pytest

from arena.engine.errors import ArenaError
from arena.players.spec import PlayerSpec
from bots.loading import check_player
from bots.roster import load_roster
from tests.bots.fake_provider import APIS, Answer
from tests.bots.llm.helpers import llm
from tests.bots.tables import played
from tests.tournament.helpers import arena, write_file

SECRET = "team-token-5f2a91"
EXTRA = {"top_k": 73519, "metadata": {"user": SECRET}}
SAMPLING = {"temperature": 0, "top_p": 0.9}


@pytest.mark.anyio
@pytest.mark.parametrize("api", APIS)
async def test_they_go_with_every_call_and_only_if_given(provider, api):
    await played(llm(provider, api))
    assert not {"temperature", "top_p", "extra_body"} & provider.requests.pop().body.keys()
    provider.requests.clear()
    player = llm(provider, api, **SAMPLING, extra_body=EXTRA)
    assert (await player.check()).calls == 1
    await played(player)
    assert len(provider.requests) > 1
    for request in provider.requests:
        assert (SAMPLING | EXTRA).items() <= request.body.items()
        assert "extra_body" not in request.body


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ({"temperature": 0}, "temperature = 0.0"),
        ({"top_p": 0.5}, "top_p = 0.5"),
        ({"extra_body": EXTRA}, "top_k, metadata in extra_body"),
    ],
)
async def test_the_check_names_a_setting_that_the_provider_refuses(provider, setting, named):
    provider.script = [Answer(status=400, error="Unsupported parameter.")]
    with pytest.raises(ArenaError, match=f"refused a call with {named}: HTTP 400, Unsupported"):
        await check_player(PlayerSpec(**provider.spec(**setting)))


def test_the_values_of_extra_body_are_kept_nowhere_but_a_change_is_noticed(provider, tmp_path):
    def run(extra_body, code):
        model = provider.spec(**SAMPLING, extra_body=extra_body)
        return arena(
            "tournament",
            write_file(tmp_path, [model, "hoarder"], luck=False),
            "--jobs",
            1,
            code=code,
        )

    provider.script = [Answer(), Answer(), Answer(status=403, error=f"No {SECRET} at top_k=73519.")]
    runs = [run(EXTRA, 1), run(EXTRA | {"top_k": 73520}, 1), run(dict(reversed(EXTRA.items())), 0)]
    assert "HTTP 403, No [hidden] at top_k=[hidden]." in runs[0].err
    assert "fake's extra_body has changed" in runs[1].err
    said = "Settings: api chat; temperature 0.0; top_p 0.9; extra_body with metadata, top_k."
    out = tmp_path / "cup-results"
    assert said in runs[2].out and said in (out / "report.html").read_text("utf-8")
    results = arena("tournament", tmp_path / "cup.toml", "--json").entrant("fake")
    assert results["settings"] == {"api": "chat", **SAMPLING, "extra_body": ["metadata", "top_k"]}
    written = {"the terminal": "".join(ran.out + ran.err for ran in runs).encode()}
    for file in filter(lambda path: path.is_file(), out.rglob("*")):
        data = file.read_bytes()
        written[file] = gzip.decompress(data) if file.suffix == ".gz" else data
    for where, data in written.items():
        assert SECRET.encode() not in data and not re.search(rb"(?<![\w.])735(19|20)\b", data), (
            where
        )


def test_a_gauntlet_takes_them_as_flags_and_counts_refused_decisions(provider, tmp_path):
    refusal = Answer(status=400, error="content_filter")
    provider.script = [Answer(), *[refusal] * 3]
    flags = ["--temperature", 0.5, "--extra-body", f'{{"user": "{SECRET}"}}', *provider.flags()]
    short = ["--set", "round_limit=2", "--out", tmp_path / "out", "--json"]
    results = arena("gauntlet", "openai:fake", *flags, *short, code=1).json
    assert provider.requests[-1].body["user"] == SECRET
    assert results["settings"] == {"temperature": 0.5, "extra_body": ["user"]}
    row = {"check": "Is not blocked by its provider", "ok": False, "detail": "1 fault"}
    row["first_fault"] = "The provider declined to answer: HTTP 400, content_filter."
    assert row in results["protocol"]["checks"]
    assert SECRET not in (tmp_path / "out/tournament.json").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('temperature = "0.7"', "temperature: should be a valid number"),
        ("top_p = true", "top_p: should be a valid number"),
        (f"extra_body = '{SECRET}'", "extra_body: must be a table of fields"),
        ("extra_body = { since = 2026-01-01 }", "extra_body: must be plain JSON"),
        ("extra_body = { stream = true }", "extra_body: cannot hold stream"),
    ],
)
def test_a_bad_value_in_a_file_gets_its_line(tmp_path, line, message):
    seat = f'player = "openai:m"\nbase_url = "http://localhost/v1"\n{line}\n'
    file = tmp_path / "file.toml"
    file.write_text(f'deals = 1\n[[entrants]]\n{seat}[[entrants]]\nplayer = "banker"')
    said = arena("tournament", file, code=1).err
    file.write_text(f'accounts = ["*"]\n[[seats]]\n{seat}')
    with pytest.raises(ArenaError) as raised:
        load_roster(file)
    for text in said, str(raised.value):
        assert message in text and re.search("(line |:)5:", text) and SECRET not in text
