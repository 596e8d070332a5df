"""Luck and duplicates in tournaments and gauntlets, and in the folders of release 1."""

import csv
import json
from collections import Counter
from random import Random
from statistics import fmean

import numpy as np
import pytest

from arena.analysis.adjustment import LuckTerms
from arena.analysis.luck_model.model import load_luck_model
from arena.analysis.sequential import SequentialTest
from arena.tournament.formats.registry import find_format
from arena.tournament.outcomes import luck_by_game, whole_deals
from arena.tournament.plan import Entrant, Plan
from tests.tournament.helpers import arena, made_up_outcomes, plan_of, played, write_file

ONE_AGAINST_COPIES = ["landlord", "hoarder", "hoarder"]


def test_a_tournament_reports_luck_fitted_on_its_other_deals(tmp_path):
    file = write_file(tmp_path, ["banker", "hoarder"], rounds=3, deals=4, luck=True)
    ran = arena("tournament", file, "--json", "--jobs", 1)
    out = tmp_path / "cup-results"
    with (out / "games.csv").open() as table:
        rows = list(csv.DictReader(table))
    fitted = [float(r[f"p{n}_luck"]) for r in rows for n in (1, 2) if r[f"p{n}_name"] == "banker"]
    alone = [f["luck"] for game in played(out) for f in game["finishes"] if f["name"] == "banker"]
    [row] = [each for each in ran.json["entrants"] if each["name"] == "banker"]
    assert row["win_share"] == pytest.approx(row["raw_win_share"] - fmean(fitted), abs=2e-4)
    assert sum(each["win_share"] for each in ran.json["entrants"]) == pytest.approx(1, abs=2e-4)
    assert sorted(fitted) != sorted(alone)
    assert arena("tournament", file, "--json").json == ran.json


def with_luck(outcomes):
    for game in outcomes.values():
        chance = Random(game.match.id)
        luck = chance.uniform(-0.5, 0.5)
        habits = {"turns": 9, "offers": chance.randrange(2), "loans": 0, "bought": 1, "skipped": 0}
        for finish, sign in zip(game.finishes, (1, -1), strict=True):
            finish.luck = sign * luck
            finish.luck_terms = LuckTerms([0] * 4, sign * luck, [sign * 0.1] * 8, 0, habits)
    return outcomes


def test_a_knockouts_tables_are_each_fitted_and_no_later_stage_has_a_say():
    plan = plan_of("ABCDEFGHIJ", format="knockout", table_size=2, deals=3)
    [stage] = find_format("knockout").stages(plan, {})
    outcomes = made_up_outcomes(plan, lambda match: sorted(match.players))
    outcomes = with_luck({key: game for key, game in outcomes.items() if len(game.finishes) == 2})
    first = {match.id: outcomes[match.id] for match in stage.matches}
    fitted = luck_by_game(whole_deals(first.values()))
    assert all(
        fitted[key][0] != pytest.approx(game.finishes[0].luck) for key, game in first.items()
    )
    assert len(outcomes) > len(first)
    assert luck_by_game(whole_deals(outcomes.values())).items() >= fitted.items()


@pytest.mark.parametrize(
    ("players", "settings", "shared"),
    [
        (ONE_AGAINST_COPIES, {}, False),
        (ONE_AGAINST_COPIES, {"duplicates": True}, True),
        (ONE_AGAINST_COPIES, {"table_size": 2}, True),
        (["landlord", "hoarder"], {}, True),
        (["landlord", "hoarder", "banker"], {}, True),
        (["hoarder"] * 4, {}, True),
    ],
)
def test_dice_are_shared_only_where_that_helps(players, settings, shared):
    entrants = [Entrant(name=str(n), player=player) for n, player in enumerate(players)]
    assert Plan(entrants=entrants, **settings).shares_dice == shared


def test_a_folder_from_release_1_goes_on_sharing_its_dice(tmp_path):
    file = write_file(tmp_path, ONE_AGAINST_COPIES, rounds=1, duplicates=True)
    arena("tournament", file, "--jobs", 1)
    header = tmp_path / "cup-results" / "tournament.json"
    stored = json.loads(header.read_text())
    del stored["plan"]["duplicates"], stored["plan"]["duplicates_at_any_table"]
    header.write_text(json.dumps(stored))
    for deals in (2, 3):
        write_file(tmp_path, ONE_AGAINST_COPIES, rounds=1, deals=deals)
        assert arena("tournament", file, "--extend", "--json", "--jobs", 1).json["duplicates"]
    assert list(Counter(game["seed"] for game in played(header.parent)).values()) == [3, 3, 3]


def test_a_gauntlet_bets_on_each_game_less_its_luck(tmp_path, monkeypatch):
    bets = []
    monkeypatch.setattr(SequentialTest, "add", lambda test, *x: bets.append((test.adjusted, x)))
    results = gauntlet(tmp_path).json
    games = sorted(played(tmp_path), key=lambda game: tuple(game["match"].values())[:3])[1:]
    own = [f for game in games for f in game["finishes"] if f["name"] == "landlord"]
    assert bets == [(True, tuple(f["win"] - f["luck_terms"]["limited"] for f in own))]
    known = load_luck_model().styles_of([f["name"].split()[0] for f in games[0]["finishes"]])
    stored = [f["luck_terms"]["style"] for f in games[0]["finishes"]]
    assert np.array(stored) == pytest.approx(np.array(known), abs=1e-5) and np.any(stored)
    [rung] = results["rungs"]
    assert rung["win_share"] != rung["raw_win_share"] == round(fmean(f["win"] for f in own), 4)
    assert results["luck_adjusted"] and len({game["seed"] for game in games}) == 4


def test_a_gauntlets_folder_keeps_the_test_that_it_began_with(tmp_path):
    [rung] = gauntlet(tmp_path, "--no-luck").json["rungs"]
    assert rung["win_share"] == rung["raw_win_share"]
    assert not gauntlet(tmp_path).json["luck_adjusted"]
    assert "luck was false and is now true" in gauntlet(tmp_path, "--luck", code=1).err


def gauntlet(out, *flags, code=0):
    flags += ("--against", "hoarder", "--set", "round_limit=2", "--max-deals", 1, "--jobs", 1)
    return arena("gauntlet", "landlord", "--out", out, "--json", "--no-review", *flags, code=code)
