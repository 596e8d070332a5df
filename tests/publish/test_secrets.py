"""No byte of a site gives away a key, a salt, a seed, or a place on the host's machine."""

import json
import shutil
from urllib.parse import urlsplit

import pytest

from arena.export.players import player_without_folders
from arena.publish.privacy import Redactor, public_results
from arena.tournament.plan import Entrant, Plan
from arena.tournament.storage.reading import FolderReader
from tests.bots.fake_provider import KEY
from tests.export.sample import FIXTURES, PROMPT, REVIEWED, SEED, TALK
from tests.publish.helpers import files_of, publish, replay_of, replays_in, words_of
from tests.tournament.helpers import played

SALT = "5a17" * 8


def holders(files, secret):
    return [name for name, data in files.items() if secret.encode() in name.encode() + data]


def test_planted_secrets_are_in_no_byte(sample, site, tmp_path):
    folder = sample.copy(tmp_path)
    header = json.loads((folder / "tournament.json").read_text("utf-8"))
    (folder / "tournament.json").write_text(json.dumps(header | {"salt": SALT}))
    (folder / "watch-link.json").write_text('{"id": "a-watch-link"}')
    games = played(folder)
    for finish in games[0]["finishes"]:
        finish["tally"]["process_failure"] = f'File "{sample.home}/x.py" died, with {KEY}.'
    (folder / "played.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    first_line = (folder / games[0]["record"]).read_text("utf-8").partition("\n")[0]
    secrets = ["Private", sample.home.parent.name, urlsplit(sample.provider_url).netloc, KEY, SALT]
    secrets += [SEED, games[0]["seed"], json.loads(first_line)["seed_hash"], "a-watch-link"]
    private = files_of(folder) | {"home": str(sample.home).encode()}
    assert all(holders(private, secret) for secret in secrets)
    assert {name.partition("/")[0] for name in holders(private, "Private")} >= {
        "records",
        "transcripts",
        "results.json",
    }

    publish(folder, site, "--transcripts")
    files = files_of(site)
    assert [(secret, name) for secret in secrets for name in holders(files, secret)] == []
    assert holders(files, PROMPT) == holders(files, '"kind":"reply"') != []
    replay = replay_of(site, REVIEWED)
    said = [step["payload"]["text"] for step in replay["steps"] if step["type"] == "say"]
    assert TALK in said and any("[hidden]" in text for text in said) and replay["has_transcript"]

    publish(folder, site)
    assert not holders(files_of(site), PROMPT) and not list(site.rglob("transcript.jsonl*"))
    assert not replay_of(site, REVIEWED)["has_transcript"]


@pytest.mark.parametrize("name", ["league-results", "gauntlet"])
def test_an_unfinished_run_shows_its_results_and_none_of_its_dice(name, site):
    folder = FIXTURES / "release-1-stopped" / name
    said = publish(folder, site, "--transcripts").out
    assert f"No replay for {len(played(folder))} games. They are withheld until the run" in said
    assert replays_in(site) == [] and "withheld until the run" in words_of(site / "index.html")
    files = files_of(site)
    assert not any(holders(files, game["seed"]) for game in played(folder))
    assert not holders(files, "worst-loss")


def test_a_site_never_has_the_tournaments_own_folder_in_it(tmp_path):
    folder = shutil.copytree(FIXTURES / "release-1/tournament-results", tmp_path / "results")
    for site in (folder, tmp_path):
        assert "with its seeds, which must not be uploaded" in publish(folder, site, code=1).err
    publish(folder, folder / "site")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/opt/my lab/bot.py", line 3', 'File "[hidden]", line 3'),
        ("in ~/bots or ../mine/bot.py", "in [hidden] or [hidden]"),
        (r"'C:\\Users\\Ann Lee\\bot.py' or D:/bots/x.py", "'[hidden]' or [hidden]"),
        ("file:///srv/x sk-abcdefghijklmnopqrstu mbentrant_0a1b", "[hidden] [hidden] [hidden]"),
        ("buy/sell/hold, 1/2/3, $5 / 2, </b>, https://example.org/a/b, Plan A:\\n", None),
    ],
)
def test_what_players_write_loses_only_paths_and_keys(text, shown):
    redactor = Redactor(FolderReader(FIXTURES / "release-1/tournament-results"))
    assert redactor.clean(text) == (shown or text)


@pytest.mark.parametrize(
    ("player", "shown"),
    [
        (r"C:\Users\ann\bot.py:Mine", "bot.py:Mine"),
        ("openai:/home/ann/models/small", "openai:small"),
        ("openai:models/small.gguf", "openai:small.gguf"),
        ("openai:maker/model:free", "openai:maker/model:free"),
    ],
)
def test_a_player_is_named_without_its_folders(player, shown):
    assert player_without_folders(Entrant(name="x", player=player)) == shown


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        (["v1/bot.py", "v2\\bot.py"], ["C (v1/bot.py)", "C (v2/bot.py)"]),
        (["/home/ann/v1.py", "../v2.py"], ["C (v1.py)", "C (v2.py)"]),
        (["/home/ann/bot.py", "C:\\Users\\bo\\bot.py"], ["C", "C 2"]),
        (["../ann/bot.py", "~bo/bot.py"], ["C", "C 2"]),
    ],
)
def test_a_label_keeps_only_a_folder_below_the_tournaments_file(files, shown):
    entrants = zip(["C", "C 2"], files, strict=True)
    plan = Plan(entrants=[Entrant(name=name, player=f"{file}:C") for name, file in entrants])
    rows = [
        {"name": n, "label": label, "process_failure": None} for n, label in plan.labels.items()
    ]
    public = public_results({"entrants": rows, "reason": ""}, plan)
    assert [row["label"] for row in public["entrants"]] == shown
