"""A reference bot's play changes only with its revision, which results record."""

import json
import re

import pytest

from arena import Action
from bots.reference import REFERENCE, Hoarder
from tests.bots.reference import revision_pins
from tests.bots.reference.revision_pins import (
    COMMAND,
    arithmetic,
    pin_of,
    plays_as_pinned,
    read_pins,
)
from tests.docs.generated import ROOT


@pytest.mark.parametrize("name", REFERENCE)
def test_a_bot_plays_as_its_revision_did(name):
    kind, pins = REFERENCE[name], read_pins()
    assert "revision" in vars(kind), f"{kind.__name__} needs a `revision` of its own."
    pinned = pins["bots"].get(name, {})
    assert pinned.get("revision") == kind.revision, (
        f"Revision {kind.revision} of {name} is not pinned. Run: {COMMAND}"
    )
    assert plays_as_pinned(pin_of(name), pinned, pins["arithmetic"] == arithmetic()), (
        f"{name} no longer plays as revision {kind.revision} did. If you meant that, raise "
        f"{kind.__name__}.revision, here and in docs/bots.md, and run: {COMMAND}\n"
        f"If no release has revision {kind.revision} yet, keep it and add --amend."
    )


def test_the_manual_has_each_bots_revision():
    rows = re.findall(r"^\| (\d+) \| (`.*`) \|$", (ROOT / "docs/bots.md").read_text("utf-8"), re.M)
    listed = {name: int(number) for number, names in rows for name in re.findall(r"\w+", names)}
    assert listed == {name: kind.revision for name, kind in REFERENCE.items()}


class Thrifty(Hoarder):
    def choose(self, view, step):
        action = super().choose(view, step)
        return Action("end_turn") if action.type == "build" else action


def test_new_play_is_pinned_only_under_a_new_revision(tmp_path, monkeypatch):
    monkeypatch.setattr(revision_pins, "MOVES", {"hoarder": 100})
    pins = {"arithmetic": "another machine's", "bots": {"hoarder": pin_of("hoarder")}}
    monkeypatch.setattr(revision_pins, "PINS", tmp_path / "pins.json")
    monkeypatch.setattr(revision_pins, "REFERENCE", {"hoarder": Thrifty})
    revision_pins.PINS.write_text(json.dumps(pins))
    monkeypatch.setattr(Thrifty, "revision", Hoarder.revision)
    with pytest.raises(SystemExit, match="no new revision: hoarder"):
        revision_pins.write_pins(amend=False)
    monkeypatch.setattr(Thrifty, "revision", Hoarder.revision + 1)
    revision_pins.write_pins(amend=False)
    assert read_pins() == {"arithmetic": arithmetic(), "bots": {"hoarder": pin_of("hoarder")}}


def test_one_game_is_let_off_only_where_the_arithmetic_differs():
    pinned, one, two = ({"games": list(games)} for games in ("abc", "abx", "axx"))
    assert plays_as_pinned(one, pinned, same_arithmetic=False)
    assert not plays_as_pinned(one, pinned, same_arithmetic=True)
    assert not plays_as_pinned(two, pinned, same_arithmetic=False)
