"""The live table's chances of winning, between two answers of the server."""

from tests.browser.node import STATIC, run_node

SHOWN = f"""
import {{ Table }} from "{(STATIC / "table/model.js").as_uri()}";
const table = new Table({{ tiles: [] }}, []);
table.points = [{{ version: 0, round: 1, win: {{ p1: 0.26, p2: 0.26, p3: 0.26, p4: 0.22 }} }}];
const shown = given.states.map((state) => {{
  table.state = state;
  return Object.values(table.pointsSoFar().at(-1).win).map((part) => Math.round(100 * part));
}});
console.log(JSON.stringify(shown));
"""


def test_they_add_up_after_a_bankruptcy_and_give_the_result_at_the_end():
    players = [{"id": f"p{n}", "bankrupt": n == 4} for n in range(1, 5)]
    playing = {"version": 9, "round": 1, "players": players}
    ranks = [{"id": "p2", "rank": 1}, {"id": "p1", "rank": 2}]
    ended = playing | {"ending": "round_limit", "standings": ranks}
    assert run_node(SHOWN, states=[playing, ended]) == [[34, 33, 33, 0], [0, 100, 0, 0]]
