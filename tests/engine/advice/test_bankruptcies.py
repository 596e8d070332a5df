"""What is kept of a bankruptcy."""

from arena import Game
from arena.records.steps import Move, StepBuilder
from arena.records.verifying import verify
from arena.records.writing import record_from_steps
from tests.engine.helpers import BLUE, do, idle, roll_to, scenario


def ruined_by_rent():
    owns = {"p2": dict.fromkeys(BLUE, 1)}
    game = scenario(players=["Ada", "Bob", "Cy", "Di"], cash={"p1": 80}, owns=owns)
    roll_to(game, "boardwalk")
    return game, do(game, "p1", "end_turn")


def test_the_debt_and_the_creditor_stay_in_the_state_and_the_log():
    game, events = ruined_by_rent()
    debts = [{"creditor": "p2", "amount": 120}]
    kept = {"p1": {"cause": "claims", "round": 1, "heir": "p2", "debts": debts}}
    assert Game.restore(game.snapshot()).public()["bankruptcies"] == kept
    assert game.state("p1", "brief")["you"]["debts"] == debts
    assert (
        game.describe(events[0]) == "Ada went bankrupt, owing $120 to Bob; the estate went to Bob"
    )


def test_a_loan_that_fell_due_is_a_debt_to_the_bank_and_resigning_leaves_none():
    game = scenario(players=3, cash={"p1": 0}, owns={"p1": BLUE})
    do(game, "p1", "take_loan", amount=100, term=5, autopay=False)
    idle(game, 13)
    do(game, "p3", "resign")
    fallen = game.public()["bankruptcies"]
    assert fallen["p1"]["debts"] == [{"creditor": "bank", "amount": 121.67}]
    assert (fallen["p3"]["cause"], fallen["p3"]["debts"]) == ("resigned", [])


def test_a_record_verifies_though_only_its_later_bankruptcies_were_kept():
    """As happens when a game that release 1 began is played on."""
    game = Game(scenario().definition, ["Ada", "Bob", "Cy"], 1)
    builder = StepBuilder(game)
    del builder.start["bankruptcies"]
    builder.add([Move("p2", "resign")])
    (step,) = builder.steps
    step["changes"] = [change for change in step["changes"] if change[0][0] != "bankruptcies"]
    del step["events"][0]["debts"], builder.public["bankruptcies"]
    builder.game = Game.assemble(game.definition, game.options, builder.public, game.secrets())
    builder.add([Move("p3", "resign")])
    assert list(builder.public["bankruptcies"]) == ["p3"]
    assert verify(record_from_steps(builder, "")).outcome == "verified"
