"""Plays one player up the ladder: a protocol check, then each rung until a test decides it."""

import shlex
from collections import Counter
from collections.abc import Callable, Mapping
from statistics import fmean

from arena.analysis.intervals import clamp, mean_interval
from arena.analysis.sequential import ERROR_RATE, SequentialTest, Verdict
from arena.engine.model.definition import Json
from arena.engine.text import plural
from arena.files.durable import replace_file, replace_json
from arena.tournament.formats.ladder import (
    PROTOCOL_RIVALS,
    RIVALS,
    deal_results,
    passes_protocol,
    protocol_match,
    rival_name,
    rival_names,
    rung_matches,
    rung_test,
)
from arena.tournament.formats.series import Series
from arena.tournament.outcomes import Outcome, has_fitted_luck, shares_by_deal, whole_deals
from arena.tournament.plan import Plan
from arena.tournament.results.revisions import revisions_played
from arena.tournament.results.sides import side_totals
from arena.tournament.results.summary import RESULTS_FORMAT
from arena.tournament.running.runner import TournamentRunner

LOSSES_KEPT = 3
FAULT_CHECKS = {
    "malformed": "Sends well-formed actions",
    "illegal": "Sends legal actions",
    "late": "Answers in time",
    "crashed": "Never raises",
    "refused": "Is not blocked by its provider",
}
ONLY_FOR = {"crashed": "bot", "refused": "llm"}  # the faults that one kind of entrant can make


class GauntletRung(Series):
    """The player's games against three copies of one rival, and the test that judges them."""

    def __init__(self, plan: Plan, bot: str) -> None:
        super().__init__(rung_matches(plan, bot), RIVALS + 1)
        self.player, self.bot = plan.names[0], bot
        self._test = rung_test(plan)

    def judge(self, deal: list[Outcome]) -> Verdict | None:
        return self._test.add(*deal_results(self._test, [game.of(self.player) for game in deal]))

    @property
    def why_broken(self) -> str:
        """Why the rung's games cannot bear a verdict, or nothing."""
        faults = self.settled and self.intolerable_faults(rival_names(self.bot))
        return f"The rival has too many faults for a verdict ({faults})." if faults else ""

    @property
    def is_passed(self) -> bool:
        return self.verdict == "passed" and not self.why_broken

    def to_json(self) -> Json:
        shares = list(shares_by_deal(whole_deals(self.games))[self.player].values())
        interval = mean_interval(
            shares, RIVALS + 1, self._test.adjusted, has_fitted_luck(self.games)
        )
        wins = [game.of(self.player).win for game in self.games]
        return {
            "bot": self.bot,
            "verdict": "broken" if self.why_broken else self.verdict or self.without_verdict,
            "deals": len(shares),
            "games": len(self.games),
            "wins": round(sum(wins), 4),
            "win_share": round(clamp(fmean(shares or [0])), 4),
            "win_share_interval": [round(x, 4) for x in interval],
            "raw_win_share": round(fmean(wins or [0]), 4),
        }


class Gauntlet:
    """One player's climb up the ladder of reference bots.

    The player is the plan's first entrant, and `deals` is the most that a rung may take.
    """

    def __init__(
        self, runner: TournamentRunner, bots: tuple[str, ...], required: str | None = None
    ) -> None:
        self.runner = runner
        self.player = runner.plan.entrants[0]
        self.rungs: list[GauntletRung] = []
        self.complete = False
        self._bots, self._required = bots, required
        self._outcomes = runner.folder.outcomes
        self._protocol_match = protocol_match(runner.plan)

    async def run(self, on_rung: Callable[[Json], None] = lambda rung: None) -> None:
        """Play the protocol check, then each rung until one is not passed or is the required."""
        await self.runner.play([self._protocol_match])
        protocol = self.protocol()
        if protocol is None:
            return
        for bot in self._bots if protocol["passed"] else ():
            self.rungs.append(rung := GauntletRung(self.runner.plan, bot))
            await self.runner.play_series(rung, needed=rival_names(bot))
            if not rung.settled:
                return
            on_rung(self._rung_json(rung))
            if not rung.is_passed or bot == self._required:
                break
        self.complete = True

    def protocol(self) -> Json | None:
        """Return the result of the protocol check, or None if its game is not finished."""
        game = self._outcomes.get(self._protocol_match.id)
        if game is None:
            return None
        finish = game.of(self.player.name)
        faults, moves = Counter(finish.tally.faults), sum(finish.actions.values())
        plays = {"check": "Joins and plays", "ok": moves > 0, "detail": plural(moves, "move")}
        checks = [plays | {"first_fault": None}]
        checks += [
            {"check": check, "ok": not faults[kind], "detail": plural(faults[kind], "fault")}
            | {"first_fault": finish.tally.first_errors.get(kind)}
            for kind, check in FAULT_CHECKS.items()
            if ONLY_FOR.get(kind) in (None, self.player.kind)
        ]
        return {
            "passed": passes_protocol(finish),
            "rivals": [
                {"bot": bot, "revision": game.of(rival_name(bot)).revision}
                for bot in PROTOCOL_RIVALS
            ],
            "checks": checks,
            "actions": finish.actions,
            "last_fault": finish.tally.last_error or None,
            "record": self._copy_record(game, "protocol-check.jsonl"),
        }

    def export(self, decisions: Mapping[str, list[Json]] | None = None) -> Json:
        """Write gauntlet.json and the records of the worst losses, and return the former.

        `decisions` has the player's worst in each of those that were reviewed, by game id.
        """
        folder, reason = self.runner.folder, self.runner.set_aside.reason
        passed = [rung.bot for rung in self.rungs if rung.is_passed]
        check = self._outcomes.get(self._protocol_match.id)
        counted = [*filter(None, [check]), *(game for rung in self.rungs for game in rung.games)]
        test = SequentialTest()
        summary = {
            "results_format": RESULTS_FORMAT,
            **side_totals(folder, [self.player.name], counted),
            "game": folder.plan.game,
            "seed": folder.plan.seed,
            "status": "ended" if self.complete else "set_aside" if reason else "stopped",
            "reason": "".join(rung.why_broken for rung in self.rungs) or reason,
            "protocol": self.protocol(),
            "test": {"par": test.par, "clear": test.clear, "error_rate": ERROR_RATE},
            "ladder": list(self._bots),
            "duplicates": folder.plan.shares_dice,
            "luck_adjusted": folder.plan.adjusts_for_luck,
            "rungs": [self._rung_json(rung) for rung in self.rungs],
            "reached": passed[-1] if passed else None,
            "required": self._required,
            "worst_losses": [
                self._loss_json(game, number, (decisions or {}).get(game.match.id))
                for number, game in enumerate(self.worst_losses(), 1)
            ],
        }
        replace_json(folder.path / "gauntlet.json", summary)
        return summary

    def worst_losses(self) -> list[Outcome]:
        """Return the worst losses on the last rung with any: lowest place, then earliest fall."""
        name = self.player.name
        for rung in reversed(self.rungs):
            if losses := [game for game in rung.games if not game.of(name).win]:
                break
        else:
            return []
        losses.sort(
            key=lambda game: (
                -game.of(name).rank,
                game.of(name).bankrupt_in_round or game.rounds + 1,
                game.of(name).net_worth,
            )
        )
        return losses[:LOSSES_KEPT]

    def _rung_json(self, rung: GauntletRung) -> Json:
        played = revisions_played(self.runner.folder, rival_name(rung.bot), rung.games)
        rival = side_totals(self.runner.folder, rival_names(rung.bot), rung.games)
        return rung.to_json() | played | {"rival": rival}

    def _loss_json(self, game: Outcome, number: int, decisions: list[Json] | None) -> Json:
        bot = next(rung.bot for rung in self.rungs if game.match in rung.matches)
        record = self._copy_record(game, f"worst-loss-{number}.jsonl")
        replay = f"arena replay {shlex.quote(record)} --at"
        finish = game.of(self.player.name)
        return finish.model_dump(include={"seat", "rank", "net_worth", "bankrupt_in_round"}) | {
            "against": bot,
            "revision": game.of(rival_name(bot)).revision,
            "record": record,
            "decisions": decisions
            and [each | {"replay": f"{replay} {each['version']}"} for each in decisions],
        }

    def _copy_record(self, game: Outcome, name: str) -> str:
        folder = self.runner.folder
        replace_file(folder.path / name, folder.record(game))
        return str(folder.path / name)
