"""Makes a new release's fixtures: python -m tests.promises.stored.make FOLDER

FOLDER holds the files that a user would write. The real commands then fill FOLDER/made anew.
Once a release is out, its fixtures are never made again.
"""

import gzip
import json
import os
import shutil
import signal
import sys
from contextlib import chdir
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import ANY

import tomlkit

from arena import Game, load_game
from arena.testing import random_action, scenario
from bots.reference import REFERENCE
from tests.bots.fake_provider import KEY, KEY_VARIABLE, Answer, FakeProvider, act
from tests.cli.helpers import finished, running
from tests.docs.generated import ROOT
from tests.promises.stored.copies import NO_ADDRESS, copy_with, read
from tests.promises.stored.make_server import make_server_data
from tests.tournament.helpers import arena

MADE = Path("made")
TINY = "--game pocket --set round_limit=2"
MODEL = f"--api chat --base-url {NO_ADDRESS} --api-key-env {KEY_VARIABLE} --price input=3,output=15"
EXAM = "--game pocket --seed 1 --positions 2"
# By the folder that each fills. These run to their end.
FINISHED = {
    "league": "tournament league.toml",
    "knockout": "tournament knockout.toml",
    "leaderboard": "tournament leaderboard.toml",
    "gauntlet": "gauntlet random --against hoarder --require hoarder --max-deals 2 "
    "--game pocket --set round_limit=6",
    "comparison-better": "compare hoarder random --margin 40 --game pocket --set round_limit=30",
    "comparison-worse": "compare random hoarder --no-worse --margin 40 --no-luck "
    "--game pocket --set round_limit=30",
    "comparison-undecided": f"compare banker landlord --against random --max-deals 1 {TINY}",
    "exam": f"exam landlord openai:fake {EXAM} {MODEL}",
}
# These get a Ctrl-C during the model's call of that number.
STOPPED = {
    "league-stopped": ("tournament league.toml", 4),
    "leaderboard-stopped": ("tournament leaderboard.toml", 3),
    "gauntlet-stopped": (
        f"gauntlet openai:fake --against random --max-deals 1 --no-review {TINY} {MODEL}",
        5,
    ),
    "comparison-stopped": (f"compare openai:fake random --max-deals 2 {TINY} {MODEL}", 3),
    "exam-stopped": (FINISHED["exam"], 2),
}
# Commands that store nothing of their own, for the fields of their JSON.
REPORTING = {
    "review of a folder": "review made/knockout --games 2 --seat random",
    "review of a record": "review made/from-position.jsonl",
    "simulation": f"simulate --bots random,hoarder --games 4 --seed 1 --jobs 1 {TINY}",
    "estimate": "tournament league.toml --estimate --out nowhere",
    "games": "games list",
}


def run(provider, command):
    """Run a command line to its end, and return its exit status and its output."""
    print("arena", command, flush=True)
    ran = arena(*command.replace(NO_ADDRESS, provider.url).split(), code=ANY)
    assert ran.code in (0, 3, 4), ran.out + ran.err
    return ran.code, ran.out


def interrupt(provider, command, call):
    """Run a command line as a process, and press Ctrl-C during the model's call of that number."""
    print("arena", command, flush=True)
    stop = Answer(before=lambda: process.send_signal(signal.SIGINT), delay=60)
    provider.script = [*[Answer()] * (call - 1), stop]
    with running(*command.replace(NO_ADDRESS, provider.url).split()) as process:
        finished(process, 130)


def into(name, command):
    return f"{command} --out made/{name} --jobs 1"


def make_folders(provider):
    first_run = tomlkit.parse(read("leaderboard.toml"))
    del first_run["entrants"][-1], first_run["entrants"][-1]["retired"]
    Path("first-run.toml").write_text(tomlkit.dumps(first_run))
    run(provider, into("leaderboard", "tournament first-run.toml"))
    shutil.copytree(MADE / "leaderboard", MADE / "leaderboard-stopped")
    watch = "--watch --once --no-browser --port 0 --set pace=0.001"
    provider.script = [Answer()] * 3 + [Answer(calls=[act("fly")]), Answer(status=500)]
    run(provider, into("league", f"{FINISHED['league']} {watch}"))
    run(provider, into("exam", f"exam landlord {EXAM}"))
    shutil.copytree(MADE / "exam", MADE / "exam-stopped")  # so as to draw the positions once
    for name, command in FINISHED.items():
        run(provider, into(name, command))
    for name, (command, call) in STOPPED.items():
        interrupt(provider, into(name, command), call)
    run(provider, "review made/league --games 1 --seat Model")
    for name in ("review of a folder", "review of a record"):
        run(provider, REPORTING[name])
    run(provider, "export made/league --out made/tables")
    run(provider, "publish made/league --out site")
    (MADE / "site").mkdir()  # without the scripts and styles, which are most of its size
    for name in (".arena-publish", "index.html"):
        shutil.copy(Path("site", name), MADE / "site")


def commands_on_a_copy(provider):
    """What each command answers when it meets the fixtures."""
    commands = {name: into(name, command) for name, command in FINISHED.items()}
    commands |= {name: into(name, command) for name, (command, _) in STOPPED.items()}
    found = {}
    with TemporaryDirectory() as scratch, chdir(shutil.copytree(".", Path(scratch, "copy"))):
        for name, command in (commands | REPORTING).items():
            status, output = run(provider, f"{command} --json")
            output = json.loads(output.replace(str(Path.cwd()), ".").replace(str(ROOT), "."))
            found[name] = {"command": f"{command} --json", "exit": status, "output": output}
    return found


def snapshots():
    """Games with all that is new in a snapshot, each with how it ends if all play defaults."""
    secretive = scenario("pocket", players=3, options={"round_limit": 5})
    secretive.apply("p3", "resign")
    secretive.apply("p2", "set_orders", {"buy_keeping": 200, "bid_percent": 80})
    deed = next(tile.id for tile in secretive.definition.tiles if tile.price)
    with_offer = scenario("pocket", owns={"p2": [deed]}, options={"round_limit": 5})
    offer = {"to": "p2", "give": {"cash": 10}, "get": {"properties": [deed]}, "up_to": 90}
    with_offer.apply("p1", "propose_trade", offer)
    market, rng = Game(load_game("games/market"), ["Ada", "Bob"], seed=1), Random(1)
    while not any(player.get("bonds") for player in market.public()["players"]):
        action = random_action(market.view(seat := market.to_act()[0]), rng)
        market.apply(seat, action.type, action.payload)
    for game in (secretive, with_offer, market):
        saved = {"snapshot": game.snapshot(), "public": game.public(), "secrets": game.secrets()}
        saved = json.loads(json.dumps(saved))
        while not game.over:
            action = game.default_action(seat := game.to_act()[0])
            game.apply(seat, action.type, action.payload)
        yield saved | {"standings": game.standings()}


def save(name, value):
    (MADE / name).write_bytes(gzip.compress(json.dumps(value).encode(), mtime=0))


def check_nothing_private(folder, *private):
    for file in filter(Path.is_file, folder.rglob("*")):
        for text in private:
            assert text not in read(file), f"{file} holds {text}"


def main(folder):
    shutil.rmtree(folder / MADE, ignore_errors=True)
    with TemporaryDirectory() as scratch, FakeProvider() as provider:
        os.environ["ARENA_DATA"] = scratch
        with chdir(copy_with(folder, Path(scratch, "work"), NO_ADDRESS, provider.url)):
            MADE.mkdir()
            save("server.json.gz", make_server_data(MADE, Path(scratch)))
            make_folders(provider)
            save("commands.json.gz", commands_on_a_copy(provider))
            save("snapshots.json.gz", list(snapshots()))
            save("revisions.json.gz", {name: bot.revision for name, bot in REFERENCE.items()})
            copy_with(MADE, folder / MADE, provider.url, NO_ADDRESS)
        check_nothing_private(folder / MADE, scratch, str(ROOT), sys.prefix, KEY)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
