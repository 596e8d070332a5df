"""The log lines and the last roll that a page keeps of a game's steps, run in Node."""

import json
import re
from pathlib import Path
from random import Random
from string import Formatter

from arena import Game, load_game
from arena.loader.catalog import shipped_games
from arena.testing.fuzzing import random_action
from tests.browser.node import STATIC, run_node

KEPT = f"""
import {{ Table }} from "{(STATIC / "table/model.js").as_uri()}";
const table = new Table({{ tiles: [] }}, []);
const kept = () => [table.lastRoll?.version ?? null, table.lines.map((line) => line.version)];
for (const step of given.steps) table.advance(step);
const played = kept();
const sought = given.seeks.map((move) => (table.setSteps(given.steps.slice(0, move)), kept()));
console.log(JSON.stringify([played, ...sought]));
"""

# Each line as it reads under the heading of each player.
SHORTENED = f"""
import {{ logLinesOf, withoutSubject }} from "{(STATIC / "table/log-lines.js").as_uri()}";
const under = (line) => given.players.map((player) => withoutSubject(line, player));
console.log(JSON.stringify(logLinesOf({{ version: 1, events: given.events }}).map(under)));
"""

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "release-1" / "record.jsonl"


def shortened(events, names):
    players = [{"id": f"p{at}", "name": name} for at, name in enumerate(names, 1)]
    return run_node(SHORTENED, events=events, players=players)


def random_events(game_id, names):
    """Yield each event of a random game that has a line, and the party its wording opens with."""
    modules = dict.fromkeys(["loans", "corporations", "mortgages", "sell_buildings"], True)
    game, rng = Game(load_game(game_id), names, 1, modules), Random(1)
    while not game.over and game.version < 600:
        seat = game.to_act()[0]
        action = random_action(game.view(seat), rng)
        for event in game.apply(seat, action.type, action.payload):
            if event["type"] != "said" and (text := game.describe(event)):
                wording = game.table.rules.events[event["type"]]
                wording = wording(event) if callable(wording) else wording
                wording = getattr(wording, "for_people", wording)
                before, field, kind, _ = next(Formatter().parse(wording))
                subject = event[field] if kind == "party" and not before else None
                yield event | {"text": text}, subject


def test_a_line_loses_a_players_name_just_when_its_wording_opens_with_that_player():
    names = ["Ada", "Ada the bold", "Offer", "Boardwalk"]  # each also opens lines about others
    found = [each for game_id in shipped_games() for each in random_events(game_id, names)]
    events = [event for event, _ in found]
    assert {"offered", "traded", "owes", "paid", "bought"} <= {event["type"] for event in events}
    for (event, subject), lines in zip(found, shortened(events, names), strict=True):
        text = event["text"]
        expected = [text] * len(names)
        for at, name in enumerate(names):
            if subject == f"p{at + 1}":
                rest = text.removeprefix(f"{name} ")
                expected[at] = rest[0].upper() + rest[1:]
        assert lines == expected


def test_the_steps_of_release_1_lose_their_subject_too():
    header, *steps, _result = map(json.loads, RELEASE_1.read_text(encoding="utf-8").splitlines())
    events = [event for step in steps for event in step["events"]]
    for kind, verb in {"rolled": "Rolled", "bought": "Bought", "paid": "(Paid|Collected)"}.items():
        written = [event for event in events if event["type"] == kind and event["text"]]
        assert written
        for lines in shortened(written, header["players"]):
            assert sum(bool(re.match(verb, line)) for line in lines) == 1


def test_the_lines_and_the_last_roll_follow_steps_that_arrive_and_seeks():
    def step(version):
        event = {"type": "rolled" if version in (2, 420) else "paid", "text": "A line"}
        return {"version": version, "changes": [], "events": [event]}

    steps = [step(version) for version in range(1, 451)]
    played, *sought = run_node(KEPT, steps=steps, seeks=[450, 3, 1])
    assert played == [420, list(range(51, 451))]
    assert sought == [played, [2, [1, 2, 3]], [None, [1]]]
