"""Whole reviews of short games."""

import pytest

from arena import Action, ArenaError, Bot
from arena.cli.reviewer import review_bots
from arena.records.steps import Move, StepBuilder, move_of
from arena.records.writing import record_from_steps
from arena.review import judging
from arena.review.bots import ReviewBots
from arena.review.coaching import coach_lines
from arena.review.decisions import decisions_of
from arena.review.disagreements import disagreements_of
from arena.review.files import HABITS, merged
from arena.review.kinds import KINDS
from arena.review.reviewing import review_record
from arena.review.summary import summarize_reviews, worst_first
from arena.testing import scenario
from bots.reference import Banker, Champion, Hoarder, Landlord, RandomBot
from bots.simulator.one_game import play_out
from tests.review.helpers import record_of

FIELDS = "version round seat player kind played better loss loss_interval grade sentence"
GAMES = ("classic", "mortgage", "orbits", "pocket", "roundabout", "speed", "ultimate")


class Idle(Bot):
    def decide(self, view):
        return view.default_action()


@pytest.fixture(scope="module")
def record():
    return record_of()


@pytest.fixture(scope="module")
def review(record):
    return review_record(record, review_bots())


def test_a_gift_is_the_givers_worst_decision(record, review):
    worst = worst_first(review["decisions"])[0]
    assert list(worst) == FIELDS.split()
    assert (worst["player"], worst["kind"], worst["grade"]) == ("Ada", "offering", "blunder")
    assert worst["sentence"].startswith("Gave Bo $1,000. Ending the turn wins ")
    assert 0 < worst["loss_interval"][0] < worst["loss"] < worst["loss_interval"][1]
    assert record.steps[worst["version"]]["type"] == "send_money"


def test_each_player_has_its_losses_luck_and_habits(record, review):
    ada, bo = review["players"]
    assert (review["coach"], review["rollout_bot"]) == (
        f"champion, revision {Champion.revision}",
        f"banker, revision {Banker.revision}",
    )
    assert (ada["rank"], ada["blunders"], bo["blunders"]) == (2, 1, 0)
    assert (tuple(ada["loss_by_kind"]), tuple(ada["habits"])) == (KINDS, HABITS)
    assert ada["loss"] == pytest.approx(sum(ada["loss_by_kind"].values()), abs=1e-3)
    assert ada["luck"] == pytest.approx(-bo["luck"], abs=1e-3) != 0
    bought = [step["seat"] for step in record.steps if step["type"] == "buy_property"]
    assert ada["habits"]["bought"] == bought.count("p1") > 0


def test_seats_are_reviewed_apart_with_the_same_result(record, review):
    told = []
    parts = [review_record(record, review_bots(), ["p2"])]
    parts.append(review_record(record, review_bots(), ["p1"], lambda *each: told.append(each)))
    assert merged(parts) == review
    assert told == sorted(told)
    assert told[-1] == (100, 100)


def test_a_counter_within_a_secret_ceiling_counts_as_accepted():
    builder = StepBuilder(scenario(owns={"p2": ["boardwalk"]}, seed=1))
    deed = {"properties": ["boardwalk"]}
    offer = {"to": "p2", "give": {"cash": 400}, "get": deed, "up_to": 500}
    counter = {"to": "p1", "give": deed, "get": {"cash": 450}, "counters": "T1"}
    builder.add([Move("p1", "propose_trade", offer), Move("p2", "propose_trade", counter)])
    builder.add([Move("host", "end_game", None, "host")])
    record = record_from_steps(builder, "A ceiling")
    record.header["from"] = {"name": "A scenario", "version": 0, "round": 1}
    players = review_record(record, ReviewBots(Idle, Idle))["players"]
    assert [player["habits"]["accepted"] for player in players] == [1, 0]


def test_an_unknown_seat_is_refused(record):
    with pytest.raises(ArenaError, match="no seat 'p3'"):
        review_record(record, review_bots(), ["p3"])


def test_the_coach_agrees_with_its_own_play():
    record = record_of([Champion] * 3, rounds=12)
    assert any(step["type"] == "propose_trade" for step in record.steps)
    for seat in ("p1", "p2", "p3"):
        found, made = disagreements_of(record, seat, review_bots())
        assert (found, made > 3) == ([], True)


@pytest.mark.parametrize(("declines_in", "is_blamed"), [(1, False), (0, True)])
def test_an_answer_that_the_coach_gives_even_once_is_no_mistake(declines_in, is_blamed):
    class Giver(Idle):
        def decide(self, view):
            if view.step == "end" and not view.turn.my_offers:
                return Action("propose_trade", {"to": "p2", "give": {"cash": 100}})
            return super().decide(view)

    answers = ["accept_trade"] * (8 - declines_in) + ["decline_trade"] * declines_in

    class Fickle(Idle):
        def decide(self, view):
            if view.step == "offer":
                return Action(answers.pop(0), {"offer": view.offers[0].id})
            return super().decide(view)

    record = record_of([Giver, Idle], rounds=1)
    start, moves = record.game_at(0), map(move_of, record.steps)
    decision = next(each for each in decisions_of(start, moves, "p2") if each.scope == "haggle")
    agreed = [line.comes_to_the_same(decision.played) for line in coach_lines(decision, Fickle, {})]
    assert (len(agreed), not any(agreed)) == (8, is_blamed)


def test_a_deal_that_is_missed_turn_after_turn_counts_once():
    class Collector(Hoarder):
        """Asks for p2's first deed, and as p2 accepts."""

        def decide(self, view):
            if view.step == "offer":
                return Action("accept_trade", {"offer": view.offers[0].id})
            if view.step == "end" and view.deeds("p2") and not view.turn.my_offers:
                terms = {"give": {"cash": 1}, "get": {"properties": [first]}}
                return Action("propose_trade", {"to": "p2", **terms})
            return super().decide(view)

    record = record_of([Hoarder] * 2, rounds=6)
    events = [event for step in record.steps for event in step["events"]]
    first = next(e["tile"] for e in events if e["type"] == "bought" and e["party"] == "p2")
    (missed,), _ = disagreements_of(record, "p1", ReviewBots(Collector, Hoarder))
    assert missed.repeats >= 2


@pytest.mark.parametrize(("rollout", "is_mended"), [(Idle, False), (Landlord, True)])
def test_houses_left_unbuilt_count_again_only_if_the_rollout_bot_would_build(rollout, is_mended):
    start = scenario(owns={"p1": ["park-place", "boardwalk"]}, options={"round_limit": 4}, seed=1)
    builder = StepBuilder(start.copy())
    play_out(start, [Idle] * 2, lambda _, seat, a: builder.add([Move(seat, a.type, a.payload)]))
    record = record_from_steps(builder, "Unbuilt")
    record.header["from"] = {"name": "A scenario", "version": 0, "round": 1}
    found, _ = disagreements_of(record, "p1", ReviewBots(Landlord, rollout))
    repeats = sorted(each.repeats for each in found if each.contrast.kind == "building")
    assert repeats == ([0, 0, 0, 3] if is_mended else [3])


@pytest.mark.parametrize("game", GAMES)
def test_any_play_in_any_game_can_be_reviewed(game, monkeypatch):
    monkeypatch.setattr(judging, "_TURNS", 300)
    review = review_record(record_of([RandomBot, Landlord], game, rounds=3), review_bots(), ["p1"])
    assert review["players"][0]["decisions"] > 0
    for each in review["decisions"]:
        assert each["kind"] in KINDS
        assert each["sentence"].startswith(f"{each['played']}. {each['better']} w")


def test_a_summary_gives_means_a_game_and_the_worst_with_their_games(review):
    ada, bo = review["players"]
    calm = review | {"decisions": [], "players": [ada | {"loss": 0, "blunders": 0}, bo]}
    summary = summarize_reviews([("a", calm), ("b", review)])
    last = summary["players"][-1]
    assert (summary["games"], last["player"], last["blunders"]) == (2, "Ada", 0.5)
    assert last["loss"] == pytest.approx(ada["loss"] / 2, abs=1e-4)
    assert last["worst"][0]["game"] == "b"
    assert summarize_reviews([]) is None
