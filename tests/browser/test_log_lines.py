"""The log lines and the last roll that a page keeps of a game's steps, run in Node."""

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


def test_the_lines_and_the_last_roll_follow_steps_that_arrive_and_seeks():
    def step(version):
        event = {"type": "rolled" if version in (2, 420) else "paid", "text": "A line"}
        return {"version": version, "changes": [], "events": [event]}

    steps = [step(version) for version in range(1, 451)]
    played, *sought = run_node(KEPT, steps=steps, seeks=[450, 3, 1])
    assert played == [420, list(range(51, 451))]
    assert sought == [played, [2, [1, 2, 3]], [None, [1]]]
