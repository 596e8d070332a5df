"""A reviewer that a test holds halfway, and whose review is made up."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from arena.engine.errors import ArenaError


def made_up_review(record, versions=(2,), sentence="Passed. Bidding $90 wins 31% rather than 19%."):
    """Return a review of p1 alone, who blundered at each of these versions."""
    who = {"seat": "p1", "player": record.header["players"][0]}
    blunder = {"round": 1, "kind": "auction", "played": "Passed", "better": "Bidding $90"}
    blunder |= {"loss": 0.12, "loss_interval": [0.08, 0.16], "grade": "blunder"}
    player = {"rank": 1, "games": 1, "decisions": 9, "mistakes": 0, "blunders": len(versions)}
    player |= {"loss": 0.12, "loss_by_kind": {"auction": 0.12, "jail": 0.0}, "luck": -0.07}
    return {
        "format": 1,
        "record": record.digest(),
        "name": record.header["name"],
        "rounds": 1,
        "coach": "champion, revision 1",
        "rollout_bot": "banker, revision 2",
        "seats": ["p1"],
        "decisions": [who | blunder | {"version": v, "sentence": sentence} for v in versions],
        "players": [who | player | {"habits": {"bought": 3}}],
    }


@dataclass
class HeldReviewer:
    """It reports a quarter done, and then waits for `release` or `fail`."""

    folder: Path

    def __call__(self, record, *, earlier, on_progress):
        (self.folder / "pid").write_text(str(os.getpid()))
        on_progress(1, 4)
        verdict = self.folder / "verdict"
        while not (said := verdict.exists() and verdict.read_text()):
            time.sleep(0.01)
        verdict.unlink()
        if said != "done":
            raise ArenaError(said)
        return made_up_review(record) | {"seats": record.game_at(0).seats}

    def release(self):
        self.fail("done")

    def fail(self, message):
        (self.folder / "verdict").write_text(message)

    @property
    def pid(self):
        return int((self.folder / "pid").read_text())
