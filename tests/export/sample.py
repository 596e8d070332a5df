"""One small tournament for the tests of exporting and publishing, with secrets planted all over."""

import json
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tomlkit

from arena.records.reading import read_record
from arena.review.files import HABITS, game_review_path
from arena.review.summary import summarize_reviews
from tests.bots.fake_provider import KEY, Answer, FakeProvider, act
from tests.tournament.helpers import arena
from tests.transcripts.helpers import PRICE

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL, BOT = "=1+1;@Zoë", "<img src=x>"
TALK = "<script>alert(1)</script> and/or"
SEED, PROMPT = "a-seed-that-nobody-guesses", "The host's own advice."
REVIEWED, BLUNDER_AT = "s1-d001-r1", 4
BLUNDER = "Kept <b>the deed</b>. Selling wins 31% rather than 19%."

LEAKY_BOT = """
import traceback
from arena import Action
from bots.reference import REFERENCE

class Leaky(REFERENCE["hoarder"]):
    calls = 0

    def decide(self, view):
        self.calls += 1
        if self.calls == 1:
            where = traceback.format_stack(limit=1)[0] + r" C:\\Users\\Private\\x"
            return Action("say", {"text": __file__[-150:]}, note=where)
        if self.calls == 2:
            open(__file__ + ".missing")
        return super().decide(view)
"""


@dataclass
class Sample:
    home: Path  # whose name has "Private" in it, as has every folder below it
    folder: Path
    provider_url: str

    def copy(self, to):
        return shutil.copytree(self.folder, to / "results")


def play_sample(tmp_path_factory):
    return _play_once(tmp_path_factory.getbasetemp())


@cache
def _play_once(base):
    """Play a model against a bot's file, twice, on a game with rules and pictures of its own."""
    home = base / "the-hosts-files/A Private home"
    shutil.copytree(FIXTURES / "release-1/games", home / "Private-games")
    (home / "Private-bots").mkdir()
    (home / "Private-bots/leaky.py").write_text(LEAKY_BOT)
    with FakeProvider() as provider:
        provider.script = [
            Answer(calls=[act("say", {"text": TALK}, note="=cmd|x")], thinking="Let me think."),
            Answer(status=500, error=f"{provider.url} failed at gpu7.Private.example"),
            Answer(text=f"My key is {KEY}, at {provider.url}, in /srv/Private/model."),
        ]
        plan = {
            "name": "<i>Cup</i>",
            "game": str(home / "Private-games/regatta"),
            "seed": SEED,
            "deals": 1,
            "options": {"round_limit": 3},
            "entrants": [
                provider.spec(name=MODEL, price=PRICE, prompt=PROMPT),
                {"player": f"{home}/Private-bots/leaky.py:Leaky", "name": BOT},
            ],
        }
        (home / "cup.toml").write_text(tomlkit.dumps(plan), "utf-8")
        arena("tournament", home / "cup.toml", "--out", home / "results", "--jobs", 1)
    add_review(home / "results", REVIEWED, BOT)
    return Sample(home, home / "results", provider.url)


def add_review(folder, game, player):
    """Write the files of a review that has found one blunder."""
    record = read_record(next(folder.glob(f"records/{game}.jsonl*")))
    who = {"seat": f"p{record.players.index(player) + 1}", "player": player}
    blunder = {"version": BLUNDER_AT, "round": 1, **who, "kind": "offering", "grade": "blunder"}
    blunder |= {"played": "Kept it", "better": "Selling", "sentence": BLUNDER}
    blunder |= {"loss": 0.12, "loss_interval": [0.08, 0.16]}
    totals = {"rank": 1, "games": 1, "decisions": 5, "mistakes": 0, "blunders": 1, "loss": 0.12}
    totals |= {"loss_by_kind": {"offering": 0.12}, "luck": 0.1, "habits": dict.fromkeys(HABITS, 1)}
    review = {"format": 1, "record": record.digest(), "name": record.header["name"], "rounds": 3}
    review |= {"coach": "champion, revision 1", "rollout_bot": "banker, revision 2"}
    review |= {"seats": [who["seat"]], "decisions": [blunder], "players": [who | totals]}
    game_review_path(folder, game).write_text(json.dumps(review))
    (folder / "review.json").write_text(json.dumps(summarize_reviews([(game, review)])))
