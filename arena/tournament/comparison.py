"""Plays two players until a test says whether NEW is better than OLD, or no worse."""

from collections.abc import Callable
from dataclasses import replace
from math import fsum

from arena.analysis.intervals import clamp
from arena.analysis.sequential import ERROR_RATE
from arena.engine.model.definition import Json
from arena.files.durable import replace_json
from arena.tournament.formats.pairing import NEW, OLD, Pairing
from arena.tournament.formats.series import counted_luck
from arena.tournament.outcomes import Match
from arena.tournament.results.sides import side_totals
from arena.tournament.results.summary import RESULTS_FORMAT, total_cost
from arena.tournament.running.game_job import GameJob
from arena.tournament.running.runner import TournamentRunner

# By whether the question is "no worse?", and then by the test's answer.
VERDICTS = {
    False: {"passed": "better", "failed": "not_better"},
    True: {"passed": "no_worse", "failed": "worse"},
}


class Comparison:
    """One comparison of the plan's first two entrants. `deals` is the most that it may take."""

    def __init__(self, runner: TournamentRunner) -> None:
        assert runner.plan.comparison is not None
        self.runner, self._goal = runner, runner.plan.comparison
        self.pairing = Pairing(runner.plan)
        self.pairing.catch_up(runner.folder.outcomes)
        runner.make_job = _as_strangers(runner.make_job)

    async def run(self) -> None:
        """Play until the test decides, the deals run out or a game is set aside."""
        plan, at_once = self.runner.plan, None
        if self.pairing.rivals and len(plan.names_of("bot")) < len(plan.entrants):
            # NEW and OLD sit at different tables, and the quicker must not run far ahead.
            at_once = self.runner.context.tables
        await self.runner.play_series(self.pairing, plan.names, at_once)

    def export(self) -> Json:
        """Write comparison.json for the games so far, and return it."""
        folder, pairing = self.runner.folder, self.pairing
        set_aside = "" if pairing.catch_up(folder.outcomes) else self.runner.set_aside.reason
        broken = self._why_broken() if pairing.settled else ""
        verdict = VERDICTS[self._goal.no_worse].get(pairing.verdict or "", pairing.without_verdict)
        new, old = self._player(NEW), self._player(OLD)
        against = side_totals(folder, pairing.rivals, pairing.games) if pairing.rivals else None
        paid = [
            side["cost_usd"] for side in (new, old, against) if side and side["player"] != "remote"
        ]
        results = {
            "results_format": RESULTS_FORMAT,
            "status": "ended" if pairing.settled else "set_aside" if set_aside else "stopped",
            "reason": set_aside or broken,
            "verdict": "broken" if broken else verdict,
            "games": len(pairing.games),
            "deals": len(pairing.games) // pairing.games_a_deal,
            "deals_alike": pairing.deals_alike,
            "gap": _rounded(pairing.test.gap),
            "gap_interval": list(map(_rounded, pairing.test.interval())),
            "raw_gap": _rounded((new["wins"] - old["wins"]) / max(1, new["games"])),
            "test": {
                "margin": round(self._goal.margin_points / 100, 12),
                "no_worse": self._goal.no_worse,
                "error_rate": ERROR_RATE,
            },
            "game": folder.plan.game,
            "seed": folder.plan.seed,
            "options": folder.plan.options,
            "luck_adjusted": folder.plan.adjusts_for_luck,
            "cost_usd": total_cost(paid),
            "new": new,
            "old": old,
            "against": against,
        }
        replace_json(folder.path / "comparison.json", results)
        return results

    def _player(self, name: str) -> Json:
        finishes = self.pairing.finishes([name])
        wins, luck = fsum(each.win for each in finishes), fsum(map(counted_luck, finishes))
        return side_totals(self.runner.folder, [name], self.pairing.games) | {
            "games": len(finishes),
            "wins": _rounded(wins),
            "win_share": _rounded(clamp((wins - luck) / max(1, len(finishes)))),
        }

    def _why_broken(self) -> str:
        """Return why the games cannot bear their verdict, or nothing.

        NEW's faults are part of its play, so they do not keep it from failing: only from passing.
        """
        sides = {OLD: [OLD], "The rival": self.pairing.rivals}
        if self.pairing.verdict == "passed":
            sides[NEW] = [NEW]
        return " ".join(
            f"{side} has too many faults for a verdict ({faults})."
            for side, names in sides.items()
            if (faults := self.pairing.intolerable_faults(names))
        )


def _as_strangers(make_job: Callable[[Match], GameJob]) -> Callable[[Match], GameJob]:
    """Name neither NEW nor OLD to the luck model, so that the same play has the same luck."""

    def make(match: Match) -> GameJob:
        job = make_job(match)
        seats = zip(match.players, job.bots, strict=True)
        return replace(job, bots=tuple("" if name in (NEW, OLD) else bot for name, bot in seats))

    return make


def _rounded(value: float) -> float:
    return round(value, 4) + 0.0  # which turns -0.0 into 0.0
