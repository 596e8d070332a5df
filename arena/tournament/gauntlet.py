"""Plays one player up the ladder: a protocol check, then each rung until a test decides it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

from arena.analysis.intervals import clamp, mean_interval
from arena.analysis.sequential import ERROR_RATE, SequentialTest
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
    rung_matches,
    rung_test,
)
from arena.tournament.outcomes import Match, Outcome, has_fitted_luck, shares_by_deal, whole_deals
from arena.tournament.results.revisions import revisions_played
from arena.tournament.results.summary import RESULTS_FORMAT, usage_totals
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


@dataclass(slots=True)
class GauntletRung:
    """The player's games against one reference bot, and the test that judges them.

    It takes deals strictly in order, so its verdict does not depend on how many run at once.
    """

    player: str
    bot: str
    matches: list[Match]
    test: SequentialTest
    games: list[Outcome]

    def catch_up(self, outcomes: dict[str, Outcome]) -> bool:
        """Take in any deals newly finished, and return whether the rung is settled."""
        while not self.settled:
            deal = self.matches[len(self.games) :][: RIVALS + 1]
            if any(match.id not in outcomes for match in deal):
                return False
            games = [outcomes[match.id] for match in deal]
            self.games += games
            self.test.add(*deal_results(self.test, [game.of(self.player) for game in games]))
        return True

    @property
    def settled(self) -> bool:
        return self.test.verdict is not None or len(self.games) == len(self.matches)

    def to_json(self) -> Json:
        shares = list(shares_by_deal(whole_deals(self.games))[self.player].values())
        interval = mean_interval(
            shares, RIVALS + 1, self.test.adjusted, has_fitted_luck(self.games)
        )
        wins = [game.of(self.player).win for game in self.games]
        return {
            "bot": self.bot,
            "verdict": self.test.verdict or ("undecided" if self.settled else "unfinished"),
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

    def __init__(self, runner: TournamentRunner, bots: tuple[str, ...]) -> None:
        self.runner = runner
        self.player = runner.plan.entrants[0]
        self.rungs: list[GauntletRung] = []
        self.complete = False
        self._bots = bots
        self._outcomes = runner.folder.outcomes
        self._protocol_match = protocol_match(runner.plan)

    async def run(self, on_rung: Callable[[Json], None] = lambda rung: None) -> None:
        """Play the protocol check, then each rung until one is not passed."""
        await self.runner.play([self._protocol_match])
        protocol = self.protocol()
        if protocol is None:
            return
        for rung in self._ladder() if protocol["passed"] else ():
            self.rungs.append(rung)
            await self.runner.play(rung.matches, self._enough)
            if not self._settled():
                return
            on_rung(self._rung_json(rung))
            if rung.test.verdict != "passed":
                break
        self.complete = True

    def protocol(self) -> Json | None:
        """Return the result of the protocol check, or None if its game is not finished."""
        game = self._outcomes.get(self._protocol_match.id)
        if game is None:
            return None
        finish = game.of(self.player.name)
        faults, moves = Counter(finish.tally.faults), sum(finish.actions.values())
        checks = [{"check": "Joins and plays", "ok": moves > 0, "detail": plural(moves, "move")}]
        checks += [
            {"check": check, "ok": not faults[kind], "detail": plural(faults[kind], "fault")}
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

    def export(self) -> Json:
        """Write gauntlet.json and the records of the worst losses, and return the former."""
        folder, reason = self.runner.folder, self.runner.set_aside.reason
        passed = [rung.bot for rung in self.rungs if rung.test.verdict == "passed"]
        counted_ids = {
            self._protocol_match.id,
            *(g.match.id for rung in self.rungs for g in rung.games),
        }
        # What a model spent on games past a verdict is still spent. A bot's do not count.
        games = {
            key: game
            for key, game in self._outcomes.items()
            if key in counted_ids or self.player.kind != "bot"
        }
        test = SequentialTest()
        summary = {
            "results_format": RESULTS_FORMAT,
            "player": self.player.player,
            **revisions_played(folder, self.player.name, games.values()),
            "game": folder.plan.game,
            "seed": folder.plan.seed,
            "status": "ended" if self.complete else "set_aside" if reason else "stopped",
            "reason": reason,
            "protocol": self.protocol(),
            "test": {"par": test.par, "clear": test.clear, "error_rate": ERROR_RATE},
            "ladder": list(self._bots),
            "duplicates": folder.plan.shares_dice,
            "luck_adjusted": folder.plan.adjusts_for_luck,
            "rungs": [self._rung_json(rung) for rung in self.rungs],
            "reached": passed[-1] if passed else None,
            "worst_losses": self._worst_losses(),
        } | usage_totals(self.player, folder.usage_by_entrant(games)[self.player.name])
        replace_json(folder.path / "gauntlet.json", summary)
        return summary

    def _rung_json(self, rung: GauntletRung) -> Json:
        played = revisions_played(self.runner.folder, rival_name(rung.bot), rung.games)
        return rung.to_json() | played

    def _ladder(self) -> Iterator[GauntletRung]:
        plan = self.runner.plan
        for bot in self._bots:
            yield GauntletRung(self.player.name, bot, rung_matches(plan, bot), rung_test(plan), [])

    def _settled(self) -> bool:
        return self.rungs[-1].catch_up(self._outcomes)

    def _enough(self) -> bool:
        """Return whether to start no more games on this rung.

        Deals are taken in order, so after a game is set aside later ones are of no use.
        """
        return self._settled() or bool(self.runner.set_aside.reason)

    def _worst_losses(self) -> list[Json]:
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
        return [
            game.of(name).model_dump(include={"seat", "rank", "net_worth", "bankrupt_in_round"})
            | {"against": rung.bot, "revision": game.of(rival_name(rung.bot)).revision}
            | {"record": self._copy_record(game, f"worst-loss-{number}.jsonl")}
            for number, game in enumerate(losses[:LOSSES_KEPT], 1)
        ]

    def _copy_record(self, game: Outcome, name: str) -> str:
        folder = self.runner.folder
        replace_file(folder.path / name, folder.record(game))
        return str(folder.path / name)
