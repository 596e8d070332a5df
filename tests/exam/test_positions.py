"""The standard set is current, an answer is only where it leads, and sets can be drawn."""

from collections import Counter
from dataclasses import replace

import pytest

from arena import ArenaError
from arena.exam.answers import answer_of, moves_of
from arena.exam.drawing import contrast_for, draw_position
from arena.exam.grader import COACH, Contrast, ExamBots
from arena.exam.grades import Script, grade_scripts
from arena.exam.positions import SEATS, STANDARD_FILE, STANDARD_SIZE
from arena.exam.results import reference_losses
from bots.exam_panel import CONTRASTS, NeverBuilds
from bots.reference import REFERENCE, Banker, Landlord

REMAKE = "Make the set again: python -m benchmarks.exam.standard_set"


def start_of(position, grader):
    return position.game(grader.definition, grader.options)


def test_the_standard_set_is_whole_small_and_of_todays_bots(standard, grader):
    assert standard.recipe == grader.recipe(standard.recipe.seed), REMAKE
    assert [each.number for each in standard.positions] == list(range(1, STANDARD_SIZE + 1))
    assert len({each.seed for each in standard.positions}) == STANDARD_SIZE
    assert STANDARD_FILE.stat().st_size < 400_000


def test_its_answers_and_values_are_those_that_today_would_give(standard, grader):
    for position in standard.positions[:4]:
        start = start_of(position, grader)
        for name, key in position.answers.items():
            moves = moves_of(start, position.seat, REFERENCE[name], Banker)
            answer = answer_of(start, position.seat, moves)
            assert answer.key == key, REMAKE
    assert grader.value(position, answer) == pytest.approx(position.values[key], abs=1e-3), REMAKE


def test_it_puts_the_ladder_in_order(standard):
    ladder = ["hoarder", "landlord", "banker", "planner", COACH]
    losses = [sum(reference_losses(bot, standard.positions)) for bot in ladder]
    assert losses == sorted(losses, reverse=True)


def test_any_long_enough_beginning_of_a_set_has_the_mix_of_the_whole():
    slots = sum(contrast.weight for contrast in CONTRASTS)
    whole = Counter(contrast_for(number, CONTRASTS) for number in range(1, slots + 1))
    half = Counter(contrast_for(number, CONTRASTS) for number in range(1, slots // 2 + 1))
    assert whole == {contrast: contrast.weight for contrast in CONTRASTS}
    assert all(abs(half[each] - each.weight / 2) <= 0.5 for each in CONTRASTS)


def test_talk_vain_offers_and_a_loan_that_is_paid_back_leave_the_answer_as_it_was(standard, grader):
    def is_free_to_act(position):
        view = start_of(position, grader).view(position.seat)
        return view.step == "end" and view.can_borrow() > 50 and not view.shortfall()

    position = next(filter(is_free_to_act, standard.positions))
    start, seat = start_of(position, grader), position.seat
    view, before = start.view(seat), position.public
    rival = max(view.rival_seats, key=view.cash_of)
    noise = [
        (seat, "say", {"text": "Hello"}),
        (seat, "propose_trade", {"to": rival, "get": {"cash": 1}}),
        (rival, "decline_trade", {"offer": f"T{before['serial'] + 1}"}),
        (seat, "take_loan", {"amount": 50, "term": 5}),
        (seat, "repay_loan", {"loan": f"L{before['loans_made'] + 1}"}),
    ]
    loan, end = (seat, "take_loan", {"amount": 20, "term": 5}), (seat, "end_turn", None)
    plain = answer_of(start, seat, [loan, end])
    assert answer_of(start, seat, [*noise, loan, end]) == plain
    assert answer_of(start, seat, [end]).key != plain.key


def test_rolling_past_a_deed_is_not_graded_as_buying_it(standard, grader):
    def may_roll_on(position):
        return position.about == "buying" and position.public["turn"]["roll_due"]

    position = next(filter(may_roll_on, standard.positions))
    answer = answer_of(start_of(position, grader), position.seat, [])
    quick = replace(grader, rollouts=2, rounds=2)
    assert answer.roller == position.seat
    assert quick.value(position, answer) != quick.value(position, replace(answer, roller=None))


def test_a_game_in_which_no_choice_matters_is_refused(grader, monkeypatch):
    monkeypatch.setattr("arena.exam.drawing.MOST_GAMES", 1)
    alike = ExamBots(grader.bots.reference, [Contrast(Banker, Banker, "", 1)])
    short = replace(grader, bots=alike, options=grader.options | {"round_limit": 2})
    with pytest.raises(ArenaError, match="No position where the choice matters"):
        draw_position(short, "1", 1)


@pytest.mark.parametrize(("bot", "kind"), [(Landlord, "offering"), (NeverBuilds, "building")])
def test_building_is_blamed_only_if_the_player_got_the_group(standard, grader, bot, kind):
    position = standard.positions[93]  # the coach buys Park Place from a rival, and builds on it
    moves = moves_of(start_of(position, grader), position.seat, bot, Banker)
    [grade] = grade_scripts(grader, position, [Script("it", list(SEATS), moves, False)], {})
    assert position.about == "building" and "building on the dark blue group" in grade.better
    assert ("in vain" in grade.played, grade.kind) == (kind == "offering", kind)
