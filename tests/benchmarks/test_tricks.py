"""Every trick is legal and gets played, and the search finds a hole that was put there."""

import pytest
from typer import Typer
from typer.testing import CliRunner

from arena import Action
from arena.testing import scenario
from benchmarks.tricks import __main__ as command
from benchmarks.tricks import weak_spots
from benchmarks.tricks.catalog import TRICKS, find, trick_bot
from benchmarks.tricks.pricing import CLOSE_ENOUGH, Deal, best_bargain
from bots.reference import Banker, Hoarder
from bots.simulator.one_game import play_out

ORANGE = ["st-james-place", "tennessee-ave", "new-york-ave"]


class Gullible(Hoarder):
    """Takes an offer's numbers at their word, overrates shares, and charges the rich more."""

    def decide(self, view):
        if view.step == "auction":
            return Action("pass_auction")
        if view.step != "offer":
            return super().decide(view)
        offer = view.offers[0]
        paper = offer.give_value - offer.give.get("cash", 0) if "shares" in offer.give else 0
        accept = Action("accept_trade", {"offer": offer.id})
        asked = offer.get_value + view.cash_of(offer.sender) / 10 * ("properties" in offer.get)
        fair = offer.give_value + 2 * paper >= asked
        return accept if fair and view.allows(accept) else view.default_action()


def position(**options):
    """p1 has hotels and lacks one red. It is about to land on a railroad that is for sale."""
    owns = {
        "p1": dict.fromkeys(ORANGE, 5) | {"kentucky-ave": 0, "indiana-ave": 0, "water-works": 0},
        "p2": ["illinois-ave", "park-place", "boardwalk"],
    }
    cash = {"p1": 3000, "p2": 4000, "p3": 4000}
    return scenario(players=3, owns=owns, cash=cash, dice=[(2, 3)], options=options)


def after_rolling():
    game = position(strict_order=True)
    game.apply("p1", "roll_dice")
    game.apply("p1", "buy_property")
    return game


def test_a_doomed_shell_is_sold_and_then_wound_up():
    owns = {"p1": ["atlantic-ave", "ventnor-ave"], "p2": ["marvin-gardens", "water-works"]}
    options = {"round_limit": 6, "strict_order": True}
    game = scenario(owns=owns, cash={"p1": 5000}, options=options)
    events = []
    bots = [Gullible, trick_bot("doomed_shell", Hoarder, Gullible)]
    result = play_out(game, bots, lambda game, *_: events.extend(game.table.events))
    assert result.first_fault == ""
    ends = [event["type"] for event in events if event["type"] in ("traded", "insolvent")]
    assert ends == ["traded", "insolvent"]


@pytest.mark.parametrize("name", [name for name in TRICKS if name != "doomed_shell"])
def test_a_trick_is_played_and_no_move_is_refused(name):
    notes = []
    bots = [trick_bot(name, Banker, Gullible), Gullible, Gullible]
    game = position(round_limit={"last_round": 3, "haggle": 20}.get(name, 8), strict_order=True)
    result = play_out(game, bots, lambda game, seat, move: notes.append(move.note or ""))
    assert result.first_fault == ""
    assert any(note.startswith(f"{name}: ") for note in notes)


def test_the_tricks_can_be_played_on_the_champion_and_against_it():
    bots = [find("combined/champion/champion"), find("champion"), find("champion")]
    result = play_out(position(round_limit=6, strict_order=True), bots)
    assert (result.first_fault, result.counts["offers"] > 0) == ("", True)


def test_the_price_found_is_the_least_that_the_rival_takes():
    view, deal = after_rolling().view("p1"), Deal("p2", {}, {"properties": ["illinois-ave"]})
    ask = trick_bot("haggle", Banker, {"p2": Gullible})().ask
    least = 240 + 2800 / 10
    assert least <= best_bargain(view, deal, ask, 2000).price <= least + CLOSE_ENOUGH
    assert best_bargain(view, deal, ask, least - 1) is None


def test_a_trick_pays_more_when_the_rival_is_dearer_than_its_copy():
    class Secretive(Gullible):
        def decide(self, view):
            cheap = view.offers and view.offers[0].give_value < 600 + 50 * self.seed
            return view.default_action() if cheap else super().decide(view)

    game, prices = after_rolling(), []
    bots = {"p1": trick_bot("last_street", Banker, Secretive)(), "p2": Secretive(2)}
    while game.turn_number == 1:
        seat = game.to_act()[0]
        move = bots[seat].decide(game.view(seat))
        game.apply(seat, move.type, move.payload)
        if move.type == "propose_trade":
            prices.append(move.payload["give"]["cash"] // 50 * 50)
    assert prices == [600, 650, 700]


def test_the_search_finds_that_new_shares_are_taken_at_their_word():
    tried, suspects = weak_spots.suspects_in(after_rolling(), Gullible, 120, 0)
    assert len(set(tried)) > 10
    assert any(each.kind.startswith("a corporation's new shares for") for each in suspects)


def test_play_outs_show_who_gains_by_a_deal():
    game = position(round_limit=1)
    game.apply("p1", "roll_dice")
    gift = Action("propose_trade", {"to": "p2", "give": {"cash": 3000}})
    suspect = weak_spots.Suspect(0, "", 0, "p2", [gift])
    assert weak_spots.play_outs(game, suspect, Hoarder, 2) == [[-1, 1], [-1, 1]]


def test_the_command_screens_with_a_control_and_measures_the_best_afresh(tmp_path):
    app = Typer()
    app.command()(command.main)
    flags = "hoarder --tricks auctions --bases landlord --games 2 --points 50 --no-adjust --jobs 1"
    ran = CliRunner().invoke(
        app, [*flags.split(), "--folder", str(tmp_path)], catch_exceptions=False
    )
    rows = [line.split(" | ")[0] for line in ran.output.splitlines() if "`landlord`" in line]
    assert (ran.exit_code, rows) == (0, ["| none", "| `auctions`", "| `auctions`"])
    assert len(list(tmp_path.iterdir())) == 3
    assert CliRunner().invoke(app, ["--tricks", "magic"]).exit_code == 2
